"""Expiring notices from the staff: in the centre's folder of corrections, else the database."""

import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from assistant.config import corrections_folder
from assistant.errors import BatchmateError
from assistant.files import read_text
from assistant.jobs.units import parse_duration_min
from assistant.search.added import make_added_folder, write_added
from assistant.sites.catalogue import Site
from assistant.store import slack_people
from assistant.store.store import Store

MAX_DAYS = 60
MAX_CHARS = 400
_FOLDER = "notices"


class Notice(BaseModel):
    cluster: str
    text: str
    outage: bool
    expires: float

    def __str__(self) -> str:
        end = f"{datetime.fromtimestamp(self.expires, UTC):%a %d %b, %H:%M} UTC"
        return f"{'Outage' if self.outage else 'Notice'} on {self.cluster} until {end}: {self.text}"


def post(store: Store, site: Site, cluster: str, duration: str, text: str, outage: bool) -> Notice:
    if duration.isdecimal():
        raise BatchmateError(f"Give the time a unit, as in {duration}h or {duration}d.")
    minutes = parse_duration_min(duration)
    if minutes > MAX_DAYS * 24 * 60 or len(text) > MAX_CHARS:
        raise BatchmateError(f"A notice has at most {MAX_CHARS} characters, for {MAX_DAYS} days.")
    name, expires = site.cluster(cluster).name, time.time() + minutes * 60
    notice = Notice(cluster=name, text=text, outage=outage, expires=expires)
    if corrections_folder():
        path = make_added_folder(site, _FOLDER) / f"{name}.json"
        write_added(path, notice.model_dump_json().encode())
    with store.db.transaction() as db:
        stored = None if corrections_folder() else notice.model_dump_json()
        slack_people.set_setting(db, _scope(site), name, stored, expires)
    return notice


def lift(store: Store, site: Site, cluster: str) -> None:
    name = site.cluster(cluster).name
    if name not in (notice.cluster for notice in current(store, site)):
        raise BatchmateError(f"There is no notice on {name}.")
    if path := _shared_file(site, name):
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise BatchmateError(
                f"Cannot remove {path}: {error.strerror}. Only the staff can lift a notice."
            ) from None
    with store.db.transaction() as db:
        slack_people.set_setting(db, _scope(site), name, None)


def current(store: Store, site: Site) -> list[Notice]:
    with store.db.transaction() as db:
        stored = slack_people.settings(db, _scope(site))
    found = {name: Notice.model_validate_json(text) for name, text in stored.items()}
    found |= {notice.cluster: notice for notice in shared(site)}
    return [found[cluster.name] for cluster in site.clusters if cluster.name in found]


def shared(site: Site) -> list[Notice]:
    """Those in the centre's folder. One that cannot be read must not stop anybody's work."""
    found = []
    for path in filter(None, (_shared_file(site, cluster.name) for cluster in site.clusters)):
        with suppress(BatchmateError, ValidationError):
            found.append(Notice.model_validate_json(read_text(path, 100 * MAX_CHARS)))
    return [notice for notice in found if notice.expires > time.time()]


def outages(posted: Iterable[Notice]) -> tuple[str, ...]:
    return tuple(notice.cluster for notice in posted if notice.outage)


def _shared_file(site: Site, cluster: str) -> Path | None:
    folder = corrections_folder()
    return folder / site.name / _FOLDER / f"{cluster}.json" if folder else None


def _scope(site: Site) -> str:
    return f"notices {site.name}"
