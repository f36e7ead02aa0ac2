"""Diagnosing one of a person's own jobs, or a whole array."""

import contextlib
from collections import defaultdict

from assistant.cluster.clusters import Clusters
from assistant.cluster.jobs import all_tasks, locate
from assistant.diagnosis.corrections import to_resubmit
from assistant.diagnosis.ended import blame_node, diagnose_ended
from assistant.diagnosis.evidence import Subject, fetch_logs, fetch_subject
from assistant.diagnosis.pending import diagnose_pending
from assistant.diagnosis.record import record_line, staff_note
from assistant.diagnosis.result import Diagnosis
from assistant.diagnosis.site_pages import with_site_pages
from assistant.errors import BatchmateError
from assistant.monitoring.jobs import list_jobs, newest
from assistant.schedulers.records import FAILURES, Job
from assistant.submission.reruns import failed_tasks
from assistant.wording import counted, listed

MAX_ARRAY_LOGS = 12
MAX_GROUPS_SHOWN = 4


def diagnose_job(
    clusters: Clusters,
    job_id: str | None = None,
    cluster: str | None = None,
    *,
    waiting: bool = False,
) -> Diagnosis:
    """With no id: the last job that failed, else (or first, with `waiting`) the last that waits."""
    if job_id is None:
        tests = [lambda job: job.state in FAILURES, lambda job: job.state == "pending"]
        last = newest(clusters, cluster, tests[::-1] if waiting else tests, "failed or is waiting")
        job_id, cluster = last.base_id, last.cluster
    connection, status = locate(clusters, job_id, cluster)
    elements = all_tasks(connection, status)
    job = next((one for one in elements if one.state == "pending"), status.job)
    job = next((one for one in elements if one.state in FAILURES), job)
    subject = fetch_subject(clusters, job)
    if elements:
        diagnosis = _diagnose_array(clusters, subject, elements)
    else:
        diagnosis = _diagnose_one(clusters, subject)
    failed = failed_tasks(elements)
    changes = diagnosis.changes and diagnosis.changes.replace(array=failed)
    stale = (f"This status is stale. {status.stale}",) if status.stale else ()
    return with_site_pages(diagnosis, clusters.site).replace(
        job_id=job.base_id if status.elements else job.id,
        job_state=job.state,
        cluster=job.cluster,
        folder=subject.folder or job.folder,
        failed_tasks=failed,
        script=to_resubmit(subject, changes, whole=bool(status.elements)),
        facts=stale + diagnosis.facts,
        help_contact=clusters.site.help_contact if clusters.site else None,
    )


def _diagnose_one(clusters: Clusters, subject: Subject) -> Diagnosis:
    job = subject.job
    if job.ended:
        return _with_history(clusters, subject, diagnose_ended(subject, fetch_logs(clusters, job)))
    if job.state in ("pending", "suspended"):
        return diagnose_pending(clusters, subject)
    running = job.state == "running"
    return Diagnosis(
        basis="record",
        decided=running,
        title="It is running" if running else "The scheduler does not know its state",
        evidence=(record_line(job),),
        staff_note=None if running else staff_note(job, question="Is it still running?"),
    )


def _with_history(clusters: Clusters, subject: Subject, diagnosis: Diagnosis) -> Diagnosis:
    if subject.job.state in FAILURES:
        with contextlib.suppress(BatchmateError):
            return blame_node(diagnosis, subject, list_jobs(clusters, subject.job.cluster).jobs)
    return diagnosis


def _diagnose_array(clusters: Clusters, subject: Subject, elements: tuple[Job, ...]) -> Diagnosis:
    """The commonest cause in full, after a count of all, with the changes that any calls for."""
    counts: dict[str, int] = defaultdict(int)
    for element in elements:
        counts["failed" if element.state in FAILURES else element.state] += element.elements
    states = listed(f"{count} {state}" for state, count in counts.items())
    summary = [f"Of the array's {sum(counts.values())} tasks: {states}."]
    groups, unread = _by_cause(
        clusters, subject, [one for one in elements if one.state in FAILURES]
    )
    if groups:
        element, diagnosis = groups[0][0]
        diagnosis = _with_history(
            clusters, Subject(element, subject.site, subject.script), diagnosis
        )
    else:
        diagnosis = _diagnose_one(clusters, subject)
    for group in groups[1:]:
        if other := group[0][1].changes:
            diagnosis = diagnosis.replace(changes=other.merged(diagnosis.changes or other))
    for group in groups[:MAX_GROUPS_SHOWN]:
        indices = [str(job.index) for job, _ in group[:5]] + ["…"] * (len(group) > 5)
        tasks = counted(len(group), "task")
        summary.append(f"{group[0][1].title}: {tasks} ({', '.join(indices)}).")
    if rest := unread + sum(map(len, groups[MAX_GROUPS_SHOWN:])):
        summary.append(f"{rest} more failed: ask about one by its id.")
    return diagnosis.replace(facts=(*summary, *diagnosis.facts))


def _by_cause(
    clusters: Clusters, subject: Subject, failed: list[Job]
) -> tuple[list[list[tuple[Job, Diagnosis]]], int]:
    """Failed elements by cause, the commonest first, and how many were not looked into."""
    # A state such as TIMEOUT is its own cause. Other failures need their logs, taken in turn from
    # each exit status so that a rare one is not crowded out.
    kinds: dict[tuple[object, ...], list[Job]] = defaultdict(list)
    for job in failed:
        kinds[(job.state,) if job.state != "failed" else (job.exit_code, job.signal)].append(job)
    turns = sorted(
        (turn, kind) for kind, jobs in enumerate(kinds.values()) for turn in range(len(jobs))
    )
    lists = list(kinds.values())
    groups: dict[str | None, list[tuple[Job, Diagnosis]]] = defaultdict(list)
    logs_read = 0
    for turn, kind in turns:
        job = lists[kind][turn]
        if (job.state != "failed" and turn) or logs_read == MAX_ARRAY_LOGS:
            continue
        logs_read += 1
        found = diagnose_ended(
            Subject(job, subject.site, subject.script), fetch_logs(clusters, job)
        )
        groups[found.cause] += [
            (one, found) for one in ([job] if job.state == "failed" else lists[kind])
        ]
    ranked = sorted(groups.values(), key=len, reverse=True)
    return ranked, len(failed) - sum(map(len, ranked))
