"""The stages that look at the image: localising and verifying, or running a condition's plan."""

import json
from dataclasses import asdict
from pathlib import Path

from langgraph.runtime import Runtime

from dxgraph.core.case import Case
from dxgraph.core.settings import Settings
from dxgraph.graph.context import Context
from dxgraph.graph.diagnosis import FLOW
from dxgraph.graph.trace import traced
from dxgraph.spatial.answers import Verifier
from dxgraph.spatial.evidence import asked_about, figures_of, findings_of, warnings_of
from dxgraph.spatial.intake import open_image
from dxgraph.spatial.questions.query import label_of
from dxgraph.spatial.state import Request, State, Stop, Verdict
from dxgraph.tools.context import ToolContext
from dxgraph.tools.ct.localisers import check_classes, choose_localiser, locate_once
from dxgraph.tools.ct.measurements import Measurer
from dxgraph.tools.declarations import Unusable


def localise(state: State, runtime: Runtime[Context]) -> State:
    query, request = state["query"], state["request"]
    assert query
    with traced(
        "image", "mask" if request.mask else runtime.context.tools.settings.localiser, "localise", "centres"
    ) as entry:
        try:
            verifier, reused = _verifier(runtime.context.tools, request)
            check_classes(verifier.located, verifier.localiser.standings(), query.names)
        except Unusable as fault:
            entry.status, entry.reason, entry.details = "unusable", fault.reason, {"code": fault.code}
            return {"stop": Stop(code=fault.code, reason=fault.reason), "trace": [entry]}
        regions = ((name, verifier.located.region(name)) for name in asked_about(verifier, query))
        centres = {name: region and region.centre[:0:-1].round(2).tolist() for name, region in regions}
        entry.details = {"centres": centres, "sides_known": verifier.located.sides_known, "reused": reused}  # type: ignore[dict-item]
    return {"trace": [entry]}


def verify(state: State, runtime: Runtime[Context]) -> State:
    ctx, query = runtime.context.tools, state["query"]
    assert query
    verifier, _ = _verifier(ctx, state["request"])
    with traced("centres", "geometry", "verify", "answer") as entry:
        answer = verifier.answer(query)
        compared = [
            {
                name: round(float(value), 2) if isinstance(value, float) else value
                for name, value in asdict(comparison).items()
            }
            for comparison in answer.comparisons
        ]
        entry.details = {"comparisons": compared, "answer": answer.value}  # type: ignore[dict-item]
        if answer.value is None:
            entry.status, entry.reason, entry.details["code"] = "unusable", answer.fact, answer.code
    update: State = {
        "trace": [entry],
        "findings": findings_of(ctx, verifier, query, answer),
        "figures": figures_of(ctx, verifier, query, answer) if ctx.draw else [],
        "warnings": warnings_of(verifier, query),
    }
    if answer.value is None:
        verdict = Verdict(answer=None, verdict="Inconclusive", rationale=[answer.fact, *answer.workings])
        return update | {"stop": Stop(code=answer.code, reason=answer.fact), "verdict": verdict}
    if isinstance(answer.value, bool):
        words = ("True", "False") if query.negated else ("Yes", "No")
        headline = f"{words[not answer.value]}: {answer.fact}"
    elif query.which and isinstance(answer.value, str):
        headline = f"The {label_of(answer.value)}: {answer.fact}"
    else:
        headline = answer.fact[0].upper() + answer.fact[1:]
    return update | {"verdict": Verdict(answer=answer.value, verdict=headline, rationale=answer.workings)}


def diagnose(state: State, runtime: Runtime[Context]) -> State:
    """Answer a question about a condition by running that condition's plan on the image."""
    ctx, query, request = runtime.context.tools, state["query"], state["request"]
    assert query and query.condition
    inputs = request.model_dump(include={"mask", "spacing_mm"}, exclude_none=True)
    inputs |= {"labels": json.dumps(request.labels)} if request.labels else {}
    if study := open_image(ctx, request).study:  # so that the plan does not read the file again
        ctx.store.remember(("scan", request.image), lambda: study.scan)
    case = Case(id=state["case"].id, files=[request.image], inputs=inputs)
    settings = Settings(**{name: getattr(ctx.settings, name) for name in ("weights", "threads", "offline")})
    context = Context(ToolContext(settings, ctx.store, ctx.draw), runtime.context.registry)
    result = FLOW.outcome(FLOW.graph.invoke({"case": case, "condition": query.condition}, context=context))
    update: State = {
        "findings": result.findings,
        "figures": result.figures,
        "trace": result.trace,
        "warnings": result.warnings,
    }
    if not isinstance(result.answer, bool):
        verdict = Verdict(answer=None, verdict="Inconclusive", rationale=result.rationale, decider="plan")
        reason = result.rationale[0] if result.rationale else result.verdict
        return update | {"verdict": verdict, "stop": Stop(code="not_decided", reason=reason)}
    answer = result.answer != query.negated
    headline = f"{'Yes' if answer else 'No'}. {result.verdict}"
    return update | {"verdict": Verdict(answer=answer, verdict=headline, rationale=result.rationale, decider="plan")}


def _verifier(ctx: ToolContext, request: Request) -> tuple[Verifier, bool]:
    """Return the case's verifier, and whether an earlier question had already localised the structures."""

    def prepare() -> tuple[Verifier, bool]:
        study = open_image(ctx, request).study
        assert study
        localiser = choose_localiser(ctx, Path(request.mask) if request.mask else None, request.labels)
        located, reused = locate_once(localiser, study)
        return Verifier(localiser, Measurer.of(study, located)), reused

    return ctx.store.remember(("located", request.model_dump_json()), prepare)
