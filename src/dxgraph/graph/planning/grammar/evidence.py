"""Evidence that a note lists without saying how it combines: normal and abnormal limits, marks, weights and θ."""

import re
from collections.abc import Iterator
from itertools import product

from dxgraph.core.limits import OPPOSITE, Limit
from dxgraph.core.plan import Remark
from dxgraph.core.rules import And, Choice, Fact, Not, Or, Rule
from dxgraph.graph.planning.criteria import Criterion, Extraction, Mark, Threshold, Verdict
from dxgraph.graph.planning.grammar.drafts import Assumed, Case, Measure, for_group, terms_of
from dxgraph.graph.planning.grammar.naming import Namer
from dxgraph.graph.planning.grammar.note import Claim, Note, Sentence
from dxgraph.graph.planning.grammar.prose import THETA
from dxgraph.graph.planning.grammar.resolving import Resolver
from dxgraph.graph.planning.grammar.rewording import clean
from dxgraph.graph.planning.grammar.selection import is_relevant
from dxgraph.graph.planning.grammar.tokens import Unexplained, has, has_limit, split, text_of, words_of
from dxgraph.graph.planning.grammar.verdicts import reading_of
from dxgraph.graph.planning.words import any_of

Finding = tuple[Fact, dict[str, str]]  # one limit or sign, and the group that it is for

_MARKS: dict[Mark, re.Pattern[str]] = {
    "required": any_of(r"must (?:always )?be (?:assessed|measured|recorded)|required for a negative|(?<=\()required"),
    "sufficient": any_of(r"sufficient(?! quality)|suffices|decides alone"),
    "supportive": any_of(r"supportive|supporting (?:evidence|signs?|findings?|criteri\w+)|only supports"),
}
_NEGATED = re.compile(r"\b(?:not|no|never|nor|cannot|\w+n't) (?:\w+ ){0,3}$")


def is_weighted(note: Note) -> bool:
    """Say whether a note speaks the language of the weighted vote."""
    return any(
        (sentence.weight is not None and note.glossary.mentions(sentence.tokens))
        or THETA.search(sentence.words)
        or ({"supportive", "required"} & set(_marks(sentence)) and note.glossary.mentions(sentence.tokens))
        for sentence in note.sentences
    ) or any(entry.weight is not None for listing in note.listings for entry in listing.entries)


def findings_of(rule: Rule, when: dict[str, str] | None = None) -> list[Finding] | None:
    """Take a rule apart into findings that count one by one. None if it needs several of them together."""
    when = when or {}
    if isinstance(rule, Not) and isinstance(rule.term, Measure) and len(rule.term.bounds.ends) == 1:
        return [(rule.term, when)]  # the far side of a normal limit
    if isinstance(rule, Case):
        groups = _groups(rule.terms[0])
        parts = [findings_of(rule.terms[1], when | group) for group in groups or ()]
        return None if groups is None or None in parts else [found for part in parts for found in part or ()]
    if isinstance(rule, Or):
        parts = [findings_of(term, when) for term in rule.terms]
        return None if None in parts else [found for part in parts for found in part or ()]
    if isinstance(rule, And):
        stated = [term for term in rule.terms if not isinstance(term, Assumed)]
        return findings_of(stated[0], when) if len(stated) == 1 else None
    return [(rule, when)] if isinstance(rule, Fact) else None


def _groups(group: Rule) -> list[dict[str, str]] | None:
    if isinstance(group, Choice):
        return [{group.name: group.value}]
    if isinstance(group, Assumed) or (isinstance(group, Not) and isinstance(group.term, Assumed)):
        return [{}]
    parts = [_groups(term) for term in group.terms] if isinstance(group, And | Or) else [None]
    known = [part for part in parts if part is not None]
    if len(known) < len(parts):
        return None
    if isinstance(group, Or):
        return [choice for part in known for choice in part]
    return [{key: value for choice in chosen for key, value in choice.items()} for chosen in product(*known)]


def read_evidence(note: Note, namer: Namer) -> Extraction:
    """Return each limit and sign that a note calls normal or abnormal. What is not understood is `rejected`."""
    found = Extraction()
    for claim in note.claims:
        if THETA.search(claim.sentence.words):
            continue
        if (reading := _reading(claim)) and is_relevant(claim):
            try:
                found.criteria += _criteria(claim, reading, note, namer)
            except Unexplained as error:
                if has_limit(claim.statement.stated):
                    found.rejected.append(Remark(reason=f"Not used: {error}.", citations=[claim.sentence.citation]))
    named = list(dict.fromkeys(criterion.quantity for criterion in found.criteria))
    seen = {criterion.citation for criterion in found.criteria} | {remark.citations[0] for remark in found.rejected}
    for sentence in note.sentences:
        found.thresholds += (thresholds := list(_thresholds(sentence)))
        if (
            has_limit(sentence.tokens)
            and sentence.citation not in seen
            and not (thresholds or sentence.is_aside or has(sentence.tokens, "rule"))
        ):
            reason = "Not used: it is not called normal or abnormal."
            found.rejected.append(Remark(reason=reason, citations=[sentence.citation]))
        if not sentence.is_aside:
            found.criteria += _about_quantities(sentence, note, namer, named, found.criteria)
    return found


def _reading(claim: Claim) -> Verdict | None:
    verdict = claim.statement.verdict
    if claim.statement.form == "plain" or (verdict.role == "other" and not claim.grade):
        return None
    reading = verdict.reading or reading_of(claim.grade or "") or "abnormal"
    if reading == "abnormal" and re.search("urgent|emergency", words_of(claim.statement.said)):
        return "severe"
    return "normal" if verdict.is_denied else "abnormal" if reading == "normal" else reading


def _criteria(claim: Claim, reading: Verdict, note: Note, namer: Namer) -> list[Criterion]:
    resolver = Resolver(note)
    rule = for_group(claim.statement.group, resolver.resolve(claim, "or"))
    heading = note.parser.groups.read_text(claim.sentence.heading)
    if not claim.statement.has_criteria and not any(map(namer.quantity_of, terms_of(rule, Fact))):
        rule = for_group(claim.statement.group, Fact(text_of(split(claim.statement.stated, "comma")[0])))
    findings = findings_of(for_group(heading if isinstance(heading, Choice) else None, rule))
    if findings is None:
        raise Unexplained("it needs several findings together, which a weighted vote cannot say")
    criteria = []
    for term, when in findings:
        is_judged = re.search(r"\b(?:abnormal|signs?|supportive|sufficient)\b", words_of(claim.statement.said))
        if not isinstance(term, Measure) and (
            reading == "normal"
            or not (
                namer.quantity_of(term)
                or (is_judged and claim.statement.form == "concludes")
                or (len(findings) > 1 and any(isinstance(other, Measure) for other, _ in findings))
            )
        ):
            continue
        if not isinstance(term, Measure) and namer.lexicon.measure(note.glossary.whole_wordings(term.name), None):
            continue  # a measurement counts through its limits
        quoting = [
            entry.quote
            for listing in note.listings
            if listing.sentence in resolver.used
            for entry in listing.entries
            if term.name and term.name.lower() in clean(entry.text).lower()
        ]
        name, citation = (
            namer.name_of(term),
            claim.sentence.citation.model_copy(update={"quote": quoting[0]} if quoting else {}),
        )
        criterion = Criterion(quantity=name, citation=citation, verdict=reading, when=when)
        if not isinstance(term, Measure):
            criteria.append(criterion)
            continue
        verdict, limits = reading, _limits(term)
        if term.bounds.is_bare:
            quantity = namer.quantity_of(term)
            if quantity is None or reading == "normal":
                raise Unexplained(f"it is not said whether {term.name} must be above or below its limit")
            limits = [Limit(op=">=" if quantity.worse == "higher" else "<=", value=term.bounds.ends[0][1])]
        update = {"unit": term.bounds.unit, "verdict": verdict}
        criteria += [criterion.model_copy(update=update | {"limit": limit}) for limit in limits]
    return criteria


def _limits(measure: Measure) -> list[Limit]:
    ends = [(operator, value) for operator, value in measure.bounds.ends if operator]
    if [operator for operator, _ in ends] == [">=", "<="]:
        return [Limit(op="outside" if measure.bounds.outside else "between", value=ends[0][1], upper=ends[1][1])]
    return [Limit.model_validate({"op": operator, "value": value}) for operator, value in ends if operator in OPPOSITE]


def _thresholds(sentence: Sentence) -> Iterator[Threshold]:
    """θ, as in "a weighted score of 0.6 or more is positive"."""
    for at, token in enumerate(sentence.tokens):
        ends = token.bounds.ends if token.bounds else ()
        if (
            token.bounds
            and len(ends) == 1
            and "<" not in ends[0][0]
            and THETA.search(words_of(sentence.tokens[: at + 1]))
        ):
            yield Threshold(value=ends[0][1] / (100 if token.bounds.unit == "%" else 1), citation=sentence.citation)


def _marks(sentence: Sentence) -> tuple[Mark, ...]:
    words = sentence.words
    found = ((mark, match) for mark, cue in _MARKS.items() for match in cue.finditer(words))
    return tuple(dict.fromkeys(mark for mark, match in found if not _NEGATED.search(words, 0, match.start())))


def _about_quantities(
    sentence: Sentence, note: Note, namer: Namer, named: list[str], criteria: list[Criterion]
) -> list[Criterion]:
    """Marks and weights, and models that count by being named."""
    marks, quantities = (
        _marks(sentence),
        [namer.lexicon.named(phrase) for phrase in note.glossary.mentions(sentence.tokens)],
    )
    names = [
        criterion.quantity for criterion in criteria if criterion.citation == sentence.citation and criterion.verdict
    ]
    names = names or [quantity.name for quantity in quantities if quantity]
    if not names and re.match(r"(?:any|each|every)\b", sentence.words):
        names = named
    if not marks and sentence.weight is None:
        is_dismissed = re.search(r"\b(?:not|no|never|ignore)\b", sentence.words)
        names = [quantity.name for quantity in quantities if quantity and quantity.card and not is_dismissed]
    return [
        Criterion(quantity=name, citation=sentence.citation, marks=marks, weight=sentence.weight)
        for name in dict.fromkeys(names)
    ]
