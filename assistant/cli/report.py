"""`report`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from assistant.cli.options import json_option
from assistant.cli.output import tell
from assistant.errors import BatchmateError

if TYPE_CHECKING:
    from assistant.sites.catalogue import Site

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


@click.command()
@click.option(
    "--days", type=click.IntRange(1, 36_500), default=30, help="How far back. Default: 30."
)
@click.option("--site", "site_name", metavar="SITE", help="Only this site. Default: all.")
@click.option("--offline", is_flag=True, help="Ask no scheduler.")
@click.option("--html", "html_file", type=_FILE, help="Write one page with charts.")
@click.option("--csv", "csv_file", type=_FILE, help="Write the answers for a spreadsheet.")
@click.option("--answers", is_flag=True, help="List the answers given in channels, for an audit.")
@click.option(
    "--sample", type=click.IntRange(1), metavar="N", help="List N of them, drawn at random."
)
@click.option("--seed", type=int, help="For another sample. Default: 0.")
@json_option
def report(
    days: int,
    site_name: str | None,
    offline: bool,
    html_file: Path | None,
    csv_file: Path | None,
    answers: bool,
    sample: int | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """Show what the Slack bot was asked, what the docs are missing, and why jobs fail.

    Run it as the bot's account. Private questions are counted, and never listed.
    """
    from assistant.files import write_atomically
    from assistant.slack.report import page, spreadsheet, terminal
    from assistant.slack.report.build import Audit, build_report
    from assistant.store.store import Store

    if seed is not None and not sample:
        raise BatchmateError("--seed draws a sample. Add --sample N.")
    sites, is_listing = _sites(site_name), answers or bool(sample)
    # A list of answers says nothing of the scheduler, so it need not wait for one.
    only_answers = (is_listing or csv_file is not None) and not (html_file or as_json)
    with Store.open() as store:
        _require_distinct(store.db.path, html_file, csv_file)
        found = build_report(
            store,
            days,
            sites,
            only=sites[0].name if site_name else None,
            offline=offline or only_answers,
            audit=Audit(sample, seed or 0) if is_listing or csv_file else None,
        )
    exchanges = found.answers or []
    if not is_listing:
        found.answers = None
    if html_file:
        write_atomically(html_file, page.as_html(found), 0o600)
        tell(f"Wrote {html_file}")
    if csv_file:
        write_atomically(csv_file, spreadsheet.as_csv(exchanges), 0o600)
        tell(f"Wrote {csv_file}")
    if as_json:
        click.echo(found.model_dump_json(indent=2))
    elif not (html_file or csv_file):
        is_unicode = sys.stdout.encoding.lower().startswith("utf")
        click.echo(
            terminal.describe_answers(exchanges)
            if is_listing
            else terminal.describe(found, with_trends=is_unicode)
        )


def _sites(name: str | None) -> list["Site"]:
    """The named one, else those that the bot serves. The stored questions need none of them."""
    from assistant.sites.load import load_site
    from assistant.slack.settings import load_settings
    from assistant.slack.sites import Sites

    try:
        served = list(Sites(load_settings()).named.values())
    except BatchmateError as error:
        served = []
        if not name:
            tell(str(error))
    if not name:
        return served
    return [site for site in served if site.name.lower() == name.lower()] or [load_site(name)]


def _require_distinct(*paths: Path | None) -> None:
    files = [path.resolve() for path in paths if path]
    if len(set(files)) < len(files):
        raise BatchmateError(
            "--html and --csv each need a file of their own, and not the database."
        )
