"""What the calls of one server share. Calls run in threads, and each part opens on first use."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from assistant.cluster.actor import Actor
from assistant.cluster.clusters import Clusters
from assistant.cluster.notices import Notice, current
from assistant.errors import BatchmateError
from assistant.jobs.request import Profile
from assistant.sites.catalogue import Site
from assistant.sites.load import current_site, require_site
from assistant.store.store import Store

if TYPE_CHECKING:
    from assistant.search.index import Index


class Session:
    def __init__(self, site_name: str | None, announce: Callable[[str], None]) -> None:
        self.actor, self.announce = Actor.terminal(automated=True), announce
        self._site_name, self._lock = site_name, threading.RLock()
        self._store: Store | None = None
        self._clusters: Clusters | None = None
        self._discovered: Site | None = None
        self._index: tuple[Site, Index] | None = None
        current_site(site_name)  # A wrong name stops the start, where a client shows it.

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        if self._store:
            self._store.close()

    def chosen_site(self, cluster: str | None = None) -> Site | None:
        """Read anew, since a server outlives edits of site.yaml. A `cluster` needs a catalogue."""
        return self.site() if cluster else current_site(self._site_name)

    def site(self) -> Site:
        """The chosen site, or else one that is read from this machine's scheduler."""
        if site := current_site(self._site_name):
            return site
        from assistant.onboarding.discover import site_of_scheduler

        with self._lock:
            self._discovered = self._discovered or site_of_scheduler()
            return self._discovered or require_site()

    def store(self) -> Store:
        with self._lock:
            if self._store is None:
                self._store = Store.open(or_copy=True)
                with suppress(BatchmateError):
                    self._store.prune()
            return self._store

    def clusters(self) -> Clusters:
        """Kept, since finding this machine's scheduler may take a query."""
        site = current_site(self._site_name)
        with self._lock:
            if self._clusters is None or self._clusters.site != site:
                self._clusters = Clusters(self.store(), site, self.actor)
            return self._clusters

    def reachable(self) -> list[str]:
        with suppress(BatchmateError):
            return list(self.clusters().reachable)
        return []

    def index(self) -> "Index":
        from assistant.search.index import open_index

        site = self.site()
        with self._lock:
            if self._index is None or self._index[0].folder != site.folder:
                self._index = site, open_index(site, None, self.announce, idle_server=True)
            return self._index[1]

    def profile(self, site: Site) -> Profile | None:
        """A damaged database is no reason to withhold a script."""
        with suppress(BatchmateError):
            return self.store().profiles.get(self.actor.owner, site.name)
        return None

    def notices(self, site: Site | None) -> list[Notice]:
        with suppress(BatchmateError):
            return current(self.store(), site) if site else []
        return []
