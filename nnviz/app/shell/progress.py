"""The dialog that shows long work, and stops it."""

from collections.abc import Callable

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QDialogButtonBox, QProgressBar, QWidget

from nnviz.app.document.jobs import T, Work, advanced
from nnviz.controls.dialogs import Dialog
from nnviz.controls.fields import label
from nnviz.i18n import _

_UNNOTICED = 400  # milliseconds of work for which a dialog would only flicker
_NOTCHES = 1000


class Progress(Dialog):
    def __init__(self, parent: QWidget, text: str) -> None:
        self.bar = QProgressBar(maximum=0, textVisible=False)
        super().__init__(parent, "nnviz", label(text), self.bar)
        self.verdict.hide()
        self.buttons.clear()
        self.buttons.addButton(_("Stop"), QDialogButtonBox.ButtonRole.RejectRole)
        self.setMinimumWidth(24 * parent.fontMetrics().height())


def wait_for(parent: QWidget, text: str, work: Callable[[], float | None]) -> bool:
    """Calls `work` again and again until it returns 1, and says whether it got there or was stopped.

    `work` gives its progress, or None if it cannot tell. What it raises is raised here.
    """
    dialog, quietly = Progress(parent, text), QEventLoop()
    timer, errors = QTimer(dialog, singleShot=True, interval=1), []

    def turn() -> None:
        try:
            progress = work()
        except Exception as error:
            errors.append(error)
            progress = 1
        if progress == 1:
            dialog.accept()
            quietly.quit()
            return
        if progress:
            dialog.bar.setMaximum(_NOTCHES)
            dialog.bar.setValue(max(dialog.bar.value(), int(_NOTCHES * progress)))
        timer.start()

    timer.timeout.connect(turn)
    timer.start()
    QTimer.singleShot(_UNNOTICED, dialog, quietly.quit)
    quietly.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    finished = bool(dialog.result() or dialog.exec())
    timer.stop()
    dialog.deleteLater()
    if errors:
        raise errors[0]
    return finished


def run_job(parent: QWidget, text: str, job: Work[T]) -> T | None:
    """The job's result, or None if it is stopped. A quick job shows no dialog."""
    results = [advanced(job)[1]]

    def work() -> float:
        progress, results[0] = advanced(job)
        return min(progress, 0.999) if results[0] is None else 1

    try:
        return results[0] if results[0] is not None or wait_for(parent, text, work) else None
    finally:
        job.close()
