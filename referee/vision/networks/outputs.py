"""What the two networks answer. Training goes by the places of the answers, and vision by their names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from referee.common.arrays import Array
from referee.vision import observation

# The stack reader gives a row for each portrait.

TALLEST = 7  # stands for seven or more
BURIED = 5  # tiles read under the top one
MOST_RISE = observation.MOST_RISE

HEIGHT = slice(0, 8)
RISE = slice(8, 15)
TOP = slice(15, 18)
DIFFERS = slice(18, 58)
UNTOUCHED = 58
UNDER_HAND = 59
UNDER_THING = 60
HAND_IN_SIGHT = 61
STRAY = 62
ROUND = 63
SIDES_SHOW = 64
COLOUR = slice(65, 68)
COLOUR_DOUBT = 68
PILE = 69
PILE_DOUBT = 70
LEARNED = 71  # the rest are measured on the top face, as the network outlines it
FACE_XY = slice(71, 73)
FACE_AREA = 73
_OF_THE_STACK = (RISE, TOP, DIFFERS, UNTOUCHED, ROUND, SIDES_SHOW, PILE, PILE_DOUBT)

# The mat finder gives a map of each, one cell to every STRIDE pixels.

STRIDE = 4
NODE = 0
CENTRE = 1
FOOT = 2
HAND = 3
OFFSET = slice(4, 6)
SHOWS = slice(6, 9)
MAPS = 9


@dataclass(frozen=True, eq=False)
class ReaderOutput:
    """The reader's answers about one portrait. For several portraits, each field has a row for each."""

    values: Array  # all of the rest, as the network gave them
    heights: Array  # log likelihoods of 0 to TALLEST tiles
    rises: Array  # to add to those, by the tiles gained since the earlier stack, from -MOST_RISE up
    top: Array  # logits that the top tile has the first colour given, the second, or neither
    differs: Array  # for each height, logits that each buried tile, top down, is not the top's colour
    untouched: Array  # this and the next six are logits
    under_hand: Array
    under_thing: Array
    hand_in_sight: Array
    stray: Array  # that a tile lies between this X and the next
    roundness: Array
    sides_show: Array  # that the set shows its colours from the side
    colour: Array  # the top tile's body, as logarithms, out of any shadow or glare
    log_colour_doubt: Array  # the expected error in that
    log_pile: Array  # the stack's measured height, in tiles of the thickness told
    log_pile_doubt: Array  # the expected error in that
    face_xy: Array  # the middle of the top face, in the portrait's pixels
    face_area: Array  # likewise

    @classmethod
    def of(cls, values: Array) -> ReaderOutput:
        return cls(
            values,
            heights=values[..., HEIGHT],
            rises=values[..., RISE],
            top=values[..., TOP],
            differs=values[..., DIFFERS].reshape(*values.shape[:-1], TALLEST + 1, BURIED),
            untouched=values[..., UNTOUCHED],
            under_hand=values[..., UNDER_HAND],
            under_thing=values[..., UNDER_THING],
            hand_in_sight=values[..., HAND_IN_SIGHT],
            stray=values[..., STRAY],
            roundness=values[..., ROUND],
            sides_show=values[..., SIDES_SHOW],
            colour=values[..., COLOUR],
            log_colour_doubt=values[..., COLOUR_DOUBT],
            log_pile=values[..., PILE],
            log_pile_doubt=values[..., PILE_DOUBT],
            face_xy=values[..., FACE_XY],
            face_area=values[..., FACE_AREA],
        )

    @classmethod
    def stacked(cls, several: Sequence[ReaderOutput]) -> ReaderOutput:
        return cls.of(np.array([each.values for each in several]))

    @classmethod
    def mean(cls, several: Sequence[ReaderOutput]) -> ReaderOutput:
        return cls.of(np.mean([each.values for each in several], axis=0))

    def with_stack_of(self, close_up: ReaderOutput) -> ReaderOutput:
        """With a close-up's answers about the stack. It sees too little to say if there is one, or what is near."""
        values = self.values.copy()
        for part in _OF_THE_STACK:
            values[part] = close_up.values[part]
        stacks = close_up.heights[1:]
        values[HEIGHT][1:] = stacks - stacks.max() + self.heights[1:].max()
        return ReaderOutput.of(values)

    def stretched(self, stretch: float) -> ReaderOutput:
        """With the pile in tiles of the true thickness, where the one told was so many times that."""
        values = self.values.copy()
        values[..., PILE] += np.log(stretch)
        return ReaderOutput.of(values)

    def with_colour(self, colour: Array) -> ReaderOutput:
        values = self.values.copy()
        values[..., COLOUR] = colour
        return ReaderOutput.of(values)

    @property
    def bare_chance(self) -> Array:
        return chances(self.heights)[..., 0]

    @property
    def first_colour_odds(self) -> Array:
        """Log odds that the top tile has the first colour given, and not the second."""
        return np.asarray(self.top[..., 0] - self.top[..., 1])

    @property
    def neither_colour_odds(self) -> Array:
        """Log odds that the top tile has neither colour, against the likelier of the two."""
        return np.asarray(self.top[..., 2] - self.top[..., :2].max(-1))


@dataclass(frozen=True, eq=False)
class FinderOutput:
    """The finder's maps of one picture. The first four are logits."""

    nodes: Array  # that one of a mat's nine places is here, whether or not its X shows
    centres: Array  # that the middle one is
    feet: Array  # that a pile of tiles stands here, on the mat or off it
    hands: Array
    offsets: Array  # x and y from the cell's middle to the node, in cells
    shows: Array  # logits that the node shows an X, a stack, or nothing as it is hidden

    @classmethod
    def of(cls, maps: Array) -> FinderOutput:
        return cls(maps[NODE], maps[CENTRE], maps[FOOT], maps[HAND], maps[OFFSET], maps[SHOWS])

    def cross_chances(self, rows: Array, columns: Array) -> Array:
        """The chance that the node in each of these cells shows its X."""
        return chances(self.shows[:, rows, columns].T)[:, 0]


def chances(logits: Array) -> Array:
    """Softmax along the last axis."""
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def sigmoid(logits: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-logits.clip(-30, 30))))
