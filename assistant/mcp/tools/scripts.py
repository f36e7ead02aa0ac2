"""Checking, explaining and converting a script that the caller has."""

from collections.abc import Sequence

from assistant.checks import finding
from assistant.checks.checker import Checker, CheckSettings
from assistant.config import section
from assistant.errors import BatchmateError
from assistant.jobs.read import written_for
from assistant.jobs.spec import SchedulerName
from assistant.mcp.session import Session
from assistant.mcp.wire import Folder, OnCluster, Result, Script
from assistant.sites.load import cluster_meant
from assistant.submission.preflight import LiveChecks
from assistant.wording import code

MAX_FINDINGS = 50
MAX_DIFF_CHARS = 20_000


class Finding(Result):
    severity: finding.Severity
    """With an error, the job is refused or cannot run."""
    line: int
    code: str
    message: str
    source: str | None = None


class ToCheck(OnCluster):
    script: Script
    """The script's whole text."""
    folder: Folder | None = None
    """The absolute path on the cluster from which it is submitted, to look for its files."""


class Checked(Result):
    ok: bool
    """It has no error."""
    cluster: str | None = None
    findings: list[Finding]
    left_out: int = 0
    diff: str | None = None
    """Repairs that change nothing that the job asks for."""


def check(session: Session, asked: ToCheck) -> Checked:
    """Find what would make a Slurm or LSF job script fail at this centre: syntax, limits, the
    site's rules, missing files and modules, and the scheduler's dry run. Nothing is run."""
    site, settings = session.chosen_site(asked.cluster), section("check", CheckSettings)
    live = LiveChecks(session.clusters, asked.folder)
    cluster = cluster_meant(site, asked.cluster)
    checker = Checker(site, cluster, settings.ignore, settings.shellcheck, live)
    report = checker.check("script", "diff", asked.script.encode())
    if report.failure:
        raise BatchmateError(report.failure)
    return Checked(
        ok=all(each.severity != "error" for each in report.findings),
        cluster=report.cluster,
        findings=_gravest(report.findings),
        left_out=max(0, len(report.findings) - MAX_FINDINGS),
        diff=report.diff if 0 < len(report.diff) <= MAX_DIFF_CHARS else None,
    )


def _gravest(findings: Sequence[finding.Finding]) -> list[Finding]:
    ordered = sorted(findings, key=lambda each: finding.SEVERITIES.index(each.severity))
    return [Finding(**dict(each)) for each in ordered[:MAX_FINDINGS]]


class ToExplain(OnCluster):
    text: Script
    """A job script, or options, states and commands, such as `--mem-per-cpu=4G` or `PD`."""


class Explained(Result):
    markdown: str
    sources: list[str] = []


def explain(session: Session, asked: ToExplain) -> Explained:
    """Say what a job script asks for, or what a scheduler's options and states mean here."""
    from assistant.explaining import explain_script, terms_in

    site = session.chosen_site(asked.cluster)
    cluster = cluster_meant(site, asked.cluster)
    if asked.text.startswith("#!") or written_for(asked.text):
        found = explain_script(asked.text, site, cluster)
        text, sources = found.text, found.sources
    elif terms := terms_in(asked.text, site, cluster)[:MAX_FINDINGS]:
        text = "\n".join(f"- {code(term.spelling)}: {term.text}" for term in terms)
        sources = tuple(term.source for term in terms)
    else:
        raise BatchmateError("That holds no syntax that I can explain. Try `search`.")
    return Explained(markdown=text, sources=list(dict.fromkeys(each.url for each in sources)))


class ToConvert(OnCluster):
    script: Script
    """The text of a Slurm, LSF or PBS script."""
    to: SchedulerName | None = None
    """The new scheduler, where no cluster is named."""
    account: str | None = None
    """The account on the new cluster."""


class Converted(Result):
    script: str
    cluster: str | None = None
    changed: list[str] = []
    not_carried: list[str] = []
    not_converted: list[str] = []
    """Lines to rewrite. Until then the script stops before its first command."""
    findings: list[Finding] = []


def convert(session: Session, asked: ToConvert) -> Converted:
    """Rewrite a job script from elsewhere for a cluster of this centre, or for another
    scheduler."""
    from assistant.conversion import convert as conversions

    site = session.chosen_site(asked.cluster)
    new = conversions.convert(
        asked.script, site, asked.cluster, scheduler=asked.to, account=asked.account
    )
    return Converted(
        script=new.script,
        cluster=new.cluster,
        changed=list(new.changed),
        not_carried=list(new.not_carried),
        not_converted=[f"Line {mark.line}: {mark.message}" for mark in new.marks],
        findings=_gravest(new.findings),
    )
