"""t-SNE of handwritten digits against scikit-learn's and openTSNE's, each with its default settings."""

from collections import deque

import numpy as np
import openTSNE
from sklearn.datasets import load_digits
from sklearn.manifold import TSNE, trustworthiness

from nnviz.model.tsne import Tsne
from tests.benchmarks.harness import Row, alternate


def ours(images):
    layout = Tsne(images)
    deque(layout.run(), 0)
    return layout.points


def scikit_learn(images):
    return TSNE(random_state=0).fit_transform(images)


def open_tsne(images):
    return np.asarray(openTSNE.TSNE(random_state=0).fit(images))


def compare(images, rounds=3):
    peers = {"scikit-learn": (scikit_learn, 4), "openTSNE": (open_tsne, 2)}
    makers, maps = [ours, *(make for make, _target in peers.values())], {}
    jobs = [lambda make=make: maps.update({make: make(images)}) for make in makers]
    seconds = dict(zip(makers, alternate(*jobs, rounds=rounds), strict=True))
    trust = {make: trustworthiness(images, points) for make, points in maps.items()}
    for name, (peer, target) in peers.items():
        title = f"t-SNE of {len(images):,} points, {name}"
        yield Row(title, "maps/s", 1 / seconds[ours], 1 / seconds[peer], target)
        yield Row(f"{title}: trustworthiness, less 0.01", "", trust[ours], trust[peer] - 0.01)


def digits(count):
    """There are 1,797, so the rest are some of them moved by a pixel."""
    images = load_digits().images
    return np.vstack((images, np.roll(images, 1, axis=2)))[:count].reshape(count, -1)


def rows():
    for count in (500, 1000, 2000):
        yield from compare(digits(count))
