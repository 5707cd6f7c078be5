"""The Windows installer and the portable zip, built on Windows itself or under Wine."""

import shutil
import sys
from pathlib import Path

import wine
from project import AUTHORS, BUILD, CONTENTS, HERE, ICONS, VERSION, freeze, need, output, run


def installers() -> list[Path]:
    need({"makensis": "nsis"})
    folder = freeze() if sys.platform == "win32" else wine.freeze(BUILD / "win32")
    # A terminal tries nnviz.com before nnviz.exe. So `nnviz` prints there, and a click opens no console.
    (folder / "nnviz-console.exe").replace(folder / "nnviz.com")
    (folder / "nnviz-console.pkg").unlink()
    shutil.copy(folder / CONTENTS / "nnviz" / "resources" / "NOTICES.txt", folder)

    setup, portable = output("windows-setup.exe"), output("windows-portable.zip")
    facts = {
        "VERSION": VERSION,
        "AUTHORS": AUTHORS,
        "FOLDER": folder,
        "CONTENTS": CONTENTS,
        "ICON": ICONS / "nnviz.ico",
        "SIDE_PICTURE": ICONS / "side.bmp",
        "KILOBYTES": sum(path.stat().st_size for path in folder.rglob("*")) // 1024,
        "OUTPUT": setup,
    }
    defines = [f"-D{name}={value}" for name, value in facts.items()]
    run("makensis", "-V1", "-WX", "-INPUTCHARSET", "UTF8", *defines, HERE / "windows" / "installer.nsi")
    shutil.make_archive(str(portable.with_suffix("")), "zip", folder.parent, folder.name)
    return [setup, portable]
