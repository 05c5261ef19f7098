"""Saved games on the page. `?game=` gives one's id in the library; without it, the game is the one on the screen."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from referee.game.state import GameState, Sight
from referee.server.replies import GameList, ReplayPage, ReviewPage
from referee.server.requests import ask, download, jpeg_or_nothing, loop_of, reply
from referee.storage.export import export_html
from referee.storage.library import pictures_folder, saved_picture
from referee.storage.record import Record
from referee.views.display import board
from referee.views.review import GameReview, game_review
from referee.views.seating import seated, seated_game


@dataclass(frozen=True)
class _OpenedGame:
    record: Record
    folder: Path | None
    unsaved: dict[str, bytes] = field(default_factory=dict)
    camera_turns: int = 0

    def picture(self, name: str) -> bytes | None:
        return self.unsaved.get(name) or saved_picture(self.folder, self.record, name)

    def replay(self) -> ReplayPage:
        bare = replace(GameState.under(self.record.game.setup), sight=Sight(camera_turns=self.camera_turns))
        replay = self.record.replay
        return ReplayPage(replay.started, board(seated(bare)), replay.calls)


async def _opened(request: Request) -> _OpenedGame:
    room = loop_of(request).room
    id = request.query_params.get("game")

    def on_screen() -> _OpenedGame:
        store = room.shown.store
        return _OpenedGame(
            store.record, store.record_folder, store.unsaved_pictures, room.shown.state.sight.camera_turns
        )

    def saved(id: str) -> _OpenedGame:
        return _OpenedGame(room.library.load(id), pictures_folder(room.library.path(id)))

    return await (ask(request, on_screen) if id is None else run_in_threadpool(saved, id))


async def _review_of(request: Request, opened: _OpenedGame) -> GameReview | None:
    """The review of a game that is over."""
    game = opened.record.game
    if not (game.closed or game.outcome):
        return None
    equipment = loop_of(request).room.options.equipment
    search = equipment.live_runner(partial(game_review, seated_game(game), equipment.budget))
    review: GameReview = await asyncio.wrap_future(search)
    return review


def _games(request: Request) -> Response:
    room = loop_of(request).room
    playing = room.players.store.folder
    return reply(GameList([game.row for game in room.library.games()], str(playing) if playing else None))


async def _delete(request: Request) -> Response:
    room = loop_of(request).room
    id = request.query_params.get("game", "")
    await run_in_threadpool(room.library.delete, id)
    await ask(request, lambda: room.decline_to_resume(id))
    return reply({})


async def _replay(request: Request) -> Response:
    return reply(await run_in_threadpool((await _opened(request)).replay))


async def _review(request: Request) -> Response:
    return reply(ReviewPage(await _review_of(request, await _opened(request))))


async def _picture(request: Request) -> Response:
    opened = await _opened(request)
    return jpeg_or_nothing(await run_in_threadpool(opened.picture, request.query_params.get("name", "")))


async def _record(request: Request) -> Response:
    if (id := request.query_params.get("game")) is None:
        name, data = "walkabout-game.json", (await _opened(request)).record.to_bytes()
    else:
        name, data = await run_in_threadpool(loop_of(request).room.library.download, id)
    return download(data, "application/json", name)


async def _export(request: Request) -> Response:
    opened = await _opened(request)
    data = await run_in_threadpool(export_html, opened.record, opened.picture, await _review_of(request, opened))
    return download(data, "text/html", f"walkabout-{opened.record.started:%Y-%m-%d_%H-%M}.html")


ROUTES = (
    Route("/games", _games),
    Route("/games/delete", _delete, methods=["POST"]),
    Route("/games/replay", _replay),
    Route("/games/review", _review),
    Route("/games/picture", _picture),
    Route("/games/record", _record),
    Route("/games/export", _export),
)
