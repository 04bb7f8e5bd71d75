"""Fitting a linear head so that it learns the label, and not the camera that tends to come with it."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold

from dxgraph.tools.networks.classifier import Head
from dxgraph.training.labelled_views import Labelled

FOLDS = 5
PROTOTYPES = 32
# Regularisation, divided by the number of features; strong, because labelled pictures are few.
PICTURE_C, SPOT_C = 3.0, 15.0
# What else is tried where a source can be left out: the regularisation, and the damping of `_steadying`.
OTHER_TRIALS = ((1.0, 0.0), (0.3, 0.0), (3.0, 4.0))
RESAVED_DAMPING, MOST_SPREADS = 300.0, 30.0
FEWEST_SOURCES = 3
SPOT_SOFTNESS = 1.0
# A patch is a lesion from this share on; patches with less are left out, and so are most empty ones.
SPOT_SHARE, EMPTY_KEPT = 0.15, 0.15


@dataclass(frozen=True)
class Fitting:
    """With `start`, the weights are drawn towards that head's, so a few pictures only correct it."""

    steps: int
    seed: int
    start: Head | None = None
    picture_c: float = PICTURE_C
    damping: float = 0.0


def balanced_weights(pictures: Sequence[Labelled]) -> np.ndarray:
    """Weigh the classes the same within each source, so that the source says nothing of the label."""
    sources, cells = (
        Counter(picture.source for picture in pictures),
        Counter((picture.source, picture.label) for picture in pictures),
    )
    weights = np.array([sources[picture.source] ** 0.5 / cells[picture.source, picture.label] for picture in pictures])
    labels = np.array([picture.label for picture in pictures])
    weights /= np.bincount(labels, weights)[labels]
    return weights / weights.mean()


def _choose_by_source(pictures: Sequence[Labelled], fitting: Fitting) -> tuple[Fitting, np.ndarray | None]:
    """Choose the regularisation that does best on a source left out, and return each picture's logits from then.

    Pooled accuracy would reward learning each camera's habits. With too few sources, nothing is chosen.
    """
    labels, sources = (
        np.array([picture.label for picture in pictures]),
        np.array([picture.source for picture in pictures]),
    )
    mixed = [source for source in dict.fromkeys(sources) if len(set(labels[sources == source])) == 2]
    if len(mixed) < FEWEST_SOURCES or pictures[0].spots is not None:
        return fitting, None
    trials = []
    for picture_c, damping in ((fitting.picture_c, fitting.damping), *OTHER_TRIALS):
        trial, logits = replace(fitting, picture_c=picture_c, damping=damping), np.zeros((len(pictures), 2))
        for source in dict.fromkeys(sources):
            tested = np.flatnonzero(sources == source)
            logits[tested] = _unseen_logits(pictures, np.flatnonzero(sources != source), tested, trial)
        margins = logits[:, 1] - logits[:, 0]
        areas = [roc_auc_score(labels[sources == source], margins[sources == source]) for source in mixed]
        trials.append(
            (np.average(areas, weights=[np.sum(sources == source) ** 0.5 for source in mixed]), trial, logits)
        )
    return max(trials, key=lambda scored: scored[0])[1:]


def _unseen_logits(
    pictures: Sequence[Labelled], learnt: np.ndarray, tested: np.ndarray, fitting: Fitting
) -> list[np.ndarray]:
    head = _linear([pictures[index] for index in learnt], fitting)
    return [head.logits(pictures[index].views[0].astype(np.float32)) for index in tested]


def fit_head(
    pictures: Sequence[Labelled], classes: int, fitting: Fitting
) -> tuple[Head, np.ndarray, np.ndarray | None]:
    """Return the head, and each picture's logits from a fold without its patient, and from one without its source.

    The first are NaN if the patients are too few, and the second None if the sources are.
    """
    fitting, other_source = _choose_by_source(pictures, fitting) if classes == 2 else (fitting, None)
    labels, patients = np.array([picture.label for picture in pictures]), [picture.patient for picture in pictures]
    unseen = np.full((len(pictures), classes), np.nan)
    folds = min(
        FOLDS, *(len({picture.patient for picture in pictures if picture.label == label}) for label in range(classes))
    )
    if folds > 1:
        splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=fitting.seed)
        for learnt, tested in splitter.split(labels, labels, patients):
            if len(tested) and len(set(labels[learnt])) == classes:
                unseen[tested] = _unseen_logits(pictures, learnt, tested, fitting)
    head = _linear(pictures, fitting)
    if classes == 2 and not fitting.start and not np.isnan(unseen).any():
        # Rescale by the unseen scores, so that 0.5 means even odds on a new picture.
        scale = LogisticRegression(C=10).fit(unseen[:, 1:], labels, balanced_weights(pictures))
        slope, shift = max(float(scale.coef_[0, 0]), 0.05), np.array([0, scale.intercept_[0]])
        head = replace(
            head, weights=head.weights * slope, bias=head.bias * slope + shift, softness=head.softness * slope
        )
        unseen, other_source = unseen * slope + shift, None if other_source is None else other_source * slope + shift
    return _with_prototypes(head, pictures, classes, fitting.seed), unseen, other_source


def _linear(pictures: Sequence[Labelled], fitting: Fitting) -> Head:
    steps, start = fitting.steps, fitting.start
    softness = start.softness if start else 0.0 if pictures[0].spots is None else SPOT_SOFTNESS
    if pictures[0].spots is None:
        views = len(pictures[0].views)
        features = np.concatenate([picture.views[:, 0] for picture in pictures]).astype(np.float32)
        labels = np.repeat([picture.label for picture in pictures], views)
        weights, strength = np.repeat(balanced_weights(pictures), views) * 2 / views, fitting.picture_c
    else:
        features, labels = _patches(pictures, np.random.default_rng(fitting.seed))
        weights, strength = np.ones(len(labels)), SPOT_C
    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-6
    # Maps centred features to those that are fitted, and their weights back.
    basis = _steadying(pictures, spread, fitting.damping) / spread[:, None]
    steady = (features - mean) @ basis
    if start:
        found, bias = _correction(steady, features @ start.weights + start.bias, labels, weights, strength, steps)
    else:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # the user chose the number of steps
            model = LogisticRegression(C=strength / features.shape[1], max_iter=steps).fit(steady, labels, weights)
        found, bias = model.coef_.T, model.intercept_
        if len(bias) == 1:
            found, bias = np.hstack([0 * found, found]), np.append(0, bias)
    coefficients = basis @ found
    bias = bias - mean @ coefficients
    if start:
        coefficients, bias = start.weights + coefficients, start.bias + bias
    return Head(coefficients.astype(np.float32), bias.astype(np.float32), mean, np.zeros(0), softness)


def _steadying(pictures: Sequence[Labelled], spread: np.ndarray, damping: float) -> np.ndarray:
    """Return a matrix that shrinks the directions in which one picture's standardised features vary.

    They vary when it is saved again, and between its views, as they do between cameras.
    """

    def covariance(changes: list[np.ndarray], count: int) -> np.ndarray:
        # A few pictures can agree in a feature by chance, which leaves it almost no spread.
        scaled = (np.concatenate(changes, dtype=np.float64) / spread).clip(-MOST_SPREADS, MOST_SPREADS)
        return scaled.T @ scaled / max(1, count)

    resaved = [picture.resaved - picture.views[0] for picture in pictures]
    variation = RESAVED_DAMPING * covariance(resaved, sum(map(len, resaved)))
    if damping:
        views = [picture.views[:, 0] - picture.views[:, 0].mean(axis=0) for picture in pictures]
        variation += damping * covariance(views, sum(map(len, views)) - len(views))
    identity = np.eye(len(spread))
    return solve_triangular(cholesky(identity + variation), identity).astype(np.float32)


def _correction(
    features: np.ndarray, offsets: np.ndarray, labels: np.ndarray, weights: np.ndarray, strength: float, steps: int
) -> tuple[np.ndarray, np.ndarray]:
    """Logistic regression on top of given logits, which scikit-learn cannot do."""
    targets, penalty = np.eye(offsets.shape[1])[labels.astype(int)], features.shape[1] / strength

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        change, shift = np.split(flat.reshape(-1, offsets.shape[1]), [-1])
        logs = log_softmax(offsets + features @ change + shift, axis=1)
        errors = (np.exp(logs) - targets) * weights[:, None]
        loss = penalty * (change**2).sum() / 2 - (logs * targets).sum(axis=1) @ weights
        return loss, np.vstack([features.T @ errors + penalty * change, errors.sum(axis=0)]).ravel()

    zeros = np.zeros((features.shape[1] + 1) * offsets.shape[1])
    found = minimize(objective, zeros, jac=True, method="L-BFGS-B", options={"maxiter": steps}).x
    return found[: -offsets.shape[1]].reshape(-1, offsets.shape[1]), found[-offsets.shape[1] :]


def _patches(pictures: Sequence[Labelled], rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    features, labels = [], []
    for picture in pictures:
        assert picture.spots is not None
        kept = (picture.spots >= SPOT_SHARE) | ((picture.spots == 0) & (rng.random(picture.spots.shape) < EMPTY_KEPT))
        features.append(picture.views[kept])
        labels.append(picture.spots[kept] > 0)
    return np.concatenate(features).astype(np.float32), np.concatenate(labels)


def _with_prototypes(head: Head, pictures: Sequence[Labelled], classes: int, seed: int) -> Head:
    prototypes = []
    for label in range(classes):
        offsets = (
            np.concatenate([picture.views.mean(axis=1) for picture in pictures if picture.label == label]) - head.centre
        )
        centres = KMeans(min(PROTOTYPES, len(offsets)), n_init=1, random_state=seed).fit(offsets).cluster_centers_
        prototypes.append(
            np.resize(centres / np.linalg.norm(centres, axis=1, keepdims=True), (PROTOTYPES, offsets.shape[1]))
        )
    return replace(head, prototypes=np.array(prototypes))
