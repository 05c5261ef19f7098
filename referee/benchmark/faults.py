"""Traces that have been spoilt on purpose, at a random move, as a real table would spoil them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random
from typing import Any

from referee.benchmark.answers import AnsweredScene, scenes
from referee.rules.position import SQUARES, Position, Square, differences
from referee.vision.observation import Busy, Comparison, Evidence, Observation, Sighting, View

_MOVES_TO_RECOVER = 2
_PLAINLY_UNTOUCHED = Comparison(14.0)

_Views = dict[int, Callable[[Sighting], View]]  # what becomes of each scene's sightings, by its number


@dataclass(frozen=True)
class _Move:
    """A move that the trace shows plainly."""

    before: AnsweredScene
    after: Sequence[AnsweredScene]  # all the later scenes
    was: Position
    now: Position
    due: dict[str, Any]  # the later move that must be called rightly

    def while_untouched(self, square: Square) -> list[int]:
        """The scenes from this move until the square next changes."""
        numbers: list[int] = []
        for scene in self.after:
            comparison = scene.sighting.squares[square].comparison
            if numbers and not (comparison and comparison.untouched > 0):
                break
            numbers.append(scene.sighting.scene)
        return numbers


def _miscounted(move: _Move, random: Random) -> _Views:
    """One of the stacks that it changed looks a tile taller or shorter in every way, and just as plainly."""
    square = random.choice([square for square in differences(move.was, move.now) if move.now[square]])
    error = random.choice((-1, 1)) if len(move.now[square]) > 1 else 1

    def miscount(seen: Evidence) -> Evidence:
        heights, differs = (seen.heights[0], *_shifted(seen.heights[1:], error)), _shifted(seen.differs, error)
        since = seen.comparison
        if since and since.untouched < 0:
            since = Comparison(since.untouched, _shifted(since.rises, error))
        return replace(seen, heights=heights, differs=differs, comparison=since)

    return dict.fromkeys(move.while_untouched(square), _changing({square: miscount}))


def _unseen(move: _Move, _: Random) -> _Views:
    """Hands stay over the mat until after the next reach."""
    hidden = [scene.sighting.scene for scene in move.after[: _spell(move)]]
    uncompared = dict.fromkeys(differences(move.was, move.now), lambda seen: replace(seen, comparison=None))
    return dict.fromkeys(hidden, lambda _: Busy()) | {hidden[-1] + 1: _changing(uncompared)}


def _overlooked(move: _Move, _: Random) -> _Views:
    """A tile that is put on one of its own colour seems to change nothing, until the stack is next touched."""
    square, *others = differences(move.was, move.now)
    if others or move.was[square][-1:] != move.now[square][-1:]:
        return {}
    earlier = replace(move.before.sighting.squares[square], comparison=_PLAINLY_UNTOUCHED)
    return dict.fromkeys(move.while_untouched(square), _changing({square: lambda _: earlier}))


FAULTS = {"miscounted": _miscounted, "unseen": _unseen, "overlooked": _overlooked}


def spoilt(
    trace: Sequence[Observation], truth: dict[str, Any], fault: str, random: Random
) -> tuple[list[Observation], dict[str, Any]] | None:
    """The trace with that fault, and the move by which the judge should be back on track. None if no move suits."""
    moves = _moves(scenes(trace, truth), truth)
    for move in random.sample(moves, len(moves)):
        if changes := FAULTS[fault](move, random):
            sightings = {each.view for each in trace if isinstance(each.view, Sighting) and each.view.scene in changes}
            views: dict[View, View] = {sighting: changes[sighting.scene](sighting) for sighting in sightings}
            return [replace(each, view=views.get(each.view, each.view)) for each in trace], move.due
    return None


def _moves(found: list[AnsweredScene], truth: dict[str, Any]) -> list[_Move]:
    moves = []
    for index, (before, after) in enumerate(pairwise(found), 1):
        made = [fact for fact in truth["events"] if before.t < fact.get("released", 0) <= after.t]
        later = [fact for fact in truth["events"] if fact["event"] == "move" and fact["start"] > after.t]
        is_move = [fact["event"] for fact in made] == ["move"] and len(later) >= _MOVES_TO_RECOVER
        if is_move and before.mat and after.mat and before.mat != after.mat:
            moves.append(_Move(before, found[index:], before.mat, after.mat, later[_MOVES_TO_RECOVER - 1]))
    return moves


def _spell(move: _Move) -> int:
    """For how many scenes the mat stays as the move left it."""
    return next((count for count, scene in enumerate(move.after) if scene.mat != move.now), len(move.after))


def _changing(changes: dict[Square, Callable[[Evidence], Evidence]]) -> Callable[[Sighting], Sighting]:
    def changed(sighting: Sighting) -> Sighting:
        pairs = zip(SQUARES, sighting.squares, strict=True)
        return replace(
            sighting, squares=tuple(changes[square](seen) if square in changes else seen for square, seen in pairs)
        )

    return changed


def _shifted(values: tuple[Any, ...], by: int) -> tuple[Any, ...]:
    """Moved along by a place, with the worst in the gap."""
    return (max(values), *values[:-1]) if by > 0 else (*values[1:], max(values))
