"""Which nodes of a tree fit a given room, and where they go. It knows nothing of drawing."""

import heapq
from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from nnviz.model.words.huffman import Tree

Shown = Mapping[int, tuple[int, int]]  # the two nodes drawn under each unfolded one
Width = Callable[[int, bool], float]  # the room that a node needs, given whether it is unfolded
Outline = list[tuple[float, float]]  # a subtree's left and right edge at each level, from its root down


class Tidy(NamedTuple):
    """Parents come before their children."""

    shown: Shown
    places: Mapping[int, tuple[float, int]]  # each node's x, from the left edge, and its level
    width: float
    levels: int
    whole: bool = True  # nothing is folded or left out


def tidy(roots: Sequence[int], shown: Shown, width: Width, spread: Callable[[int], float]) -> Tidy:
    """Reingold and Tilford's layout: neighbours as close as their outlines allow, each parent in the middle.

    `spread` is the least distance between a node's children.
    """
    order = list(roots)
    for node in order:
        order.extend(shown.get(node, ()))
    outlines: dict[int, Outline] = {}
    halves: dict[int, float] = {}
    for node in reversed(order):
        reach = width(node, node in shown) / 2
        outline = [(-reach, reach)]
        if node in shown:
            left, right = (outlines.pop(child) for child in shown[node])
            half = halves[node] = max(spread(node), _clearance(left, right)) / 2
            outline += _joined(_moved(left, -half), _moved(right, half))
        outlines[node] = outline

    places: dict[int, tuple[float, int]] = {}
    forest: Outline = []
    for root in roots:
        places[root] = (x := _clearance(forest, outlines[root]), 0)
        forest = _joined(forest, _moved(outlines[root], x))
    for node in order:
        if node in shown:
            (x, level), (first, second) = places[node], shown[node]
            places[first], places[second] = (x - halves[node], level + 1), (x + halves[node], level + 1)
    start, stop = min(edges[0] for edges in forest), max(edges[1] for edges in forest)
    return Tidy(shown, {n: (x - start, level) for n, (x, level) in places.items()}, stop - start, len(forest))


def _clearance(left: Outline, right: Outline) -> float:
    return max((one[1] - other[0] for one, other in zip(left, right, strict=False)), default=0)


def _moved(outline: Outline, shift: float) -> Outline:
    return [(start + shift, stop + shift) for start, stop in outline]


def _joined(left: Outline, right: Outline) -> Outline:
    both = [(one[0], other[1]) for one, other in zip(left, right, strict=False)]
    return both + left[len(both) :] + right[len(both) :]


@lru_cache(maxsize=64)
def unfolding(
    tree: Tree, roots: tuple[int, ...], focus: int | None, levels: int, most: int
) -> tuple[tuple[tuple[int, tuple[int, int]], ...], int]:
    """Inner nodes with their children, in the order of unfolding, and how many lead to `focus`.

    The way to `focus` comes first, without its middle if it is longer than `levels`. The heaviest follow.
    """

    def under(node: int) -> tuple[int, int]:
        left, right = tree.children[node - tree.leaf_count].tolist()
        return left, right

    way = tree.ancestry(focus) if focus is not None else []
    way = next((way[index:] for index, node in enumerate(way) if node in roots), [])
    kept = way if len(way) <= levels else way[: levels // 2] + way[len(way) - (levels + 1) // 2 :]
    shown = {}
    for index, node in enumerate(kept[:-1]):
        left, right = under(node)
        goes_left = left in way
        shown[node] = (kept[index + 1], right) if goes_left else (left, kept[index + 1])
    needed = len(shown)

    waiting = [(-float(tree.weights[root]), root, 1) for root in roots]
    heapq.heapify(waiting)
    while waiting and len(shown) < most:
        _weight, node, level = heapq.heappop(waiting)
        if node >= tree.leaf_count and level < levels:
            for child in shown.setdefault(node, under(node)):
                heapq.heappush(waiting, (-float(tree.weights[child]), child, level + 1))
    return tuple(shown.items()), needed


def fitted(
    tree: Tree,
    roots: Sequence[int],
    focus: int | None,
    room: float,
    levels: int,
    width: Width,
    spread: Callable[[int], float],
) -> Tidy:
    """As much as fits `room` and `levels`. Of a forest that is too wide, the first `roots` are kept.

    They stand with the heaviest on the left, so that the two to be merged next need not change places.
    """
    count = len(roots)
    if _row_width(roots, width) > room:  # then leave room to unfold a few
        count = max(1, bisect(range(1, count + 1), 0.7 * room, key=lambda n: _row_width(roots[:n], width)))
    kept = tuple(sorted(roots[:count], key=tree.places.__getitem__))

    def laid(unfolded: int) -> Tidy:
        return tidy(kept, dict(order[:unfolded]), width, spread)

    for depth in range(max(2, levels), 0, -1):
        order, needed = unfolding(tree, kept, focus, depth, int(room / 24))
        if laid(needed).width <= room:
            break
    layout = laid(len(order))
    if layout.width > room:
        layout = laid(needed + bisect(range(needed + 1, len(order)), room, key=lambda n: laid(n).width))
    folded = any(node >= tree.leaf_count and node not in layout.shown for node in layout.places)
    skips = any(tree.parents[child] != node for node, pair in layout.shown.items() for child in pair)
    return layout._replace(whole=not (folded or skips) and count == len(roots))


def _row_width(roots: Sequence[int], width: Width) -> float:
    return sum(width(root, False) for root in roots)
