"""A disc and cup model that never saw Drishti-GS, before and after fine-tuning on 20 of its photographs."""

from pathlib import Path

from arguments import parser_for
from disc_scores import HEADER, score, table_row, train_once

from dxgraph.inputs.manifests import read_manifest
from dxgraph.training.manifest_columns import patient_of, patient_rank, source_of

SITE, HOME = "drishti_gs", "refuge_canon"
PHOTOGRAPHS = 20


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("out", type=Path, help="where the two models are kept; a finished one is used again")
    parser.add_argument("--steps", type=int, default=320, help="of the first model")
    parser.add_argument("--tuning-steps", type=int, default=80)
    arguments = parser.parse_args()
    rows, dev = (list(read_manifest(arguments.data / "fundus" / name)) for name in ("train.csv", "dev.csv"))
    site = sorted((row for row in rows if source_of(row) == SITE), key=lambda row: patient_rank(patient_of(row)))
    everyone, learnt = set(map(patient_of, site)), set(map(patient_of, site[:PHOTOGRAPHS]))
    before, after = arguments.out / "before", arguments.out / "after"
    train_once("segmenter", [row for row in rows if patient_of(row) not in everyone], before, steps=arguments.steps)
    train_once("segmenter", site[:PHOTOGRAPHS], after, steps=arguments.tuning_steps, start=str(before))

    tests = {
        "Drishti-GS dev": [row for row in dev if source_of(row) == SITE],
        "Drishti-GS train, not learnt": [row for row in site if patient_of(row) not in learnt],
        "REFUGE dev": sorted((row for row in dev if source_of(row) == HOME), key=lambda row: row.id)[:20],
    }
    print(HEADER)
    for name, tested in tests.items():
        first, second = (score(tested, model=model) for model in (before, after))
        for stage, scores in (("before", first), ("after", second), ("change", second - first)):
            print(table_row(f"{name}, {stage}", tested, scores), flush=True)


if __name__ == "__main__":
    main()
