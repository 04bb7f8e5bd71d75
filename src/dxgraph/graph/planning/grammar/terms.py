"""The meaning of a term that the note defines in another sentence or list."""

import re
from typing import TYPE_CHECKING

from dxgraph.core.rules import Fact, Or, Rule, criteria
from dxgraph.graph.planning.grammar.drafts import Assumed, Measure, Reference, for_group, join
from dxgraph.graph.planning.grammar.listings import EXCLUSIONS, PART_LABEL, is_label_of, listing_of, words_of_title
from dxgraph.graph.planning.grammar.note import Claim, Sentence
from dxgraph.graph.planning.grammar.parts import join_items
from dxgraph.graph.planning.grammar.rewording import clean
from dxgraph.graph.planning.grammar.tokens import Token, Unexplained, find, has, text_of, tokenise, trimmed, words_of
from dxgraph.graph.planning.grammar.vocabulary import CRITERIA_NOUNS
from dxgraph.graph.planning.words import any_of, key_words, same_stem

if TYPE_CHECKING:
    from dxgraph.graph.planning.grammar.resolving import Resolver


def defined_term(resolver: "Resolver", fact: Fact, sentence: Sentence, depth: int) -> Rule:
    """Replace a term by its definition, as "Hypotension means a pressure below 90" gives it."""
    words = set(key_words(re.sub(r"\(.*?\)", "", fact.name)))
    if isinstance(fact, Assumed):
        return fact
    is_any = bool(re.search(r"\bone \w+ (?:in|from|of|under) [A-D]\b", sentence.citation.quote))
    words = words - {"criteria", "criterion"} if len(words) > 1 and not re.match(r"(?i)criteri", fact.name) else words
    for other in resolver.note.sentences if depth < 2 else ():  # "Qualifying comorbidities are A, B and C"
        verb = find(other.tokens, "verb", "colon") or 0
        subject = [re.sub("ie$", "y", word) for word in key_words(text_of(other.tokens[:verb]))]
        is_plural = words_of(other.tokens[verb : verb + 1]) in ("are", "include") and has(
            other.tokens[verb:], "comma", "and", "or"
        )
        if (
            is_plural
            and other is not sentence
            and subject == list(key_words(fact.name))
            and not fact.name.endswith("s")
            and not has(other.tokens, "rule")
        ):
            resolver.used.append(other)
            return join("or", resolver.note.parser.parse_items(other.tokens[verb + 1 :]))
    if (kind := re.fullmatch(rf"(?i)(.+) (?:{CRITERIA_NOUNS})", fact.name)) and depth == 0:
        reference = Reference(kind[1], 1)  # "a clinical criterion"
        listing = listing_of(resolver, reference, sentence)
        if (
            listing
            and listing.entries
            and set(key_words(kind[1])) <= words_of_title(f"{listing.lead} {listing.sentence.heading}")
        ):
            return resolver.listed(reference, sentence, "", depth)
    for listing in resolver.note.listings if depth == 0 else ():
        for entry in listing.entries:
            label, colon, _ = re.sub(r"\(.*?\)", "", clean(entry.text)).replace(" — ", ":").partition(":")
            part = PART_LABEL.match(entry.text)
            marker = part[1] or part[2] if part else entry.marker
            names = (
                label,
                *(f"{kind} {marker}" for kind in ("", "criterion", "criteria", "part", "route") if marker),
            )
            is_named = words in (set(key_words(name)) for name in names) or is_label_of(entry, fact)
            if (entry.children or colon or part or entry.marker) and is_named:
                resolver.used.append(listing.sentence)
                return resolver.entries([entry], listing.sentence, "", is_any, depth + 1)[0][0]
        letter = re.fullmatch(r"criterion ([A-D])", fact.name)
        is_titled = (
            letter
            and re.match(rf"\W*{letter[1]}[.)]", listing.lead)
            and (is_any or re.search(r"\((?:any|either)", listing.lead))
        )
        if is_titled or (
            len(words) == 1
            and words == set(key_words(re.sub(r"\(.*", "", listing.lead)))
            and EXCLUSIONS.search(listing.lead)
        ):
            return join("or", resolver.items(listing, True, depth + 1)[0])
        if (
            not listing.inline
            and words == set(key_words(listing.lead))
            and listing.sentence.place != sentence.place - 1
        ):
            items, connectives = resolver.items(listing, False, depth + 1)
            is_one_of_them = clean(listing.lead).rstrip(":").endswith("s") and not fact.name.endswith("s")
            return join_items(items, connectives or ({"or"} if is_one_of_them else set()))
    for claim in resolver.note.claims:
        statement = claim.statement
        if claim.sentence is sentence or claim.sentence.is_aside or statement.form == "plain":
            continue
        said = [token for token in statement.said if token.kind != "brackets"]
        term = said[: find(said, "verb", "modal") or len(said)] if statement.form != "concludes" else said[1:]
        term = trimmed(term, any_of(r"an?|the|as|here|considered|called|defined"), any_of("here"))
        is_defined = set(key_words(text_of(term))) == words or set(key_words(text_of(said))) - {"is", "are"} == words
        is_last = words_of(term[:1]) in ("last", "latter") and claim.sentence.place == sentence.place + 1
        is_defined = is_defined or (is_last and sentence.words.endswith(fact.name.lower()))
        is_defined = is_defined or (claim not in resolver.claims and _speaks_of(resolver, claim, term, fact))
        if is_defined and not (statement.verdict.is_denied and "normal" not in words):
            if statement.rule is None:
                raise Unexplained(f"the definition of “{fact.name}” is not understood: {statement.problem}")
            if any(isinstance(inner, Measure | Reference) for inner in criteria(statement.rule)) or isinstance(
                statement.rule, Or
            ):
                resolver.use(claim)
                rule = for_group(statement.group, statement.rule)
                return resolver.complete(rule, claim.sentence, "", depth + 1)
    return fact


def _speaks_of(resolver: "Resolver", claim: Claim, subject: list[Token], fact: Fact) -> bool:
    """Whether a claim's verdict is the fact in other words, as "Perfusion has failed" is "failure of perfusion"."""
    if claim.statement.verdict.is_aside or claim.statement.verdict.is_past or claim.statement.form == "concludes":
        return False
    own, said, named = (
        [word for token in tokens if token.kind == "word" for word in key_words(token.text)]
        for tokens in (tokenise(fact.name), claim.statement.said, subject)
    )
    has_subject = all(any(same_stem(word, other) for other in own) for word in named)
    is_whole = all(any(same_stem(word, other) for other in said) for word in own)
    return (
        bool(named)
        and has_subject
        and (
            is_whole
            or (len(said) > 1 and all(any(same_stem(word, other) for other in own) for word in said))
            or len(named) > 1
            or claim.statement.said[0].word == "the"
            or re.search(r"(?:means|(?:shown|defined) (?:by|as))$", words_of(claim.statement.said)) is not None
        )
        and not resolver.note.topic.opens_with(" ".join(named))
    )
