"""Segmenting a volume with the slice segmenter, which reads only as many slices as the anatomy needs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import ndimage

from dxgraph.tools.ct import plausibility
from dxgraph.tools.ct.anatomy.ontology import ontology
from dxgraph.tools.ct.regions import SURE, LabelImage, Level
from dxgraph.tools.ct.study import Study
from dxgraph.tools.networks.body import Pose, body_box
from dxgraph.tools.networks.organs import OrganFinder, SliceMaps

SLAB_MM = 3.0  # thinner slices share a mask
WIDEST_GAP_MM = 6.0  # between two slabs that the network reads
STRAY_SHARE = 0.2  # of a structure's largest piece
STRAY_GRID_MM = 2.0  # finer than the network's maps


@dataclass(frozen=True)
class _Slab:
    """The network's maps for a slab, and the structures in them that are sure and can lie at its level."""

    maps: SliceMaps | None
    found: dict[str, float]
    level: Level | None

    @classmethod
    def of(cls, maps: SliceMaps | None) -> "_Slab":
        # Over many slices weak guesses add up, so only the sure ones count.
        peaks = maps.peaks if maps else {}
        sure = {name: peak for name, peak in peaks.items() if peak >= SURE and name in ontology().ids}
        level = plausibility.body_level(sure)
        return cls(maps, {name: peak for name, peak in sure.items() if not (level and level.excludes(name))}, level)


def segment_volume(
    finder: OrganFinder, study: Study, pose: Pose, watched: set[str]
) -> tuple[LabelImage, dict[int, Level]]:
    """Return the structures of a volume whose slices have this pose, and the body level by slice.

    Slabs are read every 6 mm and interpolated between, except where one of the `watched` structures begins or ends.
    """
    labels, ids = np.zeros(study.shape, np.uint8), ontology().ids
    step = max(1, int(SLAB_MM / study.spacing[0] + 0.01)) if study.scaled else 1
    gap = max(1, int(WIDEST_GAP_MM / (step * study.spacing[0]) + 0.01)) if study.scaled else 1
    firsts = range(0, len(labels), step)
    middles = [(first + min(first + step, len(labels))) // 2 for first in firsts]
    peaks: dict[str, float] = defaultdict(float)
    levels: dict[int, Level] = {}
    for first, slab in zip(firsts, _slabs(finder, study, pose, middles, gap, watched), strict=True):
        levels |= {first: slab.level} if slab.level else {}
        if slab.maps:
            plane, patches = pose.undo(labels[first]), {name: slab.maps.patch(name) for name in slab.found}
            for name, (place, mask) in sorted(patches.items(), key=lambda item: -np.count_nonzero(item[1][1])):
                np.copyto(plane[place], ids[name], where=mask)
                peaks[name] = max(peaks[name], slab.found[name])
    _remove_strays(labels[::step], max(1, int(STRAY_GRID_MM / study.spacing[1:].max())) if study.scaled else 1)
    for first in firsts:
        labels[first + 1 : first + step] = labels[first]
    return LabelImage(labels, peaks, step), levels


def _slabs(
    finder: OrganFinder, study: Study, pose: Pose, indexes: Sequence[int], gap: int, watched: set[str]
) -> Iterator[_Slab]:
    def read(place: int) -> _Slab:
        grey = pose.undo(study.grey(indexes[place]))
        box = body_box(grey)
        return _Slab.of(finder.read(grey, box) if box and not plausibility.is_skull(grey, box) else None)

    yield (below := read(0))
    for start, stop in pairwise([*range(0, len(indexes) - 1, gap), len(indexes) - 1]):
        above = read(stop)
        for place in range(start + 1, stop):
            if below.maps and above.maps and watched.isdisjoint(below.found.keys() ^ above.found.keys()):
                yield _Slab.of(below.maps.towards(above.maps, (place - start) / (stop - start)))
            else:
                yield read(place)
        yield (below := above)


def _remove_strays(labels: np.ndarray, stride: int) -> None:
    """Erase the small pieces of each structure that should be one. They are found on every `stride`-th pixel."""
    places = dict(enumerate(ndimage.find_objects(labels), 1))
    for name, label in ontology().ids.items():
        if label not in places or places[label] is None or ontology().structures[name].pieces:
            continue
        part = labels[places[label]]
        pieces, count = ndimage.label(part[:, ::stride, ::stride] == label, np.ones((3, 3, 3)))
        if not count:
            continue
        sizes = np.bincount(pieces[pieces > 0])
        kept = (sizes >= STRAY_SHARE * sizes.max())[pieces]
        if stride > 1:
            kept[:, :-1] |= kept[:, 1:]
            kept[:, :, :-1] |= kept[:, :, 1:]
        for plane, keep in zip(part, kept, strict=True):
            near = keep.repeat(stride, axis=0).repeat(stride, axis=1)[: plane.shape[0], : plane.shape[1]]
            plane[(plane == label) & ~near] = 0
