"""A file from the page: a film, a photo, a record or a list of moves. Its copy lasts only until it has been read."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from referee.api.games import HEAD_BYTES, LIST_MEGABYTES, file_kind, listed_game, text_of
from referee.common.errors import InputError
from referee.common.files import blaming, read_bytes
from referee.rules.rules import Rules
from referee.server.photo import ReadPhoto, read_photo
from referee.sources.photos import Still
from referee.sources.recording import Recording
from referee.sources.source import Source
from referee.storage.export import is_export
from referee.storage.library import PicturedGame
from referee.storage.record import Record

Contents = Source | ReadPhoto | PicturedGame


class _Film(Recording):
    def __init__(self, path: Path, name: str) -> None:
        super().__init__(path)
        self.name = name
        self._path = path

    def close(self) -> None:
        super().close()
        remove(self._path)


def contents(copy: Path, name: str, rules: Rules) -> Contents:
    """What is in a temporary copy of the file with this name. It can take seconds, and touches no table."""
    try:
        return _contents(copy, name, rules)
    except InputError as error:
        raise InputError(str(error).replace(str(copy), name)) from None
    finally:
        remove(copy)  # even a film's, in case the referee is killed; Windows refuses until that is closed


def remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _contents(path: Path, name: str, rules: Rules) -> Contents:
    with blaming("read", path), path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if not head:
        raise InputError(f"{name} is empty.")
    if is_export(head):
        raise InputError(f"{name} has its review in it already. Open it in a tab of its own.")
    match file_kind(name, head):
        case "photo":
            return read_photo(Still.of(path), name)
        case "record":
            return PicturedGame(Record.load(path))
        case "moves":
            text = text_of(read_bytes(path, LIST_MEGABYTES))
            try:
                return listed_game(text, rules)
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
    film = _Film(path, name)
    if not film.warning:
        return film
    with film:  # a photo, whose name didn't say so
        return read_photo(Still.of(path), name)
