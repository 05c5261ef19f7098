"""Reading one photo, with no game behind it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from referee.common.arrays import Picture
from referee.rules.position import TILES_EACH, UNSEEN, Position, tile_count
from referee.vision import outputs
from referee.vision.config import CONFIG
from referee.vision.evidence import sighting
from referee.vision.inference import sure_bar
from referee.vision.learning import Learner, samples
from referee.vision.observation import Evidence
from referee.vision.portraits import KNOWN
from referee.vision.pose import Pose
from referee.vision.stacks import Look, Settled, StackReader
from referee.vision.tile_set import TileSet
from referee.vision.view import View

_FITTING_ROUNDS = 3
_CANNOT_TELL = 0.4  # nats between a bare X and a tile


@dataclass(frozen=True)
class PhotoReading:
    """Squares are in the camera's order."""

    look: Look
    position: Position
    sure: bool
    has_other_tiles: bool  # most of them have neither of the set's colours


def guess_set(view: View, so_far: TileSet) -> TileSet:
    """With what this view suggests, where the set is not yet known."""
    learner = Learner(so_far.samples)
    learner.look(StackReader(), view)
    return learner.guess


def with_spares(picture: Picture, pose: Pose, so_far: TileSet) -> TileSet:
    learner = Learner(so_far.samples)
    learner.measure_spares(picture, pose)
    return learner.known


def learn_set(view: View, earlier: Sequence[Settled | None], position: Position) -> tuple[Look, TileSet]:
    """From a view of a known position. Knowing the colours helps with the thickness, and the other way round."""
    tiles = TileSet()
    for _ in range(_FITTING_ROUNDS):
        look = StackReader(earlier).look(view, tiles)
        tiles = TileSet(samples(look, position.stacks, range(9)))
    return look, tiles


def read_view(
    view: View, tiles: TileSet, earlier: Sequence[Settled | None] = (None,) * 9, *, calibrated: bool
) -> PhotoReading:
    reader = StackReader(earlier)
    look = reader.second_thoughts(reader.look(view, tiles), tiles)
    sides = [each.sides_show for each in tiles.samples] + look.answers[look.occupied, outputs.SIDES_SHOW].tolist()
    sides_show = bool(np.sum(sides) > 0)
    seen = sighting(look, tiles, buried_weight=1.0 if sides_show else CONFIG.unpainted_weight)
    position, chance = seen.reading(guess=sides_show, weight=CONFIG.calibrated_weight if calibrated else 1.0)
    # With all ten tiles in sight, none is left to stand where it can't be seen.
    any_left = tile_count(position) != 2 * TILES_EACH
    pairs = zip(seen.squares, position.stacks, strict=True)
    stacks = [UNSEEN if _is_hidden(each, any_left or bool(stack)) else stack for each, stack in pairs]
    sure = chance > sure_bar() and UNSEEN not in stacks and not seen.strays
    # A guessed thickness may be out by a whole tile in every stack alike, which only a close picture would show.
    is_close = view.pose.spacing_px >= CONFIG.smallest_spacing_px
    sure &= calibrated or (is_close and tiles.thickness.doubt <= KNOWN)
    strange = sum(each.strange for each in seen.squares)
    return PhotoReading(look, Position(tuple(stacks)), sure, strange > max(1, look.occupied.sum()) / 2)


def _is_hidden(seen: Evidence, may_have_tile: bool) -> bool:
    """Behind a nearer stack, an empty X looks the same as a tile."""
    return seen.hidden or (may_have_tile and max(seen.heights[:2]) < _CANNOT_TELL)
