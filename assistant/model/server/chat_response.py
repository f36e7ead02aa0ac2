"""Completions in OpenAI's shapes."""

import time
import uuid

from assistant.model.completion import Completion, Json
from assistant.model.server.chat_request import ChatRequest


class ChatResponse:
    """The answer to one request, whole or as a stream of chunks."""

    def __init__(self, request: ChatRequest) -> None:
        self._request = request
        self._head = {
            "id": f"chatcmpl-{uuid.uuid4().hex}",
            "created": int(time.time()),
            "model": request.model,
        }
        self._streamed_chars = 0

    def whole(self, completion: Completion) -> Json:
        message = completion.message() | ({"content": None} if completion.tool_calls else {})
        choice = {"index": 0, "message": message} | self._ending(completion)
        body = {"object": "chat.completion", "choices": [choice], "usage": _usage(completion)}
        return self._head | body

    def opening(self) -> Json:
        return self._chunk({"role": "assistant"})

    def text(self, piece: str) -> list[Json]:
        self._streamed_chars += len(piece)
        return [self._chunk({"content": piece})]

    def closing(self, completion: Completion) -> list[Json]:
        """The engine holds a call back until it is whole. One that is cut short comes as text."""
        calls = [{"index": n} | call.listed() for n, call in enumerate(completion.tool_calls)]
        rest = completion.text[self._streamed_chars :]
        chunks = [self._chunk({"tool_calls": calls})] if calls else self.text(rest) if rest else []
        chunks.append(self._chunk({}, self._ending(completion)))
        if self._request.stream_options and self._request.stream_options.include_usage:
            chunks.append(self._chunk({}) | {"choices": [], "usage": _usage(completion)})
        return chunks

    def _chunk(self, delta: Json, ending: Json | None = None) -> Json:
        choice = {"index": 0, "delta": delta, "finish_reason": None} | (ending or {})
        return self._head | {"object": "chat.completion.chunk", "choices": [choice]}

    def _ending(self, completion: Completion) -> Json:
        reason = "tool_calls" if completion.tool_calls else completion.finish_reason
        if completion.choices is None:
            return {"finish_reason": reason, "logprobs": None}
        wanted = self._request.top_logprobs or 0
        content = [
            _token(choice.token, choice.logprob)
            | {"offset": choice.offset, "top_logprobs": [_token(*t) for t in choice.top[:wanted]]}
            for choice in completion.choices
        ]
        return {"finish_reason": reason, "logprobs": {"content": content}}


def _token(text: str, logprob: float) -> Json:
    return {"token": text, "logprob": max(logprob, -9999.0), "bytes": list(text.encode())}


def _usage(completion: Completion) -> Json:
    return {
        "prompt_tokens": completion.prompt_tokens,
        "completion_tokens": completion.completion_tokens,
        "total_tokens": completion.prompt_tokens + completion.completion_tokens,
        "prompt_tokens_details": {"cached_tokens": completion.cached_tokens},
        "passes": completion.passes,
    }
