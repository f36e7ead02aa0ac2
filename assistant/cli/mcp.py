"""`batchmate mcp`."""

import signal
import sys

import click

from assistant.cli.options import site_option
from assistant.cli.output import tell


@click.command()
@site_option
def mcp(site_name: str | None) -> None:
    """Serve batchmate's tools to a coding agent, over MCP on standard input and output.

    The agent's client starts this. What it would submit or cancel waits for `batchmate approve`.

    \b
    claude mcp add batchmate -- batchmate mcp
    """
    from assistant.mcp.session import Session

    with Session(site_name, tell) as session:
        from assistant.mcp.server import Server

        if sys.stdin.isatty():
            tell("This waits for an MCP client. `batchmate mcp --help` shows how to add it to one.")
        # The SDK would wait for another line of input. All that matters is on disk already.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        try:
            Server(session).run()
        except* BrokenPipeError:
            tell("The client has gone.")
