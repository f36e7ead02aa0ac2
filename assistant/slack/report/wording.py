"""The words that the terminal and the page share."""

from collections.abc import Iterable
from datetime import date

from assistant.agent.reply import Source
from assistant.slack.report.results import MIN_PEOPLE, Asked, Gap, Report, Subject, Unit
from assistant.wording import counted, listed

GAP_SECTIONS = (
    ("Pages to write", "The docs had no answer.", ("words", "other")),
    (
        "Pages to check",
        "The answer from them was rated down, taken back or sent to staff.",
        ("page",),
    ),
    ("Other requests that went badly", "No page is behind these.", ("request",)),
)


def last_days(report: Report) -> str:
    return "the last day" if report.days == 1 else f"the last {report.days:,} days"


def share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "–"


def people(number: int) -> str:
    return "1 person" if number == 1 else f"{number:,} people"


def period_name(start: date, unit: Unit) -> str:
    return f"{start:%b %Y}" if unit == "month" else f"{start.day} {start:%b}"


def topic_name(subject: Subject, report: Report) -> str:
    name = "Each on its own subject" if subject.basis == "other" else subject.topic
    return f"{name} [{subject.site}]" if subject.site and report.sites[1:] else name


def source_name(source: Source) -> str:
    return f"{source.title} > {source.heading}" if source.heading else source.title


def gap_sections(report: Report) -> list[tuple[str, str, list[Gap]]]:
    """Each with its heading and what it means."""
    return [
        (heading, meaning, gaps)
        for heading, meaning, bases in GAP_SECTIONS
        if (gaps := [gap for gap in report.to_do if gap.basis in bases])
    ]


def distinct(questions: Iterable[Asked]) -> list[Asked]:
    """The newest first, and each wording once."""
    newest: dict[str, Asked] = {}
    for asked in reversed(list(questions)):
        newest.setdefault(asked.question.casefold(), asked)
    return list(newest.values())


def topics_note(report: Report) -> str:
    if not report.without_topic:
        return ""
    return (
        f"Without a topic: {counted(report.without_topic, 'question')}, put to the docs in private "
        "or unanswered and like no other."
    )


def causes_note(report: Report) -> str:
    if not report.unnamed_failures:
        return "" if report.failures else "The bot diagnosed no failure."
    return (
        f"Not named: {counted(report.unnamed_failures, 'private failure')} with a cause that fewer "
        f"than {MIN_PEOPLE} people had."
    )


def scheduler_note(report: Report) -> str:
    found = report.scheduler
    parts = [f"Compared just now with {listed(found.compared)}."] if found.compared else []
    if not found.compared:
        parts.append("Not compared with any scheduler, only with the catalogue.")
    return " ".join(parts + ["No contradiction was found."] * (not found.contradictions))
