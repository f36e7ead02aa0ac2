"""The pages whose tables of hardware or limits are filled in by code when the site is built."""

import re
from pathlib import PurePosixPath

from assistant.documents.csv_macros import with_csv_tables
from assistant.documents.dialects import substitute
from assistant.documents.includes import Includes, is_inside
from assistant.documents.limits import MAX_TEXT_BYTES
from assistant.documents.tree import MARKDOWN, RST, open_tree
from assistant.errors import BatchmateError
from assistant.files import read_text
from assistant.search.stored import Imported

ADVICE = (
    "a template fills in a table here, which cannot be read from the source. "
    "Build the documentation, and give the folder of its HTML to `batchmate site update --docs`."
)
_LINES_BEFORE = 8
_CODE = re.compile(r"^[ \t]*(```|~~~)(?![`~{]).*?^[ \t]*\1", re.M | re.S)
_COMPUTED = re.compile(
    r"\s*(?:\{%-? *for |\{\{-? *(?:range |[\w.]+\(|[<%] *[\w-]*(?:table|csv))"
    r"|(?:\.\. |`{3,}\{)(?:datatemplate|jinja)|(?:\||<td).*\{\{(?![<%]))"
)
_MEASURES = re.compile(
    r"(?<![a-z])(node|core|[cg]pu|mem|ram\b|wall|partition|queue|qos|hardware|limit)"
)


def computed_pages(imported: Imported) -> list[str]:
    tree = open_tree(imported.source.folder, imported.source.url, imported.source.links)
    names = []
    for page in imported.pages:
        path = tree.folder / page.name
        is_source = PurePosixPath(page.name).suffix.lower() in (*MARKDOWN, *RST)
        if not (page.passages and is_source and is_inside(tree.folder, path)):
            continue
        try:
            text = substitute(read_text(path, MAX_TEXT_BYTES), tree.substitutions)
            text = with_csv_tables(text, Includes(tree.folder, path))
        except BatchmateError:
            continue
        names += [page.name] * _has_computed_table(text)
    return names


def _has_computed_table(text: str) -> bool:
    lines = [line[:500] for line in _CODE.sub("", text).lower().split("\n") if line.strip()]
    nearby = (
        " ".join(lines[max(number - _LINES_BEFORE, 0) : number + 3])
        for number, line in enumerate(lines)
        if _COMPUTED.match(line)
    )
    return any(len(set(_MEASURES.findall(each))) > 2 for each in nearby)
