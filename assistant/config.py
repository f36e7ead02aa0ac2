"""The config files, a person's above their centre's. Each part reads its table with `section`."""

import os
import tomllib
from collections.abc import Collection, Mapping
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator, model_validator

from assistant.errors import BatchmateError, did_you_mean
from assistant.files import make_folder, read_text, write_atomically
from assistant.paths import config_dir

FORMAT = 1
MAX_BYTES = 1_000_000
KEYS = (
    "format",
    "site",
    "corrections",
    "model",
    "serve",
    "search",
    "store",
    "routes",
    "policy",
    "check",
    "slack",
)


class Section(BaseModel):
    """A table of the config file. A key that it does not know is an error, not a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _in_any_case(cls, table: Any) -> Any:
        return _lowered(table) if isinstance(table, dict) else table

    @field_validator("*")
    @classmethod
    def _from_home(cls, value: Any) -> Any:
        return Path(os.path.expanduser(value)) if isinstance(value, Path) else value


class Place(NamedTuple):
    """Keys that name a server, and those that go with it, such as its token."""

    names: frozenset[str]
    details: frozenset[str]

    def without_overruled(
        self, tables: dict[Path, dict[str, Any]], variables: Collection[str]
    ) -> dict[Path, dict[str, Any]]:
        """Once somebody names another server, nothing of the centre's is used with it."""
        kept, named = {}, bool(self.names.intersection(variables))
        for path, table in reversed(tables.items()):
            void = self.names | self.details if named and path != config_path() else frozenset()
            kept[path] = {key: value for key, value in table.items() if key.lower() not in void}
            named |= bool(self.names.intersection(map(str.lower, table)))
        return dict(reversed(kept.items()))


S = TypeVar("S", bound=BaseModel)


def config_path() -> Path:
    return Path(os.environ.get("BATCHMATE_CONFIG") or config_dir() / "config.toml")


def centre_paths() -> list[Path]:
    """The centre-wide files that exist, the weakest first."""
    folders = (os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(os.pathsep)
    paths = (Path(folder, "batchmate", "config.toml") for folder in folders)
    own = os.path.realpath(config_path())
    found = [p for p in paths if p.is_absolute() and os.path.exists(p)]
    return [path for path in reversed(dict.fromkeys(found)) if os.path.realpath(path) != own]


def layers() -> dict[Path, dict[str, Any]]:
    """The files in effect and their content, the weakest first. The bot's file stands alone."""
    path = config_path()
    exists = os.path.exists(path) or os.environ.get("BATCHMATE_CONFIG")
    own = {path: _read(path)} if exists else {}
    if "slack" in own.get(path, ()):
        return own
    return {centre: _for_everyone(centre) for centre in centre_paths()} | own


def section(
    name: str, kind: type[S], env: Mapping[str, str] | None = None, place: Place | None = None
) -> S:
    """The table `[name]`. `env` maps its keys to the variables that override them."""
    # pydantic-settings would replace only the overlay below, and add 70 ms to each `check`.
    tables = _tables(name)
    overridden = {key: var for key, var in (env or {}).items() if os.environ.get(var)}
    if place:
        tables = place.without_overruled(tables, overridden)
    return _validated(name, kind, tables, overridden)


def each_section(name: str, kind: type[S]) -> dict[Path, S]:
    """The table `[name]` of each file by itself, the weakest first."""
    return {path: _validated(name, kind, {path: t}, {}) for path, t in _tables(name).items()}


def configured_site() -> str | None:
    """The site named by BATCHMATE_SITE, else by a config file."""
    return os.environ.get("BATCHMATE_SITE") or _text_value("site", "NAME")


def corrections_folder() -> Path | None:
    """Where the staff's pages, retractions and notices are shared with everybody."""
    folder = _text_value("corrections", "/FOLDER")
    return Path(os.path.expanduser(folder)) if folder else None


def remember_site(site: str) -> None:
    """Make a site the default, keeping the rest of the file and its comments."""
    import tomlkit

    path = config_path()
    document = tomlkit.parse(f"format = {FORMAT}\n")
    if os.path.exists(path):
        _read(path)
        document = tomlkit.parse(_text(path))
    document[next((key for key in document if key.lower() == "site"), "site")] = site
    make_folder(path.parent, "Set BATCHMATE_SITE instead.")
    write_atomically(path, tomlkit.dumps(document).encode(), 0o600)


def _text_value(key: str, example: str) -> str | None:
    for path, values in reversed(layers().items()):
        if isinstance(value := values.get(key), str):
            return value
        if value is not None:
            raise BatchmateError(f'{path}: {key} must be text, as in {key} = "{example}".')
    return None


def _tables(name: str) -> dict[Path, dict[str, Any]]:
    tables = {path: values[name] for path, values in layers().items() if name in values}
    for path, table in tables.items():
        if not isinstance(table, dict):
            raise BatchmateError(f"{path}: {name} must be a table. Start it with [{name}].")
    return tables


def _validated(
    name: str, kind: type[S], tables: dict[Path, dict[str, Any]], overridden: dict[str, str]
) -> S:
    variables = {key: os.environ[variable] for key, variable in overridden.items()}
    values: dict[str, Any] = reduce(_overlaid, [*tables.values(), variables])
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(str(part) for part in first["loc"])
        outer = key.partition(".")[0].lower()
        holders = [path for path, table in tables.items() if outer in map(str.lower, table)]
        path = [config_path(), *(holders or tables)][-1]
        where = overridden.get(key) or f"{path}: [{name}] {key}".rstrip()
        if first["type"] == "extra_forbidden" and len(first["loc"]) == 1:
            advice = _suggest(key, kind.model_fields)
            raise BatchmateError(f"{where} is not a setting. {advice}") from None
        cause = first["msg"].removeprefix("Value error, ").rstrip(".")
        raise BatchmateError(f"{where}: {cause}. Correct or remove it.") from None


def _overlaid(lower: dict[str, Any], upper: dict[str, Any]) -> dict[str, Any]:
    """Tables are merged key by key, in any letter case. A list is replaced whole."""
    below = {key.lower(): value for key, value in lower.items()}
    merged = {k: v for k, v in lower.items() if k.lower() not in map(str.lower, upper)}
    for key, value in upper.items():
        old = below.get(key.lower())
        if isinstance(old, dict) and isinstance(value, dict):
            value = _overlaid(old, value)
        merged[key] = value
    return merged


def _for_everyone(path: Path) -> dict[str, Any]:
    values = _read(path)
    if "slack" in values:
        raise BatchmateError(
            f"{path} applies to everybody, but has the bot's [slack] table. The admin gives the "
            "bot a file of its own, such as /etc/batchmate/config.toml."
        )
    store = values.get("store")
    paths = [v for k, v in store.items() if k.lower() == "path"] if isinstance(store, dict) else []
    if not all(str(each).startswith("~/") for each in paths):
        raise BatchmateError(
            f"{path}: [store] path would give everybody one database. The admin starts it with ~/."
        )
    return values


def _read(path: Path) -> dict[str, Any]:
    try:
        values = _lowered(tomllib.loads(_text(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BatchmateError(
            f"{path} is not valid TOML: {error}. "
            'A line is [TABLE] or KEY = VALUE, and text needs "straight quotes".'
        ) from None
    except ValueError as error:
        raise BatchmateError(f"{path}: {error}. Keep one.") from None
    if (version := values.get("format", FORMAT)) not in (FORMAT, str(FORMAT)):
        newer = isinstance(version, int) and version > FORMAT
        raise BatchmateError(
            f"{path} has format {version!r}, and this batchmate reads format {FORMAT}. "
            + ("Upgrade batchmate." if newer else f"Write format = {FORMAT}.")
        )
    for key in values:
        if key not in KEYS:
            raise BatchmateError(f"{path}: {key} is not a setting. {_suggest(key, KEYS)}")
    return values


def _text(path: Path) -> str:
    """A space copied from a web page may be a no-break one, which nobody could see to fix."""
    return read_text(path, MAX_BYTES).replace("\N{NO-BREAK SPACE}", " ")


def _lowered(table: Mapping[str, Any]) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for key, value in table.items():
        if key.lower() in lowered:
            raise ValueError(f"{key} is set twice, in different letter case")
        lowered[key.lower()] = value
    return lowered


def _suggest(key: str, known: Collection[str]) -> str:
    return did_you_mean(key, known) or f"The settings are: {', '.join(known)}."
