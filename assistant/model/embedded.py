"""The engine inside this process, as a backend."""

import atexit
import queue
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from assistant.model.completion import Completion, Event, Messages, Progress
from assistant.model.machine import tune_allocator
from assistant.model.request import Request
from assistant.model.settings import ModelSettings, ServeSettings

if TYPE_CHECKING:
    from assistant.model.engine.batching import Engine


def start_engine(
    folder: Path, model: ModelSettings, serve: ServeSettings, progress: Progress
) -> "Engine":
    tune_allocator()
    from assistant.model.engine.load import load_engine

    return load_engine(folder, model, serve, progress)


class Embedded:
    def __init__(self, engine: "Engine", model: str) -> None:
        self.name = f"{model} in this process"
        self._engine = engine
        atexit.register(self.close)  # Python aborts if it exits in the middle of a pass.

    def complete(
        self,
        messages: Messages,
        *,
        max_tokens: int = 256,
        on_text: Callable[[str], None] | None = None,
        **options: Any,
    ) -> Completion:
        request = Request(messages, max_tokens=max_tokens, **options)
        events: queue.SimpleQueue[Event] = queue.SimpleQueue()
        sequence = self._engine.submit(request, events.put)
        try:
            while isinstance(event := events.get(), str):
                if on_text:
                    on_text(event)
        finally:
            sequence.cancel()
        if isinstance(event, Exception):
            raise event
        request.require_whole(event)
        if request.grammar or request.callable_tools:
            request.require_form(event)
        return event.model_copy(update={"grammar_enforced": bool(request.grammar_of(event))})

    def has_adapter(self, name: str) -> bool:
        return name in self._engine.adapters

    def close(self) -> None:
        atexit.unregister(self.close)
        self._engine.close()
