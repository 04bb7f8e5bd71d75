"""Numbers, truth values and label maps, as people type them."""

import json
import math
import re
from collections.abc import Mapping

from dxgraph.core.errors import InputError
from dxgraph.core.units import convert, plain_characters
from dxgraph.inputs.faults import one_line

_LONGEST_NUMBER = 100

_NUMBER = re.compile(r"([+-]?[.,]?\d(?:[\d.,]|[ '’](?=\d{3}(?!\d)))*+)([eE][+-]?\d++)?\s*+(.*)", re.ASCII | re.DOTALL)
_FEET_AND_INCHES = re.compile(r"(\d) ?(?:'|’|′|ft) ?(\d{1,2}(?:\.\d+)?) ?(?:\"|”|′′|''|in)?")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_TRUTH = dict.fromkeys(("1", "1.0", "1,0", "true", "t", "yes", "y", "positive", "present"), True) | dict.fromkeys(
    ("0", "0.0", "0,0", "false", "f", "no", "n", "negative", "absent"), False
)


def parse_number(text: str | float, *, name: str, unit: str | None = None) -> float:
    """Return the value in `unit` of "27 mmHg", "0,8", or "1.8 m" for centimetres."""
    value, stated = split_number(text, name=name)
    converted = value if not stated else convert(value, stated, unit) if unit else None
    if converted is None or not math.isfinite(converted):
        wanted = f"one number, in {unit}" if unit else "a plain number"
        raise InputError(f"{name} is {one_line(text, 40)!r}, but it must be {wanted}")
    return converted


def _plain_digits(written: str, said: str) -> str | None:
    if re.fullmatch(r"[1-9]\d{1,2},\d00", written):  # no one gives 24.000 to three places
        return written.replace(",", "")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", written):
        decimal, whole = written.replace(",", "."), written.replace(",", "")
        raise InputError(f"{said}, which is ambiguous: write {decimal} or {whole}")
    if re.fullmatch(r"[+-]?\d*[.,]?\d*", written):
        return written.replace(",", ".")
    if grouped := _GROUPED.fullmatch(written):
        return f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    return None


def split_number(text: str | float, *, name: str) -> tuple[float, str]:
    """Return a number and the unit written after it, which may be empty. A point is always a decimal point."""
    said = f"{name} is {one_line(text, 40)!r}"
    cleaned = plain_characters(str(text)).strip().replace("−", "-")
    if height := _FEET_AND_INCHES.fullmatch(cleaned.lower()):
        cleaned = f"{12 * int(height[1]) + float(height[2])} in"
    match = _NUMBER.fullmatch(cleaned) if len(cleaned) <= _LONGEST_NUMBER else None
    if match is None or (digits := _plain_digits(match[1], said)) is None:
        raise InputError(f"{said}, which is not a number")
    if not math.isfinite(value := float(digits + (match[2] or ""))):
        raise InputError(f"{said}, which is not a finite number")
    return value, match[3]


def parse_bool(text: str | float, *, name: str) -> bool:
    if (truth := _TRUTH.get(str(text).strip().lower())) is None:
        raise InputError(f"{name} is {one_line(text, 40)!r}, but it must be 1 or 0, yes or no, or true or false")
    return truth


def parse_labels(text: str | Mapping[str, int]) -> dict[str, int]:
    """From "cup=2,rim=1", or the same as JSON. A colour such as #ff0000 stands for its 0xRRGGBB value."""
    problem = InputError(f"labels is {one_line(text, 60)!r}, but it must give each name one id, as in cup=2,rim=1")
    if isinstance(text, Mapping):
        pairs = list(text.items())
    elif text.lstrip().startswith("{"):
        try:
            pairs = json.loads(text, object_pairs_hook=list)
        except (ValueError, RecursionError):
            raise problem from None
    else:
        parts = (part.replace(":", "=").partition("=") for part in re.split(r"[,;]", text) if part.strip())
        pairs = [(name, label) for name, _, label in parts]  # type: ignore[misc]

    labels: dict[str, int] = {}
    for written_name, written_id in pairs:
        name, label = "_".join(str(written_name).lower().replace("-", " ").split()), str(written_id).strip()
        if not name or name in labels or not re.fullmatch(r"[0-9]{1,8}|#[0-9a-fA-F]{6}", label):
            raise problem
        labels[name] = int(label[1:], 16) if label.startswith("#") else int(label)
    if not labels:
        raise problem
    return labels
