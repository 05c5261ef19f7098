"""A table on a computer: its frames come from sources, its games are saved, and its faults are survived."""

from __future__ import annotations

import logging
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from referee.common.errors import InputError, NotSeenError, RefereeError
from referee.common.frame import Frame
from referee.game.game import Game
from referee.game.setup import Name, Setup, Tonight
from referee.game.state import GameState
from referee.host.options import Options
from referee.judge import commands
from referee.rules.position import Player
from referee.rules.seats import moved_round, quarters
from referee.sources.side_view import in_step
from referee.sources.source import Source
from referee.storage import checked_set
from referee.storage.calibration import Calibration
from referee.storage.debug import debug_writer
from referee.storage.library import Library
from referee.storage.networks import load_networks
from referee.storage.pictures import MatPicture
from referee.storage.record import Record
from referee.storage.store import GameStore
from referee.storage.video import VideoFile
from referee.table.job import Task
from referee.table.table import Frames, Table, TableConfig
from referee.views import obstacles, sentences
from referee.views.announcement import event
from referee.views.event import Event
from referee.views.remarks import Warned
from referee.views.seating import seated
from referee.views.set_check import GOOD
from referee.views.words import Words, joined

_RETRY_S = 5.0  # between tries at saving, while the disk is full
_QUIET_S = 60.0  # before the same fault is mentioned again
_log = logging.getLogger("referee")


class Host:
    """`step` is the table's own, but for saving each call before it is returned."""

    def __init__(self, options: Options, *, two_cameras: bool = False, video: VideoFile | None = None) -> None:
        self._equipment = equipment = options.equipment
        self._video = video
        self._is_live = False
        self._watching = ExitStack()  # what is held for as long as the present source
        self._retry_at = 0.0
        self._faults: dict[type[Exception], float] = {}  # when each kind may be mentioned again
        self._waiting: list[Event] = []  # to go out with the next step's
        self.called_at = 0.0  # of the latest events, on the monotonic clock and before saving
        self.store = GameStore(
            options.games, live=options.live, pictures=options.pictures, most_megabytes=equipment.pictures_megabytes
        )
        state, learned = self._resumed(options.resume, options) if options.resume else (_fresh(options), None)
        known = learned or options.calibration
        appearance, warning = known._appearance if known else None, ""
        self._checked_set = options.checked_set
        if options.checked_set and not (known or options.resume):
            appearance, warning = checked_set.load(options.checked_set)
        observer = equipment.observer(
            load_networks(), appearance, two_cameras=two_cameras, debug=debug_writer(options.debug)
        )
        config = TableConfig(
            side_seat=options.side_seat,
            is_seat_borrowed=bool(known and not options.seat and not options.resume),
            hints=options.hints,
            reviews=options.reviews,
            budget=equipment.budget,
        )
        self.table = Table(equipment.judge(state), observer, self._search, config, self._earlier_games(options))
        self.warn(warning)
        if options.live:
            self._go_live()
        for command in _resuming(options, self.store.record, learned) if options.resume else ():
            self._waiting = self.step(command)

    @property
    def state(self) -> GameState:
        return self.table.state

    def step(self, given: Frames | commands.Command) -> list[Event]:
        """The events that follow. A fault of the referee's own in a frame costs only that frame."""
        game = self.state.game
        warning = ""
        try:
            events = self._stepped(given)
        finally:  # a fault in the wording must not cost the record
            self.called_at = time.monotonic()
            if self.state.game is not game or (self.store.unsaved and self.table.t >= self._retry_at):
                self._retry_at = self.table.t + _RETRY_S
                warning = self.store.keep(
                    self.state, self.table.judge.memory.hands, self.mat_picture(), self.calibration
                )
        if any(each.event == "set-checked" and each.reason == GOOD for each in events):
            warning = self._keep_set() or warning
        events = self._waiting + events
        self._waiting = []
        return [*events, self._warning(warning)] if warning else events

    def frames(self, main: Source, side: Source | None = None) -> Iterator[Frames]:
        """Those that are worth a step. Time runs on from any earlier source, whose game carries on."""
        offset = self.table.t
        self.store.is_live |= main.live
        if main.live or main.can_pause:
            self._go_live()
        if offset:
            self._waiting = self.step(commands.ChangeCamera())
        self._watching.close()
        self._watching = ExitStack()
        with self._watching:
            if main.live:
                self._watching.enter_context(self._equipment.awake())
            for frames in in_step(main, side, lambda t: self.table.observer.wants(t + offset)):
                yield tuple(replace(frame, t=frame.t + offset) for frame in frames)

    def ending(self, source: Source) -> Iterator[Event]:
        """What there is to say once a recording has ended. Raises NotSeenError if its mat was never followed."""
        self.warn(source.warning)
        yield from self.step(commands.Collect())
        state = seated(self.state)
        if not state.sight.followed:
            what = "followed a game" if self.table.has_found_mat else "found the mat"
            why = obstacles.unclear(state.sight.unclear, Words.under(state.setup)) if state.sight.unclear else ""
            raise NotSeenError(joined(f"I never {what} in {source.name}.", why))

    def calibration(self) -> Calibration | None:
        """Everything that the main camera has learned so far."""
        appearance = self.table.observer.appearance
        seat = moved_round(self.state.setup.seat, self.state.sight.mat_turns)
        return Calibration._of(appearance, seat) if appearance else None

    def mat_picture(self) -> MatPicture | None:
        """The main camera's latest picture, if the mat is in it."""
        picture = self.table.picture
        outline = self.table.observer.outline
        return None if picture is None or outline is None else MatPicture(picture, outline)

    def warn(self, text: str) -> None:
        """Adds a warning, if there is any text, to the next step's events."""
        if text:
            self._waiting.append(self._warning(text))

    def survive(self, error: Exception) -> None:
        """Logs a fault in the referee itself, and tells the players unless they have just heard of it."""
        t = self.table.t
        if t >= self._faults.get(type(error), 0.0):
            self._faults[type(error)] = t + _QUIET_S
            _log.error("A fault at %.2f s, with the game at %s", t, self.state.position, exc_info=error)
            self.warn(f"I hit a fault of my own ({type(error).__name__}). Your game is kept, and I'll carry on.")

    def close(self) -> None:
        self._watching.close()
        self.table.close()
        self.store.close()

    def _stepped(self, given: Frames | commands.Command) -> list[Event]:
        if isinstance(given, commands.Command):
            return self.table.step(given)
        try:
            self._film(given[0])
            return self.table.step(given)
        except RefereeError:
            raise
        except Exception as error:
            self.survive(error)
            return self.table.miss_frame()

    def _keep_set(self) -> str:
        calibration = self.calibration()
        return checked_set.keep(calibration, self._checked_set) if calibration and self._checked_set else ""

    def _resumed(self, path: Path, options: Options) -> tuple[GameState, Calibration | None]:
        """The saved game, and what was learned of its set. The options' names and rules wait for the next game."""
        state, learned, warning = self.store.resume(path)
        a, b = map(Name, state.setup.names, state.setup.colours)
        tonight = options.tonight or Tonight(options.rules, options.names, options.opponent, options.referee_starts)
        own_rules = sentences.own_rules(state.setup.rules, tonight.rules)
        self._waiting += [event(Warned(0.0, text), state) for text in (warning, own_rules) if text]
        return replace(state, names=(a, b), tonight=tonight), learned

    def _earlier_games(self, options: Options) -> list[Game]:
        """The evening's saved games, but for the one that is resumed."""
        records = Library(options.games).this_evening() if options.live and options.games else []
        resumed = self.store.record
        alike = (each for each in records if (each.started, each.game.played) == (resumed.started, resumed.game.played))
        own = next(alike, None)
        return [record.game for record in records if record is not own]

    def _warning(self, text: str) -> Event:
        return event(Warned(self.table.t, text), self.state)

    def _go_live(self) -> None:
        self._is_live = True
        self.table.opponent.seed = secrets.token_hex(4)

    def _search(self, search: Callable[[], Any]) -> Task[Any]:
        runner = self._equipment.live_runner if self._is_live else self._equipment.recording_runner
        return runner(search)

    def _film(self, frame: Frame) -> None:
        try:
            if self._video and frame.picture is not None:
                self._video.add(frame.t, frame.picture)
        except InputError as error:
            self._video = None
            self.warn(f"{error} I'll carry on without recording.")


def _fresh(options: Options) -> GameState:
    names = options.names[0].text, options.names[1].text
    setup = Setup(rules=options.rules, names=names, opponent=options.opponent, referee_starts=options.referee_starts)
    if seat := options.seat or (options.calibration and options.calibration.seat):
        quarters(seat)  # which refuses any other word
        setup = replace(setup, seat=seat, certainty="told", first_rank=Player.A)
    return replace(GameState.under(setup), names=options.names)


def _resuming(options: Options, record: Record, learned: Calibration | None) -> Iterator[commands.Command]:
    """The commands that take up a saved game."""
    turns = (quarters(learned.seat) - record.game.setup.quarters) % 4 if learned else 0
    yield commands.Resume(turns, options.seat, record.hands)
    if options.seat and record.game.result:  # for the next game
        yield commands.ChooseSeat(options.seat)
    if options.opponent:
        yield commands.ChooseOpponent(options.opponent, options.referee_starts)
