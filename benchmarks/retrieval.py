"""How often search finds the right document, beside BM25 alone and embeddings alone.

    python benchmarks/retrieval.py FOLDER

FOLDER holds `docs/` and `queries.csv`, whose columns are query, ref_doc and ref_section.
"""

import argparse
import csv
import time
from pathlib import Path

from dxgraph.core.settings import load_settings
from dxgraph.retrieval.index import GuidelineIndex, Method, open_index

METHODS: dict[Method, str] = {"fused": "Fused", "bm25": "BM25 alone", "embeddings": "Embeddings alone"}


def hit_rates(index: GuidelineIndex, queries: list[dict[str, str]], method: Method) -> dict[str, float]:
    counts = {"Document in top 5": 0, "Document first": 0, "Section in top 5": 0}
    for row in queries:
        hits = index.search(row["query"], 5, method)
        right = [hit for hit in hits if hit.source == row["ref_doc"]]
        counts["Document in top 5"] += bool(right)
        counts["Document first"] += bool(right) and right[0] is hits[0]
        counts["Section in top 5"] += any(hit.section == row["ref_section"] for hit in right)
    return {name: count / len(queries) for name, count in counts.items()}


def read_queries(folder: Path) -> list[dict[str, str]]:
    with (folder / "queries.csv").open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    queries = read_queries(folder)

    index = open_index(load_settings(guidelines=folder / "docs"))
    index.search("first query")
    print(f"{len(index.library)} documents, {len(index.passages)} passages, {len(queries)} queries.")
    print()
    for number, (method, name) in enumerate(METHODS.items()):
        started = time.process_time()
        rates = hit_rates(index, queries, method)
        milliseconds = 1000 * (time.process_time() - started) / len(queries)
        if number == 0:
            print(f"| Method | {' | '.join(rates)} | CPU time a query |\n|{'---|' * (len(rates) + 2)}")
        print(f"| {name} | {' | '.join(f'{rate:.1%}' for rate in rates.values())} | {milliseconds:.0f} ms |")


if __name__ == "__main__":
    main()
