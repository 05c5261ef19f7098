"""How a history differs from what has been said, and which such news the belief favours."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from referee.game.phases import Astray, Looking, Rebuilding
from referee.game.state import GameState
from referee.judge.belief import Belief, shares
from referee.judge.config import JudgeConfig
from referee.judge.history import History, Stage
from referee.rules.position import UNKNOWN, Player, Position, Squares, could_be
from referee.rules.turn import Turn

_MOST_MOVES = 2  # that are called together; any before them were missed
_MOST_CHOICES = 3


@dataclass(frozen=True)
class LastWord:
    """When the judge last spoke."""

    scene: int = 0
    foul_scene: int = 0
    foul: int | None = None  # its place in the game's log, while it could be withdrawn


class News(NamedTuple):
    """What there is to say, without the details that histories may differ on and still agree."""

    begun: bool = False  # the mat is bare, for the first game or the next
    undone: int = 0
    turn: object = None
    ending: object = None  # who has won, and how
    mat: object = None  # "restored" or "astray", or how it now looks if it was astray already


@dataclass(frozen=True)
class Account:
    """A history, laid against the record."""

    history: History
    kept: int  # turns of the record that stand
    amended: tuple[Turn, ...] | None  # the turns that were really played in place of the rest, if any were miscalled
    withdrawn: tuple[int, ...]  # a foul that was none
    unsaid: tuple[Turn, ...]  # turns that follow
    news: News

    @property
    def amends(self) -> bool:
        return self.amended is not None or bool(self.withdrawn)


@dataclass(frozen=True)
class Consensus:
    """The news with most of the belief behind it."""

    account: Account  # the one to speak for it
    share: float
    guilt: float  # the share in which the mat is astray
    choices: tuple[Position, ...]  # the mats of the leading news, if one of a few must be right
    alike: tuple[History, ...]  # others with the same news, and nearly as likely


@dataclass(frozen=True)
class Hearing:
    """A consensus, and what else bears on whether to give it. Squares are in the mat's frame."""

    consensus: Consensus
    held_s: float  # for which its news has led
    hand_near: bool
    hidden: Squares
    strays: Squares  # beside loose tiles, other than spares that lay there while the mat was in order
    hand: Player | None  # who made the latest change, if that is clear
    was_blind: bool  # for a while, since the mat last agreed with the record
    alike: bool  # the two players' tiles can't be told apart


class _Support(NamedTuple):
    share: float
    account: Account


def consensus(belief: Belief, state: GameState, last_word: LastWord, config: JudgeConfig) -> Consensus:
    by_news: dict[News, list[_Support]] = defaultdict(list)
    for share, history in _by_mat(belief, state, config):
        account = _account(history, state, last_word)
        # Once play has gone on, it matters little whether an earlier move was taken back or miscalled.
        news = account.news._replace(undone=0) if account.unsaid else account.news
        by_news[news].append(_Support(share, account))
    ranked = sorted(by_news.values(), key=_total, reverse=True)
    leaders = ranked[0]
    loyal = [each for each in leaders if not each.account.amends]
    speakers = loyal if _total(loyal) >= config.loyal * _total(leaders) else leaders
    speaker = max(speakers, key=lambda each: each.share)
    guilt = _total([each for group in ranked for each in group if each.account.history.is_astray])
    alike = tuple(each.account.history for each in speakers if each.share >= config.alike * speaker.share)
    return Consensus(speaker.account, _total(leaders), guilt, _choices(ranked, config), alike)


def _by_mat(belief: Belief, state: GameState, config: JudgeConfig) -> Iterator[tuple[float, History]]:
    """Each mat's share, and the history to speak for it."""
    groups: dict[Position, list[tuple[float, History]]] = defaultdict(list)
    for share, history in zip(shares(belief), belief, strict=True):
        groups[history.mat].append((share, history))
    asked = state.repair[0].applied(state.on_mat) if state.repair else None
    for mat, group in groups.items():
        total = sum(share for share, _ in group)
        _, likeliest = group[0]
        # Where a foul and innocent play would leave the same mat, nobody is accused in doubt.
        innocent = (history for share, history in group if not history.is_astray and share >= config.innocent * total)
        is_as_asked = isinstance(state.phase, Rebuilding) or mat == asked  # a repair may pass an earlier position
        yield total, likeliest if is_as_asked else next(innocent, likeliest)


def _total(group: list[_Support]) -> float:
    return sum(each.share for each in group)


def _choices(ranked: list[list[_Support]], config: JudgeConfig) -> tuple[Position, ...]:
    for count in range(2, min(len(ranked), _MOST_CHOICES) + 1):
        if sum(map(_total, ranked[:count])) >= config.grave:
            return tuple(group[0].account.history.mat for group in ranked[:count])
    return ()


def _account(history: History, state: GameState, last_word: LastWord) -> Account:
    said = (Turn(),) if history.cleared else state.game.turns
    kept = _common_length(said, history.turns)
    is_loyal = kept == len(said) or any(_common_length(said, turns) == len(said) for turns in history.abandoned)
    unsaid = history.turns[kept:]
    amended = None
    most_moves = _MOST_MOVES - 1 if history.astray_at > last_word.scene else _MOST_MOVES
    if not is_loyal or (kept == len(said) and len(unsaid) > most_moves):
        is_fresh = history.played_at > last_word.scene
        amended, unsaid = (unsaid[:-1], unsaid[-1:]) if is_fresh else (unsaid, ())
    withdrawn = (last_word.foul,) if last_word.foul is not None and history.astray_at < last_word.foul_scene else ()
    undone = len(said) - kept if is_loyal else 0
    is_as_said = could_be(history.mat, state.on_mat) if is_loyal else history.changed_at <= last_word.scene
    was_astray = isinstance(state.phase, Astray) and not (unsaid or undone or history.cleared)
    outcome = None if unsaid or undone or state.game.outcome else history.outcome
    news = News(
        begun=history.cleared or (isinstance(state.phase, Looking) and history.stage is not Stage.LOOKING),
        undone=undone,
        turn=_turn_news(history) if unsaid else None,
        ending=outcome and (outcome.winner, outcome.reason),
        mat=_mat_news(history, was_astray=was_astray, is_as_said=is_as_said),
    )
    return Account(history, kept, amended, withdrawn, unsaid, news)


def _turn_news(history: History) -> object:
    """The latest move, or the tops of a mat that is taken as it stands; and whatever is thought to be hidden."""
    stacks = history.mat.stacks
    tops = tuple(stack[-1:] for stack in stacks)
    move = history.now.move
    # Two walks may differ only in where they buried a tile. No picture need settle that, and later play can amend it.
    latest = (move.path[0], len(move.path), tops) if move and len(move.path) > 1 else move or tops
    hidden = tuple(stack for stack, pictured in zip(stacks, history.pictured.stacks, strict=True) if stack != pictured)
    return latest, history.now.to_move, hidden


def _mat_news(history: History, *, was_astray: bool, is_as_said: bool) -> object:
    if not history.is_astray:
        return "restored" if was_astray else None
    if not was_astray:
        return "astray"
    return None if is_as_said else tuple((len(stack), stack[-1:]) for stack in history.mat.stacks)


def _common_length(said: tuple[Turn, ...], turns: tuple[Turn, ...]) -> int:
    """How many of the turns that were said a history bears out, down to each colour that was given."""
    for index, (called, turn) in enumerate(zip(said, turns, strict=False)):
        if called is not turn and called != turn and not _bears_out(turn, called):
            return index
    return min(len(said), len(turns))


def _bears_out(turn: Turn, called: Turn) -> bool:
    if turn.to_move is not called.to_move or not could_be(turn.position, called.position):
        return False
    tiles = zip("".join(turn.position.stacks), "".join(called.position.stacks), strict=True)
    return all(tile == given or given == UNKNOWN for tile, given in tiles)
