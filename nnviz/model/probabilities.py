"""Softmax stage by stage, and changing one probability of several. Each array has an entry for each class."""

from typing import NamedTuple

import numpy as np

from nnviz.model.arrays import Array

SAFE_EXPONENT = 700  # e⁷¹⁰ is beyond a float64, and e⁻⁷⁰⁹ begins to lose digits


class Stages(NamedTuple):
    exponents: Array
    powers: Array
    total: float
    probabilities: Array


def softmax_stages(z: Array, temperature: float, subtract_maximum: bool) -> Stages:
    """Without the subtraction, large scores give ∞ / ∞, which is not a number."""
    exponents = (z - z.max() * subtract_maximum) / temperature
    with np.errstate(all="ignore"):
        powers = np.exp(exponents)
        total = powers.sum()
        usable = np.finfo(float).tiny <= total < np.inf
        return Stages(exponents, powers, float(total), powers / total if usable else z * np.nan)


def with_probability(probabilities: Array, index: int, value: Array | float) -> Array:
    """One class takes `value`, and the others share the rest as before. (classes,) + value's shape."""
    others = np.where(np.arange(len(probabilities)) == index, 0, probabilities)
    if not others.sum() > 0:
        others = 1.0 * (np.arange(len(probabilities)) != index)
    changed: Array = np.multiply.outer(others / others.sum(), 1 - np.asarray(value))
    changed[index] = value
    return changed


def typed_probability(probabilities: Array, index: int, value: float) -> Array:
    """Like `with_probability`, but the later classes give way first, so that a list can be typed in order."""
    left = 1 - probabilities[:index].sum()
    if index == len(probabilities) - 1 or not 0 <= value <= left or left <= 0:
        return with_probability(probabilities, index, value)
    return np.append(probabilities[:index], left * with_probability(probabilities[index:], 0, value / left))


def rounded(changed: Array, before: Array, chosen: int) -> Array:
    """Four decimals for the classes that gave way to the `chosen` one, still adding up to 1."""
    moved = np.abs(changed - before) > 1e-12
    moved[chosen] = False
    figures = np.where(moved, changed.round(4), changed)
    if moved.any():
        figures[np.where(moved, figures, -1).argmax()] += 1 - figures.sum()
    return np.abs((figures if figures.min() > -1e-12 else changed).round(10))


def score_for(z: Array, temperature: float, index: int, probability: float) -> float:
    """The score that gives one class this probability: T (ln(p / (1 − p)) + ln Σ e^(others / T))."""
    rivals = np.logaddexp.reduce(np.delete(z, index) / temperature)
    return float(temperature * (np.log(probability / (1 - probability)) + rivals))


def surprise(probability: Array | float) -> Array:
    """−ln p: the cross-entropy when the right class was given the probability p."""
    with np.errstate(divide="ignore"):
        return np.asarray(0.0 - np.log(probability))
