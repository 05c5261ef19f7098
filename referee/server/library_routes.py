"""Games on the page. `?game=` gives an id in the library, and `?opened=` a key on the desk.

With neither, the game is the one on the screen.
"""

from __future__ import annotations

import asyncio

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from referee.server.games import ShownGame
from referee.server.replies import GameList
from referee.server.requests import ask, download, jpeg_or_nothing, loop_of, reply
from referee.views.review import GameReview


async def _shown(request: Request) -> ShownGame:
    room = loop_of(request).room
    if (id := request.query_params.get("game")) is not None:
        return await run_in_threadpool(ShownGame.saved, room.library, id)
    key = request.query_params.get("opened")
    return await ask(request, lambda: ShownGame.on_screen(room) if key is None else ShownGame.opened(room, key))


async def _review_of(request: Request, shown: ShownGame) -> GameReview | None:
    reviews = loop_of(request).room.reviews
    return await asyncio.wrap_future(reviews.of(shown.record.game)) if shown.may_review else None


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
    return reply(await run_in_threadpool((await _shown(request)).replay))


async def _review(request: Request) -> Response:
    shown = await _shown(request)
    return reply(await run_in_threadpool(shown.review_page, await _review_of(request, shown)))


async def _picture(request: Request) -> Response:
    shown = await _shown(request)
    return jpeg_or_nothing(await run_in_threadpool(shown.pictured.picture, request.query_params.get("name", "")))


async def _record(request: Request) -> Response:
    if (id := request.query_params.get("game")) is None:
        name, data = "walkabout-game.json", (await _shown(request)).record.to_bytes()
    else:
        name, data = await run_in_threadpool(loop_of(request).room.library.download, id)
    return download(data, "application/json", name)


async def _export(request: Request) -> Response:
    shown = await _shown(request)
    name, data = await run_in_threadpool(shown.export, await _review_of(request, shown))
    return download(data, "text/html", name)


ROUTES = (
    Route("/games", _games),
    Route("/games/delete", _delete, methods=["POST"]),
    Route("/games/replay", _replay),
    Route("/games/review", _review),
    Route("/games/picture", _picture),
    Route("/games/record", _record),
    Route("/games/export", _export),
)
