"""What the app takes from other projects: pinned, fetched through npm and pip, checked and cached."""

from __future__ import annotations

import hashlib
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from referee.common.errors import InputError
from referee.common.files import blaming, write_whole

Files = dict[str, bytes]  # by path, with forward slashes

_WHEELS = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")  # as PYODIDE has them


@dataclass(frozen=True)
class Part:
    registry: Literal["npm", "pip"]
    name: str
    version: str
    sha256: str  # of the archive
    licence: str
    notice: str = ""  # for an archive that has no licence file

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


PYODIDE = Part(
    "npm",
    "pyodide",
    "314.0.8",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    "MPL-2.0",
    "Its source and licence are at https://github.com/pyodide/pyodide. It contains Python, copyright the Python "
    "Software Foundation, under the licence at https://docs.python.org/3/license.html.",
)
OPENCV = Part(
    "npm",
    "@opencvjs/web",
    "5.0.0-release.2",
    "ae2c8a5ee67a0bf814135948c1ef0f18059970b99ae50e8c3d6711f606a8bbf8",
    "Apache-2.0",
)
ONNX_RUNTIME = Part(
    "npm",
    "onnxruntime-web",
    "1.31.1",
    "bdccdb9fbb9ab537247c0c734e9b1d2b1b338b4f2a09faa58f0dc1cfa27c312c",
    "MIT",
    "Copyright (c) Microsoft Corporation. Its licence, and the notices of the libraries in it, are at "
    "https://github.com/microsoft/onnxruntime.",
)
JPEG = Part(
    "npm",
    "jpeg-js",
    "0.4.4",
    "269f988267bc71efe58baf97e8b2da064b5bbbbb8b0eab11e2149049935e1160",
    "BSD-3-Clause AND Apache-2.0",
)
NUMPY = Part(
    "pip", "numpy", "2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc", "BSD-3-Clause"
)
MSGSPEC = Part(
    "pip", "msgspec", "0.23.0", "1836f50ad87e7c56600b648a1b75c3bbcce62835cb1f489435fc5fee8d068831", "BSD-3-Clause"
)
PLATFORMDIRS = Part(
    "pip", "platformdirs", "4.16.0", "b1e850499b77dd0c1d949a34c72f54efa964c59e66eb94bcc9ea05ceeb33dc18", "MIT"
)
REPORTLAB = Part(
    "pip", "reportlab", "5.2.0", "f4a845887546f3df3fe67b5efc48742daa3bf5540a756921e1e3253f0cd70629", "BSD-3-Clause"
)
PARTS = (PYODIDE, OPENCV, ONNX_RUNTIME, JPEG, NUMPY, MSGSPEC, PLATFORMDIRS, REPORTLAB)


def download(part: Part) -> bytes:
    """The part's archive, from whichever registry npm or pip is set to use."""
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(_command(part, folder), capture_output=True, text=True, errors="replace", check=False)
        archives = list(Path(folder).iterdir())
        if done.returncode or len(archives) != 1:
            raise InputError(f"{part.registry} couldn't fetch {part}. It said:\n{done.stderr.strip()}")
        return archives[0].read_bytes()


def fetched(part: Part, cache: Path, fetch: Callable[[Part], bytes] = download) -> Path:
    """The part's archive in the cache. One that is missing or damaged is fetched."""
    path = cache / part.sha256
    with blaming("read", path):
        if path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == part.sha256:
            return path
    data = fetch(part)
    if (found := hashlib.sha256(data).hexdigest()) != part.sha256:
        raise InputError(f"{part} from {part.registry} is not the file that I expect: its SHA-256 is {found}.")
    write_whole(path, data)
    return path


def contents(part: Part, archive: Path, wanted: Callable[[str], object]) -> Files:
    """The wanted files of a part's archive."""
    if part.registry == "pip":
        with zipfile.ZipFile(archive) as wheel:
            return {name: wheel.read(name) for name in wheel.namelist() if wanted(name) and not name.endswith("/")}
    files = {}
    with tarfile.open(archive) as package:
        for member in package:
            name = member.name.removeprefix("package/")
            if wanted(name) and (file := package.extractfile(member)):
                files[name] = file.read()
    return files


def _command(part: Part, folder: str) -> list[str]:
    if part.registry == "npm":
        npm = program("npm", "Node.js")
        return [npm, "pack", "--ignore-scripts", "--pack-destination", folder, f"{part.name}@{part.version}"]
    pip = [sys.executable, "-m", "pip"] if find_spec("pip") else [program("pip3", "pip")]
    return [
        *pip,
        "download",
        "--no-deps",
        "--only-binary=:all:",
        *_WHEELS,
        "-d",
        folder,
        f"{part.name}=={part.version}",
    ]


def program(name: str, package: str) -> str:
    if (path := shutil.which(name)) is None:
        raise InputError(f"I need {name} to fetch the app's parts; install {package}, and try again.")
    return path
