"""A game as one web page that loads nothing: its replay, its pictures and its review."""

from __future__ import annotations

import hashlib
import json
from base64 import b64encode
from collections.abc import Callable
from importlib.resources import files
from string import Template

from referee.storage.record import Record
from referee.table.reviews import GameReview
from referee.views.replay import replay, review_json


def export_html(record: Record, picture: Callable[[str], bytes | None], review: GameReview | None) -> bytes:
    """`picture` gives a JPEG by its name; any that are missing are left out."""
    game = replay(record)
    found = {name: picture(name) for call in game["calls"] if (name := call["picture"])}
    game["pictures"] = {name: b64encode(data).decode() for name, data in found.items() if data}
    game["review"] = review_json(review) if review else None
    page, style, script = (
        (files("referee") / "page" / "export" / name).read_text(encoding="utf-8")
        for name in ("game.html", "game.css", "game.js")
    )
    # The players' text goes in only as JSON, with no `<` that could end its element.
    data = json.dumps(game).replace("<", "\\u003c")
    parts = {"style": style, "script": script, "style_hash": _hash(style), "script_hash": _hash(script)}
    return Template(page).substitute(parts, data=data).encode()


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
