"""Classes in prose. Limits that follow each other along one scale are its bands, and the words beside each name it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from dxgraph.graph.planning.grammar.comparisons import are_bands
from dxgraph.graph.planning.grammar.rewording import clean
from dxgraph.graph.planning.grammar.tokens import (
    CONNECTIVES,
    PUNCTUATION,
    VERBS,
    Token,
    Tokens,
    find,
    has,
    text_of,
    trimmed,
)
from dxgraph.graph.planning.grammar.verdicts import GRADE
from dxgraph.graph.planning.words import any_of

_EMPHASISED = re.compile(r"(?<![\w*])(?:\*{1,2}|[“\"_])(\w[^*_“”\"]{0,40})(?:\*{1,2}|[”\"_])")
_BEFORE_A_NAME = any_of(
    r"an?|the|is|are|as|be|to|it|has|have|in|at|for|from|of|those|\w+ed as|called|termed|considered|deemed"
)


@dataclass(frozen=True)
class Band:
    name: str
    limit: Token
    sentence: int  # its place among the sentences that were given


def read_bands(sentences: Sequence[tuple[str, Tokens]]) -> list[Band]:
    """Return the named bands of sentences, each given as written and as tokens. Empty unless every band has a name."""
    bands = []
    short = []  # each band's abbreviation
    for place, (text, tokens) in enumerate(sentences):
        emphasised = [clean(name) for name in _EMPHASISED.findall(text)]
        # The 0 of "grade 0" is part of a name.
        tokens = [
            token
            if token.text == "0"
            and at
            and tokens[at - 1].kind == "word"
            and tokens[at - 1].word not in ("score", "total")
            else _as_limit(token)
            for at, token in enumerate(tokens)
        ]
        flat = [part for token in tokens for part in (token.inner if has(token.inner, "limit") else [token])]
        for stretch in stretches_around(flat, [at for at, token in enumerate(flat) if token.kind == "limit"]):
            at = find(stretch, "limit") or 0
            if has(stretch[at:][:3], "with", "without", "unless", "provided"):
                return []
            short.append(next((token.text[1:-1] for token in reversed(stretch) if _is_abbreviation(token)), ""))
            bands.append(Band(_name(stretch[:at], stretch[at + 1 :], emphasised), stretch[at], place))
        if are_bands([band.limit.bounds for band in bands]) and not any(
            has(rest, "limit") for _, rest in sentences[place + 1 :][:1]
        ):
            break
    if len(short) == len(bands) == len(set(short) - {""}):
        bands = [replace(band, name=name) for band, name in zip(bands, short, strict=True)]
    names = {band.name.lower() for band in bands} - {""}
    return bands if len(names) == len(bands) and are_bands([band.limit.bounds for band in bands]) else []


def _is_abbreviation(token: Token) -> bool:
    return len(token.inner) == 1 and not token.text.islower()


def _as_limit(token: Token) -> Token:
    """The end of a scale, such as 0 or 100%, may be a band of its own."""
    is_end = (
        token.kind == "number" and token.bounds and token.bounds.unit == "%" and token.bounds.ends[0][1] in (0, 100)
    )
    is_end = is_end or (token.kind == "number" and token.word in ("0", "zero"))
    return Token("limit", token.text, token.bounds.exactly()) if is_end and token.bounds else token


def stretches_around(tokens: Tokens, places: list[int]) -> list[Tokens]:
    """Cut a sentence between each two of these places, at the strongest break that stands there."""
    cuts = [0]
    for first, second in pairwise(places):
        between = tokens[first:second]
        breaks = (find(between, *kinds) for kinds in (["semicolon"], CONNECTIVES, ["comma"]))
        cuts.append(first + next(filter(None, breaks), 1))
    return [tokens[start:end] for start, end in pairwise([*cuts, len(tokens)])] if places else []


def _name(before: Tokens, after: Tokens, emphasised: list[str]) -> str:
    words = f"{text_of(before)} | {text_of(after)}"
    if marked := [name for name in emphasised if any_of(re.escape(name)).search(words)]:
        return max(marked, key=len)
    if short := [token.text[1:-1] for token in after if _is_abbreviation(token)]:
        return short[-1]
    verb = find(after, *VERBS)
    following = trimmed(after[verb + 1 :] if verb is not None else after, _BEFORE_A_NAME)
    preceding = trimmed(before, any_of(rf"and|or|but|while|whereas|{_BEFORE_A_NAME.pattern}"))
    following = (
        following
        or trimmed(before[: find(before, "if") or 0][-1:], None)
        or trimmed(
            before[max((at + 1 for at, token in enumerate(before) if token.word == "in"), default=len(before)) :], None
        )
    )
    runs = [list(takewhile(lambda token: token.kind in ("word", "number"), part)) for part in (following, preceding)]
    if grade := GRADE.search(text_of(following[: find(following, *PUNCTUATION)])) or GRADE.search(words):
        return grade[0]
    return next((text_of(run) for run in runs if 0 < len(run) < 5), "")
