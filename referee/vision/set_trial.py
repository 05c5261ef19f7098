"""Trying a set before a game: its ten tiles are laid out, and what is read is compared with what must be there."""

from __future__ import annotations

import numpy as np

from referee.rules.position import SQUARES, TILES_EACH, UNKNOWN, Player, Position
from referee.vision.camera import aim
from referee.vision.mat.backdrop import Backdrop
from referee.vision.observation import Advice
from referee.vision.photo_reader import PhotoReader
from referee.vision.stacks.look import Look
from referee.vision.tiles.tile_set import TileSet, apart


class SetTrial:
    """Takes each player's five tiles in one stack, and then all ten in mixed stacks, any number of times."""

    def __init__(self, reader: PhotoReader, bare: Backdrop, stacked: Look, so_far: TileSet) -> None:
        """The look shows the two stacks. A keeps the colour that it has `so_far`, and is otherwise the darker."""
        self._reader = reader
        self._bare = bare
        self._look = stacked
        self._chances: list[float] = []
        self.tiles, _ = reader.learn_set(stacked.crop, bare, _two_stacks(stacked, so_far))

    @property
    def has_two_colours(self) -> bool:
        return self.tiles.palette is not None and self.tiles.colours_apart >= self._look.config.alike_colour

    def add(self, mixed: Look, *, even_if_short: bool) -> bool:
        """Counts a look at the mixed stacks. Returns False if it was left out, as not all ten tiles were found."""
        reading = self._reader.read(mixed.crop, self.tiles, self._bare, calibrated=True)
        is_whole = _is_whole_set(reading.position)
        if is_whole or even_if_short:
            self._chances.append(reading.chance if is_whole else 0.0)
            self._look = mixed
        return is_whole or even_if_short

    def remedy(self) -> Advice | None:
        """The one change that would help most; None if the set is good as it is."""
        config = self._look.config
        edge_px = self._look.crop.pose.edge_px(self.tiles.thickness.spacings)
        is_read_well = bool(self._chances) and np.mean(self._chances) >= config.good_set_chance
        is_plain = edge_px >= config.good_edge_px and self.tiles.colours_apart >= config.other_colour
        if is_read_well and is_plain:
            return None
        return next(iter(aim.advice(self._look, self.tiles)), None) or aim.for_taller_edges(self._look)


def _two_stacks(look: Look, so_far: TileSet) -> Position:
    squares = np.argsort(look.output.bare_chance)[:2]
    tops = look.output.colour[squares]
    unlike_a = apart(tops, so_far.colours[Player.A]) if Player.A in so_far.colours else tops.sum(1)
    players = dict(zip(squares[np.argsort(unlike_a)].tolist(), Player, strict=True))
    return Position(tuple(players[square] * TILES_EACH if square in players else "" for square in SQUARES))


def _is_whole_set(position: Position) -> bool:
    """Whether there are ten tiles, and no more than five of either colour. Some sets hide their buried colours."""
    tiles = "".join(position.stacks)
    a, b = map(tiles.count, Player)
    return len(tiles) == a + b + tiles.count(UNKNOWN) == 2 * TILES_EACH and max(a, b) <= TILES_EACH
