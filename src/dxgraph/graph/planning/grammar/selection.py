"""Which claims of a note are about its condition: those that define it, and those that grade it."""

import re

from dxgraph.core.rules import And, AtLeast, Choice, Fact, Not, criteria, subterms
from dxgraph.graph.planning.grammar.drafts import EVERYONE, Case, Cases, Compound, Measure, Reference, terms_of
from dxgraph.graph.planning.grammar.findings import is_prose
from dxgraph.graph.planning.grammar.note import Claim, Note
from dxgraph.graph.planning.grammar.text import any_of, key_words, same_stem
from dxgraph.graph.planning.grammar.tokens import (
    VERBS,
    Token,
    find,
    has,
    has_limit,
    is_command,
    text_of,
    trimmed,
    words_of,
)
from dxgraph.graph.planning.grammar.verdicts import ACTION, GRADE, Verdict, says_not_enough

LOWEST_RANK = 2

# These make a sentence one more way to the diagnosis, whatever its verdict is called. The weaker cues only say how
# two sentences about the diagnosis combine.
SURELY_ALTERNATIVE = re.compile(
    r"\balternativ(?:ely|e\b(?! (?:diagnos|cause|explanation)))|"
    r"\b(?:failing that|(?:if|when) (?:that|this|it) (?:is not|fails)|^in the (?:remainder|rest)|without that|"
    r"in its absence|equivalent|just as|in (?:its )?place|"
    r"(?:is|are) (?:also |equally )?(?:enough|sufficient)|suffices|(?:settles|clinches) (?:it|the (?:matter|"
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
    r"^(?:plus|together with)\b|\b(?:must|there should|in addition|additionally|beyond th(?:at|is)(?=,)|on top of th(?:at|is)|"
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
_MANDATORY = any_of(r"mandatory|essential|obligatory|required|entry|prerequisite|must")
_FIRM = any_of(
    r"diagnos(?:ed|e)|defined|defines|requires?|confirm(?:s|ed)|established|met|fulfilled|satisfied|must|refer|"
    r"(?:is|are) (?:present|positive)|diagnosis (?:\w+ )?(?:is made|be made|stands|holds)|needs|rests|calls for"
)
_POINTS_TO_A_LIST = re.compile(r"\b(?:of (?:these|them|those|the)|following|below|above|table|listed)\b|…")
_ONLY = re.compile(r"\bonly (?:be |if |when |in |once |after )")
_RANGE_OF_A_SCORE = re.compile(r"\b(?:maximum|highest possible|(?:runs?|rang\w+|goes|scale|scored) (?:of |from )?0\b)")
_HOW_TO_COUNT = re.compile(
    r"^(?:none|neither) (?:can|may) (?!be (?:present|found|seen|met))|"
    r"\bcounts? (?:only |just )?(?:once|as (?:only |just )?(?:one|a single))\b"
)
_USUALLY = any_of(
    r"\d+% of (?:people|patients|adults|children|women|men|the population)|often|usually|commonly|typically|sometimes|"
    r"rarely|frequently|generally"
)
_HEDGED = any_of(
    r"your|may(?! be (?:made|diagnosed|called|labell?ed|assumed|used))|might|could|often|usually|sometimes"
)
_AROUND_A_CLASS = any_of(
    r"an?|the|is|are|as|be|to|has|have|class\w+|term\w*|called|labell?ed|said|reported|considered|defined|in"
)


def is_total(token: Token) -> bool:
    """Say whether a token could be the limit of a score."""
    return token.bounds is not None and bool(token.bounds.ends) and (token.bounds.unit or "point").startswith("point")


def _is_case(claim: Claim) -> bool:
    statement = claim.statement
    is_grouped = any(isinstance(term, Choice) for term in criteria(statement.rule or EVERYONE))
    return bool(statement.setting or statement.group or is_grouped or isinstance(statement.rule, Case | Cases))


def is_counted_by(note: Note, claim: Claim) -> bool:
    """Say whether the claim's own sentence or the next says how many of its criteria are needed."""
    return any(_is_count(other) and other.sentence.place - claim.sentence.place in (0, 1) for other in note.claims)


def adds_to_earlier(claim: Claim) -> bool:
    """Say whether a claim's condition is one more: "…when there is also B", "…only if B is low too"."""
    return bool(
        re.search(r"\b(?:also|too(?! \w)|as well(?! as)|in addition(?! to))\b", words_of(claim.statement.stated))
    )


def _is_prose(claim: Claim) -> bool:
    """Whether what was taken for its findings is a scrap of a sentence."""
    return any(type(term) is Fact and is_prose(term.name) for term in criteria(claim.statement.rule or EVERYONE))


def _is_count(claim: Claim) -> bool:
    return isinstance(claim.statement.rule, Reference) and claim.statement.rule.count is not None


def is_relevant(claim: Claim) -> bool:
    """Say whether a claim may bear on the condition, and is neither an aside nor a mere "A is not enough"."""
    statement = claim.statement
    has_own_limit = has_limit(statement.stated) and not statement.verdict.is_denied
    words = text_of(statement.said[: find(statement.said, "comma", "plus")]) if has_own_limit else statement.words
    return not (claim.sentence.is_aside or statement.verdict.is_aside or says_not_enough(words))


class Selection:
    """Sorts a note's claims. `claims` are those that may bear on the condition."""

    def __init__(self, note: Note) -> None:
        self.note, self.topic = note, note.topic
        self.compared = [claim for claim in note.claims if has_limit(claim.statement.stated) and not claim.is_implied]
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
        paragraph = main.sentence.paragraph if main and (main.statement.is_bare or _is_count(main)) else None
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
        if _is_count(claim) and is_announced and statement.verdict.role == "other" and "one" not in words_of(stated):
            return False  # "Three tests are in use"
        if not self.note.awards or claim.grade:
            return True
        limits = [token for token in stated if token.kind == "limit"]
        if _RANGE_OF_A_SCORE.search(statement.words):
            return bool(limits) and not (len(limits) == 1 and re.match(r"(?:from )?0\b|a maximum", limits[0].word))
        is_compared = has_limit(stated) or re.search(r"\b(?:score|total) of\b", words_of(stated))
        return bool(is_compared) or not (has(stated, "number") or isinstance(statement.rule, Reference))

    def _may_define(self, claim: Claim) -> bool:
        statement, verdict = claim.statement, claim.statement.verdict
        is_weak = verdict.reading in ("borderline", "suspect") and not self.topic.share(verdict.reading)
        is_only = all(other.statement.verdict.reading == "suspect" for other in self.compared if is_relevant(other))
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
        first = next((claim for claim in self.note.claims if self._has_substance(claim)), None)
        ranked = [
            (self._rank(claim) + 1.5 * (claim is first and not claim.statement.verdict.is_aside), claim)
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
        return None if is_vote and not any(map(_is_count, claims)) else main

    def _has_substance(self, claim: Claim) -> bool:
        """Whether it holds a limit or a list, or counts a list that the note has."""
        rule = claim.statement.rule
        terms = list(criteria(rule)) if rule else []
        is_loose = not any(isinstance(term, AtLeast) for term in (rule, *subterms(rule or EVERYONE))) and not (
            _is_count(claim) and getattr(rule, "total", None)
        )
        is_loose = is_loose and (
            claim.statement.verdict.role == "other" or len(terms) < 2 or not _FIRM.search(claim.statement.words)
        )
        if self.note.listings and any(re.fullmatch(r"criterion \w+|[IVB-E]+", term.name) for term in terms):
            return True
        return has_limit(claim.statement.stated) or (
            claim.statement.has_criteria
            and (
                (bool(self.note.listings) and (rule is None or any(terms_of(rule, Reference))))
                or not is_loose
                or (claim.statement.form == "if" and len(terms) > 1)
            )
        )

    def _is_explained(self, claim: Claim) -> bool:
        """Whether a later sentence gives limits for one of its terms, as "Perfusion has failed if…" does."""
        words = {word for term in terms_of(claim.statement.rule or EVERYONE, Fact) for word in key_words(term.name)}
        later = (other for other in self.compared if other.sentence.place > claim.sentence.place)
        subjects = (
            key_words(text_of(trimmed(other.statement.said, _AROUND_A_CLASS)[:1]))
            for other in later
            if other.statement.form != "concludes"
        )
        return any(
            same_stem(word, own) and not self.topic.has_word(word)
            for subject in subjects
            for word in subject
            for own in words
        )

    def _rank(self, claim: Claim) -> float:
        statement, verdict = claim.statement, claim.statement.verdict
        terms = list(criteria(statement.rule)) if statement.rule else []
        rank = {"names": 1 + 2 * verdict.share, "diagnoses": 2.5, "acts": 1.5, "reads": 1, "other": 0}[verdict.role]
        if claim.is_implied:
            rank = 0.5
        elif statement.form != "plain":
            rank += 0.5
        rank -= statement.rule is None
        rank += bool(_FIRM.search(words_of(statement.said))) and verdict.role != "other"
        rank -= is_command(statement.said) and statement.form != "if" and verdict.role == "other"
        rank += bool(re.search(r"(?i)defin|diagnos|criteri|requir", claim.sentence.heading))
        rank -= 2 * verdict.is_aside + 3 * bool(
            verdict.is_past or _HEDGED.search(words_of(statement.said) or statement.words)
        )
        if self.note.awards and any(is_total(token) for token in statement.stated) and "zero" not in statement.words:
            return (
                rank
                + 6
                + any(
                    token.bounds and token.bounds.ends[0][0][:1] == ">" for token in statement.stated if is_total(token)
                )
            )
        measures = [term for term in terms if isinstance(term, Measure)]
        rank += 1.5 * (verdict.role == "names" and any(term.bounds.points_to for term in measures))
        if verdict.role == "other":  # with no verdict to go by, the criteria themselves must be plain
            rank -= 3 * (statement.form == "plain" and self.topic.is_aside(statement.words))
            rank -= 2 * any(not term.name or term.bounds.points_to for term in measures)
            rank -= 3 * bool(_USUALLY.search(words_of(statement.stated)))
        if [other for other in self.compared if not other.sentence.is_aside] == [claim]:
            rank += 4 if len(terms) > 1 else statement.form == "if"  # a note's only criteria
        is_told = verdict.role in ("names", "diagnoses") or "must" in statement.words
        rank += 2 * bool(is_told and verdict.role == "other" and self._is_explained(claim))
        is_total_of_others = (
            getattr(statement.rule, "count", None) == 1 and verdict.role == "diagnoses" and len(self.compared) > 1
        )
        if (
            self._has_substance(claim)
            or is_total_of_others
            or (is_told and len(terms) > 1 and self._is_explained(claim))
        ):
            return rank + 3 + (len(terms) > 1 or any(isinstance(term, Reference) for term in terms)) / 2
        # Facts alone may be mere description, unless they are demanded, or their number is given.
        if verdict.role == "acts" and statement.form != "if" and not is_counted_by(self.note, claim):
            return 0
        is_firm = (
            statement.form in ("if", "label") or _FIRM.search(words_of(statement.said)) or _ONLY.search(statement.words)
        )
        is_detailed = len(terms) > 2 and re.search(r"\b(?:case|is) (?:is )?any\w* ", statement.words)
        has_exclusion = any(isinstance(term, Not) for term in subterms(statement.rule or EVERYONE))
        is_counted = is_counted_by(self.note, claim)
        is_compound = (
            len(terms) > 1
            or any(isinstance(term, Compound) for term in terms)
            or (statement.rule is None and statement.form == "if")
        )
        return (
            rank + 2 * is_counted + 0.5
            if is_compound and (is_firm or is_counted or is_detailed or has_exclusion)
            else 0
        )

    def defining(self) -> list[Claim]:
        """Return the claims that state the condition itself: the main one, and those that go with it."""
        able = [claim for claim in self.claims if self._may_define(claim)]
        if (main := self._main(able)) is None:
            return []
        chosen = [claim for claim in able if claim is main or self._goes_with(claim, main)]
        echoed = [(claim.sentence, claim.statement.said) for claim in chosen if claim.statement.said]
        chosen = [claim for claim in able if claim in chosen or (claim.sentence, claim.statement.said) in echoed]
        first = next((claim for claim in chosen if self._has_substance(claim)), main)
        words = first.statement.words
        earlier = [claim for claim in able[: able.index(first)] if not _is_count(claim)]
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
            earlier = [] if _is_count(first) and not re.match("plus|together", words) else earlier
            likely = [
                claim
                for claim in earlier
                if self._has_substance(claim)
                or (claim.statement.rule and _MANDATORY.search(claim.statement.words))
                or (claim.statement.rule and claim.statement.verdict.role == "diagnoses" and not is_added)
                or (claim.statement.rule and claim.statement.verdict.role == "names" and is_further)
            ]
            beside = [
                claim for claim in earlier if claim.sentence.place == first.sentence.place - 1 and claim.statement.rule
            ]
            chosen += (likely or (beside if re.match("failing that|alternatively|in the re|even ", words) else []))[-1:]
        elif _is_case(first) and first.statement.verdict.role != "names":
            chosen += [claim for claim in earlier if has_limit(claim.statement.stated)][-1:]
        return [claim for claim in able if claim in chosen]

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
        if claim.is_implied:
            return main.is_implied and verdict.role == own.role != "reads"
        if _is_count(claim) and not has(statement.stated, "rule"):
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
        is_beside = claim.sentence.paragraph == main.sentence.paragraph and not _USUALLY.search(words)
        if _USUALLY.search(said) or re.search(r"\b(?:may|might|could)\b(?! (?:\w+ )?(?:be|have|count|qualify))", said):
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
        if not is_later and re.search(r"\bonly one\b", words) and not _is_count(claim):
            return False
        if self._has_substance(claim) or (is_later and statement.has_criteria):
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
        if is_same and statement.rule and statement.form == "defines" and _MANDATORY.search(said):
            return True  # "The mandatory criterion is A"
        if (
            not is_later
            and not goes_on
            and (main.is_implied or not is_same or not (NECESSARY.search(words) or statement.form == "if"))
        ):
            return False  # it only leads up to the criteria
        is_firm = _FIRM.search(said) and not _HEDGED.search(said)
        if is_same and is_firm and statement.form == "if" and not main.is_implied:
            return bool(is_later or statement.rule)
        is_told = (is_firm and is_later) or statement.form != "defines" or _ONLY.search(words)
        is_read = statement.rule or (is_later and _ONLY.search(words))
        is_alternative = is_later and SURELY_ALTERNATIVE.search(words) and not is_command(statement.said)
        is_alternative = is_alternative and not (claim.sentence is main.sentence and words.startswith("any "))
        return bool(is_read and (goes_on or is_alternative or (is_same and is_linked and is_told)))

    def graded(self) -> list[Claim]:
        """Return the claims that give the classes of one scale."""
        labelled = [claim for claim in self.claims if claim.grade]
        if not labelled:
            stating = (
                claim for claim in self.note.claims if claim.statement.has_criteria and not claim.sentence.is_aside
            )
            labelled = [claim for claim in stating if self._is_class(claim)]
            if sum(claim.statement.form == "label" for claim in labelled) > 2:
                labelled = [
                    claim
                    for claim in labelled
                    if claim.statement.form == "label"
                    or (claim.statement.verdict.grade and has_limit(claim.statement.stated))
                ]
        names = {self.grade_name(claim).lower() for claim in labelled}
        if len(labelled) == 1 and labelled[0].statement.verdict.role == "names" and not self.defining():
            return labelled  # a note that defines only the severe form says nothing of the others
        is_scale = (
            len(names - {"normal", "abnormal"}) > 1 or len(names) > 2 or (len(names) > 1 and self.topic.is_graded)
        )
        return labelled if is_scale else []

    def _is_class(self, claim: Claim) -> bool:
        statement, verdict = claim.statement, claim.statement.verdict
        if verdict.grade:
            return claim in self.claims or (
                self.topic.is_graded and not verdict.is_past and GRADE.search(text_of(statement.said[:4])) is not None
            )
        is_told = claim in self.claims and has_limit(statement.stated) and statement.form != "plain"
        is_told = is_told and not (
            is_command(statement.said) and verdict.role == "other" and statement.form == "defines"
        )
        siblings = [other for other in self.claims if other.statement.verdict.grade]
        is_beside = any(other.sentence is claim.sentence for other in siblings)
        abbreviated = [other for other in self.compared if other.statement.said and other.statement.said[-1].inner]
        is_about = self.topic.is_graded or is_beside or (len(abbreviated) > 2 and claim in abbreviated)
        return bool(is_told and is_about and verdict.role != "diagnoses" and self.grade_name(claim))

    def is_the_condition(self, claim: Claim, graded: list[Claim]) -> bool:
        """Say whether one class alone is the note's condition, as "severe" is in a note on the severe form."""
        if claim.statement.verdict.is_denied:
            return False
        shares = [self.topic.share(self.grade_name(other)) for other in graded]
        own = self.topic.share(self.grade_name(claim))
        return len(graded) > 1 and 0 < own == max(shares) and shares.count(own) == 1

    def grade_name(self, claim: Claim) -> str:
        """Return a class's name as the note writes it: its abbreviation, its grade, or else the verdict's words."""
        said, is_last = claim.statement.said, claim.statement.form == "concludes"
        if claim.grade:
            return re.sub(r" ?\(.*\)$", "", claim.grade).strip(" :.") or claim.grade
        if (
            claim.statement.form == "label"
            and GRADE.match(text_of(said))
            and all(token.kind == "word" for token in said)
        ):
            return (
                text_of(said) if text_of(said).istitle() or said[-1].word == "risk" else GRADE.findall(text_of(said))[0]
            )
        short = [token.text[1:-1] for token in said if len(token.inner) == 1 and not token.text.islower()]
        if short and (is_last or not (said[0].word == "the" or self.topic.share(short[-1]))):
            return short[-1]
        if grade := GRADE.search(text_of([token for token in said if not token.inner])) or GRADE.search(text_of(said)):
            return grade[0]
        verb = 0 if is_last else find(said, *VERBS) or len(said)
        subject, predicate = said[:verb], said[verb : find(said, "comma", "and", "comment", start=verb + 1)]
        names = [
            text_of(
                trimmed(
                    [token for token in part if token.kind not in (*VERBS, "brackets")],
                    _AROUND_A_CLASS,
                    _AROUND_A_CLASS,
                )
            )
            for part in (subject, predicate)
        ]
        is_generic = not names[0] or self.topic.has_word(names[0]) or re.fullmatch(r"(?i)it|they|patients?", names[0])
        return (names[1] or names[0]) if is_generic or (names[1] and said[0].word == "the") else names[0]
