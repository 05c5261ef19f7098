"""A game's mistakes and its turning point."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from referee.common.errors import InputError
from referee.engine.budget import DEFAULT_BUDGET, Budget
from referee.engine.candidates import Candidate, candidates
from referee.engine.prover import Prover
from referee.engine.search import Choice, deepen
from referee.rules.position import Move, Player, Position
from referee.rules.rules import Rules

Mistake = Literal["missed-win", "allowed-win"]
PlayedMove = tuple[Position, Player, Move]  # with the position before it, so that a record may have gaps

_CLEARING_PLIES = 11  # before it blames a move, the search looks this far for what would clear it


@dataclass(frozen=True)
class MoveReview:
    """A move and its mistake, if any. With one come `better`, and `plies`: the length of the win missed or allowed."""

    ply: int  # from 1
    player: Player
    move: Move
    mistake: Mistake | None = None
    better: Move | None = None
    plies: int | None = None  # from the winner's next turn, so 1 is a win at once; 0 if the move itself lost


@dataclass(frozen=True)
class TurningPoint:
    """A move worth talking about. `hastened-loss` is no mistake: the game was lost, but `better` would have lasted."""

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


def review(moves: Iterable[PlayedMove], rules: Rules | None = None, *, budget: Budget = DEFAULT_BUDGET) -> Review:
    """Each move's mistake, and the turning point.

    A move that can't be judged, as the rules forbid it or its position can't be searched, is no mistake.
    """
    return Analysis(moves, rules or Rules(), budget).review()


def turning_point(
    moves: Iterable[PlayedMove], rules: Rules | None = None, *, budget: Budget = DEFAULT_BUDGET
) -> TurningPoint | None:
    """The turning point that `review` would give, for a small part of its cost."""
    return Analysis(moves, rules or Rules(), budget).turning_point()


@dataclass(frozen=True)
class _Decision:
    """A move among its alternatives."""

    ply: int
    player: Player
    before: Position
    options: list[Candidate]
    played: Candidate

    def blamed(self, kind: Mistake | Literal["hastened-loss"], better: Choice, plies: int) -> TurningPoint:
        return TurningPoint(self.ply, self.player, kind, self.before, better.move, plies)


class Analysis:
    """One game under review. Each move is searched only when it is asked about, and only once."""

    def __init__(self, moves: Iterable[PlayedMove], rules: Rules, budget: Budget) -> None:
        self.blame: dict[int, TurningPoint | None] = {}  # by ply, for the moves searched so far
        self._moves = list(moves)
        self._rules = rules
        self._budget = budget
        self._decisions = list(_decisions(self._moves, rules))
        self._prover = Prover(rules, budget.table_entries)

    def review(self) -> Review:
        point = self.turning_point()  # first, so that it is searched just as by itself
        for decision in reversed(self._decisions):
            self._blame_for(decision)
        moves = (self._move_review(ply, player, move) for ply, (_, player, move) in enumerate(self._moves, 1))
        return Review(tuple(moves), point)

    def turning_point(self) -> TurningPoint | None:
        """The loser's worst move, or else the winner's."""
        winner = self._winner()
        losers = [decision for decision in self._decisions if decision.player is not winner]
        winners = [decision for decision in self._decisions if decision.player is winner]
        return self._worst(losers) or self._worst(winners)

    def _winner(self) -> Player | None:
        if not self._decisions:
            return None
        last = self._decisions[-1]
        outcome = self._rules.outcome(last.played.position, last.player)
        return outcome.winner if outcome else None

    def _worst(self, decisions: list[_Decision]) -> TurningPoint | None:
        """A missed win at once, or else any other mistake, or else a hastened loss. Of equals, the latest."""
        hastened = None
        for decision in sorted(decisions, key=lambda each: (self._could_win_at_once(each), each.ply), reverse=True):
            point = self._blame_for(decision)
            if point and point.kind != "hastened-loss":
                return point
            hastened = hastened or point
        return hastened

    def _could_win_at_once(self, decision: _Decision) -> bool:
        return any(option.wins(self._prover, 1) for option in decision.options)

    def _move_review(self, ply: int, player: Player, move: Move) -> MoveReview:
        point = self.blame.get(ply)
        if point is None or point.kind == "hastened-loss":
            return MoveReview(ply, player, move)
        return MoveReview(ply, player, move, point.kind, point.better, point.plies)

    def _blame_for(self, decision: _Decision) -> TurningPoint | None:
        if decision.ply not in self.blame:
            self.blame[decision.ply] = self._search(decision)
        return self.blame[decision.ply]

    def _search(self, decision: _Decision) -> TurningPoint | None:
        """What was wrong with the move, if anything. With tiles unseen, only a win at once can be missed."""
        is_unsure = decision.played.has_unseen_tiles
        self._prover.allow()
        best = deepen(self._prover, decision.options, 1 if is_unsure else self._budget.review_plies)
        if best.outcome == "win" and best.plies:
            if self._keeps_win(decision.played, best.plies):
                return None
            return decision.blamed("missed-win", best, best.plies)
        if is_unsure:
            return None
        played = deepen(self._prover, [decision.played], self._budget.review_plies + 1)
        if played.outcome == "loss" and played.plies:
            return self._blame_for_loss(decision, played.plies)
        return None

    def _keeps_win(self, played: Candidate, plies: int) -> bool:
        """Whether the move will do where a win in that many plies was there. Only a win at once must be taken."""
        if played.wins(self._prover, plies):
            return True
        if plies == 1:
            return False
        self._prover.allow(nodes=self._budget.review_nodes)
        return deepen(self._prover, [played], _CLEARING_PLIES).outcome == "win"

    def _blame_for_loss(self, decision: _Decision, plies: int) -> TurningPoint | None:
        """What was wrong with a move that loses in that many plies. Nothing, if the best move loses as soon."""
        self._prover.allow(nodes=self._budget.review_nodes)
        best = deepen(self._prover, decision.options, _CLEARING_PLIES - 1)
        if best.outcome == "win" and best.plies:
            return decision.blamed("missed-win", best, best.plies)
        self._prover.allow()
        best_option = next(option for option in decision.options if option.move == best.move)
        if best_option.loses(self._prover, plies):
            return None
        return decision.blamed("hastened-loss" if best.outcome == "loss" else "allowed-win", best, plies - 1)


def _decisions(moves: Iterable[PlayedMove], rules: Rules) -> Iterator[_Decision]:
    """The moves that can be judged."""
    for ply, (before, player, move) in enumerate(moves, 1):
        try:
            options = candidates(rules, before, player)
        except InputError:
            continue
        played = next((option for option in options if move in option.paths), None)
        if played:
            yield _Decision(ply, player, before, options, played)
