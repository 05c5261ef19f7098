"""What the page is told of a game. Squares are numbered, and edges counted, in the judge's frame."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from referee.game.game import Game
from referee.game.phases import FoulStanding, InPlay, Prompting
from referee.game.setup import Setup
from referee.game.state import GameState
from referee.rules.position import SQUARES, Player, Position, Square, turned
from referee.storage.record import Record
from referee.table.reviews import GameReview, ReviewedMove, ShortReview
from referee.views import status as said
from referee.views.event import RepairStep
from referee.views.replay import replay as replayed
from referee.views.words import Words

View = dict[str, Any]


def board(state: GameState) -> View:
    """All that a diagram needs."""
    phase, game, setup = state.phase, state.game, state.setup
    words = Words.under(setup)
    call = phase.foul if isinstance(phase, FoulStanding) else phase.prompt if isinstance(phase, Prompting) else None
    return {
        "stacks": state.on_mat.stacks,
        "legal": state.position.stacks,
        "marked": call.squares if call else state.sight.unclear.squares if state.sight.unclear else (),
        "line": game.outcome.squares if game.outcome else (),
        "path": game.now.move.path if game.now.move and state.on_mat == state.position else (),
        "toMove": None if game.outcome else game.now.to_move,
        "turns": state.sight.camera_turns,
        "places": [words.place(square.turned(setup.quarters)) for square in SQUARES],
        "players": {
            player: {
                "name": words.name(player),
                "colour": words.colour(player),
                "rgb": rgb,
                "inHand": state.position.in_hand(player),
                "edge": (setup.quarters + 2 * (player is not (setup.first_rank or Player.A))) % 4,
            }
            for player, rgb in zip(Player, setup.colours, strict=True)
        },
        "seated": setup.seats_sure,
    }


def steps(repair: Iterable[RepairStep], setup: Setup) -> list[View]:
    """The hand is None."""

    def square(name: str) -> Square | None:
        return None if name == "hand" else Square[name].turned(-setup.quarters)

    return [{**step, "from": square(step["from"]), "to": square(step["to"])} for step in repair]


def status(state: GameState, hint: said.Status | None) -> View:
    now, phase = said.status(state), state.phase
    now = hint if hint and now.kind in ("playing", "pending") else now
    asked = isinstance(phase, InPlay) and phase.if_seated is not None
    return asdict(now) | {
        "done": steps(now.done, state.setup),
        "steps": steps(now.steps, state.setup),
        "choices": [state.from_seats(choice).stacks for choice in now.choices],
        "player": _player(state, now),
        "rebuild": now.kind in ("foul", "rebuilding", "pending") and state.on_mat != state.position,
        "fouled": phase.foul.position.stacks if isinstance(phase, FoulStanding) else None,
        "ifSeated": asked,
        "askSeats": not state.setup.seats_sure and (asked or state.can_undo),
        "canAllow": state.can_allow,
        "canUndo": state.can_undo,
        "hasMoves": state.game.has_moves,
        "hand": state.sight.hand,
    }


def history(game: Game) -> list[View]:
    return [asdict(line) for line in said.history(game)]


def replay(record: Record) -> View:
    setup = record.game.setup

    def squares(names: Iterable[str]) -> list[Square]:
        return [Square[name].turned(-setup.quarters) for name in names]

    calls = [
        {
            **{name: call[name] for name in ("index", "part", "player", "ply", "picture")},
            "kind": call["event"],
            "text": call["message"],
            "stacks": turned(Position.parse(call["position"]), -setup.quarters).stacks,
            "squares": squares(call["squares"]),
            "path": squares(call["move"].split("-")) if call["move"] else [],
            "step": None if call["move"] else next(iter(steps(call["steps"], setup)), None),
        }
        for call in replayed(record)["calls"]
    ]
    return {"started": record.started.isoformat(), "board": board(GameState.under(setup)), "calls": calls}


def short_review(found: ShortReview, setup: Setup) -> View:
    return {"message": found.message, "turningPoint": found.turning_point and _mistake(found.turning_point, setup)}


def review(found: GameReview, setup: Setup) -> View:
    return short_review(found, setup) | {"findings": [_mistake(each, setup) for each in found.moves if each.better]}


def _mistake(move: ReviewedMove, setup: Setup) -> View:
    stacks = turned(move.before, -setup.quarters).stacks
    return {"ply": move.ply, "message": move.message, "stacks": stacks, "moves": steps(move.steps, setup)}


def _player(state: GameState, now: said.Status) -> Player | None:
    """Whom the banner is about."""
    if now.kind == "opponent":
        return state.setup.referee_plays
    if now.kind == "hint":
        return state.game.likely_mover or state.setup.person or Player.A
    return state.game.outcome.winner if state.game.outcome and not now.steps else state.viewer
