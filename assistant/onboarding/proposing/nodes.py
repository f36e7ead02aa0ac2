"""The hardware of one kind of node, from the cells of a record."""

import re
from collections import defaultdict
from collections.abc import Iterator

from assistant.onboarding.proposing import cells, parts
from assistant.onboarding.proposing.figures import Doubt, NodeField, Unclear
from assistant.onboarding.proposing.labels import Label, read_label

MAX_SOCKETS, MAX_CORES, MAX_GPUS = 8, 1024, 16
MOST_USUAL_CORES = 400
MEMORY_MB = range(4 * 1024, 64 * 1024**2)

_Reading = tuple[str, int | str | None]
"""A node's field, or a figure that one is worked out from."""
_FIELDS: tuple[NodeField, ...] = (
    "count",
    "cores",
    "memory_mb",
    "gpus",
    "gpu_model",
    "gpu_memory_mb",
)
_GPU_READINGS = ("gpus", "bare_gpus", "gpu_model", "gpu_memory_mb")
_SIGNS = {
    "GPU memory": r"\d.*\b(vram|gpu mem|hbm|mem\w* ?(/|per )gpu)",
    "Memory": rf"^{cells.SIZE}( of)?( ddr\d\S*)? (ram|mem)(?![^(]*(/|per )(core|cpu))",
    "CPU": r"^\d.*\bcores?\b|\d-core|^\d+ cpus$",
    "Nodes": r"^\d+ nodes?$",
}
_HEDGE = re.compile(r"(?i)\b(up to|max\w*|limit\w*|at (least|most)|than|total|or|jobs?)\b")
_THREE = re.compile(r"(\d) ?[:/] ?(\d{1,3}) ?[:/] ?\d")
_OF_CPUS = r"cpus?|(?<!co )proc\w+|^compute$|^architecture$"
_OF_WHAT = "For a socket, a node, or all nodes?"


class NodeReader:
    """Each cell gives readings. A field is kept where they agree, and the rest are doubts."""

    def __init__(self, hardware: list[tuple[Label, str]]) -> None:
        self.doubts: list[Doubt] = []
        self._readings: dict[str, dict[int | str, tuple[Label, str]]] = defaultdict(dict)
        counts = [c for label, c in hardware if label.topic == "nodes" and re.match(r"\d+\b", c)]
        self._is_summary = len(set(counts)) > 1
        """It counts several kinds of node, so it is about a whole cluster."""
        described = [cell for label, cell in hardware if label.topic == "gpus"]
        self._has_mixed_gpus = len(set(parts.gpu_models(" ; ".join(described)))) > 1
        for label, cell in hardware:
            try:
                for name, value in _readings(label, cell):
                    if value:
                        self._readings[name].setdefault(value, (label, cell))
            except Unclear as unclear:
                self.doubts.append(Doubt(label.text, cell, str(unclear)))

    def node(self) -> dict[NodeField, int | str]:
        if self._is_summary:
            for name in ("count", *_GPU_READINGS):
                self._doubt(name, "Of which of the cluster's nodes?")
        if self._has_mixed_gpus:
            for name in _GPU_READINGS:
                self._doubt(name, "Which GPUs does a node have?")
        model = self._one("gpu_model")
        values = {
            "count": (count := self._number("count")),
            "cores": self._cores(count),
            "memory_mb": self._memory_mb(),
            "gpus": (gpus := self._gpus(count)),
            "gpu_model": model,
            "gpu_memory_mb": self._gpu_memory_mb(str(model or ""), gpus),
        }
        return {name: value for name in _FIELDS if (value := values[name])}

    def _one(self, name: str) -> int | str | None:
        if len(self._readings[name]) > 1:
            self._doubt(name, "Another cell says otherwise. Which holds?")
        return next(iter(self._readings[name]), None)

    def _number(self, name: str) -> int | None:
        value = self._one(name)
        return value if isinstance(value, int) else None

    def _doubt(self, name: str, question: str) -> None:
        places = self._readings.pop(name, {}).values()
        self.doubts += [Doubt(label.text, cell, question) for label, cell in places]

    def _cores(self, count: int | None) -> int | None:
        if self._readings["cores"]:
            return self._number("cores")
        sockets, each = self._number("sockets"), self._number("cores_each")
        bare, either = self._number("bare_cores"), self._number("cores_of_either")
        if sockets and each:
            if bare in (None, each, sockets * each, sockets * each * (count or 1)):
                return sockets * each
        elif bare:
            is_sum = bare > MOST_USUAL_CORES and (count or 0) != 1
            if not is_sum and not (sockets and sockets > 1 and self._is_socket_column()):
                return bare
        elif cpus := self._number("cpus"):
            if cpus <= MOST_USUAL_CORES:
                return cpus
        elif either and sockets == 1:
            return either
        for name in ("bare_cores", "cores_each", "cores_of_either", "cpus"):
            self._doubt(name, _OF_WHAT)
        return None

    def _is_socket_column(self) -> bool:
        """Beside a column of sockets, one of cores may count either way."""
        return any(label.topic == "sockets" for label, _ in self._readings["sockets"].values())

    def _memory_mb(self) -> int | None:
        name = "memory_mb" if self._readings["memory_mb"] else "usable_mb"
        memory_mb = self._number(name)
        if memory_mb and memory_mb not in MEMORY_MB:
            self._doubt(name, "Is that one node's memory?")
            return None
        return memory_mb

    def _gpus(self, count: int | None) -> int | None:
        name = "gpus" if self._readings["gpus"] else "bare_gpus"
        gpus = self._number(name)
        may_be_sum = name == "bare_gpus" and count and count > 1 and gpus and not gpus % count
        if gpus and gpus > (MAX_GPUS // 2 if may_be_sum else MAX_GPUS):
            self._doubt(name, "For a node, or all nodes?")
            return None
        return gpus

    def _gpu_memory_mb(self, model: str, gpus: int | None) -> int | None:
        memory_mb = self._number("gpu_memory_mb")
        if memory_mb and not parts.fits_one_gpu(memory_mb, model):
            self._doubt("gpu_memory_mb", "For one GPU, or all of a node?")
            return None
        return memory_mb if model or gpus else None


def _readings(label: Label, cell: str) -> Iterator[_Reading]:
    if label.scope == "total" and label.topic != "nodes":
        return
    match label.topic:
        case "nodes" if both := re.fullmatch(r"(\d{1,5}) (?:\w+ )?nodes?,? with (.+)", cell):
            yield "count", int(both[1])
            yield from _described(f"{both[1]} nodes, {both[2]}")
        case "nodes" if not re.search(r"[a-z]-?\[?\d", cells.without_asides(cell)):
            yield "count", cells.read_count(cell, r"x? [a-z -]+")
        case "sockets" if label.scope in (None, "node"):
            yield "sockets", cells.read_count(cell, "sockets?")
        case "cores" if label.scope in (None, "node", "socket"):
            yield from _cores(label, cell)
        case "cpus" | "gpus" if label.scope in (None, "node") and label.says(_OF_CPUS):
            processors, gpus = parts.before_and_from_gpus(cell)
            yield from _processors(label, processors)
            has_gpus = processors or label.topic == "gpus" or not label.says("cpus?|proc.*")
            yield from _gpus(label, gpus) if has_gpus else ()
        case "memory" if label.scope in (None, "node"):
            is_usable = label.says("usable|available|allocatable|requestable|real|slurm")
            unit = label.unit or "mb" * bool(re.fullmatch(r"\d{5,7}", cell))  # as Slurm has it
            yield "usable_mb" if is_usable else "memory_mb", cells.read_size_mb(cell, unit)
        case "gpus" if label.scope in (None, "node"):
            yield from _gpus(label, cell)
        case "gpu_memory" if label.scope in (None, "gpu"):
            each = re.sub(r"^\d ?x ?", "", cell)
            yield "gpu_memory_mb", cells.read_size_mb(each, label.unit or _gpu_unit(each))
        case "description":
            yield from _described(cell)


def _gpu_unit(cell: str) -> str:
    """No GPU has a few hundred megabytes."""
    return "gb" if re.fullmatch(r"\d{1,3}", cell) else ""


def _described(cell: str) -> Iterator[_Reading]:
    """`64 cores, 512 GB RAM, 4x A100`. One figure alone is too often a remark."""
    found: list[_Reading] = []
    cell = re.split(r"\. (?=[A-Z])", cell)[0]  # later sentences tell of exceptions
    for part in re.split(r"(?:[,;+] | (?:with|and) )(?![^()]*\))", cell):
        names = (name for name, sign in _SIGNS.items() if re.search(sign, part, re.I))
        name = "GPUs" if parts.gpu_models(part) else next(names, "")
        follows_gpus = any(each == "gpu_model" and value for each, value in found)
        if re.fullmatch(cells.SIZE, part) and not follows_gpus:
            name = "Memory"
        found += _readings(read_label(name), re.sub(r"(?i) ?(/|per )node\b", "", part.rstrip(".")))
    is_hedged = _HEDGE.search(cells.without_asides(cell))
    if len({name for name, value in found if value}) > 1 and not is_hedged:
        yield from found


def _cores(label: Label, cell: str) -> Iterator[_Reading]:
    text = cells.without_asides(cell)
    name = {"node": "cores", "socket": "cores_each"}.get(label.scope or "", "bare_cores")
    pair = re.fullmatch(r"(\d{1,4}) ?[/: ] ?(\d{1,4})", text)
    if product := re.match(r"(\d{1,3}) ?x ?(\d{1,3})(?![\d.]| ?x)(?: ?= ?\d+)?(\D.*)?$", text):
        if min(int(product[1]), int(product[2])) > MAX_SOCKETS or label.says("threads?"):
            raise Unclear(_OF_WHAT)
        yield "cores", int(product[1]) * int(product[2])
    elif label.words == "sockets cores threads" and (three := _THREE.fullmatch(text)):
        yield "cores", int(three[1]) * int(three[2])
    elif pair and label.says(r"cores?\b.*\bthreads?"):
        yield name, int(pair[1])
    elif pair and label.says(r"sockets?\b.*\bcores?"):
        yield name, int(pair[2])
    elif extra := re.fullmatch(r"(\d{1,3}) \+ (.*GPUs?)", text):
        yield name, int(extra[1])
        yield from _gpus(label, extra[2])
    elif re.search(r"[a-z]{3}.*\d|(/|per) ?(node|sock|cpu)|each", text, re.I):
        yield from _processors(label, cell)
    elif count := cells.read_count(cell, r"(?:physical |cpu )?cores?|cpus?|c"):
        if name != "bare_cores" and count > MAX_CORES:
            raise Unclear(_OF_WHAT)
        yield name, count


def _processors(label: Label, cell: str) -> Iterator[_Reading]:
    if plain := re.fullmatch(rf"({cells.NUMBER})(?: cpus?)?", cells.without_asides(cell), re.I):
        if not label.says("type|model|architecture|generation"):
            count = cells.number(plain[1])
            yield "sockets" if count <= MAX_SOCKETS else "cpus", count
        return
    found = parts.read_processors(cell)
    yield "sockets", found.sockets if (found.sockets or 0) <= MAX_SOCKETS else None
    yield "cores_each", found.cores_each
    yield "cores", found.cores_in_all
    whole = "cores" if label.scope == "node" else "bare_cores"
    is_whole = re.match(r"\d+ (cpu |physical )?cores", cell, re.I)
    yield whole if is_whole else "cores_of_either", found.cores_of_either


def _gpus(label: Label, cell: str) -> Iterator[_Reading]:
    name = "gpus" if label.scope == "node" else "bare_gpus"
    if re.fullmatch(r"[\d\W]*(gpus?)?", cells.without_asides(cell), re.I):
        if not label.says("type|model|name|id") or label.says("per node|count|number"):
            yield name, cells.read_count(cell, "gpus?")
        yield "gpu_model", parts.read_gpus(f"{cell} {label.text}").model
        return
    if re.match(r"\d+ (\d+ ?x|nodes)", cell) and label.topic == "gpus":
        raise Unclear("Do all of these nodes have them?")
    found = parts.read_gpus(cell)
    yield "gpu_model", found.model
    if found.model or not label.says("type|model|name"):
        yield "gpus" if re.search(r"(/|per )node", cell) else name, found.in_node
        yield "gpu_memory_mb", found.memory_mb
