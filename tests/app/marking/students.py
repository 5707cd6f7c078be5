"""Files as students hand them in, for the lesson of `tests.app.homework.lessons`."""

import io
import zipfile
from dataclasses import replace

from nnviz.app.document import lesson_file
from nnviz.app.document.lesson import Answer
from nnviz.app.homework.submission import own_work
from nnviz.app.jobs.work import drained
from nnviz.app.marking.inbox import Source
from nnviz.app.marking.marks import Marker
from nnviz.core.scene import edit_scene, open_scene
from nnviz.core.settings import edited
from nnviz.core.study.questions import Judge
from tests.app.homework.lessons import saved


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data if isinstance(data, bytes) else lesson_file.encode(data))
    return content.getvalue()


def script_of(lesson, file):
    return drained(Marker(lesson).marking(saved(file), Source("a.nnviz")))


def with_challenge(file, *moves):
    """Its first challenge, after these moves: each a position to go to, or some changes."""
    slide = next(slide for slide in file.slides if slide.challenge)
    list((scene := open_scene(slide.state)).seek(slide.state.position))
    for move in moves:
        if isinstance(move, dict):
            scene = edit_scene(scene, edited(scene.settings, move), scene.data)
        else:
            list(scene.seek(move))
    answer = Answer(replace(slide, state=scene.state()), tries=1, kind="challenge")
    return replace(file, answers=(*file.answers, answer))


def with_slip(file, step, choice=0):
    """Its first exercise with one of that step's likeliest slips, from which the later steps follow."""
    parts, earlier, answers = own_work(file)[0].parts, [], []
    for index, (item, _answer) in enumerate(parts):
        judge, typed = Judge(open_scene(item.slide.state).frame()), []
        for result in judge.results:
            own = {one.result.id: (one.result.value, one.value) for one in earlier if not one.right}
            value = next(judge.by_hand.values_from(own, result), result.value)
            if index == step and not typed and (slips := judge.slips(result)):
                value = slips[choice % len(slips)].value
            typed.append(f"{value:.5f}")
            earlier.append(judge.verdict(result, typed[-1], earlier))
        answers.append(Answer(item.slide, "; ".join(typed), 1))
    others = [one for one in file.answers if one.slide.key is not parts[0].item.slide.key]
    return replace(file, answers=(*answers, *others))
