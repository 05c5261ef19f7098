"""What vision tells the judge. Costs are in nats: 0 fits the picture best, and 7 is a thousand times less likely."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import product

from referee.rules.position import SQUARES, TILES_EACH, UNKNOWN, UNSEEN, Player, Position, Square

MOST_RISE = 3  # tiles, up or down; it stands for any more

_CLEAR_BURIED = 0.6  # the odds at which a photo's buried tile counts as seen
_EXTRA_TILE = 4.0  # a sixth tile of one colour is rare
_EACH_STACK = 1.5  # so a square that can't be seen is taken for empty
_WHOLE_SET = 2.3  # once all ten tiles are on the mat they stay there, for most of a game
_WORTH_TRYING = 7.0
_CONTRADICTION = 6.0
_OUT_OF_THE_QUESTION = 12.0

Point = tuple[float, float]  # pixels
Colour = tuple[int, int, int]  # red, green and blue, from 0 to 255


class Obstacle(StrEnum):
    """Why the mat can't be read. These are the reasons of the `unclear` event."""

    NO_PICTURE = "no-picture"
    NO_MAT = "no-mat"
    CUT_OFF = "cut-off"
    DARK = "dark"
    BLURRED = "blurred"
    MOVING = "moving"
    COVERED = "covered"
    ALIKE = "alike"
    UNSURE = "unsure"


class Advice(StrEnum):
    """What is wrong with the view, where the players could put it right."""

    TOO_STEEP = "too-steep"  # the stacks' sides barely show
    TOO_LOW = "too-low"  # near stacks hide far ones
    TOO_FAR = "too-far"
    DIM = "dim"
    GLARE = "glare"
    COLOURS_ALIKE = "colours-alike"
    CAMERAS_DISAGREE = "cameras-disagree"  # the side view's seat is probably wrong


@dataclass(frozen=True)
class Comparison:
    """How a square differs from the last settled picture that showed it. Rises run from -MOST_RISE up."""

    untouched: float  # log odds
    rises: tuple[float, ...] = (0.0,) * (2 * MOST_RISE + 1)  # the cost of each

    def joined(self, other: Comparison) -> Comparison:
        """With a second camera's. One that saw a touch is believed, as the other may have had a poor view of it."""
        untouched = min(self.untouched, other.untouched)
        return Comparison(untouched, _summed(self.rises, other.rises))


@dataclass(frozen=True)
class Evidence:
    """What a picture says of one square."""

    heights: tuple[float, ...]  # the cost of each height; the last stands for all taller ones
    top: float  # log odds that the top tile is A's
    differs: tuple[tuple[float, ...], ...]  # by height: log odds that each buried tile, top down, is the other colour
    comparison: Comparison | None = None  # for a hidden square, it is of whatever hides it
    strange: bool = False  # what stands here has neither player's colour
    covered: bool = False  # something hides the square

    @property
    def hidden(self) -> bool:
        return self.covered or self.strange

    @property
    def height(self) -> int:
        """The likeliest."""
        return self.heights.index(min(self.heights))

    def cost(self, stack: str) -> float:
        """How badly a stack fits this picture alone."""
        return 0.0 if self.covered else self.height_cost(stack) + self.top_cost(stack) + sum(self.buried_costs(stack))

    def height_cost(self, stack: str) -> float:
        return self.heights[min(len(stack), len(self.heights) - 1)]

    def top_cost(self, stack: str) -> float:
        if not stack or stack[-1] == UNKNOWN:
            return 0.0
        return max(0.0, -self.top if stack[-1] == Player.A else self.top)

    def buried_costs(self, stack: str) -> list[float]:
        """One for each buried tile whose colour is given."""
        if not stack or stack[-1] == UNKNOWN:
            return []
        buried = zip(reversed(stack[:-1]), self.differs[min(len(stack), len(self.differs) - 1)], strict=False)
        return [max(0.0, odds if tile == stack[-1] else -odds) for tile, odds in buried if tile != UNKNOWN]

    def stack(self, height: int, top: Player, clear: float) -> str:
        """The likeliest stack of this height and top. A buried colour with odds under `clear` is unknown."""
        if not height:
            return ""
        odds = (*self.differs[height], *(0.0,) * height)[: height - 1]
        buried = (UNKNOWN if abs(odd) < clear else top.opponent if odd > 0 else top for odd in odds)
        return "".join(buried)[::-1] + top

    def options(self, *, guess: bool) -> list[tuple[float, str]]:
        """The likeliest stack for each height and top, with its cost, best first."""
        if self.covered:
            return [(0.0, UNSEEN)]
        heights = [
            height for height, cost in enumerate(self.heights) if cost < min(self.heights) + _OUT_OF_THE_QUESTION
        ]
        stacks = {self.stack(height, top, 0.0 if guess else _CLEAR_BURIED) for height, top in product(heights, Player)}
        return sorted((self.cost(stack), stack) for stack in stacks)

    def colourings(self) -> list[tuple[float, str]]:
        """The guessed options, and those that differ from one of them in a buried colour, best first."""
        found = self.options(guess=True)
        others = (
            stack[:n] + Player(stack[n]).opponent + stack[n + 1 :] for _, stack in found for n in range(len(stack) - 1)
        )
        return sorted([*found, *((self.cost(stack), stack) for stack in others)])

    def joined(self, other: Evidence) -> Evidence:
        """With a second camera's evidence."""
        if self.covered or other.covered:
            return other if self.covered else self
        differs = tuple(
            tuple(map(sum, zip(*pair, strict=True))) for pair in zip(self.differs, other.differs, strict=True)
        )
        one, two = self.comparison, other.comparison
        comparison = one.joined(two) if one and two else one or two
        heights = _summed(self.heights, other.heights)
        return Evidence(heights, self.top + other.top, differs, comparison, self.strange and other.strange)


@dataclass(frozen=True, eq=False)
class Sighting:
    """One settled look at the mat, with no hand on it."""

    squares: tuple[Evidence, ...]
    hand_near: bool = False  # it hides nothing, but may be in the middle of a move
    strays: tuple[Square, ...] = ()  # squares next to a tile that is off the X's
    advice: Advice | None = None
    alike: bool = False  # there are several tiles, and no second colour has been seen
    scene: int = 0  # sightings of one scene are compared with the same earlier pictures, so each replaces the last
    turn_costs: tuple[float, ...] = ()  # for a mat found afresh: the cost of renaming its squares by each quarter turn

    def reading(self, *, guess: bool = False) -> tuple[Position, float]:
        """The likeliest position, whatever the rules say, and the chance that its heights and tops are all right.

        With `guess`, every buried colour is given too, and counts towards the chance.
        """
        beam: list[tuple[float, float, tuple[str, ...]]] = [(0.0, 0.0, ())]  # with rarity, and without
        for evidence in self.squares:
            options = evidence.colourings()[:10] if guess else evidence.options(guess=False)[:5]
            options = [(cost, stack) for cost, stack in options if cost < options[0][0] + _WORTH_TRYING]
            grown = ((cost + more, (*stacks, stack)) for _, cost, stacks in beam for more, stack in options)
            beam = sorted((cost + _rarity(stacks), cost, stacks) for cost, stacks in grown)[:30]
            beam = [entry for entry in beam if entry[0] < beam[0][0] + _WORTH_TRYING]
        return Position(beam[0][2]), 1 / sum(math.exp(beam[0][0] - total) for total, _, _ in beam)

    def turned(self, quarters: int) -> Sighting:
        squares = tuple(self.squares[square.turned(-quarters)] for square in SQUARES)
        return replace(self, squares=squares, strays=tuple(square.turned(quarters) for square in self.strays))

    def joined(self, other: Sighting) -> Sighting | Blind:
        for one, two in zip(self.squares, other.squares, strict=True):
            if min(map(sum, zip(one.heights, two.heights, strict=True))) > _CONTRADICTION:
                return Blind(Obstacle.UNSURE, Advice.CAMERAS_DISAGREE)
        squares = tuple(map(Evidence.joined, self.squares, other.squares))
        hand_near = self.hand_near and other.hand_near
        return replace(
            self, squares=squares, hand_near=hand_near, advice=other.advice, alike=self.alike and other.alike
        )


@dataclass(frozen=True)
class Busy:
    """A hand is over the mat, moving or resting."""


@dataclass(frozen=True)
class Blind:
    """The mat can't be seen."""

    obstacle: Obstacle
    advice: Advice | None = None
    detail: str = ""  # a source's own account of why it has no picture


View = Sighting | Busy | Blind


@dataclass(frozen=True)
class Reach:
    """One visit of a hand to the mat."""

    number: int  # counted from 1, and never reset
    bearing: complex = 0j  # where the arm came from: 1 is past c2 and 1j past b3. Its size, up to 1, is its weight.
    squares: frozenset[Square] = frozenset(SQUARES)  # those that it came near enough to change
    seen: bool = True  # if not, it is known only by what it changed, and may have been several
    brief: bool = False  # too short for a move, so probably a hand passing by or leaving

    def turned(self, quarters: int) -> Reach:
        squares = frozenset(square.turned(quarters) for square in self.squares)
        return replace(self, bearing=self.bearing * (-1j) ** quarters, squares=squares)


def main_reaches(reaches: Iterable[Reach]) -> list[Reach]:
    """Without the brief ones, unless they all are."""
    every = list(reaches)
    return [reach for reach in every if not reach.brief] or every


@dataclass(frozen=True)
class Observation:
    """One frame. Squares are in the camera's frame: named from its nearest edge when it first found the mat."""

    t: float
    view: View  # the same object for as long as nothing new has been seen
    reaches: tuple[Reach, ...] = ()  # the latest few, oldest first; the last may be under way
    colours: tuple[Colour | None, Colour | None] = (None, None)  # A's and B's, as first seen
    camera_turns: int = 0  # the camera has since moved this many sides anticlockwise round the mat
    other_mat: bool = False  # the picture has one besides the one that is followed

    @property
    def reach_count(self) -> int:
        return self.reaches[-1].number if self.reaches else 0


@dataclass(frozen=True)
class Overlay:
    """Where things are in the main camera's picture, for drawing on it. Nines go by square."""

    size_wh: tuple[int, int]
    glimpsed: tuple[Point, ...] = ()  # X's, while the mat is not found; then all else is empty
    marks: tuple[Point, ...] = ()
    tops: tuple[Point, ...] = ()  # of the stacks asked about
    edges: tuple[Point, ...] = ()  # just off the mat, past b1, c2, b3 and a2
    spacing_px: float = 0.0
    squash: float = 1.0  # of a circle on the mat
    round_tiles: bool = True
    advice: tuple[Advice, ...] = ()


def _summed(one: tuple[float, ...], other: tuple[float, ...]) -> tuple[float, ...]:
    """Two cameras' costs together, with the least at 0."""
    costs = [a + b for a, b in zip(one, other, strict=True)]
    return tuple(cost - min(costs) for cost in costs)


def _rarity(stacks: tuple[str, ...]) -> float:
    """A set has ten tiles, so a square is more often empty than not."""
    tiles = "".join(stacks).replace(UNSEEN, "")
    extra = max(0, tiles.count("A") - TILES_EACH, tiles.count("B") - TILES_EACH, len(tiles) - 2 * TILES_EACH)
    is_all_seen = len(stacks) == len(SQUARES) and UNSEEN not in stacks
    is_whole_set = is_all_seen and len(tiles) == 2 * TILES_EACH and not extra
    return _EXTRA_TILE * extra + _EACH_STACK * sum(map(bool, stacks)) - _WHOLE_SET * is_whole_set
