"""Opening a dense network, as other programs save it."""

import json
import pickle
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from safetensors.numpy import save_file
from sklearn.neural_network import MLPRegressor

from nnviz import cli
from nnviz.app.sources import model_folder, panel_for
from nnviz.formats.errors import InputError
from nnviz.formats.matrix import parse_matrix
from nnviz.panels.network.scene import NetworkScene
from tests.support import scene_of

RANDOM = np.random.default_rng(0)
W1, B1, W2, B2, W3, B3 = (RANDOM.normal(size=shape) for shape in ((4, 2), 4, (4, 4), 4, (1, 4), 1))
OWN_CSV = b"".join(scene_of("network").export(".csv")).decode("utf-8-sig")


def saved(folder, suffix, arrays, **metadata):
    path = folder / f"model{suffix}"
    if suffix == ".npz":
        np.savez(path, **arrays)
    else:
        save_file({name: np.ascontiguousarray(values) for name, values in arrays.items()}, path, metadata)
    return path


def named(names, arrays=(W1, B1, W2, B2, W3, B3), flipped=False):
    return {name: a.T if flipped else a for name, a in zip(names.split(), arrays, strict=True)}


def pairs(layers, weight, bias, flipped=False):
    return named(
        " ".join(f"{layer}{part}" for layer in layers.split() for part in (weight, bias)), flipped=flipped
    )


def run(capfd, *words):
    code = cli.main(["export", *map(str, words), "-o", "-", "--lang=en"])
    printed = capfd.readouterr()
    return printed.err if code else json.loads(printed.out)


@pytest.mark.parametrize("suffix", [".npz", ".safetensors"])
@pytest.mark.parametrize(
    "arrays",
    [
        pairs("0 2 10", ".weight", ".bias"),
        pairs("input hidden output", ".weight", ".bias"),
        pairs("net.fc1 net.fc2 head", ".weight", ".bias"),
        pairs("dense dense_1 dense_2", "/kernel:0", "/bias:0", flipped=True),
        pairs("layers/dense layers/dense_1 layers/dense_2", "/vars/0", "/vars/1", flipped=True),
        named("arr_0 arr_1 arr_2 arr_3 arr_4 arr_5", flipped=True),
        named("arr_0 arr_3 arr_1 arr_4 arr_2 arr_5", flipped=True),
        named("coefs_0 intercepts_0 coefs_1 intercepts_1 coefs_2 intercepts_2", flipped=True),
        named("W1 b1 W2 b2 W3 b3", (W1, B1[:, None], W2, B2[:, None], W3, B3[:, None])),
    ],
    ids=lambda arrays: "-".join(list(arrays)[:2]),
)
def test_the_layers_are_found_however_they_are_named(arrays, suffix, tmp_path):
    weights, biases = NetworkScene.read([saved(tmp_path, suffix, arrays)]).layers("Wx")
    for found, right in zip([*weights, *biases], (W1, W2, W3, B1, B2, B3), strict=True):
        assert_array_equal(found, right)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_command_line_asks_for_what_a_file_does_not_state(tmp_path, capfd):
    x = RANDOM.normal(size=(9, 2))
    peer = MLPRegressor(hidden_layer_sizes=(2,), activation="tanh", max_iter=3, random_state=0).fit(x, x)
    np.savez(path := tmp_path / "square.npz", *peer.coefs_, *peer.intercepts_)
    given = ["--set", 'activations=["tanh","linear"]', "--set", f"input={x[0].tolist()}"]
    assert "--set 'activations=[" in run(capfd, "network", "--data", path)
    assert "--set order=xW" in run(capfd, "network", "--data", path, *given)
    assert_allclose(run(capfd, path, *given, "--set", "order=xW")["output"], peer.predict(x)[0], rtol=1e-12)


def test_a_file_that_states_its_activations_just_opens(tmp_path, capfd):
    path = saved(
        tmp_path, ".safetensors", pairs("0 2 4", ".weight", ".bias"), activations="ReLU, Tanh, Identity"
    )
    assert model_folder(path) is None
    numbers = run(capfd, path)
    assert_allclose(numbers["output"], W3 @ np.tanh(W2 @ np.maximum(W1 @ numbers["input"] + B1, 0) + B2) + B3)


def test_bfloat16_is_read(tmp_path):
    header = json.dumps({"0.weight": {"dtype": "BF16", "shape": [1, 2], "data_offsets": [0, 4]}}).encode()
    header = header.ljust(0x280)  # a length that reads like the start of a pickle
    (path := tmp_path / "half.safetensors").write_bytes(
        len(header).to_bytes(8, "little") + header + b"\xc0?\0\xc0"
    )
    assert NetworkScene.read([path]).matrices[0].tolist() == [[1.5, -2]]


@pytest.mark.parametrize(
    ("arrays", "metadata", "cause"),
    [
        ({"0.weight": np.ones((2, 1, 3, 3))}, {}, "“0.weight” belongs to a convolution"),
        ({"0.weight": W1, "1.running_mean": B1}, {}, "“1.running_mean” belongs to batch normalisation"),
        ({"0.weight": W1, "1.weight": B1, "1.bias": B1}, {}, "“1.weight” belongs to normalisation"),
        ({"0.weight": W1, "1.weight": B1}, {}, "PReLU with several slopes"),
        ({"weight_ih_l0": W1}, {}, "recurrent"),
        ({"embedding.weight": W1}, {}, "embedding"),
        ({"W1": W1, "X_train": W2}, {}, "“X_train” is not"),
        ({"0.weight": W1, "2.weight": np.ones((3, 5))}, {}, r"0.weight \(4 × 2\), 2.weight \(3 × 5\)"),
        ({"left.weight": W2, "right.weight": W2}, {}, "order of the layers"),
        ({"0.weight": W1 * np.nan}, {}, "not finite"),
        ({"0.weight": W1.astype(np.int8)}, {}, "type I8"),
        ({"0.weight": np.ones((10, 784))}, {}, "784-10 network"),
        ({f"{k}.weight": W2 for k in range(10)}, {}, "10 layers"),
        ({"0.weight": W1}, {"activations": "gelu"}, "“gelu”"),
        ({"0.weight": W1}, {"activations": "relu,relu"}, "2 activations"),
        ({"0.weight": W1}, {"scaling": '{"columns":[{"name":"a"}]}'}, "scaling"),
        ({"0.weight": W1}, {"scaling": '{"columns":[{"name":"a"},{"name":"b","deviation":0}]}'}, "scaling"),
    ],
)
def test_what_is_no_dense_network_is_refused_by_name(arrays, metadata, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        NetworkScene.read([saved(tmp_path, ".safetensors", arrays, **metadata)])


def test_a_pickle_is_refused_whatever_it_is_called(tmp_path):
    (plain := tmp_path / "plain.safetensors").write_bytes(pickle.dumps([1]))
    with zipfile.ZipFile(torch := tmp_path / "torch.npz", "w") as archive:
        archive.writestr("torch/data.pkl", pickle.dumps([1]))
    objects = saved(tmp_path, ".npz", {"coefs": np.array([None])})
    (suffix := tmp_path / "model.pt").write_bytes(b"")
    for path in (plain, torch, objects, suffix):
        assert panel_for([path], "boundary") == "network"
        with pytest.raises(InputError, match="holds a pickle"):
            NetworkScene.read([path])


@pytest.mark.parametrize("suffix", [".npz", ".safetensors"])
def test_a_file_cut_short_is_called_damaged(suffix, tmp_path):
    path = saved(tmp_path, suffix, {"0.weight": W1})
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="damaged"):
        NetworkScene.read([path])


def test_a_csv_goes_to_the_panel_that_its_contents_suit(tmp_path):
    (weights := tmp_path / "weights.csv").write_text(OWN_CSV, "utf-16")
    (table := tmp_path / "table.csv").write_text("a,b\n1,2\n3,4\n")
    assert [panel_for([weights], "boundary"), panel_for([table], "network")] == ["network", "boundary"]


def test_the_csv_opens_as_a_spreadsheet_saves_it_again():
    header, *rows = OWN_CSV.replace(",", "; ").replace(".", ",").splitlines()
    again = NetworkScene.parse("\n".join(["My network;;", header.title(), *sorted(rows), ";;;;;"]))
    assert b"".join(scene_of("network", 0, again).export(".csv")).decode("utf-8-sig") == OWN_CSV


def test_a_csv_without_activations_leaves_them_to_be_asked():
    text = "layer,kind,neuron,input,value\n1,weight,1,1,2\n1,bias,1,,0\n"
    text += "2,weight,1,1,3\n2,bias,1,,0\n1,slope,,,0.3"
    assert (found := NetworkScene.parse(text)).activations == ["prelu", None]
    assert found.slopes == {0: 0.3}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("1,weight,1,2,", "1,weight,1,1,", "Row 3 .* repeats"),
        ("1,weight,1,2,", "1,weight,1,99999999999,", "layer 1 needs"),
        ("2,bias", "3,bias", "layer 2 needs"),
        ("1,weight,1,2,", "1,weight,1,2,x", "Row 3 .*“x0"),
        ("1,weight,1,2,0.", "1,weight,1,2,0,", "Row 3"),
        ("layer,kind", "a,b", "not a CSV of weights"),
    ],
)
def test_a_wrong_csv_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(InputError, match=cause):
        NetworkScene.parse(OWN_CSV.replace(old, new))


@pytest.mark.parametrize("shape", [(3, 12), (2, 20), (15,), (1, 9)])
@pytest.mark.parametrize("printed", [str, repr, lambda values: repr(values.astype(np.float32))])
def test_numpys_wrapped_rows_paste(shape, printed):
    values = np.random.default_rng(1).normal(size=shape)
    assert_allclose(parse_matrix(printed(values)), np.atleast_2d(values), atol=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        "Parameter containing:\n"
        "tensor([[ 0.5000, -1.0000],\n        [ 2.0000,  0.2500]], requires_grad=True)",
        "tensor([[ 5.0000e-01,\n -1.0000e+00],\n [2., 0.25]], device='cuda:0',\n grad_fn=<AddmmBackward0>)",
        "w = torch.tensor([[0.5, -1], [2, 0.25]], dtype=torch.float64)",
        "<tf.Variable 'w:0' shape=(2, 2) dtype=float32, numpy=\n"
        "array([[0.5, -1.],\n [2., 0.25]], dtype=float32)>",
        "tf.Tensor(\n[[ 0.5 -1. ]\n [ 2.  0.25]], shape=(2, 2), dtype=float32)",
        "[0.5 -1\n 2 0.25]",
    ],
)
def test_a_printed_tensor_pastes(text):
    assert parse_matrix(text) == [[0.5, -1], [2, 0.25]]


def test_an_array_that_was_printed_in_part_is_refused():
    with pytest.raises(InputError, match="not printed"):
        parse_matrix(repr(np.ones((40, 40))))
