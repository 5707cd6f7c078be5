"""The pretrained models that this process can use, by name.

A panel's settings hold only a model's name, and its data hold the results on show. So a lesson has neither
the model nor a path, and opens where there is no model. A published model's name is the hub's. That of any
other is its folder's, with a mark made from its contents: "my-bert@3fa2c1d0".
"""

import hashlib
from collections.abc import Generator
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from nnviz.core.frame import Lacking
from nnviz.formats.errors import InputError
from nnviz.formats.files import MEGABYTE, unreadable
from nnviz.formats.hub import PUBLISHED, downloaded
from nnviz.formats.pretrained import FILES, Pretrained, reading_model
from nnviz.formats.weights import Kind
from nnviz.i18n import _

ModelName = Annotated[str, Meta(min_length=1, max_length=300)]
_SAMPLES = 16  # stretches of each file that make a folder's mark

_folders: dict[str, tuple[Kind, Path]] = {}  # that the user has opened
_loaded: dict[Kind, tuple[str, Pretrained]] = {}  # one of each kind, since they are large


def title_of(name: str) -> str:
    return PUBLISHED[name].short_name if name in PUBLISHED else name.rpartition("@")[0] or name


def names_of(kind: Kind) -> list[str]:
    """Those to choose from: the published ones, and the folders that were opened."""
    offered = [name for name, model in PUBLISHED.items() if model.kind == kind]
    return list(dict.fromkeys(offered + [name for name, found in _folders.items() if found[0] == kind]))


def folder_of(name: str) -> Path | None:
    """None if the model is not on this computer."""
    if name in _folders:
        return _folders[name][1]
    return downloaded(name) if name in PUBLISHED else None


def loaded(name: str) -> Pretrained | None:
    """The model, if it is in memory."""
    return dict(_loaded.values()).get(name)


def loading(name: str, kind: Kind) -> Generator[None, None, Pretrained]:
    """The model, read if need be, with a yield every few milliseconds. Raises `InputError`."""
    if kind not in _loaded or _loaded[kind][0] != name:
        if (folder := folder_of(name)) is None:
            raise InputError(absence(name))
        _loaded[kind] = name, (yield from _reading(folder, kind))
    return _loaded[kind][1]


def opening(folder: Path, kind: Kind) -> Generator[None, None, str]:
    """Reads a folder that the user chose, and gives its model's name. Raises `InputError`."""
    folder = folder.absolute()
    model = yield from _reading(folder, kind)
    name = next((name for name in PUBLISHED if downloaded(name) == folder), None) or _name_of(folder)
    _folders[name], _loaded[kind] = (kind, folder), (name, model)
    return name


def absence(name: str) -> str:
    if name in PUBLISHED:
        message = _("A new text needs the model. Download it here, or with “nnviz download {name}”.")
    else:
        message = _("A new text needs the model {name}. Open its folder.")
    return message.format(name=title_of(name))


def offer(name: str, text: str = "") -> Lacking:
    """A banner whose button gets the model. By default it says that the model is not here."""
    button = _("Download…") if name in PUBLISHED else _("Open a model…")
    return Lacking(text or absence(name), button, alarm=bool(text), model=name)


def _reading(folder: Path, kind: Kind) -> Generator[None, None, Pretrained]:
    _loaded.pop(kind, None)
    return (yield from reading_model(folder, kind))


def _name_of(folder: Path) -> str:
    """Two models in folders of one name must not pass for each other."""
    digest = hashlib.sha256()
    for path in (folder / name for name in FILES):
        try:
            with path.open("rb") as file:
                size = path.stat().st_size
                for sample in range(_SAMPLES):
                    file.seek(size * sample // _SAMPLES)
                    digest.update(file.read(MEGABYTE // _SAMPLES))
        except OSError as error:
            raise unreadable(path, error) from error
    title = folder.resolve().name.encode(errors="replace").decode()
    return f"{title}@{digest.hexdigest()[:8]}"
