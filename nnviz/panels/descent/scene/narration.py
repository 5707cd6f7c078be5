"""What the card says about the start, about an update, and about any one number."""

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id, math
from nnviz.i18n import N_, _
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


def _title(point: Point) -> str:
    return _("{optimizer}, step {step}.").format(optimizer=point.runner.label, step=point.t)


def at_start(point: Point) -> Explanation:
    equations = [Equation(symbols=math(r"θ ← θ − η \frac{∂L}{∂θ}"))]
    if len(point.parameters) == 1:
        text = _("The tangent shows which way is uphill. Each step goes the other way.")
        equations.append(point.gradient.equation(0))
    else:
        theta = f"({i18n.separator().join(point.parameters)})"
        text = _("θ is {theta}. Above are the whole paths, and their final losses.").format(theta=theta)
        equations += [Equation(point.theta.matrix()), Equation(point.loss), Equation(point.gradient.matrix())]
    return Explanation(_("The start."), text, equations, _source(point))


def _source(point: Point) -> str:
    """How the gradient was found, where that is not plain."""
    name, count = point.objective.landscape.name, len(point.settings.points)
    if name == "neuron" and len(point.batch) < count:
        text = _("This gradient uses {size} of the {count} points.")
        return text.format(size=len(point.batch), count=count)
    return "" if name else _("The gradient of a typed formula is numerical: a central difference.")


def of_update(update: Update, coordinate: int) -> Explanation:
    flat = len(update.g) == 1
    text, notes = _(_RULES[update.name]), [_source(update.before)]
    if flat and update.name == "sgd" and (slope := update.g[0].value):
        grows, shrinks = _("The slope is negative, so θ grows."), _("The slope is positive, so θ shrinks.")
        notes.append(grows if slope < 0 else shrinks)
    if update.is_clipped:
        limit = i18n.number(update.after.settings.clip)
        notes.append(_("The gradient was clipped to length {limit}.").format(limit=limit))
    equations = list(update.equations(0 if flat else coordinate if update.adaptive else None))
    return Explanation(_title(update.after), text, equations, " ".join(filter(None, notes)))


def questions(start: Point) -> list[Explanation]:
    """The first updates, number by number: only one, where the next would need new givens."""
    by_hand, asked = bool(start.objective.landscape.slopes), []
    updates = _UPDATES_ASKED if by_hand and start.settings.schedule == "constant" else 1
    for t in range(1, min(updates, start.path.last) + 1):
        update = Update(Point(start.comparison, start.runner, t))
        title, quantities = _title(update.after).removesuffix("."), update.quantities.values()
        shared = [update.before.gradient.equation(i) for i in range(len(start.parameters)) if by_hand]
        shared += [quantity.equation() for quantity in quantities if not quantity.shape]
        for i, parameter in enumerate(start.parameters):
            own = [quantity.equation(i) for quantity in quantities if quantity.shape]
            asked.append(Explanation(f"{title}: {parameter}", equations=own if i else shared + own))
    return asked


def of_stop(point: Point) -> Explanation:
    title = _("{optimizer} stopped at step {step}.").format(optimizer=point.runner.label, step=point.t)
    return Explanation(title, _("It has no next point with a finite loss within reach."))


def of_number(point: Point, id: Id) -> Explanation | None:
    if id == point.loss.id:
        return Explanation(_title(point), _("The loss at this point."), [point.loss_equation()])
    if index := point.gradient.index_of(id):
        text = _("How fast the loss grows with {parameter} at this point.")
        text = text.format(parameter=point.parameters[index[0]])
        return Explanation(_title(point), text, [point.gradient.equation(*index)], _source(point))
    for quantity in Update(point).quantities.values() if point.t else ():
        if (index := quantity.index_of(id)) is not None:
            return Explanation(_title(point), _(_MEANINGS[id.name]), [quantity.equation(*index)])
    return None
