"""The one clock behind `unclear`. Only agreement with the record, or a call, resets it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from referee.game.calls import Unclear
from referee.game.phases import Astray, Clearing, Over, Phase, Prompting
from referee.judge.belief import Belief
from referee.judge.config import JudgeConfig
from referee.judge.history import Stage
from referee.judge.news import Consensus
from referee.rules.position import Squares, differences
from referee.vision.observation import Advice, Blind, Busy, Obstacle, View

_PICTURE_FAULTS = (Obstacle.NO_PICTURE, Obstacle.DARK, Obstacle.BLURRED)


class _Trouble(NamedTuple):
    seconds: float
    latest: Unclear


@dataclass(frozen=True)
class Watchdog:
    said: Unclear | None = None  # and still true
    hand_s: float = 0.0
    troubles: dict[Obstacle, _Trouble] = field(default_factory=dict)

    def was_blind(self, config: JudgeConfig) -> bool:
        """Whether the picture itself has been at fault for a while."""
        lasted = sum(trouble.seconds for reason, trouble in self.troubles.items() if reason in _PICTURE_FAULTS)
        return lasted >= config.recovery_s or bool(self.said and self.said.reason in _PICTURE_FAULTS)

    def after(self, seconds: float, unclear: Unclear, config: JudgeConfig) -> Watchdog:
        """The watchdog after more time in doubt. `said` changes when that is due, and if the cause becomes another."""
        hand_s = self.hand_s + seconds if unclear.cause == "hand" else self.hand_s
        if unclear.cause == "hand" and hand_s <= config.hand_s:
            return replace(self, hand_s=hand_s)
        so_far = self.troubles[unclear.reason].seconds if unclear.reason in self.troubles else 0.0
        troubles = self.troubles | {unclear.reason: _Trouble(so_far + seconds, unclear)}
        if sum(trouble.seconds for trouble in troubles.values()) < config.unclear_s:
            return Watchdog(self.said, hand_s, troubles)
        # The view may flicker between causes, so the one that lasted longest is named.
        main = max(troubles.values(), key=lambda trouble: trouble.seconds).latest
        is_said = self.said and self.said.reason is main.reason and set(self.said.choices) == set(main.choices)
        return Watchdog(self.said if is_said else main, hand_s)


def is_excused(phase: Phase, view: View) -> bool:
    """Whether the players have something to get on with, so that being unsure of the mat needs no word."""
    if isinstance(view, Blind) or not isinstance(phase, Astray | Over):
        return False
    is_untidy = isinstance(phase, Prompting) and phase.prompt.reason == "untidy"
    return is_untidy or isinstance(phase, Over | Clearing) or isinstance(view, Busy)


def doubt(view: View, belief: Belief, consensus: Consensus) -> Unclear:
    """Why the mat isn't known to agree with the record."""
    history = consensus.account.history
    if isinstance(view, Blind):
        return Unclear(view.obstacle, advice=view.advice, detail=view.detail)
    if isinstance(view, Busy):
        return Unclear(Obstacle.COVERED, cause="hand")
    if view.alike and (history.is_astray or consensus.account.news.ending):
        return Unclear(Obstacle.ALIKE)
    if history.stage is Stage.LOOKING:
        return Unclear(Obstacle.UNSURE, cause="impossible")
    rivals = consensus.choices or [rival.mat for rival in belief[:2]]
    disputed = sorted({square for rival in rivals for square in differences(rivals[0], rival)})
    evidence = view.turned(history.quarters).squares
    if not (hidden := Squares(square for square in disputed if evidence[square].hidden)):
        return Unclear(Obstacle.UNSURE, Squares(disputed), advice=view.advice, choices=consensus.choices)
    is_strange = all(evidence[square].strange for square in hidden)
    glare = view.advice if view.advice is Advice.GLARE else None
    return Unclear(Obstacle.COVERED, hidden, "strange" if is_strange else None, glare, choices=consensus.choices)
