"""What every laboratory reader returns. Nothing is converted or interpreted yet."""

import re
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Literal

# The first and last moment at which a sample may have been taken.
Period = tuple[datetime, datetime]
# A `retracted` result takes back an earlier version. A `cancelled` test never had a result.
Status = Literal["cancelled", "retracted", "preliminary", "final", "corrected"]
SEVERAL_PATIENTS = "it holds the results of several patients"
UNRELIABLE = re.compile(
    r"(?i)(?<!no )(?<!not )\b(?:spurious\w*|arte?[i]?fact\w*|unreliable|false(?:ly)?|clumped|clotted)\b"
)

_STATUS_WORDS: dict[Status, str] = {
    "retracted": r"error|delet|withdr[ae]w|retract|wrong[ -]patient|mislabel|disregard|invalid|\bvoid|supersede",
    "cancelled": r"cancel|reject",
    "corrected": r"corrected(?! ca)|correction|amend|revised",
    "preliminary": r"prelim|provisional",
}
# HL7 table 0085, whose letters tables use too.
_STATUS_LETTERS: dict[str, Status] = {
    "W": "retracted", "D": "retracted", "X": "cancelled", "C": "corrected", "P": "preliminary"
}  # fmt: skip


@dataclass(frozen=True)
class RawResult:
    """One result as written. `quote` occurs in the file, and `value` is empty for a pending test.

    `period` is set where the date is vague ("in 2019") or its day and month could be swapped.
    """

    test: str
    value: str
    quote: str
    unit: str = ""
    loinc: str = ""
    reference: str = ""
    flag: str = ""
    specimen: str = ""
    taken: datetime | None = None
    period: Period | None = None
    status: Status = "final"
    problem: str | None = None  # why it cannot be told which number is the result


@dataclass
class LabFile:
    """The results of one file, and whose they are. `text` is that of a document or a delimited table.

    `remarks` say what could not be read for certain. `names` and `record_numbers` serve only to compare files.
    """

    results: list[RawResult] = field(default_factory=list)
    text: str = ""
    sex: str | None = None
    born: date | None = None
    remarks: list[str] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    record_numbers: set[str] = field(default_factory=set)


def as_unreliable(result: RawResult, remark: str) -> RawResult:
    """Keep a result that is said to be false as one that cannot be read, so that no older value stands in for it."""
    return replace(result, value=f"({result.value}, {remark})", unit="", problem="it is said to be unreliable")


def status_in(text: str) -> Status:
    """Read a result's status from words or an HL7 letter."""
    found = (status for status, words in _STATUS_WORDS.items() if re.search(words, text, re.IGNORECASE))
    return _STATUS_LETTERS.get(text) or next(found, "final")


def sex_in(text: str) -> str | None:
    """Read a sex from its word or initial."""
    return {"m": "male", "male": "male", "f": "female", "female": "female"}.get(text.lower())
