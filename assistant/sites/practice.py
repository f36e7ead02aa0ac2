"""How a site wants jobs written, and what it offers beside them."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from assistant.jobs.bsub import TAKES_VALUE
from assistant.jobs.sbatch_options import ARITY, SHORT, SYNONYMS
from assistant.jobs.spec import SchedulerName
from assistant.sites.values import Count, Entry, Fact, Line, Megabytes, Minutes, Name

Option = Literal["account", "partition", "time", "memory", "nodes", "cpus"]


class UserText(Fact):
    text: str
    """A sentence or two for the user."""
    text_de: str = ""
    """The same in German."""

    def say(self, language: str) -> str:
        return self.text_de if language == "de" and self.text_de else self.text


class Requirement(Fact):
    """An option that scripts must state. A minimum of GPUs is in `Limits`."""

    option: Option
    level: Literal["required", "expected"] = "required"
    """`required`: the job is refused without it. `expected`: accepted, but the site asks for it."""
    when: Literal["always", "gpu"] = "always"
    note: str = ""


def _option_text(text: str) -> str:
    if not re.fullmatch(r"--?[A-Za-z][\w-]*(=[\w.+@:%/-]+)?", text, re.ASCII):
        raise ValueError(f"cannot read {text[:40]!r}. Write one option, like --mem or --gres=gpu")
    return text


OptionText = Annotated[str, AfterValidator(_option_text)]


def option_name(text: str, scheduler: SchedulerName) -> str | None:
    """As a script's `Option` has it. None if the scheduler has no such option."""
    flag = text.partition("=")[0]
    if scheduler == "lsf":
        return flag[1:] if flag[1:] in TAKES_VALUE else None
    name = flag[2:] if flag.startswith("--") else SHORT.get(flag[1:], "")
    return SYNONYMS.get(name, name) if name in ARITY else None


class RefusedOption(Fact):
    """An option that the cluster does not take, as a submit plugin may decide."""

    option: OptionText
    """Such as `--mem`. With a value, as in `--gres=gpu`, other values are taken."""
    instead: OptionText | None = None
    """What to write in its place. Without a value, one is worked out from the script."""
    note: str = ""

    @property
    def text(self) -> str:
        advice = f"Write `{self.instead}` instead." if self.instead else "Leave it out."
        return f"The option `{self.option}` is refused. {advice} {self.note}".strip()


RuleKind = Literal[
    "exclusive_needs_all_gpus",
    "avoid_tasks_per_node_with_gpus",
    "avoid_mpirun",
    "mpirun_fails_across_nodes",
    "gpus_need_one_node",
    "memory_is_shared",
    "modules_are_reset",
    "no_internet",
    "omit_partition",
    "no_submit_from",
    "constraint_hides_gpus",
]


class Rule(UserText):
    """A way in which some clusters behave. Checks and drafts know each kind."""

    kind: RuleKind
    values: tuple[Line, ...] = ()
    """The folders of `no_submit_from`, or the features of `constraint_hides_gpus`."""


class Defaults(Fact):
    """What the scheduler gives a job that does not say."""

    time_min: Minutes | None = None
    interactive_time_min: Minutes | None = None
    memory_per_cpu_mb: Megabytes | None = None


def _shebang(line: str) -> str:
    if not line.startswith("#!"):
        raise ValueError('it must start with #!, as in "#!/bin/bash"')
    return line


class Style(Fact):
    """How scripts are written on a cluster."""

    shebang: Annotated[Line, AfterValidator(_shebang)] = "#!/bin/bash"
    gpu_request: Literal["gres", "gpus", "gpus-per-node"] = "gres"
    """Slurm's option for GPUs."""
    gpu_types: bool = True
    """False: a script never names a GPU type."""
    gpu_mode: Name | None = None
    """LSF's `mode=`."""
    memory_per_core: bool = False
    """LSF: `rusage[mem=...]` counts for each core, not for each host."""
    cpus_per_gpu: Count | None = None
    """What the site's examples ask for. It is no limit."""
    launcher: Literal["srun", "mpirun"] | None = None
    interactive: Literal["srun", "salloc", "bsub"] | None = None


class Scoped(Fact):
    clusters: tuple[Name, ...] = ()
    """Where it applies. Empty: on all of the site's clusters."""

    def applies_to(self, cluster: str) -> bool:
        return not self.clusters or cluster in self.clusters


class Contact(Fact):
    address: Line
    """An e-mail or web address."""
    purpose: str = ""


class Group(Fact):
    """People with hardware or rights of their own."""

    name: Name
    title: Line = ""
    aliases: tuple[Line, ...] = ()
    note: str = ""


class Storage(Scoped):
    """A file system. `clusters` says where it is mounted."""

    name: Name
    aliases: tuple[Line, ...] = ()
    kind: Literal["home", "project", "scratch", "workspace", "archive", "local"]
    path: Line | None = None
    """The folder that all its paths begin with."""
    user_path: Line | None = None
    """A user's own folder, as shell text that works without set-up, such as `/scratch/$USER`."""
    quota_mb: Megabytes | None = None
    quota_files: Count | None = None
    backed_up: bool | None = None
    lifetime_min: Minutes | None = None
    """How long a workspace may live, or after how long idle files are deleted."""
    extensions: Count | None = None
    grace_min: Minutes | None = None
    read_only_in_jobs: bool = False
    preferred_on: tuple[Name, ...] = ()
    """Clusters whose jobs should keep their data and caches here."""
    discouraged_on: tuple[Name, ...] = ()
    allocate: Line | None = None
    """The command that makes a workspace here."""
    note: str = ""


class Software(Fact):
    """Shell lines that set up a job's environment, as the site does it."""

    python: tuple[Line, ...] = ()
    """Before `python` or a venv."""
    conda: tuple[Line, ...] = ()
    """Before `conda_activate NAME`."""
    conda_activate: Line = "conda activate"
    cuda: tuple[Line, ...] = ()
    cache_variables: tuple[Name, ...] = ()
    """Variables that the site advises pointing outside the home folder."""
    proxy: tuple[Line, ...] = ()
    """Before a job reaches the internet."""
    container: tuple[Line, ...] = ()
    """Before `container_program`."""
    container_program: Literal["apptainer", "singularity"] = "apptainer"


class Alternative(Scoped, UserText):
    """A way to work that is no ordinary batch job."""

    name: Line
    aliases: tuple[Line, ...] = ()
    serves: tuple[Literal["notebook", "interactive", "gpu_test", "data_intensive"], ...]
    gpu_models: tuple[Line, ...] = ()
    """The only GPUs that it has. Empty: those of the cluster."""
    max_time_min: Minutes | None = None


Occasion = Literal[
    "first_step",
    "short_job",
    "long_job",
    "gpu_choice",
    "preemption",
    "array",
    "too_large",
    "sensitive_data",
    "login_limit",
    "hours_used_up",
    "polling",
]


class Advice(Scoped, UserText):
    """What the site tells people on an occasion. `too_large` names the next tier up."""

    when: Occasion
    time_min: Minutes | None = None
    """For `short_job`, the time up to which jobs start sooner; for `long_job`, from which; for
    `login_limit`, the CPU time that a process may use."""
    cpu_hours: Count | None = None
    """For `hours_used_up`, a person's allowance."""
    gpu_hours: Count | None = None
    nodes: tuple[Name, ...] = ()
    """For `gpu_choice`, the node kinds that it is about. Empty: those with the largest GPUs."""


class SensitiveData(UserText):
    """The policy on personal data, and where such data can go instead."""

    allowed: bool


class Conflict(Scoped):
    """A point on which the site's pages differ. The catalogue follows `ours`."""

    about: tuple[Line, ...] = Field(min_length=1)
    """Names of the clusters, partitions, QoS, node kinds or storage concerned, or a topic."""
    ours: str
    other: str
    """A sentence that says what the page at `source` has instead."""


class SiteCommand(Scoped):
    """A command of the site's that only reads, so that it may be run for a user."""

    name: Name
    run: tuple[Line, ...] = Field(min_length=1)
    """The argument list. `{job}` stands for a job id."""
    shows: Literal["quota", "workspaces", "allocation", "gpus", "pending", "load"]
    description: str = ""


class Source(Entry):
    title: Line
    url: Line
