"""What lesson 1 says, as the model computes it. See `Facts`."""

import numpy as np

from tests.course.facts import Facts


def steepest_sigmoid(s):
    return s.slide("The sigmoid: a step made smooth").but(z=[-1, -0.1, 0, 0.1, 1]).derivative.max()


def at_probe(s, z, what):
    return {name: found[what][0] for name, found in s.but(z=[z]).functions.items()}


def homework_and(s):
    gate = s.solved("First, by hand: AND")
    return [gate.weights[0], gate.bias, gate.mistakes == 0]


def first_neuron(s):
    ends = [round(s.but(bias=bias).y) for bias in (-50, 50)]
    return Facts([s.dot, s.z, s.y], why=[ends[1], ends[0]])  # the formula's 1 comes first


def input_turned_up(s):
    before = s.slide("What does this neuron predict?")
    return Facts(
        [before.x[1], s.x[1], before.y, s.given.differences(before.given) == {"input"}],
        question=[s.w[1], s.z, s.y],
        answer=[s.y > before.y, 0 < before.y - s.y < 0.1, s.y < 0],
    )


def pattern(s):
    across, length = s.goals
    return Facts(
        [s.angle, s.dot, s.but(input=[-0.9, 1.2]).dot == 0, s.but(input=[2.4, 1.8]).dot > s.dot],
        why=[np.isclose(s.dot, s.w_length * s.projection)],
        challenge=[across.most, across.least == -across.most, length.least],
    )


def overlaid(s):
    steep = [{name for name, slope in at_probe(s, z, "derivative").items() if slope > 0.01} for z in (8, -8)]
    return Facts(
        [steep == [{"relu", "leaky-relu"}, {"leaky-relu"}]],
        why=[at_probe(s, z, "y")["tanh"] for z in (-50, 50)],
        question=[s.given.leak, z := -3, leaked := at_probe(s, z, "y")["leaky-relu"]],
        answer=leaked,
    )


def bonus(s):
    before = s.slide("Softmax: choosing among several")
    added, gain = np.subtract(s.z, before.z), s.y[0] - before.y[0]
    return Facts(
        [added[0], np.allclose(added, added[0]), before.y[0]],
        question=[added[0], s.exp_sum / before.exp_sum, s.y[0]],
        answer=[gain > 1e-9, gain < -1e-9, abs(gain) <= 1e-9],
    )


FACTS = {
    "What does this neuron predict?": first_neuron,
    "Turn one input up": input_turned_up,
    "The weights are a pattern to look for": pattern,
    "The bias sets the threshold": lambda s: Facts(
        [-s.b, s.y == 1], challenge=[s.goals[0].most, s.goals[1].least, s.dot]
    ),
    "The step: all or nothing": lambda s: [*s.y, not any(s.derivative)],
    "The sigmoid: a step made smooth": lambda s: Facts(
        [*s.y, steepest_sigmoid(s), np.argmax(s.derivative) == 1],
        why=[np.allclose(s.derivative, s.y * (1 - s.y))],
    ),
    "Learning needs a slope": lambda s: [
        s.but(z=[50]).y[0],  # the target is the top of the sigmoid
        *(s.functions["sigmoid"]["y"][end] for end in (0, -1)),
        np.ptp(s.functions["step"]["z"]) == np.ptp(s.but(learning_rate=20).functions["step"]["z"]) == 0,
    ],
    "ReLU: as simple as a bend can be": lambda s: Facts(
        [*s.y, s.derivative[0], not any(s.derivative[1:])], why=[min(s.y)]
    ),
    "Which keeps its slope?": overlaid,
    "Softmax: choosing among several": lambda s: [s.exp_sum, *s.y, sum(s.y)],
    "A bonus for every class": bonus,
    "Make it a close race": lambda s: Facts(
        [s.but(scores=[2.5, 1.5, 2.5]).y[0] < s.goals[0].least],
        why=[sum(s.y)],
        challenge=[goal.least for goal in s.goals],
    ),
    "What to take home": homework_and,
}
