"""A last check of a rule against its note, by cue words alone. It holds even where a sentence was parsed wrongly."""

import re
from collections.abc import Collection

from dxgraph.core.rules import And, AtLeast, Choice, Fact, Or, Points, Rule, criteria, subterms
from dxgraph.graph.planning.grammar.complements import falls_short
from dxgraph.graph.planning.grammar.counts import count_in
from dxgraph.graph.planning.grammar.drafts import Case, Measure, limit_values, terms_of
from dxgraph.graph.planning.grammar.findings import is_work
from dxgraph.graph.planning.grammar.groups import PERSON, SEXES
from dxgraph.graph.planning.grammar.note import Note, Refusal, Sentence
from dxgraph.graph.planning.grammar.ranking import USUALLY
from dxgraph.graph.planning.grammar.tokens import has, has_limit, is_command
from dxgraph.graph.planning.grammar.verdicts import ACTION, says_not_enough
from dxgraph.graph.planning.words import any_of, key_words

_GOES_ON = re.compile(
    r"\bequally (?:\w+ )?(?:reason|ground|indication|trigger|valid|diagnostic)|"
    r"\b(?:another|a second) (?:reason|indication)|"
    r"^(?:so|as) (?:too )?(?:is|are|does|do)\b|\bthe same (?:goes|applies|holds)\b|^in addition there must\b|"
    r"\bmust (?:also )?be (?:joined|accompanied)\b|"
    r"\b(?:it|this) (?:is|can|may|should) also (?:be )?(?!called|termed|named|used)(?:\w+ed|made|met)\b|"
    r"\bso (?:is|does) an? |"
    r"\balso (?:qualif|count|meet)"
)
_OVERRIDES = any_of(
    r"whatever|regardless|irrespective|no matter|however (?:\w+ ){1,3}(?:is|are|may be)|"
    r"even (?:if|when|with|where|at|though)"
)
WITHDRAWS = re.compile(
    r"\b(?:diagnosis|label|term|definition|rule|criteria|test|result|screen|score)s? "
    r"(?:(?:does|do|should|must|can|may|will) (?:not|never)(?! (?:need|require|depend|include|change|\w+ on))|"
    r"(?:is|are|becomes?|would be) (?:then )?(?:not|no longer|wrong|incorrect|mistaken|withdrawn|void|"
    r"(?:in|un)(?:\w+ble|valid|appropriate|safe)))|"
    r"\b(?:contraindicat\w+|incompatible|(?:is|are) a bar|unsuitable|ineligible|disqualif\w+|deferral|deferred|"
    r"vetoe?s?|trumps?|overrides?)\b|"
    r"\b(?:takes?|puts?|keeps?) (?:it|them|the \w+) out\b|\b(?:is|are) not (?:included|covered)\b|"
    r"\b(?:all|each|both|these|they) must (?:first )?(?:have been|be) (?:ruled out|excluded)\b|"
    r"\bmakes? (?:it|the \w+) (?:\w+ ){1,3}(?:rather than|instead)|\b(?:turns?|turned) (?:down|away)\b|"
    r"\b(?:ha(?:s|ve)|is|are|suggests?|indicates?|means) (?!used|given)(?:\S+ ){1,4}instead$"
)
_OTHER_LIMIT = any_of(
    r"for (?:them|these|those|such|this group)|in (?:them|these|such)|there the|(?:fe)?males?|(?:wo)?m[ae]n|boys?|"
    r"^(?:if (?:she|he|they|there|not)|without|otherwise|in|during|among)|girls?|figure|line|bar|threshold|cut-?off|"
    r"use(?= \d)|is then (?:abnormal|positive|diagnostic|enough|sufficient)|\d\S* \S+ is (?:recommended|"
    r"advised) (?:for|in)|appl(?:y|ies) (?:to|in|for)|limit(?: \w+)? (?:is|becomes|rises|falls|drops|moves)|"
    r"do not (?:call|diagnose|label|"
    r"report)|(?:years|weeks) it is"
)
_NOT_IN_FORCE = any_of(
    r"was|were|older (?:\w+ )?(?:cut-?off|figure|limit|threshold)|obsolete|formerly|often|usually|target\w*"
)
_SOME_PATIENTS = re.compile(
    rf"(?:^(?:an? |any )?|^we (?:\w+ ){{1,3}})(?:{PERSON.pattern}) (?:with|who|whose|(?:already |"
    r"currently )?(?:taking|on|receiving|using)) "
    r"((?:\S+ ?){1,4})"
)
_THE_CASES = any_of(
    r"th(?:is|ese|em|e)|it|such|none|one|two|all|both|only|not|meets?|qualif\w+|positive|negative|scor\w+"
)
_IS_ADVICE = any_of(r"should(?! not)|may|might|can(?! not)|needs?|benefits?|deserves?|warrants?")
_DEFINES = any_of(r"defin\w+|diagnos\w+|criteri\w+|requires?|is present")
ONE_IS_ENOUGH = re.compile(
    r"\b(?:takes|needs?|requires?) (?:only|just) one\b|\b(?:only|just) one\b.* (?:needed|required|needs? (?:to )?be)\b|"
    r"\b(?:one|either|each)\b.{0,40}\b(?:is enough|is sufficient|suffices|will do)\b"
)
_ALL_ARE_NEEDED = re.compile(
    r"^(?:both|all)\b.{0,25}\b(?:(?:are|is) (?:needed|required|necessary)|must be (?:met|present))"
)
_SOME_ARE_ENOUGH = re.compile(
    r"\ball but one\b|\b(?:may|can) (?:lack|miss)\b|\bone\b.{0,20} (?:may|can) be (?:missing|absent)|"
    r"\b(?:half|majority|most) of (?:them|these|the following)\b"
)
_IS_NEEDED = re.compile(
    r" (?:is|are) (?:always |each |also |still )?(?:needed|required|mandatory|obligatory|essential|sufficient|enough)"
    r"(?=$|[,;:]| (?:on (?:its|their) own|by itself|alone|too|as well|for the diagnosis|in every))"
)
_NO_FINDING = any_of(
    r"what|no|not|none|neither|nothing|both|all|any|each|either|one|two|three|four|single|this|that|these|it|"
    r"samples?|specimens?|tests?|testing|referral|review|advice|consent|care|caution|imaging|scan|assessment|\w+ing"
)
_A_CONDITION = re.compile(r"(?:also (?:if|when|whenever|for|in)|whenever|unless|provided|only (?:if|when)) ")
_FOR_BOTH = any_of(r"both|alike|either|same")
_BACK_TO_THE_LIMIT = any_of(
    r"not|never|fail\w* to|without|less|lower|short\w*|small\w*|slow\w*|higher|longer|otherwise|else"
)
A_FAILING = re.compile(r"fail\w*|(?:in|un)(?:adequa|complete|suffici|satisf|success|accept|safe|fit)\w*|non|poor")


def check_cues(note: Note, rule: Rule, used: Collection[Sentence]) -> None:
    """Raise Refusal if the words near a definition promise something that its rule does not hold."""
    first = min(used, key=lambda sentence: sentence.place)
    link = _GOES_ON.search(first.words) if first.place and not has_limit(first.tokens[:1]) else None
    if link and len(opening := first.words[: link.start()].split()) < 8 and not re.search(r"\d|;", "".join(opening)):
        raise Refusal("it adds to a criterion that was not understood", first)
    for sentence in note.sentences:
        is_near = any(
            other.heading == sentence.heading and abs(other.paragraph - sentence.paragraph) < 2 for other in used
        )
        if is_near and not sentence.is_aside and (reason := _what_is_lost(note, rule, sentence, used)):
            raise Refusal(reason, sentence)
    for clause in note.remarks:
        if any(clause.place == sentence.place for sentence in used) and _A_CONDITION.match(clause.words):
            raise Refusal(f"“{clause.words}” is not understood", clause)
    _check_side(note, used)


def _what_is_lost(note: Note, rule: Rule, sentence: Sentence, used: Collection[Sentence]) -> str:
    places = {other.place for other in used}
    if _count_is_lost(rule, sentence):
        return "it is not clear which criteria it counts"
    if _limit_is_lost(note, rule, sentence) or _other_sex_is_lost(rule, sentence):
        return "it seems to give another limit for some patients, and is not understood"
    if sentence.place in places:
        return ""
    if _demands(note, rule, sentence) or (sentence.place > min(places) and _changes(note, rule, sentence, places)):
        return "it seems to bear on the diagnosis, and is not understood"
    if _defines_instead(note, rule, sentence, used):
        return "it seems to state the criteria, and is not understood"
    return (
        "it is not clear whether all of the criteria are needed, or any one" if _joins_otherwise(rule, sentence) else ""
    )


def has_count(rule: Rule) -> bool:
    return isinstance(rule, AtLeast | Points) or any(map(has_count, subterms(rule)))


def _count_is_lost(rule: Rule, sentence: Sentence) -> bool:
    if _SOME_ARE_ENOUGH.search(sentence.words) and not has_count(rule) and len(list(criteria(rule))) > 2:
        return True
    count = count_in([sentence])
    if (
        count is None
        or has_count(rule)
        or not re.search(
            r"\bof (?:them|these|the (?:three|four|five))|\bany (?:two|three|four|five|\d)\b", sentence.words
        )
    ):
        return False
    return not _needs_all_of(rule, count) and len(list(criteria(rule))) > count


def _needs_all_of(rule: Rule, count: int) -> bool:
    return (isinstance(rule, And) and len(rule.terms) == count) or any(_needs_all_of(t, count) for t in subterms(rule))


def _limit_is_lost(note: Note, rule: Rule, sentence: Sentence) -> bool:
    limits = [bounds for term in terms_of(rule, Measure) for bounds in (term.bounds, *term.bounds.restated)]
    units, numbers = {own.unit for own in limits} - {None}, {value for own in limits for _, value in own.ends}
    new = [
        token.word
        for token in sentence.tokens
        if token.bounds and token.bounds.unit in units and token.bounds.ends
        if numbers.isdisjoint(value for _, value in token.bounds.ends)
    ]
    clauses = re.split(r", (?:and|so) ", sentence.words)
    own = next((clause for clause in clauses if new and new[0] in clause), sentence.words)
    if not new or not _OTHER_LIMIT.search(sentence.words) or _NOT_IN_FORCE.search(own):
        return False
    return not (
        note.topic.is_aside(own if " then " in own else sentence.words) and not note.topic.share(sentence.words)
    )


def _defines_instead(note: Note, rule: Rule, sentence: Sentence, used: Collection[Sentence]) -> bool:
    """Whether an unused sentence has limits of its own, and is more plainly about the condition than the rule's are."""
    numbers = limit_values(rule)
    stated = [token.bounds for token in sentence.tokens if token.kind == "limit" and token.bounds and token.bounds.ends]
    is_new = any(numbers.isdisjoint(value for _, value in bounds.ends) for bounds in stated)
    if not is_new or note.awards or note.topic.is_aside(sentence.words) or not re.search(r"\d", sentence.words):
        return False
    actions = {word[:5] for other in used for word in ACTION.findall(other.words)}
    is_same_action = any(word[:5] in actions for word in ACTION.findall(sentence.words))
    is_closer = note.topic.share(sentence.words) > max(note.topic.share(other.words) for other in used)
    return (is_same_action and "urgent" not in sentence.words) or (is_closer and bool(_DEFINES.search(sentence.words)))


def _other_sex_is_lost(rule: Rule, sentence: Sentence) -> bool:
    """Whether the rule has one limit and asks the sex, where the sentence gives a number for the other sex."""
    sexes = {term.value for term in terms_of(rule, Choice) if term.name == "sex"}
    limits = {(term.name, term.bounds) for term in terms_of(rule, Measure) if term.name != "age"}
    if len(limits) != 1 or not sexes or USUALLY.search(sentence.words) or _FOR_BOTH.search(sentence.words):
        return False
    others = (words for sex, words in SEXES.items() if sexes != {sex})
    return has(sentence.tokens, "limit", "number") and any(words.search(sentence.words) for words in others)


def _demands(note: Note, rule: Rule, sentence: Sentence) -> bool:
    """Whether an unused sentence calls something necessary or sufficient that the rule does not hold."""
    found = _IS_NEEDED.search(sentence.words)
    if not found or says_not_enough(sentence.words) or note.topic.is_aside(sentence.words):
        return False
    subject = re.split(r"[;:] |, (?:and|but|so) (?=[^,]*$)", sentence.words[: found.start()])[-1]
    known = {word for term in criteria(rule) for word in key_words(term.name)}
    return not (_NO_FINDING.search(subject) or is_work(subject)) and known.isdisjoint(key_words(subject))


def _joins_otherwise(rule: Rule, sentence: Sentence) -> bool:
    """Whether a sentence says that one criterion is enough where the rule needs all, or the other way round."""
    body = rule.terms[1] if isinstance(rule, Case) else rule
    if type(body) not in (And, Or) or not all(isinstance(term, Fact) for term in subterms(body)):
        return False
    is_denied = re.search(r"\b(?:not|never|no|neither|nor|none|if|rules?)\b", sentence.words)
    return not is_denied and bool((ONE_IS_ENOUGH if type(body) is And else _ALL_ARE_NEEDED).search(sentence.words))


def _changes(note: Note, rule: Rule, sentence: Sentence, places: set[int]) -> bool:
    """Whether an unused sentence adds a route, overrides the limits or takes the verdict back."""
    words = sentence.words
    if says_not_enough(words) or falls_short(words) or USUALLY.search(words) or words.endswith("…"):
        return False
    is_other_side = re.search(r"\bthan th(?:is|at)\b", words) and note.topic.share(words)
    if (_GOES_ON.search(words) or is_other_side) and sentence.place - 1 in places:
        return True
    known = {word for term in criteria(rule) for word in key_words(term.name)}
    if override := _OVERRIDES.search(words):
        speaks_of_limits = known & set(key_words(words[override.end() :])) or re.search(
            r"\b(?:numbers?|levels?|values?|results?|measurements?|readings?|scores?|totals?|figures?)\b",
            words[override.end() :],
        )
        is_advice = (
            note.topic.is_aside(words)
            or re.match(r"the \w+ should be ", words)
            or (is_command(sentence.tokens) and not re.search(r" if | with ", words))
        )
        if speaks_of_limits and not is_advice:
            return True
    if re.match(r"(?:do not|never) .*\b(?:if|when|in the presence of)\b", words) and not note.topic.is_aside(words):
        return known.isdisjoint(key_words(words))
    whom = _SOME_PATIENTS.search(words)
    if whom and not (has_limit(sentence.tokens) or _IS_ADVICE.search(words) or note.topic.is_aside(words)):
        own = set(key_words(whom[1]))
        if known.isdisjoint(own) and not (note.topic.share(whom[1]) or _THE_CASES.search(whom[1])):
            return True
    return bool(WITHDRAWS.search(words)) and not has_limit(sentence.tokens)


def _check_side(note: Note, used: Collection[Sentence]) -> None:
    """In a note on a failure, the limit may be that of success. Then another sentence names the failure."""
    failings = [
        word for name in note.topic.names for word in re.findall(r"\w+", name.lower()) if A_FAILING.fullmatch(word)
    ]
    stems = tuple(word[:4] if word.startswith("fail") else word[:7] for word in failings)

    def names_it(sentence: Sentence) -> bool:
        return any(word.startswith(stems) for word in re.findall(r"\w+", sentence.words))

    if not stems or any(map(names_it, used)):
        return
    last = max(sentence.place for sentence in used)
    for sentence in note.sentences[last + 1 : last + 3]:
        if names_it(sentence) and _BACK_TO_THE_LIMIT.search(sentence.words) and not says_not_enough(sentence.words):
            raise Refusal("it is not clear on which side of the limit the condition lies", sentence)
