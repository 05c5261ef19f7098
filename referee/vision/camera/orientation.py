"""Which way round a mat lies when it has been found afresh."""

from __future__ import annotations

import numpy as np

from referee.common.arrays import Array
from referee.rules.position import UNSEEN, turned
from referee.vision.mat import light
from referee.vision.mat.marks import nearest_turn, renamed
from referee.vision.stacks.evidence import sighting
from referee.vision.stacks.look import Look
from referee.vision.tiles.tile_set import TileSet

_MOST_FOR_A_SQUARE = 5.0  # nats; a move may have been made meanwhile
_DETAIL_WORTH = 40.0  # nats for sharing all of the mat's and the table's detail
_TURNED = 1.0  # nats; a camera is more often put back than carried round

FIRST_TURN_COSTS = (0.0, _TURNED, _TURNED, _TURNED)  # with no earlier look to go by


def turn_costs(now: Look, then: Look, tiles: TileSet) -> Array:
    """For each renaming of a look's squares, how badly it suits an earlier look: its stacks, lines and grain."""
    squares = sighting(now, tiles).squares
    position, _ = sighting(then, tiles).reading()
    marks = now.crop.pose.marks
    costs = np.zeros(4)
    for turn in range(4):
        pairs = zip(squares, turned(position, -turn).stacks, strict=True)
        misfit = sum(min(seen.cost(stack), _MOST_FOR_A_SQUARE) for seen, stack in pairs if stack != UNSEEN)
        shared = light.shared_detail(now.crop.with_marks(renamed(marks, turn)), then.crop)
        costs[turn] = misfit - _DETAIL_WORTH * shared
    costs[nearest_turn(marks, then.crop.pose.marks)] -= _TURNED
    return np.asarray(costs - costs.min())
