"""`batchmate draft` and `batchmate choose`."""

import contextlib
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from assistant.cli.draft_files import (
    confirm_replacing,
    print_script,
    remember,
    saved_profile,
    write_scripts,
)
from assistant.cli.draft_from import CHANGE_OPTIONS, change_file, without_changes
from assistant.cli.draft_then import SplitAtThen, draft_jobs
from assistant.cli.folder import current_folder
from assistant.cli.job_options import need_options, request_from, script_options
from assistant.cli.options import cluster_option, json_option, site_option
from assistant.cli.session import announce_notices, open_clusters, require_site_here
from assistant.drafting.flags import given, runs_lsf
from assistant.errors import BatchmateError
from assistant.text import printable

if TYPE_CHECKING:
    from assistant.drafting.results import Load, Outcome, Recommendation


@click.command()
@site_option
@cluster_option
@need_options
@click.option("--offline", is_flag=True, help="Ask no scheduler how busy it is.")
@json_option
def choose(site_name: str | None, offline: bool, as_json: bool, **flags: Any) -> None:
    """Say which cluster and partition suit a job, and why.

    Exits with 1 when nothing fits.

    \b
    batchmate choose --model-size 8B --workload lora --time 6h
    """
    from assistant.drafting.choose import choose

    site = require_site_here(site_name)
    load = [] if offline else _load(site_name)
    request = request_from(flags, lsf=runs_lsf(site, flags["cluster"]))
    result = choose(site, request, saved_profile(site), load=load, avoid=announce_notices(site))
    click.echo(_json(result) if as_json else _words(result))
    sys.exit(0 if result.cluster else 1)


@click.command(cls=SplitAtThen)
@click.argument("words", nargs=-1)
@site_option
@cluster_option
@need_options
@script_options
@click.option(
    "-o",
    "--output",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the script to this file.",
)
@click.option("--force", is_flag=True, help="Replace that file if it exists.")
@json_option
@click.option(
    "--then", is_flag=True, help="The flags after it are of a job that starts once this succeeded."
)
def draft(
    words: tuple[str, ...],
    site_name: str | None,
    file: Path | None,
    force: bool,
    as_json: bool,
    then: list[dict[str, Any]],
    **flags: Any,
) -> None:
    """Write a job script, from flags or from plain WORDS. Only words need the model.

    The script goes to standard output and the notes to standard error. Exits with 1 when the
    job cannot run as asked, or when there is a question, as for a missing command or account.

    \b
    batchmate draft --gpus 1 --time 4h --command 'python train.py' -o job.sh
    batchmate draft 'one GPU for four hours, python train.py'
    batchmate draft --from job.sh --time 8h --set epochs=50
    batchmate draft --gpus 1 --command ./train --then --cpus 8 --command ./plot -o job.sh
    """
    if words and (given(flags) or then):
        raise BatchmateError(
            "Describe the job in words or with flags, not both. A command goes in --command '...'."
        )
    if then:
        files = [file, *(job.pop("file") for job in then)]
        jobs = [without_changes(job) for job in (flags, *then)]
        done = draft_jobs(require_site_here(site_name), jobs, files, force, as_json)
    elif flags["source"]:
        done = change_file(require_site_here(site_name), flags, file, force, as_json)
    else:
        done = _draft_one(" ".join(words), without_changes(flags), site_name, file, force, as_json)
    sys.exit(0 if done else 1)


draft.params += CHANGE_OPTIONS


def _draft_one(
    words: str,
    flags: dict[str, Any],
    site_name: str | None,
    file: Path | None,
    force: bool,
    as_json: bool,
) -> bool:
    if file and not force:
        confirm_replacing(file)
    if words:
        script, notes, data = _from_words(words, site_name)
    else:
        script, notes, data = _from_flags(flags, site_name, file, as_json)
    if script and file:
        write_scripts([file], [script], saved_profile(require_site_here(site_name)))
    if as_json:
        click.echo(data)
    else:
        print_script(os.fsencode("" if file else script or ""))
        click.echo(f"\n{notes}" if script and not file else notes, err=True)
    return bool(script)


def _from_flags(
    flags: dict[str, Any], site_name: str | None, file: Path | None, as_json: bool
) -> tuple[str | None, str, str]:
    from assistant.drafting.draft import draft
    from assistant.drafting.results import Draft

    site = require_site_here(site_name)
    request = request_from(flags, lsf=runs_lsf(site, flags["cluster"]))
    down = announce_notices(site)
    result = draft(site, request, saved_profile(site), avoid=down, folder=current_folder())
    if isinstance(result, Draft) and file and not result.interactive:
        remember(site, result.cluster, result.script)
    notes, data = _words(result, file), _json(result) if as_json else ""
    return result.script if isinstance(result, Draft) else None, notes, data


def _from_words(words: str, site_name: str | None) -> tuple[str | None, str, str]:
    from assistant.cli.conversation import draft_from_words

    reply = draft_from_words(words, site_name)
    notes = f"{reply.job.diff}\n{reply.text}" if reply.job and reply.job.diff else reply.text
    notes = "\n\n".join([*reply.notices, notes])
    return reply.job.script if reply.job else None, printable(notes), reply.model_dump_json()


def _load(site_name: str | None) -> "list[Load]":
    from assistant.cluster.load import load_for_choice

    with contextlib.suppress(BatchmateError):
        return load_for_choice(open_clusters(site_name))
    return []


def _words(result: "Outcome | Recommendation", file: Path | None = None) -> str:
    from assistant.drafting.describe import describe

    text = describe(result, with_script=False, saved_as=str(file) if file else None)
    if result.kind == "question":
        text += f" Add {result.flags}."
        if "account" in result.missing:
            text += " `batchmate profile --account NAME` remembers it."
    sources = [f"Source: {link.url}" for link in result.sources[:2]]
    return printable("\n\n".join(filter(None, [text, "\n".join(sources)])))


def _json(result: "Outcome | Recommendation") -> str:
    return result.model_dump_json(indent=2)
