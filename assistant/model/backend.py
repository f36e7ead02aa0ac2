"""Choosing where the model runs: an endpoint, server jobs, this machine's idle server, or here."""

import contextlib
import os

from assistant.errors import BatchmateError
from assistant.files import read_text
from assistant.model.completion import Backend, Confirm, Progress
from assistant.model.endpoint import Endpoint
from assistant.model.errors import ModelUnavailable
from assistant.model.idle import IdleEncoders, IdleServer, NoPrivateFolder
from assistant.model.install import require_full_install
from assistant.model.replicas import Replicas
from assistant.model.settings import ModelSettings, model_settings, serve_settings
from assistant.text import printable


def open_backend(
    *, confirm: Confirm | None = None, progress: Progress | None = None, idle_server: bool = True
) -> Backend:
    """The backend that the settings name.

    Pass `confirm` on a login node: it is asked before a model is downloaded or loaded here.
    A process that stays up anyway, such as the bot, has no use for the `idle_server`.
    """
    settings = model_settings()
    progress = progress or (lambda line: None)
    if remote := _remote(settings):
        return remote
    require_full_install()
    if idle_server and settings.idle_s:
        with contextlib.suppress(NoPrivateFolder):
            server = IdleServer(settings, confirm, progress)
            server.start()
            return server
    from assistant.model.embedded import Embedded, start_engine
    from assistant.model.weights import obtain

    folder = obtain(settings.local_name, progress, confirm)
    serve = serve_settings().model_copy(update={"keep_prefixes": True})
    return Embedded(start_engine(folder, settings, serve, progress), settings.local_name)


def check_model() -> str:
    """What would answer, or BatchmateError with the fix. Loads and downloads nothing."""
    settings = model_settings()
    if remote := _remote(settings):
        with contextlib.closing(remote):
            return f"{remote.require_ready()} answers{_as_whom(remote)}."
    require_full_install()
    from assistant.model.weights import local_weights

    if folder := local_weights(settings.local_name):
        return f"{settings.local_name} runs on this machine, from {folder}."
    raise BatchmateError(f"{settings.local_name} is not downloaded yet. Run `batchmate fetch`.")


def named_server() -> Endpoint | Replicas | None:
    """The server that the settings name. Nothing is sent to it yet."""
    settings = model_settings()
    return _remote(settings) if settings.url or settings.servers else None


def idle_encoders(names: list[str], progress: Progress) -> IdleEncoders | None:
    """The process that keeps the search's models loaded, unless the settings want none."""
    settings = model_settings()
    with contextlib.suppress(NoPrivateFolder):
        # It runs in another folder, where a relative path would mean something else.
        if settings.idle_s and not any(map(os.path.isdir, names)):
            return IdleEncoders(settings, names, None, progress)
    return None


def _as_whom(remote: Endpoint | Replicas) -> str:
    with contextlib.suppress(BatchmateError):
        if user := remote.call("user").get("user"):
            return f", and knows you as {printable(str(user))}"
    return ""


def _remote(settings: ModelSettings) -> Endpoint | Replicas | None:
    """A person's own server jobs are used without any setting, for as long as there are some."""
    if settings.url:
        from assistant.model.connection import Connection

        pinned = read_text(settings.certificate, 1_000_000) if settings.certificate else None
        connection = Connection(
            settings.url, settings.token, settings.timeout_s, certificate=pinned
        )
        return Endpoint(connection, settings.name)
    if not (settings.servers or os.path.isdir(settings.servers_folder)):
        return None
    replicas = Replicas(settings)
    try:
        if not settings.servers:
            replicas.require_ready()
    except ModelUnavailable:
        if not replicas.jobs():
            replicas.close()
            return None
    return replicas
