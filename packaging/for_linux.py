"""The Debian package and the portable archive, both from one frozen folder."""

import gzip
import hashlib
import os
import platform
import re
import shutil
import sys
import sysconfig
from datetime import UTC, datetime
from email.utils import format_datetime
from functools import cache
from pathlib import Path
from string import Template

import icons
from project import (
    AUTHORS,
    BUILD,
    CONTENTS,
    HERE,
    ICONS,
    ID,
    MEDIA_TYPE,
    ROOT,
    VERSION,
    emptied,
    freeze,
    need,
    output,
    run,
)
from trimming import CARRIED

from nnviz.app.libraries import PACKAGES


@cache
def frozen() -> Path:
    need({"objdump": "binutils", "patchelf": "patchelf"})
    if sys.base_prefix == "/usr":  # Debian's Python keeps the library that gets frozen in another package
        library = Path(*sysconfig.get_config_vars("LIBDIR", "INSTSONAME"))
        need({str(library): f"libpython{sysconfig.get_python_version()}"})
    folder = freeze()
    # Python's own files only: stripping breaks libraries that a wheel's build has patched.
    own = [*folder.glob("*/libpython*"), *folder.glob("*/python3*/lib-dynload/*.so")]
    run("strip", "--strip-unneeded", *own)
    run("patchelf", "--remove-rpath", *own)  # a folder of the machine that built Python
    for path in (folder / CONTENTS).rglob("*"):
        if path.is_file():
            path.chmod(0o644)
    return folder


def tarball() -> list[Path]:
    folder, archive = frozen(), output(f"linux-{platform.machine()}.tar.gz")
    notices = folder / CONTENTS / "nnviz" / "resources" / "NOTICES.txt"
    renamed = "--transform=s,^NOTICES,nnviz/NOTICES,"
    owner = ["--owner=0", "--group=0", "--numeric-owner", "--hard-dereference"]
    run(
        "tar",
        "-czf",
        archive,
        *owner,
        renamed,
        "-C",
        folder.parent,
        "nnviz",
        "-C",
        notices.parent,
        notices.name,
    )
    return [archive]


def deb() -> list[Path]:
    need({"dpkg-deb": "dpkg"})
    tree = emptied(BUILD / "deb")
    program, share = tree / "usr" / "lib" / "nnviz", tree / "usr" / "share"
    shutil.copytree(frozen(), program, symlinks=True, ignore=shutil.ignore_patterns(*CARRIED))
    _link(tree / "usr/bin/nnviz", "../lib/nnviz/nnviz")
    _link(share / "doc/nnviz/NOTICES.txt", f"../../../lib/nnviz/{CONTENTS}/nnviz/resources/NOTICES.txt")

    now = datetime.now(UTC)
    facts = {
        "version": VERSION,
        "id": ID,
        "media_type": MEDIA_TYPE,
        "authors": AUTHORS,
        "maintainer": f"{AUTHORS} <{os.environ.get('DEBEMAIL', 'nnviz@nnviz.invalid')}>",
        "architecture": run("dpkg", "--print-architecture").strip(),
        "depends": ", ".join([f"libc6 (>= {_glibc(program)})", "libgcc-s1", *sorted(PACKAGES.values())]),
        "licence": (ROOT / "LICENSE").read_text(encoding="utf-8"),
        "day": now.date().isoformat(),
        "moment": format_datetime(now),
    }
    for name, place in {
        "nnviz.desktop": "applications/nnviz.desktop",
        "mime.xml": "mime/packages/nnviz.xml",
        "metainfo.xml": f"metainfo/{ID}.metainfo.xml",
        "nnviz.1": "man/man1/nnviz.1.gz",
        "changelog": "doc/nnviz/changelog.gz",
        "copyright": "doc/nnviz/copyright",
        "lintian-overrides": "lintian/overrides/nnviz",
    }.items():
        _write(share / place, _filled(name, facts))
    _write(share / "icons/hicolor/scalable/apps/nnviz.svg", icons.SOURCE.read_bytes())
    for size in icons.SIZES:
        _write(share / f"icons/hicolor/{size}x{size}/apps/nnviz.png", (ICONS / f"{size}.png").read_bytes())

    files = sorted(path for path in tree.rglob("*") if path.is_file() and not path.is_symlink())
    sums = [f"{hashlib.md5(path.read_bytes()).hexdigest()}  {path.relative_to(tree)}\n" for path in files]
    facts["size"] = str(sum(path.stat().st_size for path in files) // 1024)
    _write(tree / "DEBIAN/md5sums", "".join(sums).encode())
    _write(tree / "DEBIAN/control", _filled("control", facts))
    package = output(f"{facts['architecture']}.deb", "_")
    run("dpkg-deb", "--root-owner-group", "-Zxz", "-z3", "--build", tree, package)
    return [package]


def _glibc(folder: Path) -> str:
    """The oldest version of the C library that has everything these binaries ask for."""
    headers = run("objdump", "-p", folder / "nnviz", *folder.rglob("*.so"), *folder.rglob("*.so.*"))
    return f"2.{max(map(int, re.findall(r'GLIBC_2[.]([0-9]+)', headers)))}"


def _filled(name: str, facts: dict[str, str]) -> bytes:
    return Template((HERE / "linux" / name).read_text(encoding="utf-8")).substitute(facts).encode()


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)


def _link(path: Path, target: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)
