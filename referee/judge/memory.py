"""All that the judge remembers, besides what it has said. It is plain data, and can be saved."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from referee.game.state import GameState
from referee.judge.belief import Belief, advanced, normalised, with_turns
from referee.judge.fit import Fit
from referee.judge.hands import Hands
from referee.judge.history import NEVER_PICTURED, History
from referee.judge.interval import Interval
from referee.judge.news import Spoken
from referee.judge.transitions import Circumstances
from referee.judge.watchdog import Watchdog
from referee.rules.position import SQUARES, Square, could_be
from referee.vision.observation import Reach, Sighting


@dataclass(frozen=True)
class Memory:
    """Sightings, reaches and spares have vision's names for the squares."""

    belief: Belief
    earlier: Belief = ()  # before the present scene; empty once further looks at it can change nothing
    sighting: Sighting | None = None  # the latest
    interval: Interval = field(default_factory=Interval)  # from the last scene up to that sighting
    since: Interval = field(default_factory=Interval)  # from that sighting on
    reaches: tuple[Reach, ...] = ()  # of the latest scene that had any
    spares: frozenset[Square] = frozenset()  # beside tiles that lay loose while the mat was in order
    hands: Hands = field(default_factory=Hands)
    spoken: Spoken = field(default_factory=Spoken)
    watchdog: Watchdog = field(default_factory=Watchdog)
    t: float | None = None
    leading_since: float | None = None  # when the verdict's news took the lead, if the mat has been in sight since
    remind_at: float | None = None

    @property
    def scene(self) -> int:
        return self.sighting.scene if self.sighting else 0

    @property
    def strays(self) -> tuple[Square, ...]:
        """The squares beside loose tiles that are not spares."""
        return tuple(square for square in self.sighting.strays if square not in self.spares) if self.sighting else ()

    def with_sighting(self, sighting: Sighting, reach_count: int, state: GameState) -> Memory:
        """Each scene counts once: a further look at it replaces its evidence, and doesn't add to it."""
        if self.sighting and sighting.scene == self.scene:
            if not self.earlier:
                return replace(self, sighting=sighting)
            earlier, interval = self.earlier, self.interval.followed_by(self.since)
        else:
            accepted = [history for history in self.belief if not _is_another_foul(history, state)]
            earlier, interval = normalised(accepted or self.belief), self.since
        memory = replace(self, earlier=earlier, sighting=sighting, interval=interval, since=Interval(reach_count))
        return replace(memory, reaches=interval.reaches or self.reaches).reweighed(state)

    def reweighed(self, state: GameState) -> Memory:
        if not (self.earlier and self.sighting):
            return self
        earlier = with_turns(self.earlier, self.sighting.turn_costs)
        turns = {history.quarters for history in earlier}
        circumstances = {quarters: self._circumstances(self.sighting, quarters, state) for quarters in turns}
        return replace(self, belief=advanced(earlier, circumstances, self.scene))

    def pruned(self, histories: list[History]) -> Memory:
        """With only these histories. They are the last word on the present scene."""
        spoken = replace(self.spoken, scene=self.scene)
        return replace(self, belief=normalised(histories), earlier=(), spoken=spoken, watchdog=Watchdog())

    def restarted(self, history: History) -> Memory:
        """With only this history, from which further looks at the present scene go on."""
        earlier = (replace(history, pictured=NEVER_PICTURED),)
        return replace(self.pruned([history]), earlier=earlier, interval=Interval(self.since.earlier_reaches))

    def _circumstances(self, sighting: Sighting, quarters: int, state: GameState) -> Circumstances:
        interval = self.interval
        pairs = zip(SQUARES, sighting.squares, strict=True)
        squares = tuple(replace(seen, comparison=None) if square in interval.stale else seen for square, seen in pairs)
        reached = frozenset(square.turned(quarters) for square in interval.reached)
        fit = Fit(replace(sighting, squares=squares).turned(quarters).squares, reached)
        hands_tell = not (interval.may_have_missed or state.setup.opponent)
        lean = self.hands.lean(reach.turned(quarters) for reach in interval.reaches) if hands_tell else 0.0
        return Circumstances(state, fit, interval, lean, bool(self.strays))


def _is_another_foul(history: History, state: GameState) -> bool:
    """Whether it has the mat as it was called, but a foul that wasn't. The players go by what they have heard."""
    is_as_called = could_be(history.mat, state.on_mat)
    return history.is_astray and is_as_called and not could_be(history.now.position, state.position)
