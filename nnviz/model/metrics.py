"""Classes, and counting the right ones. Two classes share one output; more have one output each."""

import numpy as np

from nnviz.model.arrays import Array


def class_targets(labels: Array, outputs: int) -> Array:
    """From class numbers (rows,) to targets (rows, outputs): 0 or 1 for a single output, else one-hot."""
    classes = np.arange(outputs) if outputs > 1 else np.ones(1)
    return np.equal.outer(labels, classes).astype(np.float64)


def predicted_classes(outputs: Array, threshold: float = 0.5) -> Array:
    """From (outputs, examples) to class numbers: the largest output, or 1 from the threshold on."""
    if len(outputs) == 1:
        return np.asarray(outputs[0] >= threshold, np.intp)
    return np.asarray(outputs.argmax(axis=0))


def confusion(actual: Array, predicted: Array, classes: int) -> Array:
    """Counts, with a row for each actual class and a column for each predicted one."""
    return np.bincount(actual * classes + predicted, minlength=classes**2).reshape(classes, classes)


def accuracy(counts: Array) -> float:
    """The share of a confusion matrix that lies on its diagonal."""
    return int(counts.trace()) / int(counts.sum())
