"""Each step as an equation of matrices, with vectors as rows (z = h W) or as columns (z = W h)."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from nnviz.core.formula import Matrix, Num, column, matrix, transposed
from nnviz.core.quantity import Quantity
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
            symbol = f"({symbol}){mark}" if mark and "∂" in symbol else f"{{{symbol}}}{mark}"
        return Block(transposed(self.entries, symbol), self.columns, self.rows)


Strip = list[Block | str]  # read from left to right; its last block is the result


def turned(strip: Strip) -> Strip:
    """The same equation, with both sides transposed: (A B)ᵀ = Bᵀ Aᵀ."""
    parts = [part.turned() if isinstance(part, Block) else part for part in strip]
    return [*parts[2::-1], *parts[3:]] if "·" in parts else parts


def some_rows(table: Quantity, rows: Sequence[int]) -> Matrix:
    return matrix(([table[row, i] for i in range(table.shape[1])] for row in rows), table.symbol)


def one_hots(v: ExampleValues, rows: Sequence[int]) -> Block:
    """Every word's one-hot vector, one to a row. The example's is x."""
    names, alone = [v.names[INPUT][row] for row in rows], len(v.example.inputs) == 1

    def entry(row: int, place: int) -> Num:
        return v.x[place] if alone and row in v.times[INPUT] else Num(int(row == place), given=True)

    return Block(matrix([entry(row, place) for place in rows] for row in rows), names, names)


class Matrices:
    """Of a large vocabulary they hold `most` rows."""

    def __init__(self, values: ExampleValues, by_rows: bool, most: int) -> None:
        self.v, self.by_rows = values, by_rows
        self.shown = values.rows(INPUT, most), values.rows_in_use(OUTPUT, most)

    def _names(self, table: int) -> list[str]:
        return [self.v.names[table][row] for row in self.shown[table]]

    def _vector(self, vector: Quantity, table: int | None = None) -> Block:
        places = range(self.v.dimensions) if table is None else self.shown[table]
        names = () if table is None else self._names(table)
        block = Block(column((vector[place] for place in places), vector.symbol), names)
        return block.turned("") if self.by_rows else block

    def _table(self, tables: Sequence[Quantity], table: int) -> Block:
        block = Block(some_rows(tables[table], self.shown[table]), self._names(table))
        return block.turned("") if self.by_rows and table == OUTPUT else block

    def _product(self, vector: Block, factor: Block) -> Strip:
        return [vector, "·", factor] if self.by_rows else [factor, "·", vector]

    def _outer(self, left: Block, right: Block) -> Strip:
        return [left.turned(), "·", right] if self.by_rows else [left, "·", right.turned()]

    def of(self, step: str) -> Strip:
        """Nothing, for a step that is not an equation of matrices."""
        v, vector, table, product = self.v, self._vector, self._table, self._product
        share = [f"/ {len(v.example.inputs)}"] if len(v.example.inputs) > 1 else []
        scored = partial(vector, table=OUTPUT)
        match step:
            case "lookup" | "mean":
                inputs = table(v.vectors, INPUT)
                factors = product(vector(v.x, INPUT), inputs if self.by_rows else inputs.turned())
                return [*factors, *share, "=", vector(v.h)]
            case "scores":
                return [*product(vector(v.h), table(v.vectors, OUTPUT)), "=", scored(v.z)]
            case "predictions" if v.objective == "softmax" and not v.overflows:
                return [scored(v.exp), "/ S", "=", scored(v.p)]
            case "predictions":
                return ["softmax(" if v.objective == "softmax" else "σ(", scored(v.z), ")", "=", scored(v.p)]
            case "loss":
                return [scored(v.p), "↔", scored(v.y)]
            case "errors":
                error: Strip = [scored(v.p), "−", scored(v.y)]
                if max(v.times[OUTPUT].values()) > 1:
                    counts = (Num(v.times[OUTPUT][row], given=True) for row in self.shown[OUTPUT])
                    times = Block(column(counts, "m"))
                    error = [times.turned("") if self.by_rows else times, "⊙ (", *error, ")"]
                return [*error, "=", scored(v.delta)]
            case "output gradients":
                h, delta = vector(v.h), scored(v.delta)
                factors = self._outer(h, delta) if self.by_rows else self._outer(delta, h)
                return [*factors, "=", table(v.gradients, OUTPUT)]
            case "hidden gradient":
                return [*product(scored(v.delta), table(v.vectors, OUTPUT).turned()), "=", vector(v.gh)]
            case "input gradients":
                factors = self._outer(vector(v.x, INPUT), vector(v.gh))
                return [*factors, *share, "=", table(v.gradients, INPUT)]
            case "output update" | "input update":
                side = INPUT if step == "input update" else OUTPUT
                return [table(v.vectors, side), "− η", table(v.gradients, side), "=", table(v.updated, side)]
            case "result":
                return [scored(v.p), "→", scored(v.p_after)]
        return []
