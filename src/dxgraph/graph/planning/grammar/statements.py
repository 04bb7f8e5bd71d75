"""A sentence as statements: for each clause its criteria, its verdict, and whom it is for."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from dxgraph.core.rules import And, Fact, Or, Rule, map_criteria, subterms
from dxgraph.graph.planning.grammar.clauses import Clauses, opening_of
from dxgraph.graph.planning.grammar.drafts import EVERYONE, Assumed, Measure, Reference, join, with_operator
from dxgraph.graph.planning.grammar.expressions import Parser
from dxgraph.graph.planning.grammar.findings import is_prose
from dxgraph.graph.planning.grammar.frames import CUT_OFF, Form, Frame, Framer, criteria_at
from dxgraph.graph.planning.grammar.groups import PERSON, is_time, person_at
from dxgraph.graph.planning.grammar.phrases import RANGE_FOR
from dxgraph.graph.planning.grammar.references import read_count
from dxgraph.graph.planning.grammar.tokens import (
    CONNECTIVES,
    PUNCTUATION,
    VERBS,
    Token,
    Tokens,
    Unexplained,
    after,
    find,
    has,
    has_limit,
    is_command,
    main_verb,
    split,
    strip,
    text_of,
    trimmed,
    verb_end,
    words_of,
)
from dxgraph.graph.planning.grammar.verbs import ADVERB, PARTICIPLE
from dxgraph.graph.planning.grammar.verdicts import GRADE, Topic, Verdict, read_verdict, reading_of
from dxgraph.graph.planning.grammar.vocabulary import OPENING
from dxgraph.graph.planning.words import any_of, key_words

_NEEDED = any_of(
    r"required|needed|present|met|fulfilled|satisfied|found|enough|sufficient|suffice|necessary|mandatory|essential|"
    r"apply|will do"
)
_IS_ENOUGH = any_of(
    r"independently|establishes|confirms|is diagnostic|qualifies|enough|sufficient|suffices|alone|on its own|"
    r"by itself|in its own right"
)
_EXCLUDES = re.compile(r"^(?:exclude|preclude|invalidate|rule (?:\w+ ){0,2}out|are (?:all )?exclusions)\b")
_EACH_SUFFICES = re.compile(
    r"\b(?:groups|indications|flags|reasons|triggers|grounds|routes|options) (?:\w+ ){0,4}(?:are|include|comprise):?$|"
    r"^(?:are each|each) "
)
_ALL_SUFFICE = re.compile(
    r"\bare (?:both|all) (?:diagnostic|sufficient|enough|indications|grounds|reasons|triggers)\b(?! together)|"
    r"(?<!they )(?<!must )\b(?:both|all) (?:count as|qualify|warrant|trigger|justify|call for)\b"
)
_ALL_AT_ONCE = any_of(r"all|both|together|combin\w+|must|needed|required|necessary|essential|mandatory|points?")
_END_OF_NORMAL = re.compile(r"^(?:the |our )?(?:\S+ )?(?:(?P<upper>upper)|lower) (?:\w+ )?limit\b.* (?:is|as|at|are)$")
_STATES_A_FACT = any_of(
    r"must|required|needed|present|absent|excluded|no|not|without|unless|if|provided|or|also|has|have|shows?|there"
)
_IN_HEALTH = re.compile(r"(?:normally|in health)\b(?!.*\b(?:diagnos|defin|abnormal))")
_THE_SAME_PATIENTS = re.compile(r"(?:in|for) (?:them|(?:these|such|those) \w+|this group)")
_INDICATED_IN = re.compile(r"\b(?:indicated|recommended|licensed|offered|advised) (?:in|for) (?!the |this )([\w -]+)$")
_A_STUDY = any_of(r"series|cohorts?|trials?|(?:one|a|some) (?:\w+ )?stud(?:y|ies)")
_THE_METHOD = any_of(r"assay|analyser|laboratory|method|kit|machine|device")
_STATISTIC = any_of(r"sensitivity|specificity|risk|mortality|accuracy|probability|likelihood|predictive")
_PARTS = re.compile(r"(?:(?:criteri\w+|parts?|both|either|plus|and|or|with|[A-E1-5]|I{1,3}|IV),? ?){3,}")
_MOVED = any_of(r"dropped|fallen|risen|climbed|gone|crept|slipped|to|now|already")
_THAT_HAS = re.compile(r"(?:that|which) (?:has|meets|satisfies|fulfil+s|shows)")
_CONCLUDES = re.compile(
    r"(?:justif|warrant|merit|count|qualif|confirm|establish)\w*\b|is (?:enough|sufficient|diagnostic)"
)
_BEGINS_AT = re.compile(r"\b(?:(?:begins|starts) at|from)$")
_FOR_THE_DIAGNOSIS = re.compile(r"to \w|for (?:an?|the) (?:\w+ )?(?:diagnosis|label|definition)")
_NO_SUBJECT = any_of(
    r"bands?|who|out|\w+-specific|pass|very|equivalent|same|minimum|maximum|therapeutic|it|this|that|they|there|we|"
    r"our|values?|readings?|"
    r"results?|range|"
    r"upper|lower|reference|corresponding|"
    r"severity|"
    r"disease|graded?|cut-? ?offs?|thresholds?|limits?|figure|diagnosis|definition|criteri\w+|test|screen"
)


@dataclass(eq=False)
class Statement:
    """`rule` is None when its criteria could not be read, and `problem` then says why."""

    said: list[Token]
    stated: list[Token]
    form: Form
    words: str = ""  # its whole clause, in lower case
    group: Rule | None = None
    setting: str = ""  # an opening that names no group, such as "at altitude"
    subject: str = ""  # what the verdict's side names, for a limit that names nothing
    verdict: Verdict = field(default_factory=lambda: Verdict("other"))
    rule: Rule | None = None
    problem: str | None = None
    is_bare: bool = False  # it has no verdict of its own, as "The patient must have A" has not

    @cached_property
    def has_criteria(self) -> bool:
        """Whether it compares or counts. One that only joins facts may be mere description."""
        names_parts = _PARTS.fullmatch(text_of(self.stated))
        is_bare_count = isinstance(self.rule, Reference) and len(self.stated) == 1
        is_enough = is_bare_count and (
            _NEEDED.search(words_of(self.said)) or has(self.said[-1:], "with")
        )  # "…; two will do"
        return bool(criteria_at(self.stated) or names_parts or is_enough) or has_limit(self.said)


class StatementReader:
    """Reads sentences about one condition."""

    def __init__(self, parser: Parser, topic: Topic, *, is_antenatal: bool) -> None:
        self._is_antenatal = is_antenatal
        self.parser, self.topic, self.framer = parser, topic, Framer(topic)
        self._clauses = Clauses(self.framer, parser.groups)
        self._last: Statement | None = None

    def read(self, tokens: Tokens) -> tuple[list[Statement], list[list[Token]]]:
        """Return the sentence's statements, and its clauses that state no criterion."""
        statements: list[Statement] = []
        remarks: list[list[Token]] = []
        openings: list[list[Token]] = []
        whom: list[list[Token]] = []
        for clause, frame in self._clauses.split(strip(tokens)):
            own, rest = opening_of(clause, self.topic)
            if own and _THE_SAME_PATIENTS.fullmatch(words_of(own[0])):
                own = openings or whom or own  # "After surgery it widens, and in these patients…"
            verb = main_verb(rest)
            person = person_at(rest[:1])
            verb = 1 if person is not None and verb and not has(rest[1:2], "with", "prep") else verb
            whom = [[Token("prep", "in"), *rest[:verb]]] if verb and not has_limit(rest) else []
            if (
                person_at(rest) is not None
                and any(map(self.parser.groups.read, openings))
                and statements
                and has_limit(statements[-1].stated)
            ):
                openings = []  # "In men it is 5; women are allowed 7"
            openings = own or openings  # "In women, A is mild and B is severe": it holds until another replaces it
            last = self._last
            is_elliptical = frame is None or (
                frame.form == "plain" and not has(rest, *VERBS) and not has(rest[:1], "word", "article")
            )
            if is_elliptical and last and ((statements and criteria_at(clause)) or self._clauses.is_echo(clause)):
                # "…; in women, below 54" and "So does B" keep the verdict before them.
                frame = Frame(last.said, self._clauses.without_echo(rest), last.form)
            if frame is None:
                remarks.append(clause)
            else:
                statements.append(self._statement(frame, openings, text_of(clause).lower()))
                self._last = statements[-1]
        return statements, remarks

    def labelled(self, label: Tokens, tokens: Tokens) -> Statement:
        """Return the statement of a row or an entry whose verdict is already known."""
        if not has(tokens, *CONNECTIVES) and all(
            map(has_limit, split(tokens, "comma"))
        ):  # "Stage I: A below 2, B below 15"
            tokens = [Token("and", "and") if token.kind == "comma" else token for token in tokens]
        return replace(self._statement(Frame(list(label), list(tokens), "label"), [], ""), subject="")

    def _statement(self, frame: Frame, openings: list[list[Token]], words: str) -> Statement:
        statement = Statement(frame.said, frame.stated, frame.form, words)
        for opening in openings:
            self._take_opening(statement, opening)
        if frame.label and (group := self.parser.groups.read(frame.label)) is not None:
            statement.group = group
        elif frame.label:
            statement.subject = text_of(frame.label)
        try:
            self._take_group(statement)
            _take_bearer(statement)
            _take_indication(statement)
            self._take_subject(statement)
            statement.rule = _completed(statement, self._criteria(statement))
        except Unexplained as error:
            statement.problem = str(error)
        is_usual = statement.form == "defines" and has_limit(statement.stated) and _IN_HEALTH.match(words)
        is_normal = is_usual or _END_OF_NORMAL.search(words_of(statement.said))
        statement.verdict = (
            Verdict("reads", True, reading="normal") if is_normal else read_verdict(statement.said, self.topic)
        )
        if _A_STUDY.search(statement.setting):
            statement.verdict = replace(statement.verdict, is_aside=True)
        statement.is_bare = (
            self.framer.is_empty(statement.said) and statement.verdict.role == "other" and statement.form != "if"
        )
        statement.is_bare &= not any(
            PARTICIPLE.fullmatch(token.word) or token.word == "it" for token in statement.said
        ) and not is_command(statement.said[:1] if statement.group is None else [])
        hint = _subject(statement)
        hint = "" if is_prose(hint) else hint
        is_class = statement.form == "label" and self.topic.has_word(hint)
        statement.subject = statement.subject if is_class else hint or statement.subject
        if not statement.subject and statement.setting and openings[-1][0].word == "for" and CUT_OFF.search(words):
            if _THE_METHOD.search(statement.setting):  # "For this assay, the limit is 14"
                statement.setting = ""
            statement.subject, statement.setting = statement.setting, ""  # "For urea, the limit is 7"
        return statement

    def _criteria(self, statement: Statement) -> Rule:
        """Parse the criteria. If they will not parse, words that join nothing to them may belong to the verdict."""
        statement.stated = _with_reasons_apart(statement)
        try:
            return self.parser.parse(statement.stated)
        except Unexplained:
            for start, end in _narrower_spans(statement):
                stated = statement.stated
                with suppress(Unexplained):
                    rule = self.parser.parse(stated[start:end])
                    statement.said = [*statement.said, *stated[:start], *stated[end:]]
                    statement.stated = stated[start:end]
                    statement.form = "defines" if statement.form == "plain" else statement.form
                    self._take_group(statement)
                    return rule
            lead = statement.stated[:-1]
            if (
                not has(statement.stated[-1:], "rule")
                or (criteria_at(lead) and has_limit(lead))
                or has(lead, *CONNECTIVES, "not", "without", "unless")
            ):
                raise
            # A lead-in that joins nothing to its list only introduces it.
            statement.said, statement.stated = [*statement.said, *lead], statement.stated[-1:]
            return self.parser.parse(statement.stated)

    def _take_opening(self, statement: Statement, opening: list[Token]) -> None:
        """An opening may name a group, add a criterion, hold the verdict, or only set the scene."""
        if opening[0].kind == "with" and _THE_METHOD.fullmatch(opening[-1].text):
            return  # "with our assay"
        group = self.parser.groups.read(opening)
        if (
            group is None
            and is_time(opening[-1])
            and opening[-1].kind == "limit"
            and has(statement.stated, "limit", "number")
        ):
            # An age or a stage of pregnancy, for which the clause gives its own limit.
            name = text_of(trimmed(opening[:-1], any_of("at|in|an?|the"), any_of("of")))
            name = "gestation" if name == "pregnancy" else name
            if len(opening) == 1 or re.fullmatch(r"(?:\w+ )?(?:age|gestation)", name):
                assert opening[-1].bounds
                is_gestation = self._is_antenatal and "week" in opening[-1].word
                group = Measure(name or ("gestation" if is_gestation else "age"), opening[-1].bounds)
        if group is None and opening[0].kind in ("if", "provided", "without", "with"):
            with suppress(Unexplained):
                group = self.parser.parse(opening[opening[0].kind != "without" :])
        is_purpose = opening[0].word == "for" and self.topic.share(text_of(opening)) == 1
        if group is not None and opening[0].kind != "provided":
            statement.group = join("and", [group, statement.group or EVERYONE])
        elif (
            has_limit(opening)
            and statement.form == "defines"
            and is_command(statement.said)
            and not criteria_at(statement.stated)
        ):
            statement.said, statement.stated = [*statement.said, *statement.stated], opening[1:]  # "At 2 or more, call"
        elif has_limit(opening) or opening[0].kind == "provided":
            statement.stated = [
                *opening[opening[0].kind != "limit" :],
                Token("provided", "provided"),
                *statement.stated,
            ]
        elif is_purpose or _FOR_THE_DIAGNOSIS.match(words_of(opening)):
            statement.said = [*opening, *statement.said]
            statement.form = "defines" if statement.form == "plain" else statement.form
        elif (
            (denial := find(opening, "not", "without"))
            and opening[0].kind == "prep"
            and opening[denial].word in ("no", "without")
        ):
            statement.stated = [*statement.stated, Token("provided", "provided"), *opening[denial:]]
        elif opening[0].kind == "prep":
            statement.setting = text_of(strip(opening[1:], "article"))

    def _take_subject(self, statement: Statement) -> None:
        """In "New headache justifies referral only when A", the subject is a criterion too."""
        verb, said = find(statement.said, *VERBS), statement.said
        goes_on = has(said[-2:-1], "and") and has(said[-1:], "verb") and PERSON.search(words_of(said[:2]))
        if goes_on and statement.form == "defines" and read_verdict(said, self.topic).role == "other":
            statement.said, statement.stated = [], [*said, *statement.stated]  # "The patient needs A and has B"
        if statement.form != "if" or not verb or not _CONCLUDES.match(words_of(statement.said[verb:])):
            return
        subject = statement.said[:verb]
        if (
            not self.framer.is_empty(subject)
            and has_limit(statement.stated)
            and not _is_measured(subject, statement.stated)
        ):
            statement.stated = [*subject, Token("provided", "provided"), *statement.stated]
            statement.said, statement.form = statement.said[verb:], "concludes"

    def _take_group(self, statement: Statement) -> None:
        """Move to the statement's group the patient whom the verdict describes: "A man over 50 has X if…"."""
        said = statement.said
        at = next((at for at in range(1, len(said)) if _adds_criteria(said, at)), 0)
        if statement.form == "concludes" and at:
            is_denial = said[at].kind == "without"
            joint = Token("comma", ",") if is_denial else Token("provided", "provided")
            statement.stated = [*statement.stated, joint, *said[at + (not is_denial) :]]
            said = strip(said[:at], "and")
        for at in range(find(said, "comma", "comment", "semicolon") or len(said)):
            previous = said[at - 1] if at else Token("prep", "")
            opens = previous.kind in ("prep", *VERBS)
            may_be_group = person_at(said[at:]) is not None or previous.word in ("in", "on", "during")
            if not (opens and may_be_group):
                continue
            end = next((end for end in range(at + 1, len(said)) if _ends_group(said, end)), len(said))
            if (group := self.parser.groups.read(said[at:end])) is not None:
                statement.group = join("and", [statement.group or EVERYONE, group])
                said = said if group == EVERYONE else [*said[:at], *said[end:]]
                break
        statement.said = said
        end = find(said, "comma", "comment", "and", "semicolon") or len(said)
        is_second = has(said[-3:-2], "comma") and has(said[-2:-1], "and", "or") and has(said[-1:], "prep")
        if is_second or has(said[:end], "if", "unless", "provided") or has(said[-1:], "or"):
            raise Unexplained(f"“{text_of(said)}” is not understood")
        said = [token for token in said if not (token.bounds and token.bounds.points_to)]  # "is above the limit when…"
        if has(said[:end], "limit") or (has(said, "limit") and has(said[end : end + 2], "or")):
            raise Unexplained(f"the limit in “{text_of(said)}” is not understood")


def _with_reasons_apart(statement: Statement) -> list[Token]:
    """ "It is advised for A, and for B" gives two reasons, each of which is enough."""
    tokens = list(statement.stated)
    is_reason = re.search(
        r"(?<!look)(?<!check)(?<!ask)(?<!search)(?<!examine)(?<!test)(?<!looks) for$|(?:warrant|trigger|prompt|"
        r"justifi|indicat)ed by$",
        words_of(statement.said),
    )
    for at in range(1, len(tokens) - 2) if is_reason else ():
        is_in_series = text_of(tokens[at - 1 : at]) == "," or f", {statement.said[-1].word} " in text_of(tokens[:at])
        if (
            is_in_series
            and text_of(tokens[at : at + 2]) == f"and {statement.said[-1].word}"
            and not is_time(tokens[at + 2])
        ):
            tokens[at] = Token("or", "or")
    repeats = [
        at
        for at in range(1, len(tokens) - 1)
        if tokens[at].word == "for" and tokens[at - 1].kind in ("comma", "or", "and") and not is_time(tokens[at + 1])
    ]
    is_series = words_of(statement.said[-1:]) == "for" and not has(tokens, "semicolon")
    return [
        token
        for at, token in enumerate(tokens)
        if not (is_series and at in repeats and person_at(tokens[at + 1 :]) is None)
    ]


def _is_measured(subject: Tokens, stated: Tokens) -> bool:
    """Whether the criteria give the subject's own limit: "A rise counts when it exceeds 5"."""
    pronouns = {"it", "its", "they", "their"}
    words = set(key_words(text_of(stated[: find(stated, "limit")])))
    return (
        not words
        or bool(words & {*pronouns, *key_words(text_of(subject))})
        or (len(subject) == 2 and subject[0].kind == "article")
    )


def _take_bearer(statement: Statement) -> None:
    """In "a tumour whose diameter is…", the tumour is what is being judged, and no finding."""
    stated = statement.stated
    if (
        len(stated) > 2
        and re.fullmatch(r"[a-z]+[^sui]s", stated[0].word)
        and stated[1].kind == "with"
        and person_at(stated) is None
    ):
        stated = [Token("article", "a"), *stated]
    if len(stated) > 3 and stated[0].word in ("a", "an", "any") and person_at(stated) is None:
        at = next(
            (
                at
                for at in range(2, 4)
                if stated[at].kind == "with" or _THAT_HAS.fullmatch(words_of(stated[at : at + 2]))
            ),
            0,
        )
        is_measured = at and stated[at].kind != "with" and not trimmed(stated[at + 2 : find(stated, "limit")], _MOVED)
        if (
            at
            and not is_measured
            and all(token.kind == "word" for token in stated[1:at])
            and (at == 2 or stated[at].word != "with")
        ):
            statement.group = join("and", [statement.group or EVERYONE, Assumed(text_of(stated[1:at]))])
            statement.stated = stated[at + 1 + (stated[at].kind != "with") :]
    person = person_at(stated)
    who = next((at for at, token in enumerate(stated) if token.word in ("who", "whose")), 0)
    if (
        person is not None
        and who > person + 2
        and (stated[person + 1].word in ("with", "in", "on") or stated[person + 1].word.endswith("ing"))
        and statement.form == "defines"
    ) and all(token.kind in ("word", "article") for token in stated[person + 2 : who]):  # "a patient with X who…"
        statement.group = join("and", [statement.group or EVERYONE, Assumed(text_of(stated[person + 2 : who]))])
        statement.stated = [*stated[: person + 1], *stated[who:]]
    said = statement.said
    at = next((at for at in range(2, len(said) - 2) if words_of(said[at : at + 2]) in ("for a", "for an")), 0)
    is_indication = at and all(token.kind == "word" for token in said[at + 2 :]) and person_at(said[at + 1 :]) is None
    if is_indication and statement.form == "if" and re.match("offer|give|start|consider|prescribe|use", said[0].word):
        statement.group = join("and", [statement.group or EVERYONE, Assumed(text_of(said[at + 2 :]))])


def _take_indication(statement: Statement) -> None:
    """In "The drug is indicated in A, provided that B", A is whom it is for."""
    found = _INDICATED_IN.search(text_of(statement.said)) if statement.form == "if" else None
    if found and not PERSON.search(found[1]):
        statement.group = join("and", [statement.group or EVERYONE, Assumed(found[1])])


def _narrower_spans(statement: Statement) -> Iterator[tuple[int, int]]:
    """Where the criteria might begin and end, if nothing before or after that could be one of them."""
    tokens = statement.stated
    if not (places := criteria_at(tokens)):
        return
    starts, ends = [0], [len(tokens)]
    for at in range(1, places[0] + 1 if statement.form != "concludes" else 0):
        token = tokens[at - 1]
        adds_a_fact = token.kind == "with" and not PERSON.search(words_of(tokens[:at]))
        if adds_a_fact or token.kind in (*CONNECTIVES, "not", "without", "unless", "provided"):
            break
        if token.kind in (*VERBS, "prep", "with", "colon", "comma") and tokens[at].kind != "limit":
            starts.append(at)
    for at in range(places[-1] + 1, len(tokens)):
        rest = tokens[at:]
        is_clause = (rest[0].kind in (*PUNCTUATION, *VERBS) or rest[0].word == "that") and has(rest, *VERBS)
        if is_clause and not _STATES_A_FACT.search(words_of(rest)):
            ends.insert(1, at)
    yield from ((start, end) for start in starts for end in ends if (start, end) != (0, len(tokens)))


def _adds_criteria(said: Tokens, at: int) -> bool:
    """Whether a verdict goes on to further criteria: "A confirms X, together with B", "…, in the absence of C"."""
    token, rest = said[at], said[at + 1 :]
    if token.word in ("in", "for") and said[at - 1].kind == "comma":
        return person_at(rest) is not None and has_limit(rest)
    if token.word == "with":
        return said[at - 1].kind == "comma" and has_limit(rest) and not _STATISTIC.search(words_of(rest))
    is_added = token.kind == "plus" and token.word not in ("but", "yet", "while", "whereas")
    return (is_added or (token.kind == "without" and token.word != "without")) and not words_of(rest[:1]).endswith(
        "ing"
    )


def _ends_group(tokens: Tokens, at: int) -> bool:
    is_relative = tokens[at - 1].kind in ("with", *VERBS)
    return (tokens[at].kind in (*VERBS, "comma") and not is_relative) or tokens[at].word in ("to", "for", "as")


def _completed(statement: Statement, rule: Rule) -> Rule:
    """Add what the verdict's side says about the criteria."""
    said, stated = words_of(statement.said), statement.stated
    if (
        isinstance(rule, Reference)
        and stated[0].word in ("each", "every")
        and _IS_ENOUGH.search(f"{words_of(stated)} {said}")
    ):
        return replace(rule, count=1)
    if type(rule) is And and _are_both_extremes(rule):
        return Or(rule.terms)
    if type(rule) is And and _lists_alternatives(statement):
        return _as_alternatives(statement, rule)
    is_each = re.match(r"(?:are each|each) ", said)
    if (
        type(rule) is And
        and statement.form == "concludes"
        and (_EXCLUDES.search(said) or (is_each and _IS_ENOUGH.search(said)))
    ):
        return join("or", rule.terms) if not re.search("together|combin|both", statement.words) else rule
    if type(rule) is And and re.search(r"(?:\bout|\b(?:exclude|preclude)s? (?:it|the \w+)):$", said):
        return join("or", rule.terms) if not re.search("together|combin|both", statement.words) else rule
    if isinstance(rule, Measure) and not rule.name and _NEEDED.search(said):
        count = read_count(trimmed(stated, OPENING))[0]  # "At least 2 are needed"
        return rule if count.count is None else count
    if (side := _END_OF_NORMAL.search(said)) or _BEGINS_AT.search(said):
        operator = "<=" if side and side["upper"] else ">="
        return map_criteria(rule, lambda term: with_operator(term, operator))
    first = subterms(rule)[0] if type(rule) is And and rule.terms else None
    if type(first) is Fact and said.endswith(" is") and has(stated[:1], "article"):
        # In "X is a seizure in a child with…", that it is a seizure is what the note is about.
        following = words_of(stated[1 + len(first.name.split()) :][:1])
        if re.match(r"(?:in|that|which|whose|with|accompanied|associated|occurring)\b", following):
            return join("and", [Assumed(first.name), *subterms(rule)[1:]])
    if (
        type(first) is Fact
        and statement.form == "concludes"
        and has(stated, "unless")
        and person_at(stated) is not None
        and re.match(r"\w+ing |on ", first.name)
    ):
        return join("and", [Assumed(first.name), *subterms(rule)[1:]])  # "A person on treatment is X unless…"
    return rule


def _lists_alternatives(statement: Statement) -> bool:
    """Whether "and" only closes a list of things that each suffice: "The indications are A, B and C"."""
    said, stated = words_of(statement.said), statement.stated
    if statement.form == "concludes" and _ALL_SUFFICE.search(statement.words):
        return True
    if (
        not has(stated, "and")
        or has(stated, "rule", "colon", "unless", "provided")
        or _ALL_AT_ONCE.search(statement.words)
    ):
        return False
    pieces = split(stated, "comma", "and")
    are_people = all(person_at(piece) is not None and len(piece) > 1 for piece in pieces)
    return are_people or bool(_EACH_SUFFICES.search(said) and not _EXCLUDES.search(said))


def _as_alternatives(statement: Statement, rule: And) -> Rule:
    if len(split(statement.stated, "comma", "and")) != len(rule.terms):
        raise Unexplained("it is not clear whether all of them are needed, or any one")
    return join("or", rule.terms)


def _are_both_extremes(rule: And) -> bool:
    """Whether two limits of one quantity leave no value between them, so that either must be meant."""
    terms = [term for term in rule.terms if isinstance(term, Measure) and len(term.bounds.ends) == 1]
    if len(terms) != 2 or len(rule.terms) != 2 or len({(term.name, term.how, term.bounds.unit) for term in terms}) > 1:
        return False
    (below, low), (above, high) = sorted(term.bounds.ends[0] for term in terms)
    return below.startswith("<") and above.startswith(">") and low < high


def _subject(statement: Statement) -> str:
    """The first name on the verdict's side, as "QTc" is in "The QTc is prolonged above 450 ms"."""
    said = statement.said[2:] if GRADE.fullmatch(text_of(statement.said[:2])) else statement.said
    if is_command(said):
        rest = said[verb_end(said, 0) :]
        is_object = has(rest[:1], "article") and person_at(rest) is None and statement.form == "if"
        said = rest if is_object or "as" in words_of(rest).split() else []
    elif not CUT_OFF.search(words_of(said)):
        said = said[: find(said, *VERBS)]
    ranged = after(strip(said, "article"), RANGE_FOR)  # "The therapeutic range for lithium"
    said = (
        ranged if ranged and person_at(ranged) is None and re.search("range|interval|bands", words_of(said)) else said
    )
    run: list[Token] = []
    for token in said if statement.form != "concludes" else ():
        is_verdict = (
            reading_of(token.word)
            or (
                run
                and PARTICIPLE.fullmatch(token.word)
                and not (ranged and has(said[said.index(token) + 1 :][:1], "word"))
            )
            or (not run and GRADE.fullmatch(token.text))
        )
        is_other = _NO_SUBJECT.fullmatch(token.text) or ADVERB.fullmatch(token.text) or PERSON.fullmatch(token.text)
        is_told = not run and token.word.endswith("ed") and has(said[: said.index(token)], *VERBS)
        is_name = token.kind in ("word", "brackets") and not (is_verdict or is_other or is_told)
        is_link = token.word in ("of", "to") or (
            token.word == "in"
            and not has_limit(said)
            and has(said[:1], "article")
            and "positive" in words_of(statement.said)
        )
        if is_name or (run and (is_link or (token.kind == "article" and run[-1].kind == "prep"))):
            run.append(token)
        elif run:
            break
    return text_of(strip(run, "prep", "article"))
