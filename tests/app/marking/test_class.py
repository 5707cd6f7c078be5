import csv
import io
import os
import zipfile
from dataclasses import replace
from functools import cache

import openpyxl
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QMimeData, QPointF, QSizeF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage, QPainter
from PySide6.QtWidgets import QFileDialog

from nnviz.app.document.lesson import Lesson
from nnviz.app.document.lesson_file import encode
from nnviz.app.document.presets import course_lesson
from nnviz.app.homework.assignment import assignment
from nnviz.app.jobs.work import drained
from nnviz.app.marking import in_window, inbox
from nnviz.app.marking.dialog import ResultsDialog
from nnviz.app.marking.feedback import feedback_names, writing_zip
from nnviz.app.marking.marks import Script
from nnviz.app.marking.picture import draw_class
from nnviz.app.marking.register import marking
from nnviz.app.marking.table import marks_xlsx
from nnviz.app.marking.tally import tallying
from nnviz.app.shell.example import ExampleWindow
from nnviz.cli import main
from nnviz.controls.dialogs import Reply
from nnviz.core.study.homework import Homework
from nnviz.drawing.theme import LIGHT
from tests.app.homework.lessons import handed_in, teachers
from tests.app.marking.students import with_slip, zipped
from tests.support import LEFT, NO_KEYS, layout_faults

NASTY = '=1+1,@SUM(A1);-2 <b>"x"</b>'


@cache
def lesson():
    """An exercise of 5 points, and a question of 1."""
    return Lesson(teachers().slides[:3], slide=0)


@cache
def student(name="Ana Lima", enrolment="007", answers=None):
    file = handed_in(lesson(), name, enrolment)
    return encode(replace(file, answers=file.answers[:answers]))


@cache
def moodle():
    slipped = with_slip(handed_in(lesson(), "João Conceição", "008"), 3)
    return zipped(
        {
            "Ana Lima_11_assignsubmission_file/homework.nnviz": student(),
            "João Conceição_12_assignsubmission_file_homework.nnviz": slipped,
            "Rui_13_assignsubmission_file_/x.nnviz": student(NASTY, "009", 1),
        }
    )


def marked(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return drained(marking(lesson(), [folder]))


def totals(register):
    return [(script.name, script.total) for script in register.scripts]


def causes(register):
    return {notice.file.rpartition("/")[2]: notice.cause for notice in register.notices()}


def test_a_file_is_found_however_it_was_packed_or_named(tmp_path):
    packed = {
        "A_1_assignsubmission_file/WORK.NNVIZ": student("A", "1", 1),
        "A_1_assignsubmission_onlinetext/onlinetext.html": b"<p>Here it is",
        "B_2_assignsubmission_file_work.nnviz.zip": student("B", "2", 1),
        "C_3_assignsubmission_file/w.zip": zipped({"Z_9_assignsubmission_file/w": student("C", "3", 1)}),
        "D_4_assignsubmission_onlinetext_onlinetext.html": b"<p>Sorry",
        "__MACOSX/A_1_assignsubmission_file/._WORK.NNVIZ": b"\0\5\26\7",
        "../../outside.nnviz": student("E", "5", 1),
    }
    register = marked(tmp_path / "in", {"all.ZIP": zipped(packed), ".DS_Store": b""})
    senders = [script.source.participant for script in register.scripts]
    assert totals(register) == [(name, 1) for name in "ABCE"]
    assert senders == [("A", "1"), ("B", "2"), ("C", "3"), None]
    assert list(causes(register)) == ["D_4_assignsubmission_onlinetext_onlinetext.html"]
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


@pytest.mark.parametrize("encoding", ["cp850", "utf-8"])
def test_a_zip_that_was_packed_again_keeps_its_accents(tmp_path, encoding):
    name = "João Conceição_12_assignsubmission_file/.work.nnviz".encode(encoding)
    content = zipped({"Q" * len(name): student("João", "1", 1)}).replace(b"Q" * len(name), name)
    [script] = marked(tmp_path, {"all.zip": content}).scripts
    assert (script.source.participant, script.notes) == (("João Conceição", "12"), ())


def test_each_faulty_file_is_listed_and_stops_nothing(tmp_path):
    other = handed_in(Lesson(teachers().slides[:2], slide=0))
    faulty = {
        "cut.nnviz": (student()[:200], "damaged"),
        "cut.zip": (moodle()[:200], "damaged"),
        "all.zip.crdownload": (moodle()[:200], "Download it again"),
        "empty.nnviz": (b"", "It is empty"),
        "work.rar": (b"Rar!\x1a\7\1\0", "Unpack it"),
        "rar.zip": (b"Rar!\x1a\7\1\0", "Unpack it"),
        "work.nnviz.lnk": (b"L\0\0\0", "shortcut"),
        "other.nnviz": (encode(other), "another assignment"),
        "blank.nnviz": (encode(assignment(lesson())), "no answers"),
        "lesson.nnviz": (encode(lesson()), "It is a lesson"),
        "numberless.nnviz": (student("Eva", ""), "no enrolment number"),
        "half.nnviz": (student("ana lima", "7", 2), "counts is whole.nnviz"),
        "nameless.nnviz": (student("", "10", 1), "no name"),
        "copy.nnviz": (student("Rui", "007", 1), "same enrolment number"),
        "whole.nnviz": (student(), "same enrolment number"),
    }
    register = marked(tmp_path, {name: content for name, (content, _cause) in faulty.items()})
    assert totals(register) == [("Ana Lima", 6), ("Rui", 1), ("", 1)]
    assert [name for name, (_content, cause) in faulty.items() if cause not in causes(register)[name]] == []


def test_a_limit_that_only_the_command_set_is_given_again_to_mark(tmp_path, capsys):
    (source := tmp_path / "lesson.nnviz").write_bytes(encode(lesson()))
    assert main(["export", str(source), "--assignment", "--tries", "4", "-o", str(tmp_path / "a.nnviz")]) == 0
    assert "nnviz mark --tries 4" in capsys.readouterr().err
    file = handed_in(replace(lesson(), homework=Homework(4)))
    fourth = replace(file.answers[0], earlier=("7", "8", "9"), tries=4)
    (work := tmp_path / "ana.nnviz").write_bytes(encode(replace(file, answers=(fourth,))))
    for options, total in (((), "0"), (("--tries", "4"), "1")):
        assert main(["mark", str(source), str(work), "-o", str(tmp_path / "m.csv"), *options]) == 0
        assert (tmp_path / "m.csv").read_text("utf-8").splitlines()[1].split(",")[2] == total


ANA, RUI, EVA = ("Ana Lima", "1", 1), ("Rui Lima", "2", 2), ("Eva Reis", "3", 3)


@pytest.mark.parametrize(
    ("folders", "senders", "listed"),
    [
        ({"Team A_7": (ANA, RUI), "Team B_8": (EVA,)}, ["7", "8", "7"], []),
        ({"Team A_7": (ANA, RUI), "Default group": (EVA,)}, ["7", None, "7"], []),
        (
            {
                "A-Rui Lima_1": (ANA, RUI),
                "A-Ana Lima_2": (ANA, RUI),
                "B-Ivo Sá_3": (EVA,),
                "B-Eva Reis_4": (EVA,),
            },
            ["2", "4", "1"],
            ["B-Ivo Sá"],
        ),
    ],
)
def test_each_member_of_a_group_has_one_row(tmp_path, folders, senders, listed):
    files = {
        f"{name}_assignsubmission_file/{one[1]}.nnviz": student(*one)
        for name in folders
        for one in folders[name]
    }
    register = marked(tmp_path, {"all.zip": zipped(files)})
    assert totals(register) == [("Ana Lima", 1), ("Eva Reis", 3), ("Rui Lima", 2)]
    assert [one.source.participant and one.source.participant.number for one in register.scripts] == senders
    assert [notice.file.partition("_")[0] for notice in register.notices()] == listed
    assert "group submissions" in register.summary()


def test_a_classmates_file_is_listed_and_not_taken_for_a_groups(tmp_path):
    folders = {"Ivo Sá_1": ANA, "Ana Lima_2": ANA, "Rui Lima_3": RUI, "Lia Paz_4": EVA}
    files = {f"{name}_assignsubmission_file/{name[:3]}.nnviz": student(*one) for name, one in folders.items()}
    register = marked(tmp_path, files)
    assert len(register.scripts) == 3 and not register.of_groups
    assert list(causes(register)) == ["Ivo.nnviz", "Lia.nnviz"]
    assert "counts is Ana Lima_2" in causes(register)["Ivo.nnviz"]
    assert "but Lia Paz handed it in" in causes(register)["Lia.nnviz"]


def test_the_course_is_marked_in_whichever_language_it_was_set(tmp_path):
    for language in ("en", "pt_BR"):
        file = handed_in(course_lesson("1", language), language, language)
        (tmp_path / f"{language}.nnviz").write_bytes(encode(file))
    register = drained(marking(Lesson(course_lesson("1").slides), [tmp_path]))  # as the window has it
    (_english, one), (_portuguese, other) = totals(register)
    assert one == other > 0


def test_of_equally_full_files_the_newest_counts(tmp_path):
    for name, time in (("a.nnviz", 2e9), ("a (1).nnviz", 1e9)):
        (tmp_path / name).write_bytes(student(answers=1))
        os.utime(tmp_path / name, (time, time))
    assert list(causes(marked(tmp_path, {}))) == ["a (1).nnviz"]
    both = zipped({"a (1).nnviz": student(answers=1), "a.nnviz": student(answers=1)})
    assert list(causes(marked(tmp_path / "zip", {"all.zip": both}))) == ["a.nnviz"]


def test_a_zip_past_a_limit_is_listed_beside_the_sound_files(tmp_path, monkeypatch):
    monkeypatch.setattr(inbox, "FREE_MEGABYTES", 1)
    monkeypatch.setattr(inbox, "MOST_FILES", 6)
    packed = {
        "bomb.nnviz": bytes(2_000_000),
        "halves.zip": zipped({"first.nnviz": bytes(700_000), "second.nnviz": bytes(700_000)}),
        "deep.zip": zipped({"b.zip": zipped({"deepest.zip": zipped({"a.nnviz": student()})})}),
        "many.zip": zipped({f"{k}.nnviz": b"" for k in range(7)}),
        "odd.zip": zipped({"odd.nnviz": student()}, zipfile.ZIP_BZIP2),
        "sound.nnviz": student(answers=1),
    }
    said = causes(register := marked(tmp_path, {"all.zip": zipped(packed)}))
    assert totals(register) == [("Ana Lima", 1)]
    assert "far more" in said["bomb.nnviz"] and "far more" in said["second.nnviz"]
    assert (
        "within 3" in said["deepest.zip"] and "6 files" in said["many.zip"] and "unusual" in said["odd.nnviz"]
    )


@settings(max_examples=20)
@given(st.data())
def test_no_damage_stops_the_marking_or_raises_a_mark(tmp_path_factory, data):
    document = bytearray(zipfile.ZipFile(io.BytesIO(student("Rui", "9", 1))).read("lesson.json"))
    inner = data.draw(st.booleans())
    victim = document if inner else bytearray(zipped({"rui.nnviz": zipped({"lesson.json": bytes(document)})}))
    victim[data.draw(st.integers(0, len(victim) - 1))] = data.draw(st.sampled_from(b'019-e"{\0\xff'))
    files = {"ana.nnviz": student(answers=1), "rui.nnviz" if inner else "rui.zip": bytes(victim)}
    register = marked(tmp_path_factory.mktemp("class"), files)
    assert ("Ana Lima", 1) in totals(register) and max(total for _name, total in totals(register)) == 1
    assert len(register.scripts) + len(register.refused) == 2


def test_feedback_files_have_safe_and_distinct_names():
    people = ["a", "A", "a", "../a", "a_1_b_c", "", 'C:\\<*?"|', "𝒜" * 200, "𝒜" * 199]
    names = feedback_names([Script(inbox.Source(""), name, name, ()) for name in people])
    assert len({name.casefold() for name in names}) == len(people)
    assert all(set(name).isdisjoint('\\/:*?"<>|_') and len(name.encode()) < 255 for name in names)


@pytest.mark.parametrize(("language", "separator", "share"), [("en", ",", "83.33"), ("pt_BR", ";", "83,33")])
def test_the_table_is_as_that_languages_excel_reads_it(tmp_path, language, separator, share):
    (tmp_path / "class.zip").write_bytes(moodle())
    (source := tmp_path / "lesson.nnviz").write_bytes(encode(lesson()))
    assert main(["mark", str(source), str(tmp_path), "-o", str(tmp_path / "m.csv"), "--lang", language]) == 0
    text = (tmp_path / "m.csv").read_text("utf-8-sig")
    _headings, _rui, ana, joao = csv.reader(io.StringIO(text), delimiter=separator)
    assert (ana[:3], joao[:6]) == (["007", "Ana Lima", "6"], ["008", "João Conceição", "5", share, "4", "1"])
    for either in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=either) for cell in row]
        assert not any(cell.lstrip('" ').startswith(("=", "@", "-", "+")) for cell in cells)


def test_bad_options_write_nothing(tmp_path, capsys):
    (source := tmp_path / "lesson.nnviz").write_bytes(encode(lesson()))
    (archive := tmp_path / "class.zip").write_bytes(moodle())
    (alias := tmp_path / "alias.zip").hardlink_to(archive)  # as Class.zip is on a Mac
    for rest in (
        [archive, "--feedback", archive],
        [archive, "--feedback", alias],
        [tmp_path / "none"],
        [source],
        [archive, "--picture=a.gif"],
    ):
        assert main(["mark", str(source), *map(str, rest), "-o", str(tmp_path / "m.csv"), "--lang=en"]) == 2
    assert archive.read_bytes() == moodle() and not (tmp_path / "m.csv").exists()


def test_the_workbook_the_feedback_and_the_picture(qapp, tmp_path):
    register = marked(tmp_path, {"class.zip": moodle()})
    sheet = openpyxl.load_workbook(io.BytesIO(drained(marks_xlsx(register)))).worksheets[0]
    assert [(cell.value, cell.data_type) for cell in sheet[2][:3]] == [("009", "s"), (NASTY, "s"), (1, "n")]

    stopped = writing_zip(tmp_path / "out.zip", register)
    next(stopped)
    stopped.close()
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]
    drained(writing_zip(tmp_path / "out.zip", register))
    archive = zipfile.ZipFile(tmp_path / "out.zip")
    by_number = {name.split("_", 4)[1]: name for name in archive.namelist()}  # as Moodle reads them
    assert by_number["12"] == "João Conceição_12_assignsubmission_file_Feedback - João Conceição - 008.pdf"
    pages = pypdfium2.PdfDocument(archive.read(by_number["12"]))
    text = " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).split())
    for words in (
        "5 / 6",
        "Forgotten bias",
        "given an earlier slip",
        register.scripts[2].tasks[0].marks[3].lines[0].working,
    ):
        assert words in text
    assert "SECRET note" not in text

    tally = drained(tallying(register))
    worst = tally.rows[0]
    assert (worst.position, worst.errors) == (4, [("Forgotten bias", 1)])
    assert worst.fates == {"first": 1, "wrong": 1, "blank": 1}
    with QPainter(_image := QImage(1080, 660, QImage.Format.Format_RGB32)) as painter:
        canvas = draw_class(painter, QSizeF(1080, 660), LIGHT, tally, 0)
    assert not layout_faults(canvas, (1080, 660))
    assert not any(name in label.text for label in canvas.labels for name in ("Ana", "João", "SUM", "007"))


def test_a_dropped_zip_is_marked_and_a_row_opens_its_step(open_window, qtbot, tmp_path, monkeypatch):
    (source := tmp_path / "lesson.nnviz").write_bytes(encode(lesson()))
    (archive := tmp_path / "class.zip").write_bytes(moodle())
    window, shown = open_window(str(source), (1024, 700)), []
    monkeypatch.setattr(ResultsDialog, "run", lambda dialog: (shown.append(dialog), dialog.show()))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "marks.csv"), ""))
    (one := tmp_path / "ana.nnviz").write_bytes(student())
    replies = [Reply.Open, Reply.Cancel]
    monkeypatch.setattr(in_window, "ask", lambda *_: replies.pop(0))
    assert [window.exports.marks([path]) for path in (source, one, one)] == [False, False, True]
    (dragged := QMimeData()).setUrls([QUrl.fromLocalFile(archive)])
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dragged, LEFT, NO_KEYS))
    qtbot.waitUntil(lambda: bool(shown), timeout=60_000)
    (dialog,) = shown
    dialog.buttons.buttons()[-3].menu().actions()[0].trigger()
    assert "007,Ana Lima,6" in (tmp_path / "marks.csv").read_text("utf-8-sig")
    qtbot.keyClick(dialog.picture.rows[0], Qt.Key.Key_Return)
    example = dialog.findChild(ExampleWindow)
    assert (example.store.panel, example.store.destination, example.store.heading.ask) == ("neuron", 4, True)
    assert example.store.scene.settings == lesson().slides[1].state.settings and not window.store.unsaved
    example.close()
    next(row for row in dialog.picture.rows if "Question" in row.accessibleName()).click()
    example = dialog.findChildren(ExampleWindow)[-1]
    assert example.page.tasks.isVisible() and example.store.heading.question == lesson().slides[2].question
    example.close()
    dialog.close()
