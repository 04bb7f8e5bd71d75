"""Arithmetic on measured values. It is done on intervals, so errors and bounds carry through."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from dxgraph.core.errors import PlanError

LONGEST_FORMULA, HIGHEST_POWER = 400, 4
CONSTANTS = {"pi": math.pi}
_ARITHMETIC: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}

Span = tuple[float, float]  # the least and the greatest that a value can be


class UndefinedError(Exception):
    """The formula has no value for some of the numbers that its operands may be."""


@dataclass(frozen=True)
class Formula:
    tree: ast.expr

    @classmethod
    def parse(cls, text: str) -> "Formula":
        """Read numbers, names, + - * / **, brackets, pi, sqrt, abs, min and max. Raises `PlanError` for the rest."""
        if len(text) > LONGEST_FORMULA:
            raise PlanError(f"A formula has at most {LONGEST_FORMULA} characters.")
        try:
            tree = ast.parse(text.strip().replace("^", "**").replace("×", "*"), mode="eval").body
        except (SyntaxError, ValueError):
            raise PlanError(f"The formula {text!r} is not arithmetic.") from None
        _check(tree)
        return cls(tree)

    @property
    def names(self) -> list[str]:
        called = {node.func for node in ast.walk(self.tree) if isinstance(node, ast.Call)}
        used = [node for node in ast.walk(self.tree) if isinstance(node, ast.Name) and node not in called]
        used.sort(key=lambda node: node.col_offset)
        return list(dict.fromkeys(node.id for node in used if node.id not in CONSTANTS))

    @property
    def numbers(self) -> set[float]:
        constants = (node.value for node in ast.walk(self.tree) if isinstance(node, ast.Constant))
        return {number for number in constants if isinstance(number, int | float)}

    def span(self, operands: Mapping[str, Span]) -> Span:
        """Return limits that hold the result wherever each operand lies. A name that is used twice widens them."""
        return _span(self.tree, {name: (value, value) for name, value in CONSTANTS.items()} | dict(operands))

    def __str__(self) -> str:
        return ast.unparse(self.tree)


def _check(node: ast.expr) -> None:
    match node:
        case ast.Name():
            parts: list[ast.expr] = []
        case ast.Constant(int() | float() as number) if abs(number) < 1e9:
            parts = []
        case ast.BinOp(base, ast.Pow(), ast.Constant(int() | float() as power)) if 0 < power <= HIGHEST_POWER:
            parts = [base]
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div(), right):
            parts = [left, right]
        case ast.UnaryOp(ast.USub(), operand) | ast.Call(ast.Name("sqrt" | "abs"), [operand], []):
            parts = [operand]
        case ast.Call(ast.Name("min" | "max"), [_, _, *_] as arguments, []):
            parts = arguments
        case _:
            allowed = f"numbers, names, + - * /, powers up to {HIGHEST_POWER}, pi, sqrt, abs, min and max"
            raise PlanError(f"A formula cannot hold {ast.unparse(node)!r}, only {allowed}.")
    for part in parts:
        _check(part)


def _span(node: ast.expr, operands: Mapping[str, Span]) -> Span:
    match node:
        case ast.Name(name):
            return operands[name]
        case ast.Constant(int() | float() as number):
            return float(number), float(number)
        case ast.UnaryOp(_, operand):
            low, high = _span(operand, operands)
            return -high, -low
        case ast.BinOp(left, sign, right):
            return _combined(type(sign), _span(left, operands), _span(right, operands))
        case ast.Call(ast.Name("sqrt"), [operand]):
            return _combined(ast.Pow, _span(operand, operands), (0.5, 0.5))
        case ast.Call(ast.Name("abs"), [operand]):
            low, high = _span(operand, operands)
            return max(0.0, low, -high), max(-low, high)
        case ast.Call(ast.Name(name), arguments):
            lows, highs = zip(*(_span(argument, operands) for argument in arguments), strict=True)
            return (min(lows), min(highs)) if name == "min" else (max(lows), max(highs))
    raise AssertionError(node)


def _combined(sign: type, first: Span, second: Span) -> Span:
    if sign is ast.Div and second[0] <= 0 <= second[1]:
        raise UndefinedError("it divides by a value that may be zero")
    ends = [*first, 0.0] if sign is ast.Pow and first[0] < 0 < first[1] else first
    try:
        results = [_ARITHMETIC[sign](ours, theirs) for ours in ends for theirs in second]
    except ValueError:
        raise UndefinedError("it takes the root of a value that may be negative") from None
    except OverflowError:
        raise UndefinedError("its value is too large") from None
    return min(results), max(results)
