"""The history that a change leads to."""

from __future__ import annotations

from dataclasses import replace

from referee.judge.history import History, Stage
from referee.judge.transitions import Change, Circumstances
from referee.rules.position import EMPTY, Player, Position, could_be, tile_count
from referee.rules.relations import is_possible
from referee.rules.repair import misplaced
from referee.rules.slips import PATIENT, slips
from referee.rules.turn import Turn

_TAKEBACKS_KEPT = 3


def sequel(history: History, change: Change, given: Circumstances, scene: int, cost: float) -> History:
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
    setup = given.state.setup
    added = change.turns or ((Turn(change.mat),) if change.cause else ())
    if not added and not change.undone:
        return history
    if change.cause and history.stage is Stage.DECIDED:  # a result stands, so this is the next game
        history = History(quarters=history.quarters, cleared=True, astray_at=scene)
        change = change._replace(cause="joined")
    turns = history.turns[: len(history.turns) - change.undone] + added
    # A line on a mat that was never seen in play may be a game that is over, or tiles that were tipped out.
    is_played = turns[-1].move or change.cause not in (None, "joined")
    outcome = setup.ending(replace(turns[-1], position=given.fit.completed(change.mat))) if is_played else None
    stage = Stage.PLAYING if added else history.stage
    return replace(
        history,
        turns=turns,
        outcome=outcome if change.mat == turns[-1].position else setup.ending(turns[-1]),
        stage=Stage.DECIDED if outcome else stage,
        cause=change.cause or history.cause,
        untidy=given.untidy and change.cause == "joined",
        abandoned=(*history.abandoned, history.turns)[-_TAKEBACKS_KEPT:] if change.undone else history.abandoned,
        played_at=scene if added else history.played_at,
    )


def _strayed(history: History, change: Change, given: Circumstances, scene: int) -> History:
    """The history with a mat that isn't the game's, which is taken as it stands once the players have gone on."""
    was, mat = history.mat, change.mat
    legal = history.now.position
    if history.stage is Stage.LOOKING:
        return history
    if len(history.turns) == 1 and tile_count(mat) >= given.config.tipped_tiles:
        history = replace(history, stage=Stage.CLEARING)
    if history.is_packing:
        drifts = history.drifts + 1 if tile_count(mat) > tile_count(was) else 0
        has_line = any(given.state.setup.outcome(mat, player) for player in Player)
        has_gone_on = drifts >= given.config.regrowths and not has_line
    elif _is_mid_walk(history, mat, given):  # however slowly it is done, each step leads further from the position
        return replace(history, played_on=(), drifts=0)
    else:
        is_further = tile_count(mat) >= tile_count(was) and misplaced(mat, legal) > misplaced(was, legal)
        drifts = history.drifts + 1 if is_further and was != legal and not given.untidy else history.drifts
        has_gone_on = drifts >= given.config.drifts
    played_on = history.played_on + change.played_on if change.played_on else ()
    if len(played_on) < given.config.ignored_moves and not (has_gone_on and is_possible(mat) and mat != EMPTY):
        return replace(history, played_on=played_on, drifts=drifts)
    to_move = played_on[-1].to_move if played_on else None
    taken = Change(mat, turns=(Turn(mat, to_move),), cause="joined" if history.is_packing else "played-on")
    return replace(_with_turns(history, taken, given, scene), played_on=(), drifts=0)


def _is_mid_walk(history: History, mat: Position, given: Circumstances) -> bool:
    found = slips(given.rules, history.now.position, history.now.movers).get(mat, ())
    return any(slip.reason in PATIENT and slip.steps for slip in found)
