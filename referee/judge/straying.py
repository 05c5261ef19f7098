"""The calls while the mat is not at the last legal position: prompts, fouls, repairs, playing on and clearing."""

from __future__ import annotations

from referee.judge import events as ev
from referee.judge import opposing
from referee.judge.config import CONFIG
from referee.judge.draft import Draft
from referee.judge.hypotheses import Hypothesis, Kind
from referee.judge.look import Finding, Look
from referee.judge.phases import Astray, Clearing, Prompting, Rebuilding, Repairing
from referee.judge.state import GameState
from referee.rules.game import Turn
from referee.rules.position import EMPTY, Player, Position, Square, could_be, differences, tile_count
from referee.rules.repair import misplaced, plan
from referee.rules.ruling import blamed, is_possible, only_lifted, reachable
from referee.rules.slips import PATIENT, Reason, Slip, explain, simplest_first


def untidy(draft: Draft, look: Look) -> Finding:
    """A loose tile may be one that fell, so the stacks are not to be judged."""
    state = draft.state
    if look.held_s < CONFIG.accuse_s + CONFIG.hand_near_s * look.sighting.hand_near:
        return Finding.WAITING
    if isinstance(state.phase, Repairing | Clearing):
        return Finding.DOUBTFUL
    if state.game.result:
        draft.call(ev.ClearingBegan(look.weighing.reading))
    elif _is_tipped_out(state, look.weighing.reading):
        _ask_to_clear(draft, look.weighing.reading)
    elif not (isinstance(state.phase, Prompting) and state.phase.prompt.reason == "untidy"):
        draft.call(ev.Prompted("untidy", look.strays, seen=look.weighing.reading))
    return Finding.DOUBTFUL


def unexplained(draft: Draft, look: Look) -> Finding:
    """The best hypothesis is one that no legal play explains."""
    state, weighing = draft.state, look.weighing
    seen, differing = weighing.best.position, differences(state.on_mat, weighing.best.position)
    missing = tile_count(seen) < tile_count(state.position)
    if look.strays and (missing or not set(look.strays).isdisjoint(differing)):
        return untidy(draft, look)
    at_risk = look.interval.at_risk
    if at_risk and (missing or not set(at_risk).isdisjoint(differing)) and not state.game.result:
        return Finding.DOUBTFUL
    if weighing.guilt < CONFIG.guilt_margin or weighing.misfit > CONFIG.poor_fit:
        return Finding.DOUBTFUL
    held_s = look.held_s - CONFIG.hand_near_s * look.sighting.hand_near
    if held_s < CONFIG.accuse_s:
        return Finding.WAITING
    if state.game.result and not isinstance(state.phase, Clearing) and (state.game.outcome or missing):
        draft.call(ev.ClearingBegan(seen))
    elif not isinstance(state.phase, Clearing) and _may_have_played_on(draft, look):
        return _catch_up(draft, look)
    elif isinstance(state.phase, Repairing | Clearing):
        changed(draft, look)
    else:
        return _slipped(draft, look, held_s)
    return Finding.UNDERSTOOD


def changed(draft: Draft, look: Look) -> None:
    """The mat has gone from one position that isn't the game's to another. A foul is called once, however that goes."""
    phase, best, legal = draft.state.phase, look.weighing.best, draft.state.goal
    assert isinstance(phase, Astray)
    if opposing.settles(draft, best):
        return
    was, seen = phase.seen.position, best.position
    played = best.moves if best.kind is Kind.PLAYED_ON and misplaced(seen, legal) >= misplaced(was, legal) else ()
    if isinstance(phase, Clearing):
        drifts = phase.drifts + 1 if tile_count(seen) > tile_count(was) else 0
    else:
        drifts = phase.drifts + (tile_count(seen) >= tile_count(was) and misplaced(seen, legal) > misplaced(was, legal))
    moves, to_move = (phase.moves + len(played), played[-1].to_move) if played else (0, None)
    if isinstance(phase, Prompting) and played and _is_ignored(draft, phase, played):
        _call(draft, _named(draft, was, phase.prompt.player), seen)
        moves = len(played)
    draft.call(ev.MatChanged(seen, to_move, moves, drifts))
    if moves >= CONFIG.ignored_moves:
        draft.resync(seen, "played-on", to_move)
    elif drifts >= (CONFIG.regrowths if isinstance(phase, Clearing) else CONFIG.drifts) and is_possible(seen):
        _give_up(draft, seen)
    elif isinstance(phase, Repairing):
        followed = phase.steps and could_be(phase.steps[0].applied(was), seen)
        steps = phase.steps[1:] if followed else plan(seen, legal)
        draft.call(
            ev.RepairChanged(steps, seen, "done" if followed else "replanned"), aloud=not _packing_up(legal, was, seen)
        )


def _give_up(draft: Draft, seen: Position) -> None:
    """The players are at some game that isn't the one on record."""
    state = draft.state
    if not isinstance(state.phase, Clearing) and not state.game.result:
        draft.resync(seen, "played-on")
    elif not any(state.setup.outcome(seen, player) for player in Player):
        if state.can_undo:
            draft.call(ev.NewGame())
        draft.resync(seen, "joined")


def _may_have_played_on(draft: Draft, look: Look) -> bool:
    state, seen = draft.state, look.weighing.reading
    if look.interval.paused:
        return True
    if isinstance(state.phase, Rebuilding) and not state.sight.followed:
        return False
    nearer = misplaced(seen, state.position) < misplaced(state.on_mat, state.position)
    if not is_possible(seen) or only_lifted(state.position, seen) or nearer:
        return False
    return _is_tipped_out(state, seen) or look.interval.out_of_sight(differences(state.on_mat, seen))


def _catch_up(draft: Draft, look: Look) -> Finding:
    if look.weighing.chance < (CONFIG.sure_reading if look.held_s < CONFIG.join_doubtful_s else CONFIG.fair_reading):
        return Finding.DOUBTFUL
    joined = look.tentative or not draft.state.can_undo
    draft.resync(look.weighing.reading, "paused" if look.interval.paused else "joined" if joined else "unseen")
    return Finding.UNDERSTOOD


def _slipped(draft: Draft, look: Look, held_s: float) -> Finding:
    state, best = draft.state, look.weighing.best
    before = best.moves[-1] if best.moves else state.game.now
    alike = [each for each in look.weighing.alike if each.moves == best.moves] or [best]
    found = {slip: each for each in reversed(alike) for slip in _explained(draft, before, each)}
    ranked, hand = simplest_first(reversed(found)), None if state.setup.opponent else _whose_hand(look, best, before)
    # Live, whatever could be a walk in progress is only that.
    slip = blamed([each for each in ranked if each.reason in PATIENT] or ranked, hand)
    seen = next(each.position for named, each in reversed(found.items()) if named.reason is slip.reason)
    if slip.reason is Reason.OTHER and held_s < CONFIG.accuse_s + CONFIG.odd_s:
        return Finding.WAITING
    if slip.reason in PATIENT and held_s < CONFIG.accuse_s + CONFIG.patient_s:
        return Finding.WAITING
    if _is_no_game(draft, look, slip, seen):
        if is_possible(seen):
            return _catch_up(draft, look)
        _ask_to_clear(draft, seen)
        return Finding.UNDERSTOOD
    plies = min(look.interval.chances, CONFIG.longest_line)
    if slip.reason is Reason.OTHER and plies > 2 and reachable(state.setup.rules, state.game.now, seen, plies):
        return _catch_up(draft, look)
    for turn in best.moves:
        draft.play(turn)
    if draft.state.game.outcome:
        draft.call(ev.ClearingBegan(seen))
    elif opposing.is_miss(draft.state, slip):
        opposing.guide(draft, seen)
    elif slip.reason in PATIENT or _is_gathered(before.position, seen, slip):
        _prompt(draft, look, slip, seen)
    else:
        _call(draft, slip, seen)
    return Finding.UNDERSTOOD


def _explained(draft: Draft, before: Turn, hypothesis: Hypothesis) -> tuple[Slip, ...]:
    return explain(draft.state.setup.rules, before.position, hypothesis.position, before.movers)[::-1]


def _named(draft: Draft, seen: Position, hand: Player | None) -> Slip:
    now = draft.state.game.now
    return blamed(explain(draft.state.setup.rules, now.position, seen, now.movers), hand)


def _whose_hand(look: Look, best: Hypothesis, before: Turn) -> Player | None:
    reaches, changed = look.interval.reaches, differences(before.position, best.position)
    near = [reach for reach in reaches if not reach.squares.isdisjoint(changed)]
    return look.hands.whose(reaches[-1:] if best.moves else near)


def _is_no_game(draft: Draft, look: Look, slip: Slip, seen: Position) -> bool:
    """Tiles that were tipped out of their tin are not a position, and tidying them away is no foul."""
    if not draft.state.can_undo:
        return _is_tipped_out(draft.state, seen)
    return look.tentative and slip.reason not in PATIENT and (look.untidy_start or slip.reason is Reason.OTHER)


def _is_tipped_out(state: GameState, seen: Position) -> bool:
    return not state.can_undo and tile_count(seen) >= CONFIG.tipped_tiles


def _ask_to_clear(draft: Draft, seen: Position) -> None:
    draft.call(ev.Prompted("untidy", (), seen=seen))
    draft.call(ev.ClearingBegan(seen))


def _is_gathered(before: Position, seen: Position, slip: Slip) -> bool:
    """Several stacks have been piled into one, as people do when they pack up."""
    changed = differences(before, seen)
    piles = sum(bool(seen[square]) for square in changed)
    return slip.player is None and tile_count(seen) == tile_count(before) and len(changed) > 2 and piles == 1


def _packing_up(legal: Position, was: Position, seen: Position) -> bool:
    return only_lifted(was, seen) and misplaced(seen, legal) > misplaced(was, legal) and seen != EMPTY


def _is_ignored(draft: Draft, phase: Prompting, played: tuple[Turn, ...]) -> bool:
    """Whether the opponent has moved. Thinking is no foul, and nor is heaping up tiles to put them away."""
    now, was = draft.state.game.now, phase.seen.position
    lowered = sum(len(a) < len(b) for a, b in zip(was.stacks, now.position.stacks, strict=True))
    if phase.prompt.reason == "untidy" or (lowered > 1 and tile_count(played[-1].position) == tile_count(was)):
        return False
    offender = phase.prompt.player or now.to_move
    return phase.moves + len(played) >= CONFIG.ignored_moves or (
        offender is not None and played[0].mover is not offender
    )


def _prompt(draft: Draft, look: Look, slip: Slip, seen: Position) -> None:
    phase, squares, slip = draft.state.phase, _squares(draft, slip, seen), opposing.unblamed(draft.state, slip)
    if slip.reason is Reason.UNFINISHED_WALK:
        prompt = ev.Prompted("unfinished-walk", squares, slip.player, seen)
    elif slip.reason is Reason.TILE_REMOVED:
        prompt = ev.Prompted("tile-removed", squares, slip.player, seen)
    else:
        prompt = ev.Prompted("untidy", squares, seen=seen)
    if isinstance(phase, Prompting) and phase.prompt.reason == prompt.reason:
        changed(draft, look)
    else:
        draft.call(prompt)


def _call(draft: Draft, slip: Slip, seen: Position) -> None:
    now, squares, slip = draft.state.game.now, _squares(draft, slip, seen), opposing.unblamed(draft.state, slip)
    draft.call(ev.FoulCalled(slip.reason, squares, seen, slip.player, plan(seen, now.position), now.to_move))


def _squares(draft: Draft, slip: Slip, seen: Position) -> tuple[Square, ...]:
    return tuple(dict.fromkeys((*slip.where, *differences(draft.state.position, seen))))
