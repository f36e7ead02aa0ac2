"""YAML as plain text values, each with its line. Tags are never acted on."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ruamel.yaml.error import MarkedYAMLError

MAX_DEPTH = 20
MAX_VALUES = 200_000
_TOO_DEEP = f"entries nest more than {MAX_DEPTH} deep. Flatten them"

Location = tuple[str | int, ...]


class YamlError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@dataclass
class Document:
    data: Any
    """Dictionaries with lower-case keys, lists and strings. Keys without a value are left out."""
    lines: dict[Location, int]

    def line_of(self, location: Location) -> int:
        """The line of a value, or of the nearest thing around it that the file has."""
        while location and location not in self.lines:
            location = location[:-1]
        return self.lines.get(location, 1)


def parse_yaml(text: str) -> Document:
    # Imported here, since most commands find their YAML in the cache.
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError, YAMLError

    if brackets := re.search(rf"[\[{{]{{{MAX_DEPTH + 1}}}", text):  # slow for the parser to refuse
        raise YamlError(text.count("\n", 0, brackets.start()) + 1, _TOO_DEEP)
    # No-break spaces and code fences come along when YAML is copied from a web page.
    text = re.sub(r"(?m)^```\w*$", "", text.replace("\xa0", " "))
    try:
        root = YAML(typ="base", pure=True).compose(text)
    except MarkedYAMLError as error:
        raise _syntax_error(error) from None
    except YAMLError as error:
        line = text.count("\n", 0, getattr(error, "position", 0)) + 1
        raise YamlError(line, "this line has a control character. Remove it") from None
    except RecursionError:
        raise YamlError(1, _TOO_DEEP) from None
    lines: dict[Location, int] = {}
    return Document(None if root is None else _plain(root, (), lines), lines)


def _syntax_error(error: "MarkedYAMLError") -> YamlError:
    unclosed = error.context_mark and any(
        word in (error.context or "") for word in ("quoted", "flow", "simple key")
    )
    mark = error.context_mark if unclosed else error.problem_mark
    return YamlError(
        mark.line + 1 if mark else 1,
        f"not valid YAML ({error.problem}). Indent with spaces, close every quote and bracket, "
        "and quote text that has a colon or starts with a symbol",
    )


def _plain(node: Any, location: Location, lines: dict[Location, int]) -> Any:
    line = lines.setdefault(location, node.start_mark.line + 1)
    if len(location) > MAX_DEPTH:
        raise YamlError(line, _TOO_DEEP)
    if len(lines) > MAX_VALUES:
        raise YamlError(line, f"the file has more than {MAX_VALUES:,} values. Shorten it")
    if node.id == "scalar":
        empty = node.style is None and node.value.lower() in ("", "~", "null")
        return None if empty else _unquoted(node.value.strip())
    if node.id == "mapping":
        return _mapping(node, location, lines)
    return [_plain(item, (*location, index), lines) for index, item in enumerate(node.value)]


def _unquoted(text: str) -> str:
    """Take off the curly quotes that a word processor makes of straight ones."""
    match = re.fullmatch("[“„‘]([^“”„‘’]*)[”“’]", text)
    return match[1] if match else text


def _is_cut_off(value_node: Any) -> bool:
    """In `{note: a, b}` the comma ends the note, and makes `b` a key with nothing after it."""
    return not value_node.value and value_node.style is None


def _mapping(node: Any, location: Location, lines: dict[Location, int]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    merged: dict[str, Any] = {}
    for key_node, value_node in node.value:
        line = key_node.start_mark.line + 1
        if key_node.id != "scalar":
            raise YamlError(line, "a key must be a plain word. Quote text that has braces")
        key = key_node.value.strip().lower().replace("-", "_").replace(" ", "_")
        if node.flow_style and value_node.id == "scalar" and _is_cut_off(value_node):
            raise YamlError(line, f"{key_node.value[:40]!r} has no value. Quote text with a comma")
        if key in values:
            raise YamlError(line, f"{key} is given twice. Keep one")
        lines[(*location, key)] = line
        value = _plain(value_node, (*location, key), lines)
        if key == "<<" and isinstance(value, dict):
            merged = value
        else:
            values[key] = value
    return {key: value for key, value in (merged | values).items() if value is not None}
