"""The calls that the players' commands lead to. They have the last word."""

from __future__ import annotations

from dataclasses import replace
from enum import StrEnum, auto

from referee.judge import commands as do
from referee.judge import events as ev
from referee.judge import opposing
from referee.judge.draft import Draft
from referee.judge.naming import name_players
from referee.judge.phases import Astray, InPlay, Paused
from referee.judge.setup import LONGEST_NAME, tidied_name
from referee.rules.position import UNKNOWN, UNSEEN, Player
from referee.rules.ruling import is_possible
from referee.seats import Seat, moved_round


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


def obey(draft: Draft, command: do.Command) -> None:
    state = draft.state
    _require(command.moment in (None, state.moment), Refusal.STALE)
    match command:
        case do.Allow():
            _require(state.can_allow, Refusal.NOTHING_TO_ALLOW)
            assert isinstance(state.phase, Astray)
            seen = state.phase.seen
            if not opposing.accept_other(draft):
                draft.resync(seen.position, "allowed", seen.to_move or draft.probably_next(seen.position))
        case do.Undo():
            _require(state.can_undo, Refusal.NOTHING_TO_UNDO)
            # The referee would only ask for its move again, so the person's own goes back with it.
            mover = state.game.now.mover
            both = mover is not None and mover is state.setup.referee_plays and len(state.game.turns) > 2
            draft.take_back(1 + both, state.on_mat)
        case do.Correct(position, to_move):
            _require(not any(stack[-1:] in (UNSEEN, UNKNOWN) for stack in position.stacks), Refusal.INCOMPLETE)
            _require(is_possible(position), Refusal.IMPOSSIBLE)
            draft.resync(position, "corrected", to_move)
        case do.StartAgain():
            draft.call(ev.NewGame(state.on_mat))
        case do.Pause(paused) if paused != isinstance(state.phase, Paused):
            draft.call(ev.PauseChanged(paused))
            opposing.ask_again(draft)
        case do.ChooseSeat(None):
            draft.call(ev.SeatsChanged(state.setup.seat, "assumed", None), aloud=False)
        case do.ChooseSeat(seat) if seat:
            _seat(draft, moved_round(seat, state.sight.camera_turns))
        case do.ChooseRules(rules) if rules != state.setup.rules:
            draft.call(ev.RulesChanged(rules))
            opposing.redirect(draft)
        case do.ChooseOpponent(level, starts):
            opposing.choose(draft, level, starts)
        case do.AskMove(player, move):
            _require(opposing.due(state) is player, Refusal.STALE)
            opposing.ask(draft, player, move)
        case do.Rename(names):
            one, other = (replace(name, text=tidied_name(name.text)) for name in names)
            _require(max(len(one.text), len(other.text)) <= LONGEST_NAME, Refusal.LONG_NAME)
            _require(not one.text or one.text.casefold() != other.text.casefold(), Refusal.SAME_NAMES)
            draft.state = replace(state, names=(one, other))
            name_players(draft, state.setup.colours)
        case do.Resume() if isinstance(state.phase, Paused):
            draft.call(ev.PauseChanged(False))
        case do.Resume():
            draft.repeat("resumed")
            opposing.ask_again(draft)


def _seat(draft: Draft, seat: Seat) -> None:
    """A line along the new axis is no win, unless that is the very question that the players are answering."""
    phase, to_move = draft.state.phase, draft.state.game.now.to_move
    draft.call(ev.SeatsChanged(seat, "told", Player.A))
    if isinstance(phase, InPlay) and phase.if_seated and to_move:
        draft.conclude(to_move.opponent)


def _require(condition: bool, refusal: Refusal) -> None:
    if not condition:
        raise Refused(refusal)
