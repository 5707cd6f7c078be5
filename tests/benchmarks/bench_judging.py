"""Judging a class's answers to the whole of `network`, with diagnoses and credit after a slip."""

import random
import time

from nnviz.core.study.questions import Judge
from tests.benchmarks.harness import Row
from tests.support import scene_of, seek


def rows():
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
