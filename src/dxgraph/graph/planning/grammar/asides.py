"""The sentences and clauses around a definition that it did not draw on. One that may bear on it is refused."""

from collections.abc import Collection
from itertools import pairwise

from dxgraph.core.rules import Rule, criteria
from dxgraph.graph.planning.grammar.bearing import Bearing
from dxgraph.graph.planning.grammar.clauses import ECHO
from dxgraph.graph.planning.grammar.note import Claim, Note, Refusal, Sentence
from dxgraph.graph.planning.grammar.tokens import (
    VERBS,
    Token,
    after,
    has,
    has_limit,
    main_verb,
    split,
    text_of,
    trimmed,
)
from dxgraph.graph.planning.words import any_of, key_words

REACH = 3  # sentences after the last that the rule drew on

_GOES_ON = any_of(
    r"added|in addition(?! to)|additionally|on top of (?:it|this|that)|^it becomes|besides(?=,)|as well(?! as)|^then"
)
_TURNS = any_of(r"but|yet|(?:al)?though|whereas|while|and|however")


def check_asides(note: Note, rule: Rule, claims: Collection[Claim], used: Collection[Sentence]) -> None:
    """Raise Refusal for a sentence within or just after the definition that cannot be shown to leave it alone."""
    places = {sentence.place for sentence in used}
    headings = {sentence.heading for sentence in used}
    named = {word for term in criteria(rule) for word in key_words(f"{term.name} {getattr(term, 'how', '')}")}
    for sentence in dict.fromkeys(claim.sentence for claim in claims):
        read, unread = _divided(sentence, named)
        bearing = Bearing(note, rule, {*named, *key_words(text_of(read))})
        if not all(map(bearing.is_harmless, unread)):
            raise Refusal("a part of it may bear on the diagnosis, and is not understood", sentence)
    known = named | {word for sentence in used for word in key_words(sentence.citation.quote)}
    bearing = Bearing(note, rule, known)
    first = note.sentences[min(places)]
    is_continued = first.place and _GOES_ON.search(first.words)
    if first.words.startswith("it becomes") and not has_limit(note.sentences[first.place - 1].tokens):
        raise Refusal("it adds to a criterion that was not understood", first)
    signs = other_signs(note, claims)
    for sentence in note.sentences[min(places) - bool(is_continued) : max(places) + REACH + 1]:
        if sentence.place in places or sentence.is_aside or sentence.heading not in headings or sentence in signs:
            continue
        if (
            sentence.citation.quote.startswith("**")
            and sentence.citation.quote.endswith("**")
            and not has(sentence.tokens, *VERBS)
        ):
            continue  # a paragraph's label
        if has(sentence.tokens, "rule") or not sentence.citation.quote.rstrip("*_ ").endswith("."):
            continue  # lists and their titles are checked as lists
        if not all(map(bearing.is_harmless, split(sentence.tokens, "semicolon"))):
            raise Refusal("it may bear on the diagnosis, and is not understood", sentence)


def other_signs(note: Note, claims: Collection[Claim]) -> list[Sentence]:
    """Beside limits that are only called abnormal, the signs that are called so too. Only indicators can hold them."""
    if any(claim.statement.verdict.role != "reads" for claim in claims):
        return []
    used = {claim.sentence.place for claim in claims}
    others = (claim for claim in note.claims if claim.sentence.place not in used and not claim.sentence.is_aside)
    signs = (claim.sentence for claim in others if claim.statement.verdict.role == "reads")
    return [sentence for sentence in signs if not has_limit(sentence.tokens) and "abnormal" in sentence.words]


def _divided(sentence: Sentence, named: Collection[str]) -> tuple[list[Token], list[list[Token]]]:
    """A defining sentence up to its last limit, and the clauses after that of which the rule holds no word."""
    tokens = sentence.tokens
    last = max((at for at, token in enumerate(tokens) if has_limit([token]) or token.kind == "number"), default=0)
    cuts = [
        at
        for at in range(last + 1, len(tokens) - 2)
        if tokens[at].kind == "semicolon" or (tokens[at].kind == "comma" and _TURNS.fullmatch(tokens[at + 1].text))
    ]
    clauses = [trimmed(tokens[start:end], _TURNS) for start, end in pairwise([*cuts, len(tokens)])]
    subjects = (after(clause, ECHO) or clause[: main_verb(clause)] for clause in clauses)
    return tokens[: cuts[0] if cuts else None], [
        clause
        for clause, subject in zip(clauses, subjects, strict=True)
        if subject
        and not any(word in named for token in subject if token.kind == "word" for word in key_words(token.text))
    ]
