"""Counts, sizes and times as the cells of a table write them."""

import re

from assistant.errors import BatchmateError
from assistant.jobs.units import parse_duration_min, parse_size_mb, parse_slurm_time_min
from assistant.onboarding.proposing.figures import Unclear

MAX_CELL_CHARS = 300
MAX_TIME_MIN = 366 * 1440
SEVERAL = "Which of its figures holds?"
NUMBER = r"(?<![\w.])(?:\d{1,3}(?:,\d{3}){1,2}(?!\d)|\d{1,9})"
SIZE = rf"({NUMBER}(?:\.\d{{1,3}})?) ?-?([MGT])(?:i?B|Bytes?|o|i)?\b(?!/s|ps| ?/ ?s\b)"

_WORDS = "one two three four five six seven eight nine ten".split()
_COUNTS = {word: number for number, word in enumerate(_WORDS, 1)} | {
    "single": 1,
    "dual": 2,
    "quad": 4,
}
_MARKS = re.compile(
    r"\(https?://[^\s)]*\)|`_|\[\^?\w{1,2}(?<!\dx)\]_?|\(\*+\)|\^\w+\^?|[`*†‡§¹²³⁴⁵®™\\]|\((?:R|TM)\)"
)
_NOTHING = re.compile(r"[\W_]*|0|n/?a|no(ne| limits?)?|unlimited|infinite|inf|tb[ad]", re.I)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_UNIT = r"(?:weeks?|days?|d|hours?|hrs?|h|minutes?|mins?|m)\b"
_TIME = re.compile(
    rf"\d+-\d+:\d\d(?::\d\d)?|\d+:\d\d:\d\d|\d+-00?\b"
    r"|(?:\d+(?:\.\d+)? ?-?(?:d|days?),? ?)?"
    rf"(?:\d+ ?(?:h|hours?|hrs?) (?=\d+ ?m))?\d+(?:\.\d+)? ?-?{_UNIT}",
    re.I,
)


def tidy(cell: str) -> str:
    """Without markup and footnote marks, and with digits for the words of small numbers."""
    text = _MARKS.sub("", cell[:MAX_CELL_CHARS]).translate(str.maketrans("×–—‑", "x---"))
    return " ".join(re.sub(r"(?<=\d)--(?=\d)", "-", text).split())


def with_digits(text: str) -> str:
    return re.sub(rf"(?i)\b({'|'.join(_COUNTS)})\b", lambda m: str(_COUNTS.get(m[0].lower())), text)


def is_empty(cell: str) -> bool:
    """Whether it says that there is none, or no limit."""
    return bool(_NOTHING.fullmatch(without_asides(cell) or cell))


def without_asides(text: str) -> str:
    return " ".join(_ASIDE.sub(" ", text).split())


def number(text: str) -> int:
    return int(text.replace(",", ""))


def read_count(cell: str, noun: str = "") -> int | None:
    """`12`, `12 nodes` or `12 (2 reserved)`. None for a cell that is no count at all."""
    text = without_asides(cell)
    text = re.sub(r"; \D*$|^[\d +]+= ?", "", text)  # a remark after it, or the terms of its sum
    pattern = rf"(?:up to |max\w*\.? ?[=:]? ?|<= ?|≤ ?)?({NUMBER}) ?(?:x|(?:{noun}))?\.?"
    if match := re.fullmatch(pattern, text, re.I):
        return number(match[1]) or None
    if re.match(rf"[~>]? ?{NUMBER}\b", text):
        raise Unclear(SEVERAL)
    return None


def size_mb(amount: str, unit: str) -> int:
    return parse_size_mb(f"{amount}{unit[0]}")


def read_size_mb(cell: str, unit: str = "") -> int | None:
    """The one size in a cell, beside asides and shares for a core. `unit` is its label's."""
    text = without_asides(cell) or cell
    text = re.sub(rf"{SIZE}(?: \w+)? ?(?:/|per) ?(?:cpu|core)\b", "", text, flags=re.I).strip()
    text = re.sub(rf"(?i)(?<=[bo])[,;/ ]+{SIZE} (?:usable|available|allocatable)\b.*", "", text)
    if bare := re.fullmatch(rf"({NUMBER}(?:\.\d{{1,3}})?)(?: (?:G|LP)?(?:DDR|HBM).*)?", text):
        if not unit.endswith("b"):
            raise Unclear("In which unit?")
        return size_mb(bare[1], unit) or None
    text = re.sub(r",? \d{1,2} ?x ?\d+ ?GB.*", "", text)  # its modules
    sizes = list(re.finditer(SIZE, text, re.I))
    if not sizes and not re.match(NUMBER, text):
        return None
    if not sizes or re.search(r"(?<![\w.-])\d", text[: sizes[0].start()]):
        raise Unclear(SEVERAL)
    first, *others = (size_mb(each[1], each[2]) for each in sizes)
    if any(abs(other - first) > first / 40 for other in others):  # unless it is in another unit
        raise Unclear(SEVERAL)
    return first or None


def read_times_min(cell: str, unit: str = "") -> list[int]:
    """Each length of time in a cell, in its order. One in brackets must say the same."""
    text = with_digits(without_asides(cell) or cell)
    text = re.sub(r"^\d{1,3} (?:-|to) (?=\d+ ?[a-z])", "", text)  # the 0 of `0 - 48 hours`
    text = re.sub(r"(?<=\d[dh])(?=\d+[hm])", " ", text)
    text = re.sub(r"(?i)(\d) days?,? (?=\d\d?:\d\d:)", r"\1-", text)
    if pair := re.fullmatch(r"([\d.:]+) ?/ ?([\d.:]+)", text):
        return [time for each in pair.groups() for time in read_times_min(each, unit)]
    if re.fullmatch(r"\d{1,6}(\.\d+)?|\d{1,4}:\d\d", text):
        if not unit or unit.endswith("b") or (":" in text) != unit.endswith("h mm"):
            raise Unclear("In which unit?")
        return [_minutes(text if ":" in text else f"{text} {unit}")]
    times = [_minutes(each) for each in _TIME.findall(text)]
    if re.search(r"\d", _TIME.sub("", text)):
        raise Unclear(SEVERAL)
    asides = {_minutes(each) for aside in _ASIDE.findall(cell) for each in _TIME.findall(aside)}
    if len(times) == 1 and asides - set(times) and "default" not in cell.lower():
        raise Unclear(SEVERAL)
    return times


def _minutes(text: str) -> int:
    try:
        is_slurms = re.fullmatch(r"\d+-[\d:]+", text)
        time_min = parse_slurm_time_min(text) if is_slurms else parse_duration_min(text)
    except BatchmateError:
        raise Unclear("How long is that?") from None
    if not 0 < time_min <= MAX_TIME_MIN:
        raise Unclear("Is there a limit?")
    return time_min
