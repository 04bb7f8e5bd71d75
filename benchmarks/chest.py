"""The cardiothoracic ratio on dev radiographs, as they are and as other archives might export them."""

import time

import numpy as np
from arguments import parser_for
from PIL import Image

import dxgraph
from dxgraph.inputs.manifests import read_manifest
from dxgraph.training.cards import show_interval, show_mean, with_interval

EXPORTS = {
    "as given": lambda film: film,
    "inverted, dark and framed": lambda film: np.pad(
        255 - 255 * (film / 255) ** 2, ((20, 70), (45, 30)), constant_values=255
    ),
}


def main() -> None:
    rows = list(read_manifest(parser_for(__doc__).parse_args().data / "chest/dev.csv"))
    films = [np.asarray(Image.open(row.path("image")).convert("L")) for row in rows]
    truths, patients = np.array([float(row.references["ref_ctr"]) for row in rows]), [row.id for row in rows]
    for name, export in EXPORTS.items():
        results = [dxgraph.diagnose("cardiomegaly", export(film).astype(np.uint8)) for film in films]
        errors = np.abs(np.array([result.finding("ctr").value for result in results], float) - truths)
        right = np.array([result.answer for result in results]) == (truths > 0.5)

        def balanced(drawn: np.ndarray, right: np.ndarray = right) -> float:
            return float(np.mean([right[drawn][(truths[drawn] > 0.5) == side].mean() for side in (False, True)]))

        measured = np.flatnonzero(~np.isnan(errors))
        print(f"{name}: {len(measured)} of {len(rows)} measured, {right.sum()} right")
        print(f"  mean error {show_mean(errors[measured], [patients[row] for row in measured])}")
        print(f"  worst {rows[np.nanargmax(errors)].id}, {np.nanmax(errors):.3f}")
        print(f"  mean of the rest {np.sort(errors[measured])[:-1].mean():.4f}, median {np.nanmedian(errors):.4f}")
        print(f"  mean class accuracy {show_interval(with_interval(balanced, patients))}")
        print(f"  wrong or unanswered at true ratios of {np.sort(truths[~right])}", flush=True)
    for side in (320, 3000):
        film, started = Image.fromarray(films[0]).resize((side, side)), time.process_time()
        dxgraph.diagnose("cardiomegaly", film)
        print(f"{side} pixels: {time.process_time() - started:.2f} CPU s")


if __name__ == "__main__":
    main()
