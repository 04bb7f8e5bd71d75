"""Which claims of a note are about its condition: those that define it, and those that grade it."""

import re
from dataclasses import replace

from dxgraph.core.rules import And, Choice, Fact, criteria
from dxgraph.graph.planning.grammar.clauses import ECHO
from dxgraph.graph.planning.grammar.drafts import EVERYONE, Assumed, Case, Cases, Measure, Reference, terms_of
from dxgraph.graph.planning.grammar.findings import is_prose, is_work
from dxgraph.graph.planning.grammar.groups import PERSON, person_at
from dxgraph.graph.planning.grammar.note import Claim, Note
from dxgraph.graph.planning.grammar.ranking import (
    FIRM,
    HEDGED,
    ONLY,
    USUALLY,
    has_substance,
    is_count,
    is_total,
    rank_of,
)
from dxgraph.graph.planning.grammar.statements import Statement
from dxgraph.graph.planning.grammar.tokens import VERBS, after, find, has, has_limit, is_command, text_of, words_of
from dxgraph.graph.planning.grammar.verdicts import ACTION, GRADE, Verdict, says_not_enough
from dxgraph.graph.planning.grammar.vocabulary import CRITERIA_NOUNS
from dxgraph.graph.planning.words import any_of, key_words

LOWEST_RANK = 2

# These make a sentence one more way to the diagnosis, whatever its verdict is called. The weaker cues only say how
# two sentences about the diagnosis combine.
SURELY_ALTERNATIVE = re.compile(
    r"\balternativ(?:ely|e\b(?! (?:diagnos|cause|explanation)))|"
    r"\b(?:failing that|(?:if|when) (?:that|this|it) (?:is not|fails)|^in the (?:remainder|rest)|without that|"
    r"in its absence|equivalent|just as|in (?:its )?place|in its own right|(?:accepted|used) instead|"
    r"(?:is|are) (?:also |\w+ly |likewise |each |itself |reason )?(?:enough|sufficient)|suffices|(?:settles|"
    r"clinches) (?:it|"
    r"the (?:matter|"
    r"diagnosis))|"
    r"^separately, any|will (?:also )?do|also (?:counts?|qualif\w+|meets?)|"
    r"(?:second|third|other|another) (?:route|way)|same (?:applies|goes)|(?:has|have|carries|do|does) the same)\b|"
    r"^(?:as|so)(?: too)? (?:is|are|does|do)\b|^or\b"
)
ALTERNATIVE = any_of(
    r"also|too|as well|equally|likewise|another|second|third|otherwise|instead|either|on its own|by itself|alone|"
    r"even|regardless|irrespective|whatever|still"
)
NECESSARY = re.compile(
    r"^(?:plus|together with)\b|\b(?:must|there should|should also (?:be present|have|show)|in addition|additionally|"
    r"beyond th(?:at|is)(?=,)|"
    r"on top of th(?:at|is)|"
    r"only (?:if|when|in|be|once|after)|(?:also|further) (?:be )?(?:requir|need)\w+|"
    r"(?:neither|no) .* (?:may|can) be (?:present|found)|finally|completes|requires?|has to|have to|"
    r"(?<!no )(?<!may )needs? to|"
    r"(?:is|are) (?:always |then |also )?(?:required|needed|necessary|mandatory|essential|obligatory|"
    r"compulsory|indispensable))\b"
)
ADDS = any_of(
    r"alongside this|be (?:accompanied|joined|backed|supported) by|in addition|additionally|must also|"
    r"also (?:be )?(?:requir|need)\w+|as well(?! as)|^finally|^plus|^together with|^on top of th(?:is|at)"
)
_SUFFICES = any_of(r"(?:also )?(?:confirms|establishes|mandates|warrants|proves|clinches|is (?:\w+ )?diagnostic)")
_IS_ENOUGH = re.compile(
    r"^(?:is|are) (?:each |reason )?(?:enough|sufficient)(?: on (?:its|their) own| by itself| to \w+)?$"
)
_MORE_THAN_ONE = re.compile(
    r"^there (?:is|are) (?:more than one|several) |(?:to|into|in) more than one (?:group|category|row)\b"
)
_BACKGROUND = re.compile(
    r"\brisk (?:is (?:greater|higher|highest|increased)|rises|increases) (?:with|in)\b|\bscreen (?:all |"
    r"every )?\w+ (?:between|aged|over|under)\b"
)
_PATIENT_MUST = re.compile(rf"\b{PERSON.pattern} (?:must|has to) (?:first )?(?:be|have)\b")
_TAKES_UP = any_of(
    r"complete[sd]|beyond th(?:at|is)|also|then|in addition|as well|too|given|plus|further|if so|with (?:it|this)"
)
_THE_WHOLE_LIST = re.compile(r"(?:full|complete|whole) (?:\w+ )?(?:list|set|table|profile|picture)")
_MANDATORY = any_of(r"mandatory|essential|obligatory|requires?|required|entry|prerequisite|must")
_POINTS_TO_A_LIST = re.compile(r"\b(?:of (?:these|them|those|the)|following|below|above|table|listed)\b|…")
_RANGE_OF_A_SCORE = re.compile(r"\b(?:maximum|highest possible|(?:runs?|rang\w+|goes|scale|scored) (?:of |from )?0\b)")
_HOW_TO_COUNT = re.compile(
    r"^(?:none|neither) (?:can|may) (?!be (?:present|found|seen|met))|"
    r"\bcounts? (?:only |just )?(?:once|as (?:only |just )?(?:one|a single))\b"
)


def _is_case(claim: Claim) -> bool:
    statement = claim.statement
    is_grouped = any(isinstance(term, Choice) for term in criteria(statement.rule or EVERYONE))
    return bool(statement.setting or statement.group or is_grouped or isinstance(statement.rule, Case | Cases))


def _shares_verdict(claim: Claim, other: Claim) -> bool:
    """Whether two claims share one verdict: "A is X. So is B", "X is advised if A. It is also advised for B"."""
    first, second = sorted((claim, other), key=lambda own: own.sentence.place)
    if second.sentence.place - first.sentence.place > 1 or not (first.statement.said and second.statement.said):
        return False
    if first.statement.said == second.statement.said:
        return first.sentence is second.sentence or after(second.sentence.tokens, ECHO) is not None
    again = re.match(r"(?:it|this|they) \w+ also (?:be )?(\w+)", words_of(second.statement.said))
    return again is not None and again[1] in words_of(first.statement.said).split()


def _with_echoes(chosen: list[Claim], able: list[Claim]) -> list[Claim]:
    kept = list(chosen)
    for claim in [*able, *reversed(able)]:
        if any(_shares_verdict(claim, other) for other in kept):
            kept.append(claim)
    return [claim for claim in able if claim in kept]


def adds_to_earlier(claim: Claim) -> bool:
    """Say whether a claim's condition is one more: "…when there is also B", "…only if B is low too"."""
    return bool(
        re.search(r"\b(?:also|too(?! \w)|as well(?! as)|in addition(?! to))\b", words_of(claim.statement.stated))
    )


def _repeats_the_order(statement: Statement, first: Statement) -> bool:
    """Whether a second order gives the first to more patients: "Scan if A. Scan, too, anyone with B"."""
    words = [
        token.word for token in statement.said if token.kind in ("word", "verb") and token.word not in ("too", "also")
    ]
    is_for_whom = statement.form == "if" or person_at(statement.stated) is not None
    return is_command(first.said) and words == [first.said[0].word] and is_for_whom and not statement.verdict.is_denied


def _is_merely_needed(claim: Claim) -> bool:
    """Whether it does not say what for: "Rehydration is essential" reads as "Fever is essential" does."""
    statement = claim.statement
    return type(statement.rule) is Fact and bool(
        re.fullmatch(r"(?:is|are) (?:essential|vital)", words_of(statement.said))
    )


def _spells_out(claim: Claim, definition: Claim) -> bool:
    """Whether a claim's subject is a term of an earlier definition, as after "X is a rash plus inflammation"."""
    said, own = claim.statement.said, definition.statement
    subject = key_words(text_of(said[: find(said, *VERBS) or 0]))
    is_earlier = own.verdict.role in ("names", "diagnoses") and definition.sentence.place < claim.sentence.place
    terms = [key_words(term.name) for term in criteria(own.rule or EVERYONE) if type(term) is Fact]
    return (
        is_earlier
        and claim.statement.verdict.role != "names"
        and subject in terms
        and has_limit(claim.statement.stated)
    )


def _is_demanded(statement: Statement) -> bool:
    said = words_of(statement.said)
    return bool(_MANDATORY.search(said)) and (statement.form == "defines" or "criteri" in said)


def _is_prose(claim: Claim) -> bool:
    """Whether what was taken for its findings is a scrap of a sentence."""
    return any(type(term) is Fact and is_prose(term.name) for term in criteria(claim.statement.rule or EVERYONE))


def is_relevant(claim: Claim) -> bool:
    """Say whether a claim may bear on the condition, and is neither an aside nor a mere "A is not enough"."""
    statement = claim.statement
    has_own_limit = has_limit(statement.stated) and not statement.verdict.is_denied
    words = text_of(statement.said[: find(statement.said, "comma", "plus")]) if has_own_limit else statement.words
    is_barred = statement.verdict.is_denied and is_command(statement.said) and has(statement.stated, "rule")
    return not (claim.sentence.is_aside or (statement.verdict.is_aside and not is_barred) or says_not_enough(words))


class Selection:
    """Sorts a note's claims. `claims` are those that may bear on the condition."""

    def __init__(self, note: Note) -> None:
        self.note, self.topic = note, note.topic
        self._pointers = [
            token.bounds.points_to
            for claim in note.claims
            for token in claim.statement.stated
            if token.bounds and token.bounds.points_to and not claim.statement.verdict.is_denied
        ]
        able = [claim for claim in note.claims if self._is_about_criteria(claim)]
        for claim in able[1:]:
            words, verdict = claim.statement.words, claim.statement.verdict
            is_added = ADDS.search(words) and NECESSARY.search(words) and claim.statement.has_criteria
            if (verdict.role == "reads" and not verdict.is_denied and SURELY_ALTERNATIVE.search(words)) or (
                is_added and verdict.role in ("reads", "other")
            ):
                claim.statement.verdict = Verdict("diagnoses")  # "B is an acceptable alternative"
        main = self._main([claim for claim in able if self._may_define(claim)])
        for claim in able if main else ():
            if main and claim.sentence is not main.sentence and _shares_verdict(claim, main):
                claim.statement.verdict = replace(main.statement.verdict, is_aside=False)
        paragraph = main.sentence.paragraph if main and (main.statement.is_bare or is_count(main)) else None
        for claim in able:
            if (
                words_of(claim.statement.said) == "normal"
                and "should" in claim.statement.words
                and claim.sentence.paragraph == paragraph
            ):
                claim.statement.verdict, claim.statement.is_bare = (
                    Verdict("other"),
                    True,
                )  # it demands, as its neighbours do
        self.claims = [claim for claim in able if claim is main or claim.grade or is_relevant(claim)]

    def _is_about_criteria(self, claim: Claim) -> bool:
        """ "The score has eight items" and "It counts only once" state none."""
        statement, stated = claim.statement, claim.statement.stated
        if not statement.has_criteria and re.search(
            r"\bno .* (?:is|are) (?:then )?(?:needed|required|necessary)$", statement.words
        ):
            return False
        if claim.sentence.is_aside or (_HOW_TO_COUNT.search(statement.words) and not has(stated, "limit")):
            return False
        is_announced = (
            has(stated, "number")
            and not has(stated, "limit", "rule")
            and not re.search(r"\b(?:of|any)\b", words_of(stated))
        )
        is_followed = any(
            is_count(other) and other.sentence is claim.sentence for other in self.note.claims if other is not claim
        )
        is_announced = is_announced and (
            statement.verdict.role == "other" or (is_followed and statement.form == "defines")
        )
        if is_count(claim) and is_announced and "one" not in words_of(stated):
            return False  # "Three tests are in use"
        if NECESSARY.search(statement.words) and type(statement.rule) in (Fact, Assumed) and is_work(words_of(stated)):
            return False  # "An ECG is essential" asks for a test, and for no result
        if type(statement.rule) is Fact and _THE_WHOLE_LIST.fullmatch(statement.rule.name):
            return False
        is_background = _BACKGROUND.search(statement.words) and not self.topic.has_word("risk")
        if is_background or _MORE_THAN_ONE.search(statement.words):
            return False
        if not self.note.awards or claim.grade:
            return True
        limits = [token for token in stated if token.kind == "limit"]
        if _RANGE_OF_A_SCORE.search(statement.words):
            return bool(limits) and not (len(limits) == 1 and re.match(r"(?:from )?0\b|a maximum", limits[0].word))
        if re.search(rf"\b(?:sum|total) of (?:the )?\w+ (?:{CRITERIA_NOUNS})\b", statement.words) and not limits:
            return False
        is_compared = has_limit(stated) or re.search(r"\b(?:score|total) of\b", words_of(stated))
        return bool(is_compared) or not (has(stated, "number") or isinstance(statement.rule, Reference))

    def _may_define(self, claim: Claim) -> bool:
        statement, verdict = claim.statement, claim.statement.verdict
        is_weak = verdict.reading in ("borderline", "suspect") and not self.topic.share(verdict.reading)
        is_only = all(
            other.statement.verdict.reading == "suspect" for other in self.note.compared if is_relevant(other)
        )
        is_weak = is_weak and not (
            verdict.reading == "suspect" and is_only and (verdict.role != "reads" or type(statement.rule) is And)
        )
        measures = [term for term in terms_of(statement.rule or EVERYONE, Measure) if term.name != "age"]
        is_source = [
            term.bounds.is_bare or (len(term.bounds.ends) == 2 and "outside" in self._pointers) for term in measures
        ]
        if self._pointers and is_source and all(is_source):
            return False  # "The limit is 140" only gives the number for "above the limit"
        refers_back = r"\b(?:that (?:high|low|far|mark)|this level|(?:not|never) (?:reached|met|exceeded|achieved))\b"
        if not statement.has_criteria and re.search(refers_back, statement.words):
            return False
        if getattr(statement.rule, "count", None) == "none" and not has(statement.stated, "rule"):
            return False
        if _is_prose(claim) and not (
            has_limit(statement.stated) or any(terms_of(statement.rule or EVERYONE, Reference))
        ):
            return False
        if re.match(r"think|consider|suspect|bear", statement.words) and not has_limit(statement.stated):
            return False
        if not has_limit(statement.stated) and says_not_enough(statement.words):
            return False
        is_own_grade = (
            (claim.grade and self.topic.share(claim.grade) > 0)
            or (
                statement.form == "if"
                and has(statement.stated, "rule")
                and not self.topic.is_graded
                and not claim.grade
            )
            or (
                not (claim.grade or self.topic.is_graded)
                and not GRADE.search(words_of(statement.said))
                and f"({verdict.grade})" in text_of(statement.said)
            )
        )
        return not (verdict.is_denied or is_weak or (verdict.grade and not is_own_grade))

    def _main(self, claims: list[Claim]) -> Claim | None:
        """Return the claim that is most likely the definition. Its words need not be known: its place and form tell."""
        if self.topic.is_mentioned_only:
            claims = [claim for claim in claims if claim.statement.verdict.role == "names" and is_relevant(claim)]
        claims = [claim for claim in claims if not any(_spells_out(claim, other) for other in claims)]
        first = next((claim for claim in self.note.claims if has_substance(self.note, claim)), None)
        ranked = [
            (rank_of(self.note, claim) + 1.5 * (claim is first and not claim.statement.verdict.is_aside), claim)
            for claim in claims
        ]
        rank, main = max(ranked, key=lambda pair: pair[0], default=(0, None))
        if main is None or rank < LOWEST_RANK:
            return None
        readings = [claim for claim in claims if claim.statement.verdict.role == "reads" and is_relevant(claim)]
        readings = [claim for claim in readings if claim.statement.has_criteria and not _is_case(claim)]
        # Several limits that are each called abnormal are evidence for a weighted vote.
        is_graded = main.statement.verdict.role == "acts" and any(claim.sentence is main.sentence for claim in readings)
        if is_graded:  # "Above 5 is abnormal, and above 8 needs referral"
            return readings[0]
        is_vote = len(readings) > 1 and main.statement.verdict.role in ("reads", "other")
        return None if is_vote and not any(map(is_count, claims)) else main

    def defining(self) -> list[Claim]:
        """Return the claims that state the condition itself: the main one, and those that go with it."""
        able = [claim for claim in self.claims if self._may_define(claim)]
        if (main := self._main(able)) is None:
            return []
        chosen = [claim for claim in able if claim is main or self._goes_with(claim, main)]
        chosen = _with_echoes(chosen, able)
        first = next((claim for claim in chosen if has_substance(self.note, claim)), main)
        words = first.statement.words
        earlier = [claim for claim in able[: able.index(first)] if not is_count(claim)]
        is_narrowed = re.match(r"it .*\bonly\b", words) and earlier and earlier[-1].statement.form == "if"
        is_further = re.search(r"\b(?:also|too|still|equally|likewise)\b", words_of(first.statement.said)) or re.match(
            r"even |.* qualifies earlier", words
        )
        is_one_more = first.statement.form == "if" and adds_to_earlier(first)
        is_one_more = is_one_more and any(claim.sentence.paragraph == first.sentence.paragraph for claim in earlier)
        if (
            SURELY_ALTERNATIVE.search(words) or ADDS.search(words) or is_narrowed or is_further or is_one_more
        ):  # so something before it is meant
            is_added = ADDS.search(words) or is_one_more
            earlier = [] if is_count(first) and not is_further and not re.match("plus|together", words) else earlier
            likely = [
                claim
                for claim in earlier
                if has_substance(self.note, claim)
                or (claim.statement.rule and _MANDATORY.search(claim.statement.words))
                or (claim.statement.rule and claim.statement.verdict.role == "diagnoses" and not is_added)
                or (
                    claim.statement.rule
                    and is_further
                    and (claim.statement.verdict.role == "names" or claim.statement.form == "if")
                )
            ]
            beside = [
                claim for claim in earlier if claim.sentence.place == first.sentence.place - 1 and claim.statement.rule
            ]
            chosen += (likely or (beside if re.match("failing that|alternatively|in the re|even ", words) else []))[-1:]
        elif _is_case(first) and first.statement.verdict.role != "names":
            chosen += [claim for claim in earlier if has_limit(claim.statement.stated)][-1:]
        return _with_echoes(chosen, able)

    def _names_a_relative(self, said: str) -> bool:
        """Whether a verdict is another condition, which shares a word of this one's name."""
        name = re.fullmatch(
            r"(?:is|are) (?:termed|called|known as) (.+)|(?:is|are|ha(?:s|ve)) (?!\w+ed |given)(.+) instead", said
        )
        return name is not None and not self.topic.has_word(name[1] or name[2])

    def _goes_with(self, claim: Claim, main: Claim) -> bool:
        """Whether a claim speaks of the same verdict as the main one."""
        statement, verdict, words = claim.statement, claim.statement.verdict, claim.statement.words
        own, said = main.statement.verdict, words_of(statement.said)
        is_later = self.note.claims.index(claim) > self.note.claims.index(main)
        if (
            any(term.bounds.points_to for term in terms_of(main.statement.rule or EVERYONE, Measure))
            and not is_later
            and has_limit(statement.stated)
        ):
            return _is_case(claim) and verdict.role == "names"  # or else it only gives the number
        if claim.sentence.heading != main.sentence.heading and re.fullmatch(r"(?:do|does|has|have) the same", said):
            return False  # it refers back to its own section
        if is_later and 0 < verdict.share < 1 and self._names_a_relative(said):
            return False
        is_just_before = (
            main.sentence.place - claim.sentence.place == 1 and claim.sentence.paragraph == main.sentence.paragraph
        )
        if is_just_before and statement.rule and _PATIENT_MUST.search(words) and _TAKES_UP.search(main.sentence.words):
            return True
        if _is_merely_needed(claim) and own.role == "names" and not _TAKES_UP.search(main.sentence.words):
            return False
        if is_later and _repeats_the_order(statement, main.statement):
            return True
        if claim.is_implied:
            return main.is_implied and verdict.role == own.role != "reads"
        if is_count(claim) and not has(statement.stated, "rule"):
            is_restated = any(
                other.sentence is claim.sentence and other is not claim
                for other in self.claims
                if other.statement.has_criteria
                and self.claims.index(other) < self.claims.index(claim)
                and (other is not main or self.note.listings)
            )
            if is_restated or getattr(statement.rule, "count", None) == "none":
                return False
            return verdict.role != "other" or bool(_POINTS_TO_A_LIST.search(words)) or statement.form == "plain"
        if self.note.awards and any(map(is_total, statement.stated)):
            return False
        is_linked = (
            SURELY_ALTERNATIVE.search(words) or NECESSARY.search(words) or (is_later and ALTERNATIVE.search(words))
        )
        is_apart = not is_later and claim.sentence.paragraph != main.sentence.paragraph and has_limit(statement.stated)
        if (
            is_apart
            and not verdict.share
            and own.share
            and not (is_linked or main.is_implied or re.search("diagnos|criteri|appl", said))
        ):
            return False
        if 0 < verdict.share < own.share and not (is_linked or ACTION.search(words) or _is_case(claim)):
            return False  # it shares only a word of the name, and is about a relative of the condition
        is_same = verdict.role in ("names", "diagnoses") or (
            verdict.role == own.role and verdict.role in ("acts", "reads")
        )
        is_same = is_same or (bool(said) and said == words_of(main.statement.said)) or said.startswith("it also")
        is_beside = claim.sentence.paragraph == main.sentence.paragraph and not USUALLY.search(words)
        if USUALLY.search(words if statement.form == "plain" else said) or re.search(
            r"\b(?:may|might|could)\b(?! (?:\w+ )?(?:be|have|count|qualify))", said
        ):
            return False
        is_reported = (
            claim.sentence is main.sentence and not is_later and re.match(r"the patient (?:has|shows|reports) ", words)
        )
        if is_reported or (ADDS.search(words) and "there must" in words):
            return True
        if is_later and words.startswith("otherwise") and has_limit(statement.stated) and verdict.role == "other":
            return "must" in words
        goes_on = statement.is_bare and (
            NECESSARY.search(words)
            or ALTERNATIVE.match(words)
            or (is_beside and "should" in words and has_limit(statement.stated))
        )
        if not is_later and re.search(r"\bonly one\b", words) and not is_count(claim):
            return False
        if has_substance(self.note, claim) or (is_later and statement.has_criteria):
            is_lesser = (
                not has_limit(statement.stated)
                and re.search(r"\b(?:only|not|either)\b", words)
                and not is_linked
                and not NECESSARY.search(words)
            )
            return bool((is_same and not is_lesser) or goes_on or SURELY_ALTERNATIVE.search(words))
        if (
            verdict.role == "names"
            and statement.form == "concludes"
            and _SUFFICES.match(said)
            and claim.sentence.paragraph == main.sentence.paragraph
        ):
            return True
        if is_same and statement.rule and statement.form in ("defines", "concludes") and _is_demanded(statement):
            return True  # "The mandatory criterion is A"
        if (
            not is_later
            and not goes_on
            and (
                main.is_implied
                or not is_same
                or not (NECESSARY.search(words) or _IS_ENOUGH.search(said) or statement.form == "if")
            )
        ):
            return False  # it only leads up to the criteria
        is_firm = FIRM.search(said) and not HEDGED.search(said)
        if is_same and is_firm and statement.form == "if" and not main.is_implied:
            return bool(is_later or statement.rule)
        is_told = (is_firm and is_later) or statement.form != "defines" or ONLY.search(words)
        is_read = statement.rule or (is_later and ONLY.search(words))
        is_alternative = (
            (is_later or _IS_ENOUGH.search(said))
            and SURELY_ALTERNATIVE.search(words)
            and not is_command(statement.said)
        )
        is_alternative = is_alternative and not (claim.sentence is main.sentence and words.startswith("any "))
        return bool(is_read and (goes_on or is_alternative or (is_same and is_linked and is_told)))
