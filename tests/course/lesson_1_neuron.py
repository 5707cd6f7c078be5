"""What lesson 1 says, as the model computes it. See `Facts`."""

import numpy as np


def steepest_sigmoid(s):
    return s.slide("The sigmoid: a step made smooth").but(z=[-1, -0.1, 0, 0.1, 1]).derivative.max()


def slopes_at(s, z):
    return {name: found["derivative"][0] for name, found in s.but(z=[z]).functions.items()}


def homework_and(s):
    gate = s.slide("The perceptron learns AND").but(position=0, weights=[1, 1], bias=-1.5)
    return [gate.weights[0], gate.bias, gate.mistakes == 0]


FACTS = {
    "What does this neuron answer?": lambda s: [s.dot, s.z, s.y, s.but(input=[0.5, 1.5]).y < s.y],
    "The weights are a pattern to look for": lambda s: [
        *(s.angle, s.dot),
        s.but(input=[-0.9, 1.2]).dot == 0,
        s.but(input=[2.4, 1.8]).dot > s.dot,
    ],
    "The bias sets the threshold": lambda s: [-s.b, s.y == 1, s.but(bias=-1.5).y == 0],
    "The step: all or nothing": lambda s: [*s.y, not any(s.derivative)],
    "The sigmoid: a step made smooth": lambda s: [*s.y, steepest_sigmoid(s), np.argmax(s.derivative) == 1],
    "Learning needs a slope": lambda s: [
        s.but(z=[50]).y[0],  # the target is the top of the sigmoid
        *(s.functions["sigmoid"]["y"][end] for end in (0, -1)),
        np.ptp(s.functions["step"]["z"]) == np.ptp(s.but(learning_rate=20).functions["step"]["z"]) == 0,
    ],
    "ReLU: as simple as a bend can be": lambda s: [*s.y, s.derivative[0], not any(s.derivative[1:])],
    "Which keeps its slope?": lambda s: [
        {name for name, slope in slopes_at(s, 8).items() if slope > 0.01} == {"relu", "leaky-relu"},
        {name for name, slope in slopes_at(s, -8).items() if slope > 0.01} == {"leaky-relu"},
    ],
    "Softmax: choosing among several": lambda s: [s.exp_sum, *s.y, sum(s.y)],
    "What to take home": homework_and,
}
