"""Exact answers to "is this won within so many plies?": alpha-beta with a null window and a transposition table.

An answer depends only on the position and the plies left, never on how play got there, so repetitions need no care.
For speed, a position is passed as its two integers, and the tables hold plain tuples.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from referee.engine.evaluation import promise
from referee.engine.generator import GOES_ON, LOST, Memo, generator_for
from referee.engine.packed_position import HAND, ONE_IN_HAND, TOPS, PackedPosition, canonical
from referee.rules.rules import Rules

_NODES_PER_CHECK = 500  # a few milliseconds
_SORTED_PLIES = 4  # nearer the end, sorting costs more than it saves
_NEVER = 1000  # plies


class BudgetSpentError(Exception):
    """The search has used up its nodes or its time."""


class Prover:
    """A search that keeps its proofs from one question to the next. No position asked about may have a line in it."""

    def __init__(self, rules: Rules, table_entries: int) -> None:
        self.generator = generator_for(rules)
        self.nodes = 0
        self._table_entries = table_entries
        self._last_node = math.inf
        self._is_late: Callable[[], bool] = lambda: False
        self._next_check = 0
        self._forget()

    def allow(self, *, nodes: float = math.inf, is_late: Callable[[], bool] = lambda: False) -> None:
        """Sets the budget for the questions that follow. By default it has no end."""
        self._last_node = self.nodes + nodes
        self._is_late = is_late
        self._next_check = self.nodes + _NODES_PER_CHECK

    def wins(self, stacks: int, summary: int, side: int, plies: int) -> bool:
        """Whether `side`, to move, can force a win within that many plies."""
        generator = self.generator
        self.nodes += 1
        # A win on the opponent's own move needs them to have no tile left to place.
        if not plies & 1 and summary & HAND[1 - side] >= (plies >> 1) * ONE_IN_HAND[1 - side]:
            plies -= 1
        if plies < 1:
            return False
        if generator.wins_at_once(stacks, summary, side):
            return True
        if plies == 1:
            return False
        key = canonical(stacks)
        bounds = self._bounds[side]
        too_few, enough = bounds.get(key, (1, _NEVER))
        if not too_few < plies < enough:
            return plies >= enough
        if self.nodes >= self._next_check:
            self._check_budget()
        endings = generator.endings[side]
        for new_stacks, new_summary in self._ordered(stacks, summary, side):
            if endings[new_summary & TOPS] == GOES_ON and self.loses(new_stacks, new_summary, 1 - side, plies - 1):
                bounds[key] = too_few, plies
                return True
        bounds[key] = plies, enough
        return False

    def loses(self, stacks: int, summary: int, side: int, plies: int) -> bool:
        """Whether `side`, to move, loses within that many plies whatever they do."""
        generator = self.generator
        self.nodes += 1
        if plies < 1:
            return not generator.can_move(stacks, summary, side)
        endings = generator.endings[side]
        other = 1 - side
        if plies < _SORTED_PLIES:
            for new_stacks, new_summary in generator.children(stacks, summary, side):
                ending = endings[new_summary & TOPS]
                if ending != LOST and (ending != GOES_ON or not self.wins(new_stacks, new_summary, other, plies - 1)):
                    return False
            return True
        if generator.wins_at_once(stacks, summary, side):
            return False
        defences = self._defences[side]
        defence = defences.get(stacks)
        if defence and not self.wins(*defence, other, plies - 1):
            return False
        for new_stacks, new_summary in self._ordered(stacks, summary, side):
            ending = endings[new_summary & TOPS]
            if ending == GOES_ON:
                if not self.wins(new_stacks, new_summary, other, plies - 1):
                    defences[stacks] = new_stacks, new_summary
                    return False
            elif ending != LOST:
                return False
        return True

    def _ordered(self, stacks: int, summary: int, side: int) -> list[PackedPosition]:
        """Where each move leads, likeliest first."""
        promises = self._promises[side]  # by summary, which is a child's second half
        return sorted(self.generator.children(stacks, summary, side), key=lambda child: -promises[child[1]])

    def _check_budget(self) -> None:
        if self.nodes >= self._last_node or self._is_late():
            raise BudgetSpentError
        self._next_check = self.nodes + _NODES_PER_CHECK
        if max(map(len, self._bounds + self._defences)) > self._table_entries:
            self._forget()

    def _forget(self) -> None:
        # By side to move, then position: plies known to be too few to win in, and known to be enough.
        self._bounds: list[dict[int, tuple[int, int]]] = [{}, {}]
        # By side to move, then position: the reply that held last time, to be tried first one iteration deeper.
        self._defences: list[dict[int, PackedPosition]] = [{}, {}]
        self._promises = [Memo(partial(promise, side=side)) for side in range(2)]
