"""The terms of a rule while it is being read. They hold the note's own phrases, which get their names last."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from dxgraph.core.rules import And, AtLeast, Fact, Not, Or, Rule, criteria, map_criteria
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
    given = [term for term in rule.terms if isinstance(term, Assumed)] if type(rule) is And else []
    if isinstance(rule, And) and 0 < len(given) < len(rule.terms):
        return join("and", [change(join("and", (term for term in rule.terms if term not in given))), *given])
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


def limit_values(rule: Rule) -> set[float]:
    """Return the numbers at the ends of a draft's limits."""
    return {value for term in terms_of(rule, Measure) for _, value in term.bounds.ends}


def with_subjects(rule: Rule, subject: str) -> tuple[Rule, str]:
    """Name each nameless limit after the one before it, and lend a bare number that one's operator."""
    last = (
        Measure(subject, replace(next(terms_of(rule, Measure)).bounds, ends=()))
        if any(terms_of(rule, Measure))
        else None
    )

    after_age = False

    def named(term: Rule) -> Rule:
        nonlocal last, after_age
        if not isinstance(term, Measure) or last is None:
            return term
        is_age, after_age = after_age and term.bounds.unit == "years", term.name == "age"
        if (term.name == "age" and last.name != "age") or term.name in ("duration", f"{last.name} duration"):
            return term
        is_score = term.bounds.unit and term.bounds.unit.startswith("point")
        name = term.name or ("score" if is_score else "age" if is_age else last.name)
        bounds = term.bounds
        if bounds.is_bare and name == last.name and len(last.bounds.ends) == 1:
            bounds = bounds.with_operator(last.bounds.ends[0][0])
        last = replace(term, name=name, bounds=bounds)
        return last

    named_rule = map_criteria(rule, named)
    return named_rule, last.name if last else subject


def as_cases(rules: list[Rule]) -> Rule:
    members = [member for rule in rules for member in (rule.terms if isinstance(rule, Cases) else (rule,))]
    if len(members) == 1:
        return members[0]
    return (
        Cases(tuple(members))
        if sum(isinstance(member, Case) for member in members) >= len(members) - 1 > 0
        else Or(tuple(members))
    )


def is_by_group(rule: Rule) -> bool:
    return isinstance(rule, Case) and not isinstance(rule.terms[0], Assumed)
