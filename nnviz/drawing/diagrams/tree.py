"""A binary tree, or some of its subtrees, with a lit path and live numbers. What does not fit is folded."""

from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF

from nnviz.core.formula import Id, Num
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.diagrams.tree_layout import Tidy, fitted
from nnviz.drawing.fonts import elided, text_width
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.layout import around, inset
from nnviz.drawing.theme import BODY, FORMULA, HEADING, LARGE, LINE, SMALL, THICK, THIN
from nnviz.i18n import _, integer, language, subscript
from nnviz.model.words.huffman import Tree

_WIDEST = 9  # of a name, in type sizes
_MOST_LAYOUTS = 32  # that are kept
_NARROWEST = 26  # of any node, with its margins
_TALLEST_LEVEL, _MOST_STRETCH = 165, 2.6


class Look(NamedTuple):
    size: int
    stacked: bool = True  # a node's number is under its name, and not beside it

    @property
    def height(self) -> float:
        return (2 * self.size + 5 if self.stacked else self.size) + self.size / 2


LOOKS = (*map(Look, (FORMULA, LARGE, HEADING, BODY, SMALL)), Look(BODY, False), Look(SMALL, False))


class Placed(NamedTuple):
    """A layout in stage units."""

    look: Look
    layout: Tidy
    centres: dict[int, QPointF]
    extent: QSizeF

    def moved(self, shift: QPointF) -> "Placed":
        return self._replace(centres={node: at + shift for node, at in self.centres.items()})


def node_name(k: int) -> str:
    return "n" + subscript(k)


Layouts = dict[Hashable, tuple[Tidy, list[int]]]  # each with the lengths of its numbers


@dataclass
class TreeDiagram:
    """Nodes are numbered as in `model.huffman`: leaf i is word i, and inner node nₖ is V + k.

    The callables are asked only about the nodes that may be shown, so the tree can be of any size.
    A number that is not known yet has its room kept for it.
    """

    tree: Tree
    names: Sequence[str]
    number: Callable[[int], Num | None] = lambda node: None  # written in the node
    branch: Callable[[int], Num | None] | None = None  # on the branch above it, in place of its bit
    path: int | None = None  # the way to this node is lit
    focus: int | None = None  # the way to this node is never folded; by default `path`
    marked: Collection[int] = ()  # outlined in the gradient's colour
    named: bool = True  # inner nodes show their nₖ
    node_id: Callable[[int], Id] = lambda node: Id("node", (node,))  # hovering it lights the way there
    click: Callable[[int], object] | None = None
    edit: Callable[[int], Editable | None] = lambda node: None  # of a node's number
    roots: Sequence[int] = ()  # side by side, in place of the whole tree; the last are left out first
    key: Hashable = None  # stands for the names: while it and the numbers' lengths stay, so does the layout
    layouts: Layouts = field(default_factory=dict)  # a view keeps them from one paint to the next

    def draw(self, canvas: Canvas, rect: QRectF) -> Placed:
        """Fills `rect`. To zoom, pan or glide, call `place` and `paint`."""
        placed = self.place(rect, self.look(rect.size(), canvas.decimals), canvas.decimals)
        self.paint(canvas, rect, placed)
        return placed

    def look(self, room: QSizeF, decimals: int) -> Look:
        """The largest in which all fits. Failing that, one that folds little."""
        if self.tree.leaf_count * _NARROWEST <= 2 * room.width():
            needed = 0 if self.roots else len(self.tree.levels) + 1
            for look in LOOKS:
                if needed <= self._levels(room, look) and self._layout(room, look, decimals).whole:
                    return look
        depth = 0 if self._focus is None else len(self.tree.ancestry(self._focus))
        return Look(SMALL, max(depth, min(5, len(self.tree.levels) + 1)) <= self._levels(room, Look(SMALL)))

    def place(self, rect: QRectF, look: Look, decimals: int, zoom: float = 1) -> Placed:
        """Spreads the nodes around the middle of `rect`. Zooming gives them more room, so more unfold."""
        room = rect.size() * zoom
        layout = self._layout(room, look, decimals)
        gaps = layout.levels - 1
        drop = max(
            self._least_drop(look), min(_TALLEST_LEVEL, (rect.height() - look.height - 6) / max(gaps, 1))
        )
        first, last = (ends(x for x, _level in layout.places.values()) for ends in (min, max))
        margins = layout.width - (last - first)
        stretch = min(_MOST_STRETCH, max(1, room.width() / layout.width))
        extent = QSizeF(margins + (last - first) * stretch, look.height + 6 + gaps * drop)
        left = rect.center().x() - extent.width() / 2 + first
        top = rect.center().y() - gaps * drop / 2
        centres = {
            node: QPointF(left + (x - first) * stretch, top + level * drop)
            for node, (x, level) in layout.places.items()
        }
        return Placed(look, layout, centres, extent)

    def paint(
        self, canvas: Canvas, window: QRectF, placed: Placed, before: Placed | None = None, share: float = 1
    ) -> None:
        """Draws what lies within `window`. The nodes have come `share` of the way from `before`."""
        look, shown = placed.look, placed.layout.shown
        old = centres = placed.centres
        if before and share < 1:
            old = before.centres
            centres = {node: at + (old.get(node, at) - at) * (1 - share) for node, at in centres.items()}
        reach = inset(window, -_WIDEST * look.size, -look.height)
        near = {node for node, at in centres.items() if reach.contains(at)}
        pointed = next((node for node in near if self._hovered(canvas, node)), self.path)
        lit = set(self.tree.ancestry(pointed)) if pointed is not None else set()

        def arriving(node: int) -> AbstractContextManager[None]:
            return nullcontext() if node in old else canvas.faded(share**4)

        with canvas.clipped(window):
            for parent, children in shown.items():
                with arriving(parent):
                    for child in children:
                        if inset(QRectF(centres[parent], centres[child]).normalized(), -9).intersects(window):
                            self._draw_edge(canvas, parent, child, centres, child in lit)
            for node, at in centres.items():
                with arriving(node):
                    if node in near:
                        self._draw_node(canvas, window, look, node, at, node in shown, node in lit)
                    for bit, child in enumerate(shown.get(node, ())):
                        middle = (at + centres[child]) / 2
                        half = max(self._label_width(look, child, canvas.decimals) / 2 - 4, 8)
                        if inset(window, half, 8).contains(middle):
                            self._draw_branch(canvas, look, node, child, bit, middle, child in lit)

    @property
    def _focus(self) -> int | None:
        return self.path if self.focus is None else self.focus

    def _above(self, node: int) -> Num | None:
        return self.branch(node) if self.branch and node != self.tree.root else None

    def _hovered(self, canvas: Canvas, node: int) -> bool:
        if canvas.attention.hovered is None:
            return False
        numbers = (number.id for number in (self.number(node), self._above(node)) if number)
        return canvas.attention.hovered in (self.node_id(node), *numbers)

    def _least_drop(self, look: Look) -> float:
        """From one level to the next, with a bit or a number between them."""
        bit = 13 + 2 * (look.size - SMALL)  # only the smallest type is packed tight
        number = look.size + (12 if self.tree.leaf_count <= 16 else 28)  # a large tree is folded in any case
        return look.height + (max(bit, number) if self.branch else bit)

    def _levels(self, room: QSizeF, look: Look) -> int:
        return max(2, 1 + int((room.height() - look.height - 6) / self._least_drop(look)))

    def _layout(self, room: QSizeF, look: Look, decimals: int) -> Tidy:
        shape = self.tree, tuple(self.roots), self._focus, self.named
        key = self.key, shape, room.toTuple(), look, decimals, language()

        def lengths(layout: Tidy) -> list[int]:
            numbers = (number for node in layout.places for number in (self.number(node), self._above(node)))
            return [len(number.text(decimals)) for number in numbers if number]

        layout, measured = self.layouts.pop(key, (None, []))
        if layout is None or lengths(layout) != measured:
            layout = self._fitted(room, look, decimals)
            measured = lengths(layout)
        self.layouts[key] = layout, measured
        if len(self.layouts) > _MOST_LAYOUTS:
            del self.layouts[next(iter(self.layouts))]  # the one that was used longest ago
        return layout

    def _fitted(self, room: QSizeF, look: Look, decimals: int) -> Tidy:
        label = cache(partial(self._label_width, look, decimals=decimals))

        @cache
        def width(node: int, unfolded: bool) -> float:
            size = self._size(decimals, look, *self._contents(look, node, unfolded))
            return max(size.width() + look.size / 2 - 2, label(node))

        @cache
        def spread(node: int) -> float:
            left, right = self.tree.children[node - self.tree.leaf_count].tolist()
            return label(left) + label(right) + look.size

        roots = self.roots[: int(room.width() / _NARROWEST) + 2] if len(self.roots) else [self.tree.root]
        levels = self._levels(room, look)
        return fitted(self.tree, [*map(int, roots)], self._focus, room.width(), levels, width, spread)

    def _label_width(self, look: Look, node: int, decimals: int) -> float:
        """Of the number or the bit on the branch above `node`."""
        number = self._above(node)
        return text_width(number.text(decimals), _smaller(look)) + 22 if number else 14

    def _contents(self, look: Look, node: int, unfolded: bool) -> tuple[str, Num | None]:
        k = node - self.tree.leaf_count
        if k < 0:
            return elided(self.names[node], _WIDEST * look.size, look.size, True), self.number(node)
        if not unfolded:
            title = "+" + integer(int(self.tree.sizes[node]))
            return title, self.number(node) if look.stacked else None
        return node_name(k) if self.named else "", self.number(node)

    def _size(self, decimals: int, look: Look, title: str, number: Num | None) -> QSizeF:
        parts = [text_width(title, look.size, True)] if title else []
        parts += [text_width(number.text(decimals), look.size)] if number else []
        if look.stacked and len(parts) == 2:
            return QSizeF(max(*parts, look.size) + 0.9 * look.size, look.height)
        height = min(look.height, 1.9 * look.size) if parts else look.size
        return QSizeF(max(height, sum(parts) + 7 * (len(parts) - 1) + 0.9 * look.size), height)

    def _draw_edge(self, canvas: Canvas, parent: int, child: int, at: dict[int, QPointF], lit: bool) -> None:
        theme, skips = canvas.theme, self.tree.parents[child] != parent
        if lit:
            canvas.line(at[parent], at[child], theme.highlight, 4 * THICK)
        canvas.line(at[parent], at[child], theme.ink if lit else theme.muted, THICK if lit else LINE, skips)

    def _draw_branch(
        self, canvas: Canvas, look: Look, parent: int, child: int, bit: int, at: QPointF, lit: bool
    ) -> None:
        theme, size = canvas.theme, _smaller(look)
        skipped = int(self.tree.depths[child] - self.tree.depths[parent])
        if skipped == 1 and (number := self._above(child)) and canvas.known(number):
            canvas.number(number, at, size, bold=lit, pill=True)
            return
        fill = theme.highlight if lit else theme.background
        if skipped == 1:
            canvas.circle(at, size * (0.5 if size == SMALL else 0.7), fill)
            canvas.text(str(bit), at, size, theme.accent, bold=True, on=fill)
        else:
            text = _("{count} branches").format(count=integer(skipped))
            start = at + QPointF(-14 if bit == 0 else 14, -5)  # clear of a lit branch, even a flat one
            canvas.text(text, start, SMALL, theme.muted, align="right" if bit == 0 else "left")

    def _draw_node(
        self, canvas: Canvas, window: QRectF, look: Look, node: int, at: QPointF, unfolded: bool, lit: bool
    ) -> None:
        theme, id, is_leaf = canvas.theme, self.node_id(node), node < self.tree.leaf_count
        title, number = self._contents(look, node, unfolded)
        size = self._size(canvas.decimals, look, title, number)
        box = around(at, size.width(), size.height())
        inside = window.contains(box)
        if not (inside or window.intersects(box)):
            return
        lit = lit or canvas.lit(id) or bool(number and canvas.lit(number.id))
        fill = theme.highlight if lit else theme.tint(theme.accent, 0.1) if is_leaf else theme.background
        marked = node in self.marked
        outline = theme.gradient if marked else theme.ink if lit or is_leaf else theme.muted
        width = THICK if marked else LINE if lit else THIN
        radius = min(box.height() / 2, 1.1 * look.size) if unfolded else 6
        canvas.box(box, fill, outline, width, radius, dashed=not (is_leaf or unfolded))
        if not (inside or inset(window, -2).contains(box)):
            return

        name = self.names[node] if is_leaf else node_name(node - self.tree.leaf_count)
        click = (lambda at: action(node)) if (action := self.click) else None
        canvas.add(
            Handle(box, id, name if is_leaf or unfolded else _("Folded: {name}").format(name=name), click)
        )
        title_at = number_at = at
        number = number if number and canvas.known(number) else None
        if title and number and look.stacked:
            apart = QPointF(0, look.size / 2 + 2)
            title_at, number_at = at - apart, at + apart
        elif title and number:
            title_at = at - QPointF(text_width(number.text(canvas.decimals), look.size) / 2 + 3.5, 0)
            number_at = at + QPointF(text_width(title, look.size, True) / 2 + 3.5, 0)
        if title:
            color = theme.ink if is_leaf or unfolded else theme.muted
            canvas.text(title, title_at, look.size, color, bold=is_leaf, on=fill)
        if number:
            spot = canvas.text(canvas.written(number), number_at, look.size, canvas.color_of(number), on=fill)
            canvas.add(Handle(inset(spot, -3, -1), number.id, name, edit=self.edit(node)))


def _smaller(look: Look) -> int:
    return max(SMALL, look.size - 4)
