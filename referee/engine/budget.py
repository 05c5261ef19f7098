"""How much each kind of search may spend."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Budget:
    """Limits in nodes and plies. They count no time, so a search gives the same result on any computer."""

    hint_nodes: int = 300_000  # a second or two, and enough for results of 9 plies
    hard_nodes: int = 300_000  # for each move of the hardest level
    review_plies: int = 7  # the longest win that a player is blamed for missing, or for allowing
    review_nodes: int = 300_000  # for each deeper search that might clear a move before it is blamed
    table_entries: int = 400_000  # in any table of the prover, before all start afresh: it bounds the memory


DEFAULT_BUDGET = Budget()
