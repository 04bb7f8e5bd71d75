import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from dxgraph.tools.networks.classifier import Head
from dxgraph.training.heads import Fitting, fit_head
from dxgraph.training.labelled_views import Labelled


def labelled(number, views, source="", resaved=None):
    views = np.array(views)[:, None]
    resaved = views[0] if resaved is None else resaved[None]
    return Labelled(f"{source}{number}", f"{source}{number}", source, number % 2, views, resaved, None, None)


def pictures(sources):
    """The first feature tells the label everywhere but at source c, where only the second does."""
    random, made = np.random.default_rng(0), []
    for source in sources:
        for number in range(60):
            features = random.normal(size=4)
            features[int(source == "c")] += 4 * (number % 2)
            made.append(labelled(number, [features], source))
    return made


def test_a_source_that_is_left_out_is_really_unseen():
    _, by_patient, by_source = fit_head(pictures("abc"), 2, Fitting(100, 0))
    labels = np.arange(60) % 2
    assert roc_auc_score(labels, by_patient[120:, 1]) > 0.9
    assert roc_auc_score(labels, by_source[120:, 1]) < 0.7 < 0.9 < roc_auc_score(labels, by_source[:60, 1])
    assert fit_head(pictures("ab"), 2, Fitting(100, 0))[2] is None


def test_a_soft_maximum_counts_the_rows_near_the_best():
    rows, parts = np.array([[1.0], [1.0], [-50.0]]), (np.array([[0.0, 1.0]]), np.zeros(2), np.zeros(1), np.zeros(0))
    assert Head(*parts).logits(rows)[1] == 1
    assert np.isclose(Head(*parts, softness=2).logits(rows)[1], 1 + 2 * np.log(2))


def test_damping_leans_on_the_feature_that_views_agree_in():
    random, made = np.random.default_rng(0), []
    for number in range(200):
        steady, unsteady = random.normal(number % 2, 0.7) + np.zeros(4), random.normal(2 * (number % 2), 1, 4)
        made.append(labelled(number, np.column_stack([steady, unsteady])))
    plain, damped = (fit_head(made, 2, Fitting(100, 0, picture_c=0.01, damping=d))[0].weights[:, 1] for d in (0, 4))
    assert 0 < damped[1] / damped[0] < 0.7 * plain[1] / plain[0]


@pytest.mark.parametrize("start", [None, Head(np.zeros((2, 2)), np.zeros(2), np.zeros(2), np.zeros(0))])
def test_a_feature_that_saving_changes_hardly_counts(start):
    random, made = np.random.default_rng(0), []
    for number in range(200):
        features = random.normal(number % 2, 1, 2)
        made.append(labelled(number, [features], resaved=features + random.normal(0, (0, 1))))
    steady, unsteady = np.diff(fit_head(made, 2, Fitting(100, 0, start, picture_c=0.3))[0].weights)[:, 0]
    assert abs(unsteady) < 0.2 * steady


def test_two_pictures_that_agree_in_most_features_give_a_head():
    random = np.random.default_rng(0)
    shared = random.normal(size=300).astype(np.float16)
    views = [np.append(shared, np.float16(number)) for number in range(2)]
    made = [
        labelled(number, [view], resaved=view + random.normal(size=301).astype(np.float16))
        for number, view in enumerate(views)
    ]
    head = fit_head(made, 2, Fitting(100, 0))[0]
    assert np.isfinite(head.weights).all() and head.weights[-1, 1] > 0
