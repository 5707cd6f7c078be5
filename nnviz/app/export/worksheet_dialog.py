"""Asks what kind of worksheet or quiz to write, and for whom."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from nnviz.app.document.lesson import Slide
from nnviz.app.export.variants import MOST_VARIANTS, Worksheet, with_spares, worksheet_of
from nnviz.app.jobs.work import Work, drained
from nnviz.controls.dialogs import Dialog
from nnviz.controls.fields import Choice, button, label, labelled, named
from nnviz.formats.errors import InputError
from nnviz.formats.roster import parse_roster, read_roster
from nnviz.i18n import _, ngettext

_USUAL = 30  # variants


class WorksheetDialog(Dialog):
    def __init__(
        self, parent: QWidget, title: str, slide: Slide, ask_for_roster: Callable[[], list[Path]] | None
    ) -> None:
        """A quiz has no roster, since Moodle deals the variants out itself."""
        self._slide, self._ask_for_roster = slide, ask_for_roster
        trial = drained(worksheet_of(slide, 3))  # which says so now, if this makes no worksheet
        prompt = _("How many variants? Each has different numbers.")
        self.count = named(QLineEdit(str(_USUAL), maxLength=6), prompt, "number")
        self.formulas = QCheckBox(_("Show each value’s formula"))
        self.formulas.setChecked(True)
        self.names = named(QPlainTextEdit(tabChangesFocus=True), _("Names"))
        self.names.setPlaceholderText(_("Type or paste a name on each line, or leave this empty."))
        self.apart = QCheckBox(_("A separate file for each student"))
        self.key = Choice({".pdf": _("Page (PDF)"), ".csv": _("Table (CSV)")})
        self.roster = button(_("Open a roster…"), self._open)
        paper = [
            labelled(_("Names"), self.roster),
            self.names,
            self.apart,
            labelled(_("Answer key"), self.key),
        ]
        stale = label(_("The caption is left out, since it quotes the slide’s own numbers."), "note")
        super().__init__(parent, title, labelled(prompt, self.count), self.formulas, *paper, stale)
        for part in paper:
            part.setVisible(ask_for_roster is not None)
        stale.setVisible(bool(slide.caption and not slide.name and not trial.caption))
        self.names.textChanged.connect(self._names_changed)
        self.count.textChanged.connect(lambda: self.check(self._describe))
        self.count.selectAll()
        self.setMinimumWidth(30 * parent.fontMetrics().height())

    @property
    def key_suffix(self) -> str:
        return (".pdf", ".csv")[self.key.currentIndex()]

    def students(self) -> list[str]:
        """One for each variant, and empty for a spare one."""
        names, count = self._names(), self.count.text()
        if not (count.isdecimal() and 1 <= int(count) <= MOST_VARIANTS):
            raise InputError(_("Type a whole number from 1 to {most}.").format(most=MOST_VARIANTS))
        return with_spares(names, int(count))

    def worksheet(self) -> Work[Worksheet]:
        students = self.students()
        return worksheet_of(self._slide, len(students), students, self.formulas.isChecked())

    def _names(self) -> list[str]:
        text = self.names.toPlainText()
        return parse_roster(text, _("your list")) if text.strip() else []

    def _describe(self) -> str:
        if not (names := list(filter(None, self.students()))):
            return ""
        text = ngettext("{count} name: {first}.", "{count} names, from {first} to {last}.", len(names))
        return text.format(count=len(names), first=names[0], last=names[-1])

    def _names_changed(self) -> None:
        def count_them() -> str:
            if names := self._names():
                self.count.setText(str(len(names)))
            return self._describe()

        self.check(count_them)

    def _open(self) -> None:
        for path in self._ask_for_roster()[:1] if self._ask_for_roster else ():
            try:
                self.names.setPlainText("\n".join(read_roster(path)))
            except InputError as error:
                self.verdict.setText(f"⚠ {error}")
