"""The numbers in a sentence, with their operators and units: "0.7 or more", "does not exceed 21 mmHg", "52 to 72%"."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from dxgraph.core.limits import OPPOSITE
from dxgraph.core.units import convert, is_unit
from dxgraph.graph.planning.words import NUMBER_WORDS

TIMES_LIMIT = "×ULN"


@dataclass(frozen=True)
class Bounds:
    """One (operator, number), or two for a range. A bare number has the operator ""."""

    ends: tuple[tuple[str, float], ...]
    unit: str | None = None
    outside: bool = False
    restated: tuple["Bounds", ...] = ()  # the same in other units
    points_to: str = ""  # the operator of "above the threshold", whose number stands elsewhere

    @property
    def is_bare(self) -> bool:
        return len(self.ends) == 1 and not self.ends[0][0]

    def exactly(self) -> "Bounds":
        """Return a bare number as the range that holds only itself."""
        return replace(self, ends=((">=", self.ends[0][1]), ("<=", self.ends[0][1])))

    def with_operator(self, operator: str) -> "Bounds":
        restated = tuple(other.with_operator(operator) for other in self.restated)
        return replace(self, ends=((operator, self.ends[0][1]),), restated=restated)


@dataclass(frozen=True)
class Found:
    start: int
    end: int
    bounds: Bounds


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_DIGITS = r"(?:[0-9]{1,9}(?:\.[0-9]{1,9})?|\.[0-9]{1,9})(?![0-9]|\.[0-9])"
_SPELT = rf"(?:{'|'.join(NUMBER_WORDS)}|twice)(?![\w-]| or both)"
_NUMBER = _pattern(rf"(?<![\w.^/])(?<!\w-)(?<!\d:)(?:(?:(?<![\d%)])[-+]|minus )?{_DIGITS}|{_SPELT})")
_UPPER_END = rf"(?P<high>[-+]?{_DIGITS}|{_SPELT})"
_RANGE = _pattern(rf"(?: ?- ?| — | to | through | up to(?: and including)? ){_UPPER_END}")
_RANGE_AFTER_BETWEEN = _pattern(rf" and {_UPPER_END}")
_OR_THE_NEXT = _pattern(rf" or {_UPPER_END}")
_A_SCORE = _pattern(r"\b(?:scor(?:es?|ing)|totals?|sum|tally|count|with|at|stage|grade|class)(?: of| is|:)? $")
_IN_A_NAME = _pattern(r"-[a-z]|[a-z]|[/:][0-9]|-[0-9]+ rule")  # 2-hour, 3D, 140/90

_MORE = (
    r"(?:greater|more|higher|larger|bigger|thicker|wider|longer|older|faster|heavier|deeper|taller|later|warmer|"
    r"hotter|stiffer|denser|steeper|broader|stronger|louder|brighter|quicker|further|farther)"
)
_LESS = (
    r"(?:less|lower|smaller|thinner|narrower|fewer|shorter|younger|slower|lighter|earlier|colder|shallower|weaker|"
    r"flatter|cooler|softer|closer|nearer)"
)
_UP = (
    rf"(?:{_MORE} than|less negative than|more positive than|north of|above|over|exceed(?:s|ed|ing)?|in excess of|"
    rf"(?<=born )after|surpass(?:es|ing)?|beyond|tops|passes|(?:(?<=s )|(?<=ed )|(?<=en )|(?<=gone ))(?<!his )past)"
)
_DOWN = (
    rf"(?:{_LESS} than|more negative than|below|under|beneath|short of|(?<=born )before|(?<=birth )before|"
    r"(?<=onset )before|^before|before (?:the )?age(?: of)?)"
)
_EQUAL = r"(?:equal(?:s|l?ing)?(?: to)?|at|of|to|reach(?:es|ed|ing)?|meet(?:s|ing)?)"
_BEFORE = {
    ">=": rf"≥|{_UP} or {_EQUAL}|{_EQUAL},? or (?:is |rises |goes )?{_UP},?|at least|"
    r"as (?:high|much) as|(?:a )?minimum of|upwards of|"
    r"reach(?:es|ed|ing)?|attains?|hits|(?:starts|begins) at",
    "<=": rf"≤|{_DOWN} or {_EQUAL}|{_EQUAL},? or (?:is |falls |drops )?{_DOWN},?|at most|"
    r"as (?:low|little) as|up to(?: and including)?|"
    r"a maximum of|(?<=\bis )within",
    ">": rf">|{_UP}",
    "<": rf"<|{_DOWN}",
}
_NEGATION = (
    r"(?:(?:\b(?:do|does|did|must|should|may|has|have) )?\b(?:not|no|never|cannot)|\b\w+n't|"
    r"\bfail(?:s|ed|ing|ure)? to) (?:(?:be|go|rise|risen|fall|fallen|drop|get|lie|normally|usually|measure|yet) ){0,3}"
)
_OPERATORS = "|".join(rf"((?:(?<![\w-])|(?![a-z]))(?:{words}))" for words in _BEFORE.values())
_OPERATOR = rf"(?P<negated>{_NEGATION})?(?:{_OPERATORS})"
_LIMIT_NOUN = (
    r"(?:thresholds?|limits?|cut-? ?offs?|cut-? ?points?|ranges?|interval|levels?|values?|figures?|band|mark|"
    r"(?:per)?centile|standards?|targets?|goals?|minimum|maximum|boundary|line|point|window|number|ceiling|floor|"
    r"(?<=th[ia][st] )(?:count|concentration|rate|size|length|ratio))"
)
_PREFIX = _pattern(
    rf"{_OPERATOR}(?: (?:about|around|approximately|roughly)| (?:a|the) (?:[\w-]+ )?{_LIMIT_NOUN} of| ?[:~])? ?$"
)
_SUFFIX = _pattern(
    rf"\+(?! ?[\d/])| on(?=,)|,? ?(?P<bracket>\()?(?:or|and) (?:(?P<down>more negative|{_LESS}|below|under)|{_MORE}|"
    r"above|over|"
    r"beyond|"
    rf"up(?:wards?)?)\b(?! than| ?-?[\d.]*\d| {_SPELT})(?(bracket)\)?)| (?:upwards?|onwards?)\b| at least\b(?! \w)"
)
_RANGE_OPENING = _pattern(
    r"(?:(?P<outside>\b(?:outside|out of|leaves|exits|(?:stray|depart|deviate)s from|not (?=between|within|in the)))|"
    r"\bwithin|\binside|\bin(?= the))? ?"
    r"(?:(?:within |in |of )?(?:the|a|its) (?:[\w-]+ ){0,2}(?:range|interval|band|window|limits),? (?:of )?)?"
    r"(?:\bbetween |\bfrom )?$"
)
_INCLUSIVE = _pattern(r",? \(?(?:both |these |the )?(?:ends |limits |values |boundaries )?(?:inclusive|included)\)?")
_POINTER = _pattern(
    rf"(?:(?!beyond (?:either|these)|above or below|below or above){_OPERATOR}|(?P<outside>\boutside(?: of)?|"
    r"\b(?:miss(?:es|ing)?|not (?:with)?in)(?= th\w+ (?:window|range|interval))|\b(?:on|to) either side of|"
    r"\bout of(?= th)|\babove or below|"
    r"\bbelow or above|\b(?:more )?\w+ or (?:more )?(?:positive|"
    rf"negative|higher|lower|less) than|\bbeyond(?= (?:either|these)))|"
    rf"(?P<within>\bwithin|\bin(?= the range (?:shown|given|listed)))) "
    rf"(?:(?:the|this|that|these|those|either|its|their|his|her) (?:(?!and |or )[\w'-]+ ){{0,6}}?{_LIMIT_NOUN}(?![\w-])"
    r"(?: of (?:the )?(?:normal|reference)(?: range)?)?(?! (?:of )?[-\d])"
    r"(?: (?:shown|given|listed)(?: below| above| in the table)?(?=[.,:]))?|(?:this|that|it)(?= ?[.,;]| is| are|"
    r" \w+s\b|"
    r"$))"
)
# "Anything higher" and "lower values" point to a limit too.
_COMPARATIVE = _pattern(
    rf"(?:(?<=anything )|(?<=values )|(?<=results )|(?<=readings ))(?:(?P<less>{_LESS})|{_MORE})\b(?! than)|"
    rf"\b(?:(?P<lower>lower|smaller|shorter)|higher|larger|longer|greater) (?:values?|readings?|results?|"
    rf"levels?|scores?|totals?|measurements?|figures?|counts?|concentrations?)\b(?! of| than)"
)
_TIMES_LIMIT = _pattern(
    r"(?: ?[×x] ?| times |-fold | )(?:the |our |its )?(?:ULN|upper (?:reference |normal )?limit(?: of normal)?)"
    r"(?: \(ULN\))?"
)
_TIMES_IN_A_PERIOD = _pattern(r" ((?:nights|mornings|evenings) (?:per|a) (?:week|month|year))\b")
_OTHER_UNIT = _pattern(
    r" ?(?:(?!and/or)[a-zµμ]*(?:/[\w²³]+)+|per (?:high-power field|hpf|\w+(?<!the))|wood units?|WU|pack-years?|SDs?|"
    r"standard deviations?|(?:st|nd|rd|th) (?:per)?centile|times\b|-fold)(?![\w-])"
)
# One word between a number and "or more" can only be its unit.
_UNKNOWN_UNIT = _pattern(
    r" (?:ppb|ppm|(?-i:[a-z]{1,2}[A-Z][a-z]{0,2})|"
    r"[a-z]+(?= or (?:more|less|fewer|above|below|higher|lower|over|greater)\b))(?![\w-])"
)
_NO_UNIT = _pattern(r"(?:^| )(?:in|a|an|per|as|us|my|ph|counts?|cells?|episodes?|events?|[MF])$|^(?:an?|in) ")
_BOTH_SIDES = _pattern(r",? ?(?:and|but|yet|to|-)? ?(?:is |still |remains )?")
_ENDS_A_LIMIT = _pattern(r"[,.;)]| (?:and|or) |$| (?:in|for) (?!.*\bto \d)")
_REACH = 70


def find_comparisons(text: str) -> list[Found]:
    """Find each number of clean text that is not part of a name, with all the words that make it a comparison."""
    found: list[Found] = []
    for match in _NUMBER.finditer(text):
        floor = found[-1].end if found else 0
        is_named = re.search(r"\b(?:the|its) [\w-]+ $", text[: match.start()]) and re.match(
            r"th (?:per)?centile", text[match.end() :]
        )
        if match.start() < floor or is_named or not (new := _comparison(text, match, floor)):
            continue
        if found and (joined := _as_range(found[-1], new, text) or _as_restatement(found[-1], new, text)):
            found[-1] = joined
        else:
            found.append(new)
    for match in _POINTER.finditer(text):
        is_discourse = match.start() == 0 and re.match(r"Beyond th(?:at|is),", text)
        if not is_discourse and all(other.end <= match.start() or match.end() <= other.start for other in found):
            operator = "outside" if match["outside"] else "within" if match["within"] else _operator(match)
            found.append(Found(*match.span(), Bounds((), points_to=operator)))
    for match in _COMPARATIVE.finditer(text):
        if all(other.end <= match.start() or match.end() <= other.start for other in found):
            found.append(Found(*match.span(), Bounds((), points_to="<" if match["less"] or match["lower"] else ">")))
    return sorted(found, key=lambda comparison: comparison.start)


def are_bands(limits: Sequence[Bounds | None]) -> bool:
    """Say whether three or more limits follow each other along one scale, up or down, and do not overlap."""
    spans = []
    for bounds in limits:
        if bounds is None or not bounds.ends:
            return False
        low = next((value for operator, value in bounds.ends if "<" not in operator), -math.inf)
        high = next((value for operator, value in bounds.ends if ">" not in operator), math.inf)
        spans.append((low, high))
    has_one_unit = len({bounds.unit for bounds in limits if bounds and bounds.unit}) < 2
    is_tiled = all(0 <= second[0] - first[1] <= 1 for first, second in pairwise(sorted(spans)))
    return len(spans) > 2 and has_one_unit and is_tiled


def unit_at(text: str, start: int) -> tuple[str | None, int]:
    """Return the unit that begins at a place in the text, if any, and where it ends."""
    if re.match(r"/\d++(?! ?(?:h|d|min))", text[start : start + 12]):
        return None, start  # 140/90 is a pair of numbers
    if (
        re.match(r" points to(?:wards)? (?!the (?:total|score)|\d|each)", text[start : start + 30])
        and "." in text[:start][-3:]
    ):
        return None, start  # in "0.9 points to disease" it is a verb
    if times := _TIMES_LIMIT.match(text, start):
        return TIMES_LIMIT, times.end()
    if rate := _TIMES_IN_A_PERIOD.match(text, start):
        return rate[1], rate.end()
    stretch = re.split(r"[,;:()<>≥≤]|\.(?!\d)|-(?=\d)", text[start : start + 45])[0]
    for end in reversed([word.end() for word in re.finditer(r"\S+", stretch)][:6]):
        unit = stretch[:end].strip()
        is_word = _NO_UNIT.search(unit) and not re.search(r"° ?[CF]$|^m$", unit)
        if not is_word and not unit[0].isdigit() and is_unit(unit):
            scale = re.compile(r" (?:HL|SPL|FEU|DDU)\b").match(text, start + end)
            return re.sub(r" (?:old|of age)$", "", unit) + (
                scale[0] if scale else ""
            ), scale.end() if scale else start + end
    other = _OTHER_UNIT.match(text, start) or _UNKNOWN_UNIT.match(text, start)
    return (
        (re.sub(r"^-", "", re.sub(r"^(?:st|nd|rd|th) .*", "percentile", other[0].strip())), other.end())
        if other
        else (None, start)
    )


def _value(written: str) -> float:
    spelt = (NUMBER_WORDS | {"twice": 2}).get(written.lower())
    return float(written.lower().replace("minus ", "-") if spelt is None else spelt)


def _operator(match: re.Match[str]) -> str:
    operator = next(name for name, words in zip(_BEFORE, match.groups()[1:], strict=False) if words)
    return OPPOSITE[operator] if match["negated"] else operator


def _comparison(text: str, number: re.Match[str], floor: int) -> Found | None:
    start, low, reach = number.start(), _value(number[0]), max(floor, number.start() - _REACH)
    unit, end = unit_at(text, number.end())
    if unit is None and _IN_A_NAME.match(text, end):
        return None
    prefix = _PREFIX.search(text, reach, start)
    operator = _operator(prefix) if prefix else ""
    is_between = text[:start].lower().endswith("between ")
    is_scored = _A_SCORE.search(text, reach, start) and not (prefix and text[prefix.start() : start].strip() != "at")
    is_scored = is_scored or (not prefix and bool(re.match(r" or \w+ points\b", text[end:])))
    neighbour = _OR_THE_NEXT.match(text, end) if is_scored else None
    neighbour = neighbour if neighbour and _value(neighbour["high"]) == low + 1 else None  # "a score of 5 or 6"
    upper = _RANGE.match(text, end) or neighbour or (is_between and _RANGE_AFTER_BETWEEN.match(text, end))
    if upper and prefix and prefix[0].startswith("within"):
        prefix, operator = None, ""  # "is within 30 to 300"
    if upper and unit and (other := unit_at(text, upper.end())[0]) and convert(1, unit, other) is None:
        upper = None  # "110 g/L up to 12 weeks"
    if upper and not (" — " in upper[0] and (prefix or re.match(r" (?:points?|pts)|$", text[upper.end() :]))):
        high, (last_unit, end) = _value(upper["high"]), unit_at(text, upper.end())
        if last_unit is None and _IN_A_NAME.match(text, end):
            return None
        end = inclusive.end() if (inclusive := _INCLUSIVE.match(text, end)) else end
        if prefix and operator.startswith(">") and low < high:  # "above 0.6 to 0.7"
            return Found(prefix.start(), end, Bounds(((operator, low), ("<=", high)), last_unit or unit))
        if prefix and operator.startswith("<") and low > high:  # "below 2.0 to 1.5"
            return Found(prefix.start(), end, Bounds(((">=", high), (operator, low)), last_unit or unit))
        opening = _RANGE_OPENING.search(text, reach, start)
        assert opening
        if operator or (low >= high > 0 and not (last_unit or unit or opening[0].strip())):
            return None  # "CA 19-9"
        ends = ((">=", min(low, high)), ("<=", max(low, high)))
        return Found(opening.start(), end, Bounds(ends, last_unit or unit, outside=bool(opening["outside"])))
    if prefix and prefix[0].startswith("passes") and _SUFFIX.match(text, end):
        prefix, operator = None, ""  # "passes six or more stools"
    if not (operator and operator not in (">=", "<=")) and (suffix := _SUFFIX.match(text, end)):
        operator, end = "<=" if suffix["down"] else ">=", suffix.end()
        if unit is None:
            unit, end = unit_at(text, end)
    if not operator and re.match(r" (?:is|are|has been|have been) (?:reached|attained)", text[end:]):
        operator = ">="
    if not operator and text[:start].lower().endswith(" from ") and _ENDS_A_LIMIT.match(text, end):
        return Found(start - 5, end, Bounds(((">=", low),), unit))  # "moderate from 15"
    return Found(prefix.start() if prefix else start, end, Bounds(((operator, low),), unit))


def _as_range(first: Found, second: Found, text: str) -> Found | None:
    """Join "at least 0.6 but below 0.7", or "0.6 to <0.7"."""
    link = text[first.end : second.start]
    if (
        len(first.bounds.ends + second.bounds.ends) != 2
        or not _BOTH_SIDES.fullmatch(link)
        or (link.strip() == "," and text[second.end :].strip(". ") and not text.startswith("up to", second.start))
    ):
        return None
    (opening, low), (closing, high) = first.bounds.ends[0], second.bounds.ends[0]
    if not opening and link.strip() in ("to", "-", "", "but"):
        opening = ">="
    if opening.startswith("<") and closing.startswith(">"):
        (opening, low), (closing, high) = (closing, high), (opening, low)
    units = {first.bounds.unit, second.bounds.unit} - {None}
    if not (opening.startswith(">") and closing.startswith("<") and low < high) or len(units) > 1:
        return None
    if (
        second.bounds.unit is None
        and re.match(r" (?!is |are |and |or |in |for |as |at )[a-zA-Z]", text[second.end :])
        and (units or (text[second.start].isalpha() and not re.search(r"\d", text[second.start : second.end])))
    ):
        return None  # "8 minutes or less and two or more attacks"
    start = first.start - 5 if text[: first.start].lower().endswith("from ") else first.start
    return Found(start, second.end, Bounds(((opening, low), (closing, high)), next(iter(units), None)))


def _as_restatement(first: Found, second: Found, text: str) -> Found | None:
    """Join "126 mg/dL (7.0 mmol/L)", with an operator before, between or after them."""
    stated, again = first.bounds, second.bounds
    link = re.fullmatch(r" ?\((?:or |i\.e\.,? |that is,? |equivalent to |about )?", text[first.end : second.start])
    if not (link and text.startswith(")", second.end) and again.unit and len(stated.ends) == len(again.ends)):
        return None
    end = second.end + 1
    if stated.unit == TIMES_LIMIT and again.is_bare and link[0].strip() == "(":
        return None  # the number in brackets may be the upper limit, or its multiple
    if (
        again.unit == stated.unit
        or again.unit.startswith(("point", "pt"))
        or not (again.is_bare or stated.ends[0][0][:1] == again.ends[0][0][:1])
    ):
        return None
    stated = replace(stated, restated=(*stated.restated, again))
    if stated.is_bare and (suffix := _SUFFIX.match(text, end)):
        return Found(first.start, suffix.end(), stated.with_operator("<=" if suffix["down"] else ">="))
    return Found(first.start, end, stated.with_operator(stated.ends[0][0]) if again.is_bare else stated)
