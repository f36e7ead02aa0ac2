"""The arguments that describe a job. They are named like the flags of `batchmate draft`."""

from typing import Annotated, Any, Literal

from pydantic import Field

from assistant.drafting.flags import read_request, runs_lsf
from assistant.errors import BatchmateError
from assistant.jobs.request import JobRequest, Launcher, Precision, Workload
from assistant.mcp.wire import Folder, OnCluster
from assistant.sites.catalogue import Site

Count = Annotated[int, Field(ge=1)]

_FIELDS = {
    "time": "time_min",
    "gpu_mem": "gpu_mem_mb",
    "model_size": "model_params_b",
    "cpus": "cpus_per_task",
    "tasks": "ntasks",
    "tasks_per_node": "ntasks_per_node",
    "mem": "mem_per_node_mb",
    "mem_per_cpu": "mem_per_cpu_mb",
    "name": "job_name",
    "at_once": "array_throttle",
    "conda": "conda_env",
    "env": "variables",
    "log": "output",
    "mail": "mail_user",
}
"""Where a request's field has another name."""


class Needs(OnCluster):
    time: str | None = None
    """The time limit with its unit, such as `90m`, `2h` or `3 days`, or `max`."""
    gpus: int | None = Field(default=None, ge=0)
    """GPUs in all."""
    gpu_type: str | None = None
    """Such as `A100`."""
    gpu_mem: str | None = None
    """Memory needed on each GPU, such as `60G`."""
    cpus: Count | None = None
    """CPUs for each task."""
    tasks: Count | None = None
    """Tasks in all, such as MPI ranks."""
    tasks_per_node: Count | None = None
    nodes: Count | None = None
    """Default: as few as will do."""
    mem: str | None = None
    """RAM on each node, such as `16G`, or `all`."""
    mem_per_cpu: str | None = None
    model_size: str | None = None
    """A model's parameters, such as `8B`, from which its GPU memory is estimated."""
    workload: Workload | None = None
    """What is done with that model."""
    precision: Precision | None = None
    launcher: Launcher | None = None
    partition: str | None = None
    """Or LSF's queue. Leave it out to get the best."""
    qos: str | None = None
    groups: list[str] | None = None
    """The person's groups, which may own hardware."""
    preemptible: bool | None = None
    """Whether being preempted is acceptable."""
    sensitive_data: bool | None = None
    """The job handles personal or restricted data."""
    interactive: bool | None = None
    """A shell on a compute node."""
    quick_test: bool | None = None
    like: str | None = None
    """Size it by what this job needed: an id, or `last`."""

    def request(self, site: Site) -> JobRequest:
        flags = {_FIELDS.get(name, name): value for name, value in self._values().items()}
        return read_request(flags, lsf=runs_lsf(site, self.cluster))

    def _values(self) -> dict[str, Any]:
        return self.model_dump(exclude={"like", "folder", "main"}, exclude_none=True)


class Work(Needs):
    command: str | None = Field(default=None, max_length=100_000)
    """The shell command, copied unchanged."""
    steps: list[str] | None = None
    """Several commands, in place of `command`. They run in order, and stop at a failure."""
    main: Count | None = None
    """Which of `steps`, from 1, gets the launcher or the checkpoint signal."""
    folder: Folder | None = None
    """The project's absolute path. Its environment and input files are looked for there."""
    account: str | None = None
    """The project that pays. Ask the person; never guess one."""
    default_account: bool | None = None
    """The person said that their default project pays."""
    name: str | None = None
    modules: list[str] | None = None
    conda: str | None = None
    """A conda environment to activate."""
    venv: str | None = None
    """A virtual environment's folder."""
    uv: bool | None = None
    """True: run in the folder's uv project. False: in none of the folder's environments."""
    pixi: str | None = None
    container: str | None = None
    """An Apptainer image."""
    env: dict[str, str] | None = None
    """Variables to export."""
    array: str | None = None
    """Indices, such as `0-99`."""
    each: list[str] | None = None
    """Globs. A task runs for each file, which is `{}` in the command."""
    each_line: list[str] | None = None
    """Files. A task runs for each line, which is `{}` in the command."""
    each_value: list[str] | None = None
    """Such as `lr=0.1,0.01`, for `{lr}` in the command. Several make a grid."""
    count: list[Count] | None = None
    """How many files or lines each has, if they cannot be seen from here."""
    at_once: Count | None = None
    """How many array tasks may run at a time."""
    checkpoint: Literal["USR1", "USR2"] | None = None
    """The program saves its state at this signal, and the job is requeued."""
    chain: bool | None = None
    """If it is over the time limit, draft one part of a chain of jobs."""
    network: bool | None = None
    """The job needs the internet."""
    exclusive: bool | None = None
    constraint: str | None = None
    log: str | None = None
    mail: str | None = None

    def _values(self) -> dict[str, Any]:
        values = super()._values()
        if self.main and self.main > len(self.steps or ()):
            raise BatchmateError("`main` is the number of one of `steps`, counted from 1.")
        if self.steps:
            values["steps"] = [
                f"{'--main' if number == self.main else '--step'} {step}"
                for number, step in enumerate(self.steps, start=1)
            ]
        if self.env:
            values["env"] = [f"{name}={value}" for name, value in self.env.items()]
        return values
