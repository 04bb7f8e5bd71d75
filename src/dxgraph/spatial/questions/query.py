"""A question in symbols, and back in words."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from dxgraph.tools.ct.anatomy.ontology import ontology
from dxgraph.tools.ct.measurements import BETWEEN, MEASURES, Combination

Pathway = Literal["spatial", "presence", "measurement", "list", "condition"]

IMAGE_SIDES = ("left", "right", "above", "below")
RELATIONS = {
    "left": "to the left of",
    "right": "to the right of",
    "above": "above",
    "below": "below",
    "anterior": "anterior to",
    "posterior": "posterior to",
    "superior": "superior to",
    "inferior": "inferior to",
    "medial": "medial to",
    "lateral": "lateral to",
    "patient_left": "to the patient's left of",
    "patient_right": "to the patient's right of",
    "touching": "touching",
    "inside": "inside",
    "larger": "larger than",
    "smaller": "smaller than",
}
POSITIONS = {"side": "On which side", "where": "Where"}
OF_OUTLINES = ("touching", "inside", "larger", "smaller")
# What each unit measures, and how many of that measure's first unit it holds.
UNITS = {
    "mm": ("length", 1.0),
    "cm": ("length", 10.0),
    "mm²": ("area", 1.0),
    "cm²": ("area", 100.0),
    "mL": ("volume", 1.0),
    "mm³": ("volume", 0.001),
    "L": ("volume", 1000.0),
    "HU": ("hu", 1.0),
}


class Query(BaseModel):
    """`names` are the user's words until the ontology has matched them."""

    model_config = ConfigDict(frozen=True)

    pathway: Pathway
    names: tuple[str, ...]
    relation: str | None = None
    measure: str | None = None  # one of `MEASURES` or `BETWEEN`, or "size" or "extents"
    combination: Combination | None = None  # of the two structures' measures
    absolute: bool = False  # the difference has no sign
    condition: str | None = None
    negated: bool = False
    which: bool = False  # the answer is the one of the two of which the relation holds
    unit: str | None = None
    limit: float | None = None  # in `unit`; the relation compares the measure with this

    @property
    def is_of_each(self) -> bool:
        """Whether it asks for one measure of several structures, each by itself."""
        is_a_value = self.measure is not None and self.measure not in BETWEEN and not self.relation
        return is_a_value and not self.combination and len(self.names) > 1


class NotUnderstood(Exception):
    """With `final`, it was understood well enough to know that it asks more than geometry can tell."""

    def __init__(self, code: str, reason: str, *, final: bool = False) -> None:
        super().__init__(reason)
        self.code, self.reason, self.final = code, reason, final


def measure_label(measure: str) -> str:
    own = {"hu": "mean attenuation", "extents": "size along each axis"}
    return own.get(measure) or (MEASURES[measure].label if measure in MEASURES else measure)


def unit_kind(unit: str | None) -> str | None:
    return UNITS[unit][0] if unit in UNITS else None


def label_of(name: str) -> str:
    return ontology().structures[name].label


def quantity_label(query: Query, measure: str) -> str:
    """Name what a matched query measures, as in "volume of the liver"."""
    labels, what = [f"the {label_of(name)}" for name in query.names], measure_label(measure)
    if query.absolute:
        return f"difference in {what} between {labels[0]} and {labels[1]}"
    if query.combination == "difference":
        return f"{what} of {labels[0]} minus that of {labels[1]}"
    if query.combination == "sum":
        return f"{what} of {labels[0]} plus that of {labels[1]}"
    if query.combination == "percentage":
        return f"{what} of {labels[0]}, as a percentage of that of {labels[1]}"
    if query.combination:
        return f"ratio of the {what} of {labels[0]} to that of {labels[1]}"
    return f"{what} {'between' if measure in BETWEEN else 'of'} {' and '.join(labels)}"


def restate(query: Query) -> str:
    """Put a matched query back into words, so that a user can check how it was read."""
    labels, denial = [f"the {label_of(name)}" for name in query.names], "not " * query.negated
    if query.pathway == "list":
        return "What is visible?"
    if query.pathway == "condition":
        return f"Is there {'no ' * query.negated}{query.condition}?"
    if query.pathway == "presence":
        return f"Can {' and '.join(labels)} {denial}be seen{' in full' * (query.relation == 'whole')}?"
    if query.relation in POSITIONS:
        return f"{POSITIONS[query.relation]} is {labels[0]}, seen from {labels[1]}?"
    if query.is_of_each:
        return f"What is the {measure_label(str(query.measure))} of each of {' and '.join(labels)}?"
    if query.relation is None:
        return f"What is the {quantity_label(query, str(query.measure))}?"
    if query.limit is not None:
        side = "more" if query.relation == "larger" else "less"
        limit = f"{query.limit:g} {query.unit or ''}".rstrip()
        return f"Is the {quantity_label(query, str(query.measure))} {denial}{side} than {limit}?"
    measure = f" in {measure_label(query.measure)}" if query.measure else ""
    if query.which:
        return f"Which of {' and '.join(labels)} is {RELATIONS[query.relation]} the other{measure}?"
    return f"Is {labels[0]} {denial}{RELATIONS[query.relation]} {labels[1]}{measure}?"
