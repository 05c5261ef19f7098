"""What vision tells the judge. Costs are in nats: 0 fits the picture best, and 7 is a thousand times less likely."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import product

from referee.rules.position import SQUARES, TILES_EACH, UNKNOWN, UNSEEN, Player, Position, Square, same_stack

_UNMOVED_WORTH = 8.0  # how much it counts that a stack's pixels have not changed
_CLEAR_COLOUR = 2.0  # the odds, in nats, at which a tile's colour counts as seen
_CLEAR_BURIED = 0.6  # less will do for a buried one, as nobody is accused on it
_EXTRA_TILE = 4.0  # a sixth tile of one colour is rare
_EACH_STACK = 1.5  # so a square that can't be seen is taken for empty
_WORTH_TRYING = 7.0
_CONTRADICTION = 6.0
_OUT_OF_THE_QUESTION = 12.0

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
class Evidence:
    """What a picture says of one square."""

    heights: tuple[float, ...]  # the cost of each height; the last stands for all taller ones
    top: float  # log odds that the top tile is A's
    differs: tuple[tuple[float, ...], ...]  # by height: log odds that each buried tile, top down, is the other colour
    unmoved: str | None = None  # the stack agreed on earlier, if it hasn't been touched since
    strange: bool = False  # what stands here has neither player's colour
    forgiven: tuple[str, float] | None = None  # the agreed stack, and how much of its cost to overlook
    covered: bool = False  # something hides the square, so every stack costs nothing
    _costs: dict[str, float] = field(default_factory=dict, init=False, compare=False, repr=False)

    def cost(self, stack: str) -> float:
        if self.covered:
            return 0.0
        if stack not in self._costs:
            cost = self.cost_by_looks(stack)
            if self.forgiven and same_stack(stack, self.forgiven[0]):
                cost = max(0.0, cost - self.forgiven[1])
            if self.unmoved is not None:
                same = same_stack(stack, self.unmoved)
                cost = 0.0 if same else _UNMOVED_WORTH + max(0.0, cost - self.cost_by_looks(self.unmoved))
            self._costs[stack] = cost
        return self._costs[stack]

    def cost_by_looks(self, stack: str) -> float:
        """The cost going by this picture alone."""
        height = min(len(stack), len(self.heights) - 1)
        cost = self.heights[height]
        if stack and stack[-1] != UNKNOWN:
            cost += max(0.0, -self.top if stack[-1] == Player.A else self.top)
            for tile, odds in zip(stack[-2::-1], self.differs[height], strict=False):
                if tile != UNKNOWN:
                    cost += max(0.0, odds if tile == stack[-1] else -odds)
        return cost

    def stack(self, height: int, top: Player, *, guess: bool) -> str:
        """The likeliest stack of this height and top. Unless guessing, doubtful buried colours are unknown."""
        if not height:
            return ""
        odds = (*self.differs[height], *(0.0,) * height)[: height - 1]
        buried = (
            UNKNOWN if abs(odd) < _CLEAR_BURIED and not guess else top.opponent if odd > 0 else top for odd in odds
        )
        return "".join(buried)[::-1] + top

    def completed(self, stack: str) -> str:
        if stack.endswith(UNKNOWN) and abs(self.top) > _CLEAR_COLOUR:
            stack = stack[:-1] + (Player.A if self.top > 0 else Player.B)
        if UNKNOWN not in stack or stack.endswith(UNKNOWN) or self.covered or len(stack) >= len(self.differs):
            return stack
        seen = self.stack(len(stack), Player(stack[-1]), guess=False)
        return "".join(new if old == UNKNOWN else old for old, new in zip(stack, seen, strict=True))

    def options(self, *, guess: bool) -> list[tuple[float, str]]:
        """The likeliest stack for each height and top, with its cost, best first."""
        if self.covered:
            return [(0.0, UNSEEN)]
        heights = [
            height for height, cost in enumerate(self.heights) if cost < min(self.heights) + _OUT_OF_THE_QUESTION
        ]
        stacks = {self.stack(height, top, guess=guess) for height, top in product(heights, Player)}
        if self.unmoved is not None:
            stacks = {
                stack for stack in stacks if (len(stack), stack[-1:]) != (len(self.unmoved), self.unmoved[-1:])
            } | {self.unmoved}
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
        heights = [a + b for a, b in zip(self.heights, other.heights, strict=True)]
        differs = tuple(
            tuple(map(sum, zip(*pair, strict=True))) for pair in zip(self.differs, other.differs, strict=True)
        )
        unmoved = self.unmoved if self.unmoved == other.unmoved else None
        return Evidence(
            tuple(cost - min(heights) for cost in heights),
            self.top + other.top,
            differs,
            unmoved,
            self.strange and other.strange,
            self.forgiven or other.forgiven,
        )


@dataclass(frozen=True, eq=False)
class Sighting:
    """One settled look at the mat, with no hand on it."""

    squares: tuple[Evidence, ...]
    hand_near: bool = False  # it hides nothing, but may be in the middle of a move
    strays: tuple[Square, ...] = ()  # squares next to a tile that is off the X's
    advice: Advice | None = None

    def misfit(self, position: Position) -> float:
        return sum(map(Evidence.cost, self.squares, position.stacks))

    def reading(self, *, guess: bool = False, weight: float = 1.0) -> tuple[Position, float]:
        """The likeliest position, whatever the rules say, and the chance that its heights and tops are all right.

        With `guess`, every buried colour is given too, and counts towards the chance. `weight` scales its odds.
        """
        beam: list[tuple[float, float, tuple[str, ...]]] = [(0.0, 0.0, ())]  # with rarity, and without
        for evidence in self.squares:
            options = evidence.colourings()[:10] if guess else evidence.options(guess=False)[:5]
            options = [(cost, stack) for cost, stack in options if cost < options[0][0] + _WORTH_TRYING]
            grown = ((cost + more, (*stacks, stack)) for _, cost, stacks in beam for more, stack in options)
            beam = sorted((cost + _rarity(stacks), cost, stacks) for cost, stacks in grown)[:30]
            beam = [entry for entry in beam if entry[0] < beam[0][0] + _WORTH_TRYING]
        return Position(beam[0][2]), 1 / sum(math.exp(weight * (beam[0][0] - total)) for total, _, _ in beam)

    def completed(self, position: Position) -> Position:
        """The position with the unknown tiles that the picture shows filled in."""
        return Position(tuple(map(Evidence.completed, self.squares, position.stacks)))

    def turned(self, quarters: int) -> Sighting:
        squares = tuple(self.squares[square.turned(-quarters)] for square in SQUARES)
        return replace(self, squares=squares, strays=tuple(square.turned(quarters) for square in self.strays))

    def joined(self, other: Sighting) -> Sighting | Blind:
        for one, two in zip(self.squares, other.squares, strict=True):
            if min(map(sum, zip(one.heights, two.heights, strict=True))) > _CONTRADICTION:
                return Blind(Obstacle.UNSURE, Advice.CAMERAS_DISAGREE)
        squares = tuple(map(Evidence.joined, self.squares, other.squares))
        return Sighting(squares, self.hand_near and other.hand_near, self.strays, other.advice)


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


@dataclass(frozen=True)
class Observation:
    """One frame. Squares are named as if A sat nearest the camera when the mat was first found, and stay so."""

    t: float
    view: View  # the same object for as long as nothing new has been seen
    reaches: tuple[Reach, ...] = ()  # the latest few, oldest first; the last may be under way
    colours: tuple[Colour | None, Colour | None] = (None, None)  # A's and B's, as first seen
    camera_turns: int = 0  # the camera has since moved this many sides anticlockwise round the mat

    @property
    def reach_count(self) -> int:
        return self.reaches[-1].number if self.reaches else 0


def _rarity(stacks: tuple[str, ...]) -> float:
    """A set has ten tiles, so a square is more often empty than not."""
    tiles = "".join(stacks).replace(UNSEEN, "")
    extra = max(0, tiles.count("A") - TILES_EACH, tiles.count("B") - TILES_EACH, len(tiles) - 2 * TILES_EACH)
    return _EXTRA_TILE * extra + _EACH_STACK * sum(map(bool, stacks))
