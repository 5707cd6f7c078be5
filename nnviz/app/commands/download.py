"""`nnviz download`."""

import os
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from nnviz.app.commands.progress import watched
from nnviz.app.jobs.getting_models import downloading, opening
from nnviz.app.jobs.saving import write_output
from nnviz.app.jobs.work import drained
from nnviz.formats import hub
from nnviz.formats.errors import InputError


def run(options: Namespace) -> None:
    """Prints the model's folder. One that is here, and sound, is not fetched again."""
    model = hub.published(options.name)
    print(model.terms(), file=sys.stderr, flush=True)
    if not (folder := _sound_copy(model)):
        folder = watched(downloading(model.name), model.megabytes, unit="MB")
        drained(opening(folder, model.kind))
    write_output(os.fsencode(folder) + b"\n")


def _sound_copy(model: hub.Published) -> Path | None:
    if folder := hub.downloaded(model.name):
        with suppress(InputError):
            drained(opening(folder, model.kind))
            return folder
    return None
