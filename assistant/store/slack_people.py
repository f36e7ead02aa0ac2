"""What the bot knows of people: links, settings and who is in which thread; and forgetting it."""

import time
from sqlite3 import Connection
from typing import Literal, NamedTuple

from assistant.store import slack_outbox

Role = Literal["asker", "interrupted", "staff"]
"""An asker is interrupted once someone else has written, whom their next words may be for."""


class Link(NamedTuple):
    user: str
    site: str
    account: str
    expires: float | None
    """None for a link from the admin's map."""


def links(db: Connection, user: str | None = None) -> list[Link]:
    rows = db.execute(
        "SELECT user, site, account, expires FROM slack_links"
        " WHERE expires > ? AND user = coalesce(?, user) ORDER BY site, account",
        (time.time(), user),
    )
    return [Link(*row) for row in rows]


def add_link(db: Connection, link: Link) -> None:
    """An account belongs to one member, so this ends any other link to it."""
    db.execute("DELETE FROM slack_links WHERE site = ? AND account = ?", (link.site, link.account))
    db.execute("REPLACE INTO slack_links VALUES (?, ?, ?, ?, ?)", (*link[:3], time.time(), link[3]))


def remove_links(db: Connection, user_or_account: str) -> int:
    query = "DELETE FROM slack_links WHERE ? IN (user, account)"
    return db.execute(query, (user_or_account,)).rowcount


def link_attempts(db: Connection, user: str, account: str, within_s: float) -> tuple[int, int]:
    """How many this member made, and how many were made on this account."""
    row = db.execute(
        "SELECT total(user = ?), total(account = ?) FROM slack_link_attempts WHERE created > ?",
        (user, account, time.time() - within_s),
    ).fetchone()
    return int(row[0]), int(row[1])


def note_link_attempt(db: Connection, user: str, account: str) -> None:
    db.execute("INSERT INTO slack_link_attempts VALUES (?, ?, ?)", (user, account, time.time()))


def spend_code(db: Connection, sha256: str) -> bool:
    """True the first time only."""
    query = "INSERT OR IGNORE INTO slack_spent_codes VALUES (?, ?)"
    return db.execute(query, (sha256, time.time())).rowcount == 1


def settings(db: Connection, scope: str) -> dict[str, str]:
    """The unexpired settings of a member, of `bot`, or of `notices SITE`."""
    rows = db.execute(
        "SELECT name, value FROM slack_settings"
        " WHERE scope = ? AND (expires IS NULL OR expires > ?)",
        (scope, time.time()),
    )
    return {row[0]: row[1] for row in rows}


def set_setting(
    db: Connection, scope: str, name: str, value: str | None, expires: float | None = None
) -> None:
    db.execute("DELETE FROM slack_settings WHERE scope = ? AND name = ?", (scope, name))
    if value is not None:
        db.execute("INSERT INTO slack_settings VALUES (?, ?, ?, ?)", (scope, name, value, expires))


def join_thread(db: Connection, channel: str, ts: str, user: str, role: Role) -> None:
    values = (channel, ts, user, role, time.time())
    db.execute("INSERT OR IGNORE INTO slack_threads VALUES (?, ?, ?, ?, ?)", values)


def leave_thread(db: Connection, channel: str, ts: str | None, user: str, role: Role) -> None:
    query = "DELETE FROM slack_threads WHERE channel = ? AND ts = ? AND user = ? AND role = ?"
    db.execute(query, (channel, ts, user, role))


def in_thread(db: Connection, channel: str, ts: str | None, role: Role) -> set[str]:
    query = "SELECT user FROM slack_threads WHERE channel = ? AND ts = ? AND role = ?"
    return {row[0] for row in db.execute(query, (channel, ts, role))}


def clear_staff(db: Connection, channel: str, ts: str) -> None:
    query = "DELETE FROM slack_threads WHERE channel = ? AND ts = ? AND role = 'staff'"
    db.execute(query, (channel, ts))


def erase(db: Connection, user: str) -> None:
    """Keys of finished tasks stay, without text, and so does a wish for no job news."""
    placeholders = db.execute(
        "SELECT key FROM slack_outbox WHERE user = ? AND kind = 'placeholder'", (user,)
    )
    for row in placeholders.fetchall():
        slack_outbox.withdraw(db, row[0])
    db.execute("DELETE FROM slack_outbox WHERE user = ? AND kind != 'placeholder'", (user,))
    db.execute("UPDATE slack_tasks SET state = 'done', payload = '' WHERE user = ?", (user,))
    for table in ("answers", "ratings", "failures", "threads", "links"):
        db.execute(f"DELETE FROM slack_{table} WHERE user = ?", (user,))
    db.execute("DELETE FROM slack_settings WHERE scope = ? AND name != 'news'", (user,))


def prune(db: Connection, days: int) -> None:
    before = time.time() - days * 86_400
    db.execute("DELETE FROM slack_tasks WHERE created < ? AND state = 'done'", (before,))
    for table in ("outbox", "answers", "failures", "threads", "link_attempts", "spent_codes"):
        db.execute(f"DELETE FROM slack_{table} WHERE created < ?", (before,))
    db.execute("DELETE FROM slack_ratings WHERE answer NOT IN (SELECT key FROM slack_answers)")
    for table in ("links", "settings"):
        db.execute(f"DELETE FROM slack_{table} WHERE expires < ?", (time.time(),))
