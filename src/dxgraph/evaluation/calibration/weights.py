"""Fitting the decider: each indicator's weight, and the threshold θ."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from dxgraph.core.decision import VOTES
from dxgraph.core.plan import Plan
from dxgraph.evaluation.calibration.logistic import balanced_weights, fit_log_odds, has_enough, has_signal
from dxgraph.evaluation.observations import Observation, read_statuses, weigh

RIDGE = 3.0
GUIDELINE_CASES = 30  # the guideline's weights and threshold count for this many cases
THRESHOLD_RANGE = (0.2, 0.8)


def cohort_share(rows: Sequence[Observation]) -> float:
    """Say how far to move from the guideline towards the cohort."""
    cases = float(balanced_weights(rows).sum())
    return cases / (cases + GUIDELINE_CASES)


def fit_weights(plan: Plan, rows: Sequence[Observation], unfit: Collection[str]) -> Plan:
    """Share out, among the indicators with a signal, the weight that the guideline gave them."""
    statuses = [read_statuses(plan, row) for row in rows]
    votes, before = {}, {}
    for indicator in plan.indicators:
        if indicator.supportive or not indicator.weight or indicator.name in unfit:
            continue
        cast = np.array([VOTES.get(status.get(indicator.name, ""), np.nan) for status in statuses])
        assessed = [row for row, vote in zip(rows, cast, strict=True) if not np.isnan(vote)]
        if has_enough(assessed) and has_signal(cast[~np.isnan(cast)], assessed):
            votes[indicator.name], before[indicator.name] = np.nan_to_num(cast, nan=0.5), indicator.weight
    if len(votes) < 2:
        return plan
    slopes = fit_log_odds(np.column_stack(list(votes.values())), rows, RIDGE).slopes
    if not slopes.any():
        return plan
    fitted = dict(zip(votes, slopes / slopes.sum() * sum(before.values()), strict=True))
    share = cohort_share(rows)
    return _weighted(plan, {name: share * fitted[name] + (1 - share) * before[name] for name in votes})


def fit_threshold(plan: Plan, rows: Sequence[Observation]) -> Plan:
    """Move θ towards the score at which the odds are even."""
    scores = [weigh(plan, row).score for row in rows]
    scored = [row for row, score in zip(rows, scores, strict=True) if score is not None]
    values = np.array([score for score in scores if score is not None])
    if not (has_enough(scored) and has_signal(values, scored)):
        return plan
    even = float(np.clip(fit_log_odds(values[:, None], scored, RIDGE).crossing, *THRESHOLD_RANGE))
    return plan.model_copy(
        update={"threshold": round(plan.threshold + cohort_share(scored) * (even - plan.threshold), 2)}
    )


def keep_decisive(
    plan: Plan, names: Collection[str], rows: Sequence[Observation], without: Collection[str] = ()
) -> Plan:
    """Make `names`, all abnormal, outvote the other indicators that the cohort has, all normal, but for `without`.

    They get at most half of the weight, and θ falls below that. With more, the others could no longer find a case.
    """
    assessed = {name for row in rows for name, status in read_statuses(plan, row).items() if status in VOTES}
    main = {
        indicator.name: indicator.weight
        for indicator in plan.indicators
        if not indicator.supportive and indicator.name in assessed and indicator.name not in without
    }
    theirs = sum(weight for name, weight in main.items() if name in names)
    others = sum(main.values()) - theirs
    if not theirs or theirs / (theirs + others) >= plan.threshold:
        return plan
    raised = {name: weight * max(1.0, others / theirs) for name, weight in main.items() if name in names}
    share = max(theirs, others) / (max(theirs, others) + others)
    return _weighted(plan, raised).model_copy(update={"threshold": min(plan.threshold, round(share - 0.01, 2))})


def _weighted(plan: Plan, weights: Mapping[str, float]) -> Plan:
    indicators = [
        indicator.model_copy(update={"weight": max(round(float(weights[indicator.name]), 3), 0.001), "reason": None})
        if indicator.name in weights
        else indicator
        for indicator in plan.indicators
    ]
    return plan.model_copy(update={"indicators": indicators})
