"""Runs Windows programs on Linux: PyInstaller for the build, and the installer for its tests."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from project import BUILD, ROOT, cached, conda, freezer_arguments, need, requirements, run

_PYTHON, _ICU = "3.11.16", "78.3"
_MINGW = "x86_64-w64-mingw32-"


class Prefix:
    """One imitation of Windows 10, with its own disk and registry."""

    def __init__(self, folder: Path) -> None:
        need({"wine": "wine", "/usr/lib/wine/wine64": "wine64"})
        self.folder = folder
        self.environment = {
            "WINEPREFIX": str(folder),
            "WINEARCH": "win64",
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase=n,b",
            "LC_ALL": "C.UTF-8",
        }

    def create(self) -> None:
        self.run("wineboot", "-i")
        self.run("winecfg", "-v", "win10")
        self.stop()
        for library in _stand_ins().glob("*.dll"):
            target = self.folder / "drive_c" / "windows" / "system32" / library.name
            target.unlink(missing_ok=True)
            shutil.copy(library, target)

    def run(self, *words: object, **variables: str) -> None:
        """Through a pipe, since a frozen program can hang when Wine's output is a file."""
        environment = {**os.environ, **self.environment, **variables}
        with subprocess.Popen(
            ["wine", *map(str, words)],
            cwd=ROOT,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            try:
                printed = process.communicate(timeout=3600)[0]
            finally:
                self.stop()
        if process.returncode:
            sys.exit(f"{printed.decode(errors='replace')}\n{words[0]} failed under Wine.")

    def stop(self) -> None:
        """Ends whatever runs in this prefix."""
        for option in ("-k", "-w"):
            subprocess.run(["wineserver", option], env={**os.environ, **self.environment}, check=False)


def path(unix: Path) -> str:
    return "Z:" + str(unix).replace("/", "\\")


def freeze(folder: Path) -> Path:
    python, prefix = _python(), Prefix(BUILD / "wine")
    with cached(prefix.folder, _recipe(), requirements()) as stale:
        if stale:
            prefix.create()
    search = f"{path(python)};{path(python / 'Library' / 'bin')}"
    prefix.run(python / "python.exe", *freezer_arguments(folder), WINEPATH=search)
    return folder / "nnviz"


def _python() -> Path:
    """Python for Windows, with nnviz's dependencies and PyInstaller."""
    folder, (words, pins) = BUILD / "windows-python", requirements()
    with cached(folder, _PYTHON, words, pins) as stale:
        if stale:
            conda(folder, "--platform", "win-64", f"python={_PYTHON}")
            shutil.rmtree(folder / "lib", ignore_errors=True)  # Wine would take it for Lib
            target = ["--platform", "win_amd64", "--python-version", _PYTHON, "--only-binary=:all:"]
            packages = folder / "Lib" / "site-packages"
            run(sys.executable, "-m", "pip", "install", *target, "--upgrade", "--target", packages, *words)
    return folder


def _stand_ins() -> Path:
    """Libraries that Windows has and Wine lacks. They go in the prefix, and are never shipped.

    NumPy calls `crealf` in Microsoft's C library, Qt expects an ICU whose names have no version in them,
    and the spreadsheet reader takes random bytes from bcryptprimitives.
    """
    folder, python, major = BUILD / "stand-ins", _python(), _ICU.split(".")[0]
    with cached(folder, _recipe(), requirements()) as stale:
        if stale:
            conda(folder / "icu", "--platform", "win-64", f"icu={_ICU}")
            shutil.copy(python / "ucrtbase.dll", folder)
            for name in (f"icuuc{major}.dll", f"icudt{major}.dll"):
                shutil.copy(folder / "icu" / "Library" / "bin" / name, folder)
            need({f"{_MINGW}ld": "binutils-mingw-w64-x86-64"})
            imports = run(f"{_MINGW}objdump", "-p", python / "Lib/site-packages/PySide6/Qt6Core.dll")
            names = re.findall(r"\b(?:ucnv|UCNV)_\w+", imports)
            _forward(folder / "icuuc.dll", {name: f"icuuc{major}.{name}_{major}" for name in names})
            _forward(folder / "bcryptprimitives.dll", {"ProcessPrng": "advapi32.SystemFunction036"})
    return folder


def _forward(library: Path, targets: dict[str, str]) -> None:
    """Makes a library with no code, whose functions lead to those of others."""
    definition, empty = library.with_suffix(".def"), library.with_suffix(".o")
    exports = "".join(f"{name} = {target}\n" for name, target in targets.items())
    definition.write_text(f"LIBRARY {library.name}\nEXPORTS\n{exports}", encoding="ascii")
    run(f"{_MINGW}as", "-o", empty, os.devnull)
    run(f"{_MINGW}ld", "--shared", "-e", "0", "-o", library, empty, definition)


def _recipe() -> str:
    """This file, so that a change to it makes the stand-ins and the prefix anew."""
    return Path(__file__).read_text(encoding="utf-8")
