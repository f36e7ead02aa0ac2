"""The answers of an audit as CSV, in which a spreadsheet finds no formula."""

import csv
import io
import re

from assistant.slack.report.results import Exchange
from assistant.slack.report.wording import source_name

COLUMNS = (
    "time",
    "site",
    "kind",
    "question",
    "answer",
    "sources",
    "outcome",
    "helpful",
    "not_helpful",
)
# A spreadsheet that splits at semicolons or tabs, as German ones do, ignores our quotes. To it, a
# cell starts after each of those and after each line break.
_FORMULA = re.compile(r'(?:^|(?<=[;\t\n]))(?=[\s"]*[=+\-@＝＋－＠])')


def as_csv(exchanges: list[Exchange]) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(COLUMNS)
    for each in exchanges:
        sources = (f"{source_name(s)} {s.url or s.page or ''}".strip() for s in each.sources)
        cells = each.model_dump(mode="json") | {"sources": "\n".join(sources)}
        writer.writerow(_FORMULA.sub("'", str(cells[column])) for column in COLUMNS)
    return text.getvalue().encode("utf-8-sig")
