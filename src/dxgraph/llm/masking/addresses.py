"""Finding postal addresses and the names of hospitals and homes."""

import re

from dxgraph.llm.masking.fields import ADDRESS_FIELD, FIELD_IS, UNIT, Span, find_secrets
from dxgraph.llm.masking.vocabulary import any_word, look_up

ADDRESS_PARTS = 5

_WORD_START = r"(?<![\w'’-])"
_PLACE_WORD = r"(?!(?:Of|At|In|To|From|Dear|Mrs?|Ms|Dr|[A-Z]{2,5} \d{1,3})\b)[^\W\d_a-z](?:[^\W\d_]|['’-]){1,30}"
_PLACE = rf"(?:Co\. |St\.? )?{_PLACE_WORD}(?: (?:(?:on|upon|le|under|de|y) )?{_PLACE_WORD}){{0,3}}(?![\w:])"
_FLAT = (
    r"(?i:flat|apt\.?|apartment|suite|unit|plot|room|door|shop|lot|house) ?(?:No\.? ?|#)?"
    r"(?:\d{1,4}[A-Z]?(?:[-/]\d{1,4})?|[A-Z]-?\d{0,4})\b"
)
_HOUSE = r"(?:(?:H\. ?)?No\. ?|#)?(?:[A-Z]{1,2}[-/]?)?\d{1,5}[A-Za-z]?(?:[-/]\d{0,4}[A-Za-z]?){0,3}"
_STREET_WORD = rf"{_PLACE_WORD}|St\.|[NSEW]\.?|\d{{1,3}}(?:st|nd|rd|th)"
_STREET = "|".join(
    (
        rf"(?:{_FLAT},? (?:{_PLACE}, )?)?(?<!\w)(?<!\d\.)\d{{1,5}}[A-Za-z]?(?:[-/]\d{{1,4}})?,? "
        rf"(?:(?:{_STREET_WORD}) ){{1,4}}(?:(?=[A-Z])(?i:{any_word('streets')})|Ct|Dr(?=,)|Pl)\b"
        rf"(?: (?:[NS][EW]?|[EW])\b)?(?:\.?,? (?:{_FLAT}|#\d{{1,5}}))?",
        r"(?i:p\.?o\.? box) \d{1,6}",
        rf"\b\d{{1,5}},? (?i:rue|chemin|allée|calle|avenida) (?:[a-z]{{2,3}}[ '’]){{0,2}}{_PLACE}",
        rf"(?:\b[A-ZÄÖÜ][\w-]{{2,30}}(?:stra(?:ß|ss)e|str\.|weg|platz|gasse|straat|laan)|\b(?:Via|Calle) {_PLACE}),? "
        rf"\d{{1,4}}[a-z]?\b(?:, \d{{4,5}} {_PLACE})?",
        rf"\b(?:(?=[A-Z])(?i:{any_word('street_prefixes')})\.?|ul\.|al\.) (?:d[aeo][ls]? )?{_PLACE},? "
        rf"\d{{1,5}}[a-z]?(?:/\d{{1,4}})?(?![\w.]\d|{UNIT})(?=[,.;\r\n]|$)(?:, \d[\d -]{{2,8}} {_PLACE})?",
        # Without capitals, only the words that no finding uses: "3 nodes close to" is no street.
        r"\b\d{1,4}[a-z]? (?:[a-z]{3,20} ){1,2}(?:road|rd|street|avenue|ave|lane|crescent|(?:close|way|drive)(?=,))\b"
        r"(?:,? [a-z]{3,20}(?= [a-z]{1,2}\d| \d{4,6}\b))?",
    )
)
# Each leaves out what looks like a stage, a drug or a tumour marker: "T4 5FU", "CA 12500".
_POSTCODES = (
    r"[A-Z]{1,2}\d[A-Z\d]? ?(?!5FU)\d[ABD-HJLNP-UW-Z]{2}",  # United Kingdom
    r"(?![tnl]\d )[a-z]{1,2}\d\d? (?!5fu)\d[abd-hjlnp-uw-z]{2}(?<!1st|2nd|3rd|.th|.hr|.wk|.yr)",
    r"(?![TN]\d)[ACDEFHKPRTV-Y]\d[\dW] (?=\w{0,3}[A-Z])(?=\w{0,3}\d)[\dACDEFHKNPRTV-Y]{4}",  # Ireland
    r"(?![TN]\d[A-D] ?\d)[A-Z]\d[A-Z] \d[A-Z]\d",  # Canada
    r"(?:NSW|VIC|QLD|TAS|ACT|WA|SA|NT),? {1,2}\d{4}",  # Australia
    r"(?:(?<=[a-z, ] )(?!CA)[A-Z]{2},? {1,2}\d|(?<=, )CA 9)\d{4}(?:-\d{4})?",  # United States
)
_POSTCODE = rf"(?<![\w/-])(?:{'|'.join(_POSTCODES)})(?![\w/]|{UNIT})"
_NEXT_PART = r"(?:\.?,[ \t]{0,3}(?:\r?\n[ \t]{0,40})?|[ \t]{0,3}\r?\n[ \t]{0,40}| {1,2})"
_TOWN = rf"(?:, {_PLACE}){{1,4}}"
_BUILDING = (
    rf"{any_word('buildings')}|hospital(?! course| stay| admission)|"
    r"(?:medical|health) (?:cent(?:re|er)|practice)|(?:nursing|care) home"
)
_FIELD_ENDS = r" {3}|\. [A-Z][a-z]+ [a-z]|[,.;]? [A-Z][\w.]{1,15}:"

_ADDRESSES = [
    rf"(?<![Ee]mail )\b(?i:{ADDRESS_FIELD}){FIELD_IS}(?P<secret>(?:(?!{_FIELD_ENDS})[^\r\n|\t\"]){{3,160}})",
    rf"(?P<secret>(?:{_STREET})(?:(?:{_NEXT_PART}{_PLACE}){{0,4}}{_NEXT_PART}{_POSTCODE}|{_TOWN})?)",
    rf"(?P<secret>(?:{_WORD_START}{_PLACE}(?:, ?| {{1,2}})){{0,3}}{_POSTCODE})",
    rf"{_WORD_START}(?P<secret>(?:St\.? )?(?:{_PLACE_WORD} ){{1,3}}(?=[A-Z])(?i:{_BUILDING})\b"
    rf"(?! ?(?i:n[ou]|#|id\b|:))(?:{_TOWN})?)",
    rf"{_WORD_START}(?P<secret>{_PLACE}, {_PLACE}[ ,-]{{1,3}}[1-8]\d\d ?\d{{3}})(?<!000)(?!\w|{UNIT})",  # India
    rf"\b(?P<secret>{_FLAT}, {_PLACE}, {_PLACE})",
    rf"\b(?i:(?:lives|living|resides|resident) (?:alone )?(?:in|at|near|of)) (?P<secret>{_PLACE})",
]
_PART_BEFORE = re.compile(
    rf"(?<![\w.'’/-])(?:{_FLAT},? |(?:Door|Room) (?:No )?|{_HOUSE}(?:,? |/)|{_PLACE_WORD}(?: {_PLACE_WORD}){{0,3}}, )\Z"
)
_LINE_BEFORE = re.compile(rf"(?:\A|(?<=\n))[ \t]{{0,40}}(?:{_HOUSE},? )?{_PLACE},?[ \t]{{0,3}}\r?\n[ \t]{{0,40}}\Z")
_PART_AFTER = re.compile(
    rf",? {_PLACE}|[ ,-]{{1,3}}(?!(?:19|20)\d\d\b)(?:\d{{3}} \d{{3}}|\d{{4,6}})(?![\w/]|[ .-]\d|{UNIT})"
)


def find_addresses(text: str) -> list[Span]:
    """Find at least a part of each address. Spans may overlap."""
    return find_secrets(text, "ADDRESS", _ADDRESSES)


def whole_address(text: str, span: Span) -> Span:
    """Widen part of an address over the numbers and capitalised phrases that commas or line breaks join to it."""
    start, end = span.start, span.end
    for _ in range(ADDRESS_PARTS):
        earliest = max(0, start - 120)
        before = _PART_BEFORE.search(text, earliest, start) or _LINE_BEFORE.search(text, earliest, start)
        if before and _could_be_address(before[0]):
            start = before.start()
        after = _PART_AFTER.match(text, end)
        if after and _could_be_address(after[0]):
            end = after.end()
    return Span(start, end, span.label)


def _could_be_address(part: str) -> bool:
    is_house = re.fullmatch(r"\s*The(?: [A-Z]\w+){1,2},?\s*", part)  # as "The Old Forge" is
    kinds = map(look_up, re.findall(r"\b(?!No\. ?\d)[^\W\d]{2,}", "" if is_house else part))
    is_stage = re.search(r"\b[TNMRG]\d[a-d]?\b", part)
    return not is_stage and not any(kind.never_name or (kind.clinical and not kind.listed_name) for kind in kinds)
