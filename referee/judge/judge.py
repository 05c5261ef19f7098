"""When to speak: accept quickly, accuse slowly, and never stay stuck."""

from __future__ import annotations

import math
from dataclasses import replace

from referee.errors import InputError
from referee.events import Event
from referee.judge.scoresheet import Scoresheet
from referee.judge.steward import UNTIDY, Steward
from referee.judge.stories import Kind, Past, Story, Weighing, weigh
from referee.rules.game import Turn
from referee.rules.position import EMPTY, UNSEEN, Player, Position, could_be, turned
from referee.rules.rules import Rules
from referee.rules.slips import Reason, explain
from referee.rules.verdict import why_impossible
from referee.sighting import Blind, Observation, Sighting

# Margins, in nats.
_PLAIN, _ENOUGH, _GUILTY = 5.0, 2.3, 2.0
_POOR_FIT = 7.0
_SURE_READING = 0.8  # the chance needed to take the mat as it stands
# How long one story must have been the best, in seconds.
_WEAK_S, _UNUSUAL_S, _ACCUSE_S = 0.5, 0.8, 1.1
_HAND_NEAR_S, _ODD_S = 0.7, 0.7  # more, with a hand by the mat, and for the oddest stories
_DOUBT_S, _BLIND_S, _BUSY_S = 3.0, 3.0, 20.0  # before saying `unclear`
_MISSED_MOVE_S, _MISSED_PLAY_S = 1.0, 4.0  # out of sight for long enough to miss a move, or any number
_GAP_S = 2.0  # between frames, that counts as time out of sight


class Judge:
    def __init__(self, rules: Rules, *, under_way: bool = False) -> None:
        self.sheet = Scoresheet(rules)
        self.steward = Steward(self.sheet)
        self.unclear = ""  # what would help, while it can't see
        self.vouched: Position | None = None  # set when the last sighting surely showed the legal position
        self._unseen_s = math.inf if under_way else 0.0
        self._reaches = self._reaches_understood = 0
        self._t = self._clear_at = self._blind_at = self._since = 0.0
        self._doubt_since: float | None = None
        self._leading: Position | None = None
        self._weighed: tuple[Sighting, Past, Weighing] | None = None
        self._last_move_seen: Sighting | None = None
        self._doubted: dict[int, Sighting] = {}  # by the number of reaches before it
        self._ignored: Position | None = None

    @property
    def in_order(self) -> bool:
        """Whether the last frame showed the legal position."""
        return not self.steward.trouble and self._leading == self.sheet.now.position

    def see(self, t: float, observation: Observation, reaches: int) -> list[Event]:
        """`reaches` counts the times that a hand has come over the mat, ever."""
        elapsed, self._t, self._reaches, self.vouched = t - self._t, t, reaches, None
        if elapsed > _GAP_S:
            self._unseen_s, self._clear_at, self._leading, elapsed = self._unseen_s + elapsed, t, None, 0.0
        if isinstance(observation, Sighting):
            self._clear_at = t
            return self._consider(observation, elapsed)
        self._leading = self._doubt_since = None
        if isinstance(observation, Blind):
            self._unseen_s, self._blind_at = self._unseen_s + elapsed, t
            return self._say_unclear(observation.advice) if t - self._clear_at >= _BLIND_S else []
        if t - max(self._clear_at, self._blind_at) < _BUSY_S:
            return []
        self._unseen_s += elapsed
        return self._say_unclear("Something has been over the mat for a while. Move hands and cups clear of it.")

    def look_away(self) -> None:
        """Anything may happen before the next sighting."""
        self._unseen_s = math.inf

    def turn_round(self, quarters: int) -> None:
        """Renames the squares, as A turns out to sit at another edge."""
        self.sheet.turn_round(quarters)
        self.steward.turn_round(quarters)
        self._last_move_seen = self._last_move_seen and self._last_move_seen.turned(quarters)
        self._ignored, self.vouched = (each and turned(each, quarters) for each in (self._ignored, self.vouched))
        self._weighed = self._leading = None
        self._doubted.clear()

    # The players have the last word.

    @property
    def can_allow(self) -> bool:
        return bool(self.steward.trouble and self.steward.trouble.fault)

    def allow(self) -> list[Event]:
        """Takes the mat as it stands, foul and all."""
        if not (self.steward.trouble and self.can_allow):
            raise InputError("There is no foul to allow.")
        seen = self.steward.trouble.seen
        to_move = seen.to_move or self.steward.next_after(seen.position)
        return self._overruled(self.sheet.resync(self._t, seen.position, to_move, "Allowed; play on."))

    def undo(self) -> list[Event]:
        if len(self.sheet.turns) < 2:
            raise InputError("There is no move to undo.")
        return self._overruled(self.sheet.take_back(self._t, 1))

    def correct(self, position: Position, to_move: Player) -> list[Event]:
        if UNSEEN in position.stacks or max(map(len, position.stacks)) > 10:
            raise InputError("A correction must give every square, with at most ten tiles on each.")
        return self._overruled(self.sheet.resync(self._t, position, to_move, "Corrected."))

    def new_game(self) -> list[Event]:
        left = self.steward.on_mat
        events = self._overruled(self.sheet.new_game(self._t, "A new game. Clear the mat; either player may start."))
        if left != EMPTY:
            self.steward.await_clearing(left)
        return events

    def _overruled(self, events: list[Event]) -> list[Event]:
        """What the players overruled is not called again until they touch the mat."""
        self._understood()
        self.steward.trouble = self._last_move_seen = self._leading = None
        self._ignored = self._weighed[2].as_seen if self._weighed else None
        return events

    # Calls.

    def _consider(self, sighting: Sighting, elapsed: float) -> list[Event]:
        weighing = self._weigh(sighting)
        story, trouble = weighing.best, self.steward.trouble
        if self._leading is None or not could_be(self._leading, story.position):
            self._since, elapsed = self._t, 0.0
        self._leading = story.position
        held = self._t - self._since - _HAND_NEAR_S * (sighting.hand_near and story.kind not in (Kind.PLAY, Kind.SAME))
        if self._ignored and self._reaches == self._reaches_understood and could_be(self._ignored, weighing.as_seen):
            return []
        self._ignored = None
        if any(square.strange for square in sighting.squares):
            return self._doubt("Something on the mat is neither player's colour. Take it off.")
        if sighting.strays and not (story.kind is Kind.PLAY and weighing.margin >= _PLAIN):
            if not trouble and not self.sheet.outcome and held >= _ACCUSE_S:
                return self.steward.untidy(self._t, weighing.as_seen, sighting.strays)
            if story.kind is Kind.FOUL or not trouble or trouble.reason == UNTIDY:
                return []
        if story.kind is Kind.FOUL:
            return self._foul(sighting, weighing, held)
        # A repair is expected, so it takes less to believe in one.
        enough = _ENOUGH / 3 if trouble and story.kind is Kind.SAME else _ENOUGH
        if weighing.margin < enough or weighing.misfit > _POOR_FIT:
            untouched = story.kind in (Kind.SAME, Kind.STANDS) and self._reaches == self._reaches_understood
            return [] if untouched and weighing.misfit <= _POOR_FIT else self._doubt(sighting.advice)
        self._doubt_since = None
        if held < self._wait(weighing):
            return []
        if story.kind is Kind.SAME and weighing.margin < _PLAIN and not trouble:
            # Too weak to rule out that the last reach was a move.
            self._reaches_understood, self.unclear = max(self._reaches_understood, self._reaches - 1), ""
            return []
        events = self._accept(story, sighting, elapsed)
        self._understood()
        return events

    def _wait(self, weighing: Weighing) -> float:
        story = weighing.best
        if story.kind in (Kind.PLAY, Kind.SAME, Kind.STANDS):
            return 0.0 if weighing.margin >= _PLAIN else _WEAK_S
        # The only stack on the mat may just be in the air.
        lifted = story.kind is Kind.CLEARED and sum(map(bool, self.sheet.now.position.stacks)) == 1
        return _UNUSUAL_S + _ODD_S * lifted

    def _weigh(self, sighting: Sighting) -> Weighing:
        missed = 3 if self._unseen_s >= _MISSED_PLAY_S else 2 if self._unseen_s >= _MISSED_MOVE_S else 0
        reaches, trouble = max(missed, self._reaches - self._reaches_understood), self.steward.trouble
        over, astray, prompted = (
            self.sheet.outcome is not None,
            trouble.seen if trouble else None,
            bool(trouble and not trouble.called),
        )
        between = self._doubted.get(self._reaches - 1) if not missed else None
        past = Past(self.sheet.rules, self.sheet.turns, over, reaches, astray, prompted, self._last_move_seen, between)
        if not self._weighed or self._weighed[:2] != (sighting, past):
            self._weighed = (sighting, past, weigh(past, sighting))
        self._doubted[self._reaches] = sighting
        self._doubted.pop(self._reaches - 2, None)
        return self._weighed[2]

    def _accept(self, story: Story, sighting: Sighting, elapsed: float) -> list[Event]:
        sheet, t, moves = self.sheet, self._t, story.moves
        if story.kind is Kind.STANDS:
            return self.steward.waited(t, elapsed)
        if story.kind is Kind.SHRUG:
            return self._unless_astray(self.steward.played_on(t, moves))
        if story.kind is Kind.SAME:
            self.vouched = story.position
            return self.steward.restored(t)
        self.steward.trouble, events = None, []
        if story.kind is Kind.CLEARED:
            events = sheet.new_game(t, "The mat is clear: a new game. Either player may start.")
        elif story.kind is Kind.TAKEBACK:
            events = sheet.take_back(t, story.undo)
        elif story.kind is Kind.MISREAD:
            events, moves = sheet.amend(t, moves[0]), moves[1:]
        if len(moves) == 2 and sheet.now.to_move is None:  # nothing tells which colour went first
            return self._unless_astray(events + self.steward.catch_up(t, story.position))
        for turn in moves:
            events += sheet.play(
                t, replace(turn, position=sighting.completed(turn.position)) if turn is moves[-1] else turn
            )
        self._last_move_seen, self.vouched = sighting if len(story.moves) == 1 else None, sheet.now.position
        return events

    def _foul(self, sighting: Sighting, weighing: Weighing, held: float) -> list[Event]:
        story, sheet, t = weighing.best, self.sheet, self._t
        if weighing.guilt < _GUILTY or weighing.misfit > _POOR_FIT:
            return [] if sheet.outcome else self._doubt(sighting.advice)
        if held < _ACCUSE_S:
            return []
        if sheet.outcome:
            self.steward.await_clearing(story.position)
            self._understood()
            return []
        before: Turn = story.moves[-1] if story.moves else sheet.now
        slip = explain(sheet.rules, before.position, story.position, before.movers)
        if slip.reason is Reason.OTHER and held < _ACCUSE_S + _ODD_S:
            return []
        lost_track = self._reaches - self._reaches_understood >= 3 and slip.reason in (Reason.OTHER, Reason.OUT_OF_TURN)
        played_on = lost_track or self._unseen_s >= _MISSED_PLAY_S
        if played_on and not why_impossible(story.position) and not self.steward.looks_like_clearing(story.position):
            if sighting.reading()[1] < _SURE_READING:
                return self._doubt(sighting.advice)
            events = self._unless_astray(self.steward.catch_up(t, weighing.as_seen))
        else:
            events = [event for turn in story.moves for event in sheet.play(t, turn)]
            events += [] if sheet.outcome else self._unless_astray(self.steward.slipped(t, slip, story.position))
        self._understood()
        return events

    def _unless_astray(self, events: list[Event]) -> list[Event]:
        """Vouches for the mat if it has just been taken as it stands."""
        if not self.steward.trouble:
            self._last_move_seen, self.vouched = None, self.sheet.now.position
        return events

    def _doubt(self, advice: str) -> list[Event]:
        self._doubt_since = self._t if self._doubt_since is None else self._doubt_since
        if self._t - self._doubt_since < _DOUBT_S:
            return []
        return self._say_unclear(f"I can't make out the stacks. {advice or 'Straighten them, or add some light.'}")

    def _say_unclear(self, message: str) -> list[Event]:
        said, self.unclear = self.unclear == message, message
        return [] if said else [Event(event="unclear", t=self._t, message=message)]

    def _understood(self) -> None:
        self._doubted.clear()
        self._reaches_understood, self._unseen_s, self._doubt_since, self.unclear = self._reaches, 0.0, None, ""
