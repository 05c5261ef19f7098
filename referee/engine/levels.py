"""The referee as a player, at three strengths. Budgets are in nodes, so a slow machine plays as well as a fast one."""

from __future__ import annotations

from random import Random
from typing import Literal, get_args

from referee.common.errors import InputError
from referee.engine.candidates import candidates
from referee.engine.prover import Prover
from referee.engine.search import Answer, deepen
from referee.rules.position import Player, Position
from referee.rules.rules import Rules

Level = Literal["easy", "medium", "hard"]
LEVELS: tuple[Level, ...] = get_args(Level)

_EASY_NOTICES = 0.5  # the share of moves on which easy looks out for the other player's win
_MEDIUM_PLIES = 4
_HARD_NODES = 300_000  # a second or two, and enough for results of 9 plies


def opponent_move(
    position: Position, player: Player, level: Level, rules: Rules | None = None, *, seed: int | None = None
) -> Answer:
    """The same seed gives the same move. Give each move its own, or a repeated position repeats for ever."""
    if level not in LEVELS:
        raise InputError(f"The opponent can be {', '.join(LEVELS)}, but not {level!r}.")
    rules, chance = rules or Rules(), Random(seed)
    prover, choices = Prover(rules), candidates(rules, position, Player(player))
    chance.shuffle(choices)
    if level == "easy":
        choices.sort(key=lambda choice: choice.loses(prover, 1))  # even a beginner won't finish the other's line
        return deepen(prover, choices, 2 if chance.random() < _EASY_NOTICES else 1)
    if level == "medium":
        return deepen(prover, choices, _MEDIUM_PLIES)
    prover.allow(nodes=_HARD_NODES)
    return deepen(prover, sorted(choices, key=lambda choice: -choice.promise))
