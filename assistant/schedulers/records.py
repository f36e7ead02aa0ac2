"""What a scheduler says about jobs, nodes and limits, in the same terms for Slurm and LSF."""

import re
import shlex
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict

from assistant.jobs.spec import SchedulerName
from assistant.jobs.units import parse_array

State = Literal[
    "pending",
    "running",
    "suspended",
    "completed",
    "failed",
    "cancelled",
    "timeout",
    "out_of_memory",
    "node_failure",
    "preempted",
    "unknown",
]
FAILURES: frozenset[State] = frozenset(
    {"failed", "timeout", "out_of_memory", "node_failure", "preempted"}
)
ENDED: frozenset[State] = FAILURES | {"completed", "cancelled"}
IDLE_GPU_PERCENT = 10
FORGOTTEN = "no longer listed"
"""The native state of a job that left the scheduler's lists before we saw how it ended."""


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Job(Record):
    """One job, or one array element. None means that the scheduler did not say."""

    id: str
    """`123`; an element is `123_4` on Slurm and `123[4]` on LSF; waiting ones `123_[5-9]`.

    The components of a heterogeneous job, `123+0` and `123+1`, count as its elements."""
    raw_id: str | None = None
    """The number that Slurm gives an array element of its own."""
    cluster: str = ""
    scheduler: SchedulerName = "slurm"
    user: str = ""
    name: str = ""
    state: State
    native_state: str = ""
    """The scheduler's own word: `CANCELLED by 1000`, `PSUSP`."""
    reason: str | None = None
    """Why it waits or ended: `QOSMaxGRESPerUser`, `TERM_RUNLIMIT: ...`, LSF's pending text."""
    exit_code: int | None = None
    signal: int | None = None
    elements: int = 1
    """More than 1 for a range of waiting array elements."""
    partition: str | None = None
    qos: str | None = None
    account: str | None = None
    dependency: str | None = None
    nodes: tuple[str, ...] = ()
    node_count: int | None = None
    cpus: int | None = None
    gpus: int = 0
    memory_mb: int | None = None
    """Asked for, over all nodes. So are `cpus` and `gpus`."""
    time_limit_min: int | None = None
    elapsed_s: int | None = None
    submitted_at: AwareDatetime | None = None
    started_at: AwareDatetime | None = None
    expected_start: AwareDatetime | None = None
    ended_at: AwareDatetime | None = None
    folder: str | None = None
    max_rss_mb: float | None = None
    """The largest task's peak. This and the fields below come with a status, not with a list."""
    cpu_time_s: float | None = None
    gpu_utilisation_percent: float | None = None
    """Mean per GPU, where accounting gathers it."""
    gpu_memory_mb: float | None = None
    step_states: tuple[str, ...] = ()
    """Native states of its steps: one may be OUT_OF_MEMORY though the job says COMPLETED."""
    stdout_path: str | None = None
    stderr_path: str | None = None

    @property
    def base_id(self) -> str:
        """The id without an array index."""
        return re.split(r"[_+\[]", self.id)[0]

    @property
    def index(self) -> int | None:
        """The array index of a single element."""
        rest = self.id.removeprefix(self.base_id).lstrip("_+")
        rest = rest.strip("[]") if self.scheduler == "lsf" else rest
        return int(rest) if rest.isdecimal() else None

    @property
    def task(self) -> int | None:
        """`index`, unless that counts the components of a heterogeneous job."""
        return None if "+" in self.id else self.index

    @property
    def tasks(self) -> set[int]:
        """The array indices that it stands for."""
        if "_[" in self.id:
            return set().union(*parse_array(self.id.partition("_")[2]))
        return set() if self.task is None else {self.task}

    @property
    def shell_command(self) -> str | None:
        """Opens a shell inside it, from a login node, while it runs."""
        if self.state != "running" or self.native_state in ("CONFIGURING", "COMPLETING"):
            return None
        if self.scheduler == "lsf":
            return f"battach -L /bin/bash {shlex.quote(self.id)}"
        # Older versions refuse `12_3` here, or take it for job 12, which is another task.
        return f"srun --jobid={self.raw_id or self.id} --overlap --pty bash"

    @property
    def exited_by_signal(self) -> bool:
        """Such a code is right only in the queue: before Slurm 25.11, sacct takes 128 off it."""
        return (self.exit_code or 0) >= 128

    @property
    def ended(self) -> bool:
        return self.state in ENDED or self.native_state == FORGOTTEN


class Run(Record):
    """A stretch of time in which a job, or an array's task, held these resources."""

    job_id: str
    account: str | None
    cpus: int
    gpus: int
    started_at: AwareDatetime
    ended_at: AwareDatetime | None = None
    """None while it lasts."""
    share_running: float = 1
    """The rest of it was suspended."""


class Runs(Record):
    runs: tuple[Run, ...]
    counts_gpus: bool = True
    notes: tuple[str, ...] = ()
    """What the record lacks. Each goes on from `On CLUSTER,`."""


class Defaults(Record):
    """What a job gets where it asks for nothing."""

    accounts: tuple[str, ...] = ()
    partitions: tuple[str, ...] = ()
    time_min: int | None = None
    memory_mb: tuple[tuple[str, int], ...] = ()
    """Each that may apply, for one `Node`, `CPU` or `GPU`."""
    sample_interval_s: int | None = None
    """How often a job's memory is measured."""


class QosLimits(Record):
    name: str
    limits: dict[str, str]
    """Those that are set, under sacctmgr's names: {"MaxTRESPU": "gres/gpu=4", "MaxJobsPU": "2"}."""


class Reservation(Record):
    name: str
    starts_at: AwareDatetime
    ends_at: AwareDatetime
    maintenance: bool
    nodes: tuple[str, ...] = ()
    partition: str | None = None


class GpuCount(Record):
    type: str | None
    free: int
    total: int


class PartitionLoad(Record):
    """Nodes that are down or drained count towards the totals and are never free."""

    name: str
    open: bool = True
    cpus_free: int | None = None
    cpus_total: int | None = None
    gpus: tuple[GpuCount, ...] = ()
    pending_jobs: int | None = None
    nodes_down: int | None = None
    """Down, drained or not responding."""
    nodes_total: int | None = None


class GpuSample(Record):
    name: str
    utilisation_percent: float | None
    memory_used_mb: float | None
    memory_total_mb: float | None

    @property
    def is_idle(self) -> bool:
        return self.utilisation_percent is not None and self.utilisation_percent < IDLE_GPU_PERCENT


class Verdict(Record):
    """The scheduler's answer to a dry run."""

    accepted: bool
    message: str
    expected_start: AwareDatetime | None = None
