"""A report as plain text."""

from collections.abc import Iterator, Sequence

from assistant.slack.report import wording
from assistant.slack.report.results import Exchange, Report

MAX_ROWS = 10
MAX_EXAMPLES = 3
MAX_LINE_CHARS = 150
_LEVELS = "▁▂▃▄▅▆▇█"


def describe(report: Report, with_trends: bool) -> str:
    """`with_trends` needs an output that can show block characters."""
    sections = [_totals(report)]
    if report.asked:
        sections += [_periods(report), _topics(report, with_trends), _gaps(report)]
    sections += [_causes(report, with_trends), _contradictions(report)]
    return "\n\n".join(map("\n".join, sections))


def describe_answers(exchanges: list[Exchange]) -> str:
    blocks = ("\n".join(_exchange(each)) for each in exchanges)
    return "\n\n".join(blocks) or "No answer was given in a channel in that time."


def _totals(report: Report) -> Iterator[str]:
    if not report.asked:
        yield f"Nobody has asked the Slack bot anything in {wording.last_days(report)}."
        return
    yield f"In {wording.last_days(report)}"
    yield f"  People:    {report.people}"
    yield f"  Questions: {report.asked}"
    yield f"  Private:   {report.private}, which are only counted"
    yield f"  Answered:  {report.answered} ({wording.share(report.answered, report.asked)})"
    yield f"  Outcomes:  {', '.join(f'{n} {name}' for name, n in report.outcomes.items())}"
    yield f"  Ratings:   {report.helpful} helpful, {report.not_helpful} not helpful"


def _periods(report: Report) -> Iterator[str]:
    yield f"{f'By {report.unit}':12}  Asked  Answered"
    for period in report.periods:
        if period.asked:
            share = wording.share(period.answered, period.asked)
            yield f"  {period.start}  {period.asked:5}  {share:>8}"


def _topics(report: Report, with_trends: bool) -> Iterator[str]:
    yield "Commonest topics"
    for topic in report.topics[:MAX_ROWS]:
        badly = f" ({topic.went_badly} went badly)" if topic.went_badly else ""
        name = wording.topic_name(topic, report)
        yield _row(topic.asked, topic.by_period * with_trends, name + badly)
    yield from _more(report.topics, wording.topics_note(report))


def _gaps(report: Report) -> Iterator[str]:
    if not report.to_do:
        yield "No question from a channel is left for the docs."
    for number, (heading, _, gaps) in enumerate(wording.gap_sections(report)):
        yield "\n" * bool(number) + heading
        for gap in gaps[:MAX_ROWS]:
            name = _line(wording.topic_name(gap, report))
            place = gap.url or _line(gap.page or "")
            yield f"  {name} ({len(gap.questions)}) {place}".rstrip()
            most = MAX_ROWS if gap.basis == "other" else MAX_EXAMPLES
            for asked in wording.distinct(gap.questions)[:most]:
                yield f"    - {_line(asked.question)} [{asked.outcome}]"
        yield from _more(gaps)


def _causes(report: Report, with_trends: bool) -> Iterator[str]:
    yield "Commonest causes of failure"
    for cause in report.causes[:MAX_ROWS]:
        text = f"{cause.title} ({wording.people(cause.people)})"
        yield _row(cause.failures, cause.by_period * with_trends, text)
    yield from _more(report.causes, wording.causes_note(report))


def _contradictions(report: Report) -> Iterator[str]:
    yield "Pages that contradict the scheduler"
    for each in report.scheduler.contradictions[:MAX_ROWS]:
        place = f"{each.file}:{each.line}" if each.line else each.file
        yield f"  {place}: {each.message} {each.url or ''}".rstrip()
    yield from _more(report.scheduler.contradictions, wording.scheduler_note(report))
    yield from (f"  {sentence}" for sentence in report.scheduler.not_compared)


def _exchange(each: Exchange) -> Iterator[str]:
    """Every line of other people's text has a prefix, so none can pass for the report's own."""
    ratings = f"{each.helpful} helpful, {each.not_helpful} not helpful"
    yield f"{each.time:%F %R}  {each.site}  {each.outcome}  ({ratings})"
    yield from (f"  Q: {line}" for line in each.question.splitlines())
    yield from (f"  A: {line}" for line in each.answer.splitlines())
    for source in each.sources:
        name = _line(wording.source_name(source))
        yield f"  Source: {name} {source.url or _line(source.page or '')}".rstrip()


def _row(count: int, by_period: list[int], text: str) -> str:
    top = max(by_period, default=0)
    trend = "".join(_LEVELS[(n * len(_LEVELS) - 1) // top] if n else "·" for n in by_period)
    return "  ".join(filter(None, [f"{count:7}", trend, _line(text)]))


def _line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_LINE_CHARS else f"{line[: MAX_LINE_CHARS - 3]}..."


def _more(rows: Sequence[object], note: str = "") -> Iterator[str]:
    if rows[MAX_ROWS:]:
        yield f"  and {len(rows) - MAX_ROWS:,} more; --json lists all"
    if note:
        yield f"  {note}"
