"""Finding record numbers, dates of birth, telephone numbers and email addresses."""

import re
from collections.abc import Iterable, Iterator
from datetime import date

from dxgraph.inputs.labs.analytes import analyte_names
from dxgraph.llm.masking.fields import BIRTH_FIELD, FIELD_LINK, ID_FIELD, PHONE_FIELD, UNIT, Span, find_secrets
from dxgraph.llm.masking.vocabulary import look_up

# An unlabelled date this many years back is taken for a birth: anywhere, and on a line with a record number.
BIRTH_YEARS, BIRTH_YEARS_IN_BANNER = 25, 12
MOST_REPEATED = 200

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}\.?"
_DAY = r"(?:[0-2]?\d|3[01])(?i:st|nd|rd|th)?"
_CENTURY_YEAR = r"(?:19|20)\d\d"
_YEAR = rf"(?:{_CENTURY_YEAR}|['’]?\d\d)(?!\d)"
_SPOKEN = (
    r"(?i:oh|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,5}teen|hundred|thousand|double|"
    r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b"
)
_SPOKEN_YEAR = rf"{_SPOKEN}(?:[ -](?:and )?{_SPOKEN}){{0,3}}"
_SPOKEN_DATE = (
    rf"\b(?:twenty[ -]|thirty[ -])?[a-z]{{2,9}}(?:st|nd|rd|th) of {_MONTH},? (?=\w+(?:ty|teen)\b){_SPOKEN_YEAR}"
)
_FULL_DATE = "|".join(
    (
        rf"{_CENTURY_YEAR}[-/.](?:\d\d?|{_MONTH})[-/.]\d\d?",  # 1953-02-03
        rf"{_DAY}[-/.](?:{_DAY}|[^\W\d]{{1,4}})[-/.]{_YEAR}",  # 3/2/53, 3.ii.1953, 3/fev/1953
        rf"{_DAY}[-/. ]?(?:of )?{_MONTH}[-/., ]{{0,2}}{_YEAR}",  # 03.Feb.1953
        rf"{_MONTH}[ -]{_DAY}[, -]{{1,2}}{_CENTURY_YEAR}",  # February 3, 1953
    )
)
_LABELLED_DATE = "|".join(
    (
        _FULL_DATE,
        rf"{_DAY}[-/., ]{{1,3}}(?:de )?[^\W\d]{{1,12}}[-/., ]{{1,3}}(?:de )?{_YEAR}",  # 3 février 1953
        rf"(?:[a-z-]{{5,14}} ){{1,2}}of {_MONTH},? (?:{_YEAR}|{_SPOKEN_YEAR})",  # third of February 1953
        rf"{_MONTH} (?:[a-z\d-]{{3,14}},? ){{1,3}}(?:{_YEAR}|{_SPOKEN_YEAR})",
        rf"\d\d? ?[-/. ] ?\d\d? ?[-/. ] ?{_YEAR}",
        rf"{_MONTH} \d{{4}}|\d\d?/\d{{4}}|\d{{8}}|\d{{6}}|\d{{4}}",
    )
)
_BIRTHS = [
    rf"\b(?:(?i:{BIRTH_FIELD}|born)|b(?=\. ?\d\d?[-/. ]\w)){FIELD_LINK}(?:the )?(?P<secret>{_LABELLED_DATE})",
    rf"(?P<secret>{_SPOKEN_DATE})",
]

_ID_LABEL = (
    r"(?!(?i:ref|reference)\W{1,4}[\d.]{1,5}-[\d.]{1,5}(?![\w-]))"  # not a reference range
    rf"(?:ID|(?i:{ID_FIELD}|no(?=\.|:| [A-Z]{{0,4}} ?\d{{4}})|number|"
    r"visit|regn?|dossier|pedigree|encounter|episode|block|slide|hospital|barcode|requisition|case|member|account|"
    r"histology|record|reference(?! \S*\.\d)))"
)
_HIDDEN_PART = r"ending (?:in )?|(?:[Xx*]{2,4}[ -]){1,3}"
_NOT_ID = rf"(?:{_FULL_DATE}|{_CENTURY_YEAR}|\d\d?-\d\d?)(?![\w/-])"
_LABELLED_ID = (
    r"\d{1,3}(?: \d{2,4}\b){1,4}(?: \d\b)?(?<=[\d ]{6})|\d(?:[ -]\d\b){4,15}|"  # 318 44 07, or dictated
    r"(?:[A-Z]{1,5} )?(?=(?:[A-Za-z/.:-]{0,12}\d){3})[A-Za-z\d](?:[A-Za-z\d]|[/.:-](?=\w)){3,40}(?: \d{3,6}\b){0,3}"
)
_NATIONAL_ID = "|".join(
    (
        r"\d{3}-\d{2}-\d{4}",  # US social security
        r"\d[A-Z]\w\d-?[A-Z]\w\d-?[A-Z]{2}\d\d",  # US Medicare
        r"[2-6]\d{3} \d{5} \d",  # Australian Medicare
        r"(?!19|20)[2-9]\d{3} \d{4} \d{3,4}",  # Aadhaar
        r"[A-Z]{2} \d\d \d\d \d\d [A-D]",  # UK national insurance
        r"[A-Z]{4} \d{4} \d{4}",  # Quebec health insurance
        r"TCGA(?:-\w{2,4}){2,5}",
    )
)
_IDS = [
    rf"\b(?P<secret>{_SPOKEN}(?:[ ,-]{{1,2}}{_SPOKEN}){{5,20}}|[A-Z](?:-[A-Z]\b){{3,20}})",  # dictated, or spelt out
    r"^(?:PID|NK1|GT1|IN1|PV1)\|(?P<secret>[^\r\n]{1,2000})",  # HL7
    r"(?<![\w@])(?P<secret>(?:https?://|www\.)[^\s<>\"]{3,200}[\w/]|@[A-Za-z]\w{3,30})",
    rf"\b{_ID_LABEL}{FIELD_LINK}(?:{_HIDDEN_PART})?#?(?!{_NOT_ID})(?P<secret>{_LABELLED_ID})(?!\w|{UNIT})",
    rf"(?<![\w.-])(?P<secret>{_NATIONAL_ID})(?![\w-]|\.\d|{UNIT})",
]
_EMAILS = [
    r"(?<![\w.+-])(?P<secret>[\w.+'-]{1,64}(?:@| ?[\[(]at[\])] ?)[\w-]{1,63}(?:\.[\w-]{1,63}){1,5})",
    r"\b(?P<secret>(?:\w{1,30} (?:dot|underscore) ){0,3}\w{1,30} at \w{1,30}(?: dot \w{1,30}){1,4})",  # dictated
]
_PHONES = [
    rf"\b(?i:{PHONE_FIELD}){FIELD_LINK}(?!{_NOT_ID})(?P<secret>\+?\(?(?=(?:[ ()-]{{0,2}}\d){{7}})\d[\d ()-]{{5,20}}\d)",
    rf"\b(?i:ext|extn|extension|bleep|pager|(?<=\d{{4}} )x){FIELD_LINK}(?P<secret>\d{{3,7}})(?!\w|{UNIT})",
    r"(?<![\w.+-])(?P<secret>\+\d{1,3}(?:[ .-]?\(?\d\)?){8,12}|\(\d{2,5}\) ?\d{3,4}[ .-]?\d{3,4}|"
    r"(?:1-)?\d{3}[ .-]\d{3}[ .-]\d{4}|0[1-9](?:[ -]?\d){7,9})(?![\w/])",
]

_DATE = re.compile(rf"(?<![\w./-])(?:{_FULL_DATE})(?![\w/]|[.-]\d|{UNIT})")
_CODE = re.compile(
    r"(?<![\w./^-])(?:[A-Z]{1,3}\d\d:(?=\d{4}))?[A-Za-z\d](?:[A-Za-z\d]|[/._-](?=[A-Za-z\d])){4,40}+(?![\w>])"
)
_CLINICAL_CODE = re.compile(
    "|".join(
        (
            r"(?:[cgpm]\.|rs\d|N[MPGC]_|ENS[GT]|COS[MV]|D\d\d?S\d|[A-Z]{1,2}\d+_[A-Z]?\d+[a-z]).*",  # genetics
            r"[AC-IK-NP-TVWY]\d{1,4}[AC-IK-NP-TV-Y](?:fs)?",  # a protein's variant
            r"(?:NCT|ISRCTN|PMID).*",
            r"[ycpr]{0,2}T[0-4is]\w?N.*|M-?\d{4}/?\d|T-\d{5}",  # a stage, a morphology, a site
            r"CA-?(?:19[-.]9|15-3|72-4|125)\W.*",
            r"[\d.x/-]+(?:[a-zµ]|Gy|IU|U|[MG]Bq|HU|MG|MM|CM).*",  # a dose or a size
            r"\d+\.\d+(?:[/-][\d.]+)*",  # decimals
            r"(?:[A-Z]{1,5}\d{1,3}[A-Z]?[/-])+[A-Z]{1,5}\d{1,3}[A-Z]?|(?i:keynote|checkmate)-\d+",  # stains, trials
            rf"(?:{_FULL_DATE})(?:T\d\d|-(?:{_FULL_DATE}))?",
        )
    )
)
_RANGE = re.compile(r"\d{1,6}[/-]\d{1,6}|\d{1,3}(?:[/-]\d{1,3})+")
_NUMBER_AFTER = re.compile(
    r"[ \t/|,;.-]{1,8}(?:[A-Za-z]{2,8}[.:] )?"
    rf"(?P<secret>(?P<prefix>[A-Z]{{1,4}} )?\d{{1,6}}(?: \d{{2,6}}){{0,4}})(?![\w/-]|[.,:]\d| \d|{UNIT})"
)
_GROUPED = re.compile(
    rf"(?P<word>[A-Za-z]{{2,30}})[.:#]{{0,2}} {{1,2}}(?P<secret>\d{{1,4}}(?: \d{{2,5}}){{1,4}})"
    rf"(?![\w/-]|[.,:]\d| [\d(<>]|{UNIT})"
)
_LARGE_RESULT = re.compile(r"(?i)\b(?:platelets?|plts?|wbc|tlc|count|ca.?\d\d|afp|cea|hcg|load|dna|rna|ferritin).*\Z")


def find_numbers(text: str) -> list[Span]:
    """Find the identifiers that are made of digits, and email addresses. Spans may overlap."""
    spans = [
        *find_secrets(text, "DOB", _BIRTHS),
        *find_secrets(text, "EMAIL", _EMAILS),
        *find_secrets(text, "ID", _IDS),
    ]
    labelled = {
        text[start:end] for start, end, label in spans[:MOST_REPEATED] if label == "ID" and 5 <= end - start < 40
    }
    spans += [*find_secrets(text, "PHONE", _PHONES), *_unlabelled_codes(text), *_grouped_numbers(text)]
    spans += _unlabelled_births(text, spans)
    return spans + find_secrets(text, "ID", (rf"\b(?P<secret>{re.escape(number)})\b(?!{UNIT})" for number in labelled))


def numbers_after(text: str, found: Iterable[Span]) -> Iterator[Span]:
    """Find a long number that follows another identifier, as in a banner, however it is grouped."""
    for span in found:
        match = _NUMBER_AFTER.match(text, span.end)
        if not match or sum(map(str.isdigit, match["secret"])) < (5 if match["prefix"] else 7):
            continue
        words = re.findall(r"[A-Za-z]{2,}", match[0])
        is_result = _LARGE_RESULT.search(match[0]) or any(look_up(word).clinical for word in words)
        if not is_result and not re.fullmatch(_LABELLED_DATE, match["secret"]):
            yield Span(*match.span("secret"), "ID")


def is_clinical_code(code: str, *, ranges: bool = True) -> bool:
    """Tell whether a code has the shape of a date, a dose, a stage or a variant, or of a range or a ratio."""
    return bool(_CLINICAL_CODE.fullmatch(code) or (ranges and _RANGE.fullmatch(code)))


def _unlabelled_codes(text: str) -> Iterator[Span]:
    """A code with capitals needs four digits. A plain number needs five, and must not look like a result."""
    for match in _CODE.finditer(text):
        code = match[0]
        needed = 4 if any(map(str.isupper, code)) else 5
        before, after = text[max(0, match.start() - 40) : match.start()], text[match.end() : match.end() + 12]
        is_result = re.match(UNIT, after) or (len(code) < 8 and (code.endswith("000") or _LARGE_RESULT.search(before)))
        if len(code) == 5 and code.isdigit():  # as long as many a result, in a table's cell or after its test
            word = re.search(r"([A-Za-z]+)\W{1,3}$", before)
            is_result = (
                is_result
                or re.search(r"[\t|]\s*$|\S[,;]$|  $", before)
                or (word and look_up(word[1]).clinical)
                or analyte_names().search(before)
            )
        is_number = sum(map(str.isdigit, code)) >= needed + (not re.search(r"\d{3}", code)) * 2
        is_clinical = is_clinical_code(code) and not _is_serial_pair(code, after)
        if is_number and not (is_result and code.isdigit()) and not is_clinical:
            yield Span(*match.span(), "ID")


def _grouped_numbers(text: str) -> Iterator[Span]:
    """Find seven digits or more in groups, as in "Folder 148 226 903". Those after a test's name are its results."""
    for match in _GROUPED.finditer(text):
        groups, before = match["secret"].split(), text[max(0, match.start() - 30) : match.end("word")]
        is_series = max(map(int, groups)) < 2 * min(map(int, groups)) and len(groups) > 2
        is_result = look_up(match["word"]).clinical or analyte_names().search(before.rpartition("\n")[2])
        if len("".join(groups)) >= 7 and not (is_series or is_result or re.search(_CENTURY_YEAR, match["secret"])):
            yield Span(*match.span("secret"), "ID")


def _is_serial_pair(code: str, after: str) -> bool:
    """Such as "7781-22" or "240918-00473", which is no range, no pair of years and no round dose."""
    pair = re.fullmatch(rf"(?!{_CENTURY_YEAR}\W(?:\d\d|{_CENTURY_YEAR})$)(\d+)[-/](\d+)", code)
    if not pair or re.match(UNIT, after) or all(part.endswith("0") for part in pair.groups()):
        return False
    first, second = pair.groups()
    is_padded = first.startswith("0") or second.startswith("0")
    return is_padded or len(code) > 8 or (len(first) > 3 and int(first) > int(second)) or len(second) > len(first) + 2


def _unlabelled_births(text: str, found: list[Span]) -> list[Span]:
    this_year, births = date.today().year, []
    banners = {text.rfind("\n", 0, span.start) for span in found if span.label == "ID"}
    for match in _DATE.finditer(text):
        in_full = re.search(r"(?:19|20)\d\d$|^(?:19|20)\d\d", match[0])
        age = this_year - int(in_full[0]) if in_full else (this_year - int(match[0][-2:])) % 100
        in_banner = text.rfind("\n", 0, match.start()) in banners
        if (BIRTH_YEARS_IN_BANNER if in_banner else BIRTH_YEARS) <= age < (120 if in_full else 98):
            births.append(Span(*match.span(), "DOB"))
    return births
