"""The tools in the order in which they are listed, and what each may change."""

from collections.abc import Callable

from mcp.types import ToolAnnotations

from assistant.mcp.tools import drafting, following, knowing, proposing, scripts
from assistant.mcp.wire import Result

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_PROPOSES = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_ACTS = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)

TOOLS: dict[Callable[..., Result], ToolAnnotations] = {
    knowing.rules: _READS,
    knowing.search: _READS,
    knowing.software: _READS,
    drafting.choose: _READS,
    drafting.draft: _READS,
    scripts.check: _READS,
    scripts.explain: _READS,
    scripts.convert: _READS,
    proposing.submit: _PROPOSES,
    proposing.cancel: _PROPOSES,
    proposing.proposal: _READS,
    proposing.ask_person: _ACTS,
    following.jobs: _READS,
    following.logs: _READS,
    following.why: _READS,
    following.usage: _READS,
}
