"""Limits, and how a value is read against them."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, FiniteFloat, model_validator

from dxgraph.core.fields import Omittable

Reading = Literal["normal", "uncertain", "abnormal"]
Bound = Literal[">=", ">", "<=", "<"]

_COMPARISONS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
OPPOSITE = {">=": "<", ">": "<=", "<=": ">", "<": ">="}
SIGNS = {">=": "≥", ">": ">", "<=": "≤", "<": "<"}


class Limit(BaseModel):
    """A comparison such as `>= 0.7`. `between` (ends included) and `outside` run from `value` to `upper`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    op: Literal[">=", ">", "<=", "<", "between", "outside"]
    value: FiniteFloat
    upper: Omittable[FiniteFloat] = None

    @model_validator(mode="after")
    def _ranges_have_two_ends(self) -> Self:
        if (self.op in _COMPARISONS) != (self.upper is None):
            raise ValueError("`upper` goes with `between` and `outside`, and with nothing else")
        if self.upper is not None and self.upper < self.value:
            raise ValueError("`upper` is below `value`")
        return self

    @property
    def ends(self) -> tuple[float, ...]:
        return (self.value,) if self.upper is None else (self.value, self.upper)

    def mapped(self, change: Callable[[float], float]) -> "Limit":
        """Return the limit with each end changed, as for another unit."""
        return Limit(op=self.op, value=change(self.value), upper=None if self.upper is None else change(self.upper))

    def holds(self, value: float) -> bool:
        if self.upper is None:
            return bool(_COMPARISONS[self.op](value, self.value))
        return (self.value <= value <= self.upper) == (self.op == "between")

    def __str__(self) -> str:
        if self.upper is None:
            return f"{SIGNS[self.op]} {self.value:g}"
        return f"{'outside ' if self.op == 'outside' else ''}{self.value:g} to {self.upper:g}"


@dataclass(frozen=True)
class Interval:
    """Where a value is known to lie. `strict` leaves out the ends."""

    low: float = -math.inf
    high: float = math.inf
    strict: bool = False

    @classmethod
    def of(cls, value: float, bound: Bound | None = None, error: float | None = None) -> "Interval":
        """Return the interval of a value such as 0.5, <0.5 or 0.5 ± 0.1."""
        low, high = (round(value - error, 9), round(value + error, 9)) if error else (value, value)
        if bound is None:
            return cls(low, high)
        return cls(low=low, strict=bound == ">") if bound[0] == ">" else cls(high=high, strict=bound == "<")

    @property
    def finite_ends(self) -> tuple[float, ...]:
        return tuple(end for end in (self.low, self.high) if math.isfinite(end))

    def __contains__(self, number: float) -> bool:
        return self.low < number < self.high if self.strict else self.low <= number <= self.high


def read_against(value: float, normal: Limit | None, abnormal: Limit | None) -> Reading | None:
    """A lone limit splits values in two; the gap between two limits is `uncertain`. None without any limit."""
    if abnormal is None:
        return None if normal is None else "normal" if normal.holds(value) else "abnormal"
    if abnormal.holds(value):
        return "abnormal"
    return "normal" if normal is None or normal.holds(value) else "uncertain"
