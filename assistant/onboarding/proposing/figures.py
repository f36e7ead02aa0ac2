"""What the tables of a documentation tree say, and what they leave open."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Per = Literal["job", "node", "user", "account"]
NodeField = Literal["count", "cores", "memory_mb", "gpus", "gpu_model", "gpu_memory_mb"]
LimitField = Literal[
    "time_min",
    "default_time_min",
    "nodes",
    "cpus",
    "gpus",
    "memory_mb",
    "running_jobs",
    "submitted_jobs",
]


class Unclear(Exception):
    """A cell that can be read in more than one way. Its text is the question to settle."""


class Cap(NamedTuple):
    field: LimitField
    value: int
    per: Per = "job"


class Doubt(NamedTuple):
    label: str
    cell: str
    question: str


@dataclass
class Subject:
    """One row or column of a table, or one list: a kind of node, some partitions, or both."""

    name: str
    partitions: tuple[str, ...] = ()
    is_qos: bool = False
    is_default: bool = False
    node: dict[NodeField, int | str] = field(default_factory=dict)
    caps: list[Cap] = field(default_factory=list)
    node_names: tuple[str, ...] = ()
    """The kinds of node that its partitions are said to have."""
    doubts: list[Doubt] = field(default_factory=list)
    cluster: str | None = None
    page: str = ""
    source: str = ""
    """The section's address, or the page's file where the tree has no addresses."""
