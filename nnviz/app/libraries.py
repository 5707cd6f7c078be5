"""The libraries that Qt takes from a Linux system. Without one, Qt aborts and does not say what to install.

`python -m nnviz.app.libraries` prints the Debian packages that this machine lacks.
"""

import ctypes
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress

from nnviz.formats.errors import InputError
from nnviz.i18n import _

# Each library, with the Debian package that holds it.
DRAWING = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libstdc++.so.6": "libstdc++6",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libz.so.1": "zlib1g",
    "libzstd.so.1": "libzstd1",
}
X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb.so.1": "libxcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
WAYLAND = {"libwayland-client.so.0": "libwayland-client0", "libwayland-cursor.so.0": "libwayland-cursor0"}
PACKAGES = DRAWING | X11 | WAYLAND


def require_system_libraries(window: bool = True) -> None:
    """Raises `InputError` if Qt could not open a window or, with `window` off, draw an export."""
    if sys.platform != "linux":
        return
    if lacking := missing(DRAWING | (_of_display() if window else {})):
        message = _("This system lacks {libraries}, which nnviz needs.").format(libraries=", ".join(lacking))
        message += " " + _cure(lacking)
        if window and getattr(sys, "frozen", False) and not sys.stderr.isatty():
            _show(message)
        raise InputError(message)


def missing(libraries: Iterable[str]) -> list[str]:
    """Those that do not load. Qt is about to load the others, so trying them costs next to nothing."""
    lacking = []
    for name in libraries:
        try:
            ctypes.CDLL(name)
        except OSError:
            lacking.append(name)
    return lacking


def _of_display() -> dict[str, str]:
    """What the platform that Qt will choose needs."""
    if platform := os.environ.get("QT_QPA_PLATFORM"):
        return X11 if platform.startswith("xcb") else WAYLAND if platform.startswith("wayland") else {}
    if os.environ.get("WAYLAND_DISPLAY"):
        return WAYLAND
    if os.environ.get("DISPLAY"):
        return X11
    raise InputError(_("There is no display to open a window on. “nnviz export” needs none."))


def _show(message: str) -> None:
    """For someone who double-clicked, and so has no terminal. Qt cannot show it, so the desktop does."""
    # The frozen copy's own libraries would not suit the system's program.
    environment = {**os.environ, "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH_ORIG", "")}
    with suppress(OSError):
        subprocess.run(["notify-send", "--urgency=critical", "nnviz", message], env=environment)


def _cure(libraries: list[str]) -> str:
    if shutil.which("apt"):
        command = "apt install " + " ".join(PACKAGES[name] for name in libraries)
    elif manager := next(filter(shutil.which, ("dnf", "zypper")), None):  # these find a package by library
        command = f"{manager} install " + " ".join(f"'{name}()(64bit)'" for name in libraries)
    else:
        return _("Use the system’s package manager to install what is missing.")
    return _("To install what is missing, run: {command}").format(command=f"sudo {command}")


if __name__ == "__main__":
    if sys.platform == "linux":
        sys.stdout.writelines(f"{PACKAGES[name]}\n" for name in missing(PACKAGES))
