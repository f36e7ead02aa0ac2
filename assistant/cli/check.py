"""`batchmate check`."""

import functools
import json
import shutil
import sys
from typing import TYPE_CHECKING, Literal

import click

from assistant.cli.options import cluster_option, json_option, site_option
from assistant.cli.output import colour, tell
from assistant.cli.session import open_clusters
from assistant.text import printable

if TYPE_CHECKING:
    from assistant.checks.checker import Checker, Live, Report
    from assistant.sites.catalogue import Site


@click.command()
@click.argument("files", nargs=-1, type=click.Path(allow_dash=True, readable=False))
@site_option
@cluster_option
@click.option("--offline", is_flag=True, help="Ask no scheduler and look for no files.")
@click.option("--fix", is_flag=True, help="Repair what is safe to repair, in place.")
@click.option("--diff", is_flag=True, help="Print what --fix would change, and change nothing.")
@click.option("--ignore", multiple=True, metavar="CODES", help="Leave out these, with commas.")
@click.option("--no-shellcheck", is_flag=True, help="Do not run ShellCheck.")
@click.option("--strict", is_flag=True, help="Exit with 1 on warnings too.")
@click.option("--explain", metavar="CODE", help="Explain a code, or `all`.")
@json_option
def check(
    files: tuple[str, ...],
    site_name: str | None,
    cluster: str | None,
    offline: bool,
    fix: bool,
    diff: bool,
    ignore: tuple[str, ...],
    no_shellcheck: bool,
    strict: bool,
    explain: str | None,
    as_json: bool,
) -> None:
    """Find what would make a job script fail, without running it.

    With no file, or with -, reads standard input. Exits with 0 if there is no error, with 1 if
    there is one, and with 2 if a file could not be checked or repaired.
    """
    from assistant.checks import codes

    if explain:
        click.echo(codes.explain(explain), nl=False)
        return
    if not files and sys.stdin.isatty():
        raise click.UsageError("Name a job script, or pipe one in.")
    if as_json and (diff or (fix and "-" in (files or "-"))):
        raise click.UsageError("--json cannot share standard output with a diff or a script.")
    checker = _checker(site_name, cluster, ignore, offline, no_shellcheck)
    mode: Literal["check", "fix", "diff"] = "diff" if diff else "fix" if fix else "check"
    reports = [checker.check(name, mode) for name in files or ("-",)]
    _show(reports, mode, as_json)
    failing = ("error", "warning") if strict else ("error",)
    failed = any(f.severity in failing for report in reports for f in report.findings)
    sys.exit(2 if any(report.failure for report in reports) else int(failed))


def _checker(
    site_name: str | None,
    cluster: str | None,
    ignore: tuple[str, ...],
    offline: bool,
    no_shellcheck: bool,
) -> "Checker":
    from assistant.checks.checker import Checker, CheckSettings
    from assistant.checks.codes import known_code
    from assistant.config import section
    from assistant.sites.load import cluster_meant, current_site, require_site

    settings = section("check", CheckSettings)
    site = require_site(site_name) if cluster else current_site(site_name)
    cluster = cluster_meant(site, cluster)
    ignored = [known_code(code) for codes in ignore for code in codes.split(",") if code]
    return Checker(
        site,
        cluster,
        (*settings.ignore, *ignored),
        settings.shellcheck and not no_shellcheck,
        None if offline else _live(site_name, site),
    )


def _live(site_name: str | None, site: "Site | None") -> "Live | None":
    """None where no cluster can be reached, which spares loading all that talks to one."""
    from assistant.config import layers

    local = shutil.which("sbatch") or shutil.which("bsub")
    if not local and not (site and layers()):
        return None
    from assistant.submission.preflight import LiveChecks

    return LiveChecks(functools.cache(lambda: open_clusters(site_name)))


def _show(reports: list["Report"], mode: str, as_json: bool) -> None:
    from assistant.checks.checker import as_bytes
    from assistant.checks.describe import tally
    from assistant.checks.output import as_data, as_lines

    for report in reports:
        if report.failure:
            tell(f"Error: {report.failure}")
    if as_json:
        click.echo(json.dumps([as_data(report) for report in reports], indent=2))
        return
    for report in reports:
        piped = mode == "fix" and report.file == "-"
        as_diff = mode == "diff" or (report.failure and not piped)
        output = report.text if piped else report.diff if as_diff else ""
        click.echo(printable(output) if sys.stdout.isatty() else as_bytes(output), nl=False)
        for line in as_lines(report):
            click.echo(line, err=piped or bool(as_diff), color=colour())
    findings = [finding for report in reports for finding in report.findings]
    fixable = sum(bool(finding.fix) for finding in findings)
    if not all(report.failure for report in reports):
        hint = f" `--fix` repairs {fixable}." if fixable else ""
        click.echo(f"Found {tally(findings)}.{hint}", err=True)
