"""The network as it stands: what it makes of the pad, and how it does on the test images."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id, Num, math
from nnviz.core.runs.divergence import Suspect, long_steps, strong_penalty
from nnviz.core.runs.network import NetworkRun
from nnviz.core.runs.scene import Progress
from nnviz.core.settings import Changes
from nnviz.core.supervised import learning
from nnviz.core.supervised.confusion import Confusion
from nnviz.core.tsne_map import TsneMap
from nnviz.formats.images import MNIST_CREDIT, Ink
from nnviz.i18n import _, ngettext
from nnviz.model.arrays import Array
from nnviz.model.data import images
from nnviz.model.metrics import accuracy
from nnviz.model.training import inference_scale
from nnviz.panels.digits.scene.problem import Exam, Opened, exam_of, problem_of
from nnviz.panels.digits.scene.reading import Evidence, Reading
from nnviz.panels.digits.scene.settings import OWN_CLASSES, PAD, DigitsSettings, Drawing, class_names

MAPPED = 500  # images
PAD_PEN = 0.06  # the width of a line on the pad, as a share of its side


class DigitsFrame(learning.LearningFrame[DigitsSettings]):
    def __init__(
        self, settings: DigitsSettings, position: float, data: Opened | None, progress: Progress[NetworkRun]
    ) -> None:
        super().__init__(settings, position, data, progress)
        self.run = run = self.runs[0]
        self.problem = problem = problem_of(settings, data)
        scale = inference_scale(run.architecture, run.recipe)
        state = run.snapshot().state
        self.exam = exam_of(state, run.architecture, scale, problem, settings.silenced, settings.shift)
        count = len(problem.judged)
        self.sample = settings.sample % count if settings.sample is not None and count else None
        self.ink = data.picture if data and settings.picture and self.sample is None else None
        shown = settings.strokes if self.sample is None and not self.ink else ()
        self.strokes = [np.array(stroke) / PAD for stroke in shown]
        self.blank = self.sample is None and not (self.ink or self.strokes)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """As they are shown."""
        usual = self.settings.dataset == "blank" and self.settings.classes == OWN_CLASSES
        return class_names(_(OWN_CLASSES)) if usual else self.problem.classes

    @cached_property
    def prepared(self) -> images.Prepared | None:
        """The steps from the drawing to the input. A test image has been through them already."""
        side, box = self.problem.side, self.problem.box
        if self.ink:
            return _prepared(self.ink, side, box)
        return images.from_strokes(self.strokes, side, box) if self.strokes else None

    @cached_property
    def pad(self) -> Array:
        """All of the pad, at the input's size."""
        side = self.problem.side
        if self.sample is not None:
            return np.asarray(self.problem.pixels[self.problem.judged[self.sample]] / 255)
        if self.ink:
            return images.resized(self.ink.pixels / 255, side)
        return images.drawn([stroke * side for stroke in self.strokes], side, PAD_PEN * side)

    @cached_property
    def original(self) -> Reading:
        """Of the image before any step along the gradient."""
        image = self.prepared.image if self.settings.centre and self.prepared else self.pad
        return self._read(images.shifted(image, self.settings.shift).ravel())

    @cached_property
    def evidence(self) -> Evidence:
        target = self.settings.target
        return Evidence(self.original, target if target is not None and target < len(self.classes) else None)

    @cached_property
    def reading(self) -> Reading:
        return self._read(self.evidence.moved(self.settings.push)) if self.settings.push else self.original

    def _read(self, x: Array) -> Reading:
        return Reading(self.exam.network, x, self.settings.silenced, self.classes)

    @cached_property
    def neuron(self) -> tuple[int, int]:
        """The one that is taken apart."""
        chosen = self.settings.neuron
        if chosen and self.reading.has_neuron(*chosen):
            return chosen
        return 0, int(self.reading.a[1].values.argmax())

    def toggled(self, layer: int, j: int) -> Changes:
        """Silences a neuron, or lets it speak again."""
        return {"silenced": sorted(set(self.settings.silenced) ^ {(layer, j)}), "neuron": (layer, j)}

    def labelled(self, label: int) -> Changes:
        """Adds the drawing to the images, and clears the pad."""
        assert self.prepared
        pixels = np.rint(255 * self.prepared.image).astype(np.uint8).tobytes()
        added = Drawing(self.problem.classes[label], pixels)
        return {"drawings": (*self.settings.drawings, added), "strokes": ()}

    def without(self, row: int) -> Changes:
        """Removes one of the class's drawings."""
        place, drawings = self.problem.added[row - self.problem.given], self.settings.drawings
        return {"drawings": drawings[:place] + drawings[place + 1 :], "sample": None}

    def batch(self, count: int) -> tuple[Array, Array]:
        """The first training images, as they are and as this epoch varies images: (count, side²) each."""
        x, recipe = self.problem.inputs(self.problem.train[:count]), self.run.recipe
        return x, recipe.augment(x, recipe.seed, self.step, 0) if recipe.augment and len(x) else x

    @cached_property
    def _counts(self) -> Array:
        """The run's own measurement serves, unless the images are shifted or a neuron is silenced."""
        measured = learning.confusion(self.run, "test" if len(self.problem.test) else "train")
        fresh = self.settings.shift or self.settings.silenced or self.settings.view == "mistakes"
        return self.exam.counts if fresh or measured is None else measured

    @property
    def accuracy(self) -> Num | None:
        """On the judged images."""
        return Num(accuracy(self._counts), "", Id("judged")) if len(self.problem.judged) else None

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion(self._counts, self.classes)

    @property
    def cell(self) -> tuple[int, int] | None:
        cell = self.settings.cell
        return cell if cell and max(cell) < len(self.classes) else None

    def gallery(self) -> Array:
        """The judged images in the opened cell, or else all the mistakes. The worst come first."""
        order = self.exam.worst_first
        labels, answers = self.exam.labels[order], self.exam.answers[order]
        chosen = (labels == self.cell[0]) & (answers == self.cell[1]) if self.cell else labels != answers
        return np.asarray(order[chosen])

    @property
    def layer(self) -> int:
        """On the map."""
        return min(self.settings.layer, self.run.architecture.depth)

    @cached_property
    def tsne(self) -> TsneMap | None:
        if self.settings.view != "map" or not len(self.problem.judged):
            return None
        return _mapped(self.exam, self.layer, self.settings.perplexity)

    def complete(self) -> Iterator[int | None]:
        yield from self.tsne.unfold() if self.tsne else ()

    def facts(self) -> str:
        problem, sizes = self.problem, self.run.architecture.sizes
        counts = _("{train} images to train, {test} to test")
        facts = [
            "-".join(map(str, sizes)),
            counts.format(train=i18n.integer(len(problem.train)), test=i18n.integer(len(problem.test))),
        ]
        if self.settings.dataset == "mnist":
            facts.append(_(MNIST_CREDIT))
        return " · ".join(facts)

    def tampering(self) -> str:
        """What the accuracy is measured under."""
        silenced, shift = len(self.settings.silenced), self.settings.shift
        facts = [_("shifted by {pixels}").format(pixels=i18n.integer(shift))] if shift else []
        if silenced:
            facts.append(
                ngettext("{count} silenced neuron", "{count} silenced neurons", silenced).format(
                    count=silenced
                )
            )
        return ", ".join(facts)

    def suspects(self) -> list[Suspect]:
        settings = self.settings
        found = learning.changed_midway(self.edits) + strong_penalty(settings.l2, settings.learning_rate)
        found += strong_penalty(settings.l1, settings.learning_rate, "l1")
        return (
            found
            + learning.large_start(settings.init, settings.deviation)
            + learning.heavy_dropout(settings.keep)
        )

    def lower_rates(self) -> list[Suspect]:
        return long_steps(self.settings.learning_rate)

    def explain(self, id: Id) -> Explanation | None:
        match id:
            case Id("judged") if self.accuracy:
                right, count = (Num(int(n), given=True) for n in (self._counts.trace(), self._counts.sum()))
                title = _("Test accuracy.") if len(self.problem.test) else _("Training accuracy.")
                text = _("It is the fraction of the images whose predicted class is the true one.")
                baseline = i18n.percent(self._counts.sum(axis=1).max() / count.value)
                note = _("Always predicting the most common class would have an accuracy of {share}.").format(
                    share=baseline
                )
                share = Equation(self.accuracy, math(r"\frac{#}{#}", right, count))
                return Explanation(title, text, [share], note)
            case Id("x", (i,)) if self.settings.push and i < len(self.reading.a[0]):
                return self.evidence.pixel_moved(self.reading.a[0][i], i, self.settings.push)
        return (
            learning.explain_score(self.run, id)
            or (self.tsne and self.tsne.explain(id))
            or self.confusion.explain(id)
            or self.evidence.explain(id)
            or self.reading.explain(id)
        )

    def numbers(self) -> dict[str, object]:
        problem, metrics, reading = self.problem, self.run.metrics, self.reading
        answer, tested = problem.classes[reading.answer], len(problem.test) > 0
        silenced = self.settings.silenced and len(problem.train)
        found = {
            "rows": len(problem.train) + len(problem.test),
            "test_rows": len(problem.test),
            "classes": problem.classes,
            "epoch": self.epoch,
            "diverged": self.run.diverged,
            "train_loss": metrics.train_loss,
            "test_loss": metrics.test_loss,
            "train_accuracy": self.exam.train_accuracy() if silenced else metrics.train_accuracy,
            "test_accuracy": accuracy(self._counts) if tested else None,
            "test_confusion": self._counts if tested else None,
            "input": reading.a[0].values.reshape(problem.side, problem.side),
            "prediction": None if self.blank else int(answer) if answer.isdecimal() else answer,
            "probabilities": reading.probabilities.values,
        }
        return {**found, "map": self.tsne.points} if self.tsne else found


@lru_cache(maxsize=1)
def _prepared(ink: Ink, side: int, box: int) -> images.Prepared:
    return images.from_picture(ink.pixels / 255, side, box)


@lru_cache(maxsize=4)
def _mapped(exam: Exam, layer: int, perplexity: int) -> TsneMap:
    """The output layer is mapped by its sums, since the softmax squeezes most images into ten corners."""
    values = exam.work.z[-1] if layer == exam.architecture.depth else exam.work.a[layer]
    return TsneMap(np.nan_to_num(values[:, :MAPPED].T, posinf=0, neginf=0), perplexity)
