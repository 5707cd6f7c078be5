"""One view per panel: it draws a frame, and turns gestures into edits."""

from importlib import import_module
from typing import Any

from nnviz.controls.view import View


def view_type(panel: str) -> type[View[Any]]:
    found: type[View[Any]] = import_module(f"nnviz.panels.{panel}.view").VIEW_TYPE
    return found
