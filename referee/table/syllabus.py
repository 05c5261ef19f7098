"""Which rules matter at a point of a game, and which move would teach most. Squares are in the players' notation."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import chain
from random import Random

from referee.engine import Choice
from referee.rules.position import NEIGHBOURS, SQUARES, TALLEST, Move, Player, Position, Square
from referee.rules.rules import Rules, results
from referee.rules.turn import Turn
from referee.views.endings import is_line_for_each
from referee.views.lessons import Topic

# In the order in which the coach has them tried.
_PRACTICE = (Topic.STACKING, Topic.SINGLE_TILE, Topic.WALK, Topic.LANDING)
_DEFENDED_MOVES = 10  # if every threat were met, a first game would last 30 moves or more
_FILES = tuple(SQUARES[file::3] for file in range(3))
_FALSE_LINES = (
    *(SQUARES[first : first + 3] for first in (0, 3, 6)),
    (Square.a1, Square.b2, Square.c3),
    (Square.a3, Square.b2, Square.c1),
)


def topics_of_move(before: Position, move: Move) -> set[Topic]:
    """The rules that allow a move."""
    origin, *path = move.path
    if not path:
        return {Topic.STACKING} if before[origin] else set()
    applies = {
        Topic.SINGLE_TILE: len(path) == 1,
        Topic.WALK: len(path) > 1,
        Topic.LANDING: any(before[square] for square in path if square is not origin),
        Topic.BACKTRACK: len(set(move.path)) < len(move.path),
    }
    return {topic for topic, is_used in applies.items() if is_used}


def topics_of_position(position: Position, player: Player, rules: Rules) -> set[Topic]:
    """The rules that bar a move from here, or that a player should know before choosing one."""
    afters = results(rules, position, player)
    outcomes = [outcome for after in afters if (outcome := rules.outcome(after, player))]
    is_two_lines = any(is_line_for_each(after, rules) for after in afters)
    applies = {
        Topic.BACKTRACK: len(results(replace(rules, backtrack="yes"), position, player)) > len(afters),
        Topic.HEIGHT: _is_too_tall_anywhere(position, player, rules),
        Topic.DIRECTION: any(_tops(position, line, each) == len(line) for line in _FALSE_LINES for each in Player),
        Topic.OWNER: is_two_lines or any(outcome.winner is player.opponent for outcome in outcomes),
        Topic.BOTH_LINES: is_two_lines,
        Topic.NO_MOVE: not all(map(position.in_hand, Player)),
    }
    return {topic for topic, matters in applies.items() if matters}


def suggest(turns: Sequence[Turn], player: Player, rules: Rules, tried: Set[Topic], seed: str) -> Choice | None:
    """A win, or else a move that practises the next thing to learn, or else the simplest that builds a line."""
    before = turns[-1].position
    earlier = {turn.position for turn in turns}
    wanted = [topic for topic in _PRACTICE if topic not in tried]
    chance = Random(seed)

    def merit(option: tuple[Position, Move]) -> tuple[float, ...]:
        after, move = option
        new = topics_of_move(before, move) - tried
        return (
            _is_won(after, player, rules),
            after not in earlier,
            -min((wanted.index(topic) for topic in new if topic in wanted), default=len(wanted)),
            -len(new),
            max(_tops(after, file, player) for file in _FILES),
            -len(move.path),
            chance.random(),
        )

    ranked = sorted(results(rules, before, player).items(), key=merit, reverse=True)
    is_defending = len(turns) <= _DEFENDED_MOVES
    safe = (option for option in ranked if is_defending and is_safe(option[0], player, rules))
    not_losing = (
        option for option in ranked if _is_won(option[0], player, rules) or not rules.outcome(option[0], player)
    )
    best = next(chain(safe, not_losing, ranked), None)
    return Choice(best[1], best[0]) if best else None


def _is_won(after: Position, mover: Player, rules: Rules) -> bool:
    outcome = rules.outcome(after, mover)
    return outcome is not None and outcome.winner is mover


def is_safe(after: Position, mover: Player, rules: Rules) -> bool:
    """Whether a move wins, or leaves the other player no win at once."""
    if outcome := rules.outcome(after, mover):
        return outcome.winner is mover
    return not any(_is_won(reply, mover.opponent, rules) for _, reply in rules.moves(after, mover.opponent))


def _tops(position: Position, squares: Sequence[Square], player: Player) -> int:
    return sum(position[square].endswith(player) for square in squares)


def _is_too_tall_anywhere(position: Position, player: Player, rules: Rules) -> bool:
    """Whether a stack is full, or some step of a walk is barred by the limit."""

    def is_barred(heights: list[int], here: Square, carried: int) -> bool:
        load = carried if rules.height == "carried" else 1
        return carried > 0 and any(
            heights[step] + load > TALLEST
            or is_barred(
                [height + (square is step) for square, height in zip(SQUARES, heights, strict=True)], step, carried - 1
            )
            for step in NEIGHBOURS[here]
        )

    heights = [len(stack) for stack in position.stacks]
    walks = (
        is_barred([0 if square is origin else heights[square] for square in SQUARES], origin, heights[origin])
        for origin in SQUARES
        if position[origin].endswith(player)
    )
    return max(heights) >= TALLEST or any(walks)
