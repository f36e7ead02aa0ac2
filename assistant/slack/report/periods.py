"""Cutting a report's span into days, weeks or months, in this machine's time zone."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from assistant.slack.report.results import Unit

MIN_DAYS = 7
MAX_DAYS_BY_DAY = 31
MAX_DAYS_BY_WEEK = 366


class Calendar:
    def __init__(self, start: date, first_record: date | None, today: date) -> None:
        """The empty time before the first record is left out, as long as a week remains."""
        first = max(start, min(first_record or today, today - timedelta(MIN_DAYS - 1)))
        days = (today - first).days
        self.unit: Unit = (
            "day" if days <= MAX_DAYS_BY_DAY else "week" if days <= MAX_DAYS_BY_WEEK else "month"
        )
        self.starts = sorted({self._start_of(first + timedelta(n)) for n in range(days + 1)})

    def count(self, times: Iterable[datetime]) -> list[int]:
        """How many fall in each period. What is dated in the future falls in the last."""
        counts = Counter(min(self._start_of(time.date()), self.starts[-1]) for time in times)
        return [counts[start] for start in self.starts]

    def _start_of(self, day: date) -> date:
        if self.unit == "week":
            return day - timedelta(day.weekday())
        return day.replace(day=1) if self.unit == "month" else day
