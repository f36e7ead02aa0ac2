"""The commonest causes of failure, under titles that hold nothing of anybody's log."""

from collections import defaultdict
from contextlib import suppress

from assistant.diagnosis.causes import causes_at, known_causes
from assistant.diagnosis.details import filled
from assistant.errors import BatchmateError
from assistant.sites.catalogue import Site
from assistant.slack.failures import Diagnosed
from assistant.slack.report.history import local_time, safe
from assistant.slack.report.periods import Calendar
from assistant.slack.report.results import MIN_PEOPLE, Cause

_NOT_FOUND = "The bot could not tell the cause"


def commonest_causes(found: list[Diagnosed], sites: list[Site], calendar: Calendar) -> list[Cause]:
    """A rare cause would tell what one person asked in private, so such failures are left out."""
    by_cause: dict[str | None, list[Diagnosed]] = defaultdict(list)
    for failure in found:
        by_cause[failure.cause].append(failure)
    titles, causes = _titles(sites) if found else {}, []
    for cause, failures in by_cause.items():
        if cause and len({each.user for each in failures if each.private}) < MIN_PEOPLE:
            failures = [each for each in failures if not each.private]
        if failures:
            causes.append(
                Cause(
                    cause=cause,
                    title=safe(titles.get(cause, cause)) if cause else _NOT_FOUND,
                    failures=len(failures),
                    people=len({each.user for each in failures}),
                    by_period=calendar.count(local_time(each.created) for each in failures),
                )
            )
    return sorted(causes, key=lambda cause: (-cause.failures, cause.title))


def _titles(sites: list[Site]) -> dict[str, str]:
    causes = dict(known_causes())
    for site in sites:
        with suppress(BatchmateError):  # Its own causes are then shown by their ids.
            causes |= causes_at(site)
    return {name: filled(cause).title for name, cause in causes.items()}
