"""The command line that the benchmarks on the labelled data share."""

import argparse
from pathlib import Path


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the labelled data folder, which holds fundus/dev.csv")
    return parser
