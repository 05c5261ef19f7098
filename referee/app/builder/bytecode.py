"""Compiling the app's Python ahead, with the app's own Python, as a phone would take seconds over it at every start."""

from __future__ import annotations

import pickle
import subprocess
import tempfile
from pathlib import Path

from referee.app.builder.parts import Files, program
from referee.common.errors import InputError

_UNDER_NODE = """
const { loadPyodide } = await import("./pyodide.mjs");
const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } }); // no column numbers: smaller
pyodide.mountNodeFS("/build", process.cwd());
pyodide.runPython(process.argv[1]);
"""
# The libraries lose their docstrings, to shorten the download. Pyodide's own modules read theirs.
_UNDER_PYODIDE = """
import importlib.util, marshal, pathlib, pickle
path = pathlib.Path("/build/modules")
header = importlib.util.MAGIC_NUMBER + bytes(12)
modules = pickle.loads(path.read_bytes())
for name, source in modules.items():
    optimize = 0 if name.startswith(("referee/", "pyodide/", "_pyodide/")) else 2
    modules[name] = header + marshal.dumps(compile(source, name, "exec", optimize=optimize))
path.write_bytes(pickle.dumps(modules, 5))
"""


def compiled(archives: dict[str, Files], pyodide: Files) -> dict[str, Files]:
    """The archives, with a .pyc in place of each .py."""
    sources = {name: data for files in archives.values() for name, data in files.items() if name.endswith(".py")}
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in (pyodide | {"modules": pickle.dumps(sources, 5)}).items():
            Path(scratch, name).write_bytes(data)
        command = [program("node", "Node.js"), "--input-type=module", "--eval", _UNDER_NODE, _UNDER_PYODIDE]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, errors="replace", check=False)
        if done.returncode:
            raise InputError(f"Node.js couldn't run the app's Python; it may be too old.\n{done.stderr[-500:].strip()}")
        modules: Files = pickle.loads(Path(scratch, "modules").read_bytes())
    return {
        archive: dict((f"{name}c", modules[name]) if name in modules else (name, data) for name, data in files.items())
        for archive, files in archives.items()
    }
