"""Deciding what a record describes: nodes, partitions, both, or something else altogether."""

import re

from assistant.onboarding.proposing import cells
from assistant.onboarding.proposing.figures import Doubt, Subject
from assistant.onboarding.proposing.labels import NAMING, read_label
from assistant.onboarding.proposing.limits import is_limit, read_caps
from assistant.onboarding.proposing.nodes import NodeReader
from assistant.onboarding.proposing.parts import SLICE, gpu_models
from assistant.onboarding.proposing.records import Record

_OTHER_TABLE = re.compile(
    r"\b(speed ?up|efficiency|(?<!node )flavou?rs?|instances?|job ?id|job name|pid|ns day|elapsed"
    r"|execution time s"
    r"|throughput|bin|profile|test case|vcpus?|dataset|virtual machines?)\b"
)
_OTHER_PLACE = re.compile(
    r"\b(cloud|openstack|kubernetes|virtual machines?|vms?|flavou?rs?|benchmarks?|benchmarking"
    r"|scaling|scalability|examples?|exercises?|blog|news|newsletters?|posts|changelog"
    r"|release notes|workstations?|laptops?|pric\w+|purchas\w+)\b"
)
_NO_COMPUTE_NODE = re.compile(
    r"\b(\w*log-?in|head ?nodes?|front-?ends?|(data[ -])?transfer|dtns?|data ?movers?"
    r"|storage|management|service nodes?|admin\w*|gateway|file ?systems?|retired|decommissioned"
    r"|totals?)\b",
    re.I,
)
_COMPUTE = re.compile(r"\b(compute|hardware)\b", re.I)
_CHARGES = re.compile(r"(?i)\b(service units?|charg\w+|billing|costs?|rates?|accounting)\b")
_HARDWARE = re.compile(
    r"\b(hardware|nodes?|spec\w*|technical|resources|systems?|machines?|clusters?|architecture"
    r"|partitions?|compute|gpus?)\b"
)
_NODES = re.compile(r"hardware|\b(nodes|compute resources|specifications|specs)\b")
_QUEUES = re.compile(r"\b(partitions?|queues?|qos|quality of service|job types?)\b", re.I)
_NAME = r"[A-Za-z\d][\w.+-]{0,39}"
_NAMED_QUEUE = re.compile(
    rf"(?:the )?({_NAME}) (?:partition|queue|qos)(?: \w+)?"
    rf"|(?:partition|queue|qos):? ({_NAME})|({_NAME})",
    re.I,
)
_GENERAL = re.compile(
    r"((the|slurm|lsf|jobs?|batch|hardware|technical|detailed|available|compute|nodes?|system|and|of"
    r"|partitions?|queues?|qos|limits?|limitations|resources?|spec\w*|details|overview|summary|per"
    r"|configuration|description|information|defaults|policy|policies|types?|usage|note|user|all"
    r"|time|memory|wall ?time|other|scheduling|request)\b\W*)+",
    re.I,
)


def subject_of(record: Record, page: str, title: str) -> Subject | None:
    """None where it is about something else, or says too little to tell."""
    headings = [cells.tidy(each) for each in (title, *record.block.headings, *record.block.labels)]
    place = re.sub(r"[\W_]+", " ", " ".join((page, *headings))).lower()
    if any(_OTHER_TABLE.search(label.words) for label, _ in record.cells if not record.is_alone):
        return None
    if _OTHER_PLACE.search(place):
        return None
    subject = _named(record, headings)
    measured = [
        (label, cell)
        for label, cell in record.cells
        if label.topic and label.topic not in NAMING and not cells.is_empty(cell)
    ]
    limits = [each for each in measured if is_limit(each[0])]
    hardware = [each for each in measured if each not in limits]
    if subject.partitions:
        subject.caps, subject.doubts = read_caps(record, limits)
    if _may_be_hardware(record, subject, _own_heading(headings)):
        reader = NodeReader(hardware)
        node = reader.node()
        if _describes_nodes(record, subject, set(node), place):
            subject.node = node
            subject.doubts += reader.doubts
        elif subject.partitions and node:
            sizes = [each for each in hardware if each[0].topic != "description"]
            subject.doubts += [Doubt(a.text, cell, "Hardware, or a limit?") for a, cell in sizes]
    return subject if subject.node or subject.caps or subject.doubts else None


def _may_be_hardware(record: Record, subject: Subject, heading: str) -> bool:
    """As against login nodes, slices of a GPU, and the share of a node that one unit buys."""
    said = (_kind_of(record), heading)
    if any(_NO_COMPUTE_NODE.search(each) and not _COMPUTE.search(each) for each in said):
        return False
    if any(re.fullmatch(r"(?i)log-?in nodes?", cell) for _, cell in record.cells):
        return False
    types = [cell for label, cell in record.about("gpus") if label.says("gres")]
    if any(SLICE.search(each) and " " not in each for each in (*types, _kind_of(record).strip())):
        return False
    is_counted = record.about("nodes") or any(e.scope == "node" for e, _ in record.cells)
    return bool(is_counted or subject.partitions or not _CHARGES.search(heading))


def _own_heading(headings: list[str]) -> str:
    """The innermost that says more than `Specifications` does."""
    return next((each for each in reversed(headings) if not _GENERAL.fullmatch(each)), headings[-1])


def _kind_of(record: Record) -> str:
    return " ".join((record.first, *(cell for _, cell in record.about("name", "node_type"))))


def _describes_nodes(record: Record, subject: Subject, fields: set[str], place: str) -> bool:
    """Cores and memory alone might as well be what some program needs."""
    if subject.is_qos or fields <= {"gpu_model"}:
        return False
    is_per_node = any(label.scope == "node" and label.topic for label, _ in record.cells)
    if subject.partitions:
        return is_per_node or bool(fields & {"count", "gpu_model"}) or not subject.caps
    if any(not label.bound for label, _ in record.about("time")):
        return False
    if len(fields) < 2:
        return (is_per_node and "hardware" in place) or bool(
            "count" in fields and record.about("node_type")
        )
    has_parts = bool("gpu_model" in fields or record.about("sockets")) or any(
        re.search("[a-z]{3}", cell, re.I) for _, cell in record.about("cpus")
    )
    has_hosts = any(label.says(r"node\w*|host\w*") for label, _ in record.about("name"))
    if fields >= {"cores", "memory_mb"} and (has_hosts or _NODES.search(place)):
        return True
    is_counted = "count" in fields or bool(record.about("node_type"))
    return (is_per_node or has_parts or is_counted) and bool(_HARDWARE.search(place) or is_counted)


def _named(record: Record, headings: list[str]) -> Subject:
    own = next((cell for _, cell in record.about("name")), record.first)
    kinds = next((cell for _, cell in record.about("node_type")), "")
    hosts = next((cell for _, cell in record.about("nodes") if re.match(r"[a-z]", cell)), "")
    clusters = [
        c for label, c in record.about("cluster") if label.says("clusters?") or not record.is_alone
    ]
    written, is_qos = _queues_of(record, own, headings)
    partitions = _names_in(written)
    models = gpu_models(" ".join(cell for _, cell in record.about("gpus")))
    names = (own, kinds, *partitions, hosts, *models[: not record.is_alone], *clusters)
    return Subject(
        name=next(filter(None, names), _own_heading(headings)),
        partitions=partitions,
        is_qos=is_qos and bool(partitions),
        is_default=bool(re.search(r"\(default\)", written, re.I)) and len(partitions) == 1,
        node_names=tuple(filter(None, re.split(r" ?, ?", kinds))),
        cluster=clusters[0] if clusters else None,
    )


def _queues_of(record: Record, own: str, headings: list[str]) -> tuple[str, bool]:
    """The text that names its partitions, and whether they are QoS."""
    has_limits = any(label.topic and is_limit(label) for label, _ in record.cells)
    mentions = _QUEUES.findall(" ".join((*headings, record.lead_in)))
    is_about_qos = bool(mentions) and mentions[-1].lower().startswith(("qos", "quality"))
    columns = [
        each for each in record.about("partition", "qos") if has_limits or each[0].topic != "qos"
    ]
    if columns and not (own and has_limits and is_about_qos):
        return columns[0][1], columns[0][0].topic == "qos"
    is_timed = any(label.bound for label, _ in record.about("time"))
    is_named = any(label.words == "name" for label, _ in record.about("name"))
    if not mentions and not (is_timed and (is_named or (own.islower() and not record.is_alone))):
        return "", False
    if own and has_limits and (record.about("name") or not record.is_alone):
        return own, is_about_qos
    return _queue_in(headings) or (own if has_limits else ""), is_about_qos


def _queue_in(headings: list[str]) -> str:
    """The name in `The short partition`, or in a heading or tab of one word under `Partitions`."""
    for number, heading in reversed(list(enumerate(headings))):
        if _GENERAL.fullmatch(heading):
            continue
        match = _NAMED_QUEUE.fullmatch(cells.without_asides(heading))
        if match and (not match[3] or any(map(_QUEUES.search, headings[:number]))):
            name = match[1] or match[2] or match[3]
            return name.lower() if name.istitle() else name
        break
    return ""


def _names_in(cell: str) -> tuple[str, ...]:
    """`short, long (default)` names two. `All others` names none."""
    text = re.sub(r"(?i) (partition|queue|qos)s?$| note:.*", "", cells.without_asides(cell))
    names = re.split(r" ?[,/|&] ?(?:and |or )?| and | or ", text)
    if len(names) == 1 and all(re.search(r"[-_]", word) for word in text.split()):
        names = text.split()
    is_clear = all(re.fullmatch(_NAME, name) and not name.isdecimal() for name in names)
    is_label = read_label(text).topic in ("partition", "qos")
    return (
        tuple(dict.fromkeys(names))
        if is_clear and not is_label and not cells.is_empty(text)
        else ()
    )
