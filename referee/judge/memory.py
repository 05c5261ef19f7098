"""All that the judge remembers, besides what it has said. It is plain data, and can be saved."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from referee.game.setup import Colours
from referee.game.state import GameState
from referee.judge.belief import Belief, advanced, normalised, with_turns
from referee.judge.config import JudgeConfig
from referee.judge.fit import Fit
from referee.judge.hands import Hands
from referee.judge.history import NEVER_PICTURED, History
from referee.judge.interval import Interval
from referee.judge.news import Consensus, Hearing, LastWord
from referee.judge.transitions import TRANSITIONS, Circumstances
from referee.judge.watchdog import Watchdog
from referee.rules.position import SQUARES, Square, Squares, could_be, differences
from referee.vision.observation import Reach, Sighting, main_reaches


@dataclass(frozen=True)
class Memory:
    """Its sighting, intervals, reaches and spares are in the camera's frame, and its histories in the mat's."""

    belief: Belief
    earlier: Belief = ()  # before the present scene; empty once further looks at it can change nothing
    sighting: Sighting | None = None  # the latest
    interval: Interval = field(default_factory=Interval)  # from the last scene up to that sighting
    since: Interval = field(default_factory=Interval)  # from that sighting on
    reaches: tuple[Reach, ...] = ()  # of the latest scene that had any
    spares: frozenset[Square] = frozenset()  # beside tiles that lay loose while the mat was in order
    hands: Hands = field(default_factory=Hands)
    colours: Colours = (None, None)  # as vision had them while a game was being set up
    last_word: LastWord = field(default_factory=LastWord)
    watchdog: Watchdog = field(default_factory=Watchdog)
    t: float | None = None
    leading_since: float | None = None  # when the consensus's news took the lead, if the mat has been in sight since
    remind_at: float | None = None

    @property
    def scene(self) -> int:
        return self.sighting.scene if self.sighting else 0

    @property
    def strays(self) -> tuple[Square, ...]:
        """The squares beside loose tiles that are not spares."""
        return tuple(square for square in self.sighting.strays if square not in self.spares) if self.sighting else ()

    def with_sighting(self, sighting: Sighting, reach_count: int, state: GameState, config: JudgeConfig) -> Memory:
        """The memory with this look. Each scene counts once: a further look replaces its evidence, and adds none."""
        if not self.sighting or sighting.scene != self.scene:
            accepted = [history for history in self.belief if not _is_another_foul(history, state)]
            memory = replace(self, earlier=normalised(accepted or self.belief), interval=self.since)
        elif self.earlier:
            memory = replace(self, interval=self.interval.followed_by(self.since))
        else:
            return replace(self, sighting=sighting)
        reaches = memory.interval.reaches or self.reaches
        return replace(memory, sighting=sighting, since=Interval(reach_count), reaches=reaches).reweighed(state, config)

    def reweighed(self, state: GameState, config: JudgeConfig) -> Memory:
        if not (self.earlier and self.sighting):
            return self
        earlier = with_turns(self.earlier, self.sighting.turn_costs, config)
        turns = {history.quarters for history in earlier}
        circumstances = {quarters: self.circumstances(self.sighting, quarters, state, config) for quarters in turns}
        return replace(self, belief=advanced(earlier, circumstances, self.scene, config, TRANSITIONS))

    def hearing(self, consensus: Consensus, held_s: float, state: GameState, config: JudgeConfig) -> Hearing:
        assert self.sighting
        account = consensus.account
        history = account.history
        hand = None
        if history.is_astray and not state.setup.opponent:
            changed = differences(history.now.position, history.mat)
            reaches = [reach.turned(history.quarters) for reach in main_reaches(self.reaches)]
            near = [reach for reach in reaches if not reach.squares.isdisjoint(changed)]
            hand = self.hands.whose(reaches[-1:] if account.unsaid else near, config)
        hidden = Squares(square.turned(history.quarters) for square in SQUARES if self.sighting.squares[square].hidden)
        strays = Squares(square.turned(history.quarters) for square in self.strays)
        was_blind = state.sight.followed and self.watchdog.was_blind(config)
        seen = self.sighting
        return Hearing(consensus, held_s, seen.hand_near, hidden, strays, hand, was_blind, seen.alike)

    def pruned(self, histories: list[History]) -> Memory:
        """The memory with only these histories, which settle the present scene."""
        last_word = replace(self.last_word, scene=self.scene)
        return replace(self, belief=normalised(histories), earlier=(), last_word=last_word, watchdog=Watchdog())

    def restarted(self, history: History) -> Memory:
        """The memory with only this history, from which further looks at the present scene go on."""
        earlier = (replace(history, pictured=NEVER_PICTURED),)
        return replace(self.pruned([history]), earlier=earlier, interval=Interval(self.since.earlier_reaches))

    def circumstances(self, sighting: Sighting, quarters: int, state: GameState, config: JudgeConfig) -> Circumstances:
        interval = self.interval
        opportunity = interval.opportunity(config)
        pairs = zip(SQUARES, sighting.squares, strict=True)
        squares = tuple(replace(seen, comparison=None) if square in interval.stale else seen for square, seen in pairs)
        reached = frozenset(square.turned(quarters) for square in opportunity.reached)
        fit = Fit(replace(sighting, squares=squares).turned(quarters).squares, reached, config)
        hands_tell = not (opportunity.may_have_missed or state.setup.opponent)
        lean = self.hands.lean((reach.turned(quarters) for reach in interval.reaches), config) if hands_tell else 0.0
        return Circumstances(state, fit, opportunity, lean, bool(self.strays), config)


def _is_another_foul(history: History, state: GameState) -> bool:
    """Whether it has the mat as it was called, but a foul that wasn't. The players go by what they have heard."""
    is_as_called = could_be(history.mat, state.on_mat)
    return history.is_astray and is_as_called and not could_be(history.now.position, state.position)
