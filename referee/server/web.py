"""The routes over HTTP, with those that only a computer has: the page's files, streams, uploads and phones."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from referee.common.errors import InputError, RefereeError
from referee.server import requests, uploads
from referee.server.guard import refusal
from referee.server.loop import FrameLoop
from referee.server.pairing import Pairing
from referee.server.phone import qr_in_svg
from referee.server.phone_camera import PhoneCamera
from referee.server.replies import NewAddress
from referee.server.routes import ROUTES
from referee.sources.addresses import without_password
from referee.sources.photos import decode
from referee.sources.streams import open_stream

_PAGE = Path(__file__).parents[1] / "page"
# Windows' registry may call a script plain text, which browsers refuse to run.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_PHONE_MEGAPIXELS = 9
_STREAMS_KEPT = 4

_T = TypeVar("_T")


class _Stream(msgspec.Struct):
    address: str


def _loop_of(request: Request) -> FrameLoop:
    loop: FrameLoop = request.app.state.loop
    return loop


async def _ask(request: Request, work: Callable[[], _T]) -> _T:
    """The result of some work that is done on the frame loop's thread."""
    return await asyncio.wrap_future(_loop_of(request).ask(work))


def _response(answer: requests.Answer) -> Response:
    return Response(answer.body, answer.status, answer.headers)


def _reply(view: object) -> Response:
    return _response(requests.reply(view))


async def _routed(handler: requests.Handler, request: Request) -> Response:
    loop = _loop_of(request)
    query = {**request.query_params, **request.path_params}
    body = await request.body()
    asked = requests.Request(loop.room, query, body, partial(_ask, request), run_in_threadpool, bool(loop.pairing))
    return _response(await handler(asked))


def _pairing(request: Request) -> Pairing:
    if (pairing := _loop_of(request).pairing) is None:
        raise InputError(requests.NO_PAIRING)
    return pairing


def _page(request: Request) -> Response:
    name = request.path_params.get("name", "index.html")
    if (path := next((path for path in _PAGE.iterdir() if path.name == name and path.suffix in _TYPES), None)) is None:
        raise HTTPException(404)
    return FileResponse(path, media_type=_TYPES[path.suffix])


async def _state(request: Request) -> Response:
    """The state, once it is later than the version that the page has."""
    feed = _loop_of(request).feed
    known = request.query_params.get("after", "")
    await feed.wait(known, f"{request.url.scheme} {request.client and request.client.host}")
    version, state = feed.latest
    if feed.closed or feed.stuck:
        return Response(status_code=410 if feed.closed else 503)
    if version == known or not version:
        return Response(status_code=204)
    return Response(state, media_type="application/json", headers={"state-version": version})


async def _stream(request: Request) -> Response:
    """Watches a stream. It is opened here, as that can take seconds in which the mat would go unwatched."""
    room = _loop_of(request).room
    address = requests.decoded(await request.body(), _Stream).address
    source = await run_in_threadpool(open_stream, address)

    def watch() -> None:
        room.watch(source)
        latest_first = dict.fromkeys([without_password(address), *room.settings.streams])
        room.remember(streams=tuple(latest_first)[:_STREAMS_KEPT])

    await _ask(request, watch)
    return _reply({})


async def _file(request: Request) -> Response:
    room = _loop_of(request).room
    name = requests.file_name(request.query_params)
    contents = await uploads.receive(request.stream(), name, room.rules)
    return _reply(await _ask(request, lambda: room.open(contents)))


async def _frame(request: Request) -> Response:
    picture = await run_in_threadpool(decode, await request.body(), "The phone's picture", _PHONE_MEGAPIXELS)
    phone = _loop_of(request).room.phone
    return Response(status_code=204 if phone and phone.offer(request.query_params.get("sender", "?"), picture) else 409)


def _qr(request: Request) -> Response:
    return Response(qr_in_svg(_pairing(request).url), media_type="image/svg+xml")


async def _unpair(request: Request) -> Response:
    pairing = _pairing(request)
    room = _loop_of(request).room
    if request.url.scheme != "http":
        raise InputError("Do that on the computer.")

    def revoke() -> None:
        pairing.revoke()
        if room.phone:
            room.watch(PhoneCamera())

    await _ask(request, revoke)
    return _reply(NewAddress(f"/{pairing.token}/"))


def _complain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(request.headers, error.status_code, "There is no such page. Use the address that I printed.")
    return refusal(request.headers, 400, str(error))


def application(loop: FrameLoop) -> Starlette:
    routes = [
        Route("/", _page),
        Route("/phone", _page),
        Route("/state", _state),
        Route("/qr", _qr),
        *(Route(f"/{path}", partial(_routed, handler), methods=[method]) for (method, path), handler in ROUTES.items()),
        Route("/stream", _stream, methods=["POST"]),
        Route("/unpair", _unpair, methods=["POST"]),
        Route("/frame", _frame, methods=["POST"]),
        Route("/file", _file, methods=["POST"]),
        Route("/{name}", _page),
    ]
    handled = (RefereeError, ClientDisconnect, HTTPException)
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys(handled, _complain))
    app.state.loop = loop
    return app
