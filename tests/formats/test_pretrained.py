"""Reading a model's folder, as published and as damaged."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from safetensors.numpy import load_file, save_file

from nnviz.formats import weights
from nnviz.formats.errors import InputError
from nnviz.formats.pretrained import FILES
from tests.model_folders import model_folder, read_model, reference_model

TABLE = "embeddings.word_embeddings.weight"


def rewrite(folder, change):
    save_file(change(load_file(folder / "model.safetensors")), folder / "model.safetensors")
    return folder


def old_bert(tensors):
    def old(name):
        return name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")

    buffers = {"bert.embeddings.position_ids": np.arange(8)}
    return {f"bert.{old(name)}": array for name, array in tensors.items()} | buffers


def bare_gpt2(tensors):
    buffers = {"h.0.attn.bias": np.tri(8, dtype=bool)}
    return {name.removeprefix("transformer."): array for name, array in tensors.items()} | buffers


def halved(tensors):
    return {name: array.astype(np.float16) for name, array in tensors.items()}


@pytest.mark.parametrize(
    ("name", "change", "tolerance"),
    [("bert", old_bert, 0), ("gpt2-relu", bare_gpt2, 0), ("bert", halved, 0.02), ("gpt2-relu", halved, 0.02)],
)
def test_each_way_of_saving_gives_the_same_model(tmp_path, name, change, tolerance):
    output = read_model(rewrite(model_folder(tmp_path, name), change)).model.forward([1, 4, 2]).output
    assert output.dtype == np.float32
    assert_allclose(output, reference_model(name).forward([1, 4, 2]).output, atol=tolerance + 1e-6)


def test_a_text_is_neither_padded_nor_cut_short(tmp_path):
    bert = read_model(model_folder(tmp_path, "bert"))
    pieces = bert.encode("the banks")
    assert pieces.tokens == ["[CLS]", "the", "bank", "##s", "[SEP]"]
    assert pieces.spans[1:4] == [(0, 3), (4, 8), (8, 9)] and bert.decode(pieces.ids[1:4]) == "the banks"
    for words in (7, 1_000_000):
        with pytest.raises(InputError, match="limit of 8 tokens"):
            bert.encode("bank " * words)


def test_only_the_token_rows_in_use_are_read(tmp_path):
    table = np.random.default_rng(0).random((200_000, 8), np.float32)
    folder = rewrite(model_folder(tmp_path, "bert", vocab_size=len(table)), lambda old: old | {TABLE: table})
    read_model(folder)  # for its imports
    tracemalloc.start()
    static = read_model(folder).model.forward([199_999, 4]).static
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert static.tolist() == table[[199_999, 4]].tolist() and peak < table.nbytes / 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model_type": "llama"}, "is llama, and GPT-2 is needed"),
        ({"model_type": "bert"}, "is BERT, and GPT-2 is needed"),
        ({"activation_function": "silu"}, "uses silu"),
        ({"scale_attn_by_inverse_layer_idx": True}, "uses scale_attn_by_inverse_layer_idx"),
        ({"tie_word_embeddings": False}, "uses tie_word_embeddings"),
        ({"n_head": 3}, "config.json is damaged"),
        ({"n_head": 0}, "config.json is damaged"),
        ({"n_layer": 10**9}, "h.2.ln_1.weight is missing"),
        ({"vocab_size": 10**12}, "wte.weight is missing or has another shape"),
        ({"vocab_size": 5}, "tokenizer.json belongs to another model"),
    ],
)
def test_another_kind_of_model_is_named(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        read_model(model_folder(tmp_path, "gpt2-relu", **options), "gpt2")


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_or_missing_file_is_named(tmp_path, name):
    path = model_folder(tmp_path, "bert") / name
    for data in (path.read_bytes()[:-40], b"", b"version https://git-lfs"):
        path.write_bytes(data)
        with pytest.raises(InputError, match=f"{name} is damaged"):
            read_model(path.parent)
    path.unlink()
    with pytest.raises(InputError, match=f"lacks {name}"):
        read_model(path.parent)


def test_weights_that_are_no_numbers_a_pickle_and_a_large_model_are_refused(tmp_path, monkeypatch):
    folder = model_folder(tmp_path, "bert")
    rewrite(folder, lambda old: old | {"embeddings.LayerNorm.bias": np.full(8, np.nan, np.float32)})
    with pytest.raises(InputError, match="is damaged"):
        read_model(folder)
    monkeypatch.setattr(weights, "MOST_MEGABYTES", 0)
    with pytest.raises(InputError, match="larger than the limit"):
        read_model(folder)
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="pickle"):
        read_model(folder)
