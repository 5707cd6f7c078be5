"""The dialog that shows long work, and stops it."""

from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QDialogButtonBox, QProgressBar, QWidget

from nnviz.app.jobs.work import T, Work, advanced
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


def run_job(parent: QWidget, text: str, job: Work[T]) -> T | None:
    """The job's result, or None if it is stopped. What it raises is raised here."""
    with closing(job):
        result = advanced(job)[1]
        return _wait_for(Progress(parent, text), job) if result is None else result


def run_writing(parent: QWidget, path: Path, job: Work[bool]) -> bool:
    """Whether the job has written this file or folder, and was not stopped."""
    return bool(run_job(parent, _("Writing {name}…").format(name=path.name), job))


def _wait_for(dialog: Progress, job: Work[T]) -> T | None:
    """Runs the job between events. The dialog shows only once the wait is noticed."""
    result: T | None = None
    errors: list[Exception] = []
    quietly, timer = QEventLoop(), QTimer(dialog, singleShot=True, interval=1)

    def turn() -> None:
        nonlocal result
        try:
            progress, result = advanced(job)
        except Exception as error:
            errors.append(error)
        if errors or result is not None:
            dialog.accept()
            quietly.quit()
            return
        if progress:  # else it cannot tell
            dialog.bar.setMaximum(_NOTCHES)
            dialog.bar.setValue(max(dialog.bar.value(), int(_NOTCHES * progress)))
        timer.start()

    timer.timeout.connect(turn)
    timer.start()
    QTimer.singleShot(_UNNOTICED, dialog, quietly.quit)
    quietly.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    if not dialog.result():
        dialog.exec()
    timer.stop()
    dialog.deleteLater()
    if errors:
        raise errors[0]
    return result
