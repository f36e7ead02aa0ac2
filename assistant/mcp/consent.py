"""Asking through the client's own prompt, for a person who has chosen to trust it.

A hook can answer such a prompt, and a project's files can set this server's flags and variables.
So the choice counts only from the config file in the account's own home.
"""

import os
import pwd
import sys
import tomllib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from mcp.server.elicitation import AcceptedElicitation, DeclinedElicitation, ElicitationResult
from mcp.server.mcpserver import Context, Elicit, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

from assistant.cluster.policy import current_policy
from assistant.config import MAX_BYTES
from assistant.errors import BatchmateError
from assistant.files import read_text
from assistant.mcp.session import Session
from assistant.mcp.wire import safe_text
from assistant.store.records import Approval
from assistant.submission.describe import describe_approval
from assistant.submission.sending import approve, decline
from assistant.text import printable
from assistant.wording import fenced

MAX_PROMPT_CHARS = 10_000
"""A client may cut a longer one short, and hide a part of the script."""


class Consent(BaseModel):
    approve: bool = Field(default=False, title="I have read this, and approve it")


def own_config_file() -> Path:
    """By the account's entry, since HOME, XDG_CONFIG_HOME and BATCHMATE_CONFIG are variables."""
    settings = "Library/Application Support" if sys.platform == "darwin" else ".config"
    return Path(pwd.getpwuid(os.getuid()).pw_dir, settings, "batchmate", "config.toml")


def client_may_ask() -> bool:
    """The person's own file says so, and the policy in force does not forbid it."""
    with suppress(BatchmateError, KeyError, tomllib.TOMLDecodeError):
        if current_policy().client_approvals:
            policy = tomllib.loads(read_text(own_config_file(), MAX_BYTES))["policy"]
            return isinstance(policy, dict) and policy["client_approvals"] is True
    return False


def prompt(session: Session) -> Callable[..., None]:
    """What the SDK runs to ask and to act. Where nobody can be asked, the approval stays."""

    def question(id: str, ctx: Context[Any, Any]) -> Elicit[Consent] | None:
        with suppress(BatchmateError):
            approval = session.store().approvals.get(session.actor.owner, id)
            if approval.state == "waiting" and _can_ask(ctx) and client_may_ask():
                text = _question(session, approval)
                return Elicit(text, Consent) if len(text) <= MAX_PROMPT_CHARS else None
        return None

    def act(id: str, answer: Annotated[ElicitationResult[Consent], Resolve(question)]) -> None:
        agrees = isinstance(answer, AcceptedElicitation) and answer.data and answer.data.approve
        try:
            if agrees and client_may_ask():
                approve(session.clusters(), id, via="mcp-client")
            elif isinstance(answer, DeclinedElicitation):
                decline(session.clusters(), id)
        except BatchmateError as error:
            raise ToolError(safe_text(str(error))) from None

    return act


def _can_ask(ctx: Context[Any, Any]) -> bool:
    """A client that names no mode can show a form."""
    modes = ctx.client_capabilities.elicitation if ctx.client_capabilities else None
    return modes is not None and (modes.form is not None or modes.url is None)


def _question(session: Session, approval: Approval) -> str:
    scripts = [fenced(script.removesuffix("\n"), "bash") for script in approval.scripts]
    summary = describe_approval(approval, whole=True)
    if scripts and session.clusters().one(approval.cluster).route.is_local:
        summary += "\n- The job gets the variables that this client gave to `batchmate mcp`."
    return printable("\n\n".join([*scripts, summary]))
