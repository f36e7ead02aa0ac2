"""The stored questions. What was said in private is dropped here, before anything can list it."""

from collections import Counter
from datetime import datetime
from sqlite3 import Connection
from typing import NamedTuple

from assistant.agent.reply import Source
from assistant.documents.tree import is_web_address
from assistant.slack import answers
from assistant.slack.answers import Answer
from assistant.slack.report.results import Asked, Exchange, Outcome
from assistant.text import mask_secrets, printable
from assistant.wording import fenced


class Entry(NamedTuple):
    time: datetime
    user: str
    site: str
    kind: str
    outcome: Outcome
    answered: bool
    """An answer stands, whatever people made of it."""
    helpful: int
    not_helpful: int
    public: Answer | None

    @property
    def question(self) -> str:
        return safe(self.public.question) if self.public else ""

    @property
    def source(self) -> Source | None:
        """The one that is quoted first."""
        return next(iter(self.public.reply.sources), None) if self.public else None

    def asked(self) -> Asked:
        return Asked(**self._asdict(), question=self.question)

    def exchange(self) -> Exchange:
        assert self.public
        reply = self.public.reply
        return Exchange(
            **self._asdict(),
            question=self.question,
            answer=safe("\n\n".join([reply.text, *map(fenced, self.public.scripts)]).strip()),
            sources=[safe_source(source) for source in reply.sources],
        )


def read_history(db: Connection, start: float, site: str | None) -> list[Entry]:
    """Oldest first."""
    votes = Counter(answers.ratings(db))
    return [
        _entry(created, answer, votes[answer.key, True], votes[answer.key, False])
        for created, answer in answers.since(db, start)
        if answer.question and site in (None, answer.site)
    ]


def _entry(created: float, answer: Answer, helpful: int, not_helpful: int) -> Entry:
    return Entry(
        time=local_time(created),
        user=answer.user,
        site=answer.site,
        kind=answer.reply.tools[-1].name if answer.reply.tools else "other",
        outcome=_outcome(answer, not_helpful > helpful),
        answered=answer.answered and answer.state == "posted",
        helpful=helpful,
        not_helpful=not_helpful,
        public=None if answer.place.is_private else answer,
    )


def _outcome(answer: Answer, disliked: bool) -> Outcome:
    if answer.state == "retracted":
        return "retracted"
    if not answer.answered or answer.state == "withheld":
        return "unanswered"
    if answer.state == "review":
        return "in review"
    if disliked:
        return "not helpful"
    return "sent to staff" if answer.escalated else "answered"


def local_time(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds)).astimezone()


def safe(text: str) -> str:
    return mask_secrets(printable(text))


def safe_url(url: str | None) -> str | None:
    """None for all but an http(s) address that holds no secret."""
    return url if url and is_web_address(url) and safe(url) == url else None


def safe_source(source: Source) -> Source:
    return Source(
        title=safe(source.title),
        page=source.page and safe(source.page),
        url=safe_url(source.url),
        heading=source.heading and safe(source.heading),
    )
