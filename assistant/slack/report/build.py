"""Putting a report together from the database and the sites."""

import random
import time
from collections import Counter
from typing import NamedTuple

from assistant.sites.catalogue import Site
from assistant.slack import failures
from assistant.slack.report.causes import commonest_causes
from assistant.slack.report.contradictions import compare
from assistant.slack.report.history import Entry, local_time, read_history
from assistant.slack.report.periods import Calendar
from assistant.slack.report.results import Exchange, Period, Report
from assistant.slack.report.topics import by_topic, commonest, gaps
from assistant.store.store import Store


class Audit(NamedTuple):
    """Which of the public answers to list."""

    sample: int | None = None
    seed: int = 0


def build_report(
    store: Store,
    days: int,
    sites: list[Site],
    *,
    only: str | None = None,
    offline: bool = False,
    audit: Audit | None = None,
) -> Report:
    """`sites` are compared with their schedulers. `only` leaves out other sites' questions."""
    now = time.time()
    start = now - days * 86_400
    with store.db.transaction() as db:
        entries = read_history(db, start, only)
        failed = [each for each in failures.since(db, start) if only in (None, each.site)]
    times = [entry.time for entry in entries] + [local_time(each.created) for each in failed]
    first_record = min(times).date() if times else None
    calendar = Calendar(local_time(start).date(), first_record, local_time(now).date())
    groups, public = by_topic(entries), [entry for entry in entries if entry.public]
    topics, causes = commonest(groups, calendar), commonest_causes(failed, sites, calendar)
    return Report(
        days=days,
        until=local_time(now),
        sites=sorted({site.name for site in sites} | {entry.site for entry in entries}),
        asked=len(entries),
        answered=sum(entry.answered for entry in entries),
        people=len({entry.user for entry in entries}),
        helpful=sum(entry.helpful for entry in entries),
        not_helpful=sum(entry.not_helpful for entry in entries),
        kinds=dict(Counter(entry.kind for entry in entries).most_common()),
        outcomes=dict(Counter(entry.outcome for entry in entries).most_common()),
        private=len(entries) - len(public),
        unit=calendar.unit,
        periods=_periods(entries, calendar),
        topics=topics,
        without_topic=len(entries) - sum(topic.asked for topic in topics),
        to_do=gaps(groups, calendar),
        failures=len(failed),
        causes=causes,
        unnamed_failures=len(failed) - sum(cause.failures for cause in causes),
        scheduler=compare(sites, offline),
        questions=[entry.asked() for entry in public],
        answers=_audited(public, audit) if audit else None,
    )


def _periods(entries: list[Entry], calendar: Calendar) -> list[Period]:
    answered = [entry for entry in entries if entry.answered]
    disputed = [entry for entry in answered if entry.outcome != "answered"]
    counts = (calendar.count(entry.time for entry in own) for own in (entries, answered, disputed))
    return [
        Period(start=start, asked=asked, answered=answered, disputed=disputed)
        for start, asked, answered, disputed in zip(calendar.starts, *counts, strict=True)
    ]


def _audited(public: list[Entry], audit: Audit) -> list[Exchange]:
    size = min(audit.sample or len(public), len(public))
    chosen = random.Random(audit.seed).sample(range(len(public)), size)
    return [public[at].exchange() for at in sorted(chosen)]
