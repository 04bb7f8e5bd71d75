"""A field type for stored models."""

import operator
from functools import partial
from typing import Annotated, TypeVar

from pydantic import Field

Value = TypeVar("Value")

# Left out of the JSON when None. The check is no Python function, as pydantic turns a Ctrl-C in one into a ValueError.
Omittable = Annotated[Value | None, Field(exclude_if=partial(operator.is_, None))]
