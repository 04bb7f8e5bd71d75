"""Matching a name as someone typed it, such as a column's header, to an input."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple, Protocol

from dxgraph.core.errors import InputError
from dxgraph.core.units import convert, is_unit, unit_key


class Named(Protocol):
    @property
    def aliases(self) -> tuple[str, ...]: ...
    @property
    def unit(self) -> str | None: ...
    @property
    def kind(self) -> str: ...


class NameMatch(NamedTuple):
    name: str
    unit: str | None = None  # the one that the header states

    def with_unit(self, text: str) -> str:
        """Give a bare number the header's unit."""
        return f"{text} {self.unit}" if self.unit and re.fullmatch(r"[<>≤≥=\s+−-]*[\d.,' ]+", text) else text


def name_key(name: str) -> str:
    """Return what is left of a name without case, spaces, punctuation and the British digraphs."""
    letters = re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())
    return re.sub("[ao]e", "e", letters)


def match_input(header: str, inputs: Mapping[str, Named]) -> NameMatch | None:
    """Find the input that a header names, by its name or an alias, and perhaps with a unit: "IOP (mmHg)"."""
    if name := header if header in inputs else _named(header, inputs):
        return NameMatch(name)
    if bracketed := re.fullmatch(r"(.+?)\s*[(\[]([^()\[\]]+)[)\]]\s*", header):
        name, remark = _named(bracketed[1], inputs), bracketed[2]
        if name and (_named(remark, inputs) == name or re.fullmatch(r"(?i)y(es)?/no?|[01]/[01]|m/f|f/m", remark)):
            return NameMatch(name)
        if name and inputs[name].kind == "number" and (is_unit(remark) or _fits(remark, inputs[name])):
            return NameMatch(name, remark)
    for start, unit in _unit_endings(header):
        if (name := _named(start, inputs)) and _fits(unit, inputs[name]):
            return NameMatch(name, unit)
    return None


def match_inputs(headers: Iterable[str], inputs: Mapping[str, Named]) -> dict[str, NameMatch]:
    """Match each header that names an input; raise InputError if two name the same one."""
    matches: dict[str, NameMatch] = {}
    for header in headers:
        if match := match_input(header, inputs):
            if twin := next((other for other, found in matches.items() if found.name == match.name), None):
                raise InputError(f"{twin!r} and {header!r} both give {match.name}. Keep one, or rename the other.")
            matches[header] = match
    return matches


def _named(text: str, inputs: Mapping[str, Named]) -> str | None:
    """An input's own name comes before another's alias, and an alias of two inputs names neither."""
    key = name_key(text)
    names = [name for name in inputs if name_key(name) == key]
    names = names or [name for name, wanted in inputs.items() if key in map(name_key, wanted.aliases)]
    stem = key.removesuffix("s")
    names = names or [
        name
        for name, wanted in inputs.items()
        if len(stem) > 3 and stem in (name_key(other).removesuffix("s") for other in (name, *wanted.aliases))
    ]
    words = _stems(text)
    names = names or [name for name, wanted in inputs.items() if words in map(_stems, (name, *wanted.aliases))]
    return names[0] if key and len(names) == 1 else None


@lru_cache(maxsize=4096)
def _stems(name: str) -> frozenset[str]:
    """A name's words in any order and form, so that "duration of symptoms" is "symptom duration"."""
    name = name.replace("and/or", "or")
    words = re.findall(r"[^\W_]+", name.casefold().replace("'s", ""))
    if {"ratio", "minus", "to"} & set(words) or "/" in name or ":" in name:  # here the order matters
        return frozenset([name_key(name)])
    kept = (name_key(word) for word in words if word not in ("an", "the", "of", "in", "on", "is", "are"))
    return frozenset(re.sub(r"(?<=\w{4})(?:ing|ed|es|e|s)$", "", word) for word in kept)


def _fits(unit: str, wanted: Named) -> bool:
    return bool(wanted.unit and unit_key(unit)) and convert(1, unit, str(wanted.unit)) is not None


def _unit_endings(header: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a header into a name and a unit. In `urea_mmol_l` the stroke has become an underscore."""
    for gap in re.finditer(r"[\s_,]+", header[:200]):
        start, ending = header[: gap.start()], header[gap.end() :]
        yield from ((start, unit) for unit in dict.fromkeys((ending, ending.replace("_", "/"))))
