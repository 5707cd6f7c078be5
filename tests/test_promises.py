"""The Pythons, systems and formats that the manual promises, against what is pinned, frozen and released."""

import json
import re
import runpy
import subprocess
import sys
import tomllib
from importlib import import_module, metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from PIL import Image
from PySide6.QtCore import QLibraryInfo

from nnviz import RESOURCES
from nnviz.formats.hub import ENGLISH
from nnviz.formats.picture import PICTURE_SUFFIXES

ROOT = RESOURCES.parent


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


PROJECT = tomllib.loads(read("pyproject.toml"))["project"]
PYTHONS = [f"3.{minor}" for minor in range(30) if f"3.{minor}" in SpecifierSet(PROJECT["requires-python"])]


@pytest.fixture
def tool(monkeypatch):
    """Imports a module of packaging/."""
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return import_module


def test_every_dependency_has_a_range_and_a_pin_within_it(tool):
    lines = re.findall(r"^([\w.-]+)==(\S+)", read("constraints.txt"), re.MULTILINE)
    pins = {canonicalize_name(name): version for name, version in lines}
    assert set(tool("notices").distributions()) - set(pins) == set()
    for needed in map(Requirement, PROJECT["dependencies"]):
        assert "==" not in str(needed.specifier)
        assert pins[canonicalize_name(needed.name)] in needed.specifier


def test_only_the_benchmarks_import_their_peers_and_make_bench_installs_them():
    peers = set(PROJECT["optional-dependencies"]["bench"])
    assert all(f"\n{peer}==" in read("constraints.txt") for peer in peers)
    assert re.search(r"^bench:.* \.venv/installed-bench", read("Makefile"), re.MULTILINE)
    imported = {True: set(), False: set()}
    for path in (ROOT / "tests").rglob("*.py"):
        names = re.findall(r"^ *(?:from|import) (\w+)", path.read_text(encoding="utf-8"), re.MULTILINE)
        imported[path.name.startswith("bench_")].update(names)
    assert peers <= imported[True] and not peers & imported[False]


def test_the_dependencies_admit_every_python_that_nnviz_does(tool):
    for name in tool("notices").distributions():
        admitted = SpecifierSet(metadata.metadata(name).get("Requires-Python", ""))
        # Each in its latest release, since a newer dependency than the pin may leave out the first few.
        assert [python for python in PYTHONS if f"{python}.99" not in admitted] == [], name


@pytest.mark.parametrize("page", ["README.md", "docs/installing.md", "docs/inicio-rapido.md"])
def test_the_manual_names_those_pythons(page):
    assert re.findall(r"Python\s(3\.\d+)\s\w+\s(\S+\w)", read(page)) == [(PYTHONS[0], PYTHONS[-1])]


@pytest.mark.parametrize("minor", range(9, 17))
def test_make_refuses_any_other_python_and_names_the_cure(monkeypatch, minor):
    def check():
        with monkeypatch.context() as patch:
            patch.setattr(sys, "version_info", (3, minor, 1))
            runpy.run_path(str(ROOT / "scripts" / "check_python.py"))

    if f"3.{minor}" in PYTHONS:
        check()
    else:
        with pytest.raises(SystemExit, match=rf"(?s)is 3\.{minor}\.1.*BASE_PYTHON=python{PYTHONS[-1]}"):
            check()


def test_the_manual_the_bundle_and_the_workflow_agree_on_macos(tool):
    promised = re.findall(r"macOS (\d+) or later", read("docs/installing.md"))
    tried = re.findall(r"macos-(\d+)", read(".github/workflows/release.yml"))
    assert set(promised) == set(tried) == {str(tool("project").MACOS)}


_TRIMMED = """
import json, sys
modules, plugins, commands = json.load(sys.stdin)
sys.modules.update(dict.fromkeys(modules))
from PySide6.QtCore import QCoreApplication
QCoreApplication.setLibraryPaths([plugins])
from nnviz.cli import main
sys.exit(max(map(main, commands)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the plug-ins have other names")
def test_every_kind_of_picture_is_drawn_with_only_what_the_installers_keep(tool, tmp_path):
    trimming, color = tool("trimming"), (200, 30, 160)
    for plugin in Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)).glob("*/*.so"):
        if plugin.stem.removeprefix("lib") in trimming.PLUGINS:
            (tmp_path / plugin.parent.name).mkdir(exist_ok=True)
            (tmp_path / plugin.parent.name / plugin.name).symlink_to(plugin)
    (lesson := tmp_path / "slide.nnviz").write_text('{"format": 1, "slides": [{"panel": "text"}]}')
    photos = [tmp_path / f"photo{suffix}" for suffix in PICTURE_SUFFIXES]
    for photo in photos:
        Image.new("RGB", (64, 36), color).save(photo)
    commands = [["export", str(lesson), f"--data={p}", "--size=320x180", f"--output={p}.png"] for p in photos]
    job = json.dumps([trimming.UNUSED_MODULES, str(tmp_path), commands])
    subprocess.run([sys.executable, "-c", _TRIMMED], input=job, text=True, cwd=ROOT, check=True)
    for photo in photos:
        with Image.open(f"{photo}.png") as slide:
            assert slide.getpixel((160, 90))[:3] == pytest.approx(color, abs=8), photo.name


def test_a_group_that_a_pattern_repeats_possessively_is_atomic():
    """Before 3.11.5, as on Debian 12, `(?:...)*+` keeps what a failed try read. `(?>...)*+` does not."""
    plain_group = re.compile(r"\((?!\?>)(?:[^()\n]|\([^()\n]*\))*\)[*+?]\+")
    assert [
        found for path in (ROOT / "nnviz").rglob("*.py") for found in plain_group.findall(read(path))
    ] == []


def test_a_model_is_downloaded_and_run_with_only_what_the_installers_keep(tool, hub, tmp_path):
    """The download's own process would import what it likes, so this one does its work."""
    export = ["export", "context", f"--set=model={ENGLISH}", "--set=sentences=bank", "-o", "-"]
    script = _TRIMMED.replace(
        "sys.exit(", f"from nnviz.formats import hub; hub.download({ENGLISH!r}, abs)\nsys.exit("
    )
    job = json.dumps([tool("trimming").UNUSED_MODULES, str(tmp_path), [export]])
    out = subprocess.check_output([sys.executable, "-c", script], input=job, text=True, cwd=ROOT)
    assert json.loads(out)["tokens"] == [["[CLS]", "bank", "[SEP]"]]
