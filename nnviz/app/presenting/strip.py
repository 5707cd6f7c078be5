"""The slides as a strip of thumbnails."""

import html
import time
from collections.abc import Container, Iterator
from itertools import takewhile
from weakref import WeakKeyDictionary

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QImage, QKeyEvent, QKeySequence, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from nnviz import i18n
from nnviz.app.document.lesson import Slide
from nnviz.app.export import figures
from nnviz.app.jobs.chore import Chore, Slices
from nnviz.app.presenting.slides import Slides
from nnviz.app.workspace import Workspace
from nnviz.core.scene import AnyScene, State, open_scene
from nnviz.drawing.canvas import Attention, Canvas
from nnviz.drawing.fonts import wrapped
from nnviz.drawing.layout import inset
from nnviz.drawing.theme import Theme
from nnviz.i18n import _

_Index = QModelIndex | QPersistentModelIndex
_SIZE = QSize(480, 270)
_TYPE, _LINE, _MOST_LINES = 13, 16, 3  # of a title
_TRAINING = 0.8  # seconds, at most, that an untrained slide trains for its thumbnail
_thumbnails: WeakKeyDictionary[State, tuple[object, QImage]] = WeakKeyDictionary()


def thumbnail(slide: Slide, theme: Theme) -> QImage | None:
    look, image = _thumbnails.get(slide.state, (None, None))
    return image if look == (theme, i18n.language(), slide.ask) else None


def reaching(scene: AnyScene, position: float) -> Iterator[None]:
    """As far towards a position as a preview is worth, with all that the picture there needs."""
    deadline = time.perf_counter() + _TRAINING
    yield from takewhile(lambda _slice: time.perf_counter() < deadline, scene.seek(position))
    yield from (None for _pause in scene.frame().complete())


def make_thumbnail(slide: Slide, theme: Theme) -> Iterator[None]:
    yield
    yield from reaching(scene := open_scene(slide.state), slide.state.position)
    image = figures.image_of(scene.frame(), theme, _SIZE, asking=slide.ask)
    _thumbnails[slide.state] = (theme, i18n.language(), slide.ask), image


class Strip(QListWidget):
    """A click or Enter shows a slide. Thumbnails in view are drawn while the player rests."""

    def __init__(self, workspace: Workspace, slides: Slides, menu: QMenu) -> None:
        super().__init__()
        self.setObjectName("strip")
        self.setAccessibleName(_("Slides"))
        self._workspace, self._store, self.theme = workspace, workspace.store, workspace.look.theme
        self._slides, self._menu = slides, menu
        self._keys: list[object] = []
        self._pressed: QPoint | None = None
        self.place: int | None = None  # while dragging, the slide before which the selected ones would go
        self._wanted: dict[object, Slide] = {}
        self._drawing = Chore(self)
        self.setItemDelegate(_SlideDelegate(self))
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setDragEnabled(True)  # so that pressing one of several selected slides keeps them all
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.itemClicked.connect(self._open)
        self.itemDoubleClicked.connect(lambda: workspace.act(slides.edit))
        self._store.rearranged.connect(self._fill)
        self._store.replaced.connect(self._follow)
        self._fill()
        self._follow()

    def selected(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())

    def select(self, keys: Container[object]) -> None:
        self.clearSelection()
        for row, key in enumerate(self._keys):
            if key in keys:
                self.setCurrentRow(row, self.selectionModel().SelectionFlag.Select)
                self.scrollToItem(self.item(row))

    def card(self, row: int) -> tuple[QImage | None, bool]:
        """A slide's thumbnail if that is ready, and whether it is on show."""
        slide = self._store.slides[row]
        if (image := thumbnail(slide, self.theme)) is None:
            self._wanted[slide.key] = slide
            if not self._drawing.waiting:
                self._drawing.start(self._draw_thumbnails())
        return image, row == self._store.index

    def finish(self) -> None:
        """Draws the waiting thumbnails at once."""
        self._drawing.finish()

    def _fill(self) -> None:
        selection = {self._keys[row] for row in self.selected()}
        self._keys = [slide.key for slide in self._store.slides]
        scrolled = self.verticalScrollBar().value()
        self.clear()
        for number, slide in enumerate(self._store.slides, 1):
            title = " ".join(slide.words()[0].split())
            self.addItem(item := QListWidgetItem(f"{number}. {title}"))
            item.setToolTip(f"<p>{html.escape(title)}</p>")
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        self.select(selection)

    def _follow(self) -> None:
        if self._store.index is not None:
            self.select({self._store.heading.key})
        self.viewport().update()

    def _open(self) -> None:
        if len(self.selected()) == 1 and self.selected() != [self._store.index]:
            self._workspace.open_slide(self.selected()[0])

    def _draw_thumbnails(self) -> Slices:
        while self._wanted:
            slide = self._wanted.pop(next(iter(self._wanted)))
            for _slice in () if thumbnail(slide, self.theme) else make_thumbnail(slide, self.theme):
                yield None
                while self._workspace.player.busy:
                    yield 200
            self.viewport().update()
            yield None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._workspace.act(self._slides.delete)
        elif event.matches(QKeySequence.StandardKey.Copy):
            self._workspace.act(self._slides.copy)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._menu.popup(event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint() if self.itemAt(event.position().toPoint()) else None
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """A drag shows where the selected slides would go. The store moves them, and the strip follows."""
        at = event.position().toPoint()
        if self._pressed is None or not event.buttons() & Qt.MouseButton.LeftButton:
            return
        far = (at - self._pressed).manhattanLength() > QApplication.startDragDistance()
        if far or self.place is not None:
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + at.y() - min(max(at.y(), 0), self.viewport().height()))
            middles = (self.visualItemRect(self.item(row)).center().y() for row in range(self.count()))
            self.place = sum(middle < at.y() for middle in middles)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        place, self.place, self._pressed = self.place, None, None
        if place is None:
            super().mouseReleaseEvent(event)
        else:
            self._workspace.act(self._slides.move_to, self.selected(), place)
            self.viewport().update()


def _lines(title: str, width: float) -> list[str]:
    """The last has all the rest, to be cut short."""
    lines = wrapped(title, width, _TYPE, True)
    return list(filter(None, [*lines[: _MOST_LINES - 1], " ".join(lines[_MOST_LINES - 1 :])]))


class _SlideDelegate(QStyledItemDelegate):
    def __init__(self, strip: Strip) -> None:
        super().__init__(strip)
        self._strip = strip

    def _scale(self) -> float:
        return self._strip.fontMetrics().height() / 18

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        width = self._strip.viewport().width()
        inner = width / self._scale() - 12
        height = inner * 9 / 16 + 18 + _LINE * len(_lines(index.data(), inner))
        return QSize(width, round(self._scale() * height))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        image, on_show = self._strip.card(index.row())
        theme, scale = self._strip.theme, self._scale()
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.translate(option.rect.topLeft())
        painter.scale(scale, scale)
        canvas = Canvas(painter, theme, 0, Attention())
        rect = QRectF(QPointF(), option.rect.size().toSizeF() / scale)
        if option.state & QStyle.StateFlag.State_Selected:
            outline = theme.accent if option.state & QStyle.StateFlag.State_HasFocus else None
            canvas.box(inset(rect, 1), theme.tint(theme.accent, 0.16), outline, radius=8)
        picture = QRectF(6, 6, rect.width() - 12, (rect.width() - 12) * 9 / 16)
        canvas.box(picture, theme.background)
        if image:
            pixels = painter.deviceTransform().mapRect(picture).toRect()  # whole pixels, or it blurs
            fitted = image.scaled(pixels.size(), mode=Qt.TransformationMode.SmoothTransformation)
            painter.drawImage(painter.deviceTransform().inverted()[0].mapRect(pixels.toRectF()), fitted)
        canvas.box(picture, None, theme.accent if on_show else theme.border, 2.5 if on_show else 1)
        for number, line in enumerate(_lines(index.data(), picture.width())):
            at = picture.bottomLeft() + QPointF(0, 12 + _LINE * number)
            canvas.text(line, at, _TYPE, bold=on_show, align="left", width=picture.width())
        if (place := self._strip.place) in (index.row(), index.row() + 1):
            top = 0 if place == index.row() else rect.height() - 2
            canvas.box(QRectF(0, top, rect.width(), 2), theme.accent, radius=0)
        painter.restore()
