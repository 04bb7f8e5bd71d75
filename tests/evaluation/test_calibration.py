from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from dxgraph.core.decision import decide, estimate_risk
from dxgraph.core.errors import InputError
from dxgraph.core.limits import Limit
from dxgraph.core.plan import Indicator, Plan, Variant
from dxgraph.evaluation.calibration.fit import FitOptions, calibrate_plan, sensitivity_of
from dxgraph.evaluation.calibration.weights import keep_decisive
from dxgraph.evaluation.observations import Observation


def above(name, normal, abnormal, **marks):
    return Indicator(name=name, normal=Limit(op="<", value=normal), abnormal=Limit(op=">=", value=abnormal), **marks)


GUIDELINE = Plan(
    condition="glaucoma",
    steps=[],
    indicators=[
        above("vcdr", 0.6, 0.7, required=True),
        above("classifier", 0.4, 0.6),
        Indicator(name="rim", abnormal=Limit(op="<=", value=0.05)),
        above("noise", 2, 3, weight=0.2),
        Indicator(name="rnfl", abnormal=Limit(op="<", value=80), weight=3),
        Indicator(name="ppa", supportive=True, weight=0.2),
    ],
)
OPTIONS = FitOptions(probabilities=["classifier"], decisive=["vcdr", "classifier"])


def cohort(seed=0, cameras=(("a", 360, 40), ("b", 25, 45))):
    """The classes' ratios cross at 0.53. `noise` tells only the camera, and camera b is mostly positive."""
    random, rows = np.random.default_rng(seed), []
    for camera, negatives, positives in cameras:
        for label in [False] * negatives + [True] * positives:
            vcdr = random.normal(0.45 + 0.16 * label, 0.08)
            values = {
                "vcdr": vcdr,
                "classifier": float(expit(random.normal(-3 + 4 * label, 1.6))),
                "rim": 0.42 - vcdr / 2 + random.normal(0, 0.03),
                "noise": random.normal(3 * (camera == "b"), 1),
            }
            rows.append(Observation(values=values, label=label, patient=str(len(rows) // 2), stratum=camera))
    return rows


def named(plan):
    return {one.name: one for one in plan.indicators}


@pytest.fixture(scope="module")
def fitted():
    return calibrate_plan(GUIDELINE, cohort(), OPTIONS)


def test_limits_bracket_the_true_crossing_and_held_out_figures_improve(fitted):
    vcdr, rim = named(fitted)["vcdr"], named(fitted)["rim"]
    assert vcdr.normal.value < 0.53 < vcdr.abnormal.value and vcdr.required
    assert (vcdr.normal.value + vcdr.abnormal.value) / 2 == pytest.approx(0.53, abs=0.025)
    assert rim.abnormal.op == "<=" and rim.abnormal.value < 0.155 < rim.normal.value
    figures = fitted.calibration.cross_validated
    assert figures["macc"] > figures["before_macc"] + 0.05 and figures["auc"] > 0.95
    assert any(change.startswith("vcdr: ") and "≥ 0.7" in change for change in fitted.calibration.changes)


def test_what_only_tells_the_camera_or_was_never_measured_is_left_alone(fitted):
    for name in ("noise", "rnfl", "ppa"):
        assert named(fitted)[name] == named(GUIDELINE)[name]
    assert all("noise" not in model.coefficients for model in fitted.risk)
    pooled = calibrate_plan(GUIDELINE, [replace(row, stratum="") for row in cohort()], OPTIONS, folds=2)
    assert named(pooled)["noise"] != named(GUIDELINE)["noise"]


def test_decisive_indicators_outvote_the_others_without_silencing_them():
    plan = keep_decisive(GUIDELINE, ["vcdr"], cohort())
    normal = dict.fromkeys(["vcdr", "classifier", "rim", "noise"], "normal")
    others = dict.fromkeys(["classifier", "rim", "noise"], "abnormal")
    assert decide(GUIDELINE.indicators, GUIDELINE.threshold, normal | {"vcdr": "abnormal"}).answer is False
    for abnormal in ({"vcdr": "abnormal"}, others):
        assert decide(plan.indicators, plan.threshold, normal | abnormal).answer is True


def test_without_the_classifier_the_required_indicator_outvotes_the_rest():
    plan = keep_decisive(GUIDELINE, ["vcdr"], cohort(), without=["classifier"])
    readings = {"vcdr": "abnormal", "rim": "normal", "noise": "normal"}
    assert decide(GUIDELINE.indicators, GUIDELINE.threshold, readings).answer is False
    assert decide(plan.indicators, plan.threshold, readings).answer is True


def test_risk_is_monotone_matches_prevalence_and_has_fall_backs(fitted):
    rows = cohort()
    assert np.mean([estimate_risk(fitted, row.values) for row in rows]) == pytest.approx(85 / 470, abs=0.002)
    assert fitted.risk[0].logit == ["classifier"]
    assert all((slope < 0) == (name == "rim") for model in fitted.risk for name, slope in model.coefficients.items())
    assert estimate_risk(fitted, {"vcdr": 0.8}) > 0.5 > estimate_risk(fitted, {"vcdr": 0.3})
    assert estimate_risk(fitted, {"score": 1.0}) > estimate_risk(fitted, {"score": 0.0})


def test_a_target_sensitivity_is_met(fitted):
    eager = calibrate_plan(GUIDELINE, cohort(), replace(OPTIONS, sensitivity=0.98), folds=2)
    assert sensitivity_of(fitted, cohort()) < 0.98 <= sensitivity_of(eager, cohort())


def test_limits_by_sex_move_together():
    cuts = {"male": 52, "female": 54}
    variants = [Variant(when={"sex": sex}, abnormal=Limit(op="<", value=cut)) for sex, cut in cuts.items()]
    plan = Plan(condition="heart", steps=[], indicators=[Indicator(name="lvef", variants=variants)])
    random = np.random.default_rng(0)
    rows = [
        Observation(
            values={"lvef": random.normal(cut - 10 * label, 4)}, groups={"sex": sex}, label=label, patient=f"{n}"
        )
        for n, (sex, cut) in enumerate([*cuts.items()] * 50)
        for label in (False, True)
    ]
    male, female = calibrate_plan(plan, rows, FitOptions(), folds=2).indicators[0].variants
    assert male.abnormal.value < 47 < male.normal.value
    assert female.abnormal.value - male.abnormal.value == pytest.approx(2, abs=0.11)


def test_too_few_cases_are_refused():
    with pytest.raises(InputError, match="3 positive and 50 negative"):
        calibrate_plan(GUIDELINE, cohort(cameras=[("a", 50, 3)]), OPTIONS)
    with pytest.raises(InputError, match="Too few cases to cross-validate"):
        calibrate_plan(GUIDELINE, cohort(cameras=[("a", 50, 6)]), OPTIONS)


def test_a_stated_prevalence_lowers_the_risk_and_changes_no_verdict(fitted):
    screening = calibrate_plan(GUIDELINE, cohort(), replace(OPTIONS, prevalence=0.02), folds=2)
    assert (screening.indicators, screening.threshold) == (fitted.indicators, fitted.threshold)
    unseen = cohort(seed=1, cameras=(("a", 1960, 40),))
    assert np.mean([estimate_risk(screening, row.values) for row in unseen]) == pytest.approx(0.02, abs=0.007)


def test_risk_is_calibrated_for_a_stated_prevalence():
    plan = calibrate_plan(GUIDELINE, cohort(), replace(OPTIONS, prevalence=0.02), folds=2)
    unseen = cohort(seed=1, cameras=(("a", 2000, 2000),))
    risks = np.array([estimate_risk(plan, row.values) for row in unseen])
    assert 0.98 * risks[:2000].mean() + 0.02 * risks[2000:].mean() == pytest.approx(0.02, abs=0.006)
    assert plan.calibration.prevalence == 0.02
    with pytest.raises(InputError, match="between 0 and 1"):
        calibrate_plan(GUIDELINE, cohort(), replace(OPTIONS, prevalence=2))
