"""Plain text from Markdown, and the comparison of words whatever their spelling."""

import html
import re
import unicodedata
from functools import lru_cache

_TYPOGRAPHY = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\]\([^()\s]{1,300}\)|\[\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}\]", ""),
        (r"\\geq?\b|[⩾≧]|> ?/? ?=|=>|> or =", "≥"),
        (r"\\leq?\b|[⩽≦]|< ?/? ?=|=<|< or =", "≤"),
        (r"<br ?/?>", "; "),
        (r"[*`$\\\[\]\u00ad\"“”]", ""),
        (r"_", " "),
        (r"\s+", " "),
        (r" ?— ?|(?<![\d%]) [–-] | [–-] (?![\d<≤])| ?(?:→|->) ?", " — "),
        (r"[‐‑‒–−]", "-"),
        (r"’", "'"),
        (r"(?<=[a-z])- (?!(?:and|or|to)\b)(?=[a-z])", "-"),
        (r"(?<![\d.,])([1-9]\d{0,2})[, ](\d{3})(?:,(\d{3}))?(?!\d)", r"\1\2\3"),
        (r"(?<=\d)[,·](?=\d)(?!\d{1,9}\.\d)", "."),
    ]
]
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_AMERICAN = [(re.compile(british), american) for british, american in [("[ao]e", "e"), ("(?<=[bt])re$", "er")]]
_SMALL_WORDS = frozenset({"a", "an", "the", "of", "to"})

NUMBER_WORDS = {
    word: number
    for number, word in enumerate(
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
    )
}


def plain_text(text: str) -> str:
    """Return the text without markup, with single spaces, plain signs and decimal points."""
    text = unicodedata.normalize("NFC", html.unescape(text)).translate(_SUBSCRIPTS)
    for pattern, replacement in _TYPOGRAPHY:
        text = pattern.sub(replacement, text)
    return text.strip()


def normalise(text: str) -> str:
    """Return the plain text in lower case, with superscripts as digits."""
    return unicodedata.normalize("NFKC", plain_text(text)).lower()


def numbers_in(text: str) -> set[float]:
    """Return every number that the text may state. A dash before a number may be its sign, or join a range."""
    plain = plain_text(text).lower()
    found = re.findall(r"(-?)([0-9]{1,9}(?:\.[0-9]{1,9})?|\.[0-9]{1,9})", plain)
    spelt = {float(NUMBER_WORDS[word]) for word in re.findall("[a-z]+", plain) if word in NUMBER_WORDS}
    return spelt | {float(sign + digits) for dash, digits in found for sign in ("", dash)}


@lru_cache(maxsize=16384)
def key_words(phrase: str) -> tuple[str, ...]:
    """Return a phrase's words in a form that ignores case, punctuation, articles, plurals and British spelling."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", phrase).casefold().replace("'s", ""))
    # The A of "hepatitis A" or "Part A" is no article.
    return tuple(_spelling(word) for at, word in enumerate(words, 1) if word not in _SMALL_WORDS or at == len(words))


@lru_cache(maxsize=16384)
def _spelling(word: str) -> str:
    word = re.sub(r"(?<=\w{2}[^sui])s$", "", word)
    for british, american in _AMERICAN:
        word = british.sub(american, word)
    return word


def same_stem(first: str, second: str) -> bool:
    """Say whether two words differ only in their endings, as "exudate" and "exudative" do."""
    shorter, longer = sorted(map(len, (first, second)))
    shared = next((at for at in range(shorter) if first[at] != second[at]), shorter)
    return first == second or shared >= max(4, shorter - 3, longer / 2)


def any_of(words: str) -> re.Pattern[str]:
    """Compile alternatives that match only as whole words, in any case."""
    return re.compile(rf"(?<![\w-])(?:{words})(?![\w-])", re.IGNORECASE)
