"""Measuring the search: proofs against exactly solved positions, and matches between the opponent's levels."""

from __future__ import annotations

import csv
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby
from random import Random
from typing import Any, Literal

from referee.engine import Answer, Level, hint, opponent_move, review, turning_point
from referee.host.background import in_background
from referee.rules.position import EMPTY, Move, Player, Position
from referee.rules.rules import Rules

Contestant = Level | Literal["random"]
Game = list[tuple[Position, Player, Move]]

PAIRINGS: tuple[tuple[Contestant, Contestant], ...] = (("easy", "random"), ("medium", "easy"), ("hard", "medium"))
_LONGEST_GAME = 200  # plies; the rules have no draw by repetition


@dataclass(frozen=True)
class Solved:
    """A position's exact value under the default rules, and where its best moves lead."""

    position: Position
    player: Player
    outcome: str
    plies: int
    best: frozenset[Position]

    def is_proved_by(self, answer: Answer) -> bool:
        return (answer.outcome, answer.plies) == (self.outcome, self.plies) and answer.position in self.best


def solved_positions() -> list[Solved]:
    """Shortest results first."""
    lines = files("referee.benchmark").joinpath("solved.tsv").read_text(encoding="utf-8").splitlines()
    return [
        Solved(
            Position.parse(row["position"]),
            Player(row["to_move"]),
            row["outcome"],
            int(row["plies"]),
            frozenset(map(Position.parse, row["best_results"].split())),
        )
        for row in csv.DictReader(lines, delimiter="\t")
    ]


def proofs(seconds: float, deepest: int) -> Iterator[dict[str, Any]]:
    """One row for each length of result. A claim with the wrong outcome, length or move counts as wrong."""
    wanted = (solved for solved in solved_positions() if solved.plies <= deepest)
    for plies, group in groupby(wanted, key=lambda solved: solved.plies):
        times, proved, claimed = [], 0, 0
        for solved in group:
            start = time.process_time()
            answer = hint(solved.position, solved.player, seconds=seconds)
            times.append(time.process_time() - start)
            proved += solved.is_proved_by(answer)
            claimed += answer.outcome != "unknown"
        yield {"plies": plies, "positions": len(times), "proved": proved, "wrong": claimed - proved, **_cost(times)}


def play(a: Contestant, b: Contestant, seed: int) -> tuple[Game, Player | None]:
    """A game and its winner. A starts when the seed is even."""
    rules, chance = Rules(), Random(seed)
    position, player = EMPTY, Player.B if seed % 2 else Player.A
    game: Game = []
    while len(game) < _LONGEST_GAME:
        level = a if player is Player.A else b
        if level == "random":
            move, after = chance.choice(list(rules.moves(position, player)))
        else:
            answer = opponent_move(position, player, level, rules, seed=chance.getrandbits(32))
            move, after = answer.move, answer.position
        game.append((position, player, move))
        if outcome := rules.outcome(after, player):
            return game, outcome.winner
        position, player = after, player.opponent
    return game, None


def matches(games: int) -> Iterator[dict[str, Any]]:
    """One row for each level against the next below it."""
    for level, against in PAIRINGS:
        wins = Counter(play(level, against, seed)[1] for seed in range(games))
        yield {
            "level": level,
            "against": against,
            "won": wins[Player.A],
            "lost": wins[Player.B],
            "unfinished": wins[None],
        }


def reviews(games: int) -> Iterator[dict[str, Any]]:
    """Games of medium against easy, which are full of mistakes: a row for whole reviews, and one for turning points."""
    times, point_times, moves, turning_points = [], [], 0, 0
    for seed in range(games):
        game, _ = play("medium", "easy", seed)
        start = time.process_time()
        turning_points += turning_point(game) is not None
        point_times.append((found := time.process_time()) - start)
        review(game)
        times.append(time.process_time() - found)
        moves += len(game)
    yield {"reviews": games, "moves": moves, **_cost(times)}
    yield {"turning_points": turning_points, **_cost(point_times)}


def background(seconds: float) -> Iterator[dict[str, Any]]:
    """One row for what a search that takes all its time costs the process that asked for it."""
    start = time.process_time()
    future = in_background(hint, EMPTY, Player.A, seconds=seconds)
    future.result()
    yield {"search_s": seconds, "callers_cpu_s": round(time.process_time() - start, 4)}


def _cost(times: list[float]) -> dict[str, float]:
    return {"cpu_s_median": round(statistics.median(times), 3), "cpu_s_max": round(max(times), 3)}
