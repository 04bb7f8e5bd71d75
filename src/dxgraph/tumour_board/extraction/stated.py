"""Categories that a report spells out, such as "pT3 pN1", also as scanning leaves them: "p T 3", "pNO", "pTla"."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from dxgraph.tumour_board.extraction.context import Mention, find_mentions
from dxgraph.tumour_board.extraction.plain_wording import is_general, is_reported
from dxgraph.tumour_board.extraction.sections import Sentence
from dxgraph.tumour_board.staging.tnm import main_category, severity

_PREFIX = r"(?:y ?[pcu]|y?mr|[pP]|ct|[cur]|y)"
_CATEGORY = re.compile(
    rf"((?:(?<![A-Za-z])|(?<=\d[a-d])|(?<=[TN][Ooxl])){_PREFIX}\.? ?)?([TNM])(?:(?<=\n[TNM]):)? ?(is|[0-4OoIlXx+])("
    r"(?:[a-d]|[AB](?![A-Z]))?)"
)
_SEPARATOR = re.compile(r"[\s,;./]{0,4}(?:\([^()]{0,14}\)[\s,;.]{0,4})?")
_LABEL = re.compile(
    r"(?:stag(?:e|ed|ing)|tnm|classifi\w+|category|edition|eus|depth(?: of invasion)?|pathological [tnm]|\(p[tnm]\)"
    r"|impression|assess(?:ed|ment)|consistent with|in keeping with|suggest(?:s|ed|ing|ive)|diagnos(?:is|ed)|estimated"
    r"|considered|judged|(?<![a-z])[tnm](?=:)|favou?r\w*|at least|amended to|revised to|corrected to|should read"
    r"|[tnm]\)|(?:tumou?r|cancer"
    r"|carcinoma|distant|metastases),|sonographically)\W{0,5}(?:(?:as|is|was|of|to be)\W{1,3})?$",
    re.I,
)
# MRI sequences and vertebrae.
_OTHER_MEANING = re.compile(
    r"[ -]?(?:weight|w\b|wi\b|hyper|hypo|iso|signal|sequence|imag|bright|dark|\*|(?:high|low|intermediate) (?:sig|int)"
    r"|segment|branch|influenza|dm\b|diabet|mapping|fat[ -]sat|vertebra|level|fracture|compression|wedge|body|disc\b"
    r"|spin[ae]|pedicle|rib\b|shine|shorten|prolong)",
    re.I,
)
_RANGE = re.compile(r"(?: ?[-–/] ?| or | and | to )[cpu]?[TN]?[1-4](?![\d/])", re.I)
_DIGITS = str.maketrans("OoIlx", "0011X")
_NUMBERS = {"T": ("is", *"01234"), "N": tuple("0123+"), "M": tuple("01")}
_DIVIDED = {"T1a", "T1b", "T4a", "T4b", "N1a", "N1b", "N1c", "N2a", "N2b", "N3a", "N3b", "M1a", "M1b", "M1c"}
# A form that prints every category to choose from states none.
_MOST_DISTINCT = 3


@dataclass(frozen=True)
class Stated:
    category: str
    prefix: str  # "", "c", "p", "u", "mr", "y", "yc", "ymr" or "yp"
    mention: Mention  # of the whole run of categories that it stands in

    @property
    def is_plain(self) -> bool:
        return is_reported(self.mention)


def stated_categories(sentences: list[Sentence]) -> list[Stated]:
    """Find the categories that are stated of the present tumour, and not denied, doubted, recalled or defined."""
    # Case tells "NO" from "no", and a table or a scan may break a run of categories into several sentences.
    text = "".join(f"{sentence.written}\n" for sentence in sentences)
    starts = list(accumulate((len(sentence.written) + 1 for sentence in sentences), initial=0))
    found = []
    for run in _runs(text):
        index = bisect_right(starts, run[0].start()) - 1
        mention = _mention(sentences[index], run[0].start() - starts[index], run[-1].end() - starts[index])
        if is_general(mention):
            continue
        prefix = ""
        for match in run:
            letter, number = match[2], match[3] if match[3] == "is" else match[3].translate(_DIGITS)
            prefix = re.sub(r"\W", "", match[1] or "").lower() or prefix
            is_cassette = mention.sentence.section == "gross" and not prefix and len(run) == 1
            if number in _NUMBERS[letter] and not is_cassette and _is_meant(text, match, in_company=len(run) > 1):
                sub = match[4].lower() if f"{letter}{number}{match[4].lower()}" in _DIVIDED else ""
                # A whole formula is a finding of its own, whatever the sentence denies around it.
                is_formula = len(run) > 1 and mention.is_current and mention.certainty != "conditional"
                is_formula = is_formula and ("p" in prefix or not mention.is_doubted)
                # "CT suggested T4, but ..." is about to be contradicted.
                if (mention.certainty == "probable" or " had " in mention.before) and re.search(
                    r"\b(?:but|however)\b", mention.sentence.words[mention.end :]
                ):
                    continue
                if is_formula or mention.is_asserted or (mention.certainty == "pending" and mention.is_current):
                    found.append(Stated(f"{letter}{number}{sub}", prefix, mention))
    return found


def is_revised(item: Stated) -> bool:
    """Tell whether its sentence goes on to affirm another category of the same letter, as "T2, upgraded to T3" does."""
    letter, number = item.category[0].lower(), item.category[1]
    others = find_mentions(rf"(?<=to |is |as )(?:y?[cu]|mr)?{letter}(?!{number})[0-4][a-d]?", [item.mention.sentence])
    return any(
        other.start > item.mention.end + len(" to ") and other.is_asserted and not _OTHER_MEANING.match(other.after)
        for other in others
    )


def _mention(sentence: Sentence, start: int, end: int) -> Mention:
    """Find in a sentence's plain words what stands at `start:end` of its written ones."""
    wanted = sentence.written[start:end].lower()
    earlier = sentence.written[:start].lower().count(wanted)
    places = [match.start() for match in re.finditer(re.escape(wanted), sentence.words)]
    at = places[min(earlier, len(places) - 1)] if places else max(sentence.words.find(wanted[:2]), 0)
    return Mention(sentence, at, min(at + len(wanted), len(sentence.words)))


def highest_stated(stated: list[Stated], letter: str) -> Stated | None:
    """Choose the category of the most advanced tumour. An addendum counts first, then a prefix, then plain words."""
    same = [item for item in stated if item.category[0] == letter]
    latest = max((item.mention.sentence.revision for item in same), default=0)
    same = [item for item in same if item.mention.sentence.revision == latest]
    same = [item for item in same if item.prefix] or same
    same = [item for item in same if item.is_plain] or same
    if not same or len({main_category(item.category) for item in same}) > _MOST_DISTINCT:
        return None
    return max(same, key=lambda item: severity(item.category))


def _runs(text: str) -> Iterator[list[re.Match[str]]]:
    """Group the categories that follow each other in the order T, N, M."""
    run: list[re.Match[str]] = []
    for match in _CATEGORY.finditer(text):
        start, end = match.span()
        follows = bool(run) and "TNM".index(match[2]) > "TNM".index(run[-1][2])
        follows = follows and bool(_SEPARATOR.fullmatch(text, run[-1].end(), start))
        starts_word = not text[start - 1 : start].isalnum() if start else True
        ends_word = not text[end : end + 1].isalnum() or re.match(
            r"[pc]?[NM] ?[0-3OoIlXx]|[LV]\w?\b", text[end : end + 5]
        )
        is_english = match[0] == "No" and re.match(r" [a-z]{3}", text[end : end + 4])
        if is_english or not ends_word or not (starts_word or follows):
            continue
        if run and not follows:
            yield run
            run = []
        run.append(match)
    if run:
        yield run


def _is_meant(text: str, match: re.Match[str], *, in_company: bool) -> bool:
    before, after = text[max(0, match.start() - 34) : match.start()], text[match.end() : match.end() + 20]
    is_sequence = (
        not in_company
        and not match[1]
        and match[0] in ("T1", "T2")
        and re.search(r"(?i)\b(?:on|axial|coronal|sagittal|high|low|intermediate) $", before)
    )
    if (
        is_sequence
        or _OTHER_MEANING.match(after)
        or (re.search(r"[TN][1-4][a-d]?(?: ?[-–/] ?| or | and | to )$", before) and "from" not in before)
    ):
        return False
    if _RANGE.match(after):  # in doubt, TNM takes the lower category
        return bool(match[1] or _LABEL.search(before))
    if match[1]:
        return True
    if match[3] in "Il" and not in_company and (match[2] == "M" or after[:1].isalpha()):
        return False  # an abbreviation
    if match[3] in "Oo" and re.match(r" (?![pc]?M ?[01OXx])[A-Za-z]{3}", after):
        return False  # the English word
    bracketed = before.endswith("(") and after.startswith(")") and match[3].isdigit()
    described = re.match(
        r" (?:\w+ )?(?:tumou?r|disease|cancer|lesion|\w*carcinoma)| (?:by|on) (?:EUS|CT|endoscop)", after
    )
    opens_line = (not before or before.endswith("\n")) and match[3].isdigit() and re.match(r" ?[(:\n]| -|\.\n", after)
    opens_line = opens_line and (match[0].replace(" ", "") != "M1" or after.startswith(" ("))  # a cassette's label
    return in_company or bool(opens_line) or bracketed or bool(described or _LABEL.search(before))
