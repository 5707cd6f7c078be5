"""`make test-kernels`: the tests marked `claim`, with the arithmetic of two other processors.

OpenBLAS and NumPy each choose their routines by the processor, and the routines round differently.
Arguments go to pytest.
"""

import os
import platform
import subprocess
import sys

import numpy as np
from threadpoolctl import threadpool_info

OTHERS = 2


def extensions():
    """The instruction sets that NumPy uses here, beyond those that it requires."""
    return np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])


def in_use():
    kernels = [library["architecture"] for library in threadpool_info() if "architecture" in library]
    return " ".join(kernels or ["no OpenBLAS"]), " ".join(extensions())


def in_use_with(variables):
    code = "from tests.kernels import in_use; print(*in_use(), sep='\\n')"
    output = subprocess.check_output([sys.executable, "-c", code], env=os.environ | variables, text=True)
    return tuple(output.splitlines())


def other_processors(own):
    """Each kernel, with the extensions that NumPy keeps. Whatever runs NumPy can run the last two."""
    kept = {"Haswell": ["X86_V3"]} if "X86_V3" in extensions() else {}
    kept |= {"Nehalem": [], "Prescott": []}
    return [(kernel, kept[kernel]) for kernel in kept if kernel != own][:OTHERS]


def main(arguments):
    if platform.machine().lower() not in ("x86_64", "amd64"):
        print(f"Skipped: the other kernels are x86-64's. `make test` checks those of {platform.machine()}.")
        return 0
    seen, failed = [in_use()[0]], False
    for wanted, kept in other_processors(own=seen[0]):
        disabled = " ".join(name for name in extensions() if name not in kept)
        variables = {"OPENBLAS_CORETYPE": wanted, "NPY_DISABLE_CPU_FEATURES": disabled}
        kernel, used = in_use_with(variables)
        if kernel in seen or used.split() != kept:
            sys.exit(f"The arithmetic did not change: {variables} gives {kernel} and NumPy's [{used}].")
        seen.append(kernel)
        print(f"OpenBLAS's {kernel} kernel, and NumPy with {used or 'no extensions'}:", flush=True)
        command = [sys.executable, "-m", "pytest", "-m", "claim", *arguments]
        failed |= subprocess.call(command, env=os.environ | variables) != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
