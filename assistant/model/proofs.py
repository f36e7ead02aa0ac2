"""Telling a published server who asks, through the file system that both can see.

A client makes up a token, and leaves its digest as a symbolic link in a folder that anybody allowed
may add to. The link's owner is the account that the token stands for. A link has no content that
another could change, needs no disk block, and gives the token away to nobody.
"""

import atexit
import contextlib
import hashlib
import os
import secrets
import threading
import time
from pathlib import Path

from assistant.errors import BatchmateError

FOLDER = "users"
_RENEWED_S = 3600
_VALID_S = 6 * _RENEWED_S
"""Long enough for machines whose clocks disagree."""


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Proof:
    """This process's token, which is in no file."""

    def __init__(self, servers: Path) -> None:
        self._folder = servers / FOLDER
        self._lock = threading.Lock()
        self._token, self._made = "", 0.0
        atexit.register(self.withdraw)

    def token(self) -> str:
        with self._lock:
            if time.time() - self._made > _RENEWED_S or not os.path.lexists(self._link):
                self._token, self._made = secrets.token_urlsafe(32), time.time()
                try:
                    self._link.symlink_to(self._link.name)
                except OSError as error:
                    raise BatchmateError(
                        f"Cannot tell the model server who you are, in {self._folder}: "
                        f"{error.strerror}. Ask its owner whether you are in that folder's group."
                    ) from None
            return self._token

    def withdraw(self) -> None:
        with contextlib.suppress(OSError):
            self._link.unlink()

    @property
    def _link(self) -> Path:
        return self._folder / digest(self._token)


def proven_uid(servers: Path, token_digest: str) -> int | None:
    """The link must name itself, or it might be any other of that account's, moved here."""
    link = servers / FOLDER / token_digest
    with contextlib.suppress(OSError):
        status = link.lstat()
        if os.readlink(link) == token_digest and not _is_expired(status):
            return status.st_uid
    return None


def remove_expired(servers: Path) -> None:
    """Those of clients that were killed."""
    with contextlib.suppress(OSError):
        for link in (servers / FOLDER).iterdir():
            with contextlib.suppress(OSError):
                if _is_expired(link.lstat()):
                    link.unlink()


def _is_expired(status: os.stat_result) -> bool:
    return time.time() - status.st_mtime > _VALID_S
