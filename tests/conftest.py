import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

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

    from nnviz.app import application
    from nnviz.app.document import sources
    from nnviz.app.preferences import Preferences
    from nnviz.app.shell.window import Window

    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda kind: str(tmp_path / "application"))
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
