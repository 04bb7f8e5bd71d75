"""Checks that keep a model from answering on what it was not made for: the image, its header and the anatomy."""

from collections.abc import Mapping, Sequence

import numpy as np

from dxgraph.inputs.pixels import holds_hounsfield_units
from dxgraph.inputs.scans import Volume
from dxgraph.tools.context import ToolContext
from dxgraph.tools.ct.anatomy.ontology import ontology
from dxgraph.tools.ct.regions import SURE, Level
from dxgraph.tools.ct.study import Study, Turn
from dxgraph.tools.declarations import Unusable
from dxgraph.tools.modality import classify_picture, describe_modality, trimmed
from dxgraph.tools.networks.body import POSES, TISSUE, Box, Pose, body_box
from dxgraph.tools.networks.organs import Found, Organs

# In grey levels of the soft-tissue window.
DENSE_BONE, FAINTEST_BONE, BONE_OVER_SOFT_TISSUE = 245, 170, 50
# The share of directions from the middle in which there is bone. Ribs and pelvis reach 0.85 in the training slices.
SKULL_RING = 0.93
MOST_BORDER_IN_TISSUE = 0.6
LEAST_BONE = 0.003  # of the body
TRUNK_WIDTH_MM = (110, 700)  # from an infant's to the widest field of view
AXIAL_SKELETON = ("vertebrae", "sacrum", "hip_left", "hip_right", "femur_left", "femur_right")
LEVELS_CM = np.arange(-45, 46)
SURE_POSE, LEAST_LEVEL_CHANGE_CM = 0.97, 8
# Large enough to show a side by themselves. The aorta and the vena cava are too easily taken for each other.
LATERAL_ORGANS = ("liver", "spleen", "stomach", "heart")
MIRRORED = Pose(True, 0)

_VIEWS = {
    "ct-plane": ("not_axial", "looks like a coronal or sagittal view, and the model knows only axial slices"),
    "ct-head": ("not_trunk", "looks like a head, and the model knows only the chest, abdomen and pelvis"),
    "ct-window": (
        "wrong_window",
        "is not in a soft-tissue window. Give the DICOM file, or export it at -150 to 250 HU",
    ),
}


def upright_turn(study: Study) -> Turn:
    """Return the turn that stands the study upright by its header. Raises `Unusable` if that shows no axial CT."""
    scan = study.scan
    if isinstance(scan, Volume):
        if study.hounsfield is None or not (scan.modality == "ct" or holds_hounsfield_units(scan.voxels)):
            raise Unusable("not_ct", f"{scan.name} is not a CT volume in Hounsfield units.")
    elif scan.modality not in (None, "ct"):
        raise Unusable("not_ct", f"{scan.name} is not a CT slice, by its header.")
    turn = Turn.to_axial(study.steps) if study.vouched else Turn()
    if turn.order[0] != 0:
        raise Unusable("not_axial", f"{scan.name} is not an axial slice, and the model knows no other.")
    return turn


def view_fault(ctx: ToolContext, study: Study, grey: np.ndarray) -> Unusable | None:
    """Say why a slice is no axial CT of the whole trunk, if it is not. A header vouches for the modality and plane."""
    name = study.scan.name
    if not (study.vouched and study.hounsfield is not None):
        seen = classify_picture(ctx, trimmed(grey), object())
        if seen.modality != "ct":
            instead = f": it looks like {describe_modality(seen.modality)}" if seen.modality else ""
            return Unusable("not_ct", f"{name} was not recognised as a CT slice{instead}.")
        if seen.view in _VIEWS and not is_skull(grey):
            return _refusal(name, seen.view)
    if is_skull(grey):
        return _refusal(name, "ct-head")
    if study.hounsfield is None and (grey >= DENSE_BONE).sum() < LEAST_BONE * (grey > TISSUE).sum():
        return Unusable("not_ct", f"{name} was not recognised as a CT slice in a soft-tissue window: no bone is white.")
    if np.mean(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]]) > TISSUE) > MOST_BORDER_IN_TISSUE:
        return Unusable(
            "not_trunk", f"{name} shows no air around the body, and the model needs the whole cross-section."
        )
    return None


def _refusal(name: str, view: str) -> Unusable:
    code, reason = _VIEWS[view]
    return Unusable(code, f"{name} {reason}.")


def is_skull(grey: np.ndarray, box: Box | None = None) -> bool:
    """Say whether bone closes around the middle of the slice. `box` is its `body_box`, if that is known."""
    if (box := box or body_box(grey)) is None:
        return False
    left, top, right, bottom = box
    angles, radii = np.linspace(0, 2 * np.pi, 72, endpoint=False)[:, None], np.linspace(0.5, 1, 64)
    rows = np.rint((top + bottom - 1 + np.sin(angles) * radii * (bottom - top - 1)) / 2).astype(int)
    columns = np.rint((left + right - 1 + np.cos(angles) * radii * (right - left - 1)) / 2).astype(int)
    return bool((grey[rows, columns] >= DENSE_BONE).any(axis=1).mean() >= SKULL_RING)


def check_skeleton(study: Study, grey: np.ndarray, masks: Mapping[str, np.ndarray]) -> None:
    """Refuse a picture unless it shows a spine, pelvis or femur that is brighter than soft tissue, unlike MRI."""
    if study.hounsfield is not None:
        return
    bones = [grey[masks[name]] for name in AXIAL_SKELETON if name in masks]
    sample = grey[::2, ::2]
    soft = sample[(sample > TISSUE) & (sample < DENSE_BONE)]
    if not (
        bones
        and soft.size
        and np.percentile(np.concatenate(bones), 90) >= max(np.median(soft) + BONE_OVER_SOFT_TISSUE, FAINTEST_BONE)
    ):
        reason = f"{study.scan.name} was not recognised as a CT slice of the trunk: it shows no bright spine or pelvis."
        raise Unusable("not_ct", reason)


def scale_fault(study: Study, grey: np.ndarray) -> str | None:
    """Say why the pixel size cannot be right, if it gives the body an impossible width."""
    if not study.scaled or (box := body_box(grey)) is None:
        return None
    width = max((box[2] - box[0]) * study.spacing[2], (box[3] - box[1]) * study.spacing[1])
    if TRUNK_WIDTH_MM[0] <= width <= TRUNK_WIDTH_MM[1]:
        return None
    return (
        f"A pixel size of {study.spacing[2]:.3g} mm would make the body {width / 10:.3g} cm wide, so no size is given. "
        "Check that it is in millimetres, and that the image was not resized."
    )


def body_level(confidences: Mapping[str, float]) -> Level | None:
    """Return the range of levels that best explains the structures found on one slice."""
    support = np.zeros(len(LEVELS_CM))
    for name, confidence in confidences.items():
        if confidence >= SURE and (limits := ontology().levels.get(name)):
            support += confidence**2 * ((limits[0] <= LEVELS_CM) & (limits[1] >= LEVELS_CM))
    if not support.any():
        return None
    best = LEVELS_CM[support > support.max() - 0.5]
    return Level(float(best[0]), float(best[-1]))


def at_their_level(organs: Organs) -> tuple[dict[str, Found], Level | None]:
    """Return the structures that can lie at the slice's body level, and that level."""
    known = {name: organ for name, organ in organs.found.items() if name in ontology().ids}
    level = body_level({name: organ.confidence for name, organ in known.items()})
    return {name: organ for name, organ in known.items() if not (level and level.excludes(name))}, level


def voted_pose(samples: Sequence[Organs]) -> tuple[Pose, bool]:
    """Return the pose that most slices show, and whether they also show which side is which."""
    votes = dict.fromkeys(POSES, 0.0)
    for organs in samples:
        witnessed = any(name in organs.found and organs.found[name].confidence >= SURE_POSE for name in LATERAL_ORGANS)
        if witnessed and organs.pose_probability >= SURE_POSE:
            votes[organs.pose] += 1
        elif organs.found:  # a symmetric slice still tells front from back
            votes[organs.pose] += 0.1
            votes[MIRRORED.then(organs.pose)] += 0.1
    best = max(votes, key=votes.__getitem__)
    return best, votes[best] - votes[MIRRORED.then(best)] > 0.5


def runs_towards_the_feet(levels: Mapping[int, Level]) -> bool:
    """Say whether the body level falls as the slice's index rises."""
    if len(levels) < 3:
        return False
    indexes, middles = list(levels), [(level.lowest + level.highest) / 2 for level in levels.values()]
    return bool(np.polyfit(indexes, middles, 1)[0] * np.ptp(indexes) < -LEAST_LEVEL_CHANGE_CM)


def contradiction(study: Study, how: str) -> Unusable:
    return Unusable(
        "orientation_mismatch",
        f"The anatomy in {study.scan.name} is {how} against its header, so no answer can be trusted. "
        "Export the scan again with its true orientation, or give your own mask.",
    )
