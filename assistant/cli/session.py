"""The site and the clusters of the person at the terminal."""

from typing import TYPE_CHECKING

import click

from assistant.cli.output import tell

if TYPE_CHECKING:
    from assistant.cluster.clusters import Clusters
    from assistant.sites.catalogue import Site


def site_here(site_name: str | None) -> "Site | None":
    """The chosen site, or else one that is read from this machine's scheduler."""
    from assistant.sites.load import current_site

    if site := current_site(site_name):
        return site
    from assistant.onboarding.discover import site_of_scheduler

    return site_of_scheduler()


def require_site_here(site_name: str | None) -> "Site":
    from assistant.sites.load import require_site

    return site_here(site_name) or require_site()


def announce_notices(site: "Site | None") -> tuple[str, ...]:
    """Show the staff's notices, and return the clusters that are down."""
    from assistant.config import corrections_folder

    if not (site and corrections_folder()):
        return ()
    from assistant.cluster import notices

    posted = notices.shared(site)
    for notice in posted:
        tell(str(notice))
    return notices.outages(posted)


def open_clusters(site_name: str | None) -> "Clusters":
    """Its store closes with the command. On a login node it works without any site."""
    from assistant.cluster.actor import Actor
    from assistant.cluster.clusters import Clusters
    from assistant.sites.load import current_site
    from assistant.store.store import Store

    site = current_site(site_name)
    store = click.get_current_context().with_resource(Store.open(or_copy=True))
    return Clusters(store, site, Actor.terminal())
