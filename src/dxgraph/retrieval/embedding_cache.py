"""Passage embeddings, cached by content so that only changed sources are embedded again."""

import hashlib
import io
import json
import logging
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np

from dxgraph.core.files import write_atomically
from dxgraph.core.progress import progress
from dxgraph.retrieval.encoder import Encoder, Vectors

log = logging.getLogger(__name__)

FORMAT = 1
# A long source is stored in parts, so an interrupted build loses seconds.
SHARD_PASSAGES = 32


def embed_documents(documents: Sequence[Sequence[str]], encoder: Encoder, cache_dir: Path, threads: int) -> Vectors:
    """Return one vector for each passage of each document, from the cache where it has them.

    A shard is named by its content and written atomically, so processes can share the cache without a lock.
    """
    shards = [texts[at : at + SHARD_PASSAGES] for texts in documents for at in range(0, len(texts), SHARD_PASSAGES)]
    folder = cache_dir / f"embeddings-v{FORMAT}"
    digests = (hashlib.sha256(json.dumps([encoder.name, shard]).encode()).hexdigest() for shard in shards)
    paths = [folder / f"{digest}.npz" for digest in digests]
    found = {number: vectors for number, path in enumerate(paths) if (vectors := _read(path)) is not None}

    faults: list[OSError] = []

    def embed(number: int) -> Vectors:
        vectors = _read(paths[number])  # another process may have got here first
        if vectors is None:
            vectors = encoder.encode(shards[number])
            try:
                _write(paths[number], vectors)
            except OSError as error:
                faults.append(error)
        return vectors

    if missing := [number for number in range(len(shards)) if number not in found]:
        total, done = sum(map(len, shards)), sum(map(len, found.values()))
        with (
            progress("Embedding guidelines", total, unit="passages", done=done) as advance,
            ThreadPoolExecutor(threads or os.cpu_count()) as pool,
            closing(pool.map(embed, missing)) as embedded,  # type: ignore[type-var]  # Ctrl-C cancels the rest
        ):
            for number, vectors in zip(missing, embedded, strict=True):
                found[number] = vectors
                advance(len(vectors))
    if faults:
        log.warning("Cannot write to %s (%s), so embeddings will not be kept.", folder, faults[0].strerror)
    return np.concatenate([found[number] for number in range(len(shards))])


def _read(path: Path) -> Vectors | None:
    """None when absent or damaged. The archive's checksum catches a changed byte."""
    try:
        with np.load(io.BytesIO(path.read_bytes()), allow_pickle=False) as archive:
            return archive["vectors"]
    except Exception:  # damage shows as any of half a dozen errors, and all have one remedy
        return None


def _write(path: Path, vectors: Vectors) -> None:
    np.savez(content := io.BytesIO(), vectors=vectors)
    write_atomically(path, content.getvalue())
