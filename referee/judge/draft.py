"""The calls of one step, and the state that they lead to. Nothing counts until the judge adopts it."""

from __future__ import annotations

from typing import Literal

from msgspec.structs import replace

from referee.game import calls
from referee.game.phases import Prompting, Repairing
from referee.game.state import GameState
from referee.rules.position import Player, Position, Squares
from referee.rules.rules import Outcome
from referee.rules.turn import Turn

_REPETITIONS = 3


class Draft:
    """A state, and the calls that have been said on the way to it."""

    def __init__(self, state: GameState, t: float) -> None:
        self.state = state
        self.t = t
        self.said: list[calls.Call] = []

    def call(self, call: calls.Call, *, aloud: bool = True) -> None:
        call = replace(call, t=self.t)
        self.state = self.state.after(call)
        if aloud and call.prominence > calls.Prominence.SILENT:
            self.said.append(call)

    def say(self, call: calls.Call) -> None:
        """Says something that changes nothing, and so is not logged."""
        self.said.append(replace(call, t=self.t))

    def play(self, turn: Turn) -> None:
        assert turn.move and turn.mover
        asked = self.state.game.asked
        if not (self.state.setup.referee_plays and self.state.is_under_way):
            self.take_colour(turn.mover if asked and asked.player is turn.mover else turn.mover.opponent)
        earlier = sum((past.position, past.to_move) == (turn.position, turn.to_move) for past in self.state.game.turns)
        self.call(calls.MovePlayed(turn.mover, turn.move, turn.position, earlier + 1 == _REPETITIONS))

    def take_colour(self, player: Player) -> None:
        """Gives the referee this colour, if it is playing."""
        setup = self.state.setup
        if setup.opponent and setup.referee_plays is not player:
            self.call(calls.OpponentChanged(setup.opponent, player, setup.referee_starts))

    def resync(self, position: Position, cause: calls.ResyncCause, to_move: Player | None = None) -> None:
        """Takes the mat as it stands. Without `to_move`, either player may move next."""
        player = to_move or self.probably_next(position)
        self.call(calls.Resynced(position, player, cause, guessed=to_move is None))

    def take_back(self, call: calls.TakenBack) -> None:
        """Makes the call, and ends the game again if it has gone back to a position that had a result."""
        self.call(call)
        game = self.state.game
        if outcome := dict(game.endings).get(len(game.turns) - 1):
            self.end(outcome)

    def repeat(self, cause: Literal["reminder", "resumed"]) -> None:
        """Says again what the players are being asked to do, if anything."""
        phase = self.state.phase
        tell = self.say if cause == "resumed" else self.call  # resuming leaves no mark on a game
        if isinstance(phase, Prompting):
            tell(replace(phase.prompt, seen=phase.seen.position))
        elif isinstance(phase, Repairing) and phase.steps:
            tell(calls.RepairChanged(phase.steps, phase.seen.position, cause))

    def conclude(self) -> None:
        """Ends the game if its position does."""
        self.ask_about_seats()
        if outcome := self.state.setup.ending(self.state.game.now):
            self.end(outcome)

    def ask_about_seats(self) -> None:
        """Asks, if the game's end depends on which way the players sit."""
        as_assumed, crosswise = map(_result, self.state.setup.outcomes(self.state.game.now))
        if as_assumed != crosswise:
            self.call(calls.SeatsMatter(as_assumed, crosswise))

    def end(self, outcome: Outcome) -> None:
        line = Squares(outcome.squares)
        self.call(calls.Won(outcome.winner, outcome.reason, line) if outcome.winner else calls.Drawn(line))

    def probably_next(self, position: Position) -> Player:
        """Who is likeliest to move: not the player who has added more tiles, and otherwise the next in order."""
        now = self.state.game.now
        added = {player: position.on_mat(player) - now.position.on_mat(player) for player in Player}
        if added[Player.A] != added[Player.B]:
            return min(Player, key=added.__getitem__)
        return (now.to_move or Player.A) if added[Player.A] else (now.to_move or Player.B).opponent


def _result(outcome: Outcome | None) -> str | None:
    if outcome is None:
        return None
    return outcome.winner.value if outcome.winner else "draw"
