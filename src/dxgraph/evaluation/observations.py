"""Stored findings as plain rows, and deciding them again under any plan without running a tool."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from dxgraph.core.decision import Decision, Judgement, decide, estimate_risk, judge, possible_readings, read_value
from dxgraph.core.limits import Interval
from dxgraph.core.plan import Plan
from dxgraph.core.result import Finding, Result
from dxgraph.tools.registry import load_registry


@dataclass(frozen=True, kw_only=True)
class Observation:
    """One labelled case. Its `values` are read against a plan's limits again; its other `findings` stand."""

    values: Mapping[str, float]
    label: bool
    patient: str
    findings: Sequence[Finding] = ()
    groups: Mapping[str, str] = field(default_factory=dict)
    stratum: str = ""


def observe(result: Result, *, label: bool = False, patient: str = "", stratum: str = "") -> Observation:
    """Take from a result what deciding needs. A bound, such as "<5", or an estimate is no value to fit."""
    findings = [
        finding.model_copy(update={"evidence": [], "citations": [], "details": {}}) for finding in result.findings
    ]
    values = {
        finding.name: finding.value
        for finding in findings
        if isinstance(finding.value, float)
        and not (finding.status == "not_assessed" or finding.bound or finding.estimate)
    }
    return Observation(
        values=values, findings=findings, groups=result.groups, label=label, patient=patient, stratum=stratum
    )


def read_statuses(plan: Plan, row: Observation) -> dict[str, str]:
    """Read a case's values against the plan's limits."""
    statuses: dict[str, str] = {finding.name: finding.status for finding in row.findings}
    indicators = {indicator.name: indicator for indicator in plan.indicators}
    errors = {finding.name: finding.error for finding in row.findings}
    for name, value in row.values.items():
        indicator = indicators.get(name) or indicators.get(shared_limits().get(name, ""))
        if indicator and (reading := read_value(indicator, value, row.groups)):
            error = errors.get(name)
            is_unsure = error and len(possible_readings(indicator, Interval.of(value, error=error), row.groups)) > 1
            statuses[name] = "uncertain" if is_unsure else reading
    return statuses


@cache
def shared_limits() -> dict[str, str]:
    """Map each quantity that is read against another's limits, as the fellow eye's ratio is, to that other."""
    return {name: quantity.read_as for name, quantity in load_registry().quantities.items() if quantity.read_as}


def weigh(plan: Plan, row: Observation) -> Decision:
    """Decide a case by the plan's weighted score alone."""
    return decide(plan.indicators, plan.threshold, read_statuses(plan, row))


def judge_again(plan: Plan, row: Observation, statuses: Mapping[str, str] | None = None) -> Judgement:
    """Decide a case by the whole plan, rule included. With `statuses`, only the findings named there count."""
    stored = {finding.name: finding for finding in row.findings}
    findings = [
        (stored.get(name) or Finding(name=name, status="measured")).model_copy(
            update={"status": status} | ({"value": row.values[name]} if name in row.values else {})
        )
        for name, status in (read_statuses(plan, row) if statuses is None else statuses).items()
    ]
    return judge(plan, findings, row.groups)


def answer_again(plan: Plan, row: Observation) -> bool | None:
    """Give the plan's yes or no for a case."""
    answer = judge_again(plan, row).answer if plan.rule else weigh(plan, row).answer
    return None if answer is None else bool(answer)


def risk_or_score(plan: Plan, row: Observation) -> float | None:
    """Give what a worklist would be sorted by. Where the rule overrules the score, its answer is the rank."""
    if plan.rule and (judgement := judge_again(plan, row)).overrules_score:
        return float(bool(judgement.answer))
    score = weigh(plan, row).score
    if not plan.risk:
        return score
    return estimate_risk(plan, row.values if score is None else {**row.values, "score": score})
