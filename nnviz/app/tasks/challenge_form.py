"""Where a teacher sets a slide's challenge, from the values that its panel computes."""

from typing import Any, get_args

import msgspec
import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QListWidget, QListWidgetItem, QWidget

from nnviz import i18n
from nnviz.app.tasks.forms import Form, number_in, text_in
from nnviz.controls.fields import Choice, Shortened, button, label, named
from nnviz.controls.layouts import Scrolling, hbox, vbox
from nnviz.core.scene import AnyScene, State, open_scene
from nnviz.core.settings import fields
from nnviz.core.study.cards import complaint, value_text
from nnviz.core.study.challenges import is_met, measured, paths_in, standing, standing_of, values_of
from nnviz.core.study.tasks import LONGEST, MOST_GOALS, Challenge, Goal, Solution, Summary
from nnviz.core.study.value_names import entry_name, setting_name, value_name, word_name
from nnviz.formats.errors import InputError
from nnviz.i18n import _

_BLANK = Goal("", "")
_BETWEEN = "  ·  "  # a value's name and its path


class ChallengeForm(Form):
    def __init__(self, challenge: Challenge | None, start: State, shown: "AnyScene | None") -> None:
        """`shown` is the slide as it is on screen, if it is."""
        super().__init__()
        self._given, self._start, self._shown = challenge, start, shown
        self.kind = type(start.settings)
        self._built = False  # only when it is first seen, since that computes the panel's numbers
        self.wanted = QCheckBox(_("Set a challenge on this slide"))
        self.wanted.setChecked(challenge is not None)
        self._layout = vbox(self, self.wanted, margins=(0, 8, 0, 0))

    def build(self) -> None:
        if self._built:
            return
        challenge = self._given or Challenge("", (_BLANK,))
        self._first = open_scene(self._start).frame()
        self.values = values_of(self._shown.frame() if self._shown else self._first)
        self.paths = sorted(paths_in(self.values), key=lambda path: not self.name_of(path))
        self._solution = challenge.solution
        self.text = self.lines(
            _("The task"), challenge.text, _("The task, such as: reach the minimum in 20 steps.")
        )
        self.hint = self.line(_("Hint"), challenge.hint, _("A hint, for those who ask"))
        self.goals: list[_GoalRow] = []
        self.add = button(_("Add a goal"), lambda: self._add_goal(_BLANK).value.setFocus())
        self._rows = vbox(
            goals := QWidget(), hbox(None, self.add, None), None, margins=(0, 0, 6, 0), spacing=12
        )
        self.changes = named(QListWidget(), _("The student may change"))
        self._items = self._settings_list(challenge.changes)
        self.changes.itemChanged.connect(self.edited)
        self.take = button(_("Use the current solution"), self._take_solution)
        self.take.setEnabled(self._shown is not None)
        self.solution = label(name="note")
        left = vbox(None, self.text, scrolling := Scrolling(goals), self.hint, grow=scrolling)
        side = QWidget()
        parts = label(_("The student may change")), self.changes, self.take, self.solution
        vbox(side, *parts, margins=(10, 0, 0, 0), grow=self.changes)
        side.setFixedWidth(max(13 * self.fontMetrics().height(), self.take.sizeHint().width() + 30))
        hbox(body := QWidget(), left, side, margins=0, grow=left)
        self._layout.addWidget(body, 1)
        body.setEnabled(self.wanted.isChecked())
        self.wanted.toggled.connect(body.setEnabled)
        self.wanted.toggled.connect(self.edited)
        for goal in challenge.goals:
            self._add_goal(goal)
        self._show_solution()
        self._built = True

    def name_of(self, path: str) -> str:
        return value_name(self.kind, path)

    def listed(self, path: str) -> str:
        return f"{name}{_BETWEEN}{path}" if (name := self.name_of(path)) else path

    def challenge(self) -> Challenge | None:
        """Raises `InputError` if it is incomplete."""
        if not (self._built and self.wanted.isChecked()):
            return None if self._built else self._given
        if not (text := text_in(self.text)):
            raise InputError(_("Write the challenge’s task."))
        if not (goals := tuple(filter(None, (row.goal() for row in self.goals)))):
            raise InputError(_("Pick a value for a goal."))
        ticked = {name for name, item in self._items.items() if item.checkState() == Qt.CheckState.Checked}
        order = dict.fromkeys((*(self._given.changes if self._given else ()), *self._items))
        changes = tuple(name for name in order if name in ticked)
        return Challenge(text, goals, changes, self.hint.text().strip(), self._solution)

    def describe(self) -> str:
        if not ((challenge := self.challenge()) and self._built):
            return ""
        solution = challenge.solution
        at_start = self._first.position == self._start.position
        if at_start and standing(challenge, self._start.settings, self._first).solved:
            return "⚠ " + _("The goals are met before anything is changed.")
        if self._shown and solution and solution == self._on_show():
            found = standing_of(challenge, self._start, self._shown)
            if found.forbidden:
                return "⚠ " + complaint(self.kind, found.forbidden)
            return (
                _("The solution meets every goal.")
                if found.solved
                else "⚠ " + _("The solution misses a goal.")
            )
        return (
            "" if challenge.changes else _("No setting may be changed, so students can only play the slide.")
        )

    def _settings_list(self, ticked: tuple[str, ...]) -> dict[str, QListWidgetItem]:
        settings, items = self._start.settings, {}
        known = fields(type(settings))
        for name in sorted(known, key=lambda name: name not in ticked):
            if name in ticked or not known[name].cosmetic:
                item = items[name] = QListWidgetItem(setting_name(self.kind, name) or name, self.changes)
                item.setToolTip(name)
                item.setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
                control = known[name].control  # with neither a control nor a name, it only follows others
                item.setHidden(
                    name not in ticked and not (control.when(settings) if control else item.text() != name)
                )
        return items

    def _add_goal(self, goal: Goal) -> "_GoalRow":
        row = _GoalRow(self, goal, 1 + max((row.number for row in self.goals), default=0))
        self._rows.insertWidget(len(self.goals), row)
        self.goals.append(row)
        self.add.setVisible(len(self.goals) < MOST_GOALS)
        return row

    def remove_goal(self, row: "_GoalRow") -> None:
        self.goals.remove(row)
        self.add.show()
        self.add.setFocus()
        row.hide()
        row.deleteLater()
        self.edited.emit()

    def _on_show(self) -> Solution | None:
        if not (scene := self._shown):
            return None
        known, names = (
            fields(type(self._start.settings)),
            sorted(self._start.settings.differences(scene.settings)),
        )
        changes = {name: scene.settings.value_of(name) for name in names if not known[name].cosmetic}
        position = None if scene.position == self._start.position else float(scene.position)
        return Solution(msgspec.json.decode(msgspec.json.encode(changes, enc_hook=float)), position)

    def _take_solution(self) -> None:
        """It also allows the changes that the solution makes."""
        scene, solution = self._shown, self._on_show()
        if not scene or not solution or solution == Solution():
            self.solution.setText(_("Nothing was changed. Solve the challenge on the slide, and come back."))
        elif scene.edited_since(self._start):
            self.solution.setText(
                _("A solution sets its values before training, and not in the course of it.")
            )
        else:
            self._solution = solution
            for name in solution.settings:
                self._items[name].setHidden(False)
                self._items[name].setCheckState(Qt.CheckState.Checked)
            self._show_solution()
            self.edited.emit()

    def _show_solution(self) -> None:
        if not (solution := self._solution):
            self.solution.setText(_("For a solution, first solve it on the slide."))
            return
        parts = [setting_name(self.kind, name) or name for name in solution.settings]
        if solution.position is not None:
            parts.append(_("position {number}").format(number=i18n.typed(solution.position)))
        self.solution.setText(_("The solution sets: {settings}.").format(settings=", ".join(parts)[:200]))


class _GoalRow(QWidget):
    """A value with its bounds, and under them the goal in the teacher's words."""

    def __init__(self, form: ChallengeForm, goal: Goal, number: int) -> None:
        super().__init__()
        self._form, self.number = form, number
        self._kept = goal.value  # it may name what is computed only once the challenge is solved
        name = _("Goal {number}").format(number=number)
        self.value = named(QComboBox(editable=True, maxVisibleItems=18), f"{name}: {_('Value')}")
        self.value.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.value.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.value.setMinimumContentsLength(12)
        self.value.addItems([form.listed(path) for path in form.paths])
        self.value.setCurrentText(form.listed(goal.value))
        if (completer := self.value.completer()) and (typing := self.value.lineEdit()):
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            typing.setPlaceholderText(_("Pick a value"))
            typing.setAccessibleName(self.value.accessibleName())
            typing.setMaxLength(LONGEST)
        summaries = {"each": _("each"), "sum": _("sum"), "mean": _("mean"), "count": _("count")}
        self.of = named(Choice(summaries), f"{name}: {_('Of its entries')}")
        self.of.show_value(goal.of)
        self.least = form.number(f"{name}: {_('at least')}", goal.least, _("at least"))
        self.most = form.number(f"{name}: {_('at most')}", goal.most, _("at most"))
        self.equals = form.line(f"{name}: {_('equals')}", goal.equals or "", _("equals"))
        self.text, self.now = form.line(name, goal.text, _("The goal in your words")), Shortened("note")
        remove = button("×", lambda: form.remove_goal(self), _("Remove {goal}").format(goal=name))
        self._bounds = QWidget()
        hbox(self._bounds, label("≥"), self.least, label("≤"), self.most, margins=(4, 0, 0, 0))
        top = hbox(None, self.value, self.of, self._bounds, self.equals, remove, grow=self.value)
        vbox(self, top, hbox(None, self.text, self.now, grow=self.text), margins=0, spacing=4)
        self.value.currentTextChanged.connect(form.edited)
        self.of.currentIndexChanged.connect(form.edited)
        form.edited.connect(self._refresh)
        self._refresh()

    def goal(self) -> Goal | None:
        """None if it was left blank. Without words of its own, it states its bounds."""
        if not (goal := self._condition()) or goal.text:
            return goal
        kind = self._form.kind
        if not (name := entry_name(kind, goal.value)):
            raise InputError(_("Write the goal for “{value}” in your words.").format(value=goal.value[:40]))
        if goal.equals is not None:
            text = f"{name} = {word_name(kind, goal.value, goal.equals)}"
        else:
            bounds = (("≥", goal.least), ("≤", goal.most))
            stated = ", ".join(f"{sign} {i18n.typed(bound)}" for sign, bound in bounds if bound is not None)
            text = f"{name} {stated}" if goal.of == "each" else f"{name}: {self.of.currentText()} {stated}"
        return msgspec.structs.replace(goal, text=text[:LONGEST])

    def _condition(self) -> Goal | None:
        path, text = self._path(), self.text.text().strip()
        if not (path or text):
            return None
        if (path != self._kept and self._raw() is None and path not in self._form.paths) or not path:
            raise InputError(_("Pick a value for a goal."))
        if self._is_word():
            return Goal(text, path, equals=self.equals.text().strip())
        least, most = number_in(self.least), number_in(self.most)
        if least is None and most is None:
            raise InputError(_("Give “{value}” a bound: at least, at most, or both.").format(value=path[:40]))
        if least is not None and most is not None and least > most:
            raise InputError(_("The bounds of “{value}” leave no room.").format(value=path[:40]))
        return Goal(text, path, self._summary(), least, most)

    def _path(self) -> str:
        """It was picked from the list, or typed alone."""
        return self.value.currentText().split(_BETWEEN, 1)[-1].strip()

    def _summary(self) -> Summary:
        summary: Summary = get_args(Summary)[self.of.currentIndex()]
        return summary

    def _raw(self) -> Any:
        """The value on show, just as the panel has it."""
        return measured(Goal("", self._path(), equals=""), self._form.values)

    def _present(self) -> Any:
        goal = Goal("", self._path(), self._summary())
        return self._raw() if self._is_word() else measured(goal, self._form.values)

    def _is_word(self) -> bool:
        raw = self._raw()
        return not self.of.currentIndex() and (
            isinstance(raw, str) or (raw is None and bool(self.equals.text()))
        )

    def _refresh(self) -> None:
        word, raw = self._is_word(), self._raw()
        single = isinstance(raw, int | float | np.generic) or raw is None
        self.of.setHidden(single and not self.of.currentIndex())
        self._bounds.setHidden(word)
        self.equals.setVisible(word)
        present = self._present()
        try:
            goal = self._condition()
        except InputError:
            goal = None
        tick = " ✓" if goal and is_met(goal, present) else ""
        now = _("Current value: {value}").format(value=value_text(goal or _BLANK, present)) + tick
        self.now.setText(now if self.value.currentText() else "")
