"""The beam: the likeliest histories of the game, and how a scene leads from them to the next."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from referee.judge.config import CONFIG
from referee.judge.history import History, Stage
from referee.judge.transitions import TRANSITIONS, Change, Circumstances
from referee.rules.position import EMPTY, could_be, tile_count, turned
from referee.rules.relations import is_possible
from referee.rules.repair import misplaced
from referee.rules.turn import Turn

Belief = tuple[History, ...]  # the likeliest first, at a cost of 0

_TAKEBACKS_KEPT = 3


def normalised(histories: Iterable[History]) -> Belief:
    ranked = sorted(histories, key=lambda history: history.cost)
    return tuple(replace(history, cost=history.cost - ranked[0].cost) for history in ranked)


def weights(belief: Belief) -> list[float]:
    """Each history's share of the belief."""
    odds = [math.exp(-history.cost) for history in belief]
    total = sum(odds)
    return [each / total for each in odds]


def with_turns(belief: Belief, turn_costs: tuple[float, ...]) -> Belief:
    """With the mat named from each of its sides, where that makes a difference."""
    return belief + tuple(
        replace(history, quarters=(history.quarters + turn) % 4, cost=history.cost + cost)
        for history in belief
        for turn, cost in enumerate(turn_costs)
        if cost < CONFIG.depth and turned(history.mat, turn) != history.mat
    )


def advanced(belief: Belief, circumstances: dict[int, Circumstances], scene: int) -> Belief:
    """The belief once a scene has been counted. The circumstances go by the histories' `quarters`."""
    kept: dict[object, History] = {}
    found = sorted(_candidates(belief, circumstances), key=lambda candidate: candidate[0])
    for cost, history, change in found:
        if cost > found[0][0] + CONFIG.depth or len(kept) == CONFIG.width:
            break
        sequel = _sequel(history, change, circumstances[history.quarters], scene, cost - found[0][0])
        kept.setdefault(sequel.future, sequel)
    return tuple(kept.values())


def _candidates(belief: Belief, circumstances: dict[int, Circumstances]) -> Iterator[tuple[float, History, Change]]:
    """Ways to go on, with their costs. Transitions are tried best first, until none can come near enough to matter."""
    bounds = []
    for history in belief:
        given = circumstances[history.quarters]
        least, least_changed = given.fit.least_misfit(history)
        for transition in TRANSITIONS:
            before = history.cost + transition.surprise(history, given.interval)
            bounds.append((before + (least_changed if transition.reaches else least), before, history, transition))
    best, tried = math.inf, 0
    for bound, before, history, transition in sorted(bounds, key=lambda entry: entry[0]):
        depth = CONFIG.shallow_depth if transition.is_wide else CONFIG.depth
        if bound >= best + depth or (transition.is_wide and tried > CONFIG.most_tried):
            continue
        given, is_looking = circumstances[history.quarters], history.stage is Stage.LOOKING
        misfit = given.fit.misfit(history)
        for change in transition.changes(history, given):
            tried += 1
            cost = before + change.surprise + misfit(change.mat)
            # What the players were asked to undo is not done again, just because it is still there.
            if cost < best + CONFIG.depth and (is_looking or not transition.reaches or change.mat != history.mat):
                best = min(best, cost)
                yield cost, history, change


def _sequel(history: History, change: Change, given: Circumstances, scene: int, cost: float) -> History:
    mat = given.fit.completed(change.mat)
    pictured = given.fit.pictured(history, mat)
    if change.cleared:
        was_under_way = history.cleared or len(history.turns) > 1
        history = History(stage=Stage.PLAYING, quarters=history.quarters, cleared=was_under_way, astray_at=scene)
    history = _with_turns(history, change, given, scene)
    if change.mat == history.now.position:
        turns = (*history.turns[:-1], replace(history.now, position=mat)) if mat != change.mat else history.turns
        stage = history.stage if history.stage is Stage.DECIDED else Stage.PLAYING
        history = replace(history, turns=turns, stage=stage, played_on=(), drifts=0)
    elif change.mat != history.mat:
        history = _strayed(history, change, given, scene)
    changed_at = history.changed_at if could_be(mat, history.mat) else scene
    astray_at = history.astray_at if mat == history.now.position else scene
    return replace(history, mat=mat, pictured=pictured, cost=cost, changed_at=changed_at, astray_at=astray_at)


def _with_turns(history: History, change: Change, given: Circumstances, scene: int) -> History:
    added = change.turns or ((Turn(change.mat),) if change.cause else ())
    if not added and not change.undone:
        return history
    if change.cause and history.stage is Stage.DECIDED:  # a result stands, so this is the next game
        history = History(quarters=history.quarters, cleared=True, astray_at=scene)
        change = change._replace(cause="joined")
    turns = history.turns[: len(history.turns) - change.undone] + added
    # A line on a mat that was never seen in play may be a game that is over, or tiles that were tipped out.
    is_played = turns[-1].move or (change.cause or "joined") != "joined"
    outcome = (
        given.state.setup.ending(replace(turns[-1], position=given.fit.completed(change.mat))) if is_played else None
    )
    return replace(
        history,
        turns=turns,
        outcome=outcome if change.mat == turns[-1].position else given.state.setup.ending(turns[-1]),
        stage=Stage.DECIDED if outcome else Stage.PLAYING if added else history.stage,
        cause=change.cause or history.cause,
        untidy=given.untidy and change.cause == "joined",
        abandoned=(*history.abandoned, history.turns)[-_TAKEBACKS_KEPT:] if change.undone else history.abandoned,
        played_at=scene if added else history.played_at,
    )


def _strayed(history: History, change: Change, given: Circumstances, scene: int) -> History:
    """With a mat that isn't the game's. It is taken as it stands once the players have plainly gone on from it."""
    was, mat, legal = history.mat, change.mat, history.now.position
    if history.stage is Stage.LOOKING:
        return history
    if len(history.turns) == 1 and tile_count(mat) >= CONFIG.tipped_tiles:
        history = replace(history, stage=Stage.CLEARING)
    if history.is_packing:
        drifts = history.drifts + 1 if tile_count(mat) > tile_count(was) else 0
        has_line = any(given.state.setup.outcome(mat, player) for player in Turn().movers)
        has_gone_on = drifts >= CONFIG.regrowths and not has_line
    else:
        further = tile_count(mat) >= tile_count(was) and misplaced(mat, legal) > misplaced(was, legal)
        drifts = history.drifts + (further and was != legal and not given.untidy)
        has_gone_on = drifts >= CONFIG.drifts
    played_on = history.played_on + change.played_on if change.played_on else ()
    if len(played_on) < CONFIG.ignored_moves and not (has_gone_on and is_possible(mat) and mat != EMPTY):
        return replace(history, played_on=played_on, drifts=drifts)
    to_move = played_on[-1].to_move if played_on else None
    taken = Change(mat, turns=(Turn(mat, to_move),), cause="joined" if history.is_packing else "played-on")
    return replace(_with_turns(history, taken, given, scene), played_on=(), drifts=0)
