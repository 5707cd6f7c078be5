"""What lesson 4 says, as the model computes it. See `Facts`."""

import numpy as np

from nnviz.model.initializers import spread
from tests.course.facts import Facts
from tests.course.lesson_1_neuron import steepest_sigmoid


def jitter(s, batch):
    return np.linalg.norm(np.diff(s.batch_paths[batch][-10:], axis=0), axis=1).mean()


def tuning(s):
    tuned, goal = s.solved("Tune the momentum").given, s.goals[0].most
    plain = (s.but(optimizers=["sgd"], learning_rate=rate) for rate in np.arange(0.06, 0.11, 0.005))
    return Facts(
        [
            *(s.frame.followed.walker.beta, tuned.learning_rate, tuned.own["momentum"].beta),
            min(race.losses["sgd"][-1] for race in plain) > 10 * goal,
        ],
        challenge=[s.given.steps, goal],
    )


def learners(s):
    """Whether A learns, and whether B does."""
    return s.accuracy > 0.9, s.other["accuracy"] > 0.9


def vanishing(s):
    norms = s.but(position=0).gradient_norm
    relu = s.slide("ReLU: as simple as a bend can be")
    return Facts(
        [
            s.given.layers,
            steepest_sigmoid(s),
            100 * s.accuracy,
            100 * s.other["accuracy"],
            norms[0] < norms[-1] / 1e6,
        ],
        why=[steepest_sigmoid(s)],
        question=[relu.derivative[0], 100 * s.other["accuracy"], 100 * s.accuracy, s.given.layers == 10],
        answer=[learners(s) == outcome for outcome in ((True, False), (False, True), (True, True))],
    )


def rescue(s):
    tried = (("relu", s.given.init), ("sigmoid", "he"), ("tanh", "xavier-normal"))
    cured = [s.but("end", activation=name, init=init).accuracy >= s.goals[0].least for name, init in tried]
    return Facts([s.given.layers, cured == [False, False, True]], challenge=[100 * s.goals[0].least])


def overfitting(s, figure):
    networks = s.slide("Two networks, the same noisy points").networks
    return {name: found[figure] for name, found in networks.items()}


def two_networks(s):
    train, held_out = overfitting(s, "train_loss"), overfitting(s, "test_loss")
    first, best = s.but(position=0).networks["large"]["test_loss"], s.networks["large"]["best_test_loss"]
    falls, rises = best < first / 2, best < held_out["large"] / 2
    return Facts(
        [
            *(s.given.size, train["large"], *(held_out[name] for name in ("large", "l2", "dropout"))),
            min(train, key=train.get) == "large" and max(train, key=train.get) == "small",
        ],
        question=[held_out["large"], held_out["l2"]],
        answer=[not rises, not falls, falls and rises],
    )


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
    "Tune the momentum": tuning,
    "Two deep networks": vanishing,
    "Initialisation matters": lambda s: [
        s.given.layers,
        s.given.width * spread(s.given.other_init, s.given.width, s.given.width) ** 2,
        (start := s.but(position=0)).activation_std[-1] < 0.001 and start.other["activation_std"][-1] > 0.5,
        set(s.but(position=1, layers=2, init="zeros").distinct_neurons) == {1},
    ],
    "Clipping: a speed limit for gradients": lambda s: Facts(
        [s.given.other_clip, 100 * s.other["accuracy"]],
        question=[s.epoch < 1, 100 * s.other["accuracy"]],
        answer=[s.diverged and learners(s)[1], learners(s)[0], not any(learners(s))],
    ),
    "Residual connections: a way through": lambda s: [
        *(s.given.layers, 100 * s.accuracy, 100 * s.other["accuracy"]),
        s.activation_std[-1] < 0.001,
    ],
    "Rescue this network": rescue,
    "Two networks, the same noisy points": two_networks,
    "L2: a tax on large weights": lambda s: Facts(
        [
            *(s.weights[np.argmax(s.squares)], s.sum_of_squares, s.penalty, s.total_loss),
            np.allclose(s.grad_penalty, s.given.l2 * np.array(s.weights)),
        ],
        why=[s.given.l2 * s.sum_of_squares / s.penalty],  # the 2 of λ/2
    ),
    "Pay less tax": lambda s: Facts(challenge=[s.goals[0].least, s.goals[1].most]),
    "Dropout: train with players missing": lambda s: [s.keep_probability, *s.h_train],
    "On match day, everybody plays": lambda s: [*s.h_inference, np.array_equal(s.h_inference_inverted, s.h)],
    "L2 against dropout": lambda s: Facts(
        [overfitting(s, "sum_of_squares")[name] for name in ("large", "l2", "dropout")],
        why=[(train := overfitting(s, "train_loss"))["large"] < min(train["l2"], train["dropout"])],
    ),
    "Cross-validation: take turns to test": lambda s: Facts(
        [len(s.folds), *(100 * score for score in (min(s.scores), max(s.scores), s.mean_score))],
        question=[100 * min(s.scores), 100 * max(s.scores)],
        answer=[np.ptp(s.scores) == 0, np.ptp(s.scores) > 0.03, all(np.diff(s.scores) > 0)],
    ),
    "Let unseen data choose λ": lambda s: [
        *(s.best_value, 100 * s.mean_score, 100 * s.test_score),
        s.mean_train_scores[0] > s.mean_scores[0] + 0.05 and s.mean_train_scores[-1] < 0.75,
        s.mean_score - sorted(s.mean_scores)[-2] < 0.02 and s.test_score > s.mean_score,
    ],
}
