"""A worksheet as Moodle XML: a category, with a cloze question for each variant."""

import base64
import io
from collections import Counter
from collections.abc import Iterator
from xml.sax.saxutils import escape

from PIL import Image
from PySide6.QtCore import QSize

from nnviz.app.export import figures
from nnviz.app.export.notation import Writer, literal, prose, words
from nnviz.app.export.svg import XML_PICTURES
from nnviz.app.export.variants import EXACT_PLACES, Blank, Item, Variant, Worksheet
from nnviz.app.jobs.work import Job, Work
from nnviz.core.formula import Naming, Num
from nnviz.core.study.questions import Judge
from nnviz.core.study.spread import Spread, rounded_outwards
from nnviz.core.study.typed import THREE_DECIMALS
from nnviz.drawing.theme import LIGHT
from nnviz.i18n import _

_PICTURE, _COLOURS = (1000, 612), 48  # a picture then takes 10 to 50 kB, which keeps a quiz easy to upload
_MOST_SLIPS, _MOST_ALIKE = 6, 2  # that get feedback in one gap, and of one kind
_LONGEST_NAME = 200  # Moodle's limit is 255
_LOOKALIKES = str.maketrans("<>{}", "‹›❴❵")  # a name can hold no entities, and loses its tags


def quiz_xml(worksheet: Worksheet) -> Job:
    name = " ".join(worksheet.title.split()).translate(_LOOKALIKES)[:_LONGEST_NAME]
    category = "$course$/top/" + (name.strip("/ ").replace("/", "//") or "nnviz")
    questions = [f'<question type="category"><category><text>{escape(category)}</text></category></question>']
    exercises = worksheet.exercises
    for index, exercise in enumerate(exercises):
        made = exercise.variant
        text = yield from _question_text(worksheet, made, index / len(exercises))
        number = f"{exercise.number:0{len(str(len(exercises)))}}"  # so that they sort by it
        heading = f"{name} · " + _("Exercise {number}").format(number=number)
        questions.append(
            f'<question type="cloze">\n<name><text>{escape(heading)}</text></name>\n'
            f'<questiontext format="html"><text><![CDATA[{text}]]></text>\n'
            f'<file name="picture.png" path="/" encoding="base64">{_picture(made)}</file></questiontext>\n'
            f'<generalfeedback format="html"><text><![CDATA[{_solution(made)}]]></text></generalfeedback>\n'
            "</question>"
        )
    lines = '<?xml version="1.0" encoding="UTF-8"?>', "<quiz>", *questions, "</quiz>\n"
    return "\n".join(lines).translate(XML_PICTURES).encode(errors="replace")


def _picture(made: Variant) -> str:
    painting = figures.painting_of(made.frame, LIGHT)
    painting.worksheet = made.hidden()
    painted = figures.painted(painting, made.frame, QSize(*_PICTURE))
    picture = Image.frombytes("RGB", _PICTURE, bytes(painted.constBits()), "raw", "BGRX")
    picture.quantize(_COLOURS, Image.Quantize.FASTOCTREE).save(file := io.BytesIO(), "PNG", optimize=True)
    return base64.b64encode(file.getvalue()).decode()


def _question_text(worksheet: Worksheet, made: Variant, progress: float) -> Work[str]:
    writer, alt = Writer(made.decimals), literal(_("The exercise’s picture"))
    lines = [
        f"<h4>{words(worksheet.title)}</h4>",
        *prose(worksheet.caption),
        f'<p><img src="@@PLUGINFILE@@/picture.png" alt="{alt}" style="max-width:100%"></p>',
    ]
    if given := made.given():
        values = (f"{writer.write(n)}&nbsp;=&nbsp;{n.text(made.decimals)}" for n in given)
        lines.append(f"<p><b>{_('Given')}</b><br>{'&emsp; '.join(values)}</p>")
    if made.results():
        how = _("Work out each value, to three decimals or more."), _("Type it with a point, as in 0.125.")
        lines.append(f"<p><b>{how[0]}</b> {how[1]}</p>")
    spread = Spread()
    for part in made.parts():
        judge, rows = Judge(part.frame), [literal(part.title)]
        for item in part.items:
            gaps = []
            for blank in item.blanks:
                yield progress
                gaps.append(_gap(blank, judge, spread))
            rows += _rows(item, gaps, writer, worksheet.formulas)
        lines.append(f"<p>{'<br>'.join(rows)}</p>")
    return "\n".join(lines)


def _rows(item: Item, gaps: list[str], writer: Writer, formulas: bool) -> Iterator[str]:
    whole = len(item.blanks) > 1
    if formulas and whole:
        yield writer.stated(item.equation)
    for blank, gap in zip(item.blanks, gaps, strict=True):
        asked = writer.stated(item.equation) if formulas and not whole else writer.write(blank.label)
        yield f"<b>{blank.number}.</b> {asked} = {gap}"


def _solution(made: Variant) -> str:
    writer, lines = Writer(made.decimals), []
    for part in made.parts():
        rows = [literal(part.title)]
        for equation, blanks in (item for item in part.items if item.blanks):
            numbers = "–".join(map(str, sorted({blanks[0].number, blanks[-1].number})))
            if isinstance(equation, Naming):
                rows.append(f"<b>{numbers}.</b> {writer.stated(equation)} = <b>{words(equation.word)}</b>")
            else:
                rows.append(f"<b>{numbers}.</b> {writer.worked(equation)}")
        lines.append(f"<p>{'<br>'.join([*rows, words(part.note)] if part.note else rows)}</p>")
    return "\n".join(lines)


def _gap(blank: Blank, judge: Judge, spread: Spread) -> str:
    if isinstance(answer := blank.answer, Num):
        return f"{{1:NUMERICAL:{'~'.join(_alternatives(answer, judge, spread))}}}"
    choices = (("=" if word == answer.word else "%0%") + _in_gap(word) for word in answer.choices)
    return f"{{1:MULTICHOICE:{'~'.join(choices)}}}"


def _in_gap(text: str) -> str:
    """The importer decodes a gap's entities once, and takes what is left for HTML."""
    return literal(text).replace("&", "&amp;")


def _alternatives(result: Num, judge: Judge, spread: Spread) -> list[str]:
    """Moodle goes by the first that matches. So a slip within the tolerance, as a tiny value's wrong sign
    is, stands before the right answer, and keeps clear of all that rounding gives."""
    unit, fair = judge.unit(result), spread.of(result, judge.by_hand)
    right, tolerance = _window(result.value, *fair, unit)
    least, most = rounded_outwards(fair)
    before, after, kinds = list[str](), list[str](), Counter[str]()
    for slip in judge.slips(result, (least, most)):
        wrong, width = _window(slip.value, slip.least, slip.most, unit)
        kinds[slip.kind] += 1
        if abs(wrong - right) <= tolerance:
            if (room := max(least - wrong, wrong - most)) > 10**-EXACT_PLACES:
                before.append(_refused(wrong, room / 2, slip.sentence))
        elif kinds[slip.kind] <= _MOST_ALIKE:
            after.append(_refused(wrong, width, slip.sentence))
    return [*before, f"={_typed(right)}:{_typed(tolerance)}", *after[:_MOST_SLIPS]]


def _refused(value: float, tolerance: float, feedback: str) -> str:
    return f"%0%{_typed(value)}:{tolerance:.3g}#{_in_gap(feedback)}"


def _window(value: float, least: float, most: float, unit: float) -> tuple[float, float]:
    """A short form of the value, and how far from it `least` and `most` lie, once rounded to be typed."""
    short = round(value, 5) if abs(value) >= 0.01 else float(f"{round(value, EXACT_PLACES):.3g}")
    ends = [least - THREE_DECIMALS / 2, most + THREE_DECIMALS / 2, *rounded_outwards((least, most))]
    ends += [round(end / unit) * unit for end in (least, most)]
    return short, round(max(abs(end - short) for end in ends) + 1e-5, 5)


def _typed(value: float) -> str:
    """With a point in every language, since an English Moodle reads 0,670 as 670."""
    return f"{value:z.15g}"
