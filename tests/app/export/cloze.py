"""Reads a Moodle quiz of cloze questions, and marks answers, by the format's rules and none of our code."""

import base64
import html
import re
from typing import NamedTuple
from xml.etree import ElementTree

from bs4 import BeautifulSoup

GAP = re.compile(r"\{(\d*):(NUMERICAL|NM|MULTICHOICE|MC|SHORTANSWER|SA):(.*?)(?<!\\)\}", re.DOTALL)
# A # ends the answer, unless it is escaped or part of an entity.
ALTERNATIVE = re.compile(r"(=|%\d+%)?(.+?)(?:(?<![\\&])(?<!&amp;)#(.*))?", re.DOTALL)
NUMERIC = re.compile(r"(-?\d+\.?\d*(?:e[-+]?\d+)?):(\d+\.?\d*(?:e[-+]?\d+)?)")


def shown(markup):
    return BeautifulSoup(f"<div>{markup}</div>", "html.parser").get_text()


class Alternative(NamedTuple):
    share: float
    answer: float | str
    tolerance: float
    feedback: str


class Gap(list):
    @property
    def right(self):
        [right] = [one for one in self if one.share == 1]
        return right.answer

    def marked(self, typed):
        """The share and the feedback of the first alternative that matches."""
        for share, answer, tolerance, feedback in self:
            if typed == answer if isinstance(answer, str) else abs(typed - answer) <= tolerance + 1e-13:
                return share, feedback
        return 0, ""


class Question(NamedTuple):
    name: str
    markup: str  # with {#} for each gap
    gaps: list[Gap]
    solution: str
    picture: bytes


def alternative(kind, text):
    share, answer, feedback = ALTERNATIVE.fullmatch(text).groups()
    share = 1 if share == "=" else float((share or "0").strip("%")) / 100
    feedback = shown(html.unescape(feedback or ""))
    if kind == "NUMERICAL":
        return Alternative(share, *map(float, NUMERIC.fullmatch(answer).groups()), feedback)
    return Alternative(share, shown(html.unescape(answer)), 0, feedback)


def read_quiz(content):
    """The category, and its questions."""
    root = ElementTree.fromstring(content)
    category, *others = root
    assert (root.tag, category.get("type")) == ("quiz", "category")
    questions = []
    for question in others:
        assert question.get("type") == "cloze"
        text, file = question.findtext("questiontext/text"), question.find("questiontext/file")
        assert re.findall('@@PLUGINFILE@@/([^"]*)', text) == [file.get("name")]
        gaps = [Gap(alternative(kind, one) for one in all.split("~")) for _, kind, all in GAP.findall(text)]
        name, solution = question.findtext("name/text"), question.findtext("generalfeedback/text")
        questions.append(Question(name, GAP.sub("{#}", text), gaps, solution, base64.b64decode(file.text)))
    return category.findtext("category/text"), questions
