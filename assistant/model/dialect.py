"""Which optional fields an endpoint takes: from its software's name, then from its refusals."""

from assistant.model.completion import Json
from assistant.model.gbnf.from_lark import to_gbnf
from assistant.model.request import Request
from assistant.model.wire import Rejected

OURS, VLLM = "batchmate", "vllm"
_KNOWN = (OURS, VLLM, "llamacpp")
# The words by which a refusal names each field.
_OPTIONAL = {
    "chat_template_kwargs": ("chat_template_kwargs", "enable_thinking"),
    "reasoning_effort": ("reasoning_effort", "reasoning value", "think value", "support thinking"),
    "logprobs": ("logprobs",),
    "temperature": ("temperature",),
    "max_tokens": ("max_tokens",),
}


class Dialect:
    def __init__(self, software: str = "") -> None:
        self.is_ours = software == OURS
        self.takes_grammars = software in _KNOWN
        self._software = software
        self.numbers_adapters = software == "llamacpp"
        self.adapters: dict[str, int] = {}
        """llama.cpp does not list them as models, and applies all unless a request says which."""
        self.takes_tools = True
        self._refused = {"reasoning_effort"} if software in _KNOWN else set()

    def options(self, request: Request) -> Json:
        options: Json = {
            "max_tokens": request.max_tokens,
            "temperature": 0,
            "chat_template_kwargs": {"enable_thinking": False},
            "reasoning_effort": "none",  # Else Ollama's models spend the tokens on thinking.
        }
        if request.top_logprobs and "logprobs" not in self._refused:
            options |= {"logprobs": True, "top_logprobs": request.top_logprobs}
        if "max_tokens" in self._refused:
            options["max_completion_tokens"] = request.max_tokens
        if self.adapters:
            numbers = self.adapters.items()
            options["lora"] = [
                {"id": n, "scale": int(name == request.adapter)} for name, n in numbers
            ]
        if self.is_ours:
            options["fixed_messages"] = request.fixed_messages
        return {name: value for name, value in options.items() if name not in self._refused}

    def grammar_field(self, lark: str) -> Json | None:
        """Lark can crash a llama.cpp or vLLM that is not set up for it, so they get GBNF."""
        grammar = self.takes_grammars and (lark if self.is_ours else to_gbnf(lark))
        if not grammar:
            return None
        field = {"grammar": grammar}
        return field if self._software == "llamacpp" else {"structured_outputs": field}

    def learn(self, error: Rejected, sent: Json) -> bool:
        """Give up the fields that the refusal is about. False if it is about none."""
        named = {name for name in _OPTIONAL if name in sent and error.mentions(*_OPTIONAL[name])}
        # A refusal of the value, not of the field, does not name the field's successor.
        if not error.mentions("max_completion_tokens", "support", "unknown", "unrecognized"):
            named.discard("max_tokens")
        self._refused |= named
        return bool(named)
