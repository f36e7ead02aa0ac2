"""Why a job has not started, and whether waiting will help."""

import contextlib
import re
from collections.abc import Iterable
from datetime import UTC, datetime

from assistant.cluster.clusters import Clusters
from assistant.cluster.connection import Connection
from assistant.diagnosis.evidence import Subject
from assistant.diagnosis.matching import find
from assistant.diagnosis.record import record_line, staff_note
from assistant.diagnosis.result import Diagnosis
from assistant.errors import BatchmateError
from assistant.jobs.units import parse_size_mb, show_duration, slurm_time
from assistant.monitoring.jobs import list_jobs
from assistant.schedulers.records import Job, QosLimits, Reservation
from assistant.wording import code, listed

MARGIN_MIN = 5
"""Left before a maintenance window, for the person and the scheduler to act."""
MAX_JOBS_SHOWN = 6

# The part of a reason that names a limit, and sacctmgr's name for that limit.
_QOS_LIMITS = {
    "MaxJobsPerUser": "MaxJobsPU",
    "MaxWall": "MaxWall",
    "PerUser": "MaxTRESPU",
    "PerNode": "MaxTRESPerNode",
    "PerJob": "MaxTRES",
    "GrpJobs": "GrpJobs",
    "RunMinutes": "GrpTRESRunMins",
    "Minutes": "GrpTRESMins",
    "Grp": "GrpTRES",
    "Min": "MinTRES",
}


def diagnose_pending(clusters: Clusters, subject: Subject) -> Diagnosis:
    job = subject.job
    # A reason says more than a state such as PSUSP.
    matches = find([f"reason: {job.reason or ''}"], "errors", "states", site=subject.site)
    matches = matches or find([job.native_state], "states", site=subject.site)
    if not matches:
        return _unexplained(job)
    # LSF gives a reason for each group of hosts: one that waiting cannot fix comes first.
    cause = min(matches, key=lambda match: match.cause.waiting_helps is True).cause
    diagnosis = subject.explain(cause, "record").replace(evidence=(record_line(job),))
    if cause.waiting_helps is None and cause.id != "partition-closed":
        diagnosis = diagnosis.replace(waiting_helps=False)
    if job.dependency and cause.id.startswith("dependency"):
        diagnosis = _add(diagnosis, f"It depends on {code(job.dependency)}.")
    if job.expected_start and diagnosis.waiting_helps:
        diagnosis = _add(
            diagnosis, f"The scheduler expects a start at {_when(job.expected_start)}."
        )
    # The diagnosis stands without these details, which some sites hide from users.
    with contextlib.suppress(BatchmateError):
        if cause.id == "user-limit" or (job.reason or "").startswith("QOS"):
            diagnosis = _with_limit(diagnosis, clusters, job)
        elif job.scheduler == "slurm" and cause.id in ("maintenance", "nodes-unavailable"):
            reservations = _reservations(clusters.one(job.cluster))
            diagnosis = with_maintenance(diagnosis, job, reservations, datetime.now(UTC))
    return diagnosis


def _unexplained(job: Job) -> Diagnosis:
    if job.reason in (None, "", "None"):
        return Diagnosis(
            basis="record",
            title="The scheduler has given no reason yet",
            evidence=(record_line(job),),
            fixes=("Ask again in a minute or two.",),
        )
    return Diagnosis(
        basis="record",
        title="It waits for a reason that I do not know",
        evidence=(record_line(job),),
        staff_note=staff_note(job, question="Will it start by itself?"),
    )


def _add(diagnosis: Diagnosis, *facts: str) -> Diagnosis:
    return diagnosis.replace(facts=(*facts, *diagnosis.facts))


def _when(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M %Z}"


def with_maintenance(
    diagnosis: Diagnosis, job: Job, reservations: Iterable[Reservation], now: datetime
) -> Diagnosis:
    windows = [
        one
        for one in reservations
        if one.maintenance and one.ends_at > now and one.partition in (None, job.partition)
    ]
    if not windows:
        return diagnosis
    window = min(windows, key=lambda one: one.starts_at)
    left_min = int((window.starts_at - now).total_seconds() // 60) - MARGIN_MIN
    if job.time_limit_min and job.time_limit_min <= left_min:
        return diagnosis
    span = f"Maintenance is reserved from {_when(window.starts_at)} to {_when(window.ends_at)}."
    if left_min < 1:
        return _add(diagnosis, span).replace(fixes=("Leave it queued: it starts afterwards.",))
    fix = (
        f"The longest time limit that ends before it is {show_duration(left_min)}, if the job "
        f"starts now. If that is enough, run `scontrol update JobId={job.base_id} "
        f"TimeLimit={slurm_time(left_min)}`."
    )
    return _add(diagnosis, span).replace(fixes=(fix, "Otherwise leave it queued."))


def _reservations(connection: Connection) -> list[Reservation]:
    ask = connection.scheduler.reservations
    return connection.cached("reservations", list[Reservation], lambda _: list(ask())).value


def _with_limit(diagnosis: Diagnosis, clusters: Clusters, job: Job) -> Diagnosis:
    reason, facts = job.reason or "", []
    qos, value = _qos_limit(clusters, job) if reason.startswith("QOS") else (None, None)
    if qos and value:
        facts.append(f"The QoS {code(qos)} has {code(value)}.")
    if diagnosis.cause == "user-limit" and value and _over_by_itself(job, value):
        return _add(diagnosis, *facts).replace(
            title="The job is larger than one person's whole share",
            explanation="It is over the limit even when nothing else of yours runs.",
            waiting_helps=False,
            fixes=("Cancel it and ask for less, or use another QoS.",),
        )
    if diagnosis.cause in ("user-limit", "group-limit"):
        running = [one for one in list_jobs(clusters, job.cluster).jobs if _counts(one, job, qos)]
        if running:
            ids = listed((one.id for one in running), most=MAX_JOBS_SHOWN)
            facts.append(f"Your running jobs that count against it: {ids}.")
    return _add(diagnosis, *facts)


def _qos_limit(clusters: Clusters, job: Job) -> tuple[str | None, str | None]:
    """The QoS that sets the limit in a job's reason, and that limit. A partition's comes first."""
    key = next((key for part, key in _QOS_LIMITS.items() if part in (job.reason or "")), "")
    connection = clusters.one(job.cluster)
    known = connection.cached(
        "qos", tuple[QosLimits, ...], lambda _: connection.scheduler.qos_limits()
    )
    limits = {qos.name: qos.limits for qos in known.value}
    partition = (job.partition or "").partition(",")[0]
    shown = _partition_settings(connection, partition) if partition else ""
    for name in (*re.findall(r"\sQoS=(\S+)", shown), job.qos):
        if name and (value := limits.get(name, {}).get(key)):
            return name, f"{key}={value}"
    return None, None


def _partition_settings(connection: Connection, name: str) -> str:
    def ask(_: str | None) -> str:
        return connection.route.query(["scontrol", "show", "partition", name])[0].text()

    return connection.cached(f"partition {name}", str, ask).value


def _over_by_itself(job: Job, limit: str) -> bool:
    caps = dict(re.findall(r"([a-z/]+)=(\d+(?:\.\d+)?[KMGTP]?)(?:,|$)", limit))
    counts = {"gres/gpu": job.gpus, "cpu": job.cpus, "node": job.node_count}
    if "mem" in caps and (job.memory_mb or 0) > parse_size_mb(caps["mem"]):
        return True
    return any(
        caps.get(name, "").isdecimal() and (count or 0) > int(caps[name])
        for name, count in counts.items()
    )


def _counts(other: Job, job: Job, qos: str | None) -> bool:
    by_qos = qos is not None and qos == job.qos
    alike = other.qos == job.qos if by_qos else other.partition == job.partition
    by_account = (job.reason or "").startswith("Assoc")
    alike = other.account == job.account if by_account else alike
    return (
        other.state == "running" and alike and (other.gpus > 0 or "GRES" not in (job.reason or ""))
    )
