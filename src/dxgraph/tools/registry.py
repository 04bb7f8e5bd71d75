"""The one list of tools. Other packages add to it with `@tool`, in a module named by a `dxgraph.tools` entry point."""

import importlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import entry_points
from typing import TypeVar

from dxgraph.core.errors import SetupError
from dxgraph.core.plan import Plan, Step, TypedInput
from dxgraph.core.rules import Choice, Comparison
from dxgraph.core.units import convert_limit
from dxgraph.tools.declarations import Action, Input, Outcome, Product, Quantity

BUILT_IN = (
    "dxgraph.tools.fundus",
    "dxgraph.tools.heart",
    "dxgraph.tools.ct.tools",
    "dxgraph.tools.chest",
    "dxgraph.tools.vqa",
    "dxgraph.tools.coding",
    "dxgraph.tools.detection",
    "dxgraph.tools.sam",
    "dxgraph.tools.hub_classifiers",
    "dxgraph.tools.trained",
)

LABS = Input("labs", "document", "A laboratory file. Its latest results supply the values that are not given.")

Function = TypeVar("Function", bound=Callable[..., Outcome])
Finder = Callable[[str], tuple[Quantity, Step] | None]


@dataclass
class Registry:
    actions: dict[str, Action] = field(default_factory=dict)
    inputs: dict[str, Input] = field(default_factory=dict)
    finders: list[Finder] = field(default_factory=list)
    # Most nodes of a case ask for these, and a batch's cases share their plan.
    _latest: tuple[Plan, dict[str, Input]] | None = field(default=None, init=False, repr=False, compare=False)

    def finder(self, function: Finder) -> Finder:
        """Register a function that gives the quantity that a whole phrase names, and the step that measures it.

        It serves an open action whose quantities are too many to declare. It must know each by its own name too.
        """
        self.finders.append(function)
        return function

    def find(self, phrase: str) -> tuple[Quantity, Step] | None:
        return next(filter(None, (finder(phrase) for finder in self.finders)), None)

    def quantities_of(self, plan: Plan) -> dict[str, Quantity]:
        """Return the quantities that a plan's steps give, by name."""
        found = {}
        for step in plan.steps:
            gives = self.action(step).gives
            if gives is None and (match := self.find(step.output)) and match[1].action == step.action:
                gives = match[0]
            if isinstance(gives, Quantity):
                found[step.output] = gives
        return found

    def declare(self, wanted: Input) -> Input:
        """Needed only for an input that no tool takes, such as one that chooses between limits."""
        if self.inputs.setdefault(wanted.name, wanted) != wanted:
            raise SetupError(f"Two tools declare the input {wanted.name!r} differently.")
        return wanted

    def tool(
        self,
        name: str,
        *,
        gives: Quantity | Product | None,
        takes: Iterable[Input | Quantity | Product] = (),
        takes_any: Iterable[Input | Quantity | Product] = (),
        optional: Iterable[Input | Quantity | Product] = (),
        models: Iterable[str] = (),
        refers: Iterable[str] = (),
        on_request: bool = False,
    ) -> Callable[[Function], Function]:
        """Register the decorated function as an action, named after it, of the tool `name`."""

        def names(objects: Iterable[Input | Quantity | Product]) -> tuple[str, ...]:
            listed = list(objects)
            for declared in listed:
                if isinstance(declared, Input):
                    self.declare(declared)
            return tuple(declared.name for declared in listed)

        def register(function: Function) -> Function:
            objects = names(takes), gives, names(optional), names(takes_any)
            action = Action(name, function.__name__, function, *objects, tuple(models), tuple(refers), on_request)
            self.actions[action.key], self._latest = action, None
            return function

        return register

    @property
    def quantities(self) -> dict[str, Quantity]:
        return {a.gives.name: a.gives for a in self.actions.values() if isinstance(a.gives, Quantity)}

    @property
    def products(self) -> dict[str, Product]:
        return {a.gives.name: a.gives for a in self.actions.values() if isinstance(a.gives, Product)}

    def producers(self, name: str) -> list[Action]:
        """The actions that a planner may use to get `name`, the preferred first."""
        return [a for a in self.actions.values() if a.gives and a.gives.name == name and not a.on_request]

    def action(self, step: Step) -> Action:
        return self.actions[f"{step.tool}.{step.action}"]

    def reads(self, step: Step) -> tuple[str, ...]:
        """Every object that a step may use. A name that is an input means the input, never an output."""
        return tuple(dict.fromkeys((*self.needs(step), *self.action(step).reads)))

    def needs(self, step: Step) -> tuple[str, ...]:
        """The objects without which a step cannot run."""
        action = self.action(step)
        given = [step.options[option] for option in action.refers if option in step.options]
        referred = (str(name) for names in given for name in (names if isinstance(names, list) else [names]))
        return (*(() if action.gives else (step.object,)), *action.takes, *referred)

    def inputs_of(self, plan: Plan) -> dict[str, Input]:
        """Return all that a user can give to a plan: its tools' inputs, its typed values, and a laboratory file."""
        inputs, typed = self.tool_inputs_of(plan), self.typed_inputs_of(plan)
        for name, wanted in typed.items():
            own = inputs.get(name)
            inputs[name] = replace(own, aliases=(*own.aliases, *wanted.aliases)) if own else wanted
        outputs = {step.output for step in plan.steps}
        if any(wanted.kind == "number" for name, wanted in typed.items() if name not in outputs):
            inputs.setdefault(LABS.name, LABS)
        return inputs

    def tool_inputs_of(self, plan: Plan) -> dict[str, Input]:
        """Return the declared inputs that a plan's steps read, and the groups that its limits depend on."""
        names = [name for step in plan.steps for name in self.reads(step)]
        names += [key for indicator in plan.indicators for variant in indicator.variants for key in variant.when]
        choices = (name for name, typed in plan.typed_inputs().items() if typed.kind == "choice")
        names += [name for name in choices if name in self.inputs and self.inputs[name].group]
        return {name: self.inputs[name] for name in names if name in self.inputs}

    def typed_inputs_of(self, plan: Plan) -> dict[str, Input]:
        """Return each quantity and fact of a plan as an input, whether or not a step can measure it."""
        if not (latest := self._latest) or latest[0] is not plan:
            latest = self._latest = plan, self._typed_inputs(plan)
        return dict(latest[1])

    def _typed_inputs(self, plan: Plan) -> dict[str, Input]:
        typed, quantities = plan.typed_inputs(), self.quantities_of(plan)
        for indicator in plan.indicators:
            has_limits = indicator.normal or indicator.abnormal or indicator.variants
            if has_limits or indicator.name not in typed:
                words = typed.get(indicator.name) or indicator
                typed[indicator.name] = TypedInput(
                    name=indicator.name,
                    label=words.label or indicator.label,
                    kind="number" if has_limits else "fact",
                    unit=indicator.unit or words.unit,
                    aliases=getattr(words, "aliases", []),
                )
        for name in quantities:
            typed.setdefault(name, TypedInput(name=name))
        return {name: _as_input(wanted, quantities.get(name), plan) for name, wanted in typed.items()}


def _as_input(typed: TypedInput, quantity: Quantity | None, plan: Plan) -> Input:
    aliases = tuple(filter(None, (typed.label, *typed.aliases)))
    if quantity:
        return Input(
            typed.name,
            "fact" if quantity.sign else "number",
            quantity.label,
            unit=quantity.unit,
            plausible=quantity.plausible,
            aliases=(quantity.label, *quantity.aliases, *aliases),
            ratio=quantity.unit is None,
        )
    uses = [criterion for criterion in plan.criteria if criterion.name == typed.name]
    own_ends = {
        convert_limit(end, criterion.unit, typed.unit)
        for criterion in uses
        if isinstance(criterion, Comparison)
        for end in criterion.limit.ends
    }
    choices = typed.choices or [criterion.value for criterion in uses if isinstance(criterion, Choice)]
    return Input(
        typed.name,
        typed.kind,
        typed.label or typed.name.replace("_", " ").capitalize(),
        unit=typed.unit,
        choices=dict.fromkeys(choices, ()),
        aliases=aliases,
        other_units=tuple(
            unit
            for unit, pairs in typed.restated.items()
            if own_ends <= dict(pairs).keys() and all(indicator.name != typed.name for indicator in plan.indicators)
        ),
        ratio=typed.unit is None and bool(own_ends) and all(0 < (end or 0) < 1 for end in own_ends),
    )


_registry = Registry()
tool, declare, finder = _registry.tool, _registry.declare, _registry.finder


def declared_input(name: str) -> Input:
    """Return an input of the built-in tools, so that a plug-in's tool can take the same one."""
    _import_built_in()
    if name not in _registry.inputs:
        raise SetupError(f"No tool declares an input named {name!r}. They are: {', '.join(_registry.inputs)}.")
    return _registry.inputs[name]


def _import_built_in() -> None:
    for module in BUILT_IN:
        importlib.import_module(module)


@cache
def load_registry() -> Registry:
    """Return the built-in tools and those of installed plug-ins."""
    _import_built_in()
    for entry in entry_points(group="dxgraph.tools"):
        try:
            entry.load()
        except Exception as error:
            raise SetupError(f"The tool plug-in {entry.name!r} ({entry.value}) failed to load: {error}") from error
    return _registry
