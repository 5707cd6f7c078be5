"""The transformer against results computed by the transformers library, and against finite differences."""

import json
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from safetensors.numpy import load_file

from nnviz.model.transformer import gpt
from nnviz.model.transformer.attention import attend, split_qkv
from nnviz.model.transformer.block import Config
from nnviz.model.transformer.layers import ACTIVATIONS
from tests.model_folders import REFERENCE, reference_model

GPT2_NAMES = {
    "norm_1": "ln_1",
    "qkv": "attn.c_attn",
    "project": "attn.c_proj",
    "norm_2": "ln_2",
    "expand": "mlp.c_fc",
    "contract": "mlp.c_proj",
}


def named(model):
    """Every array, by GPT-2's name for it."""
    layers = {"ln_f": model.norm}
    for index, block in enumerate(model.blocks):
        layers |= {f"h.{index}.{theirs}": getattr(block, ours) for ours, theirs in GPT2_NAMES.items()}
    arrays = {"wte.weight": model.tokens, "wpe.weight": model.positions}
    for name, layer in layers.items():
        arrays |= {f"{name}.weight": layer[0], f"{name}.bias": layer[1]}
    return arrays


@pytest.mark.parametrize("case", json.loads((REFERENCE / "attention.json").read_text()))
def test_attention_and_its_gradients_match_the_reference(case):
    x, matrices = np.array(case["vectors"]), np.hstack([case[name] for name in ("query", "key", "value")])
    result = attend(*split_qkv(x @ matrices, 4), case["heads"], case["scaled"], case["causal"])
    assert_allclose(result.weights, case["weights"], atol=1e-14)
    assert_allclose(result.output, case["output"], atol=1e-14)
    grad, expected = result.backward(result.output), case["gradients_of_half_the_squared_output"]
    assert_allclose(grad @ matrices.T, expected["vectors"], atol=1e-13)
    assert_allclose(x.T @ grad, np.hstack([expected[name] for name in ("query", "key", "value")]), atol=1e-13)


def test_attention_shows_each_stage_before_the_softmax():
    q, k = np.array([[1.0, 1, 0, 0], [0, 2, 0, 0]]), np.array([[2.0, 0, 0, 0], [1, 3, 0, 0]])
    result = attend(q, k, np.eye(2), causal=True)
    assert result.products.tolist() == [[[2, 4], [0, 6]]]
    assert result.scores.tolist() == [[[1, 2], [0, 3]]]
    assert result.masked.tolist() == [[[1, -np.inf], [0, 3]]]
    assert_allclose(result.output, [[1, 0], [1 / (1 + math.e**3), 1 / (1 + math.e**-3)]])


@pytest.mark.parametrize("name", ["gpt2-relu", "gpt2-gelu_new"])
def test_gpt2_and_every_gradient_match_the_reference(name):
    stored, expected = reference_model(name), load_file(REFERENCE / name / "expected.safetensors")
    model, grads = (gpt.unpack(stored.config, np.ones(gpt.parameter_count(stored.config))) for _ in range(2))
    for array, values in zip(named(model).values(), named(stored).values(), strict=True):
        array[...] = values
    ids = expected["ids"]
    trace = model.forward(ids)
    assert_allclose(gpt.logits(model, trace.output).reshape(2, 6, -1), expected["logits"], atol=1e-11)
    assert_allclose(trace.weights, expected["attentions"], atol=1e-11)
    targets = np.column_stack([ids[:, 1:], [gpt.UNSCORED] * 2])
    assert gpt.backpropagate(model, trace, ids, targets, grads) == pytest.approx(expected["loss"], abs=1e-6)
    for key, gradient in named(grads).items():
        assert_allclose(gradient, expected[f"grad.transformer.{key}"], atol=1e-6, err_msg=key)


def test_bert_matches_the_reference():
    model, expected = reference_model("bert"), load_file(REFERENCE / "bert" / "expected.safetensors")
    for index, ids in enumerate(expected["ids"]):
        trace = model.forward(ids)
        assert_allclose(trace.hidden_states, expected["hidden_states"][:, index], atol=2e-5)
        assert_allclose(trace.weights, expected["attentions"][:, index], atol=2e-5)


def test_gelu_is_the_exact_form():
    z = np.linspace(-9, 9, 721)
    exact = [value * (1 + math.erf(value / math.sqrt(2))) / 2 for value in z]
    assert_allclose(ACTIVATIONS["gelu"].rule(z), exact, atol=3e-7, rtol=0)


@pytest.mark.parametrize(("activation", "biases"), [("relu", False), ("gelu", True), ("gelu_new", True)])
def test_gradients_match_finite_differences(activation, biases):
    config, random = Config(5, 4, 4, 2, 2, 6, activation, biases=biases), np.random.default_rng(0)
    flat = random.normal(0, 0.5, gpt.parameter_count(config))
    model, gradient = gpt.unpack(config, flat), np.full_like(flat, np.nan)
    ids, targets = random.integers(5, size=(2, 3)), random.integers(-1, 5, size=(2, 3))

    def loss_and_gradient(into):
        return gpt.backpropagate(model, model.forward(ids, [(1, 0)]), ids, targets, gpt.unpack(config, into))

    loss_and_gradient(gradient)
    for direction in random.normal(size=(12, len(flat))):
        flat += 1e-6 * direction
        above = loss_and_gradient(np.empty_like(flat))
        flat -= 2e-6 * direction
        slope = (above - loss_and_gradient(np.empty_like(flat))) / 2e-6
        flat += 1e-6 * direction
        assert gradient @ direction == pytest.approx(slope, abs=1e-4)


def test_a_silenced_head_is_one_whose_values_are_zero():
    model, ids = reference_model("gpt2-relu"), [3, 1, 4, 1]
    whole, silenced = model.forward(ids), model.forward(ids, [(1, 1)])
    for array in model.blocks[1].head(1)[2]:
        array[...] = 0
    assert_array_equal(silenced.output, model.forward(ids).output)
    assert_array_equal(silenced.weights, whole.weights)
    assert np.abs(silenced.output - whole.output).max() > 0.01
