"""What the page is told of a game. Squares are numbered, and edges counted, in the judge's frame."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from referee.events import RepairStep
from referee.judge.game import Game
from referee.judge.phases import FoulStanding, InPlay, Prompting, Repairing
from referee.judge.setup import Setup
from referee.judge.state import GameState
from referee.messages import status as said
from referee.messages.words import Words
from referee.rules.position import SQUARES, Player, Square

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


def status(state: GameState) -> View:
    now, phase = said.status(state), state.phase
    asked = isinstance(phase, InPlay) and phase.if_seated is not None
    return asdict(now) | {
        "done": steps(now.done, state.setup),
        "steps": steps(now.steps, state.setup),
        "player": state.game.outcome.winner if state.game.outcome and not now.steps else state.viewer,
        "rebuild": isinstance(phase, Repairing | Prompting) and state.on_mat != state.position,
        "fouled": phase.foul.position.stacks if isinstance(phase, FoulStanding) else None,
        "askSeats": not state.setup.seats_sure and (asked or state.can_undo),
        "canAllow": state.can_allow,
        "canUndo": state.can_undo,
        "hasMoves": state.game.has_moves,
        "hand": state.sight.hand,
    }


def history(game: Game) -> list[View]:
    return [asdict(line) for line in said.history(game)]
