"""What the routes have in common."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import quote

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from referee.common.errors import InputError
from referee.server.loop import FrameLoop
from referee.views.encoding import for_page, from_page

_T = TypeVar("_T")


def loop_of(request: Request) -> FrameLoop:
    loop: FrameLoop = request.app.state.loop
    return loop


async def ask(request: Request, work: Callable[[], _T]) -> _T:
    """The result of some work that is done on the frame loop's thread."""
    return await asyncio.wrap_future(loop_of(request).ask(work))


def reply(view: object) -> Response:
    return Response(json.dumps(for_page(view)), media_type="application/json")  # ASCII, whatever a file is called


async def body_of(request: Request, shape: type[_T]) -> _T:
    try:
        return msgspec.json.decode(await request.body() or b"{}", type=shape, dec_hook=from_page)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise InputError(f"I didn't understand that request: {error}.") from None


def download(data: bytes, media_type: str, name: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    return Response(data, media_type=media_type, headers={"content-disposition": disposition})


def jpeg_or_nothing(data: bytes | None) -> Response:
    return Response(data, media_type="image/jpeg") if data else Response(status_code=204)
