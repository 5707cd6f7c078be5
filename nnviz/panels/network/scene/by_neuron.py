"""The equations of one neuron or one weight."""

from dataclasses import replace

from nnviz.core.formula import Equation, Matrix, Node, Num, Row, math, total
from nnviz.core.names import activation_formula, derivative_formula
from nnviz.model.losses import is_matched
from nnviz.panels.network.scene.values import BIAS, NetworkValues


def weighted_sum(v: NetworkValues, layer: int, j: int) -> Equation:
    terms = [math("# × #", v.w(layer, j, i), v.a(layer, i)) for i in range(v.sizes[layer])]
    return Equation(v.z(layer, j), math("# + #", total(terms, most=4), v.w(layer, j, BIAS)))


def activation(v: NetworkValues, layer: int, j: int) -> Equation:
    name, z, a = v.settings.activations[layer], v.z(layer, j), v.a(layer + 1, j)
    if name != "softmax":
        return Equation(a, activation_formula(name, z, v.leak(layer)))
    powers = total(math("e^{#}", v.z(layer, k)) for k in range(v.sizes[-1]))
    return Equation(a, math(r"\frac{e^{#}}{#}", z, powers))


def loss(v: NetworkValues) -> Equation:
    result, pairs = v.loss, [(v.a(v.depth, j), v.y(j)) for j in range(v.sizes[-1])]
    if v.prime:  # a worksheet would list them as given if they had symbols, and ŷ′ is nearly ŷ
        pairs = [(replace(a, symbol=""), y) for a, y in pairs]
    if v.settings.loss == "squared":
        squares = total((math("(# − #)^2", a, y) for a, y in pairs), most=4)
        return Equation(result, math("½ × #" if len(pairs) == 1 else "½ × [#]", squares))
    if v.settings.activations[-1] == "softmax":
        terms = [math("# × ln(#)", y, a) for a, y in pairs]
    else:
        terms = [math("# × ln(#) + (1 − #) × ln(1 − #)", y, a, y, a) for a, y in pairs]
    return Equation(result, math("−[#]", total(terms, most=4)))


def slope(v: NetworkValues, layer: int, j: int) -> Equation:
    name = v.settings.activations[layer]
    return Equation(
        v.slope(layer, j), derivative_formula(name, v.z(layer, j), v.a(layer + 1, j), v.leak(layer))
    )


def blame(v: NetworkValues, layer: int, j: int) -> Row:
    """∂L/∂a: what the next layer's errors, or the squared loss, pass back to this neuron."""
    if layer == v.depth - 1:
        return math("# − #", v.a(v.depth, j), v.y(j))
    return total(
        (math("# × #", v.delta(layer + 1, k), v.w(layer + 1, k, j)) for k in range(v.sizes[layer + 2])),
        most=4,
    )


def delta(v: NetworkValues, layer: int, j: int) -> list[Equation]:
    result, name = v.delta(layer, j), v.settings.activations[layer]
    if layer < v.depth - 1 or not (is_matched(v.settings.loss, name) or name == "softmax"):
        return [slope(v, layer, j), Equation(result, math("(#) × #", blame(v, layer, j), v.slope(layer, j)))]
    a, y, z = v.a(v.depth, j), v.y(j), v.z(layer, j)
    if v.settings.loss == "squared" and name == "softmax":
        others = total(
            (math("# × (#)", v.a(v.depth, k), blame(v, layer, k)) for k in range(v.sizes[-1])), most=3
        )
        return [Equation(result, math("# × (# − [#])", a, blame(v, layer, j), others))]
    if name == "softmax" and not v.targets_sum_to_one:
        return [Equation(result, math("# × (#) − #", a, total(map(v.y, range(v.sizes[-1]))), y))]
    chains = {
        "sigmoid": math(r"\frac{# − #}{#(1 − #)} · #(1 − #)", a, y, a, a, a, a),
        "softmax": math(r"\frac{∂}{∂#}(ln Σ_k e^{z_k} − Σ_k y_k z_k)", z),
        "linear": math("(# − #) · 1", a, y),
    }
    return [Equation(result, math("# − #", a, y), math("# = # − #", chains[name], a, y))]


def gradient(v: NetworkValues, layer: int, j: int, i: int) -> Equation:
    z = v.z(layer, j)
    product = math("# × #", v.delta(layer, j), "1" if i == BIAS else v.a(layer, i))
    chain = math(r"\frac{∂L}{∂#} · \frac{∂#}{∂#} = #", z, z, v.w(layer, j, i), product)
    return Equation(v.gradient(layer, j, i), product, chain)


def leak_gradient(v: NetworkValues, layer: int) -> Equation:
    terms = (math("(#) × min(0, #)", blame(v, layer, j), v.z(layer, j)) for j in range(v.sizes[layer + 1]))
    rule = math(r"Σ_j \frac{∂L}{∂h_j} · min(0, z_j)")
    return Equation(v.leak_gradient(layer), total(terms, most=3), rule)


def descended(v: NetworkValues, new: Num | Matrix, old: Node, slope: Node) -> Equation:
    return Equation(new, math("# − # × #", old, v.eta, slope))


def update(v: NetworkValues, layer: int, j: int, i: int) -> Equation:
    return descended(v, v.after.w(layer, j, i), v.w(layer, j, i), v.gradient(layer, j, i))
