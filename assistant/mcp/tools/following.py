"""The person's jobs: their states, logs, failures and use. The scheduler's answers are cached."""

import io
from collections.abc import Sequence
from datetime import datetime

from pydantic import Field

from assistant.cluster.clusters import Clusters
from assistant.cluster.jobs import job_status
from assistant.diagnosis.job import diagnose_job
from assistant.diagnosis.log import diagnose_log
from assistant.diagnosis.log_input import read_ends
from assistant.diagnosis.result import Basis, Diagnosis, show_changes
from assistant.diagnosis.usage import describe_usage, right_size
from assistant.errors import BatchmateError
from assistant.mcp.session import Session
from assistant.mcp.tools.ages import age_of
from assistant.mcp.wire import QUOTED, Age, OnCluster, Result
from assistant.monitoring.describe_jobs import by_array, is_array, log_problem, tally
from assistant.monitoring.jobs import latest_job, list_jobs
from assistant.monitoring.logs import LogFile, read_logs
from assistant.schedulers.errors import NoRoute
from assistant.schedulers.records import FAILURES, Job, State

MAX_ROWS = 100
LATEST_ENDED = 10
MAX_LOG_CHARS = 20_000
MAX_TEXT_CHARS = 10_000_000


class WhichJobs(OnCluster):
    job_id: str | None = None
    """Only this job, also an older one."""
    all: bool = False
    """Every job of the last week."""


class Row(Result):
    id: str
    cluster: str
    name: str
    state: State
    ended: bool
    tasks: str | None = None
    """An array's tasks by state."""
    reason: str | None = None
    exit_code: int | None = None
    partition: str | None = None
    gpus: int = 0
    elapsed_s: int | None = None
    time_limit_min: int | None = None
    expected_start: datetime | None = None
    folder: str | None = None


class Jobs(Result):
    jobs: list[Row]
    left_out: int = 0
    unreachable: dict[str, str] = {}
    age: Age


def jobs(session: Session, asked: WhichJobs) -> Jobs:
    """List the person's unfinished jobs and the latest ten that ended, newest first, or give one
    job's state. Safe to poll, though there is no news before `refresh_in_s`."""
    clusters = session.clusters()
    if asked.job_id:
        status = job_status(clusters, asked.job_id, asked.cluster)
        row = _row(status.elements) if status.elements else _one(status.job)
        return Jobs(jobs=[row], age=age_of(clusters, status))
    found = list_jobs(clusters, asked.cluster)
    rows = list(map(_row, by_array(found.jobs)))
    ended = [row for row in rows if row.ended][: None if asked.all else LATEST_ENDED]
    shown = [*(row for row in rows if not row.ended), *ended][:MAX_ROWS]
    return Jobs(
        jobs=shown,
        left_out=len(rows) - len(shown),
        unreachable=found.unreachable,
        age=age_of(clusters, found),
    )


def _row(group: Sequence[Job]) -> Row:
    """An array has the state of a task that runs, else of one that waits or has failed."""
    job = min(group, key=lambda j: (j.state != "running", j.ended, j.state not in FAILURES))
    whole = {"id": job.base_id, "tasks": tally(group)} if is_array(group) else {}
    return _one(job).model_copy(update=whole)


def _one(job: Job) -> Row:
    return Row(**dict(job), ended=job.ended)


class OneJob(OnCluster):
    job_id: str | None = None
    """Default: the latest."""


class WhichLines(OneJob):
    lines: int = Field(default=40, ge=1, le=1000)
    head: bool = False
    """The first lines, not the last."""


class Log(Result):
    path: str
    size_bytes: int
    text: str = ""
    problem: str | None = None


class Logs(Result):
    caution: str
    job_id: str
    state: State
    files: list[Log]
    age: Age
    """Of `state`. The files were read just now."""


def logs(session: Session, asked: WhichLines) -> Logs:
    """Read the end or the start of a job's logs, however large they are."""
    clusters, job_id, cluster = session.clusters(), asked.job_id, asked.cluster
    if not job_id:
        (latest,) = latest_job(clusters, cluster, for_log=True).jobs
        job_id, cluster = latest.base_id, latest.cluster
    found = read_logs(clusters, job_id, cluster)
    return Logs(
        caution=QUOTED.format("a job's logs"),
        job_id=found.job.id,
        state=found.job.state,
        files=[_log(found.job, file, asked) for file in found.files],
        age=_age(clusters, job_id, found.job.cluster),
    )


def _log(job: Job, file: LogFile, asked: WhichLines) -> Log:
    lines = ((file.head if asked.head else "") or file.tail).rstrip("\n").split("\n")
    if asked.head:
        text = "\n".join(lines[: asked.lines])[:MAX_LOG_CHARS]
    else:
        text = "\n".join(lines[-asked.lines :])[-MAX_LOG_CHARS:]
    return Log(
        path=file.path, size_bytes=file.size_bytes, text=text, problem=log_problem(job, file)
    )


class Trouble(OnCluster):
    job_id: str | None = None
    """With neither this nor `text`: the last job that failed, or else the last that waits."""
    text: str | None = Field(default=None, max_length=MAX_TEXT_CHARS)
    """An error message or a log, in place of a job."""


class Cause(Result):
    caution: str
    job_id: str | None = None
    cause: str | None = None
    decided: bool
    """False when the evidence leaves the cause open."""
    basis: Basis
    title: str
    explanation: str = ""
    evidence: list[str] = []
    facts: list[str] = []
    fixes: list[str] = []
    waiting_helps: bool | None = None
    next_request: str | None = None
    """What the next run should ask for."""
    failed_tasks: str | None = None
    documentation: str | None = None
    sources: list[str] = []
    help_contact: str | None = None
    age: Age | None = None


def why(session: Session, asked: Trouble) -> Cause:
    """Say why a job waits or failed, and how to fix it, from its record and logs or from an error
    text. It matches known errors and can be wrong, so weigh the evidence."""
    if asked.text and asked.job_id:
        raise BatchmateError("Give `job_id` or `text`, not both.")
    if asked.text:
        log = read_ends(io.BytesIO(asked.text.encode()), "The text")
        return _cause(diagnose_log(session.chosen_site(), log, asked.cluster), None)
    clusters = session.clusters()
    try:
        found = diagnose_job(clusters, asked.job_id, asked.cluster)
    except NoRoute as error:
        raise BatchmateError(f"{error} A log needs no route: give it as `text`.") from None
    return _cause(found, _age(clusters, asked.job_id or found.job_id or "", found.cluster))


def _cause(found: Diagnosis, age: Age | None) -> Cause:
    fields = dict(found) | {
        "sources": [source.url for source in found.sources],
        "next_request": show_changes(found.changes) if found.changes else None,
        "help_contact": found.help_contact if found.staff_note else None,
        "caution": QUOTED.format("logs and documentation"),
        "age": age,
    }
    return Cause.model_validate(fields)


class Used(Result):
    job_id: str
    summary: str
    elapsed_s: int | None = None
    time_limit_min: int | None = None
    cpus: int | None = None
    busy_cpus: float | None = None
    memory_mb: int | None = None
    peak_memory_mb: int | None = None
    gpus: int = 0
    gpu_utilisation_percent: float | None = None
    age: Age


def usage(session: Session, asked: OneJob) -> Used:
    """Compare what a job used with what it asked for, and suggest a better request."""
    clusters = session.clusters()
    found = right_size(clusters, asked.job_id, asked.cluster)
    age = _age(clusters, asked.job_id or found.job_id, found.cluster)
    return Used(**dict(found), summary=describe_usage(found), age=age)


def _age(clusters: Clusters, job_id: str, cluster: str | None) -> Age:
    return age_of(clusters, job_status(clusters, job_id, cluster))
