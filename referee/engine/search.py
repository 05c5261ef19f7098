"""The choice of a move, by iterative deepening: the quickest win, or else the likeliest move that lasts longest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from referee.engine.budget import DEFAULT_BUDGET, Budget
from referee.engine.candidates import Candidate, candidates
from referee.engine.prover import BudgetSpentError, Prover
from referee.rules.position import Move, Player, Position
from referee.rules.rules import Rules

_DEEPEST = 99  # plies: far past what any budget reaches, unless every line of play soon ends or repeats


@dataclass(frozen=True)
class Choice:
    """A move and the position after it. `plies` counts to the end of the game with best play, this move included."""

    move: Move
    position: Position
    outcome: Literal["win", "loss", "unknown"] = "unknown"
    plies: int | None = None


def hint(
    position: Position,
    player: Player,
    rules: Rules | None = None,
    *,
    budget: Budget = DEFAULT_BUDGET,
    is_late: Callable[[], bool] | None = None,
) -> Choice:
    """The best move found within `budget.hint_nodes` or, if `is_late` is given, before that says to stop."""
    rules = rules or Rules()
    prover = Prover(rules, budget.table_entries)
    if is_late is None:
        prover.allow(nodes=budget.hint_nodes)
    else:
        prover.allow(is_late=is_late)
    return deepen(prover, candidates(rules, position, Player(player)))


def deepen(prover: Prover, options: Sequence[Candidate], deepest: int = _DEEPEST) -> Choice:
    """The best option at a proof, at `deepest` plies or at the end of the prover's budget. Of equals, the first.

    Wins nearly always take an odd number of plies and losses an even one, so each iteration asks only one question.
    A proof is then tried one ply shorter, to make its length exact. The first two plies need no budget.
    """
    shortlist = _Shortlist(prover, options)
    with suppress(BudgetSpentError):
        for plies in range(1, deepest + 1):
            proved = shortlist.quickest_win(plies) if plies % 2 else shortlist.slowest_loss(plies)
            if proved:
                return proved
    return Choice(shortlist.best.move, shortlist.best.position)


class _Shortlist:
    """The options not yet proved to lose, and the one to play should the budget end now."""

    def __init__(self, prover: Prover, options: Sequence[Candidate]) -> None:
        self.best = options[0]
        self._prover = prover
        self._options = list(options)

    def quickest_win(self, plies: int) -> Choice | None:
        """A win in that many plies or one fewer, if there is one."""
        winner = self._first_winner(plies)
        if winner is None:
            return None
        self.best = winner
        quicker = self._first_winner(plies - 1) if plies > 1 else None
        return _proved(quicker, "win", plies - 1) if quicker else _proved(winner, "win", plies)

    def slowest_loss(self, plies: int) -> Choice | None:
        """The option that lasts longest, if all lose within that many plies. Those found to lose are dropped."""
        newly_lost = []  # those that lose now, but didn't at the last iteration
        while self._options:
            option = self._options[0]
            if not option.loses(self._prover, plies - 2):
                self.best = option
                if not option.loses(self._prover, plies):
                    return None
                newly_lost.append(option)
            del self._options[0]
        for option in newly_lost:
            if not option.loses(self._prover, plies - 1):
                return _proved(option, "loss", plies)
        return _proved(self.best, "loss", plies - 1)

    def _first_winner(self, plies: int) -> Candidate | None:
        return next((option for option in self._options if option.wins(self._prover, plies)), None)


def _proved(candidate: Candidate, outcome: Literal["win", "loss"], plies: int) -> Choice:
    # With tiles unseen, only a win at once is sure: a loss may hold for just some of their colourings.
    if candidate.has_unseen_tiles and (outcome, plies) != ("win", 1):
        return Choice(candidate.move, candidate.position)
    return Choice(candidate.move, candidate.position, outcome, plies)
