"""A segmenter for many structures on a CT slice, which first finds which way up the slice is."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image
from pydantic import BaseModel, ConfigDict, Field
from scipy import ndimage
from scipy.special import softmax

from dxgraph.tools.networks.body import POSES, Box, Pose, PoseClassifier, body_box, stretched
from dxgraph.tools.networks.session import Network
from dxgraph.tools.networks.specs import WEIGHTS_FILE, ModelSpec

SURE_POSE = 0.8
# A class is judged by its own peak: a small organ often loses to the background at every pixel.
LOWEST_PEAK = 0.003
# The likely poses are each segmented, and the sharpness of the masks then adds to their log odds.
SHARPNESS_WEIGHT = 5.0
# A second pose with these odds against the first is kept, and an answer must hold in both.
RIVAL_ODDS = 0.13
_NEIGHBOURS = np.ones((3, 3), bool)


class OrganClass(BaseModel):
    """What a class was learnt from, and how it did on patients that it was not trained on."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    label: int = Field(gt=0, lt=256)
    patients: int = Field(description="Training patients that have labels for it.")
    validated_on: int = Field(default=0, description="Held-out patients that show it.")
    recall: float | None = Field(default=None, description="Share of held-out slices showing it on which it is found.")
    dice: float | None = None
    shows_side: bool = Field(default=False, description="It has no twin, and lies on one side, as the liver does.")
    place: tuple[float, float, float, float] = Field(
        default=(0, 0, 1, 1), description="Where it can lie: left, top, right and bottom, as shares of the body's box."
    )


class OrganSpec(ModelSpec):
    kind: Literal["organs"] = "organs"
    size: int = Field(ge=64, le=1024, multiple_of=64, description="Width of the network's input, in pixels.")
    classes: dict[str, OrganClass] = Field(min_length=1)

    @property
    def shape(self) -> tuple[int, int]:
        return self.size * 3 // 4, self.size


@dataclass(frozen=True)
class Found:
    mask: np.ndarray  # bool, the shape of the slice that was given
    confidence: float


@dataclass(frozen=True)
class Organs:
    """`found` lacks the classes that were not seen. Where `sides_known` is false, left and right may be swapped."""

    found: dict[str, Found]
    sides_known: bool
    pose: Pose = POSES[0]  # how the slice is turned from upright
    pose_probability: float = 1.0
    rival: "Organs | None" = None  # the slice as it reads in another pose that is nearly as likely


@dataclass(frozen=True)
class SliceMaps:
    """Each class's probabilities over the body's `box` on a slice."""

    probabilities: dict[str, np.ndarray]  # only of the classes that were seen
    peaks: dict[str, float]
    box: Box

    @classmethod
    def of(cls, probabilities: dict[str, np.ndarray], box: Box) -> "SliceMaps":
        peaks = {name: peak for name, own in probabilities.items() if (peak := float(own.max())) >= LOWEST_PEAK}
        return cls({name: probabilities[name] for name in peaks}, peaks, box)

    def towards(self, other: "SliceMaps", share: float) -> "SliceMaps":
        """Interpolate a slice that lies this share of the way to another."""
        mixed = {name: (1 - share) * own for name, own in self.probabilities.items()}
        for name, theirs in other.probabilities.items():
            mixed[name] = mixed.get(name, 0) + share * theirs
        left, top, right, bottom = (round(a + share * (b - a)) for a, b in zip(self.box, other.box, strict=True))
        return SliceMaps.of(mixed, (left, top, right, bottom))

    def patch(self, name: str) -> tuple[tuple[slice, ...], np.ndarray]:
        """Return the rows and columns of the slice around a class, and its mask there: what passes half of its peak.

        Specks and weak second guesses are left out.
        """
        whole, peak, (left, top, right, bottom) = self.probabilities[name], self.peaks[name], self.box
        # Only the part that can pass is enlarged: most structures are small.
        faint, cut, places, edges = whole > 0.3 * peak, [], [], []
        for axis, (origin, length) in enumerate(((top, bottom - top), (left, right - left))):
            occupied, count = np.flatnonzero(faint.any(axis=1 - axis)), whole.shape[axis]
            first, last, scale = max(0, int(occupied[0]) - 2), min(count, int(occupied[-1]) + 3), length / count
            start = math.ceil(first * scale - 1e-9)
            stop = max(start, math.floor(last * scale + 1e-9))
            cut.append(slice(first, last))
            places.append(slice(origin + start, origin + stop))
            edges.append((max(0, start / scale - first), min(stop / scale, last) - first))
        part, (rows, columns) = whole[tuple(cut)] / peak, (place.stop - place.start for place in places)
        if not rows or not columns:
            return tuple(places), np.zeros((rows, columns), bool)
        pieces, count = ndimage.label(faint[tuple(cut)], _NEIGHBOURS)
        if count > 1:
            weights = np.bincount(pieces.ravel(), (part * part * part).ravel())
            weights[0] = weights[1:].max()
            part *= (weights >= 0.1 * weights[0])[pieces]
        image, source = (
            Image.fromarray(np.ascontiguousarray(part)),
            (edges[1][0], edges[0][0], edges[1][1], edges[0][1]),
        )
        enlarged = image.resize((columns, rows), Image.Resampling.BILINEAR, source)
        return tuple(places), np.asarray(enlarged) > 0.5


class OrganFinder:
    def __init__(self, folder: Path, spec: OrganSpec, threads: int) -> None:
        self.spec = spec
        self._organs, self._pose = Network(folder / WEIGHTS_FILE, threads), PoseClassifier(folder, threads)
        rows, columns = (length // 2 for length in spec.shape)
        self._places = np.zeros((len(spec.classes), rows, columns), bool)
        for allowed, organ in zip(self._places, spec.classes.values(), strict=True):
            left, top, right, bottom = np.rint(np.multiply(organ.place, (columns, rows) * 2)).astype(int)
            allowed[top:bottom, left:right] = True

    def find(self, grey: np.ndarray, *, upright: bool = False) -> Organs:
        """Segment a slice. `grey` is uint8 in the soft-tissue window, with square pixels, in any flip or quarter turn.

        `upright` vouches that anterior is up and the patient's right is on the left, as a header can.
        """
        if (box := body_box(grey)) is None:
            return Organs({}, upright)
        body = grey[box[1] : box[3], box[0] : box[2]]
        if upright:
            return Organs(self._masks(self._maps(body, POSES[0]), POSES[0], box, grey.shape), True)
        (probability, pose, maps), *others = self._ranked_poses(body)
        found, rival = self._masks(maps, pose, box, grey.shape), None
        if others and others[0][0] >= RIVAL_ODDS * probability:
            rival = Organs(self._masks(others[0][2], others[0][1], box, grey.shape), True, others[0][1], others[0][0])
        # A pelvis is near symmetric, and the pose network can be sure of it for no good reason.
        witnessed = any(self.spec.classes[name].shows_side and organ.confidence > 0.5 for name, organ in found.items())
        considered = probability + (rival.pose_probability if rival else 0)
        return Organs(found, witnessed and considered >= SURE_POSE, pose, probability, rival)

    def read(self, grey: np.ndarray, box: Box) -> SliceMaps:
        """Return the maps of an upright slice, given its `body_box`."""
        maps = self._maps(grey[box[1] : box[3], box[0] : box[2]], POSES[0])
        return SliceMaps.of(dict(zip(self.spec.classes, maps, strict=True)), box)

    def _masks(self, maps: np.ndarray, pose: Pose, box: Box, shape: tuple[int, ...]) -> dict[str, Found]:
        seen, found = SliceMaps.of(dict(zip(self.spec.classes, pose.apply(maps), strict=True)), box), {}
        for name, peak in seen.peaks.items():
            place, part = seen.patch(name)
            if part.any():
                found[name] = Found(np.zeros(shape, bool), peak)
                found[name].mask[place] = part
        return found

    def _maps(self, body: np.ndarray, pose: Pose) -> np.ndarray:
        maps = self._organs(stretched(pose.undo(body), *self.spec.shape)[None, None])[0, 1:]
        return np.multiply(maps, self._places, out=maps)

    def _ranked_poses(self, body: np.ndarray) -> list[tuple[float, Pose, np.ndarray]]:
        """Return each likely pose with its probability and its maps, best first. The segmenter breaks near ties."""
        likely = self._pose.likely(body)
        maps = [self._maps(body, pose) for pose in likely]
        odds = np.log(list(likely.values()))
        if len(likely) > 1:
            odds += SHARPNESS_WEIGHT * np.array([self._sharpness(tried) for tried in maps])
        probabilities = (softmax(odds) * sum(likely.values())).tolist()
        return sorted(zip(probabilities, likely, maps, strict=True), key=lambda tried: -tried[0])

    def _sharpness(self, maps: np.ndarray) -> float:
        """Count, roughly, the structures that are segmented without doubt. A slice the wrong way up has fewer."""
        trust = [1.0 if organ.patients > 3 else 0.25 for organ in self.spec.classes.values()]
        return float(trust @ (np.square(maps).sum(axis=(1, 2)) / (maps.sum(axis=(1, 2)) + 5)))
