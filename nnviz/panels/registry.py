"""The panels, in the order of the side bar. A panel's code is imported only when it is first used."""

from dataclasses import dataclass
from importlib import import_module

from nnviz.core.scene import AnyScene
from nnviz.formats.errors import InputError
from nnviz.i18n import C_, N_, _


@dataclass(frozen=True)
class Panel:
    id: str  # names nnviz/panels/ID and resources/presets/ID.json
    group: str
    title: str

    @property
    def scene(self) -> type[AnyScene]:
        found: type[AnyScene] = import_module(f"nnviz.panels.{self.id}.scene").SCENE_TYPE
        return found


_FOUNDATIONS, _TRAINING, _WORDS = N_("Foundations"), C_("group", "Training"), N_("Words")
_TRANSFORMERS = N_("Transformers")
PANELS = {
    panel.id: panel
    for panel in (
        Panel("neuron", _FOUNDATIONS, N_("Neuron")),
        Panel("activations", _FOUNDATIONS, N_("Activation functions")),
        Panel("softmax", _FOUNDATIONS, N_("Softmax and loss")),
        Panel("perceptron", _FOUNDATIONS, N_("Perceptron and XOR")),
        Panel("network", _FOUNDATIONS, N_("Network, step by step")),
        Panel("descent", _TRAINING, N_("Gradient descent")),
        Panel("boundary", _TRAINING, N_("Decision boundary")),
        Panel("digits", _TRAINING, N_("Handwritten digits")),
        Panel("depth", _TRAINING, N_("Deep networks")),
        Panel("regularization", _TRAINING, N_("L2 and dropout")),
        Panel("validation", _TRAINING, N_("Cross-validation")),
        Panel("word2vec", _WORDS, N_("word2vec, step by step")),
        Panel("huffman", _WORDS, N_("Huffman tree")),
        Panel("cost", _WORDS, N_("Computational cost")),
        Panel("embeddings", _WORDS, N_("Embeddings")),
        Panel("attention", _TRANSFORMERS, N_("Attention, step by step")),
        Panel("context", _TRANSFORMERS, N_("Words in context")),
        Panel("transformer", _TRANSFORMERS, N_("Next word")),
    )
}
TEXT = Panel("text", "", N_("A text slide"))
_SHOWN = {**PANELS, TEXT.id: TEXT}  # all that a slide may show
HOME = "boundary"  # what the window opens on
READERS = ("embeddings", "boundary", "digits")  # where a file opens if the panel on show cannot take it
BY_CONTENTS = {"table": "boundary", "words": "embeddings"}
MODEL_READERS = {"bert": "context", "gpt2": "transformer"}  # where a model's folder opens


def panel_named(id: str) -> Panel:
    if id not in _SHOWN:
        raise no_such_panel(id)
    return _SHOWN[id]


def no_such_panel(id: str) -> InputError:
    message = _("There is no panel “{name}”. The panels are: {names}.")
    return InputError(message.format(name=id, names=", ".join(PANELS)))


def panel_of(settings: object) -> Panel:
    """The panel that some settings belong to: the one in whose module they are defined."""
    return panel_named(type(settings).__module__.split(".")[2])
