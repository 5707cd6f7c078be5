"""The book within a file from Project Gutenberg, whose header and licence are some 3,000 words of English."""

import re

_NAME = r"project\s++gutenberg"
_MARK = rf"\*\*\* ?{{}} of (?:the |this )?(?:copyrighted )?{_NAME}"
_LINE = r"[^\r\n]*+"
_LINE_END = r"(?:\r*\n|\r)"
# A long title runs on to further lines. Books of the 1990s start after their small print.
_START = re.compile(
    rf"{_MARK.format('start')}(?:[^*]{{0,300}}+\*\*\*)?{_LINE}|\*end[* ]the small print!{_LINE}", re.I
)
_END = re.compile(_MARK.format("end"), re.I)
_FAREWELL = re.compile(rf"(?<![^\r\n])[ *]*+end of (?:the |this )?{_NAME}", re.I)
_CREDITS = re.compile(
    rf"\s*+(?:produced|transcribed|e-?(?:text|book) (?:prepared|produced)) by{_LINE}"
    rf"(?:{_LINE_END}[ \t]*+\S{_LINE}){{0,8}}",
    re.I,
)
_HEADER = 30_000  # characters, at most
_LAST_LINES = 1000


def without_licence(text: str) -> str:
    """What stands between the marks of a book's start and end, for each book. Other texts stay whole."""
    books: list[str] = []
    position = 0
    while True:
        # The next header follows the last book's licence.
        start = _START.search(text, position, position + (2 if books else 1) * _HEADER)
        end = _END.search(text, start.end() if start else position)
        if books and not start:
            return "\n\n".join(books)
        first, last = start.end() if start else 0, end.start() if end else len(text)
        if start and (credits := _CREDITS.match(text, first, last)):
            first = credits.end()
        if farewell := _FAREWELL.search(text, max(first, last - _LAST_LINES), last):
            last = farewell.start()
        books.append(text[first:last])
        position = end.end() if end else len(text)
