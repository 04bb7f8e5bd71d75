"""From a draft rule to a plan's: each phrase becomes a tool's quantity or a typed input, and groups become logic."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from itertools import count
from textwrap import shorten

from dxgraph.core.limits import OPPOSITE, Limit
from dxgraph.core.plan import TypedInput
from dxgraph.core.rules import (
    KEYWORDS,
    WEIGHTED_SCORE,
    And,
    Choice,
    Comparison,
    Criterion,
    Fact,
    IfAssessed,
    Not,
    Or,
    Points,
    Rule,
    criteria,
    map_criteria,
    subterms,
)
from dxgraph.core.units import convert, convert_limit
from dxgraph.graph.planning.grammar.comparisons import Bounds
from dxgraph.graph.planning.grammar.drafts import (
    Assumed,
    Case,
    Cases,
    Compound,
    Measure,
    join,
    negate,
    terms_of,
    with_operator,
)
from dxgraph.graph.planning.grammar.tokens import Unexplained
from dxgraph.graph.planning.grammar.wordings import Glossary
from dxgraph.graph.planning.lexicon import Lexicon
from dxgraph.graph.planning.words import any_of, key_words
from dxgraph.inputs.names import name_key
from dxgraph.tools.declarations import Quantity

LONGEST_NAME = 48

_ANY_ADULT = any_of(r"adults?(?: patients?)?")
_PERIOD = any_of(
    r"(?:day|night|week|month|year)s?|rest|exercise|exertion|standing|supine|lying|left|right|before|after"
)
_JOINS = any_of(r"and|and/or|n?or|with|without|but|plus|absen\w+|no|not|who|whose|having|while")
_OTHER_SEX = {"male": "female", "female": "male"}


@dataclass
class _Term:
    name: str
    kind: str
    phrases: list[str]
    unit: str | None = None
    quantity: Quantity | None = None
    how: str = ""
    further: list[str] = field(default_factory=list)
    assumed: bool | None = None
    otherwise: str | None = None
    restated: dict[str, list[tuple[float, float]]] = field(default_factory=dict)


class Namer:
    """Gives one name to all the wordings of a thing, across a note's rule, grades and evidence."""

    def __init__(self, glossary: Glossary, lexicon: Lexicon) -> None:
        self.glossary, self.lexicon = glossary, lexicon
        self._terms: list[_Term] = []

    def rule(self, draft: Rule) -> Rule:
        """Return the rule that a draft states, or raise Unexplained."""
        rule = _without_groups(draft, is_whole=True)
        if "()" in str(map_criteria(rule, lambda _: Fact("term"))):
            raise Unexplained("a part of it names no criterion")
        return map_criteria(self._with_full_names(self._with_method_assumed(rule)), self._criterion)

    def _with_method_assumed(self, rule: Rule) -> Rule:
        """A value given for a limit "on ultrasound" is taken to be from one, unless the note has a rival method."""
        methods = {term for term in terms_of(rule, Choice) if term.name != "sex"}
        if len(methods) != 1 or any(map(self.quantity_of, terms_of(rule, Measure))) or _is_denied(rule, *methods):
            return rule
        return map_criteria(rule, lambda term: Not(IfAssessed(Not(term))) if term in methods else term)

    def _with_full_names(self, rule: Rule) -> Rule:
        """In a score, the "no weakness" of one item denies the "unilateral weakness" of another."""
        if not isinstance(rule, Points):
            return rule
        facts = [term for term in rule.terms if type(term) is Fact]

        def in_full(term: Criterion) -> Rule:
            alike = [fact for fact in facts if type(term) is Fact and self.glossary.is_same(fact.name, term.name)]
            return alike[0] if len(alike) == 1 and len(alike[0].name) > len(term.name) else term

        def denials_in_full(item: Rule) -> Rule:
            parts = (map_criteria(part, in_full) if isinstance(part, Not) else part for part in subterms(item))
            return And(tuple(parts)) if type(item) is And else item

        return replace(rule, terms=tuple(map(denials_in_full, rule.terms)))

    def quantity_of(self, term: Fact) -> Quantity | None:
        """Return the tool's quantity that a phrase names whole, if there is one."""
        wordings = self.glossary.whole_wordings(term.name)
        if isinstance(term, Measure):
            return self.lexicon.measure(wordings, term.bounds.unit)
        return self.lexicon.sign(wordings)

    def name_of(self, term: Fact) -> str:
        return self._term(term).name

    def _criterion(self, criterion: Criterion) -> Rule:
        if not isinstance(criterion, Fact):
            return criterion
        term = self._term(criterion)
        if isinstance(criterion, Measure):
            return self._comparison(term, criterion.bounds)
        if isinstance(criterion, Compound):
            parts = map_criteria(criterion.parts, lambda part: part.parts if isinstance(part, Compound) else part)
            if any(self.quantity_of(part) for part in terms_of(parts, Fact) if not isinstance(part, Measure)):
                self._terms.remove(term)
                return map_criteria(parts, self._criterion)
            parts = self._with_known_denials(parts)
            term.otherwise = str(map_criteria(_without_groups(parts), self._criterion))
        return Fact(term.name)

    def _with_known_denials(self, parts: Rule) -> Rule:
        """In "slurring without weakness", the weakness is the "unilateral weakness" of an earlier criterion."""
        if (
            not isinstance(parts, And)
            or not isinstance(denied := parts.terms[-1], Not)
            or type(denied.term) is not Fact
        ):
            return parts
        facts = (term.phrases[0] for term in self._terms if term.kind == "fact" and not _JOINS.search(term.phrases[0]))
        alike = [phrase for phrase in facts if self.glossary.is_same(phrase, denied.term.name)]
        return And((*parts.terms[:-1], Not(Fact(alike[0])))) if len(alike) == 1 else parts

    def _comparison(self, term: _Term, bounds: Bounds) -> Rule:
        if bounds.is_bare or not bounds.ends:
            raise Unexplained(f"it is not said whether {term.phrases[0]} must be above or below its limit")
        if term.quantity and term.quantity.unit == "%" and not bounds.unit and bounds.ends[-1][1] < 1:
            bounds = Bounds(tuple((operator, round(value * 100, 6)) for operator, value in bounds.ends), "%")
        term.unit = term.unit or (None if term.quantity else self.glossary.unit_of(term.phrases[0]))
        unit = bounds.unit or term.unit
        for other in bounds.restated:
            if other.unit and unit and term.unit and convert(1, other.unit, term.unit) is None:
                pairs = zip(bounds.ends, other.ends, strict=True)
                own = [(convert(ours, unit, term.unit) or ours, theirs) for (_, ours), (_, theirs) in pairs]
                term.restated.setdefault(other.unit, []).extend(own)
        if [operator for operator, _ in bounds.ends] == [">=", "<="]:
            (_, low), (_, high) = bounds.ends
            return Comparison(
                term.name, Limit(op="outside" if bounds.outside else "between", value=low, upper=high), unit
            )
        ends = [Comparison(term.name, Limit(op=operator, value=value), unit) for operator, value in bounds.ends]
        return negate(join("and", ends)) if bounds.outside else join("and", ends)

    def _term(self, criterion: Fact) -> _Term:
        phrase, kind = criterion.name, "number" if isinstance(criterion, Measure) else "fact"
        unit = criterion.bounds.unit if isinstance(criterion, Measure) else None
        if not phrase:
            raise Unexplained("it is not said what is measured")
        quantity, key = self.quantity_of(criterion), self.glossary.key(phrase)
        alike = [term for term in self._terms if term.kind == kind and _fits(unit, term.unit)]
        how = getattr(criterion, "how", "")
        if _PERIOD.search(how):  # episodes in this year are not those of the year before
            alike = [term for term in alike if not _PERIOD.search(term.how) or key_words(term.how) == key_words(how)]
        same = [
            term
            for term in alike
            if (quantity and term.quantity == quantity) or self.glossary.key(term.phrases[0]) == key
        ]
        if not same and kind == "number" and not quantity:
            # A later mention may leave out opening words, but only those that change nothing.
            own = set(map(name_key, self.glossary.whole_wordings(phrase)))
            same = [
                term
                for term in alike
                if name_key(self.glossary.whole_wordings(phrase)[0])
                in map(name_key, self.glossary.whole_wordings(term.phrases[0]))
                or name_key(self.glossary.whole_wordings(term.phrases[0])[0]) in own
            ]
        if not same and kind == "number" and not quantity and not how:
            # "The resting PaO2 on air" is later "a PaO2".
            same = [term for term in alike if term.unit == unit and self._is_short_for(phrase, term.phrases[0])]
        if len(same) != 1:
            taken, wording = {term.name for term in self._terms}, self.glossary.whole_wordings(phrase)[0]
            same = [
                _Term(
                    quantity.name if quantity else free_name(wording, taken, self.lexicon), kind, [], quantity=quantity
                )
            ]
            same[0].assumed = criterion.holds if isinstance(criterion, Assumed) else None
            self._terms += same
        term = same[0]
        term.phrases.append(phrase)
        term.unit, term.how = term.unit or unit, term.how or getattr(criterion, "how", "")
        term.assumed = term.assumed if isinstance(criterion, Assumed) else None
        return term

    def _is_short_for(self, phrase: str, longer: str) -> bool:
        bare = re.sub(r" (?:on|at|by) .*", "", longer)
        return name_key(phrase) in map(name_key, self.glossary.whole_wordings(bare))

    def may_also_be(self, wordings: list[str]) -> None:
        """Give further wordings to the rule's measurement, if it has only one: its name may stand elsewhere."""
        measured = [term for term in self._terms if term.kind == "number" and not re.search(r"(?:^|_)age$", term.name)]
        if len(measured) == 1 and not measured[0].quantity:
            measured[0].further = [form for own in wordings for form in self.glossary.whole_wordings(own)[:4]]

    def inputs(self, others: list[str]) -> list[TypedInput]:
        """Return an input for each term. `others` are the further things that the note measures."""
        whole = {term.name: self._wordings(term) for term in self._terms}
        shortened = {
            term.name: [] if term.otherwise and _JOINS.search(term.phrases[0]) else self._short_wordings(term)
            for term in self._terms
        }
        elsewhere = {name_key(wording) for other in others for wording in self.glossary.whole_wordings(other)}
        inputs = []
        for term in self._terms:
            rivals = {
                name_key(wording) for name, wordings in whole.items() if name != term.name for wording in wordings
            }
            label, *aliases = whole[term.name]
            shared = {
                name_key(wording) for name, wordings in whole.items() if name != term.name for wording in wordings[:1]
            }
            aliases = [alias for alias in aliases if name_key(alias) not in shared]
            aliases += [short for short in shortened[term.name] if name_key(short) not in rivals | elsewhere]
            label = label[0].upper() + label[1:] if label[:2].islower() else label
            declared = set(map(name_key, (term.quantity.label, *term.quantity.aliases))) if term.quantity else set()
            if term.quantity:  # a tool's quantity gains only the note's own words for it
                own = (wording for phrase in term.phrases for wording in self.glossary.whole_wordings(phrase)[:3])
                label, *aliases = [
                    term.quantity.label,
                    *own,
                    *(a for a in aliases if len(a.split()) > 1 and not term.quantity.aliases),
                ]
            distinct = {name_key(alias): alias for alias in reversed(aliases)}
            inputs.append(
                TypedInput(
                    name=term.name,
                    label=term.quantity.label if term.quantity else f"{label} ({term.how})" if term.how else label,
                    kind=term.kind,
                    unit=term.quantity.unit if term.quantity else term.unit,
                    aliases=[
                        alias
                        for alias in dict.fromkeys([label, *aliases])
                        if name_key(alias) not in {name_key(term.name), *declared}
                        and distinct.get(name_key(alias), alias) == alias
                    ],
                    assumed=term.assumed,
                    otherwise=term.otherwise,
                    restated=term.restated,
                )
            )
        return inputs

    def _wordings(self, term: _Term) -> list[str]:
        wordings = [wording for phrase in term.phrases for wording in self.glossary.whole_wordings(phrase)]
        if term.otherwise:
            wordings.append(re.sub(r" (?:in|on|at|within|during|over) (?!.* (?:or|and) ).*", "", wordings[0]))
            wordings += [
                re.sub(
                    r"(?i)^(?:\w+ )?(?:history|evidence|signs?) of |^(?:new|recent|previous|known|active) ",
                    "",
                    wordings[0],
                )
            ]
        if term.how:
            wordings += [
                f"{wordings[0]} {term.how}",
                f"{re.sub(r'^(?:on|in|at|by) (?:an? |the )?', '', term.how)} {wordings[0]}",
            ]
        if whole := re.fullmatch(r"of (?:its|their|the) (\w+ .+)", term.how):  # "80% of its heart rate reserve"
            wordings.append(whole[1])
        if lasting := re.fullmatch(r"(.+) duration", wordings[0]):
            wordings += [f"duration of {lasting[1]}", lasting[1]]
        if change := re.fullmatch(r"(.+) (rise|fall|difference)", wordings[0]):
            wordings.append(f"{change[2]} in {change[1]}")
        return wordings

    def _short_wordings(self, term: _Term) -> list[str]:
        found = [wording for phrase in dict.fromkeys(term.phrases) for wording in self.glossary.short_wordings(phrase)]
        is_temperature = term.unit and convert(1, term.unit, "°C") is not None
        return [*found, *term.further, *(["temperature"] if is_temperature else [])]


def free_name(phrase: str, taken: set[str], lexicon: Lexicon) -> str:
    """Make a name from a phrase that neither the rule nor the tools use for something else."""
    words = re.findall(r"[a-z0-9]+", unicodedata.normalize("NFKD", phrase).lower().replace("'s", ""))
    words = [word for word in words[:-1] if word not in ("a", "an", "the")] + words[-1:]
    name = shorten(" ".join(word[:20] for word in words), LONGEST_NAME, placeholder="").replace(" ", "_")
    name = name if re.match("[a-z]", name) else f"value_{name}".rstrip("_")
    base, reserved = name, {*taken, *KEYWORDS, WEIGHTED_SCORE, "score", "threshold", "id"}
    for number in count(2):
        if name not in reserved and (name == "age" or not lexicon.is_taken(name)):
            break
        name = f"{base}_{number}"
    return name


def _is_denied(rule: Rule, term: Criterion) -> bool:
    return term in criteria(rule) if isinstance(rule, Not) else any(_is_denied(own, term) for own in subterms(rule))


def _fits(unit: str | None, other: str | None) -> bool:
    return unit is None or other is None or convert_limit(1, unit, other) is not None


def _without_groups(rule: Rule, *, is_whole: bool = False) -> Rule:
    """Spell out groups as plain logic. The group of a whole rule is only whom the note is for."""
    if isinstance(rule, Cases) or (type(rule) is Or and sum(isinstance(term, Case) for term in rule.terms) > 1):
        return (
            _spelt_cases(rule)
            if isinstance(rule, Cases)
            else join("or", [_without_groups(_real(term)) for term in rule.terms])
        )
    if isinstance(rule, Case):
        group, body = rule.terms
        parts = [_population(part) if is_whole else part for part in _conjuncts(group)]
        kept = [part for part in parts if not (isinstance(part, Assumed) and _ANY_ADULT.fullmatch(part.name))]
        return join(
            "and",
            [*map(_without_groups, kept), _without_groups(body, is_whole=is_whole and not isinstance(body, Cases))],
        )
    if isinstance(rule, Not):
        inner = _without_groups(rule.term, is_whole=is_whole)
        if isinstance(inner, Measure) and len(inner.bounds.ends) == 1 and not inner.bounds.is_bare:
            return Measure(inner.name, inner.bounds.with_operator(OPPOSITE[inner.bounds.ends[0][0]]), inner.how)
        return negate(inner)
    if type(rule) in (And, Or):
        is_whole = is_whole and not any(terms_of(rule, Measure) if isinstance(rule, Or) else ())
        parts = [
            _population(part)
            if is_whole and isinstance(rule, And) and isinstance(part, Choice)
            else _without_groups(part, is_whole=is_whole)
            for part in subterms(rule)
        ]
        return join("and" if isinstance(rule, And) else "or", parts)
    if hasattr(rule, "terms"):
        return type(rule)(**{**vars(rule), "terms": tuple(map(_without_groups, rule.terms))})
    return rule


def _population(part: Rule) -> Rule:
    if isinstance(part, Choice) and part.name == "sex":
        return Not(IfAssessed(Choice("sex", _OTHER_SEX[part.value])))
    if part == Fact("pregnant"):
        return Assumed("pregnant")
    return Not(Assumed("pregnant", holds=False)) if part == Not(Fact("pregnant")) else part


def _conjuncts(group: Rule) -> list[Rule]:
    return list(group.terms) if isinstance(group, And) else [group]


def _real(rule: Rule) -> Rule:
    """Where a note tells groups apart, none can be assumed."""
    if not isinstance(rule, Case):
        return rule
    group = map_criteria(rule.terms[0], lambda term: Fact(term.name) if isinstance(term, Assumed) else term)
    return Case((group, rule.terms[1]))


def _spelt_cases(cases: Cases) -> Rule:
    """A narrower group takes its patients from a wider one, and the ungrouped limit is for those left."""
    members = [member for term in cases.terms for member in _flat_cases(term, [])]
    facts = [part for group, _ in members for part in group if isinstance(part, Fact) and not isinstance(part, Measure)]
    members = [([_as_denial_of(part, facts) for part in group], body) for group, body in members]
    first = members[0][1]
    if isinstance(first, Measure) and len(first.bounds.ends) == 1:  # "above 28 in men; for women it is 20"
        members = [(group, with_operator(body, first.bounds.ends[0][0])) for group, body in members]
    shared = [part for part in members[0][0] if all(part in group for group, _ in members)]
    is_adult = lambda part: isinstance(part, Assumed) and _ANY_ADULT.fullmatch(part.name)  # noqa: E731
    has_children = any(
        re.match("(?i)child|infant|adolesc|neonat", getattr(part, "name", "")) for group, _ in members for part in group
    )
    if all(len(group) == 1 and getattr(group[0], "name", "") == "age" for group, _ in members[1:]):
        # "In a man under 60 … From 60 on …": only the age changes, so the rest says whom the note is for.
        others = [part for part in members[0][0] if getattr(part, "name", "") != "age"]
        shared = others if len(others) < len(members[0][0]) else shared
    groups = [
        [part for part in group if part not in shared and (has_children or not is_adult(part))] for group, _ in members
    ]
    groups = [_conjuncts(_real(Case((And(tuple(group)), And(())))).terms[0]) for group in groups]  # type: ignore[union-attr]
    female, pregnant = Choice("sex", "female"), Fact("pregnant")
    if any(female in group for group in groups):
        groups = [[female, *group] if pregnant in group and female not in group else group for group in groups]
    sides = [
        body.bounds.ends[0][0][:1] if isinstance(body, Measure) and body.bounds.ends else "" for _, body in members
    ]
    if len(set(zip(map(frozenset, groups), sides, strict=True))) < len(groups):
        raise Unexplained("it gives different limits for the same patients")
    branches = []
    for group, (_, body) in zip(groups, members, strict=True):
        narrower = [[part for part in other if part not in group] for other in groups if set(group) < set(other)]
        narrower = [extra for extra in narrower if not any(set(other) < set(extra) for other in narrower)]
        branches.append(join("and", [*group, *(negate(join("and", extra)) for extra in narrower), body]))
    rule = join("or", map(_without_groups, branches))
    return _without_groups(Case((join("and", shared), rule)), is_whole=True) if shared else rule


def _as_denial_of(part: Rule, facts: list[Fact]) -> Rule:
    """Beside "previous surgery", "no surgery" denies the same fact."""
    if isinstance(part, Not) and isinstance(part.term, Fact):
        words = key_words(part.term.name)
        return next(
            (Not(replace(part.term, name=fact.name)) for fact in facts if key_words(fact.name)[-len(words) :] == words),
            part,
        )
    return part


def _flat_cases(rule: Rule, group: list[Rule]) -> list[tuple[list[Rule], Rule]]:
    if isinstance(rule, Case):
        return _flat_cases(rule.terms[1], [*group, *_conjuncts(rule.terms[0])])
    if isinstance(rule, Cases):
        return [member for term in rule.terms for member in _flat_cases(term, group)]
    return [(group, rule)]
