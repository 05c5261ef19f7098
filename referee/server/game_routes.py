"""Games on the page. `?game=` gives an id in the library, and `?opened=` a key on the desk.

With neither, the game is the one on the screen.
"""

from __future__ import annotations

import asyncio

from referee.server.games import ShownGame
from referee.server.replies import GameList
from referee.server.requests import Answer, Request, Routes, download, jpeg_or_nothing, reply
from referee.views.review import GameReview


async def _shown(request: Request) -> ShownGame:
    room = request.room
    if (id := request.query.get("game")) is not None:
        return await request.aside(lambda: ShownGame.saved(room.library, id))
    key = request.query.get("opened")
    return await request.at_table(lambda: ShownGame.on_screen(room) if key is None else ShownGame.opened(room, key))


async def _review_of(request: Request, shown: ShownGame) -> GameReview | None:
    return await asyncio.wrap_future(request.room.reviews.of(shown.record.game)) if shown.may_review else None


async def _games(request: Request) -> Answer:
    playing = request.room.players.store.folder
    games = await request.aside(request.room.library.games)
    return reply(GameList([game.row for game in games], str(playing) if playing else None))


async def _delete(request: Request) -> Answer:
    room = request.room
    id = request.query.get("game", "")
    await request.aside(lambda: room.library.delete(id))
    await request.at_table(lambda: room.decline_to_resume(id))
    return reply({})


async def _replay(request: Request) -> Answer:
    return reply(await request.aside((await _shown(request)).replay))


async def _review(request: Request) -> Answer:
    shown = await _shown(request)
    review = await _review_of(request, shown)
    return reply(await request.aside(lambda: shown.review_page(review)))


async def _picture(request: Request) -> Answer:
    shown = await _shown(request)
    return jpeg_or_nothing(await request.aside(lambda: shown.pictured.picture(request.query.get("name", ""))))


async def _record(request: Request) -> Answer:
    if (id := request.query.get("game")) is None:
        name, data = "walkabout-game.json", (await _shown(request)).record.to_bytes()
    else:
        name, data = await request.aside(lambda: request.room.library.download(id))
    return download(data, "application/json", name)


async def _export(request: Request) -> Answer:
    shown = await _shown(request)
    review = await _review_of(request, shown)
    name, data = await request.aside(lambda: shown.export(review))
    return download(data, "text/html; charset=utf-8", name)


ROUTES: Routes = {
    ("GET", "games"): _games,
    ("POST", "games/delete"): _delete,
    ("GET", "games/replay"): _replay,
    ("GET", "games/review"): _review,
    ("GET", "games/picture"): _picture,
    ("GET", "games/record"): _record,
    ("GET", "games/export"): _export,
}
