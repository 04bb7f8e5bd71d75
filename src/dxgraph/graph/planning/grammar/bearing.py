"""Whether a clause that the rule did not draw on could change it.

A clause can do so only by bringing up a finding that the rule does not hold, or a new limit. One that brings up a
finding must say something of a known harmless kind about it. Its words being unknown is no reason to pass it over.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

from dxgraph.core.rules import Rule
from dxgraph.graph.planning.grammar.advice import is_on_action
from dxgraph.graph.planning.grammar.clauses import opening_of
from dxgraph.graph.planning.grammar.complements import falls_short, other_side_in
from dxgraph.graph.planning.grammar.cues import has_count
from dxgraph.graph.planning.grammar.drafts import limit_values
from dxgraph.graph.planning.grammar.findings import is_work
from dxgraph.graph.planning.grammar.frames import EMPTY
from dxgraph.graph.planning.grammar.groups import PERSON, is_time, person_at
from dxgraph.graph.planning.grammar.note import Note
from dxgraph.graph.planning.grammar.tokens import (
    Tokens,
    find,
    has,
    has_limit,
    is_command,
    main_verb,
    text_of,
    verb_end,
    words_of,
)
from dxgraph.graph.planning.grammar.traces import denies
from dxgraph.graph.planning.grammar.verbs import PARTICIPLE, is_listed_verb
from dxgraph.graph.planning.grammar.verdicts import GRADE, Topic, says_not_enough
from dxgraph.graph.planning.grammar.vocabulary import CRITERIA_NOUNS
from dxgraph.graph.planning.words import any_of, key_words, same_stem

_GENERALISES = any_of(
    r"often|usual\w*|(?:un)?common\w*|typical\w*|classic\w*|characteristic\w*|sometimes|rare\w*|seldom|frequent\w*|"
    r"unusual|generally|occasional\w*|many|most\w*|some|few|half|tends?|may|might|could|can(?! not| only| \w+ (?:in|"
    r"for))|"
    r"was|were|has been|obsolete|outdated|can not have|likel\w+|risks?|incidence|prevalence|expect\w*|\d+%(?= of)"
)
_IS_CARE = any_of(
    r"(?:should|can|will|is|are|be)(?: \w+)? (?:offered|given|started|advised|recommended|considered|arranged|"
    r"reviewed|repeated|rescanned|checked|measured|sent|done|performed|sought|obtained|referred|admitted|titrated|"
    r"continued|stopped|managed|followed|dealt|discouraged|preferred|investigated|monitored|told|seen)|"
    r"should(?! (?:\w+ )?(?:be|have|not)\b)|should be (?:\w+ed|kept)|not be (?:delayed|withheld|postponed)|"
    r"recommends?|suggests?|(?:calls?|asks?) for|"
    r"warrants?|"
    r"prompts?|"
    r"treatment|therapy|management|doses?|prognos\w+|mortality|surviv\w+|outlook|follow-up|review|advice|"
    r"first-line|helps?|guides?|predict\w*|predispos\w+|supports?|supportive|suggestive|clue|useful|emergency|"
    r"urgent\w*|"
    r"sensitivity|specificity|improves?|contributes?|reserved for|needs?(?! to)|deserves?|taken|informed|"
    r"must (?:start|begin|follow)|"
    r"(?:over|under)estimates?|(?:un)?reliabl[ey]|mislead\w*|substitute|validated"
)
_RECKONS = re.compile(
    r"(?:add|subtract|deduct|double|halve|allow|accept|lower|raise|exclude|rule out|regard|disregard|discount)\b"
    r"(?! (?:the |a )?(?:dose|rate|points|scores|items|\w+ing)| (?:up|them|the \w+ (?:rows|columns|scores|parts|"
    r"steps|items))\b)"
)
_THE_SAME = re.compile(
    r"\bthe same (?:way|category|class|group|label|story|thing|weight|footing|verdict|diagnosis|status|conclusion)\b|"
    r"(?<!no )\b(?:stands? in|substitutes?|makes? up) for\b|\btakes? the place of\b|, (?:as|and so) (?:does|do|is|"
    r"are)\b"
)
_OF_THE_NOTE = any_of(
    rf"{EMPTY.pattern}|{PERSON.pattern}|{CRITERIA_NOUNS}|those|each|both|all|any\w*|every\w*|none|nothing|neither|"
    r"either|only|last|two|three|four|five|scores?|totals?|levels?|numbers?|samples?|specimens?|stud(?:y|ies)|"
    r"single|several|meeting|having|more|cause|list|table|ranges?|reason|order|(?:low|high|short|long|small|larg|few|"
    r"oth)er|\w+(?<!a)ly|low|high|normal|what|why|"
    r"how|"
    r"practice|parents|statement|grades?|stages?|class(?:es)?|severity|bands?|untreated|positive|negative|abnormal|"
    r"trends?|boundaries|clinical|physical|too|little|much|well|terms?|same|next|step|early|further|local|such|new"
)
_ABOUT_THE_CRITERIA = re.compile(
    rf"(?:the|this|these) (?:\w+ )?(?:{CRITERIA_NOUNS}|list|table|scores?|figures?|numbers?|totals?|of these)\b"
)
_DISMISSES = re.compile(
    rf"\bnot (?:an? |the )?(?:\w+ )?(?:{CRITERIA_NOUNS}|reasons?|grounds)\b|\bnot (?:be )?(?:used as|amount|prove|"
    r"establish|confirm|make the|alter|change|affect|matter|scored|counted)\b|\b(?:no|little) difference\b|"
    r"\b(?:adds?|means?|proves?|scores?) (?:little|nothing)\b|\b(?:is|are) no (?:bar|obstacle|barrier)\b|"
    r"\b(?:is|are) an? (?:late|early) |\bno longer\b|\b(?:is|are) an? (?:sign|"
    r"hint|pointer)$"
)
_LINKS_BACK = any_of(
    r"also|too|likewise|equally|similarly|as well|same|enough|suffic\w+|instead|others?|else|otherwise|"
    r"accept\w*|allow\w*|tolerat\w+|permit\w*|counts|qualif\w+|alternative\w*|equivalent"
)
_TAKES_FOR_GRANTED = any_of(
    r"(?:pre)?(?:assumes?|supposes?)|depends? on|must be added|exceptions?|(?:holds?|appl(?:y|ies)|valid) only"
)
_EXPLAINS = any_of(
    r"caus\w+|accounts? for|explains?|reflects?|mainstay|leads? to|correlat\w+|var(?:y|ies)|accompan\w+|occurs?|"
    r"(?:affects?|rais\w+|lowers?|masks?|mimics?|dilut\w+|distorts?|inflates?|interfer\w+|ris\w+|falls?|peaks?)"
    r"(?! (?:the|this) (?:limit|threshold|bar|cut-?off|grade|class|stage|category)| under| outside| into)|"
    r"(?:the level|it) (?:up|down)|(?:quick|slow|rapid|gradual|poor)ly|comes? later|not affected|is the rule|"
    r"conventional|"
    r"arbitrary|"
    r"concerns?|explanation|culprit|problem|danger|hazard|lags?|follows?|depends? on|falsely|spurious\w*|harmless|"
    r"benign|fatal|dangerous|lives|develops?|resolves?|recovers?|benefits?|"
    r"(?:covered|described|discussed) (?:elsewhere|separately|in)"
)
# Said of a finding, each of these is a verdict, however it is hedged.
_DECIDES = any_of(
    r"rules? it out|cancels?|declin(?:e|ed)|refus\w+|defer\w*|away|"
    r"(?<!not a )(?:reason|grounds|bar) (?:to|for|enough)|another|otherwise|(?:up|down)grad\w+|"
    r"(?:called|classed|classified|regarded|counted|graded|labell?ed|termed|included|excluded|moved|treated as)"
)
_DOES_CARE = re.compile(
    r"(?:give|treat(?!.* as )|start|stop|prescribe|offer|refer|admit|repeat|recheck|check|measure|request|arrange|take|"
    r"send (?:an?|the|blood|for)|discuss|seek|call (?:an?|the|for)|phone|tell|ask|look|screen|monitor|review|record|"
    r"correct|avoid|continue|add|consider|follow|use|do not (?:wait|delay))\b"
)
_IS_NO_VERB = re.compile(r"(?:cy|ion|ia|ing|ness|ity|ent|ant|al|ive|ous|ic|ed|ice|ure|ma|[^s]s)(?<!^always)$")
_STANDS_IN = any_of(r"(?<!not an )(?:accept\w*|replac\w+|serves?|stands? in|instead)")
_MOVES_THE_LIMIT = re.compile(
    r"\b(?:limit|threshold|cut-?off)s? (?:is|are) (?:halved|doubled|lower|higher|raised|differ)"
)
_ANY_EXCLUDES = re.compile(
    r"\b(?:either|any|each|both)(?: (?:one|of these|of them))? (?:rules? (?:it|this) out|excludes?|means that .*not)"
)
_TIES = any_of(
    rf"{PERSON.pattern}|{CRITERIA_NOUNS}|it|them|this|same|too|also|out|must|should|has to|needs? to|diagnos\w+|"
    r"definition|label|term|score|picture|rule|grade|class|present|absent|enough|\w+thing"
)
_DENIES_THE_VERDICT = re.compile(
    r"\b(?:diagnosis|label|term|rule|definition) (?:(?:is|can|should) not (?:be )?(?:made|used|applied|given)|fails)|"
    r"\bnot (?:report|diagnose|call|label) it\b|\bmust not be (?:explained|due|caused)|\b(?:must|should) (?:show|"
    r"have) no\b|"
    r"\band (?:is|are) not counted$"
)
_DEMANDS_FOR_THE_VERDICT = re.compile(r"^confirmation |\b(?:must|has to|have to)\b.*\bfor the diagnosis\b")
_ASKS_FOR_MORE = re.compile(r"\b(?:we )?also (?:want|need|require|expect|insist|ask|look|like)")


@dataclass(frozen=True)
class Bearing:
    """Judges clauses against one rule."""

    note: Note
    rule: Rule
    known: Collection[str]  # the words of the definition

    def is_harmless(self, clause: Tokens) -> bool:
        words = words_of(clause)
        condition, subject, predicate = _parts(clause, self.note.topic)
        is_new = not has_limit(clause) and (self._is_new(condition) or self._is_new(subject))
        if (
            says_not_enough(words)
            or falls_short(words)
            or re.match(r"(?:if|when|with) (?:only|just|fewer|none)\b", words)
        ):
            return True
        if _ANY_EXCLUDES.search(words) and not denies(self.rule):
            return False
        if self._is_a_verdict(clause):
            return False
        if other_side_in(words) and not (is_new and words.endswith("otherwise")):
            return True
        main = predicate[: find(predicate, "comment", start=1)]
        said = words_of(main)
        is_route = subject and is_work(words_of(subject)) and _STANDS_IN.search(said) and not has(main, "not")
        if is_route or (is_new and (_STANDS_IN.search(said) or _DECIDES.search(said)) and not _DISMISSES.search(words)):
            return False
        if _GENERALISES.search(words_of([*condition, *subject, *main])):
            return True
        if _THE_SAME.search(words) or _ASKS_FOR_MORE.search(said) or _ASKS_FOR_MORE.match(words):
            return False
        granted = _TAKES_FOR_GRANTED.search(words)
        if granted and not (granted[0].startswith("depend") and (self._is_new(subject) or is_work(_head(subject)))):
            return False
        if _MOVES_THE_LIMIT.search(words):
            return False
        if is_new:
            return self._only_remarks(condition, subject, predicate)
        if self._is_care(words):
            return True
        if not subject and not has(clause[:1], "limit"):
            return not _RECKONS.match(words_of(predicate))
        if has_limit(clause):
            return self._is_another_matter(clause)
        return bool(predicate) or not _LINKS_BACK.search(words)

    def _is_a_verdict(self, clause: Tokens) -> bool:
        """Whether some part denies or demands the verdict on new grounds. A hedge elsewhere does not excuse that."""
        words = words_of(clause)
        named = re.search(r"\bnot (?:have|be) (.+)", words)
        is_denied = _DENIES_THE_VERDICT.search(words) or (named and self.note.topic.is_name(named[1]))
        is_demanded = has_limit(clause) and _DEMANDS_FOR_THE_VERDICT.search(words)
        nouns = [token for token in clause if token.kind == "word"]
        return bool(is_denied or is_demanded) and any(self._is_new([noun]) for noun in nouns)

    def _is_care(self, words: str) -> bool:
        return bool(_IS_CARE.search(words) or (self.note.topic.is_aside(words) and not re.search(r"\bmust\b", words)))

    def _only_remarks(self, condition: Tokens, subject: Tokens, predicate: Tokens) -> bool:
        """Whether what is said of a new finding dismisses it, explains it, or gives advice that is no verdict."""
        said = words_of(predicate or subject)
        if _ABOUT_THE_CRITERIA.match(words_of(subject)) or _DISMISSES.search(f"{words_of(subject)} {said}"):
            return True
        if is_on_action(self.note) and (self._is_new(condition) or person_at(subject) is not None):
            return False  # advice on some patients may overrule it
        if not subject:
            return bool(_DOES_CARE.match(said)) and not _RECKONS.match(said)
        if not self._is_new(condition) and self._is_of_the_setting(subject, predicate):
            return True
        end = verb_end(predicate, 0)
        is_done = (
            end > 1
            and PARTICIPLE.fullmatch(predicate[end - 1].word)
            and not has(predicate[:end], "not")
            and "must" not in said
        )
        is_done = is_done and not (is_on_action(self.note) or self.note.topic.share(said) or GRADE.search(said))
        return (
            bool(is_done and not self._is_new(condition))
            or self._is_care(said)
            or bool(_EXPLAINS.search(words_of(predicate[: end + 4]) or said))
        )

    def _is_of_the_setting(self, subject: Tokens, predicate: Tokens) -> bool:
        """Whether it speaks of a known thing, as "The ward…" does, and ties it to nothing. A finding is not "the"."""
        is_known = subject[0].word in ("the", "our") and not has(subject, "prep", "with")
        said = words_of(predicate)
        return is_known and bool(said) and not (_TIES.search(said) or GRADE.search(said) or self.note.topic.share(said))

    def _is_new(self, phrase: Tokens) -> bool:
        """Whether a phrase may name a finding, and not only the criteria, the patients or the work of the clinic."""
        if is_work(_head(phrase)) and not has(phrase, "with"):
            return False
        return not all(
            _OF_THE_NOTE.fullmatch(token.text)
            or GRADE.fullmatch(token.text)
            or self.note.topic.has_word(token.text)
            or all(any(same_stem(word, own) for own in self.known) for word in key_words(token.text))
            for token in phrase
            if token.kind == "word"
        )

    def _is_another_matter(self, clause: Tokens) -> bool:
        """Whether a clause's limits only restate the rule's, or lead to an outcome of their own."""
        numbers = limit_values(self.rule)
        tokens = [inner for token in clause for inner in token.inner or (token,)]
        stated = [token.bounds for token in tokens if token.bounds and token.kind == "limit" and not is_time(token)]
        if all(not bounds.ends or numbers & {value for _, value in bounds.ends} for bounds in stated):
            return True
        words = words_of(clause)
        if has_count(self.rule) and not any(bounds.unit and not bounds.unit.startswith("point") for bounds in stated):
            return True  # another band of the score
        if _LINKS_BACK.search(words) or re.search(r"\b(?:start\w*|first|entry|basis|core)\b", words):
            return False
        if has(clause[:1], "limit") and main_verb(clause) == len(clause) - 1:
            return True  # "Below 0.5 mmol/L arrhythmias occur"
        claims = [
            claim.statement
            for claim in self.note.claims
            if claim.statement.words and claim.statement.words in text_of(clause).lower()
        ]
        said = [token.text for own in claims for token in own.said if token.kind == "word"]
        return any(own.verdict.grade or own.verdict.is_denied for own in claims) or not all(
            _OF_THE_NOTE.fullmatch(text) or self.note.topic.has_word(text) for text in said
        )


def _head(phrase: Tokens) -> str:
    return words_of(phrase[: find(phrase, "prep", "with", start=1)])


def _parts(clause: Tokens, topic: Topic) -> tuple[Tokens, Tokens, Tokens]:
    """A clause's condition, subject and predicate. An order has no subject, and whom it is for is its condition."""
    openings, clause = opening_of(clause, topic) if not clause[0].word.endswith("ing") else ([], clause)
    if not openings and has(clause[:1], "if", "with") and (comma := find(clause[:-1], "comma")):
        openings, clause = [list(clause[:comma])], clause[comma + 1 :]
    condition = [
        token for opening in openings for token in opening[1:] if not PARTICIPLE.fullmatch(words_of(opening[1:]))
    ]
    verb = _verb_at(clause)
    for at in range(verb + 1, len(clause) - 1) if not verb else ():
        if PERSON.fullmatch(clause[at - 1].text) and clause[at].kind == "with" and clause[at + 1].word != "the":
            condition += clause[at + 1 : find(clause, "comma", start=at)]
    return condition, clause[:verb], clause[verb:]


def _verb_at(clause: Tokens) -> int:
    """Where the predicate begins. If no verb is known, the forms of the words tell; a bare phrase has none."""
    if not clause or is_command(clause):
        return 0
    verb, may_be_order = main_verb(clause), is_listed_verb(clause[0].word) or has(clause[1:2], "article")
    if may_be_order and (not verb or clause[verb - 1].kind == "and"):
        return 0
    if verb is not None:
        return verb
    if re.search(r"\b(?:too|also|as well(?! as)|likewise|never)\b", words_of(clause)) or has(clause[:1], "not"):
        return len(clause)  # "Coma, too"
    if clause[0].kind == "word" and not _IS_NO_VERB.search(clause[0].word):
        return 0
    pairs = (at for at in range(1, len(clause)) if clause[at].kind == clause[at - 1].kind == "word")
    return next((at for at in pairs if re.search(r"[^sui']s$", clause[at].word)), len(clause))
