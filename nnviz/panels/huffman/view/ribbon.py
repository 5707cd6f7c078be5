"""A message and its bits, on a line that keeps the present ones in sight."""

from functools import partial
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF

from nnviz.core.formula import Id
from nnviz.drawing.canvas import Canvas
from nnviz.drawing.fonts import elided, text_width
from nnviz.drawing.handles import Handle
from nnviz.drawing.host import Host
from nnviz.drawing.layout import around, inset
from nnviz.drawing.theme import BODY, FORMULA, LARGE, SMALL
from nnviz.i18n import C_, _
from nnviz.panels.huffman.scene.frame import HuffmanFrame
from nnviz.panels.huffman.scene.messages import DecodingFrame, EncodingFrame, MessageFrame, Piece

HEIGHT = 84
_LONGEST_NAME, _TOTALS = 200, 140


def draw_ribbon(canvas: Canvas, rect: QRectF, frame: MessageFrame) -> None:
    """What is given goes above, and what is worked out below."""
    theme, step, decoding = canvas.theme, frame.step, isinstance(frame, DecodingFrame)
    pieces, code = frame.pieces(), frame.code
    upper, lower = rect.top() + 23, rect.bottom() - 23
    bits_y, names_y = (upper, lower) if decoding else (lower, upper)
    titles = {names_y: _("Message"), bits_y: _("Bits")}
    for y, title in titles.items():
        canvas.text(title, QPointF(rect.left(), y), BODY, theme.muted, align="left")
    line = rect.adjusted(max(text_width(title, BODY) for title in titles.values()) + 14, 0, 0, 0)
    if isinstance(frame, EncodingFrame) and frame.end:
        line.setRight(line.right() - _TOTALS)
        if canvas.known(frame.size):
            _draw_totals(canvas, rect, frame)

    size, names, widths = _fitted(frame, pieces, line.width(), decoding)
    digit = _digit(size, decoding)
    lefts = list(accumulate(widths, initial=0.0))[:-1]
    if decoding:
        now = next((i for i, piece in enumerate(pieces) if piece.start < step <= piece.stop), None)
        followed = 0 if now is None else lefts[now] + (step - pieces[now].start) * digit
    else:
        now = step - 1 if 0 < step < frame.end else None
        followed = sum(widths[:step])
    origin = line.left() - max(0, min(followed - 0.6 * line.width(), sum(widths) - line.width()))

    whole = inset(line, -1)
    spots: dict[Id, QPointF] = {}
    canvas.spots.append(spots.get)
    with canvas.clipped(line):
        for index, (piece, name, left, width) in enumerate(zip(pieces, names, lefts, widths, strict=True)):
            box = QRectF(origin + left + 2, rect.top() + 2, width - 4, rect.height() - 4)
            if not box.intersects(line):
                continue
            id = None if piece.leaf is None else code.node_id(piece.leaf)
            if piece.leaf is not None:
                lit = index == now or canvas.hovered(id)
                canvas.box(box, theme.highlight if lit else theme.panel, theme.border, radius=8)
                canvas.add(Handle(box.intersected(line), id, name))
                at = QPointF(box.center().x(), names_y)
                if whole.contains(around(at, text_width(name, size, True), 1)):
                    canvas.text(name, at, size, bold=True)
                    spots[Id("symbol", (index,))] = at
            asked = index == now and piece.leaf is not None and not canvas.shows(code.length(piece.leaf))
            if decoding or not (0 < step <= index or asked):
                spots |= _draw_bits(canvas, whole, frame, piece, QPointF(box.center().x(), bits_y), size)


def _digit(size: int, decoding: bool) -> float:
    """The width of a bit. One that can be clicked gets more."""
    return text_width("0", size) + (0.2 * size if decoding else 0)


def _fitted(
    frame: HuffmanFrame, pieces: list[Piece], room: float, decoding: bool
) -> tuple[int, list[str], list[float]]:
    """The largest type in which all fits, or else the smallest, with each piece's name and width."""
    names = ["" if piece.leaf is None else frame.tally.names[piece.leaf] for piece in pieces]
    for size in (FORMULA, LARGE, BODY):
        digit = _digit(size, decoding)
        shown = [elided(name, _LONGEST_NAME, size, True) for name in names]
        widths = [
            max(text_width(name, size, True), (piece.stop - piece.start) * digit) + 0.8 * size
            for name, piece in zip(shown, pieces, strict=True)
        ]
        if sum(widths) <= room:
            break
    return size, shown, widths


def _draw_bits(
    canvas: Canvas, line: QRectF, frame: MessageFrame, piece: Piece, at: QPointF, size: int
) -> dict[Id, QPointF]:
    """Those of one piece, around `at`, as far as they lie on the line. Returns where they are."""
    theme, digit = canvas.theme, _digit(size, isinstance(frame, DecodingFrame))
    step, spots = frame.step, {}
    first = at.x() - (piece.stop - piece.start - 1) * digit / 2
    skipped = max(0, int((line.left() - first) / digit))
    for place in range(piece.start + skipped, piece.stop):
        spot = around(QPointF(first + (place - piece.start) * digit, at.y()), digit, size + 10)
        if spot.right() > line.right():
            break
        if spot.left() < line.left():
            continue
        color, id = theme.accent, Id("bit", (place,))
        spots[id] = spot.center()
        if isinstance(frame, DecodingFrame):
            if place == step - 1 or canvas.hovered(id):
                canvas.box(spot, theme.highlight, theme.ink, radius=4)
            canvas.add(Handle(spot, id, _("Flip this bit"), partial(_flip, canvas.host, frame, place)))
            color = theme.muted if 0 < step <= place else theme.accent
        canvas.text(str(frame.bits[place]), spot.center(), size, color)
    return spots


def _draw_totals(canvas: Canvas, rect: QRectF, frame: EncodingFrame) -> None:
    muted, left = canvas.theme.muted, rect.right() - _TOTALS + 14
    canvas.text(_("Total bits"), QPointF(left, rect.top() + 12), SMALL, bold=True, align="left")
    for y, label, number in ((39, _("Huffman"), frame.size), (67, _(C_("code", "fixed")), frame.fixed_size)):
        canvas.text(label, QPointF(left, rect.top() + y), SMALL, muted, align="left")
        at, size = QPointF(rect.right() - 3, rect.top() + y), LARGE if number.value < 1000 else BODY
        canvas.number(number, at, size, bold=True, align="right", name=label)


def _flip(host: Host, frame: DecodingFrame, place: int, at: QPointF) -> None:
    host.edit(bits=frame.flipped(place))
