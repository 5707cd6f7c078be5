"""Decision boundary: a network learns points in the plane, or the user's table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import msgspec

from nnviz.core.mode import Mode
from nnviz.core.runs.scene import BY_EPOCH, TrainingScene
from nnviz.core.supervised.settings import TableScene
from nnviz.formats.errors import InputError
from nnviz.formats.script import numpy_script, weights_csv
from nnviz.i18n import N_, _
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
    exports: ClassVar[dict[str, str]] = {".py": N_("NumPy script (Python)"), ".csv": N_("Weights (CSV)")}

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

    def export(self, suffix: str) -> bytes:
        frame = self.frame()
        problem, samples = frame.problem, frame.samples
        if suffix == ".csv":
            return weights_csv(frame.network)
        usual = problem.encoding.apply(problem.medians[None])[0]
        return numpy_script(
            frame.network,
            usual.tolist() if len(samples.y) else [0, 0],  # no one row, which may be a student's
            inputs=problem.encoding.input_names(),
            classes=samples.classes,
            scaler=problem.scaler if problem.scaled else None,
            features=problem.features or (),
            target_scaler=problem.target_scaler if problem.scaled and not samples.classes else None,
        )


SCENE_TYPE = BoundaryScene
