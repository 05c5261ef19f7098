"""Saving each game as it is played, in a folder of its own."""

from __future__ import annotations

import time
from itertools import count
from pathlib import Path

from referee.arrays import Picture
from referee.calibration import Calibration
from referee.errors import InputError
from referee.events import Event
from referee.files import blaming, write_whole
from referee.rules.position import EMPTY
from referee.sources.photos import jpeg
from referee.storage.record import FILE, SET_FILE, Record
from referee.storage.settings import home
from referee.table import Table

PICTURES_MEGABYTES = 1000
_PICTURE_SIDE = 800
_NOT_CALLS = ("ready", "unclear", "warning", "seats")


def games_folder() -> Path:
    return home() / "games"


def last_unfinished(games: Path) -> Path | None:
    """The latest game's folder, if that game was left part-way."""
    latest = max(games.glob(f"*/{FILE}"), key=lambda path: path.stat().st_mtime, default=None)
    try:
        record = latest and Record.load(latest)
    except InputError:
        return None
    return latest.parent if latest and record and not record.finished and record.turns[-1].position != EMPTY else None


def load(folder: Path) -> tuple[Record, Calibration | None]:
    """A game, and what had been learned of its set. `folder` may also be the record itself."""
    path = folder / FILE if folder.is_dir() else folder
    learned = path.with_name(SET_FILE)
    return Record.load(path), Calibration.load(learned) if learned.exists() else None


class Archive:
    """Files are replaced whole, so a crash or a full disk leaves the last good record."""

    def __init__(self, games: Path | None) -> None:
        self.record = Record()
        self._games = games
        self._folder: Path | None = None
        self._pictures_bytes = sum(path.stat().st_size for path in games.glob("*/*.jpg")) if games else 0
        self._warned = False

    def carry_on(self, folder: Path, record: Record) -> None:
        """A record given as a file, such as a download, is left as it is."""
        self._folder, self.record = folder if folder.is_dir() else None, record

    def note(self, table: Table, events: list[Event], picture: Picture | None) -> list[Event]:
        """Adds calls to the record. Returns a warning, once, if they can't be saved."""
        trouble = ""
        for event in events:
            if event.event in (*_NOT_CALLS, "new-game") and not self.record.calls:
                continue
            self.record.calls.append(event.to_json())
            if event.event == "new-game":
                self.record.finished = True
            else:
                sheet = table.judge.sheet
                seat = table.seating.seat if table.seating.sure or table.seating.has_guessed else None
                self.record = Record(
                    sheet.rules, table.names, seat, sheet.outcome is not None, sheet.turns, self.record.calls
                )
            try:
                trouble = self._save(table, None if event.event in _NOT_CALLS else picture)
            except InputError as error:
                trouble = f"{error} I'll carry on, and save the game again when I can."
            if event.event == "new-game":
                self.record, self._folder = Record(), None
        said, self._warned = self._warned, bool(trouble)
        return [Event(event="warning", t=table.t, message=trouble)] if trouble and not said else []

    def _save(self, table: Table, picture: Picture | None) -> str:
        if self._games is None:
            return ""
        self._folder = self._folder or new_folder(self._games)
        name, room = f"{len(self.record.calls):03}.jpg", self._pictures_bytes < PICTURES_MEGABYTES * 1e6
        if picture is not None and room:
            self.record.calls[-1]["picture"] = name
        write_whole(self._folder / FILE, self.record.to_bytes())
        if picture is not None and (learned := table.calibration()):
            learned.save(self._folder / SET_FILE)
        if picture is not None and room:
            write_whole(self._folder / name, data := jpeg(picture, 75, _PICTURE_SIDE))
            self._pictures_bytes += len(data)
        return (
            ""
            if room
            else f"The pictures in {self._games} have reached {PICTURES_MEGABYTES} MB, so I'll save no more pictures."
        )


def new_folder(parent: Path) -> Path:
    """Named for the time now."""
    stamp = time.strftime("%Y-%m-%d_%H-%M-%S")
    folder = next(path for n in count() if not (path := parent / (f"{stamp}_{n}" if n else stamp)).exists())
    with blaming("write", folder):
        folder.mkdir(parents=True)
    return folder
