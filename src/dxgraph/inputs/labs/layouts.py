"""Rewriting the layouts of a printout as statements that each give a test's name and then its result."""

import re
from collections.abc import Iterator

from dxgraph.inputs.labs.analytes import analyte_names, recognise
from dxgraph.inputs.labs.dates import DATE, recency

LONGEST_STATEMENT = 600
NUMBER = r"\d{1,7}(?:[.,]\d{1,3}){0,2}"
_POWER = r"(?:[x×*] ?)?10(?:\^|\*{1,2}|e)?[\d⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}(?= ?(?:cells ?)?/)"
PER = rf"(?:{_POWER} ?)?(?:[a-zµμ]{{1,7}} ?)?/ ?"
UNIT = rf"{PER}[a-zµμ]{{1,4}}[3³]?(?:/1\.73 ?m[2²]?)?(?![a-z])|%|kg\b|la(?:kh|c)s?\b"

_STATEMENT_END = re.compile(r"\n|(?<=[a-zL)\d])(?<!\bAbs)(?<!\bAlk)\. ?(?=[A-Z])")
_SEPARATOR = re.compile(r" *[|\t][ |\t]*| {2,}| / ")
_RESULT_COLUMN = re.compile(r"(?i)(?:observed ?)?(?:results?|values?)")
_BARE_VALUE = rf"[<>]?{NUMBER}(?: ?[HL*](?![\w/]))?(?: *(?i:{UNIT}))?"
_FIELDS = re.compile(
    r"(?im)^[ \t]*(?:test|analyte): *(?P<test>.+)\n[ \t]*(?:result|value): *(?P<value>.+)"
    r"(?:\n[ \t]*units?: *(?P<unit>.+))?"
)
_SLASHED = re.compile(rf"\b(\w+) ?/ ?(\w+):? +({NUMBER}) ?/ ?({NUMBER})(?![/\d])( ?(?i:{UNIT}))?")


def statements(text: str) -> Iterator[tuple[str, str]]:
    """Split a text into statements, each with the text's own words to quote for it."""
    start = 0
    for fields in _FIELDS.finditer(text):
        yield from _lines(text[start : fields.start()])
        yield " ".join(filter(None, fields.groups())), fields[0].strip()
        start = fields.end()
    yield from _lines(text[start:])


def _lines(text: str) -> Iterator[tuple[str, str]]:
    """A line of names, and nothing else, names the values in the lines below it."""
    names: list[str] = []
    for whole in _STATEMENT_END.split(text):
        for start in range(0, len(whole) or 1, LONGEST_STATEMENT):
            line = whole[start : start + LONGEST_STATEMENT]
            rewritten = _under_names(line, names) or _series(line)
            if not rewritten and not re.fullmatch(r"[-=|:+ ]+", line):
                names = _names_in(line)
            yield from ((words, line.strip()) for words in rewritten or [_unslashed(line)])


def cells_of(line: str) -> list[str]:
    return _SEPARATOR.split(line.strip(" |\t\r"))


def _names_in(line: str) -> list[str]:
    cells = [cell.rstrip(":") for cell in cells_of(line) if cell.lower() != "date"]
    is_known = [bool(recognise(re.sub(r" ?\([^()]*\)", "", cell))) for cell in cells]
    is_heading = 2 * sum(is_known) > len(cells) and not any(
        re.match(r"[<>\d]|.* [<>]?\d[\d.]*(?: |$)", cell) for cell in cells
    )
    return cells if is_heading else []


def _under_names(line: str, names: list[str]) -> list[str]:
    date = DATE.match(line.strip(" |\t-*•"))
    values = line.strip(" |\t-*•\r")[date.end() if date else 0 :].strip(" :|\t")
    day = date[0] if date else ""
    if len(names) == 1:
        # Without a date or a unit, a number below a name may be anything.
        value = re.fullmatch(rf"({_BARE_VALUE})(?: *\([^()]*\))?", values)
        return [f"{day}  {names[0]}  {values}"] if value and (date or "/" in value[1]) else []
    cells = cells_of(values)
    if len(cells) != len(names) or not all(re.fullmatch(f"{_BARE_VALUE}|-+", cell) for cell in cells):
        return []
    return [f"{day}  {name}  {cell}" for name, cell in zip(names, cells, strict=True) if cell[0] != "-"]


def _series(line: str) -> list[str]:
    """Part a line such as "CEA: 4 (3 May 2025), 48 (9 June 2025)" into one for each date."""
    name = analyte_names().search(line)
    dates = [date[0] for date in DATE.finditer(line) if not date["vague"]]
    if not name or len(dates) < 2 or DATE.search(line[: name.start()]):
        return []
    rest = DATE.sub("@", line[name.end() :])
    parts = re.findall(rf"@|{_BARE_VALUE}", rest)
    values = [part for part in parts if part != "@"]
    others = re.sub(rf"(?i)@|{_BARE_VALUE}|\b(?:on|and|was|then|trend|levels?)\b|\W", "", rest)
    if others or len(values) != len(dates) or "@" * len(dates) not in ("".join(parts[::2]), "".join(parts[1::2])):
        return []
    unit = next((found[0] for value in values if (found := re.search(f"(?i){UNIT}", value))), "")
    return [
        f"{line[: name.end()]} {value} {'' if '/' in value else unit} on {day}"
        for value, day in zip(values, dates, strict=True)
    ]


def _unslashed(line: str) -> str:
    """Write "AST/ALT 180/220 U/L" as two results."""

    def apart(pair: re.Match[str]) -> str:
        first, second, value, other, unit = pair.groups("")
        is_two_tests = recognise(second) and recognise(first) != recognise(second) and first.isalpha()
        return f"{first} {value}{unit}, {second} {other}{unit}" if is_two_tests else pair[0]

    return _SLASHED.sub(apart, line)


def is_column_heading(line: str) -> bool:
    """Tell whether a line heads a table that has a column for the current result."""
    cells = cells_of(line)
    return len(cells) > 1 and not analyte_names().search(line) and any(map(_is_current_column, cells))


def _is_current_column(heading: str) -> bool:
    return recency(heading) > 0 or bool(_RESULT_COLUMN.fullmatch(heading))


def current_cells(line: str, heading: str) -> str:
    """Reduce a table's row to its test, the cell under "Current" or "Result", and its unit, range and remarks."""
    headings, cells = cells_of(heading), cells_of(line)
    current = [index for index, name in enumerate(headings) if _is_current_column(name)]
    if len(current) != 1:
        return line
    # The column of the tests may have no heading.
    is_shifted = bool(recency(headings[0])) or current[0] == 0
    names = ["", *headings] if is_shifted else headings
    if len(cells) < len(names) and not is_shifted:
        cells = _with_empty_cells(line, heading)
    if len(cells) != len(names):
        return line
    result = current[0] + is_shifted
    rest = [
        cell
        for index, (cell, name) in enumerate(zip(cells, names, strict=True))
        if cell and index not in (0, result) and recency(name) >= 0 and not re.fullmatch(NUMBER, cell)
    ]
    rest.sort(key=lambda cell: not re.fullmatch(f"(?i){UNIT}", cell))
    return "  ".join([cells[0], cells[result], *rest]) if re.search(r"\d", cells[result]) else cells[0]


def _with_empty_cells(line: str, heading: str) -> list[str]:
    """Place a row's cells by the bars between them, or else by the one heading that each stands under."""
    if "|" in line:
        return [cell.strip() for cell in line.strip().strip("|").split("|")]
    columns, cells = (list(re.finditer(r"\S+(?: \S+)*", text)) for text in (heading, line))
    under = [
        [index for index, name in enumerate(columns) if name.start() < cell.end() and cell.start() < name.end()]
        for cell in cells
    ]
    placed = {indices[0]: cell[0] for indices, cell in zip(under, cells, strict=True) if len(indices) == 1}
    is_row = len(placed) == len(cells) > 1 and 0 in placed and "\t" not in line
    return [placed.get(index, "") for index in range(len(columns))] if is_row else []
