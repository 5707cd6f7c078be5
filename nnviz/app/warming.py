"""What a window does at rest, soon after it opens, so that nothing has to wait for it later."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module

from PySide6.QtWidgets import QApplication

from nnviz import i18n
from nnviz.app.document.presets import preset
from nnviz.app.jobs.chore import Slices
from nnviz.app.shell.window import Window
from nnviz.drawing.prose import flow
from nnviz.drawing.theme import BODY
from nnviz.panels.registry import PANELS
from nnviz.panels.views import view_type

REST, _BREATH = 500, 5  # milliseconds


def warming_up(window: Window) -> Slices:
    """One piece at a time, and only while nothing moves."""
    for piece in _pieces():
        while window.player.busy or window.page.stage.animator.running or QApplication.mouseButtons():
            yield REST
        piece()
        yield _BREATH


def _pieces() -> Iterator[Callable[[], object]]:
    for module in ("markdown_it", "latex2mathml.converter", "ziafont", "ziamath"):
        yield partial(import_module, module)
    yield partial(flow, "$x^2$", 100, BODY)  # the first formula reads its font
    for id, panel in PANELS.items():
        yield partial(getattr, panel, "scene")
        yield partial(view_type, id)
        yield partial(preset, id)
    from nnviz.formats.words.bundled import bundled_corpus, bundled_text  # not needed to start

    yield partial(bundled_text, i18n.language())
    yield partial(bundled_corpus, i18n.language())
