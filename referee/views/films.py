"""What is shown while a film is read."""

from __future__ import annotations

from referee.views.status import Status
from referee.views.words import counted

NOT_THE_TABLE = "This is a film. Go back to the table for that."


def reading(share: float | None) -> Status:
    so_far = "" if share is None else f": {share:.0%}"
    return Status("film", f"Reading the film{so_far}.", "Its review follows.")


def read(games: int) -> Status:
    if not games:
        return Status("film", "I saw no move in this film.", "It must show the whole mat, from a camera that is still.")
    return Status("film", f"I found {counted(games, 'game')} in this film.", "Only what you keep is saved.")
