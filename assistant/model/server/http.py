"""What any server process needs: an HTTP thread, and the signals that end it."""

import signal
import socket
import ssl
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from assistant.errors import BatchmateError

# Slurm ends a job with TERM; LSF with INT and TERM, or USR2 at its time limit.
_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGUSR1, signal.SIGUSR2)
TICK_S = 0.2


def catch_signals() -> list[int]:
    """The list grows as they come."""
    caught: list[int] = []
    for number in _SIGNALS:
        signal.signal(number, lambda number, _: caught.append(number))
    return caught


def drain(is_busy: Callable[[], bool], most_s: float, signals: list[int]) -> None:
    """Wait for the requests under way. A second Ctrl-C ends the wait."""
    deadline = time.monotonic() + most_s
    while is_busy() and time.monotonic() < deadline and signals.count(signal.SIGINT) < 2:
        time.sleep(TICK_S)


@contextmanager
def serving(
    app: ASGIApp, listener: socket.socket, tls_pem: bytes | None
) -> Iterator[threading.Thread]:
    http = _http_server(app, tls_pem)
    thread = threading.Thread(target=http.run, args=([listener],), name="http", daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        http.should_exit = True
        thread.join()


def _http_server(app: ASGIApp, tls_pem: bytes | None) -> uvicorn.Server:
    """The ssl module reads keys only from files, so the key is on disk for this moment."""
    with tempfile.NamedTemporaryFile(buffering=0) as file:
        file.write(tls_pem or b"")
        config = uvicorn.Config(
            app,
            log_level="warning",
            log_config=None,
            lifespan="off",
            ws="none",
            ssl_certfile=file.name if tls_pem else None,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=2,
        )
        try:
            config.load()
        except ssl.SSLError:
            raise BatchmateError(
                "The certificate cannot be used. Give one PEM file with the key and its chain."
            ) from None
    return uvicorn.Server(config)
