"""An approval that waits for its owner in another process than the one that proposed it."""

from assistant import process
from assistant.checks.run import without_ignored
from assistant.cluster.clusters import Clusters
from assistant.cluster.connection import Connection
from assistant.errors import BatchmateError
from assistant.jobs.read import read_script
from assistant.store.records import Approval
from assistant.store.store import Store
from assistant.submission.environment import for_sbatch, inherited_by
from assistant.submission.preflight import preflight
from assistant.wording import code, listed, span

MAX_WAITING = 20
_SAME = ("kind", "site", "cluster", "folder", "scripts", "cancels")


def leave_waiting(store: Store, approval: Approval) -> Approval:
    """A repeat gives the approval that waits already. A loop cannot pile them up."""
    with store.db.transaction():
        others = store.approvals.in_state(approval.owner, "waiting")
        if approval not in others:
            return approval
        others.remove(approval)
        twin = next((a for a in others if _alike(a, approval) and a.steps == approval.steps), None)
        if not twin and len(others) < MAX_WAITING:
            notes = (*_on_repeating(store, approval), *approval.notes)
            return store.approvals.save(approval.model_copy(update={"notes": notes}))
        store.approvals.save(approval.model_copy(update={"state": "void"}))
    if twin:
        return twin
    raise BatchmateError(
        f"{MAX_WAITING} proposals wait already. Answer them with `batchmate approve`, and use one "
        "array for many jobs."
    )


def _alike(one: Approval, other: Approval) -> bool:
    return all(getattr(one, field) == getattr(other, field) for field in _SAME)


def _on_repeating(store: Store, approval: Approval) -> list[str]:
    for earlier in store.approvals.in_state(approval.owner, "done"):
        if earlier.job_ids and _alike(earlier, approval):
            age = span((store.db.now() - (earlier.sent_at or earlier.created_at)).total_seconds())
            return [f"The same script was submitted {age} ago, as job {earlier.job_ids[0]}."]
    return []


def seen_from_here(clusters: Clusters, approval: Approval) -> Approval:
    """With notes on what the job gets from this shell, which the proposer could not know."""
    if approval.state != "waiting":
        return approval
    connection = clusters.one(approval.cluster)
    if not (approval.steps and connection.route.is_local):
        return approval
    notes = [*approval.notes, *_on_variables(approval), *_new_findings(connection, approval)]
    return approval.model_copy(update={"notes": tuple(dict.fromkeys(notes))})


def _on_variables(approval: Approval) -> list[str]:
    notes, here = ["The job gets the variables of this shell."], dict(process.environment)
    read = (name for script in approval.scripts for name in inherited_by(read_script(script)))
    if unset := [code(name) for name in dict.fromkeys(read) if name not in here]:
        notes.append(f"It reads {listed(unset, most=8)}, which this shell does not set.")
    applied = approval.steps[0].variables.items()
    if unused := [
        code(n) for n, value in for_sbatch({**here}).items() if (n, value) not in applied
    ]:
        notes.append(f"The script is sent as shown, without this shell's {listed(unused, most=8)}.")
    return notes


def _new_findings(connection: Connection, approval: Approval) -> list[str]:
    """Programs and modules depend on the shell, and files may have gone meanwhile."""
    script, told = approval.scripts[0], "\n".join(approval.notes)
    found = without_ignored(
        preflight(connection, script, approval.folder or "~").findings, script, ()
    )
    return [
        f"Line {each.line}: {each.message}"
        for each in found
        if each.severity != "note" and each.message not in told
    ]
