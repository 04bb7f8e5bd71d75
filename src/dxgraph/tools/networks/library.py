"""Finding a model by name, in the package, a folder or the hub, and loading it once a process."""

import hashlib
import re
import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from dxgraph.core.errors import InputError, SetupError
from dxgraph.core.files import ASSETS, file_digest
from dxgraph.core.hub import download_folder
from dxgraph.core.settings import Settings, describe_invalid
from dxgraph.inputs.structured import read_json
from dxgraph.tools.networks.classifier import Classifier, Encoder
from dxgraph.tools.networks.organs import OrganFinder, OrganSpec
from dxgraph.tools.networks.segmenter import Segmenter
from dxgraph.tools.networks.specs import SPEC_FILE, ClassifierSpec, EncoderSpec, ModelSpec, SegmenterSpec

BUNDLED = ASSETS / "models"
# Weights whose licence keeps them out of the wheel. Only a checkout has them.
CHECKOUT = ASSETS.parents[2] / "weights"
STORED_SUFFIXES = (".json", ".onnx", ".npz", ".safetensors")

Spec = TypeVar("Spec", bound=ModelSpec)
# A folder's files with their sizes and times, so that a model retrained in a notebook is loaded again.
Stamp = tuple[tuple[Path, int, int], ...]

_loading = threading.Lock()
_registered: dict[str, Path] = {}


def register_model(name: str, folder: Path) -> None:
    """Register the weights that a plug-in ships. `--weights NAME=FOLDER` replaces them, as it does bundled ones."""
    _registered[name] = folder


@dataclass(frozen=True)
class ModelLibrary:
    settings: Settings

    def has(self, name: str) -> bool:
        return name in self.settings.weights or _shipped(name) is not None

    def folder(self, name: str) -> Path:
        source = self.settings.weights.get(name)
        if source is None:
            if not (shipped := _shipped(name)):
                raise SetupError(
                    f"The model {name} is not in this installation. Give one with --weights {name}=FOLDER."
                )
            return shipped
        if Path(source).exists() or not re.fullmatch(r"[\w-][\w.-]*/[\w.-]+", source):
            folder = Path(source).resolve()
        else:
            folder = download_folder(
                source, tuple(f"*{suffix}" for suffix in STORED_SUFFIXES), offline=self.settings.offline
            )
        if not (folder / SPEC_FILE).is_file():
            raise InputError(f"{source}: not a model folder; it has no {SPEC_FILE}.")
        return folder

    def digest(self, name: str) -> str:
        """Hash the weights and their description, but not the model card. A user's YOLO may be a single file."""
        given = Path(self.settings.weights.get(name, ""))
        return _digest(_stamp(given.resolve() if given.is_file() else self.folder(name)))

    def segmenter(self, name: str) -> Segmenter:
        folder = self.folder(name)
        stamp = _stamp(folder)
        spec = _segmenter_spec(folder, stamp)
        encoder = self.encoder(spec.encoder) if spec.encoder else None
        with _loading:
            return _segmenter(folder, stamp, self.settings.threads, encoder, self.settings.offline)

    def encoder(self, name: str) -> Encoder:
        folder = self.folder(name)
        with _loading:
            return _encoder(folder, _stamp(folder), self.settings.threads)

    def organs(self, name: str) -> OrganFinder:
        folder = self.folder(name)
        with _loading:
            return _organs(folder, _stamp(folder), self.settings.threads)

    def classifier(self, name: str) -> Classifier:
        folder = self.folder(name)
        return _classifier(folder, _stamp(folder))


def read_spec(folder: Path, kind: type[Spec]) -> Spec:
    try:
        return kind.model_validate(read_json(folder / SPEC_FILE))
    except ValidationError as error:
        wanted = kind.model_fields["kind"].default
        raise InputError(
            f"{folder / SPEC_FILE}: not a {wanted} that this version reads ({describe_invalid(error)})"
        ) from None


def _shipped(name: str) -> Path | None:
    folders = [_registered[name]] if name in _registered else [BUNDLED / name, CHECKOUT / name]
    return next((folder for folder in folders if (folder / SPEC_FILE).exists()), None)


def _stamp(model: Path) -> Stamp:
    paths = [model] if model.is_file() else [path for path in sorted(model.iterdir()) if path.suffix in STORED_SUFFIXES]
    files = ((path, path.stat()) for path in paths)
    return tuple((path, status.st_size, status.st_mtime_ns) for path, status in files)


@lru_cache(maxsize=64)
def _digest(stamp: Stamp) -> str:
    return hashlib.sha256(" ".join(file_digest(path) for path, _, _ in stamp).encode()).hexdigest()


@lru_cache(maxsize=8)
def _segmenter_spec(folder: Path, stamp: Stamp) -> SegmenterSpec:
    return read_spec(folder, SegmenterSpec)


@lru_cache(maxsize=8)
def _segmenter(folder: Path, stamp: Stamp, threads: int, encoder: Encoder | None, offline: bool) -> Segmenter:
    return Segmenter(folder, _segmenter_spec(folder, stamp), threads, encoder, offline=offline)


@lru_cache(maxsize=4)
def _encoder(folder: Path, stamp: Stamp, threads: int) -> Encoder:
    return Encoder(folder, read_spec(folder, EncoderSpec), threads)


@lru_cache(maxsize=2)
def _organs(folder: Path, stamp: Stamp, threads: int) -> OrganFinder:
    return OrganFinder(folder, read_spec(folder, OrganSpec), threads)


@lru_cache(maxsize=32)
def _classifier(folder: Path, stamp: Stamp) -> Classifier:
    return Classifier.load(folder, read_spec(folder, ClassifierSpec))
