"""When to speak, and what to say. Accept quickly, and accuse slowly."""

from __future__ import annotations

from math import inf

from referee.game import calls
from referee.game.phases import Astray, Clearing, InPlay, Looking, Prompting
from referee.game.state import GameState
from referee.judge import fouls, guidance
from referee.judge.closing import put_away
from referee.judge.config import JudgeConfig
from referee.judge.draft import Draft
from referee.judge.history import Stage
from referee.judge.news import Account, Consensus, Hearing, News
from referee.rules.position import EMPTY, differences


def is_content(consensus: Consensus, state: GameState, config: JudgeConfig) -> bool:
    """Whether the mat is known to be as it was last said to be."""
    account = consensus.account
    is_said = account.news == News() or guidance.is_guiding(state, account)
    return is_said and consensus.share >= config.content and account.history.stage is not Stage.LOOKING


def is_due(hearing: Hearing, state: GameState, config: JudgeConfig) -> bool:
    return hearing.held_s >= max(_wait_s(hearing, state, config), config.recovery_s if hearing.was_blind else 0.0)


def _wait_s(hearing: Hearing, state: GameState, config: JudgeConfig) -> float:
    """For how long this news must lead before it is given."""
    account = hearing.consensus.account
    share = hearing.consensus.share
    news = account.news
    history = account.history
    hand_s = config.hand_near_s if hearing.hand_near else 0.0
    if history.stage is Stage.LOOKING or guidance.is_guiding(state, account):
        return inf
    if hearing.alike and (news.ending or history.is_astray):  # either may be only a mistake of colour
        return inf
    if news.ending:
        return 0.0 if share >= config.grave else inf
    if news == News():
        if account.amends and not history.is_astray and share >= config.likely:
            return config.unusual_s + hand_s
        is_untidy = hearing.strays and isinstance(state.phase, InPlay) and not state.game.result
        return config.stray_s + hand_s if is_untidy else inf
    if history.is_astray and (news.mat == "astray" or history.played_on or isinstance(state.phase, Prompting)):
        return fouls.wait_s(state, hearing, config) + hand_s
    if not all(turn.move for turn in account.unsaid):
        join_s = config.stray_s if hearing.strays else config.join_s
        return join_s if share >= config.joining else inf
    if isinstance(state.phase, Looking):
        return 0.0 if share >= config.joining else inf
    # A stack that is thought to be under a cover, or the only one on the mat, may just be in the air.
    is_unseen = not set(hearing.hidden).isdisjoint(differences(state.on_mat, history.mat))
    if news.undone or news.begun or is_unseen:
        in_the_air = is_unseen or (history.mat == EMPTY and sum(map(bool, state.position.stacks)) == 1)
        return config.unusual_s + hand_s + (config.odd_s if in_the_air else 0.0) if share >= config.likely else inf
    if hearing.strays and _is_asked_to_tidy(state) and not account.unsaid:
        return inf
    if share >= config.likely:
        # A glimpse of a walk half-way may pass for a move from another position, and so amend a right call.
        return 0.0 if share >= config.plain and not account.amends else config.likely_s
    is_harmless = hearing.consensus.guilt < 1 - config.grave or news.mat == "restored"
    return config.fair_s if share >= config.fair and is_harmless else inf


def _is_asked_to_tidy(state: GameState) -> bool:
    phase = state.phase
    return isinstance(phase, Prompting) and phase.prompt.reason == "untidy" and state.on_mat == state.position


def speak(draft: Draft, hearing: Hearing) -> None:
    """Brings what has been said up to the consensus's history."""
    state = draft.state
    account = hearing.consensus.account
    history = account.history
    news = account.news
    if isinstance(state.phase, Looking | Clearing) and history.stage is Stage.PLAYING and not state.is_under_way:
        draft.call(calls.Begun())
    if history.cleared:
        put_away(draft)
    elif account.amends and not (history.is_astray and isinstance(state.phase, Astray)):
        _amend(draft, account)
    elif news.undone:
        turn = state.game.turns[-1 - news.undone]
        draft.take_back(calls.TakenBack(turn.position, turn.to_move, news.undone))
    if news.ending and history.outcome:
        draft.end(history.outcome)
    elif not _play(draft, account):
        guidance.guide(draft, history.mat)
    elif history.is_astray:
        fouls.speak(draft, hearing)
    elif isinstance(draft.state.phase, Astray):
        draft.call(calls.Restored(draft.state.position), aloud=not isinstance(draft.state.phase, Clearing))
        guidance.ask_again(draft)
    elif draft.state is state:
        draft.call(calls.Prompted("untidy", hearing.strays, seen=state.position))  # a tile between X's changes no stack


def _amend(draft: Draft, account: Account) -> None:
    turns = account.amended or ()
    now = (*draft.state.game.turns[: account.kept], *turns)[-1]
    player = now.to_move or draft.probably_next(now.position)
    draft.call(calls.Amended(now.position, player, now.to_move is None, account.kept, turns, account.withdrawn))


def _play(draft: Draft, account: Account) -> bool:
    """Calls the unsaid turns. Returns False on coming to a last move for the referee that it did not ask for."""
    for turn in account.unsaid:
        if not turn.move:
            draft.resync(turn.position, account.history.cause, turn.to_move)
        elif turn is account.unsaid[-1] and guidance.is_other_move(draft.state, turn):
            return False
        else:
            draft.play(turn)
        if turn.move or account.history.cause != "joined":
            draft.ask_about_seats()
    return True
