"""Splitting text into words, and mending small typos."""

import re
import unicodedata
from collections.abc import Iterable

BREAK, ASIDE = ",", "("
LONG_WORD = 8  # from here on, two letters may be wrong

_WORD = re.compile(r"@?[a-z]+\d*(?:'[a-z]+)?|[23]d\b|(?<![\w-])-?\d+(?:[.,]\d+)?|\d+|[,:;()\[\]{}–—]| - ")
_SIDE_AFTER = re.compile(r"_(left|right)(?![a-z])|\((left|right)\)")
_TAG = re.compile(r"</?\|?[a-z_]{1,20}\|?/?>")
_SIDED = re.compile(r"\b(left|right)[- ]sided\b")
_LITRES = re.compile(r"(\d|\bin) ?l\b(?! [a-z]{3})")
_IN_FULL = {"l/s": "liver to spleen", "r/o": "is there", "s/i": "craniocaudal", "half a": "0.5", "%": " percent "}
_SHORTHAND = re.compile(r"\b(?:l/s|r/o|s/i|half a(?= lit))\b|%")
# Between two of the same measure, as in "liver HU - spleen HU", a dash and a stroke are arithmetic.
_OPERATOR = re.compile(r"\b(hu|vol|volume|area|attenuation|density|diameter) ?(/| - ) ?(?=(?:[a-z]+ ){1,3}\1\b)")
_SI = re.compile(r"\bSI\b(?! [Tt][Hh][Ee]\b)")  # elsewhere, "si" is a slip for "is"
_DOTTED = re.compile(r"(?<![\w.])(?:[A-Za-z]\.){2,4}")
_SPELT_OUT = {"l": "left", "lt": "left", "r": "right", "rt": "right", "inf": "inferior", "sup": "superior"}
_SPELT_OUT |= {"fo": "of", "ot": "to", "si": "is", "(": ASIDE, "[": ASIDE}
_SIGNS = str.maketrans(
    {"’": "'", "‘": "'", "`": "'", "^": None, "&": " and ", "≥": ">", "≤": "<", "−": "-", "\u200b": None}
)


def split_words(text: str) -> list[str]:
    """Split text into lower-case words. A side that follows its structure, as in kidney_left, becomes `@left`."""
    plain = unicodedata.normalize("NFKD", _SI.sub("craniocaudal", without_dots(text)).translate(_SIGNS)).casefold()
    plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    plain = _SIDED.sub(r"\1", _SIDE_AFTER.sub(lambda side: f" @{side[1] or side[2]} ", plain))
    plain = _SHORTHAND.sub(lambda short: _IN_FULL[short[0]], plain)
    plain = _OPERATOR.sub(lambda found: f"{found[1]} {'divided by' if found[2] == '/' else 'minus'} ", plain)
    plain = _LITRES.sub(r"\1 litres", plain)
    plain = _TAG.sub(" ", plain).replace("<", " less than ").replace(">", " more than ")
    words = (_SPELT_OUT.get(word, word) for word in _WORD.findall(plain))
    return [word if word == ASIDE or word[-1].isalnum() else BREAK for word in words]


def without_dots(text: str) -> str:
    """I.V.C. and e.g. become one word each, and no longer seem to end a sentence."""
    return _DOTTED.sub(lambda letters: letters[0].replace(".", ""), text)


def respell(word: str, vocabulary: Iterable[str]) -> list[str]:
    """Return the nearest words within a slip. The first letter must hold, so "light" never becomes "right"."""
    allowed = 2 if len(word) >= LONG_WORD else 1
    close: dict[str, int] = {}
    for known in vocabulary:
        if abs(len(known) - len(word)) <= allowed and len(known) >= 3:
            same_letters = sorted(known) == sorted(word)
            if same_letters or (known[0] == word[0] and min(len(known), len(word)) >= 3 and len(known) >= 4):
                close[known] = _edits(word, known)
    fewest = min(close.values(), default=allowed + 1)
    best = {known for known, edits in close.items() if edits == fewest <= allowed}
    return sorted(known for known in best if known.removesuffix("s") not in best - {known})


def _edits(first: str, second: str) -> int:
    """Count insertions, deletions, changes, and swaps of neighbours."""
    rows = [list(range(len(second) + 1))]
    for i, letter in enumerate(first, 1):
        row = [i]
        for j, other in enumerate(second, 1):
            cost = min(rows[-1][j] + 1, row[-1] + 1, rows[-1][j - 1] + (letter != other))
            if i > 1 and j > 1 and (letter, first[i - 2]) == (second[j - 2], other):
                cost = min(cost, rows[-2][j - 2] + 1)
            row.append(cost)
        rows.append(row)
    return rows[-1][-1]
