"""A report as one HTML page, which runs no script and loads nothing."""

import base64
import functools
import hashlib
from pathlib import Path

import jinja2

from assistant.slack.report import wording
from assistant.slack.report.results import Report
from assistant.wording import counted

_TEMPLATES = Path(__file__).with_name("templates")


def as_html(report: Report) -> bytes:
    style = (_TEMPLATES / "page.css").read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    return _template().render(report=report, style=style, style_hash=digest).encode()


@functools.cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = "{:,}".format
    environment.globals.update(wording=wording, counted=counted, axis_top=_axis_top)
    return environment.get_template("page.html")


def _axis_top(highest: int) -> int:
    """A round number that is no lower, and whose half is whole."""
    magnitude: int = 10 ** (len(str(highest)) - 1)
    tops = (magnitude * tenths // 10 for tenths in (10, 12, 16, 20, 30, 40, 50, 60, 80, 100))
    return next(top for top in tops if top >= highest and top % 2 == 0)
