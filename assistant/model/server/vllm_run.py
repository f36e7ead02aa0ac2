"""A server's life with vLLM as its engine: start it, guard it, drain it."""

import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path

from assistant.errors import BatchmateError
from assistant.model.completion import Progress
from assistant.model.server.access import Tokens
from assistant.model.server.http import TICK_S, catch_signals, drain, serving
from assistant.model.server.logs import keep_text_out_of_logs
from assistant.model.server.service import Service
from assistant.model.server.vllm_process import (
    SOCKET,
    Vllm,
    commands,
    require_no_open_port,
    running,
)
from assistant.model.server.vllm_proxy import Upstream, create_proxy
from assistant.model.settings import ModelSettings, ServeSettings


def run_vllm(
    vllm: Vllm,
    listener: socket.socket,
    folder: Path,
    model: ModelSettings,
    serve: ServeSettings,
    *,
    tokens: Tokens,
    encoders: Collection[str],
    progress: Progress,
    tls_pem: bytes | None,
    while_ready: AbstractContextManager[object] | None,
    should_stop: Callable[[Service], bool],
) -> None:
    service = Service(model.local_name, tokens, (), encoders, serve.user_requests)
    keep_text_out_of_logs()
    signals = catch_signals()
    with ExitStack() as stack:
        private = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        upstream = Upstream(private / SOCKET)
        thread = stack.enter_context(serving(create_proxy(service, upstream), listener, tls_pem))
        processes = [
            stack.enter_context(running(vllm, command, private))
            for command in commands(vllm, folder, private, model, serve)
        ]

        def goes_on() -> bool:
            time.sleep(TICK_S)
            if not signals:
                _require_alive(processes)
            return thread.is_alive() and not signals

        progress(f"Loading {model.local_name} in vLLM")
        while not upstream.answers():
            if not goes_on():
                return
        require_no_open_port()
        upstream.is_ready = True
        with while_ready or nullcontext():
            progress("Ready")
            while goes_on() and not should_stop(service):
                pass
        upstream.is_ready = False
        progress("Finishing the requests under way")
        drain(lambda: bool(upstream.under_way), serve.drain_s, signals)


def _require_alive(processes: list[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        if (status := process.poll()) is not None:
            raise BatchmateError(f"vLLM ended with status {status}. Its output above says why.")
