"""The nodes and partitions that the current pages of an imported tree describe."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from assistant.documents.document import Document
from assistant.documents.formats import read_document
from assistant.documents.includes import Includes
from assistant.documents.limits import parsing
from assistant.documents.tree import open_tree
from assistant.onboarding.proposing.figures import Subject
from assistant.onboarding.proposing.records import records_in
from assistant.onboarding.proposing.subjects import subject_of
from assistant.search.passage import Passage
from assistant.search.placing import placed
from assistant.search.stored import Imported, Page
from assistant.sites.catalogue import Site

_LABEL = re.compile(
    r"(?i)(?:core|cpu|gpu|node|mem|ram|time|wall|jobs|limit)[^:;.\n]{0,60}[:;] .{0,60}\d"
)


def subjects_in(site: Site, imported: Imported) -> list[Subject]:
    """The index keeps no tables, so the pages that may have one are read again."""
    source = imported.source
    tree = open_tree(source.folder, source.url, source.links)

    def documents() -> Iterator[tuple[str, Document]]:
        for page in filter(_has_labels, imported.pages):
            path = tree.folder / page.name
            with parsing(path):
                document = read_document(tree, page.name, Includes(tree.folder, path))
            yield page.name, document

    return current_subjects(site, imported.pages, documents())


def _has_labels(page: Page) -> bool:
    return any(_LABEL.search(passage.text) for passage in page.passages)


def current_subjects(
    site: Site, pages: list[Page], documents: Iterable[tuple[str, Document]]
) -> list[Subject]:
    """Each with its cluster, and without those of retired clusters and outdated pages."""
    subjects, places = [], []
    for name, document in documents:
        for record in records_in(document.blocks):
            if not (subject := subject_of(record, name, document.title)):
                continue
            block, subject.page = record.block, name
            anchor = f"#{quote(block.anchor[:200], safe='=:')}" if block.anchor else ""
            subject.source = document.url + anchor if document.url else name
            row = (subject.cluster or next((c for _, c in record.about("name")), record.first),)
            headings = (*block.headings, *block.labels, *filter(None, row))
            subjects.append(subject)
            places.append(Passage(text="", title=document.title, headings=headings, page=name))
    if not subjects:
        return []
    passages = [passage for page in pages for passage in page.passages]
    current = []
    for subject, place in zip(
        subjects, placed(site, passages + places)[len(passages) :], strict=True
    ):
        named = re.fullmatch(r"([A-Za-z][\w-]{1,30})(?: \(.*\))?", subject.cluster or "")
        found = place.clusters[0] if len(place.clusters) == 1 else None
        subject.cluster = named[1] if named else found
        current += [subject] * (place.standing == "current")
    return current
