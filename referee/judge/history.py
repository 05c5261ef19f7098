"""One account of what has happened at the table."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum, auto

from referee.game.calls import ResyncCause
from referee.game.phases import Clearing, Looking
from referee.game.state import GameState
from referee.rules.position import EMPTY, UNSEEN, Position
from referee.rules.rules import Outcome
from referee.rules.turn import Turn

NEVER_PICTURED = Position((UNSEEN,) * 9)


class Stage(StrEnum):
    LOOKING = auto()  # no mat that could be a game has been seen
    PLAYING = auto()
    DECIDED = auto()  # the game has had a result, and play has not gone on
    CLEARING = auto()  # the next game can start once the mat is bare


@dataclass(frozen=True, slots=True)
class History:
    """Fields that end in `_at` are the numbers of scenes."""

    turns: tuple[Turn, ...] = (Turn(),)  # of the present game, from the empty mat
    mat: Position = EMPTY  # what is on it, legal or not
    pictured: Position = NEVER_PICTURED  # what stood on each square when it was last in sight
    cost: float = 0.0  # more than the best history's
    stage: Stage = Stage.LOOKING
    outcome: Outcome | None = None  # of the last turn
    quarters: int = 0  # the turn from the camera's frame to the mat's
    cleared: bool = False  # the game on record has been put away, and these turns are of the next
    cause: ResyncCause = "joined"  # of the last time that the mat was taken as it stood
    untidy: bool = False  # there were loose tiles about then
    abandoned: tuple[tuple[Turn, ...], ...] = ()  # the turns as they stood before each of the last few take-backs
    played_on: tuple[Turn, ...] = ()  # legal moves in a row from a mat that was astray
    drifts: int = 0  # changes that led further astray
    played_at: int = 0
    changed_at: int = 0
    astray_at: int = 0

    @property
    def now(self) -> Turn:
        return self.turns[-1]

    @property
    def is_astray(self) -> bool:
        """Whether the mat doesn't show the game's position."""
        return self.mat != self.now.position

    @property
    def is_packing(self) -> bool:
        """Whether tiles that move are being put away."""
        return self.stage is Stage.CLEARING or (self.stage is Stage.DECIDED and (self.is_astray or bool(self.outcome)))

    @property
    def future(self) -> object:
        """What decides how it can go on. Of two histories with the same, only the likelier is kept."""
        course = self.now.position, self.now.to_move, self.stage, self.cleared, len(self.played_on)
        return self.mat, self.pictured, self.quarters, course

    def on_record(self, state: GameState, scene: int) -> History:
        """This history, with the game and the mat as they have been called."""
        stage = Stage.DECIDED if state.game.result else Stage.PLAYING
        if isinstance(state.phase, Looking | Clearing) and not state.is_under_way:
            stage = Stage.LOOKING if isinstance(state.phase, Looking) else Stage.CLEARING
        called = History(state.game.turns, state.on_mat, self.pictured, stage=stage, outcome=state.game.outcome)
        return replace(called, quarters=self.quarters, cause="corrected", astray_at=scene)
