"""The batch jobs that serve the model: drafting them, and handing over to a successor."""

import hashlib
import math
import os
import shlex
import sys
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from huggingface_hub import constants

from assistant.checks.run import MAX_SCRIPT_BYTES
from assistant.cluster.clusters import Clusters
from assistant.cluster.policy import require_allowed
from assistant.drafting.describe import describe
from assistant.drafting.draft import draft
from assistant.drafting.names import is_gpu
from assistant.drafting.results import Draft, Question
from assistant.errors import BatchmateError
from assistant.files import read_text, write_atomically
from assistant.jobs.read import read_script
from assistant.jobs.request import JobRequest
from assistant.jobs.units import parse_duration_min, show_duration
from assistant.model import kernels
from assistant.model.addresses import QueuedJob, prepare_folder, publish
from assistant.model.completion import Progress
from assistant.model.server.vllm_process import Vllm
from assistant.model.settings import ModelSettings, ServeSettings
from assistant.model.weights import local_weights
from assistant.schedulers.errors import Refused
from assistant.schedulers.lsf import Lsf
from assistant.schedulers.routes import Route, RouteSettings
from assistant.schedulers.scheduler import Submission
from assistant.schedulers.slurm import Slurm
from assistant.sites.catalogue import Site
from assistant.sites.load import require_site
from assistant.store.records import Approval, Step
from assistant.submission.environment import as_sbatch_would
from assistant.submission.proposals import propose_steps
from assistant.submission.sending import decline

DEFAULT_JOB_MIN = 240
LONGEST_SERVICE = timedelta(days=366)
_LEAST_JOB_MIN = 10
_RETRY_S = 60
_VLLM_KERNELS = ["compute_75"]
_NOTE_KEPT_S = 7 * 86400


def parse_end(text: str) -> datetime:
    """A date and time, or a duration from now. A bare date means its first minute."""
    now = datetime.now().astimezone().replace(microsecond=0)
    try:
        return datetime.fromisoformat(text.strip()).astimezone()
    except (ValueError, OverflowError):
        pass
    try:
        if text.strip()[-1:].isalpha():
            return now + timedelta(minutes=parse_duration_min(text))
    except (BatchmateError, OverflowError):
        pass
    raise BatchmateError(
        f"Cannot read {text[:40]!r} as an end. Write it like 2031-05-17T18:00 or '3 days'."
    )


def handover_min(job_min: int, serve: ServeSettings) -> float:
    return min(serve.handover_min, job_min / 4)


@dataclass(frozen=True)
class Deployment:
    model: ModelSettings
    serve: ServeSettings
    request: JobRequest
    """What the person stated about the job."""
    folder: Path
    group: str | None = None
    until: datetime | None = None
    replicas: int = 1
    everyone: bool = False
    vllm: Vllm | None = None


def propose_servers(clusters: Clusters, plan: Deployment) -> Approval:
    """One approval for every replica and all their successors."""
    site = clusters.site or require_site(None)
    now = datetime.now(UTC)
    if plan.until and not now < plan.until <= now + LONGEST_SERVICE:
        raise BatchmateError("The end must lie in the next 366 days. Give another --until.")
    request = server_request(plan, site, list(clusters.reachable))
    outcome = draft(site, request, clusters.store.profiles.get(clusters.actor.owner, site.name))
    if not isinstance(outcome, Draft):
        hint = " Add --account." if isinstance(outcome, Question) else ""
        if request.avoid and not hint:
            engine = "vLLM" if plan.vllm else "this PyTorch"
            hint = f"\n\nRuled out, since {engine} has no kernels: {', '.join(request.avoid)}."
        raise BatchmateError(describe(outcome) + hint)
    connection = clusters.for_script(outcome.script, outcome.cluster)
    if not connection.route.is_local:
        raise BatchmateError(
            f"The job runs this installation, so run `serve --submit` on {outcome.cluster} itself."
        )
    prepare_folder(plan.folder, plan.group, plan.everyone)
    jobs = _jobs_in_a_row(plan, outcome.spec.time_min or DEFAULT_JOB_MIN)
    steps = as_sbatch_would(connection, [Step(script=outcome.script)] * plan.replicas)
    notes = [*_notes(plan, jobs), *(warning.en for warning in outcome.warnings)]
    approval = propose_steps(connection, steps, str(plan.folder), notes)
    hours = {name: getattr(approval, name) for name in ("gpu_hours", "cpu_hours")}
    total = approval.model_copy(
        update={name: h and round(h * jobs, 2) for name, h in hours.items()}
    )
    if approval.state != "waiting":
        return approval
    try:
        require_allowed(clusters.store, total)
    except BatchmateError:
        decline(clusters, approval.id)
        raise
    if plan.until:
        write_atomically(_script_path(plan), outcome.script.encode(), 0o600)
    return clusters.store.approvals.save(total)


def note_submitted(plan: Deployment, approval: Approval) -> None:
    """Let clients say that the jobs are queued."""
    scheduler = read_script(approval.scripts[0]).scheduler
    until = plan.until.timestamp() if plan.until else time.time() + _NOTE_KEPT_S
    for job_id in approval.job_ids:
        publish(plan.folder, job_id, QueuedJob(scheduler=scheduler, job_id=job_id, until=until))


def server_request(plan: Deployment, site: Site, reachable: list[str]) -> JobRequest:
    name, stated = plan.model.local_name, plan.request
    weights = local_weights(name)
    if weights is None:
        raise BatchmateError(
            f"{name} is not downloaded, and jobs may have no internet. Run `batchmate fetch` first."
        )
    size_mb = sum(file.stat().st_size for file in weights.glob("*.safetensors")) >> 20
    on_gpu = stated.gpus != 0
    job_min = stated.time_min or DEFAULT_JOB_MIN
    if job_min < _LEAST_JOB_MIN:
        raise BatchmateError(f"A server job needs {_LEAST_JOB_MIN} minutes or more. Raise --time.")
    # LSF needs no request for a warning: it sends SIGUSR2 ten minutes before it kills.
    has_lsf = any(cluster.scheduler == "lsf" for cluster in site.clusters)
    unusable_gpus = _too_old_for_vllm if plan.vllm else _unusable_gpus
    usual = JobRequest(
        cluster=reachable[0] if len(reachable) == 1 else None,
        job_name="batchmate-serve",
        time_min=job_min,
        nodes=1,
        requeue=True,
        signal=None if has_lsf else f"B:USR1@{plan.serve.drain_s + 30}",
        cpus_per_task=4 if on_gpu and not plan.vllm else 8,
        mem_per_node_mb=1024 * math.ceil((size_mb + (16384 if plan.vllm else 4096)) / 1024),
        needs_gpu=on_gpu,
        model_params_b=round(size_mb * 2**20 / 2e9, 2) if on_gpu else None,
        workload="inference" if on_gpu else None,
        avoid=unusable_gpus(site, stated.gpu_type) if on_gpu else None,
        command=_command(
            plan, name if not os.path.isdir(os.path.expanduser(name)) else str(weights)
        ),
    )
    return usual.merged(stated)


def _unusable_gpus(site: Site, wanted: str | None) -> tuple[str, ...]:
    """The job runs this installation, so what its PyTorch lacks is known before it queues."""
    if not (architectures := kernels.built_for()):
        raise BatchmateError(
            "This installation's PyTorch is built for CPUs only, so the job could not use a GPU. "
            f"{kernels.OTHER_BUILD}, or add --gpus 0."
        )
    gpus = [gpu for cluster in site.clusters for gpu in cluster.gpus]
    unusable = [gpu for gpu in gpus if kernels.lacks_kernels(gpu.model, architectures)]
    if wanted and (
        kernels.lacks_kernels(wanted, architectures) or any(is_gpu(g, wanted) for g in unusable)
    ):
        raise BatchmateError(
            f"This installation's PyTorch has no kernels for the {wanted}. "
            f"{kernels.OTHER_BUILD}, or leave out --gpu-type."
        )
    return tuple(dict.fromkeys(gpu.model for gpu in unusable))


def _too_old_for_vllm(site: Site, wanted: str | None) -> tuple[str, ...]:
    """For its default build. Whoever names a GPU may have another."""
    models = dict.fromkeys(gpu.model for cluster in site.clusters for gpu in cluster.gpus)
    return () if wanted else tuple(m for m in models if kernels.lacks_kernels(m, _VLLM_KERNELS))


def _command(plan: Deployment, model: str) -> str:
    options: list[tuple[str, ...]] = [("--model", model)]
    options += [("--host", plan.serve.host), ("--port", str(plan.serve.port))]
    device = "cpu" if plan.request.gpus == 0 else "cuda"
    options.append(("--vllm", plan.vllm.program) if plan.vllm else ("--device", device))
    options.append(("--publish", str(plan.folder)))
    if plan.until:
        options.append(("--until", plan.until.isoformat()))
        options.append(("--successor", str(_script_path(plan))))
    if plan.vllm and plan.vllm.options:
        options.append(("--", *plan.vllm.options))
    lines = [f"exec {shlex.quote(sys.executable)} -P -m assistant serve", *map(shlex.join, options)]
    cache = shlex.quote(str(constants.HF_HUB_CACHE))
    return f"export HF_HUB_OFFLINE=1 HF_HUB_CACHE={cache}\n" + " \\\n    ".join(lines)


def _script_path(plan: Deployment) -> Path:
    """Its own for each approval, so that a later one cannot change what an earlier one runs."""
    return plan.folder / f"serve-{hashlib.sha256(repr(plan).encode()).hexdigest()[:8]}.sh"


def _jobs_in_a_row(plan: Deployment, job_min: int) -> int:
    """The most that one replica can need: each runs until its handover before the next exists."""
    if plan.until is None:
        return 1
    left_min = (plan.until.timestamp() - time.time()) / 60 - job_min
    return 1 + max(0, math.ceil(left_min / (job_min - handover_min(job_min, plan.serve))))


def _notes(plan: Deployment, jobs: int) -> list[str]:
    readers = f"Members of {plan.group}" if plan.group else "Only those who can read it"
    readers = "Every account" if plan.everyone else readers
    notes = [f"Its address is published in `{plan.folder}`. {readers} can use the server."]
    if plan.until and jobs > 1:
        job_min = plan.request.time_min or DEFAULT_JOB_MIN
        lead = show_duration(math.ceil(handover_min(job_min, plan.serve)))
        notes.append(
            f"Each job queues the next {lead} before its limit, without asking again, until "
            f"{plan.until:%Y-%m-%d %H:%M}: up to {jobs * plan.replicas} jobs, all counted in the "
            "hours above. Cancel the newest job of a replica to end it early."
        )
    return notes


class Succession:
    """Inside a server job: queue the same script once, shortly before the time limit."""

    def __init__(
        self, script_file: Path, folder: Path, until: datetime, serve: ServeSettings, job_id: str
    ) -> None:
        self._script = read_script(read_text(script_file, MAX_SCRIPT_BYTES))
        job_min = self._script.spec.time_min
        if not job_min:
            raise BatchmateError(f"{script_file} has no time limit to hand over at. Give it one.")
        self._folder, self._until = folder, until.timestamp()
        self._marker = folder / f"{job_id}.handed-over"
        self._ends = time.time() + 60 * job_min
        self._due = self._ends - 60 * handover_min(job_min, serve)

    @property
    def handed_over(self) -> bool:
        """Also true in a job that was requeued afterwards, which must not start a second line."""
        return self._marker.exists()

    def tick(self, now: float, progress: Progress) -> None:
        if now < self._due or self._ends >= self._until or now >= self._until:
            return
        self._due = math.inf
        try:
            write_atomically(self._marker, b"", 0o600)
            progress(f"Queued job {self._submit()} as the successor")
        except Refused as refusal:  # Surely no job, so another try cannot make two.
            self._marker.unlink()
            self._due = now + _RETRY_S
            progress(f"The successor was refused, and is tried again in a minute: {refusal}")
        except BatchmateError as error:
            progress(f"There may be no successor: {error}")

    def _submit(self) -> str:
        name = self._script.scheduler
        scheduler = (Lsf if name == "lsf" else Slurm)(Route("this cluster", RouteSettings()))
        job_id = scheduler.submit(
            Submission(
                self._script.text, os.getcwd(), "batchmate:successor", None, datetime.now(UTC)
            )
        )
        publish(self._folder, job_id, QueuedJob(scheduler=name, job_id=job_id, until=self._until))
        return job_id


def end_of_service(
    until: datetime | None, succession: Succession | None, progress: Progress
) -> bool:
    """Called again and again while a server is ready."""
    if succession:
        succession.tick(time.time(), progress)
    return until is not None and time.time() >= until.timestamp()
