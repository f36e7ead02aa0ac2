"""A page after reading, whatever its format was."""

from dataclasses import dataclass, field
from typing import Any, Literal

Kind = Literal["text", "item", "row", "code"]


@dataclass(frozen=True)
class Table:
    """Cells by row and column, with merged ones repeated. All rows are equally long."""

    header: tuple[tuple[str, ...], ...]
    body: tuple[tuple[str, ...], ...]
    caption: str = ""


@dataclass(frozen=True)
class Block:
    """A paragraph, list item, table row with its headers, or code block."""

    kind: Kind
    text: str
    headings: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    """The titles of the tabs and boxes around it, and the headings inside those."""
    anchor: str = ""
    table: Table | None = field(default=None, compare=False, repr=False)
    """The whole of the table that a row belongs to, without superscripts."""
    depth: int = field(default=0, compare=False, repr=False)
    """How many list items it lies in."""


@dataclass
class Document:
    title: str
    blocks: list[Block]
    front_matter: dict[str, Any] = field(default_factory=dict)
    url: str | None = None
    """Where it is published."""
    source: str = ""
    """The file's own text. A PDF has none."""
    omitted: list[str] = field(default_factory=list)
    """The parts that were left out, since they may not be published."""
