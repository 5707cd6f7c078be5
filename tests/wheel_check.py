"""Builds the wheel, installs it in a new environment, and exports from it away from the checkout."""

import json
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from nnviz.panels.registry import PANELS

CHECKOUT = Path(__file__).parent.parent

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)

    def run(*words):
        return subprocess.run(words, cwd=folder, check=True, stdout=subprocess.PIPE).stdout

    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, CHECKOUT)
    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / "bin"
    run(programs / "pip", "install", "-q", "-c", CHECKOUT / "constraints.txt", *folder.glob("*.whl"))
    assert [entry["panel"] for entry in json.loads(run(programs / "nnviz", "list", "--json"))] == list(PANELS)
    for output in ("rede.png", "rede.svg"):
        run(programs / "nnviz", "export", "network", "--step", "7", "--lang", "pt_BR", "-o", output)
    assert (folder / "rede.png").stat().st_size > 30_000
    drawing = (folder / "rede.svg").read_text(encoding="utf-8")
    assert "O gradiente de um peso." in drawing and "0,6225" in drawing and "Inter" in drawing
    print("The installed wheel exports in Portuguese.")
