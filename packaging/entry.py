"""Where the frozen programs start."""

import multiprocessing
import os
import sys
from pathlib import Path

if __name__ == "__main__":
    # A Windows program without a console has no streams to write to.
    sys.stdout = sys.stdout or Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    sys.stderr = sys.stderr or sys.stdout
    multiprocessing.freeze_support()  # the reader of large files is this same program, started again

    from nnviz.cli import main

    sys.exit(main())
