"""Which list a reference such as “two major criteria” means."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from dxgraph.core.rules import Fact
from dxgraph.graph.planning.grammar.drafts import EVERYONE, Reference, terms_of
from dxgraph.graph.planning.grammar.note import Listing, Sentence
from dxgraph.graph.planning.grammar.rewording import clean
from dxgraph.graph.planning.grammar.tables import Entry
from dxgraph.graph.planning.grammar.tokens import (
    VERBS,
    Unexplained,
    find,
    has,
    has_limit,
    main_verb,
    split,
    text_of,
    tokenise,
    trimmed,
    verb_end,
)
from dxgraph.graph.planning.words import any_of, key_words

if TYPE_CHECKING:
    from dxgraph.graph.planning.grammar.resolving import Resolver
EXCLUSIONS = any_of(r"exclu\w+|contraindicat\w+|exceptions?")
_ADDS_NOTHING = any_of(r"new|onset|evidence|sign|significant|objective|documented|confirmed|clinical|biochemical")
PART_LABEL = re.compile(
    r"[\W_]*(?:part|criterion|feature|step|component|group|arm|route) (\w+)\b[\W_]*|\*\*\(?([A-E1-5]|I{1,3}|IV|"
    r"V)[.)]\W*",
    re.IGNORECASE,
)


def listing_of(resolver: "Resolver", reference: Reference, sentence: Sentence) -> Listing | None:
    """The list that a reference means: the one it introduces, the one it names, or the nearest."""
    listings = resolver.note.listings
    if reference.name.startswith("#"):
        return listings[int(reference.name[1:])]
    others = [x for x in listings if x.sentence.place != sentence.place or not x.inline]
    others = [x for x in others if not x.sentence.is_aside]
    if (
        len(others) > 1
        and re.search(
            r"\b(?:either|both|any|one)(?: of the\w*(?: two)?)? (?:lists?|sets?|columns?|routes?)\b", sentence.words
        )
        and not reference.from_each
    ):
        return None  # it counts the lists, and not their items
    if re.search(r"\bof (?:two|three) (?:ways|routes)\b(?!.*…)", sentence.words) and all(
        len(listing.entries) != reference.total for listing in others
    ):
        return None  # it counts the sentences that follow
    words = set(key_words(reference.name)) - {"list", "group", "column", "section", "part", "category"}
    looks_ahead = re.search(r"\b(?:following|below)\b", sentence.words)
    named = [x for x in others if words and words <= words_of_title(x.lead)]
    named = named or [x for x in others if words and words <= words_of_title(x.sentence.heading)]
    parents = [
        (x, entry)
        for x in others
        for entry in x.entries
        if entry.children and words and words <= words_of_title(entry.text)
    ]
    if not named and len(parents) == 1:
        return Listing(parents[0][1].text, parents[0][0].sentence, parents[0][1].children)
    for listing in others if words and not named else ():
        if filed := [entry for entry in listing.entries if words <= words_of_title(entry.kind)]:
            return Listing(reference.name, listing.sentence, filed)
    if len(named) != 1 and (merged := _merged(resolver, named or others, reference, sentence)):
        return merged
    if words and not named and sum(bool(x.entries) for x in others) > 1 and not looks_ahead:
        return None
    is_title = bool(words) and resolver.note.topic.has_word(reference.name)
    if not named and not is_title and words & {"major", "minor", "first", "last", "second", "third", "remaining"}:
        return None
    candidates = named or [x for x in others if x.entries] or others
    if not candidates:
        return _listed_in_prose(resolver, reference, sentence)
    ahead = [x for x in candidates if x.sentence.place >= sentence.place - 1 and x.sentence.place != sentence.place]
    behind = [x for x in candidates if x not in ahead]
    return next(iter([*ahead, *behind[::-1]] if looks_ahead else [*behind[::-1], *ahead]), None)


def _merged(resolver: "Resolver", listings: list[Listing], reference: Reference, sentence: Sentence) -> Listing | None:
    """Several lists under bare titles, such as "Clinical" and "Laboratory", are one for a count that names none."""
    titled = [listing for listing in listings if not has(tokenise(listing.lead), *VERBS, "if", "not", "limit")]
    claims = [claim for claim in resolver.note.claims if claim.sentence is sentence and claim.statement.rule]
    references = [term for claim in claims for term in terms_of(claim.statement.rule or EVERYONE, Reference)]
    if len(titled) < 2 or len(references) > 1 or any(EXCLUSIONS.search(listing.lead) for listing in titled):
        return None
    resolver.used += [listing.sentence for listing in titled]
    lists = [
        listing.entries or [Entry(text_of(item), "") for item in split(listing.inline, "semicolon")]
        for listing in titled
    ]
    if reference.from_each:
        return Listing("", titled[0].sentence, [Entry("", "", children=entries) for entries in lists])
    return Listing("", titled[0].sentence, [entry for entries in lists for entry in entries])


def _listed_in_prose(resolver: "Resolver", reference: Reference, sentence: Sentence) -> Listing | None:
    """ "Look for A, B and C. Two of the three are needed." The number of items must bear the guess out."""
    for other in resolver.note.sentences[max(0, sentence.place - 2) : sentence.place + 2][::-1]:
        verb = main_verb(other.tokens)
        start = find(other.tokens, "colon") or (verb_end(other.tokens, verb) if verb is not None else 0)
        tokens = trimmed(other.tokens[start:], any_of("for|about|at"))
        if (
            other is sentence
            or not has(tokens, "comma", "semicolon")
            or has(other.tokens, "modal", "if", "provided", "unless", "not")
        ):
            continue
        with suppress(Unexplained):
            count = len(resolver.note.parser.parse_items(tokens))
            announced = [
                token.bounds.ends[0][1] for token in other.tokens[:start] if token.kind == "number" and token.bounds
            ]
            if count in (reference.total, *announced) or (
                reference.total is None
                and has_limit(tokens)
                and isinstance(reference.count, int)
                and count > reference.count > 1
            ):
                return Listing("", other, inline=tokens)
    return None


def words_of_title(title: str) -> set[str]:
    """A title's words, with its letter: key_words takes the A of "A. Imaging" for an article."""
    letter = re.match(r"(?:[\W_]*|.*\b(?:[Gg]roup|[Pp]art|[Ll]ist|[Cc]riterion) )(A)\b(?! [a-z])", title)
    return set(key_words(title)) | ({"a"} if letter else set())


def is_label_of(entry: Entry, fact: Fact) -> bool:
    """Say whether an entry spells out a term, as "Hypertension: …" does "new hypertension"."""
    label = re.match(r"(.+?)(?: (?:is|means)(?: \w+ of)?)?(?::| —)", re.sub(r" ?\(.*?\)", "", clean(entry.text)))
    own, words = key_words(label[1]) if label else (), key_words(fact.name)
    return bool(own) and words[-len(own) :] == own and all(map(_ADDS_NOTHING.fullmatch, words[: -len(own)]))
