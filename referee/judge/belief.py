"""The beam: the likeliest histories of the game, and how a scene leads from them to the next."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from referee.judge.config import JudgeConfig
from referee.judge.history import History, Stage
from referee.judge.sequel import sequel
from referee.judge.transitions import Change, Circumstances, Transition
from referee.rules.position import turned

Belief = tuple[History, ...]  # the likeliest first, at a cost of 0
_Table = tuple[Transition, ...]


class _Attempt(NamedTuple):
    bound: float  # the least that any of its results can cost
    cost: float  # before the result's own
    history: History
    transition: Transition


class _Candidate(NamedTuple):
    cost: float
    history: History
    change: Change


def normalised(histories: Iterable[History]) -> Belief:
    ranked = sorted(histories, key=lambda history: history.cost)
    return tuple(replace(history, cost=history.cost - ranked[0].cost) for history in ranked)


def shares(belief: Belief) -> list[float]:
    """Each history's share of the belief."""
    odds = [math.exp(-history.cost) for history in belief]
    total = sum(odds)
    return [each / total for each in odds]


def with_turns(belief: Belief, turn_costs: tuple[float, ...], config: JudgeConfig) -> Belief:
    """The belief with the mat named from each of its sides, where that makes a difference."""
    return belief + tuple(
        replace(history, quarters=(history.quarters + turn) % 4, cost=history.cost + cost)
        for history in belief
        for turn, cost in enumerate(turn_costs)
        if cost < config.depth and turned(history.mat, turn) != history.mat
    )


def advanced(
    belief: Belief, circumstances: dict[int, Circumstances], scene: int, config: JudgeConfig, table: _Table
) -> Belief:
    """The belief once a scene has been counted. The circumstances go by the histories' `quarters`."""
    kept: dict[object, History] = {}
    candidates = sorted(_candidates(belief, circumstances, config, table), key=lambda candidate: candidate.cost)
    best = candidates[0].cost
    for cost, history, change in candidates:
        if cost > best + config.depth or len(kept) == config.width:
            break
        following = sequel(history, change, circumstances[history.quarters], scene, cost - best)
        kept.setdefault(following.future, following)
    return tuple(kept.values())


def _attempts(history: History, given: Circumstances, table: _Table) -> Iterator[_Attempt]:
    least, least_changed = given.fit.least_misfit(history)
    for transition in table:
        cost = history.cost + transition.surprise(history, given)
        yield _Attempt(cost + (least_changed if transition.reaches else least), cost, history, transition)


def _candidates(
    belief: Belief, circumstances: dict[int, Circumstances], config: JudgeConfig, table: _Table
) -> Iterator[_Candidate]:
    """Ways to go on. Transitions are tried best first, until none can come near enough to matter."""
    attempts = [attempt for history in belief for attempt in _attempts(history, circumstances[history.quarters], table)]
    best = math.inf
    tried = 0
    for bound, so_far, history, transition in sorted(attempts, key=lambda attempt: attempt.bound):
        depth = config.shallow_depth if transition.is_wide else config.depth
        if bound >= best + depth or (transition.is_wide and tried > config.most_tried):
            continue
        given = circumstances[history.quarters]
        misfit = given.fit.misfit(history)
        # What the players were asked to undo is not done again, just because it is still there.
        must_change = transition.reaches and history.stage is not Stage.LOOKING
        for change in transition.changes(history, given):
            tried += 1
            cost = so_far + change.surprise + misfit(change.mat)
            if cost < best + config.depth and not (must_change and change.mat == history.mat):
                best = min(best, cost)
                yield _Candidate(cost, history, change)
