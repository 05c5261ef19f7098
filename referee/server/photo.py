"""A photo that is opened on the page. Its squares lie as the picture shows them, whoever sits where."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from msgspec import Struct, structs

from referee.api.photos import PhotoOptions, read_still
from referee.common.errors import NotSeenError
from referee.engine import Budget
from referee.game.setup import Colour, Setup
from referee.game.state import GameState
from referee.rules.position import Player, Position
from referee.rules.rules import Rules
from referee.rules.seats import Seat
from referee.sources.photos import Still, jpeg
from referee.views.display import Board, board
from referee.views.position_hint import PositionHint, position_hint
from referee.views.seating import seated

_SHOWN_SIDE = 1280


class PhotoReading(Struct, frozen=True):
    board: Board
    sure: bool


class ReadPhoto(NamedTuple):
    reading: PhotoReading
    jpeg: bytes


class PhotoQuestion(Struct, frozen=True):
    """The position as the players have corrected it."""

    position: Position
    player: Player  # to move
    seat: Seat  # A's edge
    colours: tuple[Colour | None, Colour | None]

    def search(self, rules: Rules, budget: Budget) -> Callable[[], PositionHint]:
        setup = Setup(rules=rules, seat=self.seat, certainty="told", first_rank=Player.A, colours=self.colours)
        return partial(position_hint, self.position, self.player, setup, budget)


def read_photo(still: Still, name: str) -> ReadPhoto:
    """Whatever it shows, even if no game could, as the players can correct it."""
    try:
        found = read_still(still, PhotoOptions(seat="near"))
    except NotSeenError:  # its own advice is for the command line
        raise NotSeenError(f"I can't find the whole mat in {name}. It must show all nine X's.") from None
    bare = board(seated(GameState.under(Setup(seat="near", certainty="told", colours=found._rgb))))
    reading = PhotoReading(structs.replace(bare, stacks=found.position), found.sure)
    return ReadPhoto(reading, jpeg(still.picture, longest_side=_SHOWN_SIDE))
