"""The end of a lesson: how each step, question and challenge went, with a way back to each."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy, QWidget

from nnviz.app.document.judging import Outcome
from nnviz.app.study.results import Result, result_of
from nnviz.controls.fields import Shortened, button, label
from nnviz.controls.layouts import Bar, Scrolling, hbox, vbox
from nnviz.controls.message import Offer
from nnviz.i18n import N_, _

_KINDS = {"step": N_("Steps"), "question": N_("Question"), "challenge": N_("Challenge")}
_ALWAYS_COUNTED = (Result.FIRST, Result.LATER, Result.SHOWN, Result.SKIPPED)
_MOST_SIGNS = 12  # in a row. More are counted instead
_WIDTH = 58  # lines of text


class Summary(QWidget):
    def __init__(
        self, outcomes: Sequence[Outcome], go: Callable[[Outcome], None], coming: str, offers: Sequence[Offer]
    ) -> None:
        """`go` shows what an outcome is about, `coming` says what Next leads to, and `offers` are buttons."""
        super().__init__()
        self.counts = counts = Counter(map(result_of, outcomes))
        right = counts[Result.FIRST] + counts[Result.LATER]
        judged = len(outcomes) - counts[Result.ANSWERED]
        title = _("{right} of {count} right").format(right=right, count=judged) if judged else _("The end")
        self.title = label(title, "welcome", wrap=False)
        counted = [result for result in Result if counts[result] or (outcomes and result in _ALWAYS_COUNTED)]
        tiles = hbox(None, *(_tile(result, counts[result]) for result in counted), spacing=10)
        groups = groupby(outcomes, lambda outcome: (outcome.item.place, outcome.item.kind))
        self.rows = [_row(list(group), go) for _key, group in groups]
        vbox(body := QWidget(), *self.rows, None, margins=(0, 0, 4, 0), spacing=4)
        self.offers = [button(text, action) for text, action in offers]
        top = hbox(None, self.title, None, *self.offers, spacing=8)
        advice = _("Choose a row to go back to its slide.") if outcomes else ""
        rows = Scrolling(body)
        parts = top, label(advice, "note"), tiles, rows, label(coming, "coming")
        self._layout = vbox(self, *parts, spacing=10, grow=rows)

    def resizeEvent(self, event: QResizeEvent) -> None:
        line = self.fontMetrics().height()
        across = max(line, (self.width() - _WIDTH * line) // 2)
        self._layout.setContentsMargins(across, line, across, line // 2)


def _sign(result: Result, count: int = 0) -> QLabel:
    sign = label(f"{count} {result.sign}" if count else result.sign, "sign", wrap=False)
    sign.setProperty("result", result.name.lower())
    sign.setAlignment(Qt.AlignmentFlag.AlignCenter)
    sign.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    sign.setToolTip(_(result.words))
    return sign


def _tile(result: Result, count: int) -> QWidget:
    """It is also the key to its sign."""
    tile, words = Bar("tile"), label(_(result.words), "note")
    hbox(
        tile, _sign(result), label(str(count), "title", wrap=False), words, margins=10, spacing=8, grow=words
    )
    return tile


def _row(outcomes: list[Outcome], go: Callable[[Outcome], None]) -> QPushButton:
    """For one slide's steps, its question or its challenge. It leads to the first that is not right."""
    item, results = outcomes[0].item, list(map(result_of, outcomes))
    title, kind = Shortened(), label(_(_KINDS[item.kind]), "kind", wrap=False)
    title.setText(f"{(item.place or 0) + 1}. {item.slide.words()[0]}")
    counts = Counter(results)
    signs = map(_sign, results) if len(results) <= _MOST_SIGNS else map(_sign, counts, counts.values())
    first = next((outcome for outcome in outcomes if not outcome.earned), outcomes[0])
    row = button("", partial(go, first), look="result")
    spoken = ", ".join(f"{_(result.words)}: {count}" for result, count in counts.items())
    row.setAccessibleName(f"{title.text()}. {kind.text()}. {spoken}")
    hbox(
        row,
        kind,
        title,
        *signs,
        label("›", "note", wrap=False),
        margins=(12, 0, 12, 0),
        spacing=5,
        grow=title,
    )
    return row
