"""A model writes a guideline's formula over the tools' measurements. Its names, numbers and units are checked."""

import ast
import math
import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field

from dxgraph.core.errors import PlanError
from dxgraph.core.plan import Name
from dxgraph.core.units import convert, pint_quantity, unit_key
from dxgraph.graph.planning.lexicon import Lexicon
from dxgraph.graph.planning.words import numbers_in
from dxgraph.inputs.names import name_key
from dxgraph.llm.session import Malformed, ModelSession, Reference
from dxgraph.tools.coding.formulas import Formula
from dxgraph.tools.declarations import Input, Quantity


class Variable(BaseModel):
    name: Name
    measurement: str = Field(min_length=1, max_length=200)
    unit: str | None = None


class StatedFormula(BaseModel):
    """The model's reply."""

    variables: list[Variable] = Field(max_length=8)
    formula: str | None = None


def write_formula(llm: ModelSession, label: str, text: str, unit: str | None, lexicon: Lexicon) -> Formula | None:
    """Return the formula that `text` gives for a value, over the tools' own names and units, with its result in `unit`.

    None if the text gives no formula. Raises `NoUsableReply` if no reply passes the checks.
    """

    def check(stated: StatedFormula) -> None:
        _in_tool_terms(stated, text, unit, lexicon)

    values = {"value": Reference(label), "text": Reference(text)}
    return _in_tool_terms(llm.ask("formula", values, StatedFormula, check=check, max_tokens=400), text, unit, lexicon)


def _in_tool_terms(stated: StatedFormula, text: str, unit: str | None, lexicon: Lexicon) -> Formula | None:
    if not stated.formula:
        return None
    formula, variables = _parsed(stated.formula), {variable.name: variable for variable in stated.variables}
    if set(formula.names) != variables.keys():
        raise Malformed("the formula must use each of its variables, and no other")
    operands = {name: _operand(variable, lexicon) for name, variable in variables.items()}
    if not any(isinstance(operand, Quantity) for operand in operands.values()):
        raise Malformed("none of its variables is measured on an image")
    if len({operand.name for operand in operands.values()}) < len(operands):
        raise Malformed("two variables are the same measurement")
    # "Squared" and "the mean of" state small numbers without writing them.
    if absent := formula.numbers - numbers_in(text) - {1, 2, 3}:
        raise Malformed(f"{absent.pop()} is not in the text")

    terms = {}
    for name, operand in operands.items():
        wanted = variables[name].unit
        factor = convert(1, operand.unit, wanted) if operand.unit and wanted else float(operand.unit == wanted)
        if not factor:
            raise Malformed(f"{name} is in {operand.unit or 'no unit'}, or another unit of that kind")
        terms[name] = operand.name if factor == 1 else f"({factor:.10g} * {operand.name})"
    written = re.sub(r"\b[a-z]\w*\b(?!\()", lambda word: terms.get(word[0], word[0]), str(formula))
    is_in_percent = unit_key(unit or "") == "percent" and 100 in formula.numbers
    factor = _factor(formula, variables, text, None if is_in_percent else unit)
    return _parsed(written if factor == 1 else f"{factor:.10g} * ({written})")


def _parsed(formula: str) -> Formula:
    try:
        return Formula.parse(formula)
    except PlanError as error:
        raise Malformed(str(error)) from None


def _operand(variable: Variable, lexicon: Lexicon) -> Quantity | Input:
    if (quantity := lexicon.named(variable.measurement)) and not quantity.sign:
        return quantity
    for given in lexicon.registry.inputs.values():
        if given.kind == "number" and name_key(variable.measurement) in map(name_key, (given.name, *given.aliases)):
            return given
    raise Malformed(f"no tool measures {variable.measurement!r}; name one measure of one structure")


def _factor(formula: Formula, variables: Mapping[str, Variable], text: str, unit: str | None) -> float:
    """Return what turns the formula's result into the limit's unit."""
    units = {name: pint_quantity(variable.unit) for name, variable in variables.items()}
    constants: list[ast.expr] = []
    own = _unit_of(formula.tree, units, constants)
    # With a bare limit, only the text can say whether the formula takes centimetres or millimetres.
    is_bare, words = unit is None and not own.dimensionless, re.findall(r"[^\W\d]+\d?", text)
    for name, taken in ((name, variable.unit) for name, variable in variables.items() if variable.unit):
        stated = {convert(1, word, taken) for word in words if word != "in" and len(word) > 1} - {None}
        if 1 not in stated and (stated or is_bare):
            raise Malformed(f"the text does not give {name} in {taken}")
    if is_bare:
        return 1
    wanted = pint_quantity(None) / 100 if unit and unit_key(unit) == "percent" else pint_quantity(unit)
    if wanted is None or not own.is_compatible_with(wanted):
        raise Malformed(f"it gives {own.units}, and the limit is in {unit}")
    factor = float(f"{(own / wanted).m_as(''):.10g}")
    # A number that is added, or that may itself convert units, would be converted twice.
    if factor != 1 and (constants or any(not 0.1 < number < 10 for number in formula.numbers)):
        raise Malformed(f"with its numbers, its units must give {unit}; leave out any conversion")
    return factor


def _unit_of(node: ast.expr, units: Mapping[str, Any], constants: list[ast.expr]) -> Any:
    """Work out the unit of a formula's part. A bare number that is added to a measurement goes into `constants`."""
    match node:
        case ast.Name(name) if name in units:
            return units[name]
        case ast.UnaryOp(_, operand):
            return _unit_of(operand, units, constants)
        case ast.BinOp(base, ast.Pow(), ast.Constant(power)):
            return _unit_of(base, units, constants) ** power
        case ast.Call(ast.Name("sqrt"), [operand]):
            return _unit_of(operand, units, constants) ** 0.5
        case ast.BinOp(left, ast.Mult() | ast.Div() as sign, right):
            power = 1 if isinstance(sign, ast.Mult) else -1
            return _unit_of(left, units, constants) * _unit_of(right, units, constants) ** power
        case ast.BinOp(left, _, right):
            terms = [left, right]
        case ast.Call(_, arguments):
            terms = arguments
        case _:
            terms = []
    measured = [_unit_of(term, units, constants) for term in terms if Formula(term).names] or [pint_quantity(None)]
    if not all(
        own.is_compatible_with(measured[0]) and math.isclose((own / measured[0]).m_as(""), 1) for own in measured
    ):
        raise Malformed(f"the terms of {ast.unparse(node)} have different units")
    if not measured[0].unitless:
        constants += [term for term in terms if not Formula(term).names]
    return measured[0]
