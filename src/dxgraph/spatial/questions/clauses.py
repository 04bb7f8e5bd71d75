"""Cutting a sentence down to the clause that asks, with unknown names joined up."""

import re
from dataclasses import replace
from itertools import groupby

from dxgraph.tools.ct.anatomy.scanning import Token, meaning_of
from dxgraph.tools.ct.anatomy.words import ASIDE
from dxgraph.tools.ct.measurements import AXES

RELATIONAL = ("relation", "comparison", "contains")
_TAGS = {"right", "no", "correct", "yes", "isn't it", "is it", "aren't they", "doesn't it", "does it", "is it not"}
_TAGS |= {"is that right", "am i right", "right or wrong"}
PLACING = {"at", "above", "below", "near", "through", "across", "excluding", "without", "except", "only", "just"}
VERTEBRA = re.compile(r"[ctls]\d{1,2}")
_LISTING = {
    "list",
    "name",
    "enumerate",
    "every",
    "everything",
    "segment",
    "segmented",
    "contain",
    "contains",
    "through",
}
_OF_A_SIZE = ("larger", "smaller", "above", "below")
_THINGS = {"organs", "structures", "anatomy", "anatomical", "anatomic"}
_LEADS_AN_ASIDE = {"in", "on", "as", "when", "based", "according", "given", "for", "using", "in this", "on this"}


def asking_clause(tokens: list[Token]) -> list[Token]:
    segments = _segments(tokens)
    if not any(count(segment, "structure") for segment in segments):
        return _with_names_joined([token for segment in segments for token in segment if token.kind != "break"])
    asking = [segment for segment in _from_the_question(segments) if not _is_aside(segment)]
    clause = [token for segment in asking for token in segment]
    # "Front to back, how big is it?" and "Left adrenal, in mL?" say what to measure in a phrase of its own.
    for segment in segments:
        is_bare = count(segment, "measure", "unit", "filler", "determiner", "break") == len(segment)
        if is_bare and not any(segment is kept for kept in asking):
            has_cue = count(clause, "measure", "unit", "presence", "position", *RELATIONAL)
            sides = any(token.kind == "relation" and token.value not in _OF_A_SIZE for token in clause)
            wanted = ("unit", "measure") if not has_cue else () if sides or segment[0].value == ASIDE else ("measure",)
            clause += [token for token in segment if token.kind in wanted]
    return [token for token in _with_names_joined(_without_lead_in(clause)) if token.kind != "break"]


def dropped_restriction(sentence: list[Token], clause: list[Token]) -> str | None:
    """Return a phrase outside the clause that says where to measure, as in "At L3, how wide is the aorta?"."""
    kept = {token.text for token in clause} | {word for token in clause for word in token.text.split()}
    for words in map(_words, _segments(sentence)):
        dropped = [token for token in words if token.text not in kept]
        is_a_place = words[0].text in PLACING and count(dropped, "structure", "other", "beyond", "unknown", "number")
        if is_a_place or any(VERTEBRA.fullmatch(token.text) for token in dropped):
            return " ".join(token.typed for token in words)
    return None


def asks_for_a_list(tokens: list[Token]) -> bool:
    """Say whether a sentence asks what is visible, and nothing more."""
    words = {token.text for token in tokens}
    idle = ("filler", "determiner", "break", "label", "opener", "phase")
    if any(
        token.kind not in idle and token.value != "present" and token.text not in _LISTING | _THINGS for token in tokens
    ):
        return False
    asks = "it" not in words and words & {"what", "what's", "whats", "which", "identify", *_LISTING}
    return bool(
        asks and (words & _THINGS or (count(tokens, "presence") and not words & {"sign", "signs", "evidence", "side"}))
    )


def count(tokens: list[Token], *kinds: str) -> int:
    return sum(token.kind in kinds for token in tokens)


def is_denial(token: Token) -> bool:
    return token.kind == "not" or token.value == "negative"


def without_remarks(tokens: list[Token]) -> list[Token]:
    """Drop unknown adverbs, participles and a closing "in this …", which do not change a question about two."""
    last = max(index for index, token in enumerate(tokens) if token.kind in ("structure", "name", *RELATIONAL))
    closing = next((i for i in range(last + 1, len(tokens)) if tokens[i].text.split()[0] in _LEADS_AN_ASIDE), None)
    return [
        token
        for index, token in enumerate(tokens)
        if token.kind != "unknown"
        or not (token.text.endswith(("ly", "ed", "ing")) or (closing is not None and index > closing))
    ]


def _segments(tokens: list[Token]) -> list[list[Token]]:
    """Each after the first starts with the comma or bracket that opened it."""
    segments: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind == "break":
            segments.append([])
        segments[-1].append(token)
    kept: list[list[Token]] = []
    for segment in filter(_words, segments):
        # "The inferior vena cava (IVC)" names it once.
        repeats = segment[0].value == ASIDE and len(segment) == 2 and kept and segment[1].kind == "structure"
        if not (repeats and meaning_of(segment[1].text) == meaning_of(kept[-1][-1].text)):
            kept.append(segment)
    return kept


def _words(segment: list[Token]) -> list[Token]:
    return [token for token in segment if token.kind != "break"]


def _from_the_question(segments: list[list[Token]]) -> list[list[Token]]:
    """What comes before "is the…" is background, unless it holds the second structure: "Next to the aorta, is…"."""
    for index, segment in enumerate(segments):
        if _words(segment)[0].kind == "opener" and count(segment, "structure"):
            relates = any(count(other, *RELATIONAL, "reference") and count(other, "structure") for other in segments)
            incomplete = (relates or count(segment, "measure")) and count(segment, "structure") < 2
            earlier = segments[:index] if incomplete else []
            return [*(other for other in earlier if count(other, "structure")), *segments[index:]]
    return segments


def _is_aside(segment: list[Token]) -> bool:
    words = _words(segment)
    if count(words, "structure"):
        return False
    if " ".join(token.text for token in words) in _TAGS or count(words, "instruction", "frame"):
        return True
    has_limit = count(words, "number") and count(words, "unit") and count(words, "relation")
    if has_limit or count(words, "combination") or any(token.value in AXES for token in words):
        return False
    if segment[0].value == ASIDE:
        return not count(words, "not") or bool(count(words, "number", "relation"))
    return not count(words, *RELATIONAL, "measure", "presence", "not", "other") or bool(count(words, "number"))


def _without_lead_in(tokens: list[Token]) -> list[Token]:
    """Of "Look at the image below and tell me whether", only a denial matters: "It is not true that"."""
    first = next((index for index, token in enumerate(tokens) if token.kind == "structure"), 0)
    openers = [index for index in range(first) if tokens[index].kind == "opener"]
    if not openers:
        return tokens
    if (start := openers[-1]) and tokens[start].value == "that" and not count(tokens[:start], "other"):
        denials = [replace(token, kind="not", value="") for token in tokens[:start] if is_denial(token)]
        instructed = count(tokens[:start], "instruction", "number")
        return [*([] if instructed else denials), *tokens[start:]] if tokens[0].value != "negative" else tokens[start:]
    return [token for index, token in enumerate(tokens) if index >= openers[0] or token.kind != "unknown"]


def _with_names_joined(tokens: list[Token]) -> list[Token]:
    """A `name` is a run of words that stands where a structure would, and is not one: "the liver lesion"."""
    nouns = [token.kind in ("structure", "other") for token in tokens]
    for index, token in enumerate(tokens):
        led = index > 0 and (tokens[index - 1].kind == "determiner" or nouns[index - 1])
        before_a_name = index + 1 < len(tokens) and tokens[index + 1].kind in ("structure", "other")
        if token.kind == "unknown" and led and tokens[index - 1].kind != "structure":
            nouns[index] = tokens[index - 1].text not in ("this", "these") or before_a_name
        elif token.kind == "relation" and before_a_name and index and tokens[index - 1].kind == "determiner":
            nouns[index] = True  # "the left liver", "the lower oesophagus"
    joined: list[Token] = []
    for is_noun, pairs in groupby(zip(nouns, tokens, strict=True), key=lambda pair: pair[0]):
        run = [token for _, token in pairs]
        if is_noun and count(run, "structure") < len(run):
            text = " ".join(token.typed for token in run)
            run = [replace(run[0], kind="name", value="", text=text, typed=text)]
        joined += run
    return joined
