"""Carrying out an approval, once.

The claim and the time of each step are on disk before anything is sent, and each job carries its
step's token. So after a crash or a lost answer the job can be looked for, and nothing is resent.
"""

import hashlib
from typing import Any

from assistant.cluster.clusters import Clusters
from assistant.cluster.connection import Connection
from assistant.cluster.jobs import note_cancelled, note_submitted
from assistant.cluster.policy import require_allowed
from assistant.errors import BatchmateError
from assistant.jobs.read import read_script
from assistant.schedulers.errors import NoAnswer, Refused
from assistant.schedulers.records import Job
from assistant.schedulers.scheduler import CONTINUED, After, Submission
from assistant.store.database import StoreUnusable
from assistant.store.records import Approval, ApprovalState
from assistant.store.store import Store
from assistant.submission import environment


def approve(clusters: Clusters, approval_id: str, via: str | None = None) -> Approval:
    """The owner has approved. Never a tool of the model. Asked again, it only gives the state.

    `via` names, for the audit log, a prompt that was not batchmate's own.
    """
    approval = clusters.store.approvals.get(clusters.actor.owner, approval_id)
    if approval.state != "waiting":
        return approval
    connection = clusters.one(approval.cluster)
    approval, claimed = _claim(connection, approval_id, via)
    if not claimed:
        return approval
    if approval.cancels:
        return _cancel(connection, approval)
    approval = _submit(connection, approval)
    return approval if approval.state == "sending" else reported(connection.store, approval)


def reported(store: Store, seen: Approval) -> Approval:
    """Its owner is about to be told the outcome."""
    with store.db.transaction():
        approval = store.approvals.get(seen.owner, seen.id)
        return store.approvals.save(approval.model_copy(update={"unreported": False}))


def decline(clusters: Clusters, approval_id: str) -> Approval:
    store = clusters.store
    with store.db.transaction():
        approval = store.approvals.get(clusters.actor.owner, approval_id)
        if approval.state != "waiting":
            return approval
        _audit(store, approval, "declined")
        return store.approvals.save(approval.model_copy(update={"state": "declined"}))


def settle(connection: Connection, approval: Approval) -> Approval:
    """Find out what became of an approval that is `sending`. Its sender may still be at work."""
    store, index = connection.store, len(approval.job_ids)
    sent_at = approval.sent_at or approval.created_at
    age = store.db.now() - sent_at
    overdue = age > connection.scheduler.settling_time
    if approval.cancels:
        return _close(store, approval, "unknown", "It was interrupted.") if overdue else approval
    search = connection.scheduler.find(_token(approval, index), sent_at)
    if search.job_id:
        return _record_job(connection, approval, search.job_id)
    if not overdue:
        return approval
    if age > search.lookback:
        return _close(store, approval, "unknown", "The scheduler does not remember that far back.")
    return _close(store, approval, "failed", "The submission broke off.")


def recover_all(clusters: Clusters) -> list[Approval]:
    """Look for the jobs of submissions whose answer was lost."""
    return [each for connection in clusters.reachable.values() for each in recover(connection)]


def recover(connection: Connection) -> list[Approval]:
    """Settle this cluster's open approvals, asking no more often than the site allows."""

    def look(approval: Approval) -> Approval:
        topic = f"search {_token(approval, len(approval.job_ids))}"
        try:
            connection.cached(topic, str, lambda _: settle(connection, approval).state)
        except (NoAnswer, Refused, StoreUnusable):
            return approval
        return connection.store.approvals.get(approval.owner, approval.id)

    here = (connection.site_name, connection.name, connection.actor.unix_user)
    open_ones = connection.store.approvals.in_state(connection.actor.owner, "sending")
    return [look(each) for each in open_ones if (each.site, each.cluster, each.unix_user) == here]


def _claim(connection: Connection, approval_id: str, via: str | None) -> tuple[Approval, bool]:
    store = connection.store
    with store.db.transaction():
        approval = store.approvals.get(connection.actor.owner, approval_id)
        if approval.state != "waiting":
            return approval, False
        if (approval.unix_user, approval.site) != (
            connection.actor.unix_user,
            connection.site_name,
        ):
            raise BatchmateError("That was prepared for another account or site. Ask again.")
        require_allowed(store, approval)
        shown = {"kind", "site", "folder", "account", "cancels", "gpu_hours", "cpu_hours"}
        _audit(
            store,
            approval,
            "approved",
            **approval.model_dump(include=shown),
            **({"via": via} if via else {}),
            scripts=approval.scripts,
            sha256=[hashlib.sha256(script.encode()).hexdigest() for script in approval.scripts],
        )
        if approval.steps:
            environment.record(connection, approval)
        claim = {"state": "sending", "sent_at": store.db.now(), "unreported": bool(approval.steps)}
        return store.approvals.save(approval.model_copy(update=claim)), True


def _submit(connection: Connection, approval: Approval) -> Approval:
    for index in range(len(approval.steps)):
        if approval.state != "sending" or len(approval.job_ids) != index:
            break
        try:
            job_id = connection.scheduler.submit(_submission(approval, index))
        except Refused as refusal:
            return _close(connection.store, approval, "failed", str(refusal))
        except NoAnswer as error:
            _audit(connection.store, approval, "answer lost", message=str(error))
            try:
                approval = settle(connection, approval)
            except (NoAnswer, Refused):
                break
        else:
            approval = _record_job(connection, approval, job_id)
    return approval


def _submission(approval: Approval, index: int) -> Submission:
    step = approval.steps[index]
    before = approval.job_ids[index - 1] if index else step.after_job
    continued = any(later.after == "warning" for later in approval.steps[index + 1 :])
    return Submission(
        script=step.script,
        folder=approval.folder or "~",
        label=f"{_own_label(step.script)} {_token(approval, index)}{CONTINUED * continued}".strip(),
        after=After(before, step.after) if before and step.after else None,
        sent_at=approval.sent_at or approval.created_at,
        name=None if read_script(step.script).option("job-name") else step.name,
        encoding=step.encoding,
        variables=step.variables,
    )


def _own_label(script: str) -> str:
    """The script's own comment or description, which ours would otherwise replace."""
    option = read_script(script).option("comment", "Jd")
    return option.text.replace("\t", " ") if option else ""


def _token(approval: Approval, index: int) -> str:
    return f"batchmate:{approval.id}:{index + 1:03}"


def _record_job(connection: Connection, seen: Approval, job_id: str) -> Approval:
    """Give the step that was open in `seen` its job, unless another process has done so."""
    store, index = connection.store, len(seen.job_ids)
    with store.db.transaction():
        approval = store.approvals.get(seen.owner, seen.id)
        steps = list(approval.steps)
        if steps[index].job_id:
            return approval
        steps[index] = steps[index].model_copy(update={"job_id": job_id})
        changes: dict[str, Any] = {"steps": tuple(steps), "sent_at": store.db.now()}
        if index + 1 == len(steps):
            changes |= {"state": "done", "message": ""}
        _audit(store, approval, "submitted", job_id=job_id)
        job = Job(
            id=job_id,
            cluster=connection.name,
            scheduler=connection.scheduler.name,
            name=read_script(steps[index].script).spec.job_name or steps[index].name or "",
            state="pending",
            native_state="just submitted",
            submitted_at=store.db.now(),
            folder=approval.folder,
        )
        note_submitted(connection, job)
        return store.approvals.save(approval.model_copy(update=changes))


def _cancel(connection: Connection, approval: Approval) -> Approval:
    try:
        complaint = connection.scheduler.cancel(approval.cancels)
    except Refused as refusal:
        return _close(connection.store, approval, "failed", str(refusal))
    except NoAnswer as error:
        return _close(connection.store, approval, "unknown", str(error))
    if not complaint:
        note_cancelled(connection, approval.cancels)
    return _close(connection.store, approval, "done", complaint)


def _close(store: Store, seen: Approval, state: ApprovalState, message: str) -> Approval:
    with store.db.transaction():
        approval = store.approvals.get(seen.owner, seen.id)
        if approval.state != "sending" or approval.job_ids != seen.job_ids:
            return approval
        action = "cancelled" if state == "done" else state
        _audit(store, approval, action, cancels=approval.cancels, message=message)
        changes = {"state": state, "message": message}
        return store.approvals.save(approval.model_copy(update=changes))


def _audit(store: Store, approval: Approval, action: str, **detail: Any) -> None:
    store.audit.record(
        approval.owner,
        action,
        unix_user=approval.unix_user,
        approval_id=approval.id,
        cluster=approval.cluster,
        **detail,
    )
