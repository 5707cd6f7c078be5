"""Whether the words that were written for an example still hold once it has other numbers."""

import re
from collections.abc import Iterable

from nnviz.core.formula import numbers_in
from nnviz.core.scene import AnyScene, State, open_exercise, open_scene

_MOST_STEPS = 60  # that are looked through
# A number in a text, unless it is an index, as in x1, x_1 or W^{(2)}.
_FIGURE = re.compile(r"(?<![\w^])(?<![_^]\{)(?<!\^\{\()(\d+(?:[.,]\d+)*)(\s?%)?")


def holds_for(text: str, state: State, seeds: Iterable[int]) -> bool:
    """Whether it quotes no figure that may be the state's alone, and not those exercises'.

    A whole number that is none of the changed values is harmless, as in "due on 15 March".
    """
    if not (figures := _FIGURE.findall(text)):
        return True
    old = _values(open_scene(state))
    scenes = filter(None, (open_exercise(state, seed) for seed in seeds))
    kept = old.intersection(*map(_values, scenes))
    same, changed = ({value for _name, value in values} for values in (kept, old - kept))

    def holds(digits: str, percent: str) -> bool:
        if digits.isdecimal() and not percent:
            return float(digits) not in changed
        parts = re.split("[.,]", digits)
        if len(parts) > 2:  # a date, or a list with no spaces
            return "," not in digits
        value = round(float(".".join(parts)) / (100 if percent else 1), 9)
        return value in same - changed

    return all(holds(*figure) for figure in figures)


def _values(scene: AnyScene) -> set[tuple[object, float]]:
    """The numbers in its steps' formulas, each with its name."""
    cards = list(scene.questions() or ())
    for position in range(1 if scene.pacing.endless else int(min(scene.end, _MOST_STEPS)) + 1):
        list(scene.seek(position))
        cards += filter(None, [scene.frame().explanation()])
    parts = (part for card in cards for one in card.equations for part in (one.result, one.formula))
    return {(n.id or n.symbol, round(abs(n.value), 9)) for part in parts for n in numbers_in(part)}
