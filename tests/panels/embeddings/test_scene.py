import codecs
import csv
import gzip
import io
import itertools
import json
import subprocess
import sys

import numpy as np
import pytest

from nnviz import i18n
from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Lesson, Slide
from nnviz.app.document.presets import preset
from nnviz.app.sources import adjusted
from nnviz.core.formula import Id
from nnviz.core.settings import edited
from nnviz.formats.errors import InputError
from nnviz.formats.words.vectors import vector_bytes
from nnviz.panels.embeddings.scene import EmbeddingsScene
from tests.support import check_arithmetic, exported, scene_of, seek, trained_state

TEXT = "The cat sat on the mat. The dog sat on the rug. A cat chased a dog. The bird saw the cat.\n" * 5
PUBLISHED = "Paris 1 0 0\nFrance 1 1 0\nRome 0 0 1\nItaly 0 1 1\nNew York 2 0 1\n=sum 0 0 0\n"


def trained(name="map", suffix=""):
    """A preset at its end, without training it again."""
    scene = EmbeddingsScene(trained_state(f"embeddings/map{suffix}"))
    scene.edit(preset("embeddings", name + suffix).state.settings, None)
    assert scene.position == scene.end
    return scene


def change(scene, **changes):
    scene.edit(edited(scene.settings, changes), scene.data)
    return scene.frame()


def file_of(scene, suffix=".bin"):
    return exported(scene, Lesson(), suffix, "light")


def small(position="end", **changes):
    return scene_of("embeddings", position, EmbeddingsScene.parse(TEXT), **{"epochs": 6, **changes})


@pytest.fixture
def published(tmp_path):
    (path := tmp_path / "glove.txt").write_text(PUBLISHED)
    return scene_of("embeddings", 0, EmbeddingsScene.read([path]))


@pytest.mark.parametrize("suffix", ["", "-pt"])
@pytest.mark.claim
class TestWhatThePresetsClaim:
    def test_the_groups_stand_apart_on_the_map_only_after_training(self, suffix):
        def separation(scene):
            chart = scene.frame().chart
            groups = [chart.points[[*map(chart.rows.index, group.rows)]] for group in scene.frame().groups]
            gaps = [
                np.linalg.norm(a[:, None] - b, axis=-1).min() for a, b in itertools.combinations(groups, 2)
            ]
            return min(gaps) / max(np.ptp(group, axis=0).max() for group in groups)

        assert separation(scene_of(f"embeddings/map{suffix}")) < 0.3 < 2 < separation(trained("map", suffix))

    def test_the_queen_is_near_the_king_and_answers_the_analogy(self, suffix):
        queen = "rainha" if suffix else "queen"
        assert queen in dict(trained("neighbors", suffix).frame().numbers()["neighbors"][:2])
        frame = trained("analogy", suffix).frame()
        assert frame.numbers()["answers"][0][0] == queen
        a, minus, plus, *_ = frame.chart.points
        assert frame.landing == pytest.approx(a - minus + plus, abs=1e-5)

    def test_the_matrix_has_blocks(self, suffix):
        table = np.array(trained("matrix", suffix).frame().numbers()["similarities"])
        kinds = np.array([0, 0, 0, 1, 1, 1, 2, 2])
        assert table[kinds[:, None] == kinds].min() > table[kinds[:, None] != kinds].max()

    def test_the_axes_sort_words_that_did_not_define_them(self, suffix):
        frame = trained("axes", suffix).frame()
        chart = frame.chart
        male, female = (chart.points[[*map(chart.rows.index, group.rows)]] for group in frame.groups)
        assert male[:, 0].max() < 0 < female[:, 0].min()
        assert male[:2, 1].min() > male[2:, 1].max()  # king and prince

    def test_a_word_with_one_sense_has_one_group(self, suffix):
        scene = trained("senses", suffix)
        for word in ("rei", "cachorro", "dinheiro", "paris") if suffix else ("king", "dog", "money", "paris"):
            [group] = change(scene, ambiguous=word).numbers()["senses"]
            assert group["words"]

    def test_the_static_vector_lies_between_the_two_senses(self, suffix):
        found = trained("senses", suffix).frame()
        first, second = (sense.centre for sense in found.senses)
        line = second - first
        assert 0.25 < (found.static - first) @ line / (line @ line) < 0.75
        money = {"dinheiro", "juros", "clientes", "money", "interest", "customers"}
        assert sorted(money.isdisjoint(sense.words) for sense in found.senses) == [False, True]
        assert "ban" in found.sentence(0)


@pytest.mark.parametrize("model", ["skipgram", "cbow"])
@pytest.mark.parametrize("objective", ["negative", "hierarchical", "softmax"])
def test_every_model_learns_and_says_when_it_diverges(model, objective):
    numbers = small(model=model, objective=objective, epochs=30).frame().numbers()
    assert (numbers["tokens"], numbers["vocabulary_size"], numbers["diverged"]) == (110, 11, False)
    assert numbers["loss"] == numbers["loss_curve"][-1, 1] < numbers["loss_curve"][0, 1]
    wild = small(model=model, objective=objective, learning_rate=1000, epochs=30)
    notice = wild.frame().notice()
    assert wild.halted == wild.frame().numbers()["diverged"] == (notice is not None)
    assert np.isfinite([cosine for _, cosine in wild.frame().numbers()["neighbors"]]).all()


def test_exploring_pausing_and_saving_leave_the_vectors_as_they_would_have_been():
    scene = small(0)
    for edit in ({"query": "dog"}, {"zoom": (0, 1, 0, 1)}, {"ambiguous": "cat"}, {"groups": "cat dog"}):
        list(itertools.islice(scene.seek(scene.end), 7))
        state, position = scene.state(), scene.position
        change(scene, **edit)
        assert 0 < scene.position == position < scene.end
    lesson = Lesson(panels={"embeddings": Slide(state)}, current="embeddings")
    reopened = EmbeddingsScene(lesson_file.decode(lesson_file.encode(lesson), "x").panels["embeddings"].state)
    assert reopened.position == position
    assert file_of(seek(scene, "end")) == file_of(seek(reopened, "end")) == file_of(small())


def test_a_state_is_not_changed_by_more_training_and_is_shared_while_paused():
    scene = small(2)
    state, before = scene.state(), file_of(scene)
    change(scene, query="dog")
    assert scene.state().run.snapshot is state.run.snapshot
    assert file_of(seek(scene, "end")) != before == file_of(EmbeddingsScene(state))
    assert file_of(seek(scene, 2)) == before


def test_a_change_in_how_it_learns_starts_again():
    scene = small()
    assert change(scene, dimensions=16).position == 6  # the automatic value
    assert change(scene, seed=1).position == 0 and scene.frame().loss is None


def test_the_map_holds_steady_from_frame_to_frame():
    scene = scene_of("embeddings", 3)
    for position in np.arange(3.2, 6, 0.2):
        before = scene.frame().chart.framed
        assert 0 < np.abs(seek(scene, position).frame().chart.framed - before).max() < 0.3


def test_progress_gives_the_rate_and_time_left_and_the_json_does_not(monkeypatch):
    expected, clock = exported(small(3), Lesson(), ".json", "light"), itertools.count(0, 0.2)
    monkeypatch.setattr("nnviz.panels.embeddings.scene.time.perf_counter", lambda: next(clock))
    scene = small(3)
    progress = scene.frame().progress()
    assert progress.startswith("Epoch 3 of 6") and " left" in progress and progress.endswith("words/s")
    assert exported(scene, Lesson(), ".json", "light") == expected


@pytest.mark.parametrize(
    "typed",
    ["king - man + woman", "King−man+woman = ?", "king-man+woman", "king + woman - man", "king, man, woman"],
)
def test_an_analogy_is_read_as_people_type_it(typed):
    assert change(trained(), analogy=typed).numbers()["analogy"] == ["king", "man", "woman"]


@pytest.mark.parametrize("typed", ["man–woman", "man-woman", "man -> woman", " Man , woman "])
def test_so_is_an_axis(typed):
    assert change(trained(), across=typed).axes[0] == ["man", "woman"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"query": "dgo"}, "“dgo” is not in the vocabulary. Close spellings: dog"),
        ({"query": "bird", "min_count": 6}, "Lower the minimum count to 5"),
        ({"query": "cat dog"}, "one word"),
        ({"analogy": "cat - dog"}, "three words"),
        ({"across": "cat cat"}, "pairs of different words"),
        ({"compared": "cat"}, "2 to 24"),
        ({"min_count": 1000}, "fewer than two words"),
        ({"text": "vectors"}, "No file of vectors"),
    ],
)
def test_a_refused_edit_names_its_cause_and_loses_nothing(changes, cause):
    scene = small()
    frame = scene.frame()
    with pytest.raises(InputError, match=cause):
        change(scene, **changes)
    assert scene.frame() is frame


def test_a_word_that_drops_out_of_the_vocabulary_gets_a_notice():
    frame = change(small(query="bird"), min_count=6)
    assert "“bird” is too rare" in frame.notice().text and frame.asked != "bird"
    assert "horse" in change(trained(), groups="dog hoarse").notice().text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b" \n", "no words"),
        ("a.txt", b"go go go", "two different words"),
        ("a.txt", b"%PDF-1.7", "PDF"),
        ("a.vec", b"3 2\na 1 2\n", "cut short"),
        ("a.vec", b"1 2\na 1 2\n", "only one word"),
        ("a.bin", b"just some prose", "no word vectors"),
    ],
)
def test_a_bad_file_names_its_cause_and_the_work_stays(tmp_path, name, content, cause):
    (path := tmp_path / name).write_bytes(content)
    scene = small()
    with pytest.raises(InputError, match=cause):
        data = scene.read([path])
        scene.edit(edited(scene.settings, scene.opened(data)), data)
    assert scene.position == scene.end == 6


def test_published_vectors_are_explored_without_training(published):
    numbers = change(published, analogy="france - paris + rome").numbers()
    assert published.end == 0 and numbers["answers"][0][0] == "Italy" and not numbers["truncated"]
    numbers = change(published, query="new york", other="paris").numbers()
    assert numbers["neighbors"][0] == ("Paris", pytest.approx(2 / 5**0.5))
    assert numbers["angle"] == pytest.approx(26.565, abs=1e-3)
    frame = change(published, other="=sum")
    assert "zeros" in frame.explain(frame.vectors.cosine("=sum", "New York").id).text
    assert change(published, ambiguous="rome").numbers()["senses"] == []


def test_a_long_file_is_read_in_part_and_says_so(published, tmp_path):
    words = [f"w{index}" for index in range(50)]
    (path := tmp_path / "long.vec.gz").write_bytes(
        gzip.compress(b"".join(vector_bytes(words, np.eye(50), False)))
    )
    change(published, max_words=20)
    published.edit(published.settings, published.read([path]))
    assert published.frame().origin() == ("long.vec.gz", "only the first 20 of 50 words × 50 dimensions")
    assert "again" in change(published, max_words=30).notice().text


def test_vectors_take_their_sentences_from_a_text_opened_with_them(tmp_path):
    (tmp_path / "a.vec").write_text(PUBLISHED)
    (tmp_path / "b.txt").write_text("Rome is in Italy. Paris is not Rome.")
    scene = scene_of("embeddings", 0, EmbeddingsScene.read(sorted(tmp_path.iterdir())), ambiguous="rome")
    assert [sorted(sense["words"]) for sense in scene.frame().numbers()["senses"]] == [["Italy", "Paris"]]


def test_the_csv_keeps_words_as_text(published):
    rows = list(csv.reader(io.StringIO(file_of(published, ".csv").decode("utf-8-sig"))))
    assert (rows[0], rows[2], rows[6][0]) == (
        ["word", "v1", "v2", "v3"],
        ["France", "1.0", "1.0", "0.0"],
        "'=sum",
    )


def test_the_command_line_exports_what_gensim_loads_the_same_in_another_process(tmp_path):
    gensim = pytest.importorskip("gensim")

    (book := tmp_path / "book.txt").write_text(TEXT)
    options = ["--data", book, "--set", "epochs=6", "--step", "end", "-o", tmp_path / "book.vec"]
    subprocess.run([sys.executable, "-m", "nnviz", "export", "embeddings", *options], check=True)
    scene = small(query="cat")
    (tmp_path / "book.bin").write_bytes(file_of(scene))
    assert (tmp_path / "book.vec").read_bytes() == file_of(scene, ".vec")
    words, cosines = zip(*json.loads(exported(scene, Lesson(), ".json", "light"))["neighbors"], strict=True)
    for name in ("book.vec", "book.bin"):
        loaded = gensim.models.KeyedVectors.load_word2vec_format(tmp_path / name, binary="bin" in name)
        nearest = loaded.most_similar("cat")
        assert dict(nearest) == pytest.approx(dict(zip(words, cosines, strict=True)), abs=1e-5)


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_a_cosine_can_be_traced_down_to_the_components(language):
    i18n.set_language(language)
    frame = trained("analogy").frame()
    asked, vectors = frame.asked, frame.vectors
    for number in [
        vectors.cosine(asked, "queen"),
        vectors.dot(asked, "queen"),
        vectors.length(asked),
        vectors.components[asked][0, 3],
    ]:
        assert frame.explain(number.id).equations[0].formula
        check_arithmetic(frame.explain(number.id))
    king, dog, cat = map(frame.space.words.index, ("king", "dog", "cat"))
    stale = [
        Id("cosine", (dog, cat)),
        Id("component", (king, 0, 50)),
        Id("occurrence", (0,)),
        Id("variance"),
        Id("w", (1,)),
        Id("length"),
    ]
    assert [frame.explain(id) for id in stale] == [None] * 6


@pytest.mark.parametrize("suffix", [".vec", ".csv"])
def test_an_export_comes_in_pieces_and_holds_the_vectors_of_its_start(suffix):
    scene = small(2, dimensions=1000)
    whole, pieces = file_of(scene, suffix), scene.export(suffix)
    first = next(pieces)
    seek(scene, "end")
    assert len(first) < len(whole) and first + b"".join(pieces) == whole != file_of(scene, suffix)
    assert whole.count(codecs.BOM_UTF8) == (suffix == ".csv")


@pytest.mark.parametrize("name", ["map", "neighbors", "matrix", "analogy", "axes-pt", "senses-pt"])
def test_an_opened_text_need_not_have_the_words_of_the_preset(tmp_path, name):
    (path := tmp_path / "book.txt").write_text(TEXT)
    frame = seek(adjusted(preset("embeddings", name), [path], ["epochs=1"]), "end").frame()
    assert frame.notice() is None and frame.numbers()["query"] in TEXT


@pytest.mark.parametrize("uses", range(3, 8))
def test_equal_contexts_have_no_variance_to_show(uses):
    frame = scene_of("embeddings", 0, EmbeddingsScene.parse("a b c d. " * uses), ambiguous="b").frame()
    assert frame.variance_shown() is None
