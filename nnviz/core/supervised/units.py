"""A problem's names and scaling, to go with its network into another panel or a file."""

from nnviz.core.supervised.problem import Problem
from nnviz.core.supervised.settings import PLAIN_FEATURES, SupervisedSettings
from nnviz.formats.table.missing import meant_for
from nnviz.model.data.units import Units, Variable


def units_of(problem: Problem, settings: SupervisedSettings, translated: bool = False) -> Units:
    """All that `problem.inputs` does to a row, and the target's scaling. Iris's names can be `translated`."""
    samples, encoding, columns = problem.samples, problem.encoding, []
    names = problem.column_names() if translated else samples.inputs
    for k, name in enumerate(names if problem.from_table else ("x1", "x2")):
        levels, first = encoding.levels[k], encoding.groups[k].start
        scaling = problem.scaler.mean.item(first), problem.scaler.deviation.item(first)
        fill = problem.fill(k) if problem.from_table and not levels else None
        marks = tuple(sorted(meant_for(name, settings.missing_values)))
        columns.append(Variable(name, levels, *scaling, fill, marks))
    scaling = problem.target_scaler.mean.item(), problem.target_scaler.deviation.item()
    features = problem.features if problem.features and problem.features != PLAIN_FEATURES else ()
    return Units(tuple(columns), Variable(samples.target, samples.classes, *scaling), features)
