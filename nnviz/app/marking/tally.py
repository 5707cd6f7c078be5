"""How the class did at each step, question and challenge. It holds nothing that a student wrote. No Qt."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from statistics import fmean, median
from typing import Literal, NamedTuple

from nnviz import i18n
from nnviz.app.document.lesson import Slide
from nnviz.app.homework.assignment import NAMES, Task
from nnviz.app.jobs.work import Work
from nnviz.app.marking.marks import Mark
from nnviz.app.marking.register import Register
from nnviz.app.marking.table import heading_of
from nnviz.core.markup import plain
from nnviz.i18n import C_, N_, _, ngettext

Fate = Literal["wrong", "later", "follows", "first", "noted", "blank"]
FATES: dict[Fate, str] = {
    "wrong": N_("Wrong"),
    "later": N_("Right at a later try"),
    "follows": N_("Follows from a slip"),
    "first": C_("mark", "Right"),
    "noted": N_("Answered"),
    "blank": N_("Unanswered"),
}


@dataclass(frozen=True)
class Row:
    task: Task
    position: int  # of a step
    part: str  # which step it is, or else the kind of task
    name: str
    fates: Counter[Fate]
    errors: list[tuple[str, int]]  # the commonest first, each with its number of students

    @property
    def heading(self) -> str:
        return heading_of(self.task)

    def in_words(self) -> str:
        fates = [(_(FATES[fate]), self.fates[fate]) for fate in FATES if self.fates[fate]]
        return ". ".join(
            (self.heading, self.part, self.name.rstrip("."), _listed(fates), _listed(self.errors))
        ).strip()

    def slide(self) -> Slide:
        """The teacher's own, to go over in class. A step has its question marks."""
        own, kind = self.task.slide, self.task.kind
        slide = Slide(own.state, self.heading, until=own.until)
        if kind == "question":
            return replace(slide, question=own.question, controls=())
        if kind == "challenge" and own.challenge:
            return replace(slide, challenge=own.challenge, controls=own.challenge.changes)
        caption = f"**{self.part}.** {_listed(self.errors)}"
        return replace(slide, state=replace(own.state, position=self.position), caption=caption, ask=True)


class Tally(NamedTuple):
    title: str
    summary: str
    rows: list[Row]  # those that went worst come first


def tallying(register: Register) -> Work[Tally]:
    rows = []
    for index, task in enumerate(register.tasks):
        by_position = defaultdict[int, list[Mark]](list)
        for script in register.scripts:
            for mark in script.tasks[index].marks:
                by_position[mark.position].append(mark)
        for number, (position, marks) in enumerate(sorted(by_position.items()), 1):
            errors = Counter(error for mark in marks for error in mark.errors).most_common()
            part = _("Step {step}").format(step=number) if task.kind == "exercise" else _(NAMES[task.kind])
            rows.append(Row(task, position, part, _name(task, marks), Counter(map(_fate, marks)), errors))
            yield 1
    rows.sort(key=lambda row: (-row.fates["wrong"] - row.fates["later"], -row.fates["blank"]))
    return Tally(register.title, _summary(register), rows)


def _name(task: Task, marks: list[Mark]) -> str:
    if task.kind == "exercise":
        title = Counter(mark.title for mark in marks).most_common(1)[0][0]
        labels = {tuple(line.label for line in mark.lines) for mark in marks}
        symbols = ", ".join(labels.pop()) if len(labels) == 1 else ""  # else they quote a student's numbers
        return ": ".join(filter(None, (symbols if len(symbols) <= 30 else "", title)))
    asked = task.slide.question if task.kind == "question" else task.slide.challenge
    return " ".join(plain(asked.text if asked else "").split())


def _fate(mark: Mark) -> Fate:
    outcomes = {line.outcome for line in mark.lines}
    if not mark.answered:
        return "blank"
    if "noted" in outcomes:
        return "noted"
    if mark.credit < 1:
        return "wrong"
    return "follows" if "follows" in outcomes else "later" if mark.retried else "first"


def _summary(register: Register) -> str:
    totals = [script.total for script in register.scripts]
    students = ngettext("{count} student", "{count} students", len(totals)).format(count=len(totals))
    if not totals:
        return students
    mean, middle = (i18n.typed(round(average(totals), 1)) for average in (fmean, median))
    marks = _("mean {mean} and median {median}, out of {points}")
    return f"{students} · {marks.format(mean=mean, median=middle, points=i18n.typed(register.points))}"


def _listed(counts: list[tuple[str, int]]) -> str:
    return " · ".join(f"{name}: {count}" for name, count in counts)
