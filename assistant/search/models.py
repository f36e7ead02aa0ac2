"""The two small models of the search, and where they run."""

import hashlib
from collections.abc import Callable, Sequence
from typing import TypeVar

from assistant.config import Section, section
from assistant.errors import BatchmateError
from assistant.model.encoders import Encoders, LocalEncoders, RemoteEncoders
from assistant.model.encoders import Floats as Floats
from assistant.model.errors import ALTERNATIVES, ModelUnavailable
from assistant.model.install import is_full_install
from assistant.sites.catalogue import Site
from assistant.sites.load import on_login_node

Announce = Callable[[str], None]
T = TypeVar("T")


class SearchSettings(Section):
    models: bool | None = None
    """False: keywords alone. Unset: use the models, but load none on a login node."""
    lists: bool = True
    """False: ignore the site's `Asked:` lines and gaps, to see how it does without them."""
    embedding_model: str = "intfloat/e5-small-v2"
    reranking_model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"

    @property
    def model_names(self) -> list[str]:
        return [] if self.models is False else [self.embedding_model, self.reranking_model]


def search_settings() -> SearchSettings:
    variables = {"models": "BATCHMATE_SEARCH_MODELS", "lists": "BATCHMATE_SEARCH_LISTS"}
    return section("search", SearchSettings, variables)


def open_models(
    site: Site | None, wanted: bool | None, announce: Announce, idle_server: bool = False
) -> "Models | None":
    """The models, or None where keywords must do. `wanted` overrules the settings."""
    settings = search_settings()
    wanted = settings.models if wanted is None else wanted
    if wanted is False:
        return None
    from assistant.model.backend import idle_encoders, named_server

    server, names = named_server(), [settings.embedding_model, settings.reranking_model]
    places: list[Encoders] = [RemoteEncoders(server.call)] if server else []
    is_spared = wanted is None and site and on_login_node(site)
    if is_full_install() and not is_spared:
        idle = idle_encoders(names, announce) if idle_server else None
        places.append(RemoteEncoders(idle.call) if idle else LocalEncoders(announce))
    if not places:
        where = "This is a login node" if is_spared else "No model server is set"
        announce(f"{where}, so the search uses keywords alone.")
        return None
    return Models(settings.embedding_model, settings.reranking_model, places)


class SearchModelMissing(BatchmateError):
    """The search goes on with keywords alone."""


class SearchServerDown(SearchModelMissing):
    """It may be back later."""


class Models:
    def __init__(self, embedding: str, reranking: str, places: Sequence[Encoders]) -> None:
        """Each of the `places` is given up for the next when it fails, but for the last."""
        self._embedding, self._reranking, self._places = embedding, reranking, list(places)
        # Models of the E5 family are trained with these words in front.
        self._prefixes = ("query: ", "passage: ") if "e5" in embedding.lower() else ("", "")

    def key(self, text: str) -> bytes:
        """What a passage's vector is stored under."""
        return hashlib.sha256(f"{self._embedding}\n{text}".encode()).digest()[:16]

    def embed(self, texts: Sequence[str], are_queries: bool, public: bool = False) -> Floats:
        """A unit vector for each text. A `public` one is from a page, not from a person."""
        texts = [self._prefixes[0 if are_queries else 1] + text for text in texts]
        return self._from(lambda place: place.embed(self._embedding, texts, public))

    def relevance(self, queries: Sequence[str], texts: Sequence[str]) -> Floats:
        """How well each text answers the query beside it."""
        return self._from(lambda place: place.score(self._reranking, queries, texts))

    def knows_word(self, word: str) -> bool:
        """Whether it is a common word, and so no typo."""
        return word in self._from(lambda place: place.vocabulary(self._embedding))

    def _from(self, ask: Callable[[Encoders], T]) -> T:
        while True:
            try:
                return ask(self._places[0])
            except BatchmateError as error:
                if len(self._places) > 1:
                    del self._places[0]
                elif isinstance(error, ModelUnavailable):
                    raise SearchServerDown("No model server answers.") from None
                else:
                    raise SearchModelMissing(str(error).removesuffix(f" {ALTERNATIVES}")) from None
