"""A note's claims while they are being put together, each completed from the rest of the note."""

import re
from dataclasses import replace

from dxgraph.core.rules import Fact, Rule, criteria, map_criteria
from dxgraph.graph.planning.grammar.counts import connective_in, count_in
from dxgraph.graph.planning.grammar.drafts import (
    Assumed,
    Case,
    Cases,
    Measure,
    Reference,
    for_group,
    join,
    taken_for_granted,
    terms_of,
)
from dxgraph.graph.planning.grammar.listings import listing_of
from dxgraph.graph.planning.grammar.note import Claim, Listing, Note, Refusal
from dxgraph.graph.planning.grammar.ranking import is_total
from dxgraph.graph.planning.grammar.resolving import SEVERAL_WAYS, Resolver
from dxgraph.graph.planning.grammar.selection import Selection
from dxgraph.graph.planning.grammar.tokens import CONNECTIVES, Unexplained, has, words_of
from dxgraph.graph.planning.grammar.verdicts import ACTION
from dxgraph.graph.planning.words import any_of

DEMANDING = any_of(
    r"whole|complete|requir\w+|must|should be|needs?|triad|combination|essential|mandatory|inclusion|necessary"
)
EVERYONE_ELSE = any_of(r"else|others?|otherwise|the rest|remaining")
_MAY_COUNT = any_of(r"any|either|one|two|three|four|several|some|most|more|half|alone|enough|suffic\w+|points?|score")


class Assembly:
    """`claims` are those that may bear on the condition. The resolver records which were used."""

    def __init__(self, note: Note) -> None:
        self.note, self.topic, self.resolver, self.selection = note, note.topic, Resolver(note), Selection(note)
        self.claims = self.selection.claims
        self.prose = [sentence.words for sentence in note.sentences if not sentence.is_aside]

    def resolved(self, claim: Claim) -> Rule:
        stated = claim.statement.stated
        limits = [token for token in stated if token.kind == "limit"]
        is_alone = not has(stated, *CONNECTIVES, "unless", "without", "provided", "not", "rule")
        if self.note.awards and len(limits) == 1 and limits[0].bounds and is_total(limits[0]) and is_alone:
            claim.statement.rule = Measure("score", limits[0].bounds)  # whatever words lead up to it
        try:
            rule = self.resolver.resolve(claim, self._default_connective(claim))
        except Unexplained as error:
            raise Refusal(str(error), claim.sentence) from None
        return for_group(taken_for_granted(claim.statement.group), rule)

    def _default_connective(self, claim: Claim) -> str:
        """How a list's items combine if the list does not say: "and", "or" or a count. Empty if nothing says."""
        if claim.statement.verdict.is_denied:
            return "or"
        others = [sentence for sentence in self.note.sentences if not sentence.is_aside]
        if len(self.note.listings) == 1 and (count := count_in(others)):
            return str(count)
        if connective := connective_in([claim.sentence]) or connective_in(others):
            return connective
        if len(self.note.listings) == 1 and any(SEVERAL_WAYS.search(words) for words in self.prose):
            return "or"
        if DEMANDING.search(claim.statement.words):
            return "and"
        if ACTION.search(words_of(claim.statement.said)) and not claim.is_implied:
            return "or"
        # A definition's list is all needed, unless some word of the note may be counting it.
        is_defined = not claim.is_implied and (claim.statement.form == "if" or claim.statement.is_bare)
        return "and" if is_defined and not any(map(_MAY_COUNT.search, self.prose)) else ""

    def lend_counts(self) -> None:
        """Let "Any two are enough" say how the list that another sentence introduces combines."""
        for claim in list(self.claims):
            rule = claim.statement.rule
            if claim.statement.verdict.is_denied and connective_in([claim.sentence]) == "and":
                continue  # "Missing any one rules it out" only says that all are needed
            for reference in terms_of(rule, Reference) if rule and getattr(rule, "count", None) != "none" else ():
                listing = (
                    None if reference.name.startswith("#") else listing_of(self.resolver, reference, claim.sentence)
                )
                for lead in [other for other in self.claims if other is not claim and self._introduces(other, listing)]:
                    assert listing
                    if lead.is_implied and reference.count is None and claim.statement.form == "concludes":
                        continue  # "A result past these limits confirms it" has no count to lend
                    if isinstance(lead.statement.rule, Reference) or listing.inline:
                        self.claims.remove(lead)
                    elif rule is reference and claim in self.claims:
                        self.resolver.counts[listing] = reference
                        self.claims.remove(claim)

    def _introduces(self, claim: Claim, listing: Listing | None) -> bool:
        if listing is None or listing.inline:
            return listing is not None and listing.sentence.place == claim.sentence.place
        references = terms_of(claim.statement.rule, Reference) if claim.statement.rule else ()
        is_announced = re.search(r"\bare \w+: …$", claim.sentence.words)  # "The criteria are four:"
        own = (reference for reference in references if reference.count is None or is_announced)
        return any(listing_of(self.resolver, reference, claim.sentence) is listing for reference in own)

    def with_same_names(self, rule: Rule, further: Rule) -> Rule:
        """Read "an increment" as the "heart rate increment" of the sentence before."""

        def in_full(term: Rule) -> Rule:
            if not isinstance(term, Measure) or (" " in term.name and not isinstance(further, Case)):
                return term
            alike = (own for own in terms_of(rule, Measure) if own.bounds.unit == term.bounds.unit)
            names = {own.name for own in alike if self.note.glossary.is_same(own.name, term.name)}
            return replace(term, name=max(*names, term.name, key=len)) if len(names) == 1 else term

        return map_criteria(further, in_full)

    def shares_quantity(self, first: Rule, second: Rule) -> bool:
        ours, theirs = ([term for term in terms_of(rule, Measure) if term.name != "age"] for rule in (first, second))
        return any(
            self.note.glossary.is_same(our.name, their.name)
            or (our.bounds.unit == their.bounds.unit and not (our.name and their.name))
            for our in ours
            for their in theirs
        )


def added(connective: str, rule: Rule, further: Rule) -> Rule:
    """Join a further criterion to a rule, within the group that the note is for."""
    if isinstance(rule, Case):
        group, body = rule.terms
        if isinstance(further, Case) and further.terms[0] == group:
            further = further.terms[1]
        if connective == "or" and {own.name for own in criteria(group)} & {own.name for own in criteria(further)}:
            return join("or", [join("and", [_as_found(group), body]), further])  # the other route is for other patients
        if connective == "and" or all(isinstance(term, Assumed) for term in criteria(group)):
            return Case((group, join(connective, [body, further])))
    if connective == "or" and isinstance(further, Case) and not isinstance(rule, Case):
        further = Case((_as_found(further.terms[0]), further.terms[1]))  # a route for some is not open to all
    return join(connective, [rule, further])


def _as_found(group: Rule) -> Rule:
    return map_criteria(group, lambda term: Fact(term.name) if isinstance(term, Assumed) else term)


def with_case(rule: Rule, further: Rule) -> Rule:
    return Cases(
        tuple(member for part in (rule, further) for member in (part.terms if isinstance(part, Cases) else (part,)))
    )
