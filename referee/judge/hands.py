"""Where each player's hand comes from, which tells where they sit and who made a foul."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable
from dataclasses import replace

from referee.judge.config import CONFIG
from referee.judge.events import SeatsChanged
from referee.judge.setup import Certainty, Setup
from referee.observation import Reach
from referee.rules.position import Player
from referee.seats import SEATS


class Hands:
    """Learns only from legal moves. Bearings are in the judge's frame: 1 is right and 1j is far."""

    def __init__(self) -> None:
        self._totals: dict[Player, complex] = {}
        self._recent: dict[Player, tuple[complex, float]] = {}  # fading sums of bearings and of their weights

    def moved(self, player: Player, reach: Reach) -> None:
        if reach.bearing:
            self._totals[player] = self._totals.get(player, 0) + reach.bearing
            total, weight = (CONFIG.hand_memory * each for each in self._recent.get(player, (0j, 0.0)))
            self._recent[player] = total + reach.bearing, abs(weight) + abs(reach.bearing)

    def moved_alone(self, player: Player, reach: Reach) -> None:
        """Against the referee, which is taken to sit opposite. Halved, as one reach now speaks for both."""
        for who, share in ((player, 0.5), (player.opponent, -0.5)):
            self.moved(who, replace(reach, bearing=share * reach.bearing))

    def new_game(self) -> None:
        """The players may have changed colours or seats."""
        self._recent.clear()

    def whose(self, reaches: Iterable[Reach]) -> Player | None:
        """The player who made all these reaches, if that is clear."""
        owners = {self._owner(reach.bearing) for reach in reaches} - {None}
        return owners.pop() if len(owners) == 1 else None

    def seats(self, setup: Setup, *, settled: bool) -> SeatsChanged:
        """The seats, going by the hands so far. If `settled`, the squares keep their names."""
        seat, certainty = setup.seat, setup.certainty
        settled |= setup.seats_sure and sum(map(abs, self._totals.values())) > CONFIG.seats_settled
        if self._totals and certainty != "told" and not settled:
            # A raised arm looks further away than it is; the difference between the two players cancels that.
            towards_a = sum(_sign(who) * total / max(1, abs(total)) for who, total in self._totals.items())
            from_near = cmath.phase(towards_a * 1j)
            turns = round(from_near / (math.pi / 2))
            on_axis = abs(from_near - turns * math.pi / 2) < math.radians(CONFIG.seats_off_axis_deg)
            found: Certainty = "seen" if abs(towards_a) > CONFIG.seats_apart and on_axis else "guessed"
            if found == "seen" or not setup.seats_sure:
                seat, certainty = SEATS[turns % 4], found
        return SeatsChanged(
            seat, certainty, self._at(SEATS.index(seat), setup) if certainty in ("seen", "told") else None
        )

    def _means(self) -> dict[Player, complex]:
        return {player: total / max(1, weight) for player, (total, weight) in self._recent.items()}

    def _at(self, quarters: int, setup: Setup) -> Player | None:
        """Who sits at this edge."""
        if len(means := self._means()) == len(Player):
            along = ((means[Player.A] - means[Player.B]) / (-1j * 1j**quarters)).real
            if abs(along) > CONFIG.hands_apart:
                return Player.A if along > 0 else Player.B
        return setup.first_rank if setup.seats_sure else Player.A

    def _owner(self, bearing: complex) -> Player | None:
        if not (means := self._means()) or not bearing:
            return None
        # A player who hasn't moved yet is taken to sit opposite.
        a, b = (means.get(player, -means.get(player.opponent, 0j)) for player in Player)
        if abs(a - b) < CONFIG.hands_apart:
            return None
        towards_a = ((bearing - (a + b) / 2) / ((a - b) / 2)).real
        return None if abs(towards_a) < CONFIG.hand_clearly else Player.A if towards_a > 0 else Player.B


def _sign(player: Player) -> int:
    return 1 if player is Player.A else -1
