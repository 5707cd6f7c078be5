import io
import zipfile

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.core.formula import Id
from nnviz.core.scene import State, open_scene
from nnviz.core.settings import edited
from nnviz.formats.errors import InputError
from nnviz.formats.images import mnist
from nnviz.model.backprop import trace
from nnviz.panels.digits.scene import DigitsScene, Opened
from nnviz.panels.digits.scene.settings import DigitsSettings
from tests.panels.digits.drawings import drawings
from tests.support import check_arithmetic, scene_of, seek


def change(scene, data=None, **changes):
    opened = scene.opened(data) if data else {}
    scene.edit(edited(scene.settings, {**opened, **changes}), data or scene.data)
    return scene.frame()


def numbers(source="digits", **changes):
    return scene_of(source, **changes).frame().numbers()


def csv_of(rows, scale=lambda pixels: pixels):
    digits = mnist()
    lines = (map(str, (digits.labels[row], *scale(digits.pixels[row].ravel()))) for row in rows)
    return "".join(",".join(line) + "\n" for line in lines)


def saved(scene):
    return lesson_file.encode(Lesson(panels={"digits": Slide(scene.state())}, current="digits"))


def reopened(scene):
    state = lesson_file.decode(saved(scene), "saved").panels["digits"].state
    return seek(open_scene(state), state.position)


@pytest.mark.claim
def test_it_opens_trained_with_no_work_and_the_stored_scores_are_those_of_the_stored_weights():
    scene = open_scene(State(DigitsSettings(), 30))
    assert scene.position == 30 and not list(scene.seek(30))
    found, exam = scene.frame().numbers(), scene.frame().exam
    assert (found["rows"], found["test_rows"], found["prediction"]) == (5000, 1000, 3)
    assert found["test_accuracy"] == (exam.answers == exam.labels).mean() >= 0.95
    assert found["train_accuracy"] == pytest.approx(exam.train_accuracy(), abs=0.001)
    assert not set(exam.problem.train) & set(exam.problem.test)


@pytest.mark.claim
def test_training_from_nothing_follows_the_stored_run():
    """If this fails after a change to the defaults or to training, run scripts/train_digits.py."""
    stored, fresh = scene_of("digits").runs[0], scene_of("digits/learn", "end").runs[0]
    assert fresh.metrics.test_accuracy >= 0.95
    assert fresh.history["train_loss"][0] == pytest.approx(stored.history["train_loss"][0], rel=1e-5)
    assert np.corrcoef(fresh.parameters, stored.parameters)[0, 1] > 0.9
    assert fresh.metrics.train_loss == pytest.approx(stored.metrics.train_loss, rel=0.15)


@pytest.mark.claim
def test_it_reads_nine_in_ten_drawings_of_any_size_and_place_but_only_if_they_are_centred():
    scene = scene_of("digits")

    def share_read(centre):
        answers = [(change(scene, strokes=s, centre=centre).reading.answer, d) for d, s in drawings(4)]
        return np.mean([answer == digit for answer, digit in answers])

    assert share_read(True) >= 0.9 and share_read(False) < 0.5
    assert scene.position == 30


@pytest.mark.claim
def test_the_presets_show_what_their_captions_say():
    assert 0.87 < numbers("digits/templates")["test_accuracy"] < 0.93
    overfit = numbers("digits/overfit")
    assert overfit["train_accuracy"] == 1 and overfit["test_accuracy"] < 0.8
    assert numbers("digits/overfit", augment=True)["test_accuracy"] > overfit["test_accuracy"] + 0.02
    assert numbers("digits/shifted")["test_accuracy"] < 0.5
    fooled = scene_of("digits/fooling").frame()
    assert (fooled.original.answer, fooled.reading.answer) == (3, 8)


def test_scrubbing_back_reads_the_drawing_less_surely_and_keeps_what_is_silenced():
    scene = scene_of("digits", silenced=[(0, 1)])
    sure = [seek(scene, epoch).frame().numbers()["probabilities"][3] for epoch in (30, 0, 1)]
    assert sure[1] < sure[2] < sure[0] and scene.settings.silenced == ((0, 1),)


def test_a_change_to_finished_training_starts_it_again_and_one_midway_continues_it():
    scene = scene_of("digits")
    assert change(scene, augment=False).position == 0
    assert change(seek(scene, 1), learning_rate=0.1).position == 1


def test_augmentation_does_not_depend_on_where_training_pauses():
    whole, parted = (scene_of("digits/learn", examples=200) for _ in range(2))
    for position in 0.3, 0.5, 2:
        seek(parted, position)
    plain = scene_of("digits/learn", 2, examples=200, augment=False)
    assert np.array_equal(seek(whole, 2).runs[0].parameters, parted.runs[0].parameters)
    assert not np.array_equal(plain.runs[0].parameters, parted.runs[0].parameters)


def test_silencing_changes_the_answer_and_both_accuracies():
    found = numbers(silenced=[(1, j) for j in range(32)])
    assert found["test_accuracy"] == found["train_accuracy"] == 0.1 and found["probabilities"].max() < 0.3


@pytest.mark.parametrize(
    "changes", [{}, {"loss": "squared", "hidden": [], "epochs": 1}, {"silenced": [(1, 3)]}]
)
def test_the_gradient_is_that_of_the_log_odds(changes):
    frame = scene_of("digits", "end", target=8, **changes).frame()
    x, direction = frame.original.a[0].values, np.random.default_rng(0).normal(size=784)

    def log_odds(step):
        p = trace(frame.exam.network, x + step * direction, silenced=frame.settings.silenced).a[-1][8, 0]
        return np.log(p / (1 - p))

    slope = (log_odds(1e-6) - log_odds(-1e-6)) / 2e-6
    assert frame.evidence.gradient.values @ direction == pytest.approx(slope, rel=1e-4)


@pytest.mark.parametrize("target", [None, 3, 8])
def test_the_answer_flips_at_the_step_that_is_named(target):
    scene = scene_of("digits", target=target)
    step, answer = scene.frame().evidence.flip
    assert change(scene, push=round(step.value - 0.01, 2)).reading.answer == 3
    frame = change(scene, push=step.value)
    assert frame.reading.answer == answer != 3
    ids = Id("x", (400,)), Id("g", (400,)), Id("sum", (0, 5)), Id("product", (1, 2, 3)), Id("a", (2, 8))
    assert all(check_arithmetic(frame.explain(id)) for id in ids)


def test_a_cell_holds_its_images_and_the_worst_mistakes_come_first():
    scene = scene_of("digits/shifted")
    frame = scene.frame()
    worst, exam = frame.gallery(), frame.exam
    assert len(worst) == 1000 - exam.counts.trace()
    assert (np.diff(exam.work.a[-1][exam.labels[worst], worst]) >= 0).all()
    in_cell = change(scene, cell=(3, 2)).gallery()
    assert len(in_cell) == exam.counts[3, 2] > 0
    assert change(scene, sample=int(in_cell[0])).reading.answer == 2 and exam.labels[in_cell[0]] == 3


def test_deeper_layers_keep_the_digits_further_apart_on_the_map():
    def purity(layer):
        frame = scene_of("digits", view="map", layer=layer).frame()
        list(frame.complete())
        points, labels = frame.numbers()["map"], frame.exam.labels[:500]
        nearest = np.argsort(np.hypot(*(points[:, None] - points).T))[:, 1]
        return (labels[nearest] == labels).mean()

    assert 0.7 < purity(0) < purity(2) - 0.05


def own_classes():
    scene = scene_of("digits", 0, dataset="blank", classes="ring; bar, hook")
    for digit, strokes in drawings(2):
        if digit in (0, 1, 7):
            change(scene, **change(scene, strokes=strokes).labelled((0, 1, 7).index(digit)))
    return seek(scene, "end")


def test_it_learns_classes_of_ones_own_from_nothing_and_a_lesson_keeps_them():
    scene = reopened(own_classes())
    found = scene.frame().numbers()
    assert (found["rows"], found["test_rows"], found["prediction"]) == (18, 3, None)
    names = {0: "ring", 1: "bar", 7: "hook"}
    new = [(names[digit], strokes) for digit, strokes in drawings(3, seed=1) if digit in names]
    assert np.mean([change(scene, strokes=s).numbers()["prediction"] == name for name, s in new]) > 0.85


def test_drawings_outlast_a_new_name_and_another_data_set():
    scene = own_classes()
    assert change(scene, classes="zero, bar, hook, new").numbers()["rows"] == 18
    assert change(scene, dataset="mnist").numbers()["rows"] == 5000
    frame = change(scene, **change(scene, strokes=[[(1, 1), (900, 900)]]).labelled(4))
    assert frame.problem.train[-1] == 5000 and frame.problem.labels[-1] == 4
    change(scene, **frame.without(5000))
    assert change(scene, dataset="blank").numbers()["rows"] == 18 == len(scene.settings.drawings)


def test_a_lesson_has_the_weights_and_not_the_bundled_digits():
    members = zipfile.ZipFile(io.BytesIO(saved(scene_of("digits")))).infolist()
    assert sum(member.file_size for member in members) < 450_000  # the first and the last weights


@pytest.mark.parametrize(
    "scale",
    [lambda p: p, lambda p: 255 - p, lambda p: (p / 255).round(4), lambda p: (p / 127.5 - 1).round(4)],
)
def test_a_table_on_any_scale_gives_its_images(scale):
    rows = np.arange(0, 5000, 250)
    table = DigitsScene.parse(csv_of(rows, scale)).table
    assert np.array_equal(table.pixels, mnist().pixels[rows])
    assert np.array_equal(table.labels, mnist().labels[rows]) and table.classes == mnist().classes


def test_a_table_of_smaller_images_with_named_classes_is_learned_and_saved():
    images = mnist().pixels[:1000:20, 2:26:2, 2:26:2].reshape(50, -1)
    header = "label," + ",".join(f"pixel{k}" for k in range(144)) + "\n"
    lines = (f"{('zero', 'one')[k >= 25]},{','.join(map(str, row))}\n" for k, row in enumerate(images))
    scene = reopened(scene_of("digits", "end", DigitsScene.parse(header + "".join(lines))))
    found = change(scene, strokes=[[(520, 100), (480, 900)]]).numbers()
    assert (found["rows"], found["prediction"], found["input"].shape) == (50, "one", (12, 12))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda cells: cells[1:], "784 columns"),
        (lambda cells: [*cells[1:], cells[0]], "first column"),
        (lambda cells: [*cells[:300], "" if cells[0] == "4" else cells[300], *cells[301:]], "Row 9 .* 301"),
        (lambda cells: [*cells[:300], "999" if cells[0] == "4" else cells[300], *cells[301:]], "above 255"),
        (lambda cells: [cells[0].replace("4", ""), *cells[1:]], "Row 9 .* no label"),
    ],
)
def test_another_table_gets_its_cause(spoil, cause):
    lines = csv_of(range(0, 5000, 250)).splitlines()
    with pytest.raises(InputError, match=cause):
        DigitsScene.parse("\n".join(",".join(spoil(line.split(","))) for line in lines))


def paper_with(strokes, pen):
    picture = Image.new("L", (1300, 1040), 255)
    for stroke in strokes:
        ImageDraw.Draw(picture).line([(x + 150, y + 20) for x, y in stroke], 0, pen, "curve")
    return picture.reduce(4)


def photographed(picture):
    """Lit from one side, grainy, and with a speck."""
    grey = np.asarray(picture) * 0.5 + 90
    grey[5:7, 5:7] = 90
    grain = np.random.default_rng(0).normal(0, 3, grey.shape)
    return Image.fromarray((grey * np.linspace(0.6, 1, grey.shape[1]) + grain).astype(np.uint8))


def transparent(picture):
    return Image.merge("LA", (Image.new("L", picture.size, 255), ImageOps.invert(picture)))


@pytest.mark.parametrize(
    ("name", "look", "pen"),
    [
        ("dark.png", lambda picture: picture, 30),
        ("light.png", ImageOps.invert, 8),
        ("photo.jpg", photographed, 12),
        ("clear.png", transparent, 30),
        ("deep.png", lambda picture: Image.fromarray(np.asarray(picture, np.uint16) * 200 + 9000), 30),
    ],
)
def test_a_picture_is_read_by_the_trained_network_and_saved(tmp_path, name, look, pen):
    scene = scene_of("digits")
    for digit, strokes in list(drawings(1))[6:24:6]:
        look(paper_with(strokes, pen)).save(tmp_path / name)
        frame = change(scene, DigitsScene.read([tmp_path / name]))
        assert (frame.numbers()["prediction"], frame.position) == (digit, 30)
    assert np.array_equal(reopened(scene).frame().numbers()["input"], frame.numbers()["input"])


def test_a_picture_leaves_the_table_in_use(tmp_path):
    paper_with([[(500, 100), (500, 900)]], 30).save(tmp_path / "one.png")
    scene = scene_of("digits", 2, DigitsScene.parse(csv_of(range(0, 5000, 250))))
    frame = change(scene, DigitsScene.read([tmp_path / "one.png"]))
    assert frame.ink and (frame.numbers()["rows"], frame.position) == (20, 2)


def test_other_files_get_their_cause(tmp_path):
    Image.new("RGB", (40, 30), "white").save(tmp_path / "blank.png")
    Image.new("RGBA", (40, 30)).save(tmp_path / "clear.png")
    (tmp_path / "fake.png").write_text("not a picture")
    causes = {
        "blank.png": "is blank",
        "clear.png": "is blank",
        "fake.png": "not a picture",
        "a.pdf": "neither",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            DigitsScene.read([tmp_path / name])
    with pytest.raises(InputError, match="Open a table first"):
        change(scene_of("digits"), Opened(), dataset="table")


def test_divergence_names_the_rate_and_its_cure_works():
    scene = scene_of("digits", "end", activation="linear", learning_rate=50, examples=100, epochs=3)
    list(scene.polish())
    notice = scene.frame().notice()
    assert scene.frame().numbers()["diverged"] and "With η = 50" in notice.text
    change(scene, **notice.cure)
    scene.restart()
    assert not seek(scene, "end").frame().numbers()["diverged"]


def test_a_stray_word_among_numbered_labels_is_no_class():
    with pytest.raises(InputError, match=r"Row 3 .* “about 1”"):
        DigitsScene.parse(csv_of(range(0, 5000, 250)).replace("\n1,", "\nabout 1,", 1))
