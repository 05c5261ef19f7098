"""One immutable snapshot of a table. The page, the terminal, the record and the API all read this.

Squares are in the mat's frame: named as if A sat nearest the camera when the mat was first found.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from referee.game import calls
from referee.game.game import SETTINGS, Game, settings_calls, setup_after
from referee.game.phases import (
    Astray,
    FoulStanding,
    InPlay,
    Looking,
    Phase,
    Prompting,
    Rebuilding,
    Repairing,
    SettingUp,
    phase_after,
)
from referee.game.setup import Name, Setup, Tonight
from referee.rules.position import EMPTY, Player, Position
from referee.rules.relations import is_possible
from referee.rules.repair import Step
from referee.rules.seats import Seat, moved_round
from referee.rules.steps import steps_left
from referee.vision.observation import Blind


@dataclass(frozen=True)
class Sight:
    """How the view is at this instant."""

    followed: bool = False  # the mat has been made out at least once
    hand: bool = False
    blind: Blind | None = None
    unclear: calls.Unclear | None = None  # said, and still true
    in_order: bool = False  # the mat surely shows the game's position
    camera_turns: int = 0  # from the mat's frame to the picture as it is now
    mat_turns: int = 0  # from the camera's frame to the mat's


@dataclass(frozen=True)
class GameState:
    setup: Setup = field(default_factory=Setup)  # once a game has a result, only new names also reach the game's
    game: Game = field(default_factory=lambda: Game.under(Setup()))
    phase: Phase = field(default_factory=Looking)
    paused: bool = False  # nothing is looked at
    sight: Sight = field(default_factory=Sight)
    names: tuple[Name, Name] = (Name(), Name())  # as given, to be remembered for another evening
    tonight: Tonight | None = None  # while a resumed game is on the table
    previous: Game | None = None  # the game that was closed last
    game_number: int = 0
    moment: int = 0  # goes up with each line of the list, each new game, and whenever the squares are renamed

    @classmethod
    def under(cls, setup: Setup) -> GameState:
        return cls(setup, Game.under(setup))

    @classmethod
    def replayed(cls, log: Iterable[calls.Call]) -> GameState:
        """The state at the end of a game's log. If that closes the game, it is in `previous`."""
        state = cls(game=Game())
        for call in log:
            state = state.logged(call)
        return state

    @property
    def position(self) -> Position:
        """The last legal position."""
        return self.game.now.position

    @property
    def on_mat(self) -> Position:
        return self.phase.seen.position if isinstance(self.phase, Astray) else self.position

    @property
    def goal(self) -> Position:
        """Where the steps lead: the last legal position, or on to the referee's own move."""
        return self.game.asked.position if self.game.asked and isinstance(self.phase, Rebuilding) else self.position

    @property
    def repair(self) -> tuple[Step, ...]:
        """The steps that are left to do."""
        return self.phase.steps if isinstance(self.phase, Repairing) else ()

    @property
    def asked_steps_left(self) -> tuple[Step, ...] | None:
        """The rest of the referee's own move, if the mat is on its way there."""
        return steps_left(self.position, self.game.asked_steps, self.on_mat)

    @property
    def viewer(self) -> Player | None:
        """Whose point of view the words take: the player at fault, or else the player to move."""
        phase = self.phase
        at_fault = phase.foul.player if isinstance(phase, FoulStanding) else None
        return at_fault or (phase.prompt.player if isinstance(phase, Prompting) else None) or self.game.now.to_move

    @property
    def hinted_player(self) -> Player:
        """Whom a hint would be for."""
        return self.game.likely_mover or self.setup.person or Player.A

    @property
    def can_allow(self) -> bool:
        phase = self.phase
        if self.paused:
            return False
        if isinstance(phase, SettingUp):
            return self.asks_about_tiles or (bool(phase.steps) and self.on_mat != EMPTY and is_possible(self.on_mat))
        if isinstance(phase, Rebuilding):
            return self.game.asked is not None
        return isinstance(phase, FoulStanding) or (isinstance(phase, Prompting) and phase.prompt.reason != "untidy")

    @property
    def is_under_way(self) -> bool:
        return len(self.game.turns) > 1

    @property
    def asks_about_tiles(self) -> bool:
        """Whether the mat holds tiles that don't look like the resumed game's."""
        return self.sight.unclear is not None and self.sight.unclear.cause == "other-tiles"

    @property
    def turns_to_undo(self) -> int:
        """How many turns Undo would take back. The referee would only ask for its move again, so two go together."""
        game = self.game
        last = len(game.turns) - 1
        count = 2 if game.now.mover and game.now.mover is self.setup.referee_plays else 1
        return 0 if any(game.cause(last - back) == "joined" for back in range(min(count, last + 1))) else count

    @property
    def must_repair(self) -> bool:
        """Whether the mat must be put right before any turn can be undone."""
        return isinstance(self.phase, FoulStanding | Prompting | SettingUp)

    @property
    def can_undo(self) -> bool:
        return self.must_repair or self.turns_to_undo > 0 or self.game.result is not None

    @property
    def seat(self) -> Seat:
        """The edge of rank 1, as the picture shows it now."""
        return moved_round(self.setup.seat, -self.sight.camera_turns)

    @property
    def choices(self) -> tuple[Position, ...]:
        """Those of the question that stands, if any, even behind a repair."""
        return self.sight.unclear.choices if self.sight.unclear else ()

    @property
    def latest_game(self) -> Game:
        """The game under way or, until its first move, the one before."""
        return self.game if self.is_under_way or not self.previous else self.previous

    def after(self, call: calls.Call) -> GameState:
        """The state after a call that has just been made."""
        game = self.game
        state = self
        if isinstance(self.phase, SettingUp) and not isinstance(call, (*SETTINGS, calls.PauseChanged)):
            return replace(self, phase=phase_after(self.phase, call, game))
        is_naming = isinstance(call, calls.PlayersChanged) and call.colours == game.setup.colours
        if isinstance(call, SETTINGS) and game.result and not is_naming:
            return replace(self, setup=setup_after(self.setup, call))
        is_undo = isinstance(call, calls.TakenBack) and call.undone
        goes_on = is_undo or isinstance(call, calls.MovePlayed | calls.Resynced | calls.Amended)
        if goes_on and game.setup != self.setup:
            # Play goes on, so they apply to this game after all.
            for each in settings_calls(self.setup, call.t, had_opponent=bool(game.setup.opponent)):
                state = state.logged(each)
        if isinstance(call, calls.Unclear) and (game.result or len(game.turns) == 1):
            return self  # between games, it belongs to neither
        return state.logged(call)

    def logged(self, call: calls.Call) -> GameState:
        game, setup = self.game.after(call), setup_after(self.setup, call)
        state = replace(self, setup=setup, game=game, phase=phase_after(self.phase, call, game))
        if isinstance(call, calls.PauseChanged):
            state = replace(state, paused=call.paused)
        if call.prominence is calls.Prominence.LISTED or game.closed or setup.seat != self.setup.seat:
            state = replace(state, moment=self.moment + 1)
        if not game.closed:
            return state
        state = replace(state, game=Game.under(setup), previous=game, game_number=self.game_number + 1)
        # Each log must replay by itself, so the new one says how the table was left.
        opening = _opening(state.phase, call.t)
        if state.paused:
            opening += (calls.PauseChanged(True, t=call.t),)
        return replace(state, game=replace(state.game, log=(*state.game.log, *opening)))


def _opening(phase: Phase, t: float) -> tuple[calls.Call, ...]:
    if isinstance(phase, Astray):
        return calls.Begun(t=t), calls.ClearingBegan(phase.seen.position, t=t)
    return (calls.Begun(t=t),) if isinstance(phase, InPlay) else ()
