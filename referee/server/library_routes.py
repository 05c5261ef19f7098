"""Saved games on the page. `?game=` gives one's id in the library; without it, the game is the one on the screen."""

from __future__ import annotations

import asyncio
import json
from dataclasses import dataclass, field
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.host.background import in_background
from referee.server import game_views
from referee.server.requests import ask, download, jpeg_or_nothing, loop_of
from referee.storage.export import export_html
from referee.storage.library import pictures_folder
from referee.storage.record import Record
from referee.table.reviews import GameReview, review_game
from referee.views.replay import picture


@dataclass(frozen=True)
class _Opened:
    record: Record
    folder: Path | None
    unsaved: dict[str, bytes] = field(default_factory=dict)

    def picture(self, name: str) -> bytes | None:
        return self.unsaved.get(name) or picture(self.folder, self.record, name)


async def _opened(request: Request) -> _Opened:
    sessions, id = loop_of(request).sessions, request.query_params.get("game")

    def on_screen() -> _Opened:
        store = sessions.shown.session.store
        return _Opened(store.record, store.record_folder, store.unsaved_pictures)

    def saved(id: str) -> _Opened:
        return _Opened(sessions.library.load(id), pictures_folder(sessions.library.path(id)))

    return await (ask(request, on_screen) if id is None else run_in_threadpool(saved, id))


async def _review_of(opened: _Opened) -> GameReview | None:
    """None for a game that may go on, so that nothing is given away."""
    game = opened.record.game
    return await asyncio.wrap_future(in_background(review_game, game)) if game.closed or game.outcome else None


def _games(request: Request) -> Response:
    sessions = loop_of(request).sessions
    playing = sessions.players.session.store.folder
    games = [game.to_json() | {"playing": game.path == playing} for game in sessions.library.games()]
    return Response(json.dumps({"games": games}), media_type="application/json")  # ASCII, whatever a file is called


async def _delete(request: Request) -> Response:
    sessions, id = loop_of(request).sessions, request.query_params.get("game", "")
    await run_in_threadpool(sessions.library.delete, id)
    await ask(request, lambda: sessions.decline_to_resume(id))
    return JSONResponse({})


async def _replay(request: Request) -> Response:
    return JSONResponse(await run_in_threadpool(game_views.replay, (await _opened(request)).record))


async def _review(request: Request) -> Response:
    review = await _review_of(opened := await _opened(request))
    return JSONResponse({"review": review and game_views.review(review, opened.record.game.setup)})


async def _picture(request: Request) -> Response:
    opened, name = await _opened(request), request.query_params.get("name", "")
    return jpeg_or_nothing(await run_in_threadpool(opened.picture, name))


async def _record(request: Request) -> Response:
    if (id := request.query_params.get("game")) is None:
        name, data = "walkabout-game.json", (await _opened(request)).record.to_bytes()
    else:
        name, data = await run_in_threadpool(loop_of(request).sessions.library.download, id)
    return download(data, "application/json", name)


async def _export(request: Request) -> Response:
    opened = await _opened(request)
    data = await run_in_threadpool(export_html, opened.record, opened.picture, await _review_of(opened))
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
