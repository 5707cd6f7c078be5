"""One view per panel: it draws a frame, and turns gestures into edits."""

from importlib import import_module
from typing import Any

from nnviz.widgets.view import View


def view_type(panel: str) -> type[View[Any]]:
    found: type[View[Any]] = import_module(f"nnviz.views.{panel}").VIEW_TYPE
    return found
