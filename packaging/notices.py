"""What a frozen copy bundles, and its notices file: the summary in resources/, then every licence in full."""

import re
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from project import HERE, PROJECT, ROOT
from trimming import CARRIED

from nnviz.app.libraries import PACKAGES

SUMMARY = ROOT / "resources" / "NOTICES.txt"
# Debian has the notices of the C libraries that come with Python and Qt, also for a build under Wine.
_C_LIBRARIES = ["libbz2-1.0", "libexpat1", "libffi[0-9]", "libicu[0-9]*", "liblzma5", "libssl3*", "zlib1g"]
if sys.platform == "linux":
    _C_LIBRARIES += sorted(PACKAGES[name] for name in CARRIED)


def distributions() -> dict[str, metadata.Distribution]:
    """nnviz's dependencies, and theirs."""
    found = {}
    wanted = list(PROJECT["dependencies"])
    for requirement in map(Requirement, wanted):  # which grows as it is read
        name = canonicalize_name(requirement.name)
        if name not in found and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
            found[name] = metadata.distribution(name)
            wanted += found[name].requires or []
    return dict(sorted(found.items()))


def packages() -> set[str]:
    """The import packages of those distributions."""
    files = [file for distribution in distributions().values() for file in distribution.files or []]
    return {file.parts[0] for file in files if file.parts[1:] == ("__init__.py",)}


def write(folder: Path) -> Path:
    python = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)]
    texts = {
        "nnviz": [ROOT / "LICENSE"],
        "Inter, STIX Two Math and JetBrains Mono": [ROOT / "resources" / "fonts" / "LICENSE.txt"],
        "Python": [path for place in python for path in place.glob("LICENSE*")][:1],
    }
    for name, distribution in distributions().items():
        texts[f"{name} {distribution.version}"] = [
            Path(file.locate())
            for file in distribution.files or []
            if file.parts[0].endswith(".dist-info") and re.match(r"LICEN[CS]E|COPYING|NOTICE", file.name)
        ]
    for pattern in _C_LIBRARIES:
        texts |= {
            path.parent.name: [path] for path in sorted(Path("/usr/share/doc").glob(f"{pattern}/copyright"))
        }
    texts |= {path.name: [path] for path in sorted((HERE / "licences").iterdir())}
    parts = [SUMMARY.read_text(encoding="utf-8")]
    for title, paths in texts.items():
        if paths:
            parts.append(f"{'=' * 76}\n{title}\n{'=' * 76}\n")
            parts += [path.read_text(encoding="utf-8", errors="replace") for path in paths]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / SUMMARY.name).write_text("\n".join(parts), encoding="utf-8")
    return folder / SUMMARY.name
