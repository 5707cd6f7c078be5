"""The usual ways in which a handle changes a setting."""

from collections.abc import Callable, Mapping
from functools import partial, reduce
from operator import getitem
from typing import Any

from PySide6.QtCore import QPointF

from nnviz.core.settings import Settings, replaced
from nnviz.drawing.handles import Editable, Menu
from nnviz.drawing.host import Host
from nnviz.i18n import _


def choice_menu(host: Host, name: str, labels: Mapping[Any, str]) -> Menu:
    """`labels` has the untranslated label of each value of the setting."""
    return [(_(label), partial(host.edit, **{name: value})) for value, label in labels.items()]


def click_to_edit(host: Host, **changes: Any) -> Callable[[QPointF], None]:
    return lambda at: host.edit(**changes)


def editable_entry(host: Host, settings: Settings, name: str, *index: int, step: float = 0.01) -> Editable:
    """One number of a setting that is a vector, a matrix, or a list of those."""
    values = getattr(settings, name)
    entry = reduce(getitem, index, values)
    return Editable(entry, lambda new: host.edit(**{name: replaced(values, index, new)}), step)
