"""What a network is exported as."""

import ast
import csv
import io
import json
import runpy
import subprocess
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from safetensors import safe_open

from nnviz.app.document.lesson import Lesson
from nnviz.formats.networks import notebook
from nnviz.formats.table import parse_table, read_table
from nnviz.model.backprop import trace
from nnviz.panels.network.scene import NetworkScene
from tests.support import exported, scene_of

TABLES = Path(__file__).parents[1] / "data" / "tables"
NAMES = ["=1+1", "a\"\"\"'''\\", "${x}$ <img src=x>", "!ls %run", "@alvo"]


def awkward_rows():
    """A number with gaps and a code for missing, a category with gaps, a truth value, and a category."""
    return [
        [
            {3: "", 8: "-9999"}.get(k % 11, str(20 + 7 * k % 31)),
            ["+red", "'); raise SystemExit('0')", "", "Green"][k % 4],
            ["true", "false", "false"][k % 3],
            "xy"[k % 2],
            ["-no", "{yes}", "=maybe"][k * k % 7 % 3],
        ]
        for k in range(44)
    ]


def awkward(**changes):
    csv.writer(text := io.StringIO()).writerows([NAMES, *awkward_rows()])
    table = parse_table(text.getvalue(), "awkward.csv")
    return scene_of("boundary", 3, table, **{"hidden": [3], "missing_values": ["-9999"], **changes})


def outputs_of(scene):
    frame = scene.frame()
    outputs = trace(frame.network, frame.problem.inputs(frame.samples.x)).a[-1].T
    return frame.problem.target_scaler.invert(outputs)


def script_of(scene, folder):
    (script := folder / "model.py").write_bytes(b"".join(scene.export(".py")))
    return runpy.run_path(str(script))


def test_the_script_takes_many_rows_as_the_table_has_them(tmp_path):
    scene, rows = awkward(), [row[:4] for row in awkward_rows()]
    script, right = script_of(scene, tmp_path), outputs_of(scene)
    named = [dict(zip(NAMES, row, strict=True)) for row in awkward_rows()]
    for given in (rows, named, {name: [row[name] for row in named] for name in NAMES}):
        assert_allclose(script["predict"](given), right, rtol=1e-10)
    assert_allclose(script["predict"]([None, " GREEN ", True, "y"]), right[3], rtol=1e-10)
    assert_allclose(script["predict"](named[8] | {NAMES[0]: -9999.0}), right[8], rtol=1e-10)
    assert list(script["classify"](rows)) == [scene.frame().samples.classes[k] for k in right.argmax(axis=1)]
    with pytest.raises(ValueError, match="cannot be 'blue'"):
        script["predict"]([1, "blue", True, "x"])
    with pytest.raises(ValueError, match="needs 4 values"):
        script["predict"]([1, "Green"])


def test_the_script_predicts_a_csv_file(tmp_path):
    scene = scene_of("boundary", 3, read_table(TABLES / "voyage.csv"))
    (script := tmp_path / "model.py").write_bytes(b"".join(scene.export(".py")))
    printed = subprocess.run([sys.executable, script, TABLES / "voyage.csv"], capture_output=True, check=True)
    outputs, *classes = printed.stdout.decode().splitlines()
    assert_allclose(json.loads(outputs), outputs_of(scene), rtol=1e-10)
    assert classes == [str(int(output >= 0.5)) for [output] in outputs_of(scene)]


@pytest.mark.parametrize("rows", [2, 5])  # as many rows as inputs, where a wrong product raises nothing
def test_the_script_predicts_many_points_through_features(rows, tmp_path):
    scene = scene_of("boundary", 2, dataset="blobs", classes=3, features=["x1^2", "sin(x2)", "x1*x2"])
    predict = script_of(scene, tmp_path)["predict"]
    assert_allclose(predict(scene.frame().samples.x[:rows]), outputs_of(scene)[:rows], rtol=1e-10)


def test_a_line_is_given_in_the_users_units(tmp_path):
    scene = scene_of("boundary", "end", read_table(TABLES / "line.csv"), hidden=[])
    numbers = json.loads(exported(scene, Lesson(), ".json", "light"))
    assert_allclose([numbers["coefficients"][0][0], numbers["intercepts"][0]], [3, 7.5], rtol=1e-5)
    [x], y = numbers["scaling"]["columns"], numbers["scaling"]["target"]
    assert numbers["weights"][0][0][0] * y["deviation"] / x["deviation"] == pytest.approx(3)
    rows = {
        row["kind"]: row
        for row in csv.DictReader(io.StringIO(b"".join(scene.export(".csv")).decode("utf-8-sig")))
    }
    assert_allclose([float(rows[kind]["value"]) for kind in ("coefficient", "intercept")], [3, 7.5], 1e-5)
    assert [rows["equation"]["name"]] == numbers["equations"] == ["y = 3 × x + 7.5"]
    assert_allclose(script_of(scene, tmp_path)["predict"]([0, 1, 10]), [[7.5], [10.5], [37.5]], rtol=1e-5)


def test_no_cell_of_the_csv_is_a_formula():
    rows = list(csv.reader(io.StringIO(b"".join(awkward(hidden=[]).export(".csv")).decode("utf-8-sig"))))
    names = {row[5] for row in rows}
    assert {"'=1+1", "'+red", "'@alvo", "'=maybe"} <= names
    assert [name for name in names if name.startswith(tuple("=+-@"))] == ["-9999"]


def test_safetensors_has_the_names_of_a_sequential(tmp_path):
    scene = scene_of("boundary/iris", 2, hidden=[5, 2], activation="prelu")
    (path := tmp_path / "iris.safetensors").write_bytes(scene.export(".safetensors"))
    network = scene.frame().network
    with safe_open(path, "numpy") as file:
        assert file.keys() == [f"{k}.{part}" for k in range(5) for part in ("bias", "weight")[k % 2 :]]
        assert_array_equal(file.get_tensor("2.weight"), network.weights[1])
        assert_array_equal(file.get_tensor("4.bias"), network.biases[2])
        assert_array_equal(file.get_tensor("3.weight"), [network.slopes[1]])
        assert json.loads(file.metadata()["activations"]) == ["prelu", "prelu", "softmax"]
        columns = json.loads(file.metadata()["scaling"])["columns"]
    assert [column["mean"] for column in columns] == scene.frame().problem.scaler.mean.tolist()


@pytest.mark.parametrize("suffix", [".csv", ".safetensors"])
@pytest.mark.parametrize("changes", [{"activation": "prelu"}, {"target": NAMES[0], "task": "regression"}])
def test_a_network_comes_back_whole(suffix, changes, tmp_path):
    scene = awkward(**changes)
    (path := tmp_path / f"model{suffix}").write_bytes(exported(scene, Lesson(), suffix, "light"))
    opened = scene_of("network", 0, NetworkScene.read([path]))
    assert b"".join(opened.export(".py")) == b"".join(scene.export(".py"))
    assert b"".join(opened.export(".csv")) == b"".join(scene.export(".csv"))


def code_of(scene):
    cells = json.loads(b"".join(scene.export(".ipynb")))["cells"]
    texts = {
        kind: ["".join(c["source"]) for c in cells if c["cell_type"] == kind] for kind in ("code", "markdown")
    }
    assert not [name for name in NAMES if name in "".join(texts["markdown"])]
    for source in texts["code"]:
        ast.parse(source)
    return texts["code"]


@pytest.mark.parametrize("readable", [20_000, 10])
def test_the_notebook_holds_the_rows_that_nnviz_trains_on(readable, monkeypatch):
    monkeypatch.setattr(notebook, "_READABLE", readable)
    scene, names = (
        awkward(),
        {"np": np, "unicodedata": unicodedata, "torch": type("Torch", (), {"tensor": np.array})},
    )
    for source in code_of(scene):
        if source.startswith(("import base64", "INPUTS", "train_rows", "test_rows")):
            exec(source, names)
    for part, examples in zip(("train", "test"), scene.frame().problem.parts, strict=True):
        assert_allclose(names[f"{part}_x"], examples.x, rtol=1e-12)
        assert_array_equal(names[f"{part}_y"], examples.y)


@pytest.mark.parametrize("target", [None, [1.0]])
def test_the_network_panels_notebook_trains_only_with_a_target(target):
    assert any("optimizer.step()" in code for code in code_of(scene_of("network", target=target))) == bool(
        target
    )


def test_the_digits_script_reads_pixels_from_0_to_255(tmp_path):
    scene = scene_of("digits")
    exam = scene.frame().exam
    pixels = exam.problem.pixels[exam.problem.judged[:20]].reshape(20, -1)
    assert_allclose(script_of(scene, tmp_path)["predict"](pixels), exam.work.a[-1].T[:20], atol=1e-4)


def test_the_script_takes_none_for_missing_beside_a_level_called_none(tmp_path):
    rows = "".join(f"{['none', 'some', ''][k % 3]},{k % 7},{'ab'[k % 2]}\n" for k in range(30))
    scene = scene_of("boundary", 1, parse_table("pain,age,class\n" + rows, "pain.csv"))
    predict = script_of(scene, tmp_path)["predict"]
    assert_allclose(predict([["none", 0], ["some", 1], [None, 2]]), outputs_of(scene)[:3], rtol=1e-10)
