"""Reading a stored plan."""

from functools import lru_cache
from pathlib import Path

from pydantic import ValidationError

from dxgraph.core.errors import InputError, PlanError
from dxgraph.core.plan import NEWEST_FORMAT, Plan
from dxgraph.core.settings import describe_invalid
from dxgraph.inputs.faults import one_line
from dxgraph.inputs.structured import parse_yaml, read_yaml

_parse_once = lru_cache(maxsize=8)(parse_yaml)  # each case from Python or Studio reads its plan again


def read_plan(path: Path) -> Plan:
    """YAML, or the JSON that `dxgraph plan --json` prints."""
    try:
        fields = read_yaml(path, _parse_once)
    except InputError as error:
        raise PlanError(str(error)) from None
    if not isinstance(fields, dict):
        raise PlanError(f"{path}: it is not a plan, which has a `condition`, and a `rule` or `indicators`")
    written = fields.get("format")
    if isinstance(written, int) and written > NEWEST_FORMAT:
        raise PlanError(
            f"{path}: it has plan format {written}, from a newer dxgraph; this one reads format {NEWEST_FORMAT}"
        )
    try:
        return Plan.model_validate(fields)
    except ValidationError as error:
        raise PlanError(f"{path}: {one_line(describe_invalid(error), 500)}") from None
