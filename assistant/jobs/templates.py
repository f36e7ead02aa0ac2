"""The shell text that scripts are rendered from, in `slurm/templates/`."""

import functools
from typing import TYPE_CHECKING

from assistant.paths import shipped

if TYPE_CHECKING:
    import jinja2


@functools.cache
def template(name: str) -> "jinja2.Template":
    import jinja2

    text = (shipped("slurm") / "templates" / name).read_text(encoding="utf-8")
    return jinja2.Environment(
        trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    ).from_string(text)
