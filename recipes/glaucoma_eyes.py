"""Write training manifests of both fundus sets: glaucoma_eyes.py DATA FOLDER [MODEL]

masks.csv is for the segmenter, and labelled.csv for the classifier and the plan.
A photograph without an expert's mask gets one from MODEL, a disc and cup segmenter. If that finds no sure disc, the
photograph is left out: in most of those it cannot be seen, and ODIR labels such an eye 0 all the same.
"""

import math
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from dxgraph.core.settings import load_settings
from dxgraph.inputs.images import read_picture
from dxgraph.tools.declarations import Unusable
from dxgraph.tools.fundus.photograph import Photograph
from dxgraph.tools.fundus.segmentation import MODEL, find_disc, solid_maps
from dxgraph.tools.networks.library import ModelLibrary
from dxgraph.training.manifest_columns import patient_rank

data, out = map(Path, sys.argv[1:3])
segmenter = ModelLibrary(load_settings(weights={MODEL: sys.argv[3]} if sys.argv[3:] else None)).segmenter(MODEL)
(out / "masks").mkdir(parents=True, exist_ok=True)


def label(eye: pd.Series) -> Path | None:
    """Write the segmenter's mask of an eye, unless its disc is unsure or lies elsewhere than the data set's own."""
    if eye["dataset"] == "odir" and pd.isna(eye["auto_disc"]):
        return None
    picture = read_picture(eye["fundus"])
    photograph = Photograph.of(picture)
    try:
        prediction = find_disc(segmenter, photograph)
    except Unusable:
        return None
    window = photograph.outward(prediction.window)
    if pd.notna(eye["auto_disc"]):
        x, y, diameter = map(float, eye["auto_disc"].split(";"))
        if math.hypot(window.column - x, window.row - y) > diameter / 2:
            return None
    labels = segmenter.labels(solid_maps(prediction), window, picture.pixels.shape)
    Image.fromarray(labels).save(path := out.resolve() / "masks" / f"{eye['id']}.png")
    return path


tables = []
for folder in (data.resolve() / "fundus", data.resolve() / "fundus-sites"):
    table = pd.read_csv(folder / "train.csv", dtype=str)
    for column in table.columns.intersection(["fundus", "ref_mask"]):
        table[column] = table[column].map(folder.joinpath, na_action="ignore")
    tables.append(table)
eyes = pd.concat(tables, ignore_index=True)
is_expert = eyes["ref_mask"].notna()
eyes.loc[~is_expert, "ref_mask"] = eyes[~is_expert].apply(label, axis=1)
eyes = eyes.dropna(subset="ref_mask")
# MM-ODIR is ODIR's cameras graded again, so the two are one source.
eyes = eyes.replace({"dataset": {"mm_odir": "odir"}})
columns = ["id", "dataset", "patient", "fundus", "ref_label", "ref_mask"]
eyes[columns].dropna(subset="ref_label").to_csv(out / "labelled.csv", index=False)
# A segmenter is measured only against experts.
patients = eyes["patient"].fillna(eyes["id"])
is_measured = is_expert[eyes.index] & patients.map(patient_rank).lt(0.06)
eyes["split"] = np.where(is_measured, "validation", "train")
eyes.loc[is_measured | ~patients.isin(patients[is_measured]), [*columns, "split"]].to_csv(
    out / "masks.csv", index=False
)
