"""The control of a panel's setting `model`."""

from nnviz.controls.editors import Column
from nnviz.controls.fields import Choice, button, named
from nnviz.core import models
from nnviz.core.settings import Settings
from nnviz.drawing.host import Host
from nnviz.formats.hub import PUBLISHED
from nnviz.formats.weights import Kind
from nnviz.i18n import _


class ModelEditor(Column):
    """A choice of models, a button to download the chosen one if it is not here, and one for a folder."""

    def __init__(self, host: Host, kind: Kind) -> None:
        super().__init__(host)
        self._kind, self._name = kind, ""
        self.choice = named(Choice({}), _("Pretrained model"))
        self.choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.choice.chosen.connect(lambda name: host.edit(model=name))
        self.download = button(_("Download…"), lambda: host.get_model(self._name))
        self.add(self.choice, self.download, button(_("Open a model…"), host.get_model))

    def show_settings(self, settings: Settings) -> None:
        self._name = name = settings.value_of("model")
        self.choice.offer({one: _label(one) for one in (*models.names_of(self._kind), name)})
        self.choice.show_value(name)
        self.download.setVisible(name in PUBLISHED and models.folder_of(name) is None)


def _label(name: str) -> str:
    return _(PUBLISHED[name].label) if name in PUBLISHED else models.title_of(name)
