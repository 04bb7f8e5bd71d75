"""The segmenter and YOLO behind one interface, which a user's mask also has."""

import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Protocol

import numpy as np
from cachetools import LRUCache
from PIL import Image

from dxgraph.core.evidence import Notice
from dxgraph.tools.context import ToolContext
from dxgraph.tools.ct import plausibility
from dxgraph.tools.ct.anatomy.ontology import ontology
from dxgraph.tools.ct.anatomy.scanning import meaning_of
from dxgraph.tools.ct.declarations import MODELS
from dxgraph.tools.ct.regions import SURE, Level, Located, Region, Standing
from dxgraph.tools.ct.study import Study
from dxgraph.tools.ct.user_masks import UserMask
from dxgraph.tools.ct.volumes import segment_volume
from dxgraph.tools.declarations import Unusable
from dxgraph.tools.detection.network import load_detector
from dxgraph.tools.networks.body import POSES, Pose
from dxgraph.tools.networks.organs import Organs

RULES_OUT_FROM = 0.95  # measured recall
ENOUGH_PATIENTS = 3
LONGEST_SIDE = 1024
POSE_SAMPLES = 5
KEPT_BYTES = 32 * 2**20  # of recent results in each process; the latest is kept whatever its size
# Without one of these, a slice and its mirror image look alike.
ONE_SIDED = ("liver", "spleen", "stomach", "pancreas", "gallbladder", "aorta", "inferior_vena_cava")


class Localiser(Protocol):
    name: str
    digest: str  # of whatever its results depend on, besides the study
    outlines: bool  # false if a region is only a box
    visible_from: float  # the confidence at which a structure is said to be visible

    def standings(self) -> dict[str, Standing]:
        """Return every class that it can find, with how far it can be believed."""

    def locate(self, study: Study) -> Located:
        """Find the structures. Raises `Unusable` for an image that it cannot read."""


_recent: LRUCache[object, Located] = LRUCache(KEPT_BYTES, lambda located: min(KEPT_BYTES, 2**16 + located.nbytes))
_lock = threading.Lock()


def choose_localiser(ctx: ToolContext, mask: Path | None = None, labels: Mapping[str, int] | None = None) -> Localiser:
    """Return the user's mask if there is one, else the model that the settings name."""
    if mask:
        return UserMask(ctx, mask, labels)
    return Yolo(ctx) if ctx.settings.localiser == "yolo" else Segmenter(ctx)


def locate_once(localiser: Localiser, study: Study) -> tuple[Located, bool]:
    """Locate the structures, or reuse this process's recent result. Also say whether it was reused."""
    key = (study.digest, localiser.digest)
    with _lock:
        if (earlier := _recent.get(key)) is None and _recent.currsize >= KEPT_BYTES:
            _recent.clear()  # or two large scans would be held at once
    located = earlier or localiser.locate(study)
    with _lock:
        _recent[key] = located
    return located, earlier is not None


def check_classes(located: Located, standings: Mapping[str, Standing], names: Iterable[str]) -> None:
    """Raise `Unusable` for a structure that the mask does not name, or that the model was not trained on."""
    known = standings.keys() if located.covers is None else located.covers
    for name in names:
        if not all(part in known for part in ontology().structures[name].parts):
            label = ontology().structures[name].label
            nearest = ", ".join(ontology().nearest(label, among=set(known)))
            lacks = "Your mask does not name" if located.exact else "The model was not trained on"
            raise Unusable("untrained_structure", f"{lacks} the {label}. The nearest that it has: {nearest}.")


def caveats(standings: Mapping[str, Standing], names: Iterable[str]) -> list[Notice]:
    """Warn of each of these structures that the model was checked on too few patients for."""
    notices = []
    for name in names:
        structure = ontology().structures[name]
        if doubt := next(
            (standings[part].doubt for part in structure.parts if part in standings and standings[part].doubt), None
        ):
            message = f"The model's {structure.label} is thinly validated: {doubt}."
            notices.append(Notice(code="thinly_validated", message=message))
    return notices


class Segmenter:
    name, outlines, visible_from = MODELS["segmenter"], True, 0.998

    def __init__(self, ctx: ToolContext) -> None:
        self._ctx, self._finder = ctx, ctx.models.organs(self.name)
        self.digest = ctx.models.digest(self.name)

    def standings(self) -> dict[str, Standing]:
        return {
            name: Standing(
                (organ.recall or 0) >= RULES_OUT_FROM and organ.validated_on > 1,
                _doubt(organ.validated_on, organ.patients),
            )
            for name, organ in self._finder.spec.classes.items()
            if name in ontology().ids
        }

    def locate(self, study: Study) -> Located:
        turn = plausibility.upright_turn(study)
        if study.is_volume:
            return self._volume(study)
        grey = turn.apply(study.grey(0)[None])[0]
        small = _shrunk(grey)
        if fault := plausibility.view_fault(self._ctx, study, small):
            raise fault
        organs = self._finder.find(small)
        if study.vouched:
            self._check_header(study, [organs])
            organs = organs if organs.pose == POSES[0] else self._finder.find(small, upright=True)
        if self._finder.spec.classes.keys() & plausibility.AXIAL_SKELETON:
            found, _ = plausibility.at_their_level(organs)
            sure = {name: organ.mask for name, organ in found.items() if organ.confidence >= SURE}
            plausibility.check_skeleton(study, small, sure)
        scale_fault = plausibility.scale_fault(study, study.grey(0))

        def located(organs: Organs) -> Located:
            found, level = plausibility.at_their_level(organs)
            regions = {
                name: Region.of(turn.undo(mask[None]), organ.confidence)
                for name, organ in found.items()
                if (mask := _enlarged(organ.mask, grey.shape)).any()
            }
            rival = located(organs.rival) if organs.rival and not study.vouched else None
            return Located(
                regions, study.vouched or organs.sides_known, level=level, scale_fault=scale_fault, rival=rival
            )

        return located(organs)

    def _volume(self, study: Study) -> Located:
        pose, sides_known, widest = self._volume_pose(study)
        validated = {name for name, standing in self.standings().items() if not standing.doubt}
        regions, levels = segment_volume(self._finder, study, pose, validated)
        if (reversed_ := plausibility.runs_towards_the_feet(levels)) and study.vouched:
            raise plausibility.contradiction(study, "upside down")
        ends = [end for level in levels.values() for end in (level.lowest, level.highest)]
        return Located(
            regions,
            sides_known,
            level=Level(min(ends), max(ends)) if ends else None,
            header_agrees=pose == POSES[0] and not reversed_,
            scale_fault=plausibility.scale_fault(study, widest),
        )

    def _volume_pose(self, study: Study) -> tuple[Pose, bool, np.ndarray]:
        """Check a few slices. Return their pose, whether they show the sides, and the one with most of the body."""
        indexes = np.unique(((np.arange(POSE_SAMPLES) + 0.5) / POSE_SAMPLES * study.shape[0]).astype(int))
        greys = [study.grey(index) for index in indexes]
        faults = [plausibility.view_fault(self._ctx, study, grey) for grey in greys]
        trunk = [grey for grey, fault in zip(greys, faults, strict=True) if not fault]
        if 2 * len(trunk) < len(greys):
            raise next(filter(None, faults))
        samples, widest = [self._finder.find(grey) for grey in trunk], max(trunk, key=np.count_nonzero)
        if not study.vouched:
            return *plausibility.voted_pose(samples), widest
        self._check_header(study, samples)
        return POSES[0], True, widest

    @staticmethod
    def _check_header(study: Study, samples: list[Organs]) -> None:
        """Refuse slices that were stood upright by their header, if their anatomy is not upright."""
        sure = [organs for organs in samples if organs.pose_probability >= plausibility.SURE_POSE]
        pose, sides_known = plausibility.voted_pose(samples if study.is_volume else sure)
        if pose not in (POSES[0], plausibility.MIRRORED):
            raise plausibility.contradiction(study, "turned or flipped")
        if pose == plausibility.MIRRORED and sides_known:
            raise plausibility.contradiction(study, "mirrored (or the patient has situs inversus)")


class Yolo:
    name, outlines, visible_from = MODELS["yolo"], False, 0.7

    def __init__(self, ctx: ToolContext) -> None:
        self._ctx, (self._detector, self.digest) = ctx, load_detector(ctx.settings, self.name)
        meanings = {own: meaning_of(own) for own in self._detector.spec.classes}
        self._names = {
            own: meaning.names[0] for own, meaning in meanings.items() if meaning and len(meaning.names) == 1
        }

    def standings(self) -> dict[str, Standing]:
        validated_on = self._detector.spec.validated_on
        return {name: Standing(doubt=_doubt(validated_on.get(own, 0))) for own, name in self._names.items()}

    def locate(self, study: Study) -> Located:
        if study.is_volume:
            raise Unusable("needs_outline", "YOLO reads single slices. Use the segmenter, or a mask, for a volume.")
        turn = plausibility.upright_turn(study)
        grey = turn.apply(study.grey(0)[None])[0]
        if fault := plausibility.view_fault(self._ctx, study, _shrunk(grey)):
            raise fault
        detected = self._detector.detect(Image.fromarray(grey), upright=study.vouched)
        boxes = {self._names[own]: box for own, box in detected.items() if own in self._names}
        level = plausibility.body_level({name: box.score for name, box in boxes.items()})
        masks = {name: box.filled(grey.shape) for name, box in boxes.items() if not (level and level.excludes(name))}
        if set(self._names.values()).intersection(plausibility.AXIAL_SKELETON):
            plausibility.check_skeleton(study, grey, masks)
        regions = {name: Region.of(turn.undo(mask[None]), boxes[name].score) for name, mask in masks.items()}
        witnessed = any(name in regions and regions[name].confidence >= SURE for name in ONE_SIDED)
        sides_known = study.vouched or witnessed or not self._detector.spec.upright
        return Located(regions, sides_known, level=level, scale_fault=plausibility.scale_fault(study, study.grey(0)))


def _doubt(validated_on: int, patients: int | None = None) -> str | None:
    if validated_on >= ENOUGH_PATIENTS:
        return None
    learnt = "" if patients is None else f"learnt from {_patients(patients)} and "
    return f"{learnt}checked on {_patients(validated_on)}"


def _patients(count: int) -> str:
    return f"{count or 'no'} patient{'s' * (count > 1)}"


def _shrunk(grey: np.ndarray) -> np.ndarray:
    factor = -(-max(grey.shape) // LONGEST_SIDE)
    return grey if factor == 1 else np.asarray(Image.fromarray(grey).reduce(factor))


def _enlarged(mask: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    if mask.shape == shape:
        return mask
    return np.asarray(Image.fromarray(mask).resize((shape[1], shape[0]), Image.Resampling.NEAREST))
