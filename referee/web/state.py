"""What the page is told of the game. Points are shares of the picture's width and height."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from referee.judge.phases import FoulStanding, Prompting
from referee.messages.sight import ADVICE
from referee.messages.status import status
from referee.messages.words import with_steps
from referee.observation import Advice
from referee.rules.position import SQUARES, Player, Square
from referee.session import Session
from referee.vision.observer import Overlay, Point

_STATUSES = {"looking": "aiming", "unclear": "blind", "rebuilding": "pending", "clearing": "pending"}
_AIMS = {"angle": (Advice.TOO_STEEP, Advice.TOO_LOW), "size": (Advice.TOO_FAR,), "light": (Advice.DIM, Advice.GLARE)}


def describe(session: Session, calls: Iterable[dict[str, Any]]) -> dict[str, Any]:
    state, words = session.state, session.words
    phase, outcome, turns, now = state.phase, state.game.outcome, state.setup.quarters, status(state)
    overlay = session.observer.overlay(state.on_mat)

    def names(squares: Iterable[Square]) -> list[str]:
        return [square.turned(turns).name for square in squares]

    call = phase.foul if isinstance(phase, FoulStanding) else phase.prompt if isinstance(phase, Prompting) else None
    return {
        "status": ("hand" if state.sight.hand else "watching")
        if now.kind == "playing"
        else _STATUSES.get(now.kind, now.kind),
        "message": with_steps(now.headline, now.steps[:1]),
        "moment": state.moment,
        "players": {
            player: {
                "name": words.name(player),
                "colour": words.colour(player),
                "rgb": colour,
                "inHand": state.position.in_hand(player),
            }
            for player, colour in zip(Player, state.setup.colours, strict=True)
        },
        "round": overlay.round_tiles,
        "toMove": state.game.now.to_move,
        # Squares go in the camera's order, so that the diagram lies the same way as the picture.
        "squares": [
            {
                "name": square.turned(turns).name,
                "place": words.place(square.turned(turns)),
                "stack": state.position[square],
                "seen": state.on_mat[square],
            }
            for square in SQUARES
        ],
        "marked": names(call.squares if call else ()),
        "line": names(outcome.squares if outcome else ()),
        "moves": [
            {"player": turn.mover, "move": str(turn.move), "words": words.move(turn.mover, turn.move)}
            if turn.move and turn.mover
            else {"words": "Taken as it stood."}
            for turn in (turn.turned(turns) for turn in state.game.turns[1:])
        ],
        "calls": list(calls),
        "seat": {"edge": state.seat, "sure": state.setup.seats_sure},
        "canAllow": state.can_allow,
        "picture": None if session.picture is None else _picture(overlay),
    }


def _picture(overlay: Overlay) -> dict[str, Any]:
    width, height = overlay.size_wh

    def shares(points: Iterable[Point]) -> list[Point]:
        return [(round(x / width, 4), round(y / height, 4)) for x, y in points]

    if not overlay.marks:
        return {"size": overlay.size_wh, "glimpsed": shares(overlay.glimpsed)}
    return {
        "size": overlay.size_wh,
        "marks": shares(overlay.marks),
        "tops": shares(overlay.tops),
        "edges": shares(overlay.edges),
        "spacing": round(overlay.spacing_px),
        "squash": round(overlay.squash, 2),
        "aim": {
            name: " ".join(ADVICE[each] for each in kinds if each in overlay.advice) for name, kinds in _AIMS.items()
        },
    }
