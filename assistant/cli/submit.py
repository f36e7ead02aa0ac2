"""The commands that change something on a cluster, and their record."""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from assistant.cli.job_options import request_from
from assistant.cli.options import cluster_option, json_option, site_option
from assistant.cli.output import tell
from assistant.cli.session import open_clusters
from assistant.drafting.flags import minutes_in
from assistant.errors import BatchmateError
from assistant.files import decode, read_bytes
from assistant.text import printable

if TYPE_CHECKING:
    from assistant.cluster.clusters import Clusters
    from assistant.jobs.spec import JobSpec, SchedulerName
    from assistant.store.records import Approval, Step

_yes_option = click.option("--yes", "-y", is_flag=True, help="Approve without being asked.")
_OUTCOME = {"id", "kind", "state", "cluster", "folder", "account", "gpu_hours", "cpu_hours"}


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path), metavar="FILE...")
@site_option
@cluster_option
@click.option("--folder", metavar="PATH", help="Where the job runs. Default: the current folder.")
@click.option("--after", metavar="JOB", help="Start once this job has succeeded.")
@click.option("--chain", metavar="TIME", help="Restart the script until it has run this long.")
@click.option("--resume", metavar="ARGUMENT", help="What a chain's restarts add to the command.")
@click.option(
    "--main", metavar="LINE", type=int, help="The line of the program that a chain restarts."
)
@click.option("--rerun", metavar="JOB", help="Take the script and folder of this job.")
@click.option(
    "--failed", is_flag=True, help="With --rerun: only an array's failed tasks, with their fix."
)
@click.option("--tasks", metavar="INDICES", help="With --rerun: only these tasks, such as 3,7-9.")
@click.option(
    "--command-line", metavar="TEXT", help="With --rerun: how it was submitted, if not kept."
)
@click.option(
    "--gpus", metavar="N", type=click.IntRange(1, 10**6), help="With --rerun: this many GPUs."
)
@click.option("--mem", metavar="SIZE", help="With --rerun: this much memory on each node.")
@click.option("--time", metavar="TIME", help="With --rerun: this time limit.")
@_yes_option
@json_option
def submit(
    files: tuple[Path, ...],
    site_name: str | None,
    cluster: str | None,
    folder: str | None,
    after: str | None,
    chain: str | None,
    resume: str | None,
    main: int | None,
    rerun: str | None,
    failed: bool,
    tasks: str | None,
    command_line: str | None,
    gpus: int | None,
    mem: str | None,
    time: str | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Check a job script, show it with its cost, and submit it once you approve.

    Of several FILEs, each starts when the one before it has succeeded.
    Exits with 1 when it is declined or the scheduler does not confirm it.
    """
    from assistant.cli.approving import with_command_line
    from assistant.cluster.jobs import locate
    from assistant.jobs.spec import JobSpec
    from assistant.jobs.units import parse_array, show_array
    from assistant.submission.chains import propose_chain
    from assistant.submission.reruns import propose_rerun
    from assistant.submission.scripts import propose_scripts

    _require(bool(files) != bool(rerun), "Give a FILE, or --rerun JOB.")
    _require(not (gpus or mem or time) or bool(rerun), "--gpus, --mem and --time go with --rerun.")
    _require(command_line is None or bool(rerun), "--command-line goes with --rerun.")
    _require(not (failed or tasks) or bool(rerun), "--failed and --tasks go with --rerun.")
    _require(not (failed and tasks), "Give --failed or --tasks, not both.")
    _require(tasks != "", "--tasks needs indices, such as 3,7-9.")
    _require(not (rerun and after), "--rerun takes no --after.")
    _require(bool(chain) or (not resume and main is None), "--resume and --main go with --chain.")
    _require(not chain or (len(files) == 1 and not after), "--chain takes one FILE and no --after.")
    steps = [_step_of(file) for file in files]
    clusters = open_clusters(site_name)
    if rerun:
        lsf = locate(clusters, rerun, cluster)[0].scheduler.name == "lsf"
        asked = request_from({"gpus": gpus, "mem_per_node_mb": mem, "time_min": time}, lsf=lsf)
        changes = JobSpec(array=tasks and show_array(parse_array(tasks))).merged(asked)
        changes = _with_fix(clusters, rerun, cluster, changes) if failed else changes
        again = partial(
            propose_rerun, clusters, rerun, changes, cluster, folder=folder, failed=failed
        )
        return _decide(clusters, with_command_line(again, command_line, not yes), yes, as_json)
    by_hand = None if chain or after or files[1:] else files[0].name
    connection = clusters.for_script(steps[0].script, cluster, by_hand)
    cluster, scheduler = connection.name, connection.scheduler.name
    propose = partial(propose_scripts, clusters, steps, cluster, after_job=after)
    if chain:
        total_min = minutes_in(chain, lsf=scheduler == "lsf")
        line = _main_line(steps[0].script, scheduler, main, ask=not yes)
        propose = partial(
            propose_chain, clusters, steps[0], total_min, resume, cluster, main_line=line
        )
    approval = propose(folder) if folder else _in_folder(clusters, propose, ask=not yes)
    return _decide(clusters, approval, yes, as_json)


@click.command()
@click.argument("job_ids", nargs=-1, required=True, metavar="JOB...")
@site_option
@cluster_option
@_yes_option
@json_option
def cancel(
    job_ids: tuple[str, ...], site_name: str | None, cluster: str | None, yes: bool, as_json: bool
) -> None:
    """Cancel jobs of yours, once you approve."""
    from assistant.submission.cancelling import propose_cancel

    clusters = open_clusters(site_name)
    _decide(clusters, propose_cancel(clusters, job_ids, cluster), yes, as_json)


@click.command()
@click.option("--user", metavar="NAME", help="Only what was done as this Unix account.")
@click.option(
    "--limit",
    metavar="N",
    type=click.IntRange(0, 10**9),
    default=50,
    help="The latest N; 0 for all.",
)
@json_option
def audit(user: str | None, limit: int, as_json: bool) -> None:
    """Show who approved what, and what ran. --json has the scripts, with secrets masked."""
    from assistant.store.store import Store

    with Store.open(or_copy=True) as store:
        entries = store.audit.entries(unix_user=user, limit=limit)
    if as_json:
        return click.echo(json.dumps([entry.model_dump(mode="json") for entry in entries]))
    for entry in entries:
        facts = {**entry.detail, "approval": entry.approval_id, "user": entry.unix_user}
        shown = (
            f"{name}={','.join(value) if isinstance(value, list) else value}"
            for name, value in facts.items()
            if value and name not in ("scripts", "sha256")
        )
        at = f"{entry.at.astimezone():%Y-%m-%d %H:%M:%S}"
        click.echo(printable(f"{at} {entry.owner} {entry.action} {' '.join(shown)}"))
    return None if entries else click.echo("Nothing is recorded yet.", err=True)


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise click.UsageError(message)


def _with_fix(clusters: "Clusters", job_id: str, cluster: str | None, own: "JobSpec") -> "JobSpec":
    """The changes that `why` suggests for an array, where the person named no other."""
    from assistant.diagnosis.job import diagnose_job
    from assistant.diagnosis.result import show_changes

    found = diagnose_job(clusters, job_id, cluster)
    if not found.failed_tasks:
        return own
    changes = found.changes.merged(own) if found.changes else own
    request = f"They get {show_changes(changes)}" if changes.stated() else "Their request stays"
    tell(f"Tasks {found.failed_tasks[:200]} failed. {found.title}. {request}.")
    return changes


def _step_of(file: Path) -> "Step":
    """A file that sbatch would take is sent in its own bytes, and any other as plain UTF-8."""
    from assistant.checks.run import MAX_SCRIPT_BYTES
    from assistant.jobs.read import unix_text
    from assistant.store.records import Step

    data = read_bytes(file, MAX_SCRIPT_BYTES)
    text, encoding = decode(data, str(file))
    script = unix_text(text)
    as_it_is = data.startswith(b"#!") and script.encode(encoding, "replace") == data
    name = " ".join(printable(os.fsencode(file.name).decode(errors="replace")).split("\t"))
    return Step(script=script, name=name, encoding=encoding if as_it_is else "utf-8")


def _main_line(script: str, scheduler: "SchedulerName", line: int | None, ask: bool) -> int:
    """The line of the program that a chain signals and restarts."""
    from assistant.cli.approving import read_answer
    from assistant.submission.chain_body import MainCommandNeeded
    from assistant.submission.chains import main_line_of

    while True:
        try:
            return main_line_of(script, scheduler, line)
        except MainCommandNeeded as question:
            answer = read_answer(f"{question}\nLine: ") if ask else None
            if not (answer and answer.isdecimal() and len(answer) < 10):
                problem = "That is no line number." if ask else question
                raise BatchmateError(f"{problem}\nName the line with --main LINE.") from None
            line = int(answer)


def _in_folder(
    clusters: "Clusters", propose: Callable[[str | None], "Approval"], ask: bool
) -> "Approval":
    """In the current folder. Where the cluster has none such, ask once and remember the answer."""
    from assistant.cli.approving import read_answer
    from assistant.submission.errors import FolderNeeded

    try:
        return propose(None)
    except FolderNeeded as error:
        problem = error
    threads, owner = clusters.store.threads, clusters.actor.owner
    key = f"folder {os.environ.get('PWD')}"
    for attempt in ("remembered", "asked"):
        folder = threads.state(key, owner).get("folder")
        if attempt == "asked":
            folder = read_answer(f"{printable(str(problem))}\nFolder: ") if ask else None
        try:
            if folder:
                approval = propose(folder)
                threads.save_state(key, owner, {"folder": approval.folder})
                return approval
        except FolderNeeded as error:
            problem = error
    raise BatchmateError(f"{problem} Use --folder.")


def _decide(clusters: "Clusters", approval: "Approval", yes: bool, as_json: bool) -> None:
    from assistant.cli.approving import ask_and_act

    outcome = ask_and_act(clusters, approval, yes=yes, quiet=as_json)
    if as_json:
        ids = {"job_ids": outcome.cancels or outcome.job_ids, "message": outcome.message}
        click.echo(json.dumps(outcome.model_dump(include=_OUTCOME) | ids))
    if outcome.state != "done":
        sys.exit(1)
    if not as_json:
        from assistant.cli.notebook import after_submit

        after_submit(clusters, outcome)
