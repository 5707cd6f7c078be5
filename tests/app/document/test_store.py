"""Only the store changes the store."""

import ast
from pathlib import Path

import nnviz.app


def test_no_other_module_sets_a_field_of_the_store():
    sources = list(Path(nnviz.app.__file__).parent.rglob("*.py"))
    assigned = [
        f"{path.name}: {ast.unparse(node)}"
        for path in sources
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if {"store", "_store"} & set(ast.unparse(node.value).split("."))
    ]
    assert sources and not assigned
