"""The public session and saved games. These are promised for good; see docs/programs.md."""

from __future__ import annotations

import math
from collections.abc import Generator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np

from referee.common.arrays import Picture
from referee.common.errors import InputError
from referee.common.frame import Frame
from referee.engine import LEVELS, Level
from referee.game.setup import Name
from referee.game.timeline import Item, timeline
from referee.host import host as session
from referee.judge import commands as do
from referee.rules.position import Player, Position
from referee.rules.rules import Outcome, Rules
from referee.rules.seats import Seat
from referee.sources.opening import Wish, open_source
from referee.storage.calibration import Calibration
from referee.storage.record import Record
from referee.views import sentences as calls
from referee.views.event import Event, RepairStep
from referee.views.status import choices, status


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
        options = session.Options(
            rules or Rules(),
            seat=seat,
            calibration=calibration,
            games=None if games is None else Path(games),
            resume=None if resume is None else Path(resume),
            opponent=opponent,
            referee_starts=referee_starts,
            reviews=True,
            live=live,
        )
        self._session, self._closed = session.Session(options), False

    @property
    def state(self) -> State:
        state, words, score = self._session.state, self._session.words, self._session.score
        now, outcome, setup = status(state), state.game.outcome, state.setup
        return State(
            position=state.to_seats(state.position),
            to_move=None if outcome else state.game.now.to_move,
            outcome=outcome
            and Outcome(outcome.winner, outcome.reason, tuple(each.turned(setup.quarters) for each in outcome.squares)),
            foul=now.kind == "foul",
            message=now.headline,
            repair=list(now.steps),
            names={player.value: words.name(player) for player in Player},
            colours={
                player.value: words.colour(player) for player, seen in zip(Player, setup.colours, strict=True) if seen
            },
            score={player.value: score.wins[player] if score else 0 for player in Player},
            choices=tuple(map(state.to_seats, choices(state))),
        )

    def see(self, picture: Picture, t: float) -> list[Event]:
        """One frame, as OpenCV gives it, taken `t` seconds after the session's first."""
        table = self._open()
        if not (
            isinstance(picture, np.ndarray) and picture.dtype == np.uint8 and picture.shape[2:] == (3,) and picture.size
        ):
            raise InputError("A frame is an array of bytes with rows, columns and blue-green-red, as OpenCV gives.")
        if not table.t <= t < math.inf:
            raise InputError(
                f"A frame's time is in seconds, and can't be before the last one's, {table.t:g}; this is {t:g}."
            )
        # Copied, as cameras' libraries reuse their buffers.
        return table.see(Frame(float(t), picture.copy())) if table.observer.wants(t) else table.unsaid()

    def watch(self, source: Wish = 0) -> Generator[Event, None, None]:
        """Yields each event until a recording ends or the generator is closed. Commands may be given on the way."""
        table = self._open()
        with ExitStack() as opened:
            main = opened.enter_context(open_source(source))
            if table.picture is not None:
                table.change_camera()
            for _, events in table.steps(main):
                yield from events
                if self._closed:
                    return
            yield from table.last_words(main)

    def allow(self) -> list[Event]:
        """Takes the mat as it stands, foul and all."""
        return self._open().obey(do.Allow())

    def undo(self) -> list[Event]:
        """Goes back one move, and leads the players there."""
        return self._open().obey(do.Undo())

    def correct(self, position: Position | str, to_move: Player) -> list[Event]:
        """Says what is really on the mat."""
        on_mat = self._session.state.from_seats(Position.parse(str(position)))
        return self._open().obey(do.Correct(on_mat, Player.parse(to_move)))

    def answer(self, position: Position | str) -> list[Event]:
        """Says which of a question's choices is on the mat."""
        return self._open().obey(do.Answer(self._session.state.from_seats(Position.parse(str(position)))))

    def new_game(self) -> list[Event]:
        return self._open().obey(do.StartAgain())

    def rename(self, names: Mapping[str, str]) -> list[Event]:
        """By letter. An empty name stands for the colour."""
        state, given = self._session.state, {Player.parse(letter): name for letter, name in names.items()}
        a, b = (
            Name(given.get(player, was.text), colour)
            for player, was, colour in zip(Player, state.names, state.setup.colours, strict=True)
        )
        return self._open().obey(do.Rename((a, b)))

    def close(self) -> None:
        """Lets go of the saved game, and stops any search."""
        if not self._closed:
            self._closed = True
            self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self) -> session.Session:
        if self._closed:
            raise InputError("This session has been closed.")
        return self._session


@dataclass(frozen=True, kw_only=True)
class SavedGame:
    started: datetime
    rules: Rules
    names: dict[str, str] = field(hash=False)
    winner: Player | None
    finished: bool  # won, drawn or cleared away
    moves: tuple[Event, ...]  # those that stood
    events: tuple[Event, ...]  # moves, fouls, repairs, take-backs, corrections and the result, as amended


def load_game(path: str | PathLike[str]) -> SavedGame:
    """`path` is a game's folder, or its record."""
    record = Record.load(Path(path))
    summary, items = record.summary, timeline(record.game)

    def event(item: Item) -> Event:
        # With the seats and names that the game ended with, so that all its events agree.
        return calls.event(item.call, replace(item.state, setup=record.game.setup))

    return SavedGame(
        started=summary.started,
        rules=summary.rules,
        names={player.value: name for player, name in summary.players.items()},
        winner=summary.result.winner if summary.result else None,
        finished=summary.finished,
        moves=tuple(map(event, items.moves)),
        events=tuple(event(item) for item in items.standing if item.listed),
    )
