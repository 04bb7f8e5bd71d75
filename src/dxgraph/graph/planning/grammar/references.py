"""Words that count criteria which are listed elsewhere: “at least two of the following”."""

import re
from dataclasses import replace

from dxgraph.core.rules import Rule
from dxgraph.graph.planning.grammar.drafts import Count, Reference
from dxgraph.graph.planning.grammar.groups import is_time
from dxgraph.graph.planning.grammar.tokens import Token, Tokens, has, trimmed, words_of
from dxgraph.graph.planning.grammar.vocabulary import (
    ADVERBS,
    AUXILIARIES,
    CRITERIA_NOUNS,
    FOUND,
    OCCASIONS,
    PREDICATE,
    TURNS_ROUND,
)
from dxgraph.graph.planning.words import any_of

_CRITERIA_NOUN = any_of(rf"{CRITERIA_NOUNS}|major|minor")
_POINTER = any_of(r"following|these|them|those|below|above|listed|table|list|tabulated|follows")
COUNT_WORDS: dict[str, Count] = {
    **dict.fromkeys(("all", "both", "each", "every"), "all"),
    **dict.fromkeys(("any", "either", "single", "one or both", "either or both", "any or all"), 1),
    **dict.fromkeys(("none", "neither"), "none"),
}
_IN_A_REFERENCE = any_of(
    rf"{CRITERIA_NOUNS}|following|these|them|those|below|above|listed|table|list|tabulated|follows|of|out|the|from|"
    rf"among|in|as|{FOUND}|{AUXILIARIES}|{ADVERBS}|abnormal|deranged|positive|breached|exceeded|crossed|reached|"
    r"this|definition|more|further|other|set|given|here|alone|on|its|own|by|one|single|such|answered|that|which|"
    r"separate|different"
)
_KINDS = ("major criterion", "minor criterion", "major feature", "minor feature")


def read_reference(tokens: Tokens) -> Reference | None:
    """Read "at least two of the following three signs", "one major criterion" or "the following"."""
    tokens = [token for token in trimmed(tokens, any_of(r"just|only|a minimum of")) if token.kind != "brackets"]
    if tokens and tokens[0].word == "first" and len(tokens) > 1 and (first := read_reference(tokens[1:])):
        return replace(first, count="all", first=first.count) if isinstance(first.count, int) else None
    reference, rest = read_count(tokens)
    text = words_of(rest)
    numbers = [token for token in rest if token.bounds]
    if has(rest, "and", "or", "plus", "not", "with", "rule", "limit") or len(numbers) > 1 or len(rest) > 14:
        return None
    if any(map(is_time, numbers)) and not _POINTER.search(text):
        return None  # "more than five in 10 minutes"
    if not rest and tokens and re.search(r"\d", tokens[0].text):
        return None
    names = [token.text for token in rest if not (token.bounds or _IN_A_REFERENCE.fullmatch(token.text))]
    is_counted = reference.count is not None
    is_plural = re.fullmatch(r"of (?:the )?(?:two|three|four|five|six) (?:\w+ )?\w+s(?: \w+s)?(?: \w+ly)?", text)
    if tokens and tokens[0].word == "either" and len(tokens) == 3 and tokens[1].word == "criterion":
        return None
    if reference.count == "all" and reference.total and len(names) < 3 and not OCCASIONS.search(text):
        return replace(reference, name=" ".join(names))  # "all three steps"
    if reference.count == "all" and re.fullmatch(r"of criteria \w to \w", text):
        return reference
    is_listed = is_plural and numbers and tokens[0].word in COUNT_WORDS
    if is_listed and not (_CRITERIA_NOUN.search(text) or OCCASIONS.search(text)):
        return replace(reference, total=_whole(numbers[0]))  # "either of two changes"
    if not (_POINTER.search(text) or (is_counted and (not names or _CRITERIA_NOUN.search(text))) or text in _KINDS):
        return None
    if not is_counted and not re.search(r"\b(?:following|these|below|listed|table|follows|m(?:aj|in)or)\b", text):
        return None
    if not _POINTER.search(text) and re.search(rf"^of (?!the )|\b(?:{CRITERIA_NOUNS}) (?:of|on|in|at) (?!the )", text):
        return None if numbers == [] or reference.count is None else replace(reference, total=_whole(numbers[0]))
    total = _whole(numbers[0]) if numbers else reference.total
    return replace(reference, name=" ".join(names), total=total, count=1 if text in _KINDS else reference.count)


def read_count(tokens: Tokens) -> tuple[Reference, list[Token]]:
    """Read an opening such as "any two", "all three" or "more than one". Without one, the count is None."""
    rest = list(tokens)
    word = COUNT_WORDS.get(rest[0].word) if rest else None
    rest = rest[1:] if word is not None else rest
    bounds = rest[0].bounds if rest else None
    if bounds is None or bounds.unit or not bounds.ends or _whole(rest[0]) is None:
        return Reference("", word), rest
    operator, number = bounds.ends[0][0], int(bounds.ends[0][1])
    if len(bounds.ends) > 1:
        return Reference(""), list(tokens)
    if word in ("all", "none"):
        return Reference("", word, None if number == 1 else number), rest[1:]
    number += {">": 1, "<": -1}.get(operator, 0)
    return Reference("", number, at_most=operator.startswith("<")), rest[1:]


def closing_reference(tokens: Tokens) -> Rule | None:
    """The count that ends a phrase such as "an abnormal result on any of them". What precedes it only leads there."""
    for at in range(1, len(tokens)):
        if has(tokens[at - 1 : at], "limit", "not", "with", "colon") or TURNS_ROUND.fullmatch(tokens[at - 1].text):
            break
        if tokens[at].rule and not trimmed(tokens[at + 1 :], PREDICATE):
            return tokens[at].rule
        reference = read_reference(tokens[at:]) if read_count(tokens[at:])[0].count is not None else None
        is_listed = re.search(r"\b(?:question|row|item|criteri\w+|column|box)(?:e?s)?\b", words_of(tokens[at:]))
        is_of_them = words_of(tokens[at + 1 : at + 3]) == "of the" and _CRITERIA_NOUN.search(words_of(tokens[at:]))
        is_object = tokens[at - 1].kind == "verb" and re.search(
            r"\b(?:features|criteria|findings|signs|factors)$", words_of(tokens[at:])
        )
        if reference and (
            is_object or _POINTER.search(words_of(tokens[at:])) or reference.total or is_listed or is_of_them
        ):
            return reference
    return None


def _whole(token: Token) -> int | None:
    assert token.bounds
    number = token.bounds.ends[0][1] if token.bounds.ends else -1.0
    return int(number) if number.is_integer() and 0 <= number <= 30 else None
