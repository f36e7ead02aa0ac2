"""Processors and GPUs as a cell describes them: `2 x 64-core EPYC`, `4x A100 80GB`."""

import re
from typing import NamedTuple

from assistant.onboarding.proposing.cells import SIZE, size_mb, with_digits
from assistant.onboarding.proposing.figures import Unclear

_MODEL = re.compile(
    r"(?<![a-z\d])(?:rtx[ _-]?(?:pro[ _-]?)?a?\d{4}(?:[ _-]?(?:ti|ada))?"
    r"|(?:gtx[ _-]?)?[1-5]0[6-9]0[ _-]?ti"
    r"|gtx[ _-]?\d{3,4}|titan[ _-]?(?:rtx|xp?|v)|g[hb] ?[1-3]00|[abh][1-3]00|[pv]100s?|[ah]800"
    r"|(?<=geforce )[1-5]0[6-9]0"
    r"|a[2-6]000|a(?:2|1[06]|[34]0)|l40?s?|t4|k[248]0[mx]?"
    r"|p(?:40?|[2-6]000)|m[146]0|mi[ -]?\d{2,3}[ax]?"
    r"|max[ -]1[15][05]0|gaudi ?\d?)(?![a-z\d])",
    re.I,
)
SLICE = re.compile(r"\dg\.\d+gb", re.I)
_FIRST = r"\[?(\d{1,2}) ?(?:x\]? ?|-? ?sockets?\b| (?=[a-z]|\d+-core))"
_VENDOR = "(?:nvidia|amd|intel|tesla|quadro|geforce|instinct|ampere|volta|hopper|hgx|sxm\\d?)"
_LARGE_MODELS = re.compile(r"[HB][23]00|MI[23]|MAX|GAUDI")
_MOST_MB, _MOST_OF_LARGE_MB = 96 * 1024, 300 * 1024


class Processors(NamedTuple):
    sockets: int | None = None
    cores_each: int | None = None
    cores_in_all: int | None = None
    cores_of_either: int | None = None
    """Where the cell does not say whether they are a socket's or the node's."""


class Gpus(NamedTuple):
    model: str | None = None
    in_node: int | None = None
    memory_mb: int | None = None


def read_processors(cell: str) -> Processors:
    text = with_digits(cell).lower()
    counts = re.findall(r"(?<![\w.-])(\d{1,2}) ?x(?![a-z]{2})|\bx ?(\d)\b(?![.-])", text)
    counts += re.findall(r"(?<![\w.-])(\d)[ -]sockets?\b", text)
    text = re.sub(r"\btotal (?:of )?(\d+ cores)", r"\1 total", text)
    first = re.match(rf"{_FIRST}(?!cores?\b)", text)
    if len({"".join(each) for each in counts}) > 1:
        raise Unclear("Which processors does a node have?")
    sockets = int(first[1]) if first else int("".join(counts[0])) if counts else None
    found: dict[str, set[int]] = {"each": set(), "all": set(), "either": set()}
    pattern = r"(?:(x ?)|(?<![\w.]))(\d{1,3})(-? ?(?:physical |cpu )?cores?\b|c\b)([^,;()]{0,20})"
    for times, count, noun, after in re.findall(pattern, text):
        if re.match(r" ?(total|in total|(/|per) ?node)", after):
            found["all"].add(int(count))
        elif times or noun[-1] != "s" or re.match(r" ?(each|(/|per) ?(cpu|sock|proc))", after):
            found["each"].add(int(count))
        else:
            found["either"].add(int(count))
    if any(len(values) > 1 for values in found.values()):
        raise Unclear("Which processors does a node have?")
    return Processors(sockets, *(min(values, default=None) for values in found.values()))


def before_and_from_gpus(cell: str) -> tuple[str, str]:
    """The halves of `2x 32-core EPYC + 4x NVIDIA A100`."""
    start = re.search(
        rf"(?i)(?:(?<![\w.-])\d{{1,2}} ?x? ?)?(?:{_VENDOR} )*(?:{_MODEL.pattern})", cell
    )
    return (cell[: start.start()], cell[start.start() :]) if start else (cell, "")


def gpu_models(cell: str) -> list[str]:
    spelt = (re.sub(r"[ _-]", "", match[0].upper()) for match in _MODEL.finditer(cell))
    spaced = (re.sub(r"^(RTXPRO|RTX|GTX|TITAN|MAX)(?=.)", r"\1 ", each) for each in spelt)
    return list(dict.fromkeys(re.sub(r"(?<=\d)(TI|ADA)$|(?<=RTX)PRO", _word, s) for s in spaced))


def _word(match: re.Match[str]) -> str:
    return f" {match[0].capitalize()}"


def read_gpus(cell: str) -> Gpus:
    text = re.sub(r"(?<=\d)x(?=[a-zA-Z]{1,4}\d)", " x ", with_digits(cell))
    models = gpu_models(text)
    if len(models) > 1:
        raise Unclear("Which GPUs does a node have?")
    if SLICE.search(text):
        raise Unclear("Whole GPUs, or slices?")
    sizes = {
        size_mb(*each) for each in re.findall(SIZE, _MODEL.sub(" ", text).replace("_", " "), re.I)
    }
    rest = re.sub(SIZE, "", _MODEL.sub("@", text), flags=re.I).lower()
    patterns = (
        rf"^{_FIRST}(?!nodes?\b)",
        rf"\bwith (\d{{1,2}}) (?:{_VENDOR} )*@",
        r"(?<![\w.])(\d{1,2}) ?x\b",
        r"(?:\bx ?|@ ?:|gpu:)(\d{1,2})\b(?![.-])",
        r"^\(?(\d{1,2})\)? ?@|@[^@\d]{0,12}\((\d{1,2})\)",
        r"(?<![\w.])(\d{1,2}) (?:gpus? |cards? )?(?:per|/) ?node",
    )
    counts = {int("".join(each)) for pattern in patterns for each in re.findall(pattern, rest)}
    if beside := re.search(rf"(?<![\w.-])(\d{{1,2}}) ?x\]? ?(?:{_VENDOR} )*@", rest):
        counts = {int(beside[1])} if rest.count("@") == 1 or len(counts) == 1 else set()
    if len(counts) > 1 or re.search(r"^\d+ ?(?:or|to|[-/,]) ?\d", rest):
        counts = set()
    is_summed = bool(re.search(r"total|aggregate|combined", rest))
    return Gpus(
        models[0] if models else None,
        None if is_summed else min(counts, default=None),
        sizes.pop() if len(sizes) == 1 and not is_summed else None,
    )


def fits_one_gpu(memory_mb: int, model: str) -> bool:
    is_large = not model or _LARGE_MODELS.search(model.upper())
    return 1024 <= memory_mb <= (_MOST_OF_LARGE_MB if is_large else _MOST_MB)
