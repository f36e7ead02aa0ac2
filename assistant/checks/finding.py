"""What a check reports."""

from typing import Literal, get_args

from pydantic import BaseModel

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
"""The gravest first."""


class Replacement(BaseModel, frozen=True, defer_build=True):
    """Put `text` in place of the script's characters from `start` up to `end`."""

    start: int
    end: int
    text: str


class Finding(BaseModel, frozen=True, defer_build=True):
    """One thing to tell a script's owner. Make one with `codes.finding`."""

    code: str
    severity: Severity
    """`error`: the scheduler or the site will refuse the job, or it cannot run."""
    line: int
    column: int = 1
    """Lines and columns count from 1."""
    length: int = 0
    """How many characters are at fault; 0 when it is the line or the script as a whole."""
    message: str
    source: str | None = None
    """Where a site states the rule."""
    fix: tuple[Replacement, ...] = ()
    """It never changes what a script that the scheduler takes asks for."""
