"""A seeded random user: `python -m tests.app.random_user ACTIONS SEED [FOLDER]`.

It works the real window with mouse and key events. A fault is an exception, a warning from Python or Qt, a
NaN drawn as a number, or an undo or a reopened file that shows something else than it should. The lesson of
each new fault is left in FOLDER. How far training gets depends on the clock, so two runs may drift apart.
"""

import faulthandler
import os
import random
import re
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path
from unittest.mock import patch

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import msgspec
from PySide6 import QtWidgets as W
from PySide6.QtCore import QEvent, QPoint, QPointF, QStandardPaths, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz import RESOURCES, i18n
from nnviz.app import application
from nnviz.app.dialogs.progress import Progress
from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson
from nnviz.app.document.presets import course, course_lesson
from nnviz.app.homework.assignment import assignment
from nnviz.app.preferences import Preferences
from nnviz.app.shell.example import ExampleWindow
from nnviz.app.shell.window import Window
from nnviz.core.study.glossary import glossary
from nnviz.drawing.theme import THEMES
from nnviz.formats.errors import InputError
from nnviz.panels.registry import PANELS
from tests.app.homework.lessons import handed_in, teachers
from tests.support import LEFT, NO_KEYS

NUMBERS = ("0", "1", "2", "3", "-1", "0.5", "0,03", "-2.5", "7", "12", "40", "1e-9", "999", "1e6", "-1e6", "")
WORDS = (
    "the",
    "king",
    "sol",
    "x^2+y^2",
    "log(x)",
    "1/0",
    "1 2 3",
    "4, 4",
    "<b>&",
    "a b a c. b a",
    "1e999",
    "(",
)
KEYS = {
    "play": "Space Right Right Right Left Shift+Right Shift+Left Home End PgDown PgDown PgUp",
    "history": "Ctrl+Z Ctrl+Z Ctrl+Shift+Z",
    "slides": "Ctrl+M Ctrl+Shift+M Ctrl+U F2 Ctrl+D Ctrl+C Ctrl+V Alt+Up Alt+Down Ctrl+PgDown Ctrl+PgUp",
    "class": "F5 Shift+F5 Esc Esc Esc Esc A A Z P E C B W F4 F1 Ctrl++ Ctrl+- Ctrl+L Ctrl+Shift+C",
    "cursor": "Up Down Left Right Return Shift+Up Shift+Left Ctrl+Down Ctrl+Right + - Menu Tab Space",
    "round": "G G Shift+G F6 F6 Shift+F6 Tab Backtab Return Esc Ctrl+Shift+Down Shift+F10 PgDown",
    "answer": "0 . - 4 Return Return PgDown Ctrl+Shift+A",
}
SIZES = ((1024, 768), (1280, 720), (1366, 768), (1600, 900), (1920, 1080), (800, 600))
FILES = {
    "flowers.csv": (RESOURCES / "data" / "iris.csv").read_text(encoding="utf-8"),
    "tale.txt": "The king and the queen ride to town. A man and a woman walk to the farm.\n" * 60,
}
_NOT_A_NUMBER = re.compile(r"(?<![^\W\d])(nan|inf)(?![^\W\d])")
_ROUND, _HANG = 250, 300  # actions, and the seconds in which they must be done
_HARMLESS = "This plugin does not support"  # the offscreen platform cannot raise or grab


class RandomUser:
    def __init__(self, window, seed, folder):
        self.window, self.store, self.folder = window, window.store, folder
        self.random = random.Random(seed)
        self.faults, self.done, self.doing = {}, Counter(), ""
        for name, text in FILES.items():
            (folder / name).write_text(text, encoding="utf-8")

    def run(self, count):
        """Gives a description of each different fault."""
        actions = {
            **{self.click: 14, self.drag: 14, self.zoom: 2, self.control: 22, self.preset: 6, self.switch: 4},
            **{self.play: 12, self.history: 4, self.slides: 4, self.classroom: 4, self.cursor: 4},
            **{self.strip: 2, self.look: 1, self.resize: 1, self.reopen: 2, self.data: 1},
            **{self.keyboard: 5, self.course: 2, self.study: 3, self.define: 2, self.task: 3},
            **{self.homework: 1, self.mark: 0.5},
        }
        chooser = W.QFileDialog
        answering = QTimer(interval=10)
        answering.timeout.connect(lambda: QTimer.singleShot(0, self._answer))  # a dialog may open another
        answering.start()
        with ExitStack() as stack:
            stack.enter_context(
                patch.object(sys, "excepthook", lambda _kind, error, _at: self._raised(error))
            )
            stack.enter_context(
                patch.object(chooser, "getOpenFileNames", lambda *_: ([str(self._file())], ""))
            )
            stack.enter_context(
                patch.object(chooser, "getSaveFileName", lambda *_: (str(self.folder / "a.nnviz"), ""))
            )
            stack.enter_context(warnings.catch_warnings(action="error"))
            warnings.filterwarnings("ignore", "path is deprecated")  # ziamath's
            stack.callback(qInstallMessageHandler, qInstallMessageHandler(self._warned))
            stack.callback(QApplication.clipboard().clear)
            for action in self.random.choices(list(actions), list(actions.values()), k=count):
                self.done[action.__name__] += 1
                self.doing = action.__name__
                edits = action in (self.click, self.drag, self.control, self.preset)
                self.attempt(action, undo=edits and self.random.random() < 0.3)
        answering.stop()
        self.window.player.pause()
        return list(self.faults.values())

    def attempt(self, action, undo=False):
        try:
            self._act(action, undo)
        except Exception as error:
            self._raised(error)

    def _act(self, action, undoable):
        before = self._state() if undoable else None
        past = list(self.store.history.past)
        action()
        self._spin()
        for label in self.window.page.stage.labels:
            if _NOT_A_NUMBER.search(label.text):
                self._fault(f"drawn: {label.text}", "NaN")
        added = [moment for moment in self.store.history.past if moment not in past]
        if before and len(added) == 1 and added[0].shown and before["panel"] == self.store.panel:
            after = self._state()
            for move, expected in ((self.store.undo, before), (self.store.redo, after)):
                move()
                self._expect(expected, move.__name__)

    def click(self):
        button = self.random.choice([LEFT] * 6 + [Qt.MouseButton.RightButton])
        stage = self.window.page.stage
        QTest.mouseMove(stage, at := self._spot(lambda handle: True))
        QTest.mouseClick(stage, button, NO_KEYS, at)
        if isinstance(box := QApplication.focusWidget(), W.QLineEdit):
            self._type(box)

    def drag(self):
        stage, at = (
            self.window.page.stage,
            self._spot(lambda handle: handle.drag or handle.edit or handle.find),
        )
        reach = self.random.choice((15, 60, 60, 900))
        QTest.mousePress(stage, LEFT, NO_KEYS, at)
        for _ in range(2):
            at += QPoint(self.random.randint(-reach, reach), self.random.randint(-reach, reach))
            QTest.mouseMove(stage, at)
            QApplication.processEvents()
        QTest.mouseRelease(stage, LEFT, NO_KEYS, at)

    def zoom(self):
        at, turn = QPointF(self._spot(lambda handle: handle.zoom)), self.random.choice((-960, -120, 120, 960))
        still = (Qt.MouseButton.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(self.window.page.stage, QWheelEvent(at, at, QPoint(), QPoint(0, turn), *still))

    def control(self):
        page = self.window.page
        self._work(self.random.choice([page.controls] * 8 + [page.playbar, page.questions]))

    def preset(self):
        if self.window.presenter.active:
            self.window.presenter.stop()
        self.window.workspace.study(False)
        self._spin()
        self._work(self.window.page.header)

    def switch(self):
        panel = self.random.choice(list(PANELS))
        QTest.mouseClick(self.window.side_bar.buttons[panel], LEFT)

    def play(self):
        self._press("play")
        self._spin(self.random.choice((0, 0, 0.05)))

    def history(self):
        self._press("history")

    def slides(self):
        self._press("slides")

    def classroom(self):
        self._press("class")

    def cursor(self):
        self.window.page.stage.clearFocus()
        self.window.page.stage.setFocus(Qt.FocusReason.TabFocusReason)
        for _ in range(3):
            self._press("cursor", QApplication.focusWidget())
            self._spin()

    def keyboard(self):
        """Goes on from wherever the focus is."""
        for kind in self.random.choices(("round", "round", "cursor", "answer"), k=4):
            self._press(kind, QApplication.focusWidget())
            self._spin()

    def course(self):
        """Opens one of its slides, tries something there, and changes the language."""
        self.store.mark_saved(self.store.path, self.store.revision)
        self.window.files.open_course(str(self.random.randint(1, len(course()))))
        self.store.open_slide(self.random.randrange(len(self.store.slides)))
        self._spin()
        self.random.choice((self.drag, self.keyboard, self.play))()
        self.window.workspace.set_language(self.random.choice(list(i18n.LANGUAGES)))

    def study(self):
        """Uses the bars of a lesson that is studied, or its summary."""
        if self.store.slides and not self.window.presenter.active:
            self.window.workspace.study(True)
            if self.random.random() < 0.2:
                self.window.clicker.sum_up()
            self._spin()
            parts = self.window.studying
            self._work(self.random.choice([parts.foot, parts.foot, parts.summary or parts.head]))

    def task(self):
        """Works on one of the course's questions or challenges."""
        if not self.window.page.tasks.wanted:
            self.store.mark_saved(self.store.path, self.store.revision)
            self.window.files.open_course(str(self.random.randint(1, 4)))
            places = [i for i, slide in enumerate(self.store.slides) if slide.question or slide.challenge]
            self.store.open_slide(self.random.choice(places or [0]))
            self._spin()
        self._work(self.window.page.tasks)

    def define(self):
        """Opens the glossary, or a term's card and its example."""
        if self.random.random() < 0.3:
            self.window.glossary.show_all()
            return
        self.window.glossary.define(
            self.random.choice(list(glossary(i18n.language()))), self.window.geometry()
        )

    def strip(self):
        strip = self.window.side_bar.strip
        if strip.count():
            strip.setCurrentRow(self.random.randrange(strip.count()))
            QTest.keyClick(strip, Qt.Key.Key_Delete if strip.count() > 6 else Qt.Key.Key_Return)

    def look(self):
        if self.random.random() < 0.5:
            self.window.look.set_theme(self.random.choice(list(THEMES)))
        else:
            self.window.workspace.set_language(self.random.choice(list(i18n.LANGUAGES)))

    def resize(self):
        self.window.resize(*self.random.choice(SIZES))

    def data(self):
        self.window.files.open([self._file()])

    def homework(self):
        """Answers some of an assignment, and closes it."""
        window, path = self.window, self.folder / "homework.nnviz"
        path.write_bytes(lesson_file.encode(assignment(course_lesson(str(self.random.randint(1, 6))))))
        self.store.mark_saved(None, self.store.revision)
        window.files.open([path])
        try:
            self._spin()
            QTest.keyClicks(window.studying.summary.name, "Ana")
            QTest.keyClicks(window.studying.summary.enrolment, str(self.random.randrange(999)))
            window.workspace.open_slide(self.random.randrange(len(self.store.slides)))
            for _ in range(4):
                self._spin()
                self.random.choice((self.click, self.drag, self.keyboard, window.clicker.forward))()
            assert not any(answer.shown for answer in self.store.answers)
        finally:
            window.player.pause()
            self.store.mark_saved(None, self.store.revision)
            window.files.new()

    def mark(self):
        """Drops a folder of students' files on their lesson, and works the results."""
        (folder := self.folder / "class").mkdir(exist_ok=True)
        (folder / "ana.nnviz").write_bytes(lesson_file.encode(handed_in(teachers())))
        (folder / "cut.nnviz").write_bytes(b"PK")
        (lesson := self.folder / "teacher.nnviz").write_bytes(lesson_file.encode(teachers()))
        self.store.mark_saved(None, self.store.revision)
        self.window.files.open([lesson])
        assert self.window.exports.marks([folder])

    def reopen(self):
        """Now and then it starts a new lesson instead, so that odd settings do not pile up for ever."""
        self.window.commit_typing()
        before = self._state()
        assert self.window.files.save(), self.window.message.label.text()
        if self.random.random() < 0.15:
            self.window.files.new()
            return
        self.window.message.hide()
        self.window.files.open([self.store.path])
        assert self.window.message.isHidden(), self.window.message.label.text()
        self._expect(before, "reopening")

    def _file(self):
        return self.folder / self.random.choice(list(FILES))

    def _spot(self, able):
        stage = self.window.page.stage
        handles = [handle for handle in stage.handles if able(handle)]
        if not handles:
            return QPoint(
                self.random.randrange(1, stage.width() + 2), self.random.randrange(1, stage.height() + 2)
            )
        handle = self.random.choice(handles)
        self.doing += f" {handle.name!r} {handle.id}"
        inside = QPointF(
            handle.rect.width() * self.random.random(), handle.rect.height() * self.random.random()
        )
        return ((handle.rect.topLeft() + inside) * stage.scale).toPoint()

    def _press(self, kind, target=None):
        self.doing += " " + (keys := self.random.choice(KEYS[kind].split()))
        if target is None:
            self.window.page.stage.setFocus()
        combination = QKeySequence(keys)[0]
        QTest.keyClick(target or self.window.page.stage, combination.key(), combination.keyboardModifiers())

    def _type(self, box):
        numeric = box.objectName() == "number" or box.parent() is self.window.page.stage
        self.doing += " " + repr(text := self.random.choice(NUMBERS * (8 if numeric else 1) + WORDS))
        box.setFocus()
        box.selectAll()
        QTest.keyClick(box, Qt.Key.Key_Delete)
        QTest.keyClicks(box, text)
        if isinstance(box, W.QLineEdit):
            QTest.keyClick(box, Qt.Key.Key_Return)
        else:
            box.clearFocus()

    def _work(self, parent):
        """Uses one of the controls within `parent`."""
        kinds = (W.QAbstractButton, W.QComboBox, W.QSlider, W.QLineEdit, W.QPlainTextEdit)
        usable = [w for w in parent.findChildren(W.QWidget) if isinstance(w, kinds) and w.isVisible()]
        if not (usable := [widget for widget in usable if widget.isEnabled()]):
            return
        widget = self.random.choices(usable, [1 + 3 * isinstance(w, W.QComboBox) for w in usable])[0]
        self.doing += f" {widget.accessibleName()!r}"
        if isinstance(widget, W.QComboBox):
            widget.setCurrentIndex(index := self.random.randrange(-1, max(widget.count() - 1, 0)))
            self.doing += f" {widget.itemText(index + 1)!r}"
            QTest.keyClick(widget, Qt.Key.Key_Down)
        elif isinstance(widget, W.QSlider):
            QTest.mouseClick(widget, LEFT, NO_KEYS, QPoint(self.random.randrange(widget.width()), 8))
        elif isinstance(widget, W.QAbstractButton):
            QTest.mouseClick(widget, LEFT, NO_KEYS, QPoint(8, widget.height() // 2))
        else:
            self._type(widget)

    def _answer(self):
        """Deals with the menu or the dialog that is open, if there is one."""
        if menu := QApplication.activePopupWidget():
            for _ in range(self.random.randint(1, 4)):
                QTest.keyClick(menu, Qt.Key.Key_Down)
            QTest.keyClick(menu, Qt.Key.Key_Escape if menu is self.window.menus.export else Qt.Key.Key_Return)
            menu.close()
        elif isinstance(dialog := QApplication.activeModalWidget(), Progress):
            if self.doing not in ("reopen", "mark"):
                dialog.reject()
        elif isinstance(dialog, ExampleWindow):
            self._work(dialog)
            dialog.close()
        elif dialog:
            self._work(
                dialog if self.random.random() < 0.5 else dialog.findChild(W.QDialogButtonBox) or dialog
            )

    def _spin(self, seconds=0):
        deadline = time.perf_counter() + seconds
        while True:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if time.perf_counter() >= deadline and not QApplication.activePopupWidget():
                break
        if not self.window.isActiveWindow():
            self.window.activateWindow()
            QApplication.processEvents()

    def _state(self):
        """What is on show once the player rests, or None if that takes long."""
        player, store, deadline = self.window.player, self.store, time.perf_counter() + 0.4
        if player.playing or store.destination != store.scene.position:
            player.pause()
        while player.working and time.perf_counter() < deadline:
            QApplication.processEvents()
        if player.working:
            return None
        store.capture()  # which ends the piece of training in hand
        if any(time.perf_counter() > deadline for _part in store.scene.frame().complete()):
            return None  # a t-SNE map is still unfolding
        numbers = store.scene.frame().numbers()
        return {
            **{key: msgspec.json.encode(v, enc_hook=lambda a: a.tolist()) for key, v in numbers.items()},
            **{
                f"setting {key}": value for key, value in msgspec.structs.asdict(store.scene.settings).items()
            },
            "panel": store.panel,
            "position": store.scene.position,
            "slides": (store.index, [(s.title, s.notes, s.state.settings) for s in store.slides]),
            "answers": [(answer.typed, answer.comment) for answer in store.answers],
        }

    def _expect(self, expected, after):
        deadline = time.perf_counter() + 1
        while self.window.player.working and time.perf_counter() < deadline:
            QApplication.processEvents()
        if expected and not self.window.player.working and (found := self._state()) and found != expected:
            keys = [key for key in {**expected, **found} if expected.get(key) != found.get(key)]
            shown = "; ".join(f"{k}: {expected.get(k)!s:.90} became {found.get(k)!s:.90}" for k in keys[:3])
            self._fault(f"{after} changed {shown}", (after, keys[0]))

    def _warned(self, _kind, _context, message):
        if _HARMLESS not in message:
            self._fault(f"Qt: {message}\n" + "".join(traceback.format_stack()[-4:-1]), message[:40])

    def _raised(self, error):
        if isinstance(error, InputError):  # the application shows these
            return
        last = traceback.extract_tb(error.__traceback__)[-1]
        self._fault("".join(traceback.format_exception(error, limit=-5)), (last.filename, last.lineno))

    def _fault(self, text, kind):
        store = self.store
        if (store.panel, kind) in self.faults:
            return
        settings, path = store.scene.settings, self.folder / f"fault-{len(self.faults) + 1}.nnviz"
        odd = {name: getattr(settings, name) for name in sorted(settings.differences(type(settings)()))}
        self.faults[store.panel, kind] = report = (
            f"## {store.panel} at {store.scene.position}, action {self.done.total()}: {self.doing}\n"
            f"{odd!s:.700}\n{path}\n{text}"
        )
        print(report, flush=True)
        with suppress(Exception):
            path.write_bytes(lesson_file.encode(store.lesson()))


def main(count, seed, folder=None):
    (folder := Path(folder or tempfile.mkdtemp())).mkdir(parents=True, exist_ok=True)
    application.start()
    with patch.object(QStandardPaths, "writableLocation", lambda kind: str(folder)):
        window = Window(Lesson(), Preferences(lasting=False))
        window.resize(*SIZES[0])
        window.show()
        user, faults = RandomUser(window, int(seed), folder), []
        for done in range(0, int(count), _ROUND):
            faulthandler.dump_traceback_later(_HANG, exit=True)
            faults = user.run(min(_ROUND, int(count) - done))
            print(f"{user.done.total()} actions", end="\r", flush=True)
        application.dispose(window)
    print(f"{len(faults)} faults in {user.done.total()} actions, {time.process_time():.0f} s of CPU")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
