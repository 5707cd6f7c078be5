"""The words of format 1 were plain text. This is the Markdown that looks as they did."""

import re

from nnviz.core.markup import escaped
from nnviz.formats.errors import InputError
from nnviz.i18n import _

_BULLETS = ("- ", "• ", "* ")
_LONGEST_CAPTION, _LONGEST_SLIDE = 20_000, 2000  # today's limits leave room to escape all of that


def caption(old: str) -> str:
    _check_length(old, _LONGEST_CAPTION)
    return escaped(old.replace("\r\n", "\n").replace("\r", " "))


def slide_text(old: str) -> str:
    """Each line was a paragraph or a bullet, and blank lines counted only around a cover's one line."""
    _check_length(old, _LONGEST_SLIDE)
    lines = [line for line in old.splitlines() if line.strip()]
    new, listing = "", False
    for line in lines:
        bullet = line.startswith(_BULLETS)
        new += "" if not new else "\n" if bullet and listing else "\n\n"
        new += f"- {escaped(line[2:])}".rstrip() if bullet else escaped(line)
        listing = bullet
    if len(lines) > 1:
        return new
    before = old[: old.rfind("\n", 0, len(old) - len(old.lstrip())) + 1] if lines else ""
    return _spaces(before) + new + _spaces(old[len(old.rstrip()) :])


def _spaces(blank: str) -> str:
    return re.sub(r"[^\n]", " ", blank)


def _check_length(text: str, most: int) -> None:
    if len(text) > most:
        raise InputError(_("A text may have at most {most} characters.").format(most=most))
