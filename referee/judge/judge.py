"""The game's one owner: observations and commands in, and calls out."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from referee.game import calls as ev
from referee.game.phases import Astray, Clearing, Over, Paused, Prompting, Rebuilding
from referee.game.state import GameState, Sight
from referee.judge import commands as do
from referee.judge import obedience, policy
from referee.judge.config import CONFIG
from referee.judge.draft import Draft
from referee.judge.history import History, Stage
from referee.judge.interval import Interval
from referee.judge.memory import Memory
from referee.judge.names import learned_colours, name_players
from referee.judge.news import Account, News, Spoken, Verdict, verdict
from referee.judge.policy import Hearing
from referee.judge.watchdog import Watchdog
from referee.rules.position import SQUARES, differences
from referee.vision.observation import Advice, Blind, Busy, Observation, Obstacle, Sighting, main_reaches

_MOST_ROUNDS = 3  # of speaking on one frame: a move, say, and then its win


class Judge:
    """`state` is what it has said, and `memory` all else that it knows. A step that fails changes neither."""

    def __init__(self, state: GameState, memory: Memory | None = None) -> None:
        unseen = Interval(blind_s=2 * CONFIG.out_of_sight_s if state.can_undo else 0.0)  # a resumed game
        self.state = state
        self.memory = memory or Memory((replace(History().on_record(state, 0), cause="joined"),), since=unseen)
        self._cached: tuple[tuple[object, ...], Verdict] | None = None

    def step(self, given: Observation | do.Command) -> list[ev.Call]:
        """Raises `Refused` for a command that can't be obeyed."""
        if isinstance(given, Observation):
            draft = Draft(self.state, given.t)
            memory = self._observed(draft, given)
        else:
            draft = Draft(self.state, self.memory.t or 0.0)
            memory = obedience.obey(draft, self.memory, given)
            if isinstance(given, do.Answer) and memory.sighting:
                memory = self._heard(draft, memory, None, held_s=CONFIG.unclear_s)
        if draft.state.game_number != self.state.game_number:
            memory = replace(memory, hands=memory.hands.for_new_game(), spares=frozenset(), spoken=Spoken(memory.scene))
        in_sight = isinstance(given, Observation) and isinstance(given.view, Sighting)
        self.memory = _reminded(draft, memory, in_sight=in_sight)
        self.state = draft.state
        return draft.calls

    def _observed(self, draft: Draft, observation: Observation) -> Memory:
        memory, view = self.memory, observation.view
        seconds = 0.0 if memory.t is None else max(0.0, observation.t - memory.t)
        memory = replace(memory, t=observation.t, since=memory.since.with_frame(observation, seconds))
        if isinstance(draft.state.phase, Paused):
            if isinstance(view, Sighting) and view.scene != memory.scene:
                memory = replace(memory, since=memory.since.overlooking(view))
            return memory
        if not isinstance(view, Sighting) or seconds > CONFIG.frame_gap_s:
            memory = replace(memory, leading_since=None)
        is_content = False
        if isinstance(view, Sighting):
            news = self._verdict(memory, draft.state).account.news
            if view is not memory.sighting:
                memory = memory.with_sighting(view, observation.reach_count, draft.state)
            is_leading = memory.leading_since is not None and self._verdict(memory, draft.state).account.news == news
            since = memory.leading_since if is_leading and memory.leading_since is not None else observation.t
            memory = self._heard(draft, replace(memory, leading_since=since), observation, observation.t - since)
            is_content = policy.is_content(self._verdict(memory, draft.state), draft.state)
        if is_content or draft.calls or _call_stands(draft.state, observation):
            memory = replace(memory, watchdog=Watchdog())
        else:
            trouble = _trouble(observation, memory, self._verdict(memory, draft.state))
            watchdog = memory.watchdog.after(min(seconds, CONFIG.frame_gap_s), trouble)
            if watchdog.said and watchdog.said is not memory.watchdog.said:
                draft.call(watchdog.said)
            memory = replace(memory, watchdog=watchdog)
        return self._with_sight(draft, memory, observation, is_content=is_content)

    def _with_sight(self, draft: Draft, memory: Memory, observation: Observation, *, is_content: bool) -> Memory:
        state, view, speaker = draft.state, observation.view, self._verdict(memory, draft.state).account.history
        in_order = is_content and not isinstance(state.phase, Astray)
        if in_order:
            name_players(draft, learned_colours(state, state.position, observation.colours))
        mat_turns = speaker.quarters if is_content else state.sight.mat_turns
        blind, camera_turns = view if isinstance(view, Blind) else None, (observation.camera_turns - mat_turns) % 4
        followed, has_hand = state.sight.followed or is_content, isinstance(view, Busy)
        sight = Sight(followed, has_hand, blind, memory.watchdog.said, in_order, camera_turns, mat_turns)
        if sight != state.sight:
            draft.state = replace(draft.state, sight=sight)
        return memory

    def _heard(self, draft: Draft, memory: Memory, observation: Observation | None, held_s: float) -> Memory:
        """Says whatever is due."""
        for _ in range(_MOST_ROUNDS):
            hearing = self._hearing(memory, draft.state, held_s)
            if not policy.is_due(hearing, draft.state):
                break
            memory = _introduced(draft, memory, hearing.verdict, observation)
            hearing, logged = self._hearing(memory, draft.state, held_s), len(draft.state.game.log)
            policy.speak(draft, hearing)
            memory = _spoken(draft.state, memory, hearing.verdict.account, logged)
        return memory

    def _hearing(self, memory: Memory, state: GameState, held_s: float) -> Hearing:
        found = self._verdict(memory, state)
        history, hand = found.account.history, None
        if history.is_astray and not state.setup.opponent:
            changed = differences(history.now.position, history.mat)
            reaches = [reach.turned(history.quarters) for reach in main_reaches(memory.reaches)]
            near = [reach for reach in reaches if not reach.squares.isdisjoint(changed)]
            hand = memory.hands.whose(reaches[-1:] if found.account.unsaid else near)
        assert memory.sighting
        sighting = memory.sighting.turned(history.quarters) if history.quarters else memory.sighting
        strays = tuple(square.turned(history.quarters) for square in memory.strays)
        return Hearing(found, held_s, sighting, strays, hand, state.sight.followed and memory.watchdog.was_blind)

    def _verdict(self, memory: Memory, state: GameState) -> Verdict:
        """Most frames change nothing that it depends on."""
        inputs = (memory.belief, memory.spoken, state.game, state.phase)
        if not self._cached or any(new is not old for new, old in zip(inputs, self._cached[0], strict=True)):
            self._cached = inputs, verdict(memory.belief, state, memory.spoken)
        return self._cached[1]


def _introduced(draft: Draft, memory: Memory, found: Verdict, observation: Observation | None) -> Memory:
    """Learns the colours and seats that a verdict shows, as they bear on its own calls."""
    state, account, setup = draft.state, found.account, draft.state.setup
    history, hands = account.history, memory.hands
    if observation and (account.unsaid or account.news.begun):
        name_players(draft, learned_colours(state, history.now.position, observation.colours))
    movers = [turn.mover for turn in account.unsaid if turn.mover]
    seats = None
    if movers and not history.is_astray:
        hands = hands.after(movers, [reach.turned(history.quarters) for reach in memory.reaches], setup)
        seats = hands.seats(setup, settled=setup.seats_sure and state.game_number > 0)
    elif account.unsaid and history.cause == "joined" and not any(setup.colours):
        seats = ev.SeatsChanged(setup.seat, setup.certainty, None)  # either colour may have been called A
    # Loose tiles that lie there through a change that was in order are spares.
    spares = memory.spares.union(memory.strays) if account.news != News() and not history.is_astray else None
    memory = replace(memory, hands=hands, spares=memory.spares if spares is None else spares)
    if not seats or (seats.seat, seats.certainty, seats.first_rank) == (setup.seat, setup.certainty, setup.first_rank):
        return memory
    draft.call(seats, aloud=(seats.seat, seats.certainty) != (setup.seat, setup.certainty))
    return memory.reweighed(draft.state)


def _spoken(state: GameState, memory: Memory, account: Account, logged: int) -> Memory:
    """Notes what has just been said: the calls from this place in the log on."""
    if account.news.begun and (account.history.cleared or not account.unsaid):  # which can't be unsaid
        return memory.restarted(account.history.on_record(state, memory.scene))
    spoken = replace(memory.spoken, scene=memory.scene)
    for index, call in enumerate(state.game.log[logged:], logged):
        if isinstance(call, ev.FoulCalled):
            spoken = Spoken(memory.scene, memory.scene, index)
        elif isinstance(call, ev.Amended) and call.withdrawn:
            spoken = Spoken(memory.scene)
    return replace(memory, spoken=spoken)


def _call_stands(state: GameState, observation: Observation) -> bool:
    """Whether the players have something to get on with, so that being unsure of the mat needs no word."""
    phase = state.phase
    if isinstance(observation.view, Blind) or not isinstance(phase, Astray | Over):
        return False
    is_untidy = isinstance(phase, Prompting) and phase.prompt.reason == "untidy"
    return is_untidy or isinstance(phase, Over | Clearing) or isinstance(observation.view, Busy)


def _trouble(observation: Observation, memory: Memory, found: Verdict) -> ev.Unclear:
    view, history = observation.view, found.account.history
    if isinstance(view, Blind):
        return ev.Unclear(view.obstacle, advice=view.advice, detail=view.detail)
    if isinstance(view, Busy):
        return ev.Unclear(Obstacle.COVERED, cause="hand")
    if history.stage is Stage.LOOKING:
        return ev.Unclear(Obstacle.UNSURE, cause="impossible")
    rivals = found.choices or [each.mat for each in memory.belief[:2]]
    disputed = tuple(sorted({square for rival in rivals for square in differences(rivals[0], rival)}))
    squares = view.turned(history.quarters).squares
    if hidden := tuple(square for square in SQUARES if squares[square].hidden and square in disputed):
        cause: Literal["strange"] | None = "strange" if all(squares[square].strange for square in hidden) else None
        glare = view.advice if view.advice is Advice.GLARE else None
        return ev.Unclear(Obstacle.COVERED, hidden, cause, glare, choices=found.choices)
    return ev.Unclear(Obstacle.UNSURE, disputed, advice=view.advice, choices=found.choices)


def _reminded(draft: Draft, memory: Memory, *, in_sight: bool) -> Memory:
    """What was asked without blame is asked once more."""
    remind_at = memory.remind_at
    if not isinstance(draft.state.phase, Prompting | Rebuilding):
        remind_at = None
    elif any(isinstance(call, ev.Prompted | ev.TakenBack | ev.RepairChanged) for call in draft.calls):
        remind_at = draft.t + CONFIG.remind_s
    elif in_sight and remind_at is not None and draft.t >= remind_at:
        remind_at = None
        draft.repeat("reminder")
    return memory if remind_at == memory.remind_at else replace(memory, remind_at=remind_at)
