"""Reading a case's named inputs against their declarations, the same way in every graph."""

import difflib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dxgraph.core.case import Value
from dxgraph.core.errors import InputError
from dxgraph.core.evidence import Notice
from dxgraph.core.units import convert_limit, is_only_unit
from dxgraph.inputs.faults import one_line
from dxgraph.inputs.names import match_inputs, name_key
from dxgraph.inputs.values import parse_bool, parse_number, split_number
from dxgraph.tools.declarations import Input

NOT_KNOWN = {"", "unknown", "u", "na", "n/a", "none", "null", "nan", "-", "?"}


@dataclass
class Parsed:
    values: dict[str, Value] = field(default_factory=dict)  # numbers as floats, choices in their first spelling
    refused: dict[str, str] = field(default_factory=dict)  # those that are readable but implausible, with the reason

    @property
    def usable(self) -> dict[str, Value]:
        return {name: value for name, value in self.values.items() if name not in self.refused}

    @property
    def warnings(self) -> list[Notice]:
        return [Notice(code="implausible_input", message=reason) for reason in self.refused.values()]


def by_input_name(given: Mapping[str, Value], declared: Mapping[str, Input]) -> dict[str, Value]:
    """Put each value under its input's own name, with the unit that its name stated. Unknown names stay as they are."""
    named = dict(given)
    for written, match in match_inputs(given, declared).items():
        value = named.pop(written)
        named[match.name] = match.with_unit(str(value)) if match.unit else value
    return named


def parse_inputs(given: Mapping[str, Value], declared: Mapping[str, Input]) -> Parsed:
    """An unknown name, an unreadable value or a missing file raises. A value such as "n/a" counts as not given."""
    parsed = Parsed()
    for name, written in given.items():
        if name not in declared:
            near = difflib.get_close_matches(name, declared, n=1)
            hint = f"Did you mean {near[0]}?" if near else f"The inputs are: {', '.join(declared)}."
            raise InputError(f"There is no input named {name!r}. {hint}")
        wanted, word = declared[name], str(written).strip().casefold()
        if not word or (word in NOT_KNOWN and not wanted.is_file and word not in map(str.casefold, wanted.choices)):
            continue
        parsed.values[name] = value = _parse(wanted, written)
        if wanted.plausible and isinstance(value, float) and not wanted.plausible[0] <= value <= wanted.plausible[1]:
            low, high = wanted.plausible
            parsed.refused[name] = (
                f"{name} = {value:g} lies outside {low:g} to {high:g} {wanted.unit or ''}".strip()
                + ", so it was not used. "
                "Is it in another unit?"
            )
    return parsed


def _parse(wanted: Input, given: Value) -> Value:
    text = str(given).strip()
    if wanted.is_file:
        if not Path(str(given)).exists():
            raise InputError(f"{given}: no such file or folder (given as {wanted.name}).")
        return str(given)
    if wanted.kind == "number":
        # A Python number is never ambiguous, though its text ("1.234") may be.
        return given if isinstance(given, float) and math.isfinite(given) else _number(wanted, text)
    if wanted.kind == "fact":
        return parse_bool(text, name=wanted.name)
    if wanted.kind == "choice":
        for choice, spellings in wanted.choices.items():
            if name_key(text.removesuffix(".0")) in map(name_key, (choice, *spellings)):
                return choice
        raise InputError(f"{wanted.name} is {one_line(text, 40)!r}; it must be one of: {', '.join(wanted.choices)}.")
    return text


def _number(wanted: Input, text: str) -> float:
    value, unit = split_number(text, name=wanted.name)
    if unit and wanted.unit is None:
        if wanted.ratio and (share := convert_limit(value, unit, None)) is not None:
            return share
        is_in_name = any(name_key(unit) in name_key(alias) for alias in wanted.aliases) and len(unit) > 3
        if is_only_unit(unit) or is_in_name:  # "1.6 logMAR", for "Visual acuity (logMAR)"
            return value
    return parse_number(text, name=wanted.name, unit=wanted.unit)
