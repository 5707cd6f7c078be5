"""Whatever is done to a lesson file, it opens and draws, or is refused in one line."""

import io
import json
import os
import random
import tracemalloc
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Answer, Lesson, Slide
from nnviz.core.scene import open_scene
from nnviz.core.study.tasks import Challenge, Choice, Goal, Question, Solution
from nnviz.formats.errors import InputError
from nnviz.panels.registry import PANELS
from tests.app.every_panel import TABLE, TEXT, slides
from tests.support import paint, scene_of

MUTATIONS = int(os.environ.get("MUTATIONS", 14))  # of each slide
ODD = (None, True, 0, -1, 1, 2, 7, 10**9, 2**70, -1e308, 0.5, "", "x", [], [[]], [0], {}, {"a": 1})


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def places(node, path=()):
    """The path of each value, but only of the first few in a list."""
    entries = (
        node.items() if isinstance(node, dict) else enumerate(node[:3]) if isinstance(node, list) else ()
    )
    for key, value in entries:
        yield (*path, key)
        yield from places(value, (*path, key))


def mutate_array(content, chance):
    array = np.load(io.BytesIO(content))
    how = chance.choice(
        ("short", "empty", "flat", "deep", "type", "scalar", "value", "value", "all", "turned")
    )
    if how in ("value", "all") and array.size:
        odd = (np.nan, np.inf, -1, 0, 1e30) if array.dtype.kind == "f" else (-1, 0, 255, 10**9)
        value = np.array(chance.choice(odd)).astype(array.dtype)
        array.flat[chance.randrange(array.size) if how == "value" else slice(None)] = value
        how += f" {value}"
    elif how == "type":
        with np.errstate(all="ignore"):
            array = array.astype(kind := chance.choice(("f2", "f4", "f8", "i1", "u8", "?", ">f8")))
        how += f" {kind}"
    elif array.ndim:
        shapes = {"short": array[:-1], "empty": array[:0], "flat": array.ravel(), "deep": array[None]}
        array = {**shapes, "turned": array.T[::-1], "scalar": np.ones((), array.dtype)}.get(how, array)
    np.save(saved := io.BytesIO(), array.copy())
    return saved.getvalue(), how


def mutated(files, chance):
    """A lesson with one value or one attachment changed, and what was done."""
    document = json.loads(files["lesson.json"])
    paths = list(places(document))
    *parents, key = path = chance.choice([p for p in paths if p[0] == "parts"] * 3 + paths)
    node = document
    for parent in parents:
        node = node[parent]
    old, how = node[key], chance.choice(("odd", "odd", "near", "near", "gone"))
    if isinstance(old, str) and old in files and how != "gone":
        content, how = mutate_array(files[old], chance)
        files, node[key] = {**files, "changed.npy": content}, "changed.npy"
    elif how == "gone":
        del node[key]
    elif how == "near" and isinstance(old, int | float | list):
        node[key] = how = chance.choice((old * 2, old[:-1] if isinstance(old, list) else old + 1))
    else:
        node[key] = how = chance.choice(ODD)
    return zipped({**files, "lesson.json": json.dumps(document)}), f"{path}: {how!s:.60}"


def opens_or_is_refused(content):
    """Says which. What opens is also drawn, moved a step on, and saved again."""
    try:
        lesson = lesson_file.decode(content, "odd.nnviz")
    except InputError as error:
        assert "odd.nnviz" in str(error) and "\n" not in str(error) and len(str(error)) < 1000
        return False
    for slide in lesson.slides:
        scene = open_scene(slide.state)
        paint(scene.frame(), (740, 480))
        for goal in (slide.state.position, scene.position + 1):
            list(
                zip(
                    range(5), scene.seek(goal if scene.pacing.endless else min(goal, scene.end)), strict=False
                )
            )
        paint(scene.frame(), (740, 480))
        lesson_file.encode(Lesson((replace(slide, state=scene.state()),)))
    return True


@pytest.mark.parametrize("panel", [*PANELS, "text"])
def test_a_mutated_slide_opens_and_draws_or_is_refused(panel, qapp):
    faults, outcomes = {}, []
    for slide in (slide for slide in slides() if slide.panel.id == panel):
        files, chance = members(lesson_file.encode(Lesson((slide,)))), random.Random(panel)
        assert opens_or_is_refused(zipped(files))
        for _ in range(MUTATIONS):
            content, change = mutated(files, chance)
            try:
                outcomes.append(opens_or_is_refused(content))
            except Exception as error:
                faults.setdefault(repr(error)[:60], change)
    assert not faults, "\n".join(f"{change} -> {error}" for error, change in faults.items())
    assert False in outcomes


@given(st.data())
@settings(max_examples=60)
def test_damaged_bytes_never_give_another_lesson(data):
    content = bytearray(whole := lesson_file.encode(Lesson((slide := slides()[0],))))
    start = data.draw(st.integers(0, len(content) - 1))
    content[start : start + data.draw(st.integers(0, 9))] = data.draw(st.binary(max_size=9))
    try:
        lesson = lesson_file.decode(bytes(content), "cut.nnviz")
    except InputError:
        assert content != whole
    else:
        assert lesson.slides[0].state.settings == slide.state.settings


@given(st.text(max_size=30), st.floats(0, 4), st.booleans())
@settings(max_examples=30)
def test_any_words_come_back_as_they_were(words, until, ask):
    slide = Slide(slides()[0].state, words, words, words, (words,), until, ask)
    lesson = Lesson((slide,), student=words, answers=(Answer(slide, words, 1, words),))
    back = lesson_file.decode(lesson_file.encode(lesson), "saved")
    for one in (back.slides[0], back.answers[0].slide):
        assert (one.title, one.caption, one.notes, *one.controls) == (words,) * 4
        assert (one.until, one.ask) == (until, ask)
    assert (back.student, back.answers[0].typed, back.answers[0].comment) == (words,) * 3


@pytest.mark.parametrize(
    ("panel", "text"), [("boundary", TABLE), ("embeddings", TEXT)], ids=["table", "text"]
)
def test_slides_share_their_data_in_the_file_and_after_it(panel, text):
    data = PANELS[panel].scene.parse(text)
    many = tuple(Slide(scene_of(panel, 0, data, seed=seed).state()) for seed in range(5))
    content = lesson_file.encode(Lesson(many))
    saved = json.loads(members(content)["lesson.json"])["slides"]
    assert len({slide["data"] for slide in saved}) == 1 and b"Student 7" not in b"".join(
        members(content).values()
    )
    assert len({id(slide.state.data) for slide in lesson_file.decode(content, "saved").slides}) == 1


def test_a_small_file_cannot_fill_the_memory():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("lesson.json", '{"format": 1}')
        archive.writestr("zeros.npy", b"")
        archive.getinfo("zeros.npy").file_size = 10**9
    nested = b'{"format": 1, "slides": [{"panel": "neuron", "settings": {"input": [%b[]]}}]}' % (
        b"[]," * 4_000_000
    )
    for content in (buffer.getvalue(), nested):
        tracemalloc.start()
        with pytest.raises(InputError, match="more than a lesson may hold"):
            lesson_file.decode(content, "bomb.nnviz")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 50_000_000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_written_lesson_opens_as_any_editor_saves_it(encoding):
    text = '{"format": 1,\r\n "slides": [{"panel": "neuron", "title": "Ação"}]}\r\n'
    assert lesson_file.decode(text.encode(encoding), "aula.json").shown.title == "Ação"


def test_questions_challenges_and_the_slide_of_each_answer_are_saved():
    state = scene_of("neuron").state()
    question = Question("Which?", (Choice("This", "Because.", right=True), Choice("That")))
    challenge = Challenge("Go far.", (Goal("Far", "position", least=3),), solution=Solution(position=3))
    slides = (Slide(state, challenge=challenge), Slide(state, why="That is why.", question=question))
    answers = (Answer(slides[1], "0", 2, kind="question", earlier=("1",), shown=True), Answer(Slide(state)))
    lesson = lesson_file.decode(lesson_file.encode(Lesson(slides, answers=answers)), "lesson")
    first, second = lesson.slides
    assert (first.challenge, second.question, second.why) == (challenge, question, "That is why.")
    answer, loose = lesson.answers
    assert (answer.kind, answer.earlier, answer.shown) == ("question", ("1",), True)
    assert answer.slide.key is second.key
    assert loose.slide.key not in (first.key, second.key)
