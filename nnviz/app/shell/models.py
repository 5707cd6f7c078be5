"""Getting a pretrained model: from a folder, or by a download that the user confirms."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from nnviz.app.dialogs.file_chooser import FileChooser
from nnviz.app.dialogs.progress import run_job
from nnviz.app.jobs.getting_models import downloading, opening, panel_for_model
from nnviz.app.workspace import Workspace
from nnviz.controls.dialogs import Reply, ask
from nnviz.formats.hub import PUBLISHED
from nnviz.i18n import _
from nnviz.panels.registry import PANELS


def get_model(parent: QWidget, workspace: Workspace, chooser: FileChooser, name: str) -> None:
    """Downloads a published model. For any other name, it asks for a folder."""
    folder = _download(parent, name) if name in PUBLISHED else chooser.folder(_("Open a model’s folder"))
    if folder:
        open_model(parent, workspace, folder)


def open_model(parent: QWidget, workspace: Workspace, folder: Path) -> None:
    """In the panel that runs its architecture."""
    store, panel = workspace.store, panel_for_model(folder)
    kind = PANELS[panel].scene.model_kind
    assert kind
    workspace.player.pause()
    if name := run_job(parent, _("Reading {name}…").format(name=folder.name), opening(folder, kind)):
        if panel != store.panel:
            workspace.switch(panel)
        workspace.welcome(False)
        store.edit(store.scene.opened_model(name))
        # The settings may be the same, with a text that was waiting for this model.
        workspace.player.arrive(store.destination)
        workspace.outdated.emit(True)


def _download(parent: QWidget, name: str) -> Path | None:
    model = PUBLISHED[name]
    question = model.terms() + " " + _("It stays on this computer, and then works offline.")
    if ask(parent, question, {Reply.Yes: _("Download"), Reply.Cancel: _("Cancel")}) != Reply.Yes:
        return None
    return run_job(parent, _("Downloading {name}…").format(name=model.short_name), downloading(name))
