"""Recognising a question about a condition, such as "Is the spleen enlarged?", by the words of its guideline note."""

from dataclasses import dataclass
from functools import cache

from dxgraph.graph.plans import SHIPPED, condition_key
from dxgraph.inputs.documents import read_document
from dxgraph.retrieval.library import BUNDLED_NOTES
from dxgraph.tools.ct.anatomy.scanning import Token, meaning_of, scan

# The front matter's lists of wordings: those that state the condition, and those that deny it.
STATING, DENYING = "asked_as", "denied_as"
# Words that ask whether something is so, and add nothing to it.
_ASKING = {
    *("any", "finding", "findings", "feature", "features", "suggest", "suggests", "suggestive", "suggestion"),
    *("consistent", "meet", "meets", "criteria", "criterion", "definition", "indicate", "indicates", "demonstrate"),
    *("demonstrates", "demonstrated", "qualify", "qualifies", "count", "counts", "call", "considered", "got", "pt"),
    *("too", "whole", "overall", "support", "supports", "reflect", "imply", "suspicious", "abnormally"),
    *("pathologically", "diagnostic", "keeping", "compatible", "comment", "query", "screen", "truly", "genuinely"),
    *("point", "points", "pointing", "signify", "amount", "amounts", "constitute", "represent", "raise", "concern"),
    *("impression", "conclusion", "mention", "mentioning", "worth", "dealing", "looking", "diagnose", "label"),
    *("radiograph", "film", "xray", "x", "ray", "cxr", "chest", "abdomen", "imaging", "radiological", "within"),
}
# Fillers elsewhere, these carry the question here.
_SIZES = {"big", "large", "wide"}
_IDLE = ("filler", "determiner", "break", "label", "phase")

Signature = frozenset[str]


@dataclass(frozen=True)
class Asked:
    condition: str
    negated: bool


def condition_asked(tokens: list[Token]) -> Asked | None:
    """Return the condition that all of a sentence's meaningful words name, if there is one."""
    if not any(token.kind in ("unknown", "beyond", "other") or token.text in _SIZES for token in tokens):
        return None
    # "Does the liver's density suggest steatosis?" names the measure that the plan takes anyway.
    unmeasured = [token for token in tokens if token.kind != "measure"]
    if not (known := _wordings().get(_signature(tokens)) or _wordings().get(_signature(unmeasured))):
        return None
    words = [token for token in tokens if token.kind not in _IDLE]
    denials = sum(token.kind == "not" or token.value == "absent" for token in words)
    denials += sum(token.value == "negative" for token in words[1:])  # "Isn't it…?" asks the same as "Is it…?"
    return Asked(known.condition, known.negated != bool(denials % 2))


def askable_conditions() -> dict[str, set[str]]:
    """Return each condition that can be asked about, with the words and structures of its wordings."""
    conditions: dict[str, set[str]] = {}
    for signature, asked in _wordings().items():
        conditions.setdefault(asked.condition, set()).update(signature)
    return conditions


def _signature(tokens: list[Token]) -> Signature:
    words = set()
    for token in tokens:
        if token.kind == "structure":
            meaning = meaning_of(token.text)
            words.add(meaning.names[0] if meaning and meaning.fit == "exact" else token.text)
        elif token.kind == "either" or (token.value in ("asking", "which") and token.text != "report"):
            words.add(token.text)
        elif token.kind == "measure":
            words.add("size" if token.value in ("size", "calibre", "diameter") else token.value)
        elif token.text in _SIZES or token.kind not in (*_IDLE, "opener", "presence", "not"):
            words.add(token.typed)
    return frozenset(words - _ASKING)


@cache
def _wordings() -> dict[Signature, Asked]:
    wordings = {}
    for path in sorted(BUNDLED_NOTES.glob("*.md")):
        front = read_document(path).front_matter
        if STATING in front and (SHIPPED / f"{condition_key(front['condition'])}.yaml").exists():
            stating = ",".join((front["condition"], front.get("aliases", ""), front[STATING]))
            for listed, negated in ((stating, False), (front.get(DENYING, ""), True)):
                for wording in filter(str.strip, listed.split(",")):
                    wordings[_signature(scan(wording))] = Asked(front["condition"], negated)
    return wordings
