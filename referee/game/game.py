"""One game: a log that is only ever added to, and what follows from it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import pairwise
from typing import Literal

from referee.game import calls
from referee.game.setup import Setup
from referee.rules.position import Move, Player, Position
from referee.rules.repair import Step
from referee.rules.rules import Outcome
from referee.rules.steps import steps_of
from referee.rules.turn import Turn

SETTINGS = (calls.RulesChanged, calls.SeatsChanged, calls.PlayersChanged, calls.OpponentChanged)


@dataclass(frozen=True)
class Game:
    log: tuple[calls.Call, ...] = ()
    setup: Setup = field(default_factory=Setup)
    turns: tuple[Turn, ...] = (Turn(),)  # as the game stands, from the empty mat
    outcome: Outcome | None = None  # of the present position
    result: Outcome | None = None  # the last outcome; lifting the winning tile leaves it standing until play goes on
    endings: tuple[tuple[int, Outcome], ...] = ()  # by turn, so that going back to a won position finds the win
    final: tuple[Turn, ...] = ()  # the turns that led to the last outcome
    resyncs: tuple[
        tuple[int, int], ...
    ] = ()  # for each turn that took the mat as it stood, its call's place in the log
    undone: tuple[Position, ...] = ()  # after each move that Undo has taken back and the mat has not, oldest first
    has_moves: bool = False  # even if they were taken back
    closed: bool = False  # cleared away
    asked: calls.MoveAsked | None = None  # the referee's own move, until it is made

    @classmethod
    def under(cls, setup: Setup) -> Game:
        return cls(settings_calls(setup), setup)

    @property
    def now(self) -> Turn:
        return self.turns[-1]

    @property
    def played(self) -> tuple[Turn, ...]:
        """The turns that count. Lifting the winning tile to pack up takes none away."""
        return self.final if self.result else self.turns

    @property
    def moves(self) -> list[tuple[Position, Player, Move, Position]]:
        """Each move that counts, between the positions before and after it."""
        pairs = pairwise(self.played)
        return [(was.position, now.mover, now.move, now.position) for was, now in pairs if now.move and now.mover]

    @property
    def likely_mover(self) -> Player | None:
        """The player to move or, where either may, the one that was guessed."""
        if self.now.to_move or len(self.turns) == 1:
            return self.now.to_move
        guesses = (call.player for call in reversed(self.log) if isinstance(call, calls.Resynced | calls.Amended))
        return next(guesses, None)

    @property
    def standing_count(self) -> int:
        """How many of the log's calls came before the game was put away."""
        last = self.log[-1] if self.log else None
        return (last.packed_from or len(self.log) - 1) if isinstance(last, calls.NewGame) else len(self.log)

    @property
    def standing_log(self) -> tuple[calls.Call, ...]:
        """Those calls, and any later change of its setup."""
        count = self.standing_count
        return (*self.log[:count], *(call for call in self.log[count:] if isinstance(call, SETTINGS)))

    def cause(self, index: int) -> Literal["move"] | calls.ResyncCause:
        """What led to this turn. The empty mat counts as joined, as does a first turn that nobody saw made."""
        if self.turns[index].move:
            return "move"
        place = dict(self.resyncs).get(index)
        call = None if place is None else self.log[place]
        cause = call.cause if isinstance(call, calls.Resynced) else "unseen"
        return "joined" if index == 0 or (index == 1 and cause in ("unseen", "paused")) else cause

    @property
    def asked_steps(self) -> tuple[Step, ...]:
        return steps_of(self.now.position, self.asked.player, self.asked.move) if self.asked else ()

    def after(self, call: calls.Call) -> Game:
        game = replace(self, log=(*self.log, call), setup=setup_after(self.setup, call))
        match call:
            case calls.MovePlayed(player, move, position):
                return replace(game._at(*self.turns, Turn(position, player.opponent, move)), has_moves=True)
            case calls.Resynced(position, player, _, guessed):
                taken = game._at(*self.turns, Turn(position, None if guessed else player))
                return replace(taken, resyncs=(*self.resyncs, (len(self.turns), len(self.log))))
            case calls.Amended(kept=count, turns=turns):
                has_moves = self.has_moves or any(turn.move for turn in turns)
                return replace(game._at(*self.turns[:count], *turns, kept=count), has_moves=has_moves)
            case calls.TakenBack(turns=count, repair=steps):
                kept = self.turns[: max(1, len(self.turns) - count)]
                undone = (*(turn.position for turn in self.turns[len(kept) :]), *self.undone) if steps else ()
                result = None if call.undone else self.result
                return replace(game, turns=kept, undone=undone, outcome=None, result=result, asked=None)
            case calls.Restored():
                return replace(game, undone=())
            case calls.Won(player, reason, squares):
                return game._ended(Outcome(player, reason, squares.members))
            case calls.Drawn(line):
                return game._ended(Outcome(None, "line", line.members))
            case calls.MoveAsked():
                return replace(game, asked=call)
            case calls.RulesChanged() | calls.OpponentChanged(player=None):
                return replace(game, asked=None)
            case calls.NewGame(packed_from=end):
                stood = reduce(Game.after, self.log[:end], Game()) if end else self
                return replace(game, turns=stood.turns, closed=True)
        return game

    def _at(self, *turns: Turn, kept: int | None = None) -> Game:
        """The game at these turns. All but the last were its own, unless `kept` says how many."""
        settled = min(kept or len(turns), len(turns) - 1)  # the last turn's result is called afresh
        endings = tuple(ending for ending in self.endings if ending[0] < settled)
        return replace(self, turns=turns, undone=(), outcome=None, result=None, endings=endings, asked=None)

    def _ended(self, outcome: Outcome) -> Game:
        return replace(
            self,
            outcome=outcome,
            result=outcome,
            final=self.turns,
            endings=(*self.endings, (len(self.turns) - 1, outcome)),
        )


def setup_after(setup: Setup, call: calls.Call) -> Setup:
    match call:
        case calls.RulesChanged(rules):
            return replace(setup, rules=rules)
        case calls.SeatsChanged(seat, certainty, first_rank):
            return replace(setup, seat=seat, certainty=certainty, first_rank=first_rank)
        case calls.PlayersChanged(names, colours):
            return replace(setup, names=names, colours=colours)
        case calls.OpponentChanged(level, player, starts):
            return replace(setup, opponent=level, referee_plays=player, referee_starts=starts)
    return setup


def settings_calls(setup: Setup, t: float = 0.0, *, had_opponent: bool = False) -> tuple[calls.Call, ...]:
    """The calls that bring this setup about."""
    opponent = calls.OpponentChanged(setup.opponent, setup.referee_plays, setup.referee_starts, t=t)
    return (
        calls.RulesChanged(setup.rules, t=t),
        calls.SeatsChanged(setup.seat, setup.certainty, setup.first_rank, t=t),
        calls.PlayersChanged(setup.names, setup.colours, t=t),
        *([opponent] if setup.opponent or had_opponent else []),
    )
