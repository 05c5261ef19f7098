"""The site's `parts/`: Python, the libraries and the referee's own package, cut down to what the app uses."""

from __future__ import annotations

import gzip
import io
import json
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from referee.app.builder import parts
from referee.app.builder.bytecode import compiled
from referee.app.builder.parts import Files, Part

PACKAGE = Path(__file__).parents[2]

_PIECE_BYTES = 1_000_000  # the most that a download loses when it is cut off

# What is taken from each part, besides its licences.
TAKEN = {
    parts.PYODIDE: r"pyodide\.(mjs|asm\.mjs|asm\.wasm)|pyodide-lock\.json|python_stdlib\.zip",
    parts.OPENCV: r"lib/opencv_js\.js",
    parts.ONNX_RUNTIME: r"dist/ort-wasm-simd-threaded\.(mjs|wasm)",
    parts.JPEG: r"lib/(en|de)coder\.js",
    parts.NUMPY: r"numpy/(?!.*tests|conftest|f2py|fft|random|polynomial|testing|_pyinstaller).*\.(py|so)",
    parts.MSGSPEC: r"msgspec/.*\.(py|so)",
    parts.PLATFORMDIRS: r"platformdirs/.*\.py",
    parts.REPORTLAB: r"reportlab/(?!graphics|platypus).*\.py",
}
_UNUSED_STANDARD_LIBRARY = re.compile(
    r"(_pydatetime|_pyio|_pyrepl|argparse|bdb|cProfile|cmd|compileall|doctest|filecmp|fileinput|ftplib|getopt|getpass"
    r"|gettext|http|imaplib|mailbox|modulefinder|multiprocessing|netrc|optparse|pdb|pickletools"
    r"|plistlib|poplib|profile|pstats|pyclbr|pydoc|shelve|smtplib|socketserver|sqlite3|statistics|symtable|tabnanny"
    r"|tarfile|timeit|tomllib|trace|tracemalloc|unittest|urllib/(request|robotparser)|wave|wsgiref|xml|xmlrpc|zipapp"
    r"|zoneinfo|asyncio/(proactor|windows)_\w+|encodings/(?!__init__|aliases|ascii|cp437|latin_1|utf_)\w+)[./]"
)
_OWN = re.compile(r"(?!cli/|benchmark/|app/builder/|app/web/).*\.(py|json|html|css|js|svg)")
_ESCAPES = {"n": "\n", "r": "\r"}


def runtime(taken: Mapping[Part, Files]) -> Files:
    """The files of `parts/`. The large ones are compressed here, as a host may not do it, and cut into pieces."""
    python = taken[parts.PYODIDE]
    opencv_script, opencv_wasm = _opencv(taken[parts.OPENCV]["lib/opencv_js.js"])
    archives = {
        "python_stdlib.zip": _standard_library(python["python_stdlib.zip"]),
        "referee.zip": _own(_OWN) | taken[parts.MSGSPEC],  # all that a search needs
        "libraries.zip": taken[parts.NUMPY] | taken[parts.PLATFORMDIRS] | taken[parts.REPORTLAB],
        "networks.zip": _own(re.compile(r".*\.onnx")),
    }
    packs = {
        "pyodide.asm.wasm": python["pyodide.asm.wasm"],
        "opencv.wasm": opencv_wasm,
        "onnxruntime.wasm": taken[parts.ONNX_RUNTIME]["dist/ort-wasm-simd-threaded.wasm"],
        **{name: _zipped(files) for name, files in compiled(archives, python).items()},
    }
    pieces = {name: _pieces(name, data) for name, data in packs.items()}
    index = {
        "packs": {name: list(each) for name, each in pieces.items()},
        "python": json.loads(python["pyodide-lock.json"])["info"],
    }
    # Scripts end in .js, as some hosts give .mjs a type that browsers refuse to run.
    files = {
        "index.json": json.dumps(index).encode(),
        "pyodide.js": python["pyodide.mjs"],
        "pyodide.asm.js": python["pyodide.asm.mjs"],
        "opencv.js": opencv_script,
        "onnxruntime.js": _modest(taken[parts.ONNX_RUNTIME]["dist/ort-wasm-simd-threaded.mjs"]),
        "jpeg-encoder.js": taken[parts.JPEG]["lib/encoder.js"] + b"\nexport default encode;\n",
        "jpeg-decoder.js": taken[parts.JPEG]["lib/decoder.js"] + b"\nexport default decode;\n",
    }
    for each in pieces.values():
        files |= each
    return files


def files_in(folder: Path) -> Files:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _own(pattern: re.Pattern[str]) -> Files:
    return {f"referee/{name}": data for name, data in files_in(PACKAGE).items() if pattern.fullmatch(name)}


def _opencv(script: bytes) -> tuple[bytes, bytes]:
    """The script and the WebAssembly apart. As a string in the script, that would stay in memory for good."""
    before, _, rest = script.decode().partition("binaryDecode('")
    literal, _, after = rest.rpartition("')}function getBinarySync")
    wasm = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), literal).encode("latin-1")
    return f"{before}null}}function getBinarySync{after}".encode(), wasm


def _modest(script: bytes) -> bytes:
    """ONNX Runtime's script, asking to reserve 512 MB in place of 4 GB, which a phone may refuse."""
    before, after = script.split(b"maximum:65536,")
    return before + b"maximum:8192," + after


def _standard_library(data: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(data)) as whole:
        names = (name for name in whole.namelist() if not _UNUSED_STANDARD_LIBRARY.match(name))
        return {name: whole.read(name) for name in names}


def _zipped(files: Files) -> bytes:
    """An archive with no dates, so that a build repeats, and no compression, which does better on the whole."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name])
    return data.getvalue()


def _pieces(name: str, data: bytes) -> Files:
    packed = gzip.compress(data, compresslevel=9, mtime=0)
    starts = range(0, len(packed), _PIECE_BYTES)
    return {f"{name}.{number}.bin": packed[start : start + _PIECE_BYTES] for number, start in enumerate(starts)}
