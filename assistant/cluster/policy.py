"""What an admin allows. It is read anew for each decision, so a change needs no restart."""

from datetime import timedelta
from typing import Any

from pydantic import Field

from assistant.config import Section, each_section
from assistant.errors import BatchmateError
from assistant.store.records import Approval
from assistant.store.store import Store


class LogsForbidden(BatchmateError):
    """The policy does not allow reading logs."""


class ReadOnly(BatchmateError):
    """The policy allows no submission and no cancellation."""


class Policy(Section):
    read_only: bool = False
    read_logs: bool = True
    max_gpu_hours_per_job: float | None = Field(default=None, ge=0)
    max_submissions_per_hour: int | None = Field(default=None, ge=0)
    approval_minutes: int = Field(default=15, ge=1, le=7 * 1440)
    client_approvals: bool = False
    """Whether an answer in an MCP client's own prompt counts. See `mcp/consent.py`."""


def current_policy() -> Policy:
    """The strictest of what the centre's files and the person's own say."""
    stated: dict[str, Any] = {}
    for policy in each_section("policy", Policy).values():
        for key, value in policy.model_dump(exclude_unset=True).items():
            stricter = max if key == "read_only" else min
            stated[key] = stricter(value, stated.get(key, value))
    return Policy(**stated)


def require_logs_allowed() -> None:
    if not current_policy().read_logs:
        raise LogsForbidden("Reading logs is turned off here. Open the log yourself.")


def require_allowed(store: Store, approval: Approval) -> None:
    """Checked when something is proposed, and again in the transaction that claims it."""
    policy = current_policy()
    if policy.read_only:
        raise ReadOnly(
            "batchmate is read-only here: it neither submits nor cancels. "
            "Run the scheduler's command yourself."
        )
    if approval.kind == "cancel":
        return
    if (reason := store.paused()) is not None:
        because = f" ({reason})" if reason else ""
        raise BatchmateError(f"The staff have paused submissions{because}. Try again later.")
    _require_affordable(approval, policy.max_gpu_hours_per_job)
    _require_within_rate(store, approval, policy.max_submissions_per_hour)


def _require_affordable(approval: Approval, cap: float | None) -> None:
    if cap is None:
        return
    if approval.gpu_hours is None:
        raise BatchmateError(
            f"A job may use at most {cap:g} GPU hours here, and this one has no time limit, or "
            "GPUs that cannot be counted. Give it a limit, a number of nodes and a plain count of "
            "GPUs, without --exclusive."
        )
    if approval.gpu_hours > cap:
        raise BatchmateError(
            f"This could use {approval.gpu_hours:g} GPU hours, and the cap here is {cap:g}. "
            "Ask for fewer GPUs or less time."
        )


def _require_within_rate(store: Store, approval: Approval, cap: int | None) -> None:
    if cap is None:
        return
    recent = store.audit.entries(
        unix_user=approval.unix_user, action="approved", since=store.db.now() - timedelta(hours=1)
    )
    used = sum(len(entry.detail["scripts"]) for entry in recent)
    if used + len(approval.steps) > cap:
        raise BatchmateError(
            f"The cap here is {cap} submissions an hour. You made {used}, and this needs "
            f"{len(approval.steps)} more. Try again later, or use one array for many jobs."
        )
