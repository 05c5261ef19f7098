"""Finding a game's mistakes and its turning point. No clock is used, so a game's review is always the same."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal

from referee.common.errors import InputError
from referee.engine.candidates import Candidate, candidates
from referee.engine.prover import Prover
from referee.engine.search import Answer, deepen
from referee.rules.position import Move, Player, Position
from referee.rules.rules import Rules

Mistake = Literal["missed-win", "allowed-win"]
Played = tuple[Position, Player, Move]  # a move, with the position before it, so that a record may have gaps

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
    plies: int  # as in MoveReview


@dataclass(frozen=True)
class Review:
    moves: tuple[MoveReview, ...]
    turning_point: TurningPoint | None


@dataclass(frozen=True, eq=False)
class _Choice:
    """A move among its alternatives."""

    ply: int
    player: Player
    before: Position
    options: list[Candidate]
    played: Candidate


def review(moves: Iterable[Played], rules: Rules | None = None) -> Review:
    """A move that can't be judged, as the rules forbid it or its position can't be searched, is no mistake."""
    moves, rules = list(moves), rules or Rules()
    choices, prover = list(_choices(moves, rules)), Prover(rules)
    fault = cache(partial(_fault_of, prover))
    point = _turning_point(prover, rules, choices, fault)  # first, so that it is searched just as by itself
    reviews = [MoveReview(ply, player, move) for ply, (_, player, move) in enumerate(moves, 1)]
    for found in filter(None, map(fault, reversed(choices))):
        if found.kind != "hastened-loss":
            reviews[found.ply - 1] = replace(
                reviews[found.ply - 1], mistake=found.kind, better=found.better, plies=found.plies
            )
    return Review(tuple(reviews), point)


def turning_point(moves: Iterable[Played], rules: Rules | None = None) -> TurningPoint | None:
    """That of the whole review, for a small part of its cost."""
    prover = Prover(rules := rules or Rules())
    return _turning_point(prover, rules, list(_choices(moves, rules)), partial(_fault_of, prover))


def _choices(moves: Iterable[Played], rules: Rules) -> Iterator[_Choice]:
    for ply, (before, player, move) in enumerate(moves, 1):
        try:
            options = candidates(rules, before, player)
        except InputError:
            continue
        if played := next((option for option in options if move in option.paths), None):
            yield _Choice(ply, player, before, options, played)


def _turning_point(
    prover: Prover, rules: Rules, choices: list[_Choice], fault: Callable[[_Choice], TurningPoint | None]
) -> TurningPoint | None:
    """The loser's faults come first; of those, a missed win at once, then any other mistake, and then the latest."""
    outcome = rules.outcome(choices[-1].played.position, choices[-1].player) if choices else None
    winner = outcome.winner if outcome else None
    for by_winner in (False, True):
        own = [choice for choice in reversed(choices) if (choice.player is winner) == by_winner]
        own.sort(key=lambda choice: not any(option.wins(prover, 1) for option in choice.options))
        hastened = None
        for found in filter(None, map(fault, own)):
            if found.kind != "hastened-loss":
                return found
            hastened = hastened or found
        if hastened:
            return hastened
    return None


def _fault_of(prover: Prover, choice: _Choice) -> TurningPoint | None:
    if not (found := _fault(prover, choice.options, choice.played)):
        return None
    kind, better, plies = found
    return TurningPoint(choice.ply, choice.player, kind, choice.before, better.move, plies)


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
