"""One cluster's subjects as entries of a catalogue, each unconfirmed and with its source."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from assistant.jobs.spec import SchedulerName
from assistant.jobs.units import show_duration, show_size
from assistant.onboarding.proposing.cells import without_asides
from assistant.onboarding.proposing.figures import Cap, Subject
from assistant.sites.catalogue import Cluster
from assistant.sites.hardware import Gpu, Limits, NodeKind, Partition, Qos

_NOUNS = {
    "nodes": "nodes",
    "cpus": "CPUs",
    "gpus": "GPUs",
    "running_jobs": "running jobs",
    "submitted_jobs": "submitted jobs",
}


def as_name(text: str) -> str:
    """A word that a catalogue takes as a name."""
    words = re.findall(r"[a-z\d][a-z\d_.]*", (without_asides(text) or text).lower())
    return "-".join(words[:5])[:40].strip("-.")


def cluster_of(name: str, scheduler: SchedulerName, subjects: Sequence[Subject]) -> Cluster:
    kinds: dict[str, NodeKind] = {}
    kinds_of: dict[str, list[str]] = defaultdict(list)
    queues: dict[tuple[bool, str], list[Subject]] = defaultdict(list)
    for subject in subjects:
        for queue in subject.partitions if subject.node or subject.caps else ():
            queues[subject.is_qos and scheduler == "slurm", queue].append(subject)
        if subject.node and not _is_only_counted(subject):
            kind = _add_kind(kinds, subject)
            for queue in subject.partitions:
                kinds_of[queue].append(kind.name)
    partitions, qos = list[Partition](), list[Qos]()
    for (is_qos, queue), own in queues.items():
        shared: dict[str, Any] = {"name": queue, "source": own[0].source, "verified": False}
        shared |= {"limits": tuple(_limits(own)), "note": _note(own)}
        if is_qos:
            qos.append(Qos(**shared))
            continue
        named = [as_name(each) for subject in own for each in subject.node_names]
        nodes = kinds_of[queue] or (named if set(named) <= kinds.keys() else [])
        is_default = any(s.is_default for s in own) and not any(p.default for p in partitions)
        partitions.append(
            Partition(**shared, nodes=tuple(dict.fromkeys(nodes)), default=is_default)
        )
    return Cluster(
        name=name,
        scheduler=scheduler,
        nodes=tuple(kinds.values()),
        partitions=tuple(partitions),
        qos=tuple(qos),
    )


def _is_only_counted(subject: Subject) -> bool:
    """Partitions share nodes, so the size of one is no kind of node."""
    return bool(subject.partitions) and subject.node.keys() == {"count"}


def _add_kind(kinds: dict[str, NodeKind], subject: Subject) -> NodeKind:
    """Nodes that several pages, or several partitions, describe alike are one kind."""
    base = as_name(subject.name) or "nodes"
    numbered = (f"{base}-{number}" if number > 1 else base for number in itertools.count(1))
    for name in numbered:
        kind = _kind(name, subject)
        if _figures(kinds.setdefault(name, kind)) == _figures(kind):
            break
    return kinds[name]


def _kind(name: str, subject: Subject) -> NodeKind:
    node: dict[str, Any] = {str(field): value for field, value in subject.node.items()}
    origin: dict[str, Any] = {"source": subject.source, "verified": False}
    model, count, memory_mb = (node.pop(f, None) for f in ("gpu_model", "gpus", "gpu_memory_mb"))
    gpu = Gpu(model=model or "GPU", count=count, memory_mb=memory_mb, **origin)
    return NodeKind(name=name, gpu=gpu if model or count else None, **node, **origin)


def _figures(kind: NodeKind) -> tuple[object, ...]:
    gpu = kind.gpu and (kind.gpu.model, kind.gpu.count, kind.gpu.memory_mb)
    return kind.count, kind.cores, kind.memory_mb, gpu


def _limits(subjects: list[Subject]) -> Iterator[Limits]:
    """Where pages disagree, each figure stays with its source, for the admin to choose."""
    seen: set[Cap] = set()
    for subject in subjects:
        caps = [cap for cap in subject.caps if cap not in seen and not _is_remark(cap)]
        seen.update(caps)
        for per in dict.fromkeys(cap.per for cap in caps):
            values = {cap.field: cap.value for cap in caps if cap.per == per}
            yield Limits.model_validate(
                values | {"per": per, "source": subject.source, "verified": False}
            )


def _is_remark(cap: Cap) -> bool:
    """The catalogue has no key for it, so people are told and nothing is checked."""
    return cap.field == "default_time_min" or cap.per == "account"


def _note(subjects: list[Subject]) -> str:
    sentences = [f"Nodes: {each.node['count']}." for each in subjects if _is_only_counted(each)]
    for cap in dict.fromkeys(cap for each in subjects for cap in each.caps if _is_remark(cap)):
        if cap.field == "default_time_min":
            sentences.append(f"The default time is {show_duration(cap.value)}.")
        elif cap.field == "memory_mb":
            sentences.append(f"An account may have {show_size(cap.value)} of memory.")
        else:
            sentences.append(f"An account may have {cap.value} {_NOUNS[cap.field]}.")
    return " ".join(dict.fromkeys(sentences))
