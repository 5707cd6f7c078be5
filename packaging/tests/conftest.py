from pathlib import Path

import pytest
from copies import Deb, Given, Setup, Tarball, Zip, installed
from screens import virtual_screen

KINDS = {Deb: "deb", Tarball: "tarball", Setup: "windows", Zip: "windows"}


def pytest_addoption(parser):
    parser.addoption(
        "--program", type=Path, help="for test_formats.py: an installed nnviz, in place of dist/"
    )


def pytest_generate_tests(metafunc):
    if "copy" in metafunc.fixturenames and not metafunc.config.getoption("program"):
        kinds = [pytest.param(kind, marks=getattr(pytest.mark, mark)) for kind, mark in KINDS.items()]
        metafunc.parametrize("copy", kinds, indirect=True, scope="module")


@pytest.fixture(scope="session")
def screen():
    with virtual_screen() as started:
        yield started


@pytest.fixture(scope="module")
def copy(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    if program := request.config.getoption("program"):
        yield Given(home, program.absolute())
    else:
        with installed(request.param, home, request.getfixturevalue("screen")) as made:
            yield made


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / "Aulas de introdução").mkdir()
    return made
