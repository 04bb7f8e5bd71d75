"""Steps for what no tool gives: a question to the vision model, code for a ratio between regions, or a formula."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import create_model

from dxgraph.core.plan import Remark, Step
from dxgraph.core.rules import Comparison, criteria, parse_rule
from dxgraph.graph.planning.chaining import chain_steps, inputs_behind
from dxgraph.graph.planning.criteria import Extraction, StepRequest
from dxgraph.graph.planning.lexicon import Lexicon
from dxgraph.graph.planning.model.formula_writer import write_formula
from dxgraph.graph.planning.state import PlanningState
from dxgraph.llm.session import ModelSession, NoUsableReply, Reference, Words
from dxgraph.tools.coding.agent import write_measure
from dxgraph.tools.declarations import Input, Product
from dxgraph.tools.registry import Registry
from dxgraph.tools.vqa.questions import PICTURE

# A limit this many times beyond every value on the synthetic shapes is on another scale, such as per cent.
FARTHEST_LIMIT = 5
NOT_IN_A_PICTURE = {"volume", "volumes", "attenuation", "ct"}


class _Unmeasurable(Exception):
    pass


@dataclass(frozen=True)
class _Images:
    """What a new step can start from: single pictures, and the segmentations that are made from one."""

    pictures: list[Input]
    segmentations: list[tuple[Product, Input]]


def with_new_steps(state: PlanningState, llm: ModelSession, registry: Registry) -> Extraction:
    """Return the reading with a step for each request that can be met. The others stay typed inputs."""
    reading = state.extraction.model_copy(deep=True, update={"requests": []})
    images, text = _images(state, registry), " ".join(excerpt.with_headings for excerpt in state.excerpts)
    lexicon = Lexicon(registry, " ".join(state.names), text, state.own_quantities)
    for request in state.extraction.requests:
        if not any(typed.name == request.name for typed in reading.inputs):
            continue
        try:
            if not request.definition:
                step, doubt = _question(llm, request, images)
            elif product := _outlined(request.definition, images):
                step, doubt = _code(llm, request, reading, product)
            else:
                step, doubt = _formula(llm, request, reading, lexicon)
        except (_Unmeasurable, NoUsableReply) as failure:
            reason = f"No tool measures {request.label}, so it must be given. {failure}".strip()
            reading.unmeasured.append(Remark(reason=reason, citations=[request.citation]))
            continue
        reading.steps.append(step)
        if doubt:
            reading.unconfirmed.append(Remark(reason=f"{request.label}: {doubt}.", citations=[request.citation]))
    return reading


def _images(state: PlanningState, registry: Registry) -> _Images:
    found: dict[tuple[str, ...], tuple[Product, Input]] = {}
    for action in map(registry.action, chain_steps(state.own_quantities or registry.quantities, registry)):
        source = registry.inputs.get(action.takes[0]) if len(action.takes) == 1 else None
        if source and source.kind == "picture" and isinstance(action.gives, Product) and action.gives.structures:
            found.setdefault(tuple(action.gives.structures), (action.gives, source))  # one of a pair of organs
    pictures = [source for _, source in found.values()]
    if not state.own_quantities:  # a condition with no examination of its own uses those that its note names
        used = {name for typed in state.extraction.inputs for name in inputs_behind(typed.name, registry)}
        pictures = [picture for picture in pictures if picture.name in used] or [PICTURE]
    return _Images(pictures, list(found.values()))


def _question(llm: ModelSession, request: StepRequest, images: _Images) -> tuple[Step, str]:
    places: dict[str, tuple[str, dict[str, Any]]] = {picture.name: (picture.name, {}) for picture in images.pictures}
    described = [f"{picture.name}: {picture.about}" for picture in images.pictures]
    for product, picture in images.segmentations:
        if picture in images.pictures:
            structure = next(iter(product.structures))
            places[structure] = picture.name, {"region": product.name, "structure": structure}
            described.append(f"{structure}: A close-up of the {structure} in `{picture.name}`.")
    if not places:
        raise _Unmeasurable
    choice: Any = Literal[("none", *places)]
    sign = Reference(f"{request.label}, in: {request.citation.quote}")
    values = {"choices": Words("\n".join([*described, "none"])), "sign": sign}
    reply: Any = llm.ask("sign_source", values, create_model("Place", seen_in=(choice, ...)), max_tokens=24, repairs=1)
    if reply.seen_in == "none":
        raise _Unmeasurable
    subject, options = places[reply.seen_in]
    question = {"question": f"Does the image show {request.label}?"}
    step = Step(object=subject, tool="vqa", action="ask", output=request.name, options=question | options)
    return step, f"a model judged that a vision model can see this in `{subject}`"


def _outlined(definition: str, images: _Images) -> Product | None:
    """Return the segmentation of a picture that holds a structure of the definition."""
    words = set(re.findall(r"[a-z]+", definition.casefold()))
    fitting = (product for product, _ in images.segmentations if words & product.structures.keys())
    return None if words & NOT_IN_A_PICTURE else next(fitting, None)


def _formula(llm: ModelSession, request: StepRequest, reading: Extraction, lexicon: Lexicon) -> tuple[Step, str]:
    cited = [request.citation, *reading.rule_citations, *(stated.citation for stated in reading.criteria)]
    cited += [citation for grade in reading.classes for citation in grade.citations]
    text = " ".join(dict.fromkeys(citation.quote for citation in cited))
    formula = write_formula(llm, request.label, text, _first_comparison(request.name, reading).unit, lexicon)
    if formula is None:
        raise _Unmeasurable
    options: dict[str, Any] = {"formula": str(formula), "of": formula.names}
    step = Step(object=formula.names[0], tool="coding", action="calculate", output=request.name, options=options)
    return step, f"a model read it as {formula}"


def _code(llm: ModelSession, request: StepRequest, reading: Extraction, product: Product) -> tuple[Step, str]:
    assert request.definition
    comparison = _first_comparison(request.name, reading)
    if comparison.unit:
        raise _Unmeasurable(f"Generated code gives plain ratios only, and this limit is in {comparison.unit}.")
    written = write_measure(llm, request.definition, list(product.structures))
    if abs(comparison.limit.value) > FARTHEST_LIMIT * max(map(abs, written.values)):
        raise _Unmeasurable(f"The model's code gives values near {written.values[0]:.2g}, far from {comparison.limit}.")
    step = Step(
        object=product.name, tool="coding", action="compute", output=request.name, options={"code": written.code}
    )
    return step, "" if written.proven else "its code was checked only against the model's own worked answer"


def _first_comparison(name: str, reading: Extraction) -> Comparison:
    rules = [parse_rule(text) for text in (reading.rule, *(grade.rule for grade in reading.classes)) if text]
    in_rules = (term for rule in rules for term in criteria(rule) if isinstance(term, Comparison))
    listed = (Comparison(stated.quantity, stated.limit, stated.unit) for stated in reading.criteria if stated.limit)
    return next(comparison for comparison in (*in_rules, *listed) if comparison.name == name)
