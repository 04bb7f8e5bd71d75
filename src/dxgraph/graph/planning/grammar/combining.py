"""How several claims that define a condition join: by a count, by “and”, by “or”, or each for its group."""

import re
from functools import reduce

from dxgraph.core.rules import And, AtLeast, Fact, Not, Or, Rule, criteria, subterms
from dxgraph.graph.planning.grammar.amendments import amended, with_withdrawals
from dxgraph.graph.planning.grammar.assembly import DEMANDING, EVERYONE_ELSE, Assembly, added, with_case
from dxgraph.graph.planning.grammar.complements import falls_short
from dxgraph.graph.planning.grammar.counts import connective_in, count_in
from dxgraph.graph.planning.grammar.cues import ONE_IS_ENOUGH
from dxgraph.graph.planning.grammar.drafts import (
    EVERYONE,
    Assumed,
    Case,
    Cases,
    Measure,
    Reference,
    counted,
    for_each_limit,
    for_group,
    join,
    negate,
    taken_for_granted,
    terms_of,
)
from dxgraph.graph.planning.grammar.listings import listing_of
from dxgraph.graph.planning.grammar.note import Claim, Refusal
from dxgraph.graph.planning.grammar.opposites import check_side, from_the_negative, is_the_opposite
from dxgraph.graph.planning.grammar.selection import ALTERNATIVE, NECESSARY, SURELY_ALTERNATIVE, adds_to_earlier
from dxgraph.graph.planning.grammar.subgroups import limits_for_groups
from dxgraph.graph.planning.grammar.tokens import Unexplained, has, has_limit, words_of
from dxgraph.graph.planning.grammar.verdicts import ACTION, says_not_enough
from dxgraph.graph.planning.words import any_of, key_words

_EACH_IS_ENOUGH = re.compile(
    r"\b(?:each|any one|any|either)\b.{0,30}\b(?:enough|suffic\w+|on its own)|\b(?:only|just) one\b"
)
_ENTRY = any_of(
    r"entry|(?:absolute|essential) requirement|mandatory|obligatory|prerequisites?|preconditions?|appl(?:y|"
    r"ies) (?:only )?(?:to|at|in)"
)
_IN_EVERY_CASE = re.compile(r"whichever|either way|(?:in|by|for|on|with) (?:either|both|all|each|any|every) \w+")
_ROUTES = any_of(r"routes?|roads?|ways?|pathways?|arms?")
_SUFFICES = re.compile(
    r"\b(?:settles|clinches)\b|\b(?:is|are) (?:each |reason )?(?:enough|sufficient)(?: to \w+)?$|\b(?:enough|"
    r"sufficient|"
    r"suffices) (?:on its own|by itself)"
)


def defining_rule(assembly: Assembly, defining: list[Claim]) -> Rule | None:
    counts = [claim for claim in defining if _counts_statements(assembly, claim)]
    claims = [claim for claim in defining if claim not in counts]
    if counts and len(claims) < 3:  # "Both are needed" may be all that makes two other sentences criteria
        others = [claim for claim in assembly.claims if has_limit(claim.statement.stated) and claim not in counts]
        others = [claim for claim in others if not claim.statement.verdict.is_denied]
        others += [
            claim
            for claim in assembly.claims
            if claim not in counts
            and any(
                claim.sentence is other.sentence
                and (claim.statement.said == other.statement.said or has(claim.sentence.tokens, "semicolon"))
                for other in others
            )
        ]
        is_single = claims and all(
            claim.statement.rule and len(list(criteria(claim.statement.rule))) == 1 for claim in claims
        )
        claims = (
            [claim for claim in assembly.claims if claim in claims or claim in others]
            if is_single or not claims or any(other.sentence is claims[0].sentence for other in others)
            else claims
        )
    if claims and (by_group := _by_group(assembly, claims)):
        return by_group
    if not claims and any(
        claim.statement.verdict.is_denied and claim.statement.has_criteria for claim in assembly.claims
    ):
        claims = [claim for claim in assembly.claims if _is_required(claim)]  # the limits only exclude
    if not claims and (needed := _all_needed(assembly)):
        return needed
    if not claims:
        negative = from_the_negative(assembly)
        for claim in assembly.claims:
            if negative and not (claim.statement.verdict.is_denied or claim in assembly.resolver.claims):
                negative = amended(assembly, negative, claim)
        return negative
    first = claims[0]
    if re.search(r"\b(?:also|as well|in addition)\b", first.statement.words) and NECESSARY.search(
        first.statement.words
    ):
        earlier = [other for other in assembly.note.sentences[: first.sentence.place + 1] if not other.is_aside]
        if sum(token.kind == "limit" for other in earlier for token in other.tokens) > sum(
            token.kind == "limit" for token in first.statement.stated
        ) and not re.search(r"\b(?:and|but)\b", first.statement.words):
            raise Refusal("it adds to a criterion that was not understood", first.sentence)

    rules = [assembly.resolved(claim) for claim in claims]
    is_premise = re.match(r"where|when|if|once|the \w+ must be \w+$", first.statement.words)
    if len(claims) > 1 and not first.statement.has_criteria and is_premise:
        # "Where there is no laboratory, the diagnosis can be made at the bedside" only sets the scene.
        premise, claims, rules = taken_for_granted(rules[0]), claims[1:], rules[1:]
        rules[0], first = for_group(premise, rules[0]), claims[0]
    # "Any of these" cannot loosen a sentence that itself demands all of its criteria.
    is_settled = len(claims) == 1 and DEMANDING.search(first.statement.words) and type(rules[0]) is And
    rule = (_with_count(assembly, counts[0], rules) if counts and not is_settled else None) or _combined(
        assembly, claims, rules
    )
    if is_the_opposite(assembly, claims[0]):
        return for_each_limit(rule, negate)
    if len(claims) == 1 and not counts:
        rule = _with_later_count(assembly, _as_alternatives(assembly, rule, claims[0]), claims[0])
    check_side(assembly, claims[0])
    rule = _in_its_setting(rule, first)
    for claim in assembly.claims:
        is_used = claim in defining or claim in assembly.resolver.claims
        if claim.statement.verdict.is_denied or not is_used:
            rule = amended(assembly, rule, claim)
    return with_withdrawals(assembly, rule)


def _is_required(claim: Claim) -> bool:
    statement, verdict = claim.statement, claim.statement.verdict
    is_told = statement.rule and not verdict.is_denied and (verdict.role in ("names", "diagnoses") or statement.is_bare)
    return bool(is_told and NECESSARY.search(statement.words))


def _all_needed(assembly: Assembly) -> Rule | None:
    """A note that states limits, and then turns away whoever meets only some, needs them all."""
    claims = [claim for claim in assembly.claims if has_limit(claim.statement.stated)]
    short = [s for s in assembly.note.sentences if falls_short(s.words) and re.search(r"\bnot\b", s.words)]
    if len(claims) < 2 or not short or len({claim.sentence.paragraph for claim in claims}) > 1:
        return None
    if (
        assembly.note.listings
        or count_in(assembly.note.sentences)
        or any(c.statement.verdict.is_denied for c in claims)
    ):
        return None
    rule = join("and", map(assembly.resolved, claims))
    assembly.resolver.used += short
    return rule


def _by_group(assembly: Assembly, claims: list[Claim]) -> Rule | None:
    """One limit and its rivals for other patients, where some of these are worded too freely to be claims."""
    first = next((claim for claim in claims if has_limit(claim.statement.stated)), claims[0])
    measures = [term for term in terms_of(first.statement.rule or EVERYONE, Measure) if term.name != "age"]
    if len(measures) != 1 or len(measures[0].bounds.ends) != 1 or measures[0].bounds.is_bare or assembly.note.listings:
        return None
    measure = measures[0]
    known = [
        *key_words(measure.name),
        *key_words(words_of(first.statement.said)),
        *key_words(" ".join(assembly.topic.names)),
    ]
    limits = {
        sentence: limits_for_groups(sentence.tokens, measure, assembly.note.parser.groups, known)
        for sentence in assembly.note.sentences
        if not sentence.is_aside and 0 <= sentence.place - first.sentence.place < 4
    }
    limits = {sentence: rules for sentence, rules in limits.items() if rules}
    others = [
        claim
        for claim in assembly.claims
        if claim.sentence in limits and has(claim.statement.stated, "limit", "number")
    ]
    is_read = all(claim in claims and claim.statement.rule and has(claim.statement.stated, "limit") for claim in others)
    if is_read or any(claim is not first and claim.sentence not in limits for claim in claims):
        return None
    if is_the_opposite(assembly, first):
        return None
    rules = [] if first.sentence in limits else [assembly.resolved(first)]
    rules += [rule for own in limits.values() for rule in own]
    assembly.resolver.claims += [claim for claim in assembly.note.claims if claim.sentence in limits]
    assembly.resolver.used += limits
    rule = reduce(with_case, rules)
    for claim in assembly.claims:
        rule = rule if claim in assembly.resolver.claims else amended(assembly, rule, claim)
    return rule


def _as_alternatives(assembly: Assembly, rule: Rule, claim: Claim) -> Rule:
    """In "Each is enough: A; B; and C", the "and" only closes a list."""
    before = [sentence for sentence in assembly.note.sentences if claim.sentence.place - sentence.place in (0, 1)]
    stated = claim.statement.stated
    is_listed = has(stated, "semicolon", "colon") and not has(stated, "rule", "or", "plus", "unless", "provided")
    is_enough = any(
        _EACH_IS_ENOUGH.search(sentence.words) and not says_not_enough(sentence.words) for sentence in before
    )
    if claim.statement.verdict.role == "reads" and not has(stated, "plus", "provided", "unless", "without"):
        # "A is abnormal above 1, and B above 2. One is enough."
        counting = [
            own for own in assembly.note.sentences if ONE_IS_ENOUGH.search(own.words) and not says_not_enough(own.words)
        ]
        assembly.resolver.used += counting
        is_listed, is_enough = is_listed or bool(counting), is_enough or bool(counting)
    return join("or", rule.terms) if type(rule) is And and is_listed and is_enough else rule


def _with_later_count(assembly: Assembly, rule: Rule, claim: Claim) -> Rule:
    """In "Look for A, B and C. Whoever has two of them is positive", the "and" only closes a list."""
    is_listed = (
        type(rule) is And and claim.statement.verdict.role == "other" and not has(claim.statement.stated, "plus")
    )
    for sentence in assembly.note.sentences[claim.sentence.place + 1 :][:2] if is_listed else ():
        count = count_in([sentence])
        if count and count < len(subterms(rule)) and not any(isinstance(term, Not) for term in subterms(rule)):
            assembly.resolver.used.append(sentence)
            assembly.resolver.claims += [other for other in assembly.note.claims if other.sentence is sentence]
            return AtLeast(count, subterms(rule))
    return rule


def _in_its_setting(rule: Rule, claim: Claim) -> Rule:
    """ "In a twin pregnancy, …" says whom the definition is for."""
    setting = claim.statement.setting
    is_patients = setting and re.search(rf"\bin an? {re.escape(setting.lower())}", claim.statement.words)
    is_known = any(term.name == setting for term in criteria(rule))
    return for_group(Assumed(setting), rule) if is_patients and not is_known else rule


def _counts_statements(assembly: Assembly, claim: Claim) -> bool:
    rule = claim.statement.rule
    if assembly.note.awards and has(claim.statement.stated, "limit"):
        return False  # "Six or more is positive" is a total
    return isinstance(rule, Reference) and listing_of(assembly.resolver, rule, claim.sentence) is None


def _with_count(assembly: Assembly, claim: Claim, rules: list[Rule]) -> Rule | None:
    """Apply "Both must be met" to the other statements, or check it against the only one."""
    reference = claim.statement.rule
    assert isinstance(reference, Reference)
    if (
        claim.statement.group
        and claim.statement.group != EVERYONE
        and not any(terms_of(claim.statement.group, Assumed))
    ):
        raise Refusal("it counts the criteria differently for some patients", claim.sentence)
    if reference.count is None or (_ROUTES.search(claim.statement.words) and reference.count != "all"):
        return None
    if isinstance(rules[-1], Not) and reference.count == 1 and len(rules) > 1:
        return None  # "Any of these explains it" speaks of what the rule excludes
    if len(rules) == 1:
        body = rules[0].terms[1] if isinstance(rules[0], Case) else rules[0]
        expected = {"1": Or, "all": And}.get(str(reference.count))
        is_restated = expected and any(isinstance(term, expected) for term in (body, *subterms(body)))
        if is_restated or not isinstance(body, And | Or):
            return None
        if isinstance(body, Or) and reference.count != 1 and not reference.total:
            raise Refusal("the criteria that it counts were not found", claim.sentence)
        if any(isinstance(term, Not) for term in body.terms):
            return None  # "If any of the three is found" speaks of what the rule excludes
        rules = list(body.terms)
    elif (reference.count == "all" and reference.total not in (None, len(rules))) or (
        reference.count == len(subterms(join("and", rules))) > len(rules)
    ):
        rules = list(subterms(join("and", rules)))
    assembly.resolver.used.append(claim.sentence)
    try:
        return counted(reference, rules)
    except Unexplained as error:
        raise Refusal(str(error), claim.sentence) from None


def _combined(assembly: Assembly, claims: list[Claim], rules: list[Rule]) -> Rule:
    rule, first = rules[0], claims[0].statement
    if len(claims) > 2 and _ENTRY.search(first.words):  # it holds for each of the routes after it
        return added("and", rule, _combined(assembly, claims[1:], rules[1:]))
    for claim, further in zip(claims[1:], rules[1:], strict=True):
        words, setting = claim.statement.words, claim.statement.setting
        if further == rule or further in subterms(rule):
            continue
        if type(rule) is And and isinstance(further, AtLeast) and further.terms == rule.terms:
            rule = further  # the first sentence only named what the second counts
            continue
        is_alternative = bool(SURELY_ALTERNATIVE.search(words)) or words.startswith("otherwise")
        is_alternative = is_alternative or bool(_SUFFICES.search(first.words) and not isinstance(further, Not))
        is_alternative = is_alternative or (
            "also" in (said := words_of(claim.statement.said)).split()
            and not NECESSARY.search(said)
            and (claim.statement.form == "concludes" or said.startswith("it "))
        )
        is_alternative = is_alternative or _is_looser_with_more(rule, further)
        if claim.statement.form == "if" and adds_to_earlier(claim) and not is_alternative:
            rule = added("and", rule, further)
            continue
        is_shared = assembly.shares_quantity(rule, further)
        further = assembly.with_same_names(rule, further)
        if (
            first.setting
            and not first.setting.startswith(("that ", "this "))
            and is_shared
            and EVERYONE_ELSE.search(claim.sentence.words)
            and not isinstance(rule, Case | Cases)
        ):
            rule = with_case(Case((Fact(first.setting), rule)), further)
        elif words.startswith("otherwise") and not first.group and has_limit(claim.statement.stated):
            rule = added("or", rule, further)
        elif setting and is_shared and not is_alternative and not isinstance(further, Case | Cases):
            is_grouped = isinstance(rule, Case | Cases) or not first.setting
            rule = with_case(rule if is_grouped else Case((Fact(first.setting), rule)), Case((Fact(setting), further)))
        elif (
            isinstance(further, Case | Cases) and (is_shared or isinstance(rule, Case | Cases)) and not is_alternative
        ) or (is_shared and isinstance(rule, Case | Cases) and EVERYONE_ELSE.search(words)):
            rule = with_case(rule, further)
        elif ((isinstance(further, Not) or _IN_EVERY_CASE.match(claim.sentence.words)) and NECESSARY.search(words)) or (
            _ENTRY.search(first.words) and claim is claims[1] and not is_alternative
        ):
            rule = added("and", rule, further)
        elif (
            not is_alternative
            and claim is claims[1]
            and not first.has_criteria
            and (first.is_bare or NECESSARY.search(first.words))
        ):
            rule = added("and", rule, further)  # "A is essential. Given that, B or C confirms it."
        elif (
            not is_alternative
            and NECESSARY.search(first.words)
            and re.search(r"\bthen\b", words_of(claim.statement.said))
        ):
            rule = added("and", rule, further)  # "A must be shown first. It is then confirmed by B."
        elif is_alternative or any(map(_ROUTES.search, assembly.prose)):
            rule = added("or", rule, further)
        elif (NECESSARY.search(words) and not re.search(r"\bno\b", words_of(claim.statement.said))) or (
            claim.is_implied and DEMANDING.search(words)
        ):
            rule = added("and", rule, further)
        elif ALTERNATIVE.search(words) or _each_suffices(claims[0], claim, is_shared):
            rule = added("or", rule, further)
        elif not is_shared and (connective := connective_in(assembly.note.sentences)):
            rule = added(connective, rule, further)
        else:
            raise Refusal("it is not clear how this combines with the other criteria", claim.sentence)
    return rule


def _is_looser_with_more(rule: Rule, further: Rule) -> bool:
    """After "7 or less", "8 or less with oedema" can only be another route: as a demand, its limit would be idle."""
    if not (isinstance(rule, Measure) and len(rule.bounds.ends) == 1 and type(further) is And):
        return False
    operator, value = rule.bounds.ends[0]
    own = (term.bounds for term in further.terms if isinstance(term, Measure) and term.name == rule.name)
    ends = (end for bounds in own if bounds.unit == rule.bounds.unit for end in bounds.ends)
    return any(side[:1] == operator[:1] and (end > value if "<" in side else end < value) for side, end in ends)


def _each_suffices(first: Claim, second: Claim, is_shared: bool) -> bool:
    """Two sentences of the form "Refer if…" or "A confirms it" are two ways to the same verdict."""
    statements = (first.statement, second.statement)
    if all(ACTION.search(words_of(statement.said)) for statement in statements):
        return True
    return not is_shared and all(statement.form in ("if", "concludes") for statement in statements)
