"""Print the seconds that the worst text reader takes for repetitive text, and for an eighth of it.

A pattern that backtracks shows here: a linear reader takes 8 times as long, and a quadratic one 64.
"""

import time
import timeit
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from dxgraph.core.errors import InputError
from dxgraph.inputs.documents import read_document
from dxgraph.inputs.labs.reader import read_labs
from dxgraph.tumour_board.extraction import reports
from dxgraph.tumour_board.extraction.identity import identifiers
from dxgraph.tumour_board.extraction.patient import read_history
from dxgraph.tumour_board.extraction.prose import Prose
from dxgraph.tumour_board.state import DOCUMENT_ROLES

CHARACTERS = 6400
# Shorter times are mostly the cost of the call.
LEAST_SECONDS = 0.005
PIECES = [
    *(" ", "a", "1", "1,", "1/", "(", "-", "|", "\n", "#", "# ", "---\n", "<?xml ", "Hb 1 ", "pT3 ", "no "),
    *("Name: Aa ", "HER2 MLH1 ", "lymph nodes 1/2 ", "it invades the serosa, ", "Liver metastasis? No cancer.\n"),
    "Two enlarged perigastric nodes. Another enlarged node. ",
]


def read_report(text: str) -> None:
    identifiers(prose := Prose(text))
    for role in DOCUMENT_ROLES:
        list(reports.read_report(prose, role, "stomach"))
    list(read_history(prose))


def read_file(read: Callable[[Path], object], path: Path, start: str, text: str) -> None:
    path.write_text(start + text, encoding="utf-8")
    with suppress(InputError):
        read(path)


def seconds(read: Callable[[str], None], piece: str, characters: int) -> float:
    text = piece * (characters // len(piece))
    return max(LEAST_SECONDS, min(timeit.repeat(partial(read, text), timer=time.process_time, repeat=2, number=1)))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        readers = [
            read_report,
            partial(read_file, read_document, Path(folder, "note.md"), ""),
            partial(read_file, read_labs, Path(folder, "labs.txt"), "Hb "),
            partial(read_file, read_labs, Path(folder, "labs.csv"), "Test,Result,Unit\nHb,"),
        ]
        pairs = [
            (seconds(read, piece, CHARACTERS), seconds(read, piece, CHARACTERS // 8))
            for read in readers
            for piece in PIECES
        ]
    print(*max(pairs, key=lambda pair: pair[0] / pair[1]))
