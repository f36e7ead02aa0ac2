"""`ask` and `chat`."""

import sys
from typing import TYPE_CHECKING

import click

from assistant.cli.options import json_option, site_option
from assistant.errors import BatchmateError

if TYPE_CHECKING:
    from assistant.agent.reply import Reply

thread_option = click.option(
    "--thread",
    metavar="NAME",
    help="The conversation to continue. Default: that of the current folder.",
)
new_option = click.option("--new", is_flag=True, help="Start the conversation afresh.")


@click.command()
@click.argument("words", nargs=-1)
@site_option
@thread_option
@new_option
@click.option(
    "--trace", is_flag=True, help="Show each tool call and its result, on standard error."
)
@json_option
def ask(
    words: tuple[str, ...],
    site_name: str | None,
    thread: str | None,
    new: bool,
    trace: bool,
    as_json: bool,
) -> None:
    """Ask a question, or describe a job, in plain words.

    With no words, or with `-` among them, standard input is read too: pipe in a log or a script.
    """
    from assistant.agent.language import prepare_for
    from assistant.agent.reply import MAX_MESSAGE_CHARS
    from assistant.files import decode

    text = " ".join(word for word in words if word != "-")
    if "-" in words or not (words or sys.stdin.isatty()):
        piped = decode(sys.stdin.buffer.read(4 * MAX_MESSAGE_CHARS + 4), "Standard input").text
        text = f"{text}\n{piped}".replace("\r\n", "\n").strip()
    if not text.strip():
        raise click.UsageError('Say what you need, as in: batchmate ask "how do I get a GPU?"')
    prepare_for(text)
    from assistant.cli.dialogue import Dialogue

    with Dialogue(site_name, thread, new) as dialogue:
        reply = dialogue.reply(text)
        if trace:
            dialogue.trace(reply)
        if as_json:
            click.echo(reply.model_dump_json())
        elif not reply.error:
            dialogue.show(reply)
        if reply.error:
            raise BatchmateError(reply.error)


@click.command()
@site_option
@thread_option
@new_option
@json_option
def chat(site_name: str | None, thread: str | None, new: bool, as_json: bool) -> None:
    """Talk about your cluster, and draft and submit jobs.

    With --json, read one JSON message a line and write one JSON reply a line.
    """
    if as_json:
        from assistant.cli.json_chat import serve_lines

        serve_lines(site_name, thread)
        return
    from assistant.cli.dialogue import Dialogue
    from assistant.cli.prompting import converse

    with Dialogue(site_name, thread, new) as dialogue:
        converse(dialogue)


def draft_from_words(words: str, site_name: str | None) -> "Reply":
    """A turn of the folder's conversation that is known to ask for a script."""
    from assistant.cli.dialogue import Dialogue

    with Dialogue(site_name) as dialogue:
        reply = dialogue.reply(words, tool="draft_job")
    if reply.error:
        raise BatchmateError(reply.error)
    return reply
