"""What nnviz remembers between runs, apart from lessons."""

from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QLocale, QSettings

from nnviz import i18n

T = TypeVar("T")
_MOST_RECENT = 8


def system_language() -> str:
    return "pt_BR" if QLocale.system().uiLanguages()[0].startswith("pt") else "en"


class Preferences:
    """With `lasting` off it starts from the defaults and writes nothing, as an export must."""

    def __init__(self, lasting: bool = True) -> None:
        self.lasting = lasting
        self._file = (
            QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "nnviz", "nnviz")
            if lasting
            else None
        )

    def get(self, key: str, default: T) -> T:
        """The saved value, of the same type as `default`."""
        saved = self._file.value(key, default, type(default)) if self._file else default
        return saved if isinstance(saved, type(default)) else default

    def set(self, key: str, value: object) -> None:
        if self._file:
            self._file.setValue(key, value)

    @property
    def language(self) -> str:
        saved = self.get("language", "")
        return saved if saved in i18n.LANGUAGES else system_language()

    @property
    def recent(self) -> list[Path]:
        return [Path(line) for line in self.get("recent", "").splitlines()]

    def remember(self, path: Path) -> None:
        """A lesson that was opened or saved. File dialogs then start beside it."""
        self.set("folder", str(path.absolute().parent))
        paths = dict.fromkeys([path.absolute(), *self.recent])
        self.set("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))
