"""Checking a person's own set-up from end to end. Nothing is submitted."""

import os
from collections.abc import Iterator
from functools import partial

from assistant.cluster.actor import Actor
from assistant.cluster.clusters import Clusters
from assistant.cluster.jobs import check_route
from assistant.cluster.policy import current_policy
from assistant.config import centre_paths, corrections_folder, layers
from assistant.errors import BatchmateError
from assistant.model.backend import check_model
from assistant.onboarding.model_doctor import (
    check_loaded,
    check_on_gpu_node,
    check_revisions,
    has_gpu,
)
from assistant.onboarding.results import Note, Result, checked
from assistant.schedulers.routes import configured_routes
from assistant.sites.load import current_site
from assistant.store.store import Store


def examine(load: bool = False) -> Iterator[Result]:
    yield (config := checked("config", check_config))
    if config.status == "fail":
        return
    yield (site := checked("site", _site))
    yield from examine_model(load, has_gpu())
    yield (database := checked("database", check_database))
    if "fail" not in (site.status, database.status):
        with Store.open() as store:
            yield from _routes(store)
    yield Result("slack", "note", "Not set up. Only the support bot needs it.")


def examine_model(load: bool, on_gpu_node: bool = False) -> Iterator[Result]:
    yield (model := checked("model", check_model))
    if model.status == "ok":
        yield checked("revisions", check_revisions)
    if load or on_gpu_node:
        yield checked("engine", check_loaded if load else check_on_gpu_node)


def check_config() -> str:
    current_policy()
    configured_routes("")
    files = layers()
    for path in set(centre_paths()).intersection(files):
        if "api_key" in map(str.lower, files[path].get("model", ())) and path.stat().st_mode & 0o4:
            raise BatchmateError(
                f"Everybody can read the api_key in {path}. Replace the key, and publish the "
                "server with `serve --publish`, which needs none."
            )
    if (folder := corrections_folder()) and not os.access(folder, os.R_OK | os.X_OK):
        raise Note(f"Cannot read {folder}, so the staff's corrections are missing. Tell the admin.")
    return ", above ".join(map(str, reversed(files))) or "No file; the defaults apply."


def _site() -> str:
    if site := current_site():
        return site.name
    raise Note("None is chosen. Remember one with `batchmate sites NAME --use`.")


def check_database() -> str:
    with Store.open() as store:
        path, paused = store.db.path, store.paused() is not None
        verdict = store.db.rows("PRAGMA quick_check(1)")[0][0]
    if verdict != "ok":
        raise BatchmateError(f"{path} is damaged. Restore it, or move it away to start afresh.")
    if path.stat().st_uid != os.getuid():
        raise Note(f"{path} is another account's. Run doctor as that account.")
    if paused:
        raise Note("Submissions are paused. Run `batchmate slack resume submissions`.")
    return f"{path}, readable by this account alone"


def _routes(store: Store) -> Iterator[Result]:
    clusters = Clusters(store, current_site(), Actor.terminal())
    try:
        names = list(clusters.reachable)
    except BatchmateError as error:
        yield Result("routes", "fail", str(error))
        return
    if not names:
        yield Result("routes", "note", "No cluster is in reach. Add [routes.SITE.CLUSTER] for one.")
    for cluster in names:
        yield checked(f"route {cluster}", partial(check_reach, clusters, cluster))


def check_reach(clusters: Clusters, cluster: str) -> str:
    account, job = check_route(clusters, cluster)
    if job is None:
        return f"The scheduler answers as {account}, and lists no job of the last week to read."
    return f"The scheduler answers as {account}. Job {job.id} was listed and read: {job.state}."
