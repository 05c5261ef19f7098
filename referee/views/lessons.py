"""Each rule of the game in words and in a picture, under the house rules in force. The coach says the same words."""

from __future__ import annotations

from dataclasses import replace
from enum import StrEnum, auto
from functools import cache

from msgspec import Struct

from referee.rules.position import Move, Player, Position, Square, Squares
from referee.rules.rules import Rules
from referee.rules.steps import steps_of
from referee.views.words import Instruction, Words


class Topic(StrEnum):
    """In the order in which they are best told."""

    TURN = auto()
    LINE = auto()
    SQUARES = auto()
    STACKING = auto()
    WALK = auto()
    SINGLE_TILE = auto()
    LANDING = auto()
    BACKTRACK = auto()
    HEIGHT = auto()
    DIRECTION = auto()
    OWNER = auto()
    BOTH_LINES = auto()
    NO_MOVE = auto()


class Lesson(Struct, frozen=True):
    topic: Topic
    title: str
    text: str
    stacks: Position  # of its picture
    steps: tuple[Instruction, ...]  # of a move from there
    lines: tuple[Squares, ...]  # that stand once any move has been made
    barred: Squares  # that are no line, or can't be walked on


class _Example(Struct, frozen=True):
    """A picture. A is to move."""

    title: str
    stacks: str
    move: str = ""
    barred: str = ""


_TEXTS = {
    Topic.TURN: "Sit facing each other, with five tiles each. Take turns to place one tile, or to walk one stack.",
    Topic.SQUARES: (
        "I name the squares from your own seat. The row by you is near left, near middle and near right. "
        "Then come middle left, the centre and middle right, and then far left, far middle and far right."
    ),
    Topic.STACKING: "You may place a tile on any stack of fewer than five. A stack belongs to the colour on top.",
    Topic.WALK: (
        "You may walk a whole stack that has your colour on top. "
        "It takes one step for each tile, never diagonally, and leaves its bottom tile at every step."
    ),
    Topic.SINGLE_TILE: "A single tile may walk. It takes one step, never diagonally.",
    Topic.LANDING: "A walk may land on other stacks, of either colour. Its tiles go on top.",
    Topic.DIRECTION: "Diagonal and sideways lines don't count. A line must join your side to your opponent's.",
    Topic.OWNER: "A line wins for its owner, whoever made it. Mind that your walk doesn't make your opponent's.",
    Topic.NO_MOVE: "Nobody may pass. With no tile left to place you must walk, and a player with no move loses.",
}
_TALLEST = "A walk may not make a stack of more than five, and nor may a placed tile."
_HOUSE_TEXTS = {
    Topic.LINE: {
        "straight": "You win with your colour on top of three squares in a straight line from you to your opponent.",
        "bent": "You win with your colour on top of a line of squares from you to your opponent. The line may bend.",
    },
    Topic.BACKTRACK: {
        "yes": "A walk may turn, and may go back on itself.",
        "no-reverse": "A walk may turn, but by your house rules it may not step straight back.",
        "no-revisit": "A walk may turn, but by your house rules it may not return to any square, even its first.",
    },
    Topic.HEIGHT: {
        "resting": _TALLEST,
        "carried": f"{_TALLEST} By your house rules, the tiles that you carry over a stack count too.",
    },
    Topic.BOTH_LINES: {
        "mover": "If one move makes a line for each player, the player who moved wins.",
        "opponent": "If one move makes a line for each player, the player who moved loses.",
        "draw": "If one move makes a line for each player, the game is a draw.",
    },
}
_EXAMPLES = {
    Topic.TURN: _Example("Take turns", ".,.,B/.,.,./A,.,.", "b2"),
    Topic.LINE: _Example("Make a line", "B,A,./.,BA,B/.,A,."),
    Topic.SQUARES: _Example("The squares' names", ".,.,./.,.,./.,.,."),
    Topic.STACKING: _Example("Place on a stack", ".,.,B/.,AB,./A,.,.", "b2"),
    Topic.WALK: _Example("Walk a stack", ".,.,B/.,.,./ABA,.,.", "a1-a2-b2-c2"),
    Topic.SINGLE_TILE: _Example("Walk a single tile", ".,B,./.,.,./A,.,.", "a1-b1"),
    Topic.LANDING: _Example("Land on stacks", ".,.,./BA,B,AB/.,.,.", "a2-b2-c2"),
    Topic.BACKTRACK: _Example("Turn and go back", ".,.,B/.,.,./BA,.,.", "a1-b1-a1"),
    Topic.HEIGHT: _Example("Five at most", ".,.,./A,BABAB,./.,.,.", barred="b2"),
    Topic.DIRECTION: _Example("Lines that don't count", ".,.,A/.,A,./A,A,A", barred="a1 b1 c1 b2 c3"),
    Topic.OWNER: _Example("Whose line it is", ".,B,./A,B,./BA,.,.", "a1-b1-c1"),
    Topic.BOTH_LINES: _Example("A line for each", ".,B,A/.,B,A/BA,.,.", "a1-b1-c1"),
    Topic.NO_MOVE: _Example("No move", ".,AAB,./.,AB,./AB,.,AB"),
}
_HOUSE_EXAMPLES = {
    (Topic.LINE, "bent"): _Example("Make a line", "B,.,A/B,A,BA/.,A,."),
    (Topic.BACKTRACK, "no-reverse"): _Example("Never straight back", ".,.,B/.,.,./BA,.,.", "a1-b1-b2", "a1"),
    (Topic.BACKTRACK, "no-revisit"): _Example("Never back", ".,.,B/.,.,./BA,.,.", "a1-b1-b2", "a1"),
}


def text(topic: Topic, rules: Rules) -> str:
    return _TEXTS.get(topic) or _HOUSE_TEXTS[topic][_house_rule(topic, rules)]


@cache
def rulebook(rules: Rules) -> tuple[Lesson, ...]:
    return tuple(_lesson(topic, rules) for topic in Topic)


def _house_rule(topic: Topic, rules: Rules) -> str:
    """The choice that bears on a topic, if any: such a topic has the house rule's name."""
    return str(vars(rules).get(topic.value, ""))


def _lesson(topic: Topic, rules: Rules) -> Lesson:
    example = _HOUSE_EXAMPLES.get((topic, _house_rule(topic, rules)), _EXAMPLES[topic])
    before = after = Position.parse(example.stacks)
    steps: tuple[Instruction, ...] = ()
    if example.move:
        move = Move.parse(example.move)
        after = dict(rules.moves(before, Player.A))[move]
        steps = Words().instructions(steps_of(before, Player.A, move), Player.A)
    outcome = replace(rules, both_lines="draw").outcome(after, Player.A)
    owned = ([each for each in outcome.squares if after[each][-1] == player] if outcome else [] for player in Player)
    lines = tuple(Squares(line) for line in owned if line)
    barred = Squares(Square[name] for name in example.barred.split())
    return Lesson(topic, example.title, text(topic, rules), before, steps, lines, barred)
