"""Choosing the referee's own moves. The judge asks for them and checks them: see judge/guidance.py."""

from __future__ import annotations

import zlib
from functools import partial

from referee.common.errors import RefereeError
from referee.engine import Budget, Choice, opponent_move
from referee.game.state import GameState
from referee.judge.commands import AskMove
from referee.judge.guidance import due
from referee.table.job import Job, Runner
from referee.views.seating import seated


class Opponent:
    def __init__(self, runner: Runner, budget: Budget) -> None:
        self.seed = ""  # a host sets one at a live table, so that games differ while a recording's repeat
        self._budget = budget
        self._job: Job[Choice] = Job(runner)

    def choose(self, state: GameState) -> AskMove | None:
        """Its move, if it is its turn and it has made up its mind."""
        setup = state.setup
        player = due(state)
        if not (player and setup.opponent):
            self._job.cancel()
            return None
        position = seated(state).position
        question = (state.moment, player, setup.opponent, setup.rules)
        if self._job.question != question:
            seed = zlib.crc32(f"{self.seed} {state.game_number} {len(state.game.turns)} {position}".encode())
            search = partial(
                opponent_move, position, player, setup.opponent, setup.rules, seed=seed, budget=self._budget
            )
            self._job.start(question, search)
        try:
            choice = self._job.take()
        except RefereeError:  # such as a stack of six that was allowed: any legal move beats leaving them waiting
            return next((AskMove(player, move) for move, _ in setup.rules.moves(position, player)), None)
        return AskMove(player, choice.move) if choice else None

    def close(self) -> None:
        self._job.cancel()
