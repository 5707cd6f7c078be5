"""The equations on a step's card: for the word that is followed, or for whole matrices."""

from nnviz.core.formula import Equation, Matrix, Num, Row, Word, math, matrix
from nnviz.core.quantity import Quantity
from nnviz.panels.attention.scene.calculation import Calculation, Head


def rule(whole: Calculation) -> Row:
    """All of attention in one line."""
    scores = r"\frac{Q K^\text{T}}{\sqrt{d}}" if whole.settings.scaled else r"Q K^\text{T}"
    return math(f"Z = softmax({scores}{' + mask' * whole.settings.causal}) V")


def row_of(quantity: Quantity, i: int, columns: slice = slice(None)) -> Matrix:
    """One word's row, under the quantity's small letter."""
    letter, marks = quantity.symbol[0].lower(), quantity.symbol[1:]
    entries = (quantity[i, c] for c in range(quantity.shape[1])[columns])
    return matrix([entries], math(f"{letter}{marks}_#", Word(quantity.names(0)[i])))


def word_equations(whole: Calculation, topic: str, head: Head, i: int) -> list[Equation]:
    """For word i. Two entries are written out, and more go together as a row."""
    if topic in whole.projections:
        weight, bias, result = whole.projections[topic]
        if result.shape[1] <= 2 or not whole.by_hand:
            return [result.equation(i, c) for c in range(min(result.shape[1], 2))]
        formula = math("# #", row_of(whole.x, i), weight.matrix())
        if bias is not None:
            formula = math("# + #", formula, matrix([bias], bias.symbol))
        return [Equation(row_of(result, i), formula, brief=len(weight) > 2 or result.shape[1] > 4)]
    count = len(whole.words)
    match topic:
        case "products":
            return [head.products.equation(i, int(head.masked.values[i].argmax()))]
        case "scores":
            return [
                Equation(row_of(head.scores, i), math(r"\frac{#}{#}", row_of(head.products, i), head.root))
            ]
        case "masked":
            return [head.masked.equation(i, j) for j in range(i + 1, count)[:2]]
        case "powers":
            scores = matrix([(head.score(i, j) for j in range(count))], row_of(head.masked, i).symbol)
            formula = (
                math("exp(# − #)", scores, head.largest(i)) if head.shifted[i] else math("exp(#)", scores)
            )
            return [Equation(row_of(head.powers, i), formula)]
        case "totals":
            return [head.totals.equation(i)]
        case "weights":
            return [
                Equation(
                    row_of(head.weights, i), math(r"\frac{#}{#}", row_of(head.powers, i), head.totals[i])
                )
            ]
    columns = range(whole.v.shape[1])[head.value_columns]
    if len(columns) <= 2 or not whole.by_hand:
        return [whole.output.equation(i, c) for c in columns[:2]]
    formula = math("# #", row_of(head.weights, i), _part(whole.v, head, head.value_columns))
    return [Equation(row_of(whole.output, i, head.value_columns), formula, brief=True)]


def matrix_equations(whole: Calculation, topic: str, head: Head, i: int) -> list[Equation]:
    """The rule, whose numbers are in the picture. Of matrices too large for that, an entry of word i too."""
    if topic == "masked":
        kept = f"m_{{i,j}} = {head.scores.symbol[0].lower()}_{{i,j}}   (j ≤ i)"
        return [Equation(symbols=math(kept)), Equation(symbols=math("m_{i,j} = −∞   (j > i)"))]
    if not whole.by_hand:
        example = whole.x.equation(i, 0) if topic == "x" else word_equations(whole, topic, head, i)[0]
        return [Equation(symbols=_symbols(whole, topic, head)), example]
    if topic == "weights":  # by rows, since the softmax is
        count = range(len(whole.words))
        rows = (matrix([(head.score(i, j) for j in count)], row_of(head.masked, i).symbol) for i in count)
        return [
            Equation(row_of(head.weights, i), math("softmax(#)", scores), brief=True)
            for i, scores in enumerate(rows)
        ]
    return [Equation(*_matrix_formula(whole, topic, head), brief=True)]


def _matrix_formula(whole: Calculation, topic: str, head: Head) -> tuple[Matrix, Row]:
    if topic in whole.projections:
        weight, bias, result = whole.projections[topic]
        formula = math("# #", whole.x.matrix(), weight.matrix())
        if bias is not None:
            formula = math("# + #", formula, matrix([bias], bias.symbol))
        return result.matrix(), formula
    if topic == "x" and whole.positions is not None:
        return whole.x.matrix(), math("# + #", whole.vectors.matrix(), whole.positions.matrix())
    if topic == "products":
        keys: list[tuple[Num, ...]] = list(zip(*_part(whole.k, head, head.columns).rows, strict=True))
        turned = matrix(keys, rf"{{K{head.mark}}}^\text{{T}}")
        return head.products.matrix(), math("# #", _part(whole.q, head, head.columns), turned)
    if topic == "scores":
        return head.scores.matrix(), math(r"\frac{#}{#}", head.products.matrix(), head.root)
    values = _part(whole.v, head, head.value_columns)
    return _part(whole.output, head, head.value_columns), math("# #", head.weights.matrix(), values)


def _symbols(whole: Calculation, topic: str, head: Head) -> Row:
    if topic in whole.projections:
        weight, bias, result = whole.projections[topic]
        return math(f"{result.symbol} = X {weight.symbol}" + ("" if bias is None else f" + {bias.symbol}"))
    rules = {
        "x": "X = E + P",
        "products": r"R = Q K^\text{T}",
        "scores": r"S = R / \sqrt{d}",
        "weights": f"A = softmax({head.masked.symbol})",
        "output": "Z = A V",
    }
    return math(rules[topic])


def _part(quantity: Quantity, head: Head, columns: slice) -> Matrix:
    """A head's columns of it."""
    return matrix(
        (row_of(quantity, i, columns).rows[0] for i in range(len(quantity))), quantity.symbol + head.mark
    )
