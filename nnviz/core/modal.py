"""A panel whose modes are different kinds of process, such as a few steps and a long training."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, cast

from nnviz.core.scene import Frame, Scene, State
from nnviz.core.settings import Changes, S
from nnviz.formats.results import to_csv


def _passed_on(name: str) -> Any:
    return property(lambda scene: getattr(scene.present, name))


class ModalScene(Scene[S]):
    """Hands everything to the scene of the present `mode`. A change of mode starts that scene afresh."""

    modes: ClassVar[Mapping[str, type[Scene[Any]]]]

    settings, data, position, end = map(_passed_on, ("settings", "data", "position", "end"))
    furthest, halted, endless, glides = map(_passed_on, ("furthest", "halted", "endless", "glides"))
    speeds, default_speed, fine_stride = map(_passed_on, ("speeds", "default_speed", "fine_stride"))

    def __init__(self, state: State) -> None:
        self._begin(state)

    def _begin(self, state: State) -> None:
        self.present: Scene[S] = self.modes[cast(Any, state.settings).mode](state)
        # The class names the run that any mode may save. In a mode with none, a step is no training.
        self.run_type = self.present.run_type  # type: ignore[misc]

    def edit(self, settings: S, data: Any) -> None:
        if type(self.present) is self.modes[cast(Any, settings).mode]:
            self.present.edit(settings, data)
        else:
            self._begin(State(settings, data=data))

    def frame(self) -> Frame[S]:
        return self.present.frame()

    def state(self) -> State:
        return self.present.state()

    def restart(self) -> None:
        self.present.restart()

    def seek(self, position: float) -> Iterator[None]:
        return self.present.seek(position)

    def beside(self, stride: float) -> float:
        return self.present.beside(stride)

    def exercise(self, seed: int) -> Changes | None:
        return self.present.exercise(seed)

    def export(self, suffix: str) -> bytes:
        """Each mode's frame gives its `results` as the rows of a table."""
        return to_csv(cast(Any, self.frame()).results())
