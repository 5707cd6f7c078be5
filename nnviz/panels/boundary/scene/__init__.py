"""Decision boundary: a network learns points in the plane, or the user's table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from nnviz.core.mode import Mode
from nnviz.core.runs.scene import BY_EPOCH, TrainingScene
from nnviz.core.scene import register_scenes
from nnviz.core.supervised.settings import TableScene
from nnviz.core.supervised.units import units_of
from nnviz.formats.errors import InputError
from nnviz.formats.networks.notebook import Practice, Rows
from nnviz.formats.networks.writing import NETWORK_EXPORTS, export_network
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.network import Network
from nnviz.model.training import Recipe
from nnviz.panels.boundary.scene.frame import BoundaryFrame
from nnviz.panels.boundary.scene.settings import BoundarySettings, problem_of


class BoundaryScene(
    TrainingScene[BoundarySettings, BoundaryFrame], TableScene[BoundarySettings, BoundaryFrame]
):
    settings_type = BoundarySettings
    trains_all_of_a_handful = True
    modes = Mode(BoundaryFrame, BY_EPOCH)
    continuing = frozenset(
        {
            *("optimizer", "learning_rate", "batch_size", "epochs", "schedule"),
            *("l1", "l2", "keep", "dropout", "clip"),
            *("noise", "size", "test_share", "data_seed", "strokes", "nudges", "silenced"),
        }
    )
    exports = NETWORK_EXPORTS

    @staticmethod
    def prepare(settings: BoundarySettings, data: object) -> Iterator[object]:
        problem = problem_of(settings, data)
        yield problem
        yield from problem.fitting()
        yield problem.parts
        if len(problem.samples.inputs) > 2:
            yield problem.medians
            yield problem.telling_columns

    def networks(self, settings: BoundarySettings, data: object) -> Sequence[Network]:
        return [problem_of(settings, data).network(settings)]

    def recipes(self, settings: BoundarySettings, data: object) -> Sequence[Recipe]:
        problem = problem_of(settings, data)
        recipe = problem.recipe(settings)
        sizes = (problem.width, *settings.hidden, problem.outputs)
        if any(
            layer > len(settings.hidden) or j >= sizes[layer + 1] or i >= sizes[layer]
            for layer, j, i, _value in settings.nudges
        ):
            raise InputError(_("A weight set by hand is not one of this network’s."))
        return [replace(recipe, silenced=settings.silenced, overrides=settings.nudges)]

    def afresh(self, settings: BoundarySettings) -> BoundarySettings:
        """Weights set by hand belonged to the old run, unless they come with the change that restarts it."""
        stale = settings.nudges == self.settings.nudges
        return msgspec.structs.replace(settings, nudges=()) if stale else settings

    def export(self, suffix: str) -> bytes | Iterator[bytes]:
        frame, settings = self.frame(), self.settings
        problem = frame.problem

        def take(rows: Array) -> tuple[Array, Array]:
            return problem.samples.take(rows), problem.samples.y[rows]

        train, test = (Rows(np.flatnonzero(mask), take) for mask in (~problem.test, problem.test))
        epochs = frame.step or settings.epochs
        practice = Practice(problem.network(settings), frame.run.recipe, epochs, train, test)
        return export_network(suffix, frame.network, units_of(problem, settings), practice)


SCENE_TYPE = register_scenes(BoundaryScene)
