"""Text has a contrast of 4.5:1 against what lies behind it, measured in the pixels that are painted."""

import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit, QWidget

from nnviz.app.shell.help import help_dialog
from nnviz.drawing import canvas
from nnviz.drawing.theme import CONTRAST, THEMES, contrast
from nnviz.panels.registry import PANELS
from tests.support import paint, pixels, scene_of


def colour(pixel):
    return "#" + bytes(np.uint8(pixel)).hex()


def commonest(patch):
    values, counts = np.unique(patch.reshape(-1, 3) @ (65536, 256, 1), return_counts=True)
    return f"#{values[counts.argmax()]:06x}"


def within(image, rect):
    return image[max(rect.top(), 0) : rect.bottom() + 1, max(rect.left(), 0) : rect.right() + 1]


def faint_widgets(top):
    """Each enabled widget whose strongest colour is too near its commonest."""
    QApplication.processEvents()
    image = pixels(top.grab().toImage())
    for widget in top.findChildren(QWidget):
        if widget.window() is not top or not isinstance(
            widget, QLabel | QAbstractButton | QLineEdit | QComboBox
        ):
            continue
        text = widget.currentText() if isinstance(widget, QComboBox) else widget.text()
        text = text or getattr(widget, "placeholderText", str)()
        seen = widget.visibleRegion().boundingRect()
        if sum(map(str.isalnum, text)) > 1 and widget.isEnabled() and seen == widget.rect():
            inset = 0 if isinstance(widget, QLabel) else 5  # without its border
            place = QRect(widget.mapTo(top, seen.topLeft()), seen.size()).adjusted(
                inset, inset, -inset, -inset
            )
            behind = commonest(patch := within(image, place))
            distance = np.abs(patch.astype(int) - list(bytes.fromhex(behind[1:]))).sum(axis=2)
            if contrast(colour(patch.reshape(-1, 3)[distance.argmax()]), behind) < CONTRAST:
                yield text


@pytest.mark.parametrize("theme", THEMES)
def test_the_text_of_widgets_can_be_read(theme, open_window):
    window = open_window("network", (2400, 1400))
    window.look.magnification = 1.15  # strokes as wide as a pixel show their whole colour
    window.look.set_theme(theme)
    window.clicker.toggle_asking()
    window.message.complain("A message")
    for focused in (window.page.playbar.play, window.page.header.add, window.side_bar.buttons["network"]):
        focused.setFocus()
        assert not list(faint_widgets(window))
    window.workspace.welcome()
    window.welcome_page.lessons[0].setFocus()
    (dialog := help_dialog(window, "Title", "Text", window.actions())).show()
    assert not [*faint_widgets(window), *faint_widgets(dialog)]
    window.welcome_page.explore.setStyleSheet("color: #888; background: #999")
    assert list(faint_widgets(window)) == [window.welcome_page.explore.text()]


@pytest.mark.parametrize("theme", THEMES)
def test_the_text_on_every_stage_can_be_read(theme, qapp, monkeypatch):
    """The stage is painted without its letters, and each one's colour is held against what is there."""
    written, text = [], canvas.Canvas.text

    def unseen(self, *arguments, **options):
        opacity = self.painter.opacity()
        self.painter.setOpacity(0)
        rect = text(self, *arguments, **options)
        self.painter.setOpacity(opacity)
        place = self.painter.transform().mapRect(rect).toRect()
        written.append((self.labels[-1].text, place, self.painter.pen().color().name()))
        return rect

    monkeypatch.setattr(canvas.Canvas, "text", unseen)
    faint = []
    for panel in PANELS:
        written.clear()
        image = pixels(paint(scene_of(panel, 1).frame(), theme=THEMES[theme])[1])
        assert written
        for words, place, ink in written:
            if (patch := within(image, place)).size and (ratio := contrast(ink, commonest(patch))) < CONTRAST:
                faint.append(f"{panel}: {words!r} {ink} on {commonest(patch)}, {ratio:.2f}")
    assert not faint, "\n".join(faint)
