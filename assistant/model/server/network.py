"""Serving on a TCP port: with a given token, or published under a certificate of its own."""

import os
import socket
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from assistant.errors import BatchmateError
from assistant.files import read_text
from assistant.model.addresses import Address, is_loopback, prepare_folder
from assistant.model.allocation import job_gpus, job_id
from assistant.model.completion import Confirm, Progress
from assistant.model.dialect import OURS, VLLM
from assistant.model.revisions import revision_of
from assistant.model.server.access import Tokens
from assistant.model.server.publishing import Publication, new_identity
from assistant.model.server.run import run_server
from assistant.model.server.service import Service
from assistant.model.server.vllm_process import Vllm
from assistant.model.server.vllm_run import run_vllm
from assistant.model.settings import ModelSettings, ServeSettings
from assistant.model.weights import obtain

_EVERY_INTERFACE = ("0.0.0.0", "::", "")


@dataclass(frozen=True)
class Exposure:
    publish: Path | None = None
    group: str | None = None
    everyone: bool = False
    advertise: str | None = None
    """The host name that clients should use."""
    certificate: Path | None = None


def serve_on_port(
    model: ModelSettings,
    serve: ServeSettings,
    exposure: Exposure,
    encoders: Collection[str],
    progress: Progress,
    confirm: Confirm | None = None,
    time_is_up: Callable[[], bool] = lambda: False,
    vllm: Vllm | None = None,
) -> None:
    if model.device == "auto" and job_gpus():
        model = model.model_copy(update={"device": "cuda"})
    if not (model.token or exposure.publish):
        raise BatchmateError(
            "The server needs a token, since other users of this machine can reach its port. "
            "Set one, as in: export BATCHMATE_API_KEY=$(openssl rand -hex 24)"
        )
    tls_pem = read_text(exposure.certificate, 10**6).encode() if exposure.certificate else None
    with _listen(serve.host, serve.port) as listener:
        own_name = socket.gethostname() if serve.host in _EVERY_INTERFACE else serve.host
        host, port = exposure.advertise or own_name, listener.getsockname()[1]
        scheme = "https" if tls_pem or exposure.publish else "http"
        url = f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}/v1"
        if exposure.publish:
            prepare_folder(exposure.publish, exposure.group, exposure.everyone)
        folder, publication = obtain(model.local_name, progress, confirm), None
        if exposure.publish:
            certificate, tls_pem = new_identity(host)
            address = Address(
                url=url,
                certificate=certificate,
                model=model.local_name,
                revision=revision_of(folder),
                software=VLLM if vllm else OURS,
                job_id=job_id(),
            )
            publication = Publication(exposure.publish, f"{host}-{port}", address)

        def should_stop(service: Service) -> bool:
            if publication:
                publication.heartbeat()
            return time_is_up()

        progress(f"Listening on {url}")
        if not (tls_pem or is_loopback(serve.host)):
            progress(
                "Without --publish or --certificate, the token and all text travel unencrypted"
            )
        run = partial(run_vllm, vllm) if vllm else run_server
        run(
            *(listener, folder, model, serve),
            tokens=Tokens(model.token, exposure.publish),
            encoders=encoders,
            progress=progress,
            tls_pem=tls_pem,
            while_ready=publication,
            should_stop=should_stop,
        )


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise BatchmateError(
            f"Cannot listen on {host}:{port}: {cause}. Choose another --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
