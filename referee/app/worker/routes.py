"""What only the app's page asks for. It has the camera and the decoders, so it says what it is about to send."""

from __future__ import annotations

import tempfile
from pathlib import Path

import numpy as np
from msgspec import Struct

from referee.api.games import HEAD_BYTES, file_kind
from referee.app.worker.camera import SentFrames
from referee.common.errors import InputError
from referee.server import files
from referee.server.photo import read_photo
from referee.server.requests import Answer, Request, Routes, decoded, file_name, reply
from referee.server.room import OpenedFile
from referee.sources.photos import Still


class _Recording(Struct):
    seconds: float | None


async def _camera(request: Request) -> Answer:
    request.room.watch(SentFrames("the camera", live=True))
    return reply({})


async def _demo(request: Request) -> Answer:
    request.room.play(SentFrames("the demo", seconds=decoded(request.body, _Recording).seconds, paced=True))
    return reply(OpenedFile(film=request.room.shown.key))


async def _film(request: Request) -> Answer:
    film = SentFrames(file_name(request.query), seconds=decoded(request.body, _Recording).seconds)
    return reply(request.room.open(film))


async def _end(request: Request) -> Answer:
    """Ends the recording on this screen, by asking it for a frame that has not been put."""
    if (recording := request.room.recording) and recording.key == request.query.get("screen"):
        recording.advance()
    return reply({})


async def _kind(request: Request) -> Answer:
    return reply({"kind": file_kind(file_name(request.query), request.body[:HEAD_BYTES])})


async def _file(request: Request) -> Answer:
    """Opens a record or a list of moves."""
    name = file_name(request.query)
    if file_kind(name, request.body[:HEAD_BYTES]) in ("photo", "film"):
        raise InputError(f"{name} is not a record or a list of moves.")
    with tempfile.NamedTemporaryFile(delete=False) as copy:
        copy.write(request.body)
    return reply(request.room.open(files.contents(Path(copy.name), name, request.room.rules)))


async def _pixels(request: Request) -> Answer:
    """Reads a photo from its red, green, blue and alpha."""
    rgba = np.frombuffer(request.body, np.uint8).reshape(-1, int(request.query["width"]), 4)
    still = Still.of(np.ascontiguousarray(rgba[..., 2::-1]))
    return reply(request.room.open(read_photo(still, file_name(request.query))))


ROUTES: Routes = {
    ("POST", "camera"): _camera,
    ("POST", "demo"): _demo,
    ("POST", "film"): _film,
    ("POST", "film/end"): _end,
    ("POST", "file/kind"): _kind,
    ("POST", "file"): _file,
    ("POST", "pixels"): _pixels,
}
