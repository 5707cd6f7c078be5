"""`python -m tests.benchmarks [NAME ...]` prints the `rows()` of each bench_NAME.py, by default of all."""

import compileall
import importlib
import os
import subprocess
import sys
from pathlib import Path

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)
ROOT = Path(__file__).parents[2]

if __name__ == "__main__":
    compileall.compile_dir(ROOT / "nnviz", quiet=1)  # as an installed copy is
    found = (path.relative_to(ROOT).with_suffix("") for path in Path(__file__).parent.rglob("bench_*.py"))
    modules = {path.name.removeprefix("bench_"): ".".join(path.parts) for path in found}
    names = sys.argv[1:] or sorted(modules)
    if len(names) == 1:
        print(f"\n{names[0]:<66} {'ours':>12} {'peer, limit':>12} {'':<9} {'ratio':>8}  target")
        for row in importlib.import_module(modules[names[0]]).rows():
            print(row, flush=True)
    else:  # a process each, so that none inherits another's memory or caches
        runs = [subprocess.run([sys.executable, "-m", "tests.benchmarks", name]) for name in names]
        sys.exit(max(run.returncode for run in runs))
