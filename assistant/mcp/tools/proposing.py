"""Proposing to submit or to cancel. Nothing here can approve."""

from datetime import datetime
from typing import Literal

from assistant.errors import BatchmateError
from assistant.jobs.read import unix_text
from assistant.mcp.consent import client_may_ask
from assistant.mcp.session import Session
from assistant.mcp.wire import Arguments, Folder, OnCluster, Result, Script
from assistant.sites.load import host_name
from assistant.store.records import Approval, ApprovalState
from assistant.submission.cancelling import propose_cancel
from assistant.submission.describe import describe_approval
from assistant.submission.handover import leave_waiting
from assistant.submission.scripts import propose_scripts
from assistant.submission.sending import recover_all
from assistant.text import MASK


class Proposal(Result):
    id: str
    kind: Literal["submit", "cancel"]
    state: ApprovalState
    """Only `done` means that it happened."""
    cluster: str
    summary: str
    gpu_hours: float | None = None
    """At most."""
    cpu_hours: float | None = None
    job_ids: list[str] = []
    expires_at: datetime | None = None
    tell_the_person: str | None = None
    next_step: str | None = None


class ToSubmit(OnCluster):
    script: Script
    """The script's whole text."""
    folder: Folder
    """The absolute path on the cluster in which the job starts, usually the project's."""
    after: str | None = None
    """The id of a job that must succeed first."""
    then: list[Script] | None = None
    """Further scripts. Each starts when the one before it has succeeded."""


def submit(session: Session, asked: ToSubmit) -> Proposal:
    """Check a job script and put it before the person. This does not submit it: only their
    approval does. The job does not get your shell's environment, so the script must load its
    modules and set its variables itself."""
    scripts = [unix_text(script) for script in (asked.script, *(asked.then or ()))]
    if any(MASK in script for script in scripts):
        raise BatchmateError(
            f"The script has {MASK} in place of a secret. Have it read the secret from a file."
        )
    clusters = session.clusters()
    made = propose_scripts(clusters, scripts, asked.cluster, asked.folder, after_job=asked.after)
    return _shown(leave_waiting(clusters.store, made), client_may_ask())


class ToCancel(OnCluster):
    job_ids: list[str]
    """Such as `["1234"]`. An array's task is `1234_5`."""


def cancel(session: Session, asked: ToCancel) -> Proposal:
    """Put the cancellation of jobs before the person. This does not cancel them: only their
    approval does."""
    clusters = session.clusters()
    made = propose_cancel(clusters, asked.job_ids, asked.cluster)
    return _shown(leave_waiting(clusters.store, made), client_may_ask())


class Which(Arguments):
    id: str
    """What `submit` or `cancel` returned."""


def proposal(session: Session, asked: Which) -> Proposal:
    """Say whether the person has answered a proposal, and which jobs it made."""
    approvals, owner = session.store().approvals, session.actor.owner
    if approvals.get(owner, asked.id).state == "sending":
        recover_all(session.clusters())
    return _shown(approvals.get(owner, asked.id))


def ask_person(session: Session, asked: Which) -> Proposal:
    """Show a waiting proposal to the person, in this client's own prompt. It is carried out if
    they approve. If the client cannot ask, it keeps waiting."""
    return proposal(session, asked)  # The server has run `consent.prompt` by now.


def _shown(approval: Approval, in_client: bool = False) -> Proposal:
    waits = approval.state == "waiting"
    nothing = "submitted" if approval.kind == "submit" else "cancelled"
    words = (
        f"Nothing is {nothing} yet. To read and approve it, run `batchmate approve {approval.id}` "
        f"in a terminal of your own on {host_name()}."
    )
    steps = {
        "waiting": "Call `ask_person` with this id."
        if in_client
        else "Pass that on, and call `proposal` when they have answered. Do not run it yourself.",
        "declined": "The person said no. Ask what should change before you propose it again.",
        "sending": "Do not propose it again. Call `proposal` later.",
        "unknown": "Look for it with `jobs` before you propose it again.",
    }
    return Proposal(
        id=approval.id,
        kind=approval.kind,
        state=approval.state,
        cluster=approval.cluster,
        summary=describe_approval(approval, whole=True),
        gpu_hours=approval.gpu_hours,
        cpu_hours=approval.cpu_hours,
        job_ids=list(approval.cancels or approval.job_ids),
        expires_at=approval.expires_at.replace(microsecond=0) if waits else None,
        tell_the_person=words if waits else None,
        next_step=steps.get(approval.state),
    )
