"""How a history differs from what has been said, and which such news the belief favours."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from referee.game.phases import Astray, Looking, Rebuilding
from referee.game.state import GameState
from referee.judge.belief import Belief, weights
from referee.judge.config import CONFIG
from referee.judge.history import History, Stage
from referee.rules.position import UNKNOWN, Position, could_be
from referee.rules.turn import Turn

_MOST_MOVES = 2  # that are called together; any before them were missed
_MOST_CHOICES = 3


@dataclass(frozen=True)
class Spoken:
    """When the judge last spoke."""

    scene: int = 0
    foul_scene: int = 0
    foul: int | None = None  # its place in the game's log, while it could be withdrawn


class News(NamedTuple):
    """What there is to say, without the details that histories may differ on and still agree."""

    begun: bool = False  # the mat is bare, for the first game or the next
    undone: int = 0
    turn: object = None  # the latest move, or the tops of a mat taken as it stands; and what is thought to be hidden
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
class Verdict:
    """The news with most of the belief behind it."""

    account: Account  # the one to speak for it
    share: float
    guilt: float  # the share in which the mat is astray
    choices: tuple[Position, ...]  # the mats of the leading news, if one of a few must be right
    alike: tuple[History, ...]  # others with the same news, and nearly as likely


def verdict(belief: Belief, state: GameState, spoken: Spoken) -> Verdict:
    by_mat: dict[Position, list[tuple[float, History]]] = defaultdict(list)
    for weight, history in zip(weights(belief), belief, strict=True):
        by_mat[history.mat].append((weight, history))
    by_news: dict[News, list[tuple[float, Account]]] = defaultdict(list)
    for group in by_mat.values():
        total = sum(weight for weight, _ in group)
        # Where a foul and innocent play would leave the same mat, nobody is accused in doubt.
        innocent = (each for weight, each in group if not each.is_astray and weight >= CONFIG.innocent * total)
        likeliest = group[0][1]
        account = _account(
            likeliest if isinstance(state.phase, Rebuilding) else next(innocent, likeliest), state, spoken
        )
        by_news[account.news].append((total, account))
    ranked = sorted(
        ((sum(weight for weight, _ in group), group) for group in by_news.values()), key=lambda each: -each[0]
    )
    share, leaders = ranked[0]
    loyal = [(weight, account) for weight, account in leaders if not account.amends]
    speakers = loyal if sum(weight for weight, _ in loyal) >= CONFIG.loyal * share else leaders
    most, speaker = max(speakers, key=lambda each: each[0])
    guilt = sum(weight for group in by_news.values() for weight, account in group if account.history.is_astray)
    alike = tuple(account.history for weight, account in speakers if weight >= CONFIG.alike * most)
    return Verdict(speaker, share, guilt, _choices(ranked), alike)


def _choices(ranked: list[tuple[float, list[tuple[float, Account]]]]) -> tuple[Position, ...]:
    for count in range(2, min(len(ranked), _MOST_CHOICES) + 1):
        if sum(share for share, _ in ranked[:count]) >= CONFIG.grave:
            return tuple(group[0][1].history.mat for _, group in ranked[:count])
    return ()


def _account(history: History, state: GameState, spoken: Spoken) -> Account:
    said = (Turn(),) if history.cleared else state.game.turns
    kept = _common_length(said, history.turns)
    unsaid, amended = history.turns[kept:], None
    taken_back = any(_common_length(said, turns) == len(said) for turns in history.abandoned)
    is_loyal = kept == len(said) or taken_back
    reaches = len(unsaid) + (history.astray_at > spoken.scene)
    if not is_loyal or (kept == len(said) and reaches > _MOST_MOVES):
        latest = 1 if unsaid and history.played_at > spoken.scene else 0
        amended, unsaid = unsaid[: len(unsaid) - latest], unsaid[len(unsaid) - latest :]
    withdrawn = (spoken.foul,) if spoken.foul is not None and history.astray_at < spoken.foul_scene else ()
    is_as_said = could_be(history.mat, state.on_mat) if is_loyal else history.changed_at <= spoken.scene
    undone = len(said) - kept if is_loyal else 0
    was_astray = isinstance(state.phase, Astray) and not (unsaid or undone or history.cleared)
    mat: object = "restored" if was_astray else None
    if history.is_astray:
        mat = "astray" if not was_astray else None if is_as_said else _outline(history.mat)
    begun = history.cleared or (isinstance(state.phase, Looking) and history.stage is not Stage.LOOKING)
    tops = tuple(stack[-1:] for stack in history.mat.stacks)
    guessed = tuple(
        stack for stack, was in zip(history.mat.stacks, history.pictured.stacks, strict=True) if stack != was
    )
    turn = unsaid and (unsaid[-1].move or tops, unsaid[-1].to_move, guessed)
    outcome = None if unsaid or undone or state.game.outcome else history.outcome
    news = News(begun, undone, turn or None, outcome and (outcome.winner, outcome.reason), mat)
    return Account(history, kept, amended, withdrawn, unsaid, news)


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


def _outline(mat: Position) -> tuple[tuple[int, str], ...]:
    return tuple((len(stack), stack[-1:]) for stack in mat.stacks)
