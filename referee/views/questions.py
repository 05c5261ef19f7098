"""Asking which of two or three positions is on the mat. Squares are in the players' notation."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from referee.game.calls import Unclear
from referee.rules.position import SQUARES, UNKNOWN, UNSEEN, Player, Position, Square
from referee.views.words import Words, listed, number

PLAY_ON = "Answer, or just play on."


def question(call: Unclear, words: Words, viewer: Player | None) -> str:
    """The question, and its numbered choices."""
    squares = _telling_squares(call.choices)
    if not _can_be_named(squares, call, words):
        numbers = [str(n) for n in range(1, len(call.choices) + 1)]
        return f"Which diagram on screen shows the mat: {', '.join(numbers[:-1])} or {numbers[-1]}?"
    lead = f"What is on {words.places(squares, viewer)}?" if len(squares) == 1 else "Which is on the mat?"
    answers = (f"{n}: {answer}." for n, answer in enumerate(_answers(call.choices, squares, words, viewer), 1))
    return " ".join([lead, *answers])


def _answers(choices: Sequence[Position], squares: Sequence[Square], words: Words, viewer: Player | None) -> list[str]:
    def described(choice: Position, square: Square) -> str:
        stack = _stack(choice[square], words, in_full=_differ_only_inside(choices, square))
        return stack if len(squares) == 1 else f"{words.place(square, viewer)} has {stack}"

    return [listed([described(choice, square) for square in squares]) for choice in choices]


def _telling_squares(choices: Sequence[Position]) -> tuple[Square, ...]:
    """The fewest squares that tell the choices apart, and by heights and tops if they can."""
    differing = [square for square in SQUARES if len({choice[square] for choice in choices}) > 1]
    differing.sort(key=lambda square: _differ_only_inside(choices, square))
    for count in range(1, len(choices)):
        for squares in combinations(differing, count):
            if len({tuple(choice[square] for square in squares) for choice in choices}) == len(choices):
                return squares
    return tuple(differing)


def _can_be_named(squares: tuple[Square, ...], call: Unclear, words: Words) -> bool:
    """Whether the squares have places. With the seats in doubt, only the centre has, or one marked on screen."""
    return (
        words.first_rank is not None
        or squares == (Square.b2,)
        or (len(squares) == 1 and squares == call.squares.members)
    )


def _differ_only_inside(choices: Sequence[Position], square: Square) -> bool:
    """Whether two of the different stacks here have the same height and top."""
    stacks = {choice[square] for choice in choices}
    return len({(len(stack), stack[-1:]) for stack in stacks}) < len(stacks)


def _stack(stack: str, words: Words, *, in_full: bool) -> str:
    colours = ["unknown" if tile in (UNKNOWN, UNSEEN) else words.colour(tile) for tile in reversed(stack)]
    if not stack:
        return "nothing"
    if len(stack) == 1:
        return f"one {colours[0]} tile"
    return " on ".join(colours) if in_full else f"{number(len(stack))} tiles with {colours[0]} on top"
