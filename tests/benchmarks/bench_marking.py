"""Marking a class from Moodle's zip, with its table, its picture and every student's PDF."""

import tempfile
import time
import tracemalloc
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from nnviz.app import application
from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.app.document.presets import course_lesson
from nnviz.app.marking.feedback import writing_zip
from nnviz.app.marking.picture import picture_png
from nnviz.app.marking.register import marking
from nnviz.app.marking.table import marks_xlsx
from nnviz.app.marking.tally import tallying
from nnviz.drawing.theme import LIGHT
from tests.app.homework.lessons import handed_in, teachers
from tests.app.marking.students import with_challenge, with_slip, zipped
from tests.benchmarks.harness import Row
from tests.support import scene_of


def homework():
    """All of backpropagation, a neuron, two questions, and a challenge that trains."""
    training = next(one for one in course_lesson("2").slides if one.challenge and one.panel.id == "boundary")
    network = Slide(scene_of("network", 1).state(), "Backpropagation", ask=True)
    return Lesson((teachers().slides[0], network, *teachers().slides[1:6], training), slide=0)


def moodle_zip(lesson, size):
    """Two in three make a slip, each trains for another time, and one in five leaves half undone."""
    files, solution = {}, lesson.slides[-1].challenge.solution
    for k in range(size):
        file = handed_in(lesson, f"Student {k}", f"{k + 1:07}")
        file = with_slip(file, k * k % 11, k % 2) if k % 3 else file
        file = with_challenge(file, solution.settings, solution.position + k % 50)
        file = file if k % 5 else replace(file, answers=file.answers[: len(file.answers) // 2])
        files[f"Student {k}_{k + 100}_assignsubmission_file/homework.nnviz"] = lesson_file.encode(file)
    return zipped(files)


def whole_job(lesson, path):
    register = yield from marking(lesson, [path])
    yield from marks_xlsx(register)
    yield from picture_png((yield from tallying(register)), LIGHT)
    yield from writing_zip(path.with_name("feedback.zip"), register)


def slices(job):
    """The CPU seconds between its yields."""
    times = [time.process_time(), *(time.process_time() for _progress in job), time.process_time()]
    return [after - before for before, after in pairwise(times)]


def rows():
    application.start(offscreen=True)
    lesson, taken = homework(), {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "class.zip")
        for size in (2, 40, 400):  # the first warms the caches
            path.write_bytes(moodle_zip(lesson, size))
            taken[size] = slices(whole_job(lesson, path))
        path.write_bytes(moodle_zip(lesson, 40))
        tracemalloc.start()
        slices(whole_job(lesson, path))
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
    yield Row("Marking 40 students, with their PDFs", "CPU s", sum(taken[40]), 60, 1, True)
    yield Row("Marking 400 against 40", "CPU s", sum(taken[400]), sum(taken[40]), 11, True)
    yield Row("The longest stall in marking 400", "ms", 1000 * max(taken[400]), 100, 1, True)
    yield Row("Python's peak memory in marking 40", "MB", peak, 50, 1, True)
