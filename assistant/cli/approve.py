"""`batchmate approve`: the person's answer to what a coding agent has proposed."""

import sys
from typing import TYPE_CHECKING

import click

from assistant.cli.output import tell
from assistant.errors import BatchmateError

if TYPE_CHECKING:
    from assistant.store.records import Approval
    from assistant.store.store import Store


@click.command()
@click.argument("approval_id", metavar="[ID]", required=False)
def approve(approval_id: str | None) -> None:
    """Show a submission or cancellation that a coding agent proposed, and ask whether to do it.

    With no ID, it goes through all that wait. It takes its answer only from a terminal.
    Exits with 1 unless all of them were done.
    """
    from assistant.cluster.actor import Actor
    from assistant.store.store import Store

    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise BatchmateError(
            "Only a person can approve, so this needs a terminal for its input and its output. "
            "Type it in one yourself, or use `ssh -t`."
        )
    with Store.open() as store:
        approvals = _chosen(store, Actor.terminal().owner, approval_id)
        done = [_answer(store, approval) for approval in approvals]
    sys.exit(0 if all(done) else 1)


def _chosen(store: "Store", owner: str, approval_id: str | None) -> "list[Approval]":
    where = f"in {store.db.path}. Run this on the machine, and in the account, of `batchmate mcp`."
    if approval_id is not None:
        try:
            return [store.approvals.get(owner, approval_id.strip().lower())]
        except BatchmateError:
            raise BatchmateError(f"You have no proposal {approval_id[:40]!r} {where}") from None
    if waiting := store.approvals.in_state(owner, "waiting"):
        return waiting[::-1]
    tell(f"Nothing waits for your approval {where} If a proposal has expired, ask for it again.")
    return []


def _answer(store: "Store", approval: "Approval") -> bool:
    from assistant.cli.approving import ask_and_act
    from assistant.cli.notebook import after_submit
    from assistant.cluster.actor import Actor
    from assistant.cluster.clusters import Clusters
    from assistant.sites.load import load_site
    from assistant.submission.handover import seen_from_here
    from assistant.wording import span

    approval = store.approvals.get(approval.owner, approval.id)  # An earlier question took time.
    waits = approval.state == "waiting"
    age = span((store.db.now() - approval.created_at).total_seconds())
    made = f"Proposal {approval.id}, made {age} ago"
    tell(f"{made}:" if waits else f"{made}, is no longer open.")
    try:
        folder = approval.site_folder or approval.site
        clusters = Clusters(store, load_site(folder) if folder else None, Actor.terminal())
        outcome = ask_and_act(clusters, seen_from_here(clusters, approval), afresh=True)
    except BatchmateError as error:
        tell(str(error))
        return False
    if waits and outcome.state == "done":
        after_submit(clusters, outcome)
    return outcome.state == "done"
