"""The referee as a player, at three strengths."""

from __future__ import annotations

from random import Random
from typing import Literal, get_args

from referee.common.errors import InputError
from referee.engine.budget import DEFAULT_BUDGET, Budget
from referee.engine.candidates import candidates, likeliest_first
from referee.engine.prover import Prover
from referee.engine.search import Choice, deepen
from referee.rules.position import Player, Position
from referee.rules.rules import Rules

Level = Literal["easy", "medium", "hard"]
LEVELS: tuple[Level, ...] = get_args(Level)

_EASY_NOTICES = 0.5  # the share of moves on which easy looks out for the other player's win
_MEDIUM_PLIES = 4


def opponent_move(
    position: Position,
    player: Player,
    level: Level,
    rules: Rules | None = None,
    *,
    seed: int | None = None,
    budget: Budget = DEFAULT_BUDGET,
) -> Choice:
    """The move that this level plays.

    The same seed gives the same move. Give each move its own, or a repeated position repeats for ever.
    """
    if level not in LEVELS:
        raise InputError(f"The opponent can be {', '.join(LEVELS)}, but not {level!r}.")
    rules = rules or Rules()
    prover = Prover(rules, budget.table_entries)
    options = candidates(rules, position, Player(player))
    chance = Random(seed)
    chance.shuffle(options)
    if level == "easy":
        options.sort(key=lambda option: option.loses(prover, 1))  # even a beginner won't finish the other's line
        return deepen(prover, options, 2 if chance.random() < _EASY_NOTICES else 1)
    if level == "medium":
        return deepen(prover, options, _MEDIUM_PLIES)
    prover.allow(nodes=budget.hard_nodes)
    return deepen(prover, likeliest_first(options))
