"""The `batchmate` command. A subcommand's module is imported only when it is needed."""

import atexit
import contextlib
import gc
import importlib
import os
import sys
from typing import Any

import click

from assistant import process
from assistant.cli.streams import OutputLost, drop_unwritten, prepare_streams
from assistant.errors import BatchmateError
from assistant.text import printable

# Each command is the function of its own name in `assistant.cli.MODULE`.
_MODULES = {
    "ask": "conversation",
    "chat": "conversation",
    "choose": "drafting",
    "draft": "drafting",
    "profile": "profile",
    "check": "check",
    "explain": "explain",
    "convert": "convert",
    "submit": "submit",
    "cancel": "submit",
    "approve": "approve",
    "audit": "submit",
    "jobs": "jobs",
    "status": "jobs",
    "logs": "jobs",
    "watch": "jobs",
    "notebook": "notebook",
    "why": "why",
    "usage": "why",
    "search": "search",
    "software": "software",
    "sites": "sites",
    "site": "site",
    "notice": "notice",
    "serve": "serve",
    "fetch": "serve",
    "mcp": "mcp",
    "slack": "slack",
    "link": "slack",
    "report": "report",
    "doctor": "doctor",
}


class _Failure(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f"assistant.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BatchmateError as error:
            raise _Failure(printable(str(error))) from None
        except ModuleNotFoundError as error:
            from assistant.model.install import is_full_install

            if is_full_install():
                raise
            raise _Failure(
                f"This installation is a client, and lacks {error.name}. Run this command from a "
                "full one, which `pip install .` makes."
            ) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="batchmate", prog_name="batchmate")
def batchmate() -> None:
    """Ask about your cluster, then draft, check, submit and follow jobs on Slurm or LSF."""


def main() -> None:
    atexit.register(gc.freeze)
    process.keep_starting_environment()
    # We use no plugin, and pydantic would look for one in every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    prepare_streams()
    try:
        batchmate(prog_name="batchmate")
    except (OSError, UnicodeEncodeError) as error:
        with contextlib.suppress(OutputLost):
            _Failure(printable(_explained(error))).show()
        sys.exit(_Failure.exit_code)
    finally:
        drop_unwritten()


def _explained(error: OSError | UnicodeEncodeError) -> str:
    if isinstance(error, UnicodeEncodeError):
        near = error.object[max(0, error.start - 20) : error.start + 20]
        return f"{near!a} cannot be written in {error.encoding}. Retype it, or use a UTF-8 locale."
    if isinstance(error, OutputLost):
        return f"Cannot write the output: {error.strerror}. Send it somewhere else."
    try:
        os.getcwd()
    except OSError:
        return "The current folder is gone. Change to another."
    name = f"{error.filename}: " if error.filename else ""
    return f"{name}{error.strerror or error}. Check the path, its rights and your quota."
