"""Invents one table: a set, a mat, a camera and the way that its players handle the tiles."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from referee.common.arrays import Array
from training import lens, mats, paint, stage, things, tiles
from training.layout import Dealer

_LIKE_A_GAME = 0.72  # the share of tables; the rest are untidy, badly filmed, or some other game's


@dataclass(frozen=True)
class Table:
    like_a_game: bool
    tiles: tiles.Tiles
    mat: mats.Mat
    textures: Array
    camera: Array
    viewpoint: stage.Viewpoint
    dealer: Dealer


def invent(rng: Generator, *, on_a_sheet: bool = False) -> Table:
    like_a_game = rng.random() < _LIKE_A_GAME
    tile_set = tiles.invent(rng)
    genuine = like_a_game or rng.random() < 0.35
    if on_a_sheet:
        mat, top = mats.sheet(rng, genuine=genuine)
    else:
        mat, top = mats.mat(rng, tile_set.colours, genuine=genuine), mats.table(rng)
    faces, edges = things.textures(rng)
    pictures = [paint.texels(mat.cloth, mat.outline), paint.texels(top)]
    pictures += [
        paint.texels(np.vstack(each)) for each in (tile_set.prints.faces + faces, tile_set.prints.edges + edges)
    ]
    share = rng.uniform(0.1, 0.7)
    level = share * float(mat.colour.mean()) + (1 - share) * float(top[::16, ::16].mean())
    camera = lens.invent(rng, level, decent=rng.random() < (0.9 if like_a_game else 0.6))
    viewpoint = stage.Viewpoint.invent(rng, as_advised=like_a_game)
    dealer = Dealer(rng, tile_set, mat.spots, viewpoint.eye, like_a_game=like_a_game)
    return Table(like_a_game, tile_set, mat, np.concatenate(pictures), camera, viewpoint, dealer)
