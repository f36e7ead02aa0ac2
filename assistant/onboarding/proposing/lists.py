"""The labelled cells of a list, and of each list inside one."""

import re
from collections.abc import Iterator, Sequence

from assistant.documents.document import Block
from assistant.onboarding.proposing.cells import tidy
from assistant.onboarding.proposing.labels import NAMING, Label, read_label

Cells = tuple[tuple[Label, str], ...]
ITEM = re.compile(r"(?:- )?([^:.]{2,60}): (.+)")
MAX_HEAD_WORDS = 6

_COUNTED = re.compile(
    r"(?i)(\d{1,5}) ?x? ((?:[\w-]+ ){0,4}nodes?)\b(?:,? (?:each|with|containing)\D*)?"
)
_KIND = re.compile(r"(?i)(?:the )?([\w.+-]+) (partition|queue|qos)")


def lists_in(blocks: Sequence[Block]) -> Iterator[tuple[str, Cells]]:
    """Each with the item that heads it. What lies under none comes last, with an empty head."""
    loose: list[Block] = []
    number = 0
    while number < len(blocks):
        head, end = blocks[number], number + 1
        while end < len(blocks) and blocks[end].depth > head.depth > 0:
            end += 1
        inner = blocks[number + 1 : end]
        if inner and (named := _head(tidy(head.text).removeprefix("- ").rstrip(":"))):
            own = [each for each in inner if each.depth == head.depth + 1]
            unlabelled = (tidy(e.text[2:]) for e in own if not ITEM.fullmatch(e.text))
            described = (read_label("Description"), "; ".join(unlabelled))
            yield named[0], (*named[1], *_labelled(own), described)
            deeper = [each for each in inner if each.depth > head.depth + 1]
            yield from (each for each in lists_in(inner if deeper else ()) if each[0])
            number = end
        else:
            loose.append(head)
            number += 1
    yield "", _labelled(loose)


def _labelled(blocks: Sequence[Block]) -> Cells:
    items = (ITEM.fullmatch(each.text) for each in blocks)
    return tuple((read_label(item[1]), tidy(item[2])) for item in items if item)


def _head(text: str) -> tuple[str, Cells] | None:
    """The name of a thing, and what else its item says. None for a part, such as `Memory`."""
    if counted := _COUNTED.fullmatch(text):
        return counted[2], ((read_label("Nodes"), counted[1]),)
    if kind := _KIND.fullmatch(text):
        return kind[1], ((read_label(kind[2]), kind[1]),)
    if item := ITEM.fullmatch(text):
        label = read_label(item[1])
        return (item[2], ((label, item[2]),)) if label.topic in NAMING else None
    is_name = not read_label(text).topic or re.search(r"(?i)\w nodes?$|^\w+-\w+$", text)
    return (text, ()) if is_name and len(text.split()) <= MAX_HEAD_WORDS else None
