"""The latest value of each test, its trend, and what is worked out from several."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from dxgraph.inputs.labs.analytes import analyte_names, analytes, is_another_test, recognise
from dxgraph.inputs.labs.dates import end_of
from dxgraph.inputs.labs.results import Period
from dxgraph.inputs.labs.values import LabValue, graded

Panel = dict[str, LabValue]
TREND_SHARE = 0.1  # a smaller change counts as stable, unless it crosses a limit of the range
YOUNGEST = 18
_VERSIONS = ("preliminary", "final", "corrected")


def in_time_order(values: Iterable[LabValue]) -> list[LabValue]:
    """Sort results by date. Undated ones come first, and those of one moment keep the file's order."""
    return sorted(values, key=lambda value: value.taken or period_of(value)[0])


def period_of(value: LabValue) -> Period:
    """Return the first and last moment at which a result may have been taken."""
    return value.period or ((value.taken, end_of(value.taken)) if value.taken else (datetime.min, datetime.max))


def is_before(first: LabValue, second: LabValue) -> bool:
    """Say whether one result is surely older than another. Within a file, all dates are read the same way."""
    if first.source == second.source and first.taken and second.taken:
        return end_of(first.taken) < second.taken
    return period_of(first)[1] < period_of(second)[0]


def current_versions(values: Iterable[LabValue]) -> list[LabValue]:
    """Leave out results that are pending or retracted, or that a later version of the same sample replaces."""
    values = list(values)
    samples: dict[tuple[str, datetime | None], list[LabValue]] = defaultdict(list)
    for value in values:
        if value.written or value.status == "retracted":
            samples[value.name or value.label, value.taken].append(value)
    standing: set[int] = set()
    for (_, taken), versions in samples.items():
        retracted = {version.shown for version in versions if version.status == "retracted"}
        # Without its value, a retraction names a result only by the very time of the sample.
        everything = "" in retracted and taken is not None and end_of(taken) == taken
        versions = [version for version in versions if version.status in _VERSIONS and version.shown not in retracted]
        newest = max((version.status for version in versions), key=_VERSIONS.index, default=None)
        if not everything or newest == "corrected":
            standing |= {id(version) for version in versions if version.status == newest or not taken}
    return [value for value in values if id(value) in standing]


def latest_values(values: Iterable[LabValue]) -> Panel:
    """Return the latest result of each known test. One that cannot be read counts, so no older value stands in."""
    values = current_versions(values)
    unknown = [value for value in values if not (value.name or value.other_sample or is_another_test(value.label))]
    unknown = list({value.label: value for value in in_time_order(unknown)}.values())
    panel = {}
    for name, results in _by_name(values).items():
        latest = latest_of(results)
        strangers = [value for value in unknown if _may_replace(value, latest)]
        panel[name] = replace(latest, rivals=(*latest.rivals, *strangers)) if strangers else latest
        if newer := next((value for value in strangers if _is_a_later_variant(value, latest)), None):
            problem = f"{newer.label} is later, and may be the same test"
            panel[name] = replace(newer, name=name, value=None, flag=None, problem=problem, rivals=(latest,))
    share, white, count = (panel.get(name) for name in ("neutrophils_percent", "white_cells", "neutrophils"))
    if share and white and (counted := _neutrophil_count(share, white)):
        if not count or is_before(count, counted):
            panel["neutrophils"] = counted
        elif count.source != counted.source or count.value is None:
            panel["neutrophils"] = latest_of([count, counted])
    elif white and count and is_before(count, white) and (white.grade or 0) > 0:
        # Neutrophils are a part of the white cells, so a later low count caps them.
        capped = replace(white, name=count.name, bound="<", label=f"{count.label} (by the white cells)")
        panel["neutrophils"] = replace(count, rivals=(*count.rivals, capped))
    return panel


def _by_name(values: Iterable[LabValue]) -> dict[str, list[LabValue]]:
    results = defaultdict(list)
    for value in values:
        if value.name:
            results[value.name].append(value)
    return results


def latest_of(results: Sequence[LabValue]) -> LabValue:
    """Return the latest result of one test, with those that may be newer as its rivals.

    Where dates do not settle it, the last in a file counts, and between files the furthest from normal.
    """
    usable = [value for value in results if value.value is not None or value.problem] or results
    measured = [value for value in usable if not value.retold] or usable
    last_in_file = {value.source: value for value in in_time_order(measured)}.values()
    newest = [value for value in last_in_file if not any(is_before(value, other) for other in last_in_file)]
    latest = max(newest, key=lambda value: (_deviation(value), value.shown, value.quote))
    rivals = [value for value in results if value.shown != latest.shown and not is_before(value, latest)]
    return replace(latest, rivals=(*latest.rivals, *rivals)) if rivals else latest


def _deviation(result: LabValue) -> tuple[int, float]:
    if result.value is None:
        return -1, 0
    below = (result.low - result.value) / result.low if result.low else -1
    above = (result.value - result.high) / result.high if result.high else -1
    return result.grade or 0, max(below, above)


def _may_replace(unknown: LabValue, latest: LabValue) -> bool:
    """A test of unknown name may be any test. One that holds this test's name need not even be later."""
    if is_before(unknown, latest) or unknown.value is None:
        return False
    if named := {match.lastgroup for match in analyte_names().finditer(unknown.label)}:
        return latest.name in named
    same_panel = (unknown.source, unknown.taken) == (latest.source, latest.taken)
    return not same_panel and not unknown.retold


def _is_a_later_variant(unknown: LabValue, latest: LabValue) -> bool:
    """True of "Optical platelets" on a later day, in a unit that platelets can have."""
    is_named = analyte_names().search(unknown.label) and not recognise(unknown.label) and is_before(latest, unknown)
    return bool(is_named) and analytes()[str(latest.name)].to_standard(1, unknown.unit) is not None


def _neutrophil_count(share: LabValue, white: LabValue) -> LabValue | None:
    if share.value is None or white.value is None or _day(share) != _day(white):
        return None
    analyte = analytes()["neutrophils"]
    low, high = analyte.usual_range(None)
    count = replace(
        share, name=analyte.name, label=analyte.label, value=round(share.value * white.value / 100, 3),
        bound=white.bound, unit=analyte.unit, low=low, high=high, note=f"{share.shown} of {white.shown} white cells",
        rivals=tuple(replace(rival, value=None) for rival in (*share.rivals, *white.rivals)),
    )  # fmt: skip
    return graded(count, analyte)


def _day(value: LabValue) -> int:
    return (value.taken or datetime.min).toordinal()


def trend(name: str, values: Iterable[LabValue]) -> str | None:
    """Describe the change from a test's first dated result to its last."""
    series = [
        value for value in in_time_order(values) if value.name == name and value.taken and value.value is not None
    ]
    if len(series) < 2 or series[0].taken == series[-1].taken:
        return None
    first, last = series[0].value or 0, series[-1].value or 0
    is_stable = first == last or (abs(last - first) <= TREND_SHARE * first and series[0].flag == series[-1].flag)
    word = "stable" if is_stable else "rising" if last > first else "falling"
    return f"{word} from {series[0].shown}"


def cockcroft_gault(creatinine_mg_dl: float, age: float, weight_kg: float, sex: str) -> float:
    """Estimate the creatinine clearance in mL/min (Cockcroft and Gault, 1976)."""
    return (140 - age) * weight_kg / (72 * creatinine_mg_dl) * (0.85 if sex == "female" else 1)


def ckd_epi(creatinine_mg_dl: float, age: float, sex: str) -> float:
    """Estimate the GFR in mL/min/1.73 m² (CKD-EPI 2021)."""
    kappa, alpha, scale = (0.7, -0.241, 1.012) if sex == "female" else (0.9, -0.302, 1.0)
    ratio = creatinine_mg_dl / kappa
    return float(142 * min(ratio, 1) ** alpha * max(ratio, 1) ** -1.2 * 0.9938**age * scale)


def clearance(panel: Panel, age: float | None, sex: str | None, weight_kg: float | None) -> LabValue | None:
    """Return the latest creatinine clearance. Of one sample, the reported one, else Cockcroft-Gault, else an eGFR."""

    def estimate(basis: LabValue) -> LabValue:
        rivals = tuple(map(estimate, basis.rivals))
        if basis.value is None or not basis.name:
            return replace(basis, rivals=rivals)
        if basis.name == "egfr":
            return _as_clearance(basis, basis.value, basis.bound, "the reported eGFR stands in for it", rivals)
        bound = {"<": ">", ">": "<", "": ""}[basis.bound]
        if age and sex and weight_kg:
            note = f"Cockcroft-Gault, from creatinine {basis.shown}, age {age:g}, {weight_kg:g} kg, {sex}"
            return _as_clearance(basis, cockcroft_gault(basis.value, age, weight_kg, sex), bound, note, rivals)
        if age and sex:
            note = "CKD-EPI stands in for it, as no weight is given"
            return _as_clearance(basis, ckd_epi(basis.value, age, sex), bound, note, rivals)
        if bound == ">":
            return replace(basis, value=None)
        best = ckd_epi(basis.value, age or YOUNGEST, sex or "male")
        return _as_clearance(basis, best, "<", "the most that CKD-EPI allows, as the age or sex is not given", rivals)

    order = ("crcl", "creatinine", "egfr") if age and sex and weight_kg else ("crcl", "egfr", "creatinine")
    found = [panel[name] if name == "crcl" else estimate(panel[name]) for name in order if name in panel]
    found.sort(key=lambda value: value.value is None)
    best_of_sample = {(value.source, _day(value)): value for value in reversed(found)}
    if not found or (latest := latest_of(list(best_of_sample.values()))).value is None:
        return None
    return latest


def _as_clearance(basis: LabValue, value: float, bound: str, note: str, rivals: tuple[LabValue, ...]) -> LabValue:
    analyte = analytes()["crcl"]
    estimated = replace(
        basis, name=analyte.name, label=analyte.label, value=round(value, 3), bound=bound, unit=analyte.unit,
        low=analyte.usual_range(None)[0], high=None, flag=None, note=note, rivals=rivals,
    )  # fmt: skip
    return graded(estimated, analyte)
