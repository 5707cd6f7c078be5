"""The steps that build the tree: the queue, each merge, the codes, their mean length, and the entropy."""

from dataclasses import replace

import numpy as np

from nnviz.core.formula import Equation, Explanation, Id, Word, math
from nnviz.core.frame import Notice
from nnviz.core.settings import Changes
from nnviz.core.words.tally import Tallies
from nnviz.i18n import _, integer
from nnviz.panels.huffman.scene.frame import HuffmanFrame, not_found
from nnviz.panels.huffman.scene.settings import HuffmanSettings

MOST_MERGES = 10_000  # that are steps; of a larger tree, these are the last
QUEUE = 1


class BuildingFrame(HuffmanFrame):
    """With up to 10,000 merges, it works out what a step does from its number, and keeps no list."""

    def __init__(self, settings: HuffmanSettings, position: float, data: Tallies | None = None) -> None:
        super().__init__(settings, position, data)
        self.merges = self.tree.leaf_count - 1
        self.skipped = max(0, self.merges - MOST_MERGES)
        self.codes_step = QUEUE + self.merges - self.skipped + 1
        self.mean_step, self.end = self.codes_step + 1, self.codes_step + 2
        self.found = self.tally.find(settings.search) if settings.search else None

    @property
    def is_merging(self) -> bool:
        return QUEUE <= self.step < self.codes_step

    @property
    def merges_done(self) -> int:
        return self.skipped + self.step - QUEUE if self.is_merging else self.merges

    @property
    def new_node(self) -> int | None:
        return 2 * self.merges + 1 - self.merges_done if QUEUE < self.step < self.codes_step else None

    @property
    def lit(self) -> int | None:
        return None if self.is_merging else self.found

    def known(self, id: Id) -> bool:
        since = dict.fromkeys(("mean", "balanced mean", "fixed"), self.mean_step) | {"entropy": self.end}
        return not 0 < self.step < since.get(id.name, 0)

    def search_after(self, leaf: int) -> str:
        """A click on a symbol searches for it, and a second click ends the search."""
        symbol = self.tally.symbols[leaf]
        return "" if symbol == self.settings.search else symbol

    def progress(self) -> str:
        if self.new_node is None:
            return super().progress()
        return _("Merge {done} of {all}").format(done=integer(self.merges_done), all=integer(self.merges))

    def explanation(self) -> Explanation | None:
        code, step = self.code, self.step
        if not step:
            return None
        if step == QUEUE:
            text = _("Each symbol starts as a tree of its own, which weighs its count.")
            if self.skipped:
                text = _("The first {count} merges are already made.").format(count=integer(self.skipped))
            ties = _("In a tie, symbols go before merged nodes, later symbols first and older nodes first.")
            return Explanation(_("The queue."), text, note=ties)
        if (node := self.new_node) is not None:
            text = _("The heavier goes left, with bit 0. The new node joins the queue.")
            if node == self.tree.root:
                text = _("The heavier goes left, with bit 0. Only the root is left.")
            return Explanation(_("Merge the two lightest."), text, [code.merge_equation(node)])
        if step == self.codes_step:
            text = _("Follow the way from the root to a symbol: left is 0, and right is 1.")
            note = _("Frequent symbols get short codes, and no code is a prefix of another.")
            ends = self.tally.ranking[[0, -1]].tolist()
            words = [Word(part) for leaf in ends for part in code.entry(leaf)]
            examples = Equation(symbols=math("# → #        # → #", *words))
            return Explanation(_("Read the codes."), text, [examples], note)
        if step == self.mean_step:
            return code.explain(Id("mean"))
        text = _("No code beats the entropy H, and Huffman’s is always less than one bit above it.")
        return Explanation(_("Compare it with the entropy."), text, [code.entropy_equation()])

    def questions(self) -> list[Explanation]:
        """They do not say which two are the lightest."""
        code, size, rule = self.code, self.tree.leaf_count, math("#", Word(_("sum of the two")))
        inner = reversed(range(size, 2 * size - 1))
        merges = [replace(code.merge_equation(node), symbols=rule) for node in inner]
        lengths = [code.length_equation(leaf) for leaf in range(size)]
        codes = "     ".join(" → ".join(code.entry(leaf)) for leaf in range(size))
        return [
            Explanation(_("Merge the two lightest."), equations=merges),
            Explanation(_("Read the codes."), equations=lengths, note=codes),
            Explanation(_("Mean code length."), equations=[code.mean_equation()]),
            Explanation(_("Entropy."), equations=[code.entropy_equation()]),
        ]

    def hidden_with(self, asked: frozenset[Id]) -> frozenset[Id]:
        """The balanced tree's mean length is often the same."""
        return asked | {Id("balanced mean")} if Id("mean") in asked else asked

    def notice(self) -> Notice | None:
        if self.settings.search and self.found is None:
            return Notice(not_found(self.settings.search), _("Clear the search"), {"search": ""}, alarm=False)
        return super().notice()

    def exercise(self, seed: int) -> Changes:
        counts = 5 * (1 + np.random.default_rng(seed).choice(12, len(self.frequent), replace=False))
        symbols = (self.tally.symbols[leaf] for leaf in self.frequent)
        return {"counts": dict(zip(symbols, counts.tolist(), strict=True))}

    def numbers(self) -> dict[str, object]:
        tree, done = self.tree, self.merges_done
        return super().numbers() | {"merges_done": done, "queue": tree.weights[tree.queue(done)]}
