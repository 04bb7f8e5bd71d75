"""Questions about CT slices, answered from the true masks, by the segmenter and by YOLO."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from arguments import parser_for
from PIL import Image
from scipy import ndimage

import dxgraph
from dxgraph.inputs.manifests import ManifestRow, read_manifest
from dxgraph.spatial.questions.query import IMAGE_SIDES, RELATIONS
from dxgraph.tools.ct.anatomy.ontology import ontology
from dxgraph.tools.networks.body import POSES, Pose

Row = dict[str, object]
# The rules by which the dev questions were drawn, at 512 pixels.
LEAST_AREA, LEAST_LEAD = 50, 20
QUESTIONS_A_SLICE = 10
EXPERT_IDS = (*range(1, 10), 15, 52, 63, 64)


def posed(path: Path, pose: Pose, to: Path) -> Path:
    Image.fromarray(np.ascontiguousarray(pose.apply(np.asarray(Image.open(path))))).save(to)
    return to


def with_true_masks(data: Path, scratch: Path) -> Iterator[Row]:
    entries = {entry["filename"]: entry for entry in json.loads((data / "questions_dev/qa.json").read_text())}
    for row in read_manifest(data / "questions_dev/questions.csv"):
        entry = entries[row.path("image").name]
        mirrored, turn = entry["rotate_flip_short"]
        mask = data / f"masks/{entry['base_name']}_{entry['slice_index']:03}.png"
        mask = posed(mask, Pose(mirrored == "A", int(turn) - 1), scratch / f"{row.path('image').stem}.png")
        yield row.cells | row.references | {"image": row.path("image"), "mask": mask}


def about_other_classes(slices: Iterable[ManifestRow], scratch: Path) -> Iterator[Row]:
    """Yield questions that each name a muscle, a bone or another structure without expert labels."""
    rng, labels = (
        np.random.default_rng(0),
        {id: ontology().structures[name].label for name, id in ontology().ids.items()},
    )
    for row in slices:
        pose = POSES[rng.integers(len(POSES))]
        image = posed(row.path("image"), pose, scratch / f"{row.id}.png")
        mask = pose.apply(np.asarray(Image.open(row.path("ref_mask"))))
        whole = [id for id in labels if (mask == id).sum() >= LEAST_AREA and ndimage.label(mask == id)[1] == 1]
        centres = {id: np.argwhere(mask == id).mean(axis=0) for id in whole}
        asked = []
        for first, second in combinations(whole, 2):
            side = IMAGE_SIDES[rng.integers(4)]
            lead = (centres[first] - centres[second])[int(side in ("left", "right"))]
            if abs(lead) >= LEAST_LEAD and not {first, second} <= set(EXPERT_IDS):
                question = f"Is the {labels[first]} {RELATIONS[side]} the {labels[second]}?"
                asked.append({"question": question, "ref_answer": int((lead > 0) == (side in ("right", "below")))})
        for index in rng.permutation(len(asked))[:QUESTIONS_A_SLICE]:
            yield {"image": image, "patient": row.cells["patient"], **asked[index]}


def about_presence(slices: Iterable[ManifestRow]) -> Iterator[Row]:
    for row in slices:
        shown = np.unique(Image.open(row.path("ref_mask")))
        for name, id in ontology().ids.items():
            if id in EXPERT_IDS:
                question = f"Is the {ontology().structures[name].label} visible?"
                cells = {"image": row.path("image"), "patient": row.cells["patient"], "question": question}
                yield cells | {"ref_answer": int(id in shown)}


def written(rows: Iterable[Row], path: Path) -> Path:
    rows = list(rows)
    with path.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def score(title: str, manifest: Path, **settings: object) -> None:
    with TemporaryDirectory() as out:
        run = dxgraph.batch("ask", manifest, out, reports=False, workers=1, **settings)
        evaluation = dxgraph.evaluate(out)
        answers = evaluation.overall["answer"]
        print(f"{title}: {answers.cases} questions, {answers.patients} patients")
        for name in ("strict_accuracy", "decided_accuracy", "strict_f1", "coverage"):
            print(f"  {name}: {answers.metrics[name]}")
        truths = {row.id: row.references["ref_answer"] for row in read_manifest(manifest)}
        print("  truth and answer:", dict(Counter(f"{truths[result.id]} {result.answer}" for result in run)))
        print(
            "  abstentions:",
            dict(Counter(result.warnings[0].code for result in run if result.status == "inconclusive")),
        )
        print("  misses:", {row[0]: row[1] for row in evaluation.counts[-1].rows if row[1]}, flush=True)


def show_examples(manifest: Path, **settings: object) -> None:
    for row in read_manifest(manifest):
        result = dxgraph.ask(row.path("image"), row.cells["question"], **settings)
        truths = [[float(row.references[f"ref_{letter}_{axis}"]) for axis in "xy"] for letter in "ab"]
        errors = [
            round(float(np.hypot(found.details["x"] - x, found.details["y"] - y))) if found.details else None
            for found, (x, y) in zip(result.findings, truths, strict=False)
        ]
        print(
            f"  {row.id}: {row.cells['question']} MIRP {row.references['ref_answer']}, ours {result.answer};", end=" "
        )
        print(f"centres off by {errors} px; {[warning.code for warning in result.warnings]}", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--only", choices=["masks", "segmenter", "yolo", "presence"])
    arguments = parser.parse_args()
    data = (arguments.data / "ct").resolve()
    slices = list(read_manifest(data / "dev.csv"))
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        if arguments.only in (None, "masks"):
            score("true masks", written(with_true_masks(data, scratch), scratch / "masks.csv"))
        fully_labelled = [row for row in slices if row.cells["classes"] == "totalseg"]
        others = written(about_other_classes(fully_labelled, scratch), scratch / "others.csv")
        for localiser in [name for name in ("segmenter", "yolo") if arguments.only in (None, name)]:
            score(f"{localiser}, dev", data / "questions_dev/questions.csv", localiser=localiser)
            score(f"{localiser}, other classes", others, localiser=localiser)
            print(f"{localiser}, MIRP's examples")
            show_examples(data / "mirp_examples/questions.csv", localiser=localiser)
        if arguments.only in (None, "presence"):
            expert = [row for row in slices if row not in fully_labelled]
            score("segmenter, presence", written(about_presence(expert), scratch / "presence.csv"))


if __name__ == "__main__":
    main()
