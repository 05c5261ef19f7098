"""The game's one owner: observations and commands in, and calls out."""

from __future__ import annotations

from dataclasses import replace

from referee.game import calls
from referee.game.phases import Astray, Prompting, Rebuilding, SettingUp
from referee.game.state import GameState, Sight
from referee.judge import policy, resumption, watchdog
from referee.judge.commands import Answer, Command
from referee.judge.config import JudgeConfig
from referee.judge.draft import Draft
from referee.judge.history import History
from referee.judge.interval import Interval
from referee.judge.memory import Memory
from referee.judge.names import learned_colours, name_players
from referee.judge.news import Account, Consensus, LastWord, News, consensus
from referee.judge.obedience import obey
from referee.judge.watchdog import Watchdog
from referee.vision.observation import Blind, Busy, Observation, Sighting

_MOST_ROUNDS = 3  # of speaking on one frame: a move, say, and then its win


class Judge:
    """`state` is what it has said, and `memory` all else that it knows. A step that fails changes neither."""

    def __init__(self, state: GameState, memory: Memory | None = None, config: JudgeConfig | None = None) -> None:
        self._config = config or JudgeConfig()
        self.state = state
        self.memory = memory or Memory((replace(History().on_record(state, 0), cause="joined"),))
        self._cached: tuple[tuple[object, ...], Consensus] | None = None

    def step(self, given: Observation | Command) -> list[calls.Call]:
        """The calls to say. Raises `Refused` for a command that can't be obeyed."""
        if isinstance(given, Observation):
            draft = Draft(self.state, given.t)
            memory = self._observed(draft, given)
        else:
            draft = Draft(self.state, self.memory.t or 0.0)
            memory = obey(draft, self.memory, given, self._config)
            if isinstance(given, Answer) and memory.sighting:
                memory = self._heard(draft, memory, None, held_s=self._config.unclear_s)
        if draft.state.game_number != self.state.game_number:
            hands = memory.hands.for_new_game()
            memory = replace(memory, hands=hands, spares=frozenset(), last_word=LastWord(memory.scene))
        in_sight = isinstance(given, Observation) and isinstance(given.view, Sighting) and not draft.state.paused
        self.memory = self._reminded(draft, memory, in_sight=in_sight)
        self.state = draft.state
        return draft.said

    def _observed(self, draft: Draft, observation: Observation) -> Memory:
        config = self._config
        view = observation.view
        seconds = 0.0 if self.memory.t is None else max(0.0, observation.t - self.memory.t)
        memory = replace(self.memory, t=observation.t, since=self.memory.since.with_frame(observation, seconds, config))
        if draft.state.paused:
            if isinstance(view, Sighting) and view.scene != memory.scene:
                memory = replace(memory, since=memory.since.with_unheeded(view))
            return memory
        if not isinstance(view, Sighting):
            memory = replace(memory, leading_since=None)
        if isinstance(view, Sighting) and isinstance(draft.state.phase, SettingUp):
            memory = replace(resumption.sighted(draft, memory, observation, config), watchdog=Watchdog())
            if isinstance(draft.state.phase, SettingUp):
                return memory
        if isinstance(view, Sighting):
            memory = self._sighted(draft, memory, observation, view)
        found = self._consensus(memory, draft.state)
        is_content = isinstance(view, Sighting) and policy.is_content(found, draft.state, config)
        clock = Watchdog()
        if not (is_content or draft.said or watchdog.is_excused(draft.state.phase, view)):
            doubt = watchdog.doubt(view, memory.belief, found)
            clock = memory.watchdog.after(min(seconds, config.frame_gap_s), doubt, config)
            if clock.said and clock.said is not memory.watchdog.said:
                draft.call(clock.said)
        self._note_sight(draft, observation, clock, found.account.history if is_content else None)
        return replace(memory, watchdog=clock)

    def _sighted(self, draft: Draft, memory: Memory, observation: Observation, sighting: Sighting) -> Memory:
        news = self._consensus(memory, draft.state).account.news
        if memory.since.paused and sighting.scene == memory.scene:  # nothing has stirred, so the pause changed nothing
            memory = replace(memory, since=Interval(observation.reach_count))
        if sighting is not memory.sighting:
            memory = memory.with_sighting(sighting, observation.reach_count, draft.state, self._config)
        since = memory.leading_since
        if since is None or self._consensus(memory, draft.state).account.news != news:
            since = observation.t
        return self._heard(draft, replace(memory, leading_since=since), observation, observation.t - since)

    def _note_sight(self, draft: Draft, observation: Observation, clock: Watchdog, agreed: History | None) -> None:
        """Brings the state's account of the view up to date. The mat is known to be as called if one is `agreed`."""
        state = draft.state
        view = observation.view
        mat_turns = agreed.quarters if agreed else state.sight.mat_turns
        sight = Sight(
            followed=state.sight.followed or agreed is not None,
            hand=isinstance(view, Busy),
            blind=view if isinstance(view, Blind) else None,
            unclear=clock.said or (state.sight.unclear if state.asks_about_tiles else None),
            in_order=agreed is not None and not isinstance(state.phase, Astray),
            camera_turns=(observation.camera_turns - mat_turns) % 4,
            mat_turns=mat_turns,
        )
        if sight.in_order:
            name_players(draft, learned_colours(state, state.position, observation.colours, self._config))
        if sight != state.sight:
            draft.state = replace(draft.state, sight=sight)

    def _heard(self, draft: Draft, memory: Memory, observation: Observation | None, held_s: float) -> Memory:
        """The memory once whatever is due has been said."""
        for _ in range(_MOST_ROUNDS):
            hearing = memory.hearing(self._consensus(memory, draft.state), held_s, draft.state, self._config)
            if not policy.is_due(hearing, draft.state, self._config):
                break
            memory = self._introduced(draft, memory, hearing.consensus.account, observation)
            hearing = memory.hearing(self._consensus(memory, draft.state), held_s, draft.state, self._config)
            logged = len(draft.state.game.log)
            policy.speak(draft, hearing)
            memory = _after_speaking(draft.state, memory, hearing.consensus.account, logged)
        return memory

    def _consensus(self, memory: Memory, state: GameState) -> Consensus:
        # Most frames change nothing that it depends on.
        inputs = (memory.belief, memory.last_word, state.game, state.phase)
        if not self._cached or any(new is not old for new, old in zip(inputs, self._cached[0], strict=True)):
            self._cached = inputs, consensus(memory.belief, state, memory.last_word, self._config)
        return self._cached[1]

    def _introduced(self, draft: Draft, memory: Memory, account: Account, observation: Observation | None) -> Memory:
        """The memory with the colours and seats that an account shows, as they bear on its own calls."""
        state = draft.state
        setup = state.setup
        history = account.history
        if observation and (account.unsaid or account.news.begun):
            name_players(draft, learned_colours(state, history.now.position, observation.colours, self._config))
        if account.news != News() and not history.is_astray:  # loose tiles that lie there through a move are spares
            memory = replace(memory, spares=memory.spares.union(memory.strays))
        movers = [turn.mover for turn in account.unsaid if turn.mover]
        if movers and not history.is_astray:
            reaches = [reach.turned(history.quarters) for reach in memory.reaches]
            memory = replace(memory, hands=memory.hands.after(movers, reaches, setup, self._config))
            seats = memory.hands.seats(setup, self._config, settled=setup.seats_sure and state.game_number > 0)
        elif account.unsaid and history.cause == "joined" and not any(setup.colours):
            seats = calls.SeatsChanged(setup.seat, setup.certainty, None)  # either colour may have been called A
        else:
            return memory
        is_news = (seats.seat, seats.certainty) != (setup.seat, setup.certainty)
        if not is_news and seats.first_rank is setup.first_rank:
            return memory
        draft.call(seats, aloud=is_news)
        return memory.reweighed(draft.state, self._config)

    def _is_put_right(self, memory: Memory, state: GameState) -> bool:
        return self._consensus(memory, state).account.news.mat == "restored"

    def _reminded(self, draft: Draft, memory: Memory, *, in_sight: bool) -> Memory:
        """The memory once a blame-free request has been repeated, if that is due."""
        remind_at = memory.remind_at
        if not isinstance(draft.state.phase, Prompting | Rebuilding):
            remind_at = None
        elif any(isinstance(call, calls.Prompted | calls.TakenBack | calls.RepairChanged) for call in draft.said):
            remind_at = draft.t + self._config.remind_s
        elif (
            in_sight and remind_at is not None and draft.t >= remind_at and not self._is_put_right(memory, draft.state)
        ):
            remind_at = None
            draft.repeat("reminder")
        return memory if remind_at == memory.remind_at else replace(memory, remind_at=remind_at)


def _after_speaking(state: GameState, memory: Memory, account: Account, logged: int) -> Memory:
    """The memory with what has just been said: the calls from this place in the log on."""
    if account.news.begun and (account.history.cleared or not account.unsaid):  # which can't be unsaid
        return memory.restarted(account.history.on_record(state, memory.scene))
    last_word = replace(memory.last_word, scene=memory.scene)
    for index, call in enumerate(state.game.log[logged:], logged):
        if isinstance(call, calls.FoulCalled):
            last_word = LastWord(memory.scene, memory.scene, index)
        elif isinstance(call, calls.Amended) and call.withdrawn:
            last_word = LastWord(memory.scene)
    return replace(memory, last_word=last_word)
