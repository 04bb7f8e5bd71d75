"""Finding and reading the guideline files."""

import logging
import os
from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points
from importlib.resources import files
from pathlib import Path

from dxgraph.core.errors import InputError, SetupError
from dxgraph.core.files import ASSETS, file_digest
from dxgraph.core.progress import progress
from dxgraph.inputs.documents import DOCUMENT_SUFFIXES, Document, read_document

log = logging.getLogger(__name__)

BUNDLED_NOTES = ASSETS / "guidelines"

Library = Mapping[str, Document]


def load_library(location: Path | None = None) -> Library:
    """Read documents, keyed by their path in the folder. A file that cannot be read is left out, with a warning."""
    if location is None:
        return {**load_library(BUNDLED_NOTES), **_notes_of_plug_ins()}
    location = location.expanduser()
    if location.is_file():
        return {location.name: _read(location)}
    if not location.is_dir():
        raise InputError(f"There is no guideline folder or file at {location}.")

    paths = _guideline_files(location)
    library, faults = {}, []
    with progress("Reading guidelines", len(paths), unit="files") as advance:
        for path in paths:
            try:
                library[path.relative_to(location).as_posix()] = _read(path)
            except InputError as error:
                faults.append(str(error))
            advance(1)
    if not library:
        cause = faults[0] if faults else f"It has no {', '.join(sorted(DOCUMENT_SUFFIXES))} file."
        raise InputError(f"No guideline can be read in {location}. {cause}")
    for fault in faults:
        log.warning("Left out of the guidelines: %s", fault)
    return library


def fingerprint(location: Path | None) -> tuple[tuple[Path, str | None], ...]:
    """Return what changes when the guidelines do: each file, with its hash if it can be read."""
    if location is None:
        return ()
    location = location.expanduser().absolute()
    paths = _guideline_files(location) if location.is_dir() else [location]
    return tuple((path, file_digest(path) if path.is_file() and os.access(path, os.R_OK) else None) for path in paths)


def _guideline_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if _is_guideline(path, folder))


def _notes_of_plug_ins() -> Library:
    """From each package that a `dxgraph.guidelines` entry point names."""
    notes: dict[str, Document] = {}
    for name, package in _plug_ins():
        try:
            folder = Path(str(files(package)))
        except (ImportError, TypeError) as error:
            raise SetupError(f"The guideline plug-in {name!r} ({package}) failed to load: {error}") from error
        notes |= {f"{name}/{source}": note for source, note in load_library(folder).items()}
    return notes


@cache
def _plug_ins() -> list[tuple[str, str]]:
    return [(entry.name, entry.value) for entry in entry_points(group="dxgraph.guidelines")]


def _read(path: Path) -> Document:
    document = read_document(path)
    if document.unread_pages:
        log.warning("%s has %d scanned pages, whose text is not read.", path.name, len(document.unread_pages))
    return document


def _is_guideline(path: Path, folder: Path) -> bool:
    # `~$` is Word's lock file.
    is_hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    return path.suffix.lower() in DOCUMENT_SUFFIXES and not is_hidden and not path.is_dir()
