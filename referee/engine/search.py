"""Choosing a move by iterative deepening: the quickest win, or else the likeliest move that lasts longest."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from referee.common.errors import InputError
from referee.engine.candidates import Candidate, candidates
from referee.engine.prover import BudgetSpentError, Prover
from referee.rules.position import Move, Player, Position
from referee.rules.rules import Rules

HINT_SECONDS = 2.0
DEEPEST = 99  # plies: far past what any budget reaches, unless every line of play soon ends or repeats


@dataclass(frozen=True)
class Answer:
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
    seconds: float | None = HINT_SECONDS,
    nodes: int | None = None,
) -> Answer:
    """The best move found within both budgets. With `seconds=None` and `nodes`, it is the same on any machine."""
    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError(f"The time for a search must be a number of seconds above 0, not {seconds:g}.")
    rules = rules or Rules()
    prover = Prover(rules)
    prover.allow(nodes=math.inf if nodes is None else nodes, seconds=seconds or math.inf)
    return deepen(prover, candidates(rules, position, Player(player)))


def deepen(prover: Prover, choices: Sequence[Candidate], deepest: int = DEEPEST) -> Answer:
    """Searches until a proof, `deepest` plies or the end of the prover's budget. Of equal moves, the first is chosen.

    Wins nearly always take an odd number of plies and losses an even one, so each iteration asks only one question.
    A proof is then tried one ply shorter, to make its length exact. The first two plies need no budget.
    """
    best, alive = choices[0], list(choices)
    try:
        for plies in range(1, deepest + 1):
            if plies & 1:
                if winner := next((each for each in alive if each.wins(prover, plies)), None):
                    best = winner
                    quicker = plies > 1 and next((each for each in alive if each.wins(prover, plies - 1)), None)
                    return _proved(quicker, "win", plies - 1) if quicker else _proved(best, "win", plies)
                continue
            lasted = []  # those that lose now, but didn't at the last iteration
            while alive:
                if not alive[0].loses(prover, plies - 2):
                    best = alive[0]
                    if not best.loses(prover, plies):
                        break
                    lasted.append(best)
                del alive[0]
            else:
                if slowest := next((each for each in lasted if not each.loses(prover, plies - 1)), None):
                    return _proved(slowest, "loss", plies)
                return _proved(best, "loss", plies - 1)
    except BudgetSpentError:
        pass
    return Answer(best.move, best.position)


def _proved(candidate: Candidate, outcome: Literal["win", "loss"], plies: int) -> Answer:
    # With tiles unseen, only a win at once is sure: a loss may hold for just some of their colourings.
    if candidate.has_unseen_tiles and (outcome, plies) != ("win", 1):
        return Answer(candidate.move, candidate.position)
    return Answer(candidate.move, candidate.position, outcome, plies)
