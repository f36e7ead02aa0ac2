"""`slack` and `link`."""

import re

import click

from assistant.errors import BatchmateError

_switch_argument = click.argument("what", type=click.Choice(["answers", "submissions"]))


@click.group(invoke_without_command=True)
@click.pass_context
def slack(ctx: click.Context) -> None:
    """Run the Slack bot, or manage it with one of the commands below.

    It needs SLACK_BOT_TOKEN and SLACK_APP_TOKEN; `batchmate doctor` checks the set-up.
    Run the commands below as the bot's account. A running bot obeys them at once.
    """
    if ctx.invoked_subcommand is None:
        from assistant.slack.settings import app_token, bot_token

        bot_token(), app_token()  # before the slow imports

        from assistant.model.backend import open_backend
        from assistant.slack.bot import run

        run(lambda: open_backend(idle_server=False))


@slack.command()
def links() -> None:
    """List who is linked to which Unix account."""
    from assistant.slack import admin
    from assistant.slack.settings import load_settings
    from assistant.slack.sites import Sites
    from assistant.store.store import Store

    with Store.open() as store:
        click.echo(admin.describe_links(Sites(load_settings()).links(store)))


@slack.command()
@click.argument("who")
def unlink(who: str) -> None:
    """Revoke the links of WHO, a Slack member id or a Unix account."""
    from assistant.slack import admin
    from assistant.slack.settings import load_settings
    from assistant.slack.sites import Sites
    from assistant.store.store import Store

    with Store.open() as store:
        click.echo(admin.revoke(store, Sites(load_settings()), _me(), who))


@slack.command()
@click.argument("member")
@click.confirmation_option(prompt="Erase everything that the bot keeps about this person?")
def erase(member: str) -> None:
    """Erase the conversations, drafts and links of MEMBER, a Slack member id."""
    from assistant.slack import admin
    from assistant.slack.settings import load_settings
    from assistant.store.store import Store

    if not re.fullmatch(r"[UW][A-Z0-9]+", member):
        raise BatchmateError(f"{member} is no member id. Copy it from their profile: U0123ABCD.")
    with Store.open() as store:
        click.echo(admin.erase(store, load_settings(), member))


@slack.command()
@_switch_argument
def pause(what: str) -> None:
    """Pause answers or submissions."""
    _set_paused(what, True)


@slack.command()
@_switch_argument
def resume(what: str) -> None:
    """Resume answers or submissions."""
    _set_paused(what, False)


def _set_paused(what: str, paused: bool) -> None:
    from assistant.slack import admin
    from assistant.store.store import Store

    with Store.open() as store:
        click.echo(admin.set_paused(store, _me(), what, paused))


def _me() -> str:
    from assistant.cluster.actor import Actor

    return Actor.terminal().owner


@click.command()
def link() -> None:
    """Link this cluster account to you in Slack, with a one-time code."""
    from assistant.slack.link_code import LIFETIME_MIN, issue

    account, code = issue()
    click.echo(f"Within {LIFETIME_MIN} minutes, send this in Slack:\n", err=True)
    click.echo(f"/batchmate link {account} {code}")
    click.echo("\nShow it to nobody: whoever sends it can run jobs as you.", err=True)
