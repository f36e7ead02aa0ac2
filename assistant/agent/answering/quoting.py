"""An answer in the sources' own words: the line that answers, what it introduces, and its place."""

from collections.abc import Iterable, Sequence

from assistant.agent.answering import bars
from assistant.agent.answering.grounding import stems_of
from assistant.agent.answering.reading import Finding
from assistant.agent.reply import Source
from assistant.agent.turn import Turn
from assistant.search.passage import ADDED, Hit
from assistant.text import printable
from assistant.wording import listed

MAX_WORDS = 118
"""Of an answer, code blocks aside."""
MAX_QUOTES = 2
"""And one more for a further cluster."""
MIN_ROOM = 45


def quoted(turn: Turn, found: Sequence[Finding], room: int = MAX_WORDS) -> list[tuple[str, Hit]]:
    """Those that add something, each under its label. The first is given whatever its length."""
    shown = _distinct(found)
    quotes: list[tuple[str, Hit]] = []
    for number, finding in enumerate(shown):
        label = _label(turn, finding.hit)
        spare = room - words_in(label) - MIN_ROOM * len(shown[number + 1 :])
        text = printable(_around_the_answer(finding, spare))
        text = f"{label}\n{_as_quote(text)}" if label else text
        if not quotes or words_in(text) <= room:
            quotes.append((text, finding.hit))
            room -= words_in(text)
    return quotes


def sources_of_hits(hits: Iterable[Hit]) -> tuple[Source, ...]:
    return distinct_sources(
        Source(title=hit.title, page=hit.page, url=hit.url, heading=next(iter(hit.headings), None))
        for hit in hits
    )


def distinct_sources(sources: Iterable[Source]) -> tuple[Source, ...]:
    by_address: dict[str | None, Source] = {}
    for source in sources:
        by_address.setdefault(source.url or source.page, source)
    return tuple(by_address.values())


def words_in(markdown: str) -> int:
    """Code blocks aside."""
    return len(" ".join(markdown.split("```")[::2]).split())


def _distinct(found: Sequence[Finding]) -> list[Finding]:
    """What is said of another cluster comes next. Outdated pages give way to current ones."""
    best = found[0]
    rest = [f for f in found[1:] if f.hit.standing in ("current", best.hit.standing)]
    rest = [f for f in rest if f.hit.imported or f.answers >= min(bars.SURE, best.answers)]
    rest.sort(key=lambda f: not (best.hit.clusters and {*f.hit.clusters} - {*best.hit.clusters}))
    kept = [best]
    for finding in rest:
        is_new = not any(stems_of(finding.quote) <= stems_of(each.quote) for each in kept)
        named = {name for each in kept for name in each.hit.clusters}
        adds_cluster = bool(named and {*finding.hit.clusters} - named)
        if is_new and len(kept) < MAX_QUOTES + adds_cluster:
            kept.append(finding)
    return kept


def _label(turn: Turn, hit: Hit) -> str:
    """Imported text can mislead without its cluster and the heading that it stands under."""
    if hit.page.startswith(ADDED):
        return turn.gettext("From the staff, on “{title}”:", title=hit.title)
    if not hit.imported:
        return ""
    place = printable(hit.short_path.replace(" > ", ", ")).rstrip(":")
    if any(name.lower() not in place.lower() for name in hit.clusters):
        place = turn.gettext("On {clusters}: {place}", clusters=listed(hit.clusters), place=place)
    return {
        "current": f"{place}:",
        "deprecated": turn.gettext("{place} (marked as outdated):", place=place),
        "retired": turn.gettext("{place} (retired):", place=place),
        "personal": turn.gettext("{place} (a person's own page, not policy):", place=place),
    }[hit.standing]


def _around_the_answer(finding: Finding, room: int) -> str:
    """The answering part with what introduces it or follows its colon, then what else fits."""
    parts = finding.parts
    start, end = finding.at, finding.at + 1
    start -= start > 0 and parts[start].startswith("```")
    while end < len(parts) and (parts[end - 1].rstrip().endswith(":") or "```" in parts[end]):
        end += 1

    def fits(first: int, last: int) -> bool:
        return words_in(_as_quote("".join(parts[first:last]))) <= room

    while end < len(parts) and fits(start, end + 1):
        end += 1
    while start > 0 and fits(start - 1, end):
        start -= 1
    return "".join(parts[start:end]).strip()


def _as_quote(text: str) -> str:
    lines, in_code = [], False
    for line in text.split("\n"):
        is_fence = line.lstrip().startswith("```")
        lines.append(line if in_code or is_fence or not line else f"> {line}")
        in_code ^= is_fence
    return "\n".join(lines)
