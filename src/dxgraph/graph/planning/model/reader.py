"""A model reads whole sections. Its quotes, numbers and units are checked against the text, and its logic is not."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel, Field, FiniteFloat

from dxgraph.core.errors import PlanError
from dxgraph.core.evidence import Citation
from dxgraph.core.limits import Limit
from dxgraph.core.plan import Name, PlanClass, Remark, TypedInput
from dxgraph.core.rules import Choice, Comparison, Fact, Points, Rule, criteria, parse_rule, subterms
from dxgraph.core.units import convert, convert_limit, unit_key
from dxgraph.graph.planning.criteria import Criterion, Excerpt, Extraction, StepRequest
from dxgraph.graph.planning.grammar.comparisons import find_comparisons, unit_at
from dxgraph.graph.planning.grammar.layout import sentences
from dxgraph.graph.planning.grammar.naming import free_name
from dxgraph.graph.planning.grammar.prose import INSTRUCTION
from dxgraph.graph.planning.grammar.rewording import clean
from dxgraph.graph.planning.grammar.wordings import Glossary
from dxgraph.graph.planning.lexicon import Lexicon
from dxgraph.graph.planning.model.renaming import renamed
from dxgraph.graph.planning.words import key_words, numbers_in
from dxgraph.llm.quotes import find_quote
from dxgraph.llm.session import Malformed, ModelSession, NoUsableReply, Reference, Words
from dxgraph.tools.declarations import Quantity

LONGEST_TEXT = 24_000  # characters


class StatedInput(BaseModel):
    name: Name
    wording: str = Field(min_length=1, max_length=200)
    source: Literal["tool", "typed", "image", "formula"] = "typed"
    tool: str | None = None


class StatedClass(BaseModel):
    name: str = Field(min_length=1, max_length=80)
    rule: str


class StatedEvidence(BaseModel):
    name: Name
    test: Literal[">=", ">", "<=", "<", "present"]
    value: FiniteFloat | None = None
    unit: str | None = None
    means: Literal["abnormal", "borderline", "normal"] = "abnormal"
    when: dict[str, str] = {}


class Reading(BaseModel):
    """The model's reply."""

    quotes: list[str] = Field(max_length=60)
    inputs: list[StatedInput] = Field(max_length=60)
    rule: str | None = None
    classes: list[StatedClass] = Field(default=[], max_length=20)
    evidence: list[StatedEvidence] = Field(default=[], max_length=80)


def read_with_model(
    llm: ModelSession, condition: str, excerpts: Sequence[Excerpt], lexicon: Lexicon, offered: Sequence[Quantity]
) -> Extraction:
    """Return the model's reading, or raise NoUsableReply if none passes the checks."""
    shown = [excerpt.model_copy(update={"text": _without_instructions(excerpt.text)}) for excerpt in excerpts]
    text = "\n\n".join(
        f"# {excerpt.headings[-1]}\n{excerpt.text}" if excerpt.headings else excerpt.text for excerpt in shown
    )
    if len(text) > LONGEST_TEXT:
        raise NoUsableReply(f"The sections about it have {len(text)} characters, and a model is shown {LONGEST_TEXT}.")
    tools = "\n".join(f"{q.name}: {q.label}{f' ({q.unit})' if q.unit else ''}" for q in offered)
    values = {"tools": Words(tools), "condition": Reference(condition), "text": Reference(text)}
    checker = _Checker(shown, lexicon)
    return checker.extraction(llm.ask("criteria", values, Reading, check=checker.check, max_tokens=2048))


def _without_instructions(text: str) -> str:
    for sentence in (sentence for line in text.split("\n\n") for sentence in sentences(line)):
        if INSTRUCTION.search(clean(sentence)):
            text = text.replace(sentence, "")
    return text


class _Checker:
    def __init__(self, excerpts: Sequence[Excerpt], lexicon: Lexicon) -> None:
        self.excerpts, self.lexicon = excerpts, lexicon
        self.text = "\n".join(excerpt.with_headings for excerpt in excerpts)
        self.glossary = Glossary(self.text, lambda phrase: lexicon.named(phrase) is not None)

    def check(self, reading: Reading) -> None:
        self.extraction(reading)

    def extraction(self, reading: Reading) -> Extraction:
        """Turn a reply into a reading. Raise Malformed, which is put to the model, if the text does not bear it out."""
        citations = [citation for quote in reading.quotes for citation in self._citations(quote)]
        try:
            rule = parse_rule(reading.rule) if reading.rule else None
            classes = [(grade.name, parse_rule(grade.rule)) for grade in reading.classes]
        except PlanError as error:
            raise Malformed(str(error)) from None
        rules = [*filter(None, [rule]), *(class_rule for _, class_rule in classes)]
        terms = [*(term for whole in rules for term in criteria(whole)), *map(_as_term, reading.evidence)]
        if terms and not citations:
            raise Malformed("it gives criteria, and no quote for them")
        self._check_numbers([*rules, *map(_as_term, reading.evidence)], " ".join(cited.quote for cited in citations))

        found = Extraction(
            rule=str(rule) if rule else None,
            rule_citations=citations if rule else [],
            classes=[PlanClass(name=name, rule=str(class_rule), citations=citations) for name, class_rule in classes],
            criteria=[_criterion(stated, citations) for stated in reading.evidence],
        )
        stated = {typed.name: typed for typed in reading.inputs}
        names: dict[str, str] = {}
        for name in dict.fromkeys(term.name for term in terms):
            uses = [term for term in terms if term.name == name]
            if name in self.lexicon.registry.inputs and isinstance(uses[0], Choice):
                continue
            if name not in stated:
                raise Malformed(f"{name} is not among its inputs")
            names[name] = self._add_input(stated[name], uses, citations, found, set(names.values()))
        return renamed(found, names)

    def _citations(self, quote: str) -> list[Citation]:
        """Find a quote in the text, or else each of its sentences: a model may join some that stand apart."""
        for excerpt in self.excerpts:
            if own_words := find_quote(quote, excerpt.with_headings):
                return [Citation(source=excerpt.source, quote=own_words)]
        if len(parts := list(sentences(quote))) > 1:
            return [citation for part in dict.fromkeys(parts) for citation in self._citations(part)]
        raise Malformed(f"the quote {quote[:80]!r} is not in the text")

    def _check_numbers(self, rules: Sequence[Rule], quoted: str) -> None:
        numbers, units = numbers_in(quoted), _units_in(clean(self.text))
        for term in (term for rule in rules for term in _with_subterms(rule)):
            stated = [*term.limit.ends] if isinstance(term, Comparison | Points) else []
            stated += [abs(points) for points in term.points if points != 1] if isinstance(term, Points) else []
            if absent := [number for number in stated if number not in numbers]:
                raise Malformed(f"{absent[0]:g} is not in its quotes")
            unit = term.unit if isinstance(term, Comparison) else None
            if unit and unit not in self.text and not any(convert(1, unit, other) == 1 for other in units):
                raise Malformed(f"the unit {unit} is not in the text")

    def _add_input(
        self, stated: StatedInput, uses: Sequence[Rule], citations: list[Citation], found: Extraction, taken: set[str]
    ) -> str:
        """Add an input under the model's name for it, and return the name that it has in the plan."""
        if len(kinds := {type(use) for use in uses}) > 1:
            raise Malformed(f"{stated.name} is used both as a number and as a fact")
        if not set(key_words(stated.wording)) <= set(key_words(self.text)) | {"duration", "age"}:
            raise Malformed(f"the wording {stated.wording!r} is not in the text")
        kind: Literal["number", "fact", "choice"] = (
            "number" if Comparison in kinds else "fact" if Fact in kinds else "choice"
        )
        unit = next((use.unit for use in uses if isinstance(use, Comparison) and use.unit), None)
        wordings = self.glossary.whole_wordings(stated.wording)
        named = self.lexicon.measure(wordings, unit) if kind == "number" else self.lexicon.sign(wordings)
        quantity = named or (self.lexicon.named(stated.tool) if stated.tool else None)
        if stated.tool and not quantity:
            raise Malformed(f"there is no tool named {stated.tool}")
        if quantity and (quantity.sign != (kind == "fact") or convert_limit(1, unit, quantity.unit) is None):
            raise Malformed(f"{quantity.name} gives {quantity.unit or 'no unit'}, which does not fit {stated.name}")
        if quantity and not named:
            reason = f"Only the model takes “{stated.wording}” for what the tools call {quantity.label}."
            found.unconfirmed.append(Remark(reason=reason, citations=citations[:1]))
        label = wordings[0][0].upper() + wordings[0][1:]
        found.inputs.append(
            TypedInput(
                name=stated.name,
                label=quantity.label if quantity else label,
                kind=kind,
                unit=quantity.unit if quantity else unit,
                aliases=list(dict.fromkeys([*wordings, *self.glossary.short_wordings(stated.wording)])),
            )
        )
        if not quantity and (stated.source, kind) in (("image", "fact"), ("formula", "number")):
            citation = next(
                (cited for cited in citations if stated.wording.lower() in cited.quote.lower()), citations[0]
            )
            definition = stated.wording if stated.source == "formula" else None
            found.requests.append(
                StepRequest(name=stated.name, label=wordings[0], definition=definition, citation=citation)
            )
        return quantity.name if quantity else free_name(stated.name, taken, self.lexicon)


def _as_term(stated: StatedEvidence) -> Comparison | Fact:
    if stated.test == "present" or stated.value is None:
        return Fact(stated.name)
    return Comparison(stated.name, Limit(op=stated.test, value=stated.value), stated.unit)


def _criterion(stated: StatedEvidence, citations: list[Citation]) -> Criterion:
    term = _as_term(stated)
    limit = term.limit if isinstance(term, Comparison) else None
    words = set(key_words(stated.name))
    fitting = [cited for cited in citations if limit is None or limit.value in numbers_in(cited.quote)] or citations
    citation = max(fitting, key=lambda cited: len(words & set(key_words(cited.quote))))
    return Criterion(
        quantity=stated.name, citation=citation, limit=limit, unit=stated.unit, verdict=stated.means, when=stated.when
    )


def _with_subterms(rule: Rule) -> Iterator[Rule]:
    yield rule
    for term in subterms(rule):
        yield from _with_subterms(term)


def _units_in(text: str) -> set[str]:
    """The units of the text's numbers, and those that stand alone in brackets, as in a table's header."""
    bounds = [found.bounds for found in find_comparisons(text)]
    units = [stated.unit for own in bounds for stated in (own, *own.restated)]
    units += [unit_at(text, bracket.end())[0] for bracket in re.finditer(r"[(,]", text)]
    return {unit for unit in units if unit and unit_key(unit)}
