"""The context of a mention: whose it is, how sure the writer is, when it held, and which specimen showed it.

This follows the ConText algorithm (Harkema et al., 2009): a cue modifies the mentions before or after it, until a
word ends its scope. Every reader asks here, and the cues are in `data/context_cues.yaml`.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise, zip_longest
from typing import Literal, cast

from dxgraph.tumour_board.extraction.claims import (
    DESCRIBED,
    PROBABLE,
    SUGGESTED,
    Claim,
    WrittenDate,
    find_dates,
    year_of,
)
from dxgraph.tumour_board.extraction.sections import Sentence
from dxgraph.tumour_board.tables import phrases, table

Certainty = Literal["affirmed", "probable", "possible", "indeterminate", "unlikely", "denied", "conditional", "pending"]
Subject = Literal["patient", "other_disease", "relative"]
Time = Literal["current", "past", "planned"]
CONFIDENCE: dict[Certainty, float] = {"affirmed": DESCRIBED, "probable": PROBABLE}

# Of several cues that reach a mention, the first here decides.
_PRECEDENCE = (
    "conditional",
    "retracted",
    "pending",
    "indeterminate",
    "unlikely",
    "denied",
    "sought",
    "possible",
    "probable",
)
_FARTHEST_BACKWARD, _YEARS_OF_ONE_ILLNESS = 110, 1
_FARTHEST_AFTERTHOUGHT = 150
_NO_SUBJECT = re.compile(
    r"(?:[,;]|\b(?:but|and|however,?|although|though)) (?:(?:this|these|they|it|that|which|subsequently|later|then) )*$"
)
_IN_QUOTES = re.compile(r':? ["“][^"”]*')
_CONJUNCTION = re.compile(r"\b(?:or|nor|and)\b|/")
_REFERS_BACK = re.compile(r"(?:it|this|these|they|that|both|which)\b(?! (?:patient|study|scan|specimen|biopsy|report))")
_INTERPRETS = re.compile(
    r"(?:the |overall,? |its |their )?(?:imaging )?(?:appearances?|features?|findings|lesions?|nodules?|nodes?"
    r"|largest|cytology|fn[ab]) (?!:)"
    r"|(?:(?:subsequent|follow-up|an?) )?(?:mri|biopsy|ultrasound) (?:confirm|show|prov)\w+ (?:this|these|it|them"
    r"|an? (?:\w+ )?(?:cyst|ha?emangioma))"
    r"|(?:most )?(?:likely|probably|possibly|consistent|in keeping|compatible|suspicious|suggestive|typical"
    r"|indeterminate|none|neither)\b"
)
_FEARED = (
    r"suspicious | metasta\w+ | malignan\w+ | (?<=for )carcinoma | worrisome | concerning | secondaries | deposits?"
)
_PRONOUN = re.compile(r"(he|she|his|her)\b")
_SAME_SEX = {
    "he": "father|dad|brother|uncle|son|husband|nephew",
    "she": "mother|mum|mom|sister|aunt|daughter|wife|niece",
}
_SPECIMEN = (
    r"(?:(?!(?:and|the|an?|of|on|by|with|in|no|for|at|to)\b)[a-z-]+,? ){0,2}<specimen>"
    r"(?: (?:of|from)(?: the| an?)?(?: [a-z-]+){1,2})?"
)


@dataclass(frozen=True)
class _Cue:
    start: int
    end: int
    sets: str
    direction: str


@dataclass(frozen=True)
class Mention:
    """Some words of a sentence, at `start:end` of its `words`."""

    sentence: Sentence
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.sentence.words[self.start : self.end]

    @cached_property
    def _clause(self) -> tuple[int, int]:
        breaks = _spans(self.sentence.words, "clause_breaks")
        left = max((end for _, end in breaks if end <= self.start), default=0)
        return left, min((start for start, _ in breaks if start >= self.end), default=len(self.sentence.words))

    @property
    def before(self) -> str:
        """The words of its clause that precede it."""
        return self.sentence.words[self._clause[0] : self.start]

    @property
    def after(self) -> str:
        """The words of its clause that follow it."""
        return self.sentence.words[self.end : self._clause[1]]

    @cached_property
    def certainty(self) -> Certainty:
        """`indeterminate` is "cannot be excluded" or "?". `conditional` is a question, a condition or a definition.

        `pending` is a test that is awaited, was not done or failed, or a field that was left empty.
        """
        cues = _cues(self.sentence.words, "certainty")
        for cue in cues:  # "not amplified" is a cue, and also denies its own last word
            if cue.start < self.start < self.end <= cue.end and re.search(
                r"\bn(?:ot?|ever) ", self.sentence.words[cue.start : self.start]
            ):
                return cast(Certainty, cue.sets)
        result = self._nearest_backward(cues)
        reaching = [(cue, verdict) for cue in cues if (verdict := self._forward_certainty(cue, result))]
        for (denial, verdict), (doubt, _) in pairwise(reaching):
            gap = self.sentence.words[denial.end : doubt.start]
            if verdict == "denied" and doubt.sets == "indeterminate" and re.fullmatch(r" (?:\w+ or )?", gap):
                return "denied"  # "no indeterminate lesions"
        forward = [verdict for _, verdict in reaching]
        found = {*forward, *([result.sets] if result else [])}
        if result and result.sets == "affirmed" and ":" in self.sentence.words[result.start : result.end]:
            found -= {"denied", "sought"}
        if "affirmed" in forward:
            found.discard("probable")
        verdict = next((verdict for verdict in _PRECEDENCE if verdict in found), "affirmed")
        if verdict == "affirmed" and not result and (listed := _certainty_of_list(self.sentence.lead_in)):
            return listed
        if verdict in ("affirmed", "probable", "sought") and (afterthought := self._afterthought(cues)):
            return afterthought
        return cast(Certainty, "conditional" if verdict in ("sought", "retracted") else verdict)

    @cached_property
    def subject(self) -> Subject:
        """`other_disease` is said of another cancer of the patient's, such as a breast cancer's HER2 result."""
        words = self.sentence.words
        cues = _cues(words, "subject")
        overlapping = {cue.sets for cue in cues if cue.start < self.end and self.start < cue.end}
        if "relative" in overlapping or self._is_about_a_relative(cues):
            return "relative"
        if "other_disease" in overlapping:
            return "other_disease"
        for cue in cues:
            if cue.direction == "backward" and self.end <= cue.start < self._clause[1]:
                named = any(self.start < other.end and other.start < cue.start for other in cues)
                if cue.sets == "relative" or not named:
                    return cast(Subject, cue.sets)
        earlier = [cue for cue in cues if cue.start < self.end and cue.direction != "inside"]
        if earlier:
            reaches = earlier[-1].sets == "other_disease" and ";" not in words[earlier[-1].end : self.start]
            return "other_disease" if reaches else "patient"
        return self._antecedent.subject if self._antecedent else "patient"

    @cached_property
    def time(self) -> Time:
        """`past` is an earlier illness or finding. What happened in the course of this illness is `current`."""
        words, left = self.sentence.words, self._clause[0]
        cues = [cue for cue in _cues(words, "time") if cue.sets != "year" or self._is_long_ago(cue)]
        later = self._nearest_backward(cues)
        earlier = [cue for cue in cues if left <= cue.start <= self.start and cue.direction != "backward"]
        if later and not (earlier and earlier[-1].sets == "current" and later.direction == "both"):
            return "planned" if later.sets == "planned" else "past"
        if (
            earlier
            and earlier[-1].sets == "past"
            and re.search(r"\b(?:shows?|reveals|demonstrates)\b", words[earlier[-1].end : self.start])
        ):
            return "current"
        if earlier and (earlier[-1].sets != "planned" or self._reaches_forward(earlier[-1])):
            return cast(Time, "past" if earlier[-1].sets == "year" else earlier[-1].sets)
        if self.sentence.section in ("history", "plan"):
            return "past" if self.sentence.section == "history" else "planned"
        return self._antecedent.time if self._antecedent else "current"

    @property
    def date(self) -> WrittenDate | None:
        """The date that its clause or the start of its sentence gives, or else that of the document."""
        dates = [(match, date) for match, date in find_dates(self.sentence.words) if _is_of_an_event(match)]
        own = [(match, date) for match, date in dates if self._clause[0] <= match.start() < self._clause[1]]
        if own:
            return min(own, key=lambda dated: max(dated[0].start() - self.end, self.start - dated[0].end()))[1]
        opening = [date for match, date in dates if match.end() <= self.start]
        is_today = re.search(r"\b(?:now|today|currently)\b", self.before + self.after)
        return opening[-1] if opening and not is_today else self.sentence.date

    @property
    def specimen(self) -> str:
        """The specimen that its clause names, such as "liver biopsy", or else the one that its section describes."""
        if self.sentence.specimen and self.sentence.specimen in self.sentence.words[: self.end]:
            return self.sentence.specimen
        named = [match[0] for match in phrases(_SPECIMEN).finditer(self.before)]
        return named[-1] if named else self.sentence.specimen

    @property
    def is_current(self) -> bool:
        """Whether it is about the present illness of this patient, however sure."""
        return self.subject == "patient" and self.time == "current"

    @property
    def is_asserted(self) -> bool:
        """Whether the writer affirms it, or finds it probable, of the present illness of this patient."""
        return self.certainty in ("affirmed", "probable") and self.is_current

    @property
    def is_negated(self) -> bool:
        return self.certainty in ("denied", "unlikely")

    @property
    def is_doubted(self) -> bool:
        return self.certainty in ("possible", "indeterminate")

    @property
    def has_alternative(self) -> bool:
        """Whether it is one of several things that a finding may be, as in "a cyst or a metastasis"."""
        return bool(re.search(r"\bor (?:an? )?(?:[\w-]+ )?$", self.before) or re.match(r",? or\b", self.after))

    def claim(self, name: str, value: str, confidence: float | None = None) -> Claim:
        """Make a claim that quotes the sentence. Its confidence follows the certainty unless one is given."""
        confidence = confidence or CONFIDENCE.get(self.certainty, DESCRIBED if self.is_negated else SUGGESTED)
        return Claim(name, value, self.sentence.quote, confidence, self.date, self.sentence.revision, self.specimen)

    def _reaches_forward(self, cue: _Cue) -> bool:
        if cue.direction not in ("forward", "both") or not self._clause[0] <= cue.start < cue.end <= self.start:
            return False
        words = self.sentence.words
        between = words[cue.end : self.start]
        if between.count(")") > between.count("("):
            return False
        if cue.sets == "conditional" or (cue.sets == "retracted" and _IN_QUOTES.fullmatch(between)):
            return True
        if cue.sets == "retracted" and re.search(r"\w.* (?:to|with|is|are|now)\b", between):
            return False
        if re.search(r"\w+ \w+ \w+:", between) or (
            cue.sets in ("sought", "planned") and phrases("<reports>").search(between)
        ):
            return False
        return not any(cue.end <= start < self.start for start, _ in _spans(words, "new_findings"))

    def _forward_certainty(self, cue: _Cue, result: _Cue | None) -> str | None:
        """A cue crosses a comma only within a list, and where a denial may or may not, the mention stays open."""
        if not self._reaches_forward(cue) or (cue.sets == "sought" and result and result.sets == "affirmed"):
            return None
        words = self.sentence.words
        between = re.sub(r"\([^()]*\)", "", words[cue.end : self.start])
        if (
            "," not in between
            or _IN_QUOTES.fullmatch(between)
            or cue.sets in ("conditional", "sought")
            or (between.startswith(":") and not result)
        ):
            return cue.sets
        rest = words[cue.end + words[cue.end : self.start].rindex(",") : self._clause[1]]
        is_affirmed = result and result.sets == "affirmed"
        if re.search(r"\bn?or\b", rest) or (
            _CONJUNCTION.search(rest) and not is_affirmed and not between.startswith(",")
        ):
            return cue.sets
        if cue.sets != "denied" or is_affirmed or between.startswith(","):
            return None
        items = (between + self.text + self.after).split(",")
        return "denied" if len(items) > 2 and all(len(item.split()) <= 3 for item in items) else "indeterminate"

    def _nearest_backward(self, cues: Iterable[_Cue]) -> _Cue | None:
        """Find the first cue after the mention that can be its predicate, or the answer to it in a form."""
        words = self.sentence.words
        cue = next((cue for cue in cues if cue.start >= self.end and cue.direction in ("backward", "both")), None)
        if not cue or cue.start > min(self._clause[1], self.end + _FARTHEST_BACKWARD):
            return None
        between = re.sub(r"\([^()]*\)", "", words[self.end : cue.start])
        said = words[cue.start : cue.end]
        if cue.sets == "past" and cue.direction == "backward":
            return None if re.search(r"\b(?:and|with|after|following)\b", between) else cue
        if re.search(r"\(.*\w", between) or phrases(table("context_cues")["subject_breaks"]).search(between):
            return None
        if re.fullmatch(r", [^,]+, ", between) and phrases("<be>").match(said):
            return cue  # "the nodes, all small, are not suspicious"
        if "," in between and not re.fullmatch(r"(?: \w+)?, (?:which |this )?(?:is |are )?", between):
            # Only the members of a list share a predicate: "the liver, lungs and bones are clear".
            is_list = all(len(item.split()) <= 4 for item in between.split(",")) and (
                _CONJUNCTION.search(between.rpartition(",")[2]) or said.lstrip()[0] in ":,"
            )
            return cue if is_list and not re.match(r"(?:is|was)\b", said) and cue.sets != "year" else None
        if said.startswith("-"):
            return None if between else cue
        has_verb = (
            phrases("<be> | has | have | not | cannot | could | should | and").match(said) or not said[0].isalpha()
        )
        return cue if has_verb or len(between.split()) <= (2 if cue.direction == "backward" else 6) else None

    def _afterthought(self, cues: list[_Cue]) -> Certainty | None:
        """Find a later denial or doubt that has no subject of its own, as in "... were suspected, but not confirmed".

        It may be meant of this mention or of a neighbour, so the mention stays open, unless it says "none".
        """
        words = self.sentence.words
        for cue in cues:
            is_final = cue.direction == "backward" or (cue.direction == "both" and cue.end == len(words))
            if (
                is_final
                and cue.sets in ("denied", "unlikely", "indeterminate")
                and 0 < cue.start - self.end < _FARTHEST_AFTERTHOUGHT
            ):
                said, between = words[cue.start : cue.end], words[self.end : cue.start]
                if re.match(r"(?:,|and|but) .*\b(?:none|neither)\b", said):
                    return "denied"
                is_orphan = _NO_SUBJECT.search(between) and not re.match(r" to\b", words[cue.end :])
                if (
                    is_orphan
                    and len(_spans(between, "clause_breaks")) < 2
                    and re.search(r"\b(?:not|un\w+ly|out|excluded|cannot)\b", said)
                ):
                    return "indeterminate"
        return None

    def _is_about_a_relative(self, cues: list[_Cue]) -> bool:
        people = [cue for cue in cues if cue.sets in ("relative", "patient") and cue.direction == "forward"]
        earlier = [cue for cue in people if cue.end <= self.start]
        if not earlier or self.sentence.of_relative:
            is_own = re.match(r"(?:he|she|the patient)\b", self.sentence.words)
            return (self.sentence.section == "family" and not is_own) or self._continues_a_relative
        between = self.sentence.words[earlier[-1].end : self.start]
        is_over = re.search(r"(?:;|\bbut\b).*\b(?:he|she|his|her)\b", between) or between.count(")") > between.count(
            "("
        )
        return earlier[-1].sets == "relative" and not is_over

    @property
    def _continues_a_relative(self) -> bool:
        """Whether it follows "Her mother had cancer" with "She died at 60"."""
        if self.sentence.of_relative:
            return True
        pronoun = _PRONOUN.match(self.sentence.words)
        if pronoun and phrases("<relative>.* (?:died|passed away)").search(self.sentence.previous):
            return bool(re.match(r"s?he (?:had|was)\b.*(?:cancer|carcinoma|metasta)", self.sentence.words))
        if not pronoun or not re.search(r"\b(?:died|passed away|was (?:diagnosed|\d\d))\b", self.sentence.words):
            return False
        relatives = _SAME_SEX["he" if pronoun[1] in ("he", "his") else "she"]
        return bool(
            re.match(rf"(?:his|her|the patient's) (?:\w+ )?(?:grand)?(?:{relatives})\b", self.sentence.previous)
        )

    @cached_property
    def _antecedent(self) -> "Mention | None":
        """The end of the sentence before, if this one opens with a word such as "it"."""
        previous = self.sentence.previous
        if not previous or not _REFERS_BACK.match(self.sentence.words):
            return None
        return Mention(Sentence(previous, "", date=self.sentence.date), len(previous) - 1, len(previous))

    def _is_long_ago(self, year: _Cue) -> bool:
        words, written = self.sentence.words, self.sentence.date
        if written:
            return year_of(written) - int(words[year.start : year.end]) > _YEARS_OF_ONE_ILLNESS
        return not any(match.start() <= year.start < match.end() for match, _ in find_dates(words))


def find_mentions(pattern: str | re.Pattern[str], sentences: Iterable[Sentence]) -> Iterator[Mention]:
    """Find every match in the sentences' words. A string is compiled by `tables.phrases`, so it matches whole words."""
    compiled = phrases(pattern) if isinstance(pattern, str) else pattern
    for sentence in sentences:
        for match in compiled.finditer(sentence.words):
            yield Mention(sentence, *match.span())


def first_asserted(pattern: str | re.Pattern[str], sentences: Iterable[Sentence]) -> Mention | None:
    """Find the first match that is asserted of the present illness."""
    return next((mention for mention in find_mentions(pattern, sentences) if mention.is_asserted), None)


def words_within(span: Mention, pattern: str | re.Pattern[str]) -> list[Mention]:
    """Find every match that starts inside a longer stretch of a sentence."""
    return [word for word in find_mentions(pattern, [span.sentence]) if span.start <= word.start < span.end]


def with_remarks(sentences: list[Sentence]) -> Iterator[tuple[Sentence, Sentence | None]]:
    """Pair each sentence with the next one if that comments on it, as "These are cysts" does."""
    for sentence, following in zip_longest(sentences, sentences[1:]):
        yield sentence, following if following and is_remark(following) else None


def is_remark(sentence: Sentence) -> bool:
    """Tell whether a sentence speaks of the finding in the one before."""
    return bool(sentence.previous and (_REFERS_BACK.match(sentence.words) or _INTERPRETS.match(sentence.words)))


def is_explained_as_harmless(spans: list[Mention]) -> bool:
    """Tell whether the words about a finding call it benign or deny malignancy, and do not also suspect it."""
    feared = [word for span in spans for word in words_within(span, _FEARED) if word.certainty != "conditional"]
    if any(not word.is_negated for word in feared):
        return False
    harmless = (word for span in spans for word in words_within(span, "<benign>"))
    return any(word.certainty in ("affirmed", "probable", "possible") for word in harmless) or any(
        word.text.startswith(("malignan", "carcinoma")) for word in feared
    )


def _certainty_of_list(lead_in: str) -> Certainty | None:
    """Tell what the opening of a list, such as "the following are absent:", says of its items."""
    cues = [cue for cue in _cues(lead_in.rstrip(":"), "certainty") if cue.sets != "affirmed"]
    if not cues or len(lead_in[cues[-1].end :].split()) > 3:
        return None
    return cast(Certainty, "conditional" if cues[-1].sets in ("sought", "retracted") else cues[-1].sets)


def _is_of_an_event(date: re.Match[str]) -> bool:
    return not re.search(r"\b(?:dob|birth|born|since|compar\w+|than|from)\b[^,;]{0,25}$", date.string[: date.start()])


@lru_cache(maxsize=512)
def _spans(words: str, kind: str) -> list[tuple[int, int]]:
    return [match.span() for match in phrases(table("context_cues")[kind]).finditer(words)]


@lru_cache(maxsize=512)
def _cues(words: str, kind: str) -> list[_Cue]:
    """Find the cues for one property, in order. Two that cover the same words both stand."""
    found = [
        _Cue(*match.span(), group["sets"] or "", group.get("direction", ""))
        for group in table("context_cues")[kind]
        for match in phrases(group["words"]).finditer(words)
    ]
    kept: list[_Cue] = []
    for cue in sorted(found, key=lambda cue: (cue.start, -cue.end)):
        if kept and cue.start < kept[-1].end:
            is_inside = cue.end <= kept[-1].end and (cue.start, cue.end) != (kept[-1].start, kept[-1].end)
            # "Is not" speaks of what precedes it, and its "not" still of what follows.
            runs_on = cue.end == kept[-1].end or bool(re.match(r" (?:to|by|for|as|in)\b", words[kept[-1].end :]))
            runs_on = runs_on or (cue.start == kept[-1].start and bool(re.match(" [a-z]", words[kept[-1].end :])))
            turns = (kept[-1].direction, cue.direction) == ("backward", "forward") and runs_on and kind == "certainty"
            if (is_inside and not turns) or not kept[-1].sets:
                continue
        kept.append(cue)
    return [cue for cue in kept if cue.sets]
