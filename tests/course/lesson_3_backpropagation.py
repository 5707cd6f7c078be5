"""What lesson 3 says, as the model computes it. See `Facts`."""

import numpy as np

from tests.course.facts import Facts


def parameters(s):
    return sum(np.size(layer) for layer in (*s.given.weights, *s.given.biases))


def updates(s):
    return s.epoch * np.ceil((s.rows - s.test_rows) / s.given.batch_size)


def way_gone(s):
    """The share of the way to the parabola's minimum, where the loss is 0."""
    return 1 - np.sqrt(s.losses["sgd"][-1] / s.losses["sgd"][0])


def bolder(s):
    edge, changes = 0.1, np.diff(s.losses["sgd"])
    level = np.allclose(np.diff(s.but(learning_rate=edge).losses["sgd"]), 0)
    return Facts(
        [
            *(s.given.learning_rate, s.gradients["sgd"][0, 0] * s.gradients["sgd"][1, 0] < 0, edge),
            way_gone(s.but(learning_rate=edge + 0.001)) < 0 < way_gone(s.but(learning_rate=edge - 0.001)),
        ],
        question=[edge, level],
        answer=[all(changes < 0), np.allclose(changes, 0), all(changes > 0)],
    )


def two_valleys(s):
    """The hump between them is near θ = 0."""
    left, right = s.but(start=[-1.7]), s.paths["sgd"][:, 0] > 0
    return Facts(
        [right[0], left.losses["sgd"][-1] < s.losses["sgd"][-1] - 0.5],
        answer=[all(right) and abs(s.gradients["sgd"][-1, 0]) < 0.1, not right[-1], np.diff(right).sum() > 1],
    )


FACTS = {
    "A network makes a prediction": lambda s: Facts([*s.output, parameters(s)], why=[parameters(s)]),
    "Loss: the price of surprise": lambda s: [s.y[s.given.right_class - 1], s.loss],
    "Confidence is a bet": lambda s: [s.y[s.given.right_class - 1], s.loss, s.but(right_class=1).loss],
    "One step down": lambda s: [s.theta, s.gradient, s.given.learning_rate, s.new_theta],
    "And on the opposite slope?": lambda s: [
        *(s.gradient, s.new_theta),
        s.theta - s.new_theta < s.slide("One step down").new_theta - s.theta,
    ],
    "Too low a learning rate": lambda s: Facts(
        [
            *(s.given.steps, way_gone(s) < 0.5),
            *(rate := 0.025, way_gone(s.but(learning_rate=rate, steps=5)) > 0.95),
        ],
        challenge=[
            *(s.given.steps, s.goals[0].most),
            s.but(learning_rate=10 * s.given.learning_rate).losses["sgd"][-1] < s.goals[0].most,
        ],
    ),
    "A higher learning rate": bolder,
    "Two valleys": two_valleys,
    "The chain rule finds the slope": lambda s: Facts(
        [s.slope / s.y + s.y, s.grad_y * s.slope],  # the first is the 1 of ŷ(1 − ŷ)
        question=[s.slope, s.grad_y, s.y - s.target],
        answer=s.gradient,
    ),
    "The error flows back": lambda s: [
        *(*s.slide("The forward pass, by hand").output, *s.target, s.loss),
        *(*s.delta[1], *s.grad_weights[1][0], *s.delta[0]),
        np.array_equal(s.output, s.slide("The forward pass, by hand").output),
    ],
    "Update, and check": lambda s: Facts(
        [s.loss, s.loss_after, s.given.learning_rate],
        question=[s.loss, s.given.learning_rate, s.loss_after],
        answer=[s.loss_after < 0.1, 0 < s.loss - s.loss_after < 0.01, s.loss_after > s.loss],
    ),
    "Now repeat it thousands of times": lambda s: Facts(
        [s.epoch, updates(s), 100 * s.test_accuracy], why=[updates(s)]
    ),
    "Design a network for the spirals": lambda s: Facts(
        [*s.solved("Design a network for the spirals").given.hidden, s.given.optimizer == "adam"],
        challenge=[s.goals[1].most, 100 * s.goals[0].least],
    ),
}
