"""The LangChain agent. The model calls tools, and their results, not its prose, are the reply."""

from collections.abc import Callable
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import (
    AgentMiddleware,
    ModelCallLimitMiddleware,
    ModelRequest,
    ModelResponse,
    wrap_model_call,
)
from langchain.tools import ToolRuntime
from langchain_core.tools import StructuredTool
from langsmith import tracing_context

from assistant.agent.chat_model import ChatModel
from assistant.agent.reply import ToolUse
from assistant.agent.tools.all import TOOLS
from assistant.agent.tools.tool import NothingToDo, Tool
from assistant.agent.transcript import abridged, messages_in
from assistant.agent.turn import Step, Turn

MAX_STEPS = 4


@wrap_model_call
def _offer_what_applies(
    request: ModelRequest[Turn], handler: Callable[[ModelRequest[Turn]], ModelResponse[Any]]
) -> ModelResponse[Any]:
    """By the thread's state, never by the message's words. No tool runs twice in a turn."""
    turn = request.runtime.context
    used = {step.use.name for step in turn.steps}
    names = [name for name, tool in TOOLS.items() if name not in used and tool.offered(turn)]
    tools = [t for t in request.tools if isinstance(t, StructuredTool) and t.name in names]
    return handler(request.override(tools=list(tools), model_settings={"turn": turn}))


def _as_langchain_tool(tool: Tool[Any]) -> StructuredTool:
    def run(runtime: ToolRuntime[Turn], **arguments: Any) -> str:
        turn, use = runtime.context, ToolUse(name=tool.name, arguments=arguments)
        try:
            reply = tool.run(turn, tool.arguments.model_validate(arguments))
            turn.steps.append(Step(use, reply, helped=not reply.abstained))
        except NothingToDo as nothing:
            turn.steps.append(Step(use, nothing.reply, helped=False))
        return abridged(turn.steps[-1].reply.text)

    # Nothing reads a schema here: `tool.decode` has its own grammar, and `run` validates.
    return StructuredTool(name=tool.name, func=run, args_schema={"type": "object"})


class Agent:
    def __init__(self) -> None:
        middleware: list[AgentMiddleware[Any, Any]] = [
            _offer_what_applies,
            ModelCallLimitMiddleware(run_limit=MAX_STEPS),
        ]
        tools = [_as_langchain_tool(tool) for tool in TOOLS.values()]
        self._graph = create_agent(ChatModel(), tools, middleware=middleware, context_schema=Turn)

    def run(self, turn: Turn) -> None:
        """Fills `turn.steps`."""
        messages: list[Any] = list(messages_in([*turn.memory.transcript, turn.exchange]))
        # An inherited LANGSMITH_TRACING must not send people's messages to a third party.
        with tracing_context(enabled=False):
            self._graph.invoke({"messages": messages}, context=turn)
