"""What the card says about the start, about an update, and about any one number."""

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, math
from nnviz.i18n import N_, _
from nnviz.panels.descent.scene.comparison import Runner
from nnviz.panels.descent.scene.update import Point, Update

_UPDATES_ASKED = 2
_RULES = {
    "sgd": N_("The gradient points uphill, so the step goes against it."),
    "momentum": N_("The velocity v keeps a share β of itself, and adds the gradient g."),
    "nesterov": N_("Momentum that looks ahead: g, plus β times the new v."),
    "adagrad": N_("s adds up every squared gradient, so steep parameters slow down for good."),
    "rmsprop": N_("s is a running mean of g², so each parameter moves by about η, steep or flat."),
    "adam": N_("m and s are running means of g and g². A hat corrects their start at zero."),
}
_MEANINGS = {
    "theta": N_("The new value of a parameter."),
    "velocity": N_("What is remembered of the gradients."),
    "squares": N_("What is remembered of the squared gradients."),
    "mean": N_("The mean, corrected for its start at zero."),
    "mean square": N_("The mean, corrected for its start at zero."),
    "rate": N_("Linear decay: the rate falls with t, the number of updates already made."),
    "clipped": N_("The gradient is longer than c, so it is shortened and keeps its direction."),
}


def _title(runner: Runner, step: int) -> str:
    return _("{optimizer}, step {step}.").format(optimizer=runner.label, step=step)


def at_start(point: Point) -> Explanation:
    equations = [Equation(symbols=math(r"θ ← θ − η \frac{∂L}{∂θ}"))]
    if len(point.parameters) == 1:
        text = _("The tangent shows which way is uphill. Each step goes the other way.")
        equations.append(point.gradient_equation(0))
    else:
        theta = f"({i18n.separator().join(point.parameters)})"
        text = _("θ is {theta}. Above are the whole paths, and their final losses.").format(theta=theta)
        slopes = point.each(point.gradient, None, r"\frac{∂L}{∂θ}")
        equations += [Equation(point.each(point.theta, None, "θ_0")), Equation(point.loss), Equation(slopes)]
    return Explanation(_("The start."), text, equations, _source(point))


def _source(point: Point) -> str:
    """How the gradient was found, where that is not plain."""
    name, count = point.comparison.landscape.name, len(point.settings.points)
    if name == "neuron" and len(point.batch) < count:
        text = _("This gradient uses {size} of the {count} points.")
        return text.format(size=len(point.batch), count=count)
    return "" if name else _("The gradient of a typed formula is numerical: a central difference.")


def of_update(update: Update, coordinate: int) -> Explanation:
    flat = len(update.parameters) == 1
    text, notes = _(_RULES[update.name]), [_source(update.before)]
    if flat and update.name == "sgd" and (slope := update.g(0).value):
        grows, shrinks = _("The slope is negative, so θ grows."), _("The slope is positive, so θ shrinks.")
        notes.append(grows if slope < 0 else shrinks)
    if update.is_clipped:
        limit = i18n.number(update.settings.clip)
        notes.append(_("The gradient was clipped to length {limit}.").format(limit=limit))
    equations = update.equations(0 if flat else coordinate if update.adaptive else None)
    return Explanation(_title(update.runner, update.t), text, equations, " ".join(filter(None, notes)))


def questions(start: Point) -> list[Explanation]:
    """The first updates, number by number: only one, where the next would need new givens."""
    place, runner = start.comparison.landscape, start.runner
    by_hand, asked = place.name not in ("", "neuron"), []
    updates = _UPDATES_ASKED if by_hand and start.settings.schedule == "constant" else 1
    for t in range(1, min(updates, runner.path.last) + 1):
        update = Update(start.comparison, runner, t)
        slopes = [update.before.gradient_equation(i) for i in range(len(place.parameters)) if by_hand]
        title = _title(runner, t).removesuffix(".")
        for i, parameter in enumerate(place.parameters):
            kinds = ("rate",) * (i == 0) + ("clipped", "velocity", "squares", "mean", "mean square", "theta")
            rules = [equation for kind in kinds if (equation := update.equation(kind, i))]
            asked.append(Explanation(f"{title}: {parameter}", equations=slopes * (i == 0) + rules))
    return asked


def of_stop(point: Point) -> Explanation:
    title = _("{optimizer} stopped at step {step}.").format(optimizer=point.runner.label, step=point.t)
    return Explanation(title, _("It has no next point with a finite loss within reach."))


def of_number(point: Point, kind: str, i: int) -> Explanation | None:
    title = _title(point.runner, point.t)
    if kind == "loss":
        return Explanation(title, _("The loss at this point."), [point.loss_equation()])
    if kind == "gradient":
        text = _("How fast the loss grows with {parameter} at this point.")
        equations = [point.gradient_equation(i)]
        return Explanation(title, text.format(parameter=point.parameters[i]), equations, _source(point))
    if point.t and (equation := Update(point.comparison, point.runner, point.t).equation(kind, i)):
        return Explanation(title, _(_MEANINGS[kind]), [equation])
    return None
