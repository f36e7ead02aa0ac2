"""As much as an earlier run needed: its resources as a request for a new job."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assistant.cluster.clusters import Clusters
from assistant.cluster.jobs import all_tasks, locate
from assistant.diagnosis import sizing
from assistant.diagnosis.corrections import GROWTH, round_size, within_limits
from assistant.diagnosis.ended import diagnose_ended
from assistant.diagnosis.evidence import Subject, fetch_logs, fetch_subject
from assistant.diagnosis.sizing import Usage
from assistant.diagnosis.usage import MIN_RUN_S, last_ended, measure
from assistant.drafting.amounts import FIELDS
from assistant.drafting.results import Assumption
from assistant.errors import BatchmateError
from assistant.jobs.request import JobRequest
from assistant.jobs.spec import Frozen, JobSpec, footprint_of
from assistant.jobs.units import duration, show_size
from assistant.monitoring.describe_jobs import STATE_WORDS
from assistant.schedulers.records import Job
from assistant.submission.job_record import defaults_of
from assistant.translation import Phrase, phrase, plural

MIN_SAMPLES = 10
"""Of memory. Fewer can miss the peak by any amount."""
_LACKED = {"timeout": "time-limit", "out_of_memory": "host-memory"}


class Sized(Frozen):
    job_id: str
    cluster: str
    request: JobRequest
    """Time, memory, CPUs and GPUs. For an array, those of one task."""
    assumptions: tuple[Assumption, ...]


class _Amount(NamedTuple):
    fields: dict[str, int | str | None]
    """The assumption is about the first."""
    origin: Phrase


def sized_like(clusters: Clusters, job_id: str, request: JobRequest) -> tuple[JobRequest, str]:
    """The request with its gaps filled from a job, or from the `last`, and what was taken."""
    sized = like_job(clusters, None if job_id.lower() == "last" else job_id)
    asked = (*(request.most or ()), *(request.all_of_node or ()))
    found = sized.request.replace(**{field: None for amount in asked for field in FIELDS[amount]})
    whole = found.merged(request)
    kept = whole.stated().keys() - request.stated().keys()
    reasons = ", ".join(each.text.en for each in sized.assumptions if each.field in kept)
    return whole, reasons and f"From job {sized.job_id}: {reasons}."


def like_job(clusters: Clusters, job_id: str | None = None, cluster: str | None = None) -> Sized:
    """With no id: the last job that ran and ended."""
    if job_id is None:
        last = last_ended(clusters, cluster)
        job_id, cluster = last.base_id, last.cluster
    connection, status = locate(clusters, job_id, cluster)
    jobs = all_tasks(connection, status) or (status.job,)
    subject, cause, interval_s = fetch_subject(clusters, status.job), None, None
    if status.job.ended:
        ending = diagnose_ended(subject, fetch_logs(clusters, status.job))
        cause = ending.cause if ending.decided or status.job.state == "completed" else None
    with contextlib.suppress(BatchmateError):
        interval_s = defaults_of(connection, status.job).sample_interval_s
    return size_like(subject, jobs, cause, interval_s)


def size_like(
    subject: Subject, jobs: Sequence[Job], cause: str | None, sample_interval_s: int | None
) -> Sized:
    """`cause` is the diagnosis of the subject's job, which is one of `jobs`."""
    usage = measure(subject, jobs)
    lacked = _lacked(usage, jobs, cause)
    samples = (usage.elapsed_s or 0) // sample_interval_s if sample_interval_s else 0
    amounts = [
        *_time(subject, usage, lacked),
        *_cpus(subject, usage, lacked),
        *_memory(subject, usage, lacked, samples),
        *_gpus(subject, usage),
    ]
    fields = {name: value for amount in amounts for name, value in amount.fields.items()}
    return Sized(
        job_id=usage.job_id,
        cluster=usage.cluster,
        request=JobRequest.model_validate(fields),
        assumptions=tuple(Assumption(field=next(iter(a.fields)), text=a.origin) for a in amounts),
    )


def _lacked(usage: Usage, jobs: Sequence[Job], cause: str | None) -> set[str]:
    """What the run had too little of. One that stopped for another reason is refused."""
    other = "Name a job that finished its work, or give the amounts yourself."
    if not all(job.ended for job in jobs):
        raise BatchmateError(f"Job {usage.job_id} has not ended, so its needs are open. {other}")
    lacked = {_LACKED.get(job.state, cause) for job in jobs} & set(_LACKED.values())
    unfinished = [STATE_WORDS[job.state] for job in jobs if job.state != "completed"]
    if not lacked and (unfinished or cause):
        how = unfinished[0] if unfinished else "an error ends its log"
        raise BatchmateError(
            f"Job {usage.job_id} did not finish its work ({how}), so it does not show how much "
            f"that needs. {other}"
        )
    return {one for one in lacked if one}


def _time(subject: Subject, usage: Usage, lacked: set[str]) -> Iterator[_Amount]:
    spec, job = subject.spec or JobSpec(), usage.job_id
    had_min, ran_min = usage.time_limit_min or spec.time_min, -(-(usage.elapsed_s or 0) // 60)
    if "time-limit" in lacked and (had_min or ran_min):
        had_min = had_min or ran_min
        more = JobSpec(time_min=had_min * GROWTH)
        time_min = (within_limits(more, subject)[0] or more).time_min or had_min
        origin = phrase(
            "{time} (job {job} ran out of its {had})",
            time=duration(time_min),
            job=job,
            had=duration(had_min),
        )
    # The record of a job that restarts from a checkpoint holds only its last run.
    elif lacked or usage.elapsed_s is None or spec.signal or spec.requeue:
        if not had_min:
            return
        time_min, origin = had_min, _as_before(duration(had_min), job)
    else:
        roomy = JobSpec(time_min=sizing.roomy_time_min(usage.elapsed_s))
        allowed = within_limits(roomy, subject)[0] or JobSpec(time_min=had_min)
        time_min = allowed.time_min or sizing.roomy_time_min(usage.elapsed_s)
        origin = phrase(
            "{time} (job {job} finished within {used})",
            time=duration(time_min),
            job=job,
            used=duration(max(ran_min, 1)),
        )
    yield _Amount({"time_min": time_min}, origin)


def _cpus(subject: Subject, usage: Usage, lacked: set[str]) -> Iterator[_Amount]:
    spec, nodes = subject.spec or JobSpec(), subject.job.node_count or 1
    size = footprint_of(spec, nodes)
    if nodes > 1:
        on = plural("{count} node", "{count} nodes", nodes)
        yield _Amount({"nodes": nodes}, _as_before(on, usage.job_id))
    if size.tasks > nodes:
        ranks = plural("{count} task", "{count} tasks", size.tasks)
        yield _Amount({"ntasks": size.tasks}, _as_before(ranks, usage.job_id))
    had = spec.cpus_per_task or max((usage.cpus or size.cpus) // size.tasks, 1)
    telling = not lacked and (usage.elapsed_s or 0) >= MIN_RUN_S and nodes == 1
    cpus = (sizing.better_cpus(usage, spec) if telling else None) or had
    count = plural("{count} CPU", "{count} CPUs", cpus)
    fewer = phrase(
        "{cpus} (job {job} kept {busy} of {had} busy)",
        cpus=count,
        job=usage.job_id,
        busy=f"{usage.busy_cpus or 0:.1f}",
        had=had,
    )
    yield _Amount({"cpus_per_task": cpus}, fewer if cpus < had else _as_before(count, usage.job_id))


def _memory(subject: Subject, usage: Usage, lacked: set[str], samples: int) -> Iterator[_Amount]:
    nodes, job = subject.job.node_count or 1, usage.job_id
    had_mb, peak_mb = (-(-(mb or 0) // nodes) for mb in (usage.memory_mb, usage.peak_memory_mb))
    if subject.job.scheduler == "lsf":  # Its peak is a sum, which one host may have held alone.
        peak_mb = min(usage.peak_memory_mb or 0, max(had_mb, peak_mb))
    roomy_mb = round_size(max(peak_mb * sizing.HEADROOM, sizing.LEAST_MEMORY_MB))
    # Without the script, the number of tasks is unknown, and so is their total memory.
    telling = peak_mb and not lacked and samples >= MIN_SAMPLES and subject.spec is not None
    if "host-memory" in lacked:
        if not (had_mb := max(had_mb, peak_mb)):
            raise BatchmateError(
                f"Job {job} ran out of memory, and how much it had was not kept. "
                "Give the amounts yourself."
            )
        more = JobSpec(mem_per_node_mb=round_size(had_mb * GROWTH))
        size_mb = (within_limits(more, subject)[0] or more).mem_per_node_mb or had_mb
        origin = phrase(
            "{size} of RAM (job {job} ran out of its {had})",
            size=show_size(size_mb),
            job=job,
            had=show_size(had_mb),
        )
    elif telling or (had_mb and peak_mb > sizing.TIGHT * had_mb):
        allowed = within_limits(JobSpec(mem_per_node_mb=roomy_mb), subject)[0]
        size_mb = (allowed.mem_per_node_mb if allowed else had_mb) or roomy_mb
        origin = phrase(
            "{size} of RAM (job {job} peaked at {peak})",
            size=show_size(size_mb),
            job=job,
            peak=show_size(peak_mb),
        )
    elif had_mb:
        size_mb = had_mb
        origin = phrase(
            "{size} of RAM (as job {job} had: its record does not show that less would do)",
            size=show_size(had_mb),
            job=job,
        )
    else:
        return
    yield _Amount({"mem_per_node_mb": size_mb}, origin)


def _gpus(subject: Subject, usage: Usage) -> Iterator[_Amount]:
    """No record tells whether fewer would do. Accounting may not even count them."""
    spec, nodes = subject.spec or JobSpec(), subject.job.node_count or 1
    if not (gpus := footprint_of(spec, nodes).gpus or usage.gpus):
        return
    count = plural("{count} GPU", "{count} GPUs", gpus)
    idle = phrase("{gpus} (as job {job} had, though nearly idle)", gpus=count, job=usage.job_id)
    yield _Amount({"gpus": gpus}, idle if usage.idle_gpus else _as_before(count, usage.job_id))
    if spec.gpu_type:
        yield _Amount({"gpu_type": spec.gpu_type}, _as_before(spec.gpu_type, usage.job_id))


def _as_before(amount: Phrase | str, job_id: str) -> Phrase:
    return phrase("{amount} (as job {job} had)", amount=amount, job=job_id)
