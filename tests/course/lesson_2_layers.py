"""What lesson 2 says, as the model computes it. See `Facts`."""

import numpy as np

from tests.course.facts import Facts


def best_line(s):
    """The most points that any line of a grid gets right."""
    inputs, targets = np.array(s.inputs), np.array(s.targets)
    lines = np.mgrid[-2:2.1:0.5, -2:2.1:0.5, -2:2.1:0.25].reshape(3, -1)
    return ((inputs @ lines[:2] + lines[2] >= 0) == targets[:, None]).sum(axis=0).max()


def mistakes(s):
    return [s.but(position=step).mistakes for step in range(s.end + 1)]


def learning_and(s):
    counts, steps = mistakes(s), (s.but(position=step) for step in range(s.end))
    corrected = next(step for step in steps if not np.array_equal(step.weights, s.given.weights))
    rises = max(np.diff(counts)) > 0
    return Facts(
        [
            *(s.end - 1, s.weights[0], s.bias),  # the last step is the verdict
            s.weights[0] == s.weights[1],
            *(s.but(position="end", gate=gate).converged for gate in ("and", "or", "nand")),
        ],
        question=[counts[0], max(counts)],
        answer=[rises and counts[-1] == 0, not rises, corrected.mistakes == 0],
    )


def trying_xor(s):
    fewest = len(s.inputs) - best_line(s)
    return Facts(
        [s.given.differences(s.slide("The perceptron learns AND").given) == {"gate"}],
        question=[fewest, min(mistakes(s)) == fewest],
        answer=[s.converged, s.mistakes == fewest and not s.cycle, s.cycle],
    )


def ring(s):
    """Along any ray from the middle, a fence is crossed once. A straight line leaves some rays uncrossed."""
    angles, radii = np.meshgrid(np.arange(0, 6.28, 0.2), np.arange(0, 3, 0.1))
    points = np.stack([radii * np.cos(angles), radii * np.sin(angles)], axis=-1)
    (first, last), (first_bias, last_bias) = s.weights, s.biases
    outside = (np.tanh(points @ first.T + first_bias) @ last.T + last_bias)[..., 0] > 0
    crossings = np.diff(outside, axis=0).sum(axis=0)
    return Facts(
        [*s.given.hidden, 100 * s.test_accuracy],
        answer=[crossings.min() == 0, all(crossings == 1), crossings.max() > 1],
    )


def smallest_fence(s):
    accuracy, neurons = s.goals
    fewer = s.but(position="end", hidden=[int(neurons.most) - 1])
    return Facts(
        [*fewer.given.hidden, fewer.test_accuracy < accuracy.least - 0.05, neurons.most],
        challenge=[100 * accuracy.least],
    )


FACTS = {
    "First, by hand: AND": lambda s: Facts(challenge=s.solved("First, by hand: AND").given.weights[:1]),
    "The perceptron learns AND": learning_and,
    "Your turn: XOR": lambda s: [best_line(s), len(s.inputs)],
    "The rule tries XOR": trying_xor,
    "No line separates XOR": lambda s: [not s.separable, s.position == s.end, s.but(gate="and").separable],
    "One way out: invent an input": lambda s: Facts(
        [100 * s.solved("One way out: invent an input").test_accuracy],
        challenge=[100 * s.goals[0].least, s.goals[1].most],
    ),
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
    "A ring round the middle": ring,
    "The smallest fence": smallest_fence,
}
