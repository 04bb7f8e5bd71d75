"""Results in sentences, or in the lines of a printout."""

import re
from collections.abc import Iterator
from dataclasses import replace

from dxgraph.inputs.labs.analytes import (
    OTHER_SAMPLES,
    QUALIFIERS,
    analyte_names,
    analytes,
    is_another_test,
    other_sample_in,
    sample_kind,
)
from dxgraph.inputs.labs.dates import DATE, SEVERAL_NUMBERS, in_order, recency, with_dates
from dxgraph.inputs.labs.layouts import NUMBER, PER, UNIT, current_cells, is_column_heading, statements
from dxgraph.inputs.labs.results import UNRELIABLE, LabFile, RawResult, Status, as_unreliable, status_in

UNPLACED = "its wording is not understood"
UNCLEAR_SAMPLE = "sample not stated"
_RANGE = rf"[<>≤≥]=? ?{NUMBER}|{NUMBER} ?(?:-|–|to) ?{NUMBER}"
_FILLER = (
    r"(?:[ \t:=|,(#*~]|\.{2,}|-(?= )|\([^()]{1,30}\)|\b(?:levels?|counts?|concentration|values?|was|is|are|were|of|at"
    r"|to|now|elevat\w+|raised|increased|decreased|fell|rose|low|high|only|markedly|slightly|mildly|measured"
    r"|has|have|had|abs|risen|fallen|dropped|improved|recovered|remain\w+|stable|normal|today|currently|(?:up|down)"
    r"(?! \d)"
    rf"|on|in|total|absolute|came back|th(?:is|at) (?:morning|afternoon|evening|day)"
    rf"|[a-z]+(?:ed|en)(?= (?:from|to) ))\b|from {NUMBER}(?: ?(?:{UNIT}))? +to\b){{0,40}}?"
)
_UNDER, _OVER = "less than|below|under", "(?:more|greater|higher) than|above|over"
_VALUE = re.compile(
    rf"(?:(?P<under>{_UNDER}) |(?P<over>{_OVER}) )?"
    rf"(?P<value>(?:[<>≤≥]=? ?)?{NUMBER})(?![\d]|[.,]\d|-\d(?!\d ?%)|/\d| ?"
    r"(?:days?|weeks?|months?|years?|hours?|times|fold|cm|mm\b|(?:mg|g|units?)\b(?! ?/)|[x×] ?uln))(?:-\d\d(?= ?%))?"
    rf"[ \t|]{{0,30}}(?P<early>[HL]{{1,2}}\b(?!/)|\*)?[ \t|]{{0,30}}(?P<unit>{UNIT})?"
    r"(?:[ \t|;,(\[]{1,30}(?:[HL]{1,2}\b[ \t|(\[]{1,30})?"
    rf"(?:(?:normal|reference|ref\.?|range|interval|values?)[ ,:]{{1,3}}){{0,3}}"
    rf"(?P<range>(?:(?-i:[MF]):? ?(?:{_RANGE})[ ,;/]{{0,3}}){{2}}|{_RANGE}))?",
    re.IGNORECASE,
)
_AFTER_NAME = re.compile(
    rf"{_FILLER}(?:[(\[](?P<heading_unit>{UNIT})[)\]][ \t:=|]{{0,30}})?{_VALUE.pattern}", re.IGNORECASE
)
_LATER_VALUE = re.compile(
    rf"[^\d;]{{0,60}}?(?:-+>|→|=>|\b(?:now|then|today|currently|repeat|(?:fell|rose|risen|fallen|falling|rising"
    r"|dropp\w+"
    rf"|recover\w+|improv\w+|up|down) to)\b)(?! *[,(]){_FILLER}{_VALUE.pattern}",
    re.IGNORECASE,
)
# A further number that no word names, and that counts nothing else.
_UNNAMED_NUMBER = re.compile(
    r"(?:^[ \t|]*|(?:(?<=[\d|,;>→*])|\b(?:[HLN]{1,2}|to|and|but|then|is|are|of|at|about)|(?<=/[Ll]))[ \t|]+)"
    rf"(?P<value>{NUMBER})(?: ?(?P<unit>(?i:{UNIT})))?"
    r"(?=[ \t]*(?:$|[|,;>→(\[]|\.(?!\d))|[ \t]+(?:\d|[HLN]{1,2}\b|(?:at|in|on|after|and|by|(?P<new>today|now|this))\b))"
)
# What a result's other numbers may be: a remark in brackets, a range or a limit.
_REMARK = re.compile(rf"\([^()]*\)|\[[^\[\]]*\]|(?:{NUMBER} ?(?:-|–|to) ?|[<≤≥]=? ?|>=?){NUMBER}")
_LIMITS = re.compile(rf"[ \t|]*{NUMBER}[ \t|]+(?P<high>\d+(?:\.\d+)?)[ \t|]*(?P<unit>(?i:{UNIT}))?[ \t|]*$")
# "Transfuse if platelets <10" gives a limit, and no result.
_CONDITION = re.compile(
    r"(?i)\b(?:if|when|once|until|unless|should|provided|targets?|aim\w*|keep|threshold|requires?|needs?"
    r"|criteria)\b[^;]*$"
)
# "2 480" is one number where the space is a narrow one, or the only single space in a column.
_SPACED_THOUSANDS = re.compile(
    r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}\b)|(?:(?<=\s\s\d)|(?<=\s\s\d\d)) (?=\d{3}(?:\s\s|$))"
)
_SECOND_RESULT = re.compile(
    r"(?i)\b(?:repeat\w*|correct\w+|amended|recheck\w*|citrate|manual|final|dilut\w+|re-?run|true|actual"
    r"|confirm\w+)\b|\band (?:is|are) $"
)
_NOT_A_RESULT = re.compile(
    r"(?i)\b(?:was|from|previous\w*|prior|baseline|normal|range|ref\w*|limit|uln|lln|target|above|below|over|under"
    r"|than|compared|versus|vs|peak\w*|nadir)\b|[<≤≥]|>(?! (?:\d|$))|\d ?(?:[-–]|to )"
)
_BEFORE_NAME = re.compile(rf"(?P<value>{NUMBER}) ?(?P<unit>{UNIT}) (?:in|for|of) $", re.IGNORECASE)
# A test of unknown name shows by its unit, which is per volume.
_UNKNOWN_TEST = re.compile(
    rf"(?:^|[,;:|] ?)(?P<test>[^\W\d][\w #().-]{{1,40}}?)[ \t:=|.(]{{1,40}}(?<!\d\.)"
    rf"(?P<value>[<>]?{NUMBER}) {{0,30}}(?:[HL] +)?"
    rf"(?P<unit>{PER}(?:[dmuµμn]?l|mm[3³]|cumm|min))\b",
    re.IGNORECASE,
)
_WORDS_BEFORE = re.compile(r"(?:[^\W\d]+[ -]){1,2}$")
_SAMPLE = re.compile(rf"\b(?:(?P<other>{OTHER_SAMPLES})|bloods?|serum|plasma|[fc]bc|labs?)\b", re.IGNORECASE)
_SAMPLE_HEADING = re.compile(
    r"(?:[ -](?:fluid|tap|analysis|aspirate|results?|sample|cell|count"
    r"|chemistry|show(?:ed|s)|with|of|on|from)\b|[ :,(-])*",
    re.IGNORECASE,
)
_QUALIFIERS = re.compile(rf"(?:\b(?:{QUALIFIERS})\b\W*)*", re.IGNORECASE)
_BIRTH = re.compile(r"birth|\bdob\b|\bborn\b|printed", re.IGNORECASE)
_NAMES_RESULTS = re.compile(
    r"(?i)\b(?:collect|sampl|specimen|drawn|blood|labs?\b|laborat|[fc]bc|result|chemistry|h[ae]+matol)"
)
_COLLECTED = re.compile(r"(?i)\b(?:collect|sampl|drawn|taken|date)")
_SAME_DAY = re.compile(r"(?i)\b(?:that|the same) (?:day|morning|afternoon|evening|night|visit)\b")
_VOID = re.compile(
    r"(?i)\b(?:disregard|(?:in|\w+(?:tion|al)) error|wrong (?:blood|patient)|another patient|mislabel\w+)\b"
)
# A footer, or a remark on an earlier version of the result.
_NOT_OF_THESE = re.compile(
    r"(?i)\b(?:if|may|can|previous\w*|prior|earlier|first|original|replaces|supersedes|below)\b(?! \d{4})(?<!\d may)"
)
_NAMES_A_DAY = re.compile(
    r"(?i)^[\W\d]*$|\b(?:date|taken|clinic|report|seen|visit|review|note|panel|test|letter)|:\s*$"
)

# A result, its date as written, and its `recency`.
_Entry = tuple[RawResult, str, int]


def read_free_text(text: str, *, narrative: bool = False) -> LabFile:
    """Read the results in a text. A heading's date, specimen and status hold for the results below it.

    A known test with a number that cannot be placed is returned too, with the words as its value. A
    `narrative`, such as a letter, quotes results of any age, so only a date beside them or in their heading counts.
    """
    dated: list[_Entry] = []
    when = specimen = heading = last_date = ""
    date_lines: list[tuple[int, str]] = []  # each with the number of results above it
    status: Status = "final"
    columns: list[str] = []
    heading_recency = 0
    for statement, quote in statements(text):
        dates = [date for date in DATE.finditer(statement) if not _BIRTH.search(statement[: date.start()][-16:])]
        blanked = DATE.sub(lambda date: " " * len(date[0]), statement)
        blanked = _SPACED_THOUSANDS.sub(",", re.sub(r"(?i)/cu[. ]mm", "/cumm ", blanked))
        blanked = current_cells(blanked, heading)
        found = sorted(_results(blanked, quote), key=lambda pair: pair[1])
        if not narrative and not any(result.value[0] != "(" for result, _ in found):
            dated = _unless_voided(dated, statement)
        last_date = dates[-1][0] if dates else last_date
        if not found:
            if is_column_heading(blanked):
                heading = blanked
                continue
            exact = [date[0] for date in dates if not date["vague"]]
            columns = exact if len(exact) > 1 else [] if exact else columns
            if len(exact) == 1 and (_NAMES_RESULTS.search(blanked) or (_NAMES_A_DAY.search(blanked) and not narrative)):
                when = exact[0]
                date_lines += [(len(dated), when)] if _COLLECTED.search(blanked) else []
            elif narrative:
                when = ""
            if _is_heading(blanked):
                heading_recency = 0 if narrative else recency(blanked)
                specimen = other_sample_in(blanked.strip(" #:*")) if _names_a_sample(blanked) else ""
                status = "corrected" if status_in(blanked) == "corrected" else status
            continue
        if cumulative := _under_dates(found[0][0], blanked[found[0][1] :], columns):
            dated += [(replace(result, specimen=result.specimen or specimen), day, 0) for result, day in cumulative]
            continue
        leading = bool(dates) and dates[0].start() < found[0][1]
        for result, at in found:
            own = (
                [date for date in dates if date.start() < at][-1:]
                if leading
                else [date for date in dates if date.start() > at][:1]
            )
            # In a printout, a word such as "withdrawn" on a result's line is about that result.
            own_status = status_in(blanked) if len(found) == 1 and "previous" not in blanked.lower() else "final"
            result = replace(result, status=status if own_status == "final" else own_status)
            said = re.split(r"[,;\d]", blanked[:at])[-1]
            if len(found) == 1:
                said += re.split(r"[,;(]|\b(?:from|was|than)\b", blanked[at:])[0]
            result = replace(result, specimen=result.specimen or specimen)
            day = own[0][0] if own else last_date if _SAME_DAY.search(blanked) else when
            dated.append((result, day, recency(said) or heading_recency))
        if leading and not dates[-1]["vague"] and not narrative:
            when = dates[-1][0]
    dated = dated if narrative else _with_dates_below(dated, date_lines)
    return LabFile(with_dates(in_order(dated, strict=not narrative), strict=not narrative), text)


def _with_dates_below(dated: list[_Entry], date_lines: list[tuple[int, str]]) -> list[_Entry]:
    """Where a file opens with undated results and ends with a date, each date is of the results above it."""
    if not date_lines or date_lines[0][0] == 0 or date_lines[-1][0] < len(dated) or dated[0][1]:
        return dated
    of_headings = {"", *(day for _, day in date_lines)}
    return [
        (result, next(own for end, own in date_lines if index < end) if day in of_headings else day, rank)
        for index, (result, day, rank) in enumerate(dated)
    ]


def _unless_voided(dated: list[_Entry], remark: str) -> list[_Entry]:
    """Apply a remark such as "clotted, disregard" to the last day's results: to the tests that it names, or to all."""
    doubt = UNRELIABLE.search(remark) or _VOID.search(remark)
    if not doubt or _NOT_OF_THESE.search(remark):
        return dated
    named = {name.lastgroup for name in analyte_names().finditer(remark)}

    def is_meant(result: RawResult, day: str) -> bool:
        name = analyte_names().search(result.test)
        return day == dated[-1][1] and (not named or (name is not None and name.lastgroup in named))

    return [
        (as_unreliable(result, doubt[0]) if is_meant(result, day) else result, day, rank) for result, day, rank in dated
    ]


def _under_dates(first: RawResult, line: str, columns: list[str]) -> list[tuple[RawResult, str]]:
    """The results in a line of a cumulative report, if it has one number for each date in the heading."""
    rest = line.removeprefix(first.test)
    unit, limits = re.search(UNIT, rest, re.IGNORECASE), re.search(rf"{NUMBER} ?[-–] ?{NUMBER}", rest)
    for match in filter(None, (unit, limits)):
        rest = rest.replace(match[0], " ")
    numbers = re.findall(rf"[<>]?{NUMBER}", rest)
    if len(numbers) != len(columns) or re.search(r"[a-z]{2}", rest):
        return []
    blank = replace(first, unit=unit[0] if unit else "", reference=limits[0] if limits else "")
    return [(replace(blank, value=number), day) for number, day in zip(numbers, columns, strict=True)]


def _is_heading(statement: str) -> bool:
    return len(statement.split()) <= 6 and not re.search(r"(?i)^\W+$|\bunits?\b|\d$", statement)


def _names_a_sample(heading: str) -> bool:
    """True of "Ascitic fluid analysis" and "Specimen: urine", and not of "No ascites"."""
    words = re.sub(r"(?i)^\W*(?:specimen|sample|source)(?: type)?|collected|24.h\w*|body|bone", "", heading).strip(
        " #:*"
    )
    sample = _SAMPLE.match(words)
    return bool(sample and _SAMPLE_HEADING.fullmatch(words, sample.end()) and words.lower() != "ascites")


def _results(statement: str, quote: str) -> Iterator[tuple[RawResult, int]]:
    mentions: list[re.Match[str]] = []
    for match in analyte_names().finditer(statement):
        # An abbreviation in brackets repeats the name before it.
        between = statement[mentions[-1].end() : match.start()].strip() if mentions else None
        if between not in ("(", "/") or match.lastgroup != mentions[-1].lastgroup:
            mentions.append(match)
    if "respectively" in statement and len(mentions) > 1:
        yield from _respectively(statement, quote, mentions)
        return
    for name, following in zip(mentions, [*mentions[1:], None], strict=False):
        if _CONDITION.search(statement, 0, name.start()) and re.search(
            f"[<>≤≥]|{_UNDER}|{_OVER}|falls?|drops?|rises?|exceeds?|reach", statement[name.end() :][:30]
        ):
            continue
        blank = RawResult(_test_name(statement, name), "", quote, specimen=_specimen(statement, name))
        yield from _values_of(blank, statement, name, following.start() if following else len(statement))
    for match in _UNKNOWN_TEST.finditer(statement):
        is_of_known = any(name.start() < match.end() and match.start("test") < name.end() + 3 for name in mentions)
        if not is_of_known and not re.search(r"(?i)\b(?:range|ref\w*|normal|to|now|was)\b", match[0]):
            yield RawResult(match["test"].strip(), match["value"], quote, match["unit"]), match.start("test")


def _test_name(statement: str, name: re.Match[str]) -> str:
    """With the words before it where they make it another test, as in "mean cell haemoglobin"."""
    before = _WORDS_BEFORE.search(statement[: name.start()][-40:])
    last_word = before[0].split()[-1] if before else ""
    if before and (is_another_test(last_word) or re.fullmatch(r"(?i)mean cell ", before[0])):
        return before[0] + name[0]
    return name[0]


def _specimen(statement: str, name: re.Match[str]) -> str:
    """The last sample named before a test. Unless it leads straight to the results, it only raises a doubt."""
    if after := re.match(
        rf"(?i)(?: ?[(,] ?| in (?:the )?)(?:{OTHER_SAMPLES})\b(?=[\w ]{{0,9}}\)|[ :|]+\d)", statement[name.end() :]
    ):
        return after[0].strip(" (,")
    sample = next(reversed(list(_SAMPLE.finditer(statement, 0, name.start()))), None)
    if not sample:
        return ""
    if not sample["other"]:
        return "blood"
    first = analyte_names().search(statement, sample.end()) or name
    lead = statement[sample.end() : first.start()]
    is_heading = _SAMPLE_HEADING.fullmatch(_QUALIFIERS.sub("", lead)) and "," not in lead
    # "Urine creatinine 90, platelets 22" names the sample of one test, and "Urine: ..." of all that follow.
    return sample[0] if is_heading and (first.start() == name.start() or ":" in lead) else UNCLEAR_SAMPLE


def _values_of(blank: RawResult, statement: str, name: re.Match[str], end: int) -> Iterator[tuple[RawResult, int]]:
    """Each value that follows a name. The last of a course, as in "250, now 22", is the one that counts."""
    value = _BEFORE_NAME.search(statement, max(0, name.start() - 30), name.start())
    value = value or _AFTER_NAME.match(statement, name.end())
    if not value:
        words = re.split(r";|, ", statement[name.end() : end])[0].strip()[:60]
        if re.search(r"(?<![\w-])\d", words) and sample_kind(blank.specimen) != "other":
            # With a unit it is surely a result, so no older one may pass for the latest.
            is_result = re.search(rf"(?i)\d ?(?:{UNIT})", words) and not re.search(r"(?i)range|ref|normal|limit", words)
            yield replace(blank, value=f"({words})", problem=UNPLACED if is_result else None), name.start()
        return
    result, at, position = _with_value(blank, value), name.start(), max(value.end(), name.end())
    while later := _LATER_VALUE.match(statement, position, end):
        result, at, position = _with_value(replace(blank, unit=result.unit), later), later.start("value"), later.end()
    yield result, at
    # The whole rest of the statement must be accounted for: another number may be the later result.
    rest = statement[position:end]
    if _are_limits(rest, str(name.lastgroup), result.unit):
        return
    second, more = _second_value(rest, result.unit), _unnamed_numbers(rest, result.unit)
    if more and more[-1]["new"]:
        yield replace(result, value=more[-1]["value"], unit=more[-1]["unit"] or result.unit), position + 1
    elif second and ((not result.unit and len(more) < 2) or _SECOND_RESULT.search(rest[: second.start()])):
        yield _with_value(blank, second), position + 1
    elif more or second:
        other = second["value"] if second else more[-1]["value"]
        yield replace(blank, value=f"({result.value} or {other})", problem=SEVERAL_NUMBERS), position + 1
    elif doubt := UNRELIABLE.search(rest):
        yield as_unreliable(result, doubt[0]), position + 1


def _are_limits(rest: str, test: str, unit: str) -> bool:
    """Tell whether a result is followed by just two numbers, of which the second is near the test's upper limit."""
    limits, analyte = _LIMITS.match(rest), analytes()[test]
    high = limits and analyte.to_standard(float(limits["high"]), unit or limits["unit"] or analyte.unit)
    usual = analyte.usual_range(None)[1]
    return bool(high and usual and usual / 1.4 < high < usual * 1.4)


def _unnamed_numbers(rest: str, unit: str) -> list[re.Match[str]]:
    """Find the numbers after a result that are no range, no limit, no earlier value and no other test's."""
    rest = _REMARK.sub("|", rest)
    return [
        number
        for number in _UNNAMED_NUMBER.finditer(rest)
        if number["unit"] in (None, unit or number["unit"]) and not _NOT_A_RESULT.search(rest, 0, number.start("value"))
    ]


def _second_value(rest: str, unit: str) -> re.Match[str] | None:
    """Find another result of the same test in the words after one. Limits and earlier values do not count."""
    for value in (value for value in _VALUE.finditer(rest) if value["unit"] and unit in ("", value["unit"])):
        lead = rest[: value.start()]
        is_unnamed = not re.search(r"[^\W\d]{2}", re.sub(r"\([^()]*\)", "", lead))
        if (is_unnamed or _SECOND_RESULT.search(lead)) and not _NOT_A_RESULT.search(lead + value[0][:12]):
            return value
    return None


def _respectively(statement: str, quote: str, mentions: list[re.Match[str]]) -> Iterator[tuple[RawResult, int]]:
    """As in "A and B were 1 and 2, respectively". With an unknown test in the list, the order is not known."""
    rest = re.sub(r"^ ?\([^()]{1,14}\)", "", statement[mentions[-1].end() :]).partition("respectively")[0]
    values = [value for value in _VALUE.finditer(rest) if value["unit"] or value["value"][0] not in "<>≤≥"]
    for index, name in enumerate(mentions):
        blank = RawResult(name[0], f"({rest.strip()[:60]})", quote)
        yield _with_value(blank, values[index]) if len(values) == len(mentions) else blank, name.start()


def _with_value(blank: RawResult, value: re.Match[str]) -> RawResult:
    parts = value.groupdict(default="")
    unit = parts["unit"] or parts.get("heading_unit", "")
    if not unit and (bracketed := re.search(rf"\(({UNIT})\)", value[0], re.IGNORECASE)):
        unit = bracketed[1]
    bound = "<" if parts.get("under") else ">" if parts.get("over") else ""
    unit = f"{unit}/µL" if re.fullmatch(r"(?i)la(?:kh|c)s?", unit) else unit
    return replace(blank, value=bound + parts["value"], unit=unit or blank.unit, reference=parts.get("range", ""))
