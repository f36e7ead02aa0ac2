"""Everything that `site check` finds: in the site's files, against its clusters, in its docs."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from assistant.diagnosis.causes import causes_file
from assistant.diagnosis.examples import failed_examples
from assistant.diagnosis.site_causes import parse_causes
from assistant.documents.examples import Example
from assistant.documents.tree import is_web_address
from assistant.errors import BatchmateError
from assistant.files import read_text
from assistant.onboarding.discover import discover, named_like, read_discovered, routes_of
from assistant.onboarding.drift import differences
from assistant.onboarding.drift_examples import refusals
from assistant.search import stored
from assistant.search.importing import outdated_pages
from assistant.search.written import read_written, written_files
from assistant.sites.catalogue import Cluster, Site
from assistant.sites.load import load_site, shipped_names
from assistant.sites.module_file import read_list, site_list_file
from assistant.sites.site_file import FILE_NAME, MAX_BYTES, validate_site
from assistant.sites.yaml_text import Location, parse_yaml
from assistant.wording import listed


class SiteFinding(BaseModel):
    model_config = ConfigDict(frozen=True)

    kind: Literal["format", "drift", "example", "docs"]
    severity: Literal["error", "warning", "note"]
    file: Path
    line: int | None = None
    message: str
    url: str | None = None
    """The page that the catalogue has a drifted value from."""


def check_site(name_or_folder: str, offline: bool) -> list[SiteFinding]:
    folder = Path(name_or_folder).expanduser()
    folder = folder.parent if folder.name == FILE_NAME else folder
    is_own = name_or_folder.lower() not in shipped_names() and (folder / FILE_NAME).is_file()
    if is_own and (problems := validate_site(folder)):
        return [SiteFinding(kind="format", severity="error", **each._asdict()) for each in problems]
    site = load_site(name_or_folder)
    findings: list[SiteFinding] = []
    live = {} if offline else _live_clusters(site, findings)
    findings += _drift(site, live)
    findings += _module_lists(site)
    findings += _own_causes(site)
    examples = _imported_examples(site, findings) + _written_examples(site, findings)
    return [*findings, *_refused(examples, _as_of_today(site, live))]


def compare_site(site: Site, offline: bool) -> tuple[list[str], list[str], list[SiteFinding]]:
    """The clusters that answered, what could not be compared and why, and the contradictions."""
    problems: list[SiteFinding] = []
    live = {} if offline else _live_clusters(site, problems)
    drift = [finding for finding in _drift(site, live) if finding.severity != "note"]
    examples = _imported_examples(site, problems) + _written_examples(site, problems)
    reasons = [problem.message for problem in problems if problem.severity != "note"]
    routes = {} if offline else routes_of(site)
    if not offline and (names := [c.name for c in site.clusters if c.name not in routes]):
        reasons.append(
            f"This machine has no route to {listed(names, 'or')}. "
            "Add one, or run `batchmate site check` on a login node."
        )
    return list(live), reasons, [*drift, *_refused(examples, _as_of_today(site, live))]


def _refused(examples: list[tuple[Path, Example]], today: list[Cluster]) -> Iterator[SiteFinding]:
    for file, example in examples:
        if reasons := refusals(example, today):
            message = f"{_summary(example)} would be refused. {' '.join(reasons)}"
            yield SiteFinding(
                kind="example", severity="warning", file=file, line=example.line, message=message
            )


def _module_lists(site: Site) -> Iterator[SiteFinding]:
    for cluster in site.clusters:
        file = site_list_file(site.folder, cluster.name)
        try:
            if modules := read_list(file):
                dict(modules.packages)  # each package is parsed when it is first used
        except BatchmateError as error:
            yield SiteFinding(kind="format", severity="error", file=file, message=str(error))


def _own_causes(site: Site) -> Iterator[SiteFinding]:
    if not (file := causes_file(site)):
        return
    try:
        text = read_text(file, MAX_BYTES)
    except BatchmateError as error:
        yield SiteFinding(kind="format", severity="error", file=file, message=str(error))
        return
    causes, problems = parse_causes(text, file)
    if problems:
        yield from (SiteFinding(kind="format", severity="error", **p._asdict()) for p in problems)
        return
    document = parse_yaml(text)
    for index, cause in enumerate(causes):
        found = [("error", key, message) for key, message in failed_examples(cause, site)]
        if not cause.example:
            found.append(("note", "id", f"{cause.id} has no example, so it was not tested."))
        for severity, key, message in found:
            place = {"file": file, "line": document.line_of(("causes", index, key))}
            yield SiteFinding.model_validate(
                {"kind": "example", "severity": severity, "message": message, **place}
            )


def _as_of_today(site: Site, live: dict[str, Cluster]) -> list[Cluster]:
    """The scheduler knows the present limits, and only the catalogue knows the site's rules."""
    return [
        live[each.name].model_copy(update={"requires": each.requires, "rules": each.rules})
        if each.name in live
        else each
        for each in site.clusters
    ]


def _live_clusters(site: Site, findings: list[SiteFinding]) -> dict[str, Cluster]:
    routes, live = routes_of(site), {}
    file = site.folder / FILE_NAME
    for cluster in site.clusters:
        message = f"{cluster.name} was not compared with its scheduler."
        if cluster.name not in routes:
            message += " There is no route to it from this machine."
            findings.append(SiteFinding(kind="drift", severity="note", file=file, message=message))
            continue
        try:
            found = discover(routes[cluster.name], cluster.scheduler)
            live[cluster.name] = named_like(found, cluster)
        except BatchmateError as error:
            message += f" {error}"
            findings.append(
                SiteFinding(kind="drift", severity="warning", file=file, message=message)
            )
    return live


def _drift(site: Site, live: dict[str, Cluster]) -> Iterator[SiteFinding]:
    file = site.folder / FILE_NAME
    document, before = parse_yaml(read_text(file, MAX_BYTES)), read_discovered(site.folder)
    for index, cluster in enumerate(site.clusters):
        if cluster.name not in live:
            continue
        base = named_like(before[cluster.name], cluster) if cluster.name in before else None
        for at, message, is_meant in differences(cluster, live[cluster.name], base):
            yield SiteFinding(
                kind="drift",
                severity="note" if is_meant else "warning",
                file=file,
                line=document.line_of(("clusters", index, *at)),
                message=message,
                url=_source_at(cluster, at),
            )


def _source_at(cluster: Cluster, at: Location) -> str | None:
    """That of the innermost entry on the way to a value."""
    entry: Any = cluster
    for name, index in zip(at[::2], at[1::2], strict=False):
        entry = getattr(entry, str(name))[index]
    return entry.source if is_web_address(entry.source) else None


def _imported_examples(site: Site, findings: list[SiteFinding]) -> list[tuple[Path, Example]]:
    file = site.folder / stored.FILE_NAME
    try:
        imported = stored.read_imported(site.folder)
    except BatchmateError as error:
        findings.append(SiteFinding(kind="format", severity="error", file=file, message=str(error)))
        return []
    if not imported:
        return []
    tree = imported.source.folder
    findings += [
        SiteFinding(kind="docs", severity="warning", file=file, message=message)
        for message in _index_problems(site, imported)
    ]
    return [(tree / page.name, example) for page in imported.pages for example in page.examples]


def _index_problems(site: Site, imported: stored.Imported) -> Iterator[str]:
    tree = imported.source.folder
    if not os.path.isdir(tree):
        return
    if stored.is_too_readable(site.folder, tree):
        yield f"It is more readable than {tree}. Run `batchmate site update`."
    try:
        if names := outdated_pages(imported, site.folder):
            some = ", ".join(names[:3]) + (" and others" if names[3:] else "")
            yield f"Pages changed since the import: {some}. Run `batchmate site update`."
    except BatchmateError as error:
        yield str(error)


def _written_examples(site: Site, findings: list[SiteFinding]) -> list[tuple[Path, Example]]:
    examples = []
    for path, name, origin in written_files(site):
        try:
            if origin == "site":
                examples += [(path, each) for each in read_written(path, name, origin)[1]]
        except BatchmateError as error:
            findings.append(
                SiteFinding(kind="format", severity="error", file=path, message=str(error))
            )
    return examples


def _summary(example: Example) -> str:
    if example.text.startswith(("sbatch", "salloc", "srun", "bsub")):
        return f"`{' '.join(example.text.split())[:100]}`"
    return f'The script under "{example.headings[-1]}"'
