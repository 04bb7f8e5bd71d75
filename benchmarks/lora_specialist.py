"""SmolLM2 as the board's text agent on short pathology reports, before and after LoRA. The rules are the teacher."""

import csv
from collections import Counter
from pathlib import Path

from arguments import parser_for
from scipy.stats import binomtest

from dxgraph.core.settings import load_settings
from dxgraph.inputs.documents import read_document
from dxgraph.inputs.manifests import ManifestRow, read_manifest
from dxgraph.llm.quotes import find_quote
from dxgraph.llm.session import ModelSession, NoUsableReply, Words
from dxgraph.training.kinds import train
from dxgraph.training.lora import TEXT_BASE
from dxgraph.training.options import TrainingOptions
from dxgraph.tumour_board.schemas import FIRST_QUESTION, TextReading
from dxgraph.tumour_board.staging.tnm import category_in, main_category
from dxgraph.tumour_board.tuning.pipeline import HELD_OUT_FILE, distil
from dxgraph.tumour_board.tuning.samples import tally

LONGEST_BYTES = 1100
MOST_TOKENS = 224


def short_reports(source: Path, manifest: Path) -> Path:
    with manifest.open("w", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["id", "site", "pathology", "ref_t", "ref_n", "ref_m"])
        for row in read_manifest(source):
            if (report := row.path("pathology")).stat().st_size <= LONGEST_BYTES:
                writer.writerow([row.id, row.cells["site"], report, *(row.references.get(f"ref_{c}") for c in "tnm")])
    return manifest


def judge(model: str, row: ManifestRow) -> dict[str, bool]:
    """The first reply alone, with no repair."""
    text = read_document(row.path("pathology")).text
    values = {"site": Words(row.cells["site"]), "question": Words(FIRST_QUESTION), "document": text}
    session = ModelSession(load_settings(model=f"local:{model}", request_timeout=3600))
    try:
        found, valid = session.ask("board_text", values, TextReading, max_tokens=MOST_TOKENS, repairs=0).findings, True
    except NoUsableReply:
        found, valid = [], False
    marks = {"valid": valid, "quoted": bool(found) and all(find_quote(one.quote, text) for one in found)}
    for letter in "tn":
        if truth := row.references.get(f"ref_{letter}"):
            said = next((category_in(letter, one.value) for one in found if one.name == f"p{letter}"), None)
            marks[letter] = main_category(said or "") == main_category(truth)
    return marks


def share(marks: list[bool]) -> str:
    low, high = binomtest(sum(marks), len(marks)).proportion_ci(method="wilson")
    return f"{sum(marks)} of {len(marks)} ({low:.0%} to {high:.0%})"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("out", type=Path, help="where the data and the adapter are kept; finished parts are used again")
    parser.add_argument("--steps", type=int, default=60)
    parser.add_argument("--cases", type=int, default=12, help="of those held out")
    arguments = parser.parse_args()
    data, adapter, settings = arguments.out / "data", arguments.out / "text-agent", load_settings()
    arguments.out.mkdir(parents=True, exist_ok=True)
    if not (data / "text.jsonl").exists():
        manifest = short_reports(arguments.data / "gi" / "pathology" / "dev.csv", arguments.out / "short.csv")
        print(tally(distil(manifest, data, ["text"], TrainingOptions(holdout=0.25), settings)), flush=True)
    if not (adapter / "model.json").exists():
        train("lora", data / "text.jsonl", adapter, {"steps": arguments.steps, "batch": 1, "holdout": 0}, settings)

    rows = list(read_manifest(data / HELD_OUT_FILE))[: arguments.cases]
    print("| Model | Valid output | Every quote in the report | pT right | pN right |\n" + "| --- " * 5 + "|")
    for name, model in (("After", str(adapter)), ("Before", TEXT_BASE)):
        marks = [judge(model, row) for row in rows]
        shares = (share([one[key] for one in marks if key in one]) for key in ("valid", "quoted", "t", "n"))
        print(f"| {name} | {' | '.join(shares)} |", flush=True)
    truths = ([main_category(row.references[c]) for row in rows if c in row.references] for c in ("ref_t", "ref_n"))
    usual = (share([one == Counter(truth).most_common(1)[0][0] for one in truth]) for truth in truths)
    print(f"| The commonest category | | | {' | '.join(usual)} |")


if __name__ == "__main__":
    main()
