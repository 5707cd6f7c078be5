"""A panel's settings. A field states its limits (`Meta`) and its control (`Control`) once, in its type.

The widgets, the validation of files and of `--set`, and the generated tests are all read from there.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, TypeVar, get_type_hints

import msgspec
from msgspec import Meta, inspect

from nnviz.formats.errors import InputError
from nnviz.i18n import N_, _, number

Changes = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Group:
    """A heading among the controls."""

    title: str
    folded: bool = False
    cosmetic: bool = False  # its settings change what is shown, and nothing that is computed


@dataclass(frozen=True, eq=False)
class Control:
    """How a field is offered. Its type picks the widget, unless the view has an editor for it."""

    label: str
    group: Group
    choices: Mapping[Any, str] | None = None  # each value's label
    slider: tuple[float, float] | None = None  # the usual range; typing reaches the field's limits
    log: bool = False
    percent: bool = False
    empty: str = ""  # what None, an empty text or a number's zero means: "automatic", "all"
    lines: int = 1  # of a text
    when: Callable[[Any], bool] = lambda settings: True


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Subclasses give every field a default, and check fields against each other in `__post_init__`."""

    def implied(self, changes: Changes) -> Changes:
        """Other fields that must follow `changes`, such as the biases when the weights change shape."""
        return {}

    def value_of(self, name: str) -> Any:
        """For code that is given a setting's name."""
        return getattr(self, name)

    def differences(self, other: "Settings") -> set[str]:
        return {name for name in self.__struct_fields__ if self.value_of(name) != other.value_of(name)}

    def only_looks_unlike(self, other: "Settings") -> bool:
        """Whether they differ in nothing but how the same thing is shown."""
        return all(fields(type(self))[name].cosmetic for name in self.differences(other))


S = TypeVar("S", bound=Settings)

EXAMPLE = Group(N_("Example"))
DATA = Group(N_("Data"))
NETWORK = Group(N_("Network"))
LEARNING = Group(N_("Learning"))
VIEW = Group(N_("View"), cosmetic=True)
COSMETIC = "cosmetic"  # in the annotation of such a field if it has no control: a zoom, a selection

LARGEST = 1e6
Number = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
Name = Annotated[str, Meta(max_length=1000)]
Decimals = Annotated[int, Meta(ge=0, le=8), Control(N_("Decimals"), VIEW)]
LearningRate = Annotated[
    float, Meta(ge=0, le=1000), Control(N_("Learning rate η"), LEARNING, slider=(1e-4, 10), log=True)
]


@dataclass(frozen=True)
class Field:
    name: str
    annotation: Any
    type: inspect.Type  # without the `| None`
    optional: bool
    control: Control | None
    cosmetic: bool


@cache
def fields(kind: type[Settings]) -> dict[str, Field]:
    found = {}
    hints = get_type_hints(kind, include_extras=True)
    for name in kind.__struct_fields__:
        info = inspect.type_info(hints[name])
        options = info.types if isinstance(info, inspect.UnionType) else (info,)
        present = [option for option in options if not isinstance(option, inspect.NoneType)]
        notes = getattr(hints[name], "__metadata__", ())
        control = next((note for note in reversed(notes) if isinstance(note, Control)), None)
        cosmetic = COSMETIC in notes or bool(control and control.group.cosmetic)
        found[name] = Field(name, hints[name], present[0], len(present) < len(options), control, cosmetic)
    return found


def checked(kind: type[Settings], name: str, value: object) -> Any:
    """`value` as the field holds it: lists and arrays become tuples."""
    if name not in fields(kind):
        message = _("There is no setting “{name}”. This panel has: {names}.")
        raise InputError(message.format(name=name, names=", ".join(fields(kind))))
    field = fields(kind)[name]
    try:
        return msgspec.convert(msgspec.to_builtins(value, enc_hook=_from_numpy), field.annotation)
    except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
        label = f"{_(field.control.label)} ({name})" if field.control else name
        message = _("{setting} must be {expected}.")
        raise InputError(message.format(setting=label, expected=_expected(field.type))) from error


def edited(settings: S, changes: Changes) -> S:
    """New, validated settings. Raises `InputError`."""
    kind = type(settings)
    given = {name: checked(kind, name, value) for name, value in changes.items()}
    following = {name: value for name, value in settings.implied(given).items() if name not in given}
    implied = {name: checked(kind, name, value) for name, value in following.items()}
    return kind(**{**msgspec.structs.asdict(settings), **implied, **given})


def replaced(values: tuple[Any, ...], index: tuple[int, ...] | int, value: object) -> tuple[Any, ...]:
    """Nested tuples with one entry changed: `replaced(weights, (layer, j, i), 0.5)`."""
    first, *rest = (index,) if isinstance(index, int) else index
    entry = replaced(values[first], tuple(rest), value) if rest else value
    return (*values[:first], entry, *values[first + 1 :])


def padded(values: tuple[Any, ...], length: int, filler: object) -> tuple[Any, ...]:
    return (*values, *[filler] * length)[:length]


def _from_numpy(value: Any) -> Any:
    return value.tolist()


def _expected(info: inspect.Type) -> str:
    match info:
        case inspect.IntType(ge=low, le=high) if low is not None and high is not None:
            return _("a whole number from {low} to {high}").format(low=number(low), high=high)
        case inspect.FloatType(ge=low, le=high) if low is not None and high is not None:
            return _("a number from {low} to {high}").format(low=number(low), high=number(high))
        case inspect.LiteralType(values=values):
            return _("one of {names}").format(names=", ".join(map(str, values)))
        case inspect.BoolType():
            return _("true or false")
        case inspect.StrType(max_length=longest):
            return _("a text of at most {most} characters").format(most=longest)
        case inspect.VarTupleType(item_type=item, min_length=least, max_length=most):
            message = _("a list of {least} to {most} entries, each {entry}")
            return message.format(least=least or 0, most=most, entry=_expected(item))
        case inspect.TupleType(item_types=items):
            return _("a list of {entries}").format(entries="; ".join(dict.fromkeys(map(_expected, items))))
        case inspect.DictType(value_type=item, max_length=most):
            message = _("an object of at most {most} names, each with {entry}")
            return message.format(most=most, entry=_expected(item))
        case inspect.StructType(fields=members) | inspect.DataclassType(fields=members):
            return _("an object with {names}").format(names=", ".join(member.name for member in members))
        case inspect.UnionType(types=options):
            return _(" or ").join(map(_expected, options))
    return "null"
