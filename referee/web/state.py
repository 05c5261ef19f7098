"""What the page is told of the game. Points are shares of the picture's width and height."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from referee.calibration import words_for
from referee.rules.position import SQUARES, Player
from referee.seats import quarters
from referee.sighting import Blind, Busy
from referee.sitting import Sitting
from referee.vision import aim
from referee.vision.tile_set import first_colour
from referee.vision.view import size_of


def describe(sitting: Sitting, calls: Iterable[dict[str, Any]]) -> dict[str, Any]:
    table = sitting.table
    sheet, trouble, tiles = table.judge.sheet, table.judge.steward.trouble, table.eye.tiles
    on_mat = table.judge.steward.on_mat
    status, message = _status(sitting)
    players = {}
    for player in Player:
        colour = first_colour(tiles.samples, player)
        rgb = None if colour is None else colour[::-1].astype(int).tolist()
        players[player] = {
            "name": sheet.words.name(player),
            "colour": words_for(tiles.samples).name(player),
            "rgb": rgb,
            "inHand": sheet.now.position.in_hand(player),
        }
    # Squares go in the camera's order, so that the diagram lies the same way as the picture.
    names = [square.turned(quarters(table.seating.seat)) for square in SQUARES]
    squares = [
        {"name": name.name, "place": sheet.words.place(name), "stack": sheet.now.position[name], "seen": on_mat[name]}
        for name in names
    ]
    return {
        "status": status,
        "message": message,
        "players": players,
        "round": tiles.is_round or not tiles.samples,
        "toMove": sheet.now.to_move,
        "squares": squares,
        "marked": [square.name for square in trouble.squares] if trouble else [],
        "line": [square.name for square in sheet.outcome.squares] if sheet.outcome else [],
        "moves": [
            {"player": turn.mover, "move": str(turn.move), "words": sheet.words.move(turn.mover, turn.move)}
            if turn.move and turn.mover
            else {"words": "Taken as it stood."}
            for turn in sheet.turns[1:]
        ],
        "calls": list(calls),
        "seat": {"edge": table.seating.seat, "sure": table.seating.sure},
        "canAllow": table.judge.can_allow,
        "picture": _picture(sitting, [len(on_mat[name]) for name in names]),
    }


def _status(sitting: Sitting) -> tuple[str, str]:
    table = sitting.table
    judge, sheet, seen = table.judge, table.judge.sheet, table.observation
    if sitting.paused:
        return "paused", "When you carry on, I'll take the mat as it stands."
    if judge.steward.trouble and judge.steward.trouble.called:
        return "foul", judge.steward.foul_message()
    if sheet.outcome:
        return "won" if sheet.outcome.winner else "drawn", sheet.words.outcome(sheet.outcome)
    if table.eye.pose is None:
        return "aiming", seen.advice if isinstance(seen, Blind) else ""
    if judge.unclear or isinstance(seen, Blind):
        return "blind", seen.advice if isinstance(seen, Blind) else judge.unclear
    if judge.steward.trouble:
        return "pending", judge.steward.trouble.prompt
    return "hand" if isinstance(seen, Busy) else "watching", sheet.if_seated or sheet.whose_turn()


def _picture(sitting: Sitting, heights: list[int]) -> dict[str, Any] | None:
    if sitting.picture is None:
        return None
    eye, size = sitting.table.eye, size_of(sitting.picture)

    def shares(pixels: Any) -> Any:
        return (np.asarray(pixels) / size).round(4).tolist()

    if eye.pose is None:
        return {"size": size, "glimpsed": shares(eye.glimpsed)}
    tops = eye.pose.project(eye.pose.spots + np.outer(heights, [0, 0, eye.tiles.thickness.spacings]))
    edges = eye.pose.project(np.array([(0, -1.9, 0), (1.9, 0, 0), (0, 1.9, 0), (-1.9, 0, 0)]))
    return {
        "size": size,
        "marks": shares(eye.pose.marks),
        "tops": shares(tops),
        "edges": shares(edges),
        "spacing": round(eye.pose.spacing_px),
        "squash": round(float(np.sin(np.radians(eye.pose.elevation))), 2),
        "aim": aim.checks(eye.look.view, eye.tiles) if eye.look else None,
    }
