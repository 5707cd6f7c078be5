"""The words of Qt's own dialogs and menus, in the present language."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QTranslator

from nnviz import i18n
from nnviz.i18n import N_, _

_LACKING = (N_("&Look in:"), N_("Files of &type:"))  # from Qt's Portuguese


class QtWords(QTranslator):
    def renew(self) -> None:
        QCoreApplication.removeTranslator(self)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if i18n.language() != "en" and self.load(f"qtbase_{i18n.language()}", folder):
            QCoreApplication.installTranslator(self)

    def translate(self, context: str, text: str, /, meaning: str | None = None, n: int = -1) -> str:
        # None, unlike an empty text, leaves the English.
        return _(text) if text in _LACKING else super().translate(context, text, meaning, n) or None  # type: ignore[return-value]
