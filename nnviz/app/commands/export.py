"""`nnviz export`."""

import os
import re
import sys
from argparse import Namespace
from pathlib import Path

from nnviz.app import sources
from nnviz.app.commands.options import picks_a_state, requested, with_scene
from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.app.document.presets import preset
from nnviz.app.export import formats as export
from nnviz.app.jobs.saving import spare_inputs, taken, write_file, write_output, writing, writing_all
from nnviz.app.jobs.work import Job, drained
from nnviz.core.frame import Lacking
from nnviz.core.scene import AnyScene
from nnviz.formats.errors import InputError
from nnviz.i18n import _

_Size = tuple[int, int]
_SIDES = range(100, 8193)  # of an exported picture, in pixels


def run(options: Namespace) -> None:
    suffix = ".json" if options.output == "-" else Path(options.output).suffix.lower()
    if options.roster and (options.output.endswith(("/", os.sep)) or os.path.isdir(options.output)):  # noqa: PTH112
        suffix = ""
    size = options.size and _size(options.size)
    _check_combination(options, suffix)
    _spare_inputs(options, suffix)
    if options.assignment:
        _write_assignment(options)
        return
    lesson, scene, position = requested(options)
    if not _wants_exercises(options):
        export.check_format(scene, suffix)
    for _slice in scene.seek(position):
        pass
    if isinstance(notice := scene.frame().notice(), Lacking):
        raise InputError(notice.text)
    lesson = with_scene(lesson, scene, scene.position)
    if _wants_exercises(options):
        _write_exercises(options, lesson.shown or preset(lesson.current), suffix)
        return
    content = _content(
        options, lesson.for_students() if options.for_students else lesson, scene, suffix, size
    )
    if options.output == "-":
        write_output(content)
    else:
        write_file(Path(options.output), content)


def _write_assignment(options: Namespace) -> None:
    """Of the source just as it is, since `nnviz mark` must find the same tasks in it."""
    from nnviz.app.homework.assignment import assignment, overridden

    lesson, files = sources.open_source(options.source, None)
    if files or options.for_students or picks_a_state(options):
        raise InputError(
            _("--assignment takes a whole lesson as it is. Save the lesson that you want first.")
        )
    rules = overridden(lesson.homework, options.tries, options.hints)
    write_file(Path(options.output), lesson_file.encode(assignment(lesson, rules)))
    if rules.tries != lesson.homework.tries:
        message = _("Your lesson has another limit, so mark this with: nnviz mark --tries {tries}")
        print(message.format(tries=rules.tries), file=sys.stderr)


def _wants_exercises(options: Namespace) -> bool:
    return options.worksheet is not None or options.roster is not None


def _write_exercises(options: Namespace, slide: Slide, suffix: str) -> None:
    """With no `suffix`, OUT is a folder, which gets a sheet for each student."""
    from nnviz.app import application
    from nnviz.app.export import moodle, worksheets
    from nnviz.app.export.variants import worksheet_of
    from nnviz.formats.roster import read_roster

    students, out = read_roster(options.roster) if options.roster else [], Path(options.output)
    count = len(students) if options.worksheet is None else options.worksheet
    worksheet = drained(worksheet_of(slide, count, students, not options.no_formulas))
    application.start(offscreen=True)
    if suffix:
        pdf = worksheets.key_pdf if options.key else worksheets.sheets_pdf
        job = {".pdf": pdf, ".csv": worksheets.key_csv, ".xml": moodle.quiz_xml}[suffix]
        drained(writing(out, job(worksheet)))
    elif old := taken(out, worksheets.sheet_names([exercise.student for exercise in worksheet.exercises])):
        raise InputError(_("{name} exists. Choose another folder.").format(name=out / old[0]))
    else:
        drained(writing_all(out, worksheets.sheet_files(worksheet)))


def _content(options: Namespace, lesson: Lesson, scene: AnyScene, suffix: str, size: _Size | None) -> bytes:
    theme = options.theme or "light"
    if suffix in export.PICTURES:
        from nnviz.app import application

        application.start(offscreen=True)
        if options.window:
            return application.window_picture(lesson, theme, size or export.SIZE, options.present)
        if suffix == ".pdf" and (handout := _handout(options, lesson, theme, size or export.SIZE)):
            return drained(handout)
    return drained(export.exporting(scene, lesson, suffix, theme, size))


def _check_combination(options: Namespace, suffix: str) -> None:
    exercises, roster, key = _wants_exercises(options), options.roster is not None, options.key
    needs = (
        ("--window", options.window, "-o OUT.png", suffix == ".png"),
        ("--present", options.present, "--window", options.window),
        ("--steps", options.steps, "-o OUT.pdf", suffix == ".pdf"),
        ("--answers", options.answers, "-o OUT.pdf", suffix == ".pdf"),
        ("--for-students", options.for_students, "-o OUT.nnviz", suffix == ".nnviz"),
        ("--assignment", options.assignment, "-o OUT.nnviz", suffix == ".nnviz"),
        ("--tries", options.tries is not None, "--assignment", options.assignment),
        ("--hints", options.hints is not None, "--assignment", options.assignment),
        ("--key", key, "--worksheet N", exercises),
        ("--no-formulas", options.no_formulas, "--worksheet N", exercises),
        ("--key", key, "-o OUT.pdf|OUT.csv", suffix in (".pdf", ".csv")),
        ("-o OUT.csv", exercises and suffix == ".csv", "--key", key),
        ("--roster", roster and not key, "-o OUT.pdf|FOLDER/", suffix in (".pdf", "")),
        ("--worksheet", exercises and not (key or roster), "-o OUT.pdf|OUT.xml", suffix in (".pdf", ".xml")),
        ("-o OUT.xml", suffix == ".xml", "--worksheet N", exercises),
    )
    if options.steps and (exercises or options.answers):
        raise InputError(_("--steps is for slides, and not for exercises or answers."))
    for option, given, other, present in needs:
        if given and not present:
            raise InputError(_("{option} needs {other}.").format(option=option, other=other))


def _spare_inputs(options: Namespace, suffix: str) -> None:
    """Only a whole lesson may be written over what it was read from."""
    whole = suffix == ".nnviz" and not (options.for_students or options.assignment)
    inputs = [*options.data, options.roster, None if whole else Path(options.source)]
    spare_inputs([Path(options.output)], filter(os.path.isfile, filter(None, inputs)))


def _handout(options: Namespace, lesson: Lesson, theme: str, size: _Size) -> Job | None:
    """The PDF of several pages that the options ask for, if they do."""
    from PySide6.QtCore import QSizeF

    from nnviz.app.export.slides import slides_pdf
    from nnviz.app.export.work import work_pdf
    from nnviz.drawing.theme import THEMES

    if options.answers:
        return work_pdf(lesson.student, lesson.answers, lesson.slides)
    whole = lesson.slides and not picks_a_state(options)
    if not (whole or options.steps):
        return None
    slides = lesson.slides if whole else [lesson.shown or preset(lesson.current)]
    first = 1 if whole else (lesson.slide or 0) + 1
    return slides_pdf(slides, THEMES[theme], QSizeF(*size), options.steps, first)


def _size(text: str) -> _Size:
    sides = re.fullmatch(r"([0-9]{1,5})[xX×]([0-9]{1,5})", text)
    if not sides or int(sides[1]) not in _SIDES or int(sides[2]) not in _SIDES:
        message = _("--size must be like 1920x1080, with sides from {low} to {high}.")
        raise InputError(message.format(low=_SIDES[0], high=_SIDES[-1]))
    return int(sides[1]), int(sides[2])
