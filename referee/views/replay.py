"""A game call by call, each with its position and its picture, ready to show. Squares are in the players' notation."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from referee.common.errors import InputError
from referee.common.files import read_bytes
from referee.game import calls as ev
from referee.game.timeline import Item, timeline
from referee.rules.position import SQUARES, Player, Position, turned
from referee.rules.steps import steps_of
from referee.storage.record import Record
from referee.table.reviews import GameReview, ReviewedMove
from referee.views import sentences as calls
from referee.views.status import line
from referee.views.words import Words

_PICTURE_MEGABYTES = 5


def replay(record: Record) -> dict[str, Any]:
    """Plain JSON values; docs/games.md lists them. It holds no review, so it gives nothing away."""
    game, summary = record.game, record.summary
    words, quarters = Words.under(game.setup), game.setup.quarters
    return {
        "started": summary.started.isoformat(),
        "players": {
            player.value: {"name": words.name(player), "colour": words.colour(player), "rgb": rgb}
            for player, rgb in zip(Player, game.setup.colours, strict=True)
        },
        "rules": asdict(game.setup.rules),
        "finished": summary.finished,
        "result": words.outcome(game.result) if game.result else None,
        "squares": [square.turned(quarters).name for square in SQUARES],
        "calls": _calls(record),
    }


def review_json(review: GameReview) -> dict[str, Any]:
    point = review.turning_point
    return {
        "message": review.message,
        "turning_point": point and finding_json(point),
        "moves": [finding_json(each) for each in review.moves],
    }


def finding_json(finding: ReviewedMove) -> dict[str, Any]:
    written = {
        name: str(value)
        for name in ("player", "move", "before", "position", "better")
        if (value := getattr(finding, name))
    }
    return vars(finding) | written


def picture(folder: Path | None, record: Record, name: str) -> bytes | None:
    """A JPEG of the record's own, from the folder of its game.json. None if it is missing, or is no such picture."""
    with suppress(InputError, OSError):
        if folder and name in record.pictures.values() and (path := folder / name).is_file() and not path.is_symlink():
            data = read_bytes(path, _PICTURE_MEGABYTES)
            return data if data.startswith(b"\xff\xd8") else None
    return None


def _calls(record: Record) -> list[dict[str, Any]]:
    items, rows = timeline(record.game), []
    words, quarters = Words.under(record.game.setup), record.game.setup.quarters
    plies = {item: ply for ply, item in enumerate(items.moves, 1)}
    for item in items.standing:
        call, state = ev.renamed(item.call, quarters), item.state
        if isinstance(call, ev.RepairChanged) and (call.cause not in ("done", "other-move") or not call.repair):
            continue
        steps = getattr(call, "repair", ())
        if isinstance(call, ev.MovePlayed):
            before = turned(state.game.turns[-2].position, quarters)
            steps = steps_of(before, call.player, call.move) if _fits(before, call) else ()
        rows.append(
            {
                "index": item.index,
                "part": item.part,
                "event": calls.public_kind(call),
                "t": round(call.t, 3),
                "player": str(call.player)
                if isinstance(call, ev.MovePlayed | ev.FoulCalled | ev.Won) and call.player
                else None,
                "message": _text(item, words, quarters),
                "move": str(call.move) if isinstance(call, ev.MovePlayed) else None,
                "ply": plies.get(item),
                "position": str(turned(state.on_mat, quarters)),
                "squares": [square.name for square in getattr(call, "squares", getattr(call, "line", ()))],
                "steps": words.repair(steps, getattr(call, "player", None) or state.viewer),
                "picture": None if item.pictured is None else record.pictures.get(item.pictured),
            }
        )
    return rows


def _fits(before: Position, call: ev.MovePlayed) -> bool:
    """A record may have been edited."""
    return len(call.move.path) == 1 or len(before[call.move.path[0]]) == len(call.move.path) - 1


def _text(item: Item, words: Words, quarters: int) -> str:
    if item.listed:
        return line(item, words, quarters).text
    if isinstance(item.call, ev.RepairChanged) and item.call.cause == "done":
        return "A step was done."
    return calls.summary(ev.renamed(item.call, quarters), words, item.state.viewer)
