"""What a classifier's folder says of its unseen scores: their table, curves, samples and file."""

import csv
import io
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve

from dxgraph.core.files import write_atomically
from dxgraph.training.cards import cell, show_interval, with_interval
from dxgraph.training.figures import Sample, spread, write_curves, write_samples
from dxgraph.training.labelled_views import Labelled

UNSEEN_SCORES_FILE, OTHER_SOURCE_FILE = "out_of_fold.csv", "other_source.csv"


def write_unseen_scores(
    path: Path, pictures: Sequence[Labelled], probabilities: np.ndarray, classes: Sequence[str]
) -> None:
    """Write out-of-fold scores for `dxgraph calibrate --values`. In-sample ones would flatter the classifier."""
    names, columns = (["classifier"], probabilities[:, 1:]) if len(classes) == 2 else (list(classes), probabilities)
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(["id", *names])
    writer.writerows(
        [picture.id, *(f"{chance:.5f}" for chance in row)] for picture, row in zip(pictures, columns, strict=True)
    )
    write_atomically(path, stream.getvalue())


def score_table(
    title: str, pictures: Sequence[Labelled], probabilities: np.ndarray, others: Mapping[str, np.ndarray]
) -> list[str]:
    if np.isnan(probabilities).any():
        return ["There were too few patients in a class to cross-validate."]
    columns = {"AUC" if probabilities.shape[1] == 2 else "Accuracy": probabilities, **others}
    lines = [f"{title}, with 95% intervals by patient:", ""]
    lines += [f"| Source | Pictures | {' | '.join(columns)} |", "| --- " * (2 + len(columns)) + "|"]
    for source in dict.fromkeys(picture.source for picture in pictures):
        rows = [index for index, picture in enumerate(pictures) if picture.source == source]
        labels, patients = np.array([pictures[row].label for row in rows]), [pictures[row].patient for row in rows]
        if probabilities.shape[1] > 2 or len(set(labels)) > 1:
            figures = (with_interval(partial(_figure, labels, column[rows]), patients) for column in columns.values())
            lines.append(f"| {cell(source) or 'all'} | {len(rows)} | {' | '.join(map(show_interval, figures))} |")
    return lines


def _figure(labels: np.ndarray, probabilities: np.ndarray, drawn: np.ndarray) -> float:
    truth, scores = labels[drawn], probabilities[drawn]
    if probabilities.shape[1] > 2:
        return float((scores.argmax(axis=1) == truth).mean())
    return float(roc_auc_score(truth, scores[:, 1])) if 0 < truth.sum() < len(truth) else np.nan


def write_figures(out: Path, pictures: Sequence[Labelled], probabilities: np.ndarray, classes: Sequence[str]) -> None:
    if np.isnan(probabilities).any():
        return
    labels, curves = np.array([picture.label for picture in pictures]), {}
    for label in range(len(classes) == 2, len(classes)):
        if 0 < (labels == label).sum() < len(labels):
            false_alarms, found, _ = roc_curve(labels == label, probabilities[:, label])
            curves[f"Class {classes[label]}"] = list(zip(false_alarms, found, strict=True))
    if curves:
        write_curves(out, "roc", "1 − specificity", "Sensitivity", curves)
    right = probabilities[np.arange(len(labels)), labels]
    captions = [
        f"Is {classes[picture.label]}, given {chance:.2f}: {picture.id}"
        for picture, chance in zip(pictures, right, strict=True)
    ]
    write_samples(out, [Sample(pictures[index].shown, captions[index]) for index in spread(right.tolist())])
