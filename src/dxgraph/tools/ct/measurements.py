"""Sizes, distances and attenuation of CT structures. Questions and plan steps both measure through `Measurer`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np
from scipy import ndimage

from dxgraph.core.limits import Bound
from dxgraph.tools.ct.anatomy.ontology import ontology
from dxgraph.tools.ct.geometry import axes_of, longest_chord, nearest_points, outermost, touch, widest_circle
from dxgraph.tools.ct.regions import Located, Region
from dxgraph.tools.ct.study import Study
from dxgraph.tools.declarations import Unusable

Combination = Literal["difference", "sum", "ratio", "percentage"]

# How far a value may be out, as a share of it: from a user's mask, and from a model's.
SIZE_ERROR = {True: 0.01, False: 0.1}
HU_ERROR = {True: 1.0, False: 3.0}
CALIBRE_ERROR_MM = 4.0  # the least for a model's vessel
# A model often misses the last slice of an organ, so one that comes this near an end of the scan may run out of it.
NEAR_THE_END_MM = 3.5
OUTSIDE_THE_FIELD_HU = -1500
CORE_MM = 3.0
# Above these, tissue has taken up contrast. Unenhanced blood and spleen lie at 35 to 60 HU, and kidney at 30 to 45.
ENHANCED_HU = {"aorta": 70, "spleen": 70, "inferior_vena_cava": 70, "heart": 70, "kidney_left": 60, "kidney_right": 60}
LUNG_HU, LUNG_SHARE = -500, 0.25
# This much of an abdominal vessel, up from its lower end or down from the kidneys, covers where it usually dilates.
ENOUGH_OF_A_VESSEL_MM = 80
OBLIQUE = 1.4  # a chord this many times the calibre runs along the vessel
AXES = {"transverse": 0, "anteroposterior": 1, "craniocaudal": 2}  # of RAS


@dataclass(frozen=True)
class Amount:
    """A measured value. `ends` are the two places in the stack between which a length was taken."""

    value: float
    unit: str
    how: str
    ends: np.ndarray | None = None
    error: float = 0.0
    bound: Bound | None = None

    def __str__(self) -> str:
        decimals = 2 if not self.unit else 0 if abs(self.value) >= 1000 else 1
        side = {">=": "at least ", "<=": "at most "}.get(self.bound or "", "")
        return f"{side}{self.value:,.{decimals}f} {self.unit}".rstrip()


@dataclass(frozen=True)
class Measure:
    """A way to measure one structure. `unit` holds where the scale is known; otherwise sizes are in pixels."""

    label: str
    unit: str
    function: Callable[["Measurer", Region], Amount]
    of_a_tube: Callable[["Measurer", Region], Amount] | None = None


@dataclass(frozen=True)
class Measurer:
    """Measures the structures that were located in a study. Its methods raise `Unusable` for what is not defined."""

    study: Study
    located: Located

    @classmethod
    def of(cls, study: Study, located: Located) -> "Measurer":
        """Leave out what the anatomy showed to be wrong in the header: its orientation, or its scale."""
        if not located.header_agrees:
            study = replace(study, oriented=False)
        return cls(study, located)

    def region(self, name: str) -> Region:
        structure, region = ontology().structures[name], self.located.region(name)
        if region and structure.segment:
            region = self._segment(region, structure.segment)
        if region is None:
            source = "your mask" if self.located.exact else "the image"
            raise Unusable("not_found", f"The {structure.label} was not found in {source}.")
        return region

    def measure(self, name: str, measure: str) -> Amount:
        """Measure one structure. The size of one that the scan cuts off is a lower bound."""
        structure, wanted, region = ontology().structures[name], MEASURES[measure], self.region(name)
        if structure.members and wanted.unit == "mm":
            each = (
                f"{ontology().structures[member].label} {self.measure(member, measure)}" for member in structure.members
            )
            raise Unusable("ambiguous_structure", f"Each of the {structure.label} has its own: {', '.join(each)}.")
        across = structure.tubular and wanted.of_a_tube
        if structure.tubular and measure == "length" and self.study.is_volume:
            raise Unusable(
                "unsupported_measure", f"The {structure.label} is not measured along its course. Ask for an extent."
            )
        amount = (across or wanted.function)(self, region)
        if wanted.unit == "HU":
            return replace(amount, error=HU_ERROR[self.located.exact])
        self._check_scale()
        if structure.segment:
            is_bound = not self._covers_segment(region, structure.segment)
        else:  # a vessel passes through every scan, and its calibre is understood to be that within the scan
            is_bound = not across and self.is_cut_off(region)
        error = SIZE_ERROR[self.located.exact] * amount.value
        if across and self.study.scaled and not self.located.exact:
            error = max(error, CALIBRE_ERROR_MM)
        return replace(amount, error=error, bound=">=" if is_bound else None)

    def combine(self, how: Combination, first: str, second: str, measure: str) -> Amount:
        """Return the first structure's measure minus, plus or over the second's."""
        ours, theirs = self.measure(first, measure), self.measure(second, measure)
        if how == "sum":
            if MEASURES[measure].unit == "HU":
                raise Unusable("unsupported_measure", "Attenuations do not add up.")
            error, bound = ours.error + theirs.error, ours.bound or theirs.bound
            return Amount(ours.value + theirs.value, ours.unit, f"from {ours} and {theirs}", None, error, bound)
        if ours.bound and theirs.bound:
            raise Unusable("cut_off", f"The scan cuts off both structures, so their {how} is not known.")
        bound = "<=" if theirs.bound else ours.bound
        working = f"from {ours} and {theirs}"
        if how == "difference":
            return Amount(
                ours.value - theirs.value, ours.unit, working, None, float(np.hypot(ours.error, theirs.error)), bound
            )
        if theirs.value <= theirs.error:
            raise Unusable(
                "no_ratio", f"The {ontology().structures[second].label} measures {theirs}, so there is no ratio."
            )
        ratio = ours.value / theirs.value
        error, (scale, unit) = (
            float(np.hypot(ours.error, ratio * theirs.error)) / theirs.value,
            (1, "") if how == "ratio" else (100, "%"),
        )
        return Amount(scale * ratio, unit, working, None, scale * error, bound)

    def between(self, measure: str, first: str, second: str) -> Amount:
        """Return the distance between two centres, or the gap between two edges."""
        self._check_scale()
        amount = (distance if measure == "distance" else gap)(self.study, self.region(first), self.region(second))
        return replace(amount, error=SIZE_ERROR[self.located.exact] * amount.value)

    def is_cut_off(self, region: Region) -> bool:
        """Say whether a region reaches the end of the scan, the edge of the image or the rim of the field of view."""
        study = self.study
        if any(self._open_ends(region)) or (region.start[1:] == 0).any() or (region.stop[1:] == study.shape[1:]).any():
            return True
        if study.hounsfield is None:
            return False
        around = (region.place[0], *(slice(span.start - 1, span.stop + 1) for span in region.place[1:]))
        paddings = (values < OUTSIDE_THE_FIELD_HU for values in study.hounsfield[around])
        return any(
            padding.any() and (ndimage.maximum_filter(padding, 3)[1:-1, 1:-1] & plane).any()
            for padding, plane in zip(paddings, region.mask, strict=True)
        )

    def _open_ends(self, region: Region) -> tuple[bool, bool]:
        """Say whether a region may go on below the first slice, and above the last."""
        if not self.study.is_volume:
            return False, False
        slack = 0 if self.located.exact else int(NEAR_THE_END_MM / self.study.spacing[0])
        return bool(region.start[0] <= slack), bool(region.stop[0] >= self.study.shape[0] - slack)

    def _check_scale(self) -> None:
        if self.located.scale_fault and self.study.scaled:
            raise Unusable("implausible_spacing", self.located.scale_fault)

    @cached_property
    def _in_the_thorax(self) -> np.ndarray:
        """For each slice, whether it lies above the diaphragm: by the heart and oesophagus, or else the lungs."""
        count = self.study.shape[0]
        landmarks = [self.located.regions[name] for name in ("heart", "esophagus") if name in self.located.regions]
        if landmarks:
            lowest, highest = min(part.start[0] for part in landmarks), max(part.stop[0] for part in landmarks)
        elif aerated := [index for index in range(count) if self._lung_share(index) > LUNG_SHARE]:
            lowest, highest = aerated[0], aerated[-1] + 1
        else:
            return np.zeros(count, bool)
        # Without a trusted header, the head is at the end that these structures lie nearer to.
        head_last = self.study.vouched or count - highest <= lowest
        return np.arange(count) >= lowest if head_last else np.arange(count) < highest

    def _lung_share(self, index: int) -> float:
        if self.study.hounsfield is None:
            return 0.0
        tissue = self.study.hounsfield[index, ::4, ::4] > LUNG_HU
        return 1 - tissue.sum() / max(ndimage.binary_fill_holes(tissue).sum(), 1) if tissue.any() else 0.0

    def _segment(self, region: Region, segment: str) -> Region | None:
        mask = region.mask & (self._in_the_thorax[region.place[0], None, None] == (segment == "thorax"))
        return Region.of(mask, region.confidence, region.start) if mask.any() else None

    def _covers_segment(self, region: Region, segment: str) -> bool:
        if not self.study.is_volume:
            return False
        below, above = self._open_ends(region)
        if not (below or above) or segment == "thorax":
            return not (below or above)
        slice_mm, kidneys = self.study.spacing[0], self.located.region("kidneys")
        if not below:
            return bool(len(region.mask) * slice_mm >= ENOUGH_OF_A_VESSEL_MM)
        return bool(kidneys and (kidneys.centre[0] - region.start[0]) * slice_mm >= ENOUGH_OF_A_VESSEL_MM)

    def area(self, region: Region) -> Amount:
        study = self.study
        pixel = float(np.linalg.norm(np.cross(study.steps[:, 1], study.steps[:, 2])))
        how = "on the axial slice where it is largest" if study.is_volume else "on this slice"
        return Amount(int(region.mask.sum(axis=(1, 2)).max()) * pixel, "mm²" if study.scaled else "px", how)

    def volume(self, region: Region) -> Amount:
        if not self.study.is_volume:
            raise Unusable("needs_volume", "One slice has no volume. Ask for the area, or give the whole series.")
        if not self.study.scaled:
            return Amount(region.count, "px", "within the scan")
        return Amount(region.count * abs(float(np.linalg.det(self.study.steps))) / 1000, "mL", "within the scan")

    def diameter(self, region: Region) -> Amount:
        """Measure the longest line across one piece within an axial slice, as lesions are measured."""
        chords = []
        for index, plane in enumerate(region.mask):
            pieces, count = ndimage.label(plane, np.ones((3, 3)))
            if count:
                largest = pieces == np.bincount(pieces.ravel())[1:].argmax() + 1
                piece = Region(np.add(region.start, (index, 0, 0)), largest[None])
                chords.append(longest_chord(self.study, outermost(piece, (1, 2))))
        value, ends = max(chords, key=lambda chord: chord[0])
        return Amount(value, self.study.unit, f"at its longest {self._on_a_slice}", ends)

    def length(self, region: Region) -> Amount:
        if not self.study.is_volume:
            return self.diameter(region)
        value, ends = longest_chord(self.study, outermost(region, (0, 1, 2)))
        return Amount(value, self.study.unit, "at its longest in any direction", ends)

    def calibre(self, region: Region) -> Amount:
        """Measure the widest circle within an axial slice. However a tube is tilted, that is its true diameter."""
        from scipy.spatial import KDTree

        spacing = self.study.spacing[1:]
        deepest = np.array([widest_circle(plane, spacing)[0] for plane in region.mask])
        shifts = np.stack(np.meshgrid(*[np.linspace(-1, 1, 9)] * 2), axis=-1).reshape(-1, 2)
        circles = []
        for index in np.argsort(-deepest, kind="stable")[:8]:
            if deepest[index]:  # the best centre lies between pixels
                plane = np.pad(region.mask[index], 1)
                outside = np.argwhere(ndimage.maximum_filter(plane, 3) & ~plane)
                centres = widest_circle(plane, spacing)[1] + shifts
                centres = centres[plane[tuple(np.rint(centres).astype(int).T)]]
                radii, nearest = KDTree(outside * spacing).query(centres * spacing)
                best = radii.argmax()
                circles.append((radii[best], index, centres[best], outside[nearest[best]]))
        radius, index, centre, edge = max(circles, key=lambda circle: circle[0])
        ends = np.array([[index, *(edge - 1)], [index, *(2 * centre - edge - 1)]]) + region.start
        # The circle reaches to the middle of the nearest pixels outside, which lie a little beyond the edge.
        value = 2 * float(radius) - 0.5 * float(spacing.min())
        return Amount(value, self.study.unit, f"across its short axis, at its widest {self._on_a_slice}", ends)

    def extent(self, region: Region, axis: str) -> Amount:
        direction = self._direction(axis)
        points = outermost(region, axes_of(self.study))
        along = points @ (self.study.steps.T @ direction)
        across = np.linalg.solve(self.study.steps, direction)  # one unit of length along the axis, in voxels
        middle = region.centre @ self.study.steps.T @ direction
        ends = region.centre + np.outer([along.min() - middle, along.max() - middle], across)
        return Amount(float(np.ptp(along)), self.study.unit, f"from end to end along the {axis} axis", ends)

    def width_of_a_tube(self, region: Region, axis: str) -> Amount:
        """Measure the chord along an axis through the widest circle, since a tube's whole extent is its course."""
        calibre = self.calibre(region)
        assert calibre.ends is not None
        across = np.linalg.solve(self.study.steps, self._direction(axis))
        step = 0.1 * float(self.study.spacing[1:].min())
        lengths = np.arange(0, OBLIQUE * calibre.value, step)
        centre, reach = calibre.ends.mean(axis=0), []
        for sign in (-1, 1):
            points = centre - region.start + np.outer(sign * lengths, across * (0, 1, 1))
            inside = ndimage.map_coordinates(region.mask, points.T, order=0, mode="grid-constant")
            reach.append(sign * step * (len(inside) if inside.all() else int(inside.argmin())))
        if (value := reach[1] - reach[0]) > OBLIQUE * calibre.value:
            return calibre
        ends = centre + np.outer(reach, across * (0, 1, 1))
        return Amount(value, self.study.unit, f"along the {axis} axis, at its widest {self._on_a_slice}", ends)

    def _direction(self, axis: str) -> np.ndarray:
        study = self.study
        if not study.is_volume and (
            abs(study.steps[AXES[axis], 0]) > 0.7 if study.oriented else axis == "craniocaudal"
        ):
            raise Unusable("needs_volume", f"This slice lies across the {axis} axis. Give the whole series.")
        if study.oriented:
            return np.eye(3)[AXES[axis]]
        if axis == "craniocaudal" and not self.located.exact:  # the model has found the slices to be axial
            return study.steps[:, 0] / study.spacing[0]
        raise Unusable("no_patient_axes", f"{study.scan.name} does not say which way the patient lies.")

    def attenuation(self, region: Region, *, core_only: bool = False) -> Amount:
        """Measure the mean over a mask. A model's mask is always eroded first, since its edge holds other tissue."""
        if self.study.hounsfield is None:
            reason = f"{self.study.scan.name} holds grey levels, not Hounsfield units. Give the DICOM or NIfTI file."
            raise Unusable("no_hounsfield_units", reason)
        mask, how = region.mask, "over its whole mask"
        if core_only or not self.located.exact:
            reach = np.rint(CORE_MM / self.study.spacing).clip(1, 6).astype(int) * (np.array(mask.shape) > 2)
            core = ndimage.minimum_filter(mask, 2 * reach + 1, mode="constant")
            if core.sum() >= 0.1 * region.count:
                mask, how = core, "over its mask, without the edge"
        return Amount(float(self.study.hounsfield[region.place][mask].mean(dtype=float)), "HU", how)

    def unenhanced_attenuation(self, region: Region) -> Amount:
        """Measure the parenchyma, as limits for unenhanced scans assume. Refuses a scan that has contrast."""
        amount = self.attenuation(region, core_only=True)
        if enhancement := self.enhancement():
            raise Unusable("contrast_scan", f"This needs an unenhanced scan, and this one has contrast: {enhancement}.")
        return amount

    def enhancement(self) -> str | None:
        """Return the evidence that the scan has intravenous contrast, or None if it has none."""
        witnesses = [name for name in ENHANCED_HU if name in self.located.regions][:2]
        if not witnesses:
            raise Unusable(
                "contrast_unknown", "No aorta, spleen or kidney was found to show whether contrast was given."
            )
        for name in witnesses:
            if (amount := self.attenuation(self.located.regions[name], core_only=True)).value > ENHANCED_HU[name]:
                return f"the {ontology().structures[name].label} measures {amount}"
        return None

    @property
    def _on_a_slice(self) -> str:
        return "in any axial slice of the scan" if self.study.is_volume else "on this slice"


MEASURES = {
    "volume": Measure("volume", "mL", Measurer.volume),
    "area": Measure("area", "mm²", Measurer.area),
    "length": Measure("length", "mm", Measurer.length),
    "diameter": Measure("diameter", "mm", Measurer.diameter, Measurer.calibre),
    "calibre": Measure("calibre", "mm", Measurer.calibre, Measurer.calibre),
    "craniocaudal": Measure("craniocaudal length", "mm", partial(Measurer.extent, axis="craniocaudal")),
    "hu": Measure("attenuation", "HU", Measurer.attenuation),
    "unenhanced_hu": Measure("unenhanced attenuation", "HU", Measurer.unenhanced_attenuation),
}
for _axis in ("anteroposterior", "transverse"):
    _extent, _width = partial(Measurer.extent, axis=_axis), partial(Measurer.width_of_a_tube, axis=_axis)
    MEASURES[_axis] = Measure(f"{_axis} extent", "mm", _extent)
    MEASURES[f"{_axis}_diameter"] = Measure(f"{_axis} diameter", "mm", _extent, _width)
BETWEEN = ("distance", "gap")


def distance(study: Study, first: Region, second: Region) -> Amount:
    ends = np.array([first.centre, second.centre])
    return Amount(float(np.linalg.norm(study.steps @ (ends[0] - ends[1]))), study.unit, "centre to centre", ends)


def gap(study: Study, first: Region, second: Region) -> Amount:
    ends = nearest_points(study, first, second)
    value = 0.0 if touch(first, second) else float(np.linalg.norm(study.steps @ (ends[0] - ends[1])))
    return Amount(value, study.unit, "edge to edge", ends)
