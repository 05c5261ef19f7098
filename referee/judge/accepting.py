"""When to believe the best hypothesis, and the calls for those that are no foul. Accept quickly, accuse slowly."""

from __future__ import annotations

from dataclasses import replace

from referee.judge import events as ev
from referee.judge import opposing, straying
from referee.judge.config import CONFIG
from referee.judge.draft import Draft
from referee.judge.hypotheses import Hypothesis, Kind
from referee.judge.look import Finding, Look
from referee.judge.phases import Astray, Clearing, InPlay, Prompting
from referee.rules.game import Turn
from referee.rules.position import EMPTY, differences
from referee.rules.repair import plan
from referee.rules.ruling import filled_in, is_possible, reachable


def join(draft: Draft, look: Look) -> Finding:
    """Takes in a mat that has not been seen before."""
    reading, chance = look.weighing.reading, look.weighing.chance
    plain = chance >= CONFIG.sure_reading and not look.sighting.strays and not look.interval.at_risk
    if reading == EMPTY and chance >= CONFIG.fair_reading:
        draft.call(ev.Begun())
    elif not is_possible(reading) or chance < CONFIG.fair_reading:
        return Finding.DOUBTFUL
    elif look.held_s < (CONFIG.join_s if plain else CONFIG.join_doubtful_s):
        return Finding.WAITING
    else:
        draft.resync(reading, "joined")
    look.interval.assume_empty()
    return Finding.UNDERSTOOD


def consider(draft: Draft, look: Look) -> Finding:
    weighing, phase = look.weighing, draft.state.phase
    best = weighing.best
    if best.kind is Kind.FOUL:
        return straying.unexplained(draft, look)
    quiet = best.kind in (Kind.SAME, Kind.STANDS)
    repaired = best.kind is Kind.SAME and isinstance(phase, Astray)
    if weighing.misfit > CONFIG.poor_fit:
        return Finding.DOUBTFUL
    # A later move can amend a wrong guess between two innocent accounts.
    harmless = best.kind is Kind.PLAY and weighing.rival is not Kind.FOUL and look.held_s >= CONFIG.innocent_s
    needed = CONFIG.restored_margin if repaired else CONFIG.innocent_margin if harmless else CONFIG.enough_margin
    if weighing.margin < needed:
        return Finding.PROBABLY_SAME if quiet and not look.interval.chances else Finding.DOUBTFUL
    if look.strays and not quiet and not (best.kind is Kind.PLAY and weighing.margin >= CONFIG.plain_margin):
        return straying.untidy(draft, look)
    if look.held_s < _wait_s(draft, look):
        return Finding.WAITING
    if best.kind is Kind.SAME:
        return _unchanged(draft, look)
    if best.kind in (Kind.STEP, Kind.PLAYED_ON):
        straying.changed(draft, look)
    elif best.kind is not Kind.STANDS:
        _accept(draft, look, best)
    return Finding.UNDERSTOOD


def _wait_s(draft: Draft, look: Look) -> float:
    best, state = look.weighing.best, draft.state
    unseen = not set(look.interval.at_risk).isdisjoint(differences(state.on_mat, best.position))
    if best.kind in (Kind.PLAY, Kind.SAME, Kind.STANDS, Kind.STEP) and not unseen:
        return 0.0 if look.weighing.margin >= CONFIG.plain_margin else CONFIG.weak_s
    # The only stack on the mat, or one that is thought to be under a cover, may just be in the air.
    lifted = unseen or (best.kind is Kind.CLEARED and sum(map(bool, state.position.stacks)) == 1)
    return CONFIG.unusual_s + CONFIG.odd_s * lifted + CONFIG.hand_near_s * look.sighting.hand_near


def _unchanged(draft: Draft, look: Look) -> Finding:
    phase, position = draft.state.phase, draft.state.position
    if isinstance(phase, Clearing):
        draft.call(ev.Begun())
    elif isinstance(phase, Astray):
        loose = isinstance(phase, Prompting) and phase.prompt.reason == "untidy" and phase.seen.position == position
        if not (loose and look.strays):
            draft.call(ev.Restored(position))
            opposing.ask_again(draft)
    elif look.strays and isinstance(phase, InPlay) and not draft.state.game.result:
        # A tile put down between two X's changes no stack.
        if look.held_s < CONFIG.stray_s + CONFIG.hand_near_s * look.sighting.hand_near:
            return Finding.PROBABLY_SAME
        draft.call(ev.Prompted("untidy", look.strays, seen=position))
    elif look.weighing.margin < CONFIG.plain_margin:
        return Finding.PROBABLY_SAME
    return Finding.UNDERSTOOD


def _accept(draft: Draft, look: Look, best: Hypothesis) -> None:
    state, moves = draft.state, best.moves
    if best.kind is Kind.CLEARED:
        if not (moves or state.sight.followed or state.game.result or isinstance(state.phase, Astray)):
            # A resumed game is not ended by a mat that has yet to be set up for it.
            draft.call(ev.RepairChanged(plan(EMPTY, state.position), EMPTY, "resumed"))
            return
        draft.call(ev.Begun() if isinstance(state.phase, Clearing) and not state.can_undo else ev.NewGame())
    elif best.kind is Kind.TAKEBACK:
        draft.take_back(best.undo)
    elif instead := best.instead:
        position = instead.position if moves else filled_in(instead.position, look.weighing.reading)
        player = instead.to_move or draft.probably_next(position)
        draft.call(ev.Resynced(position, player, "misread", instead.to_move is None, instead.move))
    if len(moves) == 2 and _either_went_first(draft, look, moves):
        draft.resync(best.position, "unseen")
        return
    for turn in moves:
        if turn is moves[-1] and opposing.is_other_move(draft.state, turn) and not draft.state.game.outcome:
            opposing.guide(draft, turn.position)
        elif not draft.state.game.outcome:
            draft.play(replace(turn, position=look.sighting.completed(turn.position)) if turn is moves[-1] else turn)


def _either_went_first(draft: Draft, look: Look, moves: tuple[Turn, ...]) -> bool:
    """Whether the order of two moves is a guess. A wrong one would make the next move look out of turn."""
    now, between = draft.state.game.now, look.interval.between
    if now.to_move or (
        between and between.misfit(now.position) - between.misfit(moves[0].position) > CONFIG.enough_margin
    ):
        return False
    return reachable(draft.state.setup.rules, Turn(now.position, moves[1].mover), moves[1].position, len(moves))
