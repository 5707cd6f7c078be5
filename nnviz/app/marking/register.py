"""A class's marks: whose file counts, and what the teacher is told of the others. Free of Qt."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import starmap
from pathlib import Path
from typing import IO, NamedTuple

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson
from nnviz.app.document.presets import in_every_language
from nnviz.app.homework.assignment import Task, slides_of
from nnviz.app.homework.numbers import enrolment_key
from nnviz.app.homework.submission import AnotherAssignment
from nnviz.app.jobs.work import Work, at
from nnviz.app.marking.inbox import Found, Source, finds, gathering, tidy
from nnviz.app.marking.marks import Marker, Script
from nnviz.formats.errors import InputError
from nnviz.i18n import _, ngettext


class Notice(NamedTuple):
    file: str
    cause: str
    marked: bool = False  # the file counts all the same


class Register(NamedTuple):
    title: str
    tasks: Sequence[Task]
    scripts: list[Script]  # one for each student, by name
    refused: list[Notice]
    of_groups: bool = False  # they came through Moodle as group submissions

    @property
    def points(self) -> float:
        return round(sum(round(task.points, 2) for task in self.tasks), 2)

    def notices(self) -> list[Notice]:
        noted = (Notice(one.source.name, note, True) for one in self.scripts for note in one.notes)
        return [*self.refused, *noted]

    def summary(self) -> str:
        """It names nobody."""
        marked, refused = len(self.scripts), len(self.refused)
        text = ngettext("{count} student was marked.", "{count} students were marked.", marked)
        left = ngettext("{count} file was not.", "{count} files were not.", refused).format(count=refused)
        groups = _("These are group submissions: a member with no file of their own has no mark.")
        return " ".join([text.format(count=marked), *[left] * bool(refused), *[groups] * self.of_groups])


def marking(lesson: Lesson, paths: Sequence[Path], spared: Collection[Path] = ()) -> Work[Register]:
    """Of the files at or under `paths`, but for those `spared`. No file's fault stops the others."""
    markers, scripts, refused = list(map(Marker, in_every_language(lesson))), [], []
    for progress, found in finds((yield from gathering(paths, spared))):
        yield progress
        if found and found.content:
            try:
                scripts.append((yield from at(progress, _script(markers, found.source, found.content))))
            except InputError as error:
                refused.append(found._replace(content=None, cause=tidy(str(error), 400)))
        elif found:
            refused.append(found)
    (originals, copies), groups = _without_copies(scripts), _sent_by_groups(scripts)
    counted, doubles = yield from at(1, _one_each(originals, groups))
    counted, own = _with_senders_checked(counted, groups), {one.source.participant for one in counted}
    for copy, original in copies:  # an older Moodle gives each member of a group all of its files
        if not (_of_one_group(copy, original) and copy.source.participant in own):
            doubles.append(_duplicate(copy, original))
    known = {script.source.participant for script in scripts} - {None}
    listed = (one for one in refused if not (one.stray and one.source.participant in known))
    notices = [Notice(one.source.name, one.cause) for one in sorted([*listed, *doubles], key=_strays_last)]
    title = slides_of(lesson)[0].words()[0]
    counted.sort(key=lambda script: (not script.name, _words(script.name), script.enrolment))
    return Register(
        tidy(title), markers[0].tasks, counted, notices, groups or any(starmap(_of_one_group, copies))
    )


def _strays_last(found: Found) -> tuple[bool, str]:
    return found.stray, found.source.name


def _by_any(markers: Sequence[Marker], handed_in: Lesson, source: Source) -> Work[Script]:
    """By the one whose assignment it is. If there is none, the first says why not."""
    refusals = []
    for marker in markers:
        try:
            return (yield from marker.marking(handed_in, source))
        except AnotherAssignment as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _script(markers: Sequence[Marker], source: Source, content: IO[bytes]) -> Work[Script]:
    name = source.name.rpartition("/")[2]
    handed_in = yield from lesson_file.decoding(content, name, check=False)
    try:
        script = yield from _by_any(markers, handed_in, source)
    except InputError:
        raise
    except Exception as error:  # its states were never opened, and a scene raises any kind on a misfit
        raise InputError(_("It is damaged ({cause}).").format(cause=tidy(repr(error), 120))) from error
    if not enrolment_key(script.enrolment):
        blank = _("It is the assignment as it was handed out, with no answers.")
        raise InputError(_("It has no enrolment number.") if handed_in.answers or script.name else blank)
    if not script.name:
        return _noted(script._replace(name=_sender(script)), _("The student typed no name."))
    return script


def _sender(script: Script) -> str:
    return script.source.participant.name if script.source.participant else ""


def _likeness(script: Script) -> int:
    """How many words its name and its sender's have in common."""
    return len(set(_words(script.name)) & set(_words(_sender(script))))


def _sent_by_groups(scripts: Sequence[Script]) -> bool:
    """Moodle names a group's folder just as it does a student's, so only the names tell them apart."""
    sent = [script for script in scripts if script.source.participant]
    senders = {script.source.participant: _sender(script) for script in sent}
    anonymous = len(set(senders.values())) == 1 < len(senders)
    return len(sent) > 1 and not anonymous and 2 * sum(map(bool, map(_likeness, sent))) < len(sent)


def _of_one_group(one: Script, other: Script) -> bool:
    """By senders such as “Group 1-Ana Lima”."""
    group, hyphen, _member = _sender(one).partition("-")
    return bool(hyphen) and _sender(other).startswith(group + hyphen)


def _without_copies(scripts: Sequence[Script]) -> tuple[list[Script], list[tuple[Script, Script]]]:
    """Work from several senders is that of the one whose name it bears. A copy comes with its original."""
    first, originals, copies = dict[object, Script](), [], []
    for script in sorted(scripts, key=_likeness, reverse=True):
        work = script.name, script.enrolment, tuple(marked.marks for marked in script.tasks)
        original = first.setdefault(work, script)
        if _sender(script) and script.source.participant != original.source.participant:
            copies.append((script, original))
        else:
            originals.append(script)
    return originals, copies


def _one_each(scripts: Sequence[Script], groups: bool) -> Work[tuple[list[Script], list[Found]]]:
    """Of a student's files, the one with the most answers counts, and then the newest.

    Different people with one number each keep their row, so that nobody can displace a classmate's work.
    """
    by_number, doubles, counted = defaultdict[str, list[Script]](list), [], []
    for script in sorted(scripts, key=_standing, reverse=True):
        others = by_number[enrolment_key(script.enrolment)]
        if better := next((other for other in others if _same_person(script, other, groups)), None):
            doubles.append(_duplicate(script, better))
        else:
            others.append(script)
        yield 1
    for namesakes in by_number.values():
        for script in namesakes:
            if other := next((other for other in namesakes if other is not script), None):
                note = _("{file} has the same enrolment number, and is marked too.")
                script = _noted(script, note.format(file=other.source.name))
            counted.append(script)
    return counted, doubles


def _duplicate(script: Script, better: Script) -> Found:
    cause = _("It is a duplicate. The file that counts is {file}.")
    return Found(script.source, cause=cause.format(file=better.source.name))


def _with_senders_checked(scripts: list[Script], groups: bool) -> list[Script]:
    sent = Counter(script.source.participant for script in scripts)

    def checked(script: Script) -> Script:
        # Under anonymous marking, Moodle calls everyone by one word.
        if len(_words(_sender(script))) > 1 and not _likeness(script):
            note = _("It bears the name {name}, but {sender} handed it in.")
            script = _noted(script, note.format(name=script.name, sender=_sender(script)))
        if _sender(script) and sent[script.source.participant] > 1:
            script = _noted(script, _("Whoever handed it in has another marked file."))
        return script

    return scripts if groups else list(map(checked, scripts))


def _standing(script: Script) -> tuple[int, tuple[int, ...], int, str]:
    """A zip may give all its files one time, and then “name (1)” is later than “name”."""
    return script.answers, script.source.time, len(script.source.name), script.source.name


def _same_person(one: Script, other: Script, groups: bool) -> bool:
    if one.source.participant and other.source.participant and not groups:
        return one.source.participant.number == other.source.participant.number
    shorter, longer = sorted((set(_words(one.name)), set(_words(other.name))), key=len)
    return shorter <= longer


def _words(name: str) -> list[str]:
    """Without accents or capitals."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("-", " "))
    return "".join(letter for letter in letters if letter.isalnum() or letter == " ").split()


def _noted(script: Script, note: str) -> Script:
    return script._replace(notes=(*script.notes, note))
