"""From a query and what was located to the answer. A structure that was not found never gives true or false."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np

from dxgraph.core.limits import Bound
from dxgraph.spatial.questions.query import (
    OF_OUTLINES,
    POSITIONS,
    RELATIONS,
    UNITS,
    Query,
    label_of,
    measure_label,
    quantity_label,
)
from dxgraph.tools.ct import measurements
from dxgraph.tools.ct.anatomy.ontology import ontology
from dxgraph.tools.ct.directions import Comparison, compare_centres, edge_margin
from dxgraph.tools.ct.geometry import enclosed_shares
from dxgraph.tools.ct.localisers import RULES_OUT_FROM, Localiser
from dxgraph.tools.ct.measurements import BETWEEN, MEASURES, SIZE_ERROR, Amount, Measurer
from dxgraph.tools.ct.regions import SURE, Located, Region
from dxgraph.tools.ct.study import Study
from dxgraph.tools.declarations import Unusable

IN_THE_IMAGE: tuple[tuple[str, str], ...] = (("left", "right"), ("above", "below"))
IN_THE_PATIENT = (("patient_left", "patient_right"), ("anterior", "posterior"), ("superior", "inferior"))
ENCLOSED, OUTSIDE = 0.9, 0.5
LONGEST_HEADLINE = 6  # structures
# A structure is called absent for its body level only if it cannot lie within this many centimetres of it.
FAR_FROM_LEVEL_CM = 4
_OTHER_SIDE: dict[Bound | None, Bound] = {">=": "<=", "<=": ">="}
ALL_OF_A_PAIR = "It is so for one of the pair and not for the other. Ask about the left and the right one in turn."


@dataclass(frozen=True)
class Answer:
    """`fact` is what was seen, however the question was put. Without a `value`, `code` and `fact` say why."""

    value: bool | float | str | None
    fact: str
    code: str = ""
    workings: list[str] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    amounts: dict[str, Amount] = field(default_factory=dict)  # by structure, or by measure if it is between two


@dataclass(frozen=True)
class Verifier:
    localiser: Localiser
    measurer: Measurer

    @property
    def study(self) -> Study:
        return self.measurer.study

    @property
    def located(self) -> Located:
        return self.measurer.located

    def answer(self, query: Query) -> Answer:
        """Answer a matched query. Where left and right may be swapped, it must come out the same both ways."""
        if query.pathway == "list":
            return self._list()
        answer = self._guarded(query)
        if answer.value is not None and self.located.rival and not self._holds_for_rival(query, answer):
            reason = "The image does not clearly show which way it is turned or mirrored, and the answer depends on it."
            return replace(answer, value=None, fact=reason, code="sides_unknown")
        mirrored = tuple(ontology().structures[name].mirror or name for name in query.names)
        if answer.value is not None and not self.located.sides_known and mirrored != query.names:
            other = self._guarded(query.model_copy(update={"names": mirrored}))
            same = other.value == (mirrored[query.names.index(str(answer.value))] if query.which else answer.value)
            if not same:
                reason = "The image does not show which side is the patient's left, and the answer depends on it."
                return replace(answer, value=None, fact=reason, code="sides_unknown")
        return answer

    def _holds_for_rival(self, query: Query, answer: Answer) -> bool:
        """Check a second reading of the slice. One that lacks a structure of the question is no rival for it."""
        assert self.located.rival
        other = Verifier(self.localiser, Measurer(self.study, self.located.rival))._guarded(query).value
        if isinstance(other, float) and isinstance(answer.value, float):
            return math.isclose(other, answer.value, rel_tol=SIZE_ERROR[False])
        return other == answer.value or (other is None and query.pathway != "presence")

    def _guarded(self, query: Query) -> Answer:
        try:
            if query.pathway != "presence" and query.relation is None:
                return self._measurement(query)
            if query.relation in POSITIONS:
                return self._position(query)
            answers = [self._claim(query, names) for names in self._cases(query)]
        except Unusable as fault:
            return Answer(None, fault.reason, fault.code)
        values = [answer.value for answer in answers]
        answer = answers[values.index(None if None in values else all(values))]
        if len(answers) > 1:
            if set(values) == {True, False} and (query.negated or query.which):
                return Answer(None, ALL_OF_A_PAIR, "ambiguous_structure")
            fact = answer.fact if answer.value is None else ", and ".join(part.fact for part in answers)
            answer = replace(answer, fact=fact, workings=[line for part in answers for line in part.workings])
        if answer.value is None:
            return answer
        if query.which:
            return replace(answer, value=query.names[0 if answer.value else 1])
        return replace(answer, value=answer.value != query.negated)

    def _cases(self, query: Query) -> list[tuple[str, ...]]:
        """What is said of the kidneys is said of each, except for a volume or an area, which is their total."""
        members = [ontology().structures[name].members or (name,) for name in query.names]
        if query.pathway == "presence":
            return [(name,) for some in members for name in some]
        adds_up = query.measure and MEASURES.get(self.measure_of(query), MEASURES["volume"]).unit != "mm"
        return [query.names] if adds_up or query.combination else list(product(*members))

    def _claim(self, query: Query, names: tuple[str, ...]) -> Answer:
        if query.pathway == "presence":
            return self._coverage(names[0]) if query.relation == "whole" else self._presence(names[0])
        if query.measure:
            return self._size_comparison(query.model_copy(update={"names": names}))
        assert query.relation
        first, second = map(self.measurer.region, names)
        if query.relation in OF_OUTLINES:
            self._need_outlines()
            holds, working = (self._touching if query.relation == "touching" else self._inside)(first, second)
            return self._worded(query.relation, names, holds, Answer(None, "", workings=[working]))
        comparisons = compare_centres(self.study, self.located, query.relation, first, second)
        verdicts = {comparison.holds for comparison in comparisons}
        workings = [
            _working(comparison, [f"the {label_of(name)}" for name in names], "Centres") for comparison in comparisons
        ]
        answer = Answer(None, "", workings=workings, comparisons=comparisons)
        if len(verdicts) > 1:
            reason = f"In a volume, “{query.relation}” depends on the view. Ask about anterior or superior instead."
            return replace(answer, fact=reason, code="ambiguous_direction")
        return self._worded(query.relation, names, verdicts.pop(), answer)

    def _worded(self, relation: str, names: tuple[str, ...], holds: bool | None, answer: Answer) -> Answer:
        first, second = map(label_of, names)
        if holds is None:
            reason = f"Whether the {first} is {RELATIONS[relation]} the {second} is too close to call."
            return replace(answer, fact=reason, code="too_close")
        return replace(
            answer, value=holds, fact=f"the {first} is {'not ' * (not holds)}{RELATIONS[relation]} the {second}"
        )

    @cached_property
    def visible(self) -> list[str]:
        """The classes that are surely there, largest first."""
        rival, least = self.located.rival, self.localiser.visible_from
        sure = [name for name, confidence in self.located.confidences.items() if confidence >= least]
        agreed = [name for name in sure if not rival or rival.confidences.get(name, 0) >= SURE]
        return sorted(agreed, key=lambda name: -self.located.regions[name].count)

    def _is_visible(self, region: Region) -> bool:
        return region.confidence >= self.localiser.visible_from

    def _list(self) -> Answer:
        if not (labels := [label_of(name) for name in self.visible]):
            return Answer(None, "No structure was found with confidence.", "not_found")
        workings = (
            [f"The level is the {self.located.level}."] if self.located.level and not self.study.is_volume else []
        )
        if not self.located.exact:
            workings.append("Only what the model is sure of is listed, so other structures may be there too.")
        if not self.located.sides_known:
            workings.append("The image does not show the patient's left, so no side is named.")
            labels = list(dict.fromkeys(label.removeprefix("left ").removeprefix("right ") for label in labels))
        listed = ", ".join(labels)
        if len(labels) > LONGEST_HEADLINE:
            return Answer(listed, f"{len(labels)} structures are visible", workings=[f"Visible: {listed}.", *workings])
        return Answer(listed, f"visible: {listed}", workings=workings)

    def _presence(self, name: str) -> Answer:
        region, label, source = self.located.region(name), label_of(name), self.localiser.name
        if region and self._is_visible(region):
            working = f"It covers {region.count:,} {'voxels' if self.study.is_volume else 'pixels'} in {source}."
            return Answer(True, f"the {label} is visible", workings=[working] * self.localiser.outlines)
        if region:
            return Answer(None, f"The {label} may be there, but {source} is not sure of it.", "low_confidence")
        parts, level, standings = ontology().structures[name].parts, self.located.level, self.localiser.standings()
        if level and all(level.excludes(part, FAR_FROM_LEVEL_CM) for part in parts):
            return Answer(
                False, f"the {label} is not visible", workings=[f"It cannot lie at this level of the {level}."]
            )
        if all(standings[part].rules_out for part in parts):
            trusted = "" if self.located.exact else f", which finds it at least {RULES_OUT_FROM:.0%} of the time"
            return Answer(
                False, f"the {label} is not visible", workings=[f"No {label} is segmented by {source}{trusted}."]
            )
        reason = f"The {label} was not found, but {source} is not known to find it reliably enough to call it absent."
        return Answer(None, reason, "not_found")

    def _coverage(self, name: str) -> Answer:
        region, label = self.measurer.region(name), label_of(name)
        if not self.study.is_volume:
            raise Unusable("needs_volume", f"One slice never holds all of the {label}. Give the whole series.")
        if self.measurer.is_cut_off(region):
            return Answer(False, f"the {label} reaches the edge of the scan")
        return Answer(True, f"the {label} lies wholly within the scan")

    def _position(self, query: Query) -> Answer:
        """Name each direction in which the first centre clearly lies from the second."""
        first, second = map(self.measurer.region, query.names)
        axes = IN_THE_PATIENT if self.study.oriented or self.study.is_volume else IN_THE_IMAGE
        if self.study.oriented and not self.study.is_volume:
            axes = tuple(pair for pair, across in zip(axes, self.study.steps[:, 0], strict=True) if abs(across) <= 0.7)
        held, comparisons = [], []
        for pair in axes[: 1 if query.relation == "side" else None]:
            (comparison,) = compare_centres(self.study, self.located, pair[0], first, second)
            comparisons.append(comparison)
            held += [] if comparison.holds is None else [pair[not comparison.holds]]
        labels = [f"the {label_of(name)}" for name in query.names]
        workings = [_working(comparison, labels, "Centres") for comparison in comparisons]
        if not held:
            return Answer(None, "Their centres are too close to call.", "too_close", workings, comparisons)
        frame = " in the image" * (axes == IN_THE_IMAGE)
        fact = f"{labels[0]} is {' and '.join(RELATIONS[relation] for relation in held)} {labels[1]}{frame}"
        return Answer(", ".join(held), fact, "", workings, comparisons)

    def _touching(self, first: Region, second: Region) -> tuple[bool | None, str]:
        gap = measurements.gap(self.study, first, second)
        if not gap.value:
            return True, "Their masks meet."
        apart = self.located.exact or gap.value > edge_margin(self.study)
        return False if apart else None, f"Their edges are {gap} apart."

    def _inside(self, inner: Region, outer: Region) -> tuple[bool | None, str]:
        closed, hulled = enclosed_shares(inner, outer)
        working = (
            f"The second's contour closes around {closed:.0%} of the first, and its convex hull holds {hulled:.0%}."
        )
        return True if closed >= ENCLOSED else False if hulled <= OUTSIDE else None, working

    def _extents(self, query: Query) -> Answer:
        axes = ("craniocaudal", "anteroposterior_diameter", "transverse_diameter")[not self.study.is_volume :]
        amounts = {}
        for axis in axes:
            (amounts[axis],) = self._amounts(query.model_copy(update={"measure": axis}), needs_scale=True).values()
        sizes = ", ".join(f"{axis.removesuffix('_diameter')} {amount}" for axis, amount in amounts.items())
        return Answer(sizes, f"the {label_of(query.names[0])} measures: {sizes}", amounts=amounts)

    def _measurement(self, query: Query) -> Answer:
        if query.measure == "extents":
            return self._extents(query)
        amounts = self._amounts(query, needs_scale=True)
        if query.is_of_each:
            each = ", ".join(f"{label_of(name)} {amount}" for name, amount in amounts.items())
            return Answer(each, f"{measure_label(self.measure_of(query))}: {each}", amounts=amounts)
        (amount,) = amounts.values()
        fact = f"the {self._subject(query)} is {amount}"
        return Answer(
            round(amount.value, 2 if amount.unit else 3), fact, workings=[f"Measured {amount.how}."], amounts=amounts
        )

    def _size_comparison(self, query: Query) -> Answer:
        """Compare a measure with a limit or with another structure's. A bound decides only what lies on its side."""
        assert query.relation
        amounts = self._amounts(query, needs_scale=query.limit is not None)
        first, *rest = amounts.values()
        second = rest[0] if query.limit is None else Amount(query.limit, first.unit, "")
        measure, sign = measure_label(self.measure_of(query)), 1 if query.relation == "larger" else -1
        margin = float(np.hypot(first.error, second.error)) if first.unit == "HU" else max(first.error, second.error)
        comparison = Comparison(first.how, first.value, second.value, sign, margin, first.unit)
        sides = [f"the {label_of(name)}" for name in query.names] if rest else ["measured", "the limit"]
        answer = Answer(None, "", "", [_working(comparison, sides, measure.capitalize())], [comparison], amounts)
        smaller, larger = sorted((first, second), key=lambda amount: amount.value)
        if smaller.bound == ">=" or larger.bound == "<=":
            known = " and ".join(map(str, amounts.values()))
            reason = f"The {measure} is known only as {known}, because the scan cuts it off. That does not settle it."
            return replace(answer, fact=reason, code="cut_off", workings=[])
        if rest:
            answer = self._worded(query.relation, query.names, comparison.holds, answer)
            return answer if answer.value is None else replace(answer, fact=f"{answer.fact} in {measure}")
        if comparison.holds is None:
            return replace(answer, fact=f"At {first}, it is too close to the limit to call.", code="too_close")
        return replace(answer, value=comparison.holds, fact=f"the {self._subject(query)} is {first}")

    def measure_of(self, query: Query) -> str:
        """Return what a query measures here: "size" is a volume, or on one slice an area."""
        return str(query.measure) if query.measure != "size" else "volume" if self.study.is_volume else "area"

    def _subject(self, query: Query) -> str:
        return quantity_label(query, self.measure_of(query))

    def _amounts(self, query: Query, *, needs_scale: bool) -> dict[str, Amount]:
        measure, measurer = self.measure_of(query), self.measurer
        for name in query.names:
            measurer.region(name)
        if measure != "distance":
            self._need_outlines()
        if query.unit == "px" or (self.located.scale_fault and not needs_scale and not self.study.oriented):
            measurer = Measurer(self.study.in_pixels(), self.located)
        if query.combination:
            amounts: dict[str, Amount] = {
                query.combination: measurer.combine(query.combination, query.names[0], query.names[1], measure)
            }
        elif measure in BETWEEN:
            amounts = {measure: measurer.between(measure, *query.names)}
        else:
            amounts = {name: measurer.measure(name, measure) for name in query.names}
        for key, amount in amounts.items():
            if query.absolute and amount.value < 0:
                amounts[key] = amount = replace(amount, value=-amount.value, bound=_OTHER_SIDE.get(amount.bound))
            if query.absolute and amount.bound == "<=":
                raise Unusable("cut_off", "The scan cuts off the smaller one, so the difference is not known.")
            if amount.unit == "px" and query.unit != "px" and needs_scale:
                known = f"the {self._subject(query)} is known only as {amount}"
                reason = f"{self.study.scan.name} has no pixel size, so {known}. Give spacing_mm, or ask in pixels."
                raise Unusable("no_spacing", reason)
            if query.unit in UNITS and amount.unit != "px":
                factor = UNITS[query.unit][1]
                amounts[key] = replace(
                    amount, value=amount.value / factor, error=amount.error / factor, unit=query.unit
                )
        return amounts

    def _need_outlines(self) -> None:
        if not self.localiser.outlines:
            raise Unusable(
                "needs_outline", "This needs a segmentation, and YOLO gives boxes. Use the segmenter or a mask."
            )


def _working(compared: Comparison, sides: list[str], what: str) -> str:
    def shown(value: float) -> str:
        return str(Amount(value, compared.unit, ""))

    return (
        f"{what}, {compared.axis}: {sides[0]} {shown(compared.first)}, {sides[1]} {shown(compared.second)}. "
        f"They differ by {shown(abs(compared.first - compared.second))}; "
        f"up to {shown(compared.margin)} is too close to call."
    )
