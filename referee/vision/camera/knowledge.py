"""What one camera knows of its mat and set, and how that is kept up."""

from __future__ import annotations

import math

from referee.common.arrays import Picture
from referee.rules.position import EMPTY, UNKNOWN, Position, differences
from referee.vision.appearance import Appearance
from referee.vision.config import VisionConfig
from referee.vision.mat import light
from referee.vision.mat.backdrop import Backdrop
from referee.vision.mat.crop import Crop
from referee.vision.mat.finder import Finder
from referee.vision.mat.pose import Pose
from referee.vision.observation import Colour
from referee.vision.stacks.album import Album
from referee.vision.stacks.look import Look
from referee.vision.stacks.reader import Reader
from referee.vision.tiles import colours
from referee.vision.tiles.learner import Learner
from referee.vision.tiles.spares import SpareReader
from referee.vision.tiles.tile_set import TileSet, sample_of


class Knowledge:
    """One camera's backdrop, its set, and how the squares last looked."""

    def __init__(self, finder: Finder, reader: Reader, config: VisionConfig, known: Appearance | None) -> None:
        self._config = config
        self._reader = reader
        self._spare_reader = SpareReader(finder, reader, config)
        self.backdrop = known.backdrop if known else None
        self.learner = Learner(self._spare_reader, config, known.tiles.samples if known else ())
        self.album = Album(reader)
        self.look: Look | None = None  # the latest that gave a sighting
        self._taught_position = EMPTY
        self._taught_turn = -1
        self._backdrop_at = -math.inf
        self._tiles_are_here = False  # and not only in a calibration
        self._was_cleared = True  # since any of the set's tiles were on the mat
        self._strange_since = math.inf

    @property
    def appearance(self) -> Appearance | None:
        return Appearance(self.backdrop, self.learner.known) if self.backdrop else None

    def crop_of(self, picture: Picture, pose: Pose) -> Crop:
        """The mat in this picture, with its light measured if there is a backdrop."""
        return self.backdrop.crop_of(picture, pose) if self.backdrop else Crop.of(picture, pose)

    def has_seen(self, crop: Crop) -> bool:
        """Whether this is the mat that was last read, going by its lines and grain alone."""
        last = self.look or self.backdrop
        return last is not None and light.shared_detail(crop, last.crop) > self._config.same_mat

    def forget_mat(self) -> None:
        """Forgets all that was seen, as it was of another table."""
        self.backdrop = None
        self.look = None
        self.learner = Learner(self._spare_reader, self._config)
        self.album = Album(self._reader)

    def remember(self, t: float, look: Look, size_wh: tuple[int, int]) -> None:
        """Takes a look that gave a sighting."""
        self.look = look
        if (look.occupied & ~colours.strange(look, self.learner.known)).any():
            self._was_cleared = False
        elif not look.occupied.any():
            self._was_cleared = True
        if self._is_better_backdrop(t, look, size_wh):
            self.backdrop = _backdrop_of(look, size_wh)
            self._backdrop_at = t

    def learn(self, position: Position, turn: int, *, counted: bool) -> None:
        """Takes the set's colours and thickness from the stacks that have changed."""
        before = self._taught_position
        is_new = position != before or turn != self._taught_turn
        self._taught_position = position
        self._taught_turn = turn
        if self.look and is_new:
            self.learner.learn(turn, self.look, position.stacks, differences(before, position), counted=counted)
            if position != EMPTY and not colours.strange(self.look, self.learner.known).any():
                self._tiles_are_here = True

    def expect(self, wanted: tuple[Colour | None, Colour | None]) -> None:
        """Starts from these colours alone, unless the known set has them. With none, it forgets what it has seen."""
        samples = [sample_of(player, colour) for player, colour in zip("AB", wanted, strict=True) if colour]
        is_known = self.learner.known.could_have(samples) if samples else self.look is None
        if not is_known:
            self.learner = Learner(self._spare_reader, self._config, samples)
            self.album = Album(self._reader)  # whose readings were made for other colours

    def know_set(self, tiles: TileSet) -> None:
        self.learner = Learner(self._spare_reader, self._config, tiles.samples)
        self._tiles_are_here = True

    def notice_new_set(self, t: float, look: Look) -> bool:
        """Forgets the set if tiles of other colours have started a game. Returns whether it did."""
        if not (self._was_cleared and self._shows_other_tiles(look)):
            self._strange_since = math.inf
            return False
        self._strange_since = min(self._strange_since, t)
        if t - self._strange_since < self._config.new_set_s:
            return False
        self.learner = Learner(self._spare_reader, self._config)
        self._tiles_are_here = False
        return True

    def _shows_other_tiles(self, look: Look) -> bool:
        """Whether the mat holds tiles of other colours, and none of the set's."""
        strange = colours.strange(look, self.learner.known)
        count = sum(reading.height for reading, is_strange in zip(look.readings, strange, strict=True) if is_strange)
        enough = 2 if self._tiles_are_here else 1  # one stray object must not undo an evening
        return count >= enough and not (look.occupied & ~strange).any()

    def _is_better_backdrop(self, t: float, look: Look, size_wh: tuple[int, int]) -> bool:
        backdrop = self.backdrop
        if backdrop is None:
            return True
        if look.hidden.any():
            return False
        if backdrop.size_wh != size_wh or self._has_moved(backdrop.crop, look.crop):
            return True
        if look.occupied.any():
            return False
        # A camera's first frames are often dark or out of focus, so the latest is kept until play begins.
        is_old = t - self._backdrop_at > self._config.refresh_bare_s
        return backdrop.position != EMPTY or not self._tiles_are_here or is_old

    def _has_moved(self, then: Crop, now: Crop) -> bool:
        """Whether the mat is seen from another direction, or in another part of the picture."""
        shift_px = abs(then.from_whole - now.from_whole)[:2, 2].max()
        return not then.is_comparable(now, self._config.same_view_deg) or shift_px > now.pose.spacing_px / 2


def _backdrop_of(look: Look, size_wh: tuple[int, int]) -> Backdrop:
    is_bare = ~(look.occupied | look.hidden)
    stacks = ("" if bare else UNKNOWN * max(1, each.height) for each, bare in zip(look.readings, is_bare, strict=True))
    return Backdrop(look.crop, look.crop.in_whole(look.crop.pose.marks), size_wh, Position(tuple(stacks)))
