"""The disk image: the app bundle, beside a link to drag it onto."""

import platform
from pathlib import Path

from project import BUILD, emptied, freeze, output, run


def dmg() -> list[Path]:
    bundle = freeze().with_suffix(".app")
    disk = emptied(BUILD / "disk")
    run("ditto", bundle, disk / bundle.name)  # which keeps the links and the ad-hoc signature
    (disk / "Applications").symlink_to("/Applications")
    image = output(f"macos-{platform.machine()}.dmg")
    run("hdiutil", "create", "-ov", "-volname", "nnviz", "-format", "ULFO", "-srcfolder", disk, image)
    return [image]
