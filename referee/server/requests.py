"""A request and its answer, whether they travel by HTTP or to a browser's worker."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar
from urllib.parse import quote

import msgspec

from referee.common.errors import InputError
from referee.server.room import Room
from referee.views.encoding import for_page, from_page

OWN_FAULT = "I hit a fault of my own, and couldn't do that."
NO_PAIRING = "To use a phone, start the referee with `referee --phone`."
_LONGEST_FILE_NAME = 200

_T = TypeVar("_T")


class Doer(Protocol):
    def __call__(self, work: Callable[[], _T], /) -> Awaitable[_T]: ...


@dataclass(frozen=True)
class Request:
    room: Room
    query: Mapping[str, str]
    body: bytes
    at_table: Doer  # between two frames, so that the work may change the room
    aside: Doer  # where it holds up no frame, if there is such a place
    is_paired: bool = False  # with phones


class Answer(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


Handler = Callable[[Request], Awaitable[Answer]]
Routes = Mapping[tuple[str, str], Handler]  # by method and path


def decoded(body: bytes, shape: type[_T]) -> _T:
    try:
        return msgspec.json.decode(body or b"{}", type=shape, dec_hook=from_page)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise InputError(f"I didn't understand that request: {error}.") from None


def file_name(query: Mapping[str, str]) -> str:
    return query.get("name", "the file")[-_LONGEST_FILE_NAME:]


def reply(view: object, status: int = 200) -> Answer:
    text = json.dumps(for_page(view))  # ASCII, whatever a file is called
    return Answer(status, {"content-type": "application/json"}, text.encode())


def download(data: bytes, media_type: str, name: str) -> Answer:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    return Answer(200, {"content-type": media_type, "content-disposition": disposition}, data)


def jpeg_or_nothing(data: bytes | None) -> Answer:
    return Answer(200, {"content-type": "image/jpeg"}, data) if data else Answer(204, {}, b"")
