"""The slips that students make, each derived by altering the formula as it is written."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from nnviz.core.arithmetic import Operation, Term, work_out
from nnviz.core.formula import Id, Num
from nnviz.core.settings import Settings
from nnviz.core.steps import SteppedFrame
from nnviz.core.study.by_hand import ByHand
from nnviz.core.study.symbols import symbol_text
from nnviz.core.study.terms import (
    activation_input,
    is_a,
    negative,
    parts_of,
    product,
    summed,
    unsigned,
    within,
    written,
)
from nnviz.i18n import N_, _

KINDS = {  # their names, with the likeliest first
    "bias": N_("Forgotten bias"),
    "activation": N_("Skipped activation"),
    "slope": N_("Forgotten slope"),
    "sign": N_("Wrong sign"),
    "rate": N_("Forgotten learning rate"),
    "decimal place": N_("Misplaced decimal point"),
    "logarithm": N_("Wrong base of the logarithm"),
    "updated": N_("Updated weight for the old one"),
    "term sign": N_("Wrong sign of a term"),
    "operation": N_("Skipped operation"),
    "factor": N_("Forgotten factor"),
    "term": N_("Forgotten term"),
    "sum for product": N_("Sum for a product"),
    "misplaced": N_("Another value of the step"),
    "transposed": N_("Column for a row"),
    "term decimal place": N_("Misplaced decimal point in a term"),
    "product for sum": N_("Product for a sum"),
    "inverted": N_("Fraction upside down"),
    "doubled": N_("Doubled for squared"),
}
WRONG_SIGN = N_("The size is right, but the sign is not.")
WRONG_POINT = N_("The digits are right, but the decimal point is in the wrong place.")
SHIFTS = (10.0, 0.1, 100.0, 0.01)  # of the decimal point
_LARGEST = 100  # numbers and operations in a formula that is altered part by part
_BIAS, _SLOPE = re.compile(r"[bc](?![a-z(])"), re.compile(r"\w+′\(")  # how their symbols begin


class Altered(NamedTuple):
    """A formula with one slip in it."""

    kind: str
    term: Term
    message: str  # in English, with {0} and {1} for what it is `about`
    about: tuple[Term, ...] = ()

    def sentence(self, name: Callable[[Num], str]) -> str:
        return _(self.message).format(*(written(term, name) for term in self.about))


def alterations(by_hand: ByHand, result: Num, others: list[Num]) -> list[Altered]:
    """The likeliest first. `others` are the step's other results."""
    term = by_hand.term(result)
    found = list(_of_the_value(term, others))
    if sum(1 for _part in within(term)) <= _LARGEST:
        found += [*_of_the_operands(by_hand, result, term), *_throughout(term), *_anywhere(term)]
        if (misread := by_hand.term(result, transposed=True)) != term:
            message = N_("That goes down a column of the first matrix. Go along its row.")
            found.append(Altered("transposed", misread, message))
    order = list(KINDS)
    return sorted(found, key=lambda altered: order.index(altered.kind))


def _of_the_value(term: Term, others: list[Num]) -> Iterator[Altered]:
    yield Altered("sign", negative(term), WRONG_SIGN)
    for factor in SHIFTS:
        yield Altered("decimal place", product(term, factor), WRONG_POINT)
    if (z := activation_input(term)) is not None:
        yield Altered(
            "activation", z, N_("That is {0} itself. Put it through the activation function."), (z,)
        )
    if len(others) == 1:  # among more, a guess would match one, and so give it away
        yield Altered("misplaced", others[0], N_("That is {0}, the step’s other result."), (others[0],))


def _of_the_operands(by_hand: ByHand, result: Num, term: Term) -> Iterator[Altered]:
    """The right formula, with numbers from an earlier or a later step."""
    operands = [part for part in within(term) if isinstance(part, Num) and part.id]
    inputs = {one: activation_input(by_hand.term(one)) for one in operands if not one.given}
    message = N_("That uses {1} in place of {0}. Use the value after the activation function.")
    yield from _substituted(
        "activation", term, {one: z for one, z in inputs.items() if z is not None}, message
    )
    if result.role == "gradient" and isinstance(by_hand.frame, SteppedFrame):
        message = N_("That uses the updated {0}. All gradients are computed at the old weights.")
        yield from _substituted("updated", term, _updates(by_hand.frame, operands), message)


def _substituted(kind: str, term: Term, others: Mapping[Num, Term], message: str) -> Iterator[Altered]:
    if others:
        altered = _mapped(term, lambda part: others.get(part, part) if isinstance(part, Num) else part)
        yield Altered(kind, altered, message, next(iter(others.items())))


def _updates(frame: SteppedFrame[Settings], operands: list[Num]) -> dict[Num, Term]:
    """What later steps make of these numbers, by a formula such as w′ = w − η × g."""
    steps = frame.steps
    updates: dict[Num, Term] = {}
    for name in dict.fromkeys(id.name for step in steps.order[frame.stage + 1 :] for id in step.computes):
        for old in (operand for operand in operands if operand.given):
            new = Id(name, old.id.place if old.id else ())
            quantity = steps.quantity_of(new)
            if quantity is not None and (index := quantity.index_of(new)) is not None:
                updates.update(pair for pair in quantity.equation(*index).updates() if pair[0] == old)
    return updates


def _mapped(term: Term, change: Callable[[Term], Term]) -> Term:
    if isinstance(term, Operation):
        term = Operation(term.name, tuple(_mapped(part, change) for part in term.parts))
    return change(term)


def _throughout(term: Term) -> Iterator[Altered]:
    """A slip that comes of a misunderstanding is made at every chance."""

    def renamed(old: str, new: str) -> Term:
        return _mapped(term, lambda part: Operation(new, parts_of(part, old)) if is_a(part, old) else part)

    def powers(change: Callable[[Term, Term], Term | None]) -> Term:
        return _mapped(term, lambda part: (is_a(part, "^") and change(*parts_of(part, "^"))) or part)

    natural = N_("That uses log₁₀. Here ln is the natural logarithm, of base e.")
    candidates = [
        Altered("logarithm", renamed("ln", "log10"), natural),
        Altered("logarithm", renamed("ln", "log2"), N_("That uses log₂. Here ln is the natural logarithm.")),
        Altered("logarithm", renamed("log2", "ln"), N_("That uses ln. Bits are counted with log₂.")),
        Altered("logarithm", renamed("log2", "log10"), N_("That uses log₁₀. Bits are counted with log₂.")),
        Altered(
            "term sign",
            powers(
                lambda base, exponent: Operation("^", (base, negative(exponent))) if base == "e" else None
            ),
            N_("That has the wrong sign in the exponent."),
        ),
        Altered("operation", renamed("ln", "+"), N_("That skips the logarithm.")),
        Altered("operation", renamed("sqrt", "+"), N_("That skips the square root.")),
        Altered(
            "operation",
            powers(lambda base, exponent: exponent if base == "e" else None),
            N_("That uses the exponent itself. Raise e to it."),
        ),
        Altered(
            "operation",
            powers(lambda base, exponent: base if exponent == 2 else None),
            N_("That skips the squaring."),
        ),
        Altered(
            "doubled",
            powers(lambda base, exponent: product(base, 2.0) if exponent == 2 else None),
            N_("That doubles instead of squaring."),
        ),
        Altered("sum for product", renamed("×", "+"), N_("That adds where the formula multiplies.")),
    ]
    yield from (candidate for candidate in candidates if candidate.term != term)
    if is_a(term, "+") and not any(is_a(part, "negative", "×") for part in parts_of(term, "+")):
        message = N_("That multiplies where the formula adds.")
        yield Altered("product for sum", product(*parts_of(term, "+")), message)


def _anywhere(term: Term, one_of_many: bool = False) -> Iterator[Altered]:
    """A slip in one operation, the outermost first. Nobody drops a factor from one of many products."""
    if not isinstance(term, Operation):
        return
    name, parts = term
    if name == "+":
        yield from _of_a_sum(parts)
    elif name == "×" and not one_of_many:
        yield from _of_a_product(parts)
    elif name == "/":
        if parts[0] == 1:
            yield Altered("inverted", parts[1], N_("That is {0}. Divide 1 by it."), parts[1:])
        else:
            yield Altered("operation", parts[0], N_("That skips the division by {0}."), parts[1:])
            yield Altered("inverted", Operation("/", parts[::-1]), N_("That divides the wrong way round."))
    many = name == "+" and sum(is_a(part, "×") for part in parts) > 1
    for place, part in enumerate(parts):
        for altered in _anywhere(part, many):
            yield altered._replace(term=Operation(name, _with(parts, place, altered.term)))


def _with(parts: tuple[Term, ...], place: int, *instead: Term) -> tuple[Term, ...]:
    return (*parts[:place], *instead, *parts[place + 1 :])


def _symbol(term: Term) -> str:
    return symbol_text(term.symbol) if isinstance(term, Num) else ""


def is_slope(term: Term) -> bool:
    return bool(_SLOPE.match(_symbol(term)))


def _of_a_sum(terms: tuple[Term, ...]) -> Iterator[Altered]:
    for place, term in reversed(list(enumerate(terms))):
        bare, without = unsigned(term), summed(*_with(terms, place))
        if place == len(terms) - 1 and _BIAS.match(_symbol(term)):
            yield Altered("bias", without, N_("That is the sum without the bias."))
        else:
            yield Altered("term", without, N_("That leaves out the term {0}."), (bare,))
        below_zero = work_out(bare) < 0
        if bare is not term:
            minus = N_("Mind the signs: {0} is negative, so subtracting it adds.")
            message = minus if below_zero else N_("That adds {0}, which is to be subtracted.")
            yield Altered("term sign", summed(*_with(terms, place, bare)), message, (bare,))
        elif below_zero:
            message = N_("That loses a minus sign: {0} is negative.")
            yield Altered("term sign", summed(*_with(terms, place, negative(term))), message, (bare,))
        elif is_a(term, "×", "^") and any(work_out(part) < 0 for part in _factors(term)):
            message = N_("Minus times minus is plus, so {0} is positive.")
            yield Altered("term sign", summed(*_with(terms, place, negative(term))), message, (bare,))
        if is_a(bare, "×", "^"):
            for factor in (10.0, 0.1):
                message = N_("Check {0}: its decimal point is in the wrong place.")
                shifted = summed(*_with(terms, place, product(term, factor)))
                yield Altered("term decimal place", shifted, message, (bare,))


def _factors(term: Term) -> tuple[Term, ...]:
    """Of a product, or the base of a power."""
    return parts_of(term, "^")[:1] if is_a(term, "^") else parts_of(term, "×")


def _of_a_product(factors: tuple[Term, ...]) -> Iterator[Altered]:
    for place, factor in enumerate(factors):
        kind, message = "factor", N_("That leaves out the factor {0}.")
        if _symbol(factor) == "η":
            kind, message = "rate", N_("That leaves out the learning rate, {0}.")
        elif is_slope(factor):
            kind, message = "slope", N_("That leaves out the activation’s slope, {0}.")
        yield Altered(kind, product(*_with(factors, place)), message, (factor,))
