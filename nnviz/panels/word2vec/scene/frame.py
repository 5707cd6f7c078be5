"""word2vec at one step of one example: which numbers are known by now, and where each comes from."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nnviz import i18n
from nnviz.core.formula import Equation, Explanation, Id
from nnviz.core.frame import MOST_STEPS, Notice
from nnviz.core.quantity import Quantity
from nnviz.core.runs.divergence import DivergingFrame, Suspect, long_steps, set_by_hand
from nnviz.core.runs.word_examples import DIVERGED, ExampleRun
from nnviz.core.settings import Changes
from nnviz.core.steps import SteppedFrame
from nnviz.core.words.notices import text_notice
from nnviz.i18n import _
from nnviz.model.arrays import Array
from nnviz.model.initializers import random_stream, tenths
from nnviz.model.projection import PrincipalPlane, pca
from nnviz.model.words.embedding_space import similarity_matrix
from nnviz.panels.word2vec.scene.matrices import Matrices
from nnviz.panels.word2vec.scene.narration import card, narrate
from nnviz.panels.word2vec.scene.plane import ExamplePlane, plane_of
from nnviz.panels.word2vec.scene.settings import (
    LOGS,
    MOST_NEGATIVES,
    VECTORS,
    TokenizedText,
    Word2vecSettings,
    output_names,
)
from nnviz.panels.word2vec.scene.values import INPUT, OUTPUT, ExampleValues

LEGIBLE = 50  # words


class Chart(NamedTuple):
    """The input vectors on the map, (V, 2) each."""

    plane: PrincipalPlane
    before: Array  # this example's update
    points: Array
    trails: Array  # (checkpoints, V, 2): where they have been


class Word2vecFrame(SteppedFrame[Word2vecSettings], DivergingFrame[Word2vecSettings]):
    def __init__(
        self, settings: Word2vecSettings, position: float, tokenized: TokenizedText, run: ExampleRun
    ) -> None:
        """`run` stands at the position's turn."""
        self.tokenized, self.turn = tokenized, run.turn
        self.examples, self.occurrence = len(tokenized.occurrences), tokenized.occurrence(self.turn)
        names = tokenized.words, output_names(settings, tokenized)
        self.values = ExampleValues(run.recipe.examples, run.tables, self.turn, names, tokenized.averages)
        self._planes, self._losses = run.past()
        self._told: dict[str, Explanation] = {}
        super().__init__(settings, position)

    def calculate(self, settings: Word2vecSettings) -> None:
        """Lone words are only looked up, so their steps end at h."""
        v, trains = self.values, self.tokenized.has_targets
        self.steps = v.steps
        shown_at_first = v.steps.position_of(v.loss.id if trains else v.h.id)  # the forward pass
        self.period = len(v.steps.order) - 1 if trains else shown_at_first
        self.wanted_turns = self.examples * (settings.epochs if trains else 1)
        self.end = self.period * min(self.wanted_turns, MOST_STEPS // self.period)
        computed = (id for step in v.steps.order for id in step.computes)
        self._to_come = {id.name for id in computed if not v.steps.known(id, self.stage or shown_at_first)}

    @property
    def stage(self) -> int:
        return self.step and (self.step - 1) % self.period + 1

    def known(self, id: Id) -> bool:
        """Each step computes whole quantities, so the name is enough."""
        return id.name not in self._to_come

    def progress(self) -> str:
        if self.end == self.period:
            return super().progress()
        epoch, example = divmod(self.turn, self.examples)
        wording = _("Epoch {epoch} · example {example} · {step}/{end}")
        if not self.tokenized.has_targets:
            wording = _("Word {example} · {step}/{end}")
        return wording.format(epoch=epoch + 1, example=example + 1, step=self.stage, end=self.period)

    def position_of(self, token: int) -> int | None:
        """Where this epoch's first example around a token of the text begins, if there is one."""
        found = self.tokenized.occurrences
        index = bisect_left(found, token, key=lambda occurrence: occurrence.center)
        if index == len(found) or (self.settings.learn_from == "text" and found[index].center != token):
            return None
        return (self.turn - self.turn % self.examples + index) * self.period + 1

    def is_updated(self, table: int) -> bool:
        return self.known(self.values.updated[table].id)

    def table(self, table: int) -> Quantity:
        """Its old numbers or, by now, its new ones."""
        return (self.values.updated if self.is_updated(table) else self.values.vectors)[table]

    @cached_property
    def matrices(self) -> Matrices:
        if self.settings.show != "matrices":
            return Matrices(self.values, False, LEGIBLE)
        by_rows = self.settings.order == "xW"
        return Matrices(self.values, by_rows, max(8 if by_rows else 12, len(self.values.times[INPUT])))

    @cached_property
    def halted(self) -> bool:
        return self.topic == "result" and not np.abs(np.vstack(self.values.new)).max() <= DIVERGED

    @cached_property
    def chart(self) -> Chart:
        old = self.values.old.inputs
        plane = pca(old, self._planes[-1])
        before = plane(old)
        points = plane(self.values.new.inputs) if self.is_updated(INPUT) else before
        return Chart(plane, before, points, np.array([past.points for past in self._planes]))

    @cached_property
    def plane(self) -> ExamplePlane:
        return plane_of(self.values)

    @cached_property
    def epoch_losses(self) -> Array:
        """The mean loss of each finished epoch."""
        losses = [*self._losses, self.values.trace.loss] if self.topic == "result" else self._losses
        whole = len(losses) - len(losses) % self.examples
        return np.asarray(np.reshape(losses[:whole], (-1, self.examples)).mean(axis=1))

    def explanation(self) -> Explanation:
        if i18n.language() not in self._told:
            strip = self.matrices.of(self.topic)
            told = narrate(self.values, self.now, strip, self.tokenized.has_targets)
            if self.halted:
                told = replace(told, note="")
            elif self.topic == "result" and len(self.epoch_losses) > 1:
                first, last = (i18n.number(loss, self.decimals) for loss in self.epoch_losses[[0, -1]])
                note = _("Mean loss: {first} in the first epoch, {last} in the latest.")
                told = replace(told, note=f"{told.note} {note.format(first=first, last=last)}".strip())
            self._told[i18n.language()] = told
        return self._told[i18n.language()]

    def explain(self, id: Id) -> Explanation | None:
        v = self.values
        if v.objective == "hierarchical" and (of_tree := v.tree.explain(id)):
            return of_tree
        unscored = id.name in v.by_score and not v.times[OUTPUT].keys() >= set(id.place)
        return None if unscored else super().explain(id)

    def card(self, about: Id, equations: Sequence[Equation]) -> Explanation:
        return card(self.values, about, equations)

    @property
    def diverged_at(self) -> float | None:
        return self.position if self.halted else None

    @property
    def sound(self) -> bool:
        return not len(self.epoch_losses) or bool(self.epoch_losses[-1] <= 2 * self.epoch_losses[0])

    def suspects(self) -> list[Suspect]:
        settings = self.settings
        given = [value for name in VECTORS for vector in settings.value_of(name).values() for value in vector]
        edited = [value for *_place, value in settings.edits]
        return set_by_hand(given, {name: {} for name in VECTORS}) or set_by_hand(edited, {})

    def lower_rates(self) -> list[Suspect]:
        return long_steps(self.values.rate.value, highest=0.1)

    def afresh(self) -> Changes:
        return dict.fromkeys(LOGS, ())

    def notice(self) -> Notice | None:
        if self.halted:
            return self.divergence(_("The vectors diverged."))
        if self.tokenized.has_targets and self.values.rate.value != self.settings.learning_rate:
            text = _("This example was trained with η = {rate}, before you changed it.")
            button = _("Start again with η = {rate}").format(rate=i18n.number(self.settings.learning_rate))
            text = text.format(rate=i18n.number(self.values.rate.value))
            return Notice(text, button, {"earlier_rates": ()}, alarm=False)
        if self.step == self.end and self.turn + 1 < self.wanted_turns:
            text = _("This panel stops after {count} examples. The Embeddings panel trains on longer texts.")
            return Notice(text.format(count=i18n.integer(self.turn + 1)), alarm=False)
        return text_notice(self.tokenized.words, self.settings.trimmed)

    def with_vectors(self, table: int, vectors: Mapping[int, Array | list[float]]) -> Changes:
        """The edit that gives some rows these numbers: from the start, or from this example on."""
        if self.turn == 0 or not self.tokenized.has_targets:
            named = {self.values.names[table][row]: vector for row, vector in vectors.items()}
            return {VECTORS[table]: {**self.settings.value_of(VECTORS[table]), **named}}
        log = {edit[:4]: edit[4] for edit in self.settings.edits if edit[0] <= self.turn}
        for row, vector in vectors.items():
            log |= {(self.turn, table, row, i): float(value) for i, value in enumerate(vector)}
        return {"edits": [(*place, value) for place, value in log.items()]}

    def with_pick(self, row: int) -> Changes:
        """The edit that adds a word to this example's negatives, or takes it out."""
        drawn = self.values.trace.output_rows[1:].tolist()
        rows = [other for other in drawn if other != row] if row in drawn else [*drawn, row][-MOST_NEGATIVES:]
        if self.settings.drawn:
            return {"drawn": " ".join(self.tokenized.words[other] for other in rows)}
        return {"picks": [*(pick for pick in self.settings.picks if pick[0] < self.turn), (self.turn, rows)]}

    def exercise(self, seed: int) -> Changes:
        random, v = random_stream(seed, "exercise"), self.values
        return {
            name: dict(zip(names, tenths(random, table.shape), strict=True))
            for name, names, table in zip(VECTORS, v.names, v.old, strict=True)
        }

    def results(self) -> Iterator[Sequence[str | float]]:
        yield ["table", "word", *(f"d{i + 1}" for i in range(self.values.dimensions))]
        for table, title in ((INPUT, "input"), (OUTPUT, "output")):
            for name, vector in zip(self.values.names[table], self.table(table).values.tolist(), strict=True):
                yield [title, name, *vector]

    def numbers(self) -> dict[str, object]:
        v, tokenized = self.values, self.tokenized
        trace, words = v.trace, tokenized.words
        found: dict[str, object] = {
            "step": self.step,
            "stage": self.topic if self.step else "start",
            "epoch": self.turn // self.examples + 1,
            "example": self.turn % self.examples + 1,
            "examples": self.examples,
            "vocabulary": words,
            "counts": v.counts.values,
            "input_words": [words[row] for row in v.example.inputs],
            "index": v.example.inputs[0],
            "one_hot": v.x.values,
            "input_vectors": v.old.inputs,
            "embedding": trace.input_vectors[0],
            "h": trace.hidden,
        }
        if len(words) <= LEGIBLE:
            found["vectors"] = np.eye(len(words), dtype=int)
            found["cosines"] = similarity_matrix(v.old.inputs)
        if not tokenized.has_targets:
            return found
        found |= {
            "target_word": words[v.example.target],
            "output_words": [v.names[OUTPUT][row] for row in trace.output_rows],
            "labels": trace.labels,
            "learning_rate": v.rate.value,
            "loss": trace.loss,
            "grad_input_vectors": v.gradients[INPUT].values,
            "new_input_vectors": v.new.inputs,
            "output_vectors": trace.outputs.old,
            "grad_output_vectors": trace.outputs.gradients,
            "new_output_vectors": trace.outputs.new,
            "output_rows": trace.outputs.rows,
            "changed_rows": {"input": sorted(v.changed[INPUT]), "output": sorted(v.changed[OUTPUT])},
            "loss_after": trace.loss_after,
            "epoch_losses": self.epoch_losses,
            "map": self.chart.points,
            "diverged": self.halted,
        }
        if v.objective == "softmax":
            return found | {
                "z": trace.scores,
                "exp_z": trace.exponentials,
                "exp_sum": v.exp_sum[()].value,
                "y": trace.predictions,
                "delta_output": trace.score_gradients,
                "delta_hidden": trace.hidden_gradient,
                "y_after": trace.predictions_after,
            }
        found |= {
            "scores": trace.scores,
            "sigmoids": trace.predictions,
            "loss_terms": trace.loss_terms,
            "grad_scores": trace.score_gradients,
            "grad_input_vector_terms": trace.hidden_gradient_terms / len(v.example.inputs),
            "grad_input_vector": trace.input_gradients[0],
            "new_input_vector": trace.inputs.new[0],
        }
        if v.objective == "negative":
            return found | {"noise_distribution": v.noise.values}
        return found | {
            "code": v.recipe.tree.code(v.example.target),
            "path_probabilities": trace.label_probabilities,
            "probability": trace.probability,
            "word_probabilities": v.tree.probabilities,
        }
