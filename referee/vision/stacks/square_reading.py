"""What the reader said of one square, and whether that still holds in a later picture."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from referee.common.arrays import Picture
from referee.vision.config import VisionConfig
from referee.vision.mat import light
from referee.vision.mat.backdrop import Backdrop
from referee.vision.mat.crop import Crop
from referee.vision.networks.outputs import ReaderOutput, chances
from referee.vision.stacks.portraits import Framing
from referee.vision.tiles.thickness import Measurement
from referee.vision.tiles.tile_set import TileSet

_PLAINLY_BARE = 0.999


@dataclass(frozen=True, eq=False)
class Baseline:
    """One square in the last settled picture that showed it. Later pictures are compared with this."""

    crop: Crop
    is_bare: bool
    reading: SquareReading | None = None  # none if the judge has not been shown this picture


NO_BASELINES: tuple[Baseline | None, ...] = (None,) * 9


def bare_baselines(backdrop: Backdrop) -> list[Baseline | None]:
    """A baseline for each square that is bare in the backdrop."""
    return [None if stack else Baseline(backdrop.crop, is_bare=True) for stack in backdrop.position.stacks]


@dataclass(frozen=True, eq=False)
class SquareReading:
    """The reader's answers about one square in one picture."""

    crop: Crop
    square: int
    tiles: TileSet  # what the network was told
    earlier: Crop | None  # the settled picture that it was given to compare
    was_bare: bool  # in that one
    portrait: Picture
    output: ReaderOutput  # the colour is as under the standard light
    ask_unprompted: Callable[[], ReaderOutput]  # runs the network again, told that the thickness is in doubt
    config: VisionConfig
    _changes: dict[Crop, int] = field(default_factory=dict, init=False, repr=False)  # for the latest crop only

    @property
    def height(self) -> int:
        """The likeliest height."""
        return int(self.output.heights.argmax())

    @property
    def height_chance(self) -> float:
        return float(chances(self.output.heights).max())

    @property
    def is_plainly_bare(self) -> bool:
        """Whether it would be read as bare whatever the tiles were like."""
        return bool(self.output.bare_chance > _PLAINLY_BARE)

    @property
    def shows_thing(self) -> bool:
        """Whether something that is neither a tile nor a hand lies on the square."""
        is_like_a_move = self.was_bare and self.height > 0 and self.tiles.palette is not None
        enough = self.config.thing_like_tile if is_like_a_move else self.config.under_thing
        return bool(self.output.under_thing > enough)

    def still_holds(self, crop: Crop, *, reached: bool = False) -> bool:
        """Whether the stack looks as it did, whatever has changed behind it.

        A tile on one of its own colour changes few pixels, so few are enough where a hand has `reached`.
        So does a tile of the mat's colour, but it hides the X.
        """
        if self.output.under_hand > self.config.under_hand:  # a palm and a bare mat are both nearly blank
            return crop is self.crop
        if crop not in self._changes:
            self._changes.clear()
            self._changes[crop] = self._changed_pixels(crop)
        changed = self._changes[crop]
        if self.height:
            return changed < (self.config.faintly_changed if reached else self.config.changed_pixels)
        return not changed or (changed < self.config.changed_pixels and self._has_same_lines(crop))

    @property
    def measurement(self) -> Measurement:
        """How tall the stack is, and how many tiles it seems to have whatever their thickness."""
        output = self._unprompted
        pile = self.tiles.thickness.spacings * math.exp(output.log_pile)
        return Measurement.of(pile, math.exp(output.log_pile_doubt), output.heights[1:], self.tiles.thickness)

    @cached_property
    def _unprompted(self) -> ReaderOutput:
        """The answers to measure by. The network would only confirm a thickness that it was told is sure."""
        return self.ask_unprompted()

    def _changed_pixels(self, crop: Crop) -> int:
        framing = Framing.of_square(crop.pose, self.square, self.tiles.thickness)
        first_row = framing.rows_above(self.height)
        now = framing.cut(crop.picture, first_row)
        gain = crop.light / self.crop.light
        changed = light.changed_pixels(now, self.portrait[first_row:], gain, self.config.pixel_change)
        # Asked again in another light, or with another neighbour, the network might take a thing for a tile.
        if changed and self.shows_thing and self._has_same_lines(crop):
            return 0
        return changed

    def _has_same_lines(self, crop: Crop) -> bool:
        framing = Framing.of_square(crop.pose, self.square, self.tiles.thickness)
        rows = framing.rows_about_mark()
        return light.shared_lines(framing.cut(crop.picture)[rows], self.portrait[rows]) > self.config.same_lines
