"""A report as data, which is also its JSON. Every text in it is masked and printable."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from assistant.agent.reply import Source

Outcome = Literal[
    "answered", "unanswered", "in review", "not helpful", "sent to staff", "retracted"
]
Unit = Literal["day", "week", "month"]
Basis = Literal["page", "request", "words", "other"]
"""What makes a topic: the cited page, the kind of request, shared words, or nothing."""

MIN_PEOPLE = 3
"""So many must have had a failure in private before it is counted under its cause."""


class Asked(BaseModel):
    time: datetime
    site: str
    kind: str
    """The tool that replied."""
    question: str
    outcome: Outcome


class Exchange(Asked):
    """A question with its answer, for an audit."""

    answer: str
    sources: list[Source]
    helpful: int
    not_helpful: int


class Period(BaseModel):
    start: date
    asked: int
    answered: int
    disputed: int
    """Of those answered: rated down, or sent to staff."""


class Subject(BaseModel):
    topic: str
    basis: Basis
    site: str | None = None
    """Of a page, or of the questions that share words."""
    page: str | None = None
    url: str | None = None


class Topic(Subject):
    asked: int
    went_badly: int
    """Unanswered, rated down, retracted or sent to staff."""
    headings: dict[str, int]
    """The sections of the page that were quoted most."""
    by_period: list[int]


class Gap(Subject):
    """The public questions of one topic that got no answer, or one that did not do."""

    people: int
    by_period: list[int]
    questions: list[Asked]


class Cause(BaseModel):
    cause: str | None
    title: str
    failures: int
    people: int
    by_period: list[int]


class Contradiction(BaseModel):
    site: str
    file: str
    line: int | None
    message: str
    url: str | None
    """The page that the catalogue has the value from."""


class Comparison(BaseModel):
    """Of the pages and catalogues with the schedulers, as they are now."""

    compared: list[str]
    """The clusters whose scheduler answered."""
    not_compared: list[str]
    """What could not be compared, and why."""
    contradictions: list[Contradiction]


class Report(BaseModel):
    days: int
    until: datetime
    sites: list[str]
    asked: int
    answered: int
    people: int
    helpful: int
    not_helpful: int
    kinds: dict[str, int]
    outcomes: dict[str, int]
    private: int
    """Asked or answered in private. These are counted, and listed nowhere."""
    unit: Unit
    periods: list[Period]
    topics: list[Topic]
    without_topic: int
    """Private questions to the docs, and unanswered ones that are like no other."""
    to_do: list[Gap]
    failures: int
    causes: list[Cause]
    unnamed_failures: int
    """Private ones whose cause fewer than MIN_PEOPLE had."""
    scheduler: Comparison
    questions: list[Asked]
    answers: list[Exchange] | None = None
