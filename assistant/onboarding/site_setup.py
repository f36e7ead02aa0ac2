"""Making a site folder from a documentation tree and a live scheduler, and keeping it current."""

import itertools
import os
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from assistant.documents.permissions import Readers
from assistant.documents.tree import Links
from assistant.errors import BatchmateError
from assistant.files import make_folder, remove_leftovers
from assistant.jobs.spec import SchedulerName
from assistant.onboarding import discover
from assistant.onboarding.discover_merge import merge_cluster
from assistant.onboarding.discover_modules import cluster_here, update_site_list
from assistant.onboarding.proposing import proposal_file
from assistant.onboarding.proposing.computed import ADVICE, computed_pages
from assistant.onboarding.proposing.proposal import Proposal, propose
from assistant.onboarding.proposing.reading import subjects_in
from assistant.search import stored
from assistant.search.importing import ImportReport, import_docs
from assistant.search.models import Announce, open_models
from assistant.search.stored import (
    DamagedIndex,
    DocsSource,
    Imported,
    read_imported,
    write_imported,
)
from assistant.search.vectors import Progress
from assistant.sites.catalogue import Cluster, Site
from assistant.sites.load import load_site
from assistant.sites.modules import TITLES, ModuleList
from assistant.sites.practice import Contact
from assistant.sites.site_file import FILE_NAME, write_site
from assistant.text import is_unicode, printable

_HELP_ADDRESS = re.compile(
    r"\b[\w.-]{0,30}(?:support|help|servicedesk|consult|hpc)[\w.-]{0,30}@[\w-]+(?:\.[\w-]+)+", re.I
)


@dataclass(frozen=True)
class Sources:
    """What to read. In an update, what is left out stays as it was."""

    docs: Path | None = None
    url: str | None = None
    links: Links | None = None
    exclude: tuple[str, ...] = ()
    scheduler: SchedulerName | None = None
    """Read this machine's."""
    models: bool | None = None


@dataclass
class SetupReport:
    site: Site
    docs: ImportReport | None = None
    clusters: list[str] = field(default_factory=list)
    """Those that were read from their scheduler."""
    changed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    modules: ModuleList | None = None
    """Those of this machine's cluster."""
    proposal: Proposal | None = None
    """From the documentation's tables. None if the admin's edits are in the way."""


def init_site(
    folder: Path,
    sources: Sources,
    name: str | None,
    contact: str | None,
    progress: Progress,
    announce: Announce,
) -> SetupReport:
    """site.yaml is written last, so that an interrupted run can simply be repeated."""
    folder = Path(os.path.abspath(folder))
    if os.path.lexists(folder / FILE_NAME):
        raise BatchmateError(f"{folder} is a site already. Use `batchmate site update {folder}`.")
    _refuse_foreign_files(folder)
    site = _empty_site(folder, name, contact)
    clusters = (discover.discover_here(sources.scheduler),) if sources.scheduler else ()
    _make_folder(folder)
    _remove_leftovers(folder)
    docs = imported = None
    if source := _docs_source(sources, None):
        models = open_models(None, sources.models, announce)
        imported, docs = import_docs(source, None, folder, models, progress, announce)
        write_imported(folder, imported, docs.readers)
        title = printable(" ".join(docs.title.split()))
        contacts = site.contacts or _contacts_in(imported)
        site = site.model_copy(update={"title": title, "contacts": contacts})
    if clusters:
        discover.write_discovered(folder, {cluster.name: cluster for cluster in clusters})
    modules = update_site_list(folder, clusters[0].name, announce) if clusters else None
    readers = docs.readers if docs else Readers(everyone=True)  # of its title and its contact
    site = site.model_copy(update={"clusters": clusters, "folder": folder})
    proposal = _propose(site, imported, readers) if imported else None
    write_site(site, folder, readers.mode, readers.group)
    names = [cluster.name for cluster in clusters]
    return SetupReport(load_site(folder), docs, names, modules=modules, proposal=proposal)


def update_site(
    folder: Path, sources: Sources, progress: Progress, announce: Announce
) -> SetupReport:
    """Read again what was read before: the changed pages, and each cluster within reach."""
    report = SetupReport(load_site(folder))
    folder = report.site.folder
    _remove_leftovers(folder)
    try:
        earlier, is_damaged = read_imported(folder), False
    except DamagedIndex:
        if not sources.docs:
            raise
        earlier, is_damaged = None, True
    source, before = _docs_source(sources, earlier), discover.read_discovered(folder)
    for live in _live_clusters(report.site, before, sources.scheduler, announce):
        _update_cluster(report, before, live)
    if here := _cluster_here(report.site, announce):
        report.modules = update_site_list(folder, here.name, announce)
    if not (source or before or report.modules):
        raise BatchmateError(
            f"Nothing was ever imported into {folder}. Add --docs TREE, --from-slurm or --from-lsf."
        )
    if source:
        models = open_models(report.site, sources.models, announce)
        imported, report.docs = import_docs(source, earlier, folder, models, progress, announce)
        if is_damaged:
            announce(f"The file that was no readable index is now {_set_aside(folder)}.")
        if imported != earlier or stored.is_too_readable(folder, imported.source.folder):
            write_imported(folder, imported, report.docs.readers)
        report.proposal = _propose(report.site, imported, report.docs.readers)
    return report


def _propose(site: Site, imported: Imported, readers: Readers) -> Proposal | None:
    if proposal_file.is_edited(site.folder):
        return None
    asked = discover.read_discovered(site.folder)
    proposal = propose(site, subjects_in(site, imported), imported.pages, asked)
    if not asked or any(cluster.name not in asked for cluster in site.clusters):
        proposal.questions[:0] = [f"{page}: {ADVICE}" for page in computed_pages(imported)]
    proposal_file.write_proposal(site, proposal, readers)
    return proposal


def _cluster_here(site: Site, announce: Announce) -> Cluster | None:
    try:
        return cluster_here(site) if site.clusters else None
    except BatchmateError as error:
        announce(f"The modules were not read. {error}")
        return None


def _remove_leftovers(folder: Path) -> None:
    for name in (FILE_NAME, stored.FILE_NAME, discover.FILE_NAME, proposal_file.FILE_NAME):
        remove_leftovers(folder / name)


def _refuse_foreign_files(folder: Path) -> None:
    """An interrupted `site init` may have left these, and any other is somebody's data."""
    readers = {stored.FILE_NAME: read_imported, discover.FILE_NAME: discover.read_discovered}
    for name, read in readers.items():
        try:
            is_foreign = os.path.islink(folder / name) or (
                os.path.lexists(folder / name)
                and not (os.path.isfile(folder / name) and read(folder))
            )
        except BatchmateError:
            is_foreign = True
        if is_foreign:
            raise BatchmateError(
                f"{folder / name} is in the way, and is no file of a site that this batchmate "
                "made. Move it away, or choose another folder."
            )


def _set_aside(folder: Path) -> Path:
    """A damaged index cannot be told from another program's file, so it is kept."""
    names = (folder / f"{stored.FILE_NAME}.old{number or ''}" for number in itertools.count())
    free = next(name for name in names if not os.path.lexists(name))
    try:
        return (folder / stored.FILE_NAME).rename(free)
    except OSError as error:
        raise BatchmateError(
            f"Cannot write in {folder}: {error.strerror}. Check its rights."
        ) from None


def _empty_site(folder: Path, name: str | None, contact: str | None) -> Site:
    name = name or re.sub(r"\W+", "-", folder.name.lower()).strip("-") or "site"
    try:
        return Site(name=name, contacts=(Contact(address=contact),) if contact else ())
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise BatchmateError(f"{cause}. Correct --name or --contact.") from None


def _make_folder(folder: Path) -> None:
    """Before the long import, so that a wrong path fails at once."""
    make_folder(folder)
    if not os.access(folder, os.W_OK):
        raise BatchmateError(f"Cannot write in {folder}. Choose another folder.")


def _docs_source(sources: Sources, earlier: Imported | None) -> DocsSource | None:
    given = {"folder": sources.docs, "url": sources.url, "links": sources.links}
    stated = {key: value for key, value in given.items() if value is not None}
    stated |= {"exclude": tuple(filter(None, sources.exclude))} if sources.exclude else {}  # type: ignore[dict-item]
    if sources.docs and not is_unicode(os.path.realpath(sources.docs)):
        raise BatchmateError("The path of --docs is not UTF-8, so it cannot be kept. Rename it.")
    if earlier:
        return earlier.source.model_copy(update=stated)
    if stated and not sources.docs:
        raise BatchmateError("--url, --links and --exclude describe a tree. Add --docs TREE.")
    return DocsSource.model_validate(stated) if stated else None


def _contacts_in(imported: Imported) -> tuple[Contact, ...]:
    """The support address that most pages give, if several do."""
    pages = Counter(
        address
        for page in imported.pages
        for address in {a.lower() for p in page.passages for a in _HELP_ADDRESS.findall(p.text)}
    )
    return tuple(Contact(address=address) for address, count in pages.most_common(1) if count > 1)


def _live_clusters(
    site: Site, before: dict[str, Cluster], scheduler: SchedulerName | None, announce: Announce
) -> list[Cluster]:
    if scheduler:
        live = discover.discover_here(scheduler)
        for ours in site.clusters:
            names = (ours.scheduler_name or ours.name, ours.name, *ours.aliases)
            if live.name.lower() in map(str.lower, names):
                return [discover.named_like(live, ours)]
        return [live]
    known = [cluster for cluster in site.clusters if cluster.name in before]
    routes, found = discover.routes_of(site) if known else {}, []
    for ours in known:
        try:
            if ours.name not in routes:
                raise BatchmateError("There is no route to it from this machine.")
            live = discover.discover(routes[ours.name], ours.scheduler)
            found.append(discover.named_like(live, ours))
        except BatchmateError as error:
            announce(f"The cluster {ours.name} stays as it was. {error}")
    return found


def _update_cluster(report: SetupReport, before: dict[str, Cluster], live: Cluster) -> None:
    ours = next((each for each in report.site.clusters if each.name == live.name), None)
    base = discover.named_like(before[live.name], ours) if ours and live.name in before else None
    merge = merge_cluster(report.site, base, live)
    before[live.name] = live
    discover.write_discovered(report.site.folder, before)
    report.site = load_site(report.site.folder)
    report.clusters.append(live.name)
    report.changed += merge.changed
    report.kept += merge.kept


def describe_setup(report: SetupReport) -> str:
    site, docs, lines = report.site, report.docs, []
    if docs:
        lines.append(
            f"Pages: {docs.pages:,}, in {docs.passages:,} passages. Files read: {docs.read:,}, "
            f"removed: {docs.removed:,}, skipped: {len(docs.skipped):,}."
        )
        lines += [f"  Skipped {name}: {why}" for name, why in docs.skipped.items()]
        lines += [
            f"  Left out of {name}: {'; '.join(parts)}." for name, parts in docs.omitted.items()
        ]
        if not docs.readers.everyone:
            whom = "its owner" if docs.readers.group is None else "its owner and the tree's group"
            lines.append(f"Not everyone may read the tree's folder, so the site is for {whom}.")
    for cluster in map(site.cluster, report.clusters):
        lines.append(
            f"Cluster {cluster.name}. {'Queues' if cluster.scheduler == 'lsf' else 'Partitions'}: "
            f"{', '.join(each.name for each in cluster.partitions)}. "
            f"Node kinds: {len(cluster.nodes)}, QoS: {len(cluster.qos)}."
        )
    if modules := report.modules:
        count = sum(len(package.modules) for package in modules.packages.values())
        lines.append(
            f"Modules: {count:,}, of {len(modules.packages):,} programs, "
            f"from {TITLES[modules.system]}."
        )
    lines += [f"  Changed {each}" for each in report.changed]
    lines += [f"  Kept {each}" for each in report.kept]
    lines += _on_proposal(site.folder, report.proposal) if docs else []
    if docs and not docs.has_links:
        lines.append("Answers will cite file names. For links, update with --url ADDRESS.")
    file = site.folder / FILE_NAME
    gpus = (gpu for name in report.clusters for gpu in site.cluster(name).gpus)
    if unsized := dict.fromkeys(gpu.model for gpu in gpus if not gpu.memory_mb):
        lines.append(f"Add `memory` to these GPUs in {file}: {', '.join(unsized)}.")
    if site.help_contact:
        lines.append(f"Without an answer, people are sent to {site.help_contact}.")
    else:
        lines.append(f"Add your help desk to {file}, as `contacts: [{{address: ADDRESS}}]`.")
    return printable("\n".join(lines))


def _on_proposal(folder: Path, proposal: Proposal | None) -> list[str]:
    file = folder / proposal_file.FILE_NAME
    if proposal is None:
        return [f"{file} has your edits, and stays. For a new proposal, delete it and update."]
    lines = [
        f"Proposed for {each.name}, unconfirmed. Node kinds: {len(each.nodes)}, "
        f"partitions: {len(each.partitions)}, QoS: {len(each.qos)}."
        for each in proposal.clusters
    ]
    if proposal.questions:
        lines.append(f"Points to review, at the end of {file}: {len(proposal.questions)}.")
    if proposal.clusters:
        lines.append(f"Review {file}, then run: batchmate site confirm {folder} --all")
    return lines
