"""Dresses Qt's own widgets in a theme."""

import re
from dataclasses import asdict
from string import Template

from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import QApplication

from nnviz import RESOURCES
from nnviz.drawing import fonts
from nnviz.drawing.theme import LIGHT, Theme, mix, qcolor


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


def style_sheet(theme: Theme, scale: float) -> str:
    soft = theme.tint(theme.accent, 0.16)
    sheet = Template((RESOURCES / "widgets.qss").read_text(encoding="utf-8")).substitute(
        asdict(theme),
        soft=soft,
        link=theme.readable(theme.accent, soft),
        rule=mix(theme.panel, theme.border, 0.55),
        faint=mix(theme.panel, theme.muted, 0.5),
        checked=LIGHT.accent,  # dark enough for the white tick in every theme
        icons=(RESOURCES / "icons").as_posix(),
    )
    return re.sub(r"\b(\d+)px", lambda size: f"{round(int(size[1]) * scale)}px", sheet)


def prepare(application: QApplication) -> None:
    fonts.install()
    application.setStyle("Fusion")
    application.setFont(QFont([fonts.SANS, fonts.SERIF]))
