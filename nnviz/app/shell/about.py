"""The About box: the version, the credits, and the licences of what nnviz is made with."""

from PySide6.QtGui import QFontDatabase, QIcon
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QTabWidget, QWidget

from nnviz import RESOURCES, __version__
from nnviz.controls.dialogs import Dialog
from nnviz.controls.fields import label
from nnviz.controls.layouts import hbox
from nnviz.i18n import _


def show_about(parent: QWidget) -> None:
    tabs = QTabWidget()
    tabs.addTab(_text(_credits()), _("Credits"))
    notices = _text((RESOURCES / "NOTICES.txt").read_text(encoding="utf-8"))
    fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    notices.setStyleSheet(f'font-family: "{fixed.family()}"')  # the window's style sheet would undo setFont
    tabs.addTab(notices, _("Licences"))
    dialog = Dialog(parent, _("About nnviz"), _heading(), tabs)
    dialog.only_close()
    line = parent.fontMetrics().height()
    dialog.resize(44 * line, 30 * line)
    dialog.run()


def _heading() -> QWidget:
    icon = QLabel()
    icon.setPixmap(QIcon(str(RESOURCES / "icons" / "nnviz.svg")).pixmap(72))
    purpose = _("See how neural networks work, from one neuron to the transformer.")
    licence = _("Free software, under the MIT licence.")
    words = label(f"nnviz {__version__}\n{purpose}\n{licence}")
    hbox(heading := QWidget(), icon, words, margins=0, spacing=16, grow=words)
    return heading


def _credits() -> str:
    article = "Transformers - Redes Neurais Artificiais: Fundamentos"
    return "\n\n".join(
        [
            _(
                "The worked examples take their inputs from Frank Alcantara’s article “{title}” (2025). "
                "nnviz computes every result."
            ).format(title=article),
            _("The Iris flowers were measured by Edgar Anderson, and published by R. A. Fisher in 1936."),
            _("The handwritten digits are from MNIST, by LeCun, Cortes and Burges (CC BY-SA 3.0)."),
            _("The sample texts were written for nnviz by a language model."),
            _(
                "The fonts are Inter, by the Inter Project Authors, and STIX Two Math, by the STIX Fonts "
                "Project Authors, both under the SIL Open Font License 1.1."
            ),
            _(
                "nnviz uses Qt and PySide6 under the GNU LGPL version 3, so you may replace them with your "
                "own builds. The Licences tab names the other libraries."
            ),
        ]
    )


def _text(text: str) -> QPlainTextEdit:
    return QPlainTextEdit(text, readOnly=True, tabChangesFocus=True)
