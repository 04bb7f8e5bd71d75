"""The plots of a scored sample: ROC and calibration, agreement, or Dice."""

import numpy as np

from dxgraph.evaluation.metrics import risk_bins
from dxgraph.evaluation.scores import Sample, Score
from dxgraph.reports.plots import Plot, Points, Series

DIAGONAL = Series([(0.0, 0.0), (1.0, 1.0)], style="guide")


def plots_of(sample: Sample, score: Score) -> dict[str, Plot]:
    """Make a sample's plots, by a short name for their files."""
    if sample.kind == "binary":
        return _ranking_plots(sample, score)
    answered = sample.where(lambda pair: pair.given is not None)
    if sample.kind == "category" or not answered.pairs:
        return {}
    truth, given = answered.column("truth"), answered.column("given")
    if sample.kind == "measurement":
        return _agreement_plots(truth, given, score)
    dots = Series(_points(100 * (np.arange(len(given)) + 0.5) / len(given), np.sort(given)), style="dots")
    return {"dice": Plot("Dice of each segmentation, worst first", "% of segmentations", "Dice", [dots])}


def roc_corners(truth: np.ndarray, rank: np.ndarray) -> np.ndarray:
    """Return a ROC curve's false and true positive rates. Importing scikit-learn's would double `eval`'s time."""
    levels = np.unique(-rank, return_inverse=True)[1]
    steps = np.stack([np.bincount(levels, truth == 0), np.bincount(levels, truth != 0)])
    turns = np.append(np.diff(steps).any(axis=0), True)
    return np.pad(steps.cumsum(axis=1)[:, turns] / steps.sum(axis=1, keepdims=True), ((0, 0), (1, 0)))


def _ranking_plots(sample: Sample, score: Score) -> dict[str, Plot]:
    ranked = sample.where(lambda pair: pair.rank is not None)
    truth, rank = ranked.column("truth"), ranked.column("rank")
    if len(set(truth)) < 2:
        return {}
    roc = [DIAGONAL, Series(_points(*roc_corners(truth, rank)))]
    specificity, sensitivity = (score.metrics[f"decided_{name}"].value for name in ("specificity", "sensitivity"))
    if specificity is not None and sensitivity is not None:
        roc.append(Series([(1 - specificity, sensitivity)], style="dots"))
    plots = {"roc": Plot(f"ROC of {sample.ranked_by}; the dot is the verdict", "1 − specificity", "Sensitivity", roc)}
    if sample.ranked_by == "risk":
        bins = [(float(rank[held].mean()), float(truth[held].mean())) for held in risk_bins(rank).T if held.any()]
        curve = [DIAGONAL, Series(bins), Series(bins, style="dots")]
        plots["calibration"] = Plot("Calibration of risk", "Mean risk in the bin", "Share positive", curve)
    return plots


def _agreement_plots(truth: np.ndarray, given: np.ndarray, score: Score) -> dict[str, Plot]:
    unit, middle = f" ({score.unit})" if score.unit else "", (truth + given) / 2
    ends = np.array([min(truth.min(), given.min()), max(truth.max(), given.max())])
    scatter = [Series(_points(ends, ends), style="guide"), Series(_points(truth, given), style="dots")]
    differences = [
        Series([(float(middle.min()), level), (float(middle.max()), level)], style="guide")
        for name in ("lower_limit", "bias", "upper_limit")
        if (level := score.metrics[name].value) is not None
    ]
    differences.append(Series(_points(middle, given - truth), style="dots"))
    return {
        "scatter": Plot("Measured against reference", f"Reference{unit}", f"Measured{unit}", scatter),
        "bland-altman": Plot(
            "Bland–Altman: bias and limits", f"Mean of the two{unit}", f"Measured − reference{unit}", differences
        ),
    }


def _points(xs: np.ndarray, ys: np.ndarray) -> Points:
    return list(zip(xs.tolist(), ys.tolist(), strict=True))
