"""Units as notes, manifests and laboratories spell them, and conversion between them."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

# In lower case, since people type MMHG and ml. Pint's own list would read HU, U and pt as units of physics.
_DEFINITIONS = """
femto- = 1e-15 = f-
pico- = 1e-12 = p-
nano- = 1e-9 = n-
micro- = 1e-6 = u- = mc-
milli- = 1e-3 = m-
centi- = 1e-2 = c-
deci- = 1e-1 = d-
kilo- = 1e3 = k-
metre = [length] = m = meter
micron = 1e-6 * metre
inch = 0.0254 * metre = _ = inches
foot = 12 * inch = ft = feet
litre = 1e-3 * metre ** 3 = l = liter
cc = 1e-3 * litre
cumm = 1e-6 * litre
gram = [mass] = g = gm
pound = 453.59237 * gram = lb
ounce = pound / 16 = oz
second = [time] = s = sec
millisecond = second / 1000 = ms = msec
minute = 60 * second = min
hour = 60 * minute = h = hr
day = 24 * hour = d
week = 7 * day = wk
year = 365.25 * day = y = yr = yo
month = year / 12 = mo
mole = [substance] = mol
equivalent = [charge] = eq
osmole = [osmoles] = osm = osmol
unit = [activity] = u = iu
katal = 6e7 * unit = kat
pascal = [pressure] = pa
mmhg = 133.322387415 * pascal = _ = torr
cmh2o = 98.0665 * pascal
mmh2o = cmh2o / 10
kelvin = [temperature]
degc = kelvin; offset: 273.15
degf = 5 / 9 * kelvin; offset: 233.15 + 200 / 9
degree = [angle] = deg
hounsfield = [attenuation] = hu
decibel = [loudness] = db
dioptre = [refraction] = _ = diopter
volt = [potential] = v
hertz = 1 / second = hz
percent = [share]
hpf = [field]
count = 1 = _ = beat = breath = cell = event = episode = point = copy = copies
bpm = 1 / minute
thousand = 1e3 = _ = thou
million = 1e6
"""
_SPELLINGS = (
    (r"high[- ]power(?:ed)? field", "hpf"),
    (r"μ", "u"),
    (r"[−–]", "-"),
    (r"(?:°|º|\bdeg(?:rees?)?) ?(c|f)(?:elsius|entigrade|ahrenheit)?\b|^(c|f)(?:elsius|ahrenheit)?$", r"deg\1\2"),
    (r"°", " degree "),
    (r"%|\bper cent\b", " percent "),
    (r'^(?:in|")$', "inch"),
    (r"\b(?:mm|millimet(?:re|er)s? of) ?(?:hg|mercury)\b", "mmhg"),
    (r"\b([cm]m) ?(?:h\^?2o|of water)\b", r"\1h2o"),
    (r"\bhounsfield units?\b", "hu"),
    (r"\b(?:sq\.?|square) ?(m|cm|mm)(?:et(?:re|er)s?)?\b", r"\1^2"),
    (r"\bcubic (\w+)", r"\1^3"),
    (r"\b(?:per|an?)\b", "/"),
    (r"^(?:[x×*]|times) ?(?:the )?(?:uln|upper limit of normal)$", "x uln"),
    (r"(?<=\S) +(?:(?:of )?(?:the )?predicted(?: value)?|hl|feu)$", ""),
    (r"\b(?:old|of age)$|/ ?(?:px|pixel)$|\.$", ""),
    (r"(?:(?<![a-z])x|[×*])? ?\b10 ?(?:\^|\*{1,2}|e) ?(\d+)|[x×] ?10(\d{1,2})\b|x10 ?[\^*e](\d+)", r" 1e\1\2\3 "),
    (r"^k(?= ?/)", "thousand"),
    # A rate for the standard body surface is the same number as the rate.
    (r"[/ ]*\b1[.,]73 ?(?:m(?: ?\^? ?2)?)?", ""),
    (r"(?<=[a-z])(?<!\de)\^?(-?[123])\b", r"^\1"),
    (r"[·*]|(?<=[a-z\d])\.(?=[a-z])|[\[\]{}()]", " "),
)
_MOLAR = re.compile(r"([mµμunp])M")
# A number that is given in one of these needs no conversion, as the quantity is never stated in another.
_ONLY_UNITS = ("count", "/min", "events/h", "kg/m²", "years", "HU", "mL/min", "dB")


@lru_cache(maxsize=1024)
def plain_characters(text: str) -> str:
    """Return text in its compatibility form, with a caret before superscripts so that 10² does not become 102."""
    marked = re.sub("(?<![⁻⁰¹²³⁴⁵⁶⁷⁸⁹])(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", "^", text.replace("º", "°"))
    return unicodedata.normalize("NFKC", marked)


def unit_key(unit: str) -> str:
    """Return one spelling for the many of a unit: "×10^9/L" and "x 10⁹ / l" give the same."""
    text = _MOLAR.sub(r"\1mol/l", unit.strip()) if _MOLAR.fullmatch(unit.strip()) else unit
    text = " ".join(plain_characters(text).lower().split())
    for pattern, spelling in _SPELLINGS:
        text = re.sub(pattern, spelling, text).strip()
    return re.sub(r" ?/ ?", "/", " ".join(text.split()))


@cache
def _registry() -> Any:
    from pint import UnitRegistry  # slow to import, and most values come in the unit that is wanted

    return UnitRegistry(_DEFINITIONS.strip().splitlines(), on_redefinition="ignore")


@lru_cache(maxsize=1024)
def _parse(key: str) -> tuple[float, Any] | None:
    """A factor and a Pint unit. All that follows a stroke divides, so mL/24 h is a rate."""
    factor, unit = 1.0, _registry().dimensionless
    for place, part in enumerate(key.split("/")):
        sign = -1 if place else 1
        for word in re.sub(r"\b(\d+)(?=[a-df-z])", r"\1 ", part).split():
            if re.fullmatch(r"[1-9]\d{0,6}(?:\.\d+)?(?:e\d{1,2})?", word) and "/" in key:
                factor *= float(word) ** sign
            elif (named := re.fullmatch(r"([a-z][a-z0-9]*)(?:\^(-?[1-5]))?", word)) and (
                found := _registry().parse_unit_name(named[1])
            ):
                unit *= _registry().Unit("".join(found[0][:2])) ** (sign * int(named[2] or 1))
            else:
                return None
    return factor, unit


def is_unit(text: str) -> bool:
    """Say whether the whole text is a known unit."""
    key = unit_key(text)
    return bool(re.search("[a-z]", key)) and _parse(key) is not None


def pint_quantity(unit: str | None) -> Any:
    """Return one of a unit as a Pint quantity, for arithmetic on units. None if the unit is not known."""
    parsed = _parse(unit_key(unit or ""))
    return _registry().Quantity(*parsed) if parsed else None


def convert(value: float, unit: str, to: str) -> float | None:
    """Convert a value; None if the units measure different things. An unknown unit converts only to itself."""
    if unit_key(unit) == unit_key(to):
        return value
    keys = [unit_key(unit), unit_key(to)]
    # "Stools/day" is "/day". But two such nouns may count different things.
    if len(counting := [key for key in keys if _counted_noun(key)]) == 1:
        keys[keys.index(counting[0])] = counting[0].removeprefix(_counted_noun(counting[0]))
    source, target = map(_parse, keys)
    if source is None or target is None or not source[1].is_compatible_with(target[1]):
        return None
    if _kinds(keys[0]) != _kinds(keys[1]):
        return None
    converted = _registry().Quantity(value * source[0], source[1]).to(target[1]).magnitude / target[0]
    # Rounded, so that a value at a limit in one unit is at it in every unit.
    return float(f"{converted:.10g}")


def convert_limit(value: float, unit: str | None, to: str | None) -> float | None:
    """Convert a limit to its quantity's unit. A bare one is in that unit, and a percentage may stand for a ratio."""
    if unit is None:
        return value
    if to is None:
        return float(f"{value / 100:.10g}") if unit_key(unit) == "percent" else None
    return convert(value, unit, to)


def _counted_noun(key: str) -> str:
    noun = key.partition("/")[0]
    return noun if re.fullmatch("[a-z]{2,}s", noun) and _parse(noun) is None else ""


def _kinds(key: str) -> Any:
    """What cancels out: mg/g and mmol/mol both have no dimension, yet neither converts to the other."""
    whole, top = _parse(key), _parse(key.partition("/")[0])
    return top[1].dimensionality if whole and top and whole[1].dimensionless else None


def is_only_unit(unit: str) -> bool:
    """Say whether a unit, such as breaths/min, can be assumed for a limit that was written without any."""
    return any(convert(1, unit, only) == 1 for only in _ONLY_UNITS)
