"""The tree as each mode shows it, with panning and zooming."""

from dataclasses import replace
from functools import cache, partial

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.diagrams.tree import LOOKS, Layouts, Look, Placed, TreeDiagram
from nnviz.drawing.handles import Editable, Handle
from nnviz.drawing.host import Host
from nnviz.i18n import _
from nnviz.panels.huffman.scene.building import BuildingFrame
from nnviz.panels.huffman.scene.frame import Code, HuffmanFrame
from nnviz.panels.huffman.scene.messages import EncodingFrame, MessageFrame, spelt
from nnviz.panels.huffman.scene.settings import MOST_ZOOM
from nnviz.panels.huffman.scene.softmax import SoftmaxFrame

_MOST_ROOTS = 400  # more than any stage has room for
_MOST_NAMED = 7  # leaves, above which the inner nodes go without their nₖ


def count_editor(host: Host, frame: HuffmanFrame, node: int) -> Editable | None:
    tally = frame.tally
    if frame.settings.counts_from != "table" or node >= len(tally.symbols):
        return None
    count = float(tally.counts[node])
    step, symbol = 1 if count.is_integer() else 0.01, tally.symbols[node]
    return Editable(count, lambda value: host.edit(counts={**tally.as_counts(), symbol: value}), step)


class Trees:
    """Keeps the layouts, which are slow to find, from one paint to the next."""

    def __init__(self) -> None:
        self._layouts: Layouts = {}

    def _bare(self, code: Code, key: str) -> TreeDiagram:
        return TreeDiagram(
            code.tree, code.tally.names, node_id=code.node_id, key=(code, key), layouts=self._layouts
        )

    def _counted(self, canvas: Canvas, frame: HuffmanFrame, code: Code) -> TreeDiagram:
        named, edit = code.tree.leaf_count <= _MOST_NAMED, partial(count_editor, canvas.host, frame)
        return replace(self._bare(code, "counts"), number=cache(code.short_weight), named=named, edit=edit)

    def draw_forest(self, canvas: Canvas, rect: QRectF, frame: BuildingFrame) -> None:
        """The trees that wait in the queue, gliding from where the step before left them."""
        tree, whole = frame.tree, self._counted(canvas, frame, frame.code)

        def forest(shown: BuildingFrame) -> TreeDiagram:
            queue, new = tree.queue(shown.merges_done), shown.new_node
            if new is None:
                return replace(whole, roots=queue[:_MOST_ROOTS].tolist())
            below = int(tree.children[new - tree.leaf_count, 0])
            return replace(whole, roots=[new, *queue[queue != new][:_MOST_ROOTS].tolist()], focus=below)

        # One look suits the first merge and the last, so that the type holds still.
        leaves = replace(whole, roots=range(min(tree.leaf_count, _MOST_ROOTS)))
        last, first = (_look(canvas, rect, frame, diagram) for diagram in (whole, leaves))
        look = Look(min(last.size, first.size), last.stacked)
        gliding = frame.arrived < 1 and frame.new_node is not None
        _draw(canvas, rect, frame, forest(frame), look, forest(frame.at(frame.step - 1)) if gliding else None)

    def draw_code(
        self, canvas: Canvas, rect: QRectF, frame: BuildingFrame, code: Code, title: str = ""
    ) -> None:
        def search(node: int) -> None:
            canvas.host.edit(search=frame.search_after(_heaviest(code, node)), zoom=frame.settings.zoom)

        look = None
        if title:  # both trees of a comparison are set in one type
            rect = canvas.title(title, rect, "centre")
            both = (self._counted(canvas, frame, either) for either in (frame.code, frame.balanced))
            look = max((_look(canvas, rect, frame, diagram) for diagram in both), key=LOOKS.index)
        diagram = replace(self._counted(canvas, frame, code), path=frame.lit, click=search)
        _draw(canvas, rect, frame, diagram, look)

    def draw_message(self, canvas: Canvas, rect: QRectF, frame: MessageFrame) -> None:
        def append(node: int) -> None:
            if node < frame.tree.leaf_count:
                canvas.host.edit(message=spelt(frame.tally, [*frame.leaves, node]))

        click = append if isinstance(frame, EncodingFrame) else None
        diagram = replace(self._bare(frame.code, "bare"), path=frame.lit, named=False, click=click)
        canvas.spots.append(partial(_spot, _draw(canvas, rect, frame, diagram), rect))

    def draw_softmax(self, canvas: Canvas, rect: QRectF, frame: SoftmaxFrame) -> None:
        example, size = frame.example, frame.tree.leaf_count

        def click(node: int) -> None:
            if node - size in frame.path:
                canvas.host.select(example.score(node - size).id)
            else:
                canvas.host.edit(target_word=frame.tally.symbols[_heaviest(frame.code, node)])

        diagram = replace(
            self._bare(frame.code, "softmax"),
            number=cache(lambda node: example.probability(node) if node < size else None),
            branch=cache(example.branch),
            path=frame.lit,
            focus=frame.target,
            marked=[size + k for k in frame.path if frame.known(Id("gradient", (k,)))],
            click=click,
        )
        _draw(canvas, rect, frame, diagram)


def _look(canvas: Canvas, rect: QRectF, frame: HuffmanFrame, diagram: TreeDiagram) -> Look:
    return diagram.look(rect.size() * frame.settings.zoom, canvas.decimals)


def _draw(
    canvas: Canvas,
    rect: QRectF,
    frame: HuffmanFrame,
    diagram: TreeDiagram,
    look: Look | None = None,
    before: TreeDiagram | None = None,
) -> Placed:
    """The nodes glide from where `before` has them."""
    zoom, (across, down) = frame.settings.zoom, frame.settings.pan
    chosen = look or _look(canvas, rect, frame, diagram)

    def place(diagram: TreeDiagram) -> Placed:
        placed = diagram.place(rect, chosen, canvas.decimals, zoom)
        spare = _overflow(placed, rect)
        return placed.moved(QPointF(spare[0] * (0.5 - across), spare[1] * (0.5 - down)))

    _navigation(canvas, rect, frame, placed := place(diagram))
    diagram.paint(canvas, rect, placed, place(before) if before else None, frame.arrived)
    if zoom > 1:
        at = rect.topLeft() + QPointF(2, 16)
        canvas.button(_("Whole tree"), at, lambda: canvas.host.edit(zoom=1), align="left")
    return placed


def _spot(placed: Placed, rect: QRectF, id: Id) -> QPointF | None:
    """Of a node, or of the middle of the branch above it, if that is in sight."""
    if id.name not in ("in tree", "branch") or (node := id.place[0]) not in placed.centres:
        return None
    at = placed.centres[node]
    for parent, children in placed.layout.shown.items():
        if id.name == "branch" and node in children:
            at = (at + placed.centres[parent]) / 2
    return at if rect.contains(at) else None


def _navigation(canvas: Canvas, rect: QRectF, frame: HuffmanFrame, placed: Placed) -> None:
    settings, spare = frame.settings, _overflow(placed, rect)

    def pan(start: QPointF, now: QPointF) -> None:
        moves = zip(settings.pan, (now.x() - start.x(), now.y() - start.y()), spare, strict=True)
        canvas.host.edit(pan=[_share(was - move / room) if room else was for was, move, room in moves])

    def zoom(at: QPointF, factor: float) -> None:
        level = min(max(settings.zoom * factor, 1), MOST_ZOOM)
        grown, within = level / settings.zoom, at - rect.topLeft()
        sides = zip(settings.pan, (within.x(), within.y()), spare, (rect.width(), rect.height()), strict=True)
        scrolled = [  # so that what is under the pointer stays there
            _share(((was * room + point) * grown - point) / max((room + side) * grown - side, 1))
            for was, point, room, side in sides
        ]
        canvas.host.edit(zoom=round(level, 3), pan=scrolled)

    name = _("The tree: scroll to zoom, and drag to pan")
    canvas.add(Handle(rect, name=name, drag=pan if any(spare) else None, zoom=zoom))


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
