"""The failures that the bot diagnosed, kept for the staff's report."""

import time
from sqlite3 import Connection
from typing import NamedTuple

from assistant.diagnosis.failure import Failure


class Diagnosed(NamedTuple):
    user: str
    site: str
    cause: str | None
    private: bool
    created: float


def record(db: Connection, user: str, site: str, failure: Failure | None, private: bool) -> None:
    """A job counts once, however often it is diagnosed. So does a person's error on one day."""
    if failure is None:
        return
    subject = failure.job or f"{failure.cause} {time.strftime('%F')}"
    db.execute(
        "INSERT INTO slack_failures VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (user, site, subject)"
        " DO UPDATE SET cause = coalesce(excluded.cause, cause),"
        " private = private AND excluded.private",
        (user, site, subject, failure.cause, private, time.time()),
    )


def since(db: Connection, start: float) -> list[Diagnosed]:
    rows = db.execute(
        "SELECT user, site, cause, private, created FROM slack_failures WHERE created >= ?",
        (start,),
    )
    return [Diagnosed(*row) for row in rows]
