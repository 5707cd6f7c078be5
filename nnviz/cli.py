"""The command line: open the window, list the panels, export, mark, or download a model."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from nnviz import __version__, i18n
from nnviz.formats.errors import InputError

_THEMES = ["light", "dark", "contrast"]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def _parser(command: str) -> _Parser:
    others = (
        "Other commands: nnviz list [--json]; nnviz export SOURCE -o OUT [options]; "
        "nnviz mark LESSON FILE... -o OUT [options]; nnviz download NAME."
    )
    name, purpose = f"nnviz {command}".strip(), "See how neural networks work."
    parser = _Parser(prog=name, description=purpose, epilog="" if command else others, allow_abbrev=False)
    option = parser.add_argument
    option("--version", action="version", version=f"nnviz {__version__}")
    option("--lang", choices=list(i18n.LANGUAGES), help="by default the system's")
    if command == "list":
        option("--json", action="store_true")
        return parser
    if command == "download":
        option("name", metavar="NAME", help="a pretrained model, such as distilgpt2")
        return parser
    if command == "mark":
        option("lesson", metavar="LESSON", help="what the assignment was exported from")
        option("files", nargs="+", type=Path, metavar="FILE", help="a student's file, a folder, or a zip")
        option(
            "-o", "--output", required=True, metavar="OUT", help="the marks, as .csv or .xlsx; - prints CSV"
        )
        option("--tries", type=int, metavar="N", help="that count at each step; by default the lesson's")
        option("--feedback", type=Path, metavar="FOLDER|ZIP", help="a PDF for each student")
        option("--picture", type=Path, metavar="FILE", help="the picture of the class, as .png or .pdf")
        option("--theme", choices=_THEMES)
        return parser
    sources = "a panel, panel/preset, course/N, a file, or a model's folder"
    data = "a table, a text, word vectors, or a model's folder"
    option("source", nargs=None if command else "?", default="", metavar="SOURCE", help=sources)
    option("--data", action="append", default=[], type=Path, metavar="FILE", help=data)
    option(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="a setting, as JSON or a bare word"
    )
    option("--step", metavar="N|end", help="the player's position; epochs, in a panel that trains")
    option("--slide", type=int, metavar="N", help="counted from 1")
    option("--theme", choices=_THEMES)
    if command == "export":
        option(
            "-o", "--output", required=True, metavar="OUT", help="its suffix picks the format; - prints JSON"
        )
        option("--size", metavar="WxH", help="by default 1920x1080, or 1280x720 for a GIF")
        option("--window", action="store_true", help="picture the whole window, not just the stage")
        option("--steps", action="store_true", help="a PDF with a page for each step of the slides")
        option("--worksheet", type=int, metavar="N", help="N exercises, as a PDF or a Moodle quiz (.xml)")
        option("--roster", type=Path, metavar="FILE", help="an exercise for each name; OUT may be a folder")
        option("--key", action="store_true", help="the exercises' answer key instead (.pdf or .csv)")
        option("--no-formulas", action="store_true", help="exercises that do not show their formulas")
        option("--for-students", action="store_true", help="a lesson without the teacher's notes")
        option("--assignment", action="store_true", help="homework: a lesson's tasks, without their key")
        option("--tries", type=int, metavar="N", help="at each of its steps; 0 for any number")
        option("--hints", action=argparse.BooleanOptionalAction, help="whether it shows hints")
        option("--answers", action="store_true", help="a PDF of the student's answers and comments")
    option("--present", action="store_true", help="full screen; with --window, as the class sees it")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    # Our products are small: more threads would only spin, and make sums depend on the number of cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    words = list(sys.argv[1:] if arguments is None else arguments)
    command = words.pop(0) if words[:1] in (["list"], ["export"], ["mark"], ["download"]) else ""
    try:
        options = _parser(command).parse_args(words)
        from nnviz.app.libraries import require_system_libraries

        # Until Qt is known to load, it cannot be asked for the system's language.
        i18n.set_language(options.lang or ("pt_BR" if os.environ.get("LANG", "").startswith("pt") else "en"))
        require_system_libraries(window=not command)
        from nnviz.app.preferences import Preferences, system_language

        i18n.set_language(options.lang or (system_language() if command else Preferences().language))
        # Only now, since NumPy reads the number of threads once.
        return import_module(f"nnviz.app.commands.{command or 'window'}").run(options) or 0
    except InputError as error:
        print("nnviz:", *str(error).split(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
