"""What lesson 8 says, as the model computes it. See `Facts`."""

import numpy as np


def about(share):
    """As a percentage, to the nearest ten."""
    return 10 * round(10 * share)


def flowers(s):
    return s.slide("Add the petals, and read the mistakes")


def setosa_apart(s):
    counts = np.array(s.test_confusion)
    return s.classes[0] == "setosa" and not counts[0, 1:].any() and not counts[1:, 0].any()


def rare_illness(ill, patients):
    """The made-up patients, and the accuracy and the recall of calling them all healthy."""
    truth, answers = np.arange(patients) < ill, np.zeros(patients, bool)
    return [ill, patients, 100 * np.mean(answers == truth), answers[truth].mean()]


FACTS = {
    "Start with a question and a table": lambda s: [
        *((iris := flowers(s)).rows, len(iris.columns), len(iris.classes), iris.test_rows),
        iris.given.scaled,
    ],
    "Every score needs a baseline": lambda s: [*rare_illness(1, 100), 100 * flowers(s).baseline],
    "First try: only the sepals": lambda s: [
        *(about(s.test_accuracy), 100 * s.baseline, setosa_apart(s), s.test_rows_in_training > 0),
        s.but(hidden=[16]).test_accuracy < 0.85,
    ],
    "Add the petals, and read the mistakes": lambda s: [
        *(floor := 90, 100 * s.test_accuracy > floor + 3, s.test_rows, 100 / s.test_rows),
        setosa_apart(s) and s.test_accuracy < 1,
        s.given.hidden == s.slide("First try: only the sepals").given.hidden,
    ],
    "A small error, but is it any good?": lambda s: [s.test_error, s.baseline, not s.beats_baseline],
    "Find the leak": lambda s: [
        *(s.test_error, floor := 0.3, s.but(columns=s.columns[:2]).test_error > floor + 0.02),
        s.importance["petal length (cm)"] > 10 * sorted(s.importance.values())[-2],
    ],
    "A picture is a row of numbers": lambda s: [
        *(np.size(s.input), s.rows - s.test_rows, s.test_rows),
        *(100 * np.sum(s.test_confusion, axis=1).max() / s.test_rows, about(s.test_accuracy)),
    ],
    "Hidden layers read better": lambda s: [
        100 * s.test_accuracy,
        s.given.augment and s.epoch > s.slide("A picture is a row of numbers").epoch,
    ],
    "When the data change": lambda s: [
        s.given.shift,
        *(100 * s.slide("Hidden layers read better").test_accuracy, 100 * s.test_accuracy),
    ],
    "Your turn: be the autograd": lambda s: [
        part[layer].item() for layer in (1, 0) for part in (s.delta, s.grad_weights, s.grad_biases)
    ],
}
