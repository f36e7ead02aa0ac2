"""One person's way to one cluster, and the cache that spares its scheduler."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from pydantic import TypeAdapter

from assistant.cluster.actor import Actor
from assistant.schedulers.errors import NoAnswer, Refused
from assistant.schedulers.routes import Route
from assistant.schedulers.scheduler import Scheduler
from assistant.sites.catalogue import UNCHOSEN, Cluster, Site
from assistant.store.database import StoreUnusable
from assistant.store.records import Approval
from assistant.store.store import Store
from assistant.store.watching import Snapshot

T = TypeVar("T")

_asking: WeakValueDictionary[tuple[str, str], threading.Lock] = WeakValueDictionary()
_asking_guard = threading.Lock()


@dataclass(frozen=True)
class Answer(Generic[T]):
    value: T
    as_of: datetime
    stale: str | None


@dataclass(frozen=True)
class Connection:
    store: Store
    site: Site | None
    actor: Actor
    name: str
    cluster: Cluster | None
    """None when the scheduler is this machine's and no catalogue describes it."""
    scheduler: Scheduler

    @property
    def route(self) -> Route:
        return self.scheduler.route

    @property
    def site_name(self) -> str:
        """Empty while no site is chosen."""
        return self.site.name if self.site and self.site.name != UNCHOSEN else ""

    @property
    def interval(self) -> timedelta:
        return timedelta(seconds=self.site.poll_interval_s if self.site else 30)

    def approvals_of(self, job_id: str) -> list[Approval]:
        """The person's approvals that made a job of this id here, newest first."""
        found = self.store.approvals.of_job(self.actor.owner, self.site_name, job_id)
        return [approval for approval in found if approval.cluster == self.name]

    def key(self, topic: str) -> str:
        return f"{self.site_name}/{self.name}/{self.actor.unix_user}/{topic}"

    def cached(self, topic: str, kind: type[T], ask: Callable[[T | None], T]) -> Answer[T]:
        """Call `ask`, with its last answer, at most once in the site's interval.

        When it fails, the last answer is given and marked as stale.
        """
        owner, key, codec = self.actor.owner, self.key(topic), TypeAdapter(kind)
        with _asking_guard:
            lock = _asking.setdefault((owner, key), threading.Lock())
        with lock:
            now, last = self.store.db.now(), self.store.snapshots.get(owner, key)
            if last is None or not last.asked_at <= now < last.asked_at + self.interval:
                last = (last or Snapshot(None, None, None, now))._replace(asked_at=now)
                try:
                    value = ask(codec.validate_json(last.value) if last.value else None)
                    last = Snapshot(codec.dump_json(value).decode(), now, None, now)
                    self._keep(key, last)
                except NoAnswer as error:
                    last = last._replace(error=str(error))
                    self._keep(key, last)
                except Refused as error:  # never got to the scheduler, so may be retried at once
                    if last.value is None:
                        raise
                    last = last._replace(error=str(error))
        if last.value is None or last.taken_at is None:
            raise NoAnswer(last.error)
        return Answer(codec.validate_json(last.value), last.taken_at, last.error)

    def paced(self, topic: str, kind: type[T], ask: Callable[[], T]) -> T:
        """Asked afresh for a person, and for a program at most once in the site's interval."""
        if not self.actor.automated:
            return ask()
        answer = self.cached(topic, kind, lambda _: ask())
        if answer.stale:
            raise NoAnswer(answer.stale)
        return answer.value

    def _keep(self, key: str, snapshot: Snapshot) -> None:
        with suppress(StoreUnusable):  # A full disk costs only another question to the scheduler.
            self.store.snapshots.save(self.actor.owner, key, snapshot)

    def amend(self, topic: str, kind: type[T], change: Callable[[T], T]) -> None:
        """Put what we have just done into a cached answer, instead of asking again."""
        owner, key, codec = self.actor.owner, self.key(topic), TypeAdapter(kind)
        with self.store.db.transaction():
            last = self.store.snapshots.get(owner, key)
            if last and last.value:
                value = codec.dump_json(change(codec.validate_json(last.value))).decode()
                self.store.snapshots.save(owner, key, last._replace(value=value))


def ask_all(
    connections: Sequence[Connection], ask: Callable[[Connection], T]
) -> tuple[list[T], dict[str, str]]:
    """Ask clusters side by side. Gives the answers, and by cluster why others gave none."""

    def attempt(connection: Connection) -> T | NoAnswer | Refused:
        try:
            return ask(connection)
        except (NoAnswer, Refused) as error:
            return error

    with ThreadPoolExecutor(len(connections)) as pool:
        outcomes = list(
            pool.map(attempt, connections) if connections[1:] else map(attempt, connections)
        )
    answers, failures = [], {}
    for connection, outcome in zip(connections, outcomes, strict=True):
        if isinstance(outcome, NoAnswer | Refused):
            failures[connection.name] = str(outcome)
        else:
            answers.append(outcome)
    if not answers:
        raise NoAnswer(" ".join(dict.fromkeys(failures.values())))
    return answers, failures
