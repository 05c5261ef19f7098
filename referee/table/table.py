"""One game after another on one mat."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from referee.common.arrays import Picture
from referee.common.errors import InputError
from referee.common.frame import Frame
from referee.engine import Budget
from referee.game import calls
from referee.game.game import Game
from referee.game.phases import SettingUp
from referee.game.rotation import rotated
from referee.game.setup import Colours
from referee.game.state import GameState
from referee.judge import commands
from referee.judge.judge import Judge
from referee.judge.obedience import Refused
from referee.rules.position import SQUARES
from referee.rules.seats import Seat, quarters
from referee.rules.turn import common_prefix_length
from referee.table.coach import Coach
from referee.table.guide import Guide
from referee.table.hints import Hints
from referee.table.job import Immediate, Runner
from referee.table.opponent import Opponent
from referee.table.reviewer import Reviewer
from referee.table.score import Scoreboard
from referee.table.set_check import SetCheck
from referee.views import coaching, display
from referee.views.announcement import event
from referee.views.event import Event
from referee.views.lessons import rulebook
from referee.views.obstacles import OTHER_MAT
from referee.views.remarks import Coached, MatFound, Remark, SightRegained, Warned
from referee.views.seating import seated
from referee.views.sentences import REFUSALS
from referee.views.set_check import UNDER_WAY
from referee.views.status import Status, status
from referee.vision.observation import Blind, Observation, Obstacle
from referee.vision.observer import Observer

Frames = tuple[Frame, ...]  # one from each camera, the main one first

_SQUARES_HIDDEN = (Obstacle.COVERED, Obstacle.UNSURE)  # in any other, the whole mat is out of sight


@dataclass(frozen=True, kw_only=True)
class TableConfig:
    side_seat: Seat | None = None  # where A sits in the side view, if not as in the main one
    is_seat_borrowed: bool = False  # from a calibration, which may be of another table
    hints: bool = True
    reviews: bool = False  # say each game's turning point
    budget: Budget = field(default_factory=Budget)


class Table:
    """Frames and commands go in, events come out, and `display` is what to show. `earlier` games count in the score."""

    def __init__(
        self,
        judge: Judge,
        observer: Observer,
        runner: Runner = Immediate,
        config: TableConfig | None = None,
        earlier: Iterable[Game] = (),
    ) -> None:
        self._config = config = config or TableConfig()
        self.judge = judge
        self.observer = observer
        self.opponent = Opponent(runner, config.budget)
        self._guide = Guide()
        self.hints = Hints(runner, config.budget, self._guide, allowed=config.hints)
        self.coach = Coach(self._guide)
        self.set_check = SetCheck(observer)
        self.scoreboard = Scoreboard(earlier)
        self._reviewer = Reviewer(runner, config.budget)
        self.t = 0.0
        self.picture: Picture | None = None  # the main camera's latest
        self.observation = Observation(0.0, Blind(Obstacle.NO_PICTURE))  # the latest
        self.has_found_mat = False
        self._events: list[Event] = []  # kept until they are returned, so that a later fault can't swallow a call

    @property
    def state(self) -> GameState:
        return self.judge.state

    def step(self, given: Frames | commands.Command) -> list[Event]:
        """The events that follow. Raises InputError, having changed nothing, for a command that can't be obeyed."""
        match given:
            case tuple():
                self._see(given)
            case commands.AskHint():
                self.hints.ask(seated(self.state))
            case commands.AllowHints(allowed):
                self.hints.allowed = allowed
            case commands.MarkCorners(corners):
                self._mark_corners(corners)
            case commands.StartGame(coached=coached):
                self._tell_judge(given)
                self.coach.stop()
                self.set_check.stage = None
                if coached:
                    self.coach.start()
            case commands.StopCoaching() if self.coach.is_on:
                self.coach.stop()
                self._remark(Coached(self.t, coaching.STOPPED))
            case commands.CheckSet():
                self._check_set()
            case commands.StopChecking() if self.set_check.stage:
                self._remark(self.set_check.stop(self.t))
            case commands.ChooseSeat():
                self._choose_seat(given)
            case commands.Collect() | commands.StopCoaching() | commands.StopChecking():
                pass
            case _:
                self._tell_judge(given)
        return self._collected()

    def miss_frame(self) -> list[Event]:
        """The events that follow if nothing could be made of the last frame."""
        self._tell_judge(replace(self.observation, t=self.t, view=Blind(Obstacle.UNSURE)))
        return self._collected()

    def display(self) -> display.Display:
        state = self.state
        as_seated = seated(state)
        overlay = self.observer.overlay(state.on_mat)
        review = self._reviewer.review(state) if self._may_review() else None
        return display.Display(
            moment=state.moment,
            games_played=state.game_number,
            status=display.banner(as_seated, self._status()),
            board=display.board(as_seated, round_tiles=overlay.round_tiles),
            history=display.history(state),
            picture=None if self.picture is None else display.geometry(overlay, state.setup.quarters),
            can_hint=not self.hints.refusal(state),
            rulebook=rulebook(state.setup.rules),
            score=self.scoreboard.score(state),
            review=display.review_beside(review, state) if review else None,
            preferences=display.preferences(state, hints=self.hints.allowed),
        )

    def close(self) -> None:
        """Stops any search."""
        for searcher in (self.opponent, self.hints, self._reviewer):
            searcher.close()

    def _status(self) -> Status:
        """What the table is waiting for. A suggestion is shown only while there is nothing graver."""
        state = self.state
        if checking := self.set_check.status():
            return checking
        now = status(seated(state), self.scoreboard.score(state))
        if now.kind not in ("playing", "pending"):
            return now
        return self.hints.status(state) or self._guide.status(state) or self.coach.status(state) or now

    def _check_set(self) -> None:
        if self.state.game.has_moves and not self.state.game.result:
            raise InputError(UNDER_WAY)
        self.coach.stop()
        self._remark(self.set_check.start(self.t))

    def _may_review(self) -> bool:
        """A coached game's review would blame the players for the coach's moves."""
        state = self.state
        latest = state.game_number - 1 if state.latest_game.closed else state.game_number
        return self._config.reviews and latest != self.coach.last_game

    def _choose_seat(self, command: commands.ChooseSeat) -> None:
        """A hint may have been waiting for this, and is given again with the squares' names."""
        suggestion = self._guide.suggestion(self.state)
        self._tell_judge(command)
        self._guide.repeat()
        is_lost = suggestion and suggestion.kind == "hint" and not self._guide.suggestion(self.state)
        if is_lost and not self.hints.refusal(self.state):
            self.hints.ask(seated(self.state))

    def _see(self, frames: Frames) -> None:
        self.t = frames[0].t
        self.picture = frames[0].picture
        if side_seat := self._config.side_seat:
            self.observer.side_turns = (
                self.state.setup.quarters + self.state.sight.mat_turns - quarters(side_seat)
            ) % 4
        pictures = [frame.trouble if frame.picture is None else frame.picture for frame in frames]
        before = self.observation
        self.observation = self.observer.see(self.t, pictures)
        if not self.has_found_mat and self.observer.marks:
            self._announce_mat()
        if self.observation.other_mat and not before.other_mat:
            self._remark(Warned(self.t, OTHER_MAT))
        if self.set_check.stage:
            self._remark(self.set_check.see(self.observation))
        else:
            self._tell_judge(self.observation)

    def _tell_judge(self, given: Observation | commands.Command) -> None:
        before = self.state
        try:
            said = self.judge.step(given if isinstance(given, Observation) else rotated(given, -before.setup.quarters))
        except Refused as refused:
            raise InputError(REFUSALS[refused.refusal]) from None
        state = self.state
        if state.previous and state.game_number != before.game_number:
            self.scoreboard.add(state.previous)
        events = [event(call, state, self.scoreboard.score(state)) for call in said if not self._is_guided(call)]
        if _is_blind(before) and not state.sight.unclear and before.sight.followed:
            self._remark(SightRegained(self.t, None if any(each.spoken for each in events) else self._status()))
        self._events += events
        self._tell_vision(before, said, given)

    def _is_guided(self, call: calls.Call) -> bool:
        """Whether this is a prompt about a suggested walk. The guide says the next step in its place."""
        if is_guided := isinstance(call, calls.Prompted) and self._guide.is_leading(self.state):
            self._guide.repeat()
        return is_guided

    def _remark(self, *remarks: Remark | None) -> None:
        self._events += [event(remark, self.state) for remark in remarks if remark]

    def _tell_vision(self, before: GameState, said: list[calls.Call], given: Observation | commands.Command) -> None:
        """Lets vision learn the set's colours and thickness. No position that the judge believes bears on a reading."""
        state = self.state
        turns = state.game.turns
        self.observer.mat_turns = state.sight.mat_turns
        self.observer.keeps_set = isinstance(state.phase, SettingUp)
        if isinstance(given, commands.Resume) or _colours_awaited(state) not in (None, _colours_awaited(before)):
            self.observer.expect(_colours_awaited(state) or state.setup.colours)
        if state.game_number != before.game_number:
            if not before.game.has_moves:  # tiles that were only lying there don't settle which colour is A
                self.observer.retract(0)
            self.observer.end_game()
        elif turns is not before.game.turns:
            sound = common_prefix_length(turns, before.game.turns)
            if any(isinstance(call, calls.Resynced) and call.cause == "corrected" for call in said):
                self.observer.retract(max(2, sound - 1))
            elif sound < len(before.game.turns):
                self.observer.retract(sound)
        if isinstance(given, commands.ChangeCamera):
            self.observer.change_camera()
        if isinstance(given, Observation):
            if said:
                self.observer.keep_scene()
            if state.sight.in_order:
                self.observer.learn(state.position, len(turns) - 1, counted=state.game.now.move is not None)
        elif not self.judge.memory.earlier:  # the players have had the last word on this scene
            self.observer.settle()

    def _collected(self) -> list[Event]:
        """The events that have not been returned yet, with those of any search that has finished."""
        if move := self.opponent.choose(self.state):
            self._tell_judge(move)
        if seat := self.coach.seat(self.state):
            self._tell_judge(seat)
        state = self.state
        self._remark(*self.coach.collect(state, self.t), self.hints.collect(state, self.t))
        self._remark(self._guide.collect(state, self.t))
        if self._may_review():
            self._remark(self._reviewer.collect(state, self.t))
        events, self._events = self._events, []
        return events

    def _announce_mat(self) -> None:
        self.has_found_mat = True
        if self._config.is_seat_borrowed and not self.observer.knows_the_table:
            self._tell_judge(commands.ChooseSeat(None))
        marks = self.observer.marks
        named = {square.name: marks[square.turned(-self.state.setup.quarters)] for square in SQUARES}
        self._remark(MatFound(self.t, named))

    def _mark_corners(self, shares: list[tuple[float, float]]) -> None:
        if self.picture is None:
            raise InputError("There is no picture to mark yet.")
        height, width = self.picture.shape[:2]
        self.observer.place_mat(self.picture, [(x * width, y * height) for x, y in shares])


def _is_blind(state: GameState) -> bool:
    """Whether the players have been told that the mat is out of sight."""
    return state.sight.unclear is not None and state.sight.unclear.reason not in _SQUARES_HIDDEN


def _colours_awaited(state: GameState) -> Colours | None:
    return state.phase.colours if isinstance(state.phase, SettingUp) else None
