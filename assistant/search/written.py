"""Pages written for batchmate: a site's own, those that staff add, and the general ones."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from assistant.documents.document import Block, Document
from assistant.documents.examples import Example, examples_in
from assistant.documents.limits import MAX_TEXT_BYTES, parsing
from assistant.documents.markdown import read_markdown
from assistant.documents.tree import is_web_address
from assistant.documents.values import flattened
from assistant.errors import BatchmateError
from assistant.files import read_text
from assistant.paths import shipped
from assistant.search.added import added_folders
from assistant.search.chunking import pack
from assistant.search.passage import ADDED, Origin, Passage
from assistant.sites.catalogue import Site
from assistant.text import printable

_SOURCE = re.compile(r"source: *<?(https?://[^\s>]+)>?\s*", re.IGNORECASE)
_ASKED = re.compile(r"(?:^|(?<=[.!?)`])\s+)asked: *(?=.*\?)", re.IGNORECASE)
_START_CHARS = 120


def written_files(site: Site) -> Iterator[tuple[Path, str, Origin]]:
    """Each page's file, name and origin."""
    folders: list[tuple[Path, str, Origin]] = [
        (site.pages_folder, "", "site"),
        *((folder, ADDED, "site") for folder in added_folders(site)),
        (shipped("knowledge") / "common" / "pages", "common/", "common"),
    ]
    for folder, prefix, origin in folders:
        if not os.path.isdir(folder):  # which, unlike rglob, bears a home that cannot be entered
            continue
        for path in sorted(folder.rglob("*.[mM][dD]")):
            if os.path.isfile(path) and not path.name.startswith("."):
                yield path, prefix + path.relative_to(folder).as_posix(), origin


def read_written(
    path: Path, name: str, origin: Origin, schedulers: Collection[str] = ()
) -> tuple[list[Passage], list[Example]]:
    """A page's passages and examples; none for a general page on another scheduler."""
    text = read_text(path, MAX_TEXT_BYTES)
    try:
        with parsing(path):
            document = read_markdown(text)
    except BatchmateError as error:
        raise BatchmateError(f"{path}: {error}") from None
    front_matter = flattened(document.front_matter)
    scheduler = front_matter.get("scheduler", "").lower()
    if origin == "common" and scheduler and scheduler not in schedulers:
        return [], []
    document.title = document.title or printable(path.stem)
    blocks, asked = _without_questions(_with_sources(document, front_matter.get("url", "")))
    packed = list(pack(blocks, by_paragraph=True))
    firsts = {block.headings: block for block in reversed(packed)}

    def questions(block: Block) -> tuple[str, ...]:
        own = [
            question for start, line in asked if block.text.startswith(start) for question in line
        ]
        heading = (document.title, *block.headings)[-1]
        answers_it = heading.endswith("?") and (firsts[block.headings] is block or not own)
        return (*own, heading) if answers_it else tuple(own)

    passages = [
        Passage(
            text=block.text,
            title=document.title,
            headings=(*block.headings, *block.labels),
            page=name,
            url=block.anchor if is_web_address(block.anchor) else None,
            origin=origin,
            asked=questions(block),
            gap=front_matter.get("gaps", "").lower() == "true",
        )
        for block in packed
    ]
    return passages, examples_in(document, name)


def _without_questions(blocks: Iterable[Block]) -> tuple[list[Block], list[tuple[str, list[str]]]]:
    """The blocks less their `Asked:` lines, and each line's questions by its paragraph's start."""
    kept: list[Block] = []
    asked = []
    for block in blocks:
        text, *lines = _ASKED.split(block.text) if block.kind == "text" else [block.text]
        if text:
            kept.append(replace(block, text=text))
        paragraph = next((each for each in reversed(kept) if each.kind == "text"), None)
        if lines and paragraph:
            questions = re.findall(r"[^?\s][^?]*\??", " ".join(lines))
            asked.append((paragraph.text[:_START_CHARS], questions))
    return kept, asked


def _with_sources(document: Document, url: str) -> Iterator[Block]:
    """Blocks whose anchor is their address: the nearest `Source:` line's, else the page's."""
    sources: dict[tuple[str, ...], str] = {(): url}
    for block in document.blocks:
        if source := _SOURCE.match(block.text):
            sources[block.headings] = source[1]
            block = replace(block, text=block.text[source.end() :])
        outward = (block.headings[:depth] for depth in range(len(block.headings), -1, -1))
        if block.text:
            yield replace(block, anchor=next(sources[key] for key in outward if key in sources))
