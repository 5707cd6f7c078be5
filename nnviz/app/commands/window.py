"""`nnviz` with no command, which opens the window."""

from argparse import Namespace
from pathlib import Path

from nnviz.app import application
from nnviz.app.commands.options import picks_a_state, requested, with_scene


def run(options: Namespace) -> int:
    """Gives the exit status."""
    # A file alone is opened by the window, which can show progress, a preview, or what is wrong with it.
    path, bare = Path(options.source), not (options.source or options.data or options.set or options.present)
    alone = path.suffix and not picks_a_state(options)
    options.source = "" if alone else options.source
    saved = path if path.suffix.lower() == ".nnviz" and not alone else None
    return application.run(
        with_scene(*requested(options)), options.theme, saved, path if alone else None, options.present, bare
    )
