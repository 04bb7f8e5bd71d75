"""Reading each output against its limits: normal, uncertain or abnormal."""

from pathlib import Path

from langgraph.runtime import Runtime

from dxgraph.core.decision import possible_readings, read_value
from dxgraph.core.evidence import Notice
from dxgraph.core.limits import Reading
from dxgraph.core.plan import Indicator
from dxgraph.core.result import Finding
from dxgraph.graph.context import Context
from dxgraph.graph.orchestrator import why_absent, why_not_made
from dxgraph.graph.state import State
from dxgraph.tools.declarations import Quantity
from dxgraph.tools.registry import LABS, Registry

DECIMALS = 4


def summary(state: State, runtime: Runtime[Context]) -> State:
    """Give a finding for each indicator, each other value in the rule, and each quantity worked out on the way."""
    registry, plan = runtime.context.registry, state["plan"]
    declared = registry.inputs_of(plan)
    groups = {name: str(value) for name, value in state["inputs"].items() if name in declared and declared[name].group}
    for outcome in state["outcomes"].values():
        groups |= outcome.groups
    indicators = {indicator.name: indicator for indicator in plan.indicators}
    quantities = registry.quantities_of(plan)
    in_rule = {criterion.name for criterion in plan.criteria}
    for name, wanted in registry.typed_inputs_of(plan).items():
        if wanted.kind != "choice":
            citations = plan.rule_citations if name in in_rule else []
            bare = Indicator(name=name, label=wanted.about, unit=wanted.unit, citations=citations)
            twin = indicators.get(quantities[name].read_as or "") if name in quantities else None
            own = indicators.get(name) or (twin.model_copy(update={"name": name, "label": ""}) if twin else bare)
            indicators[name] = own.model_copy(update={"label": own.label or bare.label, "unit": bare.unit})
    findings = [_finding(indicators[name], quantities.get(name), state, groups, registry) for name in indicators]
    unused = _unused_inputs(state, registry)
    return {"findings": findings, "groups": groups, "warnings": unused, "intake_warnings": state["warnings"]}


def _finding(
    indicator: Indicator, quantity: Quantity | None, state: State, groups: dict[str, str], registry: Registry
) -> Finding:
    name = indicator.name
    candidates = indicator.limits_for(groups)
    cited = [citation for limits in candidates for citation in limits.citations] or indicator.citations
    finding = Finding(
        name=name,
        label=indicator.label,
        unit=indicator.unit,
        sign=bool(quantity and quantity.sign),
        status="not_assessed",
        citations=list(dict.fromkeys(cited)),
    )
    if reading_given := (state.get("readings") or {}).get(name):
        finding.status, finding.reason = reading_given, state["refused"][name]
        return finding
    outcome = state["outcomes"].get(name)
    if outcome is None:
        lacking: list[str] = []
        reason = state["refused"].get(name) or why_not_made(name, state, registry, lacking)
        finding.reason = reason or (why_absent(lacking, state, registry) if lacking else f"Not given: {name}.")
        return finding

    finding.evidence, finding.details, finding.reason = outcome.evidence, outcome.details, outcome.note
    finding.label, finding.status = outcome.label or finding.label, outcome.reading or "measured"
    finding.value, finding.bound, finding.estimate = outcome.value, outcome.bound, outcome.estimate
    finding.unit = outcome.unit or finding.unit
    is_sign = finding.sign or any(listed.name == name for listed in state["plan"].indicators)
    if isinstance(outcome.value, bool) and outcome.given and is_sign:
        finding.status = "abnormal" if outcome.value else "normal"
    if isinstance(outcome.value, float):
        # Rounded first, so that the value shown is the value judged.
        decimals = quantity.decimals if quantity else DECIMALS
        finding.value = outcome.value if outcome.given else round(outcome.value, decimals)
        finding.error = outcome.error and round(outcome.error, decimals)
        if reading := read_value(indicator, finding.value, groups):
            finding.limits = [limits.model_copy(update={"citations": []}) for limits in candidates]
            _read_interval(finding, reading, indicator, groups)
        elif indicator.variants and not outcome.reading:
            finding.reason = f"The guidelines give no limit for {', '.join(groups.values())}."
            finding.citations = []
    return finding


def _read_interval(finding: Finding, reading: Reading, indicator: Indicator, groups: dict[str, str]) -> None:
    """Set the status of a value that may be only a bound or an estimate, or have an error."""
    assert finding.interval
    possible = possible_readings(indicator, finding.interval, groups)
    unknown = sorted({key for variant in finding.limits for key in variant.when} - groups.keys())
    if finding.estimate:
        finding.status = "uncertain" if reading == "abnormal" else reading
    elif len(possible) == 1:
        finding.status = possible.pop() or reading
    elif finding.bound:
        finding.status = "not_assessed"
        finding.reason = f"{finding.shown_value} could lie on either side of the limit. {finding.reason or ''}".strip()
    else:
        finding.status = "uncertain"
        finding.reason = f"It lies within its measuring error of a limit. {finding.reason or ''}".strip()
    if unknown and reading == "uncertain" and not finding.reason:
        finding.reason = f"The limits depend on {' and '.join(unknown)}, which was not given."


def _unused_inputs(state: State, registry: Registry) -> list[Notice]:
    read = {name for entry in state["trace"].values() for name in entry.inputs} | state["refused"].keys() | {LABS.name}
    declared = registry.inputs_of(state["plan"])
    notices = []
    for name, value in state["inputs"].items():
        is_file = (declared.get(name) or registry.inputs[name]).is_file
        if name not in declared or (is_file and name not in read):
            shown = f"{name} ({Path(str(value)).name})" if is_file else name
            notices.append(Notice(code="unused_input", message=f"{shown} was given, but no step used it."))
    return notices
