"""Reading a Lark grammar that llguidance has accepted."""

import json
import re

from assistant.model.completion import Json
from assistant.model.gbnf.from_regex import from_regex, from_substring
from assistant.model.gbnf.from_schema import SchemaWriter
from assistant.model.gbnf.rules import Inexpressible, Rules, either, escaped, literal, repeated

_GAP = re.compile(r"(?:\s|(?://|#).*)*")
_NAME = r"[A-Za-z_][\w-]*"
_HEAD = rf"[?!]?({_NAME})(?:\[((?:capture|max_tokens|temperature)[^,\]]*(?:, ?)?)+\])?[ \t]*:"
_STRING = r'"(?:[^"\\]|\\.)*"'
_MARKS = {"?": (0, 1), "*": (0, None), "+": (1, None)}


def to_gbnf(lark: str) -> str | None:
    """None if the grammar uses what GBNF lacks, such as control tokens or `%ignore`.

    Of `A & B` only A is kept, so check an answer against the original.
    """
    reader = _Reader(lark)
    try:
        return reader.rules.text(reader.grammar(end=r"\Z"))
    except (Inexpressible, ValueError, RecursionError):
        return None


class _Reader:
    def __init__(self, text: str) -> None:
        self.rules = Rules()
        self._text = text
        self._at = 0

    def grammar(self, end: str) -> str:
        """The name of its start rule. A nested grammar has names of its own."""
        scope = self._at
        while not self._take(end):
            if self._take("%llguidance"):
                self._json()
            else:
                name = self._require(_HEAD)[1]
                self.rules.define((scope, name), self._alternatives(scope))
        return self.rules.name((scope, "start"))

    def _alternatives(self, scope: int) -> str:
        options = [""]
        while not self._peek(rf"[)\]}}]|\Z|%llguidance|{_HEAD}"):
            if self._take(r"\|"):
                options.append("")
            elif self._take("&"):
                self._repeated(self._atom(scope))
            else:
                options[-1] += f" {self._repeated(self._atom(scope))}"
        return either(option.strip() for option in options)

    def _repeated(self, atom: str) -> str:
        if mark := self._take(r"[?*+]"):
            return repeated(atom, *_MARKS[mark[0]])
        if count := self._take(r"\{ *(\d*) *(,)? *(\d*) *\}") or self._take(
            r"~ *(\d+)(\.\.)?(\d*)"
        ):
            most = count[3] if count[2] else count[1]
            return repeated(atom, int(count[1] or 0), int(most) if most else None)
        return atom

    def _atom(self, scope: int) -> str:
        if bracket := self._take(r"[(\[]"):
            inner = self._alternatives(scope)
            self._require(r"[)\]]")
            return inner if bracket[0] == "(" else f"({inner}?)"
        if span := self._take(rf"({_STRING}) *\.\. *({_STRING})"):
            return "[" + "-".join(escaped(ord(json.loads(end))) for end in span.groups()) + "]"
        if text := self._take(rf"{_STRING}(?!i\b)"):
            return literal(json.loads(text[0]))
        if pattern := self._take(r"/((?:[^/\\]|\\.)+)/(?![a-z])"):
            return from_regex(pattern[1])
        if self._take("%regex"):
            return from_substring(self.rules, self._json())
        if self._take("%json"):
            schema = self._json()
            return SchemaWriter(self.rules, schema).rule(schema)
        if self._take(r"%lark\s*\{"):
            return self.grammar(end=r"\}")
        return self.rules.name((scope, self._require(_NAME)[0]))

    def _json(self) -> Json:
        self._peek("")
        value, self._at = json.JSONDecoder().raw_decode(self._text, self._at)
        return dict(value)

    def _peek(self, pattern: str) -> re.Match[str] | None:
        if gap := _GAP.match(self._text, self._at):
            self._at = gap.end()
        return re.compile(pattern).match(self._text, self._at)

    def _take(self, pattern: str) -> re.Match[str] | None:
        if match := self._peek(pattern):
            self._at = match.end()
        return match

    def _require(self, pattern: str) -> re.Match[str]:
        if match := self._take(pattern):
            return match
        raise Inexpressible
