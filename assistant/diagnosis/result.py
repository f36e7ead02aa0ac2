"""A diagnosis, and its wording."""

import re
from typing import Literal

from assistant.jobs.spec import Frozen, JobSpec
from assistant.jobs.units import show_duration, show_size
from assistant.sites.practice import Source
from assistant.text import mask_secrets, printable
from assistant.wording import code, counted, listed, quoted

MAX_QUOTE_CHARS = 240

Basis = Literal["record", "error", "description", "guess", "none"]


class Diagnosis(Frozen):
    cause: str | None = None
    """The id of a known cause."""
    basis: Basis = "none"
    """What it rests on: the scheduler's record, an exact error or state, a person's words, or a
    likeness to a known error."""
    decided: bool = False
    """False when the evidence leaves the cause open."""
    title: str
    explanation: str = ""
    evidence: tuple[str, ...] = ()
    """Lines of a log or record. They are other people's text, made safe by `quote`."""
    waiting_helps: bool | None = None
    """For a job that has not started."""
    facts: tuple[str, ...] = ()
    """What holds for this job or at this site."""
    fixes: tuple[str, ...] = ()
    documentation: str | None = None
    """What the site's pages say of an error that no cause knows."""
    sources: tuple[Source, ...] = ()
    job_id: str | None = None
    job_state: str | None = None
    cluster: str | None = None
    folder: str | None = None
    changes: JobSpec | None = None
    """What to ask for next time."""
    failed_tasks: str | None = None
    """Of an array, as `--array` takes them. `script` runs only these."""
    script: str | None = None
    """The job's script with `changes`. It keeps its secrets, and `describe` leaves it out."""
    staff_note: str | None = None
    """A message for the staff, when they are the next step."""
    help_contact: str | None = None


def quote(line: str) -> str:
    """Someone's text as one short line, with no secret, escape code or way out of a fence."""
    line = re.sub(r"`{2,}", "`", " ".join(mask_secrets(printable(line)).split()))
    return line if len(line) <= MAX_QUOTE_CHARS else f"{line[:MAX_QUOTE_CHARS]}…"


def bullets(lines: tuple[str, ...]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def show_changes(changes: JobSpec) -> str:
    sizes = {
        "": changes.mem_per_node_mb,
        " for each CPU": changes.mem_per_cpu_mb,
        " for each GPU": changes.mem_per_gpu_mb,
    }
    cpus = changes.cpus_per_task
    parts = [
        changes.time_min and f"a time limit of {show_duration(changes.time_min)}",
        cpus and counted(cpus, "CPU"),
        *(f"{show_size(size)} of RAM{per}" for per, size in sizes.items() if size),
        changes.wants_gpus and "a GPU",
        changes.gpu_type and f"the GPU type {code(changes.gpu_type)}",
        changes.requeue and "requeueing",
        changes.exclude and f"avoiding {code(changes.exclude)}",
    ]
    return listed(part for part in parts if isinstance(part, str))


def describe(diagnosis: Diagnosis) -> str:
    """Short Markdown. A surface adds the sources and the corrected script."""
    job = f"Job {diagnosis.job_id}: " if diagnosis.job_id else ""
    waiting = {True: "Waiting will help.", False: "Waiting will not help.", None: ""}
    opening = (f"{job}{diagnosis.title}.", diagnosis.explanation, waiting[diagnosis.waiting_helps])
    parts = [
        " ".join(filter(None, opening)),
        quoted("\n".join(diagnosis.evidence)) if diagnosis.evidence else "",
        " ".join(diagnosis.facts),
        bullets(diagnosis.fixes),
    ]
    if diagnosis.documentation:
        parts[-1:-1] = ["The site's documentation says:", quoted(diagnosis.documentation)]
    if diagnosis.changes:
        parts.append(f"For the next run I suggest {show_changes(diagnosis.changes)}.")
    if diagnosis.failed_tasks:
        fixed = ", with that change" if diagnosis.changes else ""
        command = f"batchmate submit --rerun {diagnosis.job_id} --failed"
        parts.append(f"`{command}` reruns only the failed tasks{fixed}.")
    if diagnosis.staff_note:
        staff = diagnosis.help_contact or "the cluster's staff"
        parts += [f"If that does not settle it, send this to {staff}:"]
        parts += [quoted(diagnosis.staff_note)]
    return "\n\n".join(filter(None, parts))
