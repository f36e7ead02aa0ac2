"""Reading, validating and writing site.yaml."""

import io
import types
import typing
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from assistant.errors import did_you_mean
from assistant.files import make_folder, read_text, write_atomically
from assistant.sites.catalogue import FORMAT, Site
from assistant.sites.references import broken_references
from assistant.sites.values import Entry, Fact, key_of
from assistant.sites.yaml_cache import cached_yaml
from assistant.sites.yaml_text import Location, YamlError

FILE_NAME = "site.yaml"
MAX_BYTES = 1_000_000


class Problem(NamedTuple):
    file: Path
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


def parse_site(text: str, file: Path) -> Site | list[Problem]:
    """The site that `text` describes, or all that is wrong with it, in the order of the file."""
    try:
        document = cached_yaml(text)
    except YamlError as error:
        return [Problem(file, error.line, f"{error}.")]
    site, faults = _validate(document.data)
    problems = {Problem(file, document.line_of(at), sentence(message)) for at, message in faults}
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip().lower().replace(" ", "").startswith("shebang:#"):
            problems.add(Problem(file, number, "# starts a comment. Quote the shebang."))
    if site and not problems:
        return site.model_copy(update={"folder": file.parent})
    return sorted(problems)


def sentence(message: str) -> str:
    return message if message.endswith("?") else f"{message}."


def validate_site(folder: Path) -> list[Problem]:
    """Every problem of a folder's site.yaml. Raises only if the file cannot be read at all."""
    file = folder / FILE_NAME
    result = parse_site(read_text(file, MAX_BYTES), file)
    return result if isinstance(result, list) else []


def site_data(site: Site) -> dict[str, Any]:
    """A site as site.yaml has it: values with units, and nothing that goes without saying."""
    data = site.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    return {"format": FORMAT} | _without_inherited(site, data, Fact())


def write_site(site: Site, folder: Path, mode: int = 0o666, group: int | None = None) -> None:
    """Write a folder's site.yaml in one step, replacing any that is there."""
    make_folder(folder)
    write_atomically(folder / FILE_NAME, yaml_of(site_data(site)).encode(), mode, group)


def yaml_of(data: dict[str, Any]) -> str:
    from ruamel.yaml import YAML

    yaml = YAML()
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width = 100
    text = io.StringIO()
    yaml.dump(data, text)
    return text.getvalue()


def _without_inherited(entry: Entry, data: dict[str, Any], parent: Fact) -> dict[str, Any]:
    if isinstance(entry, Fact):
        for key in Fact.model_fields:
            data.pop(key, None)
            if getattr(entry, key) != getattr(parent, key):
                data[key] = getattr(entry, key)
        parent = entry
    for field, value in entry:
        written = data.get(key_of(field))
        if written is not None and isinstance(value, Entry):
            _without_inherited(value, written, parent)
        elif written and isinstance(value, tuple) and isinstance(value[0], Entry):
            for item, item_data in zip(value, written, strict=True):
                _without_inherited(item, item_data, parent)
    return data


Fault = tuple[Location, str]


def _validate(data: Any) -> tuple[Site | None, list[Fault]]:
    if not isinstance(data, dict):
        return None, [((), "a site file is a list of keys. Start it with `name: NAME`")]
    if (version := data.pop("format", str(FORMAT))) != str(FORMAT):
        advice = "Upgrade batchmate" if str(version).isdigit() else f"Write `format: {FORMAT}`"
        message = f"this file has format {version}, and this batchmate reads format {FORMAT}"
        return None, [(("format",), f"{message}. {advice}")]
    faults: list[Fault] = []
    tidy = _tidy(data, Site, (), {}, faults)
    try:
        site = Site.model_validate(tidy, by_alias=True, by_name=False)
    except ValidationError as error:
        site = None
        faults += explain_faults(error.errors())
    return site, faults + list(broken_references(tidy))


def _tidy(
    value: Any, kind: Any, at: Location, inherited: dict[str, Any], faults: list[Fault]
) -> Any:
    """Bring what a person typed to the shape of `kind`, and pass sources down."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union, typing.Annotated):
        return _tidy(value, arguments[0], at, inherited, faults)
    if origin is tuple:
        items = value if isinstance(value, list) else _items(value, at[-1])
        return [_tidy(v, arguments[0], (*at, i), inherited, faults) for i, v in enumerate(items)]
    if origin is Literal and isinstance(value, str):
        spelt = value.lower().replace(" ", "_").replace("-", "_")
        return next((word for word in arguments if word.replace("-", "_") == spelt), value)
    if isinstance(kind, type) and issubclass(kind, Entry) and isinstance(value, dict):
        return _tidy_entry(value, kind, at, inherited, faults)
    return value


def _items(value: Any, key: str | int) -> list[Any]:
    """A list that was written without brackets or dashes."""
    if not isinstance(value, str):
        return [value]
    separator = {"run": None, "python": "\n", "conda": "\n", "cuda": "\n"}.get(str(key), ",")
    return [item.strip() for item in value.split(separator) if item.strip()]


def _tidy_entry(
    given: dict[str, Any],
    kind: type[Entry],
    at: Location,
    inherited: dict[str, Any],
    faults: list[Fault],
) -> dict[str, Any]:
    fields = {key_of(name): field for name, field in kind.model_fields.items() if not field.exclude}
    if issubclass(kind, Fact):
        given = inherited | given
        inherited = {key: given[key] for key in Fact.model_fields if key in given}
    tidy = {}
    for key, value in given.items():
        if key in fields:
            tidy[key] = _tidy(value, fields[key].annotation, (*at, key), inherited, faults)
            continue
        hint = did_you_mean(key, fields) or f"The keys here are: {', '.join(fields)}"
        faults.append(((*at, key), f"{key} is not a key here. {hint}"))
    return tidy


_WANTED = {
    "int_parsing": "a whole number",
    "int_type": "a single value",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "string_type": "text. Quote it if it has a colon or brackets",
    "model_type": "a set of `key: value` lines",
    "greater_than": "more than 0. Leave it out if it is unknown or there is none",
}


def explain_faults(errors: list[ErrorDetails]) -> Iterator[Fault]:
    for error in errors:
        key = next(part for part in reversed(error["loc"]) if isinstance(part, str))
        if error["type"] == "missing":
            message = f"this entry has no {key}. Add it"
        elif error["type"] in _WANTED:
            message = f"{key} must be {_WANTED[error['type']]}"
        else:
            cause = error["msg"].removeprefix("Value error, ").replace("Input should", "it must")
            message = f"{key}: {cause}"
        yield error["loc"], message
