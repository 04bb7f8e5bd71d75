"""How the claims that define a condition combine into one rule and its grades, with nothing left over."""

import re
from dataclasses import dataclass, field, replace
from functools import reduce

from dxgraph.core.evidence import Citation
from dxgraph.core.rules import And, AtLeast, Fact, Not, Or, Rule, criteria, map_criteria, subterms
from dxgraph.graph.planning.grammar.comparisons import are_bands
from dxgraph.graph.planning.grammar.complements import other_side_in
from dxgraph.graph.planning.grammar.counts import connective_in, count_in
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
from dxgraph.graph.planning.grammar.findings import is_another_cause
from dxgraph.graph.planning.grammar.groups import person_at
from dxgraph.graph.planning.grammar.leftovers import check_leftovers, check_no_class_is_left
from dxgraph.graph.planning.grammar.note import Claim, Listing, Note, Refusal, Sentence
from dxgraph.graph.planning.grammar.plausibility import is_descriptive, is_plausible
from dxgraph.graph.planning.grammar.resolving import Resolver
from dxgraph.graph.planning.grammar.selection import (
    ALTERNATIVE,
    NECESSARY,
    SURELY_ALTERNATIVE,
    Selection,
    adds_to_earlier,
    is_total,
)
from dxgraph.graph.planning.grammar.subgroups import limits_for_groups
from dxgraph.graph.planning.grammar.text import any_of, key_words, same_stem
from dxgraph.graph.planning.grammar.tokens import CONNECTIVES, Unexplained, after, has, has_limit, is_command, words_of
from dxgraph.graph.planning.grammar.verdicts import ACTION, says_not_enough

_MAY_COUNT = any_of(r"any|either|one|two|three|four|several|some|most|more|half|alone|enough|suffic\w+|points?|score")
_DEMANDS = any_of(
    r"whole|complete|requir\w+|must|should be|needs?|triad|combination|essential|mandatory|inclusion|necessary"
)
_ENTRY = any_of(
    r"entry|(?:absolute|essential) requirement|mandatory|obligatory|prerequisites?|preconditions?|appl(?:y|"
    r"ies) (?:only )?(?:to|at|in)"
)
_SUFFICES = re.compile(r"\b(?:settles|clinches)\b|\b(?:enough|sufficient|suffices) (?:on its own|by itself)")
_OTHER_LIMIT = any_of(r"limits?|thresholds?|cut-? ?offs?|figure|use|appl\w+|instead|called|only")
_IS_FOR = any_of(
    r"(?:this|these|the|it)(?: (?:note|rule|criteria|definition|pathway|protocol|score|label|term))? "
    r"(?:only )?(?:appl(?:y|ies)(?: only)? (?:to|in)|(?:holds|is valid)(?: only)? (?:for|in)|(?:is|are) (?:only |meant |intended )*for|covers)"
)
_EVERYONE_ELSE = any_of(r"else|others?|otherwise|the rest|remaining")
_IN_EVERY_CASE = re.compile(r"whichever|either way|(?:in|by|for|on|with) (?:either|both|all|each|any|every) \w+")
_EACH_IS_ENOUGH = re.compile(
    r"\b(?:each|any one|any|either)\b.{0,30}\b(?:enough|suffic\w+|on its own)|\b(?:only|just) one\b"
)
_HAS_CLASSES = any_of(r"stag(?:es?|ing)|grad(?:es?|ing)|phases?|categories|classes|severity")
_ROUTES = any_of(r"routes?|ways?|pathways?|arms?")
_RESTRICTS = any_of(
    r"must|required|requires|mandatory|only (?:if|when|be|once|after)|unless|provided|except|exclude[sd]?|"
    r"(?<!of )exclusions?|rule[sd]? (?:\w+ ){0,2}out|invalidates?|precludes?|negates?|disqualif\w+|"
    r"(?:not|never|cannot) (?:be )?(?:appl\w+|diagnos\w+|made|used|met|count\w*|qualif\w+|label\w*|report\w*|given|"
    r"eligible|suitable|offered|hold)|ineligible"
)
_A_HIGH_VALUE = re.compile(r"(?i)(?:high|raised|elevated|low|abnormal) (?:reading|value|level|result)s?")
_PUTS_OUT = re.compile(r"^(?:takes?|puts?|places?|moves?) (?:the|a) \w+ (?:out of|outside) (?:this|the) ")
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:another|different|alternative|other) (?:diagnosis|disorder|condition|disease|label)|\bsecondary cause\b|"
    r"\binstead\b"
)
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
    return _Assembly(note).definition()


class _Assembly:
    def __init__(self, note: Note) -> None:
        self.note, self.topic, self.resolver, self.selection = note, note.topic, Resolver(note), Selection(note)
        self.claims = self.selection.claims
        self.prose = [sentence.words for sentence in note.sentences if not sentence.is_aside]

    def definition(self) -> Definition:
        self._lend_counts()
        graded = self.selection.graded()
        own = [claim for claim in graded if self.selection.is_the_condition(claim, graded)]
        defining = own or [claim for claim in self.selection.defining() if claim not in graded]
        is_vague = not own and all(claim.statement.verdict.role == "other" for claim in defining)
        defining = [] if graded and (self.topic.is_graded or is_vague) else defining
        found = Definition(most_severe_wins=any(map(_MOST_SEVERE_WINS.search, self.prose)), claims=defining)
        if graded and not (own and defining):
            try:
                found.grades = self._grades(graded)
            except Refusal:
                if not defining:
                    raise
        self.resolver.used = []
        if defining or not graded:
            found.rule = _with_causes_named(self._rule(defining))
        drafts = [*filter(None, [found.rule]), *(grade.rule for grade in found.grades)]
        if drafts and not self._is_plausible(found, graded):
            if is_descriptive(self.note) or not (found.rule and any(terms_of(found.rule, Measure))):
                return Definition()
            self._account_for_the_rest(found, graded)  # its limit alone must not stand in for a larger rule
            found.citations = self.resolver.citations
            return found if self._is_plausible(found, graded) else Definition()
        if drafts:
            self._account_for_the_rest(found, graded)
        else:
            self._check_nothing_is_defined()
        found.citations = self.resolver.citations
        return found

    def _is_plausible(self, found: Definition, graded: list[Claim]) -> bool:
        drafts = (*filter(None, [found.rule]), *(grade.rule for grade in found.grades))
        return is_plausible(And(drafts), [*self.resolver.claims, *graded], self.note)

    def _resolved(self, claim: Claim) -> Rule:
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
        if _DEMANDS.search(claim.statement.words):
            return "and"
        if ACTION.search(words_of(claim.statement.said)) and not claim.is_implied:
            return "or"
        # A definition's list is all needed, unless some word of the note may be counting it.
        is_defined = not claim.is_implied and (claim.statement.form == "if" or claim.statement.is_bare)
        return "and" if is_defined and not any(map(_MAY_COUNT.search, self.prose)) else ""

    def _lend_counts(self) -> None:
        """Let "Any two are enough" say how the list that another sentence introduces combines."""
        for claim in list(self.claims):
            rule = claim.statement.rule
            for reference in terms_of(rule, Reference) if rule and getattr(rule, "count", None) != "none" else ():
                listing = (
                    None if reference.name.startswith("#") else self.resolver.listing_of(reference, claim.sentence)
                )
                for lead in [other for other in self.claims if other is not claim and self._introduces(other, listing)]:
                    assert listing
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
        return any(self.resolver.listing_of(reference, claim.sentence) is listing for reference in own)

    def _grades(self, claims: list[Claim]) -> list[Grade]:
        grades: dict[str, Grade] = {}
        for claim in claims:
            self.resolver.used = []
            name, rule = self.selection.grade_name(claim), self._resolved(claim)
            if isinstance(rule, Measure) and rule.bounds.is_bare:  # the class of one value, such as 0
                rule = replace(rule, bounds=rule.bounds.exactly())
            if known := grades.get(name.lower()):
                is_case = isinstance(rule, Case) or isinstance(known.rule, Case | Cases)
                rule = _with_case(known.rule, rule) if is_case else join("or", [known.rule, rule])
            grades[name.lower()] = Grade(name, rule, [*(known.citations if known else []), *self.resolver.citations])
        if len(grades) > 1 and (rest := self._remaining_class(claims)) and rest.name.lower() not in grades:
            named = self._with_one_name(list(grades.values()))
            return [*named, replace(rest, rule=join("and", [negate(grade.rule) for grade in named]))]
        return self._with_one_name(list(grades.values()))

    def _remaining_class(self, claims: list[Claim]) -> Grade | None:
        """The class of whoever is in no other: "Values in between are called mixed"."""
        for sentence in self.note.sentences[claims[0].sentence.place : claims[-1].sentence.place + 2]:
            if (found := _THE_REMAINING_CLASS.search(sentence.words)) and not sentence.is_aside:
                return Grade(found[1], EVERYONE, [sentence.citation])
        return None

    def _with_one_name(self, grades: list[Grade]) -> list[Grade]:
        # One scale has one quantity, though its later classes may shorten the name.
        names = [term.name for grade in grades for term in terms_of(grade.rule, Measure)]
        is_scale = are_bands([getattr(grade.rule, "bounds", None) for grade in grades])
        if is_scale:
            names.sort(key=lambda name: not name or self.topic.has_word(name))
        if len(names) == len(grades) and (
            is_scale or all(self.note.glossary.is_same(name, names[0]) for name in names)
        ):
            for grade in grades:
                grade.rule = replace(grade.rule, name=names[0]) if isinstance(grade.rule, Measure) else grade.rule
        return grades

    def _rule(self, defining: list[Claim]) -> Rule | None:
        counts = [claim for claim in defining if self._counts_statements(claim)]
        claims = [claim for claim in defining if claim not in counts]
        if counts and len(claims) < 3:  # "Both are needed" may be all that makes two other sentences criteria
            others = [claim for claim in self.claims if has_limit(claim.statement.stated) and claim not in counts]
            others = [claim for claim in others if not claim.statement.verdict.is_denied]
            others += [
                claim
                for claim in self.claims
                if any(
                    claim.sentence is other.sentence and claim.statement.said == other.statement.said
                    for other in others
                )
            ]
            is_single = claims and all(
                claim.statement.rule and len(list(criteria(claim.statement.rule))) == 1 for claim in claims
            )
            claims = (
                [claim for claim in self.claims if claim in claims or claim in others]
                if is_single or not claims
                else claims
            )
        if claims and (by_group := self._by_group(claims)):
            return by_group
        if not claims:
            negative = self._from_the_negative()
            for claim in self.claims:
                if negative and not (claim.statement.verdict.is_denied or claim in self.resolver.claims):
                    negative = self._amended(negative, claim)
            return negative
        first = claims[0]
        if re.search(r"\b(?:also|as well|in addition)\b", first.statement.words) and NECESSARY.search(
            first.statement.words
        ):
            earlier = [other for other in self.note.sentences[: first.sentence.place + 1] if has_limit(other.tokens)]
            if sum(token.kind == "limit" for other in earlier for token in other.tokens) > sum(
                token.kind == "limit" for token in first.statement.stated
            ) and not re.search(r"\b(?:and|but)\b", first.statement.words):
                raise Refusal("it adds to a criterion that was not understood", first.sentence)

        rules = [self._resolved(claim) for claim in claims]
        is_premise = re.match(r"where|when|if|once|the \w+ must be \w+$", first.statement.words)
        if len(claims) > 1 and not first.statement.has_criteria and is_premise:
            # "Where there is no laboratory, the diagnosis can be made at the bedside" only sets the scene.
            premise, claims, rules = taken_for_granted(rules[0]), claims[1:], rules[1:]
            rules[0], first = for_group(premise, rules[0]), claims[0]
        # "Any of these" cannot loosen a sentence that itself demands all of its criteria.
        is_settled = len(claims) == 1 and _DEMANDS.search(first.statement.words) and type(rules[0]) is And
        rule = (self._with_count(counts[0], rules) if counts and not is_settled else None) or self._combined(
            claims, rules
        )
        if self._is_the_opposite(claims[0]):
            return for_each_limit(rule, negate)
        if len(claims) == 1 and not counts:
            rule = self._as_alternatives(rule, claims[0])
        self._check_side(claims[0])
        for claim in self.claims:
            is_used = claim in defining or claim in self.resolver.claims
            if claim.statement.verdict.is_denied or not is_used:
                rule = self._amended(rule, claim)
        return rule

    def _by_group(self, claims: list[Claim]) -> Rule | None:
        """One limit and its rivals for other patients, where some of these are worded too freely to be claims."""
        first = next((claim for claim in claims if has_limit(claim.statement.stated)), claims[0])
        measures = [term for term in terms_of(first.statement.rule or EVERYONE, Measure) if term.name != "age"]
        if len(measures) != 1 or len(measures[0].bounds.ends) != 1 or measures[0].bounds.is_bare or self.note.listings:
            return None
        measure = measures[0]
        known = [
            *key_words(measure.name),
            *key_words(words_of(first.statement.said)),
            *key_words(" ".join(self.topic.names)),
        ]
        limits = {
            sentence: limits_for_groups(sentence.tokens, measure, self.note.parser.groups, known)
            for sentence in self.note.sentences
            if not sentence.is_aside and 0 <= sentence.place - first.sentence.place < 4
        }
        limits = {sentence: rules for sentence, rules in limits.items() if rules}
        others = [
            claim
            for claim in self.claims
            if claim.sentence in limits and has(claim.statement.stated, "limit", "number")
        ]
        is_read = all(
            claim in claims and claim.statement.rule and has(claim.statement.stated, "limit") for claim in others
        )
        if is_read or any(claim is not first and claim.sentence not in limits for claim in claims):
            return None
        if self._is_the_opposite(first):
            return None
        rules = [] if first.sentence in limits else [self._resolved(first)]
        rules += [rule for own in limits.values() for rule in own]
        self.resolver.claims += [claim for claim in self.note.claims if claim.sentence in limits]
        self.resolver.used += limits
        rule = reduce(_with_case, rules)
        for claim in self.claims:
            rule = rule if claim in self.resolver.claims else self._amended(rule, claim)
        return rule

    def _check_side(self, claim: Claim) -> None:
        """Refuse if the limit's own sentence does not name the condition, and the next names it for someone else."""
        verdict = claim.statement.verdict
        if verdict.role not in ("other", "reads") or not has_limit(claim.statement.stated):
            return
        for sentence in self.note.sentences[claim.sentence.place + 1 : claim.sentence.place + 2]:
            subject, _, predicate = sentence.words.partition(" are " if " are " in sentence.words else " is ")
            is_for_others = re.search(r"\b(?:not|never|fail\w*|below|above|less|more|short|others?|miss\w*)\b", subject)
            if is_for_others and self.topic.share(predicate) > verdict.share and not has_limit(sentence.tokens):
                raise Refusal("it is not clear on which side of the limit the condition lies", sentence)

    def _as_alternatives(self, rule: Rule, claim: Claim) -> Rule:
        """In "Each is enough: A; B; and C", the "and" only closes a list."""
        before = [sentence for sentence in self.note.sentences if claim.sentence.place - sentence.place in (0, 1)]
        stated = claim.statement.stated
        is_listed = has(stated, "semicolon", "colon") and not has(stated, "rule", "or", "plus", "unless", "provided")
        is_enough = any(
            _EACH_IS_ENOUGH.search(sentence.words) and not says_not_enough(sentence.words) for sentence in before
        )
        return join("or", rule.terms) if type(rule) is And and is_listed and is_enough else rule

    def _is_the_opposite(self, claim: Claim, *, is_denied: bool = False) -> bool:
        """ "Tissue is released above 2200. Corneas that fall short are unsuitable": the title names the other side."""
        said = () if is_denied else key_words(words_of(claim.statement.said))
        if (claim.statement.verdict.share == 1 and not is_denied) or any(
            token.bounds and token.bounds.points_to for token in claim.statement.stated
        ):
            return False
        for sentence in self.note.sentences[claim.sentence.place : claim.sentence.place + 3]:
            for clause in re.split(r"; |, (?:and|but) " if sentence is claim.sentence else "; ", sentence.words):
                cue = None if re.search(r"\d", clause) else other_side_in(clause)
                verdict = clause.replace(cue[0], "") if cue else ""
                is_new = (is_denied and re.search(r"\bha(?:s|ve) the condition\b", verdict)) or any(
                    self.topic.has_word(word) and not any(same_stem(word, own) for own in said)
                    for word in key_words(verdict)
                )
                is_closer = (
                    self.topic.share(verdict) >= claim.statement.verdict.share
                    or claim.statement.verdict.role == "other"
                    or is_denied
                )
                if is_new and is_closer and not re.search(r"\b(?:not|no|never)\b", verdict.rpartition(" is ")[2]):
                    self.resolver.used.append(sentence)
                    return True
        return False

    def _counts_statements(self, claim: Claim) -> bool:
        rule = claim.statement.rule
        return isinstance(rule, Reference) and self.resolver.listing_of(rule, claim.sentence) is None

    def _with_count(self, claim: Claim, rules: list[Rule]) -> Rule | None:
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
        self.resolver.used.append(claim.sentence)
        try:
            return counted(reference, rules)
        except Unexplained as error:
            raise Refusal(str(error), claim.sentence) from None

    def _combined(self, claims: list[Claim], rules: list[Rule]) -> Rule:
        rule, first = rules[0], claims[0].statement
        if len(claims) > 2 and _ENTRY.search(first.words):  # it holds for each of the routes after it
            return _added("and", rule, self._combined(claims[1:], rules[1:]))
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
                and claim.statement.form == "concludes"
            )
            if claim.statement.form == "if" and adds_to_earlier(claim) and not is_alternative:
                rule = _added("and", rule, further)
                continue
            is_shared = self._shares_quantity(rule, further)
            further = self._with_same_names(rule, further)
            if (
                first.setting
                and not first.setting.startswith(("that ", "this "))
                and is_shared
                and _EVERYONE_ELSE.search(claim.sentence.words)
                and not isinstance(rule, Case | Cases)
            ):
                rule = _with_case(Case((Fact(first.setting), rule)), further)
            elif words.startswith("otherwise") and not first.group and has_limit(claim.statement.stated):
                rule = _added("or", rule, further)
            elif setting and is_shared and not is_alternative and not isinstance(further, Case | Cases):
                is_grouped = isinstance(rule, Case | Cases) or not first.setting
                rule = _with_case(
                    rule if is_grouped else Case((Fact(first.setting), rule)), Case((Fact(setting), further))
                )
            elif (
                isinstance(further, Case | Cases)
                and (is_shared or isinstance(rule, Case | Cases))
                and not is_alternative
            ) or (is_shared and isinstance(rule, Case | Cases) and _EVERYONE_ELSE.search(words)):
                rule = _with_case(rule, further)
            elif (
                (isinstance(further, Not) or _IN_EVERY_CASE.match(claim.sentence.words)) and NECESSARY.search(words)
            ) or (_ENTRY.search(first.words) and claim is claims[1] and not is_alternative):
                rule = _added("and", rule, further)
            elif (
                not is_alternative
                and claim is claims[1]
                and not first.has_criteria
                and (first.is_bare or NECESSARY.search(first.words))
            ):
                rule = _added("and", rule, further)  # "A is essential. Given that, B or C confirms it."
            elif (
                not is_alternative
                and NECESSARY.search(first.words)
                and re.search(r"\bthen\b", words_of(claim.statement.said))
            ):
                rule = _added("and", rule, further)  # "A must be shown first. It is then confirmed by B."
            elif is_alternative or any(map(_ROUTES.search, self.prose)):
                rule = _added("or", rule, further)
            elif (NECESSARY.search(words) and not re.search(r"\bno\b", words_of(claim.statement.said))) or (
                claim.is_implied and _DEMANDS.search(words)
            ):
                rule = _added("and", rule, further)
            elif ALTERNATIVE.search(words) or self._each_suffices(claims[0], claim, is_shared):
                rule = _added("or", rule, further)
            elif not is_shared and (connective := connective_in(self.note.sentences)):
                rule = _added(connective, rule, further)
            else:
                raise Refusal("it is not clear how this combines with the other criteria", claim.sentence)
        return rule

    @staticmethod
    def _each_suffices(first: Claim, second: Claim, is_shared: bool) -> bool:
        """Two sentences of the form "Refer if…" or "A confirms it" are two ways to the same verdict."""
        statements = (first.statement, second.statement)
        if all(ACTION.search(words_of(statement.said)) for statement in statements):
            return True
        return not is_shared and all(statement.form in ("if", "concludes") for statement in statements)

    def _with_same_names(self, rule: Rule, further: Rule) -> Rule:
        """Read "an increment" as the "heart rate increment" of the sentence before."""

        def in_full(term: Rule) -> Rule:
            if not isinstance(term, Measure) or (" " in term.name and not isinstance(further, Case)):
                return term
            alike = (own for own in terms_of(rule, Measure) if own.bounds.unit == term.bounds.unit)
            names = {own.name for own in alike if self.note.glossary.is_same(own.name, term.name)}
            return replace(term, name=max(*names, term.name, key=len)) if len(names) == 1 else term

        return map_criteria(further, in_full)

    def _shares_quantity(self, first: Rule, second: Rule) -> bool:
        ours, theirs = ([term for term in terms_of(rule, Measure) if term.name != "age"] for rule in (first, second))
        return any(
            self.note.glossary.is_same(our.name, their.name)
            or (our.bounds.unit == their.bounds.unit and not (our.name and their.name))
            for our in ours
            for their in theirs
        )

    def _from_the_negative(self) -> Rule | None:
        """A note that only says what is normal makes everything else positive."""
        named = [
            claim for claim in self.note.claims if claim.statement.verdict.share == 1 and not claim.sentence.is_aside
        ]
        compared = [claim for claim in self.claims if has_limit(claim.statement.stated)] or named
        compared = [claim for claim in compared if claim.statement.form != "plain"]
        compared = compared or [
            claim
            for claim in self.note.claims
            if claim.statement.words.count(" unless ") and not claim.sentence.is_aside
        ]
        compared = [
            claim for claim in compared if has_limit(claim.statement.stated) and claim.statement.verdict.role != "other"
        ]
        excepting = [
            claim
            for claim in self.note.claims
            if re.search(r"\b(?:unless|except)\b", claim.sentence.words) and claim.statement.verdict.is_denied
        ]
        if (
            len(excepting) == 1
            and excepting[0].statement.group
            and excepting[0].statement.has_criteria
            and compared in ([], excepting)
        ):
            # "Patients with A can go home, except those with B"
            group, excepting[0].statement.group = excepting[0].statement.group, None
            return join("and", [map_criteria(group, _as_found), negate(self._resolved(excepting[0]))])
        if (
            len(compared) == 1
            and compared[0].statement.verdict.is_denied
            and self._is_the_opposite(compared[0], is_denied=True)
        ):
            return for_each_limit(self._resolved(compared[0]), negate)
        if not compared or not all(claim.statement.verdict.is_denied for claim in compared):
            return None
        if any(has_limit(claim.statement.said) or says_not_enough(claim.statement.words) for claim in compared):
            return None
        rules = [self._resolved(claim) for claim in compared]
        rule = rules[0] if len(rules) == 1 else Cases(tuple(rules))
        measures = [term for term in terms_of(rule, Measure) if term.name != "age"]
        if len({term.name for term in measures}) != 1 or (
            len(rules) > 1 and not all(isinstance(r, Case) for r in rules)
        ):
            return None
        # Which end of a normal range matters, only the title or a further sentence can say.
        is_two_sided = self.topic.has_word("abnormal") or any(
            re.search(r"\b(?:both|either)\b", words) for words in self.prose
        )
        return (
            for_each_limit(rule, negate)
            if is_two_sided or all(len(term.bounds.ends) == 1 for term in measures)
            else None
        )

    def _amended(self, rule: Rule, claim: Claim) -> Rule:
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
        if statement.form == "concludes" and _PUTS_OUT.search(words_of(statement.said)):
            return _added("and", rule, negate(self._resolved(claim)))
        if verdict.is_denied and (is_of_it or verdict.role in ("names", "diagnoses", "acts")):
            return self._with_exclusion(rule, claim)
        is_count = re.match(r"(?:if |when )?(?:any|either|one|neither|fewer)\b", statement.words) and not has_limit(
            statement.stated
        )
        if statement.rule is None or verdict.is_denied or (is_count and not self.note.listings):
            return rule
        if _POINTS_ELSEWHERE.search(words_of(statement.said)) and not self._only_restates(rule, statement.rule):
            if statement.has_criteria and not any(terms_of(statement.rule, Reference)):
                raise Refusal("it seems to exclude the diagnosis, and is not understood", claim.sentence)
            return self._with_exclusion(rule, claim)
        if _EVERYONE_ELSE.search(statement.words) and isinstance(rule, Case | Cases):
            return _with_case(rule, self._resolved(claim)) if self._shares_quantity(rule, statement.rule) else rule
        is_case = statement.setting or isinstance(for_group(statement.group, statement.rule), Case | Cases)
        is_limit = verdict.role != "other" or not statement.said or _OTHER_LIMIT.search(statement.words)
        is_said_alike = any(
            words_of(other.statement.said[-2:]) == words_of(statement.said[-2:]) for other in self.resolver.claims
        )
        is_alike = _sides(statement.rule) <= _sides(rule) or verdict.role != "other"
        if is_case and is_alike and (is_limit or is_said_alike) and self._shares_quantity(rule, statement.rule):
            further = self._with_same_names(rule, self._resolved(claim))
            return _with_case(
                rule, further if isinstance(further, Case | Cases) else Case((Fact(statement.setting), further))
            )
        return rule

    def _with_exclusion(self, rule: Rule, claim: Claim) -> Rule:
        statement, said = claim.statement, words_of(claim.statement.said)
        is_firm = (
            statement.form in ("if", "label")
            or (statement.has_criteria and statement.verdict.role != "diagnoses")
            or _RESTRICTS.search(said)
            or self._names_new_patients(claim)
            or _POINTS_ELSEWHERE.search(said)
        )
        is_of_a_term = (term := re.search(r"\bcount as (.+)", said)) and not self.topic.share(term[1])
        if not is_firm or is_of_a_term or (statement.rule and self._only_restates(rule, statement.rule)):
            return rule
        if said.endswith(("until", "before")) or words_of(statement.stated[:1]) in (
            "until",
            "before",
        ):  # it says when to apply the criteria
            return _added("and", rule, self._resolved(claim)) if has_limit(statement.stated) else rule
        further = self._resolved(claim)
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
        return rule if self._only_restates(rule, further) else _added("and", rule, negate(further))

    def _names_new_patients(self, claim: Claim) -> bool:
        """Whether a denial is of people or circumstances that the definition has not spoken of."""
        statement = claim.statement
        is_of_people = person_at(statement.stated) is not None or words_of(statement.said[-1:]) in ("during", "in")
        is_of_people = is_of_people or (is_command(statement.said) and ACTION.search(words_of(statement.said)))
        return bool(is_of_people) and claim.sentence.place > self.resolver.claims[0].sentence.place

    def _only_restates(self, rule: Rule, denial: Rule) -> bool:
        """Whether a denial speaks only of the far side of the rule's own limits."""
        terms = list(criteria(denial))
        if all(isinstance(term, Reference) and not term.name.startswith("#") for term in terms):
            return (
                not self.note.listings
                or any(getattr(term, "count", 1) not in (None, 1) for term in terms)
                or all(listing.sentence in self.resolver.used for listing in self.note.listings)
            )
        is_score = all(
            isinstance(term, Measure) and (term.bounds.unit or "point").startswith("point") for term in terms
        )
        names = [term.name for term in criteria(rule)]
        is_known = all(any(self.note.glossary.is_same(term.name, name) for name in names) for term in terms)
        return is_known or (is_score and bool(self.note.awards))

    def _account_for_the_rest(self, found: Definition, graded: list[Claim]) -> None:
        """Add the facts that a remark requires, and refuse if anything else seems to restrict the diagnosis."""
        for sentence in self.note.sentences if found.rule else ():
            whom = None if sentence in self.resolver.used or sentence.is_aside else after(sentence.tokens, _IS_FOR)
            if found.rule and whom and (group := taken_for_granted(self.note.parser.groups.read(whom))):
                found.rule = for_group(group, found.rule)
                self.resolver.used.append(sentence)

        used = {sentence.place for sentence in self.resolver.used} | {claim.sentence.place for claim in graded}
        if found.rule:
            check_leftovers(
                self.note,
                found.rule,
                self.resolver.claims,
                [*self.resolver.used, *(claim.sentence for claim in graded)],
            )
            _check_is_sound(found.rule, self.resolver.claims[0].sentence)
        if found.grades:
            check_no_class_is_left(self.note, And(tuple(grade.rule for grade in found.grades)), graded)
        elif (
            self.topic.is_graded
            and found.rule
            and len(self.selection.compared) > len(self.resolver.claims)
            and _HAS_CLASSES.search(" ".join(self.topic.names))
        ):
            raise Refusal("its classes were not understood", self.resolver.claims[0].sentence)
        found.unused = [
            claim
            for claim in self.note.claims
            if claim.sentence.place not in used and has_limit(claim.statement.stated) and not claim.is_implied
        ]

    def _check_nothing_is_defined(self) -> None:
        unread = [claim.sentence for claim in self.claims if claim.statement.rule is None]
        for sentence in [*unread, *self.note.remarks]:
            is_aside = sentence.is_aside or self.topic.is_aside(sentence.words)
            if has_limit(sentence.tokens) and self.topic.share(sentence.words) == 1 and not is_aside:
                raise Refusal("it seems to state the criteria, and is not understood", sentence)


def _added(connective: str, rule: Rule, further: Rule) -> Rule:
    """Join a further criterion to a rule, within the group that the note is for."""
    if isinstance(rule, Case):
        group, body = rule.terms
        if isinstance(further, Case) and further.terms[0] == group:
            further = further.terms[1]
        if connective == "and" or all(isinstance(term, Assumed) for term in criteria(group)):
            return Case((group, join(connective, [body, further])))
    return join(connective, [rule, further])


def _with_case(rule: Rule, further: Rule) -> Rule:
    return Cases(
        tuple(member for part in (rule, further) for member in (part.terms if isinstance(part, Cases) else (part,)))
    )


def _with_causes_named(rule: Rule | None) -> Rule | None:
    """ "No other cause" asks nothing more of a patient where the note goes on to name the causes."""
    body = rule.terms[1] if isinstance(rule, Case) else rule
    denied = [term.term for term in subterms(body) if isinstance(term, Not)] if isinstance(body, And) else []
    vague = [term for term in denied if type(term) is Fact and is_another_cause(term.name)]
    if rule is None or len(vague) == len(denied):
        return rule
    return map_criteria(rule, lambda term: Assumed(term.name, holds=False) if term in vague else term)


def _check_is_sound(rule: Rule, sentence: Sentence) -> None:
    """No note demands two limits on one side of one value, so a rule that does so was misread."""
    if (
        isinstance(rule, Not)
        and isinstance(rule.term, AtLeast)
        and not re.search(r"most|fewer|less|no more", sentence.words)
    ):
        raise Refusal("it is not clear what is denied", sentence)
    terms = [term.terms[1] if isinstance(term, Case) else term for term in rule.terms] if type(rule) is And else []
    sides = [
        (term.name, term.how, term.bounds.ends[0][0][:1])
        for term in terms
        if isinstance(term, Measure) and len(term.bounds.ends) == 1
    ]
    if len(set(sides)) < len(sides):
        raise Refusal("it is not clear which of its limits holds for whom", sentence)


def _as_found(term: Rule) -> Rule:
    return Fact(term.name) if isinstance(term, Assumed) else term


def _sides(rule: Rule) -> set[str]:
    """Whether its limits are upper or lower ones."""
    return {operator[0] for term in terms_of(rule, Measure) for operator, _ in term.bounds.ends if operator}
