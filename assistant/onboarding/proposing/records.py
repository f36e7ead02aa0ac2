"""Tables and lists of any shape, as a record of labelled cells for each thing in them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from assistant.documents.document import Block, Table
from assistant.documents.tables import column_names
from assistant.onboarding.proposing.cells import tidy
from assistant.onboarding.proposing.columns import Column, in_context
from assistant.onboarding.proposing.labels import NAMING, Label, Topic, read_label
from assistant.onboarding.proposing.lists import ITEM, lists_in

MAX_ROWS, MAX_COLUMNS = 300, 40
Grid = Sequence[Sequence[str]]

_NO_THING = re.compile(
    r"(?i)(details?|descriptions?|values?|spec\w*|limits?|notes?|comments?|info\w*|settings?"
    r"|reasons?|meanings?|explanations?|configuration|maximum( value)?|)"
)
_GLOSSARY = re.compile(r"(?i)(column|field|option|flag|variable|directive|term)s?( names?)?")
_NODES = re.compile(r"(?i)[a-z -]+ nodes")
_NOWHERE = Block("text", "")
_SUM = re.compile(r"(?i)\b(totals?|sum|aggregate|overall)\b")


@dataclass(frozen=True)
class Record:
    cells: tuple[tuple[Label, str], ...]
    first: str = ""
    """What heads its row or column, where no label says what that is."""
    is_alone: bool = False
    """It is a whole table or list, so that a heading may name it."""
    block: Block = _NOWHERE
    lead_in: str = ""
    """The caption, or the paragraph before it."""

    def about(self, *topics: Topic) -> list[tuple[Label, str]]:
        return [(label, cell) for label, cell in self.cells if label.topic in topics and cell]


def records_in(blocks: Sequence[Block]) -> Iterator[Record]:
    lead_in: dict[tuple[str, ...], str] = {}
    for _, run in groupby(blocks, _run_of):
        first, *others = run
        place = (*first.headings, *first.labels)
        said = lead_in.pop(place, "")
        if first.table:
            said, records = first.table.caption or said, list(_of_table(first.table))
        else:
            lists = lists_in([first, *others]) if first.kind != "code" else []
            records = [Record(cells, head, is_alone=not head) for head, cells in lists if cells]
            last = [first, *others][-1]
            if last.kind == "text":
                lead_in[place] = last.text[-500:]
        yield from (replace(record, block=first, lead_in=said) for record in records)


def _run_of(block: Block) -> tuple[object, ...]:
    if block.table:
        return (id(block.table),)
    is_listed = (
        block.kind == "item"
        or block.depth
        or (len(block.text) < 200 and ITEM.fullmatch(block.text))
    )
    return block.headings, block.labels, bool(is_listed), block.kind == "code"


def _of_table(table: Table) -> Iterator[Record]:
    header, body = list(table.header), [row for row in table.body if any(row)]
    if not body or len(body) > MAX_ROWS or not 1 < len(body[0]) <= MAX_COLUMNS:
        return
    while body[1:] and _continues_header(header, body[0]):
        header.append(body.pop(0))
    names = column_names(header) or [""] * len(body[0])
    if _GLOSSARY.fullmatch(tidy(names[0])):
        return
    if len(names) == 2 and not any(names) and all(_NODES.fullmatch(row[0]) for row in body):
        names = ["Node type", "Description"]
    across, down = _known(names[1:]), _known([row[0] for row in body])
    if across >= down and (across > 1 or down < 2):
        yield from _of_rows(names, body)
    else:
        yield from _of_columns(names, body)


def _known(labels: Sequence[str]) -> int:
    """How many different measures they name. `GPU nodes` beside `CPU nodes` names things."""
    read = (read_label(each) for each in labels if not re.search(r"\d{2}", each))
    return len({(e.topic, e.scope, e.bound) for e in read if e.topic and e.topic not in NAMING})


def _continues_header(header: Grid, row: Sequence[str]) -> bool:
    """Markdown has one line for a header, and HTML tables often mark none."""
    if any(re.search(r"\d", cell) for cell in row):
        return False
    if not any(map(any, header)):
        return len(row) > 2 and _known(row) > 1
    if len(row) > 2 and _known(row) > 2:
        return True
    return not row[0] and any(read_label(cell).topic or read_label(cell).unit for cell in row)


def _of_rows(names: Sequence[str], body: Grid) -> Iterator[Record]:
    labels = [read_label(name) for name in names]
    rows: list[list[str]] = []
    for row in ([tidy(cell) for cell in row] for row in body):
        is_heading = len(set(filter(None, row))) == 1 and not row[0].isdecimal()
        if is_heading or _SUM.match(row[0]):
            continue
        for column, label in enumerate(labels[:2]):
            if rows and label.topic in ("cluster", "partition", "qos", "node_type"):
                row[column] = row[column] or rows[-1][column]  # Markdown cannot merge cells
        rows.append(row)
    is_naming = labels[0].topic in (None, "description", "resources")
    yield from _records(labels, rows, [row[0] * is_naming for row in rows])


def _records(labels: Sequence[Label], rows: Grid, firsts: Sequence[str]) -> Iterator[Record]:
    columns = in_context(
        [Column(label, [row[n] for row in rows]) for n, label in enumerate(labels)]
    )
    for number, first in enumerate(firsts):
        pairs = tuple((column.label, column.cells[number]) for column in columns)
        yield Record(pairs, first, is_alone=len(rows) == 1)


def _of_columns(names: Sequence[str], body: Grid) -> Iterator[Record]:
    labels = [read_label(row[0]) for row in body]
    columns = [(tidy(name), [tidy(row[n]) for row in body]) for n, name in enumerate(names) if n]
    if amounts := next((c for name, c in columns if read_label(name).scope == "node"), None):
        yield _of_parts(body, amounts, columns[0][1])
        return
    if _NO_THING.fullmatch(columns[0][0]):
        yield from _records(labels, [columns[0][1]], [""])
        return
    things = [
        (name, c) for name, c in columns if not (_SUM.search(name) or _NO_THING.fullmatch(name))
    ]
    if (corner := read_label(names[0])).topic in NAMING:
        yield from _records(
            [corner, *labels], [[name, *c] for name, c in things], [""] * len(things)
        )
    else:
        yield from _records(labels, [c for _, c in things], [name for name, _ in things])


def _of_parts(body: Grid, amounts: list[str], descriptions: list[str]) -> Record:
    """A table of a node's parts, with how many it has of each."""
    cells = []
    for row, amount, description in zip(body, amounts, descriptions, strict=True):
        label = read_label(f"{row[0]} per node")
        is_gpu = label.topic == "gpus" and amount.isdecimal()
        if is_cpu := label.topic == "cores" and re.search(r"\d-core", row[0]):
            label = read_label("CPUs per node")
        is_part = is_gpu or is_cpu
        cells.append((label, f"{amount} x {row[0]} {description}" if is_part else amount))
    return Record(tuple(cells), is_alone=True)
