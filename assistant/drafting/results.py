"""What choosing a partition and drafting a script give back."""

from typing import Literal

from assistant.drafting.asks import Ask
from assistant.jobs.request import JobRequest
from assistant.jobs.spec import Cost, Frozen, JobSpec
from assistant.sites.practice import Source
from assistant.translation import Phrase

Missing = Literal["command", "account", "count", "main", "port"]


class Assumption(Frozen):
    """A value in the script that the person did not state."""

    field: str
    """The JobSpec field that it fills, or the part of the work, such as `setup` or `sweep`."""
    text: Phrase


class MemoryEstimate(Frozen):
    """The GPU memory that a model needs, over all its GPUs."""

    total_mb: int
    assumptions: Phrase


class Draft(Frozen):
    kind: Literal["draft"] = "draft"
    request: JobRequest
    spec: JobSpec
    """What the script says."""
    cluster: str
    partition: str | None
    """Where it will run, also when the script leaves that to the scheduler."""
    script: str
    """The job script, or one command line when `interactive`."""
    summary: Phrase
    """Where it runs, and with what."""
    interactive: bool = False
    assumptions: tuple[Assumption, ...] = ()
    first_steps: tuple[Phrase, ...] = ()
    warnings: tuple[Phrase, ...] = ()
    advice: tuple[Phrase, ...] = ()
    first_run: str | None = None
    """A for-each's command, as its first item fills it in."""
    chain_min: int | None = None
    """The total of a run that is to be chained. The script is one part of it."""
    estimate: MemoryEstimate | None = None
    cost: Cost | None = None
    submit: str | None = None
    """The command that submits the script once it is saved as `job.sh`."""
    sources: tuple[Source, ...] = ()


class Refusal(Frozen):
    kind: Literal["refusal"] = "refusal"
    request: JobRequest
    limits: tuple[Phrase, ...]
    nearest: tuple[Phrase, ...] = ()
    """What would work instead."""
    alternative: JobRequest | None = None
    """The first of `nearest` as a request, for a person who answers "do that"."""
    sources: tuple[Source, ...] = ()


class Question(Frozen):
    kind: Literal["question"] = "question"
    request: JobRequest
    missing: tuple[Missing, ...]
    asks: tuple[Ask, ...] = ()
    """Choices that the folder or the catalogue leaves open."""
    cluster: str
    sources: tuple[Source, ...] = ()

    @property
    def answers(self) -> dict[str, JobRequest]:
        return {name: change for ask in self.asks for name, change in ask.answers.items()}

    @property
    def flags(self) -> str:
        """What answers it on the command line."""
        choices = (" or ".join(ask.flags) for ask in self.asks if ask.flags)
        return " and ".join([*(f"--{name}" for name in self.missing), *choices])


class Option(Frozen):
    """A cluster or partition, and why it won or lost."""

    cluster: str
    partition: str | None
    fits: bool
    reason: Phrase


class Recommendation(Frozen):
    kind: Literal["recommendation"] = "recommendation"
    request: JobRequest
    cluster: str | None
    """None when nothing fits; `reason` then names the limit."""
    partition: str | None = None
    gpus: int = 0
    """How many the job would have there. A place may demand one that was not asked for."""
    reason: Phrase
    others: tuple[Option, ...] = ()
    """Best first."""
    estimate: MemoryEstimate | None = None
    advice: tuple[Phrase, ...] = ()
    routes: tuple[Phrase, ...] = ()
    """Ways to work that are no batch job."""
    sources: tuple[Source, ...] = ()


class Load(Frozen):
    """How busy a cluster, or one of its partitions, is now."""

    cluster: str
    partition: str | None = None
    free_gpus: int | None = None
    free_cpus: int | None = None
    pending_jobs: int | None = None


Outcome = Draft | Refusal | Question
