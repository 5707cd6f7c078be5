"""The prompt, what the model has written after it, and the buttons that write."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF

from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import text_width, wrapped
from nnviz.drawing.host import Host
from nnviz.drawing.layout import inset
from nnviz.drawing.theme import HEADING
from nnviz.i18n import _
from nnviz.panels.transformer.scene.frame import NextWordFrame
from nnviz.panels.transformer.scene.pretrained import PretrainedFrame
from nnviz.panels.transformer.scene.training import TrainingFrame

_LINE = 24
_AT_ONCE = 60  # tokens, unless a line ends first
_TAIL = 400  # characters: more than are ever on show


def draw_text(canvas: Canvas, rect: QRectF, frame: NextWordFrame) -> None:
    host, right = canvas.host, rect.right()
    buttons: list[tuple[str, Callable[[], object] | None]] = [
        (_("Clear"), (lambda: host.edit(**frame.clearing())) if frame.text.ids else None),
        (_("Generate"), lambda: _write(host, _AT_ONCE)),
        (_("Sample a token"), lambda: _write(host, 1)),
    ]
    for label, action in () if canvas.attention.on_paper else buttons:
        right = canvas.button(label, QPointF(right, rect.center().y()), action, align="right").left() - 6
    box = QRectF(rect.left(), rect.top(), right - rect.left(), rect.height())
    canvas.box(box, canvas.theme.panel, radius=8)
    _draw_lines(canvas, inset(box, 12, 2), frame)


def _write(host: Host, count: int) -> None:
    """A pretrained model writes as the player moves. A small one has the player for its training."""
    match frame := host.frame():
        case TrainingFrame():
            host.edit(**frame.writing(count))
        case PretrainedFrame(lacking=True):
            host.get_model(frame.settings.model)
        case _ if count == 1:
            host.go(frame.position + 1)
        case _:
            host.play()


def _draw_lines(canvas: Canvas, rect: QRectF, frame: NextWordFrame) -> None:
    """The last lines of the text, with the model's own part in colour."""
    prompt, written = (part.replace("\n", " ↵ ") for part in frame.text[:2])
    lines = wrapped((prompt + written)[-_TAIL:], rect.width(), HEADING)[-int(rect.height() // _LINE) :]
    coloured = len("".join(written.split()))  # counted without spaces, which wrapping may drop
    for back, line in enumerate(reversed(lines)):
        cut = len(line)
        while cut and coloured:
            cut -= 1
            coloured -= not line[cut].isspace()
        at = QPointF(rect.left(), rect.center().y() + _LINE * ((len(lines) - 1) / 2 - back))
        canvas.text(line[:cut], at, HEADING, align="left", width=rect.width(), on=canvas.theme.panel)
        used = text_width(line[:cut], HEADING)
        if line[cut:] and used < rect.width():
            at += QPointF(used, 0)
            canvas.text(
                line[cut:], at, HEADING, canvas.theme.accent, align="left", width=rect.width() - used + 2
            )
