"""A game that the page steps through or sends: the one on the screen, a saved one, or one on the desk."""

from __future__ import annotations

from dataclasses import dataclass, replace

from referee.game.state import GameState, Sight
from referee.server.replies import ReplayPage, ReviewPage
from referee.server.room import Room
from referee.storage.export import export_html
from referee.storage.library import Library, PicturedGame, pictures_folder
from referee.storage.record import Record
from referee.views.display import board
from referee.views.replay import marked
from referee.views.review import GameReview
from referee.views.seating import seated


@dataclass(frozen=True)
class ShownGame:
    pictured: PicturedGame
    may_review: bool  # not while it may go on at a table, so that nothing is given away
    camera_turns: int = 0
    can_keep: bool = False

    @classmethod
    def on_screen(cls, room: Room) -> ShownGame:
        store = room.shown.store
        pictured = PicturedGame(store.record, store.record_folder, store.unsaved_pictures)
        return cls(pictured, _is_over(store.record), room.shown.state.sight.camera_turns)

    @classmethod
    def saved(cls, library: Library, id: str) -> ShownGame:
        record = library.load(id)
        return cls(PicturedGame(record, pictures_folder(library.path(id))), _is_over(record) or not record.live)

    @classmethod
    def opened(cls, room: Room, key: str) -> ShownGame:
        return cls(room.desk.game(key), may_review=True, can_keep=not room.desk.is_kept(key))

    @property
    def record(self) -> Record:
        return self.pictured.record

    def replay(self) -> ReplayPage:
        bare = replace(GameState.under(self.record.game.setup), sight=Sight(camera_turns=self.camera_turns))
        replay = self.record.replay
        return ReplayPage(replay.started, board(seated(bare)), replay.calls, self.can_keep)

    def review_page(self, review: GameReview | None) -> ReviewPage:
        rows = marked(self.record.replay, review).calls
        return ReviewPage(review, {row.ply: row.mark for row in rows if row.ply and row.mark})

    def export(self, review: GameReview | None) -> tuple[str, bytes]:
        """A file name, and the page to send."""
        name = f"walkabout-{self.record.started:%Y-%m-%d_%H-%M}.html"
        return name, export_html(self.record, self.pictured.picture, review)


def _is_over(record: Record) -> bool:
    return bool(record.game.closed or record.game.outcome)
