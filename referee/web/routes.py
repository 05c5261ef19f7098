"""What the page can ask for. These routes are private to it."""

from __future__ import annotations

import asyncio
import json
import secrets
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from referee.errors import InputError, RefereeError
from referee.files import blaming
from referee.sources.cameras import cameras
from referee.sources.photos import decode
from referee.web.phone import qr_in_svg
from referee.web.room import Room

_PAGE = Path(__file__).with_name("page")
# Windows' registry may call a script plain text, which browsers refuse to run.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_PHONE_MEGAPIXELS = 9
_QUIET_S = 1.0


def _room(request: Request) -> Room:
    room: Room = request.app.state.room
    return room


async def _ask(request: Request, wish: Callable[[], Any]) -> Any:
    return await asyncio.wrap_future(_room(request).ask(wish))


def _page(request: Request) -> Response:
    name = request.path_params.get("name", "index.html")
    path = next((path for path in _PAGE.iterdir() if path.name in (name, f"{name}.html")), None)
    return FileResponse(path, media_type=_TYPES[path.suffix]) if path else Response(status_code=404)


async def _events(request: Request) -> Response:
    """A slow tab misses states, never calls, and nothing waits for it."""
    room, loop, changed = _room(request), asyncio.get_running_loop(), asyncio.Event()

    def wake() -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(changed.set)

    async def states() -> AsyncIterator[str]:
        room.listeners.add(wake)
        sent = "{}"
        try:
            while not request.app.state.closing:
                changed.clear()
                if room.state != sent:
                    yield f"data: {(sent := room.state)}\n\n"
                try:
                    await asyncio.wait_for(changed.wait(), _QUIET_S)
                except TimeoutError:
                    continue
        finally:
            room.listeners.discard(wake)

    return StreamingResponse(states(), media_type="text/event-stream")


async def _picture(request: Request) -> Response:
    room, name = _room(request), request.path_params["name"]
    latest = room.shots.latest
    data = (latest and latest.jpeg) if name == "live" else room.foul_pictures.get(name)
    return Response(data, media_type="image/jpeg") if data else Response(status_code=204)


def _cameras(_: Request) -> Response:
    return JSONResponse([{"number": camera.number, "name": camera.name} for camera in cameras()])


def _qr(request: Request) -> Response:
    url = _room(request).phone_url
    return Response(qr_in_svg(url), media_type="image/svg+xml") if url else Response(status_code=404)


async def _record(request: Request) -> Response:
    data = await _ask(request, lambda: _room(request).session.store.record.to_bytes())
    return Response(
        data,
        media_type="application/json",
        headers={"content-disposition": 'attachment; filename="walkabout-game.json"'},
    )


async def _order(request: Request) -> Response:
    try:
        details = json.loads(await request.body() or "{}")
    except (ValueError, RecursionError):
        raise InputError("The request is not JSON.") from None
    return JSONResponse(await _ask(request, lambda: _room(request).obey(request.path_params["order"], details)))


async def _frame(request: Request) -> Response:
    room = _room(request)
    picture = await run_in_threadpool(decode, await request.body(), "The phone's picture", _PHONE_MEGAPIXELS)
    if phone := room.phone:
        room.phone_heard = True
        phone.push(picture)
    return Response(status_code=204)


async def _recording(request: Request) -> Response:
    room = _room(request)
    path = Path(room.uploads.name) / secrets.token_hex(8)
    with blaming("write", path), path.open("wb") as file:
        async for chunk in request.stream():
            file.write(chunk)
    await _ask(request, lambda: room.play_upload(path, request.query_params.get("name", "the recording")[:200]))
    return JSONResponse({})


def _complain(_: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, 400)


def application(room: Room) -> Starlette:
    routes = [
        Route("/", _page),
        Route("/events", _events),
        Route("/pictures/{name}", _picture),
        Route("/cameras", _cameras),
        Route("/qr", _qr),
        Route("/record", _record),
        Route("/do/{order}", _order, methods=["POST"]),
        Route("/frame", _frame, methods=["POST"]),
        Route("/recording", _recording, methods=["POST"]),
        Route("/{name}", _page),
    ]
    app = Starlette(routes=routes, exception_handlers={RefereeError: _complain, ClientDisconnect: _complain})
    app.state.room, app.state.closing = room, False
    return app
