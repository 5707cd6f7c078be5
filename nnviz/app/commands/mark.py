"""`nnviz mark`."""

import sys
from argparse import Namespace
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from nnviz.app.commands.progress import watched
from nnviz.app.homework.assignment import overridden
from nnviz.app.jobs.saving import spare_inputs, taken, write_output, writing
from nnviz.app.jobs.work import T, Work, drained
from nnviz.app.marking.register import Register, marking
from nnviz.app.marking.table import TABLES
from nnviz.app.marking.tally import tallying
from nnviz.app.sources import open_source
from nnviz.formats.errors import InputError
from nnviz.i18n import _


def run(options: Namespace) -> None:
    """The files that need a look are listed on the standard error, and are no failure."""
    lesson, data = open_source(options.lesson, None)
    if data:
        raise InputError(_("The lesson comes first, and then the students’ files."))
    lesson = replace(lesson, homework=overridden(lesson.homework, options.tries))
    printed, out = options.output == "-", Path(options.output)
    suffix = ".csv" if printed else _suffix("-o", out, TABLES)
    if options.picture:
        _suffix("--picture", options.picture, (".png", ".pdf"))
    outputs = [*[out] * (not printed), *filter(None, (options.feedback, options.picture))]
    spare_inputs(outputs, [Path(options.lesson), *options.files])
    register = _watched(marking(lesson, options.files, [Path(options.lesson), *outputs]))
    for notice in register.notices():
        print(f"{notice.file}: {notice.cause}", file=sys.stderr)
    if not register.scripts:
        raise InputError(_("No file could be marked, so nothing was written."))
    if options.feedback or options.picture:
        _write_pictures(options, register)
    if printed:
        write_output(drained(TABLES[suffix](register)))
    else:
        drained(writing(out, TABLES[suffix](register)))
    print(register.summary(), file=sys.stderr)


def _suffix(option: str, path: Path, known: Collection[str]) -> str:
    if path.suffix.lower() not in known:
        raise InputError(_("{option} needs {other}.").format(option=option, other="|".join(known)))
    return path.suffix.lower()


def _write_pictures(options: Namespace, register: Register) -> None:
    from nnviz.app import application
    from nnviz.app.marking import feedback, picture
    from nnviz.drawing.theme import THEMES

    application.start(offscreen=True)
    if (out := options.feedback) and out.suffix.lower() == ".zip":
        _watched(feedback.writing_zip(out, register))
    elif out and (old := taken(out, feedback.feedback_names(register.scripts))):
        raise InputError(_("{name} exists. Choose another folder.").format(name=out / old[0]))
    elif out:
        _watched(feedback.writing_folder(out, register))
    if out := options.picture:
        job = picture.PICTURES[out.suffix.lower()]
        drained(writing(out, job(drained(tallying(register)), THEMES[options.theme or "light"])))


def _watched(job: Work[T]) -> T:
    return watched(job, 100, leave=False, bar_format="{l_bar}{bar}| {remaining}")
