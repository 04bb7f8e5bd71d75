"""Which sentences after a definition can be passed over. One that is of no known harmless kind is refused."""

import re
from collections.abc import Collection

from dxgraph.core.rules import Rule, criteria
from dxgraph.graph.planning.grammar.complements import falls_short, other_side_in
from dxgraph.graph.planning.grammar.cues import has_count
from dxgraph.graph.planning.grammar.drafts import Measure, terms_of
from dxgraph.graph.planning.grammar.frames import EMPTY
from dxgraph.graph.planning.grammar.groups import PERSON, is_time
from dxgraph.graph.planning.grammar.note import Claim, Note, Refusal, Sentence
from dxgraph.graph.planning.grammar.tokens import (
    CONNECTIVES,
    Token,
    Tokens,
    has,
    has_limit,
    is_command,
    main_verb,
    split,
    strip,
    text_of,
    words_of,
)
from dxgraph.graph.planning.grammar.verdicts import says_not_enough
from dxgraph.graph.planning.grammar.vocabulary import CRITERIA_NOUNS
from dxgraph.graph.planning.words import any_of, key_words, same_stem

REACH = 3  # sentences after the last that the rule drew on

_GENERALISES = any_of(
    r"often|usual\w*|(?:un)?common\w*|typical\w*|classic\w*|characteristic\w*|sometimes|rare\w*|seldom|frequent\w*|"
    r"unusual|generally|occasional\w*|many|most\w*|some|few|half|tends?|may|might|could|can(?! not| only| \w+ (?:in|"
    r"for))|"
    r"was|were|has been|obsolete|outdated|can not have|likel\w+|risks?|expect\w*|\d+%(?= of)"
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
    r"first-line|helps?|guides?|predict\w*|predispos\w+|supports?|supportive|clue|useful|emergency|urgent\w*|"
    r"sensitivity|specificity|improves?|contributes?|reserved for|will|taken|informed|must (?:start|begin|follow)|"
    r"(?:over|under)estimates?|(?:un)?reliabl[ey]|mislead\w*|substitute|validated"
)
_RECKONS = re.compile(
    r"(?:add|subtract|deduct|double|halve|allow|accept|lower|raise|exclude|rule out|regard|disregard|discount)\b"
    r"(?! (?:the |a )?(?:dose|rate|points|scores|items|\w+ing)| (?:up|them|the \w+ (?:rows|columns|scores|parts|"
    r"steps|items))\b)"
)
_THE_SAME = re.compile(
    r"\bthe same (?:way|category|class|group|label|story|thing|weight|footing|verdict|diagnosis|status|conclusion)\b|"
    r"\b(?:stands? in|substitutes?|makes? up) for\b|\btakes? the place of\b|, (?:as|and so) (?:does|do|is|are)\b"
)
_OF_THE_NOTE = any_of(
    rf"{EMPTY.pattern}|{PERSON.pattern}|{CRITERIA_NOUNS}|those|each|both|all|any\w*|every\w*|none|nothing|neither|"
    r"either|only|last|two|three|four|five|scores?|totals?|levels?|numbers?|samples?|specimens?|stud(?:y|ies)|"
    r"single|several|meeting|having|more|cause|list|table|ranges?|reason|order|(?:low|high|short|long|small|larg|few|"
    r"oth)er|\w+(?<!a)ly|low|high|normal|what|why|"
    r"how|"
    r"practice|parents|statement"
)
_ABOUT_THE_CRITERIA = re.compile(
    rf"(?:the|this|these) (?:\w+ )?(?:{CRITERIA_NOUNS}|list|table|scores?|figures?|numbers?|totals?|of these)\b"
)
_DISMISSES = re.compile(
    rf"\bnot (?:an? |the )?(?:\w+ )?(?:{CRITERIA_NOUNS}|reasons?|grounds)\b|\bnot (?:be )?(?:used as|amount|prove|"
    r"establish|confirm|make the|alter|change|affect|matter|scored|counted)\b|\b(?:no|little) difference\b|"
    r"\badds? (?:little|nothing)\b|"
    r"\b(?:is|are) an? (?:late|early) |\bno longer\b|\b(?:is|are) an? (?:sign|"
    r"hint|pointer)$"
)
_LINKS_TO_THE_VERDICT = any_of(
    rf"{PERSON.pattern}|{CRITERIA_NOUNS}|it|its|itself|them|this|these|same|too|also|both|each|everything|nothing|"
    r"diagnos\w+|definition|label|term|name|score|picture|rule|reason|class|bar|out|present|absent|normal|enough"
)
_GOES_ON = any_of(
    r"added|in addition(?! to)|additionally|on top of (?:it|this|that)|^it becomes|besides(?=,)|as well(?! as)|^then"
)
_LINKS_BACK = any_of(
    r"also|too|likewise|equally|similarly|as well|same|enough|suffic\w+|instead|others?|else|otherwise|"
    r"accept\w*|allow\w*|tolerat\w+|permit\w*|counts|qualif\w+|alternative\w*|equivalent"
)
_TAKES_FOR_GRANTED = any_of(
    r"(?:pre)?(?:assumes?|supposes?)|depends? on|must be added|exceptions?|(?:holds?|appl(?:y|ies)|valid) only"
)


def check_asides(note: Note, rule: Rule, claims: Collection[Claim], used: Collection[Sentence]) -> None:
    """Raise Refusal for a sentence within or just after the definition that cannot be shown to leave it alone."""
    places = {sentence.place for sentence in used}
    headings = {sentence.heading for sentence in used}
    known = {word for sentence in used for word in key_words(sentence.citation.quote)}
    known |= {word for term in criteria(rule) for word in key_words(term.name)}
    for sentence in dict.fromkeys(claim.sentence for claim in claims):
        if not all(_is_harmless(note, rule, clause, known) for clause in _unread_clauses(sentence, claims)):
            raise Refusal("a part of it may bear on the diagnosis, and is not understood", sentence)
    first = note.sentences[min(places)]
    is_continued = (
        first.place and note.sentences[first.place - 1].paragraph == first.paragraph and _GOES_ON.search(first.words)
    )
    signs = other_signs(note, claims)
    for sentence in note.sentences[min(places) - bool(is_continued) : max(places) + REACH + 1]:
        if sentence.place in places or sentence.is_aside or sentence.heading not in headings or sentence in signs:
            continue
        if has(sentence.tokens, "rule") or not sentence.citation.quote.rstrip("*_ ").endswith("."):
            continue  # lists and their titles are checked as lists
        if not all(_is_harmless(note, rule, clause, known) for clause in split(sentence.tokens, "semicolon")):
            raise Refusal("it may bear on the diagnosis, and is not understood", sentence)


def other_signs(note: Note, claims: Collection[Claim]) -> list[Sentence]:
    """Beside limits that are only called abnormal, the signs that are called so too. Only indicators can hold them."""
    if any(claim.statement.verdict.role != "reads" for claim in claims):
        return []
    used = {claim.sentence.place for claim in claims}
    others = (claim for claim in note.claims if claim.sentence.place not in used and not claim.sentence.is_aside)
    signs = (claim.sentence for claim in others if claim.statement.verdict.role == "reads")
    return [sentence for sentence in signs if not has_limit(sentence.tokens) and "abnormal" in sentence.words]


def _unread_clauses(sentence: Sentence, claims: Collection[Claim]) -> list[list[Token]]:
    """The clauses after a semicolon that the rule did not draw on."""
    read = [claim.statement.words for claim in claims if claim.sentence is sentence]
    clauses = [] if has(sentence.tokens, "colon", "rule") else split(sentence.tokens, "semicolon")[1:]
    texts = (text_of(strip(clause, *CONNECTIVES)).lower() for clause in clauses)
    return [
        clause
        for clause, text in zip(clauses, texts, strict=True)
        if main_verb(clause) and not has_limit(clause) and not any(text in own or own in text for own in read)
    ]


def _is_harmless(note: Note, rule: Rule, clause: Tokens, known: Collection[str]) -> bool:
    words = words_of(clause)
    if (
        says_not_enough(words)
        or falls_short(words)
        or re.match(r"(?:if|when|with) (?:only|just|fewer)\b", words)
        or other_side_in(words)
    ):
        return True
    if _GENERALISES.search(words):
        return True
    if _THE_SAME.search(words) or _TAKES_FOR_GRANTED.search(words):
        return False
    if _IS_CARE.search(words) or (note.topic.is_aside(words) and not re.search(r"\bmust\b", words)):
        return True
    pieces = split(clause, "comma")
    if orders := [
        piece for piece in (pieces if has(clause[:1], "if", "prep", "with") else pieces[:1]) if is_command(piece)
    ]:
        return not _RECKONS.match(words_of(orders[0]))
    if has_limit(clause):
        return _is_another_matter(note, rule, clause)
    verb = main_verb(clause)
    if has(clause[:1], "if", "prep", "with") and pieces[1:]:
        verb = main_verb(pieces[0]) or len(pieces[0])
    if verb is None:  # an order whose verb is not known, or "Coma, too"
        return not re.search(r"\b(?:too|also|as well|likewise)\b", words)
    if _ABOUT_THE_CRITERIA.match(words) or _DISMISSES.search(words):
        return True
    predicate = [token for token in clause[verb:] if token.kind in ("word", "modal", "not")]
    is_linked = (
        token.kind != "word" or _LINKS_TO_THE_VERDICT.fullmatch(token.text) or note.topic.has_word(token.text)
        for token in predicate
    )
    if len(predicate) > 1 and not any(is_linked) and not has(clause[:verb], "and", "or"):
        return True  # nothing ties it to the diagnosis
    # What is left may speak of the criteria, the test or the patients, but may put forward nothing new.
    subject = [token.text for token in clause[:verb] if token.kind == "word"]
    return all(
        _OF_THE_NOTE.fullmatch(text)
        or note.topic.has_word(text)
        or all(any(same_stem(word, own) for own in known) for word in key_words(text))
        for text in subject
    )


def _is_another_matter(note: Note, rule: Rule, clause: Tokens) -> bool:
    """Whether a clause's limits only restate the rule's, or lead to an outcome of their own."""
    numbers = {value for term in terms_of(rule, Measure) for _, value in term.bounds.ends}
    tokens = [inner for token in clause for inner in token.inner or (token,)]
    stated = [token.bounds for token in tokens if token.bounds and token.kind == "limit" and not is_time(token)]
    if all(not bounds.ends or numbers & {value for _, value in bounds.ends} for bounds in stated):
        return True
    words = words_of(clause)
    if has_count(rule) and not any(bounds.unit and not bounds.unit.startswith("point") for bounds in stated):
        return True  # another band of the score
    if _LINKS_BACK.search(words) or re.search(r"\b(?:start\w*|first|entry|basis|core)\b", words):
        return False
    if has(clause[:1], "limit") and main_verb(clause) == len(clause) - 1:
        return True  # "Below 0.5 mmol/L arrhythmias occur"
    claims = [
        claim.statement
        for claim in note.claims
        if claim.statement.words and claim.statement.words in text_of(clause).lower()
    ]
    said = [token.text for own in claims for token in own.said if token.kind == "word"]
    return any(own.verdict.grade or own.verdict.is_denied for own in claims) or not all(
        _OF_THE_NOTE.fullmatch(text) or note.topic.has_word(text) for text in said
    )
