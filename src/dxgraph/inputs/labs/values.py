"""One result in its test's standard unit, flagged and graded."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from dxgraph.core.errors import InputError
from dxgraph.core.units import is_unit
from dxgraph.inputs.faults import one_line
from dxgraph.inputs.labs.analytes import Analyte, Range, recognise, sample_kind
from dxgraph.inputs.labs.results import Period, RawResult, Status, sex_in
from dxgraph.inputs.values import parse_number

_VALUE = re.compile(
    r"([<>≤≥]?)=? ?([+-]?[.,]?\d(?:[\d.,]|[ '’](?=\d{3}\b)){0,20}(?:[eE][+-]?\d{1,2})?) ?(.{0,40})", re.DOTALL
)
_RANGE = re.compile(r"(\d[\d.,]{0,12}) ?(?:-|–|—|to) ?(\d[\d.,]{0,12})|([<>≤≥])=? ?(\d[\d.,]{0,12})")
_SEX = re.compile(r"\b(?:(?i:(?:fe)?males?|(?:wo)?men)|[MF])\b")
_MARKS = re.compile(r"(?:^| )\(?(?:[HL]{1,2}|high|low|critical|[*↑↓!]+)\)?$", re.IGNORECASE)
_UNIT_IN_NAME = re.compile(r"[(\[]([^()\[\]]{0,12}/[^()\[\]]{1,12}|%)[)\]]$|(%)$")
_PER_MICROLITRE = re.compile(r"(?:\{?cells\}?)? ?/ ?(?:[uµμ]l|mcl|mm ?\^?[3³]|cu?mm)", re.IGNORECASE)
_PENDING = re.compile(
    r"pending|await|follow|progress|requested|not (?:done|tested)|^(?:n/?a|nan|[\W_]*)$", re.IGNORECASE
)
_BOUNDS = {"≤": "<", "≥": ">"}
_FLAGS = {
    **dict.fromkeys(("h", "hh", "high"), "high"),
    **dict.fromkeys(("l", "ll", "low"), "low"),
    **dict.fromkeys(("a", "abnormal"), "abnormal"),
}


@dataclass(frozen=True)
class LabValue:
    """A result in `unit`. `value` is None if it is no number, or cannot be trusted; `problem` then says why.

    The latest result of a test has `rivals`: other results that may be newer, or that may be of the same test.
    """

    name: str | None  # of a known test, in blood
    label: str
    written: str
    source: str
    quote: str
    taken: datetime | None = None
    value: float | None = None
    bound: str = ""  # "<" or ">" where the true value lies beyond `value`
    unit: str = ""
    low: float | None = None
    high: float | None = None
    flag: str | None = None
    grade: int | None = None
    problem: str | None = None
    note: str | None = None
    period: Period | None = None
    status: Status = "final"
    other_sample: bool = False
    retold: bool = False  # quoted by a note that does not say when it was measured
    rivals: tuple["LabValue", ...] = ()

    @property
    def shown(self) -> str:
        unit = f"× {self.unit}" if self.unit.startswith("10") else self.unit
        return self.written if self.value is None else f"{self.bound}{shown_number(self.value)} {unit}".strip()


def shown_number(value: float) -> str:
    """Round a number for a report."""
    return f"{round(value, 2 if abs(value) < 10 else 1):.10g}"


def normalise_all(results: Sequence[RawResult], source: str, sex: str | None) -> list[LabValue]:
    """Normalise one file's results. Bilirubin without a unit is in the file's unit for creatinine."""
    units = {
        analyte.name: raw.unit or _bare_unit(analyte, float(raw.value), None) or ""
        for raw in results
        if re.fullmatch(r"\d{1,6}(?:\.\d+)?", raw.value) and (analyte := recognise(raw.test, raw.loinc, raw.specimen))
    }
    return [normalise(raw, source, sex, units) for raw in results]


def normalise(raw: RawResult, source: str, sex: str | None, units: dict[str, str] | None = None) -> LabValue:
    """Convert, flag and grade a result. `units` are those of the other tests in its file."""
    analyte = recognise(raw.test, raw.loinc, raw.specimen)
    match = _VALUE.fullmatch(raw.value.strip())
    rest = _MARKS.sub("", match[3]).strip() if match else ""
    in_name = _UNIT_IN_NAME.search(raw.test[-30:])
    unit = rest or raw.unit or (in_name[1] or in_name[2] if in_name and "volume" not in in_name[0] else "")
    is_share = bool(analyte and analyte.cells and (unit == "%" or raw.loinc in analyte.share_loinc))
    unread = _as_written(raw, source, analyte, is_share)
    if not match or raw.status == "cancelled":
        return unread
    whole_cells = bool(_PER_MICROLITRE.fullmatch(unit) or (analyte and analyte.cells and not unit))
    try:
        number = _number(match[2], whole_cells, _printed_range(raw.reference, sex, whole_cells), analyte)
    except InputError:
        return replace(unread, problem=f"{one_line(raw.value, 30)!r} is ambiguous or no number" if analyte else None)
    low, high = _printed_range(raw.reference, sex, whole_cells)
    read = replace(unread, value=number, bound=_BOUNDS.get(match[1], match[1]), unit=unit, low=low, high=high)
    if not analyte or is_share:
        return _flagged(read) if not rest or is_unit(rest) else unread
    if not unit:
        inferred = _bare_unit(analyte, number, high, (units or {}).get(str(analyte.unit_like)))
        if inferred is None:
            return replace(unread, problem="it has no unit, and the value does not show which is meant")
        note = "no unit was given; it was inferred from the value" if inferred else None
        read = replace(read, unit=inferred, note=note)
    return _in_standard_unit(read, number, analyte, sex) or replace(unread, problem=_unit_problem(read, analyte))


def _as_written(raw: RawResult, source: str, analyte: Analyte | None, is_share: bool) -> LabValue:
    other_sample = sample_kind(f"{raw.specimen} {raw.test if not analyte else ''}") == "other"
    name, label = (analyte.name, analyte.label) if analyte else (None, unicodedata.normalize("NFC", raw.test))
    if is_share:
        name, label = f"{name}_percent", f"{label} (share)"
    elif other_sample and sample_kind(label) != "other":
        label = f"{label} ({one_line(raw.specimen, 40)})"
    written = "" if raw.status == "cancelled" or _PENDING.search(raw.value) else f"{raw.value} {raw.unit}".strip()
    return LabValue(
        name, label, written, source, raw.quote, raw.taken, flag=_FLAGS.get(raw.flag.lower()), period=raw.period,
        status=raw.status, other_sample=other_sample, problem=raw.problem if analyte else None,
    )  # fmt: skip


def _number(text: str, whole_cells: bool, printed: Range = (None, None), analyte: Analyte | None = None) -> float:
    """In "1,250" the comma groups thousands if cells are counted whole, or no assay has three decimals."""
    if whole_cells and re.fullmatch(r"[1-9]\d{0,2}(?:[.,]\d{2,3})*[.,]\d{3}", text):
        return float(re.sub("[.,]", "", text))
    upper = analyte.usual_range(None)[1] if analyte and not analyte.cells else None
    if upper and upper >= 30 and (printed[1] or upper) >= 10 and re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        return float(text.replace(",", ""))
    return parse_number(text, name="the result")


def _printed_range(text: str, sex: str | None, whole_cells: bool) -> Range:
    """Of several ranges, the one for the patient's sex. If that does not single one out, none counts."""
    text = text[:200]
    ranges, sexes = list(_RANGE.finditer(text)), [_sex_of(match[0]) for match in _SEX.finditer(text)]
    if sexes:
        ranges = [found for found, its_sex in zip(ranges, sexes, strict=False) if its_sex == sex]
    if len(ranges) != 1:
        return None, None
    try:
        if (match := ranges[0])[1]:
            return _number(match[1], whole_cells), _number(match[2].rstrip(".,"), whole_cells)
        limit = _number(match[4].rstrip(".,"), whole_cells)
    except InputError:
        return None, None
    return (None, limit) if match[3] in "<≤" else (limit, None)


def _sex_of(word: str) -> str | None:
    return {"men": "male", "women": "female"}.get(word.lower()) or sex_in(word.lower().removesuffix("s"))


def _bare_unit(analyte: Analyte, number: float, printed_high: float | None, likely: str | None = None) -> str | None:
    """The unit of a number that has none, from its printed range, its size, or the unit of a kindred test."""
    if analyte.bare is None and all(factor == 1 for factor in analyte.units.values()):
        return analyte.unit
    spans, usual = analyte.bare or {}, analyte.usual_range(None)[1]
    if printed_high and usual:
        highs = {unit: analyte.to_standard(printed_high, unit) or 0 for unit in (analyte.unit, *spans, *analyte.units)}
        fitting = [unit for unit, high in highs.items() if usual / 1.45 < high < usual * 1.45]
        return fitting[0] if len(fitting) == 1 else None
    return next((unit for unit, (lowest, highest) in spans.items() if lowest <= number <= highest), likely or None)


def _in_standard_unit(read: LabValue, number: float, analyte: Analyte, sex: str | None) -> LabValue | None:
    value = analyte.to_standard(number, read.unit)
    if value is None or not analyte.plausible[0] <= value <= analyte.plausible[1]:
        return None
    usual_low, usual_high = analyte.usual_range(sex)
    low, high = (None if limit is None else analyte.to_standard(limit, read.unit) for limit in (read.low, read.high))
    if high is not None and usual_high and not usual_high / 8 < high < usual_high * 8:
        low = high = None  # printed in another unit than the result
    low, high = usual_low if low is None else low, usual_high if high is None else high
    return graded(replace(read, value=value, unit=analyte.unit, low=low, high=high), analyte)


def _unit_problem(read: LabValue, analyte: Analyte) -> str:
    if analyte.to_standard(1, read.unit) is None:
        return f"the unit {one_line(read.unit, 30)!r} is not known for this test"
    return f"{read.value:g} {read.unit} is not plausible, so the value or its unit is wrong"


def _flagged(result: LabValue) -> LabValue:
    value, low, high = result.value, result.low, result.high
    if value is None or (low is None and high is None):
        return result
    if result.bound == "<":
        flag = "low" if low and value <= low else "normal" if not low and (high is None or value <= high) else None
    elif result.bound == ">":
        is_normal = high is None and value >= (low or 0)
        flag = "high" if high is not None and value >= high else "normal" if is_normal else None
    else:
        flag = "low" if low is not None and value < low else "high" if high is not None and value > high else "normal"
    return replace(result, flag=flag)


def graded(result: LabValue, analyte: Analyte) -> LabValue:
    """Add the flag and the CTCAE grade: for a bound the least that it allows, and as if the baseline were normal."""
    result, grade = _flagged(result), None
    if (value := result.value) is not None and result.flag and analyte.below:
        steps = sum(value < limit or (value == limit and result.bound == "<") for limit in analyte.below)
        grade = 1 + steps if steps or result.flag == "low" else 0
    elif value is not None and result.flag and analyte.above and result.high:
        times = round(value / result.high, 5)
        steps = sum(times > limit or (times == limit and result.bound == ">") for limit in analyte.above)
        grade = 1 + steps if result.flag == "high" else 0
    return replace(result, grade=grade)
