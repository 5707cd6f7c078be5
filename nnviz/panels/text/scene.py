"""A slide of words: a title, a text, a formula and a picture. It is not among the panels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from nnviz.core.frame import Frame
from nnviz.core.markup import Block, parse
from nnviz.core.mode import Mode
from nnviz.core.scene import Scene, State, register_scenes
from nnviz.core.settings import Changes, Control, Group, Settings
from nnviz.formats.errors import InputError
from nnviz.formats.picture import PICTURE_SUFFIXES, Picture, read_picture
from nnviz.formats.tex import formula_svg
from nnviz.i18n import C_, N_, _

SLIDE = Group(N_("Slide"))
_DRAWINGS = {
    "": C_("drawing", "none"),
    "cell": N_("nerve cell"),
    "neuron": C_("drawing", "neuron"),
    "layers": C_("drawing", "layers"),
    "descent": C_("drawing", "descent"),
    "fit": C_("drawing", "overfitting"),
    "vectors": C_("drawing", "analogy"),
    "tree": C_("drawing", "tree"),
    "attention": C_("drawing", "attention"),
    "digit": C_("drawing", "digit"),
}


class TextSettings(Settings, frozen=True):
    title: Annotated[str, Meta(max_length=200), Control(N_("Title"), SLIDE, lines=2)] = ""
    text: Annotated[
        str,
        Meta(max_length=8000),
        Control(N_("Text"), SLIDE, lines=12, empty=N_("Begin a line with - for a bullet.")),
    ] = ""
    stepwise: Annotated[bool, Control(N_("Show the bullets one by one"), SLIDE)] = False
    formula: Annotated[str, Meta(max_length=600), Control(N_("Formula, in LaTeX"), SLIDE, lines=3)] = ""
    drawing: Annotated[
        Literal["", "cell", "neuron", "layers", "descent", "fit", "vectors", "tree", "attention", "digit"],
        Control(N_("Drawing"), SLIDE, _DRAWINGS, when=lambda settings: not settings.picture),
    ] = ""
    picture: bool = False


def _steps(blocks: Sequence[Block]) -> list[int]:
    """The step at which each appears. A bullet brings what is under it, and what follows a list waits too."""
    steps, step = [], 0
    for block in blocks:
        step += (block.depth == 1 and block.marker != "") or (block.depth == 0 and step > 0)
        steps.append(step)
    return steps


class TextFrame(Frame[TextSettings]):
    def __init__(self, settings: TextSettings, position: float, data: Picture | None = None) -> None:
        super().__init__(settings, position, data)
        if settings.picture and data is None:
            raise InputError(_("Choose a picture first."))
        self.steps = _steps(parse(settings.text)) if settings.stepwise else []
        self.end = max(self.steps, default=0)

    def numbers(self) -> dict[str, object]:
        return {}


class TextScene(Scene[TextSettings, TextFrame]):
    settings_type = TextSettings
    modes = Mode(TextFrame)
    data_type = Picture
    opens = PICTURE_SUFFIXES

    def edit(self, settings: TextSettings, data: Picture | None) -> None:
        if settings.formula.strip() and formula_svg(settings.formula) is None:
            raise InputError(
                _("This formula is not complete LaTeX, or it is nested too deeply. Check its braces.")
            )
        super().edit(settings, data)
        self.restart()  # the slide is saved as it is written, and must open before its first step

    @staticmethod
    def read(paths: Sequence[Path]) -> Picture:
        return read_picture(paths[0])

    @staticmethod
    def parse(text: str) -> Picture:
        raise InputError(_("Paste text into the boxes on the right."))

    def opened(self, data: Picture) -> Changes:
        return {"picture": True}

    @staticmethod
    def shareable(state: State) -> Picture | None:
        return state.data if state.settings.value_of("picture") else None


SCENE_TYPE = register_scenes(TextScene)
