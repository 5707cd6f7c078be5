"""The tree as each mode shows it, with panning and zooming."""

from dataclasses import replace
from functools import cache, partial

from PySide6.QtCore import QPointF, QRectF, QSizeF

from nnviz.drawing.canvas import Canvas
from nnviz.drawing.diagrams.tree import LOOKS, Look, Placed, TreeDiagram
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.host import Host
from nnviz.drawing.theme import BODY
from nnviz.i18n import _
from nnviz.panels.huffman.scene.building import Building
from nnviz.panels.huffman.scene.code import Code
from nnviz.panels.huffman.scene.frame import HuffmanFrame
from nnviz.panels.huffman.scene.messages import Encoding, spelt
from nnviz.panels.huffman.scene.settings import MOST_ZOOM
from nnviz.panels.huffman.scene.softmax import Softmax

_MOST_ROOTS = 400  # more than any stage has room for
_MOST_NAMED = 7  # leaves, above which the inner nodes go without their nₖ


def count_editor(host: Host, frame: HuffmanFrame, node: int) -> Editable | None:
    tally = frame.tally
    if frame.settings.counts_from != "table" or node >= len(tally.symbols):
        return None
    count = float(tally.counts[node])
    return Editable(
        count,
        lambda value: host.edit(counts={**tally.as_counts(), tally.symbols[node]: value}),
        1 if count.is_integer() else 0.01,
    )


def _counted(code: Code) -> TreeDiagram:
    named, weight = code.tree.leaf_count <= _MOST_NAMED, cache(code.short_weight)
    return TreeDiagram(code.tree, code.tally.names, weight, named=named, node_id=code.node_id, key=code)


def _steady_look(code: Code, room: QSizeF, decimals: int) -> Look:
    """One that suits the first merge and the last, so that the type holds still."""
    whole = _counted(code)
    leaves = replace(whole, roots=range(min(code.tree.leaf_count, _MOST_ROOTS)))
    looks = whole.look(room, decimals), leaves.look(room, decimals)
    return Look(min(look.size for look in looks), looks[0].stacked)


class Trees:
    def __init__(self, host: Host) -> None:
        self.host = host

    def draw_forest(self, canvas: Canvas, rect: QRectF, frame: HuffmanFrame, mode_steps: Building) -> None:
        """The trees that wait in the queue, gliding from where the step before left them."""

        def forest(step: int) -> TreeDiagram:
            queue, new = mode_steps.tree.queue(mode_steps.merges_done(step)), mode_steps.new_node(step)
            diagram = replace(_counted(frame.code), edit=partial(count_editor, self.host, frame))
            if new is None:
                return replace(diagram, roots=queue[:_MOST_ROOTS].tolist())
            below = int(mode_steps.tree.children[new - mode_steps.tree.leaf_count, 0])
            return replace(diagram, roots=[new, *queue[queue != new][:_MOST_ROOTS].tolist()], focus=below)

        room = rect.size() * frame.settings.zoom
        look = _steady_look(frame.code, room, canvas.decimals)
        gliding = frame.arrived < 1 and mode_steps.new_node(frame.step) is not None
        self._draw(canvas, rect, frame, forest(frame.step), look, forest(frame.step - 1) if gliding else None)

    def draw_code(
        self, canvas: Canvas, rect: QRectF, frame: HuffmanFrame, code: Code, title: str = ""
    ) -> None:
        if title:
            canvas.text(title, QPointF(rect.center().x(), rect.top() + 11), BODY, bold=True)
            rect = rect.adjusted(0, 30, 0, 0)
        path = frame.mode_steps.lit(frame.step)
        diagram = replace(_counted(code), path=path, edit=partial(count_editor, self.host, frame))
        if isinstance(frame.mode_steps, Building):
            diagram = replace(diagram, click=partial(self._search, frame, code))
        else:
            click = (
                partial(self._append, frame.mode_steps) if isinstance(frame.mode_steps, Encoding) else None
            )
            diagram = replace(diagram, number=lambda node: None, named=False, click=click, key=(code, "bare"))
        look = None
        if title:  # both trees of a comparison are set in one type
            room = rect.size() * frame.settings.zoom
            looks = (_counted(either).look(room, canvas.decimals) for either in (frame.code, frame.balanced))
            look = max(looks, key=LOOKS.index)
        self._draw(canvas, rect, frame, diagram, look)

    def draw_softmax(self, canvas: Canvas, rect: QRectF, frame: HuffmanFrame, mode_steps: Softmax) -> None:
        tree, example, step, size = (
            mode_steps.tree,
            mode_steps.example,
            frame.step,
            mode_steps.tree.leaf_count,
        )

        def known(node: int, on_branch: bool) -> bool:
            if on_branch:
                return mode_steps.has_branches(int(tree.parents[node]) - size, step)
            return mode_steps.has_probability(node, step)

        def click(node: int) -> None:
            if node - size in mode_steps.path:
                self.host.select(example.score(node - size).id)
            else:
                self.host.edit(target_word=mode_steps.tally.symbols[_heaviest(frame.code, node)])

        diagram = TreeDiagram(
            tree,
            mode_steps.tally.names,
            number=cache(lambda node: example.probability(node) if node < size else None),
            branch=cache(example.branch),
            known=known,
            path=mode_steps.lit(step),
            focus=mode_steps.target,
            key=(frame.code, "softmax"),
            marked=[size + k for k in mode_steps.path if mode_steps.has_gradient(k, step)],
            node_id=frame.code.node_id,
            click=click,
        )
        self._draw(canvas, rect, frame, diagram)

    def _draw(
        self,
        canvas: Canvas,
        rect: QRectF,
        frame: HuffmanFrame,
        diagram: TreeDiagram,
        look: Look | None = None,
        before: TreeDiagram | None = None,
    ) -> None:
        """The nodes glide from where `before` has them."""
        zoom, (across, down) = frame.settings.zoom, frame.settings.pan
        chosen = look or diagram.look(rect.size() * zoom, canvas.decimals)

        def place(diagram: TreeDiagram) -> Placed:
            placed = diagram.place(rect, chosen, canvas.decimals, zoom)
            spare = _overflow(placed, rect)
            return placed.moved(QPointF(spare[0] * (0.5 - across), spare[1] * (0.5 - down)))

        self._navigation(canvas, rect, frame, placed := place(diagram))
        diagram.paint(canvas, rect, placed, place(before) if before else None, frame.arrived)
        if zoom > 1:
            at = rect.topLeft() + QPointF(2, 16)
            canvas.button(_("Whole tree"), at, lambda: self.host.edit(zoom=1), align="left")

    def _navigation(self, canvas: Canvas, rect: QRectF, frame: HuffmanFrame, placed: Placed) -> None:
        settings, spare = frame.settings, _overflow(placed, rect)

        def pan(start: QPointF, now: QPointF) -> None:
            moves = zip(settings.pan, (now.x() - start.x(), now.y() - start.y()), spare, strict=True)
            self.host.edit(pan=[_share(was - move / room) if room else was for was, move, room in moves])

        def zoom(at: QPointF, factor: float) -> None:
            level = min(max(settings.zoom * factor, 1), MOST_ZOOM)
            grown, within = level / settings.zoom, at - rect.topLeft()
            sides = zip(
                settings.pan, (within.x(), within.y()), spare, (rect.width(), rect.height()), strict=True
            )
            scrolled = [  # so that what is under the pointer stays there
                _share(((was * room + point) * grown - point) / max((room + side) * grown - side, 1))
                for was, point, room, side in sides
            ]
            self.host.edit(zoom=round(level, 3), pan=scrolled)

        name = _("The tree: scroll to zoom, and drag to pan")
        canvas.add(Handle(rect, name=name, drag=pan if any(spare) else None, zoom=zoom))

    def _search(self, frame: HuffmanFrame, code: Code, node: int) -> None:
        self.host.edit(search=frame.search_after(_heaviest(code, node)), zoom=frame.settings.zoom)

    def _append(self, mode_steps: Encoding, node: int) -> None:
        if node < mode_steps.tree.leaf_count:
            self.host.edit(message=spelt(mode_steps.tally, [*mode_steps.leaves, node]))


def _heaviest(code: Code, node: int) -> int:
    """The leaf that is reached from `node` by keeping left."""
    while node >= code.tree.leaf_count:
        node = int(code.tree.children[node - code.tree.leaf_count, 0])
    return node


def _overflow(placed: Placed, rect: QRectF) -> tuple[float, float]:
    spare = placed.extent - rect.size()
    return (spare.width() if spare.width() > 1 else 0), (spare.height() if spare.height() > 1 else 0)


def _share(value: float) -> float:
    return round(min(max(value, 0), 1), 4)
