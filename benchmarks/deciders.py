"""The direct baseline, the LLM decider and the MoE decider on the same dev photographs.

python benchmarks/deciders.py DATA --out runs --model openai:gpt-4o --vision-model openai:gpt-4o --cases 100

The runs stay in --out, so the same command resumes, and `dxgraph eval --against` compares any two.
"""

import csv
import json
import statistics
from itertools import chain, islice, zip_longest
from pathlib import Path

from arguments import parser_for

import dxgraph
from dxgraph.inputs.manifests import ManifestRow, read_manifest


def matched_rows(data: Path) -> list[ManifestRow]:
    """Whole photographs in pairs, a glaucomatous eye and a healthy one from one camera, so that it predicts nothing."""
    cameras: dict[str, dict[str, list[ManifestRow]]] = {}
    for row in sorted(read_manifest(data / "fundus" / "dev.csv"), key=lambda row: row.id):
        if row.cells.get("view") != "crop" and (label := row.references.get("ref_label")):
            cameras.setdefault(row.cells["dataset"], {"1": [], "0": []})[label].append(row)
    pairs = zip_longest(*(zip(*rows.values(), strict=False) for rows in cameras.values()), fillvalue=())
    return list(chain.from_iterable(chain.from_iterable(pairs)))


def measure(name: str, rows: list[ManifestRow], out: Path, settings: dict[str, object]) -> None:
    manifest = out / f"{name}.csv"
    with manifest.open("w", newline="") as stream:
        cells = ((row.id, row.path("fundus"), row.references["ref_label"]) for row in rows)
        csv.writer(stream).writerows([("id", "fundus", "ref_label"), *cells])
    dxgraph.batch("glaucoma", manifest, out / name, workers=1, reports=False, timeout=3600, **settings)
    results = [json.loads(line) for line in (out / name / "results.jsonl").read_text(encoding="utf-8").splitlines()]
    calls = statistics.mean(one["provenance"]["model_calls"] + one["provenance"]["cached_replies"] for one in results)
    metrics = dxgraph.evaluate(out / name).overall["answer"].metrics
    print(f"{name}: {len(results)} cases, {calls:.2f} model calls a case")
    for key in ("strict_macc", "strict_sensitivity", "strict_specificity", "coverage", "decided_macc"):
        print(f"  {key}: {metrics.get(key)}", flush=True)


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--cases", type=int, help="all the pairs there are, unless given")
    parser.add_argument("--model", help="measures the LLM decider")
    parser.add_argument("--vision-model", help="measures the direct baseline")
    parser.add_argument("--base-url")
    given = parser.parse_args()
    shared = {"base_url": given.base_url, "request_timeout": 1200}
    runs: dict[str, dict[str, object]] = {"moe": {}}
    if given.model:
        runs["llm"] = {"decider": "llm", "model": given.model, **shared}
    if given.vision_model:
        runs["direct"] = {"direct": True, "vision_model": given.vision_model, **shared}
    given.out.mkdir(parents=True, exist_ok=True)
    for name, settings in runs.items():
        measure(name, list(islice(matched_rows(given.data), given.cases)), given.out, settings)
