"""Saving each game as it is played, in a folder of its own."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from referee.common.errors import InputError
from referee.common.files import blaming, new_folder, read_bytes, set_aside, write_whole
from referee.game.calls import TakenBack
from referee.game.game import Game
from referee.game.state import GameState
from referee.judge.hands import Hands
from referee.rules.position import EMPTY
from referee.storage.calibration import Calibration
from referee.storage.pictures import MatPicture
from referee.storage.record import FILE, MOST_MEGABYTES, SET_FILE, VERSION, Record
from referee.storage.settings import home

if TYPE_CHECKING:
    from filelock import BaseFileLock

PICTURES_MEGABYTES = 1000
LOCK_FILE = ".lock"
_PICTURE_SIDE, _PICTURE_QUALITY = 800, 75


def games_folder() -> Path:
    return home() / "games"


def last_unfinished(games: Path) -> Path | None:
    """The latest game's folder, if that game was left part-way and no referee has it open."""
    latest = max(games.glob(f"*/{FILE}"), key=lambda path: _stat(path)[0], default=None)
    with suppress(InputError):
        if latest and not (record := Record.load(latest)).summary.finished and record.game.now.position != EMPTY:
            lock(latest.parent).release()
            return latest.parent
    return None


def lock(folder: Path) -> BaseFileLock:
    """The right to write a game. The system takes it back if the referee dies."""
    import filelock  # noqa: PLC0415 - it loads asyncio, and a recording is seldom saved

    held = filelock.FileLock(folder / LOCK_FILE, blocking=False, thread_local=False)
    with blaming("write", folder):
        try:
            held.acquire()
        except filelock.Timeout:
            raise InputError(f"Another referee has the game {folder} open; stop that one first.") from None
    return held


def _set_that_was_set_aside(set_file: Path) -> Calibration | None:
    """The first such file that can be read. Release 580fd14 took sound ones for damaged."""
    for path in sorted(set_file.parent.glob(f"{set_file.name}.damaged*")):
        with suppress(InputError):
            return Calibration.load(path)
    return None


def _stat(path: Path) -> tuple[float, int]:
    """The time and size of a file; none for a dangling link."""
    try:
        found = path.stat()
    except OSError:
        return 0.0, 0
    return found.st_mtime, found.st_size


def _bytes_of_pictures(games: Path | None) -> int:
    return sum(_stat(path)[1] for path in games.glob("*/*.jpg")) if games else 0


def _is_inside(folder: Path, games: Path) -> bool:
    return folder.resolve().parent == games.resolve()


def _now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


class _OpenGame:
    """One game's folder, and whatever has yet to reach it."""

    def __init__(self, record: Record, folder: Path | None = None, held: BaseFileLock | None = None) -> None:
        self.record = record
        self.folder = folder
        self._lock = held
        self.pictures: dict[str, bytes] = {}
        self.learned: Calibration | None = None
        self._written = record.game
        self._is_new = folder is None

    @property
    def unsaved(self) -> bool:
        changed = self.record.game is not self._written or self.pictures or self.learned
        return bool(changed and (self.record.game.has_moves or self.folder))

    def write(self, games: Path) -> None:
        """Writes whatever is waiting. The record goes first, as it matters most and is the smallest."""
        self.folder = folder = self.folder or new_folder(games, self.record.started)
        self._lock = self._lock or lock(folder)
        if self.record.version != VERSION:
            write_whole(folder / f"game-{self.record.version}.json", read_bytes(folder / FILE, MOST_MEGABYTES))
        write_whole(folder / FILE, self.record.to_bytes())
        self.record = replace(self.record, version=VERSION)
        self._written = self.record.game
        if self.learned:
            self.learned.save(folder / SET_FILE)
            self.learned = None
        for name in list(self.pictures):
            write_whole(folder / name, self.pictures[name])
            del self.pictures[name]

    def release(self) -> None:
        """Lets go of the folder, and removes it if it was made for moves that have all been undone."""
        if self._lock:
            self._lock.release()
        game = self.record.game
        takebacks = [call for call in game.log if isinstance(call, TakenBack)]
        if self.folder and self._is_new and not game.moves and takebacks and takebacks[-1].undone:
            with suppress(OSError):
                for name in (*self.record.pictures.values(), SET_FILE, LOCK_FILE, FILE):
                    (self.folder / name).unlink(missing_ok=True)
                self.folder.rmdir()


class GameStore:
    """Files are replaced whole, so a crash or a full disk leaves the last good record. What can't be written waits."""

    def __init__(
        self,
        games: Path | None,
        *,
        live: bool = False,
        pictures: bool = False,
        most_megabytes: float = PICTURES_MEGABYTES,
    ) -> None:
        """With no `games` nothing is written, and `pictures` keeps those of the last two games in memory."""
        self._games = games
        self._takes_pictures = pictures or games is not None
        self._most_megabytes = most_megabytes  # of pictures
        self.is_live = live  # new games are played at the table, and count in its score
        self._open = _OpenGame(Record(Game(), _now()))
        self._closed: list[_OpenGame] = []  # and not yet saved
        self._last: _OpenGame | None = None
        self._number = 0
        self._pictures_bytes = _bytes_of_pictures(games)
        self._warned = ""

    @property
    def record(self) -> Record:
        """The game under way or, until its first move, the one before."""
        return self._latest.record

    @property
    def record_folder(self) -> Path | None:
        """Where that record and its pictures are, once it has been saved."""
        return self._latest.folder

    @property
    def unsaved_pictures(self) -> dict[str, bytes]:
        """Those of that record that are not in its folder, by name."""
        return dict(self._latest.pictures)

    @property
    def _latest(self) -> _OpenGame:
        return self._open if self._open.record.game.has_moves or not self._last else self._last

    @property
    def folder(self) -> Path | None:
        """Of the game under way, once it has been saved."""
        return self._open.folder

    @property
    def unsaved(self) -> bool:
        return self._games is not None and any(game.unsaved for game in (*self._closed, self._open))

    def resume(self, path: Path) -> tuple[GameState, Calibration | None, str]:
        """A saved game as it stood, what had been learned of its set, and a warning if that is damaged.

        It goes on in its own folder. A record that has none, such as a download, is left as it is and copied.
        """
        is_in_library = self._games is not None and path.name == FILE and _is_inside(path.parent, self._games)
        path = path.parent if is_in_library else path
        record = Record.load(path)
        set_file = path / SET_FILE if path.is_dir() else path.with_name(SET_FILE)
        in_place = self._games is not None and path.is_dir()
        held = lock(path) if in_place else None
        if held:
            record = Record.load(path)  # as its last writer left it
        state = GameState.replayed(record.game.standing_log)
        pictures = {index: name for index, name in record.pictures.items() if index < record.game.standing_count}
        record = replace(record, game=state.game, pictures=pictures)
        counts = self.is_live and not state.game.result  # a result has been counted where it was played
        copy = Record(state.game, record.started, live=counts, hands=record.hands)
        self._open = _OpenGame(record, path, held) if held else _OpenGame(copy)
        if not os.path.lexists(set_file):
            return state, _set_that_was_set_aside(set_file), ""
        try:
            return state, Calibration.load(set_file), ""
        except InputError:
            kept = ""
            with suppress(InputError):
                kept = f" It is kept as {set_aside(set_file).name}." if in_place else ""
            return state, None, f"{set_file} is damaged, so I'll learn the tiles again; the game is whole.{kept}"

    def keep(
        self, state: GameState, hands: Hands, picture: MatPicture | None, learned: Callable[[], Calibration | None]
    ) -> str:
        """Takes in what is new in this state, and saves it. Returns a warning, once, if that fails."""
        if state.game_number != self._number and state.previous:
            self._add(state.previous, picture, learned)
            self._last = self._open if state.previous.moves else self._last
            if self._games:
                self._closed.append(self._open)
            self._open = _OpenGame(Record(Game(), _now()))
            self._number = state.game_number
            self._pictures_bytes = _bytes_of_pictures(self._games)  # games may have been deleted, or brought in
        self._add(state.game, picture, learned)
        self._open.record = replace(self._open.record, hands=hands)
        return self.save()

    def save(self) -> str:
        """Writes whatever is waiting. Returns a warning, unless it is the kind that was last returned."""
        kind = trouble = ""
        if self._is_full:
            kind = "pictures"
            trouble = (
                f"The saved games' pictures have reached {self._most_megabytes} MB, so I'll save only the moves. "
                "Delete some games to make room for the next one's."
            )
        for game in (*self._closed, self._open):
            try:
                if self._games and game.unsaved:
                    game.write(self._games)
                if game is not self._open:
                    self._closed.remove(game)
                    game.release()
            except InputError as error:
                trouble = f"{error} I'll carry on, and save the game as soon as I can."
        if self.unsaved:
            kind = "unsaved"
        is_new = kind != self._warned
        self._warned = kind
        return trouble if is_new else ""

    @property
    def _is_full(self) -> bool:
        return self._pictures_bytes >= self._most_megabytes * 1e6

    def close(self) -> None:
        self.save()
        for game in (*self._closed, self._open):
            game.release()

    def _add(self, game: Game, picture: MatPicture | None, learned: Callable[[], Calibration | None]) -> None:
        record = self._open.record
        fresh = [n for n in range(len(record.game.log), len(game.log)) if game.log[n].is_pictured]
        if game.has_moves and not record.game.has_moves and not self._open.folder:
            record = replace(record, started=_now(), live=self.is_live)
        if self._games and (fresh or game.setup.seat != record.game.setup.seat):  # the set's file has the seat too
            self._open.learned = learned() or self._open.learned
        if fresh and picture is not None and self._takes_pictures and not self._is_full:
            taken = set(record.pictures.values())
            names = (f"{number:03}.jpg" for number in count(fresh[0]))
            name = next(name for name in names if name not in taken)
            self._open.pictures[name] = data = picture.jpeg(_PICTURE_QUALITY, _PICTURE_SIDE)
            self._pictures_bytes += len(data) if self._games else 0
            record = replace(record, pictures={**record.pictures, **dict.fromkeys(fresh, name)})
        self._open.record = replace(record, game=game)
