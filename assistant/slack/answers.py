"""What the bot answered, and what people made of it."""

import time
from sqlite3 import Connection
from typing import Literal

from pydantic import BaseModel, ConfigDict

from assistant.agent.reply import Reply
from assistant.store.slack_outbox import Place


class Answer(BaseModel):
    """One message of the bot, with all that is needed to draw it again.

    One whose place is a channel holds only what was said there, or what its owner shared.
    """

    model_config = ConfigDict(frozen=True)

    key: str
    user: str
    """Who asked. Only they can use its draft or approval."""
    site: str
    conversation: str
    place: Place
    state: Literal["posted", "review", "withheld", "retracted"] = "posted"
    question: str = ""
    """With secrets masked. Empty for job news and other messages that nobody asked for."""
    reply: Reply
    """Without its approval, whose state changes: that is in the store, under `approval_id`."""
    escalated: bool = False
    notices: tuple[str, ...] = ()
    proposed: tuple[str, ...] = ()
    """The scripts of an approval, which are shown in place of the reply's."""
    after_drafts: tuple[str, ...] = ()
    """The drafts that are submitted with this one, and must succeed before it."""
    after_job: str | None = None
    blocked: bool = False
    """The draft cannot be submitted as it is, and `status` says why."""
    approval_id: str | None = None
    correction_id: str | None = None
    """The draft that fixes a failed job."""
    cancels: bool = False
    """Its approval cancels jobs."""
    status: str = ""
    """What a click on Submit would do, what stands in its way, or what came of it."""
    closed: bool = False
    """Submitted, discarded, or continued elsewhere."""
    compact: bool = False
    """Slack refused it at full size."""
    share_to: Place | None = None
    """The thread where a privately answered question was asked."""

    @property
    def answered(self) -> bool:
        return not self.reply.abstained and self.reply.error is None

    @property
    def draft_id(self) -> str | None:
        return self.reply.job.draft_id if self.reply.job else None

    @property
    def draft_script(self) -> str:
        """As it was when this was written. A later message may have changed the draft."""
        return self.reply.job.script if self.reply.job else ""

    @property
    def scripts(self) -> tuple[str, ...]:
        return self.proposed or ((self.reply.job.script,) if self.reply.job else ())

    def changed(self, **fields: object) -> "Answer":
        return self.model_copy(update=fields)

    def moved_to_owner(self) -> "Answer":
        """As a direct message, which its owner can share where it was asked for."""
        return self.changed(key=f"{self.key}/private", place=Place(self.user), share_to=self.place)


def save(db: Connection, answer: Answer) -> None:
    db.execute(
        "INSERT INTO slack_answers VALUES (?, ?, ?, ?, ?)"
        " ON CONFLICT (key) DO UPDATE SET body = excluded.body",
        (answer.key, answer.user, answer.site, answer.model_dump_json(), time.time()),
    )


def get(db: Connection, key: str | None) -> Answer | None:
    row = db.execute("SELECT body FROM slack_answers WHERE key = ?", (key,)).fetchone()
    return Answer.model_validate_json(row[0]) if row else None


def offering(db: Connection, user: str, approval_id: str) -> list[Answer]:
    """The messages that show this approval."""
    rows = db.execute(
        "SELECT body FROM slack_answers WHERE user = ? AND json_extract(body, '$.approval_id') = ?",
        (user, approval_id),
    )
    return [Answer.model_validate_json(row[0]) for row in rows]


def in_thread(db: Connection, thread: Place) -> list[Answer]:
    """To what was asked in a channel's thread, oldest first. Some may have gone out in private."""
    root = f"{thread.channel}/{thread.thread_ts}"
    rows = db.execute(
        "SELECT body FROM slack_answers WHERE key BETWEEN ? AND ?"
        " AND json_extract(body, '$.conversation') = ? ORDER BY created",
        (root, f"{thread.channel}/~", f"slack:{root}"),
    )
    return [Answer.model_validate_json(row[0]) for row in rows]


def in_private(db: Connection, user: str, conversation: str, start: float) -> list[Answer]:
    """The part of a conversation that is in this person's direct messages, oldest first."""
    rows = db.execute(
        "SELECT body FROM slack_answers WHERE user = ? AND created >= ?"
        " AND json_extract(body, '$.conversation') = ? ORDER BY created",
        (user, start, conversation),
    )
    found = (Answer.model_validate_json(row[0]) for row in rows)
    return [answer for answer in found if answer.place.is_private]


def since(db: Connection, start: float) -> list[tuple[float, Answer]]:
    """Each with its time, oldest first."""
    rows = db.execute(
        "SELECT created, body FROM slack_answers WHERE created >= ? ORDER BY created", (start,)
    )
    return [(row[0], Answer.model_validate_json(row[1])) for row in rows]


def rate(db: Connection, key: str, user: str, helpful: bool) -> None:
    db.execute("REPLACE INTO slack_ratings VALUES (?, ?, ?)", (key, user, helpful))


def ratings(db: Connection) -> list[tuple[str, bool]]:
    """One for each answer and person: the answer's key, and whether it helped."""
    return [(row[0], bool(row[2])) for row in db.execute("SELECT * FROM slack_ratings")]
