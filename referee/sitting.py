"""A spell of refereeing: the table, and everything that is kept of it. The terminal and the page both drive one."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from referee.arrays import Picture
from referee.calibration import Calibration
from referee.events import Event
from referee.rules.position import Player, Position
from referee.rules.rules import Rules
from referee.seats import Seat
from referee.sources.frames import Frame, Source
from referee.sources.opening import in_step
from referee.storage import archive
from referee.storage.video import VideoFile
from referee.table import Table
from referee.vision.debug import Debug


@dataclass(frozen=True)
class Options:
    rules: Rules = field(default_factory=Rules)
    names: tuple[str, str] = ("", "")
    seat: Seat | None = None
    side_seat: Seat | None = None
    calibration: Calibration | None = None
    resume: Path | None = None
    games: Path | None = None  # where records go; nowhere if None
    debug: Path | None = None


class Sitting:
    def __init__(self, options: Options, *, two_cameras: bool = False, video: VideoFile | None = None) -> None:
        self.archive = archive.Archive(options.games)
        record, learned = archive.load(options.resume) if options.resume else (None, options.calibration)
        rules, seat = (record.rules, record.seat or options.seat) if record else (options.rules, options.seat)
        self.table = Table(
            rules, seat, learned, two_cameras=two_cameras, side_seat=options.side_seat, debug=Debug(options.debug)
        )
        self.table.name_players(record.names if record else options.names)
        if record and options.resume:
            self.table.resume(record.turns)
            self.archive.carry_on(options.resume, record)
        self.paused = False
        self.called_at = 0.0  # on the monotonic clock, before the last calls were saved
        self.picture: Picture | None = None
        self._video = video
        self._t = 0.0

    def steps(self, main: Source, side: Source | None = None) -> Iterator[tuple[Frame, list[Event]]]:
        """Each frame that was looked at, with the calls made on it. Time runs on from any earlier source."""
        offset = self._t
        for frames in in_step(main, side, lambda t: self.table.wants(t + offset)):
            timed = [Frame(frame.t + offset, frame.picture, frame.trouble) for frame in frames]
            self._t, self.picture = timed[0].t, timed[0].picture
            if self._video and self.picture is not None:
                self._video.add(self._t, self.picture)
            yield timed[0], [] if self.paused else self.kept(self.table.see(*timed))

    def kept(self, events: list[Event]) -> list[Event]:
        if not events:
            return events
        self.called_at = time.monotonic()
        return events + self.archive.note(self.table, events, self.picture)

    def allow(self) -> list[Event]:
        return self.kept(self.table.overrule(self.table.judge.allow(), as_on_mat=True))

    def undo(self) -> list[Event]:
        return self.kept(self.table.overrule(self.table.judge.undo(), as_on_mat=False))

    def correct(self, position: Position, to_move: Player) -> list[Event]:
        return self.kept(self.table.overrule(self.table.judge.correct(position, to_move), as_on_mat=not self.paused))

    def new_game(self) -> list[Event]:
        return self.kept(self.table.overrule(self.table.judge.new_game(), as_on_mat=False))

    def pause(self, *, paused: bool) -> None:
        self.paused = paused
        self.table.judge.look_away()
