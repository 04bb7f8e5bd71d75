"""Searching guidelines by keywords (BM25) and by meaning (FAISS over embeddings) at once."""

import logging
import re
import threading
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

import numpy as np
import Stemmer
from numpy.typing import NDArray
from pydantic import BaseModel

from dxgraph.core.errors import InputError
from dxgraph.core.settings import Settings
from dxgraph.inputs.documents import Document
from dxgraph.inputs.text import split_text
from dxgraph.retrieval.embedding_cache import embed_documents
from dxgraph.retrieval.encoder import Encoder, load_encoder
from dxgraph.retrieval.library import Library, fingerprint, load_library

Method = Literal["fused", "bm25", "embeddings"]

PASSAGE_CHARACTERS = 1000
_WORD = re.compile(r"\d+(?:\.\d+)+|[^\W_]+")


@dataclass(frozen=True)
class Passage:
    source: str
    title: str
    section: str
    text: str  # as it stands in the section

    @property
    def searchable(self) -> str:
        """The text with its title and heading, since a passage rarely repeats its own topic."""
        return f"{self.title}. {self.section}. {self.text}"


def split_document(source: str, document: Document) -> list[Passage]:
    """Cut a document into passages: by section, and within a long section at paragraphs and sentences."""
    return [
        Passage(source, document.title, section.heading or document.title, text)
        for section in document.sections
        for text in split_text(section.text, PASSAGE_CHARACTERS)
    ]


class Hit(BaseModel):
    source: str
    section: str
    text: str
    score: float


class GuidelineIndex:
    def __init__(self, library: Library, encoder: Encoder | None, settings: Settings) -> None:
        self.library, self.encoder, self._settings = library, encoder, settings
        self.passages = [passage for entry in library.items() for passage in split_document(*entry)]
        if not any(_WORD.search(passage.text) for passage in self.passages):
            raise InputError(f"The guidelines at {settings.guidelines} hold no text.")
        self._stemmer = Stemmer.Stemmer("english")
        self._lock = threading.Lock()  # the stemmer serves one thread at a time

    def search(self, query: str, top: int = 5, method: Method = "fused") -> list[Hit]:
        """Return the best passages first. Scores run from 0 to 1, and compare passages for one query only."""
        if not query.strip():
            raise InputError("The query is empty.")
        if top < 1:
            raise InputError(f"The number of passages must be at least 1, not {top}.")
        with self._lock:
            rankings = [] if method == "embeddings" else [self._by_keywords(query)]
            if method != "bm25" and self.encoder:
                rankings.append(self._by_meaning(query, self.encoder))
        if not rankings:
            raise InputError("The embedding model is not available.")
        # Scores are fused, not ranks, which would forget that one rare word matched far better than all the rest.
        scores = np.mean([_scaled(ranking) for ranking in rankings], axis=0)
        best = [(self.passages[at], float(scores[at])) for at in np.argsort(-scores, kind="stable")[:top]]
        return [
            Hit(source=passage.source, section=passage.section, text=passage.text, score=round(score, 4))
            for passage, score in best
            if score > 0
        ]

    def _terms(self, text: str) -> list[str]:
        return self._stemmer.stemWords([word for word in _WORD.findall(text.lower()) if word not in self._stop_words])

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        from bm25s.stopwords import STOPWORDS_EN

        return frozenset(STOPWORDS_EN)

    @cached_property
    def _bm25(self) -> Any:
        import bm25s

        logging.getLogger("bm25s").setLevel(logging.WARNING)  # it sets its own logger to DEBUG
        index = bm25s.BM25()
        index.index([self._terms(passage.searchable) or [""] for passage in self.passages], show_progress=False)
        return index

    def _by_keywords(self, query: str) -> NDArray[np.floating]:
        terms = self._terms(query)
        return self._bm25.get_scores(terms) if terms else np.zeros(len(self.passages))

    @cached_property
    def _faiss(self) -> Any:
        import faiss

        assert self.encoder
        by_source = groupby(self.passages, key=lambda passage: passage.source)
        texts = [[passage.searchable for passage in passages] for _, passages in by_source]
        vectors = embed_documents(texts, self.encoder, self._settings.cache_dir, self._settings.threads)
        index = faiss.IndexFlatIP(vectors.shape[1])
        index.add(vectors)
        return index

    def _by_meaning(self, query: str, encoder: Encoder) -> NDArray[np.floating]:
        similarities, places = self._faiss.search(encoder.encode([query]), len(self.passages))
        scores = np.zeros(len(self.passages))
        scores[places[0]] = similarities[0]
        return scores


def _scaled(scores: NDArray[np.floating]) -> NDArray[np.floating]:
    """As shares of the best, so that the two rankers count equally."""
    best = scores.max()
    return scores.clip(min=0) / best if best > 0 else np.zeros_like(scores)


def open_index(settings: Settings, *, by_meaning: bool = True) -> GuidelineIndex:
    """Index `settings.guidelines`, or else the bundled notes. Passages are embedded at the first search.

    The index is kept for as long as the files stay the same. Without `by_meaning` it searches by keywords alone.
    """
    encoder = load_encoder(settings) if by_meaning else None
    return _index(settings.guidelines, fingerprint(settings.guidelines), encoder, settings.cache_dir, settings.threads)


@lru_cache(maxsize=3)
def _index(
    location: Path | None, contents: Hashable, encoder: Encoder | None, cache_dir: Path, threads: int
) -> GuidelineIndex:
    return GuidelineIndex(
        load_library(location), encoder, Settings(guidelines=location, cache_dir=cache_dir, threads=threads)
    )
