"""The plan steps that run stored code or a stored formula. They call no model."""

from dxgraph.core.errors import PlanError
from dxgraph.core.evidence import Evidence
from dxgraph.core.limits import Bound
from dxgraph.tools.coding.formulas import Formula, UndefinedError
from dxgraph.tools.coding.sandbox import CodeFailed, run_measure
from dxgraph.tools.context import ToolContext
from dxgraph.tools.declarations import Outcome, Unusable
from dxgraph.tools.regions import flat_structures
from dxgraph.tools.registry import tool

# Stands for the open end of a bound, as infinity times zero is no number.
FAR = 1e12


@tool("coding", gives=None)
def compute(ctx: ToolContext, subject: Outcome, *, code: str) -> Outcome:
    """Run the step's `code` on an outline's structures, in the sandbox."""
    structures = flat_structures(ctx, subject)
    try:
        value = run_measure(str(code), structures)
    except CodeFailed as failure:
        raise Unusable("code_failed", f"The plan's code failed: {failure}.") from None
    return Outcome(value=value, note="Computed by code in the plan.", evidence=[Evidence(kind="code", quote=code)])


@tool("coding", gives=None, refers=["of"])
def calculate(ctx: ToolContext, subject: Outcome, *, formula: str, of: dict[str, Outcome | float]) -> Outcome:
    """Work out a `formula` from the values that `of` lists, such as CT measurements, with their errors and bounds."""
    parsed = Formula.parse(str(formula))
    if not isinstance(of, dict) or set(parsed.names) != of.keys():
        raise PlanError(f"calculate needs a list of the formula's names: `of: [{', '.join(parsed.names)}]`.")
    operands = {name: Outcome(value=given) if isinstance(given, int | float) else given for name, given in of.items()}
    values, within_error, possible = {}, {}, {}
    for name, operand in operands.items():
        if not isinstance(operand, Outcome) or not isinstance(operand.value, float):
            raise PlanError(f"calculate takes numbers, and {name} is none.")
        value, error = operand.value, operand.error or 0.0
        side = (operand.bound or "")[:1]
        values[name], within_error[name] = (value, value), (value - error, value + error)
        possible[name] = -FAR if side == "<" else value - error, FAR if side == ">" else value + error
    try:
        (value, _), (low, high), (least, greatest) = map(parsed.span, (values, within_error, possible))
    except UndefinedError as fault:
        raise Unusable("no_value", f"{parsed} has no sure value: {fault}.") from None
    bounded = " and ".join(name for name, operand in operands.items() if operand.bound)
    if least < low and greatest > high:
        raise Unusable("cut_off", f"Only a bound is known for {bounded}, so {parsed} could be more or less.")
    bound: Bound | None = ">=" if greatest > high else "<=" if least < low else None
    return Outcome(
        value=value,
        bound=bound,
        error=max(value - low, high - value) or None,
        estimate=any(operand.estimate for operand in operands.values()),
        note="Calculated by a formula in the plan" + (", from a value that is only a bound." if bound else "."),
        evidence=[Evidence(kind="code", quote=str(parsed))],
    )
