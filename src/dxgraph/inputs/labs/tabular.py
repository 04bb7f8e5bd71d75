"""Results in a table: one a row, or a column for each test, or a column for each date."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from dxgraph.inputs.faults import Unreadable, one_line
from dxgraph.inputs.formats import ZIP
from dxgraph.inputs.labs.analytes import analyte_names, is_another_test, other_sample_in, recognise
from dxgraph.inputs.labs.dates import DATE, in_order, parse_date, recency, with_dates
from dxgraph.inputs.labs.results import (
    SEVERAL_PATIENTS,
    UNRELIABLE,
    LabFile,
    RawResult,
    as_unreliable,
    sex_in,
    status_in,
)
from dxgraph.inputs.tables import Row, read_table
from dxgraph.inputs.text import read_text

_COLUMNS = {
    role: re.compile(names)
    for role, names in {
        "test": (
            r"(lab_?)?(test|analyte|label|parameter|component|item|investigation|assay|observation|marker"
            r"|exam)s?(_?name|_description)?|lab"
        ),
        "name": r"name|description",
        "number": r"value_?num|(numeric|num)_(value|result)|(value|result)_(num|numeric)",
        "value": (
            r"(test_|lab_|observed_|measured_|current_|latest_)?(value|result|measurement|level|reading)s?(_?value)?"
            r"|current|latest|observed"
        ),
        "repeat": r"(repeat|rerun|corrected)(_(value|result))?",
        "unit": r"(value_?|result_?)?(uom|units?)(_of_measure)?",
        "low": r"((ref|reference|normal)_?)?(range_)?(low|lower|min)(_limit)?|lln",
        "high": r"((ref|reference|normal)_?)?(range_)?(high|upper|max)(_limit)?|uln",
        "range": r"(ref|reference|normal)(_?(range|interval|values?))?|range",
        "flag": r"(abnormal_?)?flags?|interpretation",
        "loinc": r"loinc(_code)?|code",
        "collected": (
            r"(date_)?(collect(ed|ion)|drawn?|taken|sampled)(_?(at|on|date|date_?time))?|(sample|specimen)_?date"
        ),
        "date": r"(chart|result|report|test|lab|observation)?_?(date|date_?time|time_?stamp)|charttime|reported",
        "time": r"time",
        "specimen": r"fluid|(specimen|sample)(_?(type|source))?|material|matrix",
        "panel": r"panel|profile|battery|section|category|order|source",
        "status": r"(result_?)?status",
        "comment": r"(comment|note|remark)s?",
        "patient": r"(patient|subject)(_?id)?",
        "record_number": r"mrn|(hospital|medical_record|record|nhs|patient)_?(number|no)",
        "patient_name": r"(patient|pt|full)_?name",
        "surname": r"surname|(last|family)_?name",
        "forename": r"forename|(first|given)_?name",
        "sex": r"sex|gender",
        "born": r"dob|date_of_birth|birth_?date",
    }.items()
}
_PATIENT_ROLES = ("patient", "record_number", "patient_name", "surname", "forename", "sex", "born")
_DATE_COLUMN = re.compile(r"\d{4}_\d\d_\d\d|\d\d?_\d\d?_\d{4}")

Cells = dict[str, str]  # by role
Dated = tuple[RawResult, str]


class NoLayout(Unreadable):
    """The table has no columns that look like results. Its file may still be free text."""


def read_tabular(path: Path) -> LabFile:
    """Read one patient's table. A row with an empty date has the date of the row above."""
    rows = list(read_table(path))
    headings = list(rows[0].cells) if rows else []
    columns = _columns(headings, rows)
    with path.open("rb") as stream:
        lines = [] if stream.read(4) == ZIP else read_text(path).split("\n")
    days = [heading for heading in headings if _DATE_COLUMN.fullmatch(heading)]
    tests = [heading for heading in headings if recognise(_split_heading(rows[0].headers.get(heading) or heading)[0])]
    # A sentence with commas in it can pass for a heading, but no numbers stand under it.
    tests = [test for test in tests if any(re.match(r"[<>≤≥ .,]*\d", row.cells.get(test, "")) for row in rows)]
    table = [(row, {role: row.cells.get(heading, "") for role, heading in columns.items()}) for row in rows]
    if "test" in columns and (days or columns.keys() & {"value", "number"}):
        dated = in_order(list(_long_results(table, days, lines)))
    elif len(tests) > 1 or (tests and columns.keys() & {"date", "collected"}):
        dated = [result for row, cells in table for result in _wide_results(row, cells, columns, lines)]
    else:
        raise NoLayout("it has no columns for the test and its result; name them test, value and unit")
    file = _patient([cells for _, cells in table])
    file.results, file.text = with_dates(dated), "\n".join(lines)
    unread = [
        when for (_, when), read in zip(dated, file.results, strict=True) if when and not (read.taken or read.period)
    ]
    file.remarks += [
        f"the date {one_line(when, 30)!r} cannot be read, so its results count as undated" for when in unread[:1]
    ]
    return file


def _columns(headings: list[str], rows: list[Row]) -> dict[str, str]:
    columns = {
        role: heading for role, names in _COLUMNS.items() for heading in reversed(headings) if names.fullmatch(heading)
    }
    # A column called "name" holds tests or the patient.
    if heading := columns.pop("name", None):
        cells = {row.cells.get(heading, "") for row in rows}
        if any(recognise(cell) or is_another_test(cell) for cell in cells):
            columns.setdefault("test", heading)
        elif heading == "name" and ("test" in columns or not columns.keys() & {"value", "number"}):
            columns.setdefault("patient_name", heading)
        else:
            columns.setdefault("test", heading)
    return columns


def _patient(table: list[Cells]) -> LabFile:
    written = {role: {cells.get(role, "") for cells in table} - {""} for role in _PATIENT_ROLES}
    if any(len({frozenset(re.findall(r"\w+", cell.lower())) for cell in cells}) > 1 for cells in written.values()):
        raise Unreadable(SEVERAL_PATIENTS)
    said = {role: min(cells, default="") for role, cells in written.items()}
    is_name = not re.search(r"\d", said["patient"])
    names = {said["patient_name"], f"{said['forename']} {said['surname']}".strip(), said["patient"] if is_name else ""}
    born = parse_date(said["born"]) if re.search(r"\d{4}", said["born"]) else None
    return LabFile(
        sex=sex_in(said["sex"]),
        born=born.date() if born else None,
        names=names - {""},
        record_numbers={said["record_number"], "" if is_name else said["patient"]} - {""},
    )


def _quote(row: Row, lines: list[str], cell: str) -> str:
    """The row's line, or in a workbook one of its cells."""
    return lines[row.line - 1].strip() if row.line <= len(lines) else cell


def _when(cells: Cells) -> str:
    day, time = cells.get("collected") or cells.get("date", ""), cells.get("time", "")
    if re.fullmatch(r"[3-6]\d{4}(?:\.\d+)?", day):  # a spreadsheet's count of days
        day = (datetime(1899, 12, 30) + timedelta(days=float(day))).isoformat(" ", "minutes")
    if parse_date(time) and len(time) > 11:
        return time
    return f"{day} {time}".strip() if day else ""


def _long_results(
    table: list[tuple[Row, Cells]], days: list[str], lines: list[str]
) -> Iterator[tuple[RawResult, str, int]]:
    """A row with a name and nothing else heads a section, and may give its date or specimen."""
    when = specimen = ""
    for row, cells in table:
        if (own := _when(cells)) and own != when:
            when, specimen = own, ""
        filled = [cell for cell in row.cells.values() if cell and cell != own]
        if len(filled) == 1 and not recognise(filled[0]) and not (is_another_test(filled[0]) and cells["test"]):
            when, specimen = found[0] if (found := DATE.search(filled[0])) else when, other_sample_in(filled[0])
        if not cells["test"] or cells["test"] == specimen:
            continue
        result = _result(cells, _quote(row, lines, cells["test"]))
        # A specimen in the first row of a panel holds for the rest, as its date does.
        specimen = result.specimen or ("" if own and cells.keys() & {"specimen", "panel"} else specimen)
        result = replace(result, specimen=specimen)
        if not days:
            yield result, when, recency(" ".join(cell for cell in filled if len(cell.split()) < 3))
        yield from (
            (replace(result, value=row.cells[day]), day.replace("_", "/"), 0) for day in days if row.cells.get(day)
        )


def _result(cells: Cells, quote: str) -> RawResult:
    low, high, text = cells.get("low"), cells.get("high"), cells.get("value", "")
    text = cells["repeat"] if re.match(r"[<>]?\d", cells.get("repeat", "")) else text
    limits = f"{low} to {high}" if low and high else f"<{high}" if high else f">{low}" if low else ""
    result = RawResult(
        test=cells.get("test", ""),
        # The numeric column drops the sign of a bound, and the text column may be blanked out.
        value=text if text[:1] in tuple("<>≤≥") else cells.get("number") or text,
        quote=quote,
        unit=cells.get("unit", ""),
        loinc=cells.get("loinc", ""),
        reference=limits or cells.get("range", ""),
        flag=cells.get("flag", ""),
        specimen=cells.get("specimen") or other_sample_in(cells.get("panel", "")) or _sample_in_comment(cells),
        status=status_in(cells.get("status") or _status_in_comment(cells)),
    )
    comment = cells.get("comment", "")
    doubt = None if recency(comment) or not re.match(r"[<>]?\d", result.value) else UNRELIABLE.search(comment)
    return as_unreliable(result, doubt[0]) if doubt and result.status == "final" else result


def _sample_in_comment(cells: Cells) -> str:
    comment = cells.get("comment", "")
    return other_sample_in(comment) if len(comment.split()) <= 3 else ""


def _status_in_comment(cells: Cells) -> str:
    """Only its opening is surely about this result: "previous result withdrawn" is about another."""
    opening = " ".join(cells.get("comment", "").split()[:3])
    return (
        "" if len(opening) < 2 or re.match(r"(?i)prev|prior|earlier|replac|supersedes|no\b|not\b", opening) else opening
    )


def _wide_results(row: Row, cells: Cells, columns: dict[str, str], lines: list[str]) -> Iterator[Dated]:
    for heading, value in row.cells.items():
        if value and heading not in columns.values():
            test, unit = _split_heading(row.headers.get(heading) or heading)
            yield replace(_result(cells, _quote(row, lines, value)), test=test, value=value, unit=unit), _when(cells)


def _split_heading(heading: str) -> tuple[str, str]:
    """The test and the unit in "Creatinine (µmol/L)", "Neutrophils %" or "creatinine_mg_dl"."""
    words = heading.replace("_", " ")
    if bracketed := re.fullmatch(r"(.+?) ?[(\[]([^()\[\];]{1,20})[)\]]", words):
        return (words, "") if recognise(bracketed[2]) else (bracketed[1], bracketed[2])
    name = analyte_names().match(words)
    if not name or (recognise(words) and "%" not in words):
        return words, ""
    unit = re.sub(r"^x?10 (?=\d)", "10^", words[name.end() :].strip(" ,"))
    is_unit = re.search(r"[/%]|\b(?:[dmuµ]?l|min|kg|mm3)$", unit, re.IGNORECASE)
    return (name[0], unit if "/" in unit else "/".join(unit.rsplit(" ", 1))) if is_unit else (words, "")
