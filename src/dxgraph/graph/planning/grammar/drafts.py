"""The terms of a rule while it is being read. They hold the note's own phrases, which get their names last."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from dxgraph.core.rules import And, AtLeast, Fact, Not, Or, Rule, criteria
from dxgraph.graph.planning.grammar.comparisons import Bounds
from dxgraph.graph.planning.grammar.tokens import Unexplained

Count = int | Literal["all", "none"]
Kind = TypeVar("Kind")

EVERYONE = And(())


@dataclass(frozen=True)
class Measure(Fact):
    """A comparison. An empty name stands for whatever was last measured."""

    bounds: Bounds
    how: str = ""  # "at rest", "on two occasions"


@dataclass(frozen=True)
class Assumed(Fact):
    """Something that the note takes for granted, such as whom it is for. It holds unless a user says otherwise."""

    holds: bool = True


@dataclass(frozen=True)
class Compound(Fact):
    """A fact such as "nausea or vomiting", which a user may give whole or by its parts."""

    parts: Rule


@dataclass(frozen=True)
class Reference(Fact):
    """So many of a list that stands elsewhere. The name says which list, as "major" does."""

    count: Count | None = None  # None leaves it to the list's own connectives
    total: int | None = None
    at_most: bool = False
    operator: str = ""  # for a list of bare numbers, as in "two values exceed their limits"
    from_each: bool = False  # so many from each of several lists
    first: int | None = None  # only so many of the list's opening items are meant


class Case(And):
    """A group of patients, and the criterion that holds for it."""


class Cases(Or):
    """One criterion with different limits for different groups. A term that is no `Case` is for everyone else."""


def join(connective: str, terms: Iterable[Rule]) -> Rule:
    """Combine terms by "and" or "or", leaving out repeats and needless nesting."""
    kind = Or if connective == "or" else And
    flat = tuple(dict.fromkeys(part for term in terms for part in (term.terms if type(term) is kind else (term,))))
    return flat[0] if len(flat) == 1 else kind(flat)


def for_group(group: Rule | None, rule: Rule) -> Rule:
    if group is None or group == EVERYONE:
        return rule
    if isinstance(rule, Case):
        return Case((join("and", [group, rule.terms[0]]), rule.terms[1]))
    return Case((group, rule))


def for_each_limit(rule: Rule, change: Callable[[Rule], Rule]) -> Rule:
    """Change what a rule asks of each group, and leave the groups as they are."""
    if isinstance(rule, Case):
        return Case((rule.terms[0], for_each_limit(rule.terms[1], change)))
    return (
        Cases(tuple(for_each_limit(term, change) for term in rule.terms)) if isinstance(rule, Cases) else change(rule)
    )


def taken_for_granted(group: Rule | None) -> Rule | None:
    """Make a group's facts assumed: "In patients with X" says whom a note is for, and asks for no finding."""
    if isinstance(group, And) or (isinstance(group, Or) and all(type(term) is Fact for term in group.terms)):
        return replace(group, terms=tuple(taken_for_granted(term) or term for term in group.terms))
    if isinstance(group, Not) and isinstance(group.term, Or | Compound):
        parts = group.term.parts if isinstance(group.term, Compound) else group.term
        return taken_for_granted(And(tuple(map(negate, parts.terms)))) if isinstance(parts, Or) else group
    if isinstance(group, Not) and type(group.term) is Fact:
        return Not(Assumed(group.term.name, holds=False))
    return Assumed(group.name) if isinstance(group, Fact) and not isinstance(group, Measure | Reference) else group


def with_operator(term: Rule, operator: str) -> Rule:
    """Give a bare number an operator, and leave any other term as it is."""
    if isinstance(term, Measure) and term.bounds.is_bare:
        return replace(term, bounds=term.bounds.with_operator(operator))
    return term


def negate(rule: Rule) -> Rule:
    return rule.term if isinstance(rule, Not) else Not(rule)


def counted(reference: Reference, items: list[Rule]) -> Rule:
    """Apply a count such as "two of the following three" to the items of its list."""
    items = items[: reference.first]
    count = {"all": len(items), "none": 0}.get(str(reference.count), reference.count)
    assert isinstance(count, int)
    if count > len(items) or reference.total not in (None, len(items)):
        raise Unexplained(f"it speaks of {reference.total or count} criteria, and {len(items)} were found")
    if reference.at_most or count == 0:
        return negate(counted(Reference("", count + 1), items))
    if count in (1, len(items)):
        return join("or" if count == 1 else "and", items)
    return AtLeast(count, tuple(items))


def terms_of(rule: Rule, kind: type[Kind]) -> Iterator[Kind]:
    return (term for term in criteria(rule) if isinstance(term, kind))
