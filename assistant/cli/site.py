"""`batchmate site`: adding a centre, and keeping it true."""

import json
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from assistant.cli.evaluate import eval_questions
from assistant.cli.options import json_option
from assistant.cli.output import tell
from assistant.text import printable

if TYPE_CHECKING:
    from assistant.onboarding.site_setup import Sources
    from assistant.search.vectors import Progress

F = TypeVar("F", bound=Callable[..., Any])
_PATH = click.Path(path_type=Path)
_SOURCE_OPTIONS = (
    click.option("--docs", type=_PATH, metavar="TREE", help="The folder of your documentation."),
    click.option("--url", metavar="ADDRESS", help="Where it is published, if it does not say."),
    click.option(
        "--links",
        type=click.Choice(["folders", "html", "files"]),
        help="Whether gpu.md is published as gpu/, gpu.html or gpu.md.",
    ),
    click.option("--exclude", multiple=True, metavar="PATTERN", help="Pages to leave out."),
    click.option("--from-slurm", is_flag=True, help="Read this machine's Slurm."),
    click.option("--from-lsf", is_flag=True, help="Read this machine's LSF."),
    click.option("--keywords", is_flag=True, help="Load no search model, as on a login node."),
)


def _source_options(command: F) -> F:
    for option in reversed(_SOURCE_OPTIONS):
        command = option(command)
    return command


@click.group()
def site() -> None:
    """Add your own centre from its documentation and its scheduler."""


@site.command()
@click.argument("folder", type=_PATH)
@_source_options
@click.option("--name", help="The site's name. Default: the folder's.")
@click.option("--contact", metavar="ADDRESS", help="Your help desk's e-mail or web address.")
def init(folder: Path, name: str | None, contact: str | None, **options: Any) -> None:
    """Make a site in FOLDER."""
    from assistant.onboarding.site_setup import describe_setup, init_site

    sources = _sources(**options)
    if not (sources.docs or sources.scheduler):
        raise click.UsageError("Say what to read: --docs TREE, --from-slurm or --from-lsf.")
    with _exiting_on_signals(), _progress() as progress:
        report = init_site(folder, sources, name, contact, progress, tell)
    click.echo(describe_setup(report))
    click.echo(f"To use the site: batchmate sites {report.site.folder} --use")


@site.command()
@click.argument("folder", type=_PATH)
@_source_options
def update(folder: Path, **options: Any) -> None:
    """Read again what changed in the documentation, the scheduler and the modules.

    Your edits to site.yaml stay, and a running bot picks up the result.
    """
    from assistant.onboarding.site_setup import describe_setup, update_site

    with _exiting_on_signals(), _progress() as progress:
        report = update_site(folder, _sources(**options), progress, tell)
    click.echo(describe_setup(report))


@site.command()
@click.argument("folder", type=_PATH)
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--all", "everything", is_flag=True, help="Confirm all that the file holds.")
def confirm(folder: Path, names: tuple[str, ...], everything: bool) -> None:
    """Put what you have reviewed in proposed.yaml into effect.

    A NAME is a cluster, or CLUSTER/ENTRY for one of its partitions, QoS or kinds of node.
    What site.yaml has already stays as it is.
    """
    from assistant.onboarding.proposing.confirming import confirm

    if bool(names) == everything:
        raise click.UsageError("Name the clusters or entries that you reviewed, or give --all.")
    result = confirm(folder, names)
    click.echo(f"Added to site.yaml: {', '.join(result.added) or 'nothing'}.")
    if result.kept:
        click.echo(f"Left as site.yaml has them: {', '.join(result.kept)}.")


@site.command()
@click.argument("site_name", metavar="SITE")
@click.option("--offline", is_flag=True, help="Ask no scheduler.")
@json_option
def check(site_name: str, offline: bool, as_json: bool) -> None:
    """Find mistakes in a site, drift from its clusters, and examples that would be refused.

    SITE is a site folder or a shipped site. Exits with 1 on an error or a warning.
    """
    from assistant.onboarding.site_check import check_site

    findings = check_site(site_name, offline)
    count = sum(finding.severity != "note" for finding in findings)
    if as_json:
        click.echo(json.dumps([finding.model_dump(mode="json") for finding in findings], indent=2))
    else:
        for each in findings:
            location = f"{each.file}:{each.line}" if each.line else each.file
            click.echo(printable(f"{location}: {each.severity}: {each.message}"))
        click.echo(f"{count or 'No'} problem{'' if count == 1 else 's'} found.")
    sys.exit(1 if count else 0)


site.add_command(eval_questions, "eval")


def _sources(from_slurm: bool, from_lsf: bool, keywords: bool, **docs: Any) -> "Sources":
    from assistant.onboarding.site_setup import Sources

    if from_slurm and from_lsf:
        raise click.UsageError("Give --from-slurm or --from-lsf. `site update` adds a cluster.")
    return Sources(
        **docs,
        scheduler="slurm" if from_slurm else "lsf" if from_lsf else None,
        models=False if keywords else None,
    )


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """Clean up after a batch job's time limit or a lost connection, as after Ctrl-C."""
    fatal = [n for n in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(n) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


@contextmanager
def _progress() -> Iterator["Progress"]:
    """Bars on a terminal, and a line for each step elsewhere."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    tasks: dict[str, TaskID] = {}
    is_terminal = sys.stderr.isatty()
    with Progress(console=Console(stderr=True), transient=True, disable=not is_terminal) as bars:

        def show(step: str, done: int, total: int) -> None:
            if step not in tasks:
                tasks[step] = bars.add_task(step, total=total)
                if not is_terminal:
                    tell(f"{step}: {total:,}")
            bars.update(tasks[step], completed=done)

        yield show
