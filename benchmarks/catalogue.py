"""How much of a documentation tree's hardware and limit tables `site init` proposes, and how well.

    python benchmarks/catalogue.py DOCS TRUTH.jsonl

A line of the truth is {"page", "cluster", "thing", "name", "field", "value"} and perhaps "per".
`thing` is "node" or "partition", which covers a QoS too. A figure is matched by its page and
field, and loosely by name. One that matches no line is wrong.

Optional keys: "partition" is a second name for a node, "alt_field" and "alt_value" are a second
reading of the cell, and "gres" marks a limit for one type of GPU, which no general limit matches.
"templated" and "variant" are remarks.
"""

import argparse
import json
import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from assistant.errors import BatchmateError
from assistant.onboarding.proposing.figures import Subject
from assistant.onboarding.proposing.reading import subjects_in
from assistant.search.importing import import_docs
from assistant.search.stored import DocsSource, Imported
from assistant.sites.catalogue import Site
from assistant.text import printable

NODE_FIELDS = {"memory_mb": "memory_gb", "gpu_memory_mb": "gpu_memory_gb"}
CAP_FIELDS = {
    "default_time_min": "default_time_min",
    "cpus": "max_cores",
    "memory_mb": "max_memory_gb",
}
AS_HARDWARE = {"max_cores": "cores", "max_memory_gb": "memory_gb", "max_gpus": "gpus"}
"""A partition's cap for each node may be in the truth as what its nodes have."""


@dataclass(frozen=True)
class Truth:
    page: str
    thing: str
    name: str
    field: str
    value: float | str
    cluster: str | None = None
    per: str | None = None
    partition: str | None = None
    alt_field: str | None = None
    alt_value: float | str | None = None
    gres: str | None = None
    templated: bool = False
    variant: int | None = None


@dataclass
class Figure:
    """One proposed value. A table that several pages include gives it once."""

    thing: str
    names: tuple[str, ...]
    field: str
    value: float | str
    per: str | None = None
    pages: list[str] = field(default_factory=list)
    matched: list[Truth] = field(default_factory=list)
    row: list["Figure"] = field(default_factory=list, repr=False, compare=False)
    """All the figures of its subject."""


def figures_of(subjects: list[Subject], imported: Imported) -> list[Figure]:
    files = {page.name: [page.name, *page.files] for page in imported.pages}
    found: dict[tuple[str, int], list[Figure]] = {}
    for number, each in enumerate(subjects):
        said = repr((each.name, each.partitions, each.node, each.caps))
        twins = [s for s in subjects[:number] if s.page == each.page]
        repeat = sum(repr((s.name, s.partitions, s.node, s.caps)) == said for s in twins)
        for figure in (row := found.setdefault((said, repeat), list(_figures(each)))):
            figure.row = row
            figure.pages += files[each.page]
    return [figure for figures in found.values() for figure in figures]


def _figures(subject: Subject) -> Iterator[Figure]:
    for name, value in subject.node.items():
        amount = value / 1024 if name in NODE_FIELDS and isinstance(value, int) else value
        yield Figure(
            "node", (subject.name, *subject.partitions), NODE_FIELDS.get(name, name), amount
        )
    for cap in subject.caps:
        amount = cap.value / 1024 if cap.field == "memory_mb" else cap.value
        name = CAP_FIELDS.get(cap.field, f"max_{cap.field}")
        yield Figure("partition", subject.partitions, name, amount, cap.per)


def _letters(text: object) -> str:
    return re.sub(r"[\W_]+", "", str(text).lower())


def _is_called(figure: Figure, truth: Truth) -> bool:
    return _letters(truth.name) == _letters(figure.names[0])


def _has_name(figure: Figure, truth: Truth) -> bool:
    return _letters(truth.name) in map(_letters, figure.names)


def _has_like_name(figure: Figure, truth: Truth) -> bool:
    ours = [set(re.findall(r"[a-z\d]+", name.lower())) for name in figure.names]
    theirs = set(re.findall(r"[a-z\d]+", truth.name.lower()))
    return any(words and (words <= theirs or theirs <= words) for words in ours)


def _agrees(figure: Figure, truth: Truth) -> bool:
    other = replace(
        truth, field=truth.alt_field or truth.field, value=truth.alt_value or truth.value
    )
    return not truth.gres and (_says(figure, truth) or _says(figure, other))


def _says(figure: Figure, truth: Truth) -> bool:
    kinds = [(figure.thing, figure.field)]
    kinds += [("node", AS_HARDWARE.get(figure.field, ""))] * (figure.per == "node")
    if truth.page not in figure.pages or (truth.thing, truth.field) not in kinds:
        return False
    if truth.per and truth.per != figure.per and "time" not in truth.field:
        return False
    if isinstance(figure.value, str) or isinstance(truth.value, str):
        ours, theirs = _letters(figure.value), _letters(truth.value)
        return ours == theirs or (truth.field == "gpu_model" and (ours in theirs or theirs in ours))
    return abs(figure.value - truth.value) <= 0.05 * truth.value * truth.field.endswith("_gb")


def match(figures: list[Figure], truths: list[Truth]) -> list[Truth]:
    """Fill in each figure's `matched`, and return the lines that none matches."""

    def has_partition(figure: Figure, truth: Truth) -> bool:
        """Of the rows that share a partition, only the one that its other figures fit best."""
        if not truth.partition or not _has_name(figure, replace(truth, name=truth.partition)):
            return False
        rows = [t for t in truths if (t.page, t.partition) == (truth.page, truth.partition)]
        fit = {
            name: sum(any(_agrees(f, t) for t in rows if t.name == name) for f in figure.row)
            for name in {t.name for t in rows}
        }
        is_anothers = _letters(figure.names[0]) in map(_letters, fit.keys() - {truth.partition})
        return not is_anothers and fit[truth.name] == max(fit.values())

    def is_unnamed(figure: Figure, truth: Truth) -> bool:
        """Nodes go by many names, but not by that of another row."""
        others = (t for t in truths if t.page == truth.page and t.thing == "node")
        names = {_letters(name) for t in others for name in (t.name, t.partition) if name}
        return truth.thing == "node" and names.isdisjoint(map(_letters, figure.names))

    missed = list(truths)
    for fits in (_is_called, _has_name, has_partition, _has_like_name, is_unnamed):
        for truth in list(missed):
            for figure in figures:
                taken = [t for t in figure.matched if t.page == truth.page]
                is_free = not taken or (
                    fits is _has_name and truth.name not in [t.name for t in taken]
                )
                if is_free and _agrees(figure, truth) and fits(figure, truth):
                    figure.matched.append(truth)
                    missed.remove(truth)
                    break
    return missed


def read_truth(file: Path) -> list[Truth]:
    truths = []
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        try:
            truths += [Truth(**json.loads(line))] if line.strip() else []
        except (ValueError, TypeError) as error:
            raise BatchmateError(f"{file}:{number}: {error}. See --help for the keys.") from None
    return truths


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docs", type=Path)
    parser.add_argument("truth", type=Path)
    arguments = parser.parse_args()
    try:
        truths = read_truth(arguments.truth)
        with tempfile.TemporaryDirectory() as empty:
            source = DocsSource(folder=arguments.docs)
            imported, _ = import_docs(source, None, Path(empty), None, lambda *_: None, print)
    except (BatchmateError, OSError) as error:
        sys.exit(str(error))
    figures = figures_of(subjects_in(Site(name="site"), imported), imported)
    missed = match(figures, truths)
    wrong = [figure for figure in figures if not figure.matched]
    for truth in missed:
        print(printable(f"missed  {truth.page}  {truth.name}  {truth.field} = {truth.value}"))
    for each in wrong:
        per = f" per {each.per}" if each.per else ""
        print(
            printable(f"wrong   {each.pages[0]}  {each.names[0]}  {each.field} = {each.value}{per}")
        )
    for title, bad, total in (("Recall", missed, truths), ("Precision", wrong, figures)):
        good = len(total) - len(bad)
        print(f"{title}: {good} of {len(total)} ({good / max(len(total), 1):.0%})")


if __name__ == "__main__":
    main()
