"""Sentence embeddings from MiniLM, run by onnxruntime."""

import json
import logging
import re
from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from dxgraph.core.errors import SetupError
from dxgraph.core.hub import ModelUnavailableError, download_files
from dxgraph.core.settings import Settings

log = logging.getLogger(__name__)

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
MAX_TOKENS = 128
# A text of more words than this is condensed. Queries are shorter.
LONG_TEXT_WORDS = 40

Vectors = NDArray[np.float32]


class Encoder(Hashable, Protocol):
    name: str  # cached vectors are kept under it

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return one row of unit length for each text."""


class MiniLM:
    name = f"{REPOSITORY}@{REVISION}/{FILES[0]}/{MAX_TOKENS}/condensed-{LONG_TEXT_WORDS}"

    def __init__(self, network: Path, tokenizer: Path) -> None:
        import onnxruntime

        self._tokenizer = _load_tokenizer(tokenizer)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # its steps are too small to share, so each thread takes whole texts
        self._session = onnxruntime.InferenceSession(str(network), options, providers=["CPUExecutionProvider"])

    def encode(self, texts: Sequence[str]) -> Vectors:
        # Not as one batch: the int8 network would scale by all of it, and a vector depend on its neighbours.
        return np.stack([self._encode_one(text) for text in texts])

    def _encode_one(self, text: str) -> Vectors:
        # The tokenizer refuses the lone surrogates that undecodable command-line arguments hold.
        ids = np.array([self._tokenizer.encode(condense(text).encode(errors="replace").decode()).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, feed)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


_load_once = lru_cache(maxsize=1)(MiniLM)


def condense(text: str) -> str:
    """Drop a long text's stop words, punctuation and repeats, which halves the network's work and keeps the topic."""
    words = re.findall(r"\w+(?:\.\d+)*", text.lower())
    if len(words) <= LONG_TEXT_WORDS:
        return text
    return " ".join(word for word in dict.fromkeys(words) if word not in _stop_words())


@cache
def _stop_words() -> frozenset[str]:
    from bm25s.stopwords import STOPWORDS_EN_PLUS

    return frozenset(STOPWORDS_EN_PLUS)


def _load_tokenizer(path: Path) -> Any:
    from tokenizers import Tokenizer

    # Set in the file's own format, because the methods that set them differ between tokenizers 0.x and 1.x.
    definition = json.loads(path.read_bytes())
    definition["padding"] = None
    definition["truncation"]["max_length"] = MAX_TOKENS
    tokenizer = Tokenizer.from_str(json.dumps(definition))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def load_encoder(settings: Settings) -> Encoder | None:
    """Load MiniLM, or return None with a warning if it is neither in the hub's cache nor to be had."""
    try:
        network, tokenizer = download_files(REPOSITORY, FILES, offline=settings.offline, revision=REVISION)
    except ModelUnavailableError:
        cause = "was never downloaded, and dxgraph is offline" if settings.offline else "could not be downloaded"
        log.warning("Searching by keywords alone (BM25): the embedding model %s.", cause)
        return None
    try:
        return _load_once(network, tokenizer)
    except Exception as error:  # tokenizers and onnxruntime share no narrower base class
        raise SetupError(
            f"The embedding model cannot be loaded ({type(error).__name__}: {error}). "
            f"If its files are damaged, delete {tokenizer.parents[2]}."
        ) from error
