"""The calls that the players' commands lead to. They have the last word."""

from __future__ import annotations

from dataclasses import replace
from enum import StrEnum, auto

from referee.game import calls
from referee.game.phases import Astray, InPlay, SettingUp
from referee.game.setup import LONGEST_NAME, tidied_name
from referee.game.state import GameState
from referee.judge import commands, guidance, resumption
from referee.judge.closing import put_away
from referee.judge.config import JudgeConfig
from referee.judge.draft import Draft
from referee.judge.memory import Memory
from referee.judge.names import name_players
from referee.judge.news import LastWord
from referee.judge.undoing import undo
from referee.judge.watchdog import Watchdog
from referee.rules.position import UNKNOWN, UNSEEN, Player, could_be
from referee.rules.relations import is_possible
from referee.rules.seats import Seat, moved_round


class Refusal(StrEnum):
    STALE = auto()
    NOTHING_TO_ALLOW = auto()
    NOTHING_TO_UNDO = auto()
    NOT_A_CHOICE = auto()
    INCOMPLETE = auto()
    IMPOSSIBLE = auto()
    SAME_NAMES = auto()
    LONG_NAME = auto()


class Refused(Exception):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal)
        self.refusal = refusal


def obey(draft: Draft, memory: Memory, command: commands.Command, config: JudgeConfig) -> Memory:
    """Makes a command's calls, and returns the memory with only those histories that agree with it."""
    before = draft.state
    before_belief = memory.belief
    _require(command.moment in (None, before.moment), Refusal.STALE)
    _call(draft, memory, command)
    state = draft.state
    if isinstance(command, commands.Resume):
        return resumption.begin(draft, memory, command, config)
    if state.paused and not before.paused:  # what has been seen so far is settled
        memory = replace(memory, earlier=(), since=memory.since.unwatched(config, paused=True))
        memory = replace(memory, watchdog=Watchdog(), leading_since=None)
    elif isinstance(command, commands.ChangeCamera):
        memory = replace(memory, since=memory.since.unwatched(config), watchdog=Watchdog(), leading_since=None)
    elif isinstance(command, commands.Answer):
        agreeing = [history for history in memory.belief if could_be(history.mat, command.position)]
        _require(bool(agreeing), Refusal.NOT_A_CHOICE)
        memory = replace(memory.pruned(agreeing), last_word=memory.last_word)
    elif _course(state) != _course(before) or isinstance(command, commands.StartAgain):
        history = memory.belief[0].on_record(state, memory.scene)
        if history.mat != before.on_mat and memory.sighting:  # the players say what the picture showed
            history = replace(history, pictured=history.mat)
        memory = replace(memory.pruned([history]), last_word=LastWord(memory.scene))
    if memory.watchdog.said is not state.sight.unclear or memory.belief is not before_belief:
        draft.state = replace(state, sight=replace(state.sight, unclear=memory.watchdog.said, in_order=False))
    return memory


def _course(state: GameState) -> object:
    """What every history must bear out, if a command changes it."""
    return state.game.turns, state.game.outcome, state.game.result, state.on_mat


def _call(draft: Draft, memory: Memory, command: commands.Command) -> None:
    state = draft.state
    match command:
        case commands.Allow() if isinstance(state.phase, SettingUp) and state.asks_about_tiles:
            draft.state = replace(state, phase=replace(state.phase, colours=(None, None)))
        case commands.Allow():
            _require(state.can_allow, Refusal.NOTHING_TO_ALLOW)
            assert isinstance(state.phase, Astray)
            seen = state.phase.seen
            resumption.end(draft, memory.colours)
            if isinstance(state.phase, SettingUp) or not guidance.accept_other(draft):
                draft.resync(seen.position, "allowed", seen.to_move or draft.probably_next(seen.position))
            draft.conclude()
        case commands.Answer(position):
            _require(position in state.choices, Refusal.NOT_A_CHOICE)
        case commands.Undo():
            _require(state.can_undo, Refusal.NOTHING_TO_UNDO)
            undo(draft)
        case commands.Correct(position, to_move):
            _require(not any(stack[-1:] in (UNSEEN, UNKNOWN) for stack in position.stacks), Refusal.INCOMPLETE)
            _require(is_possible(position), Refusal.IMPOSSIBLE)
            resumption.end(draft, memory.colours)
            draft.resync(position, "corrected", to_move)
            draft.conclude()
        case commands.StartAgain():
            resumption.end(draft, state.setup.colours)
            put_away(draft, state.on_mat)
            if isinstance(command, commands.StartGame):
                guidance.choose(draft, command.opponent, command.starts)
        case commands.Pause(paused) if paused != state.paused:
            draft.call(calls.PauseChanged(paused))
            guidance.ask_again(draft)
        case commands.ChooseSeat(seat) if isinstance(state.phase, SettingUp):
            draft.state = replace(state, phase=replace(state.phase, seat=seat))
        case commands.ChooseSeat(None):
            draft.call(calls.SeatsChanged(state.setup.seat, "assumed", None), aloud=False)
        case commands.ChooseSeat(seat) if seat:
            _seat(draft, moved_round(seat, state.sight.camera_turns))
        case commands.ChooseRules(rules) if rules != state.setup.rules:
            draft.state = replace(state, tonight=state.tonight and replace(state.tonight, rules=rules))
            draft.call(calls.RulesChanged(rules))
            guidance.redirect(draft)
        case commands.ChooseOpponent(level, starts):
            guidance.choose(draft, level, starts)
        case commands.AskMove(player, move):
            _require(guidance.due(state) is player, Refusal.STALE)
            guidance.ask(draft, player, move)
        case commands.Rename(names):
            one, other = (replace(name, text=tidied_name(name.text)) for name in names)
            _require(max(len(one.text), len(other.text)) <= LONGEST_NAME, Refusal.LONG_NAME)
            _require(not one.text or one.text.casefold() != other.text.casefold(), Refusal.SAME_NAMES)
            draft.state = replace(
                state, names=(one, other), tonight=state.tonight and replace(state.tonight, names=(one, other))
            )
            name_players(draft, state.setup.colours)


def _seat(draft: Draft, seat: Seat) -> None:
    """Seats A. A line along the new axis is no win, unless that is the question that the players are answering."""
    phase = draft.state.phase
    was_in_doubt = draft.state.setup.first_rank is None
    draft.call(calls.SeatsChanged(seat, "told", Player.A))
    if isinstance(phase, InPlay) and phase.if_seated:
        draft.conclude()
    if was_in_doubt:  # what was asked for can now be said with the squares' names
        guidance.ask_again(draft)
        draft.repeat("reminder")


def _require(condition: bool, refusal: Refusal) -> None:
    if not condition:
        raise Refused(refusal)
