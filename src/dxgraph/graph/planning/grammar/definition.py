"""How the claims that define a condition combine into one rule and its grades, with nothing left over."""

import re
from dataclasses import dataclass, field, replace

from dxgraph.core.evidence import Citation
from dxgraph.core.rules import And, AtLeast, Fact, Not, Rule, criteria, map_criteria, subterms
from dxgraph.graph.planning.grammar.asides import check_asides
from dxgraph.graph.planning.grammar.assembly import Assembly, with_case
from dxgraph.graph.planning.grammar.classes import grade_name, graded_claims, is_the_condition
from dxgraph.graph.planning.grammar.combining import defining_rule
from dxgraph.graph.planning.grammar.comparisons import are_bands
from dxgraph.graph.planning.grammar.cues import check_cues
from dxgraph.graph.planning.grammar.drafts import (
    EVERYONE,
    Assumed,
    Case,
    Cases,
    Measure,
    for_group,
    join,
    negate,
    taken_for_granted,
    terms_of,
)
from dxgraph.graph.planning.grammar.findings import is_another_cause, is_scrap
from dxgraph.graph.planning.grammar.leftovers import check_leftovers, check_no_class_is_left
from dxgraph.graph.planning.grammar.note import Claim, Note, Refusal, Sentence
from dxgraph.graph.planning.grammar.plausibility import is_descriptive, is_plausible
from dxgraph.graph.planning.grammar.tokens import after, has_limit
from dxgraph.graph.planning.grammar.traces import check_traces
from dxgraph.graph.planning.grammar.verdicts import GRADE
from dxgraph.graph.planning.words import any_of

_IS_FOR = any_of(
    r"(?:this|these|the|it)(?: (?:note|rule|criteria|definition|pathway|protocol|score|label|term))? "
    r"(?:only )?(?:appl(?:y|ies)(?: only)? (?:to|in)|(?:holds|is valid)(?: only)? (?:for|in)|(?:is|are) (?:only |"
    r"meant |intended )*for|covers)"
)
_A_VERDICT = any_of(r"(?:at )?(?:low|high)[ -]risk|eligible|suitable|positive|severe")
_A_COMPARISON = re.compile(r" than$|\d.* or (?:less|more)$|^(?:less|more|fewer|higher|lower|above|below|greater)$")
_NO_QUANTITY = any_of(r"following|thereafter|former|latter|others?|both|each|either|none|(?:un)?likely|rare")
_HAS_CLASSES = any_of(r"stag(?:es?|ing)|grad(?:es?|ing)|phases?|categories|classes|severity")
_THE_REMAINING_CLASS = re.compile(
    r"(?:\bin between|\bbetween (?:these|the two)(?: \w+)?|\b(?:any|every)(?:thing|one) else|\ball others?(?: \w+)?|"
    r"\bthe rest) (?:is|are) (?:(?:called|termed|labell?ed|(?:classed|reported|classified) as) )?(?:an? )?"
    r"([a-z-]+(?: risk)?)(?=[,;]| and |$)"
)
_MOST_SEVERE_WINS = any_of(
    r"most adverse|least favourable|higher|highest|worse|worst|(?:more|most) (?:severe|advanced)|greater"
)


@dataclass
class Grade:
    name: str
    rule: Rule
    citations: list[Citation]


@dataclass
class Definition:
    rule: Rule | None = None
    citations: list[Citation] = field(default_factory=list)
    grades: list[Grade] = field(default_factory=list)
    most_severe_wins: bool = False
    claims: list[Claim] = field(default_factory=list)  # those that make the rule
    unused: list[Claim] = field(default_factory=list)  # those that state a limit for something else


def read_definition(note: Note) -> Definition:
    """Return what a note makes its condition, or raise Refusal. It is empty if the note defines nothing."""
    assembly = Assembly(note)
    assembly.lend_counts()
    graded = graded_claims(assembly.selection)
    own = [claim for claim in graded if is_the_condition(assembly.selection, claim, graded)]
    defining = own or [claim for claim in assembly.selection.defining() if claim not in graded]
    is_vague = not own and all(
        claim.statement.verdict.role == "other" or claim.statement.verdict.is_aside for claim in defining
    )
    defining = [] if graded and (assembly.topic.is_graded or is_vague) else defining
    found = Definition(most_severe_wins=any(map(_MOST_SEVERE_WINS.search, assembly.prose)), claims=defining)
    if graded and not (own and defining):
        try:
            found.grades = _grades(assembly, graded)
        except Refusal:
            if not defining:
                raise
    if found.grades and not assembly.topic.is_graded and assembly.topic.is_name(found.grades[-1].name) and not defining:
        # "Too low under 4, too high over 10, and anything in between is X"
        return Definition(
            found.grades[-1].rule, [cited for grade in found.grades for cited in grade.citations], claims=graded
        )
    assembly.resolver.used = []
    if defining or not graded:
        found.rule = _without_the_verdict(_with_causes_named(defining_rule(assembly, defining)))
    drafts = [*filter(None, [found.rule]), *(grade.rule for grade in found.grades)]
    if drafts and not _is_plausible(assembly, found, graded):
        if is_descriptive(assembly.note) or not (found.rule and any(terms_of(found.rule, Measure))):
            return Definition()
        _account_for_the_rest(assembly, found, graded)  # its limit alone must not stand in for a larger rule
        found.citations = assembly.resolver.citations
        return found if _is_plausible(assembly, found, graded) else Definition()
    if drafts:
        _account_for_the_rest(assembly, found, graded)
    else:
        _check_nothing_is_defined(assembly)
    found.citations = assembly.resolver.citations
    return found


def _is_plausible(assembly: Assembly, found: Definition, graded: list[Claim]) -> bool:
    drafts = (*filter(None, [found.rule]), *(grade.rule for grade in found.grades))
    return is_plausible(And(drafts), [*assembly.resolver.claims, *graded], assembly.note)


def _grades(assembly: Assembly, claims: list[Claim]) -> list[Grade]:
    grades: dict[str, Grade] = {}
    for claim in claims:
        assembly.resolver.used = []
        if any(GRADE.fullmatch(term.name) for term in criteria(claim.statement.rule or EVERYONE)):
            raise Refusal("it is not clear which limit belongs to which class", claim.sentence)
        name, rule = grade_name(assembly.selection, claim), assembly.resolved(claim)
        if isinstance(rule, Measure) and rule.bounds.is_bare:  # the class of one value, such as 0
            rule = replace(rule, bounds=rule.bounds.exactly())
        rule = _between_the_others(rule, claims) if "between" in claim.sentence.citation.quote.lower() else rule
        if known := grades.get(name.lower()):
            is_case = isinstance(rule, Case) or isinstance(known.rule, Case | Cases)
            rule = with_case(known.rule, rule) if is_case else join("or", [known.rule, rule])
        grades[name.lower()] = Grade(name, rule, [*(known.citations if known else []), *assembly.resolver.citations])
    if len(grades) > 1 and (rest := _remaining_class(assembly, claims)) and rest.name.lower() not in grades:
        named = _with_one_name(assembly, list(grades.values()))
        return [*named, replace(rest, rule=join("and", [negate(grade.rule) for grade in named]))]
    return _with_one_name(assembly, list(grades.values()))


def _between_the_others(rule: Rule, claims: list[Claim]) -> Rule:
    """Beside "1 or less" and "3 or more", "between 1 and 3" leaves out its ends."""
    if not isinstance(rule, Measure) or len(rule.bounds.ends) != 2:
        return rule
    others = (claim.statement.rule for claim in claims)
    taken = {own.bounds.ends[0] for own in others if isinstance(own, Measure) and len(own.bounds.ends) == 1}
    ends = tuple(
        (sign[0] if ({">=": "<=", "<=": ">="}.get(sign), end) in taken else sign, end) for sign, end in rule.bounds.ends
    )
    return replace(rule, bounds=replace(rule.bounds, ends=ends))


def _remaining_class(assembly: Assembly, claims: list[Claim]) -> Grade | None:
    """The class of whoever is in no other: "Values in between are called mixed"."""
    for sentence in assembly.note.sentences[claims[0].sentence.place : claims[-1].sentence.place + 2]:
        if (found := _THE_REMAINING_CLASS.search(sentence.words)) and not sentence.is_aside:
            return Grade(found[1], EVERYONE, [sentence.citation])
    return None


def _with_one_name(assembly: Assembly, grades: list[Grade]) -> list[Grade]:
    # One scale has one quantity, though its later classes may shorten the name.
    names = [term.name for grade in grades for term in terms_of(grade.rule, Measure)]
    is_scale = are_bands([getattr(grade.rule, "bounds", None) for grade in grades])
    if is_scale:
        names.sort(key=lambda name: not name or assembly.topic.has_word(name))
    if len(names) == len(grades) and (
        is_scale or all(assembly.note.glossary.is_same(name, names[0]) for name in names)
    ):
        for grade in grades:
            grade.rule = replace(grade.rule, name=names[0]) if isinstance(grade.rule, Measure) else grade.rule
    return grades


def _account_for_the_rest(assembly: Assembly, found: Definition, graded: list[Claim]) -> None:
    """Add the facts that a remark requires, and refuse if anything else seems to restrict the diagnosis."""
    for sentence in assembly.note.sentences if found.rule else ():
        whom = None if sentence in assembly.resolver.used or sentence.is_aside else after(sentence.tokens, _IS_FOR)
        if found.rule and whom and (group := taken_for_granted(assembly.note.parser.groups.read(whom))):
            found.rule = for_group(group, found.rule)
            assembly.resolver.used.append(sentence)

    read = [*assembly.resolver.used, *(claim.sentence for claim in graded)]
    used = {sentence.place for sentence in read}
    if found.rule:
        check_leftovers(assembly.note, found.rule, assembly.resolver.claims, read)
        check_cues(assembly.note, found.rule, read)
        check_asides(assembly.note, found.rule, assembly.resolver.claims, read)
        check_traces(assembly.note, found.rule, assembly.resolver.claims)
        _check_is_sound(found.rule, assembly.resolver.claims[0].sentence)
    if found.grades:
        scale = And(tuple(grade.rule for grade in found.grades))
        check_no_class_is_left(assembly.note, scale, graded)
        if not found.rule:
            ranking = [sentence for sentence in assembly.note.sentences if _ranks_classes(sentence.words)]
            check_asides(assembly.note, scale, graded, [*read, *ranking])
    elif (
        assembly.topic.is_graded
        and found.rule
        and len(assembly.note.compared) > len(assembly.resolver.claims)
        and _HAS_CLASSES.search(" ".join(assembly.topic.names))
    ):
        raise Refusal("its classes were not understood", assembly.resolver.claims[0].sentence)
    found.unused = [
        claim
        for claim in assembly.note.claims
        if claim.sentence.place not in used and has_limit(claim.statement.stated) and not claim.is_implied
    ]


def _ranks_classes(words: str) -> bool:
    """Whether a sentence says which class wins when two measurements give different ones."""
    return bool(
        _MOST_SEVERE_WINS.search(words) and re.search(r"\b(?:differ\w*|disagree\w*|two|discordant|whichever)\b", words)
    )


def _check_nothing_is_defined(assembly: Assembly) -> None:
    unread = [claim.sentence for claim in assembly.claims if claim.statement.rule is None]
    for sentence in [*unread, *assembly.note.remarks]:
        is_aside = sentence.is_aside or assembly.topic.is_aside(sentence.words)
        if has_limit(sentence.tokens) and assembly.topic.share(sentence.words) == 1 and not is_aside:
            raise Refusal("it seems to state the criteria, and is not understood", sentence)


def _with_causes_named(rule: Rule | None) -> Rule | None:
    """ "No other cause" asks nothing more of a patient where the note goes on to name the causes."""
    body = rule.terms[1] if isinstance(rule, Case) else rule
    denied = [term.term for term in subterms(body) if isinstance(term, Not)] if isinstance(body, And) else []
    vague = [term for term in denied if type(term) is Fact and is_another_cause(term.name)]
    if rule is None or len(vague) == len(denied):
        return rule
    return map_criteria(rule, lambda term: Assumed(term.name, holds=False) if term in vague else term)


def _without_the_verdict(rule: Rule | None) -> Rule | None:
    """In "A patient is high risk with A", being high risk is what is decided, and is not asked."""
    if rule is None or type(rule) is not And:
        return rule
    verdicts = [term for term in rule.terms if type(term) is Fact and _A_VERDICT.fullmatch(term.name)]
    kept = [term for term in rule.terms if term not in verdicts]
    return join("and", kept) if kept and verdicts else rule


def _all_required(rule: Rule) -> list[Rule]:
    return [part for term in rule.terms for part in _all_required(term)] if isinstance(rule, And) else [rule]


def _check_is_sound(rule: Rule, sentence: Sentence) -> None:
    """No note demands two limits on one side of one value, so a rule that does so was misread."""
    if (
        isinstance(rule, Not)
        and isinstance(rule.term, AtLeast)
        and not re.search(r"most|fewer|less|no more", sentence.words)
    ):
        raise Refusal("it is not clear what is denied", sentence)
    for fact in terms_of(rule, Fact):
        if _A_COMPARISON.search(fact.name) or (type(fact) is Fact and is_scrap(fact.name)):
            raise Refusal(f"“{fact.name}” is not understood as the name of a finding", sentence)
    for term in terms_of(rule, Measure):
        is_cut = not term.bounds.unit and re.search(r" (?:for|to|at|with|by)$", term.name)
        if is_cut or term.name.startswith("to ") or _NO_QUANTITY.fullmatch(term.name):
            raise Refusal(f"“{term.name}” is not understood as the name of a measurement", sentence)
    bodies = (
        [term.terms[1] if isinstance(term, Case) else term for term in rule.terms] if isinstance(rule, Cases) else []
    )
    limits = [body for body in bodies if isinstance(body, Measure) and len(body.bounds.ends) == 1]
    ways = {body.bounds.ends[0][0][:1] for body in limits} - {""}
    groups = {term.terms[0] for term in subterms(rule) if isinstance(term, Case)}
    are_rivals = len({body.name for body in limits}) > 1 or len(groups) == len(limits)
    if len(ways) > 1 and are_rivals and len({body.bounds.unit for body in limits}) == 1:
        raise Refusal("it is not clear which of its limits holds for whom", sentence)
    terms = dict.fromkeys(_all_required(rule))
    sides = [
        (term.name, term.how, term.bounds.ends[0][0][:1])
        for term in terms
        if isinstance(term, Measure) and len(term.bounds.ends) == 1
    ]
    if len(set(sides)) < len(sides):
        raise Refusal("it is not clear which of its limits holds for whom", sentence)
