"""A sentence as tokens. Each word that carries logic gets a kind of its own, so that none can be passed over."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from dxgraph.core.rules import Rule
from dxgraph.graph.planning.grammar.comparisons import Bounds, find_comparisons
from dxgraph.graph.planning.grammar.rewording import clean
from dxgraph.graph.planning.grammar.verbs import ADVERB, verbs_in

DEEPEST_BRACKETS = 3

_KINDS = {
    "word": r"(?:signs?|symptoms?) (?:and/or|and|or) (?:signs?|symptoms?)|at least|(?:(?<=time )|(?<=days )|"
    r"(?<=hours )|(?<=period ))without|at rest|at once|"
    r"little or no|(?<=\w )(?-i:A|Up and Go)(?![\w-])|(?:one|either) or both|any or all",
    "sign": r"respectively|(?<=[\d%] )or (?:better|worse)",
    "comment": r"with any(?= \w+[.;,]?$)|with or without|whether or not|whether|regardless|irrespective|whatever|"
    r"^whichever|"
    r"no matter|however \w+|"
    r"in case(?! of)|even|because|although|though|so that|such as|for example|for instance|e\.g\.|including|"
    r"rather than|"
    r"(?:each|all|any|both|either|none) of which|instead of|independent(?:ly)? of|"
    r"(?<=, )who(?= (?!ha[sv]|is|are|also|must|show|present|report|meet)[a-z]+ [^\d]*$)|"
    r"(?<=, )(?:which(?! (?:may|"
    r"can) be(?! \w+ed)| is defined| means| covers| comprises?)|since|so(?! long)|"
    r"as(?! well| long| soon| (?:shown|evidenced|indicated|demonstrated|manifested|judged) by)|in which case|"
    r"this being|making|leaving|typically|usually|"
    r"most often|mostly|mainly|chiefly|notably|classically|these being|(?:the|both|each) \w+(?: \w+)? being|"
    r"for(?= (?:either|any|each|all) of these \w+s\b)|far from|ideally|preferably|often|especially|particularly)",
    "meaning": r"i\.e\.,?|(?<=[,(—] )that is(?: to say)?,?|(?<=\()that is,?|namely|meaning|in other words,?|"
    r"(?<=, )taken (?:here )?as|be it|be that|an? \w+ that (?:means|covers|includes)|"
    r"which (?:means|covers|comprises?)|in the form of|"
    r"which (?:may|can) be(?! \w+ed)|(?<=[,—] )(?:(?:here |conventionally |which is )?defined (?:here )?(?:as|by)|"
    r"(?:as )?(?:shown|evidenced|indicated|demonstrated|manifested|judged) by)",
    "unless": r"unless|except(?: when| if| where| in| for)?|but not (?:if|when|in)|"
    r"save (?:when|if|where|in|for)|(?<=, )(?:barring|with the exception of|(?:apart|aside) from(?! th[ia])|"
    r"other than(?: in)?)",
    "without": r"(?:only )?in the absence of|without|(?:after|following) (?:the )?(?:exclusion of|excluding|"
    r"ruling out)",
    "provided": r"provided(?: that)?|providing(?: that)?|(?:as|so) long as|on condition that|"
    r"(?:always )?assuming(?: that)?|on the understanding that|"
    r"(?:but|and) only (?:if|when|where|once|after)|only after(?! exclu)",
    "if": r"(?:establish|confirm|verify|ensure) that|any time|in the event (?:of|that)|"
    r"(?:^|(?<=ed )|(?<=ing ))should(?= (?:the|this|an?) )|"
    r"(?:only )?(?:(?:if|when),? and only (?:if|when),?|if|when(?:ever)?|where(?:ver)?|as soon as|"
    r"once(?![.,;]|$| (?:at|per|every|daily|only|in|or|and|more|again|an? (?:day|week|month|year))\b))",
    "plus": r"(?:(?:that|which|it) )?(?:is|are|(?<=[\d%] )(?:must|has to) be) "
    r"(?:accompanied by|backed(?: up)? by|coupled with|paired with)|"
    r"(?:coincid|coexist)(?:es?|s|ing)? with|(?:comes?|occurs?|goes|appears?|(?:is|are) (?:found|seen))(?: together|"
    r" along)? with|"
    r"(?:is|are) joined by|(?:that|which) is associated with|"
    r"(?:associated|together|along|combined|coupled|"
    r"in combination|"
    r"in conjunction|in association) with|accompanied by|"
    r"(?:is |are )?followed by|at the same time as|in addition to|as well as|plus|alongside|in the (?:presence|"
    r"face) of|but|"
    r"(?<!not )yet|while|"
    r"whereas|\+",
    "or": r"and/or|or(?: else)?|nor",
    "and": r"and|&",
    "not": r"not yet|not|no longer|no|lacks?(?! of)|never|cannot|\w+n't",
    "with": r"with|who|whose|in whom|(?<!, )in which|having",
    "modal": r"must|should|shall|may|might|can|could|will|would|(?:needs?|has|have|ought) to",
    "verb": r"is|are|was|were|be|been|has|have|had|does|do|rules? (?:it |this |the \w+ )?out|(?<=[se] )left out",
    "prep": r"according to|in|on|at|for|of|by|from|to|as|during|after|before|despite|within|over|under|per|"
    r"unlike|between|across|through(?:out)?|upon|among|using|since|into|until|against|towards?|around|along|near|via|"
    r"beside",
    "article": r"an?|the",
}
_TOKEN = re.compile(
    "|".join(rf"(?P<{kind}_>(?:{words})(?![\w'/-]|:\w))" for kind, words in _KINDS.items())
    + r"|(?P<other>[^\W_](?:[\w'+%]|[-/:.]{1,2}(?=\w))*-?|[<>≥≤×%]|[,;:—=()])",
    re.IGNORECASE,
)
_PUNCTUATION = {",": "comma", ";": "semicolon", ":": "colon", "—": "colon", "=": "colon"}
_ONE_MUST_BE = re.compile(
    r"(?:at least )?one (?:of (?:them|which|these|the \w+) )?(?:must be|has to be|being)", re.IGNORECASE
)
_OF_PEOPLE = re.compile(
    r" of (?:\w+ ){0,2}(?:patients|people|adults|children|newborns|infants|babies|men|women|cases|pregnancies|"
    r"admissions|population|those|inpatients|survivors)\b"
)
_SECOND_ITEM = re.compile(r"(?:,|;|and|or) \((?:b|ii|2)\) ")
_ENUMERATOR = re.compile(r"[1-9a-h]|i{1,3}|iv|vi{0,3}")


class Unexplained(Exception):
    """Words in a criterion that the grammar cannot account for. The message says which, and why."""


@dataclass(frozen=True)
class Token:
    """Beside the kinds of word: `limit`, `number`, `brackets`, `enumerator`, `sign`, and `rule` for a part now read."""

    kind: str
    text: str
    bounds: Bounds | None = None
    inner: tuple["Token", ...] = ()
    rule: Rule | None = None

    @property
    def word(self) -> str:
        return self.text.lower()


Tokens = Sequence[Token]
PUNCTUATION = ("comma", "semicolon", "colon")
CONNECTIVES = ("and", "or", "plus")
VERBS = ("verb", "modal")


def tokenise(text: str) -> list[Token]:
    """Split a sentence, as it stands in its source, into tokens."""
    return list(_tokens(clean(text)))


@lru_cache(maxsize=4096)
def _tokens(text: str) -> tuple[Token, ...]:
    levels: list[list[Token]] = [[]]
    for token in _flat_tokens(text):
        if token.text == "(" and len(levels) <= DEEPEST_BRACKETS:
            levels.append([])
        elif token.text == ")" and len(levels) > 1:
            inner = _with_verbs(levels.pop(), is_sentence=False)
            is_enumerator = _ENUMERATOR.fullmatch(text_of(inner)) and (
                not levels[-1] or levels[-1][-1].kind != "word" or _SECOND_ITEM.search(text)
            )
            kind = "enumerator" if is_enumerator else "brackets"
            levels[-1].append(Token(kind, re.sub(" (?=[¹²³⁶⁹])", "", f"({text_of(inner)})"), inner=tuple(inner)))
        elif token.text not in "()":
            levels[-1].append(token)
    tokens = [token for level in levels for token in level]
    is_sentence = text.endswith((".", ":", "?", "!")) and len(tokens) > 3
    return tuple(_with_obligations(_with_verbs(tokens, is_sentence=is_sentence)))


def _with_verbs(tokens: list[Token], *, is_sentence: bool) -> list[Token]:
    verbs = verbs_in([(token.kind, token.text) for token in tokens], is_sentence=is_sentence)
    return [Token("verb", token.text) if at in verbs else token for at, token in enumerate(tokens)]


def _with_obligations(tokens: list[Token]) -> list[Token]:
    """In "five signs, one of which must be A", the words before A only add it to the criteria."""
    for at, token in enumerate(tokens):
        is_counted = at and any(other.kind in ("limit", "number") for other in tokens[:at])
        if (
            is_counted
            and token.bounds
            and (rest := after(tokens[at:], _ONE_MUST_BE))
            and rest[0].word not in ("present", "met")
        ):
            return [*strip(tokens[:at], "and"), Token("comma", ","), Token("plus", "plus"), *rest]
    return tokens


def _flat_tokens(text: str) -> Iterator[Token]:
    start = 0
    for found in [*find_comparisons(text), None]:
        for match in _TOKEN.finditer(text, start, found.start if found else len(text)):
            kind = _PUNCTUATION.get(match[0], "sign" if match[0] in "<>≥≤" else "word")
            named = (match.lastgroup or "").removesuffix("_")
            is_abbreviation = match[0].isupper() and match[0] in ("AS", "IS", "ARE", "AT", "WHO", "IN", "NO", "DO")
            yield Token(kind if named == "other" or is_abbreviation else named, match[0])
        if found:
            start = found.end
            is_share = found.bounds.unit == "%" and _OF_PEOPLE.match(text, start)  # "in 5% of newborns" is no limit
            yield (
                Token("word", text[found.start : start].strip())
                if is_share
                else Token(
                    "number" if found.bounds.is_bare else "limit", text[found.start : start].strip(), found.bounds
                )
            )


def text_of(tokens: Tokens) -> str:
    return re.sub(r" (?=[,;:])", "", " ".join(token.text for token in tokens))


def words_of(tokens: Tokens) -> str:
    """Return the tokens' text in lower case, without what is in brackets."""
    return text_of([token for token in tokens if token.kind != "brackets"]).lower()


def find(tokens: Tokens, *kinds: str, start: int = 0) -> int | None:
    """Return the place of the first token of any of these kinds."""
    return next((at for at in range(start, len(tokens)) if tokens[at].kind in kinds), None)


def has(tokens: Tokens, *kinds: str) -> bool:
    return any(token.kind in kinds for token in tokens)


def has_limit(tokens: Tokens) -> bool:
    """Say whether the tokens hold a comparison, in brackets or not, or a part that has been read."""
    return any(token.kind in ("limit", "rule") or has_limit(token.inner) for token in tokens)


def split(tokens: Tokens, *kinds: str) -> list[list[Token]]:
    """Split at tokens of these kinds, dropping them and any empty piece."""
    pieces: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind in kinds:
            pieces.append([])
        else:
            pieces[-1].append(token)
    return [piece for piece in pieces if piece]


def strip(tokens: Tokens, *kinds: str) -> list[Token]:
    """Drop punctuation, and tokens of these kinds, from both ends."""
    kept = [at for at, token in enumerate(tokens) if token.kind not in (*PUNCTUATION, *kinds)]
    return list(tokens[kept[0] : kept[-1] + 1]) if kept else []


def after(tokens: Tokens, pattern: re.Pattern[str]) -> list[Token] | None:
    """Return what follows the longest run of opening tokens that the pattern matches whole; None if there is none."""
    ends = range(min(len(tokens), 12), 0, -1)
    return next((list(tokens[end:]) for end in ends if pattern.fullmatch(text_of(tokens[:end]))), None)


def before(tokens: Tokens, pattern: re.Pattern[str]) -> list[Token] | None:
    """Return what precedes the longest run of closing tokens that the pattern matches whole; None if there is none."""
    starts = range(max(0, len(tokens) - 12), len(tokens))
    return next((list(tokens[:start]) for start in starts if pattern.fullmatch(text_of(tokens[start:]))), None)


def trimmed(tokens: Tokens, opening: re.Pattern[str] | None, closing: re.Pattern[str] | None = None) -> list[Token]:
    """Drop what the patterns match at the start and at the end, as often as they match."""
    kept = strip(tokens)
    while opening and (rest := after(kept, opening)) is not None:
        kept = strip(rest)
    while closing and (rest := before(kept, closing)) is not None:
        kept = strip(rest)
    return kept


def _in_verb_group(token: Token) -> bool:
    is_floating = token.word in ("not", "never", "both", "all", "each")
    return token.kind in VERBS or is_floating or token.word in ("up", "back") or bool(ADVERB.fullmatch(token.text))


def verb_end(tokens: Tokens, verb: int) -> int:
    """Return where a verb's group ends, with its auxiliaries and adverbs."""
    end = next((at for at in range(verb, len(tokens)) if not _in_verb_group(tokens[at])), len(tokens))
    # In "those who are cured do not relapse", a second group follows the first at once.
    end = next(
        (at for at in range(verb + 2, end) if tokens[at].word in ("do", "does") and tokens[at - 1].word.endswith("ed")),
        end,
    )
    is_count = end > verb + 1 and tokens[end - 1].word in ("both", "all", "each")
    return end - (is_count and not re.fullmatch("present|absent|necessary|essential", words_of(tokens[end:])))


def main_verb(tokens: Tokens) -> int | None:
    """Return the place of a clause's own verb, passing over those of its conditions and relative clauses."""
    is_open, last, at = False, 0, 0
    while at < len(tokens):
        token, end = tokens[at], at + 1
        is_relative = token.word in ("that", "which", "what") and at and has(tokens[at + 1 : at + 4], *VERBS)
        is_relative = is_relative and tokens[at - 1].kind != "prep"
        if (
            is_relative
            or token.kind in ("if", "unless", "provided")
            or (token.kind != "word" and re.match("who|in wh|whether|because|in case|(?:al)?though", token.word))
        ):
            is_open = True
        elif is_open and token.kind == "limit" and re.match(r"[a-z]+[^su]s\b|exceed|reach|does|fail", token.word):
            is_open, last = False, end  # the comparison holds its verb: "exceeds 5"
        elif token.kind in VERBS and not (at and tokens[at - 1].word == "to"):
            end = verb_end(tokens, at)
            is_last = not has(tokens[end:], *VERBS) and tokens[at - 1].kind not in CONNECTIVES
            goes_on = last and has(tokens[last:at], *CONNECTIVES) and not is_last
            if not (is_open or goes_on):
                return at
            is_open, last = False, end
        at = end
    return None


def is_command(tokens: Tokens) -> bool:
    """Say whether a clause opens with a verb that gives an order."""
    first = next((token for token in tokens if not (token.kind == "not" or ADVERB.fullmatch(token.text))), None)
    return first is not None and first.kind == "verb" and not re.search(r"[^s]s$|^(?:are|were|had)$", first.word)
