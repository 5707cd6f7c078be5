"""Asks for files with the system's dialog or, where Qt knows of none, with Qt's own in our look."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QChildEvent, QEvent, QObject, QRect, QSize, QStandardPaths, QStorageInfo, QUrl
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QHeaderView,
    QListView,
    QSplitter,
    QStyledItemDelegate,
    QToolButton,
    QTreeView,
    QWidget,
)

from nnviz import RESOURCES
from nnviz.app.jobs.saving import safe_stem
from nnviz.app.preferences import Preferences
from nnviz.controls.dialogs import confirm
from nnviz.i18n import _, ngettext

T = TypeVar("T")
_Place = QStandardPaths.StandardLocation
_PLACES = (_Place.DocumentsLocation, _Place.DesktopLocation, _Place.DownloadLocation)


class FileChooser(QObject):
    """It starts in the folder that was last used."""

    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._preferences = window, preferences

    def existing(self, label: str, suffixes: Sequence[str]) -> list[Path]:
        patterns = " ".join(f"*{suffix}" for suffix in dict.fromkeys(suffixes))
        kinds = f"{label} ({patterns});;{_('All files')} (*)"
        names, _kind = self._ask(QFileDialog.getOpenFileNames, _("Open"), self._folder(), kinds)
        paths = list(map(Path, names))
        if paths:
            self._preferences.set("folder", str(paths[0].parent))
        return paths

    def folder(self, title: str) -> Path | None:
        name = self._ask(QFileDialog.getExistingDirectory, title, self._folder())
        return Path(name) if name else None

    def new(self, stem: str, suffix: str, label: str) -> Path | None:
        """`stem`, which may be a slide's title, is proposed as the name."""
        stem, kind = safe_stem(stem), label.split(" (")[0]
        proposal = self._folder() / f"{stem}{suffix}"
        name, _kind = self._ask(QFileDialog.getSaveFileName, kind, proposal, f"{kind} (*{suffix})")
        if not name:
            return None
        path = Path(name if name.lower().endswith(suffix) else name + suffix)
        self._preferences.set("folder", str(path.parent))
        if path != Path(name) and path.exists():  # the dialog asked about another name, not this one
            question = _("{name} exists. Replace it?").format(name=path.name)
            return path if confirm(self._window, question, _("Replace"), _("Cancel")) else None
        return path

    def _folder(self) -> Path:
        return Path(self._preferences.get("folder", str(Path.home())))

    def _ask(self, dialog: Callable[..., T], title: str, start: Path, *kinds: str) -> T:
        self._window.installEventFilter(self)
        answer = dialog(self._window, title, str(start), *kinds)
        self._window.removeEventFilter(self)
        return answer

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Meets the dialog as it is shown, once it has restored its last look."""
        if isinstance(event, QChildEvent) and event.polished() and isinstance(event.child(), QFileDialog):
            event.child().installEventFilter(self)
        elif isinstance(watched, QFileDialog) and event.type() == QEvent.Type.Show:
            watched.removeEventFilter(self)
            _restyle(watched, self._window.geometry())
        return False


def may_replace(parent: QWidget, old: Sequence[str]) -> bool:
    """Asks, if there are such files in the folder that was chosen."""
    if not old:
        return True
    question = ngettext(
        "The file {name} exists. Replace it?",
        "{count} of the files exist, such as {name}. Replace them?",
        len(old),
    )
    return confirm(parent, question.format(name=old[0], count=len(old)), _("Replace"), _("Cancel"))


def _restyle(dialog: Any, window: QRect) -> None:
    if (files := dialog.findChild(QTreeView, "treeView")) is None:
        return  # it is the system's
    line = dialog.fontMetrics().height()
    place = QRect(window.topLeft(), (QSize(46, 28) * line).boundedTo(window.size() * 0.9))
    place.moveCenter(window.center())
    dialog.setGeometry(place)
    dialog.setSizeGripEnabled(False)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    # Qt saves these two for all its programs, so they are put back.
    bookmarks, columns = dialog.sidebarUrls(), files.header().saveState()
    dialog.finished.connect(lambda: (dialog.setSidebarUrls(bookmarks), files.header().restoreState(columns)))
    dialog.setSidebarUrls(bookmarks + [url for url in _places() if url not in bookmarks])
    dialog.findChild(QSplitter).setSizes([10 * line, 36 * line])
    dialog.findChild(QComboBox, "lookInCombo").setIconSize(QSize(0, 0))
    for name in ("backButton", "forwardButton", "listModeButton", "detailModeButton"):
        dialog.findChild(QToolButton, name).hide()
    for view in (files, *(dialog.findChild(QListView, name) for name in ("listView", "sidebar"))):
        view.setItemDelegate(_Entries(view))
    files.hideColumn(2)  # the kind of file, which its suffix says
    files.header().setStretchLastSection(False)
    files.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    files.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)


def _places() -> list[QUrl]:
    """The usual folders, and pen drives."""
    drives = (volume.rootPath() for volume in QStorageInfo.mountedVolumes() if "/media/" in volume.rootPath())
    folders = dict.fromkeys([*map(QStandardPaths.writableLocation, _PLACES), *drives])
    return [QUrl.fromLocalFile(folder) for folder in folders if Path(folder).is_dir()]


class _Entries(QStyledItemDelegate):
    """Gives files and folders our icons. An icon provider would be called from one of Qt's threads."""

    def initStyleOption(self, option: Any, index: Any) -> None:
        super().initStyleOption(option, index)
        if index.column() == 0 and (view := self.parent()):
            folder = view.objectName() == "sidebar" or index.model().hasChildren(index)
            option.icon = QIcon(str(RESOURCES / "icons" / ("folder.svg" if folder else "file.svg")))
            option.decorationSize = QSize(1, 1) * option.fontMetrics.height()
