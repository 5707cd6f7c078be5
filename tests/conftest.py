import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # scikit-learn's
if not os.environ.get("NNVIZ_TEST_MODELS"):  # `make test` sees no model, and no network
    os.environ.update(HF_HUB_CACHE=os.path.join(os.devnull, "hub"), HF_HUB_OFFLINE="1")  # noqa: PTH118

import pytest
from hypothesis import settings

from nnviz import i18n

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "claim: must hold on every processor, so `make test-kernels` runs it")


@pytest.fixture(autouse=True)
def english():
    i18n.set_language("en")


@pytest.fixture(scope="session")
def qapp():
    from nnviz.app import application

    return application.start()


@pytest.fixture
def open_window(qapp, qtbot, tmp_path, monkeypatch):
    """Opens the real window on `panel` or `panel/preset`, with preferences and logs of its own."""
    from PySide6.QtCore import QSettings, QStandardPaths

    from nnviz.app import application, sources
    from nnviz.app.preferences import Preferences
    from nnviz.app.shell.window import Window
    from nnviz.drawing import motion

    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda kind: str(tmp_path / "application"))
    monkeypatch.setattr(motion, "SECONDS", 1e-9)  # or what a test grabs would depend on the clock
    windows = []

    def opened(source, size=(1600, 900)):
        windows.append(window := Window(sources.open_source(source, None)[0], Preferences()))
        window.showNormal()  # a first window is maximised on a small screen
        window.resize(*size)
        window.show()
        window.activateWindow()
        window.player.finish()
        qapp.processEvents()
        return window

    yield opened
    for window in windows:
        application.dispose(window)


@pytest.fixture
def no_models(monkeypatch):
    """Forgets, for this test, the models that were opened before it."""
    from nnviz.core import models

    monkeypatch.setattr(models, "_folders", {})
    monkeypatch.setattr(models, "_loaded", {})


@pytest.fixture
def hub(no_models, monkeypatch, tmp_path):
    """A hub on loopback that serves a toy BERT, and an empty cache."""
    from huggingface_hub import constants

    from tests.mock_hub import mock_hub
    from tests.model_folders import model_folder

    with mock_hub(model_folder(tmp_path, "bert"), tmp_path / "cache") as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", server.environment["HF_HUB_CACHE"])
        yield server
