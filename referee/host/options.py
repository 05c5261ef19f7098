"""What a table is started with."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from referee.common.arrays import Array
from referee.common.frame import Frame
from referee.engine import Budget
from referee.engine.levels import Level
from referee.game.setup import Name, Tonight
from referee.game.state import GameState
from referee.host.awake import awake
from referee.host.background import in_background
from referee.judge.judge import Judge
from referee.rules.rules import Rules
from referee.rules.seats import Seat
from referee.storage.calibration import Calibration
from referee.storage.clips import Clip, RecentShots, Shot, WholeClip
from referee.storage.store import PICTURES_MEGABYTES
from referee.table.job import Immediate, Runner
from referee.vision.observer import Observer


class Shots(Protocol):
    """What a screen keeps of the latest frames."""

    @property
    def latest(self) -> Shot | None: ...
    @property
    def last_in_order(self) -> Shot | None: ...
    def add(self, frame: Frame, state: GameState, outline: Array | None) -> None: ...
    def clip(self, state: GameState, learned: Calibration | None) -> Clip | WholeClip: ...


@dataclass(frozen=True, kw_only=True)
class Equipment:
    """The parts that a host builds its table from, and their limits."""

    observer: Callable[..., Observer] = Observer
    judge: Callable[[GameState], Judge] = Judge
    live_runner: Callable[[Callable[[], Any]], Future[Any]] = in_background
    recording_runner: Runner = Immediate
    awake: Callable[[], AbstractContextManager[object]] = awake
    shots: Callable[[], Shots] = RecentShots
    budget: Budget = field(default_factory=Budget)
    pictures_megabytes: float = PICTURES_MEGABYTES


@dataclass(frozen=True, kw_only=True)
class Options:
    rules: Rules = field(default_factory=Rules)
    names: tuple[Name, Name] = (Name(), Name())
    seat: Seat | None = None
    side_seat: Seat | None = None
    calibration: Calibration | None = None
    checked_set: Path | None = None  # where a set that passes its check is kept; it serves if no other is known
    resume: Path | None = None
    tonight: Tonight | None = None  # for the games after a resumed one, if not as these options have it
    games: Path | None = None  # where records go; nowhere if None
    debug: Path | None = None
    pictures: bool = False  # keep one of each call for a replay, even with no `games`
    opponent: Level | None = None  # a resumed game otherwise keeps its own
    referee_starts: bool = False
    hints: bool = True
    reviews: bool = False  # say each game's turning point
    live: bool = False  # real players: searches don't hold up the frames, and the evening's saved games count
    equipment: Equipment = field(default_factory=Equipment)
