"""`nnviz list`."""

import json
from argparse import Namespace

from nnviz.app.document.presets import presets
from nnviz.app.jobs.saving import write_output
from nnviz.panels.registry import PANELS


def run(options: Namespace) -> None:
    if options.json:
        lines = [json.dumps([{"panel": panel, "presets": list(presets(panel))} for panel in PANELS])]
    else:
        lines = ["\n    ".join([panel, *(f"{panel}/{name}" for name in presets(panel))]) for panel in PANELS]
    write_output("".join(f"{line}\n" for line in lines).encode())
