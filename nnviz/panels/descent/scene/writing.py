"""A typed formula as the card and the titles show it, with live numbers for its variables."""

import ast
from collections.abc import Mapping

from nnviz.core.formula import Node, Num, Row, math
from nnviz.formats.expression import read_expression

_SUM, _PRODUCT, _POWER, _ATOM = range(4)  # how tightly each binds
_DEEPEST = 40
_CALLS = {"sqrt": r"\sqrt{#}", "log2": "log_2(#)", "log10": "log_{10}(#)"}


def _is_coefficient(left: ast.expr, right: ast.expr) -> bool:
    """Whether a product reads well with no sign, as 2x and 10y² do."""
    base = right.left if isinstance(right, ast.BinOp) and isinstance(right.op, ast.Pow) else right
    return isinstance(left, ast.Constant) and isinstance(base, ast.Name)


def written(text: str, variables: Mapping[str, Node]) -> Row:
    def write(node: ast.expr, least: int, depth: int) -> Row:
        row, binding = parts(node, depth + 1) if depth < _DEEPEST else (math("⋯"), _ATOM)
        return row if binding >= least else math("(#)", row)

    def parts(node: ast.expr, depth: int) -> tuple[Row, int]:
        match node:
            case ast.Constant(float(value)):
                return math("#", Num(value, given=True, decimals=8)), _ATOM if value < 1e7 else _PRODUCT
            case ast.Name(name):
                return math("#", variables.get(name, name)), _ATOM
            case ast.UnaryOp(sign, operand):
                template = "−#" if isinstance(sign, ast.USub) else "#"
                return math(template, write(operand, _PRODUCT, depth)), _SUM
            case ast.BinOp(base, ast.Pow(), exponent) | ast.Call(ast.Name("pow"), [base, exponent]):
                return math("#^{#}", write(base, _ATOM, depth), write(exponent, _SUM, depth)), _POWER
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
                template = "# + #" if isinstance(sign, ast.Add) else "# − #"
                return math(template, write(left, _SUM, depth), write(right, _PRODUCT, depth)), _SUM
            case ast.BinOp(left, sign, right):
                template = "# × #" if isinstance(sign, ast.Mult) else "#/#"
                if isinstance(sign, ast.Mult) and not variables and _is_coefficient(left, right):
                    template = "##"
                binding = _SUM if isinstance(left, ast.UnaryOp) else _PRODUCT
                return math(template, write(left, binding, depth), write(right, _POWER, depth)), binding
        assert isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
        template = _CALLS.get(node.func.id, f"{node.func.id}({', '.join('#' * len(node.args))})")
        return math(template, *(write(argument, _SUM, depth) for argument in node.args)), _ATOM

    return write(read_expression(text).tree, _SUM, 0)
