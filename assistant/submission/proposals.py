"""Preparing an approval: check what would be sent, cost it, and put it before its owner."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from assistant.checks.finding import Finding
from assistant.checks.run import MAX_SCRIPT_BYTES, check_script, without_ignored
from assistant.cluster import notices
from assistant.cluster.connection import Connection
from assistant.cluster.policy import current_policy, require_allowed
from assistant.errors import BatchmateError
from assistant.jobs.overrides import agreeing, shown_variables
from assistant.jobs.read import read_script, spec_of, written_for
from assistant.jobs.script import Script
from assistant.jobs.spec import JobSpec
from assistant.jobs.traps import restarts_in
from assistant.store.records import Approval, SavedDraft, Step
from assistant.submission.cost import most_hours
from assistant.submission.environment import inputs_digest
from assistant.submission.errors import ScriptRefused
from assistant.submission.preflight import job_folder, live_version, preflight
from assistant.submission.repeats import file_once
from assistant.submission.sending import recover
from assistant.text import is_unicode, printable
from assistant.wording import code, counted, listed

MAX_STEPS = 20


def propose_steps(
    connection: Connection,
    steps: Sequence[Step],
    folder: str | None,
    notes: Sequence[str] = (),
    draft: SavedDraft | None = None,
) -> Approval:
    if not 0 < len(steps) <= MAX_STEPS:
        raise BatchmateError(f"One approval covers 1 to {MAX_STEPS} jobs, not {len(steps)}.")
    steps = [_named(connection, step) for step in steps]
    specs = [spec for step in steps for spec in _specs(connection, step)]
    accounts = dict.fromkeys(spec.account for spec in specs if spec.account)
    approval = new_approval(
        connection,
        kind="submit",
        steps=tuple(steps),
        account=", ".join(accounts) or None,
        draft_id=draft.id if draft else None,
        inputs=inputs_digest(connection, steps),
        **most_hours(
            connection, [spec for step in steps for spec in _over_all_runs(connection, step)]
        ),
    )
    require_allowed(connection.store, approval)
    folder, remarks = _checked(connection, steps, folder)
    if any(spec.exclusive for spec in specs):
        remarks.insert(0, "It takes whole nodes, and is charged for all that they have.")
    recover(connection)
    notes = (*_notices(connection), *notes, *_on_variables(steps), *remarks)
    approval = approval.model_copy(update={"folder": folder, "notes": notes})
    return file_once(connection, approval, draft)


def new_approval(connection: Connection, **fields: Any) -> Approval:
    now, site = connection.store.db.now(), connection.site
    return Approval(
        id=secrets.token_hex(8),
        owner=connection.actor.owner,
        unix_user=connection.actor.unix_user or "",
        site=connection.site_name,
        site_folder=str(site.folder) if site and connection.site_name else None,
        cluster=connection.name,
        created_at=now,
        expires_at=now + timedelta(minutes=current_policy().approval_minutes),
        **fields,
    )


def _over_all_runs(connection: Connection, step: Step) -> list[JobSpec]:
    """A job that requeues itself after a checkpoint costs its time limit once for each run."""
    runs = 1 + restarts_in(read_script(step.script, connection.scheduler.name))
    return [s.replace(time_min=s.time_min and s.time_min * runs) for s in _specs(connection, step)]


def _specs(connection: Connection, step: Step) -> list[JobSpec]:
    """What each component asks for, once it is clear that the step would go as it is shown."""
    if len(step.script.encode(errors="replace")) > MAX_SCRIPT_BYTES:
        raise BatchmateError(f"The script is over the limit of {MAX_SCRIPT_BYTES:,} bytes.")
    if step.script.encode(step.encoding, "replace").decode(step.encoding) != step.script:
        raise BatchmateError(
            f"The script's encoding ({step.encoding}) cannot hold all of its text and options. "
            "Save it as UTF-8."
        )
    if printable(step.script) != step.script.replace("\r", ""):
        raise BatchmateError(
            "The script holds control characters, which could hide part of it from you. "
            "Write them as escapes, such as \\033."
        )
    scheduler = connection.scheduler.name
    if written_for(step.script) not in (None, scheduler):
        raise BatchmateError(
            f"The script is not written for the scheduler of {connection.name}. "
            "`batchmate convert` rewrites it."
        )
    script = read_script(step.script, scheduler)
    spec = script.spec
    _refuse_what_would_differ(script)
    if spec.cluster and not _is_this_cluster(connection, spec.cluster):
        raise BatchmateError(
            f"The script is meant for {code(spec.cluster)}, not {connection.name}. "
            "Submit it there, or move it with `batchmate convert`."
        )
    if spec.dependency and step.after:
        raise BatchmateError("The script has a dependency of its own. Remove that directive.")
    others = (
        spec_of([option for option in script.header.options if option.component == n], scheduler)[0]
        for n in range(1, script.header.components)
    )
    return [spec, *(other.replace(time_min=other.time_min or spec.time_min) for other in others)]


def _refuse_what_would_differ(script: Script) -> None:
    """What sbatch does with these cannot be done for a script on its standard input."""
    if script.option("wait", "K"):
        raise BatchmateError(
            "batchmate cannot wait for a job while it submits it. Remove that directive (or unset "
            "SBATCH_WAIT), and follow the job with `batchmate watch JOB`."
        )
    if script.scheduler != "slurm":
        return
    foreign = re.search(r"^(#PBS|#BSUB)\s+-", script.text, re.MULTILINE)
    if foreign and not script.option("ignore-pbs"):
        raise BatchmateError(
            f"sbatch would also obey the script's {foreign[1]} lines, which cannot be checked "
            "here. Rewrite them with `batchmate convert`, or add `#SBATCH --ignore-pbs`."
        )
    if re.search(r"^[^#\n]*scontrol\s.*Command=", script.text, re.MULTILINE):
        raise BatchmateError(
            "The script asks scontrol for its own path, which Slurm does not learn from "
            "batchmate. Use $SLURM_SUBMIT_DIR, or submit it with sbatch."
        )


def _is_this_cluster(connection: Connection, name: str) -> bool:
    own_name = connection.cluster.scheduler_name if connection.cluster else None
    if name.lower() in (connection.name.lower(), own_name):
        return True
    settings = connection.route.query(["scontrol", "show", "config"])[0].stdout
    return bool(re.search(rf"(?im)^ClusterName\s*= {re.escape(name)}$", settings))


def _named(connection: Connection, step: Step) -> Step:
    """Slurm would call every job from standard input the same, and `singleton` would join them."""
    digest = hashlib.sha256(step.script.encode(errors="replace")).hexdigest()[:6]
    name = (step.name or f"job-{digest}") if connection.scheduler.name == "slurm" else None
    variables = agreeing(step.script, step.variables)
    return step.model_copy(update={"name": name, "variables": variables})


def _notices(connection: Connection) -> list[str]:
    posted = notices.current(connection.store, connection.site) if connection.site else []
    return [str(notice) for notice in posted if notice.cluster == connection.name]


def _on_variables(steps: Sequence[Step]) -> list[str]:
    words = [code(word, 60) for step in steps for word in shown_variables(step.variables)]
    return [f"Variables: {listed(words, most=8)}."] if words else []


def _checked(
    connection: Connection, steps: Sequence[Step], folder: str | None
) -> tuple[str, list[str]]:
    """The absolute folder, and what the owner should know. A script with errors is refused."""
    site, cluster = (connection.site, connection.name) if connection.cluster else (None, None)
    distinct = {step.script: step for step in reversed(steps)}
    ordered = sorted(distinct.values(), key=steps.index)
    labels = [f"Script {steps.index(s) + 1}, line" if ordered[1:] else "Line" for s in ordered]
    version = live_version(connection)
    offline = [
        check_script(s.script, site, cluster, as_it_stands=True, version=version) for s in ordered
    ]
    for label, step, findings in zip(labels, ordered, offline, strict=True):
        _refuse_errors(label, step, findings)
    folder, notes = job_folder(connection, folder), dict[str, str]()
    if not is_unicode(folder):
        raise BatchmateError(
            f"Nothing was submitted: the name of the folder {folder!a} is not UTF-8, so it cannot "
            "be recorded. Rename it, or name another with --folder."
        )
    for label, step, findings in zip(labels, ordered, offline, strict=True):
        folder, live = preflight(connection, step.script, folder, waits_for_job=bool(step.after))
        live = without_ignored(live, step.script, ())
        _refuse_errors(label, step, live)
        for finding in [*live, *findings]:
            if finding.severity == "warning":
                notes.setdefault(finding.message, f"{label} {finding.line}: {finding.message}")
            elif finding in live and not step.after:
                notes[finding.message] = finding.message
    return folder, list(notes.values())


def _refuse_errors(label: str, step: Step, findings: list[Finding]) -> None:
    """Variables add lines to a script, so that there a line is quoted and not counted."""
    if errors := [finding for finding in findings if finding.severity == "error"]:
        own = step.script.split("\n")
        lines = [
            f"- {code(own[e.line - 1], 60) if step.variables else f'{label} {e.line}'}: {e.message}"
            for e in errors[:4]
        ]
        more = ["`batchmate check` lists them all."] if errors[4:] else []
        opening = f"The script has {counted(len(errors), 'error')}, so it was not submitted:"
        raise ScriptRefused("\n".join([opening, *lines, *more, *_on_variables([step])]), findings)
