"""Dresses Qt's own widgets in a theme and a language."""

import re
from dataclasses import asdict
from string import Template

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QTranslator
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import QApplication

from nnviz import RESOURCES, i18n
from nnviz.drawing import fonts
from nnviz.drawing.theme import LIGHT, THEMES, Theme, mix, qcolor
from nnviz.i18n import N_, _

_LACKING = (N_("&Look in:"), N_("Files of &type:"))  # from Qt's Portuguese


def palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    made = QPalette(qcolor(theme.background))
    for color, roles in (
        (theme.background, (role.Window, role.Base, role.Button, role.HighlightedText)),
        (theme.panel, (role.AlternateBase,)),
        (theme.ink, (role.WindowText, role.Text, role.ButtonText)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Accent, role.Link)),
    ):
        for one in roles:
            made.setColor(one, qcolor(color))
    return made


def present_theme() -> Theme:
    """The one whose palette the application has."""
    ink = QApplication.palette().windowText().color().name()
    return next((theme for theme in THEMES.values() if theme.ink == ink), LIGHT)


def style_sheet(theme: Theme, scale: float) -> str:
    soft = theme.tint(theme.accent, 0.16)
    sheet = Template((RESOURCES / "widgets.qss").read_text(encoding="utf-8")).substitute(
        asdict(theme),
        soft=soft,
        link=theme.readable(theme.accent, soft),
        right=theme.readable(theme.good),
        later=theme.tint(theme.good, 0.3),
        wrong=theme.tint(theme.negative, 0.3),
        alarm=theme.readable(theme.negative),
        pale_right=theme.tint(theme.good, 0.12),
        pale_wrong=theme.tint(theme.negative, 0.12),
        rule=mix(theme.panel, theme.border, 0.55),
        faint=mix(theme.panel, theme.muted, 0.5),
        checked=LIGHT.accent,  # dark enough for the white tick in every theme
        icons=(RESOURCES / "icons").as_posix(),
    )
    return re.sub(r"\b(\d+)px", lambda size: f"{round(int(size[1]) * scale)}px", sheet)


class QtWords(QTranslator):
    """The words of Qt's own dialogs and menus, in the present language."""

    def renew(self) -> None:
        QCoreApplication.removeTranslator(self)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if i18n.language() != "en" and self.load(f"qtbase_{i18n.language()}", folder):
            QCoreApplication.installTranslator(self)

    def translate(self, context: str, text: str, /, meaning: str | None = None, n: int = -1) -> str:
        # None, unlike an empty text, leaves the English.
        return _(text) if text in _LACKING else super().translate(context, text, meaning, n) or None  # type: ignore[return-value]


def prepare(application: QApplication) -> None:
    fonts.install()
    application.setStyle("Fusion")
    application.setFont(QFont([fonts.SANS, fonts.SERIF]))
