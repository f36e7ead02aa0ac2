"""What the label of a column or a row says that its cells hold."""

import functools
import re
from typing import Literal, NamedTuple

Topic = Literal[
    "partition",
    "qos",
    "cluster",
    "name",
    "node_type",
    "time",
    "jobs",
    "resources",
    "description",
    "nodes",
    "sockets",
    "cores",
    "cpus",
    "memory",
    "gpus",
    "gpu_memory",
]
Scope = Literal["job", "user", "account", "node", "socket", "core", "gpu", "total"]
NAMING: tuple[Topic, ...] = ("partition", "qos", "cluster", "name", "node_type")
MAX_LABEL_WORDS = 10

_SPELLINGS = (
    (r"`?--[^`\s)]*`?|https?://\S+|\[\^?\w\]|\(s\)", " "),
    (r"\b([CG]PU|QoS|[MGT]iB)(s?)\b", lambda match: match[0].lower()),
    (r"(?<=[a-zS])PU\b", " per user"),
    (r"(?<=[a-zS])PJ\b", " per job"),
    (r"(?<=[a-zS])PA\b", " per account"),
    (r"(?<=[a-z])(?=[A-Z][a-z]|[CG]PU|TRES)|(?<=TRES)(?=P)|(?<=[CG]PUs)(?=P)", " "),
    (r"#|^N[or]\.$", " number "),
    (r"^cpu ?/ ?gpu$", "cpu gpu"),
    (r"(?i)/ ?(?=(node|job|user|person|account|group|project|core|cpu|gpu|socket)\b)", " per "),
    (r"(?i)(?<=limit) ?/ ?(?=partition)", " per "),
    (r"[^\w/]+|_", " "),
)
_OTHER = re.compile(
    r"\b(disks?|diskspace|storage|scratch|te?mp\w*|ssds?|nvme|drives?|swap|bandwidth|bw|cache|l[123]"
    r"|price|cost|billing|charge|rate|weight|prio\w*|\w*flops?|speed|clock speed|frequency|[gm]hz"
    r"|year|network|interconnect|cuda|tensor|numa|recommended|typical|average|array|grace|used"
    r"|idle|free|features?|constraints?|flags?|commands?|driver|capability|power|channels?|slices?"
    r"|shards?|mig|vcpus?|logical|login|head|(core|cpu|gpu|node) (hours?|minutes|mins?|time)"
    r"|tasks?|ranks|blades?|racks?|chassis|wait\w*|start|end|elapsed|ratio|bundle|interactive"
    r"|(memory|ram) type|(cpu|gpu|node|core|memory) jobs|necessary"
    r"|optimal|example|preempt\w*|exempt|factor|service units?|equivalen\w+|fraction)\b"
)
_TOPICS: tuple[tuple[Topic, str], ...] = (
    ("cluster", r"^(hpc )?(cluster|system|machine|supercomputer)s?( name)?$"),
    (
        "partition",
        r"^((slurm|lsf|job|batch) )?(partition|queue)s?( (names?|queue|partition|qos|type))*$",
    ),
    ("qos", r"^(slurm |job )?(qos|quality of service)( (names?|level))?$"),
    (
        "node_type",
        r"^(node|hardware) ?(types?|class|kind|category|group|flavou?r)$|^type of nodes?$",
    ),
    ("name", r"^(node |host ?)?names?$|^(node ?list|node range|node ids?|hosts?|type|node)$"),
    (
        "time",
        r"\bwall|\b(run ?)?time(limit)?\b|\bduration\b|\b(job length|run ?limit)\b"
        r"|^max\w* (hours|days)$",
    ),
    ("gpu_memory", r"\bvram\b|\b(gpu|video|device|card|accelerator) (mem\w*|ram|hbm\w*)\b"),
    ("memory", r"\b(mem|memory|d?ram)\b"),
    ("gpus", r"\b(gpus?|accelerators?|gres|graphics|co ?processors?)\b|^cards$"),
    ("cores", r"\bcores?\b|^(max\w* )?(job )?slots$"),
    ("sockets", r"\bsockets?\b"),
    ("cpus", r"\b(cpus?|processors?|procs)\b|^(compute|architecture)$"),
    (
        "nodes",
        r"\bnodes?\b|^(count(( and)? type)?|qty|quantity|number|amount|how many"
        r"|(number (of )?)?(servers|hosts|machines))$",
    ),
    ("jobs", r"\bjobs\b|\bsubmi|\bjob (limit|count)\b|^max\w* (job$|running|queued)"),
    ("description", r"^(description|resources|details|spec\w*|config\w*|hardware( \w+)?)$"),
    (
        "resources",
        r"\b(resources?|tres|limits?|limitations|quotas?|job size|max\w* (size|hardware))\b",
    ),
)
_SCOPES: tuple[tuple[Scope, str], ...] = (
    ("user", r"user|person|researcher"),
    ("account", r"account|group|project|lab|allocation|pi"),
    ("job", r"job"),
    ("node", r"(compute |cpu |gpu )?node|host|server"),
    ("socket", r"socket|processor"),
    ("core", r"core|cpu( core)?|task|thread"),
    ("gpu", r"(reserved )?gpu|card|device"),
)
_UNITS = re.compile(r"\b([mgt]i?b|hours?|hrs?|h|days?|minutes|mins|d+ hh?( mm)?|hh? mm)\b")


class Label(NamedTuple):
    text: str
    words: str
    """In lower case, without marks, and with `per` for a slash."""
    topic: Topic | None = None
    scope: Scope | None = None
    bound: Literal["max", "default", "both"] | None = None
    """`both`: a cell has the default or the least first, and then the most."""
    unit: str = ""

    def says(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.words))


@functools.lru_cache(maxsize=4096)
def read_label(text: str) -> Label:
    words = text[:200]
    for pattern, spelling in _SPELLINGS:
        words = re.sub(pattern, spelling, words)
    words = " ".join(words.lower().replace("/", " ").split())
    plain = Label(text, words)
    is_max = plain.says(r"max\w*|limits?|timelimit|caps?|quotas?|allowed|up to|job size")
    is_low = plain.says(r"def(ault)?|^min|minimum|(nodes?|time|gpus?|cores?) min")
    if len(words.split()) > MAX_LABEL_WORDS or _OTHER.search(words) or words[:1].isdigit():
        return plain
    if is_low and not plain.says(r"max\w*|def(ault)?"):
        return plain
    scope, rest = split_scope(words)
    topic = next((each for each, pattern in _TOPICS if re.search(pattern, rest)), None)
    if topic in NAMING and scope:
        topic = None
    if topic == "memory" and scope == "gpu" and not is_max and not plain.says("cpu|system|host"):
        topic = "gpu_memory"
    if plain.says("threads?") and not plain.says(r"cores\b.*\bthreads?|threads? cores"):
        topic = None
    if topic == "description" and scope and scope != "node":
        topic = "resources"
    if topic == "nodes" and plain.says(r"node (spec\w*|config\w*|description|details)"):
        topic = "description"
    if topic in ("cpus", "gpus") and re.search(r"\b[cg]pu (nodes|node count)\b", rest):
        topic = "nodes"
    if topic == "jobs" and scope == "total" and plain.says("in (the )?queue"):
        scope = None  # submitted ones
    if topic in ("cores", "sockets") and scope == "core":
        scope = "socket"
    bound: Literal["max", "default", "both"] | None = "max" if is_max else None
    if topic == "nodes" and not scope and plain.says("available"):
        bound = None  # the size of a partition
    if is_low:
        has_aside = topic == "time" and re.search(r"(?i)limit.*\(default\)", text)
        bound = "both" if plain.says(r"max\w*") or has_aside else "default"
    unit = _UNITS.search(words)
    return Label(text, words, topic, scope, bound, unit[0] if unit else "")


def split_scope(words: str) -> tuple[Scope | None, str]:
    """What a text's figures count for, as in `per user`, and the text without that."""
    found = [
        (scope, match)
        for scope, noun in _SCOPES
        if (match := re.search(rf"(?:\b(?:per|each|for an?|by an?)[ -]|/ ?)(?:{noun})\b", words))
    ]
    if found:
        scope, match = found[0]
        return scope, " ".join(f"{words[: match.start()]} {words[match.end() :]}".split())
    if owner := re.search(r"\b(user|group|grp|account|project)\b", words):
        return "user" if owner[1] == "user" else "account", words
    if re.search(r"\b(total|aggregate|overall|(per|in) (the )?(partition|queue|cluster))\b", words):
        return "total", words
    return None, words
