"""The clusters that a site's documentation describes, less what its catalogue has already."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from assistant.jobs.spec import SchedulerName
from assistant.onboarding.proposing.entries import as_name, cluster_of
from assistant.onboarding.proposing.figures import Subject
from assistant.search.stored import Page
from assistant.sites.catalogue import Cluster, Site
from assistant.sites.hardware import Limited, Limits, Partition, Qos
from assistant.sites.values import key_of

UNPLACED = "unplaced-"
"""How the name of a cluster begins that stands for a page whose cluster is not known."""
LISTS = ("nodes", "partitions", "qos")
_DIRECTIVES = {"slurm": "#SBATCH", "lsf": "#BSUB", "PBS": "#PBS", "Grid Engine": "#$ -"}
_WEIGHT_OF_OURS = 4
"""A centre that has moved to Slurm keeps many of its older examples."""
_CAPS = ("time_min", "nodes", "cpus", "gpus", "memory_mb", "running_jobs", "submitted_jobs")


@dataclass
class Proposal:
    clusters: list[Cluster] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    """For the admin: cells that were left out, and what the entries leave open."""


def propose(
    site: Site, subjects: Sequence[Subject], pages: Sequence[Page], asked: Collection[str]
) -> Proposal:
    """`asked` are the clusters that their scheduler has described, which knows better."""
    proposal = Proposal()
    for name, own in _by_cluster(site, subjects, asked).items():
        ours = known_cluster(site, name)
        scheduler = ours.scheduler if ours else _scheduler(name, pages)
        if scheduler not in ("slurm", "lsf"):
            proposal.questions.append(f"{name} is left out: its examples are for {scheduler}.")
            continue
        cluster = cluster_of(name, "lsf" if scheduler == "lsf" else "slurm", own)
        proposal.questions += _disagreements(ours, cluster) if ours else ()
        cluster = _still_open(cluster, ours) if ours else cluster
        if any(getattr(cluster, key) for key in LISTS):
            proposal.clusters.append(cluster)
            proposal.questions += _open_points(cluster)
        proposal.questions += [
            f'{name}/{each.name}: "{doubt.label}" is "{doubt.cell}". {doubt.question} {each.source}'
            for each in own
            for doubt in each.doubts
        ]
    proposal.questions = list(dict.fromkeys(proposal.questions))
    return proposal


def known_cluster(site: Site, name: str) -> Cluster | None:
    for cluster in site.clusters:
        names = (cluster.name, cluster.title, cluster.scheduler_name or "", *cluster.aliases)
        if name.casefold() in map(str.casefold, names):
            return cluster
    return None


def without_known(cluster: Cluster, ours: Cluster) -> Cluster:
    """An entry of the catalogue stays whole, and a list that it calls complete gains none."""
    new = {
        key: tuple(
            each
            for each in getattr(cluster, key)
            if key not in ours.complete and each.name not in {e.name for e in getattr(ours, key)}
        )
        for key in LISTS
    }
    kinds = {kind.name for kind in new["nodes"]} | {kind.name for kind in ours.nodes}
    new["partitions"] = tuple(
        each.model_copy(update={"nodes": tuple(n for n in each.nodes if n in kinds)})
        for each in new["partitions"]
    )
    return cluster.model_copy(update=new)


def _still_open(cluster: Cluster, ours: Cluster) -> Cluster:
    """With the known kinds of node that new partitions name, so that the file is whole."""
    new = without_known(cluster, ours)
    named = {name for each in new.partitions for name in each.nodes}
    kinds = tuple(kind for kind in cluster.nodes if kind in new.nodes or kind.name in named)
    return new.model_copy(update={"nodes": kinds})


def queues_of(cluster: Cluster) -> tuple[Partition | Qos, ...]:
    return (*cluster.partitions, *cluster.qos)


def clashes(entry: Limited) -> list[str]:
    """The keys that an entry's limits give two values."""
    stated = Counter((cap, per) for cap, per, _ in _stated(entry.limits))
    return [key_of(cap) for (cap, _), count in stated.items() if count > 1]


def _stated(limits: Sequence[Limits]) -> list[tuple[str, str, int]]:
    found = ((cap, each.per, getattr(each, cap)) for each in limits for cap in _CAPS)
    return list(dict.fromkeys(each for each in found if each[2]))


def _by_cluster(
    site: Site, subjects: Sequence[Subject], asked: Collection[str]
) -> dict[str, list[Subject]]:
    def name_of(written: str) -> str:
        ours = known_cluster(site, written)
        return ours.name if ours else as_name(written)

    names = {
        name_of(each.cluster) for each in subjects if each.cluster and (each.node or each.caps)
    }
    names |= {cluster.name for cluster in site.clusters}
    grouped = defaultdict(list)
    for subject in subjects:
        if subject.cluster:
            name = name_of(subject.cluster)
        elif len(names) > 1:
            name = UNPLACED + as_name(
                " ".join(PurePosixPath(subject.page).with_suffix("").parts[-2:])
            )
        else:
            name = min(names, default=site.name)
        if name not in asked:
            grouped[name].append(subject)
    return grouped


def _scheduler(cluster: str, pages: Sequence[Page]) -> SchedulerName | str:
    """That of most examples in the cluster's own pages, or else in all. Slurm without any."""
    for chosen in ([page for page in pages if cluster in page.name.lower()], pages):
        texts = [passage.text for page in chosen for passage in page.passages]
        counts = {name: sum(mark in t for t in texts) for name, mark in _DIRECTIVES.items()}
        for name in ("slurm", "lsf"):
            counts[name] *= _WEIGHT_OF_OURS
        if any(counts.values()):
            return max(counts, key=counts.__getitem__)
    return "slurm"


def _disagreements(ours: Cluster, proposed: Cluster) -> Iterator[str]:
    for theirs in queues_of(proposed):
        mine = (
            ours.partition(theirs.name)
            if theirs in proposed.partitions
            else ours.qos_named(theirs.name)
        )
        known = _stated(mine.limits) if mine else []
        for cap, per, value in _stated(theirs.limits):
            if (cap, per, value) not in known and any(each[:2] == (cap, per) for each in known):
                where = f"{ours.name}/{theirs.name}"
                yield f"{where}: site.yaml and the page differ on `{key_of(cap)}`. {theirs.source}"


def _open_points(cluster: Cluster) -> Iterator[str]:
    if cluster.name.startswith(UNPLACED):
        yield f"{cluster.name}: which cluster is this? Rename it, or move its entries."
    for entry in queues_of(cluster):
        for key in clashes(entry):
            yield f"{cluster.name}/{entry.name}: the pages differ on `{key}`. Delete the wrong one."
    bare = [each.name for each in cluster.partitions if not each.nodes]
    if bare and len(cluster.nodes) > 1:
        yield f"{cluster.name}: without `nodes`, these get all kinds: {', '.join(bare)}."
    if unnamed := [each.name for each in cluster.nodes if each.gpu and each.gpu.model == "GPU"]:
        yield f"{cluster.name}: what is the GPUs' `model` in {', '.join(unnamed)}?"
