"""Reading an OpenAI-compatible server's answers and refusals."""

import json
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from assistant.errors import BatchmateError
from assistant.model.calls import new_call, with_calls
from assistant.model.completion import Choice, Completion, Json, ToolCall
from assistant.model.errors import BadRequest, ModelBusy, ModelUnavailable
from assistant.text import mask_secrets, printable

MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
STREAMED = {"stream": True, "stream_options": {"include_usage": True}}
_ECHO = re.compile(r"""["']input\\?["']: ?\{""")


class Listed(NamedTuple):
    owned_by: str
    """It often names the server's software."""
    is_adapter: bool


class Channel(Protocol):
    url: str

    def models(self) -> dict[str, Listed]: ...

    def numbered_adapters(self) -> dict[str, int]:
        """Only for llama.cpp: each adapter's number, by the name of its file."""

    def require_ready(self) -> None:
        """Only for a batchmate server."""

    def chat(self, body: Json, on_text: Callable[[str], None] | None) -> Completion: ...

    def call(self, path: str, body: Json | None = None) -> Json:
        """Another route of a batchmate server: a POST if there is a body."""

    def close(self) -> None: ...


class Rejected(BatchmateError):
    """The endpoint refused a request, perhaps over a feature that it lacks."""

    def __init__(self, message: str, body: str) -> None:
        super().__init__(message)
        # Servers that validate with pydantic may go on to quote the request, with every field.
        self._body = _ECHO.split(body)[0].lower()

    def mentions(self, *words: str) -> bool:
        return any(word in self._body for word in words)


def listed_models(body: Json) -> dict[str, Listed]:
    return {
        printable(entry["id"]): Listed(str(entry.get("owned_by")), bool(entry.get("parent")))
        for entry in body["data"]
    }


def refusal(url: str, status: int, text: str, phrase: str) -> BatchmateError:
    try:
        why = reason(json.loads(text))
    except MALFORMED:
        why = printable(phrase)
    if status in (401, 403):
        return BatchmateError(
            f"The model server at {url} refused the token. Set BATCHMATE_API_KEY to the right one."
        )
    if status == 429:
        return ModelBusy(f"The model server at {url} is busy. Try again in a moment.")
    if status in (408, 502, 503, 504):
        return ModelUnavailable(f"The model server at {url} is not available: {why}")
    if status == 413 or any(f"context{word}" in text for word in ("_len", " len", "_size")):
        return BadRequest(why, "context_length_exceeded")
    for code in ("invalid_schema", "model_not_found"):
        if f'"{code}"' in text:
            return BadRequest(why, code)
    return Rejected(f"The model server at {url} refused the request ({status}): {why}", text)


def reason(body: Json) -> str:
    error = body.get("error") or body
    text = error.get("message") or error.get("detail") if isinstance(error, dict) else error
    return mask_secrets(printable(str(text)[:400]))


def read_answer(
    url: str, chunks: Iterable[Json], on_text: Callable[[str], None] | None
) -> Completion:
    """From a whole response, or the chunks of a streamed one."""
    answer = _Answer()
    for chunk in chunks:
        if chunk.get("error"):
            raise ModelUnavailable(f"The model at {url} failed: {reason(chunk)}")
        if (piece := answer.add(chunk)) and on_text:
            on_text(piece)
    if answer.finish_reason is None:
        raise ModelUnavailable(f"The model at {url} broke off its answer. Try again.")
    return answer.completion()


class _Answer:
    def __init__(self) -> None:
        self.finish_reason: str | None = None
        self._text = ""
        self._usage: Json = {}
        self._tokens: list[Json] = []
        self._calls: list[Json] = []

    def add(self, chunk: Json) -> str:
        self._usage = chunk.get("usage") or self._usage
        if not chunk["choices"]:
            return ""
        choice = chunk["choices"][0]
        whole = "stop" if "message" in choice else None
        self.finish_reason = choice.get("finish_reason") or whole or self.finish_reason
        self._tokens += (choice.get("logprobs") or {}).get("content") or []
        message = choice.get("message") or choice.get("delta") or {}
        for call in message.get("tool_calls") or ():
            self._add_call(call, bool(whole))
        piece: str = message.get("content") or ""
        self._text += piece
        return piece

    def _add_call(self, part: Json, whole: bool) -> None:
        """In a stream, a call's name comes once and its arguments in pieces."""
        function, index = part.get("function") or {}, part.get("index")
        call = next((call for call in reversed(self._calls) if call["index"] == index), None)
        if whole or call is None or (part.get("id") or call["id"]) != call["id"]:
            call = {"index": index, "id": part.get("id"), "name": "", "arguments": ""}
            self._calls.append(call)
        arguments = function.get("arguments") or ""
        call["name"] = call["name"] or function.get("name") or ""
        call["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)

    def completion(self) -> Completion:
        calls = [_typed(call) for call in self._calls]
        spelled = "".join(entry["token"] for entry in self._tokens)
        has_offsets = all("offset" in entry for entry in self._tokens)
        # llama.cpp lists the tokens of a code fence that it has cut from the text.
        choices, offset = [], 0 if calls else -max(0, spelled.find(self._text))
        for entry in self._tokens:
            offset = entry.get("offset", offset)
            top = [(t["token"], t["logprob"]) for t in entry.get("top_logprobs") or []]
            known = tuple(pair for pair in top if pair[1] is not None)
            logprob = entry["logprob"] or 0.0
            choices.append(Choice(offset=offset, token=entry["token"], logprob=logprob, top=known))
            offset += len(entry["token"])
        completion = Completion(
            text=self._text,
            prompt_tokens=self._usage.get("prompt_tokens") or 0,
            completion_tokens=self._usage.get("completion_tokens") or 0,
            cached_tokens=(self._usage.get("prompt_tokens_details") or {}).get("cached_tokens")
            or 0,
            passes=self._usage.get("passes"),
            finish_reason="length" if self.finish_reason == "length" else "stop",
            choices=tuple(choices) or None,
        )
        if not calls:
            return completion
        return with_calls(completion, calls, None if has_offsets else spelled)


def _typed(call: Json) -> ToolCall:
    typed = new_call(call["name"], call["arguments"].strip() or "{}")
    return typed.model_copy(update={"id": str(call["id"] or typed.id)})
