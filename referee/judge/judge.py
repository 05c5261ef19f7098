"""The game's one owner. It keeps the clocks; `accepting`, `straying` and `obeying` make the calls."""

from __future__ import annotations

import math
from dataclasses import replace

from referee.judge import accepting, obeying
from referee.judge import commands as do
from referee.judge import events as ev
from referee.judge.config import CONFIG
from referee.judge.draft import Draft
from referee.judge.hands import Hands
from referee.judge.hypotheses import Kind, Past
from referee.judge.interval import Interval, hidden
from referee.judge.look import Finding, Look
from referee.judge.naming import learned_colours, name_players
from referee.judge.phases import Astray, Clearing, Looking, Over, Paused, Phase, Prompting, Rebuilding
from referee.judge.state import GameState, Sight
from referee.judge.watchdog import Watchdog
from referee.judge.weighing import Weighing, weigh
from referee.observation import Blind, Busy, Observation, Obstacle, Sighting, View
from referee.rules.position import Player, Position, Square, could_be
from referee.rules.ruling import is_possible

_HAND = ev.Unclear(Obstacle.COVERED, cause="hand")
_OVERRULING = (do.Allow, do.Undo, do.Correct, do.StartAgain)


class Judge:
    """`state` is replaced only at the end of a step, so an error on the way leaves the last one."""

    def __init__(self, state: GameState) -> None:
        self._state = state
        self._t: float | None = None
        self._interval, self._hands, self._watchdog = Interval(), Hands(), Watchdog()
        self._weighed: tuple[Sighting, Past, Weighing] | None = None
        self._leading: tuple[Position, float] | None = None  # the best hypothesis's position, and since when
        self._last_move_seen: Sighting | None = None
        self._read_from: tuple[int, Sighting] | None = None
        self._overruled: Position | None = None  # what it saw when the players said otherwise
        self._spares: set[Square] = set()  # beside tiles that lay loose while the mat was in order
        self._remind_at = math.inf
        if state.can_undo:  # resumed
            self._interval.look_away()

    @property
    def state(self) -> GameState:
        return self._state

    def step(self, given: Observation | do.Command) -> list[ev.Call]:
        """Raises `Refused` for a command that can't be obeyed."""
        draft = Draft(self._state, given.t if isinstance(given, Observation) else self._t or 0.0)
        if isinstance(given, Observation):
            self._observe(draft, given)
        else:
            self._obey(draft, given)
        if draft.state.game_number != self._state.game_number:
            self._hands.new_game()
        self._remind(draft, in_sight=isinstance(given, Observation) and isinstance(given.view, Sighting))
        self._state, self._t = draft.state, draft.t if isinstance(given, Observation) else self._t
        return draft.calls

    def _obey(self, draft: Draft, command: do.Command) -> None:
        obeying.obey(draft, command)
        if isinstance(command, do.LookAway) or (isinstance(command, do.Pause) and draft.calls):
            self._interval.look_away(paused=isinstance(command, do.Pause))
            self._leading = self._overruled = None
            self._watchdog.reset()
            draft.state = replace(draft.state, sight=replace(draft.state.sight, unclear=None, in_order=False))
        elif isinstance(command, _OVERRULING):
            if isinstance(command, do.Allow | do.Correct) and not isinstance(draft.state.phase, Paused):
                self._interval.understood()
                self._overruled = self._weighed[2].reading if self._weighed else None
            else:
                self._overruled = None
            self._leading = self._last_move_seen = self._read_from = None
            self._watchdog.reset()
            draft.state = replace(draft.state, sight=replace(draft.state.sight, unclear=None, in_order=False))

    def _observe(self, draft: Draft, observation: Observation) -> None:
        view, seconds = observation.view, max(0.0, observation.t - (observation.t if self._t is None else self._t))
        if isinstance(draft.state.phase, Paused):
            return
        self._interval.see(observation, seconds)
        if seconds > CONFIG.frame_gap_s or not isinstance(view, Sighting):
            self._leading, seconds = None, min(seconds, CONFIG.frame_gap_s)
        finding = self._consider(draft, observation, view) if isinstance(view, Sighting) else None
        if finding is Finding.DOUBTFUL:
            self._interval.doubted(seconds)
        agreed = finding in (Finding.UNDERSTOOD, Finding.PROBABLY_SAME)
        if agreed or draft.calls or self._call_stands(draft.state.phase, view):
            self._watchdog.reset()
        elif unclear := self._watchdog.tick(seconds, self._trouble(observation)):
            draft.call(unclear)
        sight = Sight(
            draft.state.sight.followed or agreed,
            isinstance(view, Busy),
            view if isinstance(view, Blind) else None,
            self._watchdog.said,
            finding is Finding.UNDERSTOOD and not isinstance(draft.state.phase, Astray),
            observation.camera_turns,
        )
        if sight != draft.state.sight:
            draft.state = replace(draft.state, sight=sight)

    def _consider(self, draft: Draft, observation: Observation, view: Sighting) -> Finding:
        before, interval = draft.state, self._interval
        sighting = interval.masked(view, before.on_mat)
        weighing = self._weigh(sighting)
        if self._overruled and not interval.chances and could_be(self._overruled, weighing.reading):
            return Finding.UNDERSTOOD
        self._overruled = None
        looking = isinstance(before.phase, Looking)
        position = weighing.reading if looking else weighing.best.position
        since = self._leading[1] if self._leading and could_be(self._leading[0], position) else draft.t
        self._leading = position, since
        joined = self._read_from if not before.game.has_moves else None
        strays, untidy_start = self._loose(view), bool(joined and joined[1].strays)
        look = Look(sighting, weighing, draft.t - since, strays, bool(joined), untidy_start, interval, self._hands)
        decide = accepting.join if looking else accepting.consider
        finding = decide(trial := Draft(before, draft.t), look)
        if finding is Finding.UNDERSTOOD and self._learn(draft, trial, observation):
            finding = decide(draft, look)  # the seats and names that it has just learned bear on these very calls
        else:
            draft.state, draft.calls = trial.state, trial.calls
        if finding in (Finding.UNDERSTOOD, Finding.PROBABLY_SAME):
            self._remember(draft, look, finding)
        return finding

    def _loose(self, view: Sighting) -> tuple[Square, ...]:
        return tuple(square for square in view.strays if square not in self._spares)

    def _weigh(self, sighting: Sighting) -> Weighing:
        state, interval = self._state, self._interval
        past = Past(
            state.setup.rules,
            state.game.turns,
            state.game.undone,
            state.phase,
            state.game.outcome is not None,
            state.game.result,
            interval.chances,
            self._last_move_seen,
            interval.between,
            self._read_from,
            self._hands.whose(interval.reaches) if interval.chances == 1 and not state.setup.opponent else None,
        )
        if not self._weighed or self._weighed[:2] != (sighting, past):
            self._weighed = (sighting, past, weigh(past, sighting))
        return self._weighed[2]

    def _learn(self, draft: Draft, trial: Draft, observation: Observation) -> bool:
        """Takes the colours and seats that the trial's calls show. Returns whether anything was new."""
        before, setup = draft.state, draft.state.setup
        if not isinstance(trial.state.phase, Astray) or trial.state.position != before.position:
            name_players(draft, learned_colours(before, trial.state.position, observation.colours))
        movers = [call.player for call in trial.calls if isinstance(call, ev.MovePlayed)]
        reaches = self._interval.reaches
        if movers and not isinstance(trial.calls[-1], ev.FoulCalled | ev.Prompted):
            pairs = list(zip(reversed(movers), reversed(reaches), strict=False))
            for mover, reach in pairs[: None if len(reaches) == len(movers) else 1]:
                if not setup.opponent:
                    self._hands.moved(mover, reach)
                elif mover is trial.state.setup.person:
                    self._hands.moved_alone(mover, reach)
        seats = self._hands.seats(setup, settled=setup.seats_sure and before.game_number > 0) if movers else None
        if any(isinstance(call, ev.Resynced) and call.cause == "joined" for call in trial.calls) and not any(
            setup.colours
        ):
            seats = ev.SeatsChanged(setup.seat, setup.certainty, None)  # either colour may have been called A
        if seats and (seats.seat, seats.certainty, seats.first_rank) != (setup.seat, setup.certainty, setup.first_rank):
            draft.call(seats, aloud=(seats.seat, seats.certainty) != (setup.seat, setup.certainty))
        return draft.state is not before

    def _remember(self, draft: Draft, look: Look, finding: Finding) -> None:
        state, best = draft.state, look.weighing.best
        self._interval.understood(but_for_last_reach=finding is Finding.PROBABLY_SAME)
        if state.moment != self._state.moment:
            moved = len(best.moves) == 1 and isinstance(state.game.now.mover, Player)
            self._last_move_seen = look.sighting if moved else None
            index = len(state.game.turns) - 1
            resynced = any(isinstance(call, ev.Resynced) for call in draft.calls)
            if resynced and (self._read_from or not state.game.now.move):
                self._read_from = index, look.sighting
            elif self._read_from and (index < self._read_from[0] or state.game_number != self._state.game_number):
                self._read_from = None
        if state.game_number != self._state.game_number:
            self._spares.clear()
        loose = isinstance(state.phase, Prompting) and state.on_mat == state.position
        if (finding is Finding.UNDERSTOOD and not isinstance(state.phase, Astray)) or (
            loose and best.kind is Kind.SAME and look.interval.chances
        ):
            self._spares.update(look.sighting.strays)

    def _call_stands(self, phase: Phase, view: View) -> bool:
        """It stops standing once the mat may have gone on from it unread, or play would be missed in silence."""
        if isinstance(view, Blind) or not isinstance(phase, Astray | Over):
            return False
        untidy = isinstance(phase, Prompting) and phase.prompt.reason == "untidy"
        return untidy or isinstance(phase, Over | Clearing) or isinstance(view, Busy) or not self._interval.chances

    def _trouble(self, observation: Observation) -> ev.Unclear:
        view = observation.view
        if isinstance(view, Blind):
            return ev.Unclear(view.obstacle, advice=view.advice, detail=view.detail)
        if isinstance(view, Busy) or not self._weighed:
            return _HAND
        weighing = self._weighed[2]
        if covered := self._interval.at_risk:
            strange = all(view.squares[square].strange for square in hidden(view))
            return ev.Unclear(Obstacle.COVERED, covered, "strange" if strange else None)
        if isinstance(self._state.phase, Looking) and not is_possible(weighing.reading):
            return ev.Unclear(Obstacle.UNSURE, cause="impossible")
        return ev.Unclear(Obstacle.UNSURE, self._loose(view) or weighing.disputed, advice=view.advice)

    def _remind(self, draft: Draft, *, in_sight: bool) -> None:
        """What was asked without blame is asked once more."""
        if not isinstance(draft.state.phase, Prompting | Rebuilding):
            self._remind_at = math.inf
        elif any(isinstance(call, ev.Prompted | ev.TakenBack | ev.RepairChanged) for call in draft.calls):
            self._remind_at = draft.t + CONFIG.remind_s
        elif in_sight and draft.t >= self._remind_at:
            self._remind_at = math.inf
            draft.repeat("reminder")
