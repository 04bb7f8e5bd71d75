import numpy as np
import pytest
from sklearn.metrics import roc_curve

from dxgraph.evaluation.plots import roc_corners


@pytest.mark.parametrize("decimals", [0, 1, 6])
def test_the_roc_curve_is_scikit_learns(decimals):
    random = np.random.default_rng(0)
    truth = random.integers(0, 2, 80).astype(float)
    rank = (truth + random.normal(size=80)).round(decimals)
    ours, theirs = roc_corners(truth, rank), np.array(roc_curve(truth, rank)[:2])
    assert set(map(tuple, ours.T)) <= set(map(tuple, theirs.T))
    assert np.trapezoid(ours[1], ours[0]) == pytest.approx(np.trapezoid(theirs[1], theirs[0]))
