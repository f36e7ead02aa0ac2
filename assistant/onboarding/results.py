"""The outcome of one of `doctor`'s checks."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from assistant.errors import BatchmateError


class Result(NamedTuple):
    check: str
    status: Literal["ok", "note", "fail"]
    message: str


class Note(BatchmateError):
    """Worth knowing, but nothing is broken."""


def checked(name: str, check: Callable[[], str]) -> Result:
    try:
        return Result(name, "ok", check())
    except Note as note:
        return Result(name, "note", str(note))
    except BatchmateError as error:
        return Result(name, "fail", str(error))
