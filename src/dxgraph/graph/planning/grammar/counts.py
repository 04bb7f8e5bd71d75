"""Whether all of a list are needed or any one, where its own lead-in does not say. Quantifiers elsewhere decide."""

import re
from collections.abc import Iterable

from dxgraph.graph.planning.grammar.note import Sentence
from dxgraph.graph.planning.grammar.vocabulary import CRITERIA_NOUNS
from dxgraph.graph.planning.words import NUMBER_WORDS, any_of

# A quantifier speaks of the list if it stands alone, or before a word for criteria. "Every patient" does not.
_OF_THE_LIST = (
    rf"(?= of\b| (?:\w+ ){{0,2}}(?:{CRITERIA_NOUNS})\b| (?:is|are|must|has|have|will|can|may|need|two|three|four|five|"
    r"six|"
    r"alone|suffices|apply|hold|required|needed)\b|[,;:)]|$)"
)
_ALL = re.compile(
    rf"\b(?:(?<!at )all|every|each|both){_OF_THE_LIST}|\b(?:together(?! with)|at once|triad|tetrad|coexist|coincide|"
    r"combination|cumulative|simultaneously|entire)\b"
)
_ANY = re.compile(rf"\b(?:any|either|one|single){_OF_THE_LIST}")
_PART = re.compile(r"\b(?:only|just) (?:some|one|two|three|part)\b|\b(?:alone|partial|incomplete|fewer|falls? short)\b")
_NONE = re.compile(rf"\b(?:none|neither|no){_OF_THE_LIST}")
_SEVERAL = re.compile(
    r"(?:\b(?:any|at least|minimum of) |≥ ?|^)(two|three|four|five|[2-5])(?: or more)?"
    rf"(?:{_OF_THE_LIST}|(?= at (?:once|the same time)| together))|\b(two|three|four|five|[2-5]) or more{_OF_THE_LIST}"
)
_MISSING = any_of(
    r"not (?:met|satisfied|fulfilled)|missing|absent|optional|omitted|waived|left out|lacking|unmet|fails?|dispensed|"
    r"spared|dropped"
)
_ENOUGH = any_of(r"enough|sufficient|suffices|will do|on its own|by itself|alone|in its own right")
_DENIAL = any_of(r"not|never|\w+n't|insufficient|no longer")
_NEEDED = any_of(r"need\w*|required|necessary|have to|has to|obligatory|essential")


def connective_in(sentences: Iterable[Sentence]) -> str:
    """Return "and" or "or" if the sentences' quantifiers agree on one, and otherwise nothing."""
    votes = set(map(_vote, _clauses(sentences))) - {""}
    return votes.pop() if len(votes) == 1 else ""


def count_in(sentences: Iterable[Sentence]) -> int | None:
    """Return how many of a list are enough, if the sentences give one number above one: "Any two are a trigger"."""
    counts = set()
    for clause in _clauses(sentences):
        found = _SEVERAL.search(clause)
        is_counted = found and (not found[0].isalnum() or _ENOUGH.search(clause))  # "Three signs are known" is not
        if found and is_counted and not (_DENIAL.search(clause) or _PART.search(clause)):
            counts.add(NUMBER_WORDS.get(number := found[1] or found[2]) or int(number))
    return counts.pop() if len(counts) == 1 else None


def _clauses(sentences: Iterable[Sentence]) -> list[str]:
    return [clause for sentence in sentences for clause in re.split(r"; |, (?:and|but|so) ", sentence.words)]


def _vote(clause: str) -> str:
    is_denied = _DENIAL.search(clause)
    if is_denied and re.search(r"\b(?:partial|incomplete)\b", clause):
        return "and"
    if re.search(r"\b(?:full|complete|whole) (?:set|list|table)\b", clause) and not is_denied:
        return "and"
    if re.search(r"\bare alternatives\b", clause):
        return "or"
    if re.search(
        r"\b(?:(?:a|single|one) no (?:in|on|to|against|for)|missing|lacking|failing|failure \w+) any\b", clause
    ):
        return "and"
    if _MISSING.search(clause) and (_NONE.search(clause) or _ANY.search(clause)):
        return "and"  # "none is optional", "if one is missing…"
    if _NONE.search(clause) and re.search(r"\b(?:specific|diagnostic|pathognomonic|unique|proves?|reliable)\b", clause):
        return ""
    if _NONE.search(clause):
        return "and" if _ENOUGH.search(clause) else "" if _NEEDED.search(clause) else "or"
    if is_denied and _NEEDED.search(clause) and not _PART.search(clause):
        return ""  # "not all are needed" leaves the number open
    if _ENOUGH.search(clause) and (_ANY.search(clause) or re.search(rf"\beach{_OF_THE_LIST}", clause)):
        return "and" if is_denied else "or"
    if _ALL.search(clause) and _ANY.search(clause):
        return "or" if clause.endswith("…") and not _ALL.search(clause, list(_ANY.finditer(clause))[-1].end()) else ""
    if _ALL.search(clause) or (is_denied and re.search(rf"\b(?:only|just) \w+{_OF_THE_LIST}", clause)):
        return "and"
    return "or" if _ANY.search(clause) and not is_denied and not _PART.search(clause) else ""
