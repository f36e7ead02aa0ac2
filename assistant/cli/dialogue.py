"""One person's conversation at a terminal: progress, the reply, and their approval."""

import hashlib
import json
import shutil
import sys
from datetime import timedelta
from typing import Self

import click
from rich.console import Console
from rich.syntax import Syntax
from rich.text import Text

from assistant.agent.assistant import Assistant
from assistant.agent.reply import Message, Reply
from assistant.cli.approving import ask_and_act
from assistant.cli.folder import current_folder
from assistant.cli.output import tell
from assistant.cli.session import site_here
from assistant.cluster.actor import Actor
from assistant.cluster.clusters import Clusters
from assistant.config import remember_site
from assistant.errors import BatchmateError
from assistant.model.backend import open_backend
from assistant.model.completion import Backend
from assistant.sites.catalogue import Site
from assistant.sites.load import (
    current_site,
    host_name,
    on_login_node,
    require_site,
    shipped_sites,
    site_of_host,
)
from assistant.store.store import Store
from assistant.text import mask_secrets, printable

IDLE_HOURS = 4


def backend_here() -> Backend:
    """The model. On a login node it is loaded only once the person agrees."""
    return open_backend(confirm=_confirm if _is_login_node() else None, progress=tell)


def folder_thread(store: Store, owner: str) -> str:
    """The conversation of the current folder. One that has been idle is set aside."""
    if not (folder := current_folder()):
        raise BatchmateError("The current folder is gone. Change to another.")
    thread = f"folder-{hashlib.sha256(bytes(folder)).hexdigest()[:8]}"
    if store.threads.archive_if_idle(thread, owner, f"{thread}-idle", timedelta(hours=IDLE_HOURS)):
        tell(
            f"This is a new conversation, since the last one here was idle for over {IDLE_HOURS} "
            f"hours. `--thread {thread}-idle` continues that one."
        )
    return thread


def _is_login_node() -> bool:
    return any(on_login_node(site) for site in (current_site(), site_of_host(host_name())) if site)


def _confirm(question: str) -> bool:
    return sys.stdin.isatty() and click.confirm(question, err=True)


class Dialogue:
    def __init__(self, site_name: str | None, thread: str | None = None, new: bool = False) -> None:
        self.site = site_here(site_name) or _ask_for_site()
        self._actor = Actor.terminal()
        self._store = Store.open(or_copy=True)
        if self._store.db.unwritable:
            tell(f"This conversation is not saved. {self._store.db.unwritable}")
        self._store.prune()
        self._thread = thread or folder_thread(self._store, self._actor.owner)
        self._assistant = Assistant(self._store, backend_here, tell, idle_server=True)
        self._out = Console(highlight=False, soft_wrap=True)
        if new:
            self.start_afresh()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._store.close()

    def start_afresh(self) -> None:
        self._store.threads.save_state(self._thread, self._actor.owner, {})

    def earlier_messages(self) -> list[str]:
        turns = self._store.threads.turns(self._thread, self._actor.owner, limit=400)
        return [turn.text for turn in turns if turn.role == "user"]

    def reply(self, text: str, tool: str | None = None) -> Reply:
        message = Message(
            thread=self._thread,
            site=str(self.site.folder),
            text=text,
            actor=self._actor,
            project=current_folder(),
        )
        try:
            return self._assistant.reply(message, _show_step, tool)
        finally:
            _show_step("")

    def show(self, reply: Reply) -> None:
        """Print a reply, and ask for any approval that it waits for."""
        for notice in () if reply.approval else reply.notices:
            self._out.print(Text(printable(notice), style="yellow"), end="\n\n")
        if reply.job and not reply.approval:
            self._print_code(reply.job.script, "bash")
        if reply.job and reply.job.diff:
            self._print_code(reply.job.diff, "diff")
        if not reply.approval or len(reply.tools) > 1:
            self._print_text(reply.text)
        for source in reply.sources:
            where = source.url or source.page or ""
            line = f"Source: {source.title} {where if where != source.title else ''}".strip()
            self._out.print(Text(printable(line), style="dim"))
        if reply.approval:
            ask_and_act(Clusters(self._store, self.site, self._actor), reply.approval)

    def trace(self, reply: Reply) -> None:
        for use in reply.tools:
            arguments = mask_secrets(json.dumps(use.arguments, ensure_ascii=False))
            tell(f"call:   {use.name} {arguments}\nresult: {use.result}")

    def _print_code(self, code: str, language: str) -> None:
        code = printable(code).rstrip("\n")
        highlighted = Syntax(code, language, theme="ansi_dark").highlight(code)
        highlighted.rstrip()
        self._out.print(highlighted, end="\n\n")

    def _print_text(self, text: str) -> None:
        styled = Text(printable(text))
        styled.highlight_regex(r"`[^`\n]+`", "cyan")
        self._out.print(styled)


def _show_step(step: str) -> None:
    """One line that each step overwrites. The cursor returns, so that other output does too."""
    if sys.stderr.isatty():
        line = " ".join(printable(step).split())[: shutil.get_terminal_size().columns - 2]
        sys.stderr.write(f"\r\x1b[K{line.rstrip('.')}…\r" if step else "\r\x1b[K")
        sys.stderr.flush()


def _ask_for_site() -> Site:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return require_site()
    sites = {site.name: site for site in shipped_sites()}
    for site in sites.values():
        tell(f"{site.name:6} {site.title}")
    name = click.prompt("Your centre", type=click.Choice(list(sites), False), err=True)
    remember_site(name)
    return sites[name]
