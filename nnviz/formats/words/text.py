"""The one tokeniser: from typed text or text files to sentences of words, kept as integers."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np

from nnviz.formats.errors import InputError
from nnviz.formats.files import MEGABYTE, decode, read_bytes, unreadable
from nnviz.formats.kinds import require_plain_text
from nnviz.formats.words.gutenberg import without_licence
from nnviz.i18n import N_, _, integer
from nnviz.model.arrays import Array
from nnviz.model.word2vec.options import SOFTMAX_WORDS, Cause, Options, UntrainableError, vocabulary_size
from nnviz.model.words.corpus import Corpus

TEXTS = (".txt", ".text", ".md")
MAX_MEGABYTES = 100
_PIECE = 200_000  # characters at a time: only so many words exist as strings at once
_END = "\0"  # stands for the end of a sentence among the words
_SPLIT = "\1"  # stands for a hyphen at a line's end, which may or may not belong to the word
_MOST_LINES_PER_SENTENCE = 12  # on average, in a wrapped text

TRIMMED = N_("Project Gutenberg’s header and licence are left out.")
UNSPACED = N_(
    "This text has no spaces between its words, so whole phrases count as words. Add the spaces first."
)
_UNTRAINABLE: dict[Cause, str] = {
    "empty": N_("The text has no words."),
    "one-word": N_("The text needs at least two different words."),
    "min-count": N_(
        "A minimum count of {minimum} leaves fewer than two words. Lower it to {enough} or less."
    ),
    "no-pairs": N_("No sentence has two words, so no word has a context."),
    "softmax-words": N_("The full softmax takes up to {limit} words, not {words}. Raise the minimum count."),
    "table-numbers": N_(
        "{words} words need too much memory. Use fewer dimensions or a higher minimum count."
    ),
}
_SAME_CHARACTER = {
    **dict.fromkeys("’‘ʼ´`", "'"),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("\xad\u200c\u200d\u200e\u200f\u2060\ufe0f\ufeff", ""),  # invisible
    **dict.fromkeys("\xa0\u200b", " "),
}
# Each pattern starts with a plain character, which lets the search skip ahead at full speed.
_LINE_END = re.compile(r"\r(?:\r?\n)?")
_SOFT_SPLIT = re.compile(r"\xad[ \t]*+\n\s*+")
_DOUBLED_HYPHEN = re.compile(r"-(?<=\w-)[ \t]*+\n[ \t]*+(?:-(?=\w)|(?=\d))")  # guarda-/-chuva, covid-/19
_SPLIT_WORD = re.compile(r"-(?<=\w-)[ \t]*+\n[ \t\f]*+(?=\w)")
_WORDLESS_LINE = re.compile(r"\n[^\w\n]*+\n")  # blank, or such as * * *
_CLOSERS = r"""["'”»)\]*]*+"""
_TITLES = "Mr Mrs Ms Dr Dra Prof Profa Sr Sra Srta St Sta Sto Av vs cf e.g i.e"
_NO_TITLE = "".join(rf"(?<!\b(?i:{re.escape(title)})\.)" for title in _TITLES.split())
_NO_INITIAL = r"(?!(?<=\b[A-HJ-Z]\.)\s++[A-ZÀ-Ý][a-zà-ÿ.])"
_FULL_STOP = re.compile(rf"\.(?={_CLOSERS}(?:\s|—|--|$)){_NO_TITLE}{_NO_INITIAL}")
_OTHER_STOPS = "!?…。！？"
_INNER_END = re.compile(rf"{_END}{_CLOSERS} ++\w")
_OPEN_LINE = re.compile(rf"[\w,;:]{_CLOSERS}[ \t]*+\n[ \t]*+(\S)")
_SAFE_CUT = re.compile(r"(?<=[^\s\xad\u2010\u2011-])(?<![A-Z]\.)\s++(?=\w)|[，。](?=[^\W_])")
_CELL = re.compile(r"[^\s,;|\"]++")
_NUMBER = re.compile(r"[-+−]?\.?\d[\d.]*+(?:[eE][-+]?\d++)?")
_FEWEST_NUMBERS = 6  # in a file of numbers
# Longer than nearly any word in Chinese; in Japanese; in Thai, Lao, Burmese or Khmer.
_PHRASE = re.compile(r"[\u3400-\u9fff]{4}|[\u3040-\u9fff]{8}|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{15}")


def fold(text: str) -> str:
    """`text` as the vocabulary spells it: use it on a word that the user types."""
    return unicodedata.normalize("NFC", _same_characters(text).casefold())


def sentences(text: str, divider: re.Pattern[str] = _WORDLESS_LINE) -> list[list[str]]:
    """The words of each sentence, if there are any. In a wrapped text, a `divider` line ends one."""
    corpus = _tokenise([text], divider)
    return [corpus.sentence(index) for index in range(len(corpus.sentence_starts))]


def corpus_of(text: str) -> Corpus:
    """Typed or pasted text, which must have a word."""
    if len(text) > MAX_MEGABYTES * MEGABYTE:
        raise _too_long()
    corpus = _tokenise([text])
    if not corpus.words:
        raise InputError(_("The text has no words."))
    return corpus


def pasted_corpus(text: str) -> Corpus:
    """A pasted text to train on, taken as `read_corpus` takes a file."""
    book = without_licence(text)
    _require_prose(book, _("Pasted text"))
    return replace(corpus_of(book), trimmed=book != text)


def read_corpus(paths: Sequence[Path]) -> Corpus:
    """Several files as one text to train on. No sentence runs from one into the next."""
    size = 0
    for path in paths:
        try:
            size += path.stat().st_size
        except OSError as error:
            raise unreadable(path, error) from error
    if len(paths) > 1 and size > MAX_MEGABYTES * MEGABYTE:
        raise _too_long()
    trimmed = False

    def books() -> Iterator[str]:
        nonlocal trimmed
        for path in paths:
            book, had_licence = read_prose(path)
            trimmed |= had_licence
            yield book

    corpus = _tokenise(books())
    if not corpus.words:
        names = ", ".join(path.name for path in paths)
        raise InputError(_("There are no words in {name}.").format(name=names))
    return replace(corpus, trimmed=True) if trimmed else corpus


def read_prose(path: Path) -> tuple[str, bool]:
    """A text to train on, and whether Project Gutenberg's header and licence were left out of it."""
    text = read_text(path)
    book = without_licence(text)
    _require_prose(book, path.name)
    return book, book != text


def read_text(path: Path) -> str:
    data = read_bytes(path, MAX_MEGABYTES)
    require_plain_text(data, path.name)
    return decode(data)


def require_trainable(corpus: Corpus, options: Options) -> None:
    """Says in the user's language why the trainer would refuse this text with these options, if it would."""
    try:
        vocabulary_size(corpus, options)
    except UntrainableError as error:
        message = _(_UNTRAINABLE[error.cause]).format(
            words=integer(error.words),
            minimum=integer(options.min_count),
            enough=integer(int(corpus.counts[:2].min(initial=options.min_count))),
            limit=integer(SOFTMAX_WORDS),
        )
        raise InputError(_(UNSPACED) if lacks_spaces(corpus.words) else message) from error


def lacks_spaces(vocabulary: Sequence[str]) -> bool:
    """Whether most of these "words" are whole phrases, of a script that is written without spaces."""
    sample = vocabulary[:: len(vocabulary) // 300 + 1]
    return 2 * sum(len(word) for word in sample if _PHRASE.search(word)) > sum(map(len, sample))


def pieces(text: str) -> Iterator[str]:
    """`text` in pieces, cut between two words so that no rule has to look across a cut."""
    start = 0
    while cut := _SAFE_CUT.search(text, start + _PIECE):
        yield text[start : cut.end()]
        start = cut.end()
    yield text[start:]


def _sample(text: str) -> str:
    """Stretches from all over the text."""
    stride = max(len(text) // 10, 5000)
    return "\n\n".join(text[start : start + 5000] for start in range(0, len(text), stride))


def _require_prose(text: str, name: str) -> None:
    cells = _CELL.findall(_sample(text))
    numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)
    if numbers >= max(len(cells) / 2, _FEWEST_NUMBERS):
        message = _("{name} holds mostly numbers, so it is not a text. Open a table in “Decision boundary”.")
        raise InputError(message.format(name=name))


def _too_long() -> InputError:
    return InputError(
        _("The texts are larger than the limit of {limit} MB in all.").format(limit=MAX_MEGABYTES)
    )


def _same_characters(text: str) -> str:
    for character, same in _SAME_CHARACTER.items():
        text = text.replace(character, same)
    return unicodedata.normalize("NFC", text)


@cache
def _token_pattern() -> re.Pattern[str]:
    # Python's \w leaves out the accents and vowel signs that have no composed form.
    marks = "".join(mark for mark in map(chr, range(0x300, 0x3100)) if unicodedata.category(mark)[0] == "M")
    rest = rf"[\w{marks}]*+"
    # Unless the group is atomic, Python before 3.11.5 takes the full stop after a word into the word.
    return re.compile(rf"\w{rest}(?>[-'{_SPLIT}]\w{rest}|[.,](?<=\d.)\d{rest})*+|{_END}")


def _marked(text: str) -> str:
    """`text` with one kind of line end, split words rejoined, and `_END` for each stop."""
    for character in (_END, _SPLIT, "_"):
        text = text.replace(character, " ")
    for line_end in "\v\x85\u2028\u2029":
        text = text.replace(line_end, "\n")
    text = _same_characters(_SOFT_SPLIT.sub("", _LINE_END.sub("\n", text)))
    text = _SPLIT_WORD.sub(_SPLIT, _DOUBLED_HYPHEN.sub("-", text))
    for stop in _OTHER_STOPS:
        text = text.replace(stop, _END)
    return _FULL_STOP.sub("." + _END, text)


def _is_wrapped(text: str) -> bool:
    """Whether the lines end where the margin was, as in a book, and not where the sentences do."""
    sample = _marked(_sample(text))
    after_open_lines = _OPEN_LINE.findall(sample)
    lines = len(after_open_lines)
    has_capitals = next(filter(str.isalpha, sample), "").isupper()
    full_stops = sample.count("." + _END)
    carried_on = sum(map(str.islower, after_open_lines))
    if sample.count(_END) * _MOST_LINES_PER_SENTENCE < lines:
        return False
    if lines > 2 and not carried_on and any(map(str.islower, sample)):
        return False  # every line starts with a capital
    if full_stops and len(_INNER_END.findall(sample)) * _MOST_LINES_PER_SENTENCE >= max(lines, 1):
        return True  # sentences start in the middle of lines
    if has_capitals:  # then a line in lower case carries a sentence on
        return 2 * carried_on >= max(lines, 1)
    return 2 * full_stops >= max(lines, 1) and sample.rstrip().endswith(_END)


def _tokenise(texts: Iterable[str], divider: re.Pattern[str] = _WORDLESS_LINE) -> Corpus:
    numbers: dict[str, int] = defaultdict(count().__next__, {_END: -1})
    tokens, starts = array("i"), array("q", [0])
    for text in texts:
        wrapped = _is_wrapped(text)
        for piece in map(_marked, pieces(text)):
            ended = divider.sub(_END, piece) if wrapped else piece.replace("\n", _END)
            words = _token_pattern().findall(unicodedata.normalize("NFC", ended.casefold()))
            found = np.fromiter(map(numbers.__getitem__, words), np.int32, len(words))
            ends = np.flatnonzero(found < 0)
            starts.frombytes(np.unique(len(tokens) + ends - np.arange(len(ends))).tobytes())
            tokens.frombytes(found[found >= 0].tobytes())
        starts.append(len(tokens))
    del numbers[_END]
    bounds = np.frombuffer(starts, np.int64)
    return _with_split_words_mended(list(numbers), tokens, bounds[:-1][bounds[:-1] < bounds[1:]])


def _with_split_words_mended(words: list[str], numbers: "array[int]", starts: Array) -> Corpus:
    """A word split at a line's end keeps its hyphen only if the text spells it so, and never without."""
    tokens = np.frombuffer(numbers, np.int32)
    if any(_SPLIT in word for word in words):
        known, mended = set(words), {}
        for word in words:
            if _SPLIT in word:
                hyphenated, fused = word.replace(_SPLIT, "-"), word.replace(_SPLIT, "")
                mended[word] = hyphenated if hyphenated in known and fused not in known else fused
        rows: dict[str, int] = defaultdict(count().__next__)
        tokens = np.array([rows[mended.get(word, word)] for word in words], np.int32)[tokens]
        words = list(rows)
    return Corpus.ranked(words, tokens, starts)
