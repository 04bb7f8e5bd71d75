"""What a finding points to: files, quotes, guideline passages, checklists and drawings."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from dxgraph.core.fields import Omittable


class Evidence(BaseModel):
    """A `mask` or `image` at `path` (relative to the result's folder), or a `quote` from the file `source`.

    A mask's `source` is the input that it outlines, and `structures` gives the labels that make up each structure.
    """

    model_config = ConfigDict(frozen=True)

    kind: Literal["mask", "image", "quote", "code"]
    path: Omittable[str] = None
    source: Omittable[str] = None
    quote: Omittable[str] = None
    structures: Omittable[dict[str, list[int]]] = None
    frame: Omittable[int] = None  # of a cine, from 0: the frame that the mask outlines


class Citation(BaseModel):
    """Words that occur, as they stand, in a guideline or a model card."""

    model_config = ConfigDict(frozen=True)

    source: str
    quote: str


class Notice(BaseModel):
    """A warning: `code` for programs, `message` for people."""

    model_config = ConfigDict(frozen=True)

    code: str
    message: str


class Check(BaseModel):
    """One line of a rule's checklist, with the lines below it. `met` is None when it is unknown."""

    text: str
    met: bool | None = None
    value: str | None = None
    parts: list["Check"] = []

    def lines(self, depth: int = 0) -> list[tuple[int, "Check"]]:
        """Return this line and all below it, each with its depth."""
        return [(depth, self), *(line for part in self.parts for line in part.lines(depth + 1))]

    @property
    def shown_status(self) -> str:
        return {True: "met", False: "not met", None: "unknown"}[self.met]


class Line(BaseModel):
    """A contour or a measuring line through (x, y) points. Lines with one `label` share a colour."""

    label: str
    points: list[tuple[float, float]]
    closed: bool = False
    style: Literal["contour", "measure", "guide"] = "contour"


class Figure(BaseModel):
    """Lines over the picture at `image`, in its pixels; or, with `axes` instead, a plot of them."""

    title: str
    image: str | None = None
    size: tuple[int, int] | None = None
    axes: tuple[str, str] | None = None
    lines: list[Line] = []
