"""Everything that might have happened since the mat was last understood, and how well each fits a sighting."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from referee.rules.game import Turn
from referee.rules.position import EMPTY, Position, could_be, tile_count
from referee.rules.rules import Rules, results
from referee.rules.slips import PATIENT, slips
from referee.sighting import Sighting


class Kind(Enum):
    """Words in backticks are fields of the story."""

    SAME = auto()  # the mat is at the last legal position
    PLAY = auto()  # legal `moves`
    TAKEBACK = auto()  # back `undo` turns, then any `moves`
    MISREAD = auto()  # the last move was called wrongly; `moves` are the true one and those since
    CLEARED = auto()  # a new game, and any `moves` in it
    STANDS = auto()  # a foul is still on the mat
    SHRUG = auto()  # legal `moves` from the foul's position
    FOUL = auto()  # after any legal `moves`


# How surprising each story is before looking, in nats.
_MOVE, _SECOND_MOVE, _CLEARED, _TAKEBACK, _MISREAD, _SLIP, _ANYTHING = 1.0, 2.0, 2.0, 3.5, 4.0, 5.0, 8.0
_STRAIGHTENED = 2.5
_GOOD_FIT = 1.5
_PLAUSIBLE_THEN = 7.0  # the worst misfit at which another reading of the last move is worth a second thought


@dataclass(frozen=True, slots=True)
class Story:
    kind: Kind
    position: Position  # what is on the mat, if this is what happened
    surprise: float
    moves: tuple[Turn, ...] = ()
    undo: int = 0


@dataclass(frozen=True)
class Past:
    """What the judge knows that bears on the next sighting."""

    rules: Rules
    turns: Sequence[Turn]
    over: bool = False
    reaches: int = 1  # two or more also stands for "couldn't see"
    astray: Turn | None = None  # what was last on the mat, if not the legal position
    prompted: bool = False  # that was no foul as yet, so it may be a move that is still going on
    last_move_seen: Sighting | None = None
    between: Sighting | None = None  # the last one before the latest reach, if it was not understood


@dataclass(frozen=True)
class Weighing:
    best: Story
    misfit: float
    margin: float  # over the best story that ends in another position
    guilt: float  # how much better it fits than any story without a foul
    as_seen: Position  # the best reading, whatever the rules say


def weigh(past: Past, sighting: Sighting) -> Weighing:
    reading = sighting.reading()[0]
    scored: dict[Position, tuple[float, Story]] = {}

    # A stack that has been disturbed has more often been played on than straightened.
    disturbed = (
        [] if past.astray else [(n, seen.disturbed) for n, seen in enumerate(sighting.squares) if seen.disturbed]
    )

    def misfit(position: Position) -> float:
        return sighting.misfit(position) + _STRAIGHTENED * sum(position.stacks[n] == stack for n, stack in disturbed)

    def consider(stories: Iterator[Story]) -> float:
        for story in stories:
            total = story.surprise + misfit(story.position)
            if story.position not in scored or total < scored[story.position][0]:
                scored[story.position] = (total, story)
        return min(total - story.surprise for total, story in scored.values())

    floor = sum(square.options(guess=True)[0][0] for square in sighting.squares)
    # Rarer stories are many, and can only matter when the common ones fit badly.
    if consider(_common(past)) - floor > _GOOD_FIT:
        consider(_rare(past, sighting, tile_count(reading)))
    innocent = min(total for total, story in scored.values() if story.kind is not Kind.STANDS)
    fit = consider(iter(())) - floor
    if fit > _GOOD_FIT:
        consider(story for story in _fouls(past, sighting) if story.position not in scored)
    if not any(could_be(reading, position) and sighting.misfit(position) - floor <= _GOOD_FIT for position in scored):
        consider(iter([Story(Kind.FOUL, reading, _ANYTHING)]))
    ranked = sorted(scored.values(), key=lambda entry: entry[0])
    total, best = ranked[0]
    runner_up = next(
        (other for other, story in ranked if not could_be(story.position, best.position)), total + _ANYTHING
    )
    return Weighing(best, sighting.misfit(best.position) - floor, runner_up - total, innocent - total, reading)


def _next_turns(rules: Rules, turn: Turn) -> Iterator[Turn]:
    for mover in turn.movers:
        for after, move in results(rules, turn.position, mover).items():
            yield Turn(after, mover.opponent, move)


def _lines_of_play(rules: Rules, turn: Turn, two: bool) -> Iterator[tuple[float, tuple[Turn, ...]]]:
    """One legal move or, if `two`, a pair of them, with the surprise at each."""
    for first in _next_turns(rules, turn):
        if not two:
            yield _MOVE, (first,)
        elif first.mover and not rules.outcome(first.position, first.mover):
            for second in _next_turns(rules, first):
                yield _MOVE + _SECOND_MOVE, (first, second)


def _hindsight(past: Past, first: Turn) -> float:
    """The first of two moves should have shown between the reaches. Misreads repeat, so that counts for half."""
    if past.between is None:
        return 0.0
    return max(-1.0, (past.between.misfit(first.position) - past.between.misfit(past.turns[-1].position)) / 2)


def _common(past: Past) -> Iterator[Story]:
    now = past.turns[-1]
    yield Story(Kind.SAME, now.position, 0.0)
    yield Story(Kind.CLEARED, EMPTY, _CLEARED)
    for surprise, moves in () if past.over else _lines_of_play(past.rules, now, two=False):
        yield Story(Kind.PLAY, moves[-1].position, surprise, moves)
    for undo, turn in enumerate(reversed(past.turns[:-1]), 1):
        yield Story(Kind.TAKEBACK, turn.position, _TAKEBACK + min(0.5 * undo, 3), undo=undo)
    for surprise, moves in _lines_of_play(past.rules, past.turns[-2], two=False) if now.move else ():
        yield Story(Kind.TAKEBACK, moves[-1].position, _TAKEBACK + surprise, moves, undo=1)
    if past.astray:
        yield Story(Kind.STANDS, past.astray.position, _MOVE + 0.5)


def _rare(past: Past, sighting: Sighting, tiles_seen: int) -> Iterator[Story]:
    rules, now = past.rules, past.turns[-1]
    counts = (False, True) if past.reaches >= 2 else (False,)
    for surprise, moves in _lines_of_play(rules, now, two=True) if past.reaches >= 2 and not past.over else ():
        yield Story(Kind.PLAY, moves[-1].position, surprise + _hindsight(past, moves[0]), moves)
    if past.last_move_seen and now.move:
        for other in _next_turns(rules, past.turns[-2]):
            then = past.last_move_seen.misfit(other.position) - past.last_move_seen.misfit(now.position)
            if other.position != now.position and then < _PLAUSIBLE_THEN:
                for surprise, moves in _lines_of_play(rules, other, two=False):
                    yield Story(
                        Kind.MISREAD,
                        moves[-1].position,
                        _MISREAD + max(then, 0) / 2 + surprise,
                        (other, *moves),
                        undo=1,
                    )
    if past.astray and not past.over:
        for two in counts:
            for surprise, moves in _lines_of_play(rules, past.astray, two):
                slip = slips(rules, now.position, now.movers).get(moves[-1].position)
                if not (past.prompted and slip and slip.reason in PATIENT):
                    yield Story(Kind.SHRUG, moves[-1].position, _SLIP + surprise, moves)
    # The next game may start with no clear look at the empty mat. Tiles left while clearing are no start.
    before = tile_count((past.astray or now).position)
    if (
        (past.over or past.astray or past.reaches >= 3)
        and (past.reaches >= 2 or tiles_seen > before)
        and tile_count(now.position) > 3
    ):
        for two in (False, True):
            for surprise, moves in _lines_of_play(rules, Turn(), two):
                yield Story(Kind.CLEARED, moves[-1].position, _CLEARED + surprise, moves)


def _fouls(past: Past, sighting: Sighting) -> Iterator[Story]:
    if past.over:
        return
    now = past.turns[-1]
    for position in slips(past.rules, now.position, now.movers):
        yield Story(Kind.FOUL, position, _SLIP)
    if past.reaches >= 2 and not past.astray:
        likeliest = sorted(_next_turns(past.rules, now), key=lambda turn: sighting.misfit(turn.position))[:3]
        for turn in likeliest:
            for position in slips(past.rules, turn.position, turn.movers):
                yield Story(Kind.FOUL, position, _SLIP + _SECOND_MOVE + _hindsight(past, turn), (turn,))
