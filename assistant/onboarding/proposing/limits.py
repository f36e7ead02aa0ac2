"""The limits of a partition, a queue or a QoS, from the cells of a record."""

import re
from collections.abc import Iterator

from assistant.onboarding.proposing import cells
from assistant.onboarding.proposing.figures import Cap, Doubt, LimitField, Per, Unclear
from assistant.onboarding.proposing.labels import Label, Scope, read_label, split_scope
from assistant.onboarding.proposing.records import Record

_FIELDS: dict[str, LimitField] = {
    "nodes": "nodes",
    "cores": "cpus",
    "cpus": "cpus",
    "gpus": "gpus",
    "memory": "memory_mb",
}
_NOUNS: dict[LimitField, str] = {
    "nodes": r"nodes?",
    "cpus": r"(?:cpu[ -])?cores?|cpus?",
    "gpus": r"(?:gres/)?gpus?",
    "memory_mb": r"mem|memory|ram",
}
_PER: dict[Scope | None, Per] = {"job": "job", "user": "user", "account": "account", "node": "node"}
_RUNNING = r"run(ning)?|concurrent\w*|active|simultaneous\w*"
_SUBMITTED = r"submi\w+|queued?|in (the )?(queue|system)"
_WAITING = r"pending|idle|eligible|accru\w+|held"
_AT_MOST = r"(?:max(?:imum|\.)?(?: of)?|up to|at most)"
_RANGE = re.compile(rf"{cells.NUMBER} ?(?:-|to|\.\.) ?({cells.NUMBER}.*)")
_TIME_WORDS = r"(?:wall ?|run ?)?time(?: limit)?|wall(?: ?clock)?"
_SCOPE = r"(?:\b(?:per|each)[ -]|/ ?)(?:job|user|node|account|group|project)\b"


def is_limit(label: Label) -> bool:
    """As against hardware."""
    return (
        label.topic in ("time", "jobs", "resources")
        or bool(label.bound)
        or label.scope in ("job", "user", "account")
    )


def read_caps(record: Record, limits: list[tuple[Label, str]]) -> tuple[list[Cap], list[Doubt]]:
    caps: dict[Cap, tuple[Label, str]] = {}
    doubts = []
    for label, cell in limits:
        try:
            caps |= dict.fromkeys(list(_caps(record, label, cell)), (label, cell))
        except Unclear as unclear:
            doubts.append(Doubt(label.text, cell, str(unclear)))
    clear = []
    for cap, (label, cell) in caps.items():
        if sum((cap.field, cap.per) == (other.field, other.per) for other in caps) > 1:
            doubts.append(Doubt(label.text, cell, "Another cell says otherwise. Which holds?"))
        else:
            clear.append(cap)
    return clear, doubts


def _caps(record: Record, label: Label, cell: str) -> Iterator[Cap]:
    scope = label.scope or _scope_of_table(record)
    if label.topic == "time":
        yield from _times(label, cell)
    elif label.bound == "default" or label.scope in ("core", "gpu", "socket"):
        return
    elif label.topic == "jobs":
        yield from _jobs(label, cell, scope)
    elif scope == "gpu" and label.topic not in ("nodes", "gpus"):
        raise Unclear("For a job, or for each of its GPUs?")
    elif label.topic == "resources":
        if label.bound or label.scope or label.says("tres"):
            yield from _amounts(label, cell, scope)
    elif field := _FIELDS.get(label.topic or ""):
        if label.says("available") and not label.scope:
            raise Unclear("For a job, or what the nodes have?")
        yield from _amount(field, label, cell, scope)


def _scope_of_table(record: Record) -> Scope | None:
    """A heading or the sentence before it may say `per user` once for all columns."""
    caps_gpus = any(label.bound for label, _ in record.about("gpus"))
    if re.search(r"(?i)\b(per|each) (\w+ )?gpu\b", record.lead_in) and not caps_gpus:
        return "gpu"
    for text in (
        record.lead_in.rpartition(". ")[2],
        *(*record.block.headings, *record.block.labels)[-1:],
    ):
        said = {split_scope(each)[0] for each in re.findall(_SCOPE, text.lower())}
        if len(said) == 1 and said != {"node"}:
            return said.pop()
    return None


def _per(scope: Scope | None) -> Per:
    """A cap that names no scope bounds one job, even if it is a user's or an account's."""
    if scope == "total":
        raise Unclear("For a job, a user, or everybody together?")
    return _PER.get(scope, "job")


def _times(label: Label, cell: str) -> Iterator[Cap]:
    if label.bound == "both" and label.says("default$"):
        cell = re.sub(r" \((\d[^()]*)\)$", r" / \1", cell)
    marked = re.findall(
        r"(?i)\b(default|max)\w*\.?:? (\d.*?)(?=[ ,;/(]+(?:default|max)|\)?$)", cell
    )
    if len(marked) == 2:
        for word, time in marked:
            yield from _times(read_label(f"{word} time {label.unit}"), time)
        return
    if before := re.fullmatch(r"(.+) \(default:? (\d[^()]*)\)", cell, re.I):
        yield from _times(read_label(f"default time {label.unit}"), before[2])
    times = cells.read_times_min(cell, label.unit)
    is_pair = label.bound == "both" or re.search(r"\w ?(-|to) ?\d+ ?[a-z]", cell)
    if len(times) == 2 and is_pair:
        if label.says("def(ault)?") and min(times) == times[0 if label.says("def.*max.*") else 1]:
            yield Cap("default_time_min", min(times))
        yield Cap("time_min", max(times))
    elif times[1:] or (times and label.bound == "both"):
        raise Unclear(cells.SEVERAL)
    elif times and not re.match(r">|≥|more|over|at least|min", cell, re.I):
        is_default = label.bound == "default" or (
            not label.bound and re.search(r"(?i)^default|default\)?$", cell)
        )
        yield Cap("default_time_min" if is_default else "time_min", times[0])


def _jobs(label: Label, cell: str, scope: Scope | None) -> Iterator[Cap]:
    per: Per = "account" if _per(scope) == "account" else "user"
    if both := re.fullmatch(rf"({cells.NUMBER}) \(([1-9]\d*) running\)", cell):
        yield Cap("submitted_jobs", cells.number(both[1]), per)
        yield Cap("running_jobs", cells.number(both[2]), per)
        return
    if re.search(rf"\d (jobs? )?({_RUNNING}|{_SUBMITTED})", cell):
        yield from _amounts(label, re.sub(r" ?/ ?(?=\d)", ", ", cell), per)
        return
    is_running, is_submitted = label.says(_RUNNING), label.says(_SUBMITTED)
    pair = re.fullmatch(r"([1-9]\d{0,6}) ?/ ?([1-9]\d{0,6})", cell)
    if pair and is_running and is_submitted:
        low, high = sorted(map(int, pair.groups()))
        yield from (Cap("running_jobs", low, per), Cap("submitted_jobs", high, per))
        return
    own, text = split_scope(cell.lower())
    if not (count := cells.read_count(text, "jobs?")):
        return
    per = "account" if own == "account" else per
    is_cap = label.bound or label.scope or own
    if is_submitted and not (is_running and not label.says(r"submi\w+|queued|pending")):
        yield Cap("submitted_jobs", count, per)
    elif is_running or (is_cap and not label.says(_WAITING)):
        yield Cap("running_jobs", count, per)  # a cap on submitted jobs bounds running ones too
    else:
        raise Unclear("Running jobs, or submitted ones?")


def _amount(field: LimitField, label: Label, cell: str, scope: Scope | None) -> Iterator[Cap]:
    own, text = split_scope(cell.lower())
    if own in ("core", "gpu", "socket"):
        return
    if own and re.search(_SCOPE, text):  # as in `4 per job, 16 per user`
        for part in re.findall(rf"\d[^/]*?{_SCOPE}", cell.lower()):
            yield from _amount(field, label, part, scope)
        return
    if span := _RANGE.fullmatch(text) or (
        label.bound == "both" and re.match(r"\d+ ?/ ?(.*)", text)
    ):
        text = span[1]
    text = text.replace("()", "")
    if field == "memory_mb":
        value = cells.read_size_mb(text, label.unit)
    else:
        value = cells.read_count(text, _NOUNS[field])
    if value:
        yield Cap(field, value, _per(own or scope))


def _amounts(label: Label, cell: str, scope: Scope | None) -> Iterator[Cap]:
    """`cpu=64,mem=1T`, or `2 nodes per user; 8 GPUs; 1 day`."""
    parts = re.split(
        r"(?<!\d),|,(?!\d{3}\b)|;|(?<!max)\.(?!\d)| [-+] | and |(?<=\w) (?=[a-z/]+=)",
        cells.without_asides(cell).lower(),
    )
    scoped = [split_scope(part)[0] for part in parts if not _timed(part)]
    last = scoped[-1] if scoped and len(re.findall(_SCOPE, cell.lower())) == 1 else None
    found: list[Cap] = []
    for part in parts:
        own, text = split_scope(part.replace("gres/", ""))
        text = re.sub(rf"^\W*{_AT_MOST}? ?| (max(imum)?|total)$", "", text.strip())
        text = span[1] if (span := _RANGE.fullmatch(text)) else text
        own = own or last or scope
        if timed := _timed(part):
            found += _times(read_label(f"{'default' * ('default' in part)} time"), timed)
        elif own not in ("core", "gpu", "socket", "total"):
            found += _named_amount(text, _per(own))
    if not found and re.search(r"\d", cell):
        raise Unclear("Which limits does it set?")
    yield from found


def _timed(part: str) -> str:
    """The length of time in `4h max` or `default walltime of 2 days`, and in nothing longer."""
    words = rf"(?:(?:default|{_AT_MOST}|{_TIME_WORDS}|of|is)[ :=]*)*"
    time = r"\d+ ?(?:weeks?|days?|d|hours?|hrs?|h|minutes?|mins?)|[\d-]+:\d\d:\d\d"
    match = re.fullmatch(rf"{words}(?P<time>{time}) ?{words}", part.strip(" -"))
    return match["time"] if match else ""


def _named_amount(text: str, per: Per) -> Iterator[Cap]:
    kind = rf"{_RUNNING}|{_SUBMITTED}"
    if jobs := re.fullmatch(rf"([1-9]\d{{0,6}})(?: (?:jobs?|{kind})){{1,2}}", text):
        is_submitted = re.search(_SUBMITTED, text)
        if per != "node":
            owner: Per = "account" if per == "account" else "user"
            yield Cap("submitted_jobs" if is_submitted else "running_jobs", int(jobs[1]), owner)
    for field, noun in _NOUNS.items():
        amount = cells.SIZE if field == "memory_mb" else cells.NUMBER
        named = f"(?: (?:of )?(?:{noun})){'?' * (field == 'memory_mb')}"
        pattern = rf"(?:{noun}) ?[=:] ?(?P<a>{amount})|(?P<b>{amount}){named}"
        if match := re.fullmatch(pattern, text, re.I):
            figure = match["a"] or match["b"]
            value = cells.read_size_mb(figure) if field == "memory_mb" else cells.number(figure)
            yield from [Cap(field, value, per)] if value else []
