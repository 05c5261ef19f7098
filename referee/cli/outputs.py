"""Which files a command may write over, of those that the user names."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterable
from pathlib import Path

from referee.common.errors import InputError
from referee.common.files import blaming

_HEAD_BYTES = 256_000  # enough to tell who wrote a file


def output_file(
    path: Path, *, force: bool, is_own: Callable[[bytes], bool] | None = None, inputs: Iterable[str | Path | None] = ()
) -> Path:
    """The file to write for this name, past any link. Raises InputError if it can't be written, or must be kept.

    `is_own` tells from a file's first bytes whether the same command wrote it. Not even `force` replaces an input.
    """
    target = Path(os.path.realpath(path))
    with blaming("write", path):
        folder = next(parent for parent in (*target.parents, target) if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise InputError(f"I can't write {path}: {folder} is not a folder that I may write in.")
        if not os.path.lexists(target):
            return target
        found = target.stat()
        if not stat.S_ISREG(found.st_mode):
            raise InputError(f"I can't write {path}: it is a folder or a device. Name a file.")
        if any(each and os.path.exists(each) and target.samefile(each) for each in inputs):
            raise InputError(f"{path} is one of the files that I am to read; give the output another name.")
        if force or not found.st_size:
            return target
        with target.open("rb") as file:
            if is_own and is_own(file.read(_HEAD_BYTES)):
                return target
    whose = ", and this command didn't write it" if is_own else ""
    raise InputError(f"{path} already exists{whose}. Give another name, or add --force to replace it.")
