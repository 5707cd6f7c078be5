"""What every build shares: the project's facts, its folders, and running the tools."""

import os
import runpy
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD, DIST = ROOT / "build" / "installers", ROOT / "dist"
ICONS = BUILD / "icons"

VERSION: str = runpy.run_path(str(ROOT / "nnviz" / "__init__.py"))["__version__"]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
ID, AUTHORS = "org.nnviz.nnviz", "The nnviz contributors"
MEDIA_TYPE = "application/x-nnviz"
MACOS = 15  # the oldest: PySide6's own modules declare it, although their wheel's name says 13
CONTENTS = "nnviz-files"  # the folder beside the program, which holds all the rest


def run(*words: object, **options: object) -> str:
    """Runs a tool and returns what it prints. Its errors go to the terminal."""
    command = [str(word) for word in words]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def need(tools: dict[str, str]) -> None:
    """Installs the Debian package of each missing tool or file, or stops and names it."""

    def lacking() -> list[str]:
        path = os.environ["PATH"] + os.pathsep + "/usr/sbin"
        return [tool for tool in tools if not shutil.which(tool, os.F_OK, path)]

    if lacking() and sys.platform == "linux":
        run(ROOT / "scripts" / "install-packages", *{tools[tool] for tool in lacking()})
    if lacking():
        sys.exit(f"Missing: {', '.join(lacking())}.")


def conda(folder: Path, *words: str) -> None:
    if not shutil.which("micromamba"):
        sys.exit("Missing: micromamba, which fetches programs from conda-forge. Put it on the PATH.")
    run("micromamba", "create", "-y", "-q", "-p", folder, "-c", "conda-forge", *words)


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


@contextmanager
def cached(folder: Path, *recipe: object) -> Iterator[bool]:
    """Says whether `folder` has yet to be made from this recipe, and if so clears the way."""
    stamp, key = folder.with_name(f"{folder.name}.made"), repr(recipe)
    stale = not (folder.exists() and stamp.exists() and stamp.read_text(encoding="utf-8") == key)
    if stale:
        stamp.unlink(missing_ok=True)
        emptied(folder).rmdir()
    yield stale
    stamp.write_text(key, encoding="utf-8")


def requirements() -> tuple[list[str], str]:
    """pip's arguments for nnviz's dependencies and the freezer, and the pins that they stand for."""
    tools, constraints = HERE / "requirements.txt", ROOT / "constraints.txt"
    words = ["-q", "-r", str(tools), "-c", str(constraints), *PROJECT["dependencies"]]
    return words, tools.read_text(encoding="utf-8") + constraints.read_text(encoding="utf-8")


def freezer_arguments(folder: Path) -> list[str]:
    """Python's arguments, from the checkout's root, to freeze into `folder`/nnviz."""
    place = folder.relative_to(ROOT).as_posix()
    options = ["--noconfirm", "--log-level=WARN", f"--distpath={place}", f"--workpath={place}/work"]
    return ["-m", "PyInstaller", *options, "packaging/nnviz.spec"]


def freeze() -> Path:
    """Freezes for this system, in an environment without the development packages. Returns the folder."""
    environment, folder = BUILD / "environment", BUILD / sys.platform
    python = environment / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    words, pins = requirements()
    with cached(environment, words, pins, sys.version) as stale:
        if stale:
            run(sys.executable, "-m", "venv", environment)
            run(python, "-m", "pip", "install", *words)
    run(python, *freezer_arguments(folder), cwd=ROOT)
    return folder / "nnviz"


def output(ending: str, separator: str = "-") -> Path:
    DIST.mkdir(exist_ok=True)
    return DIST / separator.join(["nnviz", VERSION, ending])
