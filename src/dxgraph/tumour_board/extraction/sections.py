"""The layout of a document: its sections, specimens, addenda, dates, tick boxes and language."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import Literal

from dxgraph.tumour_board.extraction.claims import WrittenDate, find_dates
from dxgraph.tumour_board.tables import phrases, table

Section = Literal[
    "body", "request", "method", "findings", "gross", "conclusion", "plan", "key",
    "history", "family", "social", "allergies", "medications",
]  # fmt: skip
# These run until the next heading. The others are asides, which often end without one.
MAIN_SECTIONS: tuple[Section, ...] = ("body", "findings", "gross", "conclusion")

_EMPTY_BOX = r"\[ {0,2}\]|\( {1,2}\)|[☐□◻○]|(?<!\S)_{2,4}(?= )"
_TICKED_BOX = r"\[ ?[xX✓✔*] ?\]|\([xX✓]\)|[☒☑■◼●✓✔]|(?<!\S)_{1,2}[xX]_{1,2}(?= )"
_BOX = re.compile(f"(?P<empty>{_EMPTY_BOX})|{_TICKED_BOX}")
_CHOICES = re.compile(
    r"[(\[](?:(?i:yes ?/ ?no|y ?/ ?n|present ?/ ?absent|positive ?/ ?negative)|(?i:positive|negative|amplified"
    r"|amplification) (?:is|if|when|=|means)[^()\n]{1,60}|[cp]?[TNM][0-4] ?=[^()\n]{1,120}"
    r"|[cp]?([TNM])[0-4x][^()\n]{0,60} / [cp]?\1[0-4][^()\n]{0,160})[)\]]"
)
_LEADER = re.compile(
    r"(?<=[\w)])(?: ?[._…]{3,80} ?|\t[\t ]{0,40}| {2,80})(?=(?i:y|n|yes|no|none|nil|absent|present"
    r"|not [a-z]+)\.?[ \t]*$)",
    re.M,
)
_BULLET = re.compile(r"(?:[-•#>=]+ ?|\(?(?:\d{1,2}|[a-h])[.)] )*")
_LABEL = re.compile(r"([a-z][a-z0-9 /&()'-]{0,45}?) ?:(?: |$)")
_PART = re.compile(r"(?:(?:part|specimen) )?\(?(?:[a-h]|\d{1,2})[.):] ")
# A specimen that is named in a statement, or for comparison, is not the one that the report describes.
_NO_LABEL = (
    r"<be> | <reports> | history | no | previous | prior | identical | similar | same | resembl\w+ | match(?:es|ing) | "
    r"compar\w+ | consistent | in keeping | as in"
)
_OTHER_SEX = {
    r"\bher (?:\w+ )?(?:grand)?(?:father|brother|uncle|son|husband|nephew)\b": "he|his",
    r"\bhis (?:\w+ )?(?:grand)?(?:mother|sister|aunt|daughter|wife|niece)\b": "she|her",
}
_IN_THEM = {"he|his": r"\bin him\b", "she|her": r"\bin her(?=$|[,;]| \(| (?:in|on|at|last|by|and)\b)"}
_REPORTING = re.compile(r"\b(?:show|reveal|demonstrat|there (?:is|are))\w*")
_NOT_TODAY = re.compile(
    r"\b(?:dob|d\.o\.b|birth|born|compar\w+|previous\w*|prior|since|next|due|booked|planned|lmp)\b[^;]{0,40}$"
)
_CATEGORY_FIRST = re.compile(r"(?:y?[cpu]|mr)?([tnm])((?:is|[0-4x])[a-d]?)(?: ?[:=(]| -| \w)(?! ?[cp]?[nm][0-3x])")
_SCORE_FIRST = re.compile(
    r"(?:ihc |score )?()([0-3])\+?(?: ?(?:/|or|-) ?1\+)?[ :=(-](?=.{0,90}(?:negative|equivocal|positive|staining"
    r"|reactivity))"
)
_DEFINED = re.compile(r"\b(?:y?[cp])?[tnm](?:is|[0-4x])[a-d]? ?=|\b[0-3]\+? ?= ?(?:negative|equivocal|positive)")
_LISTED_CATEGORY = re.compile(
    r"(?:^|[;,:(] ?|\band )(?:y?[cpu]|mr)?([tnm])((?:is|[0-4x])[a-d]?)(?=[ :,(=-]+(?![cp]?[nm][0-3x])\w)"
)
_LISTED_VARIANT = re.compile(r"\b(?:[gq](?:12|13|61)|a(?:59|146)|k117|v600)[a-z]\b")
_RESULT = re.compile(r"\b(?:not?|none|negative|wild|detected)\b")
FEWEST_KEY_ENTRIES, MOST_VARIANTS = 3, 2


@dataclass(frozen=True)
class Sentence:
    words: str  # lower case, with single spaces and with shorthand spelled out
    quote: str
    written: str = ""  # the quote without the options that are not ticked
    line: int = 0  # sentences on one line of the document share it, and a blank line skips a number
    heading: str = ""  # the last label before it, such as "liver" or "impression"
    section: Section = "body"
    specimen: str = ""  # the label of the specimen that it describes, such as "liver, core biopsy"
    revision: int = 0  # 0 in the original report, then 1 for the first addendum
    date: WrittenDate | None = None  # of the document, or of its entry in a running record
    previous: str = ""  # the words of the sentence before
    of_relative: bool = False  # it goes on about a relative, by a pronoun that cannot be the patient's
    lead_in: str = ""  # of an item in a list, the words that open the list, such as "no evidence of:"


def without_form_text(text: str) -> str:
    """Blank out what a form prints for every patient: boxes, unticked options, and choices in brackets.

    Dots or a gap between a question and its answer become a colon. Every other character keeps its place.
    """
    text = _CHOICES.sub(lambda choices: " " * len(choices[0]), text)
    text = _LEADER.sub(lambda leader: ":".ljust(len(leader[0])), text)
    if not re.search(_EMPTY_BOX, text) and not re.search(r"[☒☑]|\[[xX]\]", text):
        return text
    return "\n".join(map(_ticked_only, text.split("\n")))


def _ticked_only(line: str) -> str:
    boxes = list(_BOX.finditer(line))
    if not boxes:
        return line
    label_first = not line[boxes[-1].end() :].strip(" \t\r.|")
    edges = [line.rfind(":", 0, boxes[0].start()) + 1, *(box.end() for box in boxes)]
    if not label_first:
        edges = [*(box.start() for box in boxes), len(line)]
    pieces = [line[: edges[0]]]
    for box, start, end in zip(boxes, edges, edges[1:], strict=False):
        option = line[start:end]
        # On a line with several questions, the next one starts after a full stop, a semicolon or a wide gap.
        after = None if label_first else re.search(r"(?<=\w)(?:[.;] |\t| {2,})(?=[^:]{1,40}:)", option)
        own = after.start() if after else len(option)
        pieces.append(" " * own + option[own:] if box["empty"] else option.replace(box[0], " " * len(box[0])))
    return "".join(pieces).ljust(len(line))


@cache
def _function_words(language: str) -> frozenset[str]:
    return frozenset(table("sections")[language].split())


def is_foreign(words: str, fewest_signs: int = 1) -> bool:
    """Tell from its script and its commonest short words whether lower-case text is in another language."""
    letters = re.findall(r"[^\W\d_]", words)
    if len(letters) > 8 and sum(letter > "\u036f" for letter in letters) > 0.3 * len(letters):
        return True
    tokens = re.findall(r"(?<![\w/-])[^\W\d_]+(?![\w/:-])", words)
    english, foreign = ([word for word in tokens if word in _function_words(name)] for name in ("english", "foreign"))
    signs = len({word for word in foreign if len(word) > 2}) + len({word for word in foreign if len(word) <= 2}) // 2
    signs += len({word for word in tokens if len(word) > 5 and re.search("[à-öø-ž]", word)}) // 2
    return signs >= fewest_signs and max(len(foreign), signs) > len(english)


def find_sections(sentences: list[Sentence]) -> list[Sentence]:
    """Give each sentence its section, specimen, revision and date."""
    opened = [_section_opened(sentence) for sentence in sentences]
    sections = list(_extents(sentences, opened))
    for index in _unheaded_keys(sentences):
        sections[index] = "key"
    placed: list[Sentence] = []
    heading, specimen, revision, date, dated_line = "", "", 0, _document_date(sentences, sections), -1
    for sentence, section, opens in zip(sentences, sections, opened, strict=True):
        words = _unbulleted(sentence.words)
        starts_line = not placed or placed[-1].line != sentence.line
        is_final = re.match(r"final (?:\w+ )?(?:report|read)|final:|consultant|attending", words) and any(
            re.match(r"(?:preliminary|provisional)\b", earlier.words) for earlier in placed[:3]
        )
        if is_final or _opens_addendum(sentence):
            revision, dated_line = revision + 1, sentence.line
        elif re.match(r"(?:original|superseded|previous) (?:report|diagnosis)\b[^:]{0,30}(?::|$)", words):
            revision = 0
        if label := _LABEL.match(words):
            heading = label[1]
        elif opens:
            heading = words
        if section in MAIN_SECTIONS and (named := _specimen_label(sentence)):
            specimen = named
        for match, written in find_dates(words)[:1]:
            is_entry = starts_line and re.fullmatch(r"(?:[a-z]+ ){0,3}\(?|[a-z ]*date: ", words[: match.start()])
            if (is_entry or sentence.line == dated_line) and section in MAIN_SECTIONS and _is_today(words, match):
                date = written
        previous = placed[-1].words if placed else ""
        is_item = (
            placed
            and (_is_bulleted(sentence) or not starts_line or len(words.split()) <= 5)
            and sentence.line <= placed[-1].line + 1
        )
        lead_in = (
            (previous if previous.endswith(":") else placed[-1].lead_in)
            if is_item and (":" not in words or words.endswith((": yes", ": no")))
            else ""
        )
        located = replace(sentence, heading=heading, section=section, specimen=specimen, revision=revision, date=date)
        placed.append(replace(located, previous=previous, lead_in=lead_in))
    return list(_with_relatives(placed))


def _with_relatives(sentences: list[Sentence]) -> Iterator[Sentence]:
    """Mark the sentences that go on about a relative, as in "She fears for her brother. He has cancer. It spread"."""
    pronouns = ""
    for sentence in sentences:
        in_them = _IN_THEM.get(pronouns)
        opens = pronouns and re.match(rf"(?:{pronouns}|it)\b", sentence.words)
        goes_on = bool(opens or (in_them and re.search(in_them, sentence.words)))
        yield replace(sentence, of_relative=True) if goes_on else sentence
        if not goes_on:
            pronouns = next((own for named, own in _OTHER_SEX.items() if re.search(named, sentence.words)), "")


def _unbulleted(words: str) -> str:
    bullet = _BULLET.match(words)
    return words[bullet.end() :] if bullet else words


def _is_bulleted(sentence: Sentence) -> bool:
    return _unbulleted(sentence.words) != sentence.words or sentence.quote[0] in "*•"


def _section_opened(sentence: Sentence) -> Section | None:
    words = _unbulleted(sentence.words)
    label = _LABEL.match(words)
    if _opens_addendum(sentence):
        return "findings"
    if len(title := label[1] if label else words) <= 50:
        for section, headings in table("sections")["headings"].items():
            if phrases(headings).fullmatch(title):
                return section if label or section != "key" or len(title.split()) < 4 else None
    return "findings" if _specimen_label(sentence) else None


def _opens_addendum(sentence: Sentence) -> bool:
    words = _unbulleted(sentence.words)
    match = phrases(table("sections")["addenda"]).match(words)
    if not match or re.match(r" (?:calcium|qt|for)\b", words[match.end() :]):
        return False
    return ":" in words[:70] or len(words.split()) <= 6 or sentence.quote.lstrip("#*- ")[:5].isupper()


def _specimen_label(sentence: Sentence) -> str:
    """Read "A. Liver, core biopsy: ..." or "Specimen: peritoneal washings" as the specimen that it names."""
    label, colon, rest = _unbulleted(sentence.words).partition(":")
    if colon and re.fullmatch(
        r"(?:nature of )?(?:specimens?|material|sample|tissue|source|procedure|operation|site)(?:\(s\)| [a-z]+| \d)?",
        label,
    ):
        return rest.partition(":")[0].strip()[:120]
    if _PART.fullmatch(f"{label}: "):
        label, colon, _ = rest.strip().partition(":")
    is_label = len(label.split()) <= 12 and not phrases(_NO_LABEL).search(label)
    if is_label and phrases("<specimen>").search(label) and (colon or "," in label or len(label.split()) <= 5):
        return "" if re.search(r"margin|date|type|taken|obtained|fluid$(?<!tic fluid)(?<!al fluid)", label) else label
    return label if is_label and colon and _PART.match(sentence.words) else ""


def _extents(sentences: list[Sentence], opened: list[Section | None]) -> Iterator[Section]:
    starts = [index for index, section in enumerate(opened) if section]
    main: Section = "body"
    yield from [main] * (starts[0] if starts else len(sentences))
    for start, end in zip(starts, [*starts[1:], len(sentences)], strict=False):
        section, closer = opened[start], opened[end] if end < len(sentences) else None
        assert section
        main = section if section in MAIN_SECTIONS else main
        length = end - start if section in MAIN_SECTIONS else _aside_length(sentences[start:end], section, closer)
        yield from [section] * length + [main] * (end - start - length)


def _aside_length(sentences: list[Sentence], section: Section, closer: Section | None) -> int:
    """Count the sentences that belong to an aside, among those up to the next heading, which opens `closer`."""
    first = sentences[0]
    is_closed = closer in ("findings", "gross", "request", "method") and sentences[-1].line - first.line <= 4
    if section in ("request", "method") and is_closed:
        return len(sentences)
    stands_alone = not first.words.rstrip(":").partition(":")[2]
    lines = [list(line) for _, line in groupby(sentences[stands_alone:], key=lambda sentence: sentence.line)]
    if not lines:
        return 1
    own = lines[0]
    for line in lines[1:]:
        continues = _is_bulleted(line[0]) or (
            stands_alone and not _LABEL.match(line[0].words) and section not in ("request", "method")
        )
        continues = continues or (section == "key" and bool(_key_entry(line[0])))
        continues = continues or (section == "family" and bool(phrases("<relative>").search(line[0].words)))
        if line[0].line > own[-1].line + 1 or not continues:
            break
        own = own + line
    # A report on one line gives no sign of where its aside ends, so only the aside's first sentence is sure.
    rest = sum(len(sentence.words) for sentence in sentences[stands_alone + len(own) :])
    runs_on = not stands_alone and rest < 30 and section in ("request", "method", "family", "social", "history")
    for count, sentence in enumerate(own[1:], 1):
        if (
            section == "key"
            and not (_key_entry(sentence) or stands_alone)
            and re.match(r"(?:this|the) ", sentence.words)
        ):
            return stands_alone + count
        moves_on = bool(runs_on or _REPORTING.search(sentence.words) or _LABEL.match(sentence.words))
        if section == "family" and not stands_alone:
            moves_on = not phrases("<relative> | <cancer> | died").search(sentence.words)
        if section != "key" and moves_on and not (stands_alone or "?" in sentence.words):
            return count
    return stands_alone + len(own)


def _key_entry(sentence: Sentence) -> re.Match[str] | None:
    words = _unbulleted(sentence.words)
    return _CATEGORY_FIRST.match(words) or _SCORE_FIRST.match(words)


def _unheaded_keys(sentences: list[Sentence]) -> Iterator[int]:
    """Find the sentences that define categories or list a test's targets, under whatever heading or none.

    One tumour has one T, so a list that goes through several, each with its own words, is a key.
    """
    entries = [(index, _key_entry(sentence)) for index, sentence in enumerate(sentences)]
    for is_entry, run in groupby(entries, key=lambda entry: bool(entry[1])):
        members = [(index, match.groups()) for index, match in run if match]
        letters = Counter(letter for letter, _ in {category for _, category in members})
        if is_entry and max(letters.values()) >= FEWEST_KEY_ENTRIES - (len(members) > FEWEST_KEY_ENTRIES):
            yield from (index for index, (letter, _) in members if letters[letter] > 1)
    for index, sentence in enumerate(sentences):
        listed = Counter(letter for letter, _ in set(_LISTED_CATEGORY.findall(sentence.words)))
        is_key = listed.total() >= FEWEST_KEY_ENTRIES and max(listed.values()) > 1
        has_targets = len(set(_LISTED_VARIANT.findall(sentence.words))) > MOST_VARIANTS and not _RESULT.search(
            sentence.words
        )
        if is_key or has_targets or len(_DEFINED.findall(sentence.words)) > 1:
            yield index


def _is_today(words: str, date: re.Match[str]) -> bool:
    return not _NOT_TODAY.search(words, 0, date.start())


def _document_date(sentences: list[Sentence], sections: list[Section]) -> WrittenDate | None:
    """Take the first date of the opening lines that stands in a title or a date field, and not in a story."""
    for sentence, section in zip(sentences[:8], sections, strict=False):
        for match, date in find_dates(sentence.words):
            lead = sentence.words[: match.start()]
            is_title = not sentence.line and len(lead.split()) <= 9 and not phrases("<be> | in | had").search(lead)
            is_field = re.search(r"\b(?:dated?|reported|collected|received|performed)\b[a-z ]{0,16}:? $", lead)
            if section in MAIN_SECTIONS and (is_title or is_field) and _is_today(sentence.words, match):
                return date
    return None
