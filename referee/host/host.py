"""Runs one table: feeds the judge, lets vision learn the set, and saves the games."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from referee.common.arrays import Picture
from referee.common.errors import InputError, NotSeenError, RefereeError
from referee.common.frame import Frame
from referee.engine import Level
from referee.game import calls as ev
from referee.game.setup import Name, Setup
from referee.game.state import GameState
from referee.judge import commands as do
from referee.judge.judge import Judge
from referee.judge.obedience import Refused
from referee.rules.position import SQUARES, Player
from referee.rules.rules import Rules
from referee.rules.seats import Seat, moved_round, quarters
from referee.rules.turn import common_prefix_length
from referee.sources.opening import in_step
from referee.sources.source import Source
from referee.storage.calibration import Calibration
from referee.storage.library import Library
from referee.storage.store import GameStore
from referee.storage.video import VideoFile
from referee.table.match import Match
from referee.table.reviews import ShortReview
from referee.table.score import Score
from referee.views import obstacles
from referee.views import sentences as calls
from referee.views.event import Event
from referee.views.status import Status
from referee.views.words import Words
from referee.vision.debug import Debug
from referee.vision.observation import Blind, Observation, Obstacle
from referee.vision.observer import Observer

_RETRY_S = 5.0  # between tries at saving, while the disk is full
_QUIET_S = 60.0  # before the same fault is mentioned again
_log = logging.getLogger("referee")


@dataclass(frozen=True)
class Options:
    rules: Rules = field(default_factory=Rules)
    names: tuple[Name, Name] = (Name(), Name())
    seat: Seat | None = None
    side_seat: Seat | None = None
    calibration: Calibration | None = None
    resume: Path | None = None
    games: Path | None = None  # where records go; nowhere if None
    debug: Path | None = None
    pictures: bool = False  # keep one of each call for a replay, even with no `games`
    opponent: Level | None = None  # a resumed game otherwise keeps its own
    referee_starts: bool = False
    hints: bool = True
    reviews: bool = False  # say each game's turning point
    live: bool = False  # real players: searches don't hold up the frames, and the evening's saved games count


class Session:
    """One game after another on one mat. Frames and commands go in; events come out, and `state` changes."""

    def __init__(self, options: Options, *, two_cameras: bool = False, video: VideoFile | None = None) -> None:
        self._side_seat, self._video = options.side_seat and quarters(options.side_seat), video
        self.store, known, warning = GameStore(options.games, pictures=options.pictures), options.calibration, ""
        if options.resume:
            state, learned, warning = self.store.resume(options.resume)
            state, known = replace(state, names=_tied(state.setup)), learned or known
        else:
            state = _fresh(options)
        self._judge = Judge(state)
        earlier = Library(options.games).this_evening(but=options.resume) if options.live and options.games else []
        self.match = Match(earlier, live=options.live, hints=options.hints, reviews=options.reviews)
        self.observer = Observer(
            known._appearance if known else None, two_cameras=two_cameras, debug=Debug(options.debug)
        )
        self._seat_is_borrowed = bool(known and not options.seat and not options.resume)
        self.t = self.called_at = self._retry_at = 0.0  # `called_at` is on the monotonic clock, before saving
        self.picture: Picture | None = None
        self._observation = Observation(0.0, Blind(Obstacle.NO_PICTURE))
        self.trace: list[Observation] | None = None  # every observation is added, once this is a list
        self._ready = False
        self._faults: dict[type[Exception], float] = {}
        self._unsaid: list[Event] = []  # kept until they are returned, so that a later fault can't swallow a call
        self.warn(warning)
        if options.resume:
            self._step(do.Resume())
            if options.seat and not state.setup.seats_sure:
                self._step(do.ChooseSeat(options.seat))
            if options.opponent:
                self._step(do.ChooseOpponent(options.opponent, options.referee_starts))

    @property
    def state(self) -> GameState:
        return self._judge.state

    @property
    def words(self) -> Words:
        return Words.under(self.state.setup)

    @property
    def score(self) -> Score | None:
        return self.match.scoreboard.score(self.state)

    @property
    def hint(self) -> Status | None:
        return self.match.hints.status(self.state)

    @property
    def review(self) -> ShortReview | None:
        """Of the game that has just ended."""
        return self.match.reviewer.found(self.state)

    def ask_hint(self) -> list[Event]:
        """Live, the `hint` event comes with a later frame. Raises InputError if there can be none."""
        self.match.hints.ask(self.state, live=self.match.live)
        return self.unsaid()

    def calibration(self) -> Calibration | None:
        """Everything that the main camera has learned so far."""
        appearance = self.observer.appearance
        seat = moved_round(self.state.setup.seat, self.state.sight.mat_turns)
        return Calibration._of(appearance, seat) if appearance else None

    def steps(self, main: Source, side: Source | None = None) -> Iterator[tuple[Frame, list[Event]]]:
        """Each frame that was looked at, with the calls made on it. Time runs on from any earlier source."""
        offset = self.t
        self.match.live |= main.live or main.can_pause
        for frames in in_step(main, side, lambda t: self.observer.wants(t + offset)):
            timed = [replace(frame, t=frame.t + offset) for frame in frames]
            yield timed[0], self.see(*timed)

    def see(self, *frames: Frame) -> list[Event]:
        """One frame from each camera, the main one first. A fault of the referee's own costs only this frame."""
        self.t, self.picture = frames[0].t, frames[0].picture
        try:
            self._film()
            if self._side_seat is not None:
                self.observer.side_turns = (
                    self.state.setup.quarters + self.state.sight.mat_turns - self._side_seat
                ) % 4
            pictures = [frame.trouble if frame.picture is None else frame.picture for frame in frames]
            self._observation = self.observer.see(self.t, pictures)
            if self.trace is not None:
                self.trace.append(self._observation)
            self._announce_mat()
            self._step(self._observation)
        except RefereeError:
            raise
        except Exception as error:
            self.survive(error)
            self._step(replace(self._observation, t=self.t, view=Blind(Obstacle.UNSURE)))
        if self.store.unsaved and self.t >= self._retry_at:
            self._retry_at = self.t + _RETRY_S
            self.warn(self.store.save())
        return self.unsaid()

    def obey(self, command: do.Command) -> list[Event]:
        """Raises InputError, having changed nothing, for a command that can't be obeyed."""
        try:
            self._step(command)
        except Refused as refused:
            raise InputError(calls.REFUSALS[refused.refusal]) from None
        return self.unsaid()

    def warn(self, message: str) -> None:
        if message:
            self._unsaid.append(Event(event="warning", t=self.t, message=message))

    def unsaid(self) -> list[Event]:
        """Hands over the events that have not been returned yet, with those of any search that has finished."""
        try:
            if command := self.match.opponent.choose(self.state, live=self.match.live):
                self._step(command)
            self._unsaid += self.match.follow(self.state, self.t)
        except Exception as error:
            self.survive(error)
        events, self._unsaid = self._unsaid, []
        return events

    def change_camera(self) -> None:
        self.observer.change_camera()
        self._step(do.LookAway())

    def survive(self, error: Exception) -> None:
        """Logs a fault in the referee itself, and tells the players unless they have just heard of it."""
        if self.t < self._faults.get(type(error), 0.0):
            return
        self._faults[type(error)] = self.t + _QUIET_S
        _log.error("A fault at %.2f s, with the game at %s", self.t, self.state.position, exc_info=error)
        self.warn(f"I hit a fault of my own ({type(error).__name__}). Your game is kept, and I'll carry on.")

    def last_words(self, source: Source) -> Iterator[Event]:
        """What there is to say once a recording has ended. Raises NotSeenError if its mat was never followed."""
        self.warn(source.warning)
        yield from self.unsaid()
        if not (seen := self.state.sight).followed:
            what = "followed a game" if self._ready else "found the mat"
            why = (
                obstacles.unclear(ev.renamed(seen.unclear, self.state.setup.quarters), self.words)
                if seen.unclear
                else ""
            )
            raise NotSeenError(f"I never {what} in {source.name}. {why}".strip())

    def close(self) -> None:
        self.match.close()
        self.store.close()

    def _step(self, given: Observation | do.Command) -> None:
        before, made = self.state, self._judge.step(given)
        state = self.state
        if state.previous and state.game_number != before.game_number:
            self.match.scoreboard.add(state.previous)
        try:
            if made:
                self.called_at = time.monotonic()
                self._unsaid += [self.match.with_score(calls.event(call, state), state) for call in made]
        finally:  # a fault in the wording must not cost the record
            if state.game is not before.game:
                self._retry_at = self.t + _RETRY_S
                self.warn(self.store.keep(state, self.picture, self.calibration))
        self._teach(before, made, told=isinstance(given, do.Command))

    def _teach(self, before: GameState, made: list[ev.Call], *, told: bool) -> None:
        """Lets vision learn the set's colours and thickness. Nothing else that the judge believes reaches it."""
        state, turns = self.state, self.state.game.turns
        self.observer.mat_turns = state.sight.mat_turns
        if state.game_number != before.game_number:
            if not before.game.has_moves:  # tiles that were only lying there don't settle which colour is A
                self.observer.retract(0)
            self.observer.end_game()
        elif turns is not before.game.turns:
            sound = common_prefix_length(turns, before.game.turns)
            corrected = any(isinstance(call, ev.Resynced) and call.cause == "corrected" for call in made)
            if corrected or sound < len(before.game.turns):
                self.observer.retract(max(2, sound - 1) if corrected else sound)
        if told and not self._judge.memory.earlier:  # the players have had the last word on this scene
            self.observer.settle()
        if state.sight.in_order and not told:
            self.observer.learn(state.position, len(turns) - 1, counted=state.game.now.move is not None)

    def _announce_mat(self) -> None:
        if self._ready or not (marks := self.observer.marks):
            return
        self._ready = True
        if self._seat_is_borrowed and not self.observer.knows_the_table:
            self._step(do.ChooseSeat(None))  # the calibration's seats were those of another table
        named = {square.name: marks[square.turned(-self.state.setup.quarters)] for square in SQUARES}
        self._unsaid.append(Event(event="ready", t=self.t, message=obstacles.READY, marks=named))

    def _film(self) -> None:
        try:
            if self._video and self.picture is not None:
                self._video.add(self.t, self.picture)
        except InputError as error:
            self._video = None
            self.warn(f"{error} I'll carry on without recording.")


def _fresh(options: Options) -> GameState:
    setup = Setup(rules=options.rules, names=(options.names[0].text, options.names[1].text))
    setup = replace(setup, opponent=options.opponent, referee_starts=options.referee_starts)
    if seat := options.seat or (options.calibration and options.calibration.seat):
        quarters(seat)
        setup = replace(setup, seat=seat, certainty="told", first_rank=Player.A)
    return replace(GameState.under(setup), names=options.names)


def _tied(setup: Setup) -> tuple[Name, Name]:
    return Name(setup.names[0], setup.colours[0]), Name(setup.names[1], setup.colours[1])
