"""A further limit of the same quantity for some patients, however it is worded: "women are allowed up to 470 ms".

Such a clause is known by what it lacks. Beside its group and its number it says nothing of its own.
"""

from collections.abc import Collection
from dataclasses import replace

from dxgraph.core.limits import OPPOSITE
from dxgraph.core.rules import Rule, criteria
from dxgraph.graph.planning.grammar.bands import stretches_around
from dxgraph.graph.planning.grammar.drafts import EVERYONE, Measure, for_group
from dxgraph.graph.planning.grammar.frames import EMPTY
from dxgraph.graph.planning.grammar.groups import Groups, person_at
from dxgraph.graph.planning.grammar.tokens import VERBS, Token, Tokens, find, has, main_verb, strip, words_of
from dxgraph.graph.planning.grammar.verbs import ADVERB
from dxgraph.graph.planning.words import any_of, key_words, same_stem

_PERMITS = any_of(r"allow\w*|accept\w*|tolerat\w*|permit\w*|normal|fine|room|leeway")
_GLUE = any_of(
    rf"{EMPTY.pattern}|{ADVERB.pattern}|{_PERMITS.pattern}|exceptions?|equivalent|corresponding|comparable|"
    r"any(?:thing)?|"
    r"(?:low|high|strict|small|larg|tight|loos)e?r?|little|rather|more|less|values?|levels?|readings?|numbers?|up|down|"
    r"drawn?|set|runs?|moves?|drops?|falls?|rises?|comes?|goes|becomes?|shifts?|(?:rais|lower|relax|tighten|reduc)e?d?|"
    r"appl(?:y|ies)|use[sd]?|take[ns]?|counts?|qualif\w+|need\w*|requir\w+|suffic\w+|called|regarded|considered|"
    r"reported|is|are|has|been|abnormal|positive|contrast|given|room|leeway|held|screens?|sooner|beat|point|one"
)
_EVERYONE_ELSE = any_of(r"younger|older|others?|else|remaining|the rest")


def limits_for_groups(tokens: Tokens, measure: Measure, groups: Groups, known: Collection[str]) -> list[Rule]:
    """Return the measure with each group's limit, if the sentence gives only that. It may use the `known` words."""
    tokens = _without_reasons(tokens)
    places = [at for at, token in enumerate(tokens) if _is_alike(token, measure)]
    found = [_for_group(stretch, measure, groups, known) for stretch in stretches_around(tokens, places)]
    return [] if None in found else [rule for rule in found if rule]


def _without_reasons(tokens: Tokens) -> Tokens:
    """Drop what only says why the limit differs: "The wall is weak, so…", "They cope badly and…", ", who gain most"."""
    numbers = [at for at, token in enumerate(tokens) if token.bounds]
    if not numbers:
        return tokens
    tokens = strip(tokens[: find(tokens, "comment", start=numbers[-1])])
    if (aside := find(tokens[: numbers[0]], "comma")) and words_of(tokens[aside + 1 :][:1]) == "who":
        tokens = [*tokens[:aside], *tokens[(find(tokens, "comma", start=aside + 1) or aside) + 1 :]]
        numbers = [at for at, token in enumerate(tokens) if token.bounds] or [0]
    verb = main_verb(tokens)
    for at in range(verb + 1, numbers[0]) if verb else ():
        if words_of(tokens[at : at + 3]) == "so for them":
            return [*tokens[:verb], Token("comma", ","), *tokens[at + 3 :]]
        if tokens[at].word == "so" and tokens[at - 1].kind in ("comma", "and"):
            return tokens[at + 1 :]
        if tokens[at].kind == "and" and tokens[at + 1].kind in VERBS and person_at(tokens) is not None:
            return [*tokens[:verb], *tokens[at + 1 :]]
    return tokens


def _is_alike(token: Token, measure: Measure) -> bool:
    bounds = token.bounds
    return bounds is not None and len(bounds.ends) == 1 and bounds.unit == measure.bounds.unit


def _for_group(tokens: Tokens, measure: Measure, groups: Groups, known: Collection[str]) -> Rule | None:
    at = next(at for at, token in enumerate(tokens) if _is_alike(token, measure))
    group, rest = _take_group(tokens[:at], groups)
    if group and any(key_words(term.name) == key_words(measure.name) for term in criteria(group)):
        return None  # "anyone whose BMI is" leads to the limit, and is no group
    rest = [*rest, *tokens[at + 1 :]]
    if group is None:
        group, after = _take_group(tokens[at + 1 :], groups)
        rest = [*tokens[:at], *after]
    own = [token for token in rest if token.kind in ("word", "verb") and not _GLUE.fullmatch(token.text)]
    is_silent = all(any(same_stem(word, other) for other in known) for token in own for word in key_words(token.text))
    if group is None or not is_silent or has(rest, "limit", "not", "unless", "without", "with", "rule"):
        return None
    bounds, side = tokens[at].bounds, measure.bounds.ends[0][0]
    assert bounds
    operator = bounds.ends[0][0] or side
    if operator[0] != side[0]:  # what is allowed lies on the other side
        if not _PERMITS.search(words_of(rest)):
            return None
        operator = OPPOSITE[operator]
    return for_group(group, replace(measure, bounds=bounds.with_operator(operator)))


def _take_group(tokens: Tokens, groups: Groups) -> tuple[Rule | None, list[Token]]:
    """The first phrase that names some patients, and the words around it."""
    for start in range(len(tokens)):
        is_placed = start == 0 or tokens[start - 1].kind in ("prep", "comma", "and", "plus", "semicolon")
        if not (
            is_placed and (person_at(tokens[start:]) is not None or words_of(tokens[start : start + 1]) == "pregnancy")
        ):
            continue
        ends = (end for end in range(start + 1, len(tokens)) if _ends_phrase(tokens, end))
        end = next(ends, len(tokens))
        if (group := groups.read(tokens[start:end])) is not None:
            is_rest = _EVERYONE_ELSE.search(words_of(tokens[start:end])) and not has(tokens[start:end], "limit", "with")
            return EVERYONE if is_rest else group, [*tokens[:start], *tokens[end:]]
    return None, list(tokens)


def _ends_phrase(tokens: Tokens, at: int) -> bool:
    is_relative = tokens[at - 1].kind in ("with", *VERBS)
    opens_clause = tokens[at].word in ("the", "it", "we", "anything", "only") and tokens[at - 1].kind in (
        "word",
        "limit",
    )
    return tokens[at].kind in ("comma", "colon") or (tokens[at].kind in VERBS and not is_relative) or opens_clause
