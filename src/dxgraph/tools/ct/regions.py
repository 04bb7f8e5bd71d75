"""Where a structure lies in a stack, and what a localiser says about all of them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import ndimage

from dxgraph.tools.ct.anatomy.ontology import ontology

SURE = 0.5
KEPT_REGIONS = 2
BODY_PARTS = {"chest": (9, 99), "abdomen": (-11, 9), "pelvis": (-99, -11)}


@dataclass(frozen=True, eq=False)
class Region:
    """A boolean `mask` that is cut to its bounds, whose first voxel is at `start` in the stack."""

    start: np.ndarray
    mask: np.ndarray
    confidence: float = 1.0

    @classmethod
    def of(cls, mask: np.ndarray, confidence: float = 1.0, start: Iterable[int] = (0, 0, 0)) -> "Region":
        """Cut a non-empty mask to its bounds."""
        bounds = [np.flatnonzero(mask.any(axis=others))[[0, -1]] for others in ((1, 2), (0, 2), (0, 1))]
        cut = mask[tuple(slice(first, last + 1) for first, last in bounds)].copy()
        return cls(np.add(list(start), [first for first, _ in bounds]), cut, confidence)

    @classmethod
    def union(cls, regions: list["Region"]) -> "Region":
        if len(regions) == 1:
            return regions[0]
        start, stop = np.min([part.start for part in regions], axis=0), np.max([part.stop for part in regions], axis=0)
        mask = np.zeros(stop - start, bool)
        for part in regions:
            mask[tuple(map(slice, part.start - start, part.stop - start))] |= part.mask
        return cls(start, mask, max(region.confidence for region in regions))

    def on_slice(self, index: int) -> "Region | None":
        """Return the part that lies on one slice of the stack."""
        if not self.start[0] <= index < self.stop[0] or not (plane := self.mask[index - self.start[0]]).any():
            return None
        return Region.of(plane[None], self.confidence, (index, *self.start[1:]))

    @property
    def is_sure(self) -> bool:
        return self.confidence >= SURE

    @property
    def stop(self) -> np.ndarray:
        return self.start + self.mask.shape

    @property
    def place(self) -> tuple[slice, ...]:
        return tuple(map(slice, self.start, self.stop))

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.mask))

    @cached_property
    def centre(self) -> np.ndarray:
        """The centre of mass, as (slice, row, column) in the stack."""
        profiles = [self.mask.sum(axis=others) for others in ((1, 2), (0, 2), (0, 1))]
        return self.start + np.array([profile @ np.arange(len(profile)) for profile in profiles]) / self.count


class LabelImage(Mapping[str, Region]):
    """The structures of a label image, by name. Each is cut out when it is asked for, as together they are large.

    Where each run of `slab` slices is known to be alike, only the first is searched.
    """

    def __init__(self, labels: np.ndarray, confidences: Mapping[str, float] | None = None, slab: int = 1) -> None:
        places, ids = dict(enumerate(ndimage.find_objects(labels[::slab]), 1)), ontology().ids
        confidence = {name: (confidences or {}).get(name, 1.0) for name, label in ids.items() if places.get(label)}

        @lru_cache(KEPT_REGIONS)
        def region(name: str) -> Region:
            sureness, (slabs, *plane) = confidence[name], places[ids[name]]
            place = (slice(slab * slabs.start, slab * slabs.stop), *plane)
            return Region(np.array([span.start for span in place]), labels[place] == ids[name], sureness)

        self.labels, self.confidences, self._region = labels, confidence, region

    def __getitem__(self, name: str) -> Region:
        return self._region(name)

    def __contains__(self, name: object) -> bool:
        return name in self.confidences

    def __iter__(self) -> Iterator[str]:
        return iter(self.confidences)

    def __len__(self) -> int:
        return len(self.confidences)


@dataclass(frozen=True)
class Standing:
    """How far a localiser can be believed about one class."""

    rules_out: bool = False  # if it was not found, it is not there
    doubt: str | None = None


@dataclass(frozen=True)
class Level:
    """The body levels that an image may show, in centimetres above the middle of the kidneys."""

    lowest: float
    highest: float

    def excludes(self, name: str, margin: float = 0.0) -> bool:
        """Say whether a class cannot lie at any of these levels."""
        low, high = ontology().levels.get(name, (-np.inf, np.inf))
        return high + margin < self.lowest or low - margin > self.highest

    def __str__(self) -> str:
        parts = [part for part, (low, high) in BODY_PARTS.items() if low < self.highest and high > self.lowest]
        return " or ".join(parts)


@dataclass(frozen=True, eq=False)
class Located:
    """What a localiser found. `regions` lacks the classes that it did not find."""

    regions: Mapping[str, Region]
    sides_known: bool = True
    covers: frozenset[str] | None = None  # set when it speaks of fewer classes than its localiser knows
    exact: bool = False  # the edges are the user's own, and are taken as true
    level: Level | None = None
    header_agrees: bool = True  # false if the anatomy shows that a placeholder orientation is not the patient's
    scale_fault: str | None = None  # why the pixel size cannot be right
    rival: "Located | None" = None  # what is found if the slice lies another way, which is nearly as likely

    def region(self, name: str) -> Region | None:
        found = [self.regions[part] for part in ontology().structures[name].parts if part in self.regions]
        return Region.union(found) if found else None

    @property
    def confidences(self) -> Mapping[str, float]:
        if isinstance(self.regions, LabelImage):
            return self.regions.confidences
        return {name: region.confidence for name, region in self.regions.items()}

    @property
    def nbytes(self) -> int:
        if isinstance(self.regions, LabelImage):
            return self.regions.labels.nbytes
        return sum(region.mask.nbytes for region in self.regions.values())

    def labels(self, shape: tuple[int, ...], on_top: Iterable[str] = ()) -> np.ndarray:
        """Make one label image of the structures that are sure, and of those named in `on_top`."""
        if isinstance(self.regions, LabelImage):
            return self.regions.labels
        wanted = {part for name in on_top for part in ontology().structures[name].parts}
        shown = [name for name, region in self.regions.items() if name in wanted or region.is_sure]
        labels = np.zeros(shape, np.uint8)
        for name in sorted(shown, key=lambda name: (name in wanted, -self.regions[name].count)):
            labels[self.regions[name].place][self.regions[name].mask] = ontology().ids[name]
        return labels
