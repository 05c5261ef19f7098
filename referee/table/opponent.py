"""Choosing the referee's own moves. The judge asks for them and checks them: see judge/opposing.py."""

from __future__ import annotations

import secrets
import zlib
from functools import partial

from referee.common.errors import RefereeError
from referee.engine import Answer, opponent_move
from referee.game.state import GameState
from referee.judge import commands as do
from referee.judge.guidance import due
from referee.rules.position import Move
from referee.table.job import Job


class Opponent:
    def __init__(self) -> None:
        self._job: Job[Answer] = Job()
        self._evening = secrets.token_hex(4)  # so that live games differ, while a recording's repeat

    def choose(self, state: GameState, *, live: bool) -> do.AskMove | None:
        """Its move, if it is its turn and it has made up its mind."""
        setup, player = state.setup, due(state)
        if not (player and setup.opponent):
            self._job.cancel()
            return None
        position = state.to_seats(state.position)
        if self._job.question != (question := (state.moment, player, setup.opponent, setup.rules, setup.seat)):
            seed = f"{self._evening * live} {state.game_number} {len(state.game.turns)} {position}"
            search = partial(
                opponent_move, position, player, setup.opponent, setup.rules, seed=zlib.crc32(seed.encode())
            )
            self._job.start(question, search, live=live)
        try:
            move = answer.move if (answer := self._job.take()) else None
        except RefereeError:  # such as a stack of six that was allowed: any legal move beats leaving them waiting
            move = next((move for move, _ in setup.rules.moves(position, player)), None)
        return do.AskMove(player, Move(tuple(square.turned(-setup.quarters) for square in move.path))) if move else None

    def close(self) -> None:
        self._job.cancel()
