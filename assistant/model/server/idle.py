"""The process behind `assistant.model.idle`: one model on a Unix socket, until nobody needs it."""

import fcntl
import os
import socket
import sys
import time
from pathlib import Path

from assistant.errors import BatchmateError
from assistant.model.idle import ERROR, PROGRESS, TOKEN
from assistant.model.server.access import Tokens
from assistant.model.server.run import run_server
from assistant.model.server.service import Service
from assistant.model.settings import ModelSettings, ServeSettings

_LEAST_IDLE_S = 1.0


def main(base: Path, folder: Path, settings: ModelSettings, encoders: list[str]) -> None:
    """With `encoders` it serves those, and no chat model."""
    # Never closed: the lock must outlast the model's memory, which goes only with the process.
    lock = os.open(base.with_suffix(".lock"), os.O_WRONLY | os.O_CREAT, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return
    os.ftruncate(lock, 0)
    os.write(lock, str(os.getpid()).encode())
    path = base.with_suffix(".sock")
    path.unlink(missing_ok=True)

    def is_idle(service: Service) -> bool:
        unused_s = time.monotonic() - service.last_used
        # Logging out may remove the folder, and then nobody can reach this server any more.
        return not service.busy and (
            unused_s > max(settings.idle_s, _LEAST_IDLE_S) or not path.exists()
        )

    def say(line: str) -> None:
        print(PROGRESS * line.startswith("Loading") + line, flush=True)

    with socket.create_server(str(path), family=socket.AF_UNIX) as listener:
        serve = ServeSettings(drain_s=10, keep_prefixes=True)
        run_server(
            *(listener, None if encoders else folder, settings, serve),
            encoders=encoders,
            tokens=Tokens(TOKEN),
            progress=say,
            should_stop=is_idle,
        )


if __name__ == "__main__":
    try:
        base, folder, settings, *encoders = sys.argv[1:]
        main(Path(base), Path(folder), ModelSettings.model_validate_json(settings), encoders)
    except BatchmateError as error:
        sys.exit(f"{ERROR}{error}")
