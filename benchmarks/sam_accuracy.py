"""SAM trained for disc and cup, beside untrained, box-prompted SAM and the bundled segmenter."""

from pathlib import Path

from arguments import parser_for
from disc_scores import HEADER, SEGMENTER, score, table_row, train_once

from dxgraph.core.plan import Step
from dxgraph.inputs.manifests import ManifestRow, read_manifest
from dxgraph.training.manifest_columns import source_of

# The bundled segmenter's disc and cup give the boxes, since no person places one.
PROMPTED = [
    Step(object="fundus", tool="segmentation", action="locate_disc_and_cup", output="located_disc_cup"),
    Step(object="fundus", tool="sam", action="outline_disc_and_cup", output="disc_cup"),
]


def first_of_each_source(manifest: Path, count: int) -> list[ManifestRow]:
    """Ids are hashes, so the first are a random draw."""
    masked = sorted((row for row in read_manifest(manifest) if "ref_mask" in row.references), key=lambda row: row.id)
    sources = sorted(set(map(source_of, masked)))
    return [row for source in sources for row in [one for one in masked if source_of(one) == source][:count]]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("out", type=Path, help="where the trained models are kept; a finished one is used again")
    parser.add_argument("--learn", type=int, default=35, help="training photographs of each data set")
    parser.add_argument("--decoder-steps", type=int, default=160)
    parser.add_argument("--adapter-steps", type=int, default=40, help="which follow those of the decoder")
    parser.add_argument("--each", type=int, default=3, help="dev photographs of each data set")
    arguments = parser.parse_args()
    learnt = first_of_each_source(arguments.data / "fundus" / "train.csv", arguments.learn)
    decoder, adapters = arguments.out / "decoder", arguments.out / "adapters"
    train_once("sam", learnt, decoder, steps=arguments.decoder_steps, decoder_only=True)
    train_once("sam", learnt, adapters, steps=arguments.adapter_steps, start=str(decoder))

    rows = first_of_each_source(arguments.data / "fundus" / "dev.csv", arguments.each)
    print(HEADER)
    for name, steps, folder in (
        ("Bundled segmenter", SEGMENTER, None),
        ("SAM, decoder trained", SEGMENTER, decoder),
        ("SAM, adapters and decoder trained", SEGMENTER, adapters),
        ("SAM, untrained, box-prompted", PROMPTED, None),
    ):
        print(table_row(name, rows, score(rows, steps, folder)), flush=True)


if __name__ == "__main__":
    main()
