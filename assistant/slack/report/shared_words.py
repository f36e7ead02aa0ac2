"""Grouping the questions that cite no page, by the words that they share."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from assistant.search.words import content_words, stem
from assistant.text import MASK

MAX_KEYWORDS = 20
"""Of one question, whose end may be a pasted log."""
MAX_NAME_WORDS = 3
_EVERYWHERE = {stem(word) for word in ("job", "cluster", "run", "use", "work", "problem", "error")}


def by_shared_words(
    questions: list[str], answered: list[str], clusters: Iterable[str]
) -> Iterator[tuple[str, list[int]]]:
    """Each group's words and its questions' positions. The rest comes last, with no words.

    Two shared words come before one. Words that are as common in the `answered` questions say
    little of what is missing, and make no group. Nor does the name of one of the `clusters`.
    """
    ignored = _EVERYWHERE | {stem(name.lower()) for name in clusters}
    keywords = [_keywords(question, ignored) for question in questions]
    elsewhere = Counter(term for each in answered for term in _terms(_keywords(each, ignored)))
    having: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for at, words in enumerate(keywords):
        for term in _terms(words):
            having[term].append(at)
    telling = [term for term, own in having.items() if len(own) > max(1, elsewhere[term])]
    left = set(range(len(questions)))
    for term in sorted(telling, key=lambda t: (-len(t), elsewhere[t] - len(having[t]))):
        group = [at for at in having[term] if at in left]
        if len(group) > 1:
            first = keywords[group[0]]
            shared = [root for root in first if all(root in keywords[at] for at in group)]
            rarest = sorted(shared, key=lambda root: elsewhere[root,])[:MAX_NAME_WORDS]
            yield " ".join(first[root] for root in shared if root in rarest), group
            left -= set(group)
    if left:
        yield "", sorted(left)


def _keywords(question: str, ignored: set[str]) -> dict[str, str]:
    """By their stems."""
    words = [w for w in content_words(question.replace(MASK, "")) if w[1:] and not w.isdigit()]
    return {stem(word): word for word in words[:MAX_KEYWORDS] if stem(word) not in ignored}


def _terms(keywords: dict[str, str]) -> Iterator[tuple[str, ...]]:
    for size in (1, 2):
        yield from combinations(sorted(keywords), size)
