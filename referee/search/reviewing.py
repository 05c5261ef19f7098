"""Finding a game's mistakes and its turning point. No clock is used, so a game's review is always the same."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from referee.errors import InputError
from referee.rules.position import Move, Player, Position
from referee.rules.rules import Rules
from referee.search.candidates import Candidate, candidates
from referee.search.deepening import Answer, deepen
from referee.search.prover import Prover

Mistake = Literal["missed-win", "allowed-win"]

_WIN_PLIES = 7  # the longest win that a player is blamed for missing, or for allowing
# Before it blames a move, the search looks further for what would clear it.
_CLEARING_PLIES = 11
_CLEARING_NODES = 300_000


@dataclass(frozen=True)
class MoveReview:
    """`better` and `plies` come with a mistake. `plies` is the length of the win that was missed or allowed."""

    ply: int  # from 1
    player: Player
    move: Move
    mistake: Mistake | None = None
    better: Move | None = None
    plies: int | None = None  # from the winner's next turn, so 1 is a win at once; 0 if the move itself lost


@dataclass(frozen=True)
class TurningPoint:
    """The move to talk about. `hastened-loss` is no mistake: the game was lost, but `better` would have lasted."""

    ply: int
    player: Player
    kind: Mistake | Literal["hastened-loss"]
    before: Position
    better: Move
    better_position: Position
    plies: int  # as in MoveReview


@dataclass(frozen=True)
class Review:
    moves: tuple[MoveReview, ...]
    turning_point: TurningPoint | None


def review(moves: Iterable[tuple[Position, Player, Move]], rules: Rules | None = None) -> Review:
    """Takes each move with the position before it, so a record may have gaps.

    A move that can't be judged, as the rules forbid it or its position can't be searched, is no mistake.
    """
    rules = rules or Rules()
    prover = Prover(rules)
    reviews: list[MoveReview] = []
    faults: list[TurningPoint] = []
    winner = None
    for ply, (before, player, move) in enumerate(moves, 1):
        reviews.append(MoveReview(ply, player, move))
        try:
            choices = candidates(rules, before, player)
        except InputError:
            continue
        if not (played := next((choice for choice in choices if move in choice.paths), None)):
            continue
        outcome = rules.outcome(played.position, player)
        winner = outcome.winner if outcome else None
        if fault := _fault(prover, choices, played):
            kind, better, plies = fault
            faults.append(TurningPoint(ply, player, kind, before, better.move, better.position, plies))
            if kind != "hastened-loss":
                reviews[-1] = MoveReview(ply, player, move, kind, better.move, plies)
    return Review(tuple(reviews), max(faults, key=lambda fault: _importance(fault, winner), default=None))


def _fault(
    prover: Prover, choices: list[Candidate], played: Candidate
) -> tuple[Mistake | Literal["hastened-loss"], Answer, int] | None:
    prover.allow()
    best = deepen(prover, choices, 1 if played.has_unseen_tiles else _WIN_PLIES)
    if best.outcome == "win" and best.plies:
        if played.wins(prover, best.plies):
            return None
        if best.plies == 1:
            return "missed-win", best, 1
        prover.allow(nodes=_CLEARING_NODES)
        return None if deepen(prover, [played], _CLEARING_PLIES).outcome == "win" else ("missed-win", best, best.plies)
    if played.has_unseen_tiles:
        return None
    result = deepen(prover, [played], _WIN_PLIES + 1)
    if result.outcome != "loss" or not result.plies:
        return None
    prover.allow(nodes=_CLEARING_NODES)
    best = deepen(prover, choices, _CLEARING_PLIES - 1)
    if best.outcome == "win" and best.plies:
        return "missed-win", best, best.plies
    prover.allow()
    if next(choice for choice in choices if choice.move == best.move).loses(prover, result.plies):
        return None
    return ("hastened-loss" if best.outcome == "loss" else "allowed-win"), best, result.plies - 1


def _importance(fault: TurningPoint, winner: Player | None) -> tuple[bool, bool, bool, int]:
    """The loser's faults come first; of those, a missed win at once, then any other mistake, and then the latest."""
    at_once = (fault.kind, fault.plies) == ("missed-win", 1)
    return fault.player != winner, at_once, fault.kind != "hastened-loss", fault.ply
