"""Reading photos, with no game behind them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from referee.common.arrays import Array, Picture
from referee.rules.position import TILES_EACH, UNSEEN, Position, tile_count
from referee.vision.config import VisionConfig
from referee.vision.debug import DebugPainter, DebugWriter
from referee.vision.mat.backdrop import Backdrop
from referee.vision.mat.crop import Crop
from referee.vision.mat.finder import Finder
from referee.vision.mat.locator import Locator
from referee.vision.mat.marks import overlap
from referee.vision.mat.pose import Pose
from referee.vision.mat.scale import size_of
from referee.vision.networks import Networks
from referee.vision.observation import Sighting
from referee.vision.stacks.album import Album
from referee.vision.stacks.evidence import sighting
from referee.vision.stacks.look import Look
from referee.vision.stacks.reader import Reader
from referee.vision.stacks.square_reading import NO_BASELINES, Baseline, bare_baselines
from referee.vision.tiles.learner import Learner, samples
from referee.vision.tiles.spares import SpareReader
from referee.vision.tiles.tile_set import TileSet

_FITTING_ROUNDS = 3  # knowing the colours helps with the thickness, and the other way round
_TILE_RADIUS, _MARK_RADIUS = 0.27, 0.05  # spacings
_CANNOT_TELL = 0.4  # nats between a bare X and a tile


@dataclass(frozen=True)
class PhotoReading:
    """What one photo shows, with its squares in the camera's order."""

    position: Position
    chance: float  # that it is right
    sure: bool
    has_other_tiles: bool  # most of them have neither of the set's colours


class PhotoReader:
    """The steps of reading photos, and of learning a set from them. A `label` names a step's debug pictures."""

    def __init__(self, networks: Networks, config: VisionConfig, debug: DebugWriter | None = None) -> None:
        self._config = config
        self._debug = DebugPainter(debug, networks, config)
        self._finder = Finder(networks, config)
        self._reader = Reader(networks, config)
        self.unknown_set = TileSet((), config)

    def find_mat(self, picture: Picture, label: str = "") -> Pose | None:
        """The pose of the most prominent mat, named from the near edge. Some of its X's may be outside the picture."""
        grid = next(iter(self._finder.find(picture)), None)
        self._debug.marks(picture, grid.marks if grid else np.zeros((0, 2)), label)
        return Pose.from_marks(grid.marks, size_of(picture)) if grid and self._finder.is_mat(grid) else None

    def find_again(self, backdrop: Backdrop, picture: Picture) -> Crop | None:
        """The backdrop's own mat in another picture."""
        pose = Locator(self._finder, self._config).locate(backdrop, picture, thorough=True)
        return backdrop.crop_of(picture, pose) if pose else None

    def occupied(self, crop: Crop, backdrop: Backdrop | None = None) -> Array:
        """Whether each square has tiles on it."""
        return Album(self._reader, _baselines(backdrop)).look(crop, self.unknown_set).occupied

    def with_spares(self, so_far: TileSet, picture: Picture, pose: Pose) -> TileSet:
        """The set with what the piles beside this mat show, if its thickness is in doubt."""
        learner = self._learner(so_far)
        learner.measure_spares(picture, pose)
        return learner.known

    def with_guesses(self, so_far: TileSet, crop: Crop) -> TileSet:
        """The set with what the stacks on this mat suggest, if it is not yet known."""
        learner = self._learner(so_far)
        learner.look(Album(self._reader), crop)
        return learner.guess

    def learn_set(self, crop: Crop, backdrop: Backdrop, position: Position) -> tuple[TileSet, Array]:
        """The set in a picture of a known position, and the log odds that each square is in fact bare."""
        tiles = self.unknown_set
        for _ in range(_FITTING_ROUNDS):
            look = Album(self._reader, bare_baselines(backdrop)).look(crop, tiles)
            tiles = TileSet(samples(look, position.stacks, range(9)), self._config)
        self._debug.look(look)
        heights = look.output.heights
        return tiles, heights[:, 0] - heights[:, 1:].max(1)

    def read(
        self, crop: Crop, tiles: TileSet, backdrop: Backdrop | None, *, calibrated: bool, label: str = ""
    ) -> PhotoReading:
        """The likeliest position. Its squares are compared with the `backdrop`, if the mat was found by one."""
        config = self._config
        look = self._careful_look(crop, tiles, backdrop)
        self._debug.look(look, label)
        sides_show = _sides_show(look, tiles)
        seen = sighting(look, tiles, buried_weight=1.0 if sides_show else config.unpainted_weight)
        likeliest, chance = seen.reading(guess=sides_show)
        position = _without_hidden(likeliest, seen)
        # A guessed thickness may be out by a whole tile in every stack alike, which only a close picture would show.
        is_measured = calibrated or (crop.pose.spacing_px >= config.smallest_spacing_px and tiles.thickness.is_sure)
        is_all_seen = UNSEEN not in position.stacks and not seen.strays and not _may_hide_a_tile(position, look)
        strange = sum(each.strange for each in seen.squares)
        return PhotoReading(
            position,
            chance,
            sure=chance > config.sure_chance and is_all_seen and is_measured,
            has_other_tiles=strange > max(1, look.occupied.sum()) / 2,
        )

    def _careful_look(self, crop: Crop, tiles: TileSet, backdrop: Backdrop | None) -> Look:
        """A look in which every square is read in several framings, as time is no object."""
        look = Album(self._reader, _baselines(backdrop)).look(crop, tiles)
        reconsider = self._reader.reconsider
        readings = (reconsider(each, times=1) if each.is_plainly_bare else reconsider(each) for each in look.readings)
        return replace(look, readings=tuple(readings))

    def _learner(self, so_far: TileSet) -> Learner:
        return Learner(SpareReader(self._finder, self._reader, self._config), self._config, so_far.samples)


def _baselines(backdrop: Backdrop | None) -> Sequence[Baseline | None]:
    return bare_baselines(backdrop) if backdrop else NO_BASELINES


def _sides_show(look: Look, tiles: TileSet) -> bool:
    """Whether this set shows its colours from the side."""
    odds = [each.sides_show for each in tiles.samples] + look.output.sides_show[look.occupied].tolist()
    return bool(np.sum(odds) > 0)


def _without_hidden(position: Position, seen: Sighting) -> Position:
    """The position, with UNSEEN on each square that is covered or may have a tile behind a nearer stack."""
    # With all ten tiles in sight, none is left to stand where it can't be seen.
    any_left = tile_count(position) != 2 * TILES_EACH
    stacks = []
    for evidence, stack in zip(seen.squares, position.stacks, strict=True):
        bare, one_tile = evidence.heights[:2]
        may_be_either = max(bare, one_tile) < _CANNOT_TELL and (any_left or stack != "")
        stacks.append(UNSEEN if evidence.hidden or may_be_either else stack)
    return Position(tuple(stacks))


def _may_hide_a_tile(position: Position, look: Look) -> bool:
    """Whether a tile is unaccounted for, and a stack stands in front of an X that seems bare."""
    pose = look.crop.pose
    thickness = look.readings[0].tiles.thickness.spacings
    stacks = [pose.outline(n, len(stack) * thickness, _TILE_RADIUS) for n, stack in enumerate(position.stacks) if stack]
    marks = [pose.outline(n, 0, _MARK_RADIUS) for n, stack in enumerate(position.stacks) if not stack]
    return tile_count(position) < 2 * TILES_EACH and any(overlap(stack, mark) for stack in stacks for mark in marks)
