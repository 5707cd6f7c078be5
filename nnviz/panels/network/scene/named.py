"""A network's inputs and outputs in the names and units of the table that it learned from."""

from nnviz.core.formula import Equation, Explanation, Id, Num, math
from nnviz.i18n import _
from nnviz.model.data.units import Variable
from nnviz.panels.network.scene.calculation import Calculation
from nnviz.panels.network.scene.settings import NetworkSettings


def _constants(unit: Variable) -> tuple[Num, Num]:
    return Num(unit.mean, "μ", given=True), Num(unit.deviation, "σ", given=True)


def own_input(settings: NetworkSettings, i: int) -> Num:
    """An input in its column's units."""
    value = float(f"{settings.input_units[i].of(settings.input[i]):.10g}")
    return Num(round(value, 10) + 0.0, "v", Id("own input", (i,)), given=True)


def own_output(settings: NetworkSettings, calculation: Calculation, j: int) -> Num:
    return Num(settings.output_units[j].of(calculation.columns[-1][j].value), "v", Id("own output", (j,)))


def explain_named(settings: NetworkSettings, calculation: Calculation, id: Id) -> Explanation | None:
    match id:
        case Id("x" | "own input", (i,)) if i < len(settings.input_units):
            unit, x = settings.input_units[i], calculation.x[i]
            if not unit.scaled:
                return Explanation(
                    f"{unit.name}.", _("The network is given this value as it is."), [Equation(x)]
                )
            text = _(
                "The value v is standardised with the mean μ and the standard deviation σ of the training "
                "rows."
            )
            formula = math(r"\frac{# − #}{#}", own_input(settings, i), *_constants(unit))
            return Explanation(f"{unit.name}.", text, [Equation(x, formula)])
        case Id("own output", (j,)) if j < len(settings.output_units):
            unit = settings.output_units[j]
            text = _(
                "The output goes back to the target’s units, with the mean μ and the standard deviation σ."
            )
            formula = math("# + # × #", *_constants(unit), calculation.columns[-1][j])
            return Explanation(
                f"{unit.name}.", text, [Equation(own_output(settings, calculation, j), formula)]
            )
    return None
