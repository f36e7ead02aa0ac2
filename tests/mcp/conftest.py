"""The official client as a coding agent, and a person at a terminal."""

import contextlib
import os
import pty
import sys
import threading

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.types import ElicitResult

from assistant.cli.main import batchmate
from assistant.mcp.server import Server
from assistant.mcp.session import Session


class Agent:
    """Given a `reply`, its client answers every prompt with that, as a hook would."""

    def __init__(self, stack, server, reply=None, **options):
        async def answer(_, request):
            self.prompts.append(request.message)
            return reply

        self.prompts, self.called = [], set()
        self.portal = stack.enter_context(start_blocking_portal())
        client = Client(server, elicitation_callback=answer if reply else None, **options)
        self.client = stack.enter_context(self.portal.wrap_async_context_manager(client))

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def result(self, tool, **arguments):
        self.called.add(tool)
        return self.portal.call(self.client.call_tool, tool, arguments)

    def __call__(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def refusal(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error, result.structured_content
        return result.content[0].text


YES = ElicitResult(action="accept", content={"approve": True})


@pytest.fixture
def connect(monkeypatch):
    """To a server in this process, given its site, or else by the parameters of a command."""
    monkeypatch.setenv("BATCHMATE_SEARCH_MODELS", "false")
    with contextlib.ExitStack() as stack:

        def make(to, reply=None, **options):
            if to is None or isinstance(to, str):
                to = Server(stack.enter_context(Session(to, print)))
            return Agent(stack, to, reply, **options)

        yield make


def approve(*words, answer="y", typed_ahead="", meanwhile=lambda: None):
    """`batchmate approve` at a terminal. Gives its exit status and what it showed."""
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed_ahead.encode())
    screen = bytearray()

    def person():
        answered = 0
        with contextlib.suppress(OSError):
            while chunk := os.read(keyboard, 65536):
                screen.extend(chunk)
                if screen.count(b"[y/N]") > answered:
                    answered += 1
                    meanwhile()
                    os.write(keyboard, f"{answer}\n".encode())

    reader = threading.Thread(target=person, daemon=True)
    reader.start()
    with (
        open(terminal) as keys,
        open(os.dup(terminal), "w") as shown,
        pytest.MonkeyPatch.context() as patch,
        pytest.raises(SystemExit) as end,
    ):
        patch.setenv("NO_COLOR", "1")
        for name, stream in (("stdin", keys), ("stdout", shown), ("stderr", shown)):
            patch.setattr(sys, name, stream)
        batchmate(["approve", *words])
    reader.join()
    os.close(keyboard)
    return end.value.code, screen.decode()
