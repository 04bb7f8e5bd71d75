"""How far each measurement from a model's segmentation may lie from an expert's.

An error has two parts, added in quadrature: what this case's passes and views disagree by, and a floor. The floors are
set so that at least 2 in 3 held-out training patients lie within the error. Neither covers the expert's own error.
"""

import math
from collections.abc import Mapping

from dxgraph.tools.heart.segmentations import Grids

# In points for an ejection fraction, and else as a share of the value.
FLOORS = {
    "biplane": {"lvef": 3.9, "edv": 0.11, "esv": 0.18},
    "single_plane": {"lvef": 7.3, "edv": 0.16, "esv": 0.18},
    "volume": {
        "lvef": 2.0,
        "edv": 0.035,
        "esv": 0.05,
        "lvedd": 0.02,
        "lvesd": 0.035,
        "wall_thickness": 0.11,
        "lv_mass": 0.06,
        "rvef": 5.0,  # wider than 2 in 3 need, as all passes can agree on a wrong basal slice
        "rv_edv": 0.05,
    },
}
# The structure behind each measure, its phases, and the power of the structure's volume that the measure goes with.
SOURCES = {
    "lvef": ("cavity", ("ed", "es"), 1.0),
    "edv": ("cavity", ("ed",), 1.0),
    "esv": ("cavity", ("es",), 1.0),
    "lvedd": ("cavity", ("ed",), 1 / 3),
    "lvesd": ("cavity", ("es",), 1 / 3),
    "wall_thickness": ("myocardium", ("ed",), 1.0),
    "lv_mass": ("myocardium", ("ed",), 1.0),
    "rvef": ("right_ventricle", ("ed", "es"), 1.0),
    "rv_edv": ("right_ventricle", ("ed",), 1.0),
}
# A volume's flips share most of their mistakes, so their spread is about half of the error that goes with it.
FLIP_GAIN = 2.0
# Two apical views also differ because they show different walls, so only this share of their difference is error.
SHARE_OF_VIEW_DIFFERENCE = 0.25


def estimate_errors(measures: Mapping[str, float], grids: Grids) -> dict[str, float]:
    """Estimate the error of each measure, in its own unit. The user's own masks have none."""
    if not grids.spreads:
        return {}
    floors = FLOORS["volume" if grids.affines else "biplane" if measures["views"] == 2 else "single_plane"]
    gain, errors = FLIP_GAIN if grids.affines else 1.0, {}
    for name in floors.keys() & measures.keys():
        structure, phases, power = SOURCES[name]
        spread = gain * power * math.hypot(*(_spread(grids, structure, phase) for phase in phases))
        if len(phases) == 1:
            errors[name] = measures[name] * math.hypot(floors[name], spread)
        else:
            between_views = SHARE_OF_VIEW_DIFFERENCE * measures.get(f"{name}_between_views", 0.0)
            errors[name] = math.hypot(floors[name], (100 - measures[name]) * spread, between_views)
    return dict(sorted(errors.items()))


def _spread(grids: Grids, structure: str, phase: str) -> float:
    spreads = [parts.get(structure, 0.0) for name, parts in grids.spreads.items() if name.endswith(phase)]
    return sum(spreads) / max(1, len(spreads))
