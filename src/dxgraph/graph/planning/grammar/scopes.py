"""Words that govern a stretch of criteria: "either…", "two of…", "without…", "plus…"."""

import re
from dataclasses import replace

from dxgraph.core.rules import Rule
from dxgraph.graph.planning.grammar.drafts import Reference, counted, join, negate
from dxgraph.graph.planning.grammar.groups import is_duration
from dxgraph.graph.planning.grammar.parts import (
    BOUNDARIES,
    CriteriaParser,
    as_one_fact,
    as_token,
    end_of_scope,
    first_break,
    first_phrase,
)
from dxgraph.graph.planning.grammar.phrases import read_phrase
from dxgraph.graph.planning.grammar.references import read_count, read_reference
from dxgraph.graph.planning.grammar.remarks import joined_qualifiers
from dxgraph.graph.planning.grammar.tokens import (
    CONNECTIVES,
    VERBS,
    Token,
    Tokens,
    before,
    find,
    has,
    has_limit,
    trimmed,
    words_of,
)
from dxgraph.graph.planning.grammar.vocabulary import OPENING, PREDICATE
from dxgraph.graph.planning.words import any_of

ALL_ABSENT = any_of(
    r"(?:are|have|must|should|(?:needs?|has|have) to)(?: (?:all|both|each|first|also|have|be|been))* (?:absent|"
    r"excluded|"
    r"ruled out)(?: first| beforehand| \w+ly| (?:by|on|with) (?:(?!and |or )[\w-]+ ?){1,3})?|(?:must|may|"
    r"should) not be (?:present|found|seen)"
)
_ROUTES = any_of("ways|routes|pathways")
_FROM_EACH = re.compile(r"(?:\w+ ){0,4}(?:from|in|under) (?:each|every|both|all)\b")


def with_scopes(parser: CriteriaParser, tokens: list[Token]) -> list[Token]:
    """Read, from the right, each stretch that a word opens: "either…", "two of:…", "without…"."""
    tokens = joined_qualifiers(tokens)
    for at in range(len(tokens)):
        count, rest = read_count(tokens[at:])
        if isinstance(count.count, int) and _FROM_EACH.match(words_of(rest)):
            listed = next((token.rule for token in rest if isinstance(token.rule, Reference)), count)
            return [*tokens[:at], as_token(replace(count, name=getattr(listed, "name", ""), from_each=True))]
    for at in reversed(range(len(tokens))):
        if at >= len(tokens):
            continue
        starts_phrase = at == 0 or tokens[at - 1].kind in (*BOUNDARIES, *VERBS, "prep")
        if tokens[at].kind == "without" or (tokens[at].word == "no" and tokens[at].kind == "not"):
            tokens = _denied(parser, tokens, at)
        elif added := _listed_object(parser, tokens, at):
            tokens = added
        elif starts_phrase or OPENING.fullmatch(tokens[at - 1].text) or words_of(tokens[at + 1 : at + 2]) == "of":
            tokens = _counted(parser, tokens, at) or _paired(parser, tokens, at) or tokens
    return tokens


def _listed_object(parser: CriteriaParser, tokens: list[Token], at: int) -> list[Token] | None:
    """In "A and there is B, C or D" and "A plus B, C or D", the whole list is what is added."""
    is_added = tokens[at].kind == "plus" or (
        tokens[at].word == "with" and has(tokens[at - 1 : at], "limit", "brackets")
    )
    opens = is_added or (
        tokens[at].kind == "verb" and (has(tokens[:at][-4:], "and") or "who" in words_of(tokens[:at][-2:]).split())
    )
    body = tokens[at + 1 :]
    body = body[: end_of_scope(body)]
    is_list = has(body, "comma") and has(body[find(body, "comma") :], "or") and not has(body[:1], "limit", "comma")
    is_in_pair = "either" in words_of(tokens[:at]).split() and tokens[at].kind == "plus"
    if is_in_pair and is_list and has(tokens[:at][-8:], "or"):  # it is added to the second of the pair alone
        return [
            *tokens[:at],
            Token("with", "with"),
            as_token(parser.parse_clauses(body)),
            *tokens[at + 1 + len(body) :],
        ]
    if not (at and opens and is_list) or has(body, "and", "plus", "rule", "colon", "semicolon", "not", *VERBS):
        return None
    start = at + 1 if is_added else max(n for n in range(at) if tokens[n].kind in ("and", "with")) + 1
    if trimmed(tokens[start : at + 1], OPENING):
        return None
    return [*tokens[:start], as_token(parser.parse_clauses(body)), *tokens[at + 1 + len(body) :]]


def _counted(parser: CriteriaParser, tokens: list[Token], at: int) -> list[Token] | None:
    """ "Two of A, B and C", or "any of the following for a month: A, B"."""
    count, rest = read_count(tokens[at:])
    if not rest or _continues_count(tokens, at):
        return None

    colon = find(rest, "colon")
    opening = tokens[at : len(tokens) - len(rest) + (colon or 0)]
    lasting = next(
        (
            place
            for place in range(len(opening))
            if opening[place].kind == "limit" and place and is_duration(opening, place)
        ),
        None,
    )
    also: list[Rule] = []
    if colon is not None and lasting:
        also, opening = [read_phrase(opening[lasting - 1 :], parser.groups)], opening[: lasting - 1]
    reference = read_reference(opening) if colon is not None else None
    is_listed = colon and (has(rest[colon + 1 :][:1], "rule") or has(rest[colon:], "comma"))
    is_listed = is_listed and (rest[0].word == "of" or has(rest[colon:], "rule") or _is_any_of(count, rest))
    is_titled = is_listed and not has(rest[:colon], *BOUNDARIES, "limit", "not")
    if is_titled and not reference and count.count is not None:
        reference = count  # "one or more signs of organ damage:"
    if colon and reference and before(rest[:colon], ALL_ABSENT):  # "three mimics have been ruled out: A, B and C"
        reference = replace(reference, count="none", total=None)
    if colon is not None and reference:
        body = rest[colon + 1 :]
    elif count.count is not None and rest[0].word == "of" and not read_reference(first_phrase(tokens[at:])):
        reference, body = count, rest[1:]
    else:
        return None
    is_by_routes = _ROUTES.search(words_of(opening)) and has(body, "or")  # each route may hold a "plus" of its own
    end = (find(body, "unless", "provided") or len(body)) if is_by_routes else end_of_scope(body)
    listed = body[0].rule if len(body[:end]) == 1 else None
    if isinstance(listed, Reference):
        rule: Rule = replace(reference, name=listed.name)
    elif reference.count is None:
        rule = parser.parse(body[:end])
    elif reference.count != 1 and _ROUTES.search(words_of(opening)):
        rule = join("or", parser.parse_items(body[:end]))
    elif len(items := parser.parse_items(trimmed(body[:end], None, PREDICATE))) > 1:
        rule = counted(reference, items)
    else:
        return None
    return [*tokens[:at], as_token(join("and", [rule, *also])), *body[end:]]


def _is_any_of(count: Reference, tokens: Tokens) -> bool:
    """Whether the list of "one sign of toxicity: A, B or C" offers a choice."""
    return isinstance(count.count, int) and not count.at_most and (has(tokens, "or") or count.count > 1)


def _paired(parser: CriteriaParser, tokens: list[Token], at: int) -> list[Token] | None:
    """ "Either A or B", "both A and B", "neither A nor B"."""
    word = tokens[at].word
    connective = {"either": "or", "neither": "or", "both": "and"}.get(word)
    middle = find(tokens, connective, start=at + 2) if connective else None
    is_named = word == "both" and re.fullmatch(
        r"both (?!m(?:aj|in)or|the|of)\w+ (?:symptoms|signs)", words_of(tokens[at:middle])
    )
    is_pair = is_named or (word == "either" and has(tokens[at + 1 : at + 2], "number"))  # "either two major, or…"
    if (
        middle is None
        or (read_reference(first_phrase(tokens[at:])) and tokens[middle].word != "nor" and not is_pair)
        or (
            at
            and tokens[at - 1].kind == "prep"
            and tokens[at + 1].word
            in ("eye", "eyes", "arm", "arms", "side", "sides", "sex", "sexes", "ear", "ears", "leg", "legs")
        )
    ):
        return None
    if word == "both" and at and tokens[at - 1].kind == "verb" and tokens[at + 1].kind == "limit":
        return None
    end = middle + 1 + end_of_scope(tokens[middle + 1 :])
    if tokens[middle - 1].kind == "comma" and has(tokens[end : end + 1], "plus") and word == "either":
        end += 1 + end_of_scope(tokens[end + 1 :])  # in "either A, or B plus C", no comma parts C from B
    if tokens[middle - 1].kind != "comma":
        closing = ("and", "plus", "comma") if connective == "or" else ("plus", "comma")
        end = min(end, first_break(tokens, middle + 1, closing), find(tokens, "semicolon", start=middle) or end)
    body = tokens[at + 1 : end]
    if connective == "or" and not has(body, "comma"):  # "either A and B or C": the pair is the loosest
        body = [part for token in body for part in ([Token("comma", ","), token] if token.kind == "or" else [token])]
    if word != "neither" and tokens[at + 1].kind == "limit" and at:
        return [*tokens[:at], *tokens[at + 1 :]]  # "is either above 38 or below 36" keeps its subject
    rule = parser.parse_clauses(body)
    return [*tokens[:at], as_token(negate(rule) if word == "neither" else rule), *tokens[end:]]


def _denied(parser: CriteriaParser, tokens: list[Token], at: int) -> list[Token]:
    """ "No A or B" and "without A, B or C" deny each of them."""
    is_without = tokens[at].kind == "without"
    if tokens[at].word.endswith(" of"):  # "in the absence of A and of B"
        repeats = [place for place in range(at + 2, len(tokens)) if tokens[place - 1].kind in ("and", "or", "comma")]
        tokens = [token for place, token in enumerate(tokens) if not (place in repeats and token.word == "of")]
    limit = at + 1 + end_of_scope(tokens[at + 1 :])
    end, closed = find(tokens, *BOUNDARIES, start=at + 1) or limit, None
    first = end = min(end, limit)
    while end < limit and tokens[end].kind in ("comma", "or", "and"):
        start = end + 2 if tokens[end].kind == "comma" and has(tokens[end + 1 : end + 2], "or", "and") else end + 1
        stop = min(find(tokens, *BOUNDARIES, start=start) or limit, limit)
        piece, connective = tokens[start:stop], tokens[start - 1].kind
        is_other = has(piece, "not", "rule", *VERBS) or (has(piece, "limit") and connective != "or")
        if not piece or is_other or (start - end == 2 and end == first) or (connective == "and" and not is_without):
            break
        end, closed = stop, stop if connective != "comma" else closed
    end = closed or first
    if end == at + 1 or (end == first and not is_without):
        return tokens
    body = trimmed(tokens[at + 1 : end], any_of(r"any|(?:evidence|signs?) of"))
    items = parser.parse_items(body) if closed else [parser.parse_clauses(body)]
    items = [replace(item, count=1) if isinstance(item, Reference) and item.count is None else item for item in items]
    denied = as_token(negate(as_one_fact(body, join("or", items)) if len(items) == 2 else join("or", items)))
    if not is_without or at == 0 or tokens[at - 1].kind in (*CONNECTIVES, "if", "provided", "verb"):
        return [*tokens[:at], denied, *tokens[end:]]
    is_loose = end == len(tokens) and (tokens[at - 1].kind == "comma" or tokens[at].word != "without")
    return [*tokens[:at], Token("provided" if is_loose else "with", "with"), denied, *tokens[end:]]


def all_denied(parser: CriteriaParser, tokens: Tokens) -> Rule | None:
    """ "A, B and C have been excluded" denies each of them."""
    listed = before(tokens, ALL_ABSENT)
    if not listed or not has(listed, "and", "or") or has(listed[-1:], "rule"):
        return None
    stated = [at for at, token in enumerate(listed) if has_limit([token]) or token.kind in VERBS]
    start = find(listed, *CONNECTIVES, start=stated[-1]) if stated else -1
    if start is None:
        return None
    denied = as_token(negate(join("or", parser.parse_items(listed[start + 1 :]))))
    return parser.parse_clauses([*listed[: start + 1], denied])


def _continues_count(tokens: Tokens, at: int) -> bool:
    """Whether a count opened earlier in the same phrase, as "two" does in "two of the following three"."""
    for start in reversed(range(max(0, at - 7), at)):
        if tokens[start].kind in BOUNDARIES:
            break
        if read_count(tokens[start:])[0].count is not None and (
            start == at - 1 or "of" in words_of(tokens[start:at]).split()
        ):
            return True
    return False
