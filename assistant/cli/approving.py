"""Asking the person at the terminal for the approval that only they can give."""

import itertools
import sys
import termios
from collections.abc import Callable

import click

from assistant.cli.output import tell
from assistant.cli.streams import OutputLost
from assistant.cluster.clusters import Clusters
from assistant.store.records import Approval
from assistant.submission.describe import describe_approval
from assistant.submission.errors import CommandLineNeeded
from assistant.submission.sending import approve, decline
from assistant.text import mask_secrets, printable


def ask_and_act(
    clusters: Clusters,
    approval: Approval,
    *,
    yes: bool = False,
    quiet: bool = False,
    afresh: bool = False,
) -> Approval:
    """Show what would happen, ask, and act. With `quiet`, standard output is left to the caller.

    With `afresh`, what was typed at the terminal before the question is no answer to it.
    """
    if approval.state == "waiting":
        _show_scripts(approval)
        tell(describe_approval(approval, whole=True))
        if afresh:
            termios.tcflush(sys.stdin, termios.TCIFLUSH)
        if yes or _agrees(f"{approval.kind.capitalize()}? [y/N] "):
            approval = approve(clusters, approval.id)
        else:
            approval = decline(clusters, approval.id)
    try:
        click.echo(printable(describe_approval(approval)), err=quiet or approval.state != "done")
    except OutputLost:
        tell(describe_approval(approval))  # It has happened, and must not be done again by mistake.
        raise
    return approval


def with_command_line(rerun: Callable[..., Approval], given: str | None, ask: bool) -> Approval:
    """Propose a rerun. Where it is not known how the job was submitted, ask."""
    try:
        return rerun(command_line=given)
    except CommandLineNeeded as need:
        if not (ask and sys.stdin.isatty()):
            raise
        tell(f"{need.reason}\nType its command, with the quotes and any NAME=value before it.")
        answer = read_answer(f"Enter takes [{printable(mask_secrets(need.recorded))}]: ")
        if answer is None:
            raise
        return rerun(command_line=answer or need.recorded)


def read_answer(prompt: str) -> str | None:
    """One line of input; None at its end."""
    click.echo(prompt, nl=False, err=True)
    line = sys.stdin.buffer.readline()
    if not line or not sys.stdin.isatty():
        click.echo(err=True)
    return line.decode(errors="replace").strip() if line else None


def _agrees(question: str) -> bool:
    answer = read_answer(question)
    if answer is None and not sys.stdin.isatty():
        click.echo("No answer came. In a shell script, `submit` and `cancel` take --yes.", err=True)
    return (answer or "").lower() in ("y", "yes", "j", "ja")


def _show_scripts(approval: Approval) -> None:
    from rich.console import Console
    from rich.syntax import Syntax

    console, number = Console(stderr=True, highlight=False, soft_wrap=True), 1
    for script, same in itertools.groupby(approval.scripts):
        last = number + len(list(same)) - 1
        if approval.steps[1:]:
            console.print(f"Jobs {number} to {last}:" if last > number else f"Job {number}:")
        if console.is_terminal:
            console.print(Syntax("", "bash", theme="ansi_dark").highlight(printable(script)))
        else:
            tell(script)
        number = last + 1
