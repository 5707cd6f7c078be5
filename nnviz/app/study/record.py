"""What a student has done in one lesson of the course, as a folder of small files.

Each answer is a file of its own, written whole or not at all. So two windows seldom write the same file, and
a damaged one costs one answer. A file's name begins with the fingerprint of its slide, and so a later version
of the course takes up only the work on slides that still ask the same.
"""

import hashlib
import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import msgspec

from nnviz import i18n
from nnviz.app.document import lesson_file
from nnviz.app.document.judging import Verdict, item_of, judge
from nnviz.app.document.lesson import LONGEST_TEXT, MOST_SLIDES, Answer, Lesson, Slide
from nnviz.app.document.presets import course
from nnviz.app.document.recovery import data_folder
from nnviz.app.jobs.saving import write_file
from nnviz.core.frame import MOST_STEPS
from nnviz.formats.errors import InputError
from nnviz.formats.files import Stamp, stamp_of

_ANSWER, _RIGHT = ".nnviz", ".right"  # the second marks an answer for the cards, which judge nothing
_NO_SLIDE = "free"  # in place of a fingerprint, for a comment or for work in a panel


class Place(msgspec.Struct, frozen=True):
    """Where the student stopped."""

    slide: str = ""  # its fingerprint
    position: Annotated[float, msgspec.Meta(ge=0, le=MOST_STEPS)] | None = None
    at_summary: bool = False
    student: Annotated[str, msgspec.Meta(max_length=LONGEST_TEXT)] = ""
    index: Annotated[int, msgspec.Meta(ge=0)] | None = None  # its slide's, in the lesson


class Record:
    """Reading never fails: what cannot be read is not there. Writing raises `InputError` or `OSError`."""

    def __init__(self, number: str) -> None:
        editions = tuple(course(language)[int(number) - 1] for language in i18n.LANGUAGES)
        self.fingerprints = _fingerprints(editions)
        self._folder = data_folder() / "progress" / editions[0].stem.partition("-")[2]
        self._known: dict[str, tuple[Answer | None, Stamp | None]] = {}  # each file, as it was last seen

    def place(self) -> Place:
        """It follows a slide that has moved. If the slide has changed or gone, it is the one there now."""
        try:
            place = msgspec.json.decode((self._folder / "place.json").read_bytes(), type=Place)
        except (OSError, ValueError, msgspec.DecodeError):
            return Place()
        if place.slide in self.fingerprints:
            return msgspec.structs.replace(place, index=self.fingerprints.index(place.slide))
        index = place.index and min(place.index, len(self.fingerprints) - 1)
        return msgspec.structs.replace(place, index=index, position=None)

    def finished(self) -> bool:
        return stamp_of(self._folder / "finished") is not None

    def count_right(self) -> int:
        return len(self._files(_RIGHT))

    def keep_place(self, place: Place) -> None:
        self._write("place.json", msgspec.json.encode(place))
        if place.at_summary:
            (self._folder / "finished").touch()

    def erase(self) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self._folder)
        self._known.clear()

    def exchange(self, slides: Sequence[Slide], answers: Sequence[Answer]) -> tuple[Answer, ...]:
        """Writes those of `answers` that are new. Returns them with what other windows have written."""
        held = {self._name(answer, slides): answer for answer in answers}
        unwritten = {name for name, answer in held.items() if answer is not self._last(name)}
        for name, (answer, _stamp) in list(self._known.items()):
            if answer and name not in held and not (answer.tries or answer.shown):  # a comment taken back
                (self._folder / name).unlink(missing_ok=True)
                del self._known[name]
        for name, theirs in self._news(slides).items():
            if name not in unwritten or _worth(theirs, slides) >= _worth(held[name], slides):
                held[name] = theirs
                unwritten.discard(name)
        for name in unwritten:
            self._write(name, lesson_file.encode(Lesson(answers=(held[name],))))
            self._known[name] = held[name], stamp_of(self._folder / name)
            if _is_earned(held[name], slides):
                (self._folder / name).with_suffix(_RIGHT).touch()
        return tuple(held.values())[:MOST_SLIDES]

    def _last(self, name: str) -> Answer | None:
        return self._known[name][0] if name in self._known else None

    def _news(self, slides: Sequence[Slide]) -> dict[str, Answer]:
        """The answers in files that this window has not seen, the oldest first."""
        keys = {fingerprint: slide.key for fingerprint, slide in zip(self.fingerprints, slides, strict=False)}
        stamps, news = {path: stamp_of(path) for path in self._files(_ANSWER)}, {}
        for path in sorted(stamps, key=lambda path: stamps[path] or (0, 0)):
            if path.name in self._known and self._known[path.name][1] == stamps[path]:
                continue
            answer = None
            with suppress(InputError, IndexError):
                read = lesson_file.read_lesson(path).answers[0]
                key = keys.get(path.name.partition("-")[0], read.slide.key)
                answer = replace(read, slide=replace(read.slide, key=key))
                news[path.name] = answer
            self._known[path.name] = answer, stamps[path]
        return news

    def _files(self, suffix: str) -> list[Path]:
        """Those of the slides that the lesson has now."""
        try:
            paths = [path for path in self._folder.iterdir() if path.suffix == suffix]
        except OSError:
            return []
        return [path for path in paths if path.name.partition("-")[0] in (*self.fingerprints, _NO_SLIDE)]

    def _name(self, answer: Answer, slides: Sequence[Slide]) -> str:
        """The same for every try at one thing."""
        twins = zip(self.fingerprints, slides, strict=False)
        owner = next(
            (fingerprint for fingerprint, slide in twins if slide.key is answer.slide.key), _NO_SLIDE
        )
        if answer.kind != "step":
            return f"{owner}-{answer.kind}{_ANSWER}"
        state, comment = answer.slide.state, "" if answer.tries or answer.shown else answer.comment
        return f"{owner}-{_digest([state.settings, int(state.position), comment])}{_ANSWER}"

    def _write(self, name: str, content: bytes) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_file(self._folder / name, content)


def _is_earned(answer: Answer, slides: Sequence[Slide]) -> bool:
    return not answer.shown and judge(item_of(answer, slides), answer) is Verdict.RIGHT


def _worth(answer: Answer, slides: Sequence[Slide]) -> tuple[bool, int]:
    """Which to keep, when two windows have answered the same thing."""
    earned = _is_earned(answer, slides)
    return earned, 0 if earned else answer.tries + answer.shown


def _digest(value: object) -> str:
    content = msgspec.json.encode(value, enc_hook=lambda number: number.item(), order="deterministic")
    return hashlib.sha256(content).hexdigest()[:16]


@cache
def _fingerprints(editions: tuple[Path, ...]) -> list[str]:
    """One for each slide, the same in every language. Reading the lessons would import their panels."""
    documents = [msgspec.json.decode(path.read_bytes())["slides"] for path in editions]
    seen, found = Counter[str](), []
    for twins in zip(*documents, strict=False):
        digest = _digest(list(map(_substance, twins)))
        found.append(f"{digest}{seen[digest]}")
        seen[digest] += 1
    return found


def _substance(slide: dict[str, Any]) -> object:
    """What an answer depends on, so that better words lose nobody's work.

    A text slide is known by its question or, without one, by its title.
    """
    question, challenge = slide.get("question", {}), slide.get("challenge", {})
    settings = slide.get("settings")
    if settings and slide["panel"] == "text":
        settings = None if question else settings.get("title")
    return [
        slide["panel"],
        settings,
        question.get("text"),
        [choice["text"] for choice in question.get("choices", ())],
        [{**goal, "text": ""} for goal in challenge.get("goals", ())],
    ]
