"""What the page can ask for, of a computer or of the app's worker. These routes are private to it."""

from __future__ import annotations

import asyncio

from referee.common.errors import InputError
from referee.judge.commands import Command
from referee.judge.obedience import Refusal
from referee.server import game_routes
from referee.server.orders import AnyRequest, Order, WatchPhone
from referee.server.photo import PhotoQuestion
from referee.server.requests import NO_PAIRING, Answer, Request, Routes, decoded, download, jpeg_or_nothing, reply
from referee.views.sentences import REFUSALS


async def _command(request: Request) -> Answer:
    """Obeys a command or an order. One that names a `screen` is refused if another is being shown."""
    room = request.room
    given: Command | Order = decoded(request.body, AnyRequest)
    if isinstance(given, WatchPhone) and not request.is_paired:
        raise InputError(NO_PAIRING)

    def carry_out() -> object:
        if request.query.get("screen", room.shown.key) != room.shown.key:
            raise InputError(REFUSALS[Refusal.STALE])
        if isinstance(given, Order):
            return given.carry_out(room)
        room.shown.obey(given)
        return None

    return reply(await request.at_table(carry_out) or {})


async def _picture(request: Request) -> Answer:
    return jpeg_or_nothing(request.room.shown.picture_named(request.query["name"]))


async def _photo(request: Request) -> Answer:
    return jpeg_or_nothing(request.room.desk.photo)


async def _photo_hint(request: Request) -> Answer:
    equipment = request.room.options.equipment
    search = decoded(request.body, PhotoQuestion).search(request.room.rules, equipment.budget)
    return reply(await asyncio.wrap_future(equipment.live_runner(search)))


async def _mat(request: Request) -> Answer:
    try:
        tile_mm = float(request.query.get("tile_mm", "25"))
    except ValueError:
        raise InputError("Give the tiles' width as a number of millimetres.") from None

    def printed() -> Answer:
        from referee.views.printed_mat import mat_pdf  # noqa: PLC0415 - the PDF library is slow to load

        data, paper = mat_pdf(tile_mm)
        return download(data, "application/pdf", f"walkabout-mat-{tile_mm:g}mm-{paper}.pdf")

    return await request.aside(printed)


# A path's last part may be `{name}`, which is then given with the query.
ROUTES: Routes = {
    ("POST", "do"): _command,
    ("GET", "pictures/{name}"): _picture,
    ("GET", "photo"): _photo,
    ("POST", "photo/hint"): _photo_hint,
    ("GET", "mat"): _mat,
    **game_routes.ROUTES,
}
