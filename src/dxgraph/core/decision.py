"""Deciding a case: the mixture-of-experts score, and the rule that it may be a term of.

All of it is pure, so that calibration and ablation can rerun it on stored findings.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from dxgraph.core.checklist import checklist
from dxgraph.core.errors import PlanError
from dxgraph.core.evidence import Check
from dxgraph.core.limits import Interval, Reading, read_against
from dxgraph.core.plan import Indicator, Plan, RiskModel
from dxgraph.core.result import Finding
from dxgraph.core.rule_logic import Values, classify, distinct_numbers, evaluate
from dxgraph.core.rules import WEIGHTED_SCORE, And, Comparison, Criterion, Fact, Rule, map_criteria, parse_rule
from dxgraph.core.units import convert_limit

VOTES = {"abnormal": 1.0, "uncertain": 0.5, "normal": 0.0}
# Three weights of 1/3 must still reach a threshold of 1.
ROUNDING = 9
SEXES = ("male", "female")  # all that limits are given for


@dataclass(frozen=True)
class Decision:
    """`answer` is None when the evidence allows no verdict. `weights` sum to 1 and give `score`."""

    answer: bool | None
    score: float | None = None
    weights: dict[str, float] = field(default_factory=dict)
    missing: tuple[str, ...] = ()
    decided_alone: tuple[str, ...] = ()


@dataclass(frozen=True)
class Judgement:
    """What a plan says of one case. A plan that only grades answers with the class's name."""

    answer: bool | str | None
    category: str | None
    missing: tuple[str, ...]  # what the answer, or else the class, still depends on
    weighted: Decision | None  # if the plan uses the weighted score
    checklist: list[Check]
    classes: list[Check]

    @property
    def is_by_rule(self) -> bool:
        """Whether the rule gives the answer, whatever the weighted score says."""
        return self.answer is not None and (self.weighted is None or self.overrules_score)

    @property
    def overrules_score(self) -> bool:
        return self.weighted is not None and self.answer is not None and self.answer != self.weighted.answer


def judge(plan: Plan, findings: Sequence[Finding], groups: Mapping[str, str]) -> Judgement:
    """Apply a plan's rule and classes to a case's findings. `groups` holds its choices, such as the sex."""
    statuses = {finding.name: finding.status for finding in findings}
    weighted = _decide_within_errors(plan, findings, groups) if plan.is_weighted else None
    values = _values(plan, findings, groups, weighted)
    units = {finding.name: finding.unit for finding in findings}
    rule = plan.verdict_rule and _for_patient(plan.verdict_rule, plan, values, units)
    class_rules = [_for_patient(class_rule, plan, values, units) for class_rule in plan.class_rules]

    truth = evaluate(rule, values) if rule else None
    place, open_class = classify(class_rules, values)
    category = None if place is None else plan.classes[place].name
    missing = truth.missing if truth and truth.holds is None else open_class
    if weighted and WEIGHTED_SCORE in missing:
        unseen = weighted.missing or [
            indicator.name
            for indicator in plan.indicators
            if statuses.get(indicator.name) not in VOTES and not indicator.supportive
        ]
        missing = tuple(dict.fromkeys(name for name in (*unseen, *missing) if name != WEIGHTED_SCORE))

    indicators = {indicator.name for indicator in plan.indicators} | {found.name for found in findings if found.limits}
    labels = {finding.name: finding.label for finding in findings}
    shown = {**groups, **{finding.name: finding.shown_value for finding in findings if finding.shown_value}}
    shown |= {finding.name: f"{shown[finding.name]}, assumed" for finding in findings if finding.details.get("assumed")}
    if weighted and weighted.score is not None:
        shown[WEIGHTED_SCORE] = f"{weighted.score:.2f}, against {plan.threshold:g}"
    checks = [checklist(rule, values, labels, shown, indicators)] if rule and rule != Fact(WEIGHTED_SCORE) else []
    classes = []
    for number, (grade, class_rule) in enumerate(zip(plan.classes, class_rules, strict=True)):
        check = checklist(class_rule, values, labels, shown, indicators)
        met = True if number == place else False if place is not None or check.met is False else None
        classes.append(Check(text=grade.name, met=met, parts=check.parts if isinstance(class_rule, And) else [check]))
    return Judgement(truth.holds if truth else category, category, missing, weighted, checks, classes)


def _decide_within_errors(plan: Plan, findings: Sequence[Finding], groups: Mapping[str, str]) -> Decision:
    """Take the weighted decision, but give no answer that hangs on a value within its error of a limit."""
    statuses: dict[str, str] = {finding.name: finding.status for finding in findings}
    decision = decide(plan.indicators, plan.threshold, statuses)
    indicators = {indicator.name: indicator for indicator in plan.indicators}
    as_measured = {
        found.name: read_value(indicators[found.name], found.value, groups)
        for found in findings
        if found.name in indicators and found.status == "uncertain" and found.error and isinstance(found.value, float)
    }
    if decision.answer:
        otherwise = dict.fromkeys(as_measured, "normal")
    else:
        otherwise = {name: "abnormal" for name, reading in as_measured.items() if reading == "abnormal"}
    if (
        decision.answer is None
        or decide(plan.indicators, plan.threshold, statuses | otherwise).answer == decision.answer
    ):
        return decision
    return replace(decision, answer=None, missing=tuple(otherwise))


def _values(plan: Plan, findings: Sequence[Finding], groups: Mapping[str, str], weighted: Decision | None) -> Values:
    facts = {finding.name: finding.value for finding in findings if isinstance(finding.value, bool)}
    for finding in findings:
        if finding.status in ("normal", "abnormal"):
            facts[finding.name] = finding.status == "abnormal"
        elif finding.status == "uncertain":
            facts.pop(finding.name, None)
    if weighted and weighted.answer is not None:
        facts[WEIGHTED_SCORE] = weighted.answer
    numbers = {finding.name: interval for finding in findings if (interval := finding.interval)}
    return Values(
        facts, numbers, groups, {"sex": SEXES} | {typed.name: typed.choices for typed in plan.inputs if typed.choices}
    )


def _for_patient(rule: Rule, plan: Plan, values: Values, units: Mapping[str, str | None]) -> Rule:
    """The rule in this patient's units, with a stand-in for each fact that has one and was not given."""
    inputs = {typed.name: typed for typed in plan.inputs}

    def with_stand_in(criterion: Criterion) -> Rule:
        typed = inputs.get(criterion.name)
        return parse_rule(typed.otherwise) if typed and typed.otherwise and not values.has(criterion) else criterion

    def restated(criterion: Criterion) -> Rule:
        typed, unit = inputs.get(criterion.name), units.get(criterion.name)
        if not (isinstance(criterion, Comparison) and typed and unit and unit in typed.restated):
            return in_units(criterion, units)
        own = in_units(criterion, {typed.name: typed.unit})
        assert isinstance(own, Comparison)
        return Comparison(typed.name, own.limit.mapped(dict(typed.restated[unit]).__getitem__), unit)

    return map_criteria(map_criteria(rule, with_stand_in), restated)


def in_units(rule: Rule, units: Mapping[str, str | None]) -> Rule:
    """Return the rule with each limit in its quantity's unit; raise PlanError if one does not convert."""

    def converted(criterion: Criterion) -> Rule:
        if not isinstance(criterion, Comparison) or criterion.name not in units:
            return criterion
        unit = units[criterion.name]

        def convert_end(end: float) -> float:
            if (number := convert_limit(end, criterion.unit, unit)) is None:
                raise PlanError(f"unit mismatch: the rule says {criterion}, but the value has {unit or 'no unit'}")
            return number

        return replace(criterion, limit=criterion.limit.mapped(convert_end), unit=unit)

    return map_criteria(rule, converted)


def read_value(indicator: Indicator, value: float, groups: Mapping[str, str]) -> Reading | None:
    """None when no limit applies. `uncertain` when the groups that the patient might be in disagree."""
    readings = {read_against(value, limits.normal, limits.abnormal) for limits in indicator.limits_for(groups)} - {None}
    return "uncertain" if len(readings) > 1 else next(iter(readings), None)


def possible_readings(indicator: Indicator, interval: Interval, groups: Mapping[str, str]) -> set[Reading | None]:
    """Return every reading that a value within the interval could have."""
    limits = [limit for found in indicator.limits_for(groups) for limit in (found.normal, found.abnormal) if limit]
    return {read_value(indicator, number, groups) for number in distinct_numbers(limits, interval)}


def decide(indicators: Sequence[Indicator], threshold: float, statuses: Mapping[str, str]) -> Decision:
    """s = Σ wᵢxᵢ over the indicators assessed, positive when s ≥ θ, subject to the indicators' marks."""
    assessed = [indicator for indicator in indicators if statuses.get(indicator.name) in VOTES]
    votes = {indicator.name: VOTES[statuses[indicator.name]] for indicator in assessed}
    missing = tuple(indicator.name for indicator in indicators if indicator.required and indicator.name not in votes)

    def weigh(counted: Sequence[Indicator]) -> tuple[float, dict[str, float]]:
        total = sum(indicator.weight for indicator in counted)
        weights = {indicator.name: indicator.weight / total if total else 1 / len(counted) for indicator in counted}
        return round(sum(weight * votes[name] for name, weight in weights.items()), ROUNDING), weights

    main = [indicator for indicator in assessed if indicator.weight and not indicator.supportive]
    counted = list(main)
    # Beside findings that are all normal there is nothing to support.
    supportive = [indicator for indicator in assessed if indicator.supportive and weigh(main)[0] > 0]
    for indicator in sorted(supportive, key=lambda indicator: -votes[indicator.name]):
        if weigh([*counted, indicator])[0] > weigh(counted)[0]:
            counted.append(indicator)
    score, weights = weigh(counted)
    is_reached = bool(counted) and score >= threshold
    # Whatever the sum: else a second abnormal finding, by lifting the sum to θ, would lower the score from 1.
    if alone := [indicator for indicator in assessed if indicator.sufficient and votes[indicator.name] == 1]:
        return Decision(
            True, *weigh(alone), missing, () if is_reached else tuple(indicator.name for indicator in alone)
        )
    if is_reached:
        return Decision(True, score, weights, missing)
    if not counted:
        return Decision(None, missing=missing)
    return Decision(None if missing else False, score, weights, missing)


def risk_input(model: RiskModel, name: str, value: float) -> float:
    if name not in model.logit:
        return value
    probability = min(max(value, 1e-4), 1 - 1e-4)
    return math.log(probability / (1 - probability))


def estimate_risk(plan: Plan, values: Mapping[str, float]) -> float | None:
    """From the first of the plan's risk models whose values were all measured."""
    for model in plan.risk:
        if model.coefficients.keys() <= values.keys():
            terms = (weight * risk_input(model, name, values[name]) for name, weight in model.coefficients.items())
            return 1 / (1 + math.exp(-min(max(model.intercept + sum(terms), -30), 30)))
    return None
