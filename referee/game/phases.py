"""The states that a table can be in, and the one table of how it gets from each to the next."""

from __future__ import annotations

from dataclasses import dataclass, replace

from referee.game import calls as ev
from referee.game.game import Game
from referee.rules.position import EMPTY
from referee.rules.repair import Step
from referee.rules.turn import Turn


@dataclass(frozen=True)
class Phase:
    """Where a table stands."""


@dataclass(frozen=True)
class Looking(Phase):
    """Whatever is on the mat has yet to be taken in."""


@dataclass(frozen=True)
class InPlay(Phase):
    if_seated: ev.SeatsMatter | None = None  # the last move may have ended the game


@dataclass(frozen=True)
class Over(Phase):
    """Won or drawn."""


@dataclass(frozen=True)
class Paused(Phase):
    """Nothing is looked at."""


@dataclass(frozen=True)
class Astray(Phase):
    """The mat is known not to be at the game's position."""

    seen: Turn


@dataclass(frozen=True)
class Clearing(Astray):
    """Between games, when nothing is a foul."""


@dataclass(frozen=True, kw_only=True)
class Prompting(Astray):
    prompt: ev.Prompted


@dataclass(frozen=True, kw_only=True)
class Repairing(Astray):
    """The players are being led back to the game's position, a step at a time."""

    steps: tuple[Step, ...]
    done: tuple[Step, ...] = ()


@dataclass(frozen=True, kw_only=True)
class FoulStanding(Repairing):
    foul: ev.FoulCalled


@dataclass(frozen=True, kw_only=True)
class Rebuilding(Repairing):
    """After an undo, on resuming a game with the mat bare, or on the way to the referee's move. Nobody is at fault."""


_SETTLING = dict.fromkeys((ev.MovePlayed, ev.Resynced, ev.Amended, ev.TakenBack, ev.NewGame), InPlay)
_ENDING = {ev.Won: Over, ev.Drawn: Over, ev.SeatsMatter: InPlay}
_ALWAYS: dict[type[ev.Call], type[Phase]] = {**_SETTLING, ev.ClearingBegan: Clearing, ev.PauseChanged: Paused}
_ASTRAY: dict[type[ev.Call], type[Phase]] = {**_ALWAYS, ev.Restored: InPlay}

# A call that isn't listed for a phase can't be made in it, apart from those in `_NEUTRAL`.
TRANSITIONS: dict[type[Phase], dict[type[ev.Call], type[Phase]]] = {
    Looking: {ev.Begun: InPlay, ev.Resynced: InPlay, ev.NewGame: Looking, ev.PauseChanged: Paused},
    InPlay: {**_ALWAYS, **_ENDING, ev.Prompted: Prompting, ev.FoulCalled: FoulStanding, ev.RepairChanged: Rebuilding},
    Prompting: {**_ASTRAY, ev.Prompted: Prompting, ev.MatChanged: Prompting, ev.FoulCalled: FoulStanding},
    FoulStanding: {**_ASTRAY, ev.MatChanged: FoulStanding, ev.RepairChanged: FoulStanding},
    Rebuilding: {**_ASTRAY, **dict.fromkeys((ev.MatChanged, ev.RepairChanged, ev.Won, ev.Drawn), Rebuilding)},
    Over: _ALWAYS,
    Clearing: {**_ASTRAY, ev.MatChanged: Clearing, ev.Begun: InPlay},
    Paused: {**dict.fromkeys((*_SETTLING, *_ENDING), Paused), ev.PauseChanged: InPlay},
}
_NEUTRAL = (ev.Unclear, ev.SeatsChanged, ev.PlayersChanged, ev.RulesChanged, ev.OpponentChanged, ev.MoveAsked)


class ImpossibleCall(Exception):
    """A fault in the judge, or a damaged record."""


def phase_after(phase: Phase, call: ev.Call, game: Game) -> Phase:
    """`game` has the call in it already."""
    if isinstance(call, ev.SeatsChanged) and isinstance(phase, InPlay) and call.certainty in ("seen", "told"):
        return InPlay()
    if isinstance(call, _NEUTRAL):
        return phase
    if (kind := TRANSITIONS[type(phase)].get(type(call))) is None:
        raise ImpossibleCall(f"{call.kind} can't follow in the phase {type(phase).__name__}")
    return _in_play(call, game) if kind is InPlay else _entered(kind, phase, call, game)


def _in_play(call: ev.Call, game: Game) -> Phase:
    """Play goes on, unless the game is over or the mat has yet to follow a command."""
    match call:
        case ev.TakenBack(seen=seen, repair=steps) if seen and steps:
            return Rebuilding(Turn(seen), steps=steps)
        case ev.NewGame(seen):
            return InPlay() if seen == EMPTY else Clearing(Turn(seen))
        case ev.SeatsMatter():
            return InPlay(call)
        case ev.PauseChanged() if len(game.turns) == 1:
            return Looking()
    return Over() if game.outcome else InPlay()


def _entered(kind: type[Phase], phase: Phase, call: ev.Call, game: Game) -> Phase:
    match call, phase:
        case ev.Prompted(reason, seen=seen), Prompting(prompt=old) if (reason, seen) == (
            old.reason,
            phase.seen.position,
        ):
            return phase  # said again
        case ev.Prompted(seen=seen), _:
            return Prompting(Turn(seen or game.now.position), prompt=call)
        case ev.FoulCalled(position=seen, repair=steps), _:
            return FoulStanding(Turn(seen), steps=steps, foul=call)
        case ev.ClearingBegan(seen), _:
            return Clearing(Turn(seen))
        case ev.MatChanged(seen, to_move), Astray():
            return replace(phase, seen=Turn(seen, to_move))
        case ev.RepairChanged(steps, _, cause), Repairing():
            return replace(phase, steps=steps, done=phase.done + phase.steps[: cause == "done"])
        case ev.RepairChanged(steps, seen, cause), _:
            return Rebuilding(Turn(seen), steps=steps, done=game.asked_steps[: -len(steps)] if cause == "done" else ())
    return phase if type(phase) is kind else kind()
