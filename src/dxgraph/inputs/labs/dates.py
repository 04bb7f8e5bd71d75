"""The dates of one file's results. Day and month are told apart by the whole file, never guessed."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime

from dateutil import parser

from dxgraph.inputs.faults import Unreadable, one_line
from dxgraph.inputs.labs.results import Period, RawResult

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = re.compile(
    rf"(?<![\d./])(?:\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{{4}}|[0-3]?\d/[0-3]?\d/[12]\d(?![./]\d)"
    rf"|{_DAY}[ -]{_MONTH}(?:,? \d{{4}}|-\d\d(?:\d\d)?)|\b{_MONTH} {_DAY},? \d{{4}})(?:[ T]\d\d?:\d\d(?::\d\d)?)?(?!\d)"
    rf"|(?P<vague>\b{_MONTH} (?:19|20)\d\d\b|(?:(?<=\bin )|(?<=\())(?:19|20)\d\d\b(?! ?[/-]))",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"(?i)\b(?:previous\w*|prior|earlier|baseline|usual\w*|last (?:week|month|year|visit|cycle)|pre-?op\w*"
    r"|pre-?treatment|historical|ago|yesterday|(?:at|on) (?:diagnosis|admission|presentation)|old|initial\w*|safe|"
    r"may|note:"
    r"|limits?|qc|control|expect\w*|hop\w+|(?:wife|husband|donor)\S*)(?!\w)"
)
_CURRENT = re.compile(
    r"(?i)\b(?:current\w*|latest|today\S*|now|repeat\w*|most recent|new|this (?:morning|week|visit))\b"
)
SEVERAL_NUMBERS = "several values are given, and nothing says which is the latest"
_TWO_WAYS = re.compile(r"(\d\d?)([-/.])(\d\d?)\2\d{2,4}\b")


def recency(words: str) -> int:
    """Return -1 for words that recall or suppose a result, 1 for those that call it the latest, and else 0."""
    return -1 if _ASIDE.search(words) else bool(_CURRENT.search(words))


def in_order(results: list[tuple[RawResult, str, int]], *, strict: bool = True) -> list[tuple[RawResult, str]]:
    """Sort results, each with its written date, by their `recency`. Of one day's results the last counts.

    If `strict`, a test has no latest value where its lines differ, and neither dates nor words put them in order.
    """
    ordered = sorted(results, key=lambda entry: entry[2])
    undated = defaultdict(list)
    for result, day, rank in ordered:
        if strict and not day and result.status == "final" and result.value[:1].isdigit():
            undated[result.test.lower(), result.unit, result.specimen].append((result, rank))
    dated = [(result, day) for result, day, _ in ordered]
    for entries in undated.values():
        last, top = entries[-1]
        if any(rank == top and other.quote != last.quote and other.value != last.value for other, rank in entries):
            dated.append((replace(last, value=f"({last.value}, among others)", problem=SEVERAL_NUMBERS), ""))
    return dated


def with_dates(results: Iterable[tuple[RawResult, str]], *, strict: bool = True) -> list[RawResult]:
    """Give each result the date that was written beside it.

    If `strict`, a file is refused where swapping day and month would change which result is the latest.
    """
    results = list(results)
    texts = [text for text in dict.fromkeys(written for _, written in results) if text]
    vague = {text: period for text in texts if (period := _vague_period(text))}
    exact = [text for text in texts if text not in vague]
    orders = _day_first(exact)
    if strict and not orders:
        raise Unreadable("some dates put the day first and others the month; write them as 2024-01-31")
    readings = [{text: parse_date(text, day_first=order) for text in exact} for order in orders or (False, True)]
    first, last = (sorted(exact, key=lambda text: dates[text] or datetime.min) for dates in (readings[0], readings[-1]))
    if strict and first != last:
        example = next(text for text in exact if readings[0][text] != readings[-1][text])
        raise Unreadable(f"the date {one_line(example, 30)!r} can be read in two ways; write dates as 2024-01-31")
    dated = []
    for result, written in results:
        taken, swapped = readings[0].get(written), readings[-1].get(written)
        period = vague.get(written)
        if taken and swapped and taken != swapped:
            period = (min(taken, swapped), end_of(max(taken, swapped)))
        dated.append(replace(result, taken=taken if first == last or not period else None, period=period))
    return dated


def _day_first(texts: list[str]) -> list[bool]:
    """The orders of day and month that fit every date."""
    orders = {True, False}
    for match in filter(None, map(_TWO_WAYS.match, texts)):
        if int(match[1]) > 12 or match[2] == ".":
            orders.discard(False)
        if int(match[3]) > 12:
            orders.discard(True)
    return sorted(orders)


def _vague_period(text: str) -> Period | None:
    if re.fullmatch(r"(?:19|20)\d\d", text):
        return datetime(int(text), 1, 1), datetime(int(text), 12, 31, 23, 59)
    if re.fullmatch(rf"{_MONTH} \d{{4}}|\d{{4}}-\d\d", text, re.IGNORECASE) and (start := parse_date(text)):
        return start, end_of(parser.parse(text, default=datetime(1, 1, 31)))
    return None


def end_of(moment: datetime) -> datetime:
    """Return the end of the day for a date without a time, and any other moment as it is."""
    return moment.replace(hour=23, minute=59) if moment.time() == datetime.min.time() else moment


def parse_date(text: str, *, day_first: bool = False) -> datetime | None:
    """Parse a date; None if it is none. A time that states its zone is moved to UTC."""
    if not 6 <= len(text) <= 40 or re.fullmatch(r"\d{6,7}|\d+[.,]\d+", text):
        return None
    try:
        moment = parser.parse(
            text,
            dayfirst=day_first and bool(_TWO_WAYS.match(text)),
            default=datetime(1, 1, 1),
            tzinfos=lambda _, offset: offset,
        )
        return (moment.astimezone(UTC) if moment.tzinfo else moment).replace(tzinfo=None) if moment.year > 1 else None
    except (ValueError, OverflowError):
        return None
