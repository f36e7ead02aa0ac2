"""What can be counted of a diagnosis: its cause, with nothing of the person's log or script."""

from assistant.diagnosis.causes import UNKNOWN, known_causes
from assistant.diagnosis.result import Diagnosis
from assistant.jobs.spec import Frozen
from assistant.schedulers.records import FAILURES

_WAITING = "waiting"
"""The cause of a wait whose reason was not given, so that nobody knows whether waiting helps."""


class Failure(Frozen):
    cause: str | None
    """The id of a known cause. None for a guess too."""
    job: str | None = None
    """As CLUSTER/ID. None for an error that was pasted or described."""


def failure_in(diagnosis: Diagnosis) -> Failure | None:
    """None for a job that waits, runs or went well, and for a text that shows no error."""
    is_known = diagnosis.basis != "guess" and diagnosis.cause != UNKNOWN
    cause = diagnosis.cause if is_known else None
    if diagnosis.job_state:
        job = f"{diagnosis.cluster}/{diagnosis.job_id}"
        return Failure(cause=cause, job=job) if diagnosis.job_state in FAILURES else None
    known = known_causes().get(cause or "")
    waits = cause == _WAITING or (known or diagnosis).waiting_helps is not None
    return Failure(cause=cause) if not waits and (diagnosis.cause or diagnosis.evidence) else None
