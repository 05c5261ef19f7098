"""Everything that might have happened since the mat was last understood."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from referee.judge.config import CONFIG
from referee.judge.phases import Astray, Clearing, Phase, Prompting, Rebuilding, Repairing
from referee.judge.rereading import rereadings
from referee.observation import Sighting
from referee.rules.game import Turn
from referee.rules.position import EMPTY, Player, Position, could_be, tile_count
from referee.rules.rules import Outcome, Rules, results
from referee.rules.ruling import only_lifted
from referee.rules.slips import PATIENT, slips


class Kind(Enum):
    """Words in backticks are fields of the hypothesis."""

    SAME = auto()  # the mat is at the last legal position
    PLAY = auto()  # legal `moves`
    TAKEBACK = auto()  # back `undo` turns, then any `moves`
    MISREAD = auto()  # the last turn was really `instead`; then any `moves`
    CLEARED = auto()  # a new game, and any `moves` in it
    STANDS = auto()  # the mat is still as it was, away from the legal position
    STEP = auto()  # a step of a repair has been done
    PLAYED_ON = auto()  # legal `moves` from a position that isn't the game's
    FOUL = auto()  # after any legal `moves`


@dataclass(frozen=True, slots=True)
class Hypothesis:
    kind: Kind
    position: Position  # what is on the mat, if this is what happened
    surprise: float
    moves: tuple[Turn, ...] = ()
    undo: int = 0
    instead: Turn | None = None


@dataclass(frozen=True)
class Past:
    """What the judge knows that bears on the next sighting."""

    rules: Rules
    turns: tuple[Turn, ...]
    undone: tuple[Position, ...]  # after each move that the mat has yet to take back
    phase: Phase
    over: bool  # nobody can move from the game's position
    result: Outcome | None  # even if it was taken back
    chances: int  # how many moves there may have been
    last_move_seen: Sighting | None
    between: Sighting | None  # the last one before the latest reach, if it was not understood
    read_from: tuple[int, Sighting] | None  # the turn at which the mat was last taken as it stood, and how it looked
    hand: Player | None  # whose reach it was, if there has been just one and that is clear

    @property
    def now(self) -> Turn:
        return self.turns[-1]

    @property
    def astray(self) -> Turn | None:
        return self.phase.seen if isinstance(self.phase, Astray) else None

    @property
    def on_mat(self) -> Position:
        return (self.astray or self.now).position

    @property
    def playing(self) -> bool:
        return not self.over and not isinstance(self.phase, Clearing)


def common(past: Past) -> Iterator[Hypothesis]:
    phase, now = past.phase, past.now
    yield Hypothesis(Kind.SAME, now.position, 0.0)
    # What the players were asked to undo is not a move again, just because it is still there.
    asked = isinstance(phase, Rebuilding)
    if past.astray:
        yield Hypothesis(Kind.STANDS, past.on_mat, CONFIG.asked_for if asked else CONFIG.unchanged_foul)
    if isinstance(phase, Repairing) and phase.steps:
        yield Hypothesis(
            Kind.STEP, phase.steps[0].applied(past.on_mat), CONFIG.asked_for if asked else CONFIG.repair_step
        )
    for position in past.undone[:-1] if asked else ():  # the way back from several moves leads through these
        yield Hypothesis(Kind.STEP, position, CONFIG.asked_for)
    yield Hypothesis(Kind.CLEARED, EMPTY, CONFIG.cleared)
    for surprise, moves in _lines_of_play(past.rules, now, two=False) if past.playing else ():
        yield Hypothesis(Kind.PLAY, moves[-1].position, surprise, moves)
    yield from _takebacks(past)
    for then, instead in _rereadings(past) if not past.chances else ():
        # Beyond that margin a missed reach is likelier. A doubt over buried colours is no new reading.
        if then < CONFIG.plain_margin and not could_be(instead.position, now.position):
            yield Hypothesis(Kind.MISREAD, instead.position, min(then, CONFIG.misread_untouched), instead=instead)


def rare(past: Past, reading: Position) -> Iterator[Hypothesis]:
    if past.playing:
        for surprise, moves in _lines_of_play(past.rules, past.now, two=True) if past.chances >= 2 else ():
            yield Hypothesis(Kind.PLAY, moves[-1].position, surprise + _hindsight(past, moves[0]), moves)
        yield from _overlooked(past) if past.chances == 1 else ()
        yield from _misreads(past)
        yield from _playing_on(past)
    yield from _openings(past, reading)


def fouls(past: Past, sighting: Sighting) -> Iterator[Hypothesis]:
    if not past.playing:
        return
    for position in slips(past.rules, past.now.position, past.now.movers):
        yield Hypothesis(Kind.FOUL, position, CONFIG.slip)
    if past.chances >= 2 and not past.astray:
        firsts = sorted(past.now.following(past.rules), key=lambda turn: sighting.misfit(turn.position))
        for turn in firsts[: CONFIG.likely_first_moves]:
            surprise = CONFIG.slip + CONFIG.second_move + _hindsight(past, turn)
            for position in slips(past.rules, turn.position, turn.movers):
                if not only_lifted(past.now.position, position):  # tiles being put away need no move to explain them
                    yield Hypothesis(Kind.FOUL, position, surprise, (turn,))


def out_of_turn(past: Past) -> Iterator[Hypothesis]:
    """Given that a move was made with the waiting player's hand, it is as likely to be theirs as not."""
    if past.hand and past.hand not in past.now.movers and not past.astray:
        for position in results(past.rules, past.now.position, past.hand):
            yield Hypothesis(Kind.FOUL, position, CONFIG.move)


def _lines_of_play(rules: Rules, turn: Turn, *, two: bool) -> Iterator[tuple[float, tuple[Turn, ...]]]:
    """One legal move or, if `two`, a pair of them, with the surprise at each."""
    for first in turn.following(rules):
        if not two:
            yield CONFIG.move, (first,)
        else:
            for second in first.following(rules):
                yield CONFIG.move + CONFIG.second_move, (first, second)


def _overlooked(past: Past) -> Iterator[Hypothesis]:
    """A tile put on one of its own colour is easily missed, and the reply would then look out of turn."""
    for first in past.now.following(past.rules) if past.now.to_move else ():
        if first.move and not first.move.is_walk and past.now.position[first.move.path[0]][-1:] == first.mover:
            for second in first.following(past.rules):
                yield Hypothesis(Kind.PLAY, second.position, CONFIG.overlooked, (first, second))


def _hindsight(past: Past, first: Turn) -> float:
    """The first of two moves should have shown between the reaches."""
    if past.between is None:
        return 0.0
    against = past.between.misfit(first.position) - past.between.misfit(past.now.position)
    return max(-CONFIG.hindsight_most, CONFIG.hindsight_share * against)


def _takebacks(past: Past) -> Iterator[Hypothesis]:
    """Once a game has a result, tiles that leave the mat are being put away; only the winning move can be undone."""
    earlier = past.turns[:-1]
    for undo, turn in enumerate(reversed(earlier), 1):
        if not past.result or (past.over and undo == 1) or not only_lifted(past.on_mat, turn.position):
            surprise = CONFIG.takeback + min(CONFIG.takeback_turn * undo, CONFIG.takeback_turns_most)
            yield Hypothesis(Kind.TAKEBACK, turn.position, surprise, undo=undo)
    # A winner who shifts the winning tile is gathering up, and not choosing another move.
    has_won = past.result and past.result.winner is past.now.mover
    if past.now.move and not has_won and not isinstance(past.phase, Clearing):
        for surprise, moves in _lines_of_play(past.rules, earlier[-1], two=False):
            position = moves[-1].position
            # Lifting one tile can look the same as taking back another and walking there, which is two reaches' work.
            lifted = only_lifted(past.now.position, position) and (past.chances < 2 or past.astray)
            if not lifted and not (past.result and tile_count(position) < tile_count(past.on_mat)):
                yield Hypothesis(Kind.TAKEBACK, position, CONFIG.takeback + surprise, moves, undo=1)


def _rereadings(past: Past) -> Iterator[tuple[float, Turn]]:
    if past.read_from and past.playing and not past.result:
        index, sighting = past.read_from
        yield from rereadings(past.rules, past.turns[index:], sighting)


def _misreads(past: Past) -> Iterator[Hypothesis]:
    others = list(_rereadings(past))
    if seen := past.last_move_seen:  # which must have been misread too
        worse = [seen.misfit(instead.position) - seen.misfit(past.now.position) for _, instead in others]
        others = [(then + max(0.0, more), instead) for (then, instead), more in zip(others, worse, strict=True)]
        others = [(then, instead) for then, instead in others if then < CONFIG.poor_fit]
    for then, instead in others:
        yield Hypothesis(
            Kind.MISREAD, instead.position, CONFIG.misread + CONFIG.hindsight_share * then, instead=instead
        )
    if past.last_move_seen and past.now.move:
        called = past.last_move_seen.misfit(past.now.position)
        for other in past.turns[-2].following(past.rules):
            then = max(0.0, past.last_move_seen.misfit(other.position) - called)
            others += [(then, other)] * (other.position != past.now.position and then < CONFIG.poor_fit)
    for then, instead in others:
        for surprise, moves in _lines_of_play(past.rules, instead, two=False):
            surprise += CONFIG.misread + CONFIG.hindsight_share * then
            yield Hypothesis(Kind.MISREAD, moves[-1].position, surprise, moves, instead=instead)


def _playing_on(past: Past) -> Iterator[Hypothesis]:
    if not past.astray or past.on_mat == past.now.position:
        return
    going_on = slips(past.rules, past.now.position, past.now.movers) if isinstance(past.phase, Prompting) else {}
    for two in (False, True)[: 1 + (past.chances >= 2)]:
        for surprise, moves in _lines_of_play(past.rules, past.astray, two=two):
            # A walker who sets down a tile of the other colour has not given the opponent a move.
            if not any(slip.reason in PATIENT for slip in going_on.get(moves[-1].position, ())):
                yield Hypothesis(Kind.PLAYED_ON, moves[-1].position, CONFIG.slip + surprise, moves)


def _openings(past: Past, reading: Position) -> Iterator[Hypothesis]:
    """The next game may start with no clear look at the empty mat. Tiles left while clearing are no start."""
    ending = past.result or past.astray or past.chances >= CONFIG.many_chances
    emptied = (
        isinstance(past.phase, Clearing) or tile_count(past.now.position) > CONFIG.few_tiles or past.on_mat == EMPTY
    )
    if ending and emptied and (past.chances >= 2 or tile_count(reading) > tile_count(past.on_mat)):
        rebuilding = isinstance(past.phase, Repairing)
        for two in (False, True):
            for surprise, moves in _lines_of_play(past.rules, Turn(), two=two):
                position = moves[-1].position
                if not only_lifted(past.now.position if rebuilding else past.on_mat, position):
                    yield Hypothesis(Kind.CLEARED, position, CONFIG.cleared + surprise, moves)
