"""The items of a points score, from prose or from a list's entries."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from dxgraph.core.rules import And, Fact, Not, Rule, map_criteria
from dxgraph.graph.planning.grammar.clauses import ECHO
from dxgraph.graph.planning.grammar.drafts import Measure, Reference, join
from dxgraph.graph.planning.grammar.expressions import Parser
from dxgraph.graph.planning.grammar.phrases import unit_of
from dxgraph.graph.planning.grammar.tokens import (
    Token,
    Tokens,
    Unexplained,
    after,
    find,
    has,
    has_limit,
    split,
    text_of,
    trimmed,
    words_of,
)
from dxgraph.graph.planning.grammar.verdicts import GRADE
from dxgraph.graph.planning.grammar.vocabulary import CRITERIA_NOUNS
from dxgraph.graph.planning.words import any_of

_AWARDS = (
    r"add(?:s|ed)?|scor(?:es?|ed|ing)|giv(?:es?|en)|award(?:s|ed)?|assign(?:s|ed)?|allo(?:t|cate|w)\w*|count(?:s|ed)?|"
    r"weighted|earn(?:s|ed)?|worth|carr(?:y|ies)|contributes?|attracts?|gets?|receives?|subtract\w*|deduct\w*|"
    r"take[sn]?|"
    r"loses?"
)
_AROUND_POINTS = any_of(
    rf"{_AWARDS}|is|are|each|apiece|for|per|to|if|when|of|with|and|or|a further|further|another|then|also|away|off|"
    r"more|"
    r"(?:the )?(?:following|these|below)(?: \w+)?|items?|criteri(?:a|on)|features?|findings?|factors?|signs?|present|"
    r"that (?:is (?:present|true)|applies)|lines? that (?:is true|applies)|every|go(?:es)?|while|whereas|but|"
    r"the patient|patients?|"
    r"answer(?:ed)?|yes|one of|"
    r"component|variable"
)
_COUNTED = re.compile(rf"(?!points?)(?:\w+ )?(?:{CRITERIA_NOUNS})\b")  # "takes one item"
_THE_OTHERS = re.compile(r"(?:the |all )*(?:other|remaining|rest)(?: \w+){0,2}")
_TOTAL = any_of(r"total\w*|sum|maximum|max|out of|overall|rang\w+|possible")
_EACH = any_of(r"each|per|apiece|every")
_MINUS = any_of(r"subtract\w*|deduct\w*|away|off|loses?|minus")


@dataclass(frozen=True)
class Scored:
    points: float
    rule: Rule


def _points_at(tokens: Tokens, *, in_entry: bool) -> list[int]:
    """The places of "2 points", "scores 2" and "(2)"."""
    places: list[int] = []
    for at, token in enumerate(tokens):
        number = _number(token)
        if (
            number is None
            or not number.bounds
            or re.search(
                r"\b(?:total|maximum|score) (?:\w+ )?of$|\b(?:those|patients|people|anyone) (?:scoring|who scores?)$",
                words_of(tokens[:at]),
            )
        ):
            continue
        unit, previous = number.bounds.unit, words_of(tokens[max(0, at - 2) : at])
        previous = words_of(tokens[max(0, at - 4) : at])
        is_awarded = re.search(
            rf"\b(?:{_AWARDS})(?: each| a further| another| only| away| off)?$|\bweighted (?:\w+ )*at$", previous
        ) and not has(tokens[at + 1 : at + 2], "limit")
        is_awarded = is_awarded and not _COUNTED.match(words_of(tokens[at + 1 : at + 3]))
        is_awarded = is_awarded or bool(re.fullmatch(r"\([-+]\d\)", token.text))
        is_last = token.inner or has(tokens[at - 1 : at], "colon") or (has(tokens, "colon") and at > 2)
        is_signed = at == 0 and token.text[0] in "+-"
        ends_entry = in_entry and (is_signed or (is_last and not has(tokens[at + 1 : at + 2], "word", "prep")))
        goes_on = (
            places
            and tokens[at - 1].kind != "if"
            and (
                words_of(tokens[at + 1 : at + 2]) in ("for", "if", "each", "apiece", "at")
                or at + 1 == len(tokens)
                or token.inner
                or has(tokens[at + 1 : at + 2], "comma", "semicolon", "and")
            )
            and tokens[at - 1].word not in ("of", "type", "grade", "stage", "class")
        )
        if (unit and re.fullmatch("points?|pts?", unit)) or (not unit and (is_awarded or ends_entry or goes_on)):
            places.append(at)
    equated = [at for at in places if tokens[at - 1].text == "="]
    return equated if len(equated) > 1 else places


def _number(token: Token) -> Token | None:
    inner = trimmed(token.inner, any_of(_AWARDS), any_of("each"))
    number = inner[0] if len(inner) == 1 else token
    return number if number.kind == "number" else None


def awards_points(tokens: Tokens, *, in_entry: bool = False) -> bool:
    """Say whether a sentence gives points to items, and does not speak of their total."""
    places = _points_at(tokens, in_entry=in_entry)
    if not places or _TOTAL.search(words_of(tokens[max(0, places[0] - 4) : places[0]])):
        return False
    is_awarded = any_of(rf"{_AWARDS}|each|apiece|for|per").search(words_of(tokens)) or tokens[places[0]].inner
    is_title = (
        places[0] == 0 and has(tokens[1:2], "colon") and not has(tokens, "verb") and not GRADE.search(words_of(tokens))
    )
    is_class = re.search(
        r"\b(?:is|means|indicates) (?:\w+ )?(?:low|high|risk|negative|normal)", words_of(tokens[places[0] :])
    )
    return in_entry or bool((is_awarded or is_title) and not is_class)


def read_scored(tokens: Tokens, parser: Parser, *, in_entry: bool = False) -> list[Scored]:
    """Read "A and B score 2 each" or "1 point for each of A, B and C". A list elsewhere is left as a reference."""
    places = _points_at(tokens, in_entry=in_entry)
    colon = find(tokens, "colon")
    if colon and _is_banded(tokens, colon, places):  # "Platelets: 1 point if below 150, 2 points if below 100"
        return _for_quantity(tokens[:colon], read_scored(tokens[colon + 1 :], parser, in_entry=in_entry))
    pieces = split(tokens, "semicolon")
    if len(pieces) > 1 and not in_entry and all(awards_points(piece) for piece in pieces):
        return [item for piece in pieces for item in read_scored(piece, parser)]
    if (
        colon
        and colon < places[0] - 1
        and not in_entry
        and not has_limit(tokens[:colon])
        and awards_points(tokens[colon + 1 :])
    ):
        return read_scored(tokens[colon + 1 :], parser)  # "The score has five items: …"
    preceding = trimmed(tokens[: places[0]], _AROUND_POINTS, _AROUND_POINTS)
    following = trimmed(tokens[places[-1] + 1 :], _AROUND_POINTS)
    is_by_band = has(tokens[places[0] + 1 :][:1], "limit")  # "Age adds 1 point from 65 to 74 years"
    leads = bool(following) and (
        not preceding or has(tokens[places[0] + 1 :][:3], "prep", "if", "colon", "rule") or is_by_band
    )
    leads = leads and after(following, ECHO) is None and not (preceding and has_limit(preceding))
    if words_of(tokens[:1]) in ("each", "every") and len(places) == 1 and not has(tokens, "colon", "comma", "limit"):
        preceding, following = [], []  # "Each letter earns 1 point"
        tokens = [*tokens[: places[0] + 1], *(token for token in tokens if token.rule)]
    leads = leads or (
        not following
        and (not preceding or bool(re.match(r"(?:to|for) (?:each|every)|per", words_of(tokens[places[0] + 1 :]))))
    )
    edges = [*places, len(tokens)] if leads else [-1, *places]
    scored: list[Scored] = []
    for number, at in enumerate(places):
        stretch, value = tokens[edges[number] + 1 : edges[number + 1]], _number(tokens[at])
        assert value and value.bounds
        near, points = f"{words_of(tokens[max(0, at - 2) : at + 3])} {tokens[at].word}", value.bounds.ends[0][1]
        points = -abs(points) if _MINUS.search(f"{near} {words_of(tokens[at : at + 4])}") else points
        opening = words_of(stretch[:6])
        if leads and (colon := find(stretch, "colon")) is not None and not has_limit(stretch[:colon]):
            stretch = stretch[colon + 1 :]
        verbs = [
            place
            for place in range(1, len(stretch))
            if stretch[place].kind == "verb" and stretch[place - 1].kind != "verb"
        ]
        if (
            not leads
            and verbs
            and not has_limit(stretch[verbs[-1] :])
            and not in_entry
            and not has(stretch[verbs[-1] :], "colon")
        ):
            stretch = stretch[: verbs[-1]]
        if (
            not leads
            and has(stretch[:1], "prep")
            and (comma := find(stretch[:-1], "comma"))
            and not has_limit(stretch[:comma])
        ):
            stretch = stretch[comma + 1 :]  # "In this scheme, A scores 2"
        is_each = _EACH.search(f"{near} {opening} {words_of(stretch[:6])} {words_of(tokens[:2])}")
        if points or len(places) == 1:
            scored += [Scored(points, item) for item in _items(stretch, parser, bool(is_each), in_entry)]
        else:  # a band that scores nothing may still name the quantity for the others
            with suppress(Unexplained):
                scored += [
                    Scored(0, item)
                    for item in _items(stretch, parser, False, in_entry)
                    if isinstance(item, Measure) and item.name
                ]
    if not leads and has(following[:1], "provided"):  # "A scores 1, but only without B"
        return [*scored[:-1], replace(scored[-1], rule=And((scored[-1].rule, parser.parse(following[1:]))))]
    if not leads and (echoed := after(following, ECHO)) is not None:  # ", as do B and C"
        return scored + [Scored(scored[-1].points, item) for item in _items(echoed, parser, True, in_entry)]
    if (
        colon and in_entry and colon < places[0] and not has_limit(tokens[:colon])
    ):  # the label's unit holds for every band
        unit = next(filter(None, (unit_of(token.text[1:-1]) for token in tokens[:colon] if token.inner)), None)
        scored = [replace(item, rule=map_criteria(item.rule, partial(_in_unit, unit))) for item in scored]
    if leads and preceding and all(token.kind == "word" for token in preceding):  # "A adds 2 points if it is above 5"
        named = partial(_named, text_of(preceding))
        scored = [replace(item, rule=map_criteria(item.rule, named)) for item in scored]
    rest = preceding if leads else following
    is_remark = not in_entry and not has_limit(rest) and (leads or has(rest[:1], "comment", "prep", "brackets"))
    if rest and not (is_remark or has(rest[:1], "brackets")):
        raise Unexplained(f"“{text_of(rest)}” is not understood")
    return scored


def _is_banded(tokens: Tokens, colon: int, places: list[int]) -> bool:
    """Whether a quantity's name is followed by its bands, each with its points."""
    is_name = all(token.kind in ("word", "brackets", "prep") for token in tokens[:colon])
    return (
        is_name
        and len(places) > 1
        and colon < places[0]
        and (
            has(tokens[colon + 1 :][:1], "limit", "number")
            or words_of(tokens[colon + 1 :][:1]) in ("yes", "no", "absent", "present")
        )
    )


def _for_quantity(label: Tokens, bands: list[Scored]) -> list[Scored]:
    """Give each band the label's name and unit. A bare number is a band of that value alone."""
    unit = next(filter(None, (unit_of(token.text[1:-1]) for token in label if token.inner)), None)
    name = text_of(
        [token for token in label if not (token.inner and (unit_of(token.text[1:-1]) or has_limit(token.inner)))]
    )

    def named(term: Rule) -> Rule:
        if isinstance(term, Reference):  # a bare "yes"
            return Fact(name)
        if isinstance(term, Measure) and term.bounds.is_bare:
            term = replace(term, bounds=term.bounds.exactly())
        return _in_unit(unit, _named(name, term))

    return [replace(band, rule=map_criteria(band.rule, named)) for band in bands]


def _in_unit(unit: str | None, term: Rule) -> Rule:
    return (
        replace(term, bounds=replace(term.bounds, unit=term.bounds.unit or unit)) if isinstance(term, Measure) else term
    )


def _named(name: str, term: Rule) -> Rule:
    return replace(term, name=name) if isinstance(term, Measure) and not term.name else term


def _items(tokens: Tokens, parser: Parser, is_each: bool, in_entry: bool) -> list[Rule]:
    verbs = [
        at
        for at in range(1, len(tokens) - 1)
        if tokens[at - 1].kind in ("and", "comma") and tokens[at].word in ("score", "give", "add", "award")
    ]
    listed = trimmed(tokens[verbs[0] if verbs else 0 :], _AROUND_POINTS, _AROUND_POINTS)  # "Examine him and score…"
    if has(listed, "number", "limit") and all(
        token.kind in ("number", "limit", "or") for token in listed
    ):  # "1 point if 2 or 3"
        return [join("or", [Measure("", token.bounds) for token in listed if token.bounds])]
    if not listed:  # "Each scores one point"
        return [next((token.rule for token in tokens if token.rule), Reference(""))]
    if re.search(r"\b(?:apiece|points?)\b(?! tenderness)", words_of(listed)):
        raise Unexplained(f"the points in “{text_of(listed)}” are not understood")
    if len(listed) > 1 and has(listed[-1].inner, "comma") and _THE_OTHERS.fullmatch(words_of(listed)):
        return parser.parse_items(listed[-1].inner)  # "The other items (A, B, C) are worth one"
    if is_each or (not in_entry and has(listed, "and", "semicolon")):
        return parser.parse_items(listed)
    return [parser.parse_item(listed)]


def exclusive(items: list[Scored]) -> list[Scored]:
    """Let only the highest band of a quantity score, where bands such as "65 or over" and "75 or over" overlap."""
    kept = []
    for item in items:
        higher = [other.rule for other in items if other.points > item.points > 0 and _overlap(item.rule, other.rule)]
        kept.append(replace(item, rule=And((item.rule, *map(Not, higher)))) if higher else item)
    return [item for item in kept if item.points]


def _overlap(first: Rule, second: Rule) -> bool:
    if not (isinstance(first, Measure) and isinstance(second, Measure)) or first.name.lower() != second.name.lower():
        return False
    ends = [rule.bounds.ends for rule in (first, second)]
    return all(len(end) == 1 for end in ends) and ends[0][0][0][:1] == ends[1][0][0][:1]
