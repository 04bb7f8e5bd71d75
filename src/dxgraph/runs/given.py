"""Making a case from what a caller hands over: paths, values, and images in memory."""

import json
from collections.abc import Mapping, Sequence
from numbers import Real
from os import PathLike
from os.path import abspath, expanduser, isdir
from pathlib import Path
from typing import Any

import numpy as np

from dxgraph.core.case import Case, Value
from dxgraph.core.errors import InputError
from dxgraph.inputs.memory import is_image, save_image
from dxgraph.inputs.names import match_input
from dxgraph.runs.job import Job
from dxgraph.tools.declarations import Input
from dxgraph.tools.registry import load_registry

KEPT_INPUTS = "inputs"


def make_case(
    job: Job, files: Sequence[Any], named: Mapping[str, Any], case_id: str | None = None, keep_in: Path | None = None
) -> Case:
    """Make a case whose id, unless given, is the name of its first file. Images in memory are saved below `keep_in`."""
    declared = job.inputs | {name: wanted for name, wanted in load_registry().inputs.items() if name not in job.inputs}
    given_values = [(name, value) for name, value in named.items() if value is not None]
    named = {_file_input_named(name, job) or name: value for name, value in given_values}
    if len(named) < len(given_values):
        raise InputError("A file's input is given twice, under two of its names.")
    if not (files or named):
        raise InputError("There is nothing to diagnose: give a file, or a value such as iop=27.")
    same_case = [*named.values(), *files]
    inputs = {name: _plain(value, name, declared.get(name), keep_in, same_case) for name, value in named.items()}
    bare = [file_of(file, "image", None, keep_in, same_case) for file in files]
    given = [wanted for name, wanted in declared.items() if name in inputs and wanted.is_file]
    sources = [*files, *(named[wanted.name] for wanted in sorted(given, key=lambda wanted: wanted.kind == "mask"))]
    own_id = "" if case_id is None else str(case_id)
    return Case(
        id=own_id or (sources and _name_of(sources[0])) or "case", id_given=bool(own_id), inputs=inputs, files=bare
    )


def _file_input_named(name: str, job: Job) -> str | None:
    """A file is hashed under its input's own name. The graph matches the names of values itself."""
    match = None if name in load_registry().inputs else match_input(name, job.inputs)
    return match.name if match and job.inputs[match.name].is_file else None


def _name_of(source: Any) -> str | None:
    if not isinstance(source, str | PathLike):
        return None
    path = Path(abspath(source))  # noqa: PTH100 ("." has a name too, and a link keeps its own)
    return path.name if isdir(path) else Path(path.name.removesuffix(".gz")).stem  # noqa: PTH112 (never raises)


def file_of(value: Any, name: str, kind: str | None, keep_in: Path | None, same_case: Sequence[Any] = ()) -> str:
    if isinstance(value, str | PathLike):
        return expanduser(value)  # noqa: PTH111 (leaves a name such as ~$notes.docx alone)
    if keep_in is None or not is_image(value):
        raise InputError(f"{name} is a {type(value).__name__}; give a path{', an array or an image' * bool(keep_in)}.")
    if keep_in.exists() and not keep_in.is_dir():
        raise InputError(f"{keep_in} is a file; the output needs a folder.")
    return str(save_image(value, name, kind, keep_in.absolute() / KEPT_INPUTS, same_case))


def _plain(value: Any, name: str, wanted: Input | None, keep_in: Path | None, same_case: Sequence[Any]) -> Value:
    if isinstance(value, str) and not (wanted and wanted.is_file):
        return value
    if isinstance(value, PathLike) or (wanted.is_file if wanted else is_image(value)):
        return file_of(value, name, wanted.kind if wanted else None, keep_in, same_case)
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Real):
        return float(value) if abs(float(value)) < float("inf") else str(value)
    if isinstance(value, Mapping):
        return json.dumps(dict(value))
    raise InputError(f"{name} is a {type(value).__name__}; give a number or text.")
