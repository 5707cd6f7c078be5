"""What lesson 2 says, as the model computes it. See `Facts`."""

import numpy as np


def best_line(s):
    """The most points that any line of a grid gets right."""
    inputs, targets = np.array(s.inputs), np.array(s.targets)
    lines = np.mgrid[-2:2.1:0.5, -2:2.1:0.5, -2:2.1:0.25].reshape(3, -1)
    return ((inputs @ lines[:2] + lines[2] >= 0) == targets[:, None]).sum(axis=0).max()


FACTS = {
    "The perceptron learns AND": lambda s: [
        *(s.end - 1, s.weights[0], s.bias),  # the last step is the verdict
        s.weights[0] == s.weights[1],
        *(s.but(position="end", gate=gate).converged for gate in ("and", "or", "nand")),
    ],
    "Your turn: XOR": lambda s: [best_line(s), len(s.inputs), not s.separable, s.but(position="end").cycle],
    "No line exists": lambda s: [not s.separable, s.position == s.end],
    "One way out: invent an input": lambda s: [
        100 * s.test_accuracy,
        s.but(features=["x1", "x2"]).test_accuracy < 0.75,
    ],
    "A better way: a hidden layer": lambda s: [
        s.mistakes == 0,
        np.round(s.hidden_values).T.tolist() == [[0, 1, 1, 1], [1, 1, 1, 0]],
        np.allclose(s.hidden_values[1], s.hidden_values[2]),
    ],
    "Without activations, layers collapse": lambda s: [s.largest_gap, s.largest_gap < 1e-12],
    "The activation bends space": lambda s: [s.largest_gap > 1],
    "The forward pass, by hand": lambda s: [*s.activations[0], *s.output],
    "Two classes: which one wins?": lambda s: [s.z[0][0], *s.z[1], s.output[0], s.activations[0][0] == 0],
    "A whole layer is one matrix product": lambda s: [
        *(s.output[0], s.activations[0][0]),
        s.given.weights == s.slide("Two classes: which one wins?").given.weights,
    ],
    "Many lines make a curve": lambda s: [
        *(*s.given.hidden, 100 * s.test_accuracy),
        max(width for width in (2, 3) if s.but(hidden=[width]).test_accuracy < 0.9),
        min(width for width in (2, 3) if s.but(hidden=[width]).test_accuracy > 0.9),
    ],
}
