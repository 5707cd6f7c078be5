"""The words, their vectors and the three matrices, and how they keep fitting each other."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from nnviz.core.attention_head import LONGEST_NAME, MOST_TOKENS
from nnviz.core.settings import (
    EXAMPLE,
    VIEW,
    Changes,
    Control,
    Decimals,
    Group,
    Number,
    Settings,
    fields,
    padded,
)
from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _, integer
from nnviz.model.initializers import random_stream

PENCIL = 8  # the most words, or columns, of an example that is worked by hand
MATRICES = ("query", "key", "value")
_WIDEST = 2048
_MOST_NUMBERS = 380_000  # however they are written, these fit in a lesson's 10 MB of settings

Rows = tuple[tuple[float, ...], ...]
_Label = Annotated[str, Meta(max_length=LONGEST_NAME)]
_Row = Annotated[tuple[Number, ...], Meta(min_length=1, max_length=_WIDEST)]
_Matrix = Annotated[tuple[_Row, ...], Meta(min_length=1, max_length=_WIDEST)]
_Bias = Annotated[tuple[Number, ...], Meta(max_length=_WIDEST)]
ATTENTION = Group(N_("Attention"))


def _by_hand(settings: "AttentionSettings") -> bool:
    return len(settings.query) <= PENCIL


class AttentionSettings(Settings, frozen=True):
    tokens: Annotated[
        tuple[_Label, ...],
        Meta(min_length=1, max_length=_WIDEST),
        Control(N_("Words"), EXAMPLE, when=_by_hand),
    ] = ("money", "by", "the", "river", "bank")
    vectors: Annotated[_Matrix, Control(N_("Dimensions"), EXAMPLE, when=_by_hand)] = (
        *((3.0, 0.0), (0.0, -1.0), (-1.0, 0.0), (0.0, 4.0), (1.0, 1.0)),
    )
    features: Annotated[tuple[_Label, ...], Meta(max_length=PENCIL)] = ()  # what each dimension means
    query: Annotated[_Matrix, Control(N_("Columns of Q and K"), EXAMPLE, when=_by_hand)] = (
        (1.0, 1.0),
        (1.0, -1.0),
    )
    key: _Matrix = ((0.5, 0.5), (0.5, -0.5))
    value: _Matrix = ((1.0, 0.0), (0.0, 1.0))
    query_bias: _Bias = ()
    key_bias: _Bias = ()
    value_bias: _Bias = ()
    origin: _Label = ""  # the model's head that these numbers are from
    scaled: Annotated[bool, Control(N_("Scale by 1/√d"), ATTENTION)] = True
    causal: Annotated[bool, Control(N_("Causal mask"), ATTENTION)] = False
    positions: Annotated[bool, Control(N_("Add positions"), ATTENTION)] = False
    heads: Annotated[int, Meta(ge=1, le=12), Control(N_("Heads"), ATTENTION)] = 1
    step_by: Annotated[
        Literal["token", "matrix"],
        Control(N_("Step by"), VIEW, {"token": N_("token"), "matrix": N_("matrix")}),
    ] = "token"
    word: Annotated[int, Meta(ge=1, le=_WIDEST), Control(N_("Follow"), VIEW)] = 1
    head: Annotated[int, Meta(ge=1, le=12), Control(N_("Head shown"), VIEW, when=lambda s: s.heads > 1)] = 1
    decimals: Decimals = 2

    def __post_init__(self) -> None:
        if len(self.tokens) > MOST_TOKENS:
            message = _("Attention is shown for at most {most} tokens, and this text has {count}.")
            raise InputError(message.format(most=MOST_TOKENS, count=len(self.tokens)))
        matrices: dict[str, Rows] = {name: self.value_of(name) for name in ("vectors", *MATRICES)}
        for name, rows in matrices.items():
            if len(set(map(len, rows))) > 1:
                raise InputError(_("The rows of {name} must be equally long.").format(name=name))
        if len(self.vectors) != len(self.tokens):
            message = _("There are {tokens} tokens and {rows} rows of vectors. Give one row for each token.")
            raise InputError(message.format(tokens=len(self.tokens), rows=len(self.vectors)))
        for name in MATRICES:
            self._check_matrix(name, matrices[name], self.value_of(f"{name}_bias"))
        if len(self.query[0]) != len(self.key[0]):
            raise InputError(_("query and key must have equally many columns, for their dot products."))
        if sum(len(rows) * len(rows[0]) for rows in matrices.values()) > _MOST_NUMBERS:
            message = _("The vectors and matrices may hold {most} numbers in all. Use fewer tokens.")
            raise InputError(message.format(most=integer(_MOST_NUMBERS)))
        if self.word > len(self.tokens):
            raise InputError(_("There is no token {number} to follow.").format(number=self.word))
        if self.head > self.heads:
            raise InputError(_("There is no head {number} to show.").format(number=self.head))

    def _check_matrix(self, name: str, rows: Rows, bias: tuple[float, ...]) -> None:
        width, columns = len(self.vectors[0]), len(rows[0])
        if len(rows) != width:
            message = _("{name} needs {width} rows, one for each dimension of the vectors, as in X W.")
            raise InputError(message.format(name=name, width=width))
        if columns % self.heads:
            message = _("{heads} heads cannot share the {columns} columns of {name} equally.")
            raise InputError(message.format(heads=self.heads, columns=columns, name=name))
        if bias and len(bias) != columns:
            message = _("{name}_bias needs {columns} numbers, one for each column of {name}.")
            raise InputError(message.format(name=name, columns=columns))

    def implied(self, changes: Changes) -> Changes:
        """A word keeps its vector wherever it moves, and the matrices that were not given are resized."""
        following = self._words_after(changes)
        given = [changes[name] for name in MATRICES if name in changes]
        width = len(changes["vectors"][0]) if "vectors" in changes else len((given or [self.query])[0])
        following["vectors"] = resized(following["vectors"], width)
        heads = changes.get("heads", self.heads)
        for name, twin in (("query", "key"), ("key", "query"), ("value", "value")):
            rows = self.value_of(name)
            columns = len(changes.get(name, changes.get(twin, rows))[0])
            if name not in changes and twin not in changes:
                columns += -columns % heads
            if (len(rows), len(rows[0])) != (width, columns):
                if name not in changes:
                    following[name] = resized(rows, columns, width)
                if bias := self.value_of(f"{name}_bias"):
                    following[f"{name}_bias"] = padded(bias, columns, 0.0)
        new_words = not set(changes.get("tokens", self.tokens)) & set(self.tokens)
        if width != len(self.query) or (new_words and "vectors" in changes):
            following["features"] = ()
        if not all(fields(AttentionSettings)[name].cosmetic for name in changes):
            following["origin"] = ""
        following["head"] = min(self.head, heads)
        return {name: value for name, value in following.items() if value is not self.value_of(name)}

    def _words_after(self, changes: Changes) -> dict[str, Any]:
        tokens, vectors = changes.get("tokens", self.tokens), changes.get("vectors", self.vectors)
        if "tokens" not in changes and len(vectors) != len(tokens):
            tokens = (*tokens, *(f"w{k + 1}" for k in range(len(tokens), len(vectors))))[: len(vectors)]
        elif "vectors" not in changes and tokens != self.tokens:
            known, width = dict(zip(self.tokens, self.vectors, strict=True)), len(self.query)
            vectors = tuple(known.get(token) or _new_vector(token, width) for token in tokens)
        followed, word = self.tokens[self.word - 1], min(self.word, len(tokens))
        if tokens[word - 1] != followed and followed in tokens:
            word = tokens.index(followed) + 1
        return {"tokens": tokens, "vectors": vectors, "word": word}


def _new_vector(token: str, width: int) -> tuple[float, ...]:
    """Halves from −1.5 to 3, always the same for one word."""
    return tuple((random_stream(0, token).integers(-3, 7, width) / 2).tolist())


def resized(rows: Rows, columns: int, count: int | None = None) -> Rows:
    """Cut, or else extended as the identity matrix goes on, so that a new row or column has an effect."""
    count = count or len(rows)
    if (len(rows), len(rows[0])) == (count, columns):
        return rows
    side = min(count, columns)
    return tuple(
        tuple(
            rows[j][i] if j < len(rows) and i < len(rows[j]) else float(i % side == j % side)
            for i in range(columns)
        )
        for j in range(count)
    )
