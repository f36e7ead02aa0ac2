"""Checking the bot's set-up from end to end. Nothing is posted or submitted."""

import os
from collections.abc import Iterator
from functools import partial

from slack_sdk import WebClient

from assistant.cluster.actor import Actor
from assistant.cluster.clusters import Clusters
from assistant.errors import BatchmateError
from assistant.onboarding.doctor import check_config, check_database, check_reach, examine_model
from assistant.onboarding.results import Note, Result, checked
from assistant.schedulers.routes import configured_routes, route_settings
from assistant.sites.catalogue import Site
from assistant.slack import api
from assistant.slack.admin import answers_paused
from assistant.slack.settings import SlackSettings, app_token, load_settings
from assistant.slack.sites import Sites
from assistant.store.database import on_local_disk
from assistant.store.store import Store


def examine_bot(account: str | None = None, load: bool = False) -> Iterator[Result]:
    yield (config := checked("config", _config))
    if config.status == "fail":
        return
    settings = load_settings()
    yield (site := checked("site", lambda: ", ".join(Sites(settings).named)))
    yield from examine_model(load)
    yield (database := checked("database", _database))
    if "fail" not in (site.status, database.status):
        with Store.open() as store:
            yield from _bot_routes(store, settings, account)
    yield from _slack(settings)


def _config() -> str:
    load_settings()
    return check_config()


def _database() -> str:
    with Store.open() as store:
        path, paused = store.db.path, answers_paused(store)
    if path.parent.stat().st_mode & 0o022 and path.stat().st_uid == os.getuid():
        raise BatchmateError(f"Others could replace {path}. Run `chmod 700 {path.parent}`.")
    said = check_database()
    if not on_local_disk(path):
        raise Note(f"{path} may be on a network mount. Set path in [store] to a local disk.")
    if paused:
        raise Note("Answers are paused. Run `batchmate slack resume answers`.")
    return said


def _bot_routes(store: Store, settings: SlackSettings, account: str | None) -> Iterator[Result]:
    sites = Sites(settings)
    for site in sites.named.values():
        linked = (link.account for link in sites.links(store) if link.site == site.name)
        actor = Actor(owner="doctor", unix_user=account or next(linked, None))
        for name in dict.fromkeys(
            [*(c.name for c in site.clusters), *configured_routes(site.name)]
        ):
            yield checked(
                f"route {site.name}.{name}", partial(_bot_route, store, site, name, actor)
            )


def _bot_route(store: Store, site: Site, name: str, actor: Actor) -> str:
    cluster = site.cluster(name).name
    route, table = route_settings(site.name, cluster), f"[routes.{site.name}.{cluster}]"
    if route is None:
        raise Note(f"None, so people can draft but not submit. Add {table} with sudo = true.")
    if not route.sudo:
        raise BatchmateError(f"It cannot become a linked user. Set sudo = true in {table}.")
    if actor.unix_user is None:
        raise Note("Not tried, since nobody is linked yet. Try `batchmate doctor --as ACCOUNT`.")
    return check_reach(Clusters(store, site, actor), cluster)


def _slack(settings: SlackSettings) -> Iterator[Result]:
    yield checked("app token", partial(_app_token, settings))
    yield (token := checked("bot token", partial(_bot_token, settings)))
    if token.status == "fail":
        return
    client = api.web_client(settings)
    yield checked("scopes", partial(_scopes, client, settings))
    yield checked("staff", partial(_staff, client, settings))
    roles: dict[str, str] = {name: each.mode for name, each in settings.channels.items()}
    if not roles:
        yield Result("channels", "note", "No support channel. Add [slack.channels.ID] for one.")
    if settings.staff_channel:
        roles[settings.staff_channel] = "for staff"
    for channel, role in roles.items():
        yield checked(f"channel {channel}", partial(_channel, client, channel, role))


def _app_token(settings: SlackSettings) -> str:
    with api.explained("the app token"):
        WebClient(base_url=settings.api_url, timeout=20).apps_connections_open(
            app_token=app_token()
        )
    return "Socket Mode is on."


def _bot_token(settings: SlackSettings) -> str:
    with api.explained("the bot token"):
        identity = api.web_client(settings).auth_test()
    return f"It is for the workspace {identity.get('team') or identity['team_id']}."


def _scopes(client: WebClient, settings: SlackSettings) -> str:
    with api.explained("the bot token"):
        identity = client.auth_test()
    if (listed := api.header(identity, "x-oauth-scopes")) is None:
        raise Note("Slack did not list them. Compare with deploy/slack-manifest.yaml.")
    granted = {scope.strip() for scope in listed.split(",")}
    unused = set() if settings.staff_group else {"usergroups:read"}
    unused |= set() if identity.get("enterprise_id") else {"users:read"}
    if missing := sorted(api.SCOPES.keys() - granted - unused):
        named = ", ".join(f"{scope} (for {api.SCOPES[scope]})" for scope in missing)
        raise BatchmateError(
            f"Missing: {named}. Add them under OAuth & Permissions, and reinstall the app."
        )
    if extra := sorted(granted - api.SCOPES.keys()):
        raise Note(f"Not needed, so better removed: {', '.join(extra)}.")
    return "All that the bot needs, and no more."


def _staff(client: WebClient, settings: SlackSettings) -> str:
    members = set(settings.staff)
    if settings.staff_group:
        with api.explained("staff_group"):
            members |= set(client.usergroups_users_list(usergroup=settings.staff_group)["users"])
    if not members:
        raise Note("Nobody can review answers or be called. Set staff or staff_group in [slack].")
    return ", ".join(sorted(members))


def _channel(client: WebClient, channel: str, role: str) -> str:
    with api.explained("this channel"):
        client.conversations_history(channel=channel, limit=1)
    return f"The bot is in it ({role})."
