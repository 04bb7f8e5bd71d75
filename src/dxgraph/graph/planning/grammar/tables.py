"""A table as the list that says the same: one entry for each criterion, grade, group or scored item."""

import re
from dataclasses import dataclass, field

from dxgraph.graph.planning.grammar.comparisons import are_bands
from dxgraph.graph.planning.grammar.drafts import EVERYONE
from dxgraph.graph.planning.grammar.groups import PERSON, Groups, is_time
from dxgraph.graph.planning.grammar.layout import Table
from dxgraph.graph.planning.grammar.phrases import unit_of
from dxgraph.graph.planning.grammar.rewording import clean
from dxgraph.graph.planning.grammar.tokens import Unexplained, has, has_limit, tokenise
from dxgraph.graph.planning.grammar.verdicts import GRADE, reading_of
from dxgraph.graph.planning.words import any_of

_ASIDE = any_of(
    r"sources?|references?(?! range| interval| limit| value)|ref|citations?|notes?|comments?|remarks?|evidence|year|n|"
    r"#|no\.?|"
    r"sensitivity|specificity|sd|mortality|survival|prevalence|actions?|management|treatment|advice|follow-up|"
    r"basis|rationale|why|mode|view|specimen|how|method|examples?|risk of|annual|recommend\w+|what to do|response|"
    r"outcome|"
    r"median|typical|next"
)
_GRADES = any_of(
    r"categor(?:y|ies)|grade|stage|class(?:ification)?|severity|interpretation|reading|phenotype|type|band|label|"
    r"degree|zone|tier|status|risk(?! factor)(?: group| level)?|diagnosis"
)
_GROUP_TITLE = any_of(r"(?:sub|patient )group|population|ethnic\w+|trimester|parity|setting|circumstances?|situation")
_WHOM = any_of(rf"{PERSON.pattern}|sex|gender|ages?|groups?|population|category|who|modality|method|band")
_POINTS = re.compile(r"(?:[\w-]+ )?(?:points?|score|pts|weight)(?: \w+){0,2}", re.IGNORECASE)
_SCORE = re.compile(r"(?:score )?([-+]?\d{1,2}(?:\.\d)?)(?: ?(?:points?|pts?))?(?: each)?", re.IGNORECASE)
_STATE = re.compile(
    r"(?:must be )?(?:present|absent|yes|no(?! \w)|positive(?! \w)|negative(?! \w)|required|any(?! \w))\b",
    re.IGNORECASE,
)
_NAMES_NOTHING = any_of(
    r"cut-? ?(?:off|point)s?|thresholds?|limits?|criteri(?:a|on)|values?|results?|requirements?|required|needed|"
    r"definition|defined|findings?|ranges?|levels?|abnormal|normal|reference|when|if|positive|counts?|met|diagnostic|"
    r"qualifying|qualifies|upper|lower|of|for|the|as|is|must|be|what|to|meet|condition|features?|interval|refer|at|"
    r"referral|description|details?|test|measure(?:ment)?|parameter|variable|item|component|scores?|applies|present|"
    r"triggers?|acceptable|standard|rule|answer|flag"
)
_THE_TOTAL = re.compile(r"(?i)(?:maximum|total)(?: possible)?(?: score| points| total)?")
_A_TIME = re.compile(r"(?i)tim(?:e|ing)(?: ?point| of \w+)?|sample")
_NAMES_THE_ROW = any_of(r"measure(?:ment)?|parameter|variable|analyte|quantity")
_OPERATOR_AT_END = re.compile(
    r"(?i)\b(?:(?:at|equal to|reaches) or |not? )?(?:above|below|over|under|at least|at most|up to|exceeds|"
    r"(?:more|less|greater|higher|lower) than(?: or equal to)?)$|[<>≥≤]$"
)
_EMPTY = re.compile(r"[\s—–-]*|n/?a|any", re.IGNORECASE)


@dataclass
class Entry:
    """One item of a list or row of a table."""

    text: str
    quote: str
    grade: str | None = None  # what its row calls those who meet it
    points: float | None = None
    weight: float | None = None
    marker: str = ""
    kind: str = ""  # what another column files it under
    children: list["Entry"] = field(default_factory=list)
    alternatives: list[str] = field(default_factory=list)  # a grade's further columns, joined as the prose says


def table_entries(table: Table, groups: Groups) -> list[Entry]:
    """Read a table that runs either way round, or raise Unexplained."""
    rows, quotes = [[clean(cell) for cell in row] for row in table.rows], list(table.lines)
    if not rows or len(rows[0]) < 2:
        return [Entry(row[0], quote) for row, quote in list(zip(rows, quotes, strict=True))[table.has_rule :]]
    if any(map(_is_limit, rows[0])) and not (table.has_rule and len(rows) > 1 and not _is_label(rows[0][0])):
        rows, quotes = [[""] * len(rows[0]), *rows], ["", *quotes]  # its first row is no header
    if len(rows) < 2:
        return []
    rows = _with_operators_joined(rows)
    if (
        len(rows[0]) == 2
        and [row[0] for row in rows[1:]] == [str(number) for number in range(1, len(rows))]
        and not _GRADES.search(rows[0][0])
        and not _POINTS.fullmatch(rows[0][0])
    ):
        return [Entry(row[1], quote, marker=row[0]) for row, quote in zip(rows[1:], quotes[1:], strict=True)]
    if _is_filed(rows):
        return [Entry(row[1], quote, kind=row[0]) for row, quote in zip(rows[1:], quotes[1:], strict=True)]
    if _is_side_by_side(rows):
        return [Entry(cell, table.text) for column in zip(*rows[1:], strict=True) for cell in column if cell]
    if all(_SCORE.fullmatch(cell) and not re.search(r"\d\d", cell) for cell in rows[0][1:]) and len(rows[0]) > 2:
        return _scored_by_column(rows, quotes)
    if all(unit_of(row[0]) for row in rows[1:]):  # the same limits in several units
        rows = [
            rows[0],
            [
                "Limit",
                *(
                    " ".join([f"{rows[1][at]} {rows[1][0]}", *(f"({row[at]} {row[0]})" for row in rows[2:])])
                    for at in range(1, len(rows[0]))
                ),
            ],
        ]
    rows = _with_points_for_yes(rows)
    is_one_row = len(rows) == 2 and len(rows[0]) > 2 and all(map(_is_limit, rows[1]))
    if is_one_row or all(map(GRADE.fullmatch, rows[0])):  # it has no first column of names
        rows = [["", *row] for row in rows]
    if _runs_sideways(rows, groups):
        if (
            sum(bool(reading_of(cell)) for cell in rows[0][1:])
            and not _GRADES.search(rows[0][0])
            and _has_readings(rows[0])
        ):
            return _read_by_column(rows, quotes, groups)
        rows, quotes = [list(column) for column in zip(*rows, strict=True)], [table.text] * len(rows[0])
    return _Columns(rows, groups).entries(quotes[1:])


def _with_operators_joined(rows: list[list[str]]) -> list[list[str]]:
    """Join a column of words such as "at or above" to the numbers after it."""
    for at in range(len(rows[0]) - 1):
        if all(_OPERATOR_AT_END.fullmatch(row[at]) for row in rows[1:]):
            joined = [[*row[:at], f"{row[at]} {row[at + 1]}", *row[at + 2 :]] for row in rows[1:]]
            return [[*rows[0][:at], *rows[0][at + 1 :]], *joined]
    return rows


def _with_points_for_yes(rows: list[list[str]]) -> list[list[str]]:
    """Make one column of points of the columns "No" and "Yes", if no answer of no scores."""
    titles = [title.lower() for title in rows[0][1:]]
    if sorted(titles) not in (["absent", "present"], ["no", "yes"]):
        return rows
    no, yes = (1, 2) if titles[0] in ("absent", "no") else (2, 1)
    if any(row[no] != "0" for row in rows[1:]):
        return rows
    return [[rows[0][0], "Points"], *([row[0], row[yes]] for row in rows[1:])]


def _is_filed(rows: list[list[str]]) -> bool:
    """Whether the first of two columns only sorts the criteria of the second, as "History" and "Examination" do."""
    if len(rows[0]) != 2 or any(
        has(tokenise(row[1])[:1], "limit", "number") or _STATE.match(row[1]) for row in rows[1:]
    ):
        return False
    kinds = [row[0] for row in rows[1:]]
    is_verdict = any(_is_label(kind) or _is_limit(kind) or PERSON.search(kind) for kind in kinds)
    is_verdict = is_verdict or bool(_POINTS.fullmatch(rows[0][0]))
    return 1 < len(set(kinds)) < len(kinds) and all(kinds) and not is_verdict and not _GRADES.search(rows[0][0])


def _is_side_by_side(rows: list[list[str]]) -> bool:
    """Whether each column is a list of its own, as under "Signs" and "Measurements"."""
    cells = [tokenise(cell) for row in rows[1:] for cell in row]
    are_plural = all(re.search(r"(?:[^s]s|criteria)$", title) and not _ASIDE.search(title) for title in rows[0])
    is_one_row = len(rows) == 2 and len(rows[0]) > 2 and not any(map(_is_label, rows[0]))
    is_one_row = is_one_row and sum(map(_is_limit, rows[1])) > 1
    return (
        (are_plural or is_one_row)
        and not any(has(cell[:1], "limit", "number") for cell in cells)
        and not _POINTS.fullmatch(rows[0][-1])
    )


def _is_limit(cell: str) -> bool:
    """Whether a cell holds a limit. In "rise over two days" the time only says how it is measured."""
    tokens = tokenise(cell)
    return has_limit(
        [token for at, token in enumerate(tokens) if not (at > 1 and token.word.startswith("over ") and is_time(token))]
    )


def _is_value(cell: str) -> bool:
    tokens = tokenise(cell)
    return _is_limit(cell) or (has(tokens[:1], "number") and not has(tokens[1:2], "word")) or bool(_STATE.match(cell))


def _is_scale(cells: list[str]) -> bool:
    """Whether the cells are bands of one quantity, each beginning where another ends."""
    tokens = [tokenise(cell) for cell in cells]
    return all(len(cell) == 1 for cell in tokens) and are_bands([cell[0].bounds for cell in tokens])


def _is_label(cell: str) -> bool:
    return bool(GRADE.match(cell)) or (
        bool(reading_of(cell)) and len(cell.split()) <= 2 and not re.match("(?i)sign|su[fp]", cell)
    )


def _has_readings(header: list[str]) -> bool:
    return any(re.match(r"(?i)abnormal", cell) for cell in header) or any("," in cell for cell in header)


def _runs_sideways(rows: list[list[str]], groups: Groups) -> bool:
    """Whether each column, and not each row, is one grade, group or criterion."""
    header, first = [cell for cell in rows[0][1:] if not _ASIDE.match(cell)], [row[0] for row in rows[1:]]
    if len(header) < 2:
        return False
    labels = [cell for cell in header if _is_label(cell) or re.search(r"(?i)\b(?:ab)?normal\b", cell)]
    is_scored = _POINTS.fullmatch(first[-1]) and all(_SCORE.fullmatch(cell) for cell in rows[-1][1:])
    is_one_row = (
        len(rows) == 2
        and all(map(_is_value, rows[1][1:]))
        and not any(groups.read_text(_NAMES_NOTHING.sub("", title)) for title in header)
    )
    if (
        len(labels) * 2 > len(header)
        or is_scored
        or all(map(_is_value, header))
        or (is_one_row and not _is_value(first[0]))
    ):
        return True
    if any(map(_is_label, first)) or any(groups.read_text(cell) is not None for cell in header):
        return False
    is_value = [{_is_value(cell) for cell in row[1:]} for row in rows[1:]]
    is_scale = len(header) > 2 and len(first) < 4 and any(all(map(_is_limit, row[1:])) for row in rows[1:])
    has_names = {False} in is_value or not _NAMES_NOTHING.sub("", "".join(first)).strip()
    is_titled = _GRADES.search(rows[0][0]) and len(first) < len(header)
    return is_scale or (
        {True} in is_value and all(len(kinds) == 1 for kinds in is_value) and bool(has_names or is_titled)
    )


def _scored_by_column(rows: list[list[str]], quotes: list[str]) -> list[Entry]:
    points = [float(match[1]) for cell in rows[0][1:] if (match := _SCORE.fullmatch(cell))]
    return [
        Entry(_criterion(row[0], cell), quote, points=score)
        for row, quote in zip(rows[1:], quotes[1:], strict=True)
        for cell, score in zip(row[1:], points, strict=True)
        if score and not _EMPTY.fullmatch(cell)
    ]


def _read_by_column(rows: list[list[str]], quotes: list[str], groups: Groups) -> list[Entry]:
    """Rows of quantities under columns such as "Normal" and "Abnormal"."""
    entries = []
    for row, quote in zip(rows[1:], quotes[1:], strict=True):
        for title, cell in zip(rows[0][1:], row[1:], strict=True):
            if _is_value(cell) and not _ASIDE.match(title):
                group = next((part for part in title.split(",") if groups.read(tokenise(part)) is not None), "")
                text = _criterion(row[0], _with_operator(title, cell), group)
                entries.append(Entry(text, quote, grade=_OPERATOR_AT_END.sub("", title.replace(group, "")).strip(", ")))
    return entries


def _with_operator(title: str, cell: str) -> str:
    operator = _OPERATOR_AT_END.search(re.sub(r" ?\([^()]*\)", "", title))
    return f"{operator[0]} {cell}" if operator and not _is_limit(cell) else cell


def _criterion(name: str, cell: str, group: str = "") -> str:
    text = f"{name}: {cell}" if name and cell else name or cell
    return f"for {group}: {text}" if group else text


class _Columns:
    """A table in which each row is one entry."""

    def __init__(self, rows: list[list[str]], groups: Groups) -> None:
        self.header, self.rows, self.groups = rows[0], rows[1:], groups
        filled = [row for row in self.rows if any(row[1:])] or self.rows
        self.cells = [[row[at] for row in filled if row[at]] for at in range(len(self.header))]
        used = [at for at, title in enumerate(self.header) if self.cells[at] and not (at and _ASIDE.search(title))]
        if not any(map(_is_limit, (cell for at in used for cell in self.cells[at]))) and not any(
            _POINTS.fullmatch(title) for title in self.header
        ):
            used = sorted({*used, *(at for at, cells in enumerate(self.cells) if any(map(_is_limit, cells)))})
        used = [
            at
            for at in used
            if not (
                at == 0
                and re.fullmatch(r"#|no\.?|", self.header[0], re.I)
                and self._all(at, str.isdigit)
                and len(used) > 2
            )
        ]
        self.points = next(
            (at for at in used if _POINTS.fullmatch(self.header[at]) and self._all(at, _SCORE.fullmatch)), None
        )
        used = [at for at in used if at != self.points]
        self.grade = None if self.points is not None else next((at for at in used if self._is_grade(at, used)), None)
        used = [at for at in used if at != self.grade]
        self.by_group = [at for at in used[:-1] if self._is_group(at)]
        used = [at for at in used if at not in self.by_group]
        self.values = [at for at in used if self._most(at, _is_value)]
        if self.grade is not None:
            self.values = [at for at in self.values if self._most(at, _is_limit)] or used[:1]
        names = [at for at in used if at not in self.values]
        before = [at for at in names if not self.values or at < self.values[0]]
        if not self.values and names:  # the criteria are written out in one column
            written = [at for at in names if any(map(_is_limit, self.cells[at]))]
            self.values = (
                written[-1:] or before[-1:] if len(before) < 2 or written or self.points is not None else before[:1]
            )
            before = [at for at in before if at < self.values[0] and written]
        before = [at for at in before if _NAMES_THE_ROW.fullmatch(self.header[at])][-1:] or before
        self.name = before[-1] if before and (self.grade is None or not self.header[self.values[0]]) else None
        self.unit = next((at for at in names if re.fullmatch(r"(?i)units?", self.header[at])), None)
        if self.name == self.unit:
            self.name = before[-2] if len(before) > 1 and self.unit is not None else None

    def _all(self, at: int, test: object) -> bool:
        return all(map(test, self.cells[at]))  # type: ignore[call-overload]

    def _most(self, at: int, test: object) -> bool:
        return sum(map(bool, map(test, self.cells[at]))) * 2 > len(self.cells[at])  # type: ignore[call-overload]

    def _is_grade(self, at: int, used: list[int]) -> bool:
        if (self._most(at, _is_value) and not self._most(at, _is_label) and not self._all(at, str.isdigit)) or len(
            used
        ) < 2:
            return False
        is_distinct = len(set(self.cells[at])) == len(self.cells[at])
        is_titled = _GRADES.search(self.header[at]) and is_distinct and not self._is_group(at)
        others = [other for other in used if other != at]
        is_named = not self._is_group(at) and not self._most(at, _is_value)
        has_names = any(not self._most(other, _is_value) and other > at for other in others[:1])
        return (
            self._most(at, _is_label)
            or (len(others) == 1 and is_distinct and is_named and _is_scale(self.cells[others[0]]))
            or self._all(at, lambda cell: cell.lower() == "refer")
            or bool(is_titled and not has_names)
        )

    def _is_group(self, at: int) -> bool:
        return self._all(at, lambda cell: self.groups.read(tokenise(self._group(at, cell))) is not None)

    def _group(self, at: int, cell: str) -> str:
        title = self.header[at]
        title = re.sub(r"(?i)^(?:(?:if|when) )?(?:the )?(?:\w+'s )?| is$", "", title)
        if re.match(r"(?i)age\b", title) and _is_limit(cell) and not re.match(r"(?i)age", cell):
            unit = re.search(r"\((hours|days|weeks|months)\)", title)
            return "age " + (re.sub(r"(\d)(?!.*\d)(?! ?[hdwmy])", rf"\1 {unit[1]}", cell) if unit else cell)
        if re.match(r"(?i)aged?\b", cell) and self.groups.read_text(cell) is not None:
            return cell
        is_bare = all(has(tokenise(value)[:1], "number") for value in self.cells[-1]) or _is_scale(self.cells[at])
        is_bare = is_bare and sum(self._most(other, _is_value) for other in range(len(self.header))) > 1
        if at == 0 and is_bare and _is_value(cell) and title and self.points is None and self.grade is None:
            return f"patients with {title} {cell}"  # bands of one quantity, each with its limit for another
        if at == 0 and any(re.match(r"(?i)with(?:out)? ", other) for other in self.header[1:]):
            return f"patients who are {cell}" if self.groups.read_text(cell) is None else cell
        if re.match(r"(?i)with(?:out)? ", cell):
            return f"patients {cell}"
        has_others = any(re.match(r"(?i)(?:every|any)\w+ else|(?:all|any) other", own) for own in self.cells[at])
        is_described = (PERSON.fullmatch(title) or _GROUP_TITLE.search(title) or has_others) and not _is_value(cell)
        is_described = is_described and not re.search(r"(?i)\b(?:result|parameter|measure\w*|variable)\b", title)
        if is_described and self.groups.read_text(cell) is None:
            return f"patients with {cell.replace(', or ', ' or ') if ' or ' in cell else cell.replace(', ', ' and ')}"
        return cell

    def entries(self, quotes: list[str]) -> list[Entry]:
        entries: list[Entry] = []
        name = band = ""
        for row, quote in zip(self.rows, quotes, strict=True):
            if self.points is not None and _THE_TOTAL.fullmatch(row[self.points == 0]):
                continue
            if not any(row[1:]):
                band = row[0] if self.groups.read(tokenise(row[0])) is not None else ""
                continue
            name = "" if self.name is None else row[self.name] or name
            name = re.sub(r", (\S+)$", lambda last: f" ({last[1]})" if unit_of(last[1]) else last[0], name)
            titled = f"{name} ({row[self.unit]})" if self.unit is not None and unit_of(row[self.unit]) else name
            whom = [self._group(at, row[at]) for at in self.by_group if row[at]]
            whom = [
                group
                for group in [band, *whom]
                if (group and self.groups.read(tokenise(group)) != EVERYONE) or (group and len(whom) == 1)
            ]
            texts = self._cells(row, titled)
            for group in reversed(whom):
                texts = [_criterion("", text, group) for text in texts]
            if not texts:
                continue
            letter = re.match(r"([A-E])(?:[.):]|$)", row[0])
            entry = Entry(texts[0].removeprefix(f"{letter[0]} " if letter else ""), quote, alternatives=texts[1:])
            entry.marker = letter[1] if letter else ""
            if self.points is not None:
                score = _SCORE.fullmatch(row[self.points])
                if score is None:
                    raise Unexplained(f"the row “{quote}” has no points")
                is_weight = "weight" in self.header[self.points].lower()
                entry.weight, entry.points = (float(score[1]), None) if is_weight else (None, float(score[1]))
            entry.grade = self._grade_of(row)
            entries.append(entry)
        return entries

    def _grade_of(self, row: list[str]) -> str | None:
        if self.grade is None:
            titles = [self.header[at] for at in self.values] + [self.header[0]]
            return "normal" if any(re.search(r"(?i)\b(?:normal|reference)\b", title) for title in titles) else None
        return row[self.grade]

    def _cells(self, row: list[str], name: str) -> list[str]:
        """One text for each quantity of the row. Columns for men and women make one."""
        texts: dict[str, list[str]] = {}
        for at in self.values:
            if _EMPTY.fullmatch(row[at]):
                continue
            title = self.header[at]
            parts = [part.strip(" )") for part in re.split(r"[,(:]| (?:in|for) ", title)]
            group = next((part for part in parts if part and self.groups.read(tokenise(part)) is not None), "")
            if not group and re.match(r"(?i)with(?:out)? ", title):
                title = group = f"patients {title}"
            is_age = re.match(r"(?i)age\b", title) and not _is_limit(title)
            group = "" if is_age else group
            own = title.replace(group, "") if group else title
            unit = next((part for part in parts if part and unit_of(part)), None)
            own = re.sub(r"(?i)^.*\b(?:if|when) (?:the )?| (?:is|are|of)$", "", own)
            own = own.replace(f", {unit}", f" ({unit})") if unit else own
            own = _OPERATOR_AT_END.sub("", re.sub(r"\([ ,]*\)| (?:in|for) *$", "", own)).strip(" ,:")
            own = re.sub(r"(?i) (?:is|are) \w+$|^(?:upper|lower) (?:\w+ )?limit (?:of normal )?(?:of|for) ", "", own)
            bare = re.sub(r"\(.*?\)|,.*", "", own).strip()
            if not _NAMES_NOTHING.sub("", bare).strip(" -/") or (name and self.grade is None) or not _is_value(row[at]):
                is_titled = (
                    self.by_group[:1] == [0] and not _WHOM.search(self.header[0]) and self.groups.read_text(row[0])
                )
                has_name = _NAMES_NOTHING.sub("", re.sub(r"\(.*", "", self.header[0])).strip()
                unit = unit or next(filter(unit_of, re.findall(r"\((.+)\)", self.header[0])), None)
                measured = _NAMES_NOTHING.sub("", bare).strip(" -/")
                is_timed = name and measured and self.name is not None and _A_TIME.fullmatch(self.header[self.name])
                timed = re.sub(r"^(\d+) (hour|minute)s?$", r"\1-\2", name)
                own = (f"{timed} {measured.lower()}" if is_timed else name) or (
                    self.header[0] if is_titled and has_name else ""
                )
                own = f"{own} ({unit})" if unit and own else own
            else:
                own = re.sub(
                    r"(?i) (?:(?:reference|normal|upper|lower) )*(?:threshold|cut-?off|limit|range|"
                    r"(?<=reference )interval)s?\b|^(?:ab)?normal ",
                    "",
                    own,
                )
            cell = _with_operator(title, row[at])
            if re.search(r"(?i)\b(?:upper|lower) (?:\w+ )?limit", title) and not _is_limit(cell):
                cell = f"{'≤' if 'upper' in title.lower() else '≥'} {cell}"
            cell = f"{cell} {unit}" if unit and not own and re.search(r"\d$", cell) else cell
            texts.setdefault(own if group else f"{own}\0{at}", []).append(f"{cell} in {group}" if group else cell)
        units = [re.fullmatch(r"(.+) \((.+)\)\0\d+", own) for own in texts]
        if len(units) == 2 and units[0] and units[1] and units[0][1] == units[1][1]:  # one limit in two units
            (first,), (second,) = texts.values()
            return [_criterion(units[0][1], f"{first} {units[0][2]} ({second} {units[1][2]})")]
        return [_criterion(own.partition("\0")[0], "; ".join(cells)) for own, cells in texts.items()]
