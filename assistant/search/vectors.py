"""Passage vectors, each computed once: from the site's index, else the cache, else the model."""

import re
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress

import numpy as np

from assistant.paths import cache_dir
from assistant.search.models import Floats, Models
from assistant.search.passage import Passage

Progress = Callable[[str, int, int], None]
"""Told what is being done, and how many of how many."""

_CHUNK = 128
_MARKUP = re.compile(r"`+| \(https?://\S+\)")


def model_text(passage: Passage, question: str | None = None) -> str:
    """A passage as the search models read it: under its headings, or a question that it answers."""
    heading = question or f"{passage.path}:"
    return " ".join(_MARKUP.sub("", f"{heading} {passage.text}").split())


def vectors_for(
    passages: Sequence[Passage], models: Models, known: Mapping[bytes, bytes], progress: Progress
) -> dict[bytes, bytes]:
    """The vector of every passage, by `models.key`. An interrupted run loses one chunk at most."""
    texts = {models.key(text): text for text in map(model_text, passages)}
    return _embedded(texts, models, known, progress, are_queries=False)


def question_matrix(questions: Sequence[str], models: Models) -> Floats:
    """A row for each question that a page says it answers."""
    keys = [models.key(f"Asked: {question}") for question in questions]
    texts = dict(zip(keys, questions, strict=True))
    vectors = _embedded(texts, models, {}, lambda *_: None, are_queries=True)
    return _matrix([vectors[key] for key in keys])


def _embedded(
    texts: Mapping[bytes, str],
    models: Models,
    known: Mapping[bytes, bytes],
    progress: Progress,
    are_queries: bool,
) -> dict[bytes, bytes]:
    vectors = {key: known[key] for key in texts if key in known}
    vectors |= _cached([key for key in texts if key not in vectors])
    missing = sorted((key for key in texts if key not in vectors), key=lambda key: -len(texts[key]))
    for start in range(0, len(missing), _CHUNK):
        progress("Embedding passages", start, len(missing))
        keys = missing[start : start + _CHUNK]
        rows = models.embed([texts[key] for key in keys], are_queries, public=True).astype("<f2")
        fresh = {key: row.tobytes() for key, row in zip(keys, rows, strict=True)}
        _remember(fresh)
        vectors |= fresh
        progress("Embedding passages", start + len(keys), len(missing))
    return vectors


def as_matrix(passages: Sequence[Passage], models: Models, known: Mapping[bytes, bytes]) -> Floats:
    return _matrix([known[models.key(model_text(passage))] for passage in passages])


def _matrix(rows: list[bytes]) -> Floats:
    return np.frombuffer(b"".join(rows), "<f2").reshape(len(rows), -1).astype(np.float32)


def _connect() -> sqlite3.Connection:
    cache_dir().mkdir(parents=True, exist_ok=True)
    file = cache_dir() / "vectors-1.sqlite"
    if not file.exists():
        file.touch(0o600)
    if file.stat().st_mode & 0o077:  # a vector tells much of its text, which may be private
        file.chmod(0o600)
    database = sqlite3.connect(file)
    database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
    return database


def _cached(keys: list[bytes]) -> dict[bytes, bytes]:
    found: dict[bytes, bytes] = {}
    if keys:
        with suppress(sqlite3.Error, OSError), closing(_connect()) as database:
            for key in keys:
                found.update(database.execute("SELECT * FROM vectors WHERE key = ?", [key]))
    return found


def _remember(vectors: Mapping[bytes, bytes]) -> None:
    """A cache that is full, locked or read-only costs time and nothing else."""
    with suppress(sqlite3.Error, OSError), closing(_connect()) as database, database:
        database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors.items())
