"""The tables that MkDocs' table reader makes of `{{ read_csv("file") }}`."""

import csv
import io
import re

from assistant.documents.includes import Includes

_LOOKS = "keep_default_na|na_filter|colalign|tablefmt|floatfmt|numalign|stralign|dtype|encoding"
_CALL = re.compile(
    r"""^([ \t]*)\{\{ *read_csv\( *["']([^"'\n]+)["']"""
    rf"(?:, *(?:{_LOOKS}) *= *(?:\([^()\n]*\)|[^,()\n]+))*\)"
    r"(?: *\| *add_indentation\([^()\n]*\))? *\}\}[ \t]*$",
    re.M,
)
"""Any other argument may choose rows or columns, and the rest of the file is not published."""


def with_csv_tables(text: str, includes: Includes) -> str:
    return _CALL.sub(lambda call: _table(call, includes), text)


def _table(call: re.Match[str], includes: Includes) -> str:
    found = includes.read(call[2])
    try:
        rows = [row for row in csv.reader(io.StringIO(found[1] if found else "")) if row]
    except csv.Error:
        rows = []
    if not rows:
        return call[0]
    rows.insert(1, ["---"] * len(rows[0]))
    lines = ("|".join(" ".join(cell.split()).replace("|", r"\|") for cell in row) for row in rows)
    return "".join(f"\n{call[1]}|{line}|" for line in lines) + "\n"
