"""The dialog that shows long work, and stops it."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from nnviz.app.jobs import T, Work, advanced
from nnviz.i18n import _
from nnviz.widgets.fields import label


def wait_for(parent: QWidget, text: str, work: Callable[[], float | None]) -> bool:
    """Calls `work` again and again until it returns 1, and says whether it got there or was stopped.

    `work` gives its progress, or None if it cannot tell. What it raises is raised here.
    """
    dialog = QProgressDialog("", _("Stop"), 0, 0, parent)
    dialog.setLabel(label(text, wrap=False))
    dialog.setWindowTitle("nnviz")
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.setAutoReset(False)
    dialog.setMinimumWidth(24 * dialog.fontMetrics().height())
    dialog.canceled.connect(dialog.reject)
    timer, errors = QTimer(dialog, singleShot=True, interval=5), []

    def turn() -> None:
        try:
            progress = work()
        except Exception as error:
            errors.append(error)
            progress = 1
        if progress == 1:
            dialog.accept()
            return
        if progress is not None:
            dialog.setMaximum(1000)
            dialog.setValue(max(dialog.value(), int(1000 * progress)))
        timer.start()

    timer.timeout.connect(turn)
    timer.start()
    finished = bool(dialog.exec())
    timer.stop()
    dialog.deleteLater()
    if errors:
        raise errors[0]
    return finished


def run_job(parent: QWidget, text: str, job: Work[T]) -> T | None:
    """The job's result, or None if it is stopped. A quick job shows no dialog."""
    results = [advanced(job, 0.05)[1]]

    def work() -> float:
        progress, results[0] = advanced(job)
        return min(progress, 0.999) if results[0] is None else 1

    try:
        return results[0] if results[0] is not None or wait_for(parent, text, work) else None
    finally:
        job.close()
