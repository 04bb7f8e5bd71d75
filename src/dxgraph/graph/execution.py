"""Running one step, and checking what it gives."""

import hashlib
import logging
import math
from typing import Any

from langgraph.runtime import Runtime

from dxgraph.core.errors import InputError, SetupError
from dxgraph.core.evidence import Notice
from dxgraph.core.plan import Step
from dxgraph.core.review import Review
from dxgraph.graph.context import Context
from dxgraph.graph.intake import READERS, load_input
from dxgraph.graph.orchestrator import is_present
from dxgraph.graph.reflection import reflect
from dxgraph.graph.state import Asides, State, StepTask
from dxgraph.graph.trace import traced
from dxgraph.llm.session import NoUsableReply
from dxgraph.tools.declarations import Outcome, Quantity, Unusable

logger = logging.getLogger(__name__)


def tools(state: StepTask, runtime: Runtime[Context]) -> State:
    """Run one step of the plan."""
    record = state.get("review")
    return run_step(state["index"], state, runtime.context, record.answer if record else None)


def run_step(index: int, state: State, context: Context, review: Review | None = None) -> State:
    """Run a step. A failed check or a crash leaves the output absent, with the reason. It never becomes a value."""
    step, outcomes = state["plan"].steps[index], {}
    objects = _objects(step, state, context)
    given = [name for name, value in objects.items() if value is not None]
    with traced(step.object, step.tool, step.action, step.output, given) as entry:
        if review:
            context, entry.details = beside_the_first_version(context, review), {"after_review": True}
        try:
            # A reviewer's outline is not put to a model for approval.
            if context.tools.settings.reflect and not (review and review.masks.keys() & given):
                outcome = _call_and_review(step, objects, state, context)
            else:
                outcome = _call(step, objects, context)
            outcomes[step.output], asides = outcome, Asides(warnings=outcome.warnings, figures=outcome.figures)
        except Unusable as unusable:
            entry.status, entry.reason = "unusable", unusable.reason
            warnings = [] if unusable.quiet else [Notice(code=unusable.code, message=unusable.reason)]
            asides = Asides(warnings=warnings, figures=unusable.figures)
        except NoUsableReply as failure:
            entry.status, entry.reason = "unusable", str(failure)
            asides = Asides(warnings=[Notice(code="no_usable_reply", message=f"{step.output}: {failure}")])
        except (InputError, SetupError, OSError):
            raise  # the user's file, the set-up or the disk: the case fails
        except Exception as error:
            logger.debug("%s.%s crashed", step.tool, step.action, exc_info=True)
            entry.status, entry.reason = "error", f"{step.tool}.{step.action} failed: {type(error).__name__}: {error}"
            asides = Asides(warnings=[Notice(code="tool_error", message=entry.reason)])
    return {"outcomes": outcomes, "asides": {index: asides}, "trace": {index: entry}}


def beside_the_first_version(context: Context, review: Review) -> Context:
    """Return a context that writes to a folder of this review's own, so that the machine's masks stay."""
    digest = hashlib.sha256(review.model_dump_json().encode()).hexdigest()
    return Context(context.tools.within(f"reviewed-{digest[:8]}"), context.registry)


def _objects(step: Step, state: State, context: Context) -> dict[str, Any]:
    registry, objects = context.registry, {}
    for name in registry.reads(step):
        wanted = registry.inputs.get(name)
        # An optional scan only lends its grid to a user's mask, so what it shows does not matter.
        lends_grid = wanted and wanted.kind in READERS and name in registry.action(step).optional
        if wanted and (is_present(name, state, registry) or (lends_grid and name in state["inputs"])):
            objects[name] = load_input(state, wanted, context.tools.store)
        else:
            objects[name] = None if wanted else state["outcomes"].get(name)
    return objects


def _call_and_review(step: Step, objects: dict[str, Any], state: State, context: Context) -> Outcome:
    registry, store = context.registry, context.tools.store
    given = (registry.inputs[name] for name in state["inputs"] if name not in state["refused"])
    pictures = {wanted.name: load_input(state, wanted, store) for wanted in given if wanted.kind == "picture"}
    gives = registry.action(step).gives
    label = gives.label if gives else step.output.replace("_", " ").capitalize()
    return reflect(context.tools, label, objects, pictures, lambda objects: _call(step, objects, context))


def _call(step: Step, objects: dict[str, Any], context: Context) -> Outcome:
    action = context.registry.action(step)
    arguments = {name: objects[name] for name in action.reads}
    if action.gives is None:
        arguments["subject"] = objects[step.object]
    options: dict[str, Any] = dict(step.options)
    for option in options.keys() & action.refers:
        named = options[option]
        options[option] = {name: objects[name] for name in named} if isinstance(named, list) else objects[str(named)]
    outcome = action.function(context.tools, **arguments, **options)
    if outcome.value is not None and not math.isfinite(outcome.value):
        raise Unusable("implausible_value", f"{step.output} came out as {outcome.value}.")
    if isinstance(action.gives, Quantity) and action.gives.plausible and outcome.value is not None:
        low, high = action.gives.plausible
        if not low <= outcome.value <= high:
            shown = f"{outcome.value:.4g} {action.gives.unit or ''}".strip()
            reason = f"{action.gives.label} came out as {shown}, outside the possible {low:g} to {high:g}."
            raise Unusable("implausible_value", reason)
    # A finding points to everything that it was worked out from.
    inherited = [item for source in objects.values() if isinstance(source, Outcome) for item in source.evidence]
    evidence = {item.model_dump_json(): item for item in (*outcome.evidence, *inherited)}
    return outcome.model_copy(update={"evidence": list(evidence.values())})
