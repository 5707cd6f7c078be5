"""The first thing a new user sees: the lessons of the course, or just exploring."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QPushButton, QVBoxLayout, QWidget

from nnviz.app.lesson_file import opening_words
from nnviz.app.presets import course
from nnviz.i18n import _
from nnviz.widgets.fields import button, label

if TYPE_CHECKING:
    from nnviz.app.window import Window


class Welcome(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        heading = label(_("How do neural networks work?"), "welcome")
        invitation = label(
            _("Follow the course, from one neuron to word2vec. Every picture in it is live."), "note"
        )
        self.lessons: list[QPushButton] = []
        cards = QGridLayout()
        cards.setSpacing(14)
        for index, path in enumerate(course()):
            title, summary = opening_words(path)
            card = button("", partial(window.files.open_course, str(index + 1)), title)
            card.setObjectName("card")
            card.setProperty("sign", False)
            inside = QVBoxLayout(card)
            inside.setContentsMargins(16, 12, 16, 12)
            for text, look in (
                (_("Lesson {number}").format(number=index + 1).upper(), "kicker"),
                (title, "cardTitle"),
                (summary, "note"),
            ):
                inside.addWidget(line := label(text, look))
                line.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            inside.addStretch()
            cards.addWidget(card, *divmod(index, 3))
            self.lessons.append(card)
        self.explore = button(_("Just explore") + "  →", partial(window.welcome, False))
        self.explore.setObjectName("primary")
        layout = QGridLayout(self)
        layout.setSpacing(18)
        layout.addWidget(heading, 1, 1)
        layout.addWidget(invitation, 2, 1)
        layout.addLayout(cards, 3, 1)
        layout.addWidget(self.explore, 4, 1, Qt.AlignmentFlag.AlignLeft)
        for column, stretch in enumerate((1, 14, 1)):
            layout.setColumnStretch(column, stretch)
        for row in (0, 5):
            layout.setRowStretch(row, 1)
