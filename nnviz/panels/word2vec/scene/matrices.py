"""Each step as an equation of matrices, with vectors as rows (z = h W) or as columns (z = W h)."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from nnviz.core.formula import Matrix, Num, matrix, transposed
from nnviz.panels.word2vec.scene.steps import StepName
from nnviz.panels.word2vec.scene.values import INPUT, OUTPUT, ExampleValues


class Block(NamedTuple):
    """A matrix, with the names of its rows and columns: words, or none for dimensions."""

    entries: Matrix
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()

    def turned(self, mark: str = "^T") -> "Block":
        symbol = str(self.entries.symbol)
        if mark and symbol.endswith(mark):  # turned back
            symbol = symbol.removesuffix(mark)[1:-1]
        else:
            symbol = f"({symbol}){mark}" if mark and "/" in symbol else f"{{{symbol}}}{mark}"
        return Block(transposed(self.entries, symbol), self.columns, self.rows)


Strip = list[Block | str]  # read from left to right; its last block is the result


def turned(strip: Strip) -> Strip:
    """The same equation, with both sides transposed: (A B)ᵀ = Bᵀ Aᵀ."""
    parts = [part.turned() if isinstance(part, Block) else part for part in strip]
    return [*parts[2::-1], *parts[3:]] if "·" in parts else parts


def one_hots(v: ExampleValues, rows: Sequence[int]) -> Block:
    """Every word's one-hot vector, one to a row. The example's is x."""
    names, alone = [v.names[INPUT][row] for row in rows], len(v.example.inputs) == 1

    def entry(row: int, place: int) -> Num:
        return v("x", place) if alone and row in v.times[INPUT] else Num(int(row == place), given=True)

    return Block(matrix([entry(row, place) for place in rows] for row in rows), names, names)


class Matrices:
    """Of a large vocabulary they hold `most` rows."""

    def __init__(self, values: ExampleValues, by_rows: bool, most: int) -> None:
        self.v, self.by_rows = values, by_rows
        self.shown = values.rows(INPUT, most), values.rows_in_use(OUTPUT, most)

    def _names(self, table: int) -> list[str]:
        return [self.v.names[table][row] for row in self.shown[table]]

    def _vector(self, kind: str, symbol: str, table: int | None = None) -> Block:
        places = range(self.v.dimensions) if table is None else self.shown[table]
        names = () if table is None else self._names(table)
        block = Block(matrix(([self.v(kind, place)] for place in places), symbol), names)
        return block.turned("") if self.by_rows else block

    def _table(self, kind: str, symbol: str, table: int) -> Block:
        entries = ([self.v(kind, row, i) for i in range(self.v.dimensions)] for row in self.shown[table])
        block = Block(matrix(entries, symbol.replace("W", f"W^{{({table + 1})}}")), self._names(table))
        return block.turned("") if self.by_rows and table == OUTPUT else block

    def _product(self, vector: Block, factor: Block) -> Strip:
        return [vector, "·", factor] if self.by_rows else [factor, "·", vector]

    def _outer(self, left: Block, right: Block) -> Strip:
        return [left.turned(), "·", right] if self.by_rows else [left, "·", right.turned()]

    def of(self, step: StepName) -> Strip:
        """Nothing, for a step that is not an equation of matrices."""
        v, vector, table = self.v, self._vector, self._table
        size = len(v.example.inputs)
        share = [f"/ {size}"] if size > 1 else []
        x, z = partial(vector, "x", "x", INPUT), partial(vector, "z", v.score, OUTPUT)
        h, gh = partial(vector, "h", "h"), partial(vector, "gh", "∂L/∂h")
        predicted, delta = partial(vector, "p", "ŷ", OUTPUT), partial(vector, "delta", "δ", OUTPUT)

        def lookup() -> Strip:
            inputs = table("v", "W", INPUT)
            return [*self._product(x(), inputs if self.by_rows else inputs.turned()), *share, "=", h()]

        def errors() -> Strip:
            error: Strip = [predicted(), "−", vector("y", "y", OUTPUT)]
            if max(v.times[OUTPUT].values()) > 1:
                times = Block(
                    matrix(([Num(v.times[OUTPUT][r], given=True)] for r in self.shown[OUTPUT]), "m")
                )
                error = [times.turned("") if self.by_rows else times, "⊙ (", *error, ")"]
            return [*error, "=", delta()]

        def update(kind: str, side: int) -> Strip:
            gradient, new = table("g" + kind, "∂L/∂W", side), table("n" + kind, "{W}^+", side)
            return [table(kind, "W", side), "− η", gradient, "=", new]

        def predictions() -> Strip:
            if v.objective == "softmax" and not v.overflows:
                return [vector("exp", "e^z", OUTPUT), "/ S", "=", predicted()]
            return ["softmax(" if v.objective == "softmax" else "σ(", z(), ")", "=", predicted()]

        makers: dict[StepName, Callable[[], Strip]] = {
            "lookup": lookup,
            "mean": lookup,
            "scores": lambda: [*self._product(h(), table("u", "W", OUTPUT)), "=", z()],
            "predictions": predictions,
            "errors": errors,
            "output gradients": lambda: [
                *(self._outer(h(), delta()) if self.by_rows else self._outer(delta(), h())),
                *("=", table("gu", "∂L/∂W", OUTPUT)),
            ],
            "hidden gradient": lambda: [*self._product(delta(), table("u", "W", OUTPUT).turned()), "=", gh()],
            "input gradients": lambda: [*self._outer(x(), gh()), *share, "=", table("gv", "∂L/∂W", INPUT)],
            "output update": lambda: update("u", OUTPUT),
            "input update": lambda: update("v", INPUT),
            "loss": lambda: [predicted(), "↔", vector("y", "y", OUTPUT)],
            "result": lambda: [predicted(), "→", vector("p after", "ŷ^+", OUTPUT)],
        }
        return makers[step]() if step in makers else []
