"""What lesson 4 says, as the model computes it. See `Facts`."""

import numpy as np

from nnviz.model.initializers import spread
from tests.course.lesson_1_neuron import steepest_sigmoid


def jitter(s, batch):
    return np.linalg.norm(np.diff(s.batch_paths[batch][-10:], axis=0), axis=1).mean()


def overfitting(s, figure):
    networks = s.slide("Overfitting: learning the noise").networks
    return {name: found[figure] for name, found in networks.items()}


FACTS = {
    "How many examples for each step?": lambda s: [
        *(len(s.given.points), s.given.batch_size),
        size := 1,
        np.array_equal(s.batch_paths["stochastic"], s.but(batch_size=size).batch_paths["mini"]),
        all(np.linalg.norm(path[-1] - s.minimum) < 0.3 for path in s.batch_paths.values()),
        jitter(s, "full") < jitter(s, "mini") < jitter(s, "stochastic"),
        jitter(s.but(schedule="linear"), "stochastic") < jitter(s, "stochastic") / 2,
    ],
    "Momentum remembers the way": lambda s: [
        all(s.paths["sgd"][1:, 1] * s.paths["sgd"][:-1, 1] < 0),
        s.losses["momentum"][-1] < s.losses["sgd"][-1],
    ],
    "The gradient vanishes": lambda s: [
        *(s.given.layers, steepest_sigmoid(s), 100 * s.accuracy, 100 * s.other["accuracy"]),
        (norms := s.but(position=0).gradient_norm)[0] < norms[-1] / 1e6,
    ],
    "The starting weights matter": lambda s: [
        s.given.layers,
        s.given.width * spread(s.given.other_init, s.given.width, s.given.width) ** 2,
        s.activation_std[-1] < 0.001 and s.other["activation_std"][-1] > 0.5,
        set(s.but(position=1, layers=2, init="zeros").distinct_neurons) == {1},
    ],
    "The gradient explodes": lambda s: [
        *(s.given.other_clip, 100 * s.other["accuracy"]),
        s.diverged and s.epoch < 1,
    ],
    "Residual connections: a way through": lambda s: [
        *(s.given.layers, 100 * s.accuracy, 100 * s.other["accuracy"]),
        s.activation_std[-1] < 0.001,
    ],
    "Overfitting: learning the noise": lambda s: [
        *(s.given.size, (train := overfitting(s, "train_loss"))["large"]),
        *(overfitting(s, "test_loss")[name] for name in ("large", "l2", "dropout")),
        min(train, key=train.get) == "large" and max(train, key=train.get) == "small",
        overfitting(s, "best_test_loss")["large"] < overfitting(s, "test_loss")["large"] / 2,
    ],
    "L2: a tax on large weights": lambda s: [
        *(s.weights[np.argmax(s.squares)], s.sum_of_squares, s.penalty, s.total_loss),
        np.allclose(s.grad_penalty, s.given.l2 * np.array(s.weights)),
    ],
    "Dropout: train with players missing": lambda s: [s.keep_probability, *s.h_train],
    "On match day, everybody plays": lambda s: [*s.h_inference, np.array_equal(s.h_inference_inverted, s.h)],
    "L2 against dropout": lambda s: [
        overfitting(s, "sum_of_squares")[name] for name in ("large", "l2", "dropout")
    ],
    "Cross-validation: take turns to test": lambda s: [
        len(s.folds),
        *(100 * score for score in (min(s.scores), max(s.scores), s.mean_score)),
    ],
    "Let unseen data choose λ": lambda s: [
        *(s.best_value, 100 * s.mean_score, 100 * s.test_score),
        s.mean_train_scores[0] > s.mean_scores[0] + 0.05 and s.mean_train_scores[-1] < 0.75,
        s.mean_score - sorted(s.mean_scores)[-2] < 0.02 and s.test_score > s.mean_score,
    ],
}
