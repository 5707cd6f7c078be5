"""What the panel's four modes share."""

from nnviz.core.formula import Explanation, Id
from nnviz.core.frame import Notice
from nnviz.core.words.tally import Tally
from nnviz.i18n import _
from nnviz.panels.huffman.scene.code import Code
from nnviz.panels.huffman.scene.settings import HuffmanSettings


class ModeSteps:
    """One mode's steps, from 1 to `end`. Step 0 is an overview."""

    end = 0

    def __init__(self, settings: HuffmanSettings, tally: Tally) -> None:
        self.settings, self.tally, self.tree = settings, tally, tally.tree
        self.code = Code(tally)

    def lit(self, step: int) -> int | None:
        """The node to which the way is lit."""
        raise NotImplementedError

    def explanation(self, step: int) -> Explanation:
        raise NotImplementedError

    def explain(self, id: Id) -> Explanation | None:
        return None

    def questions(self) -> list[Explanation] | None:
        """Those of a worksheet, whose picture is step 1. Their notes go into its key."""
        return None

    def hidden_with(self, asked: frozenset[Id]) -> frozenset[Id]:
        return asked

    def notice(self) -> Notice | None:
        return None

    def numbers(self, step: int) -> dict[str, object]:
        return {}


def not_found(symbol: str) -> str:
    return _("“{symbol}” is not in the tree.").format(symbol=symbol[:40])
