"""The game as it has been called. Every change to it comes out as events."""

from __future__ import annotations

from dataclasses import replace

from referee.events import Event
from referee.rules.game import Turn
from referee.rules.position import Player, Position, turned
from referee.rules.rules import Outcome, Rules
from referee.rules.words import Words


class Scoresheet:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.words = Words()
        self.turns: tuple[Turn, ...] = (Turn(),)
        self.outcome: Outcome | None = None
        # While the seats are in doubt: where players would sit for a line along the files, and along the ranks.
        self.doubted_sides: tuple[str, str] | None = None
        self.if_seated = ""  # a result that hangs on that doubt

    @property
    def now(self) -> Turn:
        return self.turns[-1]

    def play(self, t: float, turn: Turn) -> list[Event]:
        assert turn.move and turn.mover
        self.turns += (turn,)
        message = self.words.move(turn.mover, turn.move)
        if sum((past.position, past.to_move) == (turn.position, turn.to_move) for past in self.turns) == 3:
            message += " That is this position's third repetition; play on."
        return [
            Event(event="move", t=t, message=message, player=turn.mover, move=turn.move, position=turn.position),
            *self.conclude(t),
        ]

    def take_back(self, t: float, count: int) -> list[Event]:
        self.turns, self.outcome, self.if_seated = self.turns[:-count], None, ""
        message = f"{'The last move was' if count == 1 else f'{count} moves were'} taken back. {self.whose_turn()}"
        return [Event(event="takeback", t=t, message=message, position=self.now.position, player=self.now.to_move)]

    def resync(self, t: float, position: Position, to_move: Player, why: str, *, guessed: bool = False) -> list[Event]:
        """If whose turn it is was only guessed, either player may move next."""
        self.turns += (Turn(position, None if guessed else to_move),)
        said = Event(event="resync", t=t, message=f"{why} {self.whose_turn()}", position=position, player=to_move)
        return [said, *self.conclude(t, to_move.opponent)]

    def amend(self, t: float, turn: Turn) -> list[Event]:
        """Puts the move that was really made in place of the last one called."""
        self.turns, self.outcome = (*self.turns[:-1], turn), None
        message = "I misread the last move, and have corrected it."
        return [Event(event="resync", t=t, message=message, position=turn.position, player=turn.to_move)]

    def new_game(self, t: float, message: str) -> list[Event]:
        self.turns, self.outcome, self.if_seated = (Turn(),), None, ""
        return [Event(event="new-game", t=t, message=message)]

    def turn_round(self, quarters: int) -> None:
        self.turns = tuple(turn.turned(quarters) for turn in self.turns)
        if self.outcome:
            self.outcome = replace(
                self.outcome, squares=tuple(square.turned(quarters) for square in self.outcome.squares)
            )

    def reworded(self, event: Event, quarters: int) -> Event:
        """An event from just before `turn_round`, in the squares' new names."""
        if event.position is None or not quarters:
            return event
        turn = Turn(event.position, move=event.move).turned(quarters)
        message = self.words.move(event.player, turn.move) if event.player and turn.move else event.message
        squares = event.squares and tuple(square.turned(quarters) for square in event.squares)
        return replace(event, position=turn.position, move=turn.move, message=message, squares=squares)

    def whose_turn(self) -> str:
        return f"It is {self.words.name(self.now.to_move)}'s turn." if self.now.to_move else "Either player may move."

    def conclude(self, t: float, mover: Player | None = None) -> list[Event]:
        """Announces the end of the game, if it has come and hasn't been said."""
        mover = mover or (self.now.to_move and self.now.to_move.opponent)
        before, self.outcome = self.outcome, self.rules.outcome(self.now.position, mover) if mover else None
        self.if_seated = ""
        if mover and self.doubted_sides:
            across = self.rules.outcome(turned(self.now.position, 1), mover)
            ifs = [
                (outcome, sides)
                for outcome, sides in zip((self.outcome, across), self.doubted_sides, strict=True)
                if outcome
            ]
            if len(ifs) == 1 or len({outcome.winner for outcome, _ in ifs}) == 2:
                self.outcome = None
                cases = ", or ".join(self._case(*case) for case in ifs)
                self.if_seated = f"That is {cases}. I couldn't tell from your hands where you sit."
                return [Event(event="unclear", t=t, message=self.if_seated)]
        if self.outcome is None or (before and before.winner == self.outcome.winner):
            return []
        message = self.words.outcome(self.outcome)
        if self.outcome.winner is None:
            return [Event(event="draw", t=t, message=message)]
        return [
            Event(
                event="win",
                t=t,
                message=message,
                player=self.outcome.winner,
                reason=self.outcome.reason,
                squares=self.outcome.squares,
            )
        ]

    def _case(self, outcome: Outcome, sides: str) -> str:
        result = f"a win for {self.words.name(outcome.winner)}" if outcome.winner else "a draw"
        return f"{result}, if you sit {sides}"
