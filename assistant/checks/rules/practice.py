"""What a site's catalogue says beside limits: storage, preemption and habits."""

import posixpath
import re
from collections.abc import Iterator

from assistant.checks.finding import Finding, Severity
from assistant.checks.job import Job, shown
from assistant.jobs.commands import MPI_LAUNCHERS
from assistant.jobs.units import show_duration
from assistant.jobs.words import Span, Word
from assistant.sites.practice import Storage
from assistant.sites.refused_options import refused_in

_DOWNLOAD = re.compile(
    r"(wget|curl|git clone)\b.*\b(https?|ftp)://(?!localhost|127\.)|(hf|huggingface-cli) download"
    r"|(python[0-9.]* -m )?pip3? install (?!.*(--no-index|\.whl|-e ))"
    r"|(conda|mamba) (install|create)"
)
_OUTPUT_FLAGS = ("--out", "--output", "--output-dir", "--output_dir", "--outdir", "--save-dir")


def _is_under(path: str, folder: str | None) -> bool:
    return bool(folder) and f"{posixpath.normpath(path)}/".startswith(f"{str(folder).rstrip('/')}/")


def _storage_of(job: Job, path: str) -> Storage | None:
    path = re.sub(r"^\$\{?(\w+)\}?", lambda match: job.constants.get(match[1], match[0]), path)
    spaces = [s for s in (job.site.storage if job.site else ()) if _is_under(path, s.path)]
    here = job.cluster.name if job.cluster else ""
    return max(spaces, key=lambda s: (len(s.path or ""), s.applies_to(here)), default=None)


def _written_paths(job: Job) -> Iterator[Word]:
    body = job.script.body
    yield from (redirect.target for redirect in body.redirects if ">" in redirect.operator)
    for command in body.commands:
        if command.name in ("mkdir", "touch", "tee"):
            yield from command.words[1:]
        elif command.name in ("cp", "mv", "rsync"):
            yield command.words[-1]
        elif word := command.program.value(*_OUTPUT_FLAGS):
            yield word


def read_only(job: Job) -> Iterator[Finding]:
    if not job.site or not any(space.read_only_in_jobs for space in job.site.storage):
        return
    origins, folder = job.script.origins, job.spec.workdir or ""
    logs = [origins[field] for field in ("output", "error") if field in origins]
    places = [(o if o.text[:1] == "/" else origins.get("workdir"), o.text) for o in logs]
    places += [] if job.spec.output else [(origins.get("workdir"), "")]
    for option, name in dict(places).items():
        space = _storage_of(job, posixpath.join(folder, name))
        if option and space and space.read_only_in_jobs:
            message = f"Jobs cannot write to `{space.path}`, so there is no log. Move it."
            severity: Severity | None = None if space.verified else "warning"
            yield job.report(
                "read-only-storage", option, message, severity=severity, source=space.source
            )
    for word in _written_paths(job):
        if (space := _storage_of(job, word.text)) and space.read_only_in_jobs:
            message = f"Jobs cannot write to {shown(str(space.path))}. Choose another folder."
            yield job.report(
                "read-only-storage", word, message, severity="warning", source=space.source
            )


def wrong_storage(job: Job) -> Iterator[Finding]:
    if not job.site or not job.cluster:
        return
    here = job.cluster.name
    for space in job.site.storage:
        mounted = space.applies_to(here)
        if not space.path or (mounted and here not in space.discouraged_on):
            continue
        pattern = re.compile(
            rf"(?<![\w/.}}:]){re.escape(space.path.rstrip('/'))}(?![\w.-])[^\s\"']*"
        )
        paths = [o.value for o in job.script.header.options if o.value and pattern.match(o.text)]
        paths += [Word(m[0], *m.span()) for m in [pattern.search(job.code)] if m]
        for path in [word for word in paths if _storage_of(job, word.text) is space][:1]:
            message = (
                f"The site advises against {space.name} for jobs on {here}. {space.note}".strip()
                if mounted
                else f"{shown(space.path)} is not mounted on {here}. Copy the data over."
            )
            yield job.report(
                "wrong-storage",
                path,
                message,
                severity="note" if mounted else None,
                source=space.source,
            )


def preemptible(job: Job) -> Iterator[Finding]:
    spec, cluster, origins = job.spec, job.cluster, job.script.origins
    # LSF suspends a preempted job, and its `-r` is for host failures.
    if not cluster or spec.requeue or not job.slurm:
        return
    qos, partition = cluster.qos_named(spec.qos or ""), cluster.partition(spec.partition or "")
    advice = "Add `--requeue`, and resume from checkpoints."
    if qos and qos.preemptible and (spec.requeue is False or not qos.requeues):
        message = f"Jobs with QoS `{qos.name}` can be preempted. {advice}"
        yield job.report("preemptible-without-requeue", origins["qos"], message, source=qos.source)
    elif partition and partition.preemptible and not (qos and not qos.preemptible):
        who = f" unless you are in the group {partition.group}" if partition.group else ""
        yield job.report(
            "preemptible-without-requeue",
            origins.get("requeue") or origins["partition"],
            f"Jobs in `{partition.name}` can be preempted{who}. {advice}",
            severity="note" if partition.group and spec.requeue is None else None,
            source=partition.source,
        )


def no_time_limit(job: Job) -> Iterator[Finding]:
    default = job.cluster.defaults if job.cluster else None
    stated = any(
        option.name in ("time", "W") or option.fault for option in job.script.header.options
    )
    if job.cluster and any(rule.option == "time" for rule in job.cluster.requires):
        return
    if default and default.time_min and default.time_min <= 30 and not stated:
        flag = "--time" if job.slurm else "-W"
        message = (
            f"Without `{flag}` the job is killed after {show_duration(default.time_min)}. Add it."
        )
        yield job.report("no-time-limit", None, message, source=default.source)


def refused_options(job: Job) -> Iterator[Finding]:
    if not job.cluster:
        return
    for option, written, rule, replacement in refused_in(job.script, job.cluster):
        advice = f"Write {shown(replacement)} instead." if replacement else "Leave it out."
        if rule.instead and not replacement:
            advice = f"Write `{rule.instead}` instead; its value does not follow from the rest."
        verb = "refuses" if rule.verified else "is said to refuse"
        yield job.report(
            "refused-option",
            option,
            f"{job.cluster.name} {verb} {shown(written)}. {advice} {rule.note}".strip(),
            severity=None if rule.verified else "warning",
            fix=replacement if rule.verified else None,
            source=rule.source,
        )


def habits(job: Job) -> Iterator[Finding]:
    for rule in job.cluster.rules if job.cluster else ():
        code = "no-internet" if rule.kind == "no_internet" else "site-advice"
        for place in _places_against(job, rule.kind, rule.values)[:2]:
            mild = rule.kind in (
                "gpus_need_one_node",
                "avoid_mpirun",
                "avoid_tasks_per_node_with_gpus",
                "omit_partition",
            )
            severity: Severity | None = "note" if mild else None
            yield job.report(code, place, rule.text, severity=severity, source=rule.source)


def _places_against(job: Job, kind: str, values: tuple[str, ...]) -> list[Span | None]:
    spec, origins = job.spec, job.script.origins
    mpi: list[Span | None] = [call.word for c in job.work if (call := c.call(*MPI_LAUNCHERS))]
    match kind:
        case "no_internet" if "proxy" not in job.code.lower():
            return [c for c in job.script.body.commands if _DOWNLOAD.match(c.text[:1000])]
        case "avoid_mpirun":
            return mpi
        case "mpirun_fails_across_nodes" if job.size.nodes > 1:
            return mpi
        case "avoid_tasks_per_node_with_gpus" if spec.wants_gpus and spec.ntasks_per_node:
            return [origins.get("ntasks_per_node")]
        case "omit_partition" if spec.partition:
            return [origins["partition"]]
        case "gpus_need_one_node" if (spec.gpus or 0) > 1 and not spec.nodes:
            return [origins["gpus"]]
        case "no_submit_from" if any(_is_under(spec.workdir or "", one) for one in values):
            return [origins["workdir"]]
        case "constraint_hides_gpus" if spec.wants_gpus and spec.constraint in values:
            return [origins["constraint"]]
    return []


RULES = (read_only, wrong_storage, preemptible, no_time_limit, refused_options, habits)
