"""A running server's state, and its metrics."""

import time
from collections.abc import Collection
from typing import TYPE_CHECKING

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from assistant.model.completion import Completion
from assistant.model.errors import BadRequest, ModelUnavailable
from assistant.model.server.access import Tokens
from assistant.model.server.encoding import Encoding
from assistant.model.settings import ServeSettings

if TYPE_CHECKING:
    from assistant.model.engine.batching import Engine


class Service:
    def __init__(
        self,
        model: str,
        tokens: Tokens,
        adapters: Collection[str] = (),
        encoders: Collection[str] = (),
        user_requests: int = ServeSettings().user_requests,
    ) -> None:
        self.adapters = adapters
        self.model = model
        self.tokens = tokens
        self.user_requests = user_requests
        self.encoding = Encoding(encoders)
        self.engine: Engine | None = None
        self.has_chat_model = True
        self.draining = False
        self.last_used = time.monotonic()
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.requests = self._counter("requests", "Chat requests, by outcome", "outcome")
        self._tokens = self._counter("tokens", "Tokens read, cached and generated", "kind")
        self._seconds = Histogram(
            "batchmate_request_seconds",
            "From a request's arrival to its last token",
            buckets=(0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128),
            registry=self.registry,
        )
        for name, meaning, read in (
            ("running_requests", "Requests in the batch", lambda engine: len(engine.running)),
            ("waiting_requests", "Requests in the queue", lambda engine: len(engine.waiting)),
            ("prefix_cache_bytes", "Cached prompts", lambda engine: engine.prefixes.size_bytes),
        ):
            gauge = Gauge(f"batchmate_{name}", meaning, registry=self.registry)
            gauge.set_function(lambda read=read: read(self.engine) if self.engine else 0)  # type: ignore[misc]

    @property
    def busy(self) -> bool:
        decoding = self.engine and (self.engine.running or self.engine.waiting)
        return bool(decoding) or any(turn.locked() for turn in list(self.encoding.turns.values()))

    def require_ready(self) -> None:
        if self.draining:
            raise ModelUnavailable("The server is shutting down. Try again.")
        if self.engine is None and self.has_chat_model:
            raise ModelUnavailable("The server is still loading its model. Try again in a minute.")
        self.last_used = time.monotonic()

    def ready_engine(self) -> "Engine":
        self.require_ready()
        if self.engine is None:
            raise BadRequest("This server has no chat model.", "model_not_found")
        return self.engine

    def count(self, completion: Completion, seconds: float) -> None:
        self.last_used = time.monotonic()
        self.requests.labels(completion.finish_reason).inc()
        self._seconds.observe(seconds)
        self._tokens.labels("prompt").inc(completion.prompt_tokens)
        self._tokens.labels("cached").inc(completion.cached_tokens)
        self._tokens.labels("generated").inc(completion.completion_tokens)

    def _counter(self, name: str, meaning: str, label: str) -> Counter:
        return Counter(f"batchmate_{name}", meaning, [label], registry=self.registry)
