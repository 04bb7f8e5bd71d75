"""Words of logic in a definition must leave a trace in its rule. One that has left none was lost in the reading."""

import re
from collections.abc import Collection

from dxgraph.core.rules import And, Comparison, Not, Or, Points, Rule, criteria, subterms
from dxgraph.graph.planning.grammar.drafts import Cases, Compound, Measure, limit_values, terms_of
from dxgraph.graph.planning.grammar.note import Claim, Note, Refusal
from dxgraph.graph.planning.grammar.tokens import has, words_of
from dxgraph.graph.planning.words import any_of

_TAKES_AWAY = any_of(r"unless|except(?:ed|ing)?|ruled out|excluded|absent|in the absence of")
_BY_EXCLUDING = any_of(r"ruling out|excluding")
_A_NEGATIVE = re.compile(r"(?<![\w-])(?:negative|contraindicated|ineligible|unsuitable|unfit|excluded|unlikely)\b")
_A_PART = re.compile(r"\w (?:criteri(?:on|a)|component|requirement|arm)$")
_NARROWS = re.compile(r"\bonly (?:in|for|with|among|during|alongside) (?!the diagnosis)")


def check_traces(note: Note, rule: Rule, claims: Collection[Claim]) -> None:
    """Raise Refusal if a claim excepts or narrows and its rule does not, or if one of its limits could never decide."""
    names = " ".join(f"{term.name} {getattr(term, 'how', '')}" for term in criteria(rule)).lower()
    for claim in claims:
        statement = claim.statement
        taken = _TAKES_AWAY.search(statement.words) or _BY_EXCLUDING.search(claim.sentence.words)
        is_turned = statement.verdict.is_denied or (
            taken and taken[0] == "unless" and re.search(r"\b(?:not|never|no)\b", statement.words)
        )
        if taken and not (is_turned or denies(rule) or taken[0] in names):
            raise Refusal(f"“{taken[0]}” is not understood", claim.sentence)
        if (
            later := re.search(r"; .*\b((?:holds?|appl(?:y|ies)|valid) only)", claim.sentence.words)
        ) and not isinstance(rule, And):
            raise Refusal(f"“{later[1]}” is not understood", claim.sentence)
        narrowed = statement.form == "concludes" and _NARROWS.search(words_of(statement.said))
        if narrowed and not statement.group and not has(statement.said[-1:], "rule"):
            raise Refusal(f"“{narrowed[0].strip()}” is not understood", claim.sentence)
        if has_idle_limit(rule) or _verdict_holds_a_limit(note, rule, claim):
            raise Refusal("it is not clear which of its limits holds for whom", claim.sentence)
        if _is_a_part(rule, claim):
            raise Refusal("it defines a part of the rule, and not the whole", claim.sentence)
        title = _A_NEGATIVE.search(note.topic.names[0].lower())
        if (
            title
            and not denies(rule)
            and not any(
                title[0][:6] in sentence.words
                for sentence in note.sentences
                if sentence.citation.quote != sentence.heading
            )
        ):
            raise Refusal("it is not clear on which side of the limit the condition lies", claim.sentence)


def _is_a_part(rule: Rule, claim: Claim) -> bool:
    """Whether "the red cell criterion is met by…" was read as a way to a diagnosis that itself asks for it."""
    parts = (term.name.lower() for term in criteria(rule) if _A_PART.search(term.name))
    return any(name in words_of(claim.statement.said) for name in parts)


def _verdict_holds_a_limit(note: Note, rule: Rule, claim: Claim) -> bool:
    """Whether a second limit of the same unit was taken for part of the verdict: "…is mild, until it is below 32"."""
    units, numbers = {term.bounds.unit for term in terms_of(rule, Measure)} - {None}, limit_values(rule)
    said = [token.bounds for token in claim.statement.said if token.kind == "limit" and token.bounds]
    is_new = any(own.unit in units and numbers.isdisjoint(value for _, value in own.ends) for own in said if own.ends)
    return is_new and not note.topic.is_aside(words_of(claim.statement.said))


def denies(rule: Rule) -> bool:
    """Say whether any part of a rule may count against a patient."""
    if isinstance(rule, Compound):
        return denies(rule.parts)
    return isinstance(rule, Not | Cases | Points) or any(map(denies, subterms(rule)))


def has_idle_limit(rule: Rule) -> bool:
    """In "below 70 or below 80" the first limit is idle, so the second had a condition.

    The rule is a draft, or a finished one, in which two wordings may have become one quantity.
    """
    sides = [side for term in subterms(rule) if (side := _side(term))]
    return (type(rule) in (And, Or) and len(set(sides)) < len(sides)) or any(map(has_idle_limit, subterms(rule)))


def has_idle_choice(rule: Rule) -> bool:
    """In "(A or B) and B" the choice is idle, so the two parts were alternatives."""
    parts = set(subterms(rule)) if type(rule) is And else set()
    choices = (part for part in parts if type(part) is Or)
    return any(parts.intersection(choice.terms) for choice in choices) or any(map(has_idle_choice, subterms(rule)))


def _side(term: Rule) -> tuple[str | None, ...] | None:
    if isinstance(term, Measure) and len(term.bounds.ends) == 1:
        return term.name, term.how, term.bounds.unit, term.bounds.ends[0][0][:1]
    if isinstance(term, Comparison) and term.limit.upper is None:
        return term.name, term.unit, term.limit.op[0]
    return None
