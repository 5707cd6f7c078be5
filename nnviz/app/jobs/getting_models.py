"""Opening a model's folder and downloading a model, as jobs for the window and the command line."""

from functools import partial
from pathlib import Path

from nnviz.app.jobs.process import in_another_process
from nnviz.app.jobs.work import Work, at
from nnviz.core import models
from nnviz.formats import hub
from nnviz.formats.pretrained import require_files
from nnviz.formats.weights import Kind, read_config
from nnviz.i18n import _
from nnviz.panels.registry import MODEL_READERS


def panel_for_model(folder: Path) -> str:
    require_files(folder)
    return MODEL_READERS["gpt2" if read_config(folder).decoder else "bert"]


def opening(folder: Path, kind: Kind) -> Work[str]:
    """The model's name."""
    return at(0, models.opening(folder, kind))


def downloading(name: str) -> Work[Path]:
    """The model's folder."""
    failure = _("The download of {name} failed. Try again.").format(name=models.title_of(name))
    with hub.tidily(name):
        return (yield from in_another_process(partial(hub.download, name), failure))
