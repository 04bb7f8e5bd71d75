"""Calibrating a plan on plain rows: limits, then weights and θ, then risk, all inside the cross-validation."""

import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from dxgraph.core.errors import InputError
from dxgraph.core.plan import Calibration, Indicator, Plan, Variant
from dxgraph.evaluation import metrics
from dxgraph.evaluation.calibration.limits import LimitFit, axis_of, fit_limits
from dxgraph.evaluation.calibration.logistic import MIN_PER_CLASS, balanced_weights, has_enough, labels_of
from dxgraph.evaluation.calibration.risk import fit_risk
from dxgraph.evaluation.calibration.weights import fit_threshold, fit_weights, keep_decisive
from dxgraph.evaluation.observations import Observation, answer_again, risk_or_score

FOLDS, MOST_FOLDS = 5, 20
LEANS = np.arange(1, 31) * 0.2  # log-odds tried in turn, until a target sensitivity is met


@dataclass(frozen=True, kw_only=True)
class FitOptions:
    """`probabilities` enter as log-odds. `decisive` indicators, when all abnormal, outvote the others measured."""

    probabilities: Collection[str] = ()
    decisive: Collection[str] = ()
    sensitivity: float | None = None
    prevalence: float | None = None  # that `risk` is to assume, in place of the cohort's


def calibrate_plan(plan: Plan, rows: Sequence[Observation], options: FitOptions, folds: int = FOLDS) -> Plan:
    """Fit a plan's weighted score, keeping its rule. The new plan's `calibration` has the held-out figures."""
    require_weighted_score(plan)
    if options.sensitivity is not None and not 0 < options.sensitivity <= 1:
        raise InputError(f"The target sensitivity must be above 0 and at most 1, not {options.sensitivity:g}.")
    if options.prevalence is not None and not 0 < options.prevalence < 1:
        raise InputError(f"The prevalence must lie between 0 and 1, such as 0.02, not {options.prevalence:g}.")
    if unknown := sorted(set(options.decisive) - {indicator.name for indicator in plan.indicators}):
        raise InputError(f"The plan has no indicator named {', '.join(unknown)}.")
    positives, stratified = int(labels_of(rows).sum()), len({row.stratum for row in rows}) > 1
    if not has_enough(rows):
        raise InputError(
            f"Calibration needs {MIN_PER_CLASS} labelled cases of each class"
            f"{', in groups that hold both' if stratified else ''}; "
            f"there are {positives} positive and {len(rows) - positives} negative."
        )
    if not 2 <= folds <= min(len({row.patient for row in rows}), MOST_FOLDS):
        raise InputError(
            f"Cannot split {len({row.patient for row in rows})} patients into {folds} folds (2 to {MOST_FOLDS})."
        )
    fitted, kept = _fit(plan, rows, options)
    method = f"Logistic fits with the classes balanced{' in each group' if stratified else ''}"
    method += f", to a sensitivity of {options.sensitivity:g}" if options.sensitivity else ""
    method += ", keeping the rule" if plan.rule else ""
    earlier = [f"earlier: {change}" for change in plan.calibration.changes] if plan.calibration else []
    record = Calibration(
        method=f"{method}; {folds}-fold cross-validation by patient.",
        cases=len(rows),
        positives=positives,
        prevalence=options.prevalence,
        changes=[*earlier, *_changes(plan, fitted, kept)],
        cross_validated=_cross_validate(plan, rows, options, folds),
    )
    reason = plan.threshold_reason if fitted.threshold == plan.threshold else None
    return fitted.model_copy(update={"calibration": record, "threshold_reason": reason})


def require_weighted_score(plan: Plan) -> None:
    """Raise InputError for a plan that has nothing to fit."""
    if not plan.is_weighted:
        raise InputError(
            f"The plan for {plan.condition} decides by the guideline's rule alone, so it has no weighted score to "
            "calibrate. To try other limits, edit a copy of the plan and score it with `dxgraph ablate --plan`."
        )


def sensitivity_of(plan: Plan, rows: Sequence[Observation]) -> float:
    """Measure sensitivity among the positive cases that get a verdict: no limit can help the others."""
    answers = [answer for row in rows if row.label and (answer := answer_again(plan, row)) is not None]
    return sum(answers) / len(answers) if answers else 0.0


def _fit(plan: Plan, rows: Sequence[Observation], options: FitOptions) -> tuple[Plan, dict[str, str]]:
    """The fitted plan, and why each of the other indicators was left alone."""
    axes = {
        indicator.name: axis
        for indicator in plan.indicators
        if (axis := axis_of(indicator, indicator.name in options.probabilities))
    }
    tried = {
        indicator.name: fit_limits(indicator, axes[indicator.name], rows)
        for indicator in plan.indicators
        if indicator.name in axes
    }
    fits = {name: fit for name, fit in tried.items() if isinstance(fit, LimitFit)}
    kept = {name: why for name, why in tried.items() if isinstance(why, str)}

    def with_limits(current: Plan, lean: float) -> Plan:
        indicators = [
            fits[indicator.name].apply(indicator, lean).model_copy(update={"weight": now.weight, "reason": now.reason})
            if indicator.name in fits
            else now
            for indicator, now in zip(plan.indicators, current.indicators, strict=True)
        ]
        return current.model_copy(update={"indicators": indicators})

    fitted = fit_weights(with_limits(plan, 0.0), rows, unfit=kept)
    fitted = fit_threshold(fitted, rows)
    if options.probabilities:  # a case may lack them, as a mask without its photograph does
        required = [indicator.name for indicator in plan.indicators if indicator.required]
        fitted = keep_decisive(fitted, required, rows, without=options.probabilities)
    fitted = keep_decisive(fitted, options.decisive, rows)
    if options.sensitivity and sensitivity_of(fitted, rows) < options.sensitivity:
        leaning = [with_limits(fitted, lean) for lean in LEANS] if fits else [fitted]
        thresholds = np.arange(fitted.threshold, 0.04, -0.05)
        lowered = [leaning[-1].model_copy(update={"threshold": round(float(value), 2)}) for value in thresholds]
        enough = (option for option in [*leaning, *lowered] if sensitivity_of(option, rows) >= options.sensitivity)
        fitted = next(enough, fitted)
    return fitted.model_copy(
        update={"risk": fit_risk(fitted, {name: axes[name] for name in fits}, rows, options.prevalence)}
    ), kept


def _cross_validate(plan: Plan, rows: Sequence[Observation], options: FitOptions, folds: int) -> dict[str, float]:
    """Strict figures of the held-out cases, beside those of the plan as it was."""
    classes = np.unique([f"{row.label} {row.stratum}" for row in rows], return_inverse=True)[1]
    if np.bincount(classes).max() < folds:  # strata too small to spread over the folds
        classes = np.zeros_like(classes)
    splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=0)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # a rare stratum need not be in every fold
        splits = list(splitter.split(classes, classes, [row.patient for row in rows]))
    plans = [plan] * len(rows)
    for train, test in splits:
        seen = [rows[index] for index in train]
        if not has_enough(seen):  # nothing would be fitted, and the figures would be those of the starting plan
            raise InputError(
                f"Too few cases to cross-validate: with one of {folds} folds held out, a class has under "
                f"{MIN_PER_CLASS}. Add cases, or use more --folds."
            )
        fitted, _ = _fit(plan, seen, options)
        for index in test:
            plans[index] = fitted

    figures = {}
    strata = sorted({row.stratum for row in rows})
    # Balanced like the fit, or a stratum that is mostly positive would flatter the pooled figures.
    views = {"": balanced_weights(rows)}
    if len(strata) > 1:
        views |= {f" [{name}]": np.array([row.stratum == name for row in rows], dtype=float) for name in strata}
    for prefix, used in (("", plans), ("before_", [plan] * len(rows))):
        answers = np.array(list(map(answer_again, used, rows)), dtype=float)
        ranks = np.array(list(map(risk_or_score, used, rows)), dtype=float)
        measured = metrics.binary(labels_of(rows), answers, ranks, np.array(list(views.values())))
        for index, suffix in enumerate(views):
            for name in ("macc", "auc", "sensitivity", "specificity"):
                if f"strict_{name}" in measured and not np.isnan(value := measured[f"strict_{name}"][index]):
                    figures[f"{prefix}{name}{suffix}"] = round(float(value), 3)
    return figures


def _changes(before: Plan, after: Plan, kept: dict[str, str]) -> Iterator[str]:
    def limits(holder: Indicator | Variant) -> str:
        named = (("normal", holder.normal), ("abnormal", holder.abnormal))
        return ", ".join(f"{name} {limit}" for name, limit in named if limit)

    for old, new in zip(before.indicators, after.indicators, strict=True):
        if limits(old) != limits(new):
            yield f"{old.name}: {limits(new)} (was {limits(old)})"
        for was, now in zip(old.variants, new.variants, strict=True):
            if was != now:
                yield f"{old.name} for {', '.join(was.when.values())}: {limits(now)} (was {limits(was)})"
        if old.weight != new.weight:
            yield f"{old.name}: weight {new.weight:g} (was {old.weight:g})"
        if old.name in kept:
            yield f"{old.name}: limits unchanged ({kept[old.name]})"
    if before.threshold != after.threshold:
        yield f"threshold: {after.threshold:g} (was {before.threshold:g})"
    if after.risk:
        yield f"risk: from {', '.join(after.risk[0].coefficients)}"
