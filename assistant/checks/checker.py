"""Checking and repairing script files."""

import sys
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from pydantic import field_validator

from assistant.checks.codes import finding, known_code
from assistant.checks.finding import Finding
from assistant.checks.run import (
    MAX_SCRIPT_BYTES,
    findings_of,
    job_of,
    repair_script,
    without_ignored,
)
from assistant.checks.shellcheck import shellcheck_findings
from assistant.config import Section
from assistant.errors import BatchmateError
from assistant.files import Decoded, decode, decode_keeping_bytes, edit_in_place, read_bytes
from assistant.jobs.diff import unified_diff
from assistant.jobs.read import unix_text
from assistant.jobs.version import Version
from assistant.sites.catalogue import Site

STANDARD_INPUT = "-"


class Live(Protocol):
    """Asks the cluster of a name, or else the one that the script is for."""

    def version(self, script: str, cluster: str | None) -> Version | None: ...
    def findings(self, script: str, cluster: str | None) -> list[Finding]: ...


class CheckSettings(Section):
    """The `[check]` table."""

    ignore: tuple[str, ...] = ()
    shellcheck: bool = True

    @field_validator("ignore")
    @classmethod
    def _known(cls, codes: tuple[str, ...]) -> tuple[str, ...]:
        try:
            return tuple(map(known_code, codes))
        except BatchmateError as error:
            raise ValueError(str(error)) from None


@dataclass
class Report:
    file: str
    text: str = ""
    """The script that the findings are about: after its repair, if that was written."""
    findings: list[Finding] = field(default_factory=list)
    cluster: str | None = None
    fixed: list[Finding] = field(default_factory=list)
    diff: str = ""
    failure: str | None = None
    """Why the file could not be checked, or not be repaired."""


def read_script_file(name: str) -> Decoded:
    """A script's text as it was saved. `-` is standard input."""
    return decode(_script_bytes(name), _title(name))


def _title(name: str) -> str:
    return "Standard input" if name == STANDARD_INPUT else name


def _script_bytes(name: str) -> bytes:
    if name == STANDARD_INPUT:
        data = sys.stdin.buffer.read(MAX_SCRIPT_BYTES + 1)
    else:
        data = read_bytes(Path(name), MAX_SCRIPT_BYTES)
    if len(data) > MAX_SCRIPT_BYTES:
        raise BatchmateError(f"{_title(name)} is over the limit of {MAX_SCRIPT_BYTES:,} bytes.")
    if not data.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe"):
        raise BatchmateError(f"{_title(name)} is empty. Give a job script.")
    return data


@dataclass(frozen=True)
class Checker:
    site: Site | None = None
    cluster: str | None = None
    ignore: Collection[str] = ()
    shellcheck: bool = True
    live: Live | None = None

    def check(
        self, name: str, mode: Literal["check", "fix", "diff"] = "check", data: bytes | None = None
    ) -> Report:
        """`fix` rewrites the file; `diff` only says how. A bad file is reported, not raised.

        `data` stands in for the file's content.
        """
        report = Report(name)
        try:
            data = _script_bytes(name) if data is None else data
            saved = decode_keeping_bytes(data, _title(name))
            version, unreachable = self._version(saved.text)
            if mode != "check":
                saved = self._repair(report, data, saved, version, mode == "fix")
            self._inspect(report, saved, version, unreachable)
        except BatchmateError as error:
            report.failure = str(error)
        return report

    def _version(self, text: str) -> tuple[Version | None, list[Finding]]:
        """The live Slurm's release, or else a note if its cluster does not answer."""
        if not self.live:
            return None, []
        job = job_of(text, self.site, self.cluster)
        try:
            return self.live.version(job.script.text, job.cluster.name if job.cluster else None), []
        except BatchmateError as error:
            return None, [_not_asked(error)]

    def _repair(
        self, report: Report, data: bytes, saved: Decoded, version: Version | None, write: bool
    ) -> Decoded:
        text, encoding = saved
        repair = repair_script(
            text, self.site, self.cluster, ignore=self.ignore, encoding=encoding, version=version
        )
        report.diff = unified_diff(text, repair.text, report.file)
        if not write or not repair.fixed:
            return saved
        codes = {finding.code for finding in repair.fixed}
        try:
            if (encoding != "utf-8" and "encoding" not in codes) or (
                unix_text(text) != text and "dos-line-ends" not in codes
            ):
                raise BatchmateError("A repair would change its encoding or its line ends.")
            if report.file != STANDARD_INPUT:
                edit_in_place(Path(report.file), data, as_bytes(repair.text))
        except BatchmateError as error:
            report.failure = f"{_title(report.file)} was not repaired. {error}"
            return saved
        report.fixed = repair.fixed
        return Decoded(repair.text, "utf-8")

    def _inspect(
        self, report: Report, saved: Decoded, version: Version | None, unreachable: list[Finding]
    ) -> None:
        job = job_of(saved.text, self.site, self.cluster, version)
        report.text, report.cluster = job.script.text, job.cluster.name if job.cluster else None
        found = without_ignored(findings_of(job, *saved), report.text, self.ignore) + unreachable
        if self.site and len(self.site.clusters) > 1 and not self.cluster:
            message = f"Checked for {report.cluster}. Name another cluster with `--cluster`."
            found.append(finding("assumed-cluster", 1, message))
        broken = any(f.severity == "error" for f in found)
        if self.live and not broken and not unreachable:
            try:
                found += _not_yet_told(self.live.findings(report.text, report.cluster), found)
            except BatchmateError as error:
                found.append(_not_asked(error))
        if self.shellcheck and not any(f.code in ("shell-syntax", "markdown-fence") for f in found):
            taken = {f.line for f in found if f.severity != "note"}
            theirs = shellcheck_findings(job.script)
            found += [f for f in theirs if f.line not in taken or f.code == "shellcheck-skipped"]
        report.findings = without_ignored(found, report.text, self.ignore)


def as_bytes(text: str) -> bytes:
    """A report's text or diff, with the bytes that were not UTF-8 back in their places."""
    return text.encode(errors="surrogateescape")


def _not_yet_told(live: list[Finding], found: list[Finding]) -> list[Finding]:
    """The module list says more about a module than that it did not load."""
    told = {f.line for f in found if f.code in ("missing-module", "module-prerequisite")}
    return [f for f in live if f.code != "missing-module" or f.line not in told]


def _not_asked(error: BatchmateError) -> Finding:
    return finding("not-checked-live", 1, f"The cluster was not asked. {error}")
