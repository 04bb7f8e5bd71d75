"""A sentence as clauses. "And" may join two criteria or two statements, and only the second divides it."""

import re
from itertools import pairwise

from dxgraph.graph.planning.grammar.frames import CUT_OFF, Frame, Framer, criteria_at
from dxgraph.graph.planning.grammar.groups import PERSON, Groups, is_time, person_at
from dxgraph.graph.planning.grammar.references import read_reference
from dxgraph.graph.planning.grammar.tokens import (
    CONNECTIVES,
    PUNCTUATION,
    VERBS,
    Token,
    Tokens,
    after,
    find,
    has,
    has_limit,
    is_command,
    main_verb,
    strip,
    text_of,
    trimmed,
    words_of,
)
from dxgraph.graph.planning.grammar.verbs import ADVERB, is_listed_verb
from dxgraph.graph.planning.grammar.verdicts import GRADE, Topic, read_verdict, says_not_enough
from dxgraph.graph.planning.grammar.vocabulary import PREDICATE
from dxgraph.graph.planning.words import any_of

_DISCOURSE = any_of(
    r"alternatively|failing that|otherwise|however|in addition|additionally|also|then|thus|therefore|so|here|finally|"
    r"we(?: (?:also|then|now|only))?|likewise|similarly|conversely|equally|and|but|or|furthermore|moreover|formally|"
    r"(?:beyond|besides|on top of|in addition to|apart from|as well as|after) (?:that|this),|in practice|in short|"
    r"on top of th(?:is|at)|"
    r"alongside this,|given (?:that|this|both|these),|now|today|next|lastly|(?:first|second|third),|"
    r"\w+ally(?: speaking)?"
)
ECHO = any_of(
    r"(?:as|so)(?: too)? (?:is|are|does|do|can|may|will|would|should)|(?:do )?the same "
    r"(?:goes |holds |is true |applies )?(?:for|of|to|if|when)"
)
_ADVICE = any_of(r"should|may|can|will|needs|warrants")
_STAYS_NORMAL = re.compile(r"\b(?:remains?|stays?|still|is|lies) (?:with)?in (?:its|the) (?:normal|reference)")
_IS_FOUND = any_of(
    r"there|has|have|shows?|(?:is|are) (?:not|also|\w+ing)|must "
    r"(?:also|have|not|be (?:demonstrated|shown|seen|found|documented|confirmed|proved))|does not|neither|none"
)
_REPORTS = any_of(
    r"(?:propos|stat|specif|stipulat|recommend|advis|agre|hold|say|not|conclud|decid|rul)(?:e?s|ed?|ie[sd]|y)?"
)
_GOES_ON_TO_DEFINE = re.compile(r"(?:is|are) (?:diagnosed|defined|confirmed|met|satisfied|recognised|established) ")
_AS_A_RULE = any_of(r"often|usually|commonly|typically|sometimes|rarely|seldom|generally|frequently")
_TURNS_TO = any_of(r"fails?|has|have")
_A_STATE = any_of(rf"{PREDICATE.pattern}|absent|excluded|out")

Clause = tuple[list[Token], Frame | None]


def opening_of(clause: Tokens, topic: Topic) -> tuple[list[list[Token]], list[Token]]:
    """Split off a clause's openings, such as "In adults," and "at sea level,"."""
    openings: list[list[Token]] = []
    rest = list(clause) if after(clause, ECHO) is not None else trimmed(clause, _DISCOURSE)
    while end := _end_of_opening(rest, topic):
        openings.append(rest[:end])
        rest = trimmed(rest[end:], _DISCOURSE)
    return openings, rest


def _end_of_opening(tokens: list[Token], topic: Topic) -> int:
    if len(tokens) < 3 or after(tokens, ECHO) is not None:
        return 0
    kind = tokens[0].kind
    if kind == "limit" and is_time(tokens[0]) and tokens[1].kind == "comma" and criteria_at(tokens[2:]):
        return 1  # "Under 2 months, the limit is 60"
    if kind == "limit" and tokens[1].kind == "comma" and has(tokens, "if") and criteria_at(tokens[2:]):
        return 1  # "Between 10 and 15, it counts only if…"
    is_band = kind == "limit" and is_time(tokens[0]) and tokens[1].word in ("the", "it", "a", "an")
    if is_band and has(tokens[2:], "limit", "number"):
        return 1  # "From 50 to 75 years the figure is 900"
    that = next((at for at in range(2, min(8, len(tokens) - 2)) if tokens[at].word == "that"), 0)
    if (
        that
        and (
            _REPORTS.fullmatch(tokens[that - 1].text)
            or (tokens[that - 1].word == "require" and tokens[0].text.istitle())
        )
        and not has_limit(tokens[:that])
    ):
        return that + 1  # "Caine proposed that…"
    is_participle = kind == "word" and tokens[0].word.endswith(("ed", "ing")) and has(tokens[1:3], "prep", "article")
    is_participle = is_participle and (
        tokens[1].kind != "word" or words_of(tokens[find(tokens, "comma") :][1:2]) == "the"
    )
    if not (
        is_participle
        or kind in ("prep", "if", "comment", "provided", "without")
        or tokens[0].word == "while"
        or words_of(tokens[:2]) in ("with our", "with this")
        or (kind == "with" and not criteria_at(tokens[: find(tokens, "comma")]))
    ):
        return 0
    for at in range(2, len(tokens) - 1):
        token, rest = tokens[at], tokens[at + 1 :]
        if token.kind == "comma" and rest[0].kind not in CONNECTIVES:
            is_condition = kind == "if" or (kind == "provided" and has_limit(tokens[:at]))
            if (is_condition and not criteria_at(rest) and not has(rest, "if")) or (
                is_participle and has_limit(tokens[:at])
            ):
                return 0
            piece = rest[: find(rest, *VERBS, "comma", "limit", "if")]
            if not (has(piece, "or", "and") and has(rest[len(piece) :][:1], "comma")):  # "In A, B or C, …"
                return at
        elif kind == "if" and token.word == "the" and tokens[at - 1].kind == "limit" and criteria_at(rest):
            return at
        elif kind == "with" and token.kind == "article" and tokens[1].word in ("our", "this"):
            return at  # "with our assay a level above 5"
        elif kind == "prep":
            starts_name = token.kind == "article" or topic.has_word(token.text)
            if (token.kind == "article" and tokens[at - 1].kind == "limit") or (
                token.word == "only" and rest[0].kind == "article" and tokens[at - 1].kind == "word"
            ):
                return at
            is_limit = token.word == "the" and tokens[at - 1].kind != "prep" and CUT_OFF.search(words_of(rest[:2]))
            if (
                (
                    token.word in ("it", "we", "there", "our")
                    and rest[0].kind != "comma"
                    and tokens[at - 1].kind != "prep"
                )
                or is_limit
                or (token.word == "this" and has(rest[:1], *VERBS))
                or (starts_name and (PERSON.fullmatch(tokens[at - 1].text) or tokens[at - 1].word == "else"))
            ):
                return at
            if (
                token.kind in VERBS
                and "to" not in (tokens[0].word, tokens[at - 1].word)
                and not has(tokens[:at], "with")
            ):
                starts = (start for start in range(2, at) if tokens[start].kind == "article")
                return next((start for start in starts if tokens[start - 1].kind != "prep"), 0)
    return 0


class Clauses:
    """Divides sentences, and frames each clause."""

    def __init__(self, framer: Framer, groups: Groups) -> None:
        self.framer, self.groups, self.topic = framer, groups, framer.topic

    def split(self, tokens: list[Token]) -> list[Clause]:
        """Return each clause, with its frame if it states criteria."""
        clauses = [(clause, self._frame(clause)) for clause in self._divided(tokens)]
        ends = {id(token) for token, following in pairwise(tokens) if following.kind == "colon"}
        # A clause before a colon only announces the criteria after it.
        clauses = [
            (clause, None if id(clause[-1]) in ends and not criteria_at(clause) else frame) for clause, frame in clauses
        ]
        graded = [frame for _, frame in clauses if frame and read_verdict(frame.said, self.topic).grade]
        listed = self._grades_in_turn(tokens)
        return listed if len(listed) > len(graded) + 1 else clauses

    @staticmethod
    def is_echo(clause: Tokens) -> bool:
        return (rest := after(clause, ECHO)) is not None and not has(rest[:1], "not")

    @staticmethod
    def without_echo(clause: Tokens) -> list[Token]:
        return trimmed(clause, ECHO)

    def _frame(self, clause: Tokens) -> Frame | None:
        main = opening_of(clause, self.topic)[1]
        main = [Token("word", "it"), *main] if words_of(main[:1]) in ("is", "are", "requires", "needs") else main
        return None if self.is_echo(clause) else self.framer.frame(main)

    def _divided(self, tokens: list[Token]) -> list[list[Token]]:
        for at in range(2, len(tokens) - 2):
            is_joint = tokens[at].kind == "semicolon" or (tokens[at].kind == "comma" and tokens[at + 1].kind == "and")
            if is_joint and self._is_full_stop(tokens[:at], tokens[at], rest := strip(tokens[at:], "and")):
                return [*self._divided(tokens[:at]), *self._divided(rest)]
        for at, token in enumerate(tokens):
            if at > 1 and token.kind in (*PUNCTUATION, *CONNECTIVES) and (rest := strip(tokens[at:], *CONNECTIVES)):
                joint = tokens[at : len(tokens) - len(rest)]
                if self._starts_anew(tokens[:at], joint, rest):
                    return [tokens[:at], *self._divided(rest)]
        return [tokens] if tokens else []

    @staticmethod
    def _is_full_stop(left: Tokens, joint: Token, right: Tokens) -> bool:
        """Whether two whole clauses meet, the second of which counts the first's list or points back to its limits."""
        verb = main_verb(right)
        if not verb or main_verb(left) is None or has([*left, *right], "semicolon", "enumerator"):
            return False
        limits = [token.bounds for token in right if token.bounds]
        points_back = len(limits) == 1 and limits[0].points_to and has(right[:verb], "limit") and not has(left, "if")
        is_count = joint.kind == "semicolon" and not has(left, "colon") and read_reference(right[:verb])
        return bool(points_back or is_count)

    def _starts_anew(self, left: list[Token], joint: Tokens, rest: list[Token]) -> bool:
        """Whether a new statement begins after the joint, and not one more criterion or more of the verdict."""
        main, first = opening_of(left, self.topic)[1], self._frame(left)
        is_clause, is_semicolon = main_verb(main) is not None, has(joint, "semicolon")
        right = opening_of(rest[: find(rest, "semicolon")], self.topic)[1]
        verb = main_verb(right[: find(right, "comma", "colon")])
        if joint[-1].word == "nor" and "neither" in words_of(left).split():
            return False
        if self.is_echo(rest) or (
            rest[0].word == "so" and has(joint, "comma") and not (criteria_at(left) and criteria_at(rest))
        ):
            return True
        if is_clause and not criteria_at(left) and _GOES_ON_TO_DEFINE.match(words_of(rest)) and criteria_at(rest):
            return True
        is_coordinated = is_semicolon or (has(joint, "comma") and has(joint, *CONNECTIVES))
        if is_coordinated and verb and has(left, "and") and getattr(read_reference(rest[:verb]), "total", None):
            return True  # "…, B and C, and two of the three are needed"
        if _is_independent(left, joint, rest):
            return True
        if is_coordinated and is_clause and verb is not None:
            is_next_band = is_time(rest[0]) and has(rest[:1], "limit") and right[0] is not rest[0]
            is_dismissed = first and first.form == "concludes" and not has_limit(left) and joint[-1].word == "but"
            is_taken_back = (
                first
                and first.form == "concludes"
                and joint[-1].word == "but"
                and right[0].word in ("the", "this", "it")
            )
            if is_next_band or (is_taken_back and has(right, "with", "if")) or (is_dismissed and criteria_at(rest)):
                return True  # "…, and over 70 years it is 9", "One is not enough, but two are"
        if has(joint, "colon"):
            if criteria_at(left):
                own = self._frame(rest) if verb and criteria_at(rest) else None
                is_own = own and own.form == "concludes" and read_verdict(own.said, self.topic).role == "diagnoses"
                return is_clause and has_limit(main) and verb is not None and bool(is_own or not criteria_at(rest))
            frame = self._frame(rest) if is_clause and main_verb(rest) is not None and not has_limit(rest) else None
            if frame and frame.form == "concludes":
                return read_verdict(frame.said, self.topic).role in ("names", "diagnoses")
            is_denied = (
                first is not None and read_verdict(first.said, self.topic).is_denied and "alone" in words_of(left)
            )
            return is_clause and (is_denied or (verb is not None and self._has_verdict(rest, after_condition=True)))
        series = left[find(left, "unless", "without", "provided") or len(left) :]
        if has(series, "comma") and not has(series, "and", "or") and not is_semicolon and not has(rest, *VERBS):
            return False  # it closes the series "unless A, B, or C"
        colon = find(left, "colon")
        if (
            colon
            and not is_semicolon
            and has(left[:colon], "number")
            and not has(left[colon:], "and", "or")
            and has_limit(rest)
        ):
            return False  # it goes on with the list that was announced
        if is_semicolon and rest[0].word == "by" and "by" in words_of(left).split() and main_verb(right) is None:
            return False  # "by A; by B; or by C"
        is_full_stop = (
            is_semicolon and not has(joint, *CONNECTIVES) and not has(left, "colon", "enumerator", "semicolon")
        )
        is_concluded = first and first.form == "concludes" and not has_limit(rest)
        if is_full_stop and is_clause and (main_verb(right) is not None or is_concluded):
            return True
        if not (criteria_at(left) or (first and first.form == "if")):
            is_shared = (at := find(rest, "if", "unless", "provided")) and rest[
                at - 1
            ].kind == "comma"  # "X is likely, and Y is needed, when A"
            return (
                is_coordinated
                and is_clause
                and not has(main, "colon", "if")
                and verb is not None
                and not is_shared
                and (
                    verb > 0
                    or is_command(right)
                    or right[0].word == "must"
                    or (right[0].word == "is" and has_limit(right) and has(main, "modal"))
                )
            )
        if first is None or (
            left[0].kind == "prep"
            and not is_clause
            and not is_semicolon
            and verb is not None
            and person_at(left[1:]) is not None
        ):
            return False
        if first.form == "if" and has_limit(first.stated) and _is_gapped(rest, right):
            return True
        if is_coordinated and has_limit(rest) and not has(rest, *VERBS):
            is_other_group = (
                left[0].kind == rest[0].kind == "prep"
                and self.groups.read(strip(left[: len(left) - len(main)])) is not None
            )
            is_added = re.search(r" with$|^plus$|^as well as$|^in addition to$|^alongside$", joint[-1].word)
            if is_other_group or (first.form == "concludes" and not has(first.stated, "colon") and not is_added):
                return True
        if (
            has_limit(rest)
            and person_at(rest) is not None
            and (person_at(main) is not None or (is_coordinated and verb))
        ):
            return True  # "A man has X above 5, and a woman above 4"
        if not has(joint, *PUNCTUATION) and _STAYS_NORMAL.search(words_of(rest)) and first.form != "concludes":
            return False  # "a TSH above 4.5 while the free T4 remains within its range" is one rule
        places = criteria_at(rest)
        if has_limit(rest) or (
            places and (verb is None or places[0] < verb or first.form == "if") and rest[0].word != "these"
        ):
            if first.form == "plain" and not is_clause:
                return False  # its verb is yet to come
            is_closed = (
                first.form == "concludes" and is_coordinated and verb is not None and not has(first.stated, "colon")
            )
            is_open = first.form in ("if", "plain") and not is_semicolon and left[0].kind != "if"
            return bool(criteria_at(left)) and (is_closed or self._has_verdict(rest, after_condition=is_open))
        if is_semicolon:
            return rest[0].word == "otherwise" or (verb is not None and not has(left, "semicolon"))
        is_verdict = first.form == "concludes" or (first.form == "plain" and not is_clause) or left[0].kind == "if"
        is_verdict = is_verdict or (first.form == "if" and has(joint, "or") and not is_command(rest))
        return has(joint, *CONNECTIVES) and not is_verdict and _is_advice(left, rest, has(joint, "comma"))

    def _has_verdict(self, tokens: list[Token], *, after_condition: bool) -> bool:
        """Whether the tokens open a statement with a verdict of its own, and do not merely report a finding."""
        places = criteria_at(tokens)
        end = find(tokens, *PUNCTUATION, *CONNECTIVES, start=places[0]) if places else None
        frame = self._frame(tokens[:end])
        if frame is None or frame.form == "plain" or has(frame.stated[:1], "rule") or not places:
            return False
        verdict = read_verdict(frame.said, self.topic)
        if frame.form == "label":  # "…, and a structural abnormality: A or B" is one more criterion
            is_class = bool(verdict.grade) or self.topic.is_graded
            return is_class or (not has(tokens[:end], "colon") and verdict.role in ("names", "reads", "acts"))
        if frame.form == "concludes" and after_condition and verdict.role == "reads" and has(tokens, "rule"):
            return False  # "…and two of these are low:" is one more condition
        if frame.form == "concludes":
            return bool(trimmed(frame.said, PREDICATE, PREDICATE)) and not _A_STATE.fullmatch(frame.said[-1].text)
        if frame.form == "if":
            return main_verb(frame.said) is not None or bool(verdict.grade)
        has_subject = frame.said[0].kind not in VERBS
        is_read = verdict.role == "reads" and not after_condition and not _TURNS_TO.search(words_of(frame.said))
        is_limit = bool(CUT_OFF.search(words_of(frame.said))) and has_subject
        is_named = verdict.role in ("names", "diagnoses", "acts") and not has(frame.stated[:1], "limit")
        is_named = is_named or (verdict.role == "names" and (verdict.share == 1 or not after_condition))
        return (
            bool(verdict.grade)
            or is_read
            or is_limit
            or (is_named and has_subject)
            or (is_command(frame.said) and frame.said[0].word not in ("have", "be", "show"))
        )

    def _grades_in_turn(self, tokens: list[Token]) -> list[Clause]:
        """Pair grades with limits that alternate, whatever words lie between: "as mild (5–14) or severe (≥15)"."""
        labels, limits = _grade_spans(tokens), [at for at, token in enumerate(tokens) if has_limit([token])]
        if len(labels) < 2 or len(limits) < len(labels) or "either" in words_of(tokens[: labels[0][0]]).split()[-1:]:
            return []
        leads = labels[0][0] < limits[0]
        edges = [*(start for start, _ in labels), len(tokens)] if leads else [0, *(end for _, end in labels)]
        clauses: list[Clause] = [(tokens[: labels[0][0]] if leads else tokens[labels[-1][1] :], None)]
        for (start, end), (first, last) in zip(labels, pairwise(edges), strict=True):
            stretch = tokens[end:last] if leads else tokens[first:start]
            own = [at for at, token in enumerate(stretch) if has_limit([token])]
            if not own or has(strip(stretch[own[-1] + 1 :], *CONNECTIVES), *CONNECTIVES, "with", "without", "if"):
                return []
            # Words before the last "when", comma or preposition are glue, or end the clause before.
            glue = [
                at
                for at in range(own[0])
                if stretch[at].kind in ("if", *PUNCTUATION, *CONNECTIVES)
                or stretch[at].word in ("at", "for", "with", "as", "from")
            ]
            stated = trimmed(stretch[glue[-1] + 1 if glue else 0 : own[-1] + 1], ADVERB)
            clauses.append((tokens[start:end], Frame(tokens[start:end], stated, "label")))
        return clauses


def _is_independent(left: Tokens, joint: Tokens, rest: Tokens) -> bool:
    """Whether the shape alone shows two statements: background and then a limit, or a limit and then its other side."""
    verb, limit = main_verb(rest), find(rest, "limit")
    if verb is None or limit is None or limit > verb or has(left, "colon"):
        return False
    if has(joint, "semicolon"):
        return bool(getattr(rest[limit].bounds, "points_to", "")) and not has(joint, *CONNECTIVES)
    is_clause = main_verb(left) is not None and not has(left, "if", "unless", "provided", "with", "comma")
    is_background = has(joint, "and") and not criteria_at(left) and not has(left, "modal")
    return is_clause and has(joint, "comma") and (rest[0].word == "so" or is_background)


def _is_gapped(clause: Tokens, main: Tokens) -> bool:
    """Whether a clause leaves out the verb before it: "…; in women, when it is 4", "… and mild when it is 2"."""
    at = find(main, "if")
    has_opening = at == 0 and clause[0].kind == "prep"
    is_named = at in (1, 2) and all(token.kind == "word" and not ADVERB.fullmatch(token.text) for token in main[:at])
    return (has_opening or is_named) and has_limit(main)


def _grade_spans(tokens: Tokens) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for start in range(len(tokens)):
        if start and tokens[start - 1].word in ("free", "total"):  # T4 is a hormone
            continue
        ends = [
            end
            for end in range(start + 1, min(start + 4, len(tokens) + 1))
            if GRADE.fullmatch(text_of(tokens[start:end]))
        ]
        if (
            ends
            and not (spans and start < spans[-1][1])
            and not re.fullmatch("low|high|normal", text_of(tokens[start : ends[-1]]).lower())
        ) or (ends and not (spans and start < spans[-1][1]) and not has(tokens[ends[-1] :][:1], "word")):
            spans.append((start, ends[-1]))
    return spans


def _is_advice(left: Tokens, rest: Tokens, after_comma: bool) -> bool:
    """Whether a clause with no limit adds no criterion. After a comma, only one that says what is found does."""
    verb = find(rest[: find(rest, "comma")], *VERBS)
    if (is_command(rest) and (is_command(left) or rest[0].kind == "word")) or "otherwise" in (
        rest[0].word,
        rest[-1].word,
    ):
        return True
    is_order = is_command(left) and is_listed_verb(rest[0].word) and not has(rest, *VERBS)
    if after_comma and (
        is_order or says_not_enough(words_of(rest)) or (verb == 0 and _AS_A_RULE.match(words_of(rest[1:])))
    ):
        return True
    if verb == 0 and re.match(r"is (?:\w+ )?(?:diagnosed|confirmed|present|excluded|reported)\b", words_of(rest)):
        return True
    if verb is None or _A_STATE.fullmatch(rest[-1].text):
        return rest[0].word == "then"
    condition = left[find(left, "if") or len(left) :]
    if has(condition, "comma") and has_limit(condition) and not has(condition, *CONNECTIVES):
        return False  # it closes the series "if A, B, and C"
    if not verb and person_at(left) is not None and not has(left, "if") and rest[0].word.endswith("s"):
        return False  # "The patient has A, and suffers B"
    if after_comma and not verb and rest[0].word not in ("is", "are", "has", "have", "shows", "must", "does", "do"):
        return True
    if _ADVICE.fullmatch(rest[verb].text) or words_of(rest[verb + 1 : verb + 2]) == "then":
        return True
    is_found = (
        _IS_FOUND.search(words_of(rest[: verb + 3])) or has(rest[:1], "not", "with", "if", "provided") or not verb
    )
    is_in_series = has(left[find(left, "if") or len(left) :], "comma")
    return after_comma and not is_found and not is_in_series
