"""nnviz shows how neural networks work, from one neuron to the transformer."""

from pathlib import Path

__version__ = "1.0.0"

_PACKAGE = Path(__file__).parent
# A wheel carries resources/ inside the package; a checkout keeps it beside the package.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
