"""The number for a limit that stands elsewhere: “above the threshold for the age”."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from dxgraph.core.limits import OPPOSITE
from dxgraph.core.rules import And, Or, Rule
from dxgraph.graph.planning.grammar.comparisons import Bounds
from dxgraph.graph.planning.grammar.drafts import (
    Measure,
    as_cases,
    for_each_limit,
    for_group,
    is_by_group,
    join,
    taken_for_granted,
    terms_of,
)
from dxgraph.graph.planning.grammar.note import Sentence
from dxgraph.graph.planning.grammar.tokens import Unexplained, has, tokenise
from dxgraph.graph.planning.words import key_words

if TYPE_CHECKING:
    from dxgraph.graph.planning.grammar.resolving import Resolver


def with_threshold(resolver: "Resolver", measure: Measure, sentence: Sentence, depth: int) -> Rule:
    """Put the note's table or range into "above the threshold for the age"."""
    is_any = re.search(r"\b(?:any|either|one|single)\b", measure.name) or re.match(r"(?:if|when) any ", sentence.words)
    source = _thresholds(resolver, measure, sentence, depth)
    is_in_table = any(listing.sentence in resolver.used for listing in resolver.note.listings)

    def compared(term: Rule) -> Rule:
        if not isinstance(term, Measure):
            raise Unexplained("the limit that it refers to is not understood")
        operator, bounds = measure.bounds.points_to, term.bounds
        if operator == "outside" and len(bounds.ends) == 1 and not bounds.is_bare:
            bounds = bounds.with_operator(OPPOSITE[bounds.ends[0][0]])
        elif operator == "within" and len(bounds.ends) == 1 and not bounds.is_bare:
            pass  # "in the range shown", of a table of limits
        elif operator in ("outside", "within"):
            if len(bounds.ends) != 2:
                raise Unexplained("the range that it refers to is not understood")
            bounds = replace(bounds, outside=operator == "outside")
        else:
            end = bounds.ends[-1 if operator.startswith(">") else 0][1]
            bounds = (
                Bounds(((operator, end),), bounds.unit or measure.bounds.unit)
                if len(bounds.ends) == 2
                else bounds.with_operator(operator)
            )
        # "Dialysis that falls short of this" compares what the limit was given for.
        is_fuller = (
            not measure.name
            or (term.name and measure.name.lower() not in sentence.words)
            or key_words(term.name)[-1:] == key_words(measure.name)
        )
        is_fuller = is_fuller or (bool(term.name) and (resolver.note.topic.has_word(measure.name) or not is_in_table))
        is_explicit = resolver.note.glossary.is_explicit
        is_fuller = is_fuller or (is_explicit(term.name) and not is_explicit(measure.name))
        return Measure(term.name if is_fuller or is_any else measure.name, bounds)

    if is_any and type(source) is Or:  # "any analyte above its limit"
        return join("or", [for_each_limit(term, compared) for term in source.terms])
    return for_each_limit(source, compared)


def _thresholds(resolver: "Resolver", measure: Measure, sentence: Sentence, depth: int) -> Rule:
    found: list[Rule] = []
    points_back = re.search(
        r"\b(?:(?:this|that) (?:value|figure|level|point|mark|range)|anything \w+)\b", sentence.words
    )
    for listing in resolver.note.listings:
        is_numeric = all(has(tokenise(entry.text), "number", "limit") for entry in listing.entries)
        if listing.entries and is_numeric and not listing.sentence.is_aside and depth < 2:
            found += resolver.items(listing, False, depth + 2)[0]
    for claim in resolver.note.claims if not found else ():
        rule = claim.statement.rule
        if isinstance(rule, And) and not is_by_group(rule) and len(measures := list(terms_of(rule, Measure))) == 1:
            rule = measures[0]
        is_limit = claim.statement.verdict.reading == "normal" or (
            rule
            and all(
                len(term.bounds.ends) == 2 or term.bounds.is_bare
                for term in terms_of(rule, Measure)
                if term.name != "age"
            )
        )
        is_limit = is_limit or (
            measure.bounds.points_to not in ("outside", "within")
            and sentence.place - claim.sentence.place in (0, 1)
            and isinstance(rule, Measure)
        )
        is_limit = is_limit and not (
            claim.statement.verdict.is_aside
            and claim.statement.verdict.reading != "normal"
            and claim.sentence.place > sentence.place
        )
        is_limit = is_limit and not claim.sentence.is_aside and claim.sentence.place <= sentence.place + 2
        is_limit = is_limit and not (points_back and found and claim.sentence.place > sentence.place)
        if (
            rule
            and is_limit
            and any(terms_of(rule, Measure))
            and not any(term.bounds.points_to for term in terms_of(rule, Measure))
        ):
            is_own = claim.sentence is sentence  # a limit in the same sentence is the nearest
            resolver.use(claim)
            found = [
                *([] if (is_own or points_back) and not claim.statement.group else found),
                for_group(taken_for_granted(claim.statement.group), rule),
            ]
    same = resolver.note.glossary.is_same
    alike = [rule for rule in found if any(same(term.name, measure.name) for term in terms_of(rule, Measure))]
    if not found:
        raise Unexplained("the limit that it refers to was not found")
    return as_cases(found if re.match(r"(?:if|when) any ", sentence.words) else alike or found)
