"""Taking up a saved game. Until the mat shows it, the players are guided, and nothing is logged or learned."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from referee.game import calls
from referee.game.phases import SettingUp
from referee.game.setup import Colours, Name
from referee.game.state import GameState, Sight
from referee.judge.belief import Belief, advanced, normalised, shares
from referee.judge.commands import Resume
from referee.judge.config import JudgeConfig
from referee.judge.draft import Draft
from referee.judge.hands import Hands
from referee.judge.history import History
from referee.judge.interval import Interval
from referee.judge.memory import Memory
from referee.judge.names import name_players
from referee.judge.news import LastWord
from referee.judge.transitions import RESUMPTIONS
from referee.rules.position import SQUARES, Player, Squares, could_be
from referee.rules.repair import plan
from referee.rules.seats import moved_round, quarters
from referee.rules.turn import Turn
from referee.vision.observation import Observation, Obstacle, Sighting


def begin(draft: Draft, memory: Memory, resume: Resume, config: JudgeConfig) -> Memory:
    """Waits for the mat to show the game. One that has a result can't be played on, so it is as after a pause."""
    if draft.state.paused:
        draft.call(calls.PauseChanged(False), aloud=False)
    state = draft.state
    if state.is_under_way and not state.game.result:
        phase = SettingUp(Turn(state.on_mat), steps=(), saved=state.phase, colours=state.setup.colours)
        draft.state = replace(state, phase=replace(phase, quarters=resume.quarters, seat=resume.seat))
    since = memory.since.unwatched(config, paused=state.game.result is not None)
    return replace(memory, since=since, hands=resume.hands)


def end(draft: Draft, colours: Colours) -> None:
    """Goes back to the saved phase. `colours` are the tiles' as vision has them now."""
    state = draft.state
    phase = state.phase
    if not isinstance(phase, SettingUp):
        return
    draft.state = state = replace(state, phase=phase.saved, sight=replace(state.sight, unclear=None))
    if phase.colours != state.setup.colours and all(colours):  # the game goes on with other tiles
        one, other = map(Name, state.setup.names, colours)
        draft.state = replace(state, names=(one, other))
        name_players(draft, colours)
    if phase.seat:
        seats = calls.SeatsChanged(moved_round(phase.seat, state.sight.camera_turns), "told", Player.A)
        if (seats.seat, seats.certainty) != (state.setup.seat, state.setup.certainty):
            draft.call(seats)


def sighted(draft: Draft, memory: Memory, observation: Observation, config: JudgeConfig) -> Memory:
    """The memory with this look at the mat. Once that has held, the game goes on or the next step is given."""
    sighting = observation.view
    assert isinstance(sighting, Sighting)
    if sighting.turn_costs and _phase(draft.state).quarters is not None:  # the mat was found somewhere new
        draft.state = replace(draft.state, phase=replace(_phase(draft.state), quarters=None))
    state = draft.state
    if sighting is not memory.sighting:
        before = memory.belief[0]
        memory = replace(memory, sighting=sighting, belief=_weighed(sighting, memory, observation, state, config))
        if (memory.belief[0].mat, memory.belief[0].quarters) != (before.mat, before.quarters):
            memory = replace(memory, leading_since=None)
    since = observation.t if memory.leading_since is None else memory.leading_since
    memory = replace(memory, reaches=memory.since.reaches or memory.reaches, colours=observation.colours)
    memory = replace(memory, leading_since=since, since=Interval(observation.reach_count))
    leader = memory.belief[0]
    is_plain = _is_set_up(leader, state) and _share_set_up(memory.belief, state) >= config.likely
    if observation.t - since < (config.likely_s if is_plain else config.join_s):
        return memory
    strange = Squares(square.turned(leader.quarters) for square in SQUARES if sighting.squares[square].strange)
    _note_sight(draft, observation, leader.quarters, strange)
    if strange:
        return memory
    if _is_set_up(leader, state):
        return _arrived(draft, memory, config)
    if _suits_other_letters(memory, observation, state, config):
        a, b = observation.colours
        draft.state = replace(draft.state, phase=replace(_phase(state), colours=(b, a)))
        return replace(memory, leading_since=None)
    _guide(draft, leader)
    return replace(memory, hands=Hands())  # as the players may not sit as they did


def _phase(state: GameState) -> SettingUp:
    assert isinstance(state.phase, SettingUp)
    return state.phase


def _saved(state: GameState) -> GameState:
    return replace(state, phase=_phase(state).saved)


def _weighed(
    sighting: Sighting, memory: Memory, observation: Observation, state: GameState, config: JudgeConfig
) -> Belief:
    """What the mat may show, lying each way round. Each look stands alone, as no earlier one is known to be right."""
    saved = _saved(state)
    on_record = History().on_record(saved, memory.scene)
    costs = _turn_costs(observation, state, config)
    earlier = tuple(replace(on_record, quarters=turn, cost=cost) for turn, cost in enumerate(costs))
    unwatched = replace(memory, interval=Interval().unwatched(config))
    circumstances = {turn: unwatched.circumstances(sighting, turn, saved, config) for turn in range(4)}
    return advanced(earlier, circumstances, sighting.scene, config, RESUMPTIONS)


def _turn_costs(observation: Observation, state: GameState, config: JudgeConfig) -> list[float]:
    """The surprise in each turn from the camera's frame to the mat's."""
    expected = _phase(state).quarters
    if (seat := _phase(state).seat) and state.setup.seats_sure:
        expected = (quarters(seat) + observation.camera_turns - state.setup.quarters) % 4
    elif expected is None:
        return [0.0, *[config.new_side] * 3]
    return [0.0 if turn == expected else config.other_side for turn in range(4)]


def _is_set_up(history: History, state: GameState) -> bool:
    """Whether the mat is at a legal position, or as it last stood."""
    is_played = all(turn.move for turn in history.turns[len(state.game.turns) :])
    return (is_played and not history.is_astray) or history.mat == _saved(state).on_mat


def _share_set_up(belief: Belief, state: GameState) -> float:
    return sum(share for share, each in zip(shares(belief), belief, strict=True) if _is_set_up(each, state))


def _suits_other_letters(memory: Memory, observation: Observation, state: GameState, config: JudgeConfig) -> bool:
    """Whether vision had to guess which colour is A's, and the mat shows the game if that is the other."""
    sighting = memory.sighting
    if any(_phase(state).colours) or not all(observation.colours) or not sighting:
        return False
    swapped = replace(sighting, squares=tuple(replace(seen, top=-seen.top) for seen in sighting.squares))
    return _is_set_up(_weighed(swapped, memory, observation, state, config)[0], state)


def _note_sight(draft: Draft, observation: Observation, mat_turns: int, strange: Squares) -> None:
    """Notes which way round the mat lies, and asks once about tiles that are not the game's."""
    question = calls.Unclear(Obstacle.UNSURE, strange, "other-tiles") if strange else None
    if question and not draft.state.asks_about_tiles:
        draft.call(question)
    camera_turns = (observation.camera_turns - mat_turns) % 4
    sight = Sight(followed=True, unclear=question, camera_turns=camera_turns, mat_turns=mat_turns)
    if sight != draft.state.sight:
        draft.state = replace(draft.state, sight=sight)


def _guide(draft: Draft, leader: History) -> None:
    phase = _phase(draft.state)
    was = phase.seen.position
    if phase.steps and could_be(was, leader.mat):
        return
    followed = len(phase.steps) > 1 and could_be(phase.steps[0].applied(was), leader.mat)
    steps = phase.steps[1:] if followed else plan(leader.mat, draft.state.position)
    otherwise: Literal["replanned", "resumed"] = "replanned" if phase.steps else "resumed"
    draft.call(calls.MatChanged(leader.mat))
    draft.call(calls.RepairChanged(steps, leader.mat, "done" if followed else otherwise))


def _arrived(draft: Draft, memory: Memory, config: JudgeConfig) -> Memory:
    """The memory with only those histories in which the game goes on. Any move that they show is yet to be called."""
    state = draft.state
    leader = memory.belief[0]
    belief = normalised(history for history in memory.belief if _is_set_up(history, state))
    crosswise = (
        share for share, each in zip(shares(belief), belief, strict=True) if (each.quarters - leader.quarters) % 2
    )
    is_axis_unknown = sum(crosswise) > 1 - config.likely and not _phase(state).seat
    was_guided = bool(_phase(state).steps)
    end(draft, memory.colours)
    if is_axis_unknown and draft.state.setup.seats_sure:  # as a lone stack on the centre looks the same from any side
        draft.call(calls.SeatsChanged(draft.state.setup.seat, "assumed", None))
    if leader.mat == draft.state.on_mat:
        if leader.is_astray:
            draft.repeat("resumed")
        elif was_guided:
            draft.say(calls.Restored(draft.state.position))
        if (asked := draft.state.game.asked) and not leader.is_astray:
            draft.say(asked)
    kept = [history for history in belief if history.quarters == leader.quarters]
    return replace(memory.pruned(kept), last_word=LastWord(memory.scene - 1), leading_since=None)
