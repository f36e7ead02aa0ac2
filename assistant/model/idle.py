"""Servers on private Unix sockets, which keep the models loaded between commands."""

import contextlib
import fcntl
import hashlib
import os
import signal
import stat
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from assistant.errors import BatchmateError
from assistant.model.completion import Completion, Confirm, Json, Messages, Progress
from assistant.model.dialect import OURS
from assistant.model.endpoint import Endpoint
from assistant.model.errors import ALTERNATIVES, ModelBusy, ModelUnavailable
from assistant.model.local_socket import LocalSocket
from assistant.model.settings import ModelSettings

TOKEN = "the-folder-is-private"
PROGRESS, ERROR = "says: ", "fails: "
"""How the server marks the lines of its log that the waiting person should see."""
_ENGINE_SETTINGS = set(
    "name revisions adapters device precision threads context_tokens cache_mb idle_s".split()
)
_LONGEST_SOCKET_FOLDER = 70
_POLL_S = 0.1
_PROTOCOL = 4
"""Raised when requests gain a field, which a server that is still loaded would ignore."""


class NoPrivateFolder(BatchmateError):
    """There is nowhere to put a socket that other users cannot reach."""


def private_folder() -> Path:
    """On this machine's own disk, since a home folder may be shared between machines."""
    for parent in filter(None, (os.environ.get("XDG_RUNTIME_DIR"), tempfile.gettempdir(), "/tmp")):
        folder = Path(parent, f"batchmate-{os.getuid()}")
        with contextlib.suppress(OSError):
            if len(bytes(folder)) <= _LONGEST_SOCKET_FOLDER:
                folder.mkdir(0o700, exist_ok=True)
                status = folder.lstat()
                if (status.st_uid, status.st_mode & ~stat.S_ISGID) == (os.getuid(), 0o40700):
                    return folder
    raise NoPrivateFolder("There is no private folder for a socket. Set XDG_RUNTIME_DIR to one.")


def is_held(lock: Path) -> bool:
    """A server holds its lock for as long as it lives, and keeps its process id in the file."""
    # filelock can probe only by locking exclusively, so two probes could mistake each other for it.
    try:
        with lock.open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False


def stop_idle_servers() -> int:
    """Returns how many there were."""
    locks = [lock for lock in private_folder().glob("*.lock") if is_held(lock)]
    for lock in locks:
        with contextlib.suppress(ValueError, ProcessLookupError):
            os.kill(int(lock.read_text()), signal.SIGTERM)
    deadline = time.monotonic() + 30
    while any(map(is_held, locks)) and time.monotonic() < deadline:
        time.sleep(_POLL_S)
    return len(locks)


class _Resident:
    """A process that is started when it is needed, and shared by this account's commands."""

    def __init__(
        self,
        settings: ModelSettings,
        encoders: Sequence[str],
        confirm: Confirm | None,
        progress: Progress,
    ) -> None:
        """With `encoders` it runs those search models, and else the chat model."""
        self._encoders, self._confirm, self._progress = encoders, confirm, progress
        self._names = encoders or [settings.local_name]
        keys = {"idle_s", "revisions"} if encoders else _ENGINE_SETTINGS
        self._engine_settings = settings.model_dump_json(include=keys, exclude_none=True)
        models = [os.path.realpath(name) if os.path.isdir(name) else name for name in self._names]
        identity = (self._engine_settings, models, sys.prefix, version("batchmate"), _PROTOCOL)
        self._base = private_folder() / hashlib.sha256(repr(identity).encode()).hexdigest()[:16]
        self._connection = LocalSocket(self._base.with_suffix(".sock"), TOKEN, settings.timeout_s)
        self._starting = threading.Lock()

    def start(self) -> None:
        """Return once a server is ready, be it ours or another command's."""
        with self._starting:
            lock, waited = self._base.with_suffix(".lock"), False
            while not self._is_ready():
                if not is_held(lock):
                    self._follow(self._spawn())
                    continue
                if not waited:
                    self._progress(f"Waiting for {self._names[0]} to load")
                waited = True
                time.sleep(_POLL_S)

    def close(self) -> None:
        self._connection.close()

    def _is_ready(self) -> bool:
        try:
            self._connection.require_ready()
        except ModelUnavailable:
            return False
        return True

    def _spawn(self) -> subprocess.Popen[bytes]:
        from assistant.model.weights import obtain

        folders = [obtain(name, self._progress, self._confirm) for name in self._names]
        self._confirm = None
        module = [sys.executable, "-P", "-m", "assistant.model.server.idle"]
        with self._base.with_suffix(".log").open("wb") as log:
            return subprocess.Popen(
                [*module, self._base, folders[0], self._engine_settings, *self._encoders],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                start_new_session=True,
            )

    def _follow(self, server: subprocess.Popen[bytes]) -> None:
        """Relay its progress. It exits with 0 at once when another command's server came first."""
        threading.Thread(target=server.wait, daemon=True).start()  # Leaves no zombie behind.
        path = self._base.with_suffix(".log")
        with path.open(errors="replace") as log:
            while not self._is_ready():
                code = server.returncode
                for line in log.read().splitlines():
                    if line.startswith(ERROR):
                        raise BatchmateError(line.removeprefix(ERROR))
                    if line.startswith(PROGRESS):
                        self._progress(line.removeprefix(PROGRESS))
                if code == 0:
                    return
                if code is not None:
                    killed = code == -signal.SIGKILL
                    cause = (
                        "it was killed, most likely for lack of memory" if killed else f"see {path}"
                    )
                    raise BatchmateError(f"The model did not load: {cause}. {ALTERNATIVES}")
                time.sleep(_POLL_S)


class IdleServer(_Resident):
    def __init__(
        self, settings: ModelSettings, confirm: Confirm | None, progress: Progress
    ) -> None:
        super().__init__(settings, (), confirm, progress)
        self.name = f"{settings.local_name} on this machine"
        self._adapters = settings.local_adapters
        self._endpoint = Endpoint(self._connection, settings.local_name, OURS)

    def complete(self, messages: Messages, **options: Any) -> Completion:
        self.start()  # It may have gone idle during a pause in the chat.
        try:
            return self._endpoint.complete(messages, **options)
        except ModelUnavailable as error:
            if isinstance(error, ModelBusy) or self._is_ready():
                raise
            raise ModelUnavailable(
                "The model's process ended, perhaps for lack of memory. Ask again to restart it."
            ) from error

    def has_adapter(self, name: str) -> bool:
        return name in self._adapters


class IdleEncoders(_Resident):
    """In a process of their own, so that a search need not load the chat model."""

    def call(self, path: str, body: Json) -> Json:
        self.start()
        return self._connection.call(path, body)
