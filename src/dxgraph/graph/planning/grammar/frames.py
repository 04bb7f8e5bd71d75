"""Where a clause divides into its criteria and the verdict that they lead to.

The criteria are found from their limits, counts and conditions, and the verdict is what remains. Its words need not be
known.
"""

import re
from dataclasses import dataclass, replace
from typing import Literal

from dxgraph.graph.planning.grammar.groups import PERSON, is_age, person_at
from dxgraph.graph.planning.grammar.references import read_count, read_reference
from dxgraph.graph.planning.grammar.tokens import (
    CONNECTIVES,
    PUNCTUATION,
    VERBS,
    Token,
    Tokens,
    find,
    has,
    has_limit,
    is_command,
    main_verb,
    strip,
    text_of,
    trimmed,
    verb_end,
    words_of,
)
from dxgraph.graph.planning.grammar.verbs import ADVERB
from dxgraph.graph.planning.grammar.verdicts import GRADE, Topic, read_verdict, reading_of
from dxgraph.graph.planning.grammar.vocabulary import FOUND, PREDICATE
from dxgraph.graph.planning.words import any_of, key_words

CUT_OFF = any_of(r"cut-? ?offs?|cut-? ?points?|thresholds?|limits?|boundary|figure|line|bar")
# Words for the diagnosis itself, or for nothing in particular. They name no finding.
EMPTY = any_of(
    r"it|its|this|that|these|they|them|there|we|he|she|our|one|first|second|third|other|former|latter|such|same|"
    r"diagnos\w+|definition|criteri\w+|label|term|name|word|condition|syndrome|disorder|disease|pattern|picture|rules?|"
    r"tests?|screen|study|results?|requirements?|classification|case|present|likely|probable|possible|having|being|"
    rf"absent|be|have|route|way|own|itself|alone|enough|necessary|essential|mandatory|definite|firm|{CUT_OFF.pattern}"
)
# After these verbs the criteria follow at once. Any other verb may have an object of its own first.
_TAKES_CRITERIA = any_of(
    r"is|are|be|been|ha(?:s|ve|d)|(?:require|need|mean|comprise|demand|include|involve|combine|take|denote|describe|"
    r"show|produce|cover|meet|report|record|develop|exhibit|experience)s?"
)
_OPENERS = ("at", "on", "by", "for", "from", "as", "in", "to", "through", "upon", "during")
_IS_EXPECTED = any_of(r"normally|aims? for|(?:should|ought)(?! also| be \w+ed)")
_MUST_BE_FOUND = re.compile(
    r"(?:must|ha(?:s|ve) to|needs? to) (?:(?:also|all|both|each|first|already|not|never) )*(?:(?:show|reveal) no|"
    r"have (?:\w+ )?been|"
    rf"be (?:absent|excluded|ruled out|negative|positive|normal|(?!met|obtained|measured|recorded)(?:{FOUND})))\b"
)
_OF_THE_VERDICT = any_of(r"diagnos\w+|defin\w+|label\w*|term|qualify|confirm|establish|mean")
_EMPHASIS = any_of(r"also|then|too|alone|still|likewise|each|on its own|by itself")
_PROVIDED = Token("provided", "provided")

Form = Literal["if", "defines", "concludes", "label", "plain"]


@dataclass(frozen=True)
class Frame:
    """In `defines` the verdict comes first, and in `concludes` the criteria do. A `plain` clause has no verdict."""

    said: list[Token]  # the verdict's words
    stated: list[Token]  # the criteria's
    form: Form
    label: Tokens = ()  # what stands before a colon: whom it is for, or what is measured


def criteria_at(tokens: Tokens) -> list[int]:
    """Return the places of comparisons, and of counts such as "two of the following"."""
    places = []
    for at, token in enumerate(tokens):
        is_count = token.word == "following" or read_count(tokens[at : at + 1])[0].count is not None
        if has_limit([token]) or (is_count and _is_count(tokens[at:])) or (at and _is_value(tokens, at)):
            places.append(at)
    return places


def _is_value(tokens: Tokens, at: int) -> bool:
    """Whether a bare number is given as a limit: "the cut-off is 5 mm", "for women, 20 mm", "a total of 0"."""
    bounds = tokens[at].bounds
    if tokens[at].kind != "number" or bounds is None:
        return False
    is_total = re.search(r"\b(?:total|score) of$", words_of(tokens[:at])) or (bounds.unit or "").startswith("point")
    is_told = tokens[at - 1].kind == "colon" or tokens[at - 1].word in ("is", "are", "be", "needs", "requires")
    return is_told or bool(is_total) or bool(bounds.unit and CUT_OFF.search(words_of(tokens[:at])))


def _is_count(tokens: Tokens) -> bool:
    end = find(tokens, *PUNCTUATION, *VERBS, *CONNECTIVES, "if") or len(tokens)
    count, rest = read_count(tokens)
    is_inline = count.count is not None and words_of(rest[:1]) == "of" and has(rest, "comma")
    return is_inline or (read_reference(tokens[:end]) is not None and (end > 1 or has(tokens[1:2], *VERBS)))


class Framer:
    """Divides clauses, trying the most explicit frames first."""

    def __init__(self, topic: Topic) -> None:
        self.topic = topic

    def frame(self, tokens: list[Token]) -> Frame | None:
        """Return a clause's frame, or None if it states no criterion."""
        if not tokens:
            return None
        if tokens[0].kind == "if" or (tokens[0].kind in ("with", "provided") and criteria_at(tokens)):
            return self._condition_first(tokens)
        if tokens[0].kind == "unless":
            found = self._condition_first(tokens)
            if found and (denial := find(found.said, "not")) is not None:
                return replace(found, said=[*found.said[:denial], *found.said[denial + 1 :]])
            return found and replace(found, said=[Token("not", "not"), *found.said])
        if (
            tokens[0].kind == "limit"
            and has(tokens[1:2], "comma")
            and not criteria_at(tokens[2:])
            and has(tokens, *VERBS)
        ):
            return Frame(tokens[2:], tokens[:1], "if")  # "Below that figure, refer"
        if found := self._labelled(tokens) or self._in_apposition(tokens):
            return found
        at = find(tokens, "without")
        if at and tokens[at].word.startswith("only ") and not (criteria_at(tokens[:at]) or has(tokens, "if")):
            return Frame(tokens[:at], tokens[at:], "if")  # "It stands only in the absence of A"
        at = find(tokens, "if", "unless", "provided")
        presence = next((at for at, token in enumerate(tokens) if token.word in ("in the presence of", "while")), None)
        if presence and not criteria_at(tokens[:presence]) and has(tokens[:presence], *VERBS):
            at = min(at or presence, presence)
        is_commented = (
            at and has(tokens[:at], "comment") and (criteria_at(tokens[:at]) or tokens[at - 1].kind == "comment")
        )
        if (
            at
            and not is_commented
            and not has(tokens[:at], "semicolon")
            and (at == 1 or has(tokens[:at], *VERBS) or (main_verb(tokens) or 0) < at)
        ):
            return self._conditional(tokens, at)
        return self._unconditional(tokens)

    def is_empty(self, tokens: Tokens) -> bool:
        """Say whether words name nothing but the condition, the patient or the diagnosis."""
        return all(token.kind != "word" or self._is_verdict_word(token) for token in tokens)

    def _is_verdict_word(self, token: Token) -> bool:
        known = (EMPTY, ADVERB, PERSON, GRADE)
        return (
            any(words.fullmatch(token.text) for words in known)
            or self.topic.has_word(token.text)
            or bool(reading_of(token.word))
        )

    def _role(self, tokens: Tokens) -> str:
        verdict = read_verdict(tokens, self.topic)
        return "grades" if verdict.role == "other" and verdict.grade else verdict.role

    def _condition_first(self, tokens: list[Token]) -> Frame | None:
        """ "If A and B, refer"."""
        places = criteria_at(tokens)
        for at in range(places[-1] + 1 if places else 2, len(tokens) - 1):
            follows_limit = tokens[at].kind == "article" and tokens[at - 1].kind == "limit"
            main = strip(tokens[at:])
            if not (main and (tokens[at].kind == "comma" or tokens[at].word == "then" or follows_limit)):
                continue
            piece = main[: find(main, "comma", "semicolon")]
            is_clause = main[0].kind not in (*CONNECTIVES, "comment") and (
                has(piece, *VERBS) or self._role(piece) == "names"
            )
            if is_clause and (self._role(piece) != "other" or is_command(piece) or not has(main, "comma")):
                return Frame(main, tokens[1:at], "if")
        # "If two of these apply, refer: A, B, C"
        comma, colon = find(tokens, "comma"), find(tokens, "colon")
        if comma and colon and comma < colon and criteria_at(tokens[:comma]):
            return Frame(tokens[comma + 1 : colon], [*tokens[1:comma], *tokens[colon:]], "if")
        return None

    def _labelled(self, tokens: list[Token]) -> Frame | None:
        """ "Grade 2: A or B", "Diagnostic criteria: …", "Women: refer if…"."""
        colon = find(tokens, "colon")
        if not colon or has(tokens[:colon], "if", "rule") or not tokens[colon + 1 :]:
            return None
        label, rest = tokens[:colon], tokens[colon + 1 :]
        if has(label, "limit"):  # "Under 70 years: refer if…"
            inner = self.frame(rest) if any(map(is_age, label)) and not has(label, *VERBS) else None
            return replace(inner, label=label) if inner and inner.form == "if" else None
        if has(label, *VERBS) and not (len(label) == 2 and GRADE.fullmatch(text_of(label))):
            return None
        if read_count(label)[0].count is not None and read_reference(label) and is_command(rest):
            return Frame(rest, label, "concludes")  # "Two of these signs: refer"
        if read_count(label)[0].count is not None and read_reference(label) and not has(rest, *VERBS):
            return Frame([Token("word", "criteria")], tokens, "label")
        inner = self.frame(rest)
        if inner and inner.form != "plain" and (self._role(label) == "other" or inner.form == "if"):
            return replace(inner, label=label)
        return Frame(label, rest, "label") if criteria_at(rest) or self._role(label) != "other" else None

    def _in_apposition(self, tokens: list[Token]) -> Frame | None:
        """ "X, defined as A, is common", or "X (A and B) is common"."""
        places = criteria_at(tokens)
        at = find(tokens, "meaning") or (places[0] if places and tokens[places[0]].inner else 0)
        if not at and len(commas := [at for at, token in enumerate(tokens) if token.kind in PUNCTUATION]) > 1:
            is_enclosed = places and commas[0] < places[0] < commas[1] and has(tokens[commas[0] + 1 :][:1], "article")
            at = commas[0] if is_enclosed and not has(tokens[: commas[1]], *VERBS) else 0
        name = strip(tokens[:at])
        if not name or has(name, *VERBS, "prep", "limit") or self.topic.share(text_of(name)) < 1:
            return None
        if tokens[at].inner:
            return Frame(name, list(tokens[at].inner), "label") if has(tokens[at + 1 :][:1], *VERBS) else None
        ends = (end for end in range(at + 1, len(tokens) - 1) if tokens[end].kind in PUNCTUATION)
        end = next((end for end in ends if tokens[end + 1].kind in VERBS), None)
        return Frame(name, tokens[at + 1 : end], "label") if end or tokens[at].kind == "meaning" else None

    def _conditional(self, tokens: list[Token], at: int) -> Frame | None:
        """ "X is diagnosed when A". Criteria before the "when" count too."""
        left, stated, kind = strip(tokens[:at]), tokens[at + 1 :], tokens[at].kind
        first = self._unconditional(left)
        if first and first.form == "concludes" and tokens[at].word.startswith("but") and not criteria_at(first.stated):
            return replace(first, stated=[*first.stated, tokens[at], *stated])  # "A counts too, but only if B"
        is_named = first and all(token.bounds.points_to for token in first.stated if token.bounds) and has_limit(stated)
        if (
            first
            and (first.form != "plain" or main_verb(left))
            and criteria_at(first.stated)
            and not (is_named and has(first.stated, "limit"))
        ):
            # In "above 5 if diabetic, or above 7", the "if" belongs to the limit before it.
            piece = stated[: find(stated, "comma", *CONNECTIVES)]
            is_case = first.form == "defines" and has_limit(stated) and not has_limit(piece)
            further = stated[len(piece) : find(stated, "limit")]
            is_case = is_case and set(key_words(words_of(further))) <= {"or", "and", "but", *key_words(words_of(left))}
            is_case = is_case or (has(left[-2:-1], "or") and has(left[-1:], "limit") and _has_like_limit(left))
            joint = tokens[at] if kind != "if" or is_case else _PROVIDED
            if kind == "if" and left[-1].kind in CONNECTIVES:  # "positive with A, or if B"
                return replace(first, stated=[*first.stated, *stated])
            return replace(first, stated=[*trimmed(first.stated, None, ADVERB), joint, *stated])
        if kind == "if" and has(left[-1:], "or") and (first := self._unconditional(strip(left, "or"))):
            return replace(first, stated=[*first.stated, Token("comma", ","), left[-1], *stated])  # "for A, or if B"
        if kind != "unless":
            return Frame(left, stated, "if")
        if (
            first
            and first.form == "concludes"
            and not has(left, "not")
            and self._role(first.said) in ("names", "diagnoses")
        ):
            return replace(first, stated=[*first.stated, tokens[at], *stated])  # "A is sufficient, except where B"
        if (denial := find(left, "not")) is not None:
            return Frame([*left[:denial], *left[denial + 1 :]], stated, "if")
        return Frame([Token("not", "not"), *left], stated, "if") if self._role(left) != "other" else None

    def _unconditional(self, tokens: list[Token]) -> Frame | None:
        verb, places = main_verb(tokens), criteria_at(tokens)
        if verb and (even := find(tokens, "comment", start=verb)) and tokens[even].word == "even":
            # "…, even when the level is lower than that" states no criterion.
            places = [at for at in places if at < even or not getattr(tokens[at].bounds, "points_to", "")]
        if words_of(tokens[:2]) in ("defined as", "defined by"):
            return Frame([Token("word", "definition")], tokens[2:], "label")
        if verb is None and places and re.match(r"should (?:not|never)", tokens[places[0]].word):
            return Frame([Token("word", "normal")], tokens, "label")
        if verb is None:
            return self.elliptical(tokens) or (self._verbless(tokens, places) if places else None)
        end, subject = verb_end(tokens, verb), tokens[:verb]
        later = [at for at in places if at >= end]
        is_patient = person_at(subject) is not None and later and places[0] > 0 and not _ends_in_count(subject)
        is_announced = tokens[0].word == "the" and places[:1] == [1] and later and has(tokens[1:2], "number")
        if places and places[0] < verb and not (is_patient or is_announced):
            return self._concluding(tokens, verb)
        if later:
            return self._defining(tokens, verb, later)
        if subject and not self.is_empty(subject) and _MUST_BE_FOUND.match(words_of(tokens[verb:])):
            return Frame([], tokens, "plain")
        is_named = (
            EMPTY.fullmatch(words_of(subject[-1:]))
            and not self.is_empty(tokens[end:])
            and not has(subject, "prep", *CONNECTIVES)
        )
        if is_command(tokens) or ((self.is_empty(subject) or is_named) and not has(subject, "with")):
            return self._defining(tokens, verb, [])
        predicate = tokens[verb : find(tokens, "comma", "comment", start=end)]
        if self._role(predicate) != "other" or not trimmed(predicate, PREDICATE):
            return self._concluding(tokens, verb)
        return self._defining(tokens, verb, []) if subject and not has(subject, "with") else None

    @staticmethod
    def _verbless(tokens: list[Token], places: list[int]) -> Frame | None:
        """A preposition before an article or a count still shows where criteria begin."""
        for at in range(1, places[0]):
            if tokens[at].kind in (*CONNECTIVES, "not", "without", "comma"):
                break
            leads_on = (
                tokens[at].word in _OPENERS
                and person_at(tokens[at + 1 :]) is None
                and (has(tokens[at + 1 : at + 2], "article") or at + 1 == places[0])
            )
            if leads_on or (tokens[at].kind == "with" and PERSON.fullmatch(tokens[at - 1].text)):
                return Frame(tokens[: at + 1], tokens[at + 1 :], "defines")
        return Frame([], tokens, "plain") if has_limit(tokens) else None

    def _concluding(self, tokens: list[Token], verb: int) -> Frame:
        """ "A confirms X", with any list that follows a colon."""
        colon = find(tokens, "colon", "rule", start=verb)
        comma = find(tokens, "comma", start=verb)
        if colon is None and comma and _ends_in_count(tokens[:verb]) and has_limit(tokens[comma:]):
            colon = comma if not has(tokens[comma + 1 :][:1], *CONNECTIVES, "provided", "unless") else None
        is_counted = _ends_in_count(tokens[:verb]) or (
            not has_limit(tokens[1:verb]) and has_limit(tokens[colon or 0 :])
        )
        if colon is not None and (is_counted or has(tokens[colon:], "rule")):
            return Frame(
                tokens[verb:colon], [*strip(tokens[:verb]), Token("colon", ":"), *strip(tokens[colon:])], "concludes"
            )
        subject = strip(tokens[1:verb])
        if (
            tokens[0].kind == "limit"
            and words_of(subject[:1]) in ("the", "it", "they")
            and not has(subject, "limit", *CONNECTIVES)
        ):
            return Frame([*subject, *tokens[verb:]], tokens[:1], "concludes")  # "Above 5 the rise is severe"
        if has(tokens[verb_end(tokens, verb) :][:1], "limit") and self._role(tokens[verb:]) == "other":
            return Frame([], tokens, "plain")  # "The loss over 6 months is above 5%"
        return Frame(tokens[verb:], trimmed(tokens[:verb], None, _EMPHASIS), "concludes")

    def _defining(self, tokens: list[Token], verb: int, places: list[int]) -> Frame | None:
        """Divide "X is defined by A" and "Refer anyone with A". A mere comparison, "A is above 5", is not divided."""
        end, subject = verb_end(tokens, verb), tokens[:verb]
        start = self._start(tokens, end, places[0] if places else len(tokens) - 1)
        start = self._past_the_name(tokens, start, places[0] if places else len(tokens) - 1)
        said, stated = tokens[:start], trimmed(tokens[start:], any_of(r"that|as follows|present"))
        is_compared = has(trimmed(stated, any_of("either|both"))[:1], "limit") or (
            has(stated[:1], "number") and self._role(subject) == "other"
        )
        if places and is_compared and subject and self._only_compares(subject, tokens[verb:start]):
            if not _IS_EXPECTED.search(words_of(tokens[: places[0] + 1])):
                return Frame([], tokens, "plain")
            return Frame(
                [Token("word", "normal")],
                [token for token in tokens if not _IS_EXPECTED.fullmatch(token.word)],
                "label",
            )
        if words_of(said[-2:]) in ("aim for", "aims for") and subject:
            said = [Token("word", "normal")]
        if places and not _TAKES_CRITERIA.fullmatch(tokens[end - 1].text):  # "Report A as X", "We call A severe"
            last = max(criteria_at(stated), default=len(stated))
            tail = next((at for at in range(last + 1, len(stated)) if self._is_outcome(stated[at:])), None)
            if tail and tail < (find(stated, "colon") or len(stated)):
                colon = find(stated, "colon") or len(stated)
                return Frame([*said, *stated[tail:colon]], [*stated[:tail], *stated[colon:]], "concludes")
        if tail := self._verdict_after(stated) if places else 0:
            return Frame([*said, *stated[tail:]], stated[:tail], "defines")
        return Frame(said, stated, "defines") if stated else None

    def _verdict_after(self, tokens: list[Token]) -> int:
        """Where a closing "to make the diagnosis" or "as diagnostic of X" begins, or 0."""
        for at in range(max(criteria_at(tokens), default=len(tokens)) + 1, len(tokens) - 1):
            rest = tokens[at:]
            is_verdict = self._role(rest) in ("names", "diagnoses") and self.is_empty(rest[2:])
            if rest[0].word in ("to", "as", "before") and is_verdict and _OF_THE_VERDICT.search(words_of(rest)):
                return at
        return 0

    def _past_the_name(self, tokens: list[Token], start: int, first: int) -> int:
        """In "Diagnose X after A" and "Identify a child as having X on finding A", the criteria follow X."""
        if self.topic.opens_with(text_of(tokens[:start])):
            return start
        for at in range(start + 1, first):
            if tokens[at].kind in (*CONNECTIVES, *PUNCTUATION, "not", "without") or tokens[at].word == "with":
                break
            is_named = self.topic.has_word(tokens[at - 1].text) and self.topic.opens_with(text_of(tokens[start:at]))
            if is_named and tokens[at].word in ("after", "on", "by", "from", "upon"):
                return at + 1
        return start

    def _is_outcome(self, tokens: Tokens) -> bool:
        is_named = tokens[0].word == "as" and tokens[0].kind == "prep"
        return is_named or (
            len(tokens) == 1 and bool(self.topic.has_word(tokens[0].text) or GRADE.fullmatch(tokens[0].text))
        )

    def _only_compares(self, subject: Tokens, predicate: Tokens) -> bool:
        """Whether the words before a limit are what is measured and a verb, with no verdict among them."""
        if CUT_OFF.search(words_of(subject)) or GRADE.match(text_of(subject)) or reading_of(words_of(subject)):
            return False
        is_told = words_of(predicate[-1:]) in ("at", "for", "from") and len(predicate) > 2
        is_told = is_told or words_of(predicate).endswith(("require", "requires", "need", "needs", "means"))
        is_named = self.topic.share(text_of(subject)) == 1 or self._role(predicate) != "other"
        is_patient = person_at(subject) is not None and "aged" not in words_of(predicate)
        return not (is_told or is_named or is_patient)

    def _start(self, tokens: list[Token], end: int, first: int) -> int:
        """Where the criteria begin, between the end of the verb and the first of them."""
        is_direct = bool(_TAKES_CRITERIA.fullmatch(tokens[end - 1].text))
        for at in range(end, first + 1):  # a patient who is described is the start of the criteria
            if is_direct and not self.is_empty(tokens[end:at]):
                break
            person = person_at(tokens[at:]) if at == end or tokens[at - 1].kind in ("prep", "comma") else None
            following = tokens[at + person + 1 :][: 3 if is_direct else 5] if person is not None else []
            if (
                has(following, "with")
                or has(following[:1], "limit")
                or re.search(r"^\S+(?:ing|ed)\b", words_of(following))
            ):
                return at
        start = end
        for at in range(end, min(first + 1, len(tokens))):
            token, passed = tokens[at], tokens[start:at]
            is_adjective = (
                at == end + 1 and passed and passed[0].kind == "word" and tokens[end - 1].word in ("is", "are")
            )
            is_adjective = is_adjective and (
                token.word in ("at", "for", "from") or passed[0].word.endswith(("able", "ive"))
            )
            is_object = not is_direct and start == end
            if token.word in _OPENERS or token.kind in ("colon", "with") or (token.word == "of" and at == end):
                leads_on = (
                    has(tokens[at + 1 : at + 2], "article", "number")
                    or at + 1 == first
                    or token.word in ("by", "as", "for")
                )
                if self.is_empty(passed) or is_adjective or (is_object and leads_on and token.kind != "with"):
                    start = at + 1
                elif token.word == "by" and tokens[start - 1].word in ("on", "in", "at"):
                    start = at + 1  # "diagnosed on CT by A"
            elif at == first and (
                self.is_empty(passed) or is_adjective or words_of(tokens[end:at]) in ("on target", "in range")
            ):
                is_name = (
                    passed
                    and (passed[0].kind == "article" or passed[-1].word == "of")
                    and not reading_of(passed[-1].word)
                )
                return start if is_name else at
            joins = token.kind in (*CONNECTIVES, "not", "without") or (token.kind == "with" and start <= at)
            if joins or (token.kind == "comma" and not self.is_empty(passed)):
                break
        return start

    def elliptical(self, tokens: list[Token]) -> Frame | None:
        """Divide a clause that has no verb: "mild (5–14)", "severe at 30 or more", "125–129 moderate"."""
        if not (places := criteria_at(tokens)):
            return None
        if (equals := find(tokens, "colon", start=places[-1])) and has(tokens[places[-1] : equals], *CONNECTIVES):
            return Frame(tokens[equals + 1 :], tokens[:equals], "label")  # "A + B = X"
        tail = trimmed(tokens[places[-1] + 1 :], any_of(r"as|an?|for|to"))
        tail = list(tail[0].inner) if len(tail) == 1 and tail[0].inner else tail
        if tail and (self._is_label(tail) or has(tokens[places[-1] :], "colon")):
            return Frame(tail, tokens[: places[-1] + 1], "label")
        head = trimmed(tokens[: places[0]], any_of(r"as|an?"), any_of(r"at|for|from|with|if|when|is|as|by"))
        if head and self._is_label(head):
            return Frame(head, tokens[places[0] :], "label")
        for end in range(1, min(len(head), 4)):  # "severe at an index of 30 or more"
            if head[end].word in ("at", "for", "with", "as", "by") and self._is_label(head[:end]):
                return Frame(head[:end], tokens[tokens.index(head[end]) + 1 :], "label")
        return None

    def _is_label(self, tokens: Tokens) -> bool:
        if re.fullmatch(r"[CT][34]", text_of(tokens)) and not self.topic.is_graded:
            return False  # a protein or a hormone
        text = GRADE.sub("", text_of(tokens)).lower()
        rest = {word for word in text.split() if not (self.topic.has_word(word) or reading_of(word))}
        is_verdict = GRADE.search(text_of(tokens)) or reading_of(text) or self.topic.opens_with(text)
        return text == "refer" or bool(is_verdict and rest <= {"disease", "risk", "range", "is", "it"})


def _has_like_limit(tokens: Tokens) -> bool:
    """Whether the last two limits lie on one side, as in "below 70, or below 80"."""
    sides = [token.bounds.ends[0][0][:1] for token in tokens if token.bounds and len(token.bounds.ends) == 1]
    return len(sides) > 1 and sides[-1] == sides[-2]


def _ends_in_count(tokens: Tokens) -> bool:
    phrase = tokens[: find(tokens, "colon")]
    return any(read_reference(phrase[start:]) for start in criteria_at(phrase) or [max(0, len(phrase) - 3)])
