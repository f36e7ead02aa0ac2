"""Searching all that a site knows: its docs, its catalogue, its staff's pages and the handbook."""

import os
import threading
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Literal

from assistant.errors import BatchmateError
from assistant.jobs.request import Profile
from assistant.search import stored
from assistant.search.excerpts import fit
from assistant.search.facts import catalogue_passages
from assistant.search.handbook import filled, schedulers_of
from assistant.search.models import (
    Announce,
    Models,
    SearchModelMissing,
    SearchServerDown,
    open_models,
    search_settings,
)
from assistant.search.passage import ADDED, Hit, Passage
from assistant.search.placing import placed
from assistant.search.ranking import RERANKED_PER_PAGE, Ranking
from assistant.search.vectors import as_matrix, question_matrix, vectors_for
from assistant.search.words import words_of
from assistant.search.written import read_written, written_files
from assistant.sites.catalogue import Site
from assistant.sites.load import load_site
from assistant.sites.site_file import FILE_NAME
from assistant.text import printable

MAX_QUERY_WORDS = 60
MAX_QUERY_CHARS = 600
MAX_WORDINGS = 4
RETRY_S = 60

Query = str | Sequence[str]
"""One question, in one wording or several."""
Part = Literal["site", "staff", "handbook"]
"""Each is ranked apart. The staff's pages are also among the site's."""


def open_index(
    site: Site,
    models: bool | None = None,
    announce: Announce | None = None,
    idle_server: bool = False,
) -> "Index":
    """`models` overrules the settings. `announce` is told of downloads, waits and skipped pages.

    With `idle_server` the models stay loaded for the next command.
    """
    tell = announce or (lambda _: None)
    return Index(site, open_models(site, models, tell, idle_server), tell)


class Index:
    """Loads on first use, notices changed files by itself, and may be shared between threads."""

    def __init__(self, site: Site, models: Models | None, announce: Announce) -> None:
        self._site = site
        self._models = models
        self._set_aside: tuple[Models | None, float] | None = None
        self._announce = announce
        self._lock = threading.Lock()
        self._stamps: dict[Path, tuple[int, ...]] = {}
        self._rankings: dict[Part, Ranking] = {}

    def search(
        self, query: Query, limit: int = 8, per_page: int | None = None, about: Sequence[str] = ()
    ) -> list[Hit]:
        """The site's best passages, then the handbook's, or those first where only they fit."""
        own = self.search_in("site", query, limit, per_page, about)
        if not self._site.clusters:
            return own
        general = self.search_in("handbook", query, limit, per_page, about)
        leads = [any((hit.relevance or 0) > 0 for hit in hits) for hits in (own, general[:1])]
        hits = [*general[:1], *own, *general[1:]] if leads == [False, True] else own + general
        scores = accumulate((hit.score for hit in hits), min)
        kept = zip(hits[:limit], scores, strict=False)
        return [hit.model_copy(update={"score": score}) for hit, score in kept]

    def search_in(
        self,
        part: Part,
        query: Query,
        limit: int = 8,
        per_page: int | None = None,
        about: Sequence[str] = (),
        profile: Profile | None = None,
    ) -> list[Hit]:
        """`about` names the clusters meant if the query names none."""
        with self._lock:
            try:
                hits = self._hits(part, query, about, limit, per_page)
            except SearchModelMissing as error:
                self._do_without_models(error)
                hits = self._hits(part, query, about, limit, per_page)
        taken: Counter[str] = Counter()
        kept = []
        for hit in hits:
            taken[hit.page] += 1
            if per_page is None or taken[hit.page] <= per_page:
                kept.append(hit)
        if part != "handbook":
            return kept[:limit]
        cluster = next((c.name for c in self._site.clusters if [c.name] == list(about)), None)
        texts = (filled(hit.text, self._site, cluster, profile) for hit in kept[:limit])
        return [hit.model_copy(update={"text": t}) for hit, t in zip(kept, texts, strict=False)]

    def excerpts(self, query: Query, max_words: int = 350) -> list[Hit]:
        """The best passages, cut down so that their texts together keep to `max_words`."""
        hits = self.search(query, limit=12)
        with self._lock:
            wordings = self._wordings(query, self._current("site"))
        return fit(hits, " , ".join(wordings), max_words)

    def unknown_words(self, query: Query) -> list[str]:
        """The query's content words that the site never uses, typos and synonyms aside."""
        with self._lock:
            ranking = self._current("site")
            return ranking.keywords.unknown(" , ".join(self._wordings(query, ranking)))

    def _hits(
        self, part: Part, query: Query, about: Sequence[str], limit: int, per_page: int | None
    ) -> list[Hit]:
        ranking = self._current(part)
        wordings = self._wordings(query, ranking)
        if not wordings or not ranking.passages:
            return []
        count = limit * RERANKED_PER_PAGE if per_page else limit
        return ranking.hits(wordings, about, self._models, count, spread=bool(per_page))

    def _wordings(self, query: Query, ranking: Ranking) -> list[str]:
        given = [query] if isinstance(query, str) else query[:MAX_WORDINGS]
        short = (each[:MAX_QUERY_CHARS].split()[:MAX_QUERY_WORDS] for each in given)
        texts = [text for words in short if words_of(text := " ".join(map(printable, words)))]
        corrected = (ranking.keywords.corrected(text, self._is_word) for text in texts)
        return list(dict.fromkeys(corrected))

    def _is_word(self, word: str) -> bool:
        try:
            return self._models is not None and self._models.knows_word(word)
        except SearchModelMissing as error:
            self._do_without_models(error)
            return False

    def _current(self, part: Part) -> Ranking:
        if self._set_aside and time.monotonic() > self._set_aside[1]:
            self._models, self._set_aside, self._rankings = self._set_aside[0], None, {}
        stamps = self._read_stamps()
        if not self._rankings:
            self._rankings = self._load()
        elif stamps != self._stamps:
            try:
                catalogue = self._site.folder / FILE_NAME
                if stamps.get(catalogue) != self._stamps.get(catalogue):
                    self._site = load_site(self._site.folder)
                self._rankings = self._load()
            except BatchmateError as error:
                self._announce(f"Searching the site as it was before. {error}")
        self._stamps = stamps
        if part not in self._rankings:  # Many turns need no handbook, which is slow to read.
            schedulers = schedulers_of(self._site, self._rankings["site"].passages)
            self._rankings[part] = self._ranked(self._written("common", schedulers))
        return self._rankings[part]

    def _read_stamps(self) -> dict[Path, tuple[int, ...]]:
        paths = [self._site.folder / FILE_NAME, self._site.folder / stored.FILE_NAME]
        stamps: dict[Path, tuple[int, ...]] = {}
        for path in paths + [path for path, _, _ in written_files(self._site)]:
            try:
                status = os.stat(path)
            except OSError:
                continue
            stamps[path] = (status.st_ino, status.st_size, status.st_mtime_ns)
        return stamps

    def _load(self) -> dict[Part, Ranking]:
        imported = stored.read_imported(self._site.folder)
        passages = [each for page in imported.pages for each in page.passages] if imported else []
        passages, written = placed(self._site, passages), self._written("site")
        if not search_settings().lists:
            written = [each.model_copy(update={"asked": ()}) for each in written if not each.gap]
        every = passages + written + catalogue_passages(self._site)
        return {
            "site": self._ranked(every, len(passages), imported.vectors if imported else {}),
            "staff": self._ranked([each for each in written if each.page.startswith(ADDED)]),
        }

    def _written(self, wanted: str, schedulers: Sequence[str] = ()) -> list[Passage]:
        passages = []
        for path, name, origin in written_files(self._site):
            try:
                if origin == wanted:
                    passages += read_written(path, name, origin, schedulers)[0]
            except BatchmateError as error:
                self._announce(f"Skipped a page. {error}")
        return passages

    def _ranked(
        self, passages: list[Passage], imported: int = 0, known: Mapping[bytes, bytes] | None = None
    ) -> Ranking:
        def progress(_: str, done: int, total: int) -> None:
            if done == 0 and total > 50:
                self._announce(f"Preparing {total:,} passages for search.")

        ranking = Ranking(self._site, passages, imported)
        try:
            if self._models and passages:
                vectors = vectors_for(passages, self._models, known or {}, progress)
                ranking.vectors = as_matrix(passages, self._models, vectors)
                if questions := ranking.questions.texts:
                    ranking.questions.vectors = question_matrix(questions, self._models)
        except SearchModelMissing as error:
            self._do_without_models(error)
        return ranking

    def _do_without_models(self, error: SearchModelMissing) -> None:
        self._announce(f"{error} The search uses keywords alone.")
        if isinstance(error, SearchServerDown):
            self._set_aside = self._models, time.monotonic() + RETRY_S
        self._models = None
