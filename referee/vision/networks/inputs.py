"""What the two networks are given. They were trained with these numbers, so none of them can be tuned."""

from typing import NamedTuple

ROWS, COLUMNS = 96, 48  # of a portrait
SHARPEST_PX = 120  # per spacing; a portrait can't hold more detail, and would alias
DARK_OFFSET = 20.0  # added before the logarithm, so that noise in blacks doesn't dominate


class PortraitHints(NamedTuple):
    """What the reader is told of how a portrait was cut. Each is scaled to lie between about -1 and 1."""

    sine: float  # of the camera's elevation
    cosine: float
    thickness: float
    thickness_doubt: float
    rows_per_tile: float
    room_below: float  # the share of the portrait that is below the X
    tallness: float  # of the whole portrait
    nearness: float  # of the camera


HINTS = len(PortraitHints._fields)
HINT_COLUMN = {name: column for column, name in enumerate(PortraitHints._fields)}  # in a batch for training
