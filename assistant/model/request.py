"""One request to a model, and whether an answer meets it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.errors import BatchmateError
from assistant.model.completion import Completion, Messages, Schema, Tool, ToolChoice
from assistant.model.errors import BadRequest, Truncated

SOLE_USER = ""
"""Of an engine that nobody else can use, and so has no limits for one user."""


class Mismatch(BatchmateError):
    """An answer that does not have the form that was asked for."""

    def __init__(self, problem: str) -> None:
        super().__init__(
            "The model's answer did not have the required form. Try again, or use an endpoint "
            "that supports JSON schemas, such as `batchmate serve`, vLLM or llama.cpp."
        )
        self.problem = problem


@dataclass(frozen=True)
class Request:
    """`Backend.complete` says what the fields mean."""

    messages: Messages
    grammar: str | None = None
    max_tokens: int | None = None
    schema: Schema | None = None
    tools: Sequence[Tool] = ()
    tool_choice: ToolChoice = "auto"
    fixed_messages: int = 0
    adapter: str | None = None
    temperature: float = 0.0
    top_p: float = 1.0
    seed: int | None = None
    stop: tuple[str, ...] = ()
    top_logprobs: int = 0
    user: str = SOLE_USER
    """The account that the server found it to come from."""

    def __post_init__(self) -> None:
        if not self.messages:
            raise BadRequest("There is no message to answer. Send at least one.")
        if self.must_call and not self.callable_tools:
            raise BadRequest("tool_choice needs a tool that is listed in tools. Add it there.")
        if self.callable_tools and (self.grammar or self.schema is not None):
            raise BadRequest("An answer's format cannot be combined with tool calls. Drop one.")

    @property
    def must_call(self) -> bool:
        return self.tool_choice not in ("auto", "none")

    @property
    def callable_tools(self) -> list[Tool]:
        if isinstance(self.tool_choice, tuple):
            return [tool for tool in self.tools if tool.name in self.tool_choice]
        return [] if self.tool_choice == "none" else list(self.tools)

    def require_whole(self, completion: Completion) -> None:
        """Only free text is of use when it is cut short."""
        call = self.callable_tools and (completion.tool_calls or completion.text.startswith("{"))
        formed = call or self.must_call or self.grammar or self.schema is not None
        if formed and completion.finish_reason == "length":
            raise Truncated(completion.text)

    def require_form(self, completion: Completion) -> None:
        if self.schema is not None:
            _require_fit(completion.text, self.schema)
        if self.must_call and not completion.tool_calls:
            raise Mismatch("it calls no tool")
        tools = {tool.name: tool for tool in self.callable_tools}
        for call in completion.tool_calls:
            if call.name not in tools:
                raise Mismatch("it calls a tool that is not offered")
            _require_fit(call.arguments_json, tools[call.name].arguments_schema)

    def grammar_of(self, completion: Completion) -> str | None:
        """The grammar that was given for this answer."""
        called = [call.name for call in completion.tool_calls[:1]]
        return next((tool.grammar for tool in self.tools if tool.name in called), self.grammar)


def _require_fit(text: str, schema: Schema) -> None:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from referencing import Registry

    try:
        value = json.loads(text, parse_constant=int)  # int() refuses NaN and Infinity.
    except (ValueError, RecursionError):
        raise Mismatch("it is not JSON") from None
    if error := best_match(Draft202012Validator(schema, registry=Registry()).iter_errors(value)):
        raise Mismatch(str(error.message)[:300])
