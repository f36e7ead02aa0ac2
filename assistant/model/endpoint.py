"""Any OpenAI-compatible endpoint as a backend, whatever it supports.

Ways of asking for a form are tried from the strictest to the plainest, and the one that worked is
remembered. Every answer is checked here, so no guarantee rests on another's software.
"""

import contextlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, Literal

from assistant.errors import BatchmateError
from assistant.model import calls
from assistant.model.completion import Completion, Json, Messages, Tool
from assistant.model.dialect import Dialect
from assistant.model.errors import BadRequest, ModelUnavailable, Truncated
from assistant.model.grammars import fits
from assistant.model.prompts import prompt_text
from assistant.model.request import Mismatch, Request
from assistant.model.wire import Channel, Listed, Rejected

JsonMode = Literal["json_schema", "tool_choice", "json_object", "prompt"]
_JSON_MODES: tuple[JsonMode, ...] = ("json_schema", "tool_choice", "json_object", "prompt")
_TOOL_NAME = "answer"
_SHOWN_GRAMMAR_CHARS = 2000
"""A longer one would fill the context, and tell a model less than the prompt's examples do."""
_OPENERS = ("{", "[", '"')
_BARE_CALL = re.compile(
    r"(?:<think>[^<]*</think>\s*)?(?:```(?:json)?|<tool_call>)?\s*(\{.*\})\s*(?:```|</tool_call>)?",
    re.DOTALL,
)
_ABOUT_THE_FORM = ("response_format", "response format", "schema", "json_object", "json mode")
_ABOUT_TOOLS = ("tool", "function")
_ABOUT_GRAMMARS = ("grammar", "structured", "lark", "ebnf")

_Send = Callable[[Json], Completion]


class Endpoint:
    def __init__(self, connection: Channel, model: str | None, software: str | None = None) -> None:
        """Without its `software`, the endpoint's list of models is asked for that."""
        self.connection = connection
        self.json_mode: JsonMode = _JSON_MODES[0]
        self._mode_is_proven = False
        self._model = model
        self._dialect = Dialect(software or "")
        self._is_identified = software is not None
        self._listed: dict[str, Listed] | None = None

    @property
    def name(self) -> str:
        return f"{self._model or 'the model'} at {self.connection.url}"

    def complete(
        self,
        messages: Messages,
        *,
        max_tokens: int = 256,
        on_text: Callable[[str], None] | None = None,
        **options: Any,
    ) -> Completion:
        request = Request(messages, max_tokens=max_tokens, **options)
        for grammar in filter(None, [request.grammar, *(tool.grammar for tool in request.tools)]):
            fits("", grammar)  # So that a broken one is refused whichever endpoint it is for.
        self._identify()
        if request.adapter and not self.has_adapter(request.adapter):
            request = replace(request, adapter=None)

        def send(fields: Json) -> Completion:
            return self._chat(request, fields, on_text)

        def send_quietly(fields: Json) -> Completion:
            return self._chat(request, fields, None)

        if not request.callable_tools:
            return self._answer(send, request)
        # Only our own server can keep to a tool's grammar within its tool calling.
        narrowed = not self._dialect.is_ours and any(t.grammar for t in request.callable_tools)
        called = self._call_under_grammar(send_quietly, request) if narrowed else None
        if not called and (native := self._native_call(send, request)):
            return native
        called = called or self._written_call(send_quietly, request)
        if on_text and not called.tool_calls:
            on_text(called.text)
        return called

    def has_adapter(self, name: str) -> bool:
        self._identify()
        if self._listed is None:
            try:
                self._listed = self.connection.models()
            except Rejected:
                self._listed = {}
        return name in self._listed or name in self._dialect.adapters

    def require_ready(self) -> str:
        """Its name, once it is clear that it takes the token and has the model."""
        models = self._listed = self.connection.models()
        bases = [name for name, entry in models.items() if not entry.is_adapter]
        if self._model is None and len(bases) == 1:
            (self._model,) = bases
        # Ollama lists NAME as NAME:latest.
        listed = [name for name in models if name in (self._model, f"{self._model}:latest")]
        if not listed:
            raise BatchmateError(
                f"{self.connection.url} serves {', '.join(list(models)[:20]) or 'no model'}. "
                "Set BATCHMATE_MODEL to the one to use."
            )
        if not self._is_identified:
            dialect = Dialect(models[listed[0]].owned_by)
            if dialect.numbers_adapters:
                with contextlib.suppress(Rejected):
                    dialect.adapters = self.connection.numbered_adapters()
            self._dialect, self._is_identified = dialect, True
        return self.name

    def call(self, path: str, body: Json | None = None) -> Json:
        """A route that only a batchmate server has. Nothing is sent to any other."""
        self._identify()
        if not self._dialect.is_ours:
            error = BadRequest if self._is_identified else ModelUnavailable
            raise error(f"No batchmate server answers at {self.connection.url}.")
        return self.connection.call(path, body)

    def close(self) -> None:
        self.connection.close()

    def _identify(self) -> None:
        """A named model is asked even if it is not listed: some endpoints list none."""
        if self._is_identified:
            return
        try:
            self.require_ready()
        except BatchmateError as error:
            if self._model is None:
                raise
            self._is_identified = not isinstance(error, ModelUnavailable)

    def _chat(
        self, request: Request, fields: Json, on_text: Callable[[str], None] | None
    ) -> Completion:
        while True:
            model = self._model if self._dialect.adapters else request.adapter or self._model
            body = {"model": model} | fields | self._dialect.options(request)
            try:
                completion = self.connection.chat(body, on_text)
                return completion.model_copy(update={"adapter": request.adapter})
            except Rejected as error:
                if not self._dialect.learn(error, body):
                    raise

    def _transcript(self, request: Request) -> Json:
        """For an answer that calls no tool. Our server still lists them, to reuse its cache."""
        if not self._dialect.is_ours:
            return {"messages": calls.plain_messages(request.messages, "")}
        tools = {"tools": [tool.listed() for tool in request.tools], "tool_choice": "none"}
        return {"messages": list(map(dict, request.messages))} | (tools if request.tools else {})

    def _answer(self, send: _Send, request: Request) -> Completion:
        fields = self._transcript(request)
        if request.grammar and (kept := self._under(request.grammar, send, request, fields)):
            request.require_form(kept)
            return kept.model_copy(update={"grammar_enforced": True})
        if request.schema is not None:
            return self._json(send, request, fields)
        if request.grammar and len(request.grammar) <= _SHOWN_GRAMMAR_CHARS:
            fields = _told(fields, prompt_text("grammar", grammar=request.grammar))
        completion = send(fields)
        request.require_whole(completion)
        return completion

    def _under(
        self, grammar: str, send: _Send, request: Request, fields: Json
    ) -> Completion | None:
        """None unless the endpoint takes the grammar, and the answer shows that it was kept."""
        if not (field := self._dialect.grammar_field(grammar)):
            return None
        with _unless_about(*_ABOUT_GRAMMARS):
            completion = send(fields | field)
            request.require_whole(completion)
            if fits(completion.text, grammar):
                return completion
        return None

    def _json(self, send: _Send, request: Request, fields: Json) -> Completion:
        if self._dialect.is_ours:  # Its engine keeps to a schema, and jsonschema is slow to import.
            completion = send(_json_fields("json_schema", request, fields))
            request.require_whole(completion)
            return completion
        failures: list[BatchmateError] = []
        for mode in _JSON_MODES[_JSON_MODES.index(self.json_mode) :]:
            try:
                completion = _validated(send, mode, request, fields)
            except Mismatch as error:
                failures.append(error)
            except Rejected as error:
                if not error.mentions(*_ABOUT_THE_FORM, *_ABOUT_TOOLS, *_ABOUT_GRAMMARS):
                    raise
                failures.append(error)
            else:
                # Once a way has worked, one odd schema or bad moment is no reason to give it up.
                if not self._mode_is_proven:
                    self.json_mode, self._mode_is_proven = mode, True
                return completion
        raise failures[-1]

    def _native_call(self, send: _Send, request: Request) -> Completion | None:
        """None if the endpoint's own tool calling is absent or fails."""
        dialect = self._dialect
        if not dialect.takes_tools:
            return None
        completion = None
        with _unless_about(*() if dialect.is_ours else _ABOUT_TOOLS + _ABOUT_THE_FORM):
            completion = send(_tool_fields(request, dialect.is_ours))
        if completion is None:
            dialect.takes_tools = False
            return None
        if not completion.tool_calls:
            completion = _as_call(request, completion)
        if dialect.is_ours or completion.tool_calls or not request.must_call:
            request.require_whole(completion)
        try:
            request.require_form(completion)
        except Mismatch:
            if dialect.is_ours:
                raise
            return None
        return _enforced(request, completion) if dialect.is_ours else completion

    def _call_under_grammar(self, send: _Send, request: Request) -> Completion | None:
        tools = request.callable_tools
        grammar = calls.call_grammar(tools, optional=not request.must_call)
        if not (completion := self._under(grammar, send, request, _described(request))):
            return None
        if completion.text.startswith("{"):
            completion = calls.decoded_call(completion, tools, calls.PLAIN)
        request.require_form(completion)
        return _enforced(request, completion)

    def _written_call(self, send: _Send, request: Request) -> Completion:
        """The call is asked for as JSON."""
        tools, fields = request.callable_tools, _described(request)
        if not request.must_call:
            completion = _as_call(request, send(fields))
            request.require_whole(completion)
            with contextlib.suppress(Mismatch):
                request.require_form(completion)
                return completion
        as_json = replace(request, tools=(), tool_choice="none", schema=calls.call_schema(tools))
        return calls.written_call(self._json(send, as_json, fields))


@contextlib.contextmanager
def _unless_about(*words: str) -> Iterator[None]:
    """Swallows a refusal that has one of these words."""
    try:
        yield
    except Rejected as error:
        if not error.mentions(*words):
            raise


def _described(request: Request) -> Json:
    return {
        "messages": calls.plain_messages(request.messages, calls.listing(request.callable_tools))
    }


def _enforced(request: Request, completion: Completion) -> Completion:
    grammar = request.grammar_of(completion)
    kept = bool(grammar and fits(completion.tool_calls[0].arguments_json, grammar))
    return completion.model_copy(update={"grammar_enforced": kept})


def _as_call(request: Request, completion: Completion) -> Completion:
    """An endpoint that cannot parse its model's calls passes them on as text.

    One within prose is no call: the model may be quoting a log or a page.
    """
    if not (bare := _BARE_CALL.fullmatch(completion.text.strip())):
        return completion
    written = calls.written_call(_cut(completion, bare[1]))
    names = [tool.name for tool in request.callable_tools]
    return written if written.tool_calls and written.tool_calls[0].name in names else completion


def _tool_fields(request: Request, ours: bool) -> Json:
    """Others are sent only the tools that may be called, since llama.cpp cannot be given a name."""
    tools = [tool.listed() for tool in (request.tools if ours else request.callable_tools)]
    choice: Json | str = "required" if request.must_call else "auto"
    if ours:
        for listed, tool in zip(tools, request.tools, strict=True):
            listed["function"]["grammar"] = tool.grammar
        if isinstance(request.tool_choice, tuple):
            named = [Tool(name=tool.name).listed() for tool in request.callable_tools]
            choice = {"type": "allowed_tools", "allowed_tools": {"mode": choice, "tools": named}}
    return {"messages": list(map(dict, request.messages)), "tools": tools, "tool_choice": choice}


def _validated(send: _Send, mode: JsonMode, request: Request, fields: Json) -> Completion:
    """One try; where the model was only told the schema, a second with what was wrong."""
    fields = _json_fields(mode, request, fields)
    completion = send(fields)
    if completion.tool_calls:
        completion = _cut(completion, completion.tool_calls[0].arguments_json)
    completion = _trimmed(completion)
    try:
        request.require_form(completion)
    except Mismatch as error:
        if completion.finish_reason == "length" and completion.text.startswith(_OPENERS):
            raise Truncated(completion.text) from None
        if mode != "prompt":
            raise
        correction = [
            {"role": "assistant", "content": completion.text},
            {"role": "user", "content": prompt_text("retry", problem=error.problem)},
        ]
        completion = _trimmed(send(fields | {"messages": fields["messages"] + correction}))
        request.require_form(completion)
    return completion


def _json_fields(mode: JsonMode, request: Request, fields: Json) -> Json:
    schema = dict(request.schema or {})
    if mode == "json_schema":
        named = {"name": _TOOL_NAME, "schema": schema}
        return fields | {"response_format": {"type": mode, mode: named}}
    if mode == "tool_choice":
        tool = Tool(name=_TOOL_NAME, parameters=schema)
        return fields | {"tools": [tool.listed()], "tool_choice": "required"}
    fields = _told(fields, prompt_text("schema", schema=json.dumps(schema, ensure_ascii=False)))
    return fields | ({"response_format": {"type": mode}} if mode == "json_object" else {})


def _told(fields: Json, instruction: str) -> Json:
    *earlier, last = fields["messages"]
    last = last | {"content": f"{last.get('content') or ''}\n\n{instruction}"}
    return fields | {"messages": [*earlier, last]}


def _trimmed(completion: Completion) -> Completion:
    """Without the thinking, prose or code fence that a free model puts around its JSON."""
    text = completion.text.rpartition("</think>")[2].strip()
    if completion.text.lstrip().startswith(_OPENERS):
        text = completion.text.strip()
    starts = [0] + [text.find(bracket) for bracket in "{[" if bracket in text]
    for start in [] if text.startswith(("{", "[")) else starts:
        try:
            text = text[start : json.JSONDecoder().raw_decode(text, start)[1]]
            break
        except (ValueError, RecursionError):
            continue
    return _cut(completion, text)


def _cut(completion: Completion, part: str) -> Completion:
    shift = completion.text.rfind(part)
    choices = completion.choices and tuple(
        choice.moved(-shift)
        for choice in completion.choices
        if shift <= choice.offset < shift + len(part)
    )
    return completion.model_copy(update={"text": part, "choices": choices, "tool_calls": ()})
