"""`batchmate why` and `batchmate usage`."""

import json
import re
import select
import sys
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from assistant.cli.options import cluster_option, json_option, site_option
from assistant.cli.session import open_clusters
from assistant.errors import BatchmateError
from assistant.text import mask_secrets, printable

if TYPE_CHECKING:
    from assistant.diagnosis.log_input import LogText
    from assistant.diagnosis.result import Diagnosis
    from assistant.diagnosis.sizing import Usage

PIPE_WAIT_S = 1
_JOB_ID = re.compile(r"\d+(?:[_+]\d+|\[\d+\])?")

_rerun_option = click.option(
    "--rerun", is_flag=True, help="Offer to submit the job again with the suggested changes."
)


@click.command()
@click.argument("subject", metavar="[JOB | FILE | -]", required=False)
@site_option
@cluster_option
@_rerun_option
@json_option
def why(
    subject: str | None, site_name: str | None, cluster: str | None, rerun: bool, as_json: bool
) -> None:
    """Say why a job waits or failed, and how to fix it.

    Give a job id, a log file, or - for standard input. With none of them, it looks at your last
    failed job, or else your last waiting one.

    \b
    batchmate why 4711
    batchmate why slurm-4711.out
    sbatch job.sh 2>&1 | batchmate why -
    """
    from assistant.diagnosis.result import describe

    log = _log_text(subject)
    if log is None:
        from assistant.diagnosis.job import diagnose_job
        from assistant.schedulers.errors import NoRoute

        try:
            diagnosis = diagnose_job(open_clusters(site_name), subject, cluster)
        except NoRoute as error:
            raise NoRoute(f"{error} A log needs no route: `batchmate why FILE`.") from None
    else:
        from assistant.diagnosis.log import diagnose_log
        from assistant.sites.load import current_site

        diagnosis = diagnose_log(current_site(site_name), log, cluster)
    sources = "\n".join(f"{source.title}: {source.url}" for source in diagnosis.sources)
    _report(diagnosis, f"{describe(diagnosis)}\n\n{sources}", site_name, rerun, as_json)


@click.command()
@click.argument("job_id", metavar="[JOB]", required=False)
@site_option
@cluster_option
@click.option(
    "--since", metavar="WHEN", help="Total your hours instead: since 2026-03-01, or over 30d."
)
@_rerun_option
@json_option
def usage(
    job_id: str | None,
    site_name: str | None,
    cluster: str | None,
    since: str | None,
    rerun: bool,
    as_json: bool,
) -> None:
    """Compare what a job used with what it asked for.

    It suggests the better request. With no id, it looks at your last job that ended.
    With --since, it totals your jobs' GPU and CPU hours by project.
    """
    from assistant.diagnosis.totals import describe_totals, parse_since, total_hours
    from assistant.diagnosis.usage import describe_usage, right_size

    if since is not None:
        if job_id or rerun:
            raise click.UsageError("--since totals all your jobs, so it takes no JOB or --rerun.")
        start = parse_since(since, datetime.now(UTC))
        totals = total_hours(open_clusters(site_name), start, cluster)
        click.echo(totals.model_dump_json() if as_json else printable(describe_totals(totals)))
        return
    found = right_size(open_clusters(site_name), job_id, cluster)
    _report(found, describe_usage(found), site_name, rerun, as_json)


def _log_text(subject: str | None) -> "LogText | None":
    """The log that was handed over; None when a job is meant."""
    from assistant.diagnosis.log_input import read_ends, read_log_file

    if subject is None:
        log = read_ends(sys.stdin.buffer, "The input") if _is_piped() else None
        return log if log and log.text else None
    if _JOB_ID.fullmatch(subject):
        return None
    piped = subject == "-"
    log = read_ends(sys.stdin.buffer, "The input") if piped else read_log_file(Path(subject))
    if not log.text.strip():
        name = "The input" if piped else subject
        raise BatchmateError(f"{name} is empty. Give the job's id, or its error log.")
    return log


def _is_piped() -> bool:
    """`ssh HOST batchmate why` has a pipe too, on which nothing ever comes."""
    try:
        return not sys.stdin.isatty() and bool(select.select([sys.stdin], [], [], PIPE_WAIT_S)[0])
    except (OSError, AttributeError):
        return False


def _report(
    found: "Diagnosis | Usage", words: str, site_name: str | None, rerun: bool, as_json: bool
) -> None:
    from assistant.diagnosis.result import Diagnosis
    from assistant.submission.reruns import propose_rerun

    if as_json:
        click.echo(_json(found))
    else:
        click.echo(printable(words).strip())
    failed = isinstance(found, Diagnosis) and bool(found.failed_tasks)
    if not rerun:
        if found.job_id and found.changes and not (as_json or failed):
            click.echo("\nAdd --rerun to see the changed script and decide whether to submit it.")
        return
    if not (found.job_id and (found.changes or failed)):
        raise BatchmateError("There is no change to suggest, so nothing was submitted.")
    from assistant.cli.approving import ask_and_act, with_command_line

    clusters = open_clusters(site_name)
    again = partial(
        propose_rerun, clusters, found.job_id, found.changes, found.cluster, failed=failed
    )
    approval = with_command_line(again, None, ask=True)
    sys.exit(0 if ask_and_act(clusters, approval, quiet=as_json).state == "done" else 1)


def _json(found: "Diagnosis | Usage") -> str:
    fields = found.model_dump(mode="json")
    fields["changes"] = found.changes.stated() if found.changes else None
    fields["script"] = mask_secrets(found.script) if found.script else None
    return json.dumps(fields)
