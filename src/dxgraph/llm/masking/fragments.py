"""Finding what is left of an identifier that was recognised only in part.

No list of formats is complete, so here the test is the other way round. Whatever stands in one run with a masked
span is masked too, unless something accounts for it: a dictionary, a unit, a date, or a word whose value it is.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from dxgraph.inputs.labs.analytes import analyte_names
from dxgraph.llm.masking.fields import ADDRESS_FIELD, BIRTH_FIELD, ID_FIELD, PHONE_FIELD, UNIT, Span
from dxgraph.llm.masking.numbers import is_clinical_code
from dxgraph.llm.masking.vocabulary import look_up, word_lists

# `joined` is plainly part of its neighbour. `loose` is a rare word or a number that nothing explains. `ordinary` is a
# capitalised word, a particle or such a word's number. A `label` stays, and what is `accounted` for ends the run.
Kind = Literal["masked", "joined", "loose", "ordinary", "label", "accounted"]
Run = list[tuple[re.Match[str], Kind]]
LONGEST_RUN = 40  # tokens
RAREST_WORD = 200  # its frequency in the dictionary

_MASKED = "\0"
_TOKEN = re.compile(r"\x00+|[^\W_](?:[^\W_]|[-/:.'’&](?=[^\W_])|(?<=\d),(?=\d)){0,60}")
# One space, with the punctuation of an address or a number. A table's cells and a new sentence are further apart.
_WITHIN_RUN = re.compile(r"[-/:.'’_]?|(?:\.,|[),]{0,2}) (?:[-/] )?[(#+'’]?")
_LABEL = re.compile(rf"(?i:{ID_FIELD}|{PHONE_FIELD}|{ADDRESS_FIELD}|{BIRTH_FIELD}|birth|no|nr|id|ext\w*|[xmf]|\w/o)")
_INITIALS = re.compile(r"[A-Z](?:\.[A-Z]){0,3}")
# A dose, a decimal, a time, a year, an age with the sex, a tally, a category or a marker.
_VALUE = re.compile(
    r"\d{1,3}(?:[.,]\d{1,3}|(?:[.,]\d{1,3})?[a-z]{2,}\w*)|\d\d?[:.]\d\d(?::\d\d)?|(?:19|20)\d\d|"
    r"\d{1,3}(?i:y|y?/?[mf]|y/o)|\d\d?/\d\d?|[A-Za-z]{1,5}[/-]?\d{1,2}[A-Za-z]?"
)
_COUNTS = re.compile(r"[ -](?:[a-z]|(?:[MF]|Fr|(?i:years?|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)\b)")


def find_fragments(text: str, found: Sequence[Span]) -> Iterator[Span]:
    """Widen each span over the words and numbers that touch it, directly or through others, and are not clinical."""
    letters = list(text)
    for start, end, _ in found:
        letters[start:end] = _MASKED * (end - start)
    labels = {span.start: span.label for span in reversed(found)}
    for run in _runs("".join(letters)):
        masked = {token: labels.get(token.start(), "ID") for token, kind in run if kind == "masked"}
        for token in _fragments(run, set(masked.values())) if masked else ():
            owner = next((other for other in reversed(masked) if other.end() <= token.start()), next(iter(masked)))
            yield Span(min(owner.start(), token.start()), max(owner.end(), token.end()), masked[owner])


def _fragments(run: Run, labels: set[str]) -> Iterator[re.Match[str]]:
    """An address is made of ordinary words. Beside a name, a rare word has been judged, and a number may be an age."""
    hidden = [
        index
        for index, (token, kind) in enumerate(run)
        if kind in ("masked", "joined")
        or (kind == "loose" and (labels != {"NAME"} or re.search(r"\d{4}|[A-Z]\.", token[0])))
        or (kind == "ordinary" and "ADDRESS" in labels)
    ]
    yield from (token for token, kind in run[hidden[0] : hidden[-1] + 1] if kind not in ("masked", "label"))


def _runs(text: str) -> Iterator[Run]:
    run: Run = []
    word, end = "", 0
    kind: Kind = "accounted"
    for token in _TOKEN.finditer(text):
        gap = text[end : token.start()]
        is_shortened = gap == ". " and kind in ("loose", "ordinary", "label") and len(word) < 5
        is_near = bool(is_shortened or _WITHIN_RUN.fullmatch(gap))
        # "CRP 186" and "bed 11" are values, and so are the numbers that follow them.
        has_owner = is_near and not is_shortened and (gap[:1] != "," or word[:1].isdigit())
        kind = _kind_of(token, kind if has_owner else None)
        if not is_near or kind == "accounted" or len(run) > LONGEST_RUN:
            yield run
            run = []
        run += [(token, kind)] if kind != "accounted" else []
        word, end = token[0], token.end()
    yield run


def _kind_of(token: re.Match[str], previous: Kind | None) -> Kind:
    word, text = token[0], token.string
    before, after = text[max(0, token.start() - 2) : token.start()], text[token.end() : token.end() + 12]
    if word[0] == _MASKED:
        return "masked"
    if any(map(str.isdigit, word)):
        return _kind_of_number(word, before, after, previous)
    if _LABEL.fullmatch(word):
        return "label"
    if after[:1] == ":" or analyte_names().fullmatch(word) or (word.isupper() and re.match(r" \d", after)):
        return "accounted"
    kind = look_up(word)
    is_glued = (before == f"{_MASKED}-" or after[:2] == f"-{_MASKED}") and not kind.clinical
    is_suffix = before == f"{_MASKED} " and re.fullmatch(r"III?|[JS]n?r|[A-Z][a-z]{1,4}-[a-z]{2,4}", word)
    if word[0].isupper() and (is_glued or (is_suffix and not kind.clinical)):
        return "joined"
    if _INITIALS.fullmatch(word) and (word not in "AI" or after[:1] == "."):
        return "loose"
    if (
        word.lower() in word_lists()["particles"]
        or before == " '"
        or (len(word) < 4 and after[:1] == "." and not kind.frequency)
    ):
        return "ordinary"
    if kind.clinical or kind.never_name or not word[0].isupper():
        return "accounted"
    return "loose" if kind.frequency < RAREST_WORD and not (word.isupper() and len(word) < 6) else "ordinary"


def _kind_of_number(word: str, before: str, after: str, previous: Kind | None) -> Kind:
    is_code = is_clinical_code(word, ranges=False) and not re.fullmatch(r"\d+[a-f]|\d-\d\d?-\d\d?", word)
    is_age = len(word) == 2 and before[:1] in tuple(",(") and after[:1] != " "
    is_count = len(word) < 4 and _COUNTS.match(after) and before != f"{_MASKED} "
    if is_code or is_age or is_count or _VALUE.fullmatch(word) or re.match(rf"{UNIT}|[ -](?i:y(?:ea)?r|y/?o)", after):
        return "accounted"
    return previous if previous in ("accounted", "ordinary") and word[0] != "x" else "loose"
