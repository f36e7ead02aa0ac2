"""Moving the entries that the admin has reviewed from proposed.yaml into site.yaml."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from assistant.errors import BatchmateError, did_you_mean
from assistant.onboarding.discover import read_discovered
from assistant.onboarding.discover_merge import merge_cluster
from assistant.onboarding.proposing.proposal import (
    LISTS,
    UNPLACED,
    clashes,
    known_cluster,
    queues_of,
    without_known,
)
from assistant.onboarding.proposing.proposal_file import FILE_NAME, read_proposal
from assistant.sites.catalogue import Cluster, Site
from assistant.sites.load import load_site
from assistant.sites.values import Fact
from assistant.wording import listed

_F = TypeVar("_F", bound=Fact)


@dataclass
class Confirmation:
    added: list[str] = field(default_factory=list)
    """As `cluster/entry`."""
    kept: list[str] = field(default_factory=list)
    """Those that site.yaml has already, or has no room for."""


def confirm(folder: Path, names: Sequence[str]) -> Confirmation:
    """`names` are clusters and `cluster/entry`, or none for all. What site.yaml says stays."""
    site = load_site(folder)
    chosen = _chosen(read_proposal(site.folder), names)
    for cluster in chosen:
        _check(site, cluster)
    result = Confirmation()
    for cluster in chosen:
        new = _beside(known_cluster(site, cluster.name), cluster)
        if _entries(new):
            merge_cluster(site, None, _verified(new))
            site = load_site(site.folder)
        result.added += [f"{cluster.name}/{name}" for name in _entries(new)]
        result.kept += [f"{cluster.name}/{n}" for n in _entries(cluster) if n not in _entries(new)]
    return result


def _entries(cluster: Cluster) -> list[str]:
    return list(dict.fromkeys(each.name for key in LISTS for each in getattr(cluster, key)))


def _chosen(proposed: Site, names: Sequence[str]) -> list[Cluster]:
    clusters = [cluster.name for cluster in proposed.clusters]
    known = clusters + [f"{c.name}/{name}" for c in proposed.clusters for name in _entries(c)]
    for name in names:
        if name not in known:
            hint = did_you_mean(name, known) or f"Its clusters are: {listed(clusters) or 'none'}."
            raise BatchmateError(f"{FILE_NAME} has nothing called {name[:80]!r}. {hint}")
    chosen = []
    for cluster in proposed.clusters:
        wanted = {name.partition("/")[2] for name in names if name.startswith(f"{cluster.name}/")}
        if not names or cluster.name in names:
            chosen.append(cluster)
        elif wanted:
            wanted |= {kind for p in cluster.partitions if p.name in wanted for kind in p.nodes}
            lists = {k: tuple(e for e in getattr(cluster, k) if e.name in wanted) for k in LISTS}
            chosen.append(cluster.model_copy(update=lists))
    return chosen


def _check(site: Site, cluster: Cluster) -> None:
    ours = known_cluster(site, cluster.name)
    if ours and ours.name in read_discovered(site.folder):
        fault = f"{ours.name} is read from its scheduler, which knows better. Delete it"
    elif cluster.name.startswith(UNPLACED):
        fault = f"{cluster.name} stands for an unknown cluster. Rename or delete it"
    elif torn := [(e.name, k) for e in queues_of(cluster) for k in clashes(e)]:
        fault = f"{cluster.name}/{torn[0][0]} has two values for `{torn[0][1]}`. Delete one"
    else:
        return
    raise BatchmateError(f"Nothing was confirmed: {fault} in {site.folder / FILE_NAME}.")


def _beside(ours: Cluster | None, cluster: Cluster) -> Cluster:
    """What can be added to the catalogue's cluster without changing a word of it."""
    if ours is None:
        return cluster
    new = without_known(cluster, ours)
    partitions = tuple(
        each.model_copy(update={"default": each.default and not ours.default_partition})
        for each in new.partitions
    )
    return Cluster(
        name=ours.name,
        scheduler=ours.scheduler,
        nodes=new.nodes,
        partitions=partitions,
        qos=new.qos,
    )


def _verified(fact: _F) -> _F:
    changes: dict[str, object] = {"verified": True}
    for name, value in fact:
        if name in (*LISTS, "limits") and value and isinstance(value, tuple):
            changes[name] = tuple(_verified(e) if isinstance(e, Fact) else e for e in value)
        elif name == "gpu" and value:
            changes[name] = _verified(value)
    return fact.model_copy(update=changes)
