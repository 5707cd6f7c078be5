"""Leaves out of a frozen copy what nnviz never loads, and what the user's system provides."""

import re
import sys
from pathlib import Path

from project import run

from nnviz.app import libraries

Entry = tuple[str, str, str]  # PyInstaller's: the place in the frozen folder, the source, and the kind

# PyInstaller knows which files of these packages matter.
HOOKED = {"PySide6", "shiboken6", "numpy", "PIL", "pyqtgraph"}
VERSIONED = ["httpcore2", "httpx2", "tqdm"]  # they read their own metadata as they are imported
UNUSED_MODULES = [
    *("tkinter", "sqlite3", "readline", "curses", "_uuid", "setuptools", "pkg_resources"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtUiTools", "pyqtgraph.examples", "pyqtgraph.opengl"),
    *("hf_xet", "fsspec"),  # a download is plain HTTPS
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk"),
]
PLUGINS = {
    *("qwindows", "qxcb", "qwayland", "qoffscreen", "qxdgdesktopportal", "xdg-shell", "adwaita", "bradient"),
    *("qsvg", "qsvgicon"),  # the icons
    "qjpeg",  # a photograph on a slide, and pictures in a PDF
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),  # dead keys, on Linux
}
# Many desktops lack some of these, and the portable archive cannot ask for root. xkbcommon's two halves must
# be of one version.
CARRIED = {*libraries.X11, "libxkbcommon.so.0"} - {"libxcb.so.1", "libX11-xcb.so.1"}
_FROM_LINUX = {*libraries.PACKAGES, "libgcc_s.so.1", "libgthread-2.0.so.0"} - CARRIED
_FROM_WINDOWS = re.compile(r"api-ms-win-.*|ucrtbase\.dll|icu.*\.dll")


def trimmed(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Keeps Python, its extension modules, the plug-ins above, and the libraries that those link to."""
    kept = [entry for entry in binaries if _is_loaded_by_name(entry)]
    rest = [entry for entry in binaries if entry not in kept and not _is_the_systems(Path(entry[0]).name)]
    for _place, source, _kind in kept:  # which grows as it is read
        links = _links(source)
        kept += [entry for entry in rest if entry not in kept and Path(entry[0]).name.lower() in links]
    places = {place for place, _source, _kind in kept}
    return kept, [
        (place, source, kind)
        for place, source, kind in datas
        if (kind != "SYMLINK" or source in places)
        and "peegee" not in place  # pyqtgraph's own logo
        and not place.endswith(".sh")  # tqdm's completion for a shell
        and (not place.endswith(".qm") or place.endswith("qtbase_pt_BR.qm"))
    ]


def _is_loaded_by_name(entry: Entry) -> bool:
    place = Path(entry[0])
    if "plugins" in place.parts:
        return place.stem.removeprefix("lib") in PLUGINS
    return entry[2] == "EXTENSION" or place.name.startswith(("libpython3", "python3"))


def _is_the_systems(name: str) -> bool:
    return name in _FROM_LINUX or bool(_FROM_WINDOWS.fullmatch(name.lower()))


def _links(binary: str) -> set[str]:
    if sys.platform == "linux":  # PyInstaller's own list would include the links' links
        names = re.findall(r"NEEDED +(\S+)", run("objdump", "-p", binary))
    else:
        from PyInstaller.depend.bindepend import get_imports

        names = [name for name, _path in get_imports(binary)]
    return {name.lower() for name in names}
