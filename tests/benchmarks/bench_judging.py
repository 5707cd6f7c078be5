"""Judging answers, with diagnoses and credit after a slip, and a quiz that foresees the same slips."""

import random
import time

from nnviz.app import application
from nnviz.app.document.presets import preset, presets
from nnviz.app.export.moodle import quiz_xml
from nnviz.app.export.variants import worksheet_of
from nnviz.app.jobs.work import drained
from nnviz.core.study.questions import Judge
from tests.benchmarks.harness import Row
from tests.support import scene_of, seek


def rows():
    application.start()  # which also spares the collector all that was imported
    yield from class_rows()
    yield from descent_rows()
    yield from quiz_rows()


def descent_rows():
    """Rounding is followed back through the earlier updates."""
    spent = []
    for name in presets("descent"):
        judge = Judge(scene_of(f"descent/{name}", 40).frame())
        began = time.process_time()
        for result in judge.results:
            judge.verdict(result, f"{1.3 * result.value:.4f}")
            spent.append(1000 * (time.process_time() - began))
            began = time.process_time()
    yield Row("Judging a wrong value at step 40 of `descent`, at worst", "ms", max(spent), 100, 1, True)


def quiz_rows():
    seconds, megabytes = {}, {}
    for size in (1, 40, 200):  # the first does the imports
        began = time.process_time()
        megabytes[size] = len(drained(quiz_xml(drained(worksheet_of(preset("network"), size))))) / 1e6
        seconds[size] = time.process_time() - began
    yield Row("A Moodle quiz of 40 variants of `network`", "s", seconds[40], 5, 1, True)
    yield Row("Its size", "MB", megabytes[40], 2, 1, True)
    yield Row("One of 200 variants, against that", "s", seconds[200], seconds[40], 6, True)


def class_rows():
    chance, spent = random.Random(1), 0.0
    for student in range(1, 41):
        scene, verdicts = scene_of("network", **scene_of("network").exercise(student)), []
        frames = [seek(scene, step).frame() for step in range(1, int(scene.end) + 1)]
        began = time.process_time()
        for judge in map(Judge, frames):
            factors = chance.choices((1, -1, 10, 0.7, 1.3), (12, 1, 1, 1, 1), k=len(judge.results))
            values = (f"{result.value * by:.4f}" for result, by in zip(judge.results, factors, strict=True))
            verdicts += judge.verdicts("; ".join(values), verdicts)
        spent += time.process_time() - began
    yield Row("Judging 40 × 32 answers, a quarter of them wrong", "s", spent, 5, lower_is_better=True)
