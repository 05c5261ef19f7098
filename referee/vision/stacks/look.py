"""The readings of all nine squares in one picture."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from referee.common.arrays import Array
from referee.rules.position import SQUARES, Square
from referee.vision.config import VisionConfig
from referee.vision.mat.crop import Crop
from referee.vision.networks.outputs import ReaderOutput
from referee.vision.stacks import glare
from referee.vision.stacks.square_reading import Baseline, SquareReading

_MOST_BARE_CHANCE = 0.3  # of an occupied square


@dataclass(frozen=True, eq=False)
class Look:
    """All nine squares in one picture. Each array has a row for each square."""

    crop: Crop
    readings: tuple[SquareReading, ...]
    baselines: tuple[Baseline | None, ...]
    last_scene: tuple[SquareReading | None, ...]  # as it ended, hidden squares included
    were_glared: Array  # then
    config: VisionConfig

    @cached_property
    def output(self) -> ReaderOutput:
        return ReaderOutput.stacked([reading.output for reading in self.readings])

    @cached_property
    def untouched(self) -> Array:
        """Log odds that each square is untouched since it was settled; 0 where there is nothing to compare."""
        odds = np.zeros(9)
        for square, (reading, baseline) in enumerate(zip(self.readings, self.baselines, strict=True)):
            if baseline and baseline.reading is reading:
                odds[square] = self.config.most_odds
            elif reading.earlier:
                odds[square] = reading.output.untouched
        return odds

    @cached_property
    def under_hand(self) -> Array:
        """Whether a hand hides each square. One may graze a stack, and leave enough to show that it is as it was."""
        logits = self.output.under_hand
        is_only_grazed = self.untouched >= self.config.untouched + logits
        return np.asarray((logits > self.config.under_hand) & ~is_only_grazed & ~self.glared)

    @cached_property
    def glared(self) -> Array:
        seem_bare = np.array([each.is_plainly_bare for each in self.readings])
        return glare.washed_out(self.crop, seem_bare, self.were_glared, self.config)

    @cached_property
    def under_thing(self) -> Array:
        return np.asarray(self.glared | [each.shows_thing for each in self.readings])

    @property
    def hidden(self) -> Array:
        return np.asarray(self.under_hand | self.under_thing)

    @property
    def occupied(self) -> Array:
        return np.asarray((self.output.bare_chance < _MOST_BARE_CHANCE) & ~self.hidden)

    @property
    def hand_in_sight(self) -> bool:
        """Whether a hand shows in any portrait that has changed, even if it hides nothing."""
        return bool(((self.output.hand_in_sight > 0) & (self.untouched < self.config.most_odds)).any())

    def touched_since(self, before: Look) -> list[Square]:
        """The squares that have plainly been touched since an earlier look, or have changed under glare."""
        is_disturbed = self.untouched < self.config.disturbed
        was_disturbed = before.untouched < self.config.disturbed
        was_untouched = before.untouched > self.config.untouched
        new_height = [now.height != then.height for now, then in zip(self.readings, before.readings, strict=True)]
        touched = is_disturbed & was_untouched
        touched |= (is_disturbed | was_disturbed) & new_height
        touched |= self.occupied != before.occupied
        touched &= ~(self.hidden | before.hidden)
        # Glare hides a hand as well as a tile, so any change under it may have been a move.
        has_changed = [now.crop is not then.crop for now, then in zip(self.readings, before.readings, strict=True)]
        touched |= self.glared & before.glared & has_changed
        return [square for square in SQUARES if touched[square]]
