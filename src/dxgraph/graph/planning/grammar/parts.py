"""The stretches between connectives, and where a list that runs on in a sentence ends."""

import re
from dataclasses import dataclass, replace
from typing import Protocol

from dxgraph.core.rules import And, Fact, Not, Or, Rule
from dxgraph.graph.planning.grammar.drafts import Case, Cases, Compound, Measure, join, terms_of
from dxgraph.graph.planning.grammar.groups import Groups, person_at
from dxgraph.graph.planning.grammar.references import read_reference
from dxgraph.graph.planning.grammar.tokens import (
    CONNECTIVES,
    PUNCTUATION,
    VERBS,
    Token,
    Tokens,
    Unexplained,
    find,
    has,
    has_limit,
    text_of,
    trimmed,
    words_of,
)
from dxgraph.graph.planning.grammar.vocabulary import OPENING, PREDICATE
from dxgraph.graph.planning.words import any_of

BOUNDARIES = (*PUNCTUATION, *CONNECTIVES, "unless", "provided", "without", "with", "if", "meaning", "enumerator")
_TAKES_WITH = any_of(
    r"consistent|compatible|associated|treat\w+|therapy|contact|measured|obtained|taken|assessed|recorded|keeping|"
    r"interfer\w+|relieved|worse\w*|improv\w+|compared|diagnosed|infect\w+|relatives?|confirmed"
)


class CriteriaParser(Protocol):
    """What the readers of remarks, scopes and brackets call back for the criteria within them."""

    groups: Groups

    def parse(self, tokens: Tokens) -> Rule: ...
    def parse_items(self, tokens: Tokens) -> list[Rule]: ...
    def parse_clauses(self, tokens: Tokens) -> Rule: ...
    def parse_phrase(self, tokens: Tokens) -> Rule: ...
    def try_phrase(self, tokens: Tokens) -> Rule | None: ...


@dataclass
class Part:
    """What stands between two connectives, with the connective and the comma before it."""

    connective: str  # "and", "or", "plus" or nothing
    has_comma: bool
    tokens: list[Token]


def as_token(rule: Rule) -> Token:
    return Token("rule", "…", rule=rule)


def parts_of(tokens: Tokens) -> list[Part]:
    parts = [Part("", False, [])]
    for at, token in enumerate(tokens):
        is_if = token.kind == "comma" and has(tokens[at + 1 : at + 2], "if") and not has(tokens[at:], "verb")
        if is_if and has(tokens[at - 1 : at], "limit"):
            continue  # "60 or more, when aged under 2 months" gives the limit's group
        # "A who has B or C" adds a criterion, as "plus" does.
        is_relative = token.kind == "with" and token.word not in ("with", "having") and parts[-1].tokens
        is_added = token.kind == "with" and parts[-1].has_comma and not parts[-1].tokens and not parts[-1].connective
        is_added = is_added or _adds_a_limit(tokens, at)
        is_added = is_added or (
            token.word == "that" and words_of(tokens[at + 1 : at + 2]) == "has" and has(tokens[at - 1 : at], "limit")
        )
        kind = "plus" if is_added or (is_relative and person_at(parts[-1].tokens[-1:]) is None) else token.kind
        if kind not in ("comma", *CONNECTIVES):
            parts[-1].tokens.append(token)
            continue
        if parts[-1].tokens:
            parts.append(Part("", False, []))
        parts[-1].has_comma |= kind == "comma"
        parts[-1].connective = parts[-1].connective if kind == "comma" else parts[-1].connective or kind
        parts[-1].tokens += [token] if token.kind == "prep" else []
    parts = [part for part in parts if not re.match(r"which (?:is|are) (?:therefore|thus)", words_of(part.tokens))]
    kept = [part for part in parts if trimmed(part.tokens, OPENING) or read_reference(part.tokens)]
    return [Part("", False, kept[0].tokens), *kept[1:]] if kept else []


def _adds_a_limit(tokens: Tokens, at: int) -> bool:
    """Whether a phrase such as ", at a gestation beyond 20 weeks" or ", in a woman with A" opens here."""
    if not (at > 1 and tokens[at - 1].kind == "comma" and tokens[at].kind == "prep" and has_limit(tokens[:at])):
        return False
    piece = tokens[at + 1 : find(tokens, "comma", start=at)]
    return has(piece[:1], "article") and (has_limit(piece) or has(piece, "with"))


def tokens_of(parts: list[Part]) -> list[Token]:
    return [token for part in parts for token in (Token(part.connective, part.connective), *part.tokens)][1:]


def with_at(tokens: Tokens) -> int | None:
    """The place of a "with" that adds a criterion, as it does not in "treated with insulin"."""
    for at in range(1, len(tokens) - 1):
        if tokens[at].kind == "with" and not _TAKES_WITH.fullmatch(tokens[at - 1].text):
            is_posture = tokens[at + 1].word == "the" and not has_limit(tokens[at:])
            if not is_posture and trimmed(tokens[:at], OPENING):
                return at
    return None


def with_shared_limit(parts: list[Part]) -> list[Part]:
    """Repeat the limit of "AST or ALT above 100", "A and B are below 5" and "the first or the repeat pH is below 7"."""
    first, last = parts[-2].tokens, parts[-1].tokens
    at = find(last, "limit")
    if at is None or has_limit(first):
        return parts
    names = [trimmed(tokens, OPENING, any_of("is|are|must|be|of|both|each")) for tokens in (first, last[:at])]
    heads = [name[-1].text if name else "" for name in names]
    # A plural verb after a singular noun has both for its subject.
    is_plural = re.search(r"\b(?:both|each)$|[^s] are$", words_of(last[:at]))
    is_one_quantity = heads[0] == heads[1] and all(len(name) > 1 and not has(name, "prep") for name in names)
    if not (is_plural or is_one_quantity or all(map(str.isupper, heads))):
        return parts
    return [*parts[:-2], replace(parts[-2], tokens=[*first, *last[at:]]), parts[-1]]


def as_one_fact(tokens: Tokens, rule: Rule) -> Rule:
    """Wrap plain facts that are joined in one phrase, so that a user can give the phrase or its parts."""
    parts = (rule.term,) if isinstance(rule, Not) else rule.terms if type(rule) in (And, Or) else ()  # type: ignore[union-attr]
    kept = trimmed(tokens, OPENING, PREDICATE)
    if (
        not parts
        or any(type(part.term if isinstance(part, Not) else part) is not Fact for part in parts)
        or has(kept, "rule", "colon", "meaning", *VERBS)
    ):
        return rule
    if isinstance(rule, Not) and not re.search("^absen|^non-| (?:excluded|ruled out)$", words_of(kept)):
        return rule
    return Compound(text_of(kept), rule)


def first_phrase(tokens: Tokens) -> Tokens:
    return tokens[: find(tokens, *BOUNDARIES, start=1) or len(tokens)]


def first_break(tokens: Tokens, start: int, kinds: tuple[str, ...]) -> int:
    """The next token of these kinds that does not merely lead to a further limit or to the end of an "or" list."""
    for at in range(start, len(tokens)):
        following = tokens[at + 1 : at + 2]
        if tokens[at].kind in kinds and not has(following, "limit", "number", "or"):
            return at
    return len(tokens)


def end_of_scope(tokens: Tokens) -> int:
    """Where a list that runs on in a sentence ends: at a looser connective, or at one that follows its last item."""
    has_semicolons, closer = has(tokens, "semicolon"), ""
    for at, token in enumerate(tokens):
        following = tokens[at + 1] if at + 1 < len(tokens) else None
        if token.kind in ("unless", "provided") and not has(tokens[at:], "semicolon"):
            return at
        if has_semicolons or following is None:
            continue
        if token.kind in ("comma", "colon") and (
            following.kind == "plus" or (token.text == "—" and has(tokens[:at], *CONNECTIVES))
        ):
            return at
        if token.kind == "comma" and closer and following.kind in CONNECTIVES and following.kind != closer:
            if closer == "or" and not has(tokens[:at], "comma") and has(tokens[at + 2 :], "comma"):
                continue
            return at
        if token.kind in CONNECTIVES and following.rule and at and (closer or token.kind == "plus"):
            return at - (tokens[at - 1].kind == "comma")
        if token.kind == "comma":
            closer = ""
        elif token.kind in ("and", "or") and following.kind not in ("limit", "number"):
            closer = token.kind
    return len(tokens)


def join_items(items: list[Rule], connectives: set[str]) -> Rule:
    """Join a list's items by the connective that stands between some of them."""
    kinds = {"and" if connective == "plus" else connective for connective in connectives}
    if len(items) == 1:
        return items[0]
    if sum(isinstance(item, Case | Cases) for item in items) >= max(1, len(items) - 1) and _share_a_subject(items):
        return Cases(tuple(items))
    if len(kinds) != 1:
        problem = "which of “and” and “or” binds first" if kinds else "whether all of them are needed, or any one"
        raise Unexplained(f"it is not clear {problem}")
    return join(kinds.pop(), items)


def _share_a_subject(items: list[Rule]) -> bool:
    bodies = [item.terms[1] if isinstance(item, Case) else item for item in items]
    names = [{term.name.lower() for term in terms_of(body, Measure)} - {""} for body in bodies]
    return all(any(terms_of(body, Measure)) for body in bodies) and all(
        any(_is_short_for(name, first) for first in names[0]) for found in names for name in found
    )


def _is_short_for(name: str, first: str) -> bool:
    """Whether a name repeats the first, or the abbreviation or the words that it gives: "creatine kinase (CK)"."""
    return name in (first, *map(str.strip, re.split(r"[()]", first)))


def by_connectives(rules: list[Rule], between: list[str]) -> Rule:
    if between and between[-1] == "plus" and set(between[:-1]) == {"or"}:
        return join("and", [join("or", rules[:-1]), rules[-1]])
    return join_items(rules, set(between))
