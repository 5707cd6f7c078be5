"""Every message that nnviz shows. `python -m tests.messages` prints those that lack a translation."""

import ast
import json
from functools import cache

from nnviz import RESOURCES, i18n

MARKERS = ("_", "N_", "C_", "ngettext")


@cache
def messages():
    """Where each is used."""
    found = {}
    for path in sorted((RESOURCES.parent / "nnviz").rglob("*.py")):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(call, ast.Call) and (marker := getattr(call.func, "id", "")) in MARKERS:
                texts = [argument.value for argument in call.args[:2] if isinstance(argument, ast.Constant)]
                for text in [i18n.C_(*texts)] if marker == "C_" and texts else texts:
                    found[text] = path.relative_to(RESOURCES.parent).as_posix()
    for path in (RESOURCES / "presets").glob("*.json"):
        for slide in json.loads(path.read_text(encoding="utf-8"))["slides"]:
            found |= {slide[key]: path.name for key in ("title", "caption") if key in slide}
    return found


def untranslated():
    return {text: file for text, file in messages().items() if not i18n.catalogue("pt_BR").get(text)}


if __name__ == "__main__":
    for text, file in untranslated().items():
        print(f"{file}: {json.dumps(text, ensure_ascii=False)}")
