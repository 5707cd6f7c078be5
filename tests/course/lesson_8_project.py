"""What lesson 8 says, as the model computes it. See `Facts`."""

import numpy as np

from tests.course.facts import Facts
from tests.course.slides import limits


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


def baselines(s):
    *_, accuracy, recall = patients = rare_illness(1, 100)
    return Facts(words=[*patients, 100 * flowers(s).baseline], question=[recall, accuracy], answer=recall)


def sepals(s):
    perfect = s.test_accuracy == 1
    return Facts(
        words=[
            *(about(s.test_accuracy), 100 * s.baseline, s.test_rows_in_training > 0),
            s.but(hidden=[16]).test_accuracy < 0.85,
        ],
        why=[100 * s.baseline],
        question=[about(s.test_accuracy)],
        answer=[perfect, setosa_apart(s) and not perfect, not setosa_apart(s)],
    )


def one_column(s):
    count, accuracy = limits(s)
    enough = [name for name in flowers(s).columns if s.but(columns=[name]).train_accuracy >= accuracy]
    return Facts(
        words=[enough == ["petal length (cm)", "petal width (cm)"]], challenge=[count, 100 * accuracy]
    )


def no_clue(s):
    """An error like the baseline's is that of answers near the mean."""
    gain = s.baseline - s.test_error
    return Facts(
        words=[s.test_error, s.baseline, not s.beats_baseline],
        question=[s.test_error],
        answer=[abs(gain) < 0.02, gain >= 0.02, gain <= -0.02],
    )


def leak(s):
    honest = s.solved("Find the leak")
    return Facts(
        words=[
            *(s.test_error, floor := 0.3, honest.test_error > floor + 0.02),
            s.importance["petal length (cm)"] > 10 * sorted(s.importance.values())[-2],
        ],
        challenge=[honest.epoch],
    )


FACTS = {
    "Start with a question and a table": lambda s: [
        *((iris := flowers(s)).rows, len(iris.columns), len(iris.classes), iris.test_rows),
        iris.given.scaled,
    ],
    "Every score needs a baseline": baselines,
    "First try: only the sepals": sepals,
    "Add the petals, and read the mistakes": lambda s: Facts(
        words=[
            *(floor := 90, 100 * s.test_accuracy > floor + 3, s.test_rows, 100 / s.test_rows),
            setosa_apart(s) and s.test_accuracy < 1,
            s.given.hidden == s.slide("First try: only the sepals").given.hidden,
        ],
        why=[s.test_rows, 100 / s.test_rows],
    ),
    "Your turn: measure only one thing": one_column,
    "Predicting a number": no_clue,
    "Data leakage: too good to be true": lambda s: Facts(
        answer=[gap := (found := s.slide("Find the leak")).test_error > 1.5 * found.train_error, gap, not gap]
    ),
    "Find the leak": leak,
    "A picture is a row of numbers": lambda s: Facts(
        words=[
            *(np.size(s.input), s.rows - s.test_rows, s.test_rows),
            *(100 * np.sum(s.test_confusion, axis=1).max() / s.test_rows, about(s.test_accuracy)),
        ],
        why=[*np.shape(s.input), about(s.test_accuracy)],
    ),
    "Hidden layers read better": lambda s: Facts(
        words=[
            100 * s.test_accuracy,
            s.given.augment and s.epoch > s.slide("A picture is a row of numbers").epoch,
        ],
        why=[100 * s.test_accuracy],
    ),
    "Your turn: make it hesitate": lambda s: Facts(
        words=[s.prediction, s.probabilities.max() > 0.99],
        challenge=[
            *sorted(np.argsort(s.solved("Your turn: make it hesitate").probabilities)[-2:]),
            limits(s)[0],
        ],
    ),
    "When the data change": lambda s: Facts(
        words=[
            s.given.shift,
            *(fall := [100 * s.slide("Hidden layers read better").test_accuracy, 100 * s.test_accuracy]),
        ],
        why=fall,
    ),
    # PyTorch is no dependency, so this rests on its documentation.
    "What autograd does": lambda s: Facts(answer=[False, True, False]),
    "Your turn: be the autograd": lambda s: [
        part[layer].item() for layer in (1, 0) for part in (s.delta, s.grad_weights, s.grad_biases)
    ],
}
