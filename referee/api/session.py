"""The public session."""

from __future__ import annotations

import math
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np

from referee.common.arrays import Picture
from referee.common.errors import InputError
from referee.common.frame import Frame
from referee.engine.levels import LEVELS, Level
from referee.game.setup import Name
from referee.host.host import Host
from referee.host.options import Options
from referee.judge import commands
from referee.rules.position import Player, Position
from referee.rules.rules import Outcome, Rules
from referee.rules.seats import Seat
from referee.sources.factory import SourceName, open_source
from referee.storage.calibration import Calibration
from referee.views.event import Event, RepairStep
from referee.views.seating import seated
from referee.views.status import status
from referee.views.words import Words


@dataclass(frozen=True, kw_only=True)
class State:
    """A table at one moment."""

    position: Position  # the last legal one
    to_move: Player | None  # None if either may, or the game is over
    outcome: Outcome | None
    foul: bool  # one is standing
    message: str  # what the table is waiting for
    repair: list[RepairStep] = field(hash=False)  # the steps left to do
    names: dict[str, str] = field(hash=False)
    colours: dict[str, str] = field(hash=False)  # those seen so far
    score: dict[str, int] = field(hash=False)
    choices: tuple[Position, ...] = ()  # of the question that stands, the likeliest first


class Session:
    """One game after another on one mat. Each method returns the events that it caused. Use it from one thread."""

    def __init__(
        self,
        *,
        seat: Seat | None = None,
        rules: Rules | None = None,
        calibration: Calibration | None = None,
        games: str | PathLike[str] | None = None,
        resume: str | PathLike[str] | None = None,
        opponent: Level | None = None,
        referee_starts: bool = False,
        live: bool = False,
    ) -> None:
        if opponent not in (None, *LEVELS):
            raise InputError(f"The opponent can be {', '.join(LEVELS)}, but not {opponent!r}.")
        if referee_starts and not opponent:
            raise InputError("referee_starts needs an opponent.")
        options = Options(
            rules=rules or Rules(),
            seat=seat,
            calibration=calibration,
            games=None if games is None else Path(games),
            resume=None if resume is None else Path(resume),
            opponent=opponent,
            referee_starts=referee_starts,
            reviews=True,
            live=live,
        )
        self._host = Host(options)
        self._closed = False

    @property
    def state(self) -> State:
        state = seated(self._host.state)
        words = Words.under(state.setup)
        score = self._host.table.scoreboard.score(state)
        now = status(state)
        return State(
            position=state.position,
            to_move=None if state.game.outcome else state.game.now.to_move,
            outcome=state.game.outcome,
            foul=now.kind == "foul",
            message=now.headline,
            repair=[step.public for step in now.steps],
            names={player.value: words.name(player) for player in Player},
            colours={player.value: words.colour(player) for player in Player if state.setup.colour_of(player)},
            score={player.value: score.wins[player] if score else 0 for player in Player},
            choices=state.choices,
        )

    def see(self, picture: Picture, t: float) -> list[Event]:
        """Takes one frame, as OpenCV gives it, from `t` seconds after the session's first."""
        host = self._open()
        is_array = isinstance(picture, np.ndarray) and picture.dtype == np.uint8
        if not (is_array and picture.shape[2:] == (3,) and picture.size):
            raise InputError("A frame is an array of bytes with rows, columns and blue-green-red, as OpenCV gives.")
        if not (last := host.table.t) <= t < math.inf:
            raise InputError(
                f"A frame's time is in seconds, and can't be before the last one's, {last:g}; this is {t:g}."
            )
        if not host.table.observer.wants(t):
            return host.step(commands.Collect())
        return host.step((Frame(float(t), picture.copy()),))  # cameras' libraries reuse their buffers

    def watch(self, source: SourceName = 0) -> Generator[Event, None, None]:
        """Yields each event until a recording ends or the generator is closed. Commands may be given on the way."""
        host = self._open()
        with open_source(source) as main:
            for frames in host.frames(main):
                yield from host.step(frames)
                if self._closed:
                    return
            yield from host.ending(main)

    def allow(self) -> list[Event]:
        """Takes the mat as it stands, foul and all."""
        return self._open().step(commands.Allow())

    def undo(self) -> list[Event]:
        """Goes back one move, and leads the players there."""
        return self._open().step(commands.Undo())

    def correct(self, position: Position | str, to_move: Player) -> list[Event]:
        """Says what is really on the mat."""
        return self._open().step(commands.Correct(Position.parse(str(position)), Player.parse(to_move)))

    def answer(self, position: Position | str) -> list[Event]:
        """Says which of a question's choices is on the mat."""
        return self._open().step(commands.Answer(Position.parse(str(position))))

    def new_game(self) -> list[Event]:
        return self._open().step(commands.StartAgain())

    def rename(self, names: Mapping[str, str]) -> list[Event]:
        """Names the players, by letter. An empty name stands for the colour."""
        state = self._host.state
        given = {Player.parse(letter): name for letter, name in names.items()}
        a, b = (
            Name(given.get(player, was.text), state.setup.colour_of(player))
            for player, was in zip(Player, state.names, strict=True)
        )
        return self._open().step(commands.Rename((a, b)))

    def close(self) -> None:
        """Lets go of the saved game, and stops any search."""
        if not self._closed:
            self._closed = True
            self._host.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self) -> Host:
        if self._closed:
            raise InputError("This session has been closed.")
        return self._host
