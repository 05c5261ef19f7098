"""One game: a log that is only ever added to, and what follows from it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from referee.judge import events as ev
from referee.judge.setup import Setup
from referee.rules.game import Turn
from referee.rules.rules import Outcome

SETTINGS = (ev.RulesChanged, ev.SeatsChanged, ev.PlayersChanged)
_HISTORY = (ev.MovePlayed, ev.FoulCalled, ev.Restored, ev.TakenBack, ev.Resynced, ev.Won, ev.Drawn)


@dataclass(frozen=True)
class Game:
    log: tuple[ev.Call, ...] = ()
    setup: Setup = field(default_factory=Setup)
    turns: tuple[Turn, ...] = (Turn(),)  # as the game stands, from the empty mat
    outcome: Outcome | None = None  # of the present position
    result: Outcome | None = None  # the last outcome; a take-back leaves it standing until play goes on
    endings: tuple[tuple[int, Outcome], ...] = ()  # by turn, so that going back to a won position finds the win
    has_moves: bool = False  # even if they were taken back
    closed: bool = False  # cleared away

    @classmethod
    def under(cls, setup: Setup) -> Game:
        return cls(settings_calls(setup), setup)

    @property
    def now(self) -> Turn:
        return self.turns[-1]

    @property
    def history(self) -> tuple[int, ...]:
        """Where the log has moves, fouls, repairs, take-backs, corrections and results."""
        found: list[int] = []
        for number, call in enumerate(self.log):
            repairs_a_foul = bool(found) and isinstance(self.log[found[-1]], ev.FoulCalled)
            if isinstance(call, _HISTORY) and (repairs_a_foul or not isinstance(call, ev.Restored)):
                found.append(number)
        return tuple(found)

    def after(self, call: ev.Call) -> Game:
        game = replace(self, log=(*self.log, call), setup=setup_after(self.setup, call))
        match call:
            case ev.MovePlayed(player, move, position):
                return replace(game._at(*self.turns, Turn(position, player.opponent, move)), has_moves=True)
            case ev.Resynced(position, player, cause, guessed, amended):
                kept = self.turns[:-1] if cause == "misread" and (amended or not self.now.move) else self.turns
                return game._at(*(kept or self.turns), Turn(position, None if guessed else player, amended))
            case ev.TakenBack(turns=count):
                return replace(game, turns=self.turns[: max(1, len(self.turns) - count)], outcome=None)
            case ev.Won(player, reason, squares):
                return game._ended(Outcome(player, reason, squares))
            case ev.Drawn(line):
                return game._ended(Outcome(None, "line", line))
            case ev.NewGame():
                return replace(game, closed=True)
        return game

    def _at(self, *turns: Turn) -> Game:
        endings = tuple(ending for ending in self.endings if ending[0] < len(turns) - 1)
        return replace(self, turns=turns, outcome=None, result=None, endings=endings)

    def _ended(self, outcome: Outcome) -> Game:
        return replace(self, outcome=outcome, result=outcome, endings=(*self.endings, (len(self.turns) - 1, outcome)))


def setup_after(setup: Setup, call: ev.Call) -> Setup:
    match call:
        case ev.RulesChanged(rules):
            return replace(setup, rules=rules)
        case ev.SeatsChanged(seat, certainty, first_rank):
            return replace(setup, seat=seat, certainty=certainty, first_rank=first_rank)
        case ev.PlayersChanged(names, colours):
            return replace(setup, names=names, colours=colours)
    return setup


def settings_calls(setup: Setup, t: float = 0.0) -> tuple[ev.Call, ...]:
    """The calls that bring this setup about."""
    return (
        ev.RulesChanged(setup.rules, t=t),
        ev.SeatsChanged(setup.seat, setup.certainty, setup.first_rank, t=t),
        ev.PlayersChanged(setup.names, setup.colours, t=t),
    )
