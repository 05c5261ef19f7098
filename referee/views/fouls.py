"""Each foul's headline, and the rule that it breaks."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from referee.rules.position import Player, Square
from referee.rules.rules import Rules
from referee.rules.slips import Reason
from referee.views import lessons
from referee.views.lessons import Topic
from referee.views.words import Words


class _Wording(NamedTuple):
    """A headline has at most ten words, and a name at most two."""

    blaming: str
    blameless: str
    rule: str


_FOULS = {
    Reason.OUT_OF_TURN: _Wording(
        "{who} moved out of turn.",
        "A tile of the wrong colour moved.",
        "The players take turns, and nobody may pass.",
    ),
    Reason.NOT_YOUR_STACK: _Wording(
        "{who} walked a stack with {other} on top.",
        "A stack with the wrong colour on top walked.",
        "You may walk a stack only on your turn, and only if your colour is on top.",
    ),
    Reason.DIAGONAL: _Wording(
        "{who} stepped diagonally.",
        "A step went diagonally.",
        "Each step goes forwards, backwards or sideways, never diagonally.",
    ),
    Reason.JUMP: _Wording(
        "{who} jumped over a square.",
        "A step jumped over a square.",
        "Each step goes to the next square along.",
    ),
    Reason.PARTIAL_WALK: _Wording(
        "{who} walked only part of a stack.",
        "Only part of a stack walked.",
        "A walk lifts the whole stack.",
    ),
    Reason.UNFINISHED_WALK: _Wording(
        "{who} didn't finish a walk.",
        "A walk wasn't finished.",
        "A stack takes one step for each of its tiles.",
    ),
    Reason.NOTHING_LEFT: _Wording(
        "{who} carried a stack without leaving tiles.",
        "A stack was carried without leaving tiles.",
        "A walk leaves its bottom tile at every step.",
    ),
    Reason.TWO_TILES: _Wording(
        "{who} placed two tiles at once.",
        "Two tiles were placed at once.",
        "A turn is one tile placed, or one walk.",
    ),
    Reason.UNDERNEATH: _Wording(
        "{who} put a tile underneath another.",
        "A tile went underneath another.",
        "A tile always goes on top of what is there.",
    ),
    Reason.WRONG_ORDER: _Wording(
        "{who} left tiles from the top, not the bottom.",
        "Tiles were left from the top, not the bottom.",
        "At each step, a walk leaves its bottom tile.",
    ),
    Reason.TOO_TALL: _Wording(
        "{who} made a stack taller than five.",
        "A stack was made taller than five.",
        "No stack may be taller than five.",
    ),
    Reason.NO_TILES_LEFT: _Wording(
        "{who} played a sixth tile.",
        "A sixth tile of one colour was played.",
        "Each player has five tiles. Once they are all on the mat, every turn is a walk.",
    ),
    Reason.TILE_REMOVED: _Wording(
        "{who} took a tile off the mat.",
        "A tile has left the mat.",
        "Tiles are never captured: they stay on the mat.",
    ),
    Reason.BACKTRACK: _Wording(
        "{who} walked back over the same path.",
        "A walk went back on itself.",
        "Your house rules don't let a walk go back on itself.",
    ),
    Reason.OTHER: _Wording(
        "{who} made a move that the rules don't allow.",
        "No legal move explains that.",
        "A turn is one tile placed, or one whole stack walked.",
    ),
}


def headline(reason: Reason, culprit: Player | None, words: Words) -> str:
    if not culprit:
        return _FOULS[reason].blameless
    return _FOULS[reason].blaming.format(who=words.subject(culprit, short=True), other=words.colour(culprit.opponent))


def lead(reason: Reason, culprit: Player | None, squares: Iterable[Square], viewer: Player | None, words: Words) -> str:
    """The headline and, for a foul with no name, where to look."""
    line = headline(reason, culprit, words)
    return f"{line} Look at {words.places(squares, viewer)}." if reason is Reason.OTHER else line


def rule(reason: Reason, rules: Rules | None = None) -> str:
    """The rule that was broken, with the house rule that bears on it if those are given."""
    if rules and reason is Reason.TOO_TALL and rules.height == "carried":
        return "No stack may be taller than five. By your house rules, a stack that is passing over counts too."
    if rules and reason is Reason.BACKTRACK:
        return lessons.text(Topic.BACKTRACK, rules)
    return _FOULS[reason].rule
