"""The published servers as one backend: requests spread over them, and fail over."""

import contextlib
import random
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from assistant.errors import BatchmateError
from assistant.model.addresses import Address, QueuedJob, is_current, read_all
from assistant.model.completion import Completion, Json, Messages
from assistant.model.endpoint import Endpoint
from assistant.model.errors import NEED_NO_MODEL, ModelBusy, ModelUnavailable
from assistant.model.proofs import Proof
from assistant.model.settings import ModelSettings
from assistant.schedulers.detect import local_schedulers
from assistant.schedulers.routes import Route, RouteSettings

_COOLDOWN_S = 30
_ASK_SCHEDULER_S = 30

T = TypeVar("T")


@dataclass
class _Replica:
    address: Address
    endpoint: Endpoint
    requests: int = 0
    cooldown_until: float = 0


class Replicas:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._folder = settings.servers_folder
        self._proof = Proof(self._folder)
        self._known: dict[Address, _Replica] = {}
        self._problems: list[str] = []
        self._lock = threading.Lock()
        self._jobs: tuple[float, list[str]] = (-_ASK_SCHEDULER_S, [])
        self.name = f"the servers published in {self._folder}"

    def complete(self, messages: Messages, **options: Any) -> Completion:
        stream = _ResumedStream(on_text) if (on_text := options.pop("on_text", None)) else None

        def ask(endpoint: Endpoint) -> Completion:
            on_text = stream.restarted() if stream else None
            return endpoint.complete(messages, on_text=on_text, **options)

        return self._from_any(ask)

    def call(self, path: str, body: Json | None = None) -> Json:
        return self._from_any(lambda endpoint: endpoint.connection.call(path, body))

    def _from_any(self, ask: Callable[[Endpoint], T]) -> T:
        failures: dict[int, ModelUnavailable] = {}
        busy = None
        # The folder is read again after each failure, since a successor may have come up.
        while replica := next((r for r in self._by_preference() if id(r) not in failures), None):
            try:
                with self._lock:
                    replica.requests += 1
                return ask(replica.endpoint)
            except ModelUnavailable as error:
                failures[id(replica)] = error
                replica.cooldown_until = time.monotonic() + _COOLDOWN_S
            finally:
                with self._lock:
                    replica.requests -= 1
            if isinstance(failures[id(replica)], ModelBusy):
                busy = replica
        if busy is None:
            raise self._unavailable(list(failures.values()))
        # Waiting, as a busy server asks, is worth it only now that no other has room.
        with contextlib.closing(self._endpoint(busy.address, retry=True)) as endpoint:
            return ask(endpoint)

    def has_adapter(self, name: str) -> bool:
        """Only if every server that answers has it, since any may get the request."""
        answers = []
        for replica in self._by_preference():
            with contextlib.suppress(ModelUnavailable):
                answers.append(replica.endpoint.has_adapter(name))
        return bool(answers) and all(answers)

    def require_ready(self) -> str:
        """The name of a server that is ready."""
        failures = []
        for replica in self._by_preference():
            try:
                replica.endpoint.connection.require_ready()
                replica.endpoint.connection.models()
            except ModelUnavailable as error:
                failures.append(error)
            else:
                return replica.endpoint.name
        raise self._unavailable(failures)

    def jobs(self) -> list[str]:
        """What the server jobs that have not ended are doing."""
        if time.monotonic() - self._jobs[0] >= _ASK_SCHEDULER_S:
            found = read_all(self._folder, QueuedJob, self._settings.servers_owner)[0]
            current = [job for path, job in found.items() if is_current(path, job)]
            self._jobs = time.monotonic(), _job_states(current) if current else []
        return self._jobs[1]

    def close(self) -> None:
        for replica in self._known.values():
            replica.endpoint.close()
        self._proof.withdraw()

    def _by_preference(self) -> list[_Replica]:
        found, problems = read_all(self._folder, Address, self._settings.servers_owner)
        current = [address for path, address in found.items() if is_current(path, address)]
        with self._lock:
            for address, replica in list(self._known.items()):
                if address not in current and not replica.requests:
                    self._known.pop(address).endpoint.close()
            for address in set(current) - self._known.keys():
                try:
                    self._known[address] = _Replica(address, self._endpoint(address, retry=False))
                except BatchmateError as error:
                    problems.append(str(error))
            self._problems, now = problems, time.monotonic()
            usable = [replica for address, replica in self._known.items() if address in current]
            return sorted(
                usable, key=lambda r: (r.cooldown_until > now, r.requests, random.random())
            )

    def _endpoint(self, address: Address, retry: bool) -> Endpoint:
        from assistant.model.connection import RETRIES, Connection

        connection = Connection(
            *(address.url, address.token or self._proof.token, self._settings.timeout_s),
            certificate=address.certificate,
            retries=RETRIES if retry else 0,
        )
        return Endpoint(connection, address.model, address.software)

    def _unavailable(self, failures: list[ModelUnavailable]) -> ModelUnavailable:
        if busy := [error for error in failures if isinstance(error, ModelBusy)]:
            return busy[0]
        reasons = [*self.jobs()[:3], *self._problems[:1], *map(str, failures[:1])] or [
            f"None is published in {self._folder}. Its owner starts one with "
            "`batchmate serve --submit`."
        ]
        return ModelUnavailable(" ".join(["No model server answers.", *reasons, NEED_NO_MODEL]))


class _ResumedStream:
    """Passes text on once, though the next replica starts from the beginning."""

    def __init__(self, on_text: Callable[[str], None]) -> None:
        self._on_text = on_text
        self._sent = self._seen = 0

    def restarted(self) -> "_ResumedStream":
        self._seen = 0
        return self

    def __call__(self, piece: str) -> None:
        if new := piece[max(0, self._sent - self._seen) :]:
            self._on_text(new)
        self._seen += len(piece)
        self._sent = max(self._sent, self._seen)


def _job_states(jobs: list[QueuedJob]) -> list[str]:
    ids, scheduler = [job.job_id for job in jobs], jobs[0].scheduler
    argv = ["squeue", "--noheader", "--format=%i %T %r", f"--jobs={','.join(ids)}"]
    if scheduler == "lsf":
        argv = ["bjobs", "-noheader", "-o", "jobid stat pend_reason", *ids]
    unknown = [f"Job {ids[-1]} was submitted to serve it; the scheduler cannot be asked from here."]
    try:
        if scheduler not in [found.scheduler for found in local_schedulers()]:
            return unknown
        (output,) = Route("this machine", RouteSettings(timeout_s=10)).query(argv)
    except BatchmateError:
        return unknown
    states = []
    for line in output.stdout.splitlines():
        job_id, state, reason = [*line.split(maxsplit=2), "", "", ""][:3]
        if state.startswith("PEND"):
            because = f" ({reason[:100]})" if reason not in ("", "-", "None") else ""
            states.append(f"Its job {job_id} is still queued{because}.")
        elif state.startswith("RUN"):
            states.append(f"Its job {job_id} is running, and may still be loading the model.")
    return states
