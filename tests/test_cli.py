import json
import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PySide6.QtGui import QImage

from nnviz import RESOURCES
from nnviz.app import sources
from nnviz.app.document.presets import preset
from nnviz.cli import main
from nnviz.core.settings import fields
from nnviz.formats.errors import InputError
from nnviz.panels.registry import PANELS

IRIS = RESOURCES / "data" / "iris.csv"


@pytest.fixture
def numbers(capsys):
    def exported(*words):
        assert main(["export", *map(str, words), "-o", "-"]) == 0
        return json.loads(capsys.readouterr().out)

    return exported


def test_list_names_every_panel_and_its_presets(capsys):
    assert main(["list", "--json"]) == 0
    listed = {entry["panel"]: entry["presets"] for entry in json.loads(capsys.readouterr().out)}
    assert list(listed) == list(PANELS) and "network-2-2-1-backprop" in listed["network"]


def test_a_table_as_a_brazilian_spreadsheet_saves_it_gives_the_same_numbers(numbers, tmp_path):
    text = "Medições\r\n\r\n" + IRIS.read_text().replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    (saved := tmp_path / "íris.CSV").write_bytes(text.encode("utf-16"))
    clean = numbers("boundary", "--data", IRIS, "--step", 20)
    assert (clean["rows"], clean["epoch"], len(clean["classes"])) == (150, 20, 3)
    assert numbers(saved, "--step", 20, "--lang", "pt_BR") == clean


def test_set_takes_json_or_a_bare_word_as_one_edit(numbers):
    words = [
        "--set",
        "hidden=6",
        "--set",
        "activation=ReLU",
        "--set",
        "epochs=3",
        "--set",
        "target=sepal length (cm)",
    ]
    result = numbers("boundary", "--data", IRIS, *words, "--step", "end")
    assert (len(result["weights"][0]), result["epoch"], result["classes"]) == (6, 3, [])


def test_a_saved_lesson_goes_on_training_as_if_it_never_stopped(numbers, tmp_path):
    lesson = tmp_path / "aula de redes.nnviz"
    assert (
        main(
            [
                "export",
                "boundary",
                "--data",
                str(IRIS),
                "--set",
                "optimizer=adam",
                "--step",
                "5",
                "-o",
                str(lesson),
            ]
        )
        == 0
    )
    assert numbers(lesson)["epoch"] == 5
    assert numbers(lesson, "--step", 9) == numbers(IRIS, "--set", "optimizer=adam", "--step", 9)


def test_divergence_is_a_result(numbers):
    assert numbers("boundary/diverging", "--step", "end")["diverged"] is True


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nothing"], "no panel"),
        (["text"], "no panel"),
        (["network/nothing"], "no preset"),
        (["missing.nnviz"], "missing.nnviz"),
        (["network", "--set", "rate=1"], "no setting"),
        (["network", "--set", "learning_rate=NaN"], "learning_rate"),
        (["network", "--set", "learning_rate=1e999"], "learning_rate"),
        (["network", "--set", "input"], "KEY=VALUE"),
        (["network", "--step", "999"], "--step"),
        (["network", "--slide", "1"], "no slide"),
        (["network", "--size", "9x9"], "--size"),
        (["neuron", "--data", str(IRIS)], "no data"),
        (["network", "--data", str(IRIS)], "not a CSV of weights"),
        (["network", "--theme", "pink"], "pink"),
        (["boundary", "--set", "hidden=[1000000000]"], "hidden"),
        (["boundary", "--data", str(IRIS), "--set", "target=colour"], "colour"),
    ],
)
def test_bad_input_is_one_line_and_leaves_the_output_alone(words, cause, tmp_path, capsys):
    (output := tmp_path / "old.json").write_text("old")
    assert main(["export", *words, "-o", str(output)]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line and output.read_text() == "old"


@pytest.mark.parametrize("output", ["picture.bmp", "no folder/numbers.json"])
def test_an_output_that_cannot_be_written_is_named(output, tmp_path, capsys):
    assert main(["export", "network", "-o", str(tmp_path / output)]) == 2
    assert output.rpartition(".")[2] in capsys.readouterr().err


_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=6,
)


@pytest.mark.parametrize("panel", PANELS)
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_any_set_gives_a_result_or_one_line(panel, capsys, data):
    name = data.draw(st.sampled_from(list(fields(PANELS[panel].scene.settings_type))))
    value = data.draw(_JSON.map(json.dumps) | st.text(max_size=12))
    code = main(["export", panel, f"--set={name}={value}", "--step", "0", "-o", "-"])
    printed = capsys.readouterr()
    assert json.loads(printed.out) if code == 0 else (code, len(printed.err.splitlines())) == (2, 1)


def test_the_process_exports_without_a_display_and_exits_cleanly(tmp_path):
    bare = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [
        sys.executable,
        "-m",
        "nnviz",
        "export",
        "boundary",
        "--window",
        "--size",
        "1024x768",
        "-o",
        tmp_path / "w.png",
    ]
    done = subprocess.run(command, env=bare, cwd=RESOURCES.parent, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert QImage(str(tmp_path / "w.png")).size().toTuple() == (1024, 768)


def test_an_export_never_replaces_its_own_input(tmp_path, capsys):
    (table := tmp_path / "marks.csv").write_text(rows := "a,b,c\n" + "1,2,x\n3,1,y\n" * 10)
    (lesson := tmp_path / "lesson.json").write_text(text := '{"format": 1, "slides": [{"panel": "neuron"}]}')
    for words in ((table, "-o", table), ("boundary", "--data", table, "-o", table), (lesson, "-o", lesson)):
        assert main(["export", *map(str, words)]) == 2 and "also an input" in capsys.readouterr().err
    assert (table.read_text(), lesson.read_text()) == (rows, text)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 12) | st.integers() | st.floats() | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=8,
)


@given(st.sampled_from(list(PANELS)), st.data(), VALUES.map(json.dumps) | st.text(max_size=12))
@settings(max_examples=int(os.environ.get("MUTATIONS", 150)))
def test_any_set_gives_a_frame_or_one_line(panel, data, value):
    name = data.draw(st.sampled_from(PANELS[panel].scene.settings_type.__struct_fields__))
    try:
        numbers = sources.adjusted(preset(panel), [], [f"{name}={value}"]).frame().numbers()
    except InputError as error:
        assert 0 < len(str(error)) < 1000
    else:
        assert numbers


def test_numpy_is_not_imported_before_its_threads_are_limited():
    code = "import sys, nnviz.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=RESOURCES.parent).returncode == 0
