"""`embeddings`: word2vec trained on a whole text, and its present vectors explored."""

import time
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import partial
from itertools import islice
from typing import ClassVar

import numpy as np

from nnviz.core.mode import Mode, Pacing, Speed
from nnviz.core.runs.word_corpus import CorpusSnapshot, CorpusTrainer
from nnviz.core.scene import Scene, State, register_scenes
from nnviz.core.settings import Changes
from nnviz.formats.errors import InputError
from nnviz.formats.words.bundled import bundled_corpus
from nnviz.formats.words.text import TEXTS, pasted_corpus, require_trainable
from nnviz.formats.words.vector_tables import vector_csv
from nnviz.formats.words.vectors import vector_bytes
from nnviz.i18n import N_, _
from nnviz.model.projection import PrincipalPlane
from nnviz.model.word2vec.options import Options, options_for
from nnviz.model.words.embedding_space import Space
from nnviz.model.words.lexicon import Lexicon
from nnviz.panels.embeddings.scene.frame import EmbeddingsFrame, Training
from nnviz.panels.embeddings.scene.modes import FRAMES
from nnviz.panels.embeddings.scene.settings import NO_WORDS, EmbeddingsSettings
from nnviz.panels.embeddings.scene.source import SHEETS, VECTORS, Source, read_source
from nnviz.panels.embeddings.scene.words import CHECKED, Words

Origin = CorpusTrainer | Space  # what gives the vectors

_QUICK = 1_000_000  # numbers in a table that is made ready sooner than anyone would notice
_LONG_RUN = 5_000_000  # words in all epochs: such training is slow enough to watch as it is
_LEAST_REST = 0.15  # seconds between two looks at the vectors, in the middle of a long stretch of training
_REST_RATIO = 15  # and at least this many times as long as a look takes
_MOST_CELLS = 10_000_000  # of a CSV file
_PIECE = 10_000  # numbers exported between two pauses


@dataclass(frozen=True, eq=False)
class TrainedVectors:
    snapshot: CorpusSnapshot
    plane: PrincipalPlane | None = None  # so that the map reopens the same way up

    def __post_init__(self) -> None:
        if self.plane and not (np.isfinite(self.plane.axes).all() and np.isfinite(self.plane.points).all()):
            raise ValueError("the map's plane must be finite")


class EmbeddingsScene(Scene[EmbeddingsSettings, EmbeddingsFrame]):
    settings_type = EmbeddingsSettings
    modes: ClassVar = {name: Mode(frame) for name, frame in FRAMES.items()}
    data_type = Source
    run_type = TrainedVectors
    opens = (*TEXTS, *VECTORS, *SHEETS)
    read = staticmethod(read_source)
    exports: ClassVar[Mapping[str, str]] = {
        ".vec": N_("Vectors (word2vec text)"),
        ".bin": N_("Vectors (word2vec binary)"),
        ".csv": N_("Vectors (CSV)"),
    }

    def __init__(self, state: State) -> None:
        settings, run = state.settings, state.run
        assert isinstance(settings, EmbeddingsSettings)
        snapshot = run.snapshot if run else None
        self._start(settings, state.data, *_origin(settings, state.data, snapshot))
        self._snapshot: CorpusSnapshot | None = snapshot  # while it is current
        self._plane: PrincipalPlane | None = run.plane if run else None

    def _start(
        self, settings: EmbeddingsSettings, data: Source | None, origin: Origin, lexicon: Lexicon
    ) -> None:
        self._origin, self._lexicon = origin, lexicon
        self._trainer = origin if isinstance(origin, CorpusTrainer) else None
        self._preparing: Iterator[None] | None = _prepare(origin, lexicon)
        self._timings: deque[tuple[float, int]] = deque(maxlen=30)  # the clock, and the words done by then
        self._snapshot = self._plane = None
        self._stale, self._midway = True, False  # stale: the frame must look at the vectors again
        self._due = 0.0  # when it next may, midway through a stretch of training
        self._take(EmbeddingsFrame(settings, data, self._training()))

    def _take(self, frame: EmbeddingsFrame) -> None:
        self._frame = frame
        self.read = partial(read_source, most=frame.settings.max_words)

    @property
    def position(self) -> float:
        return self._trainer.position if self._trainer else 0

    @property
    def halted(self) -> bool:
        return bool(self._trainer and self._trainer.diverged)

    @property
    def pacing(self) -> Pacing:
        """A short text is held back, so that the class can watch it: to 12 seconds, or to 2."""
        end = self.end or 1
        words = end * self._trainer.epoch_words if self._trainer else 0
        normal = Speed(N_("normal"), 42, end / 45 if words < _LONG_RUN else end)
        return Pacing((Speed(N_("slow"), 40, end / 300), normal, Speed(N_("fast"), 0, end)), scrubs=False)

    def frame(self) -> EmbeddingsFrame:
        origin = self._origin
        dimensions = origin.vectors.shape[1] if isinstance(origin, Space) else origin.options.dimensions
        if self._preparing and len(self._lexicon.words) * max(dimensions, 50) <= _QUICK:
            list(self.seek(self.position))
        began = time.perf_counter()
        if self._stale and not self._preparing and not (self._midway and began < self._due):
            words = Words(self._lexicon, self._trainer.corpus if self._trainer else None)
            now = self.settings, self.data, self._training()
            before = self._plane, self._frame.tsne
            self._frame = frame = FRAMES[self.settings.mode](*now, self._space(), words, *before)
            self._plane, self._stale = frame.plane, False
            self._due = began + max(_LEAST_REST, _REST_RATIO * (time.perf_counter() - began))
        return self._frame

    def state(self) -> State:
        """Takes a snapshot only if training has moved the tables since the last one."""
        if self._trainer and self._snapshot is None and self._timings:
            self._snapshot, self._stale = self._trainer.snapshot(), True
        run = TrainedVectors(self._snapshot, self._plane) if self._snapshot else None
        return State(self.settings, self.position, self.data, run)

    def edit(self, settings: EmbeddingsSettings, data: Source | None) -> None:
        changed, trainer = settings.differences(self.settings), self._trainer
        origin, lexicon = _origin(settings, data, None)
        same = origin is self._origin or (
            trainer is not None
            and isinstance(origin, CorpusTrainer)
            and (origin.corpus, origin.options) == (trainer.corpus, trainer.options)
        )
        corpus = origin.corpus if isinstance(origin, CorpusTrainer) else None
        typed = [name for name in CHECKED if name in changed or data is not self.data]
        Words(self._lexicon if same else lexicon, corpus).check(typed, settings)
        if not same:
            self._start(settings, data, origin, lexicon)
            return
        if changed - {"zoom", "decimals"}:
            self._stale, self._due = True, 0.0
        if changed - {"query", "zoom", "decimals"}:
            self._plane = None
        self._take(self._frame.updated(settings, data, self._training()))

    def restart(self) -> None:
        self._start(self.settings, self.data, *_origin(self.settings, self.data, None))

    def seek(self, position: float) -> Iterator[None]:
        """An earlier epoch is reached by training again from the start, which gives the same vectors."""
        if position < int(self.position):
            self.restart()
        for _slice in self._preparing or ():
            yield
        self._preparing = None
        if (trainer := self._trainer) and trainer.position < position and not trainer.finished:
            self._time(trainer)
            for _slice in trainer.run(position):
                self._snapshot, self._stale, self._midway = None, True, True
                self._time(trainer)
                yield
        self._midway = False

    def _time(self, trainer: CorpusTrainer) -> None:
        now, timings = time.perf_counter(), self._timings
        if timings and now - timings[-1][0] > 0.5:  # it was paused
            timings.clear()
        if not timings or now - timings[-1][0] > 0.1:
            timings.append((now, trainer.words_done))

    def _training(self) -> Training | None:
        if (trainer := self._trainer) is None:
            return None
        timings, rate = self._timings, 0.0
        if len(timings) > 1:
            rate = (timings[-1][1] - timings[0][1]) / (timings[-1][0] - timings[0][0])
        sizes = len(trainer.corpus.tokens), trainer.epoch_words
        return Training(
            trainer.options, trainer.position, *sizes, trainer.history, trainer.diverged, rate, self._midway
        )

    def _space(self) -> Space:
        origin = self._origin
        return origin if isinstance(origin, Space) else Space(origin.words, origin.vectors, self._lexicon)

    @staticmethod
    def parse(text: str) -> Source:
        return Source(pasted_corpus(text))

    @staticmethod
    def opened(data: Source) -> Changes:
        text = "vectors" if data.published else "own"
        return {**NO_WORDS, "text": text, "zoom": None, "hide_commonest": None}

    def export(self, suffix: str) -> Iterator[bytes]:
        """From a snapshot, since training may go on between two pieces."""
        words = self._lexicon.words
        vectors = self._trainer.snapshot().inputs if self._trainer else self._space().vectors
        if suffix == ".csv" and vectors.size > _MOST_CELLS:
            raise InputError(_("These vectors are too many for a spreadsheet. Export them as .vec or .bin."))
        lines = (
            vector_csv(words, vectors) if suffix == ".csv" else vector_bytes(words, vectors, suffix == ".bin")
        )
        return iter(lambda: b"".join(islice(lines, 1 + _PIECE // vectors.shape[1])), b"")


def _origin(
    settings: EmbeddingsSettings, data: Source | None, snapshot: CorpusSnapshot | None
) -> tuple[Origin, Lexicon]:
    """It costs next to nothing until it is prepared. Raises `InputError`."""
    if settings.text == "vectors":
        space = (data or Source()).space(settings.max_words)
        return space, space.lexicon
    corpus = bundled_corpus(settings.text) if settings.text != "own" else data.corpus if data else None
    if corpus is None:
        raise InputError(_("No text of yours is open. Choose “Open texts or vectors…” first."))
    options = options_for(corpus, **{field.name: settings.value_of(field.name) for field in fields(Options)})
    require_trainable(corpus, options)
    trainer = CorpusTrainer(corpus, options, snapshot)
    return trainer, Lexicon(trainer.words)


def _prepare(origin: Origin, lexicon: Lexicon) -> Iterator[None]:
    yield from lexicon.prepare()
    yield from origin.prepare() if isinstance(origin, Space) else origin.run(0)


SCENE_TYPE = register_scenes(EmbeddingsScene)
