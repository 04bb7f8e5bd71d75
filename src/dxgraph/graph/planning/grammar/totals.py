"""A limit on a score, filled in with the score's items."""

import re
from typing import TYPE_CHECKING

from dxgraph.core.limits import Limit
from dxgraph.core.rules import Points, Rule
from dxgraph.graph.planning.grammar.comparisons import Bounds
from dxgraph.graph.planning.grammar.drafts import Measure, Reference, join, negate, terms_of
from dxgraph.graph.planning.grammar.listings import listing_of
from dxgraph.graph.planning.grammar.note import Sentence
from dxgraph.graph.planning.grammar.scores import Scored, exclusive
from dxgraph.graph.planning.grammar.tokens import Unexplained, has_limit
from dxgraph.graph.planning.words import NUMBER_WORDS, any_of, key_words

if TYPE_CHECKING:
    from dxgraph.graph.planning.grammar.resolving import Resolver
_TOTAL = any_of(r"total\w*|scor(?:es?|ing)|sum|points?|tally")


def is_score_total(resolver: "Resolver", measure: Measure, sentence: Sentence) -> bool:
    if not resolver.note.awards or any(sentence is award.sentence for award in resolver.note.awards):
        return False
    unit = measure.bounds.unit or ""
    if unit.startswith("point"):
        return True
    is_item = any(
        resolver.note.glossary.is_same(measure.name, term.name)
        for award in resolver.note.awards
        for item in award.items
        for term in terms_of(item.rule, Measure)
    )
    is_named = _TOTAL.search(measure.name) or resolver.note.topic.share(measure.name) or not measure.name
    is_bare = not set(key_words(measure.name)) & set(key_words(sentence.words))
    return not unit and not _is_scored(resolver, sentence) and bool((is_named and not is_item) or is_bare)


def _is_scored(resolver: "Resolver", sentence: Sentence) -> bool:
    return any(listing.sentence is sentence for listing in resolver.note.listings)


def score_rule(resolver: "Resolver", total: Measure, depth: int) -> Rule:
    items: list[Scored] = []
    for award in resolver.note.awards:
        resolver.used.append(award.sentence)
        if award.problem:
            raise Unexplained(award.problem)
        for item in award.items:
            listing = isinstance(item.rule, Reference) and listing_of(resolver, item.rule, award.sentence)
            rules = resolver.items(listing, False, depth + 1)[0] if listing else [item.rule]
            is_done = bool(listing)
            items += [
                Scored(item.points, rule if is_done else resolver.complete(rule, award.sentence, "", depth + 1))
                for rule in rules
            ]
    items = exclusive(list(dict.fromkeys(items)))
    if len(items) < 2:
        raise Unexplained("the items of its score were not found")
    _check_maximum(resolver, items)
    if total.bounds.ends and total.bounds.ends[0][1] > sum(max(item.points, 0) for item in items):
        raise Unexplained("the items that were found cannot reach its total")
    points, terms = tuple(item.points for item in items), tuple(item.rule for item in items)
    ends = _as_cut_off(resolver, total.bounds).ends
    if [operator for operator, _ in ends] == [">=", "<="]:
        operator = "outside" if total.bounds.outside else "between"
        return Points(points, terms, Limit(op=operator, value=ends[0][1], upper=ends[1][1]))
    rule = join("and", [Points(points, terms, Limit(op=operator, value=value)) for operator, value in ends])
    return negate(rule) if total.bounds.outside else rule


def _as_cut_off(resolver: "Resolver", bounds: Bounds) -> Bounds:
    """ "Positive at a total of 4" holds for 5 too. Only a class, or a total of 0, is one value alone."""
    if not bounds.is_bare and [end for _, end in bounds.ends] != [bounds.ends[0][1]] * 2:
        return bounds
    claim = resolver.claims[-1]
    verdict = claim.statement.verdict
    if claim.grade or verdict.grade or not bounds.ends[0][1] or "exactly" in claim.sentence.words:
        return bounds.exactly()
    if verdict.is_denied or re.search(r"\b(?:low|unlikely|safe|discharg)", " ".join(resolver.note.topic.names).lower()):
        raise Unexplained("it is not said whether the total must be above or below its limit")
    return bounds.with_operator(">=")


def _check_maximum(resolver: "Resolver", items: list[Scored]) -> None:
    """A stated maximum shows whether an item was missed."""
    number = rf"(\d+(?:\.\d)?|{'|'.join(NUMBER_WORDS)})\b"
    pattern = (
        rf"\bmaximum (?:possible )?(?:score |total )?(?:of |is )?{number}|\b(?:total|"
        rf"score)\w* (?:\w+ ){{0,3}}0(?: to |-){number}(?! \w*(?:is|low|indic|mean|point))"
    )
    for sentence in resolver.note.sentences:
        said = re.search(
            rf"(?<!of )(?<!least )\b{number} (?:\w+ )?(?:items|findings|variables|factors|components|criteria|"
            rf"features)\b",
            sentence.words,
        )
        if said and not has_limit(sentence.tokens) and len(items) < float(NUMBER_WORDS.get(said[1], said[1])) < 30:
            raise Unexplained(f"it speaks of {said[0]}, and {len(items)} were found")
        if (stated := re.search(pattern, sentence.words)) and (stated[1] or "rang" in stated[0] or "run" in stated[0]):
            maximum = stated[1] or stated[2]
            if sum(max(item.points, 0) for item in items) < float(NUMBER_WORDS.get(maximum, maximum)):
                raise Unexplained(f"the items that were found do not add up to {maximum}")
