"""A server's life: listen, load the model, serve, drain."""

import signal
import socket
import ssl
import tempfile
import threading
import time
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import uvicorn

from assistant.errors import BatchmateError
from assistant.model.completion import Progress
from assistant.model.embedded import start_engine
from assistant.model.machine import tune_process
from assistant.model.server.access import Tokens
from assistant.model.server.app import create_app
from assistant.model.server.logs import keep_text_out_of_logs
from assistant.model.server.service import Service
from assistant.model.settings import ModelSettings, ServeSettings

# Slurm ends a job with TERM; LSF with INT and TERM, or USR2 at its time limit.
_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGUSR1, signal.SIGUSR2)
_TICK_S = 0.2


def run_server(
    listener: socket.socket,
    folder: Path | None,
    model: ModelSettings,
    serve: ServeSettings,
    *,
    tokens: Tokens,
    encoders: Collection[str] = (),
    progress: Progress,
    tls_pem: bytes | None = None,
    while_ready: AbstractContextManager[object] | None = None,
    should_stop: Callable[[Service], bool] = lambda service: False,
) -> None:
    """Serve until a signal comes or `should_stop`; then finish the requests under way.

    Without a `folder` there is no chat model.
    """
    service = Service(model.local_name, tokens, model.local_adapters, encoders, serve.user_requests)
    keep_text_out_of_logs()
    http = _http_server(service, serve, tls_pem)
    thread = threading.Thread(target=http.run, args=([listener],), name="http", daemon=True)
    thread.start()
    try:
        tune_process()
        service.engine = start_engine(folder, model, serve, progress) if folder else None
        service.has_chat_model = bool(folder)
        service.last_used = time.monotonic()
        signals: list[int] = []
        for number in _SIGNALS:
            signal.signal(number, lambda number, _: signals.append(number))
        with while_ready or nullcontext():
            progress("Ready")
            while thread.is_alive() and not signals and not should_stop(service):
                time.sleep(_TICK_S)
        service.draining = True
        progress("Finishing the requests under way")
        deadline = time.monotonic() + serve.drain_s
        while service.busy and time.monotonic() < deadline and signals.count(signal.SIGINT) < 2:
            time.sleep(_TICK_S)
        if service.engine:
            service.engine.close()
    finally:
        http.should_exit = True
        thread.join()


def _http_server(service: Service, serve: ServeSettings, tls_pem: bytes | None) -> uvicorn.Server:
    """The ssl module reads keys only from files, so the key is on disk for this moment."""
    with tempfile.NamedTemporaryFile(buffering=0) as file:
        file.write(tls_pem or b"")
        config = uvicorn.Config(
            create_app(service),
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
