"""Everything that a session adds to the judge's calls."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from referee.game.state import GameState
from referee.storage.record import Record
from referee.table.hints import Hints
from referee.table.opponent import Opponent
from referee.table.reviews import Reviewer
from referee.table.score import Scoreboard
from referee.views.event import Event


class Match:
    """`live` searches run in another process, so that they never hold up the frames."""

    def __init__(self, earlier: Iterable[Record], *, live: bool, hints: bool, reviews: bool) -> None:
        self.live, self._reviews = live, reviews
        self.opponent, self.hints, self.reviewer = Opponent(), Hints(allowed=hints), Reviewer()
        self.scoreboard = Scoreboard(earlier)

    def with_score(self, event: Event, state: GameState) -> Event:
        if event.event not in ("win", "draw") or not (score := self.scoreboard.score(state)):
            return event
        wins = {player.value: count for player, count in score.wins.items()}
        return replace(event, message=f"{event.message} {score.message}", score=wins)

    def follow(self, state: GameState, t: float) -> list[Event]:
        """The hints and reviews that have become ready."""
        return self.hints.follow(state, t) + (self.reviewer.follow(state, t, live=self.live) if self._reviews else [])

    def close(self) -> None:
        for part in (self.opponent, self.hints, self.reviewer):
            part.close()
