"""Imports the Python package from the sources, over the library of the build under test."""

import importlib
import os
import sys

import harness

sys.path.insert(0, str(harness.ROOT / "python"))
os.environ["PYTHONPATH"] = os.pathsep.join(
    filter(None, (sys.path[0], os.environ.get("PYTHONPATH")))
)
os.environ["MINIMD_LIBRARY"] = str(harness.BUILD.resolve() / "lib/libminimd.so")
minimd = importlib.import_module("minimd")
OPTIONS = {"backend": harness.GPU_BACKEND} if harness.ON_GPU else {"threads": 1}


def run_python(program, ranks=1):
    """The program has `minimd` and `OPTIONS`."""
    text = f"import minimd\nOPTIONS = {dict(OPTIONS, screen='none')}\n{program}"
    return harness.execute([*harness.launcher(ranks), sys.executable, "-c", text])
