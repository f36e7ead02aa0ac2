"""`doctor`."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from assistant.cli.options import json_option
from assistant.cli.output import colour
from assistant.errors import BatchmateError
from assistant.text import mask_secrets, printable

if TYPE_CHECKING:
    from assistant.onboarding.results import Result

_COLOURS = {"ok": "green", "note": "yellow", "fail": "red"}


@click.command()
@click.option(
    "--as",
    "account",
    metavar="ACCOUNT",
    help="Try the bot's routes as this Unix account. Default: a linked one.",
)
@click.option(
    "--load",
    is_flag=True,
    help="Load the model here, check its answers and time it. Default: only on a GPU node.",
)
@json_option
@click.pass_context
def doctor(ctx: click.Context, account: str | None, load: bool, as_json: bool) -> None:
    """Check the model, database, cluster routes and Slack, and say how to fix each.

    Exits with 1 if a check fails.
    """
    results = []
    for result in _examine(account, load):
        results.append(result._replace(message=mask_secrets(printable(result.message))))
        if not as_json:
            mark = click.style(f"{result.status:<4}", fg=_COLOURS[result.status])
            click.echo(f"{mark}  {result.check}: {results[-1].message}", color=colour())
    if as_json:
        click.echo(json.dumps([result._asdict() for result in results], indent=2))
    ctx.exit(int(any(result.status == "fail" for result in results)))


def _examine(account: str | None, load: bool) -> "Iterator[Result]":
    """It is the bot's set-up if there is a token or a setting for Slack, else a person's own."""
    from assistant.config import layers
    from assistant.onboarding.doctor import examine

    is_bot = any(map(os.environ.get, ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN")))
    with suppress(BatchmateError):  # The first check reports it.
        is_bot |= any("slack" in values for values in layers().values())
    if not is_bot:
        return examine(load)
    from assistant.slack.doctor import examine_bot

    return examine_bot(account, load)
