"""Putting a sentence into the plain constructions that the parser reads, and dropping its clinical background."""

import re
from functools import cache
from pathlib import Path

from dxgraph.inputs.structured import read_yaml
from dxgraph.spatial.questions.clauses import PLACING, VERTEBRA, count
from dxgraph.spatial.questions.conditions import condition_asked
from dxgraph.tools.ct.anatomy.ontology import SIDES, ontology
from dxgraph.tools.ct.anatomy.scanning import Token, meaning_of, scan

LONGEST_SENTENCE = 60  # tokens
_MARKS = {"structure": "{{{}}}", "measure": "[{}]", "unit": "<{}>"}
_GIVES_A_REASON = re.compile(
    r"(?:for (?!the |an? |this |that |its )|before|ahead of|prior to|given|because|so|as part of|in view of|"
    r"to (?:assess|exclude|guide|look|plan|rule)|"
    r"in (?:a|an|this) (?:\w+ ){0,2}(?:patient|man|woman|donor)|"
    # "For the caudate" names a part, so after an article only a purpose or a person is a reason.
    r"for (?:\w+ ){1,3}(?:\w+(?:ing|ation|ment|ectomy|ists?|eons?)|work ?up|team|report|board|trial|clinic|protocol))\b"
)
# With one of these, a clause is about another scan or a part, and is no mere background.
_ANOTHER_TIME = {
    "was",
    "were",
    "did",
    "had",
    "previous",
    "prior",
    "last",
    "earlier",
    "old",
    "baseline",
    "next",
    "after",
}
_RESTRICTING = ("relation", "comparison", "number", "not", "either", "beyond", "supposing", "frame", "combination")
_THE_OTHER = re.compile(
    r"\b(?:(?:its|the) (?:counterpart|fellow|partner|twin|mate)|the (?:other|opposite|contralateral)(?: (?:one|side))?)"
    r"(?: \{([^}]*)\})?(?= ,|$| in | by )"
)


def plain_tokens(sentence: str) -> list[Token]:
    """Scan a sentence, after the rewrites of paraphrases.yaml."""
    tokens = scan(sentence)
    if len(tokens) > LONGEST_SENTENCE:
        return tokens
    tokens = _without_reason(tokens)
    written = marked = _marked(tokens)
    for pattern, replacement in _rewrites():
        if (rewritten := pattern.sub(replacement, marked)) != marked:
            marked = _marked(_unmarked(rewritten))
    marked = _THE_OTHER.sub(lambda other: _twin(tokens, other[1]) or other[0], marked)
    return _without_history(tokens if marked == written else _unmarked(marked))


def _marked(tokens: list[Token]) -> str:
    return " ".join(_MARKS.get(token.kind, "{}").format(token.typed or token.text) for token in tokens)


def _unmarked(text: str) -> list[Token]:
    return scan(re.sub(r"[{}\[\]<>]", "", text))


@cache
def _rewrites() -> list[tuple[re.Pattern[str], str]]:
    listed = read_yaml(Path(__file__).with_name("paraphrases.yaml"))
    parts = listed.pop("parts")
    return [
        (re.compile(re.sub("|".join(parts), lambda name: f"(?:{parts[name[0]]})", rf"(?<!\S)(?:{old})(?!\S)")), new)
        for kind in listed.values()
        for old, new in kind.items()
    ]


def _twin(tokens: list[Token], called: str | None) -> str | None:
    """Name the twin of the sentence's first structure, if that is one of a pair and may be `called` so."""
    meaning = next((meaning_of(token.text) for token in tokens if token.kind == "structure"), None)
    if not meaning or len(meaning.names) > 1 or not meaning.names[0].endswith(SIDES):
        return None
    mirror, named = ontology().structures[meaning.names[0]].mirror, called and meaning_of(called)
    return f"the {ontology().structures[mirror].label}" if mirror and (not named or mirror in named.names) else None


def _without_reason(tokens: list[Token]) -> list[Token]:
    """Drop a closing phrase that says why a measurement is wanted: "for the transplant work-up"."""
    for start in range(1, len(tokens)):
        asked, rest = tokens[:start], tokens[start:]
        if not (count(asked, "structure") and count(asked, "measure", "unit") and _GIVES_A_REASON.match(_marked(rest))):
            continue
        end = next((index for index, token in enumerate(rest) if token.kind == "break"), len(rest))
        reason = rest[:end]
        words = {token.text for token in (*asked, *reason[1:])}
        # A plural such as "segments" is unknown, though its singular is a part.
        singulars = scan(" , ".join(token.text.removesuffix("s") for token in reason))
        if (
            count(reason, "unknown")
            and not count([*reason, *singulars], "structure", "other", "unit", *_RESTRICTING)
            and not any(word in _ANOTHER_TIME or VERTEBRA.fullmatch(word) for word in words)
        ):
            return asked + rest[end:]
    return tokens


def _without_history(tokens: list[Token]) -> list[Token]:
    """Drop the history before a question about a condition: "Raised enzymes, is the liver fatty?"."""
    for start, token in enumerate(tokens):
        history, asked = tokens[:start], tokens[start + 1 :]
        if token.kind == "break" and history and asked and (asked[0].kind == "opener" or asked[0].text == "any"):
            words = {token.text for token in tokens}
            is_history = not count(history, "opener", "supposing") and history[0].text not in (*PLACING, "apart", "for")
            if is_history and words.isdisjoint(_ANOTHER_TIME) and condition_asked(asked):
                return asked
    return tokens
