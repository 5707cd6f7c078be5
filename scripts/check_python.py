"""Stops `make` with the cure, if pyproject.toml does not admit this Python. It must run on old ones too."""

import re
import sys
from pathlib import Path

project = (Path(__file__).resolve().parent.parent / "pyproject.toml").read_text(encoding="utf-8")
oldest, beyond = map(int, re.search(r'requires-python = ">=3\.(\d+),<3\.(\d+)"', project).groups())

if not (3, oldest) <= sys.version_info[:2] < (3, beyond):
    found, newest = ".".join(map(str, sys.version_info[:3])), f"3.{beyond - 1}"
    clear = "delete .venv, " if Path(".venv").exists() else ""
    sys.exit(
        f"nnviz needs Python 3.{oldest} to {newest}, and {sys.executable} is {found}.\n"
        f"Install one of those, {clear}and name it: make run BASE_PYTHON=python{newest}\n"
        "Or use an installer, which has its own Python: see docs/installing.md."
    )
