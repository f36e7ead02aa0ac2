"""Imports all that a client's commands can, which compiles it. A missing package fails it."""

import importlib
import pkgutil

import assistant

FULL_INSTALL_ONLY = (
    "assistant.__main__",
    "assistant.hosting",
    "assistant.slack",
    "assistant.model.engine",
    "assistant.model.server",
    "assistant.model.weights",
)
IMPORTED_ON_USE = (
    "babel.messages.mofile",
    "babel.messages.pofile",
    "chardet",
    "jinja2",
    "jsonschema",
    "prompt_toolkit",
    "py3langid",
    "pygments.lexers.diff",
    "pygments.lexers.shell",
    "rich.syntax",
    "snowballstemmer",
    "tomlkit",
)

own = (module.name for module in pkgutil.walk_packages(assistant.__path__, "assistant."))
for name in (*(name for name in own if not name.startswith(FULL_INSTALL_ONLY)), *IMPORTED_ON_USE):
    importlib.import_module(name)
