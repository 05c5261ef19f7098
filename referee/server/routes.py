"""What the page can ask for. These routes are private to it."""

from __future__ import annotations

import asyncio
from pathlib import Path

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from referee.common.errors import InputError, RefereeError
from referee.judge.commands import Command
from referee.judge.obedience import Refusal
from referee.server import library_routes, uploads
from referee.server.guard import refusal
from referee.server.loop import FrameLoop
from referee.server.orders import AnyRequest, Order, WatchPhone
from referee.server.pairing import Pairing
from referee.server.phone import qr_in_svg
from referee.server.phone_camera import PhoneCamera
from referee.server.photo import PhotoQuestion
from referee.server.replies import NewAddress
from referee.server.requests import ask, body_of, download, jpeg_or_nothing, loop_of, reply
from referee.sources.addresses import without_password
from referee.sources.photos import decode
from referee.sources.streams import open_stream
from referee.views.sentences import REFUSALS

_PAGE = Path(__file__).parents[1] / "page"
# Windows' registry may call a script plain text, which browsers refuse to run.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_PHONE_MEGAPIXELS = 9
_STREAMS_KEPT = 4
_LONGEST_FILE_NAME = 200


class _Stream(msgspec.Struct):
    address: str


def _pairing(request: Request) -> Pairing:
    if (pairing := loop_of(request).pairing) is None:
        raise InputError("To use a phone, start the referee with `referee --phone`.")
    return pairing


def _page(request: Request) -> Response:
    name = request.path_params.get("name", "index.html")
    if (path := next((path for path in _PAGE.iterdir() if path.name == name and path.suffix in _TYPES), None)) is None:
        raise HTTPException(404)
    return FileResponse(path, media_type=_TYPES[path.suffix])


async def _state(request: Request) -> Response:
    """The state, once it is later than the version that the page has."""
    feed = loop_of(request).feed
    known = request.query_params.get("after", "")
    await feed.wait(known, f"{request.url.scheme} {request.client and request.client.host}")
    version, state = feed.latest
    if feed.closed or feed.stuck:
        return Response(status_code=410 if feed.closed else 503)
    if version == known or not version:
        return Response(status_code=204)
    return Response(state, media_type="application/json", headers={"state-version": version})


async def _picture(request: Request) -> Response:
    return jpeg_or_nothing(loop_of(request).room.shown.picture_named(request.path_params["name"]))


async def _command(request: Request) -> Response:
    """Obeys a command or an order. One that names a `screen` is refused if another is being shown."""
    room = loop_of(request).room
    given: Command | Order = await body_of(request, AnyRequest)
    if isinstance(given, WatchPhone):
        _pairing(request)

    def carry_out() -> object:
        if request.query_params.get("screen", room.shown.key) != room.shown.key:
            raise InputError(REFUSALS[Refusal.STALE])
        if isinstance(given, Order):
            return given.carry_out(room)
        room.shown.say(room.shown.step(given))
        return None

    return reply(await ask(request, carry_out) or {})


async def _stream(request: Request) -> Response:
    """Watches a stream. It is opened here, as that can take seconds in which the mat would go unwatched."""
    room = loop_of(request).room
    address = (await body_of(request, _Stream)).address
    source = await run_in_threadpool(open_stream, address)

    def watch() -> None:
        room.watch(source)
        latest_first = dict.fromkeys([without_password(address), *room.settings.streams])
        room.remember(streams=tuple(latest_first)[:_STREAMS_KEPT])

    await ask(request, watch)
    return reply({})


async def _file(request: Request) -> Response:
    room = loop_of(request).room
    name = request.query_params.get("name", "the file")[-_LONGEST_FILE_NAME:]
    contents = await uploads.receive(request.stream(), name, room.rules)
    return reply(await ask(request, lambda: room.open(contents)))


def _photo(request: Request) -> Response:
    return jpeg_or_nothing(loop_of(request).room.desk.photo)


async def _photo_hint(request: Request) -> Response:
    room = loop_of(request).room
    equipment = room.options.equipment
    search = (await body_of(request, PhotoQuestion)).search(room.rules, equipment.budget)
    return reply(await asyncio.wrap_future(equipment.live_runner(search)))


async def _frame(request: Request) -> Response:
    picture = await run_in_threadpool(decode, await request.body(), "The phone's picture", _PHONE_MEGAPIXELS)
    phone = loop_of(request).room.phone
    return Response(status_code=204 if phone and phone.offer(request.query_params.get("sender", "?"), picture) else 409)


def _qr(request: Request) -> Response:
    return Response(qr_in_svg(_pairing(request).url), media_type="image/svg+xml")


async def _unpair(request: Request) -> Response:
    pairing = _pairing(request)
    room = loop_of(request).room
    if request.url.scheme != "http":
        raise InputError("Do that on the computer.")

    def revoke() -> None:
        pairing.revoke()
        if room.phone:
            room.watch(PhoneCamera())

    await ask(request, revoke)
    return reply(NewAddress(f"/{pairing.token}/"))


def _mat(request: Request) -> Response:
    from referee.views.printed_mat import mat_pdf  # noqa: PLC0415 - the PDF library is slow to load

    try:
        tile_mm = float(request.query_params.get("tile_mm", "25"))
    except ValueError:
        raise InputError("Give the tiles' width as a number of millimetres.") from None
    data, paper = mat_pdf(tile_mm)
    return download(data, "application/pdf", f"walkabout-mat-{tile_mm:g}mm-{paper}.pdf")


def _complain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(request.headers, error.status_code, "There is no such page. Use the address that I printed.")
    return refusal(request.headers, 400, str(error))


def application(loop: FrameLoop) -> Starlette:
    routes = [
        Route("/", _page),
        Route("/phone", _page),
        Route("/state", _state),
        Route("/pictures/{name}", _picture),
        Route("/qr", _qr),
        *library_routes.ROUTES,
        Route("/mat", _mat),
        Route("/stream", _stream, methods=["POST"]),
        Route("/unpair", _unpair, methods=["POST"]),
        Route("/do", _command, methods=["POST"]),
        Route("/frame", _frame, methods=["POST"]),
        Route("/file", _file, methods=["POST"]),
        Route("/photo", _photo),
        Route("/photo/hint", _photo_hint, methods=["POST"]),
        Route("/{name}", _page),
    ]
    handled = (RefereeError, ClientDisconnect, HTTPException)
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys(handled, _complain))
    app.state.loop = loop
    return app
