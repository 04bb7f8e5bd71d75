"""What further claims add to a rule: an exclusion, or another group's limit."""

import re
from contextlib import suppress

from dxgraph.core.rules import And, Fact, Rule, criteria
from dxgraph.graph.planning.grammar.assembly import EVERYONE_ELSE, Assembly, added, with_case
from dxgraph.graph.planning.grammar.complements import falls_short
from dxgraph.graph.planning.grammar.cues import WITHDRAWS
from dxgraph.graph.planning.grammar.drafts import (
    Assumed,
    Case,
    Cases,
    Measure,
    Reference,
    for_each_limit,
    for_group,
    join,
    negate,
    terms_of,
)
from dxgraph.graph.planning.grammar.findings import is_prose
from dxgraph.graph.planning.grammar.frames import EMPTY
from dxgraph.graph.planning.grammar.groups import PERSON, person_at
from dxgraph.graph.planning.grammar.note import Claim, Refusal
from dxgraph.graph.planning.grammar.tokens import Unexplained, has, has_limit, is_command, main_verb, text_of, words_of
from dxgraph.graph.planning.grammar.verdicts import ACTION, says_not_enough
from dxgraph.graph.planning.words import any_of, key_words

_A_HIGH_VALUE = re.compile(r"(?i)(?:high|raised|elevated|low|abnormal) (?:reading|value|level|result)s?")
_OTHER_LIMIT = any_of(r"limits?|thresholds?|cut-? ?offs?|figure|use|appl\w+|instead|called|only")
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:another|different|alternative|other) (?:diagnosis|disorder|condition|disease|label)|\bsecondary cause\b|"
    r"\binstead\b"
)
_UNDONE_BY = re.compile(r"(?:it|this|the \w+) is (?:\w+ )?(?:\w+ed|set aside) by")
_DO_NOT = re.compile(r"(?:do not|never) (?:go ahead|(?!wait|delay|hesitate)\w+)(?:,|$)")
_PUTS_OUT = re.compile(r"^(?:takes?|puts?|places?|moves?) (?:the|a) \w+ (?:out of|outside) (?:this|the) ")
# A first clause that says nothing of the test is not the reason for what the second one denies.
_UNRELATED_CLAUSE = re.compile(
    r"(?!.*\b(?:results?|tests?|values?|readings?|scores?|it)\b).*, (?:and|but) (?:the|an?) "
)
_RESTRICTS = any_of(
    r"must|required|requires|mandatory|only (?:if|when|be|once|after)|unless|provided|except|exclude[sd]?|"
    r"(?<!of )exclusions?|rule[sd]? (?:\w+ ){0,2}out|invalidates?|precludes?|negates?|disqualif\w+|"
    r"(?:not|never|cannot) (?:be )?(?:appl\w+|diagnos\w+|made|used|met|count\w*|qualif\w+|label\w*|report\w*|given|"
    r"eligible|suitable|offered|hold|in keeping|compatible|consistent)|ineligible|incompatible"
)


def amended(assembly: Assembly, rule: Rule, claim: Claim) -> Rule:
    """Add to the rule what a further claim says of it: an exclusion, or another group's limit."""
    statement, verdict = claim.statement, claim.statement.verdict
    if verdict.grade:
        return rule
    is_of_it = statement.form == "if" and re.search(r"\b(?:it|this)$|^it\b", words_of(statement.said))
    is_of_it = is_of_it or re.match(
        r"do not \w+ (?:it|this)\b|(?:it|this) .*\b(?:made|used|appl\w+|given|hold|ruled out|excluded|offered|"
        r"started)\b",
        words_of(statement.said),
    )
    is_of_it = is_of_it or _UNDONE_BY.fullmatch(words_of(statement.said))
    is_of_it = is_of_it or (statement.form == "if" and _DO_NOT.match(words_of(statement.said)))
    if statement.form == "concludes" and _PUTS_OUT.search(words_of(statement.said)):
        return added("and", rule, negate(assembly.resolved(claim)))
    if verdict.is_denied and (is_of_it or verdict.role in ("names", "diagnoses", "acts")):
        return _with_exclusion(assembly, rule, claim)
    if further := _for_everyone_else(assembly, rule, claim):
        return further
    is_count = re.match(r"(?:if |when )?(?:any|either|one|neither|fewer)\b", statement.words) and not has_limit(
        statement.stated
    )
    if statement.rule is None or verdict.is_denied or (is_count and not assembly.note.listings):
        return rule
    if _POINTS_ELSEWHERE.search(words_of(statement.said)) and not _only_restates(assembly, rule, statement.rule):
        if statement.has_criteria and not any(terms_of(statement.rule, Reference)):
            raise Refusal("it seems to exclude the diagnosis, and is not understood", claim.sentence)
        return _with_exclusion(assembly, rule, claim)
    if EVERYONE_ELSE.search(statement.words) and isinstance(rule, Case | Cases):
        return with_case(rule, assembly.resolved(claim)) if assembly.shares_quantity(rule, statement.rule) else rule
    is_case = statement.setting or isinstance(for_group(statement.group, statement.rule), Case | Cases)
    is_limit = (
        verdict.role != "other" or words_of(statement.said) in ("", "it is") or _OTHER_LIMIT.search(statement.words)
    )
    is_said_alike = any(
        words_of(other.statement.said[-2:]) == words_of(statement.said[-2:]) for other in assembly.resolver.claims
    )
    is_alike = _sides(statement.rule) <= _sides(rule) or verdict.role != "other"
    is_case = is_case and not (statement.form == "plain" and assembly.topic.is_aside(statement.words))
    if is_case and is_alike and (is_limit or is_said_alike) and assembly.shares_quantity(rule, statement.rule):
        further = assembly.with_same_names(rule, assembly.resolved(claim))
        return with_case(
            rule, further if isinstance(further, Case | Cases) else Case((Fact(statement.setting), further))
        )
    return rule


def _for_everyone_else(assembly: Assembly, rule: Rule, claim: Claim) -> Rule | None:
    """After a limit for some patients, add what is normal for the rest: "For all others the upper limit is 6"."""
    statement, setting = claim.statement, assembly.resolver.claims[0].statement.setting
    is_normal = statement.verdict.is_denied and statement.verdict.reading == "normal"
    if not (is_normal and isinstance(statement.rule, Measure) and EVERYONE_ELSE.search(statement.words)):
        return None
    if not (assembly.shares_quantity(rule, statement.rule) and (setting or isinstance(rule, Case | Cases))):
        return None
    grouped = rule if isinstance(rule, Case | Cases) else Case((Fact(setting), rule))
    return with_case(grouped, for_each_limit(assembly.with_same_names(rule, assembly.resolved(claim)), negate))


def with_withdrawals(assembly: Assembly, rule: Rule) -> Rule:
    """Exclude what opens a later sentence that takes the verdict back: "If A is found, the label is wrong"."""
    used = assembly.resolver.used
    last = max(sentence.place for sentence in used)
    for sentence in assembly.note.sentences[last + 1 : last + 3]:
        tokens, cue = sentence.tokens, WITHDRAWS.search(sentence.words)
        if (
            not cue
            or sentence.is_aside
            or has_limit(tokens)
            or says_not_enough(sentence.words)
            or falls_short(sentence.words)
        ):
            continue
        claims = [claim for claim in assembly.note.claims if claim.sentence is sentence]
        further = None
        if has(tokens[:1], "if") and claims and claims[0].statement.form == "if":
            further = claims[0].statement.rule
        elif (verb := main_verb(tokens)) and not has(tokens, "if", "unless", "provided", "colon"):
            subject = tokens[:verb]
            if (person := person_at(subject)) is not None and subject[person + 1 :]:  # "Women with A"
                subject = subject[person + 1 :]
            is_elsewhere = _UNRELATED_CLAUSE.fullmatch(sentence.words[len(text_of(tokens[:verb])) : cue.start()])
            is_named = not has(subject, "not", "without", "number") and len(text_of(subject)) <= cue.start()
            if is_named and not is_elsewhere:
                with suppress(Unexplained):
                    further = join("or", assembly.note.parser.parse_items(subject))
        known = {word for term in criteria(rule) for word in key_words(term.name)}
        if further and all(_is_new_finding(assembly, term, known) for term in criteria(further)):
            rule = added("and", rule, negate(further))
            used.append(sentence)
            assembly.resolver.claims += claims
    return rule


def _is_new_finding(assembly: Assembly, term: Rule, known: set[str]) -> bool:
    if not isinstance(term, Fact) or isinstance(term, Reference) or is_prose(term.name) or EMPTY.search(term.name):
        return False
    return known.isdisjoint(key_words(term.name)) and not assembly.topic.share(term.name)


def _with_exclusion(assembly: Assembly, rule: Rule, claim: Claim) -> Rule:
    statement, said = claim.statement, words_of(claim.statement.said)
    if assembly.note.listings and re.match(
        r"(?:missing|lacking|failing|a no|failure)\b.*\b(?:any|either)\b", statement.words
    ):
        assembly.resolver.use(claim)
        return rule  # it only says that all of the list is needed
    is_firm = (
        statement.form in ("if", "label")
        or (statement.has_criteria and statement.verdict.role != "diagnoses")
        or _RESTRICTS.search(said)
        or _UNDONE_BY.fullmatch(said)
        or re.search(rf"{PERSON.pattern} (?:who|with)$", said)
        or re.match(r"(?:is|are) never\b", said)
        or _names_new_patients(assembly, claim)
        or _POINTS_ELSEWHERE.search(said)
    )
    is_of_a_term = (term := re.search(r"\bcount as (.+)", said)) and not assembly.topic.share(term[1])
    if not is_firm or is_of_a_term or (statement.rule and _only_restates(assembly, rule, statement.rule)):
        return rule
    if said.endswith(("until", "before")) or words_of(statement.stated[:1]) in (
        "until",
        "before",
    ):  # it says when to apply the criteria
        return added("and", rule, assembly.resolved(claim)) if has_limit(statement.stated) else rule
    further = assembly.resolved(claim)
    is_listed = statement.form == "label" or said.endswith(" by")  # "Exclusions: A and B"
    if type(further) is And and is_listed and not has(statement.stated, "plus", "with", "rule", "provided"):
        further = further if re.search("together|combin|both", statement.words) else join("or", further.terms)
    further = And(further.terms) if isinstance(further, Case) else further
    if type(further) is And and any(
        type(term) is Fact and _A_HIGH_VALUE.fullmatch(term.name) for term in further.terms
    ):
        # "A high reading without B does not qualify" either restates the rule, or excludes by its other words.
        further = join(
            "and", [term for term in further.terms if not _A_HIGH_VALUE.fullmatch(getattr(term, "name", ""))]
        )
        own = {word for term in criteria(rule) for word in key_words(term.name)}
        if all(own & set(key_words(term.name)) for term in criteria(further)):
            return rule
    if type(further) is Fact and re.match(r"do(?:es)? not count\b", said):
        further = Assumed(further.name, holds=False)  # it says how to read a finding, and asks for none
    return rule if _only_restates(assembly, rule, further) else added("and", rule, negate(further))


def _names_new_patients(assembly: Assembly, claim: Claim) -> bool:
    """Whether a denial is of people or circumstances that the definition has not spoken of."""
    statement = claim.statement
    is_of_people = person_at(statement.stated) is not None or words_of(statement.said[-1:]) in ("during", "in")
    is_of_people = is_of_people or bool(is_command(statement.said) and ACTION.search(words_of(statement.said)))
    return bool(is_of_people) and claim.sentence.place > assembly.resolver.claims[0].sentence.place


def _only_restates(assembly: Assembly, rule: Rule, denial: Rule) -> bool:
    """Whether a denial speaks only of the far side of the rule's own limits."""
    terms = list(criteria(denial))
    if all(isinstance(term, Reference) and not term.name.startswith("#") for term in terms):
        return (
            not assembly.note.listings
            or any(getattr(term, "count", 1) not in (None, 1) for term in terms)
            or all(listing.sentence in assembly.resolver.used for listing in assembly.note.listings)
        )
    is_score = all(isinstance(term, Measure) and (term.bounds.unit or "point").startswith("point") for term in terms)
    names = [term.name for term in criteria(rule)]
    is_known = all(any(assembly.note.glossary.is_same(term.name, name) for name in names) for term in terms)
    return is_known or (is_score and bool(assembly.note.awards))


def _sides(rule: Rule) -> set[str]:
    """Whether its limits are upper or lower ones."""
    return {operator[0] for term in terms_of(rule, Measure) for operator, _ in term.bounds.ends if operator}
