"""Routing a question, parsing it, and matching its names to the ontology. What is left unexplained is refused."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Any

from dxgraph.core.evidence import Notice
from dxgraph.spatial.questions.clauses import (
    RELATIONAL,
    VERTEBRA,
    asking_clause,
    asks_for_a_list,
    count,
    dropped_restriction,
    without_remarks,
)
from dxgraph.spatial.questions.conditions import condition_asked
from dxgraph.spatial.questions.extraction import Extracted, sets_patient_frame
from dxgraph.spatial.questions.paraphrases import plain_tokens
from dxgraph.spatial.questions.query import (
    IMAGE_SIDES,
    OF_OUTLINES,
    NotUnderstood,
    Pathway,
    Query,
    measure_label,
    unit_kind,
)
from dxgraph.tools.ct.anatomy.ontology import SIDES, ontology
from dxgraph.tools.ct.anatomy.scanning import Token, meaning_of, scan
from dxgraph.tools.ct.measurements import AXES, BETWEEN, MEASURES
from dxgraph.tools.ct.quantities import USUAL_MEASURE, contradicts_statistic, measure_named

NAMED = ("structure", "name")
CAN_ASK = (
    "Ask where a structure lies from another, if it is visible, or for a size, distance, mean HU, difference or ratio."
)

_IN_THE_PATIENT = {"left": "patient_left", "right": "patient_right", "above": "superior", "below": "inferior"}
_OF_A_MEASURE = {"above": "larger", "below": "smaller", "larger": "larger", "smaller": "smaller"}
_SUMMING = {"total", "combined", "together", "sum", "summed"}
# With these, "the liver and the spleen" stand for one value, not for one each.
_AS_ONE = {*_SUMMING, "in total", "all told", "altogether", "between", "across", "mean", "average", "avg"}
_SHARES = {"fraction", "percentage", "percent", "per cent"}
_WHOLE = ("whole", "entire", "complete")
_SHOWN = ("image", "picture", "slice", "scan", "figure", "statement")
# With a limit of its own, "dilated to over 3 cm" asks only about the limit.
_TOO_LARGE = ("enlarged", "dilated")


def route_question(question: Extracted) -> Pathway:
    """Say which kind of question this is. Raises `NotUnderstood` if it is of no kind that can be answered."""
    sentence = plain_tokens(question.question)
    if condition_asked(sentence):
        return "condition"
    if asks_for_a_list(sentence):
        return "list"
    tokens = _clause(sentence)
    if _asks_if_whole(tokens):
        return "presence"
    if count(tokens, "position") and count(tokens, *NAMED) == 2:
        return "spatial"
    relations = {token.value.split()[0] for token in tokens if token.kind in ("relation", "comparison")}
    in_units = count(tokens, "unit") and not relations.difference(_OF_A_MEASURE)
    if (
        count(tokens, "measure", "combination")
        or relations.intersection(OF_OUTLINES)
        or (
            in_units
            and (count(tokens, *NAMED) == 1 or (count(tokens, *NAMED) and not relations and _are_listed(tokens)))
        )
    ):
        return "measurement"
    if relations:
        return "spatial"
    if count(tokens, "presence", "contains"):
        return "presence"
    if count(tokens, *NAMED) == 1 and any(
        token.text in ("measure", "measures", "measuring", "measurement") for token in tokens
    ):
        return "measurement"
    reason = f"This is not a question that dxgraph can verify. {CAN_ASK}"
    raise NotUnderstood("unsupported_question", reason, final=bool(count(tokens, "beyond")))


def parse_question(question: Extracted, pathway: Pathway) -> Query:
    """Put the question into symbols, with the structures still in the user's words."""
    sentence = plain_tokens(question.question)
    if pathway == "list":
        return Query(pathway=pathway, names=())
    if pathway == "condition" and (asked := condition_asked(sentence)):
        return Query(pathway=pathway, names=(), condition=asked.condition, negated=asked.negated != question.negated)
    tokens = _clause(sentence)
    if _asks_if_whole(tokens):
        cut_off = any(token.value == "whole" for token in tokens)
        negated = _is_negated(tokens) ^ cut_off ^ question.negated
        return Query(pathway=pathway, names=(_named(tokens)[0].typed,), relation="whole", negated=negated)
    if pathway == "measurement" and any(VERTEBRA.fullmatch(token.text) for token in tokens):
        reason = "Vertebrae are not numbered, so nothing is measured at a level. Give that one slice instead."
        raise NotUnderstood("unsupported_question", reason, final=True)
    if count(tokens, "position"):
        return _position(tokens)
    if count(tokens, *NAMED) > 1 and pathway != "presence":
        tokens = without_remarks(tokens)
    names = _named(tokens)
    if not count(tokens, "name"):  # else the ontology has the more useful thing to say
        _refuse_strange_words(tokens)
    if count(sentence, "supposing"):
        raise NotUnderstood("unsupported_question", "Only the image as it was given can be measured.", final=True)
    if not names:
        raise NotUnderstood("not_understood", "The question names no structure.")
    which = any(token.value == "which" for token in tokens) or _offers_two_subjects(tokens)
    fields: dict[str, Any] = {"negated": _is_negated(tokens) != question.negated, "which": which}
    if count(tokens, "name"):
        return Query(pathway=pathway, names=tuple(token.typed for token in names), **fields)
    if count(tokens, "either") and not which:
        raise NotUnderstood("unsupported_question", "It offers a choice. Ask about one thing at a time.", final=True)
    if pathway == "presence":
        if which or any(token.text in ("how many", "how much", "what") for token in tokens):
            raise NotUnderstood("unsupported_question", "Ask whether it is visible, or for its size.", final=True)
        return Query(pathway=pathway, names=tuple(token.typed for token in names), **fields)
    if pathway == "measurement" and (place := dropped_restriction(sentence, tokens)):
        reason = (
            f"Only whole structures are measured, so “{place[:60]}” cannot be honoured. Give that one slice instead."
        )
        raise NotUnderstood("unsupported_question", reason, final=True)
    if pathway == "measurement" and (combined := _combined(tokens, sentence, fields)):
        return combined

    _refuse_parts(tokens)
    relation, measure = _relation_and_measure(tokens)
    if pathway == "measurement":
        fields |= _measured(tokens, sentence, relation, measure)
        relation, measure = fields.pop("relation"), fields["measure"]
    elif relation in IMAGE_SIDES and (question.patient_frame or sets_patient_frame(sentence)):
        relation = _IN_THE_PATIENT[relation]
    if pathway == "spatial" and count(tokens, "unit") and count(tokens, "number"):
        raise NotUnderstood("unsupported_question", "Ask for the side and the distance one at a time.", final=True)
    if relation and _asks_for_an_amount(tokens):
        raise NotUnderstood("not_understood", "It is not clear which amount is asked for.")
    if (relation is None or which) and fields["negated"]:
        raise NotUnderstood("not_understood", "It is not clear what the question denies.")
    wanted = 2 if measure in BETWEEN or (relation and fields.get("limit") is None) else 1
    if wanted == 1 and not relation and not which and measure != "extents" and _are_listed(tokens):
        wanted = len(names)
    if wanted == 2 and len(names) == 1 and (which or measure in BETWEEN or relation == "touching"):
        return Query(pathway=pathway, names=_both_of(names[0]), relation=relation, **fields)
    if len(names) != wanted:
        reason = (
            f"This needs {'two structures' if wanted == 2 else 'one structure'}, and the question has {len(names)}."
        )
        raise NotUnderstood("unsupported_question", reason, final=len(names) > wanted)
    if wanted == 2 and relation and not which and relation != "touching" and measure not in BETWEEN:
        names = _subject_first(tokens)
    return Query(pathway=pathway, names=tuple(token.typed for token in names), relation=relation, **fields)


def _clause(sentence: list[Token]) -> list[Token]:
    """Return the clause that asks, with pronouns resolved and words of two senses settled by their neighbours."""
    tokens = asking_clause(_without_idle_words(sentence))
    places = [index for index, token in enumerate(tokens) if token.kind in NAMED]
    relations, measures = count(tokens, *RELATIONAL), count(tokens, "measure")
    has_no_cue = not (relations or measures or count(tokens, "presence"))
    settled: list[Token] = []
    for index, token in enumerate(tokens):
        between = bool(places) and places[0] < index < places[-1]
        after = tokens[index + 1] if index + 1 < len(tokens) else None
        ends_it = token.text in SIDES and (after is None or after.value in AXES) and relations + measures > 1
        if places and token.value == "itself":
            token = tokens[places[0]]
        elif (
            len(places) == 1
            and (token.kind == "side" or ends_it)
            and places[0] < len(settled)
            and tokens[places[0]].kind == "structure"
        ):
            name = " ".join(word for word in tokens[places[0]].text.split() if word.lstrip("@") not in SIDES)
            token = Token("structure", "", f"{token.value} {name}", f"{token.value} {name}")
            if relations == measures == 1 and name == tokens[places[0]].text:  # "the psoas area on the left"
                settled[places[0]] = token
                continue
        elif token.text == "right" and after and after.kind == "relation":
            continue  # "right above"
        elif token.value == "inside" and len(places) == 1 and measures:
            continue  # "the attenuation within the aorta"
        elif token.text in ("above", "below") and not between and index and tokens[index - 1].text.endswith(_SHOWN):
            continue  # "in the image below"
        elif token.kind == "contains" and between:
            token = replace(token, kind="relation", value="inside contains")
        elif token.text == "in" and between and has_no_cue:
            token = replace(token, kind="relation", value="inside")
        settled.append(token)
    return settled


def _are_listed(tokens: list[Token]) -> bool:
    """Say whether the names are only joined by "and", as in "the volumes of the liver and the spleen"."""
    places = [index for index, token in enumerate(tokens) if token.kind in NAMED]
    joins = [token.text for token in tokens[places[0] : places[-1]] if token.kind not in (*NAMED, "determiner")]
    names = [meaning.names[0] for place in places if (meaning := meaning_of(tokens[place].text))]
    are_twins = len(names) == 2 and ontology().structures[names[0]].mirror == names[1]
    as_one = any(token.text in _AS_ONE for token in tokens)
    return not as_one and (set(joins) == {"and"} or (not joins and are_twins))


def _asks_for_an_amount(tokens: list[Token]) -> bool:
    return any(token.text in ("how much", "how many") for token in tokens)


def _named(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.kind in NAMED]


def _asks_if_whole(tokens: list[Token]) -> bool:
    """Recognise "Is the liver fully included?" and "Is the spleen cut off?"."""
    known = ("structure", "presence", "wholly", "opener", "not", "filler", "determiner")
    if count(tokens, "structure") != 1 or any(token.kind not in known and token.text != "within" for token in tokens):
        return False
    cut_off = any(token.value == "whole" for token in tokens)
    return cut_off != bool(count(tokens, "wholly")) and not any(token.value in ("asking", "which") for token in tokens)


def _position(tokens: list[Token]) -> Query:
    """Parse "Where is the spleen relative to the stomach?" and "Which side of the aorta is the IVC on?"."""
    known, names = (*NAMED, "position", "reference", "opener", "filler", "determiner", "presence"), _named(tokens)
    cue = next(token for token in tokens if token.kind == "position")
    is_about_place = cue.text != "describe" or any(token.text in ("position", "location") for token in tokens)
    if (
        len(names) != 2
        or count(tokens, *known) < len(tokens)
        or not is_about_place
        or tokens.index(cue) > tokens.index(names[0])
    ):
        raise NotUnderstood("unsupported_question", "Ask where one structure lies from another.", final=len(names) != 2)
    between = tokens[tokens.index(names[0]) : tokens.index(names[1])]
    if cue.value == "side" and tokens[tokens.index(cue) + 1].text == "of" and count(between, "opener"):
        names.reverse()
    elif not count(between, "reference"):
        raise NotUnderstood("not_understood", "It is not clear which structure is compared with which.")
    return Query(pathway="spatial", names=tuple(name.typed for name in names), relation=cue.value)


def _without_idle_words(tokens: list[Token]) -> list[Token]:
    """Settle words whose sense depends on the rest: beside a limit, "dilated" is idle and "beyond" is "more than"."""
    kept, has_limit = [], any((first.kind, second.kind) == ("number", "unit") for first, second in pairwise(tokens))
    has_relation = count(tokens, "relation", "unknown")
    has_axis = any(token.value in AXES for token in tokens)
    # "The largest area of the spleen" compares it with nothing.
    lone = (
        count(tokens, "structure") == 1
        and count(tokens, "measure")
        and not any(token.value == "which" for token in tokens)
    )
    is_measured = count(tokens, "measure", "unit", "comparison") > 0
    is_one = count(tokens, "structure") == 1
    for token in tokens:
        if (is_measured and token.text in _WHOLE) or (is_one and token.value == "sum"):
            token = replace(token, kind="filler", value="")  # "the whole liver's volume", "the kidneys together"
        elif token.value == "side" and token.kind == "position" and (is_measured or is_one):
            token = replace(token, kind="opener", value="which")  # "Which side has the larger kidney?"
        elif (lone and token.text in ("largest", "biggest", "greatest")) or (
            has_axis and token.text in ("extend", "extends")
        ):
            token = replace(token, kind="filler", value="")
        elif has_axis and lone and token.text == "how far":
            token = replace(token, value="length")
        elif has_limit and token.text in ("beyond", "past", "reach", "reaches", "reached", "hit"):
            token = replace(token, kind="relation", value="larger")
        elif token.kind == "phase" or (has_limit and token.text in _TOO_LARGE and has_relation):
            token = replace(token, kind="filler", value="")
        elif token.text == "long" or (token.text == "wide" and has_limit):
            token = replace(token, kind="measure", value="length" if token.text == "long" else "diameter")
        kept.append(token)
    return kept


def _refuse_strange_words(tokens: list[Token]) -> None:
    inside = any(token.value.startswith("inside") for token in tokens)
    beyond = [token.text for token in tokens if token.kind == "beyond" or (token.kind == "wholly" and not inside)]
    if beyond:
        raise NotUnderstood("unsupported_question", f"dxgraph cannot verify “{beyond[0]}”. {CAN_ASK}", final=True)
    if unknown := [token.text[:30] for token in tokens if token.kind in ("unknown", "side")]:
        raise NotUnderstood("not_understood", f"These words were not understood: {', '.join(unknown[:5])}.")


def _offers_two_subjects(tokens: list[Token]) -> bool:
    """ "Is the liver or the spleen larger?" asks which."""
    kinds = [token.kind for token in tokens if token.kind in (*NAMED, "either", *RELATIONAL)]
    return kinds[:3] == ["structure", "either", "structure"] and len(kinds) == 4


def _refuse_parts(tokens: list[Token]) -> None:
    """A second word of direction picks out a part, as in "the top of the liver", and a part has no known centre."""
    if count(tokens, "number") and count(tokens, "unit"):
        return
    places = [index for index, token in enumerate(tokens) if token.kind == "relation"]
    for first, second in pairwise(places):
        same = tokens[first].value == tokens[second].value
        if same and (count(tokens[first:second], "determiner", *NAMED) or tokens[first - 1].text == "s"):
            reason = "It seems to ask about a part of a structure, and only whole structures are compared."
            raise NotUnderstood("unsupported_question", reason, final=True)


def _is_negated(tokens: list[Token]) -> bool:
    words = [token for token in tokens if token.kind not in ("filler", "label", "instruction", "number")]
    denials = [token for token in words if token.kind == "not" or token.value in ("negative", "absent")]
    rhetorical = bool(words) and words[0].value == "negative" and tokens[0].text != "it"
    return (len(denials) - rhetorical) % 2 == 1


def _relation_and_measure(tokens: list[Token]) -> tuple[str | None, str | None]:
    relations = {token.value.split()[0] for token in tokens if token.kind in ("relation", "comparison")}
    if count(tokens, "number") and count(tokens, "unit"):  # "over 3 cm or more"
        relations = {_OF_A_MEASURE.get(relation, relation) for relation in relations}
    measures = measure_named(tokens)
    measures = {"gap"} if measures == set(BETWEEN) else measures
    if "extents" in measures or len({measure.removesuffix("_diameter") for measure in measures} & AXES.keys()) > 1:
        measures = {"extents"} | {measure for measure in measures if measure in ("volume", "area", "hu", *BETWEEN)}
    if len(relations) > 1 or len(measures) > 1 or (relations and "extents" in measures):
        raise NotUnderstood("several_questions", "It asks several things at once. Ask each by itself.", final=True)
    return next(iter(relations), None), next(iter(measures), None)


def _measured(tokens: list[Token], sentence: list[Token], relation: str | None, measure: str | None) -> dict[str, Any]:
    unit = next((token.value for token in (*tokens, *sentence) if token.kind == "unit"), None)
    if relation in ("touching", "inside"):
        if measure or count(tokens, "unit"):
            raise NotUnderstood("unsupported_question", "Ask for the distance itself.", final=True)
        return {"relation": relation, "measure": None}
    if relation and relation not in _OF_A_MEASURE:
        raise NotUnderstood("unsupported_question", "Ask for the side and the size one at a time.", final=True)
    measure, unit = _measure_in_unit(tokens, sentence, measure, unit)
    words = {token.text for token in tokens}
    if (
        measure in ("size", "volume", "area")
        and ("each" in words or ("both" in words and relation))
        and not words & _SUMMING
    ):
        raise NotUnderstood(
            "ambiguous_structure", "Ask for the total, or about the left and the right one in turn.", final=True
        )
    limit = _limit(tokens, needs_unit=unit is None and not measure.endswith("hu"))
    if (limit is not None and not relation) or (relation and limit is None and measure in BETWEEN):
        raise NotUnderstood("unsupported_question", "Ask for the value, or whether it is over one limit.", final=True)
    return {"relation": relation and _OF_A_MEASURE[relation], "measure": measure, "unit": unit, "limit": limit}


def _measure_in_unit(
    tokens: list[Token], sentence: list[Token], measure: str | None, unit: str | None
) -> tuple[str, str | None]:
    """Settle the measure, which the unit may imply, and the unit, which may be written as that of a length."""
    kind = unit_kind(unit)
    if measure in (None, "size"):
        meanings = [meaning_of(token.text) for token in tokens if token.kind == "structure"]
        tubular = all(meaning and ontology().structures[meaning.names[0]].tubular for meaning in meanings)
        measure = "diameter" if tubular and kind in (None, "length") and unit != "px" else kind or "size"
    assert measure
    if measure == "hu" and any(token.value == "unenhanced" for token in sentence):
        measure = "unenhanced_hu"
    if contradicts_statistic(tokens, measure):
        reason = "Attenuation is measured as a mean, and a size at its greatest."
        raise NotUnderstood("unsupported_question", reason, final=True)
    if kind and kind != (own := unit_kind(MEASURES[measure].unit) if measure in MEASURES else "length"):
        if kind != "length" or own == "hu" or count(tokens, "number"):
            raise NotUnderstood("not_understood", f"{unit} is no unit of {measure_label(measure)}.", final=True)
        unit = {"area": f"{unit}²", "volume": "mm³" if unit == "mm" else "mL"}[str(own)]
    return measure, unit


def _limit(tokens: list[Token], *, needs_unit: bool) -> float | None:
    """Return the question's one number. Any other, such as that of a slice, would be ignored, so it is refused."""
    end = next((index for index, token in enumerate(tokens) if token.kind == "instruction" and index), len(tokens))
    places = [index for index in range(end) if tokens[index].kind == "number"]
    if not places:
        return None
    before, after = tokens[places[0] - 1], tokens[places[0] + 1 : places[0] + 2]
    is_limit = count(after, "unit") or (not needs_unit and before.kind in ("relation", "reference"))
    if len(places) > 1 or not is_limit:
        raise NotUnderstood(
            "unsupported_question", "Ask for the value, or whether it is over one limit, with its unit.", final=True
        )
    return parse_number(tokens[places[0]].value)


def _combined(tokens: list[Token], sentence: list[Token], fields: dict[str, Any]) -> Query | None:
    """Parse a difference or a ratio of two structures, or return None if the question is about neither."""
    names = _named(tokens)
    cues = [index for index, token in enumerate(tokens) if token.kind in ("relation", "comparison")]
    combinations = {token.value for token in tokens if token.kind == "combination"}
    combinations |= {"difference"} if any(token.text in ("hu gap", "attenuation gap") for token in tokens) else set()
    measures = measure_named(tokens)
    by_an_amount = _asks_for_an_amount(tokens) or (count(tokens, "unit") and count(tokens, "number"))
    if not combinations and (measures & set(BETWEEN) or not (cues and by_an_amount and len(names) == 2)):
        return None
    relations = [_OF_A_MEASURE.get(tokens[cue].value.split()[0], "") for cue in cues]
    if (
        len(combinations) > 1
        or len(measures) > 1
        or "" in relations
        or fields["which"]
        or measures & {*BETWEEN, "extents"}
    ):
        raise NotUnderstood("unsupported_question", "Ask for one difference or ratio of one measure.", final=True)
    combination: Any = next(iter(combinations), "difference")
    typed = _both_of(names[0]) if len(names) == 1 else tuple(token.typed for token in names)
    if len(typed) != 2:
        raise NotUnderstood("unsupported_question", f"A {combination} needs two structures.", final=True)
    pair = frozenset(meaning.names[0] for name in typed if (meaning := meaning_of(name)))
    unit = next((token.value for token in (*tokens, *sentence) if token.kind == "unit"), None)
    measure = next(iter(measures), None) or (
        None if unit or (cues and not combinations) or _how_many_times(tokens) else USUAL_MEASURE.get(pair)
    )
    measure, unit = _measure_in_unit(tokens, sentence, measure, unit)
    limit = _limit(tokens, needs_unit=combination == "difference" and not measure.endswith("hu"))

    relation = None
    if limit is not None:
        number = next(index for index, token in enumerate(tokens) if token.kind == "number")
        bounding = [
            place for place, cue in enumerate(cues) if 0 < number - cue <= 2 or tokens[cue].text.startswith("or ")
        ]
        # "10 HU lower than" means at least that much lower.
        relation = relations.pop(bounding[-1]) if bounding else "larger"
        if len(bounding) > 1 or not (relations or (bounding and combinations)):
            raise NotUnderstood("not_understood", "It is not clear what the limit applies to.", final=True)
    words = {token.text for token in tokens}
    is_signed = relations or combination != "difference" or bool(words & {"minus", "subtract", "subtracted"})
    absolute = not is_signed and (len(names) == 1 or bool(words & {"differ", "differs", "absolute"}))
    if words & {"subtract", "subtracted"}:
        if "from" not in words:
            raise NotUnderstood("not_understood", "It is not clear which is taken from which.")
        typed = typed[::-1]
    if combination in ("ratio", "percentage") and (len(names) == 1 or (words & _SHARES and not _is_share_of(tokens))):
        raise NotUnderstood("not_understood", "It is not clear which is divided by which.")
    if (
        len(relations) > 1
        or (limit is None and fields["negated"])
        or (limit is not None and not (is_signed or absolute))
    ):
        raise NotUnderstood("not_understood", "It is not clear which structure is to be the greater.", final=True)
    if relations and (len(names) == 1 or count(tokens[: tokens.index(names[0])], "reference")):
        raise NotUnderstood("not_understood", "It is not clear which structure is compared with which.")
    return Query(
        pathway="measurement",
        names=typed[::-1] if relations == ["smaller"] else typed,
        measure=measure,
        combination=combination,
        absolute=absolute,
        relation=relation,
        limit=limit,
        unit=None if combination in ("ratio", "percentage") else unit,
        negated=fields["negated"],
    )


def _is_share_of(tokens: list[Token]) -> bool:
    """Say whether the first name is the part: "the spleen as a percentage of the liver"."""
    kinds = [token.kind for token in tokens if token.kind in (*NAMED, "combination")]
    return kinds[0] != "combination" and kinds[-1] != "combination"


def _how_many_times(tokens: list[Token]) -> bool:
    return any(token.text == "how many times" for token in tokens)


def parse_number(text: str) -> float:
    """Read a number: 1,500 is fifteen hundred, and 1,5 is one and a half."""
    if len(text) > 12:
        raise NotUnderstood("not_understood", "The number in the question is too long.", final=True)
    return float(text.replace(",", "" if re.search(r",\d{3}$", text) else "."))


def _both_of(token: Token) -> tuple[str, ...]:
    """Return the left and the right one, for "Which kidney is larger?" and "Do the kidneys touch?"."""
    structures, meaning = ontology().structures, meaning_of(token.text)
    names = meaning and (structures[meaning.names[0]].members or meaning.names)
    if not names or len(names) != 2:
        raise NotUnderstood("unsupported_question", "This needs two structures, and the question has 1.")
    return tuple(structures[name].label for name in names)


def _subject_first(tokens: list[Token]) -> list[Token]:
    first, second = (index for index, token in enumerate(tokens) if token.kind in NAMED)
    cue = next(index for index, token in enumerate(tokens) if token.kind in ("relation", "comparison"))
    following = [token.text for token in tokens[cue + 1 :]]
    if count(tokens[:first], "reference") and not count(tokens[first:second], "reference"):
        swapped = True  # "Compared with A, is B higher?"
    elif cue < first:
        swapped = not count(tokens[first:second], "reference")  # "Above A lies B", but "Is the lower one A, versus B"
    elif cue < second or count(tokens[first:second], "reference") or tokens[second + 1].text == "s":
        swapped = False
    elif count(tokens[second:], "pronoun") or "it" in following:
        swapped = True  # "Does A have B to its left?"
    else:
        raise NotUnderstood("not_understood", "It is not clear which structure is compared with which.")
    swapped ^= tokens[cue].value.endswith("contains")
    return [tokens[second], tokens[first]] if swapped else [tokens[first], tokens[second]]


def match_names(query: Query) -> tuple[Query, list[Notice]]:
    """Return the query in the ontology's names, and a warning for each name that was mended or widened."""
    names, warnings = [], []
    for typed in query.names:
        meaning, shown = meaning_of(typed), typed.replace("@", "")[:60]
        if meaning is None:
            nearest = ", ".join(ontology().nearest(shown))
            reason = f"“{shown}” is not a structure that dxgraph knows. The nearest are: {nearest}."
            is_a_part = count(scan(typed), "relation", "other")
            raise NotUnderstood("unknown_structure", reason, final=bool(is_a_part))
        labels = [ontology().structures[name].label for name in meaning.names]
        if len(labels) > 1:
            raise NotUnderstood("ambiguous_structure", f"“{shown}” could be the {' or the '.join(labels)}.", final=True)
        structure, fit = ontology().structures[meaning.names[0]], meaning.fit
        if structure.segment and not query.measure:
            structure, fit = ontology().structures[structure.parts[0]], "portion"
        elif fit == "portion" and query.measure:
            reason = f"“{shown}” is not segmented by itself, so it cannot be measured. Ask about the {labels[0]}."
            raise NotUnderstood("unknown_structure", reason, final=True)
        names.append(structure.name)
        if fit != "exact":
            message = f"“{shown}” is not segmented by itself; the answer is about the {structure.label} as a whole."
            warnings.append(Notice(code="broader_structure", message=message))
        if any(token.text.replace("@", "") != token.typed.replace("@", "") for token in scan(typed)):
            warnings.append(Notice(code="respelt", message=f"“{shown}” was read as the {labels[0]}."))
    return query.model_copy(update={"names": tuple(names)}), warnings


def refuse_self_comparison(query: Query) -> None:
    """Refuse a structure against itself, or a part against its whole unless it is inside it or a share of it."""
    if query.pathway == "presence" or len(query.names) != 2:
        return
    part, whole = sorted(
        (ontology().structures[name] for name in query.names), key=lambda structure: len(structure.parts)
    )
    is_of_the_whole = query.relation == "inside" or query.combination in ("ratio", "percentage")
    if set(part.parts) & set(whole.parts) and (part == whole or not is_of_the_whole):
        raise NotUnderstood("same_structure", f"The question compares the {part.label} with itself.", final=True)
