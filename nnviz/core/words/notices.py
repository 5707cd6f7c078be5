"""What a word panel says about the user's text."""

from collections.abc import Sequence

from nnviz.core.frame import Notice
from nnviz.formats.words.text import TRIMMED, UNSPACED, lacks_spaces
from nnviz.i18n import _


def text_notice(vocabulary: Sequence[str], trimmed: bool = False) -> Notice | None:
    """That its words are whole phrases, or else that a licence was `trimmed` from it."""
    if lacks_spaces(vocabulary):
        return Notice(_(UNSPACED), alarm=False)
    return Notice(_(TRIMMED), alarm=False) if trimmed else None
