"""The search's benchmark: proofs against exactly solved positions, and matches between the opponent's levels."""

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
from typing import Any, Literal, NamedTuple

from referee.api import hints
from referee.engine import DEFAULT_BUDGET, Budget, Choice, Level, hint, opponent_move, review, turning_point
from referee.engine.mistakes import PlayedMove
from referee.host.background import in_background
from referee.rules.position import EMPTY, Player, Position
from referee.rules.rules import Rules

Contestant = Level | Literal["random"]
Row = dict[str, Any]  # one line of figures

_MATCHES: tuple[tuple[Contestant, Contestant], ...] = (("easy", "random"), ("medium", "easy"), ("hard", "medium"))
_LONGEST_GAME = 200  # plies; the rules have no draw by repetition


@dataclass(frozen=True)
class SolvedPosition:
    """A position's exact value under the default rules, and where its best moves lead."""

    position: Position
    player: Player
    outcome: str
    plies: int
    best: frozenset[Position]

    def is_proved_by(self, choice: Choice) -> bool:
        return (choice.outcome, choice.plies) == (self.outcome, self.plies) and choice.position in self.best


class TrialGame(NamedTuple):
    """A game between two contestants."""

    moves: list[PlayedMove]
    winner: Player | None


def solved_positions() -> list[SolvedPosition]:
    """The positions in solved.tsv, shortest results first."""
    lines = files("referee.benchmark").joinpath("solved.tsv").read_text(encoding="utf-8").splitlines()
    return [
        SolvedPosition(
            Position.parse(row["position"]),
            Player(row["to_move"]),
            row["outcome"],
            int(row["plies"]),
            frozenset(map(Position.parse, row["best_results"].split())),
        )
        for row in csv.DictReader(lines, delimiter="\t")
    ]


def proofs(seconds: float, deepest: int) -> Iterator[Row]:
    """One row for each length of result. A claim with the wrong outcome, length or move counts as wrong."""
    wanted = (solved for solved in solved_positions() if solved.plies <= deepest)
    for plies, group in groupby(wanted, key=lambda solved: solved.plies):
        times = []
        proved = 0
        wrong = 0
        for solved in group:
            start = time.process_time()
            choice = hint(solved.position, solved.player, is_late=hints.deadline(seconds))
            times.append(time.process_time() - start)
            if solved.is_proved_by(choice):
                proved += 1
            elif choice.outcome != "unknown":
                wrong += 1
        yield {"plies": plies, "positions": len(times), "proved": proved, "wrong": wrong, **_cost(times)}


def play(a: Contestant, b: Contestant, seed: int, budget: Budget = DEFAULT_BUDGET) -> TrialGame:
    """A game played out. A starts when the seed is even."""
    rules = Rules()
    chance = Random(seed)
    position = EMPTY
    player = Player.B if seed % 2 else Player.A
    moves: list[PlayedMove] = []
    while len(moves) < _LONGEST_GAME:
        level = a if player is Player.A else b
        if level == "random":
            choice = Choice(*chance.choice(list(rules.moves(position, player))))
        else:
            choice = opponent_move(position, player, level, rules, seed=chance.getrandbits(32), budget=budget)
        moves.append((position, player, choice.move))
        if outcome := rules.outcome(choice.position, player):
            return TrialGame(moves, outcome.winner)
        position = choice.position
        player = player.opponent
    return TrialGame(moves, None)


def matches(games: int, budget: Budget = DEFAULT_BUDGET) -> Iterator[Row]:
    """One row for each level against the next below it."""
    for level, against in _MATCHES:
        wins = Counter(play(level, against, seed, budget).winner for seed in range(games))
        yield {
            "level": level,
            "against": against,
            "won": wins[Player.A],
            "lost": wins[Player.B],
            "unfinished": wins[None],
        }


def reviews(games: int) -> Iterator[Row]:
    """A row for whole reviews and one for turning points, on games of medium against easy: they have many mistakes."""
    review_times = []
    point_times = []
    move_count = 0
    point_count = 0
    for seed in range(games):
        moves = play("medium", "easy", seed).moves
        move_count += len(moves)
        start = time.process_time()
        if turning_point(moves):
            point_count += 1
        point_times.append(time.process_time() - start)
        start = time.process_time()
        review(moves)
        review_times.append(time.process_time() - start)
    yield {"reviews": games, "moves": move_count, **_cost(review_times)}
    yield {"turning_points": point_count, **_cost(point_times)}


def background(seconds: float) -> Iterator[Row]:
    """One row for what a search that takes all its time costs the process that asked for it."""
    start = time.process_time()
    in_background(hints.hint, EMPTY, Player.A, seconds=seconds).result()
    yield {"search_s": seconds, "callers_cpu_s": round(time.process_time() - start, 4)}


def _cost(times: list[float]) -> dict[str, float]:
    return {"cpu_s_median": round(statistics.median(times), 3), "cpu_s_max": round(max(times), 3)}
