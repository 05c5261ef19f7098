"""Where each player's hand comes from, which tells where they sit and who made a foul."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from referee.game.calls import SeatsChanged
from referee.game.setup import Certainty, Setup
from referee.judge.config import JudgeConfig
from referee.rules.position import Player
from referee.rules.seats import SEATS
from referee.vision.observation import Reach, main_reaches


@dataclass(frozen=True)
class Hands:
    """Learned only from legal moves. Bearings are in the mat's frame: 1 is right and 1j is far."""

    totals: dict[Player, complex] = field(default_factory=dict)
    recent: dict[Player, tuple[complex, float]] = field(default_factory=dict)  # fading sums of bearings and weights

    def after(self, movers: Sequence[Player], reaches: Sequence[Reach], setup: Setup, config: JudgeConfig) -> Hands:
        """The hands once these reaches have made these moves. Without one for each, only the last can be matched."""
        hands = self
        reaches = main_reaches(reaches)
        count = len(movers) if len(movers) == len(reaches) else 1
        for mover, reach in zip(movers[-count:], reaches[-count:], strict=False):
            if not setup.opponent:
                hands = hands._with(mover, reach.bearing, config)
            elif mover is not setup.referee_plays:  # which is taken to sit opposite; one reach speaks for both
                hands = hands._with(mover, reach.bearing / 2, config)._with(mover.opponent, -reach.bearing / 2, config)
        return hands

    def for_new_game(self) -> Hands:
        """The hands without who had which lately, as the players may have changed colours or seats."""
        return replace(self, recent={})

    def _with(self, player: Player, bearing: complex, config: JudgeConfig) -> Hands:
        if not bearing:
            return self
        total, weight = self.recent.get(player, (0j, 0.0))
        faded = config.hand_memory * total + bearing, config.hand_memory * weight + abs(bearing)
        return Hands(self.totals | {player: self.totals.get(player, 0) + bearing}, self.recent | {player: faded})

    def lean(self, reaches: Iterable[Reach], config: JudgeConfig) -> float:
        """Whose these reaches all were: from 1, plainly A's, to -1, plainly B's. It is 0 if they disagree."""
        leans = [self._lean(reach.bearing, config) for reach in main_reaches(reaches) if reach.bearing]
        return min(leans, key=abs) if leans and min(leans) * max(leans) > 0 else 0.0

    def whose(self, reaches: Iterable[Reach], config: JudgeConfig) -> Player | None:
        """The player who made all these reaches, if that is clear."""
        lean = self.lean(reaches, config)
        if abs(lean) < config.hand_clearly:
            return None
        return Player.A if lean > 0 else Player.B

    def seats(self, setup: Setup, config: JudgeConfig, *, settled: bool) -> SeatsChanged:
        """The seats, going by the hands so far. If `settled`, the squares keep their names."""
        seat, certainty = setup.seat, setup.certainty
        settled |= setup.seats_sure and sum(map(abs, self.totals.values())) > config.seats_settled
        if self.totals and certainty != "told" and not settled:
            # A raised arm looks further away than it is; the difference between the two players cancels that.
            towards_a = sum(_sign(player) * self._direction(player) for player in self.totals)
            from_near = cmath.phase(towards_a * 1j)
            turns = round(from_near / (math.pi / 2))
            on_axis = abs(from_near - turns * math.pi / 2) < math.radians(config.seats_off_axis_deg)
            found: Certainty = "seen" if abs(towards_a) > config.seats_apart and on_axis else "guessed"
            if found == "seen" or not setup.seats_sure:
                seat, certainty = SEATS[turns % 4], found
        first_rank = self._at(SEATS.index(seat), setup, config) if certainty in ("seen", "told") else None
        return SeatsChanged(seat, certainty, first_rank)

    def _direction(self, player: Player) -> complex:
        """Where a player's hand comes from. It is shorter the more that their latest reaches disagree."""
        total = self.totals[player]
        recent, weight = self.recent.get(player, (1 + 0j, 1.0))
        return total / max(1, abs(total)) * (abs(recent) / weight if weight else 1.0)

    def _means(self) -> dict[Player, complex]:
        return {player: total / max(1, weight) for player, (total, weight) in self.recent.items()}

    def _at(self, quarters: int, setup: Setup, config: JudgeConfig) -> Player | None:
        """Who sits at this edge."""
        if len(means := self._means()) == len(Player):
            along = ((means[Player.A] - means[Player.B]) / (-1j * 1j**quarters)).real
            if abs(along) > config.hands_apart:
                return Player.A if along > 0 else Player.B
        return setup.first_rank if setup.seats_sure else Player.A

    def _lean(self, bearing: complex, config: JudgeConfig) -> float:
        # A player who hasn't moved yet is taken to sit opposite.
        means = self._means()
        a, b = (means.get(player, -means.get(player.opponent, 0j)) for player in Player)
        if abs(a - b) < config.hands_apart:
            return 0.0
        return max(-1.0, min(((bearing - (a + b) / 2) / ((a - b) / 2)).real, 1.0))


def _sign(player: Player) -> int:
    return 1 if player is Player.A else -1
