"""`chat --json`: one message a line in, one reply a line out, whatever a line holds."""

import sys
from collections.abc import Iterator

import click
from pydantic import BaseModel, ValidationError

from assistant.agent.assistant import Assistant
from assistant.agent.reply import Message, Reply
from assistant.cli.dialogue import backend_here, folder_thread
from assistant.cli.folder import current_folder
from assistant.cli.output import tell
from assistant.cli.session import require_site_here
from assistant.cluster.actor import Actor
from assistant.errors import BatchmateError
from assistant.files import decode
from assistant.store.store import Store

MAX_LINE_BYTES = 2_000_000


class Line(BaseModel, coerce_numbers_to_str=True):
    text: str
    thread: str | None = None
    site: str | None = None


def serve_lines(site_name: str | None, thread: str | None) -> None:
    actor = Actor.terminal()
    with Store.open(or_copy=True) as store:
        if store.db.unwritable:
            tell(f"These conversations are not saved. {store.db.unwritable}")
        store.prune()
        thread = thread or folder_thread(store, actor.owner)
        assistant = Assistant(store, backend_here, tell, idle_server=True)
        for raw in _lines():
            try:
                line = _parse(raw)
                site = str(require_site_here(line.site or site_name).folder)
                message = Message(
                    thread=line.thread or thread,
                    site=site,
                    text=line.text,
                    actor=actor,
                    project=current_folder(),
                )
                reply = assistant.reply(message)
            except BatchmateError as error:
                reply = Reply(text=str(error), error=str(error))
            click.echo(reply.model_dump_json())


def _lines() -> Iterator[bytes]:
    """Blank lines are skipped. Of an over-long line only the start is kept."""
    while line := sys.stdin.buffer.readline(MAX_LINE_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(MAX_LINE_BYTES)
        if line.strip():
            yield line


def _parse(raw: bytes) -> Line:
    if len(raw) > MAX_LINE_BYTES:
        raise BatchmateError(f"That line is over {MAX_LINE_BYTES:,} bytes. Send a shorter message.")
    try:
        return Line.model_validate_json(decode(raw, "That line").text)
    except ValidationError as error:
        fault = error.errors()[0]
        where = "".join(f"{part}: " for part in fault["loc"])
        raise BatchmateError(
            f"That line is not a message ({where}{fault['msg']}). Write it like "
            '{"thread": "t1", "site": "NAME", "text": "..."}.'
        ) from None
