"""What a tool takes and gives. The planner, the validator, the orchestrator and `dxgraph tools` all read this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, JsonValue

from dxgraph.core.evidence import Evidence, Figure, Notice
from dxgraph.core.limits import Bound, Reading

FILE_KINDS = ("picture", "cine", "volume", "scan", "mask", "document")


@dataclass(frozen=True)
class Input:
    """Something a user can give, under one name in `--set`, in Python and in manifests.

    A tool gets a `Picture`, `Cine` or `Volume`, the `Path` of a mask or a document, a float, a bool or a string.
    A `scan` is a `Picture` or a `Volume`, whichever the file holds.
    """

    name: str
    kind: Literal["picture", "cine", "volume", "scan", "mask", "document", "number", "fact", "choice", "text"]
    about: str
    modalities: tuple[str, ...] = ()
    unit: str | None = None
    plausible: tuple[float, float] | None = None
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # each with its other spellings
    group: bool = False  # guidelines may give limits for each of its choices
    bare: bool = False  # a file given without a name may be taken for this
    assumes: bool = False  # and doing so assumes what the content cannot show, such as the view
    aliases: tuple[str, ...] = ()  # other names that it may be given under
    other_units: tuple[str, ...] = ()  # that `unit` does not convert to, but the plan has limits in
    ratio: bool = False  # it has no unit, and may be given as a percentage

    @property
    def is_file(self) -> bool:
        return self.kind in FILE_KINDS


@dataclass(frozen=True)
class Quantity:
    """A value that can be an indicator. Guidelines name it by its label or one of its `aliases`."""

    name: str
    label: str
    unit: str | None = None
    aliases: tuple[str, ...] = ()
    plausible: tuple[float, float] | None = None
    worse: Literal["higher", "lower"] = "higher"
    decimals: int = 2
    sign: bool = False  # present or absent: the tool reads it, and it needs no limit
    card: str | None = None  # the model whose card states its limits, where no guideline can
    suggests: str | None = None  # the pattern that an abnormal value points to
    read_as: str | None = None  # the indicator whose limits it shares, as one of a pair of organs does
    about: tuple[str, ...] = ()  # word beginnings, one of which a note must hold before a mere alias names it
    not_about: tuple[str, ...] = ()  # word beginnings in a note's title that show it means another organ
    same_words: tuple[tuple[str, ...], ...] = ()  # words that stand for each other in its aliases
    references: tuple[str, ...] = ()  # other names of its `ref_*` column


@dataclass(frozen=True)
class Product:
    """An object made for later steps, such as a segmentation. `structures` gives the labels of each in its mask."""

    name: str
    label: str
    structures: Mapping[str, tuple[int, ...]] = field(default_factory=dict)


class Outcome(BaseModel):
    """What a tool returns. It goes into the graph's state, so arrays stay in the artifact store."""

    value: float | bool | None = None
    reading: Reading | None = None  # set by tools that read a sign themselves
    estimate: bool = False  # not measured as the guideline prescribes: it may be borderline, never abnormal
    bound: Bound | None = None  # the true value lies on this side of `value`, as when a scan cuts an organ off
    error: float | None = None  # how far the true value may lie from `value`
    given: bool = False  # typed in, not measured
    unit: str | None = None  # one of its input's `other_units`
    label: str | None = None  # in place of the quantity's, where this case allows a more exact one
    note: str | None = None
    details: dict[str, JsonValue] = {}
    masks: dict[str, str] = {}  # artifact paths, by the input that each outlines
    groups: dict[str, str] = {}  # what the tool learnt that chooses limits, such as the modality
    evidence: list[Evidence] = []
    figures: list[Figure] = []
    warnings: list[Notice] = []


class Unusable(Exception):
    """Raised by a tool whose check failed. What depends on it is `not_assessed`, with this reason.

    It also becomes a warning, unless it is `quiet`: expected for this kind of input.
    """

    def __init__(self, code: str, reason: str, figures: list[Figure] | None = None, *, quiet: bool = False) -> None:
        super().__init__(reason)
        self.code, self.reason, self.figures, self.quiet = code, reason, figures or [], quiet


@dataclass(frozen=True)
class Action:
    """One thing a tool can do: `function(ctx, **objects, **step.options) -> Outcome`.

    It runs when all of `takes` are present, and gets None for each absent `optional`. With `takes_any`, one of those
    must be present as well. An open action has `gives=None`: it gets its step's object as `subject`, and the step
    names the output. The options listed in `refers` name further objects, and arrive as those objects; a list of names
    arrives as a dict.
    """

    tool: str
    name: str
    function: Callable[..., Outcome]
    takes: tuple[str, ...]
    gives: Quantity | Product | None
    optional: tuple[str, ...] = ()
    takes_any: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    refers: tuple[str, ...] = ()
    on_request: bool = False  # the planner never picks it: a person puts it in a plan

    @property
    def key(self) -> str:
        return f"{self.tool}.{self.name}"

    @property
    def reads(self) -> tuple[str, ...]:
        return (*self.takes, *self.takes_any, *self.optional)

    @property
    def about(self) -> str:
        return (self.function.__doc__ or "").strip().split("\n")[0]

    @property
    def signature(self) -> str:
        """What a stored plan relies on."""
        if self.gives is None:
            return "any -> any"
        unit = f" [{self.gives.unit}]" if isinstance(self.gives, Quantity) and self.gives.unit else ""
        objects = [*self.takes, *([" | ".join(self.takes_any)] if self.takes_any else [])]
        return f"{', '.join(objects)} -> {self.gives.name}{unit}"
