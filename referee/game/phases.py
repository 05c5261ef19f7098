"""The states that a table can be in, and the one table of how it gets from each to the next."""

from __future__ import annotations

from dataclasses import dataclass, replace

from referee.game import calls
from referee.game.game import Game
from referee.game.setup import Colours
from referee.rules.position import EMPTY
from referee.rules.repair import Step
from referee.rules.seats import Seat
from referee.rules.turn import Turn


@dataclass(frozen=True)
class Phase:
    """Where a table stands."""


@dataclass(frozen=True)
class Looking(Phase):
    """Whatever is on the mat has yet to be taken in."""


@dataclass(frozen=True)
class InPlay(Phase):
    if_seated: calls.SeatsMatter | None = None  # the last move may have ended the game


@dataclass(frozen=True)
class Over(Phase):
    """Won or drawn."""


@dataclass(frozen=True)
class Astray(Phase):
    """The mat is known not to be at the game's position."""

    seen: Turn


@dataclass(frozen=True)
class Clearing(Astray):
    """Between games, when nothing is a foul."""


@dataclass(frozen=True, kw_only=True)
class Prompting(Astray):
    prompt: calls.Prompted


@dataclass(frozen=True, kw_only=True)
class Repairing(Astray):
    """The players are being led back to the game's position, a step at a time."""

    steps: tuple[Step, ...]
    done: tuple[Step, ...] = ()


@dataclass(frozen=True, kw_only=True)
class FoulStanding(Repairing):
    foul: calls.FoulCalled


@dataclass(frozen=True, kw_only=True)
class Rebuilding(Repairing):
    """After an undo, or on the way to the referee's move. Nobody is at fault."""


@dataclass(frozen=True, kw_only=True)
class SettingUp(Repairing):
    """A saved game waits for the mat to show it. Nothing that happens on the mat until then is logged."""

    saved: Phase  # to go back to
    colours: Colours  # for vision to keep to; none while it is to learn them from the mat
    quarters: int | None = None  # from the camera's frame to the mat's, if the mat lies where it did
    seat: Seat | None = None  # A's, if the players have given it, as the picture shows it


_Following = dict[type[calls.Call], type[Phase]]

_SETTLING: _Following = {
    calls.MovePlayed: InPlay,
    calls.Resynced: InPlay,
    calls.Amended: InPlay,
    calls.TakenBack: InPlay,
    calls.NewGame: InPlay,
}
_ENDING: _Following = {calls.Won: Over, calls.Drawn: Over, calls.SeatsMatter: InPlay}
_ALWAYS: _Following = {**_SETTLING, calls.ClearingBegan: Clearing}
_ASTRAY: _Following = {**_ALWAYS, calls.Restored: InPlay}

# A call that is listed for some phases can't be made in the others. One that is listed for none changes none.
FOLLOWING: dict[type[Phase], _Following] = {
    Looking: {calls.Begun: InPlay, calls.Resynced: InPlay, calls.NewGame: Looking},
    InPlay: {
        **_ALWAYS,
        **_ENDING,
        calls.Prompted: Prompting,
        calls.FoulCalled: FoulStanding,
        calls.RepairChanged: Rebuilding,
    },
    Prompting: {**_ASTRAY, calls.Prompted: Prompting, calls.MatChanged: Prompting, calls.FoulCalled: FoulStanding},
    FoulStanding: {**_ASTRAY, calls.MatChanged: FoulStanding, calls.RepairChanged: FoulStanding},
    Rebuilding: {
        **_ASTRAY,
        **dict.fromkeys((calls.MatChanged, calls.RepairChanged, calls.Won, calls.Drawn), Rebuilding),
    },
    Over: _ALWAYS,
    Clearing: {**_ASTRAY, calls.MatChanged: Clearing, calls.Begun: InPlay},
    SettingUp: {calls.MatChanged: SettingUp, calls.RepairChanged: SettingUp},
}
_PHASE_CHANGING = {kind for following in FOLLOWING.values() for kind in following}


class ImpossibleCall(Exception):
    """A fault in the judge, or a damaged record."""


def phase_after(phase: Phase, call: calls.Call, game: Game) -> Phase:
    """The phase that a call leads to. `game` has the call in it already."""
    if isinstance(call, calls.SeatsChanged) and isinstance(phase, InPlay) and call.certainty in ("seen", "told"):
        return InPlay()
    if isinstance(call, calls.PauseChanged) and call.afresh:
        return Looking() if len(game.turns) == 1 else _in_play(call, game)
    if type(call) not in _PHASE_CHANGING:
        return phase
    if (kind := FOLLOWING[type(phase)].get(type(call))) is None:
        raise ImpossibleCall(f"{call.kind} can't follow in the phase {type(phase).__name__}")
    return _in_play(call, game) if kind is InPlay else _entered(kind, phase, call, game)


def _in_play(call: calls.Call, game: Game) -> Phase:
    """In play, unless the game is over or the mat has yet to follow a command."""
    match call:
        case calls.TakenBack(seen=seen, repair=steps, stands=calls.FoulCalled() as foul) if seen and steps:
            return FoulStanding(Turn(seen), steps=steps, foul=foul)
        case calls.TakenBack(seen=seen, repair=steps, stands=calls.Prompted() as prompt) if seen and steps:
            return Prompting(Turn(seen), prompt=prompt)
        case calls.TakenBack(seen=seen, repair=steps) if seen and steps:
            return Rebuilding(Turn(seen), steps=steps)
        case calls.NewGame(seen):
            return InPlay() if seen == EMPTY else Clearing(Turn(seen))
        case calls.SeatsMatter():
            return InPlay(call)
    return Over() if game.outcome else InPlay()


def _entered(kind: type[Phase], phase: Phase, call: calls.Call, game: Game) -> Phase:
    match call, phase:
        case calls.Prompted(reason, seen=seen), Prompting() if (
            reason == phase.prompt.reason and seen == phase.seen.position
        ):
            return phase  # said again
        case calls.Prompted(seen=seen), _:
            return Prompting(Turn(seen or game.now.position), prompt=call)
        case calls.FoulCalled(position=seen, repair=steps), _:
            return FoulStanding(Turn(seen), steps=steps, foul=call)
        case calls.ClearingBegan(seen), _:
            return Clearing(Turn(seen))
        case calls.MatChanged(seen, to_move), Astray():
            return replace(phase, seen=Turn(seen, to_move))
        case calls.RepairChanged(steps, _, "done"), Repairing():
            return replace(phase, steps=steps, done=phase.done + phase.steps[:1])
        case calls.RepairChanged(steps), Repairing():
            return replace(phase, steps=steps)
        case calls.RepairChanged(steps, seen, cause), _:
            return Rebuilding(Turn(seen), steps=steps, done=game.asked_steps[: -len(steps)] if cause == "done" else ())
    return phase if type(phase) is kind else kind()
