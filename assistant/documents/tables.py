"""HTML tables to cells, and to rows that each carry their headers."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from bs4 import Tag

from assistant.documents.document import Table
from assistant.documents.limits import check_length
from assistant.errors import BatchmateError

MAX_SPAN = 50
MAX_CELLS = 200_000


def is_layout(table: Tag) -> bool:
    """Whether the table only arranges a page, or puts line numbers beside code."""
    return bool(table.select_one("table, h1, h2, h3, .linenos, .lineno"))


def read_table(
    table: Tag, text_of: Callable[[Tag], str], is_dropped: Callable[[Tag], bool]
) -> Table:
    rows = [row for row in table.find_all("tr") if not is_dropped(row)]
    grid = _grid(rows, text_of)
    width = max((max(line) + 1 for line in grid if line), default=0)
    _check_cells(width * len(grid))
    lines = tuple(tuple(line.get(column, "") for column in range(width)) for line in grid)
    count = next((n for n, row in enumerate(rows) if not _is_header(row, first=n == 0)), 0)
    return Table(lines[:count], lines[count:], text_of(table.caption) if table.caption else "")


def column_names(header: Sequence[Sequence[str]]) -> list[str]:
    """One for each column, from the lines of a header."""
    return [" ".join(filter(None, dict.fromkeys(texts))) for texts in zip(*header, strict=True)]


def table_rows(table: Table) -> list[str]:
    """Each row as `Header: value; Header: value`, after the caption if there is one."""
    names = column_names(table.header)
    check_length(sum(map(len, names)) * (len(table.header) + len(table.body)))
    return [table.caption] * bool(table.caption) + [_sentence(names, line) for line in table.body]


def _is_header(row: Tag, first: bool) -> bool:
    cells = [cell for cell in row.find_all(("td", "th")) if cell.get_text(strip=True)]
    return row.find_parent("thead") is not None or all(
        cell.name == "th" or (first and _is_bold(cell)) for cell in cells
    )


def _is_bold(cell: Tag) -> bool:
    bold = cell.find(("strong", "b"))
    return bold is not None and bold.get_text(strip=True) == cell.get_text(strip=True)


def _grid(rows: list[Tag], text_of: Callable[[Tag], str]) -> list[dict[int, str]]:
    """The text of every column of every row, with merged cells repeated."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    cells = chars = 0
    for number, row in enumerate(rows):
        column = 0
        for cell in row.find_all(("td", "th")):
            while column in grid[number]:
                column += 1
            columns = range(column, column + _span(cell, "colspan"))
            text = text_of(cell)
            for line in grid[number : number + _span(cell, "rowspan")]:
                line.update(dict.fromkeys(columns, text))
                cells += len(columns)
                chars += len(columns) * len(text)
            _check_cells(cells)
            check_length(chars)
    return grid


def _check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise BatchmateError(f"It has a table of over {MAX_CELLS:,} cells. Split it.")


def _span(cell: Tag, name: str) -> int:
    value = str(cell.get(name, "1"))[:4]
    return min(max(int(value), 1), MAX_SPAN) if value.isdecimal() else 1


def _sentence(names: list[str], line: Sequence[str]) -> str:
    cells = [(name, text) for name, text in zip_longest(names, line, fillvalue="") if text]
    if len(cells) == 2 and not any(names):
        return f"{cells[0][1].rstrip(':')}: {cells[1][1]}"
    return "; ".join(f"{header.rstrip(':')}: {text}" if header else text for header, text in cells)
