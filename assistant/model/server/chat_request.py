"""OpenAI's chat completion request, and what it means for the engine."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from assistant.model.completion import Json, Tool, ToolChoice
from assistant.model.errors import BadRequest
from assistant.model.request import Request

_Stop = Annotated[str, Field(min_length=1, max_length=200)]


class _TextPart(BaseModel):
    type: Literal["text"]
    text: str


class _Call(BaseModel):
    name: str
    arguments: str


class _ToolCall(BaseModel):
    id: str | None = None
    type: str = "function"
    function: _Call


class _Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[_TextPart] | None = None
    tool_calls: list[_ToolCall] | None = None
    tool_call_id: str | None = None

    def for_engine(self) -> Json:
        parts = self.content or ""
        text = parts if isinstance(parts, str) else "\n".join(part.text for part in parts)
        role = "system" if self.role == "developer" else self.role
        return self.model_dump(exclude_none=True) | {"role": role, "content": text}


class _Tool(BaseModel):
    type: Literal["function"] = "function"
    function: Tool


class _Allowed(BaseModel):
    mode: Literal["required"]
    tools: list[_Tool]


class _AllowedTools(BaseModel):
    type: Literal["allowed_tools"]
    allowed_tools: _Allowed


class _StructuredOutputs(BaseModel, extra="forbid"):
    """vLLM's field, of which only the grammar is offered."""

    grammar: str = Field(min_length=1)


class _NamedSchema(BaseModel):
    name: str = "answer"
    body: dict[str, Any] = Field(alias="schema")


class _Format(BaseModel):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: _NamedSchema | None = None


class _StreamOptions(BaseModel):
    include_usage: bool = False


class ChatRequest(BaseModel):
    """Fields that are not listed here are accepted and have no effect."""

    model_config = ConfigDict(allow_inf_nan=False)

    model: str
    messages: list[_Message] = Field(min_length=1, max_length=1000)
    max_tokens: int | None = Field(None, ge=1)
    max_completion_tokens: int | None = Field(None, ge=1)
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, ge=0, le=1)
    seed: int | None = None
    n: Literal[1] | None = None
    stop: _Stop | Annotated[list[_Stop], Field(max_length=16)] | None = None
    stream: bool | None = None
    stream_options: _StreamOptions | None = None
    logprobs: bool | None = None
    top_logprobs: int | None = Field(None, ge=0, le=20)
    response_format: _Format | None = None
    tools: list[_Tool] | None = Field(None, max_length=128)
    tool_choice: Literal["none", "auto", "required"] | _Tool | _AllowedTools | None = None
    structured_outputs: _StructuredOutputs | None = None
    fixed_messages: int = Field(0, ge=0)

    def for_engine(self, user: str) -> Request:
        choice, schema = self._tool_choice(), self._answer_schema()
        return Request(
            messages=[message.for_engine() for message in self.messages],
            schema=schema if choice in ("auto", "none") else None,
            grammar=self.structured_outputs.grammar if self.structured_outputs else None,
            tools=[tool.function for tool in self.tools or []],
            tool_choice=choice,
            adapter=self.model,
            user=user,
            fixed_messages=self.fixed_messages,
            max_tokens=self.max_completion_tokens or self.max_tokens,
            temperature=self.temperature or 0.0,
            top_p=1.0 if self.top_p is None else self.top_p,
            seed=self.seed,
            stop=(self.stop,) if isinstance(self.stop, str) else tuple(self.stop or ()),
            top_logprobs=(self.top_logprobs or 1) if self.logprobs else 0,
        )

    def _tool_choice(self) -> ToolChoice:
        choice = self.tool_choice or "auto"
        if isinstance(choice, str):
            return choice
        named = [choice] if isinstance(choice, _Tool) else choice.allowed_tools.tools
        return tuple(tool.function.name for tool in named)

    def _answer_schema(self) -> dict[str, Any] | None:
        wanted = self.response_format
        if wanted is None or wanted.type == "text":
            return None
        if wanted.type == "json_object":
            return {"type": "object"}
        if wanted.json_schema is None:
            raise BadRequest("response_format lacks its json_schema. Add it.", "invalid_schema")
        return wanted.json_schema.body
