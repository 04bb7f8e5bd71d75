"""The labels under which forms and tables give identifiers, and the table cells that stand under them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dxgraph.llm.masking.vocabulary import any_word


class Span(NamedTuple):
    start: int
    end: int
    label: str


_GAP = r"[ \t]{0,20}"
# A colon, or the bar or tab of a table, with any Markdown stress around it. A form may put the value on the next line.
FIELD_IS = rf"[*_\"]{{0,2}}{_GAP}(?:[:=|\t][*_]{{0,2}}|:[*_]{{0,2}}{_GAP}\r?\n(?![^\n]{{0,40}}:)){_GAP}\"?"
# What else may join a label to its value: a format in brackets, leader dots, "is".
FIELD_LINK = (
    rf"(?: ?\([A-Za-z/. -]{{1,12}}\))?"
    rf"(?:[.#]?{FIELD_IS}|[ .#,;(–-]{{1,20}}(?:(?:is|was|on|of|le|am|el|em|il|op)[ \t])?)"
)
# A number with one of these after it is a result or a dose.
UNIT = r" ?(?:%|(?i:/ ?(?:cu|mm)|/?[mµuncdkp]?(?:g|l|m|mol|iu|u|gy|bq)|units?|cells|copies|kcal|per|x ?10)(?![a-zß-ÿ]))"

NAME_FIELD = (
    r"(?:patient|pt\.?|full|first|last|family|given|middle|maiden|preferred)(?:'s)?[ _]?names?|"
    rf"name of (?:the )?patient|surname|forenames?|{any_word('foreign_name_labels')}"
)
BIRTH_FIELD = (
    rf"{any_word('foreign_birth_labels')}\b|d[./]?o[./]?b\.?|(?:date|time)[ _]of[ _]birth|birth[ _]?da(?:te|y)"
)
ID_FIELD = (
    rf"{any_word('id_labels')}|med(?:ical|\.)? rec(?:ord)?|[a-z]{{0,12}}[ _]id|[a-z]{{1,2}}(?:mrn|hid|urn)(?<!turn|"
    rf"burn)|hid|"
    rf"(?:patient|case|subject)id|"
    rf"{any_word('numbered_things')}\.?[ _]?(?:number|num|no\b\.?|#|ref|code)"
)
PHONE_FIELD = rf"{any_word('phone_labels')}(?: (?:number|no|on))?"
ADDRESS_FIELD = (
    r"add?resse?|addr\.?|residence|native place|place of birth|town|city|village|post(?:al)? ?code|zip(?: code)?|"
    + any_word("foreign_address_labels")
)

_COLUMNS = {
    label: re.compile(heading, re.IGNORECASE)
    for label, heading in (
        ("NAME", f"{NAME_FIELD}|patient|name"),
        ("DOB", BIRTH_FIELD),
        ("ID", rf"(?!ref$)(?:{ID_FIELD})"),
        ("PHONE", PHONE_FIELD),
        ("ADDRESS", ADDRESS_FIELD),
    )
}
_CELLS = {sign: re.compile(rf'(?:^|(?<=[{sign}]))(?:"[^"]{{0,200}}"|[^{sign}]*)') for sign in "\t|;,"}


def find_secrets(text: str, label: str, patterns: Iterable[str]) -> list[Span]:
    """Find the group `secret` of each pattern's matches. No pattern may backtrack without bound."""
    matches = (match for pattern in patterns for match in re.finditer(pattern, text, re.MULTILINE))
    return [Span(*match.span("secret"), label) for match in matches]


def find_table_cells(text: str) -> Iterator[Span]:
    """Find each cell under a heading such as "MRN"."""
    sign, labels = ",", list[str | None]()
    for line in re.finditer(r"[^\r\n]+", text):
        cells = list(_CELLS[sign].finditer(line[0]))
        if len(cells) == len(labels):
            for label, cell in zip(labels, cells, strict=True):
                if label and cell[0].strip(" :-"):
                    yield Span(line.start() + cell.start(), line.start() + cell.end(), label)
        else:
            sign = max(_CELLS, key=line[0].count)
            labels = _column_labels([cell.strip(' "*') for cell in _CELLS[sign].findall(line[0])])


def _column_labels(headings: list[str]) -> list[str | None]:
    """Empty unless this is the head of a table with a column of identifiers."""
    labels = [next((label for label, name in _COLUMNS.items() if name.fullmatch(cell)), None) for cell in headings]
    # "Name" alone may head the tests. Two cells, or a number, make it a field and its value.
    is_personal = any(label and cell.casefold() != "name" for label, cell in zip(labels, headings, strict=True))
    is_head = sum(map(bool, headings)) > 2 and not any(re.search(r"^\d|\d{4}", cell) for cell in headings)
    return labels if is_personal and is_head else []
