"""Handwritten digits: a network learns small images, and reads what is drawn on the pad."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nnviz.core.mode import Mode
from nnviz.core.runs.edit_log import Edit
from nnviz.core.runs.scene import BY_EPOCH, Trained, TrainingScene
from nnviz.core.scene import State, register_scenes
from nnviz.core.settings import Changes
from nnviz.formats.errors import InputError
from nnviz.formats.images import image_set, read_ink
from nnviz.formats.networks.notebook import Practice, Rows
from nnviz.formats.networks.writing import NETWORK_EXPORTS, export_network
from nnviz.formats.table import TABLE_SUFFIXES, parse_table, read_table
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.data.units import Units, Variable
from nnviz.model.initializers import initialize
from nnviz.model.network import Network
from nnviz.model.training import Recipe
from nnviz.panels.digits.scene.frame import DigitsFrame
from nnviz.panels.digits.scene.problem import Opened, problem_of
from nnviz.panels.digits.scene.settings import DigitsSettings
from nnviz.panels.digits.scene.stored import stored_run

_PICTURES = (".png", ".jpg", ".jpeg")


class DigitsScene(TrainingScene[DigitsSettings, DigitsFrame]):
    settings_type = DigitsSettings
    modes = Mode(DigitsFrame, replace(BY_EPOCH, restarts=True, awaited=True))
    continuing = frozenset(
        {
            *("optimizer", "learning_rate", "batch_size", "epochs", "schedule", "augment"),
            *("l1", "l2", "keep", "dropout", "clip"),
        }
    )
    data_type = Opened
    opens = (*TABLE_SUFFIXES, *_PICTURES)
    examples = _PICTURES
    exports = NETWORK_EXPORTS

    def __init__(self, state: State) -> None:
        usual = DigitsSettings()
        if state.run is None and state.position >= usual.epochs and usual.only_looks_unlike(state.settings):
            first = Edit(0, {name: usual.value_of(name) for name in sorted(self.continuing)})
            run = stored_run(self.networks(usual, None)[0].parameters)
            state = replace(state, run=Trained((first,), (run,)))
        super().__init__(state)

    def networks(self, settings: DigitsSettings, data: object) -> Sequence[Network]:
        architecture = problem_of(settings, _opened(data)).architecture(settings)
        return [initialize(architecture, settings.init, settings.seed, deviation=settings.deviation)]

    def recipes(self, settings: DigitsSettings, data: object) -> Sequence[Recipe]:
        return [problem_of(settings, _opened(data)).recipe(settings)]

    def edit(self, settings: DigitsSettings, data: object) -> None:
        """A picture leaves the table and the training as they are. Finished training cannot be continued."""
        old, new = _opened(self.data), _opened(data)
        if data is not self.data:
            data = Opened(new.table or old.table, new.picture or old.picture)
        finished = self.position >= self.end and not settings.only_looks_unlike(self.settings)
        if finished or new.table not in (None, old.table):
            self._start(settings, data)
            return
        problem_of(settings, _opened(data))  # which raises before anything has changed
        self._data = data
        super().edit(settings, data)

    @staticmethod
    def read(paths: Sequence[Path]) -> Opened:
        pictures = [path for path in paths if path.suffix.lower() in _PICTURES]
        tables = [path for path in paths if path not in pictures]
        for path in tables:
            if path.suffix.lower() not in TABLE_SUFFIXES:
                message = _(
                    "{name} is neither a table of images (CSV) nor a picture of a drawing (PNG or JPEG)."
                )
                raise InputError(message.format(name=path.name))
        if len(pictures) > 1 or len(tables) > 1:
            raise InputError(_("Open one table or one picture at a time."))
        picture = read_ink(pictures[0]) if pictures else None
        return Opened(image_set(read_table(tables[0])) if tables else None, picture)

    @staticmethod
    def parse(text: str) -> Opened:
        return Opened(image_set(parse_table(text, _("The pasted table"))))

    def opened(self, data: Opened) -> Changes:
        table = {"dataset": "table", "examples": 0, "sample": 0} if data.table else {}
        return {**table, "picture": True, "sample": None} if data.picture else table

    @staticmethod
    def shareable(state: State) -> Opened | None:
        """Only the files in use."""
        settings, data = state.settings, _opened(state.data)
        assert isinstance(settings, DigitsSettings)
        used = Opened(
            data.table if settings.dataset == "table" else None, data.picture if settings.picture else None
        )
        return used if used.table or used.picture else None

    def export(self, suffix: str) -> bytes | Iterator[bytes]:
        frame = self.frame()
        network = frame.exam.network.copy()
        for layer, j in self.settings.silenced:
            network.weights[layer + 1][:, j] = 0
        problem, settings = frame.problem, self.settings
        pixels = tuple(Variable(f"pixel{k}", deviation=255.0) for k in range(problem.side**2))

        def take(rows: Array) -> tuple[Array, Array]:
            return problem.pixels[rows].reshape(len(rows), -1), problem.labels[rows]

        [start], recipe = self.networks(settings, self.data), problem.recipe(settings)
        train, test = Rows(problem.train, take), Rows(problem.test, take)
        practice = Practice(start, recipe, frame.step or settings.epochs, train, test)
        example = (255 * frame.reading.a[0].values).tolist()
        return export_network(
            suffix, network, Units(pixels, Variable("label", problem.classes)), practice, example
        )


def _opened(data: object) -> Opened:
    return data if isinstance(data, Opened) else Opened()


SCENE_TYPE = register_scenes(DigitsScene)
