"""The equations on a step's card: for the word that is followed, or for whole matrices."""

from collections.abc import Iterable

from nnviz.core.formula import Equation, Matrix, Row, Word, math, matrix, total, transposed
from nnviz.core.quantity import Quantity
from nnviz.i18n import _
from nnviz.panels.attention.scene.calculation import Calculation, Head, mask_entry

_ALL = slice(None)


def rule(whole: Calculation) -> Row:
    """All of attention in one line."""
    scores = r"\frac{Q K^\text{T}}{\sqrt{d}}" if whole.settings.scaled else r"Q K^\text{T}"
    if whole.settings.causal:
        return math(f"Z = softmax({scores} + #) V", Word(_("mask")))
    return math(f"Z = softmax({scores}) V")


def matrix_rule(whole: Calculation, topic: str, head: Head) -> Row:
    if topic in whole.projections:
        weight, bias, result = whole.projections[topic]
        return math(f"{result.symbol} = X {weight.symbol}" + ("" if bias is None else f" + {bias.symbol}"))
    if topic == "masked":
        return math(f"M = {head.scores.symbol[0]} + #", Word(_("mask")))
    rules = {
        "x": "X = E + P",
        "products": r"R = Q K^\text{T}",
        "scores": r"S = \frac{R}{\sqrt{d}}",
        "weights": f"A = softmax({head.masked.symbol[0]})",
        "output": "Z = A V",
    }
    return math(rules[topic])


def word_equations(whole: Calculation, topic: str, head: Head, i: int) -> list[Equation]:
    """For word i. Of a row too long to work by hand, the first entries stand for the rest."""
    if topic in whole.projections:
        result = whole.projections[topic].result
        if result.shape[1] <= 2 or not whole.by_hand:
            return [result.equation(i, c) for c in range(min(result.shape[1], 2))]
        brief = whole.x.shape[1] > 2 or result.shape[1] > 4
        return [Equation(_row(result, i), _projected(whole, topic, _row(whole.x, i)), brief=brief)]
    match topic:
        case "products":
            return [_example(whole, topic, head, i)]
        case "scores":
            return [Equation(_row(head.scores, i), math(r"\frac{#}{#}", _row(head.products, i), head.root))]
        case "masked":
            return [
                Equation(
                    _row(head.masked, i), math("# + #", _row(head.scores, i), _mask([i], len(whole.words)))
                )
            ]
        case "powers":
            scores = _row(head.masked, i)
            exponent = math("# − #", scores, head.largest(i)) if head.shifted[i] else scores
            return [Equation(_row(head.powers, i), math("exp(#)", exponent))]
        case "totals":
            return [head.totals.equation(i)]
        case "weights":
            shares = math(r"\frac{#}{#}", _row(head.powers, i), head.totals[i])
            return [Equation(_row(head.weights, i), shares)]
    columns = range(whole.v.shape[1])[head.value_columns]
    if len(columns) == 1 or not whole.by_hand:
        return [whole.output.equation(i, c) for c in columns[:2]]
    values = (_row(whole.v, j, head.value_columns, head.mark) for j in range(len(whole.words)))
    mixed = total(math("# #", head.weights[i, j], value) for j, value in enumerate(values))
    symbols = math(f"Σ_j a{head.mark}_{{#,j}} v{head.mark}_j", Word(whole.words[i]))
    return [Equation(_row(whole.output, i, head.value_columns, head.mark), mixed, symbols, len(columns) > 3)]


def matrix_equations(whole: Calculation, topic: str, head: Head, i: int) -> list[Equation]:
    """The rule, whose numbers are in the picture, and how it gives one entry of word i."""
    example = _example(whole, topic, head, i)
    if not whole.by_hand:
        return [Equation(symbols=matrix_rule(whole, topic, head)), example]
    whole_matrix = Equation(*_matrix_formula(whole, topic, head), brief=True)
    if topic == "weights":
        letter = head.masked.symbol[0].lower()
        definition = math(r"a_{i,j} = \frac{exp(#_{i,j})}{Σ_k exp(#_{i,k})}", letter, letter)
        return [whole_matrix, Equation(symbols=definition)]
    assert example.result is not None  # the matrix asks for it, so here it only names the entry
    return [whole_matrix, Equation(None, example.formula, math("#", example.result))]


def _example(whole: Calculation, topic: str, head: Head, i: int) -> Equation:
    """Word i's first entry or, of a pair of words, that with the word which it reads most, or cannot."""
    if topic == "output":
        return whole.output.equation(i, head.value_columns.start)
    if topic in ("x", *whole.projections):
        return (whole.x if topic == "x" else whole.projections[topic].result).equation(i, 0)
    if topic == "masked":
        return head.masked.equation(i, len(whole.words) - 1)
    quantity = next(quantity for quantity in head.quantities() if quantity.name == topic)
    return quantity.equation(i, int(head.masked.values[i].argmax()))


def _matrix_formula(whole: Calculation, topic: str, head: Head) -> tuple[Matrix, Row]:
    if topic in whole.projections:
        return whole.projections[topic].result.matrix(), _projected(whole, topic, whole.x.matrix())
    if topic == "x" and whole.positions is not None:
        return whole.x.matrix(), math("# + #", whole.vectors.matrix(), whole.positions.matrix())
    if topic == "products":
        keys = transposed(_part(whole.k, head, head.columns), rf"{{K{head.mark}}}^\text{{T}}")
        return head.products.matrix(), math("# #", _part(whole.q, head, head.columns), keys)
    if topic == "scores":
        return head.scores.matrix(), math(r"\frac{#}{#}", head.products.matrix(), head.root)
    if topic == "masked":
        count = len(whole.words)
        return head.masked.matrix(), math("# + #", head.scores.matrix(), _mask(range(count), count))
    if topic == "weights":
        return head.weights.matrix(), math("softmax(#)", head.masked.matrix())
    values = _part(whole.v, head, head.value_columns)
    return _part(whole.output, head, head.value_columns), math("# #", head.weights.matrix(), values)


def _projected(whole: Calculation, letter: str, x: Matrix) -> Row:
    weight, bias, _result = whole.projections[letter]
    product = math("# #", x, weight.matrix())
    return product if bias is None else math("# + #", product, matrix([bias], bias.symbol))


def _row(quantity: Quantity, i: int, columns: slice = _ALL, mark: str = "") -> Matrix:
    """One word's row, under the quantity's small letter."""
    symbol = quantity.symbol[0].lower() + quantity.symbol[1:] + mark
    entries = (quantity[i, c] for c in range(quantity.shape[1])[columns])
    return matrix([entries], math(f"{symbol}_#", Word(quantity.names(0)[i])))


def _mask(readers: Iterable[int], count: int) -> Matrix:
    return matrix(([mask_entry(i, j) for j in range(count)] for i in readers), math("#", Word(_("mask"))))


def _part(quantity: Quantity, head: Head, columns: slice) -> Matrix:
    """A head's columns of it."""
    rows = (_row(quantity, i, columns).rows[0] for i in range(len(quantity)))
    return matrix(rows, quantity.symbol + head.mark)
