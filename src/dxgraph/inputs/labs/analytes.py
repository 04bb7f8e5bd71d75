"""The blood tests that are known: recognising one by its code or name, and converting its units."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

from dxgraph.core.units import convert
from dxgraph.inputs.structured import read_yaml

Range = tuple[float | None, float | None]

LOINC_CODE = re.compile(r"\d{1,6}-\d")
# A name may carry these and still be the same test. Any other word makes it another.
QUALIFIERS = (
    r"serum|plasma|blood|whole|venous|arterial|total|tot|count|cnt|ct|levels?|absolute|abs|automated|auto|manual|"
    r"estimated"
    r"|fasting|random|in|or|by|of|calculated|pt|mdrd|ckd|epi|20[012]\d|equation|s|p|b|ser|plas|bld|concentration|"
    r"segmented"
    r"|cockcroft|gault|enzymatic|jaffe|idms|ifcc|citrated?|edta|optical|repeat|poct?|tube|sample"
    r"|high|sensitivity|hs|percent(?:age)?|100 leukocytes"
)
OTHER_SAMPLES = (
    r"urin\w*|stool|f[ae]{1,2}c(?:al|es)|ascit\w+|paracentesis|pleur\w+|periton\w+|csf|cerebrospinal|synovial|"
    r"fluid|marrow"
    r"|drain|dialysate|sputum|lavage|tissue|saliva"
)
_QUALIFIER = re.compile(rf"\b(?:{QUALIFIERS})\b|[\W_]")
_OTHER_SAMPLE = re.compile(rf"\b(?:{OTHER_SAMPLES})\b", re.IGNORECASE)
# With the codes of HL7 tables 0070 and 0487, and of SNOMED CT.
_BLOOD = re.compile(
    r"\b(?:blood|serum|plasma|venous|arterial|capillary|edta|heparin|citrate|sst|bld[avc]?|ser|plas|wb|ppp"
    r"|119297000|119364003|119361006|122555007|258580003)\b",
    re.IGNORECASE,
)
_OTHER_SAMPLE_CODE = re.compile(r"ur(?:ns?|c|t)?|asp?|prt|plr|flu|snv|stl|mar|122575003|309201001", re.IGNORECASE)
# Counts are often printed with the power's superscript lost, and G/L is giga, not grams.
_CELL_SPELLINGS = (
    (r"(?<![\d^])10([2-9]|12)(?= ?(?:cells ?)?/)", r"10^\1"),
    (r"^(?:g|giga|gpt)(?:/l|\.l-1)$", "10^9/L"),
    (r"^la(?:kh|c)s?", "10^5"),
    (r"\bcmm\b", "cumm"),
)


@dataclass(frozen=True, eq=False)
class Analyte:
    """One entry of analytes.yaml, which explains the fields."""

    name: str
    label: str
    names: str
    loinc: list[str]
    unit: str
    range: list[float | None]
    plausible: list[float]
    units: dict[str, float | list[float]] = field(default_factory=dict)
    bare: dict[str, list[float]] | None = None
    unit_like: str | None = None
    share_loinc: list[str] = field(default_factory=list)
    male: list[float | None] | None = None
    female: list[float | None] | None = None
    below: list[float] = field(default_factory=list)
    above: list[float] = field(default_factory=list)
    cells: bool = False
    marker: bool = False

    def usual_range(self, sex: str | None) -> Range:
        """Return the adult range for a report that prints none."""
        low, high = {"male": self.male, "female": self.female}.get(str(sex)) or self.range
        return low, high

    def to_standard(self, value: float, unit: str) -> float | None:
        """Convert a value to this test's own unit; None if `unit` cannot measure it."""
        scale = _scale(self, unit)
        # Rounded, so that a value at a limit in one unit is at it in every unit.
        return float(f"{value * scale[0] + scale[1]:.7g}") if scale else None


@lru_cache(maxsize=1024)
def _scale(analyte: Analyte, unit: str) -> tuple[float, float] | None:
    """The factor and offset that turn a value in `unit` into the analyte's own unit."""
    for pattern, spelling in _CELL_SPELLINGS if analyte.cells else ():
        unit = re.sub(pattern, spelling, unit, flags=re.IGNORECASE)
    for known, scale in {analyte.unit: 1.0, **analyte.units}.items():
        if (step := convert(1, unit.replace("_", " "), known)) is not None:
            factor, offset = scale if isinstance(scale, list) else (scale, 0)
            return step * factor, offset
    return None


@cache
def _table() -> Any:
    return read_yaml(Path(__file__).with_name("analytes.yaml"))


@cache
def analytes() -> dict[str, Analyte]:
    """Return every known test, by name."""
    return {name: Analyte(name, **entry) for name, entry in _table()["tests"].items()}


@cache
def analyte_names() -> re.Pattern[str]:
    """Return a pattern that matches the name of any known test, in a group named after it."""
    names = "|".join(f"(?P<{name}>{analyte.names})" for name, analyte in analytes().items())
    return re.compile(rf"(?<![\w/])(?:{names})(?![^\W_])", re.IGNORECASE)


@cache
def _other_tests() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(_table()['other_tests'])})\b", re.IGNORECASE)


def is_tumour_marker(name: str | None) -> bool:
    """Say whether a known test is a tumour marker."""
    return name in analytes() and analytes()[str(name)].marker


def is_another_test(test: str) -> bool:
    """Say whether a name is of a familiar test that is not in the table, such as the mean cell volume."""
    return bool(_other_tests().search(test.replace("_", " ")))


def sample_kind(specimen: str) -> Literal["blood", "other"] | None:
    """Say what a specimen's name or code stands for; None if it is not recognised."""
    if _OTHER_SAMPLE.search(specimen.replace("_", " ")) or any(map(_OTHER_SAMPLE_CODE.fullmatch, specimen.split())):
        return "other"
    return "blood" if _BLOOD.search(specimen) else None


def recognise(test: str, loinc: str = "", specimen: str = "") -> Analyte | None:
    """Return the blood test that a result is of, or None.

    An unlisted LOINC code may be the same substance in another fluid, so it needs a specimen that is blood.
    """
    test, sample = unicodedata.normalize("NFKC", test[:200]).replace("_", " "), sample_kind(specimen)
    if sample == "other" or _OTHER_SAMPLE.search(test):
        return None
    for analyte in analytes().values():
        if loinc in analyte.loinc or loinc in analyte.share_loinc:
            return analyte
    # A specimen's number says nothing, but a word may name another fluid.
    if not sample and (LOINC_CODE.fullmatch(loinc) or re.fullmatch(r"\D{3,}", specimen)):
        return None
    found = {str(match.lastgroup) for match in analyte_names().finditer(test.partition("/100 ")[0])}
    rest = re.sub(r"\[[^\[\]]*\]|\([^()]*[/%][^()]*\)|/100 .*", " ", test)
    if len(found) != 1 or _QUALIFIER.sub("", analyte_names().sub(" ", rest).lower()):
        return None
    return analytes()[found.pop()]


def convert_analyte(test: str, value: float, unit: str, to: str) -> float | None:
    """Convert a value between units, also between mass and moles if `test` names a known test; else None."""
    if (converted := convert(value, unit, to)) is not None:
        return converted
    analyte = analytes().get(test) or recognise(test)
    if not analyte or (standard := analyte.to_standard(value, unit)) is None or not (scale := _scale(analyte, to)):
        return None
    return float(f"{(standard - scale[1]) / scale[0]:.6g}")


def other_sample_in(heading: str) -> str:
    """Return a panel's name if it names another sample than blood, as "Urinalysis" does; else nothing."""
    return heading if _OTHER_SAMPLE.search(heading) and not _BLOOD.search(heading) else ""
