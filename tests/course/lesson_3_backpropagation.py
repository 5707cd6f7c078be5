"""What lesson 3 says, as the model computes it. See `Facts`."""

import numpy as np


def way_gone(s):
    """The share of the way to the parabola's minimum, where the loss is 0."""
    return 1 - np.sqrt(s.losses["sgd"][-1] / s.losses["sgd"][0])


FACTS = {
    "A network makes a prediction": lambda s: [
        *s.output,
        sum(np.size(layer) for layer in (*s.given.weights, *s.given.biases)),
    ],
    "Loss: the price of surprise": lambda s: [s.y[s.given.right_class - 1], s.loss],
    "Confidence is a bet": lambda s: [s.y[s.given.right_class - 1], s.loss, s.but(right_class=1).loss],
    "One step down": lambda s: [s.theta, s.gradient, s.given.learning_rate, s.new_theta],
    "And on the opposite slope?": lambda s: [
        *(s.gradient, s.new_theta),
        s.theta - s.new_theta < s.slide("One step down").new_theta - s.theta,
    ],
    "Too timid a rate": lambda s: [
        *(s.given.steps, way_gone(s) < 0.5),
        *(rate := 0.025, way_gone(s.but(learning_rate=rate, steps=5)) > 0.95),
    ],
    "Too bold a rate": lambda s: [
        all(np.diff(s.losses["sgd"]) > 0),
        edge := 0.1,
        way_gone(s.but(learning_rate=edge + 0.001)) < 0 < way_gone(s.but(learning_rate=edge - 0.001)),
    ],
    "The chain rule finds the slope": lambda s: [
        s.slope / s.y + s.y,  # the 1 of ŷ(1 − ŷ)
        s.grad_y * s.slope,
    ],
    "The error flows back": lambda s: [
        *(*s.slide("The forward pass, by hand").output, *s.target, s.loss),
        *(*s.delta[1], *s.grad_weights[1][0], *s.delta[0]),
        np.array_equal(s.output, s.slide("The forward pass, by hand").output),
    ],
    "Update, and check": lambda s: [s.loss, s.loss_after, s.given.learning_rate],
    "Now repeat it thousands of times": lambda s: [
        s.epoch,
        s.epoch * np.ceil((s.rows - s.test_rows) / s.given.batch_size),
        100 * s.test_accuracy,
    ],
}
