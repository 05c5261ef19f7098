"""What to say while the mat is not at the game's position: a prompt, a foul, the next step of a repair, or nothing."""

from __future__ import annotations

from math import inf

from referee.game import calls
from referee.game.phases import Astray, Clearing, InPlay, Prompting, Rebuilding, Repairing
from referee.game.state import GameState
from referee.judge import guidance
from referee.judge.config import JudgeConfig
from referee.judge.draft import Draft
from referee.judge.history import History, Stage
from referee.judge.news import Hearing
from referee.rules.position import EMPTY, NO_SQUARES, UNKNOWN, Position, Squares, could_be, differences, tile_count
from referee.rules.relations import only_lifted
from referee.rules.repair import misplaced, plan
from referee.rules.slips import PATIENT, Reason, Slip, blamed, explain, simplest_first

_PROMPTS: dict[Reason, calls.PromptReason] = {
    Reason.UNFINISHED_WALK: "unfinished-walk",
    Reason.TILE_REMOVED: "tile-removed",
}


def wait_s(state: GameState, hearing: Hearing, config: JudgeConfig) -> float:
    """For how long a mat must have been astray before anything is said of it."""
    consensus = hearing.consensus
    if consensus.share < config.likely:
        return inf
    reason = _slip(state, hearing)[0].reason
    if reason in PATIENT and not hearing.strays and not consensus.account.history.played_on:  # a prompt blames nobody
        return config.accuse_s + config.patient_s
    if consensus.share < (config.plain if _rests_on_a_reading(reason, consensus.account.history) else config.grave):
        return inf
    return config.accuse_s + config.odd_s if reason is Reason.OTHER and not hearing.strays else config.accuse_s


def _rests_on_a_reading(reason: Reason, history: History) -> bool:
    """Whether the foul is a tile too many, counting tiles that were never seen played and so may not be there."""
    return reason in (Reason.NO_TILES_LEFT, Reason.TOO_TALL) and UNKNOWN in "".join(history.mat.stacks)


def speak(draft: Draft, hearing: Hearing) -> None:
    state = draft.state
    phase = state.phase
    history = hearing.consensus.account.history
    slip, seen = _slip(state, hearing)
    if history.is_packing and not isinstance(phase, Clearing):
        if history.stage is Stage.CLEARING and not isinstance(phase, Repairing):
            draft.call(calls.Prompted("untidy", NO_SQUARES, seen=seen))
        draft.call(calls.ClearingBegan(seen))
    elif _is_walking_for_referee(state, history, hearing.strays):
        guidance.guide(draft, history.mat)
    elif isinstance(phase, Repairing | Clearing):
        _follow(draft, history)
    elif _is_spilt(state.position, seen, hearing.strays):
        _prompt(draft, history, calls.Prompted("untidy", hearing.strays, seen=seen))
    elif guidance.is_miss(state, slip):
        guidance.guide(draft, seen)
    elif isinstance(phase, Prompting) and history.played_on:
        if _is_ignored(state, phase, history):
            _accuse(draft, blamed(_explained(state, history, state.on_mat), phase.prompt.player), seen)
        _follow(draft, history)
    elif slip.reason in PATIENT or _is_gathered(state.position, seen, slip):
        reason = _PROMPTS.get(slip.reason, "untidy")
        _prompt(
            draft, history, calls.Prompted(reason, _squares(state, slip, seen), guidance.culprit(state, slip), seen)
        )
    else:
        _accuse(draft, slip, seen)


def _is_walking_for_referee(state: GameState, history: History, strays: Squares) -> bool:
    """Whether the mat has just come to a point on the way of the referee's own walk."""
    is_free = isinstance(state.phase, InPlay | Prompting | Rebuilding) and not strays
    return is_free and not could_be(state.on_mat, history.mat) and bool(guidance.rest_of_move(state, history.mat))


def _slip(state: GameState, hearing: Hearing) -> tuple[Slip, Position]:
    """The slip to name, and the mat that it left. Live, whatever could be a walk in progress is only that."""
    speaker = hearing.consensus.account.history
    mats = [speaker.mat, *(each.mat for each in hearing.consensus.alike if each.now == speaker.now)]
    found = {slip: mat for mat in reversed(mats) for slip in _explained(state, speaker, mat)}
    ranked = simplest_first(reversed(found))
    slip = blamed([each for each in ranked if each.reason in PATIENT] or ranked, hearing.hand)
    return slip, next(mat for each, mat in reversed(found.items()) if each.reason is slip.reason)


def _explained(state: GameState, history: History, mat: Position) -> tuple[Slip, ...]:
    return explain(state.setup.rules, history.now.position, mat, history.now.movers)


def _is_spilt(legal: Position, seen: Position, strays: Squares) -> bool:
    """Whether a loose tile may be one that fell, so that the stacks are not to be judged."""
    is_short = tile_count(seen) < tile_count(legal)
    return bool(strays) and (is_short or not set(strays).isdisjoint(differences(legal, seen)))


def _is_gathered(before: Position, seen: Position, slip: Slip) -> bool:
    """Whether several stacks have been piled into one, as people do when they pack up."""
    changed = differences(before, seen)
    piles = sum(bool(seen[square]) for square in changed)
    return slip.player is None and tile_count(seen) == tile_count(before) and len(changed) > 2 and piles == 1


def _is_ignored(state: GameState, phase: Prompting, history: History) -> bool:
    """Whether the opponent has moved. Thinking is no foul, and nor is heaping up tiles to put them away."""
    was = state.on_mat
    offender = phase.prompt.player or state.game.now.to_move
    lowered = sum(len(now) < len(legal) for now, legal in zip(was.stacks, state.position.stacks, strict=True))
    if phase.prompt.reason == "untidy" or (lowered > 1 and tile_count(history.mat) == tile_count(was)):
        return False
    return offender is not None and history.played_on[0].mover is not offender


def _follow(draft: Draft, history: History) -> None:
    """Notes a mat that has gone from one wrong position to another. A foul is called once, however that goes."""
    phase = draft.state.phase
    goal = draft.state.goal
    seen = history.mat
    assert isinstance(phase, Astray)
    was = phase.seen.position
    draft.call(calls.MatChanged(seen, history.played_on[-1].to_move if history.played_on else None))
    if isinstance(phase, Repairing) and not could_be(was, seen):
        followed = phase.steps and could_be(phase.steps[0].applied(was), seen)
        steps = phase.steps[1:] if followed else plan(seen, goal)
        packing_up = only_lifted(was, seen) and misplaced(seen, goal) > misplaced(was, goal) and seen != EMPTY
        draft.call(calls.RepairChanged(steps, seen, "done" if followed else "replanned"), aloud=not packing_up)


def _prompt(draft: Draft, history: History, prompt: calls.Prompted) -> None:
    phase = draft.state.phase
    if isinstance(phase, Prompting) and phase.prompt.reason == prompt.reason:
        _follow(draft, history)
    else:
        draft.call(prompt)


def _accuse(draft: Draft, slip: Slip, seen: Position) -> None:
    state = draft.state
    now = state.game.now
    culprit = guidance.culprit(state, slip)
    repair = plan(seen, now.position)
    draft.call(calls.FoulCalled(slip.reason, _squares(state, slip, seen), seen, culprit, repair, now.to_move))


def _squares(state: GameState, slip: Slip, seen: Position) -> Squares:
    return Squares(dict.fromkeys((*slip.where, *differences(state.position, seen))))
