"""`python packaging/build.py [deb] [tarball] [windows] [dmg]` builds into dist/, by default all it can."""

import os
import sys
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parent.parent))

import for_linux
import for_macos
import for_windows
import icons

TARGETS = {
    "linux": {"deb": for_linux.deb, "tarball": for_linux.tarball, "windows": for_windows.installers},
    "win32": {"windows": for_windows.installers},
    "darwin": {"dmg": for_macos.dmg},
}[sys.platform]

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(TARGETS):
        sys.exit(f"This system cannot build {', '.join(unknown)}. It can build: {', '.join(TARGETS)}.")
    os.umask(0o022)  # what is packed must be readable by every user
    icons.draw()
    for target in sys.argv[1:] or TARGETS:
        for path in TARGETS[target]():
            print(f"{path}: {path.stat().st_size / 1e6:.1f} MB", flush=True)
