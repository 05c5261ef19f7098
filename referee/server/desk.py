"""What has been opened on the page, away from the table. None of it is saved unless the players keep it."""

from __future__ import annotations

import secrets
from collections import deque
from collections.abc import Sequence

from msgspec import Struct

from referee.common.errors import InputError
from referee.storage.library import Library, PicturedGame

_OPENINGS_HELD = 8


class OpenedGame(Struct, frozen=True):
    key: str
    moves: int


class Opened(Struct, frozen=True):
    """The games in one film, record or list of moves."""

    games: list[OpenedGame]
    warnings: Sequence[str]


class Desk:
    def __init__(self, library: Library) -> None:
        self.photo: bytes | None = None  # the latest, as a JPEG
        self._library = library
        self._openings: deque[dict[str, PicturedGame]] = deque(maxlen=_OPENINGS_HELD)
        self._kept: dict[str, str] = {}  # each one's id in the library

    def add(self, games: Sequence[PicturedGame], warnings: Sequence[str] = ()) -> Opened:
        by_key = {secrets.token_hex(4): game for game in games}
        self._openings.append(by_key)
        return Opened([OpenedGame(key, len(game.record.game.moves)) for key, game in by_key.items()], warnings)

    def game(self, key: str) -> PicturedGame:
        for opening in self._openings:
            if key in opening:
                return opening[key]
        raise InputError("I no longer have that game. Open it again.")

    def is_kept(self, key: str) -> bool:
        return key in self._kept and (self._library.folder / self._kept[key]).exists()

    def keep(self, key: str) -> None:
        """Saves a game in the library, once however often it is asked."""
        if not self.is_kept(key):
            self._kept[key] = self._library.add(self.game(key))
