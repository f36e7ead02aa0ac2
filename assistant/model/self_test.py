"""Known answers that a broken kernel or a wrong adapter gets wrong, and the model's speed."""

import math
import time
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from assistant.errors import BatchmateError
from assistant.files import read_text
from assistant.model.completion import Backend, Completion, Messages
from assistant.model.errors import Truncated

_FACT = "What is the capital of France?"
_WORD = "walrus"
_FILLER = " ".join(f"Job {number} ended without an error." for number in range(101, 131))
_RECALL = f"The name of the cluster is {_WORD}. {_FILLER}\n\nWhat is the name of the cluster?"
_STORY = "Tell a long story about a lighthouse."
_STORY_TOKENS = 32


class Speed(NamedTuple):
    """In tokens a second, for one request at a time."""

    reading: float
    writing: float


class _KnownAnswer(BaseModel):
    """An adapter's `check.json`."""

    messages: list[dict[str, str]]
    grammar: str
    answer: str


def check_weights(backend: Backend) -> Speed:
    """A fact needs sound products, and a word from far back needs sound attention too."""
    _require_word(backend, _FACT, "Paris")  # It also takes the time of the first pass.
    reading = _timed(backend, _RECALL, 1)
    _require_word(backend, _RECALL, _WORD)
    _timed(backend, _STORY, 1)
    writing = _timed(backend, _STORY, _STORY_TOKENS)
    read = reading[0].prompt_tokens - reading[0].cached_tokens
    return Speed(read / reading[1], writing[0].completion_tokens / writing[1])


def check_adapter(backend: Backend, name: str, folder: Path) -> None:
    """Without a known answer, it must at least give numbers."""
    if not (path := folder / "check.json").exists():
        either = 'start: "yes" | "no"'
        answer = backend.complete(_asking(_FACT), grammar=either, adapter=name, top_logprobs=1)
        if any(math.isnan(choice.logprob) for choice in answer.choices or ()):
            raise _wrong_adapter(name, folder, "gives scores that are not numbers")
        return
    try:
        known = _KnownAnswer.model_validate_json(read_text(path, 100_000))
    except ValidationError:
        raise BatchmateError(f"{path} needs messages, a grammar and an answer. Add them.") from None
    try:
        text = backend.complete(known.messages, grammar=known.grammar, adapter=name).text
    except Truncated as error:
        text = error.text
    if text != known.answer:
        raise _wrong_adapter(name, folder, f"wrote {text[:80]!r} in place of {known.answer!r}")


def _require_word(backend: Backend, question: str, word: str) -> None:
    text = backend.complete(_asking(question), max_tokens=24).text
    if word.lower() not in text.lower():
        raise BatchmateError(
            f"The model wrote {text[:80]!r} where {word!r} was the answer. Try another `precision` "
            "or `device` under [model]. If those fail too, download the model again."
        )


def _timed(backend: Backend, question: str, max_tokens: int) -> tuple[Completion, float]:
    started = time.perf_counter()
    completion = backend.complete(_asking(question), max_tokens=max_tokens)
    return completion, time.perf_counter() - started


def _asking(question: str) -> Messages:
    return [{"role": "user", "content": question}]


def _wrong_adapter(name: str, folder: Path, fault: str) -> BatchmateError:
    return BatchmateError(
        f"The adapter {name} {fault}. Check that {folder} was trained for this model and revision."
    )
