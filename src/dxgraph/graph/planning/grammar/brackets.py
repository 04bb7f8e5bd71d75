"""What brackets add to a criterion: its limit, its kinds, a reference range, or a limit for some patients."""

import re
from dataclasses import replace

from dxgraph.core.rules import Fact, Rule, map_criteria
from dxgraph.graph.planning.grammar.comparisons import Bounds
from dxgraph.graph.planning.grammar.drafts import Case, Compound, Measure, join, negate, terms_of
from dxgraph.graph.planning.grammar.groups import is_time
from dxgraph.graph.planning.grammar.parts import CriteriaParser
from dxgraph.graph.planning.grammar.phrases import read_phrase
from dxgraph.graph.planning.grammar.remarks import ADJECTIVE, ROUGHLY
from dxgraph.graph.planning.grammar.tokens import (
    CONNECTIVES,
    Token,
    Tokens,
    Unexplained,
    after,
    before,
    has,
    has_limit,
    split,
    strip,
    text_of,
    trimmed,
    words_of,
)
from dxgraph.graph.planning.grammar.verbs import PARTICIPLE
from dxgraph.graph.planning.grammar.vocabulary import DENIAL, OPENING, PREDICATE
from dxgraph.graph.planning.words import any_of

_A_CAVEAT = any_of(r"unless|except|only (?:if|when|in)|but not|provided|must|not (?:if|when|in)")
_STATE = re.compile(r"(?P<high>raised|high|elevated|increased|prolonged)|low|reduced|suppressed|decreased")
_SAYS_NORMAL = re.compile(r"\b(?:normal|reference)\b")


def read_brackets(parser: CriteriaParser, tokens: Tokens, at: int) -> Rule | None:
    """What brackets add to a criterion. None if they only gloss it, name its unit or its group."""
    inner, outside = list(tokens[at].inner), [*tokens[:at], *tokens[at + 1 :]]
    if not inner or (parser.groups.read(inner) is not None and has(outside, "limit", "number")):
        return None
    named = trimmed(outside, OPENING)
    if not named or (len(named) == 1 and named[0].word.endswith("cally")):  # "or clinically (a fracture)"
        return parser.parse(inner)
    pointer, given = tokens[at - 1].bounds, inner[0].bounds
    if at and pointer and pointer.points_to and given and len(inner) == 1 and (bounds := _filled(pointer, given)):
        return parser.parse_phrase([*tokens[: at - 1], replace(tokens[at - 1], bounds=bounds), *tokens[at + 1 :]])
    if compared := _against_its_limit(parser, tokens, at):
        return compared
    if not has_limit(inner) and not (has(inner, "number") and has(tokens[:at], "limit") and _is_case(parser, inner)):
        if _A_CAVEAT.search(words_of(inner)):
            raise Unexplained(f"“{tokens[at].text}” is not understood")
        return None if trimmed(tokens[at + 1 :], PREDICATE) else _with_kinds(parser, outside, inner)
    inner = trimmed(inner, any_of(r"i\.e\.,?|that is|defined as|meaning|namely"))
    if len(inner) > 2 and inner[1].kind in ("comma", "semicolon") and sum(map(str.isupper, inner[0].text)) > 1:
        inner = inner[2:]  # "(TSH; reference range 0.1–4.0)"
    if has_limit(outside):
        if (
            ROUGHLY.search(words_of(inner))
            or has(inner[:1], "comment")
            or (PARTICIPLE.fullmatch(inner[0].word) and is_time(inner[-1]))
        ):
            return parser.parse_phrase(outside)
        if has(inner[:1], *CONNECTIVES) or _is_case(parser, inner):
            joint = [] if has(inner[:1], *CONNECTIVES) else [Token("comma", ",")]
            return parser.parse_clauses([*outside, *joint, *inner])
        if has(tokens[at:], "limit", "rule") and not has(tokens[:at], "limit"):
            return parser.parse_phrase(outside)  # it describes the quantity, as in "eGFR (over 3 months) below 60"
        raise Unexplained(f"“{tokens[at].text}” is not understood")
    label = trimmed(outside, OPENING, PREDICATE)
    is_reference = bool(_SAYS_NORMAL.search(words_of(inner)))
    label = label or trimmed(outside, OPENING)
    state = re.search(r"\b(?:(normal)|(raised|high|elevated)|(low|reduced|suppressed)|abnormal)\b", words_of(label))
    if is_reference:
        inner = trimmed(inner, any_of(r"normal|reference|range|interval|is|the|local|laboratory"))
    name = [token for token in label if not (state and token.word == state[0])]
    name = trimmed(name, OPENING, any_of(r"that|which|is|are|remains?|stays?|(?:with)?in|the|range|limits|reference"))
    denied = after(name, DENIAL) or before(name, any_of("absent|excluded|ruled out"))
    rule = with_label(parser, denied or name, parser.parse(inner))
    if is_reference and not (state and state[1]):
        rule = _beyond(rule, ">" if state and state[2] else "<" if state and state[3] else "", tokens[at].text)
    return negate(rule) if denied else rule


def _against_its_limit(parser: CriteriaParser, tokens: Tokens, at: int) -> Rule | None:
    """Read "ALT is not raised (upper limit 40 U/L)" and "PTH is not low (3 or higher)" by the state's own side."""
    limits = [token for token in tokens[at].inner if token.bounds and len(token.bounds.ends) == 1]
    state = _STATE.fullmatch(tokens[at - 1].word) if at > 1 and not trimmed(tokens[at + 1 :], PREDICATE) else None
    if not state or len(limits) != 1 or not limits[0].bounds or has_limit(tokens[:at]):
        return None
    bounds, side, is_denied = limits[0].bounds, ">" if state["high"] else "<", tokens[at - 2].kind == "not"
    if bounds.is_bare and re.match("upper" if state["high"] else "lower", words_of(tokens[at].inner)):
        bounds = bounds.with_operator(side)
    elif bounds.is_bare or len(tokens[at].inner) > 1 or not is_denied:
        return None
    rule = parser.parse_phrase([*tokens[: at - 1 - is_denied], replace(limits[0], kind="limit", bounds=bounds)])
    return negate(rule) if is_denied and bounds.ends[0][0].startswith(side) else rule


def _with_kinds(parser: CriteriaParser, name: Tokens, inner: Tokens) -> Rule | None:
    """In "tenderness (uterine tenderness or adnexal tenderness)", any of the kinds shows the fact."""
    kinds = split(inner, "comma", "or")
    is_list = (has(inner, "or") or (len(kinds) > 2 and words_of(name[:1]) == "other")) and not any(
        ADJECTIVE.fullmatch(kind[-1].word) for kind in kinds
    )
    if not is_list or has_limit(name) or any(token.kind not in ("word", "article", "comma", "or") for token in inner):
        return None
    fact = read_phrase(name, parser.groups)
    parts = join("or", [read_phrase(kind, parser.groups) for kind in kinds])
    return Compound(fact.name, parts) if type(fact) is Fact else None


def _is_case(parser: CriteriaParser, tokens: Tokens) -> bool:
    return isinstance(parser.try_phrase(strip(split(tokens, "comma", "semicolon")[0], *CONNECTIVES)), Case)


def with_label(parser: CriteriaParser, label: Tokens, rule: Rule) -> Rule:
    """Give a label's name, unit and group to the limits that it introduces."""
    first = next(terms_of(rule, Measure), None)
    if first and first.name == "age" and rule is first and words_of(label[:1]) == "age":
        return replace(first, name=text_of(label))  # "Age at onset"
    if first and first.name == "duration" and rule is first and label:
        return replace(first, name=f"{text_of(label)} duration")  # "Stiffness: lasting over an hour"
    nameless = [term for term in terms_of(rule, Measure) if not term.name]
    if first is None or not nameless or (first.name and first.name != "age"):
        return rule

    def named(term: Fact) -> Rule:
        if not isinstance(term, Measure) or term.name:
            return term
        found = read_phrase([*label, Token("colon", ":"), Token("limit", "", term.bounds)], parser.groups)
        return map_criteria(found, lambda new: replace(new, how=term.how) if isinstance(new, Measure) else new)

    return map_criteria(rule, named)  # type: ignore[arg-type]


def _beyond(rule: Rule, operator: str, text: str) -> Rule:
    """Turn a reference range into "above it" or "below it"."""
    if not (isinstance(rule, Measure) and operator and len(rule.bounds.ends) == 2):
        raise Unexplained(f"it is not clear which side of “{text}” is meant")
    return replace(rule, bounds=replace(rule.bounds, ends=((operator, rule.bounds.ends[operator == ">"][1]),)))


def _filled(pointer: Bounds, given: Bounds) -> Bounds | None:
    """The limit of "within its reference range (10–22)" or "above the cut-off (5 mm)"."""
    if pointer.points_to in ("within", "outside"):
        return replace(given, outside=pointer.points_to == "outside") if len(given.ends) == 2 else None
    if not (given.is_bare or len(given.ends) == 2):
        return None
    return replace(given, ends=((pointer.points_to, given.ends[-1 if ">" in pointer.points_to else 0][1]),))
