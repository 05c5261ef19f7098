"""A game as one web page that loads nothing: its replay, its pictures and its review."""

from __future__ import annotations

import hashlib
import json
from base64 import b64encode
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from string import Template

from msgspec import structs

from referee.common.errors import InputError
from referee.storage.pictures import shows_only_mat
from referee.storage.record import Record
from referee.views.encoding import for_programs
from referee.views.replay import Replay, marked
from referee.views.review import GameReview


class ExportedGame(Replay, frozen=True):
    pictures: dict[str, str]  # JPEGs in base 64, by name
    review: GameReview | None
    live: bool  # `started` is when it was played, and not when a video or a list was read


def export_html(record: Record, picture: Callable[[str], bytes | None], review: GameReview | None) -> bytes:
    """The page. `picture` gives a JPEG by its name; any that are missing, or show the room, are left out."""
    replay = marked(record.replay, review)
    replay = structs.replace(replay, calls=tuple(row for row in replay.calls if row.listed))
    names = [name for row in replay.calls for name in (row.picture_before, row.picture) if name]
    found = {name: picture(name) for name in dict.fromkeys(names)}
    pictures = {name: b64encode(data).decode() for name, data in found.items() if data and shows_only_mat(data)}
    game = for_programs(ExportedGame(**structs.asdict(replay), pictures=pictures, review=review, live=record.live))
    page, style, script = (
        (files("referee") / "page" / "export" / name).read_text(encoding="utf-8")
        for name in ("game.html", "game.css", "game.js")
    )
    # The players' text goes in only as JSON, with no `<` that could end its element.
    data = json.dumps(game).replace("<", "\\u003c")
    parts = {"style": style, "script": script, "style_hash": _hash(style), "script_hash": _hash(script)}
    return Template(page).substitute(parts, data=data).encode()


def check_page_name(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):  # which also keeps it off the game's own files
        raise InputError(f"The page's name must end in .html, for a browser to open it; {path} doesn't.")


def is_export(head: bytes) -> bool:
    """Whether a file that starts so is a page from `export_html`."""
    signs = (b"<title>A game of Walkabout</title>", b"default-src 'none'; img-src data:; style-src 'sha256-")
    return head.startswith(b"<!doctype html>") and all(sign in head for sign in signs)


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
