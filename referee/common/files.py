"""Reading and writing users' files, with errors that name the file and the cause."""

from __future__ import annotations

import json
import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from referee.common.errors import InputError

_T = TypeVar("_T")
_RETRY_WAITS_S = (0.01, 0.03, 0.06, 0.1, 0.2)


def retried(action: Callable[[], _T]) -> _T:
    """Its result, after a few tries if need be: Windows won't move or remove a file while a scanner has it open."""
    for seconds in _RETRY_WAITS_S:
        with suppress(PermissionError):
            return action()
        time.sleep(seconds)
    return action()


@contextmanager
def blaming(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"I can't {verb} {path}: {(error.strerror or str(error)).lower()}.") from None


def read_bytes(path: Path, most_megabytes: int) -> bytes:
    limit = most_megabytes * 1_000_000
    with blaming("read", path), path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size or limit  # a pipe has none, and `read` reserves all that it is asked for
        if size > limit or len(data := file.read(size + 1)) > limit:
            raise InputError(f"{path} is larger than the limit of {most_megabytes} MB.")
    return data


def read_json(path: Path, most_megabytes: int) -> Any:
    try:
        return json.loads(read_bytes(path, most_megabytes))
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise InputError(f"{path} is empty.") from None
        raise InputError(
            f"{path} is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except (ValueError, RecursionError):
        raise InputError(f"{path} is not a JSON text file; save it as UTF-8.") from None


def write_whole(path: Path, data: bytes, mode: int | None = None) -> None:
    """Writes a file, leaving either the old file or the new one, whatever happens on the way.

    With no `mode`, a file that is replaced keeps its permissions.
    """
    draft = path.parent / f".{path.name}.part"
    with blaming("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if mode is None and path.is_file() and not path.is_symlink():
            mode = stat.S_IMODE(path.stat().st_mode)
        try:
            draft.unlink(missing_ok=True)
            draft.touch(0o666 if mode is None else 0o600)
            with draft.open("wb") as file:
                if mode is not None:
                    draft.chmod(mode)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            retried(lambda: draft.replace(path))
        finally:
            draft.unlink(missing_ok=True)


def check_version(document: Any, kind: str, newest: int, path: Path) -> None:
    """Raises InputError unless a document names this format, and a version of it that can be read."""
    if not isinstance(document, dict) or document.get("format") != f"walkabout-{kind}":
        raise InputError(f"{path} is not a Walkabout {kind} file.")
    version = document.get("version")
    if isinstance(version, int) and version > newest:
        raise InputError(f"{path} has format version {version}, and I read up to {newest}; update the referee.")
    if version not in range(1, newest + 1):
        raise InputError(f"{path} is damaged: its version must be a whole number from 1, not {json.dumps(version)}.")


def checked(value: Any, shape: type[_T], name: str, hook: Callable[[type, Any], Any] | None = None) -> _T:
    """The value as its declared type. `name` says what it is, to start the sentence of an error."""
    try:
        return msgspec.convert(value, shape, dec_hook=hook)
    except (msgspec.ValidationError, InputError, UnicodeError) as error:
        raise InputError(f"{name} is damaged: {str(error).rstrip('.')}.") from None


def set_aside(path: Path) -> Path:
    """Moves a damaged file out of the way, and never over an earlier one."""
    names = (path.with_name(f"{path.name}.damaged{n or ''}") for n in count())
    aside = next(name for name in names if not os.path.lexists(name))
    with blaming("move", path):
        return retried(lambda: path.rename(aside))


def new_folder(parent: Path, when: datetime) -> Path:
    """A new folder named for a time, and never one that another referee has just made."""
    stamp = f"{when:%Y-%m-%d_%H-%M-%S}"
    number = 0
    with blaming("write", parent):
        parent.mkdir(parents=True, exist_ok=True)
        while True:
            folder = parent / (f"{stamp}_{number}" if number else stamp)
            with suppress(FileExistsError):
                folder.mkdir()
                return folder
            number += 1
