"""The games in a folder. Each is known by an id, its name there, which may come from a web page and isn't trusted."""

from __future__ import annotations

import os
import re
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import UNSET, Struct, UnsetType

from referee.common.errors import InputError
from referee.common.files import blaming, new_folder, read_bytes, write_whole
from referee.rules.position import Player
from referee.storage.record import FILE, MOST_MEGABYTES, Record, Summary, load_summary
from referee.storage.store import LOCK_FILE, lock

_BREAK_S = 3 * 3600  # without a saved move, that ends an evening
_OWN_FILE = re.compile(
    r"\.?(game(-\d+)?\.json|set\.json(\.damaged\d*)?|\d+\.jpg)(\.part)?|\.lock|\.DS_Store|Thumbs\.db"
)
_PICTURE_MEGABYTES = 5


class GameRow(Struct, frozen=True):
    """A line of the list of games. One that is `unreadable` has nothing but its id and its path."""

    id: str
    path: str
    started: str | None
    players: dict[Player, str] | None
    winner: Player | None
    moves: int | None
    fouls: int | None
    finished: bool | UnsetType = UNSET
    resumable: bool | UnsetType = UNSET
    result: str | UnsetType = UNSET
    unreadable: str | UnsetType = UNSET  # why


@dataclass(frozen=True)
class SavedItem:
    """A game, or with no `summary` something that can't be read as one."""

    id: str
    path: Path
    summary: Summary | None
    unreadable: str = ""  # why

    @property
    def row(self) -> GameRow:
        if not (summary := self.summary):
            return GameRow(self.id, str(self.path), None, None, None, None, None, unreadable=self.unreadable)
        winner = summary.result.winner if summary.result else None
        facts = (summary.started.isoformat(), summary.players, winner, summary.moves, summary.fouls)
        return GameRow(self.id, str(self.path), *facts, summary.finished, summary.result is None, self.result)

    @property
    def result(self) -> str:
        if not self.summary:
            return "Unreadable"
        if result := self.summary.result:
            return f"{self.summary.players[result.winner]} won" if result.winner else "Drawn"
        return "Unfinished"


@dataclass(frozen=True)
class PicturedGame:
    """A record, and wherever its pictures are."""

    record: Record
    folder: Path | None = None
    unsaved: Mapping[str, bytes] = field(default_factory=dict)  # by name
    warnings: tuple[str, ...] = ()  # from reading it

    def picture(self, name: str) -> bytes | None:
        return self.unsaved.get(name) or saved_picture(self.folder, self.record, name)


def find_game(given: Path, games: Path) -> Path:
    """A game's folder or record, or its id in that library."""
    is_id = len(given.parts) == 1 and not os.path.lexists(given)
    if is_id and not os.path.lexists(games / given):
        raise InputError(f"There is no such file or folder, and no game called {given.name!r} in {games}.")
    return Library(games).path(given.name) if is_id else given


def pictures_folder(game: Path) -> Path:
    """Where the pictures are of a game that is given by its folder or its record."""
    return game if game.is_dir() else game.parent


def saved_picture(folder: Path | None, record: Record, name: str) -> bytes | None:
    """A JPEG of the record's own, from that folder. None if it is missing, or is no such picture."""
    if not folder or name not in record.pictures.values():
        return None
    path = folder / name
    with suppress(InputError, OSError):
        if path.is_file() and not path.is_symlink():
            data = read_bytes(path, _PICTURE_MEGABYTES)
            return data if data.startswith(b"\xff\xd8") else None
    return None


class Library:
    """A folder of games. It keeps nothing in memory, so any thread may use it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def games(self) -> list[SavedItem]:
        """The games that have a move, newest first, and then whatever is unreadable."""
        found = [self._listed(name) for name in sorted(self._names(), key=lambda name: (len(name), name), reverse=True)]
        found = [game for game in found if not game.summary or game.summary.moves]
        return sorted(found, key=lambda game: -game.summary.started.timestamp() if game.summary else float("inf"))

    def path(self, id: str) -> Path:
        """The game's folder, or its file if a record was just copied here. Never anything outside the library."""
        if id not in self._names():
            raise InputError(f"There is no game called {id!r} in {self.folder}.")
        self._record_file(id)
        return self.folder / id

    def load(self, id: str) -> Record:
        return Record.load(self.path(id))

    def add(self, game: PicturedGame) -> str:
        """Saves a game from elsewhere, with the pictures that it has, and returns its id. It counts in no score."""
        found = {name: data for name in set(game.record.pictures.values()) if (data := game.picture(name))}
        pictures = {index: name for index, name in game.record.pictures.items() if name in found}
        folder = new_folder(self.folder, game.record.started)
        try:
            for name, data in found.items():
                write_whole(folder / name, data)
            write_whole(folder / FILE, replace(game.record, pictures=pictures, live=False).to_bytes())
        except InputError:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return folder.name

    def download(self, id: str) -> tuple[str, bytes]:
        """A file name, and the record as it is stored."""
        path = self.path(id)
        return f"walkabout-{id}.json" if path.is_dir() else id, read_bytes(self._record_file(id), MOST_MEGABYTES)

    def delete(self, id: str) -> None:
        """Deletes a game, even if damaged. Not one that is being played, nor anything that the referee didn't write."""
        path = self.path(id)
        with blaming("delete", path):
            if not path.is_dir():
                load_summary(path)
                path.unlink()
                return
            if foreign := sorted(name for name in os.listdir(path) if not _OWN_FILE.fullmatch(name)):
                raise InputError(f"{path} also holds {foreign[0]}, which I didn't write, so I've left it all as it is.")
            held = lock(path)
            try:
                # The record goes last, so that a failure leaves a game that is still listed.
                for name in sorted(set(os.listdir(path)) - {LOCK_FILE}, key=lambda name: name == FILE):
                    (path / name).unlink()
            finally:
                held.release()
            (path / LOCK_FILE).unlink(missing_ok=True)
            path.rmdir()

    def this_evening(self) -> list[Record]:
        """The latest games played at a table, back to the last long break, and oldest first."""
        records = []
        since = time.time()
        for saved, name in sorted(self._times(), reverse=True):
            if since - saved > _BREAK_S:
                break
            with suppress(InputError):
                record = Record.load(self.folder / name)
                is_recent = since - record.started.timestamp() < 2 * _BREAK_S  # or it has only been copied lately
                if record.live and is_recent:
                    records.append(record)
                    since = min(since, saved)
        return records[::-1]

    def _times(self) -> Iterator[tuple[float, str]]:
        with suppress(InputError):
            for name in self._names():
                with suppress(InputError, OSError):
                    if (self.folder / name).is_dir():
                        yield self._record_file(name).stat().st_mtime, name

    def _names(self) -> list[str]:
        with blaming("read", self.folder):
            names = os.listdir(self.folder) if os.path.lexists(self.folder) else []
        return [name for name in names if not name.startswith(".")]

    def _listed(self, name: str) -> SavedItem:
        try:
            return SavedItem(name, self.folder / name, load_summary(self._record_file(name)))
        except InputError as error:
            return SavedItem(name, self.folder / name, None, str(error))

    def _record_file(self, name: str) -> Path:
        path = self.folder / name
        with blaming("read", path):
            file = path / FILE if path.is_dir() else path
            if path.is_symlink() or file.is_symlink():
                raise InputError(f"{path} is a link, which I don't follow from the games folder.")
            if not file.is_file():
                raise InputError(f"{path} is not a game: it has no {FILE}.")
        return file
