"""The words that are surely names, by what stands before or after them."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from dxgraph.llm.masking.fields import FIELD_IS, NAME_FIELD
from dxgraph.llm.masking.vocabulary import any_word, word_lists
from dxgraph.llm.masking.words import EVERYDAY, RARE, Word

# Without its full stop, "MR" is a scan or a leaking valve, and "MS" a disease. After "N1", "Mx" is a stage.
_TITLE = re.compile(
    r"\b(?:(?:Mrs?|Ms|Miss|(?<![\dxXOa-c] )Mx|Drs?|Prof|Professor|Doctor|Sir|Dame|Rev|Smt|Shri|MRS|DR|PROF|"
    rf"MISS|(?=[A-Z])(?i:{any_word('foreign_titles')}))\b\.? ?|"
    r"M[RS]\.(?= [A-Z]{2}) |(?i:name is|known as|goes by) [\"“]?|(?i:surname|forename) (?=[A-Z]))"
)
_NAME_LABEL = re.compile(
    rf"\b(?i:{NAME_FIELD})(?:{FIELD_IS}|[ ][ –-]{{1,20}})|(?:^|(?<=[\t|*\"])|(?<=[ .,;|-] ))(?i:name){FIELD_IS}|"
    r"<(?i:patient|\w{0,9}name|given|family|author)\b[^<>]{0,200}>",
    re.MULTILINE,
)
_LIKELY_CUE = re.compile(
    rf"\b(?:(?P<cue>{any_word('relatives', 'roles', 'introductions')}|{any_word('done_by')} by|"
    r"for (?:seeing|referring)|(?:spoken?|discussed) (?:to|with)|d/w|[sdwc]/o)\b"
    rf"(?:{FIELD_IS}|,\"|[.,]? ?\(?)|(?:sincerely|faithfully|regards|wishes|thanks),?\s{{1,12}})",
    re.IGNORECASE,
)
_AGE = r"\d{1,3}[- ]?(?:(?i:years?[- ]old|yrs?\b|y/?o?\b)|/?[MF]\b)|[MF]/?\d\d\b"
_CUE_AFTER = re.compile(
    rf"(?<=[^\W\d_])(?:(?:,| is| was)?(?: an?)?[ \t]{{1,8}}\(?(?:{_AGE})|"
    r",?[ \t]{1,8}[(|]? ?(?i:dob|d\.o\.b|u?[mu]rn|born|nhs n|aged? \d)|, \d\d, (?![\d(])|"
    r",? (?:MD|M\.D|DO|RN|NP|PA-C|MBBS|MBChB|[FM]RC[A-Z]\w*|PhD|sir|madam)\b)"
)


def names_by_cue(text: str, words: Sequence[Word], identifier_starts: Iterable[int]) -> Iterator[Word]:
    """Yield at least one word of each name that has a cue. A record number or a birth date after it is one."""
    at = {word.start: word for word in words}
    for cue in _TITLE.finditer(text):
        if (word := at.get(cue.end())) and _fits_title(word):
            yield word
    for cue in _NAME_LABEL.finditer(text):
        if (word := at.get(cue.end())) and _fits_label(word):
            yield word
    for cue in _LIKELY_CUE.finditer(text):
        word = at.get(cue.end())
        while word and len(word.text) == 1 and word.next:
            word = word.next
        if word and _fits_likely_cue(word, (cue["cue"] or "").lower()):
            yield word

    ends = [word.end for word in words]
    for position in (*(cue.start() for cue in _CUE_AFTER.finditer(text)), *identifier_starts):
        word = words[index] if (index := bisect_left(ends, position + 1) - 1) >= 0 else None
        if word and re.fullmatch(r"[ \t,(|-]{0,8}", text[word.end : position]) and _fits_cue_after(word):
            yield word
    tests = (_is_name_of_pair, _is_given_name_in_sentence, _is_lower_case_subject, _has_role)
    yield from (word for word in words if any(test(word) for test in tests))


def _fits_title(word: Word) -> bool:
    if word.kind.never_name and len(word.text) > 1:  # as in "Mr He", but not "Prof Dr" or "Dear Sir or"
        return word.text.istitle() and word.kind.listed_name and not _TITLE.match(word.text)
    return word.is_capitalised or word.is_particle or word.is_mainly_name


def _fits_label(word: Word) -> bool:
    is_test = word.kind.clinical and not word.kind.listed_name  # "Name: Haemoglobin"
    return word.is_initial or not (len(word.text) == 1 or word.kind.never_name or word.is_field_label or is_test)


def _fits_likely_cue(word: Word, cue: str) -> bool:
    kind = word.kind
    if word.kind.never_name or word.is_eponym_here or word.is_field_label:
        return False
    if not word.could_be_name:  # the dictionary holds names that the lists lack
        is_rare = word.text.istitle() and len(word.text) > 2 and word.is_rarer_than(RARE)
        return is_rare and cue in word_lists()["relatives"]
    if word.is_capitalised:
        is_plain_name = word.is_rarer_than(EVERYDAY) or (kind.given_name and not kind.clinical)
        is_relative = kind.given_name and word.text.istitle() and cue in word_lists()["relatives"]  # "his wife June"
        return is_plain_name or is_relative or kind.eponym or _is_partner(word.next)
    if cue in ("mr", "mrs", "ms", "miss", "dr", "prof") or (cue == "doctor" and not kind.frequency):
        return not kind.clinical
    if kind.given_name:
        return word.is_rarer_than(EVERYDAY if cue in word_lists()["relatives"] else RARE)
    return (kind.listed_name or (word.is_unknown and cue in word_lists()["relatives"])) and word.is_rarer_than(100)


def _fits_cue_after(word: Word) -> bool:
    if not (word.could_be_name and word.is_capitalised):
        return word.is_mainly_name
    return word.is_rarer_than(RARE) or (word.kind.given_name and not word.kind.clinical) or _is_partner(word.previous)


def _is_partner(word: Word | None) -> bool:
    """Whether a neighbour could be the other half of a name."""
    return bool(
        word and word.could_be_name and word.is_capitalised and (word.kind.given_name or not word.kind.clinical)
    )


def _is_name_of_pair(given: Word) -> bool:
    """The given name in "Priya Raman", "Grace LONG" or "ROE, Jane"."""
    surnames = [given.next] if not given.after.startswith(",") else []
    surnames += [given.previous] if given.before.rstrip().endswith(",") and given.is_capitalised else []
    return given.could_be_name and any(surname and _are_one_name(given, surname) for surname in surnames)


def _are_one_name(given: Word, surname: Word) -> bool:
    last = max(given, surname, key=lambda word: word.start)
    if not surname.could_be_name or last.is_eponym_here or (given.kind.clinical and surname.kind.clinical):
        return False
    if not (given.is_capitalised and surname.is_capitalised):
        return given.is_mainly_name and given.kind.given_name and (surname.is_mainly_name or surname.is_unknown)
    if surname.is_in_capitals and not given.is_in_capitals and not given.kind.clinical:  # a banner
        return given.kind.given_name or surname.is_mainly_name
    is_rare = given.is_mainly_name or (surname.is_mainly_name and given.kind.frequency < EVERYDAY)
    return given.kind.given_name and is_rare


def _is_given_name_in_sentence(word: Word) -> bool:
    """As in "I saw Penny today", where nothing else explains the capital."""
    is_given_name = word.could_be_name and word.kind.given_name and word.is_rarer_than(EVERYDAY) and word.text.istitle()
    is_subject = word.precedes_person_verb or (word.follows_lower_case and word.stands_alone)
    return is_given_name and is_subject and not word.is_eponym_here


def _has_role(word: Word) -> bool:
    """As in "Art (husband)" and "Frank is her son"."""
    role = re.match(r"(?: \(|,? (?:is )?(?:his|her) )(\w+)", word.after)
    is_person = role and any(role[1].lower() in word_lists()[name] for name in ("relatives", "roles"))
    return (
        bool(is_person)
        and word.could_be_name
        and word.text.istitle()
        and (word.kind.given_name or not word.kind.clinical)
    )


def _is_lower_case_subject(word: Word) -> bool:
    """As in a note typed without capitals: "john feels better", or a name that is no English word."""
    is_given_name = word.is_mainly_name and word.kind.given_name and len(word.text) > 3
    is_nothing_else = word.is_mainly_name and not (word.kind.frequency or word.is_eponym_here) and len(word.text) > 4
    return word.text.islower() and ((is_given_name and word.precedes_person_verb) or is_nothing_else)
