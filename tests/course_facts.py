"""What each slide of the course says, as the model computes it. test_course.py holds the words to it.

A slide's list has one number for each figure in its title, its caption or text, and its notes, in that
order, and a truth value for each thing that it claims. `s` is the slide at its last step: see `Shown`.
"""

import numpy as np

from nnviz.model.initializers import spread

# A year is no result of the model, but it must stand on a slide with the name that it belongs to.
YEARS = {
    "1936": "Fisher",
    "1943": "McCulloch",
    "1952": "Huffman",
    "1954": "Harris",
    "1957": "Firth",
    "1958": "Rosenblatt",
    "1969": "Minsky",
    "1970": "Linnainmaa",
    "1974": "Werbos",
    "1986": "Rumelhart",
    "1997": "LSTM",
    "2000": "Gers",
    "2013": "Mikolov",
    "2014": "GRU",
    "2015": "residua",
    "2017": "Transformers",
    "2018": "BERT",
    "2025": "Alcantara",
}


def steepest_sigmoid(s):
    return s.slide("The sigmoid: a step made smooth").but(z=[-1, -0.1, 0, 0.1, 1]).derivative.max()


def slopes_at(s, z):
    return {name: found["derivative"][0] for name, found in s.but(z=[z]).functions.items()}


def homework_and(s):
    gate = s.slide("The perceptron learns AND").but(position=0, weights=[1, 1], bias=-1.5)
    return [gate.weights[0], gate.bias, gate.mistakes == 0]


def best_line(s):
    """The most points that any line of a grid gets right."""
    inputs, targets = np.array(s.inputs), np.array(s.targets)
    lines = np.mgrid[-2:2.1:0.5, -2:2.1:0.5, -2:2.1:0.25].reshape(3, -1)
    return ((inputs @ lines[:2] + lines[2] >= 0) == targets[:, None]).sum(axis=0).max()


def way_gone(s):
    """The share of the way to the parabola's minimum, where the loss is 0."""
    return 1 - np.sqrt(s.losses["sgd"][-1] / s.losses["sgd"][0])


def jitter(s, batch):
    return np.linalg.norm(np.diff(s.batch_paths[batch][-10:], axis=0), axis=1).mean()


def overfitting(s, figure):
    networks = s.slide("Overfitting: learning the noise").networks
    return {name: found[figure] for name, found in networks.items()}


def changed(s, table):
    return int(np.any(getattr(s, f"new_{table}") != getattr(s, table), axis=1).sum())


def beside(s, word):
    sentences = [line.split() for line in s.given.text.splitlines()]
    return {words[1] for words in sentences if words[0] == word}


def draw_exponent(s):
    """From the chances of the commonest and the rarest word that can be drawn."""
    counts, chances = np.array(s.counts), np.array(s.noise_distribution)
    common, rare = chances.argmax(), np.where(chances > 0, chances, 1).argmin()
    return np.log(chances[common] / chances[rare]) / np.log(counts[common] / counts[rare])


def groups_gather(s):
    """Whether each coloured word is nearer to all of its own group than to any word of another."""
    groups = [line.split(":")[1].split() for line in s.given.groups.splitlines()]
    kinds = np.array([kind for kind, group in enumerate(groups) for _ in group])
    words = " ".join(word for group in groups for word in group)
    cosines, same = np.array(s.but(mode="matrix", compared=words).similarities), kinds == kinds[:, None]
    return all(row[own].mean() > row[~own].max() for row, own in zip(cosines, same, strict=True))


def saving(s):
    return s.balanced_mean_length - s.mean_code_length


def costs(s):
    return s.slide("What did we save?")


def reads(s, head=0):
    """The attention weights of the word that is followed."""
    return s.weights[head][s.given.word - 1]


def river_and_money(s):
    """By their vectors, since the languages put them in different places."""
    return [reads(s)[s.given.vectors.index(vector)] for vector in ((0, 4), (3, 0))]


def without_river(s):
    moved = s.but(vectors=[(0, 0) if vector == (0, 4) else vector for vector in s.given.vectors])
    return s.given.vectors[np.argmax(reads(moved))]


def moved_by_reversing(s):
    """How far the first word's output goes."""
    return np.linalg.norm(s.but(tokens=s.tokens[::-1]).output[-1] - s.output[0])


def real_head(s):
    """The largest weight of the reading word, and whether it is on the clue."""
    row = s.frame.head.attention.weights[s.given.head - 1][s.frame.reader]
    return [row.max(), s.tokens[s.given.sentence - 1][row.argmax()] in ("▁river", "▁madeira")]


def order_of(s):
    return [token for token, _probability in s.next]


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


NEURON = {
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

LAYERS = {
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

BACKPROPAGATION = {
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

TRAINING = {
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

WORDS = {
    "First try: one slot for each word": lambda s: [
        sum(s.one_hot),
        np.triu(s.vectors @ s.vectors.T, 1).max(),
    ],
    "Better: a short row of numbers": lambda s: [*s.embedding],
    "Skip-gram: guess the neighbours": lambda s: [
        beside(s, s.word("gato")) == beside(s, s.word("cão")) != set()
    ],
    "CBOW: fill in the blank": lambda s: [s.stage == "mean", len(s.input_words) == 2 * s.given.window],
    "One pair, by hand: sun → day": lambda s: [
        *(s.y[s.vocabulary.index(s.word("dia"))], len(s.vocabulary), s.loss),
    ],
    "Learning is a pull and some pushes": lambda s: [
        s.delta_output[s.vocabulary.index(s.word("dia"))],
        *(changed(s, "input_vectors"), changed(s, "output_vectors"), s.loss_after),
        np.array_equal((s.new_output_vectors - s.output_vectors) @ s.embedding > 0, s.delta_output < 0),
        sum(s.delta_output < 0) == 1 and s.loss_after < s.loss,
    ],
    "Watch meaning appear": lambda s: [s.vocabulary_size, s.dimensions, groups_gather(s)],
    "Similar words point the same way": lambda s: [
        s.neighbors[0][1],
        (s.query, s.neighbors[0][0]) == (s.word("rei"), s.word("rainha")),
    ],
    "Arithmetic with meanings": lambda s: [s.answers[0][1], s.answers[0][0] == s.word("rainha")],
}

CHEAP_SOFTMAX = {
    "The trouble is the denominator": lambda s: [costs(s).vocabulary_size, costs(s).softmax],
    "First idea: real pair, or noise?": lambda s: [draw_exponent(s), s.stage == "draw"],
    "One sigmoid for each pair": lambda s: [
        *(*s.sigmoids, s.loss),
        sum(s.but(objective="softmax").y),  # what a distribution sums to, and these do not
        sum(s.sigmoids) > 1.5,
        list(s.output_words) == [s.word(word) for word in ("gato", "cachorro", "jardim")],
    ],
    "Most rows are never touched": lambda s: [
        changed(s, "output_vectors") + changed(s, "input_vectors"),
        *(changed(s, "output_vectors"), changed(s, "input_vectors"), s.loss, s.loss_after),
    ],
    "Second idea: a guessing game": lambda s: [costs(s).vocabulary_size, costs(s).hierarchical_softmax],
    "Build Huffman’s tree": lambda s: [*(merge[2] for merge in s.merges), s.mean_code_length, s.entropy_bits],
    "Short paths for frequent words": lambda s: [
        *(s.mean_code_length, s.balanced_mean_length),
        abs(saving(s.but(counts=dict.fromkeys(s.given.counts, 1)))) < 1e-9,
    ],
    "Hierarchical softmax: follow the path": lambda s: [
        *(*s.path_probabilities, s.probability, s.probability_sum),
        s.target_word == s.word("corre"),
    ],
    "Only the path learns": lambda s: [np.any(s.grad_node_vectors, axis=1).sum(), s.loss, s.loss_after],
    "What did we save?": lambda s: [
        *(s.softmax, s.hierarchical_softmax, s.negative_sampling, s.given.negative_samples, s.huffman),
        (larger := s.but(vocabulary_size=10 * s.vocabulary_size)).hierarchical_softmax,
        larger.negative_sampling == s.negative_sampling,
    ],
    "One vector, two meanings": lambda s: [
        max(sense["cosine"] for sense in s.senses),
        np.ptp([sense["cosine"] for sense in s.senses]) < 0.1,
        sorted(bool({"account", "dinheiro"} & set(sense["words"])) for sense in s.senses) == [False, True],
        sorted(bool({"river", "parque"} & set(sense["words"])) for sense in s.senses) == [False, True],
    ],
}

TRANSFORMER = {
    "“Bank” reads its sentence": lambda s: [
        *(*river_and_money(s), sum(reads(s))),
        s.output[s.given.word - 1][1] > s.x[s.given.word - 1][1] + 1,
        without_river(s) == (3, 0),
    ],
    "Attention, by hand": lambda s: [*s.products[0][1], *reads(s), *s.output[1]],
    "Why divide by √d?": lambda s: [len(s.q[0]), river_and_money(s)[0], *river_and_money(s.but(scaled=True))],
    "Who bit whom?": lambda s: [
        moved_by_reversing(s) < 1e-9,
        moved_by_reversing(s.but(positions=True)) > 1,
    ],
    "Several heads, several questions": lambda s: [reads(s, 0)[0], reads(s, 1)[2], s.given.heads == 2],
    "A real model tells the senses apart": lambda s: [
        *(s.given.layer, s.cosines[0][1], across := np.array(s.cosines)[:2, 2:].max()),
        min(s.cosines[0][1], s.cosines[2][3]) > across + 0.2,
    ],
    "Where does a real head read?": real_head,
    "To predict the next word, do not peek": lambda s: [
        *river_and_money(s),
        not np.triu(s.weights[0], 1).any(),
    ],
    "A GPT predicts the next token": lambda s: [
        *(s.frame.reading.config.layers, s.next[0][1]),
        order_of(s)[0] == " bank" and "".join(s.tokens) == "She put her money in the",
    ],
    "Writing, one token at a time": lambda s: [
        *(low := 0.5, s.but(temperature=low).next[0][1], high := 2, s.but(temperature=high).next[0][1]),
        order_of(s.but(temperature=low)) == order_of(s) == order_of(s.but(temperature=high)),
        order_of(s)[0] == " bank",
    ],
    "Train one yourself": lambda s: [
        *(s.bigram_loss, s.step, limit := 0.1, s.validation_loss < limit / 4),
        s.bigram_loss > np.log(10),
        order_of(s)[0] == s.tokens[-2],
    ],
}

PROJECT = {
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

# By English title.
FACTS = (NEURON, LAYERS, BACKPROPAGATION, TRAINING, WORDS, CHEAP_SOFTMAX, TRANSFORMER, PROJECT)
