"""The settings and the values that a challenge can name, in words. A student never sees their keys."""

import re

from nnviz.core.settings import Settings, fields
from nnviz.core.study.challenges import DATA
from nnviz.i18n import N_, _

_WITHOUT_CONTROL = {
    DATA: N_("The data"),
    "activations": N_("Activation functions"),
    "biases": N_("Biases"),
    "categories": N_("Columns of categories"),
    "data_seed": N_("The sample of data"),
    "drawings": N_("Drawings"),
    "edits": N_("Vectors set by hand"),
    "features": N_("Names of the dimensions"),
    "hidden": N_("Hidden layer’s weights"),
    "input": N_("Input"),
    "input_vector": N_("Input vector"),
    "input_vectors": N_("Input vectors"),
    "input_word": N_("Input word"),
    "key": N_("Key matrix"),
    "key_bias": N_("Bias of the keys"),
    "mask": N_("Dropout mask"),
    "missing_values": N_("Missing values"),
    "node_vectors": N_("Vectors of the inner nodes"),
    "nudges": N_("Weights set by hand"),
    "output": N_("Output neuron’s weights"),
    "output_vectors": N_("Output vectors"),
    "picks": N_("Negative samples chosen by hand"),
    "points": N_("Points"),
    "query_bias": N_("Bias of the queries"),
    "silenced": N_("Silenced neurons"),
    "slopes": N_("Slopes of PReLU"),
    "strokes": N_("Painted points"),
    "target": N_("Target"),
    "task": N_("Task"),
    "value": N_("Value matrix"),
    "value_bias": N_("Bias of the values"),
    "weights": N_("Weights"),
}
_KEYS = {  # of a frame's `numbers`
    N_("Accuracy"): ("accuracy",),
    N_("Mean activation"): ("activation_mean",),
    N_("Standard deviation of the activations"): ("activation_std",),
    N_("Activations"): ("activations",),
    N_("Angle"): ("angle",),
    N_("Answers to the analogy"): ("answers",),
    N_("Bias"): ("b", "bias"),
    N_("Baseline"): ("baseline",),
    N_("Beats the baseline"): ("beats_baseline",),
    N_("Best epoch"): ("best_epoch",),
    N_("Lowest test loss"): ("best_test_loss",),
    N_("Biases"): ("biases",),
    N_("Loss of the bigram model"): ("bigram_loss",),
    N_("Bits"): ("bits",),
    N_("Code lengths"): ("code_lengths",),
    N_("Codes"): ("codes",),
    N_("Input columns"): ("columns",),
    N_("Converged"): ("converged",),
    N_("Cosine similarity"): ("cosine", "cosines", "similarities"),
    N_("Counts"): ("counts",),
    N_("Errors δ"): ("delta",),
    N_("Derivative"): ("derivative", "slope"),
    N_("Distinct neurons"): ("distinct_neurons",),
    N_("Diverged"): ("diverged",),
    N_("Dot product"): ("dot",),
    N_("Entropy"): ("entropy_bits",),
    N_("Epoch"): ("epoch",),
    N_("Sum of the exponentials"): ("exp_sum",),
    N_("Exponentials"): ("exp_z",),
    N_("Gradients of the biases"): ("grad_biases",),
    N_("Gradients of the weights"): ("grad_weights",),
    N_("Gradient"): ("gradient", "gradients"),
    N_("Gradient norm"): ("gradient_norm",),
    N_("Hidden vector h"): ("h",),
    N_("Permutation importance"): ("importance",),
    N_("Inputs"): ("input", "inputs", "x"),
    N_("Input vectors"): ("input_vectors",),
    N_("Keys"): ("k",),
    N_("Loss"): ("loss", "losses"),
    N_("Loss after the update"): ("loss_after",),
    N_("Mean code length"): ("mean_code_length",),
    N_("Mean score"): ("mean_score",),
    N_("Mistakes"): ("mistakes",),
    N_("Nearest neighbours"): ("neighbors",),
    N_("Updated biases"): ("new_biases", "next_bias"),
    N_("Updated weights"): ("new_weights", "next_weights", "updated_weights"),
    N_("Next token"): ("next",),
    N_("Output"): ("output", "y"),
    N_("Output vectors"): ("output_vectors",),
    N_("Parameters"): ("parameters",),
    N_("Probabilities along the path"): ("path_probabilities",),
    N_("Penalty"): ("penalty",),
    N_("Position"): ("position",),
    N_("Prediction"): ("prediction", "predictions"),
    N_("Probabilities"): ("probabilities", "probability", "word_probabilities"),
    N_("Products"): ("products",),
    N_("Projection"): ("projection",),
    N_("Queries"): ("q",),
    N_("Recall"): ("recall",),
    N_("Scores"): ("scores",),
    N_("Linearly separable"): ("separable",),
    N_("Separable in the hidden space"): ("separable_in_hidden_space",),
    N_("Squared error"): ("squared_error",),
    N_("Standard deviation of the scores"): ("std_score",),
    N_("Steps"): ("step",),
    N_("Sum of the squares"): ("sum_of_squares",),
    N_("Weighted sum"): ("sums", "z"),
    N_("Target"): ("target", "targets"),
    N_("Test accuracy"): ("test_accuracy",),
    N_("Confusion matrix (test)"): ("test_confusion",),
    N_("Test error"): ("test_error",),
    N_("Test loss"): ("test_loss",),
    N_("Test recall"): ("test_recall",),
    N_("Tokens"): ("tokens",),
    N_("Total loss"): ("total_loss",),
    N_("Training accuracy"): ("train_accuracy",),
    N_("Confusion matrix (training)"): ("train_confusion",),
    N_("Training error"): ("train_error",),
    N_("Training loss"): ("train_loss",),
    N_("Training recall"): ("train_recall",),
    N_("Values"): ("v",),
    N_("Validation loss"): ("validation_loss",),
    N_("Vocabulary size"): ("vocabulary_size",),
    N_("Weights"): ("w", "weights"),
    N_("Length of w"): ("w_length",),
    N_("Length of x"): ("x_length",),
}
_NAMES = {key: name for name, keys in _KEYS.items() for key in keys}


def setting_name(kind: type[Settings], name: str) -> str:
    """One that only follows from others has none."""
    if (field := fields(kind).get(name)) and field.control:
        return _(field.control.label).format(index="").strip()
    return _(_WITHOUT_CONTROL[name]) if name in _WITHOUT_CONTROL else ""


def value_name(kind: type[Settings], path: str) -> str:
    """By the first key of the path that has one. A rarely wanted value has none."""
    keys = path.split(".")
    if keys[0] == "settings" and len(keys) > 1:
        return setting_name(kind, keys[1])
    return next((_(_NAMES[key]) for key in keys if key in _NAMES), "")


def entry_name(kind: type[Settings], path: str) -> str:
    """With its place, counted from 1: “Weights (2, last)”. Empty if a name and a place cannot tell it."""
    found = re.fullmatch(r"((?:settings\.)?\w+)((?:\.(?:-1|[0-9]{1,9}))*)", path)
    if not (found and (name := value_name(kind, found[1]))):
        return ""
    place = [_("last") if key == "-1" else str(int(key) + 1) for key in found[2].split(".")[1:]]
    return f"{name} ({', '.join(place)})" if place else name


def word_name(kind: type[Settings], path: str, word: str) -> str | None:
    """A value that is a word: a choice by its label. None if it may be a code of the panel's."""
    field = fields(kind).get(path.removeprefix("settings.").partition(".")[0])
    if field and field.control and word in (choices := field.control.choices or {}):
        return _(choices[word])
    return word if value_name(kind, path) else None
