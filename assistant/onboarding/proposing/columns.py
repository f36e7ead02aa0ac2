"""What a column means beside its neighbours, and in the light of all its cells."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assistant.onboarding.proposing import cells
from assistant.onboarding.proposing.labels import Label, read_label
from assistant.onboarding.proposing.parts import gpu_models

_MOST_IN_A_NODE = {"cores": 512, "cpus": 512, "gpus": 16}
_USUAL_GPUS = 8
_ASIDE = re.compile(r"(.+?) ?\((.+)\)")
_COUNTED = re.compile(r"(\d+) ?x? ([A-Za-z][^;]*).*")
_NOUNS = {"nodes": "nodes", "cores": "cores", "cpus": "CPUs", "gpus": "GPUs", "memory": "memory"}
_BARE_COUNT = re.compile(r"(number|count|qty|quantity|amount)( per node)?")
_BARE_MEMORY = re.compile(r"(mem|memory|ram)( size)?( [gm]i?b)?")


class Column(NamedTuple):
    label: Label
    cells: Sequence[str]


def in_context(columns: Sequence[Column]) -> list[Column]:
    parts = [part for column in columns for part in _split(column)]
    has_caps = any(each.label.bound and each.label.topic in _NOUNS for each in parts)
    parts = [column._replace(label=_by_cells(column, has_caps)) for column in parts]
    if _totals_are_one_nodes(parts):
        parts = [column._replace(label=_for_one_node(column.label)) for column in parts]
    for number, column in enumerate(parts):
        if _continues_gpus(column.label, parts[:number], parts):
            label = read_label(f"GPU {column.label.words}")._replace(text=column.label.text)
            is_stock = not label.scope and label.topic == "gpus" and _largest(column) > _USUAL_GPUS
            parts[number] = column._replace(
                label=label._replace(scope="total") if is_stock else label
            )
    if _is_by_qos(parts):
        return [column for column in parts if column.label.topic != "partition"]
    return parts


def _largest(column: Column) -> int:
    return max((cells.number(c) for c in column.cells if re.fullmatch(cells.NUMBER, c)), default=0)


def _is_by_qos(columns: Sequence[Column]) -> bool:
    """Where a partition has a row of limits for each of its QoS, the limits are not its own."""
    kinds = {column.label.topic: set(column.cells) for column in columns}
    if not kinds.keys() >= {"partition", "qos", "time"}:
        return False
    return len(kinds["partition"]) < len(kinds["qos"]) == len(columns[0].cells)


def _split(column: Column) -> Iterator[Column]:
    """`Nodes (cores/node)` over `40 (128)` is two columns."""
    if _names_gpus(column):
        yield Column(read_label("GPU")._replace(text=column.label.text), column.cells)
    counted = [_COUNTED.fullmatch(cell) for cell in column.cells]
    if column.label.topic == "nodes" and column.label.says("type") and any(counted):
        yield Column(read_label("Node type"), [each[2] if each else "" for each in counted])
    both = _ASIDE.fullmatch(column.label.text)
    outer, inner = (read_label(both[1]), read_label(both[2])) if both else (column.label,) * 2
    pairs = [_ASIDE.fullmatch(cell) for cell in column.cells]
    if inner.topic == "resources" and outer.topic in _NOUNS and any(pairs):  # (limit per user)
        inner = read_label(f"{_NOUNS[outer.topic]} {outer.unit} {inner.text}")
    elif (
        not (outer.topic and inner.topic)
        or outer.topic == inner.topic
        or (outer.topic, inner.topic) == ("gpus", "name")
        or (outer.topic in ("resources", "jobs") and not any(pairs))
    ):
        yield column
        return
    yield Column(outer, [p[1] if p else c for p, c in zip(pairs, column.cells, strict=True)])
    if inner.topic not in ("resources", "name", "partition", "qos"):
        yield Column(inner, [pair[2] if pair else "" for pair in pairs])


def _names_gpus(column: Column) -> bool:
    """Under a label such as `Model`, only the cells show it."""
    is_vague = re.fullmatch(
        r"((card|device) )?(model|type|name|architecture)|card", column.label.words
    )
    return bool(is_vague) and all(map(gpu_models, column.cells))


def _by_cells(column: Column, has_caps: bool) -> Label:
    label = column.label
    if label.bound or label.scope:
        return label
    if label.topic == "nodes" and any(re.fullmatch(r"1 ?- ?\d+", each) for each in column.cells):
        return label._replace(bound="max")  # a range of nodes is what a job may have
    if label.words == "nodes" and has_caps and set(column.cells) == {"1"}:
        return label._replace(bound="max")
    most = _MOST_IN_A_NODE.get(label.topic or "")
    is_sum = most and _largest(column) > most and not label.says("type|model")
    return label._replace(scope="total") if is_sum else label


def _totals_are_one_nodes(columns: Sequence[Column]) -> bool:
    """`Total cores` may add up a node's sockets, where it cannot be adding up nodes."""
    by_topic = {column.label.topic: column.cells for column in columns}
    totals = [c.cells for c in columns if (c.label.topic, c.label.scope) == ("cores", "total")]
    if not totals or any((c.label.topic, c.label.scope) == ("cores", "node") for c in columns):
        return False
    counts = by_topic.get("nodes") or ["1"] * len(totals[0])
    pairs = [
        (cells.number(total), cells.number(count[0]))
        for total, cell in zip(totals[0], counts, strict=True)
        if re.fullmatch(cells.NUMBER, total) and (count := re.match(cells.NUMBER, cell))
    ]
    if not pairs or max(pairs)[0] > _MOST_IN_A_NODE["cores"]:
        return False
    if "nodes" in by_topic:
        return any(total < 4 * count for total, count in pairs)
    return bool({"sockets", "cpus"} & by_topic.keys())


def _for_one_node(label: Label) -> Label:
    is_summed = label.scope == "total" and label.topic in ("cores", "memory")
    return label._replace(scope="node") if is_summed else label


def _continues_gpus(label: Label, before: Sequence[Column], columns: Sequence[Column]) -> bool:
    """Whether a bare `Memory` or `Count` is that of the GPUs in the columns before it."""
    is_memory = _BARE_MEMORY.fullmatch(label.words)
    if not (is_memory or _BARE_COUNT.fullmatch(label.words)):
        return False
    if not any(gpu_models(cell) for each in before for cell in each.cells):
        return False
    topics = [each.label.topic for each in columns]
    follows = before[-1].label.topic in ("gpus", "gpu_memory") and not before[-1].label.says("cpu")
    if not any(each.label.says("cores?|cpus?|processors?") for each in columns):
        return "gpu_memory" not in topics if is_memory else follows
    if is_memory:
        return follows and topics.count("memory") > 1
    return follows and (
        topics.count("nodes") > 1 or not label.text[:1].isalpha() or bool(label.scope)
    )
