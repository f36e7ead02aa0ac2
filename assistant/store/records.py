"""The values that the store keeps."""

from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class SavedTurn(Stored):
    thread: str
    owner: str
    role: Literal["user", "assistant"]
    text: str
    """With secrets masked."""
    at: AwareDatetime


class SavedDraft(Stored):
    id: str
    owner: str
    site: str
    cluster: str
    script: str
    folder: str | None = None
    request: dict[str, Any] | None = None
    """The JobRequest that it was drafted from, as JSON."""
    result: dict[str, Any] | None = None
    """What drafting worked out, such as its assumptions. None once the script is edited by hand."""
    rerun_of: str | None = None
    """The job that it corrects, whose name and variables it takes."""
    updated_at: AwareDatetime


class Step(Stored):
    """One script of an approval."""

    script: str
    name: str | None = None
    """The job's name if the script gives none: that of its file, as under sbatch."""
    encoding: str = "utf-8"
    variables: dict[str, str | None] = Field(default_factory=dict)
    """Set for the scheduler's command, or with None unset. None of them overrules the script."""
    after: Literal["success", "warning"] | None = None
    """When it starts: once the job before it succeeded, or (in a chain) ran out of time."""
    after_job: str | None = None
    """The job that a first step waits for."""
    job_id: str | None = None


ApprovalState = Literal[
    "waiting", "sending", "done", "failed", "unknown", "declined", "expired", "void"
]


class Approval(Stored):
    """Something that happens only with its owner's approval, and then once."""

    id: str
    kind: Literal["submit", "cancel"]
    state: ApprovalState = "waiting"
    """`sending` while the outcome is open; `unknown` once it can no longer be found out."""
    owner: str
    unix_user: str
    site: str
    site_folder: str | None = None
    """From where the site was loaded, so that another process can answer."""
    cluster: str
    folder: str | None = None
    account: str | None = None
    draft_id: str | None = None
    steps: tuple[Step, ...] = ()
    cancels: tuple[str, ...] = ()
    """The ids of the jobs to cancel."""
    gpu_hours: float | None = None
    """At most, over all steps. None where the script leaves it open."""
    cpu_hours: float | None = None
    notes: tuple[str, ...] = ()
    """What to know before approving: warnings, the start estimate."""
    message: str = ""
    """Why it failed, or why nothing new was sent."""
    inputs: str = ""
    """A digest of the variables that its scripts read."""
    unreported: bool = False
    """It was approved, but whoever did so may never have been told the outcome."""
    created_at: AwareDatetime
    expires_at: AwareDatetime
    sent_at: AwareDatetime | None = None
    """When the step that is now open began."""

    @property
    def scripts(self) -> tuple[str, ...]:
        """The exact scripts, in order."""
        return tuple(step.script for step in self.steps)

    @property
    def job_ids(self) -> tuple[str, ...]:
        """The jobs that it made."""
        return tuple(step.job_id for step in self.steps if step.job_id)


class AuditEntry(Stored):
    at: AwareDatetime
    owner: str
    unix_user: str | None
    action: str
    approval_id: str | None
    detail: dict[str, Any]
