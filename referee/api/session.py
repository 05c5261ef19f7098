"""The public session."""

from __future__ import annotations

from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from referee.api.arguments import AnyPath, as_flag, as_folder, as_level, as_names, as_rules, as_seconds
from referee.api.calibration import AnyCalibration, as_calibration
from referee.api.results import Result
from referee.api.saved_game import SavedGame, saved_path
from referee.api.streams import opened_source, started
from referee.common.arrays import Picture
from referee.common.errors import InputError
from referee.common.frame import Frame
from referee.game.setup import Name
from referee.host.host import Host
from referee.host.options import Options
from referee.judge import commands
from referee.rules.arguments import argument, optional
from referee.rules.position import SQUARES, Player, Position
from referee.rules.rules import Outcome, Rules
from referee.rules.seats import parse_seat
from referee.sources.factory import SourceName
from referee.storage.record import Record
from referee.views.event import Event, RepairStep
from referee.views.seating import seated
from referee.views.status import status
from referee.views.words import Words


@dataclass(frozen=True, kw_only=True)
class State(Result):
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
    marks: dict[str, tuple[float, float]] = field(default_factory=dict, hash=False)  # each X's pixel, once found


class Session:
    """One game after another on one mat. Each method returns the events that it caused. Use it from one thread."""

    def __init__(
        self,
        *,
        seat: str | None = None,
        rules: Rules | None = None,
        calibration: AnyCalibration | None = None,
        games: AnyPath | None = None,
        resume: SavedGame | AnyPath | None = None,
        opponent: str | None = None,
        referee_starts: bool = False,
        live: bool = False,
    ) -> None:
        library = optional("games", as_folder, games)
        options = Options(
            rules=argument("rules", as_rules, rules),
            seat=optional("seat", parse_seat, seat),
            calibration=optional("calibration", as_calibration, calibration),
            games=library,
            resume=optional("resume", lambda game: _resumable(game, library), resume),
            opponent=optional("opponent", as_level, opponent),
            referee_starts=argument("referee_starts", as_flag, referee_starts),
            reviews=True,
            live=argument("live", as_flag, live),
        )
        if options.referee_starts and not options.opponent:
            raise InputError("referee_starts needs an opponent.")
        self._host = Host(options)
        self._closed = False

    @property
    def state(self) -> State:
        state = seated(self._host.state)
        words = Words.under(state.setup)
        score = self._host.table.scoreboard.score(state)
        now = status(state)
        marks = self._host.table.observer.marks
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
            marks={each.name: marks[each.turned(-state.setup.quarters)] for each in SQUARES} if marks else {},
        )

    def see(self, picture: Picture, t: float) -> list[Event]:
        """Takes one frame, as OpenCV gives it, from `t` seconds after the session's first."""
        host = self._open()
        is_array = isinstance(picture, np.ndarray) and picture.dtype == np.uint8
        if not (is_array and picture.shape[2:] == (3,) and picture.size):
            raise InputError(
                "picture: A frame is an array of bytes with rows, columns and blue-green-red, as OpenCV gives."
            )
        t = argument("t", as_seconds, t)
        if t < (last := host.table.t):
            raise InputError(f"t: A frame's time can't be before the last one's, {last:g}; this is {t:g}.")
        if not host.table.observer.wants(t):
            return host.step(commands.Collect())
        return host.step((Frame(t, picture.copy()),))  # cameras' libraries reuse their buffers

    def watch(self, source: SourceName = 0) -> Generator[Event, None, None]:
        """Yields each event until a recording ends or the generator is closed. Commands may be given on the way."""
        return started(self._events(self._open(), source))

    def _events(self, host: Host, source: SourceName) -> Generator[Event | None, None, None]:
        with opened_source("source", source) as main:
            yield None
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

    def correct(self, position: Position | str, to_move: Player | str) -> list[Event]:
        """Says what is really on the mat."""
        shown = argument("position", Position.parse, position)
        return self._open().step(commands.Correct(shown, argument("to_move", Player.parse, to_move)))

    def answer(self, position: Position | str) -> list[Event]:
        """Says which of a question's choices is on the mat."""
        return self._open().step(commands.Answer(argument("position", Position.parse, position)))

    def new_game(self) -> list[Event]:
        return self._open().step(commands.StartAgain())

    def rename(self, names: Mapping[str, str]) -> list[Event]:
        """Names the players, by letter. An empty name stands for the colour."""
        state = self._host.state
        given = argument("names", as_names, names)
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


def _resumable(game: object, library: Path | None) -> Path:
    path = saved_path(game, library)
    Record.load(path)  # so that what is wrong with it is blamed on this argument
    return path
