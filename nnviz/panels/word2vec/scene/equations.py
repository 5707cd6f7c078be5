"""Where each single number comes from."""

from collections.abc import Callable, Collection
from dataclasses import replace

from nnviz.core.formula import Equation, Node, Num, Row, Word, math, total
from nnviz.model.word2vec.sampling import POWER
from nnviz.panels.word2vec.scene.values import INPUT, NEW, OLD, OUTPUT, ExampleValues

_MOST_TERMS, _LONGEST_SUM = 4, 300


def equation(v: ExampleValues, kind: str, *place: int) -> Equation:
    if v.objective == "hierarchical" and kind in ("z", "p"):
        return v.tree.score_equation(*place) if kind == "z" else v.tree.branch_equation(v.left_of(*place))
    formula, symbols = _formula(v, kind, place)
    return Equation(v(kind, *place), formula, symbols)


def _times(count: int, term: Node) -> Node:
    return term if count == 1 else math(f"{count} × #", term)


def _sum(terms: list[Node]) -> Row:
    return total(terms, most=_MOST_TERMS)


def _sum_over(rows: Collection[int], term: Callable[[int], Node]) -> Row | None:
    """Over a large vocabulary the Σ stands alone, since making its terms would stall the window."""
    return _sum([term(row) for row in rows]) if len(rows) <= _LONGEST_SUM else None


def lookup(v: ExampleValues, row: int, result: Num) -> Equation:
    """One word's one-hot vector times the table's first column. The 1 is kept out of the elided terms."""
    rows = v.rows(INPUT, 12)
    rows = rows if len(rows) <= 5 else [row, *(other for other in rows if other != row)]
    cells = [v("v", other, 0) if other == row else replace(v("v", other, 0), id=None) for other in rows]
    terms = [math("# × #", Num(int(cell.id is not None), given=True), cell) for cell in cells]
    return Equation(result, total(terms), math("Σ_w x_w v_{w,1}"))


def _formula(v: ExampleValues, kind: str, place: tuple[int, ...]) -> tuple[Row | None, Row | None]:
    """In numbers, and in symbols where a Σ says it better."""
    inputs, outputs = v.times
    size, columns = len(v.example.inputs), range(v.dimensions)
    match (kind, *place):
        case ("h", int(i)):
            terms: list[Node] = [v("v", row, i) for row in v.example.inputs]
            if size == 1:
                return math("#", *terms), None
            return math(rf"(#) / {size}", _sum(terms)), math(rf"(Σ_w v_{{w,{i + 1}}}) / C")
        case ("power sum",):
            others = [row for row in range(len(v.names[INPUT])) if row != v.example.target]
            powers = _sum_over(others, lambda row: math(f"#^{{{POWER}}}", v("count", row)))
            return powers, math(f"Σ_w n_w^{{{POWER}}}")
        case ("noise", int(row)) if row != v.example.target:
            power = math(f"#^{{{POWER}}}", v("count", row))
            return math("# / #", power, v("power sum")), math(f"# / Σ_w n_w^{{{POWER}}}", power)
        case ("z", int(row)):
            terms = [math("# × #", v("h", i), v("u", row, i)) for i in columns]
            return _sum(terms), math("h · v′_{#}", Word(v.names[OUTPUT][row]))
        case ("exp", int(row)):
            return math("exp(#)", v("z", row)), None
        case ("exp sum",):
            return _sum_over(outputs, lambda row: math("e^{#}", v("z", row))), math("Σ_w e^{z_w}")
        case ("p", int(row)) if v.objective == "softmax":
            if v.overflows:
                return None, math("softmax(z)_{#}", Word(v.names[OUTPUT][row]))
            return math("e^{#} / #", v("z", row), v("exp sum")), None
        case ("p", int(row)):
            return math("1 / (1 + e^{−#})", v("z", row)), math("σ(#)", v("z", row))
        case ("loss",):
            return _loss(v, "p")
        case ("loss after",):
            return _loss(v, "p after")
        case ("delta", int(row)):
            error = math("# − #", v("p", row), v("y", row))
            return error if outputs[row] == 1 else math(f"{outputs[row]} × (#)", error), None
        case ("gu", int(row), int(i)) if row in outputs:
            return math("# × #", v("delta", row), v("h", i)), None
        case ("gh", int(i)):
            products = _sum_over(outputs, lambda row: math("# × #", v("delta", row), v("u", row, i)))
            return products, math(f"Σ_j δ_j v′_{{j,{i + 1}}}")
        case ("gv", int(row), int(i)) if row in inputs:
            return math("#" if size == 1 else f"# / {size}", _times(inputs[row], v("gh", i))), None
        case ("nv" | "nu", int(row), int(i)):
            old = OLD[NEW.index(kind)]
            return math("# − # × #", v(old, row, i), v.rate, v("g" + old, row, i)), None
        case ("p after", int(row)):
            rule = "softmax(z^+)_{#}" if v.objective == "softmax" else "σ(h^+ · v′^+_{#})"
            return None, math(rule, Word(v.names[OUTPUT][row]))
    return None, None


def _loss(v: ExampleValues, prediction: str) -> tuple[Row | None, Row | None]:
    if v.objective == "softmax":
        return math("−ln(#)", v(prediction, v.focus)), None
    if v.objective == "hierarchical" and prediction == "p":
        return math("−ln(#)", v.tree.probability(v.example.target)), None
    rule = math("−Σ_{y=1} ln ŷ − Σ_{y=0} ln(1 − ŷ)")
    if max(v.trace.loss, v.trace.loss_after) > 20:  # 1 − ŷ would be lost in rounding
        return None, rule
    terms = [
        _times(count, math("ln(#)" if v("y", row).value else "ln(1 − #)", v(prediction, row)))
        for row, count in v.times[OUTPUT].items()
    ]
    return math("−(#)", _sum(terms)), rule
