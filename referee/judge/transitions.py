"""What may happen between two scenes, and how surprising each thing is. `TRANSITIONS` is the whole table."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from referee.game.calls import ResyncCause
from referee.game.state import GameState
from referee.judge.config import JudgeConfig
from referee.judge.fit import Fit
from referee.judge.history import History, Stage
from referee.judge.interval import Opportunity
from referee.rules.position import EMPTY, UNSEEN, Player, Position, could_be, same_stack, tile_count
from referee.rules.relations import is_possible, only_lifted, reachable
from referee.rules.repair import misplaced
from referee.rules.rules import Rules
from referee.rules.slips import PATIENT, Reason, slips
from referee.rules.turn import Turn

_RARE_SLIPS = (Reason.TWO_TILES, Reason.UNDERNEATH)


@dataclass(frozen=True)
class Circumstances:
    """What bears on a scene, besides the history that it follows."""

    state: GameState
    fit: Fit
    opportunity: Opportunity
    lean: float  # whose every reach was, from A's at 1 to B's at -1
    untidy: bool  # a loose tile lies between the X's
    config: JudgeConfig

    @property
    def rules(self) -> Rules:
        return self.state.setup.rules

    def by(self, *players: Player | None) -> float:
        """The surprise if each of these had a hand in it."""
        against = {Player.A: -self.lean, Player.B: self.lean, None: 0.0}
        return self.config.wrong_hand * max(0.0, *map(against.__getitem__, players))


class Change(NamedTuple):
    """One way in which a history may go on."""

    mat: Position
    surprise: float = 0.0  # more than its transition's
    turns: tuple[Turn, ...] = ()  # that it adds to the game
    undone: int = 0  # turns that it first takes back
    cleared: bool = False  # the game is first put away
    played_on: tuple[Turn, ...] = ()
    cause: ResyncCause | None = None  # the mat is taken as it stands


_Changes = Iterator[Change]


def _nothing(history: History, given: Circumstances) -> _Changes:
    has_reached = given.opportunity.chances and not given.opportunity.was_blind
    yield Change(history.mat, given.config.idle_reach if has_reached else 0.0)


def _repair(history: History, given: Circumstances) -> _Changes:
    """The mat is back at the game's position, or a step that was asked for has been done."""
    state = given.state
    yield Change(history.now.position)
    if len(state.repair) > 1 and could_be(history.mat, state.on_mat):
        undone = max(0, len(history.turns) - len(state.game.turns))
        for mat in (state.repair[0].applied(history.mat), *state.game.undone[:-1]):
            yield Change(mat, given.config.idle_reach, undone=undone)


def _move(history: History, given: Circumstances) -> _Changes:
    for turn in history.now.following(given.rules):
        yield Change(turn.position, given.by(turn.mover), (turn,))


def _two_moves(history: History, given: Circumstances) -> _Changes:
    for line in _pairs(history.now, given):
        yield Change(line[-1].position, given.by(*Player), line)


def _takeback(history: History, given: Circumstances) -> _Changes:
    """Once a game has a result, tiles that leave the mat are being put away; only the winning move can be undone."""
    for undone, turn in enumerate(reversed(history.turns[:-1]), 1):
        is_last_move = history.outcome and undone == 1
        if history.stage is not Stage.DECIDED or is_last_move or not only_lifted(history.mat, turn.position):
            yield Change(turn.position, _undoing(history, given, undone), undone=undone)


def _changed_move(history: History, given: Circumstances) -> _Changes:
    # A winner who shifts the winning tile is gathering up, and not choosing another move.
    if not history.now.move or (history.outcome and history.outcome.winner is history.now.mover):
        return
    for turn in history.turns[-2].following(given.rules):
        # Lifting one tile can look the same as taking back another and walking there, which is two reaches' work.
        lifted = only_lifted(history.now.position, turn.position) and (
            given.opportunity.chances < 2 or history.is_astray
        )
        packing = history.stage is Stage.DECIDED and tile_count(turn.position) < tile_count(history.mat)
        if not lifted and not packing and turn.position != history.now.position:
            yield Change(turn.position, _undoing(history, given, 1), (turn,), undone=1)


def _undoing(history: History, given: Circumstances, undone: int) -> float:
    """The surprise in taking back so many turns. Players undo their own moves, with a reach for each."""
    surprise = given.config.turn_undone * min(undone - 1, given.config.many_reaches)
    if history.is_astray or history.outcome:
        return surprise
    if undone > max(1, given.opportunity.chances):
        return surprise + given.config.missing_reach
    return surprise + given.config.wrong_hand_undoing * given.by(history.now.mover if undone == 1 else None)


def _clearing(history: History, _: Circumstances) -> _Changes:
    yield Change(EMPTY, cleared=True)


def _next_game(history: History, given: Circumstances) -> _Changes:
    """It may start with no clear look at the empty mat. Tiles that are left while clearing are no start."""
    chances = given.opportunity.chances
    is_bare = history.mat == EMPTY
    has_ended = history.stage is not Stage.PLAYING or history.is_astray or chances >= given.config.many_reaches
    is_long = history.stage is Stage.CLEARING or tile_count(history.now.position) > given.config.few_tiles
    if is_bare or (has_ended and is_long and chances >= 2):
        for line in _lines(Turn(), given):
            if not only_lifted(history.now.position if is_bare else history.mat, line[-1].position):
                yield Change(line[-1].position, len(line), line, cleared=True)


def _slip(history: History, given: Circumstances) -> _Changes:
    for mat, found in slips(given.rules, history.now.position, history.now.movers).items():
        yield Change(mat, min(_rarity(slip.reason, history, given.config) + given.by(slip.player) for slip in found))


def _rarity(reason: Reason, history: History, config: JudgeConfig) -> float:
    if reason is Reason.TILE_REMOVED and history.is_astray:
        return config.still_short
    if reason in PATIENT:
        return config.patient_slip
    return config.rare_slip if reason in _RARE_SLIPS else 0.0


def _move_and_slip(history: History, given: Circumstances) -> _Changes:
    misfit = given.fit.misfit(history)
    firsts = sorted(history.now.following(given.rules), key=lambda turn: misfit(turn.position))
    for turn in firsts[: given.config.first_moves]:
        for mat in slips(given.rules, turn.position, turn.movers):
            if not only_lifted(history.now.position, mat):  # tiles being put away need no move to explain them
                yield Change(mat, 0.0, (turn,))


def _playing_on(history: History, given: Circumstances) -> _Changes:
    start = history.played_on[-1] if history.played_on else Turn(history.mat)
    legal = history.now.position
    so_far = misplaced(history.mat, legal)
    for line in _lines(start, given):
        if misplaced(line[-1].position, legal) >= so_far:
            yield Change(line[-1].position, len(line) - 1, played_on=line)


def _anything(history: History, given: Circumstances) -> _Changes:
    for surprise, mat in given.fit.readings(history, given.config.readings):
        if given.opportunity.paused and is_possible(mat):  # which is taken as it stands
            continue
        is_by_handful = not (given.untidy or history.is_packing) and only_lifted(history.mat, mat)
        yield Change(mat, surprise + given.config.only_lifted if is_by_handful else surprise)


def _spill(history: History, given: Circumstances) -> _Changes:
    return _anything(history, given) if given.untidy else iter(())


def _unseen_play(history: History, given: Circumstances) -> _Changes:
    """The mat is taken as it stands: a late join, a pause, or time out of sight."""
    opportunity = given.opportunity
    is_new = history.cause == "joined" and not any(turn.move for turn in history.turns)
    is_looking = history.stage is Stage.LOOKING
    if not (is_looking or is_new or opportunity.is_lost or UNSEEN in history.pictured.stacks):
        return
    cause: ResyncCause = "joined" if is_looking or is_new else "unseen"
    if opportunity.paused and not is_looking:
        cause = "paused"
    for surprise, mat in given.fit.readings(history, given.config.width):
        if is_looking and mat == EMPTY:
            yield Change(mat, surprise)
        elif is_possible(mat) and (is_looking or _has_gone_on(history, mat, paused=opportunity.paused)):
            yield Change(mat, surprise + _unseen_surprise(history, given, mat), cause=cause)


def _has_gone_on(history: History, mat: Position, *, paused: bool) -> bool:
    """Whether play may have led to this mat. After a pause, any new one is taken as it stands."""
    if paused:
        return not (mat == EMPTY or could_be(mat, history.mat) or could_be(mat, history.now.position))
    return _is_further_on(history, mat)


def _unseen_surprise(history: History, given: Circumstances, mat: Position) -> float:
    """A mat that was just joined may have been no game, but tiles tipped out of their tin."""
    if history.stage is Stage.LOOKING or given.opportunity.is_lost or history.untidy:
        return 0.0
    if len(history.turns) == 1:
        return 0.0 if tile_count(mat) >= given.config.tipped_tiles else inf
    return given.config.rare_slip if UNSEEN in history.pictured.stacks else given.config.just_joined


def _long_play(history: History, given: Circumstances) -> _Changes:
    for surprise, mat in given.fit.readings(history, 1):
        if _is_further_on(history, mat) and reachable(given.rules, history.now, mat, given.config.many_reaches):
            yield Change(mat, surprise + given.by(*Player), cause="unseen")


def _is_further_on(history: History, mat: Position) -> bool:
    """Whether this is neither a repair nor tiles being put away."""
    legal = history.now.position
    return not only_lifted(legal, mat) and misplaced(mat, legal) >= max(1, misplaced(history.mat, legal))


def _saved_position(history: History, _: Circumstances) -> _Changes:
    yield Change(history.now.position)


def _not_set_up(history: History, given: Circumstances) -> _Changes:
    """Each reading of a resumed game's mat, with that game's own stacks wherever they could be there."""
    goal = history.now.position
    for _, mat in given.fit.readings(history, given.config.readings):
        pairs = zip(mat.stacks, goal.stacks, strict=True)
        mat = Position(tuple(own[: len(read)] if same_stack(read, own[: len(read)]) else read for read, own in pairs))
        if not could_be(mat, goal):
            yield Change(mat, 0.0 if only_lifted(goal, mat) else given.config.not_a_part)


def _lines(start: Turn, given: Circumstances) -> Iterator[tuple[Turn, ...]]:
    """Each legal move and, if there were reaches enough, each two."""
    yield from ((turn,) for turn in start.following(given.rules))
    if given.opportunity.chances > 1:
        yield from _pairs(start, given)


def _pairs(start: Turn, given: Circumstances) -> Iterator[tuple[Turn, Turn]]:
    for first in start.following(given.rules):
        if not given.state.setup.ending(first):
            yield from ((first, second) for second in first.following(given.rules))


class Transition(NamedTuple):
    """A row of the table: what it costs to happen to a mat that is in each state."""

    changes: Callable[[History, Circumstances], _Changes]
    reaches: int  # that it takes
    in_order: float
    astray: float
    packing: float
    looking: float = inf
    is_wide: bool = False  # it has hundreds of results, or they take long to find

    def surprise(self, history: History, given: Circumstances) -> float:
        return self._column(history) + given.opportunity.surprise(self.reaches, given.config)

    def _column(self, history: History) -> float:
        if history.stage is Stage.LOOKING:
            return self.looking
        if history.is_packing:
            return self.packing
        return self.astray if history.is_astray else self.in_order


# fmt: off
TRANSITIONS = (
    #          what happens    reaches  in order  astray  packing  looking
    Transition(_nothing,       0,       0.0,      0.0,    0.0),
    Transition(_move,          1,       1.0,      3.0,    inf),
    Transition(_repair,        1,       inf,      0.5,    3.0),
    Transition(_clearing,      1,       2.5,      2.0,    1.0),
    Transition(_takeback,      1,       4.0,      4.0,    2.5),
    Transition(_changed_move,  1,       5.0,      5.0,    3.0),
    Transition(_two_moves,     2,       3.0,      5.0,    inf,     is_wide=True),
    Transition(_playing_on,    1,       inf,      5.5,    inf,     is_wide=True),
    Transition(_next_game,     1,       3.0,      3.0,    1.0,     is_wide=True),
    Transition(_slip,          1,       6.0,      4.5,    inf,     is_wide=True),
    Transition(_move_and_slip, 2,       8.0,      inf,    inf,     is_wide=True),
    Transition(_spill,         1,       4.0,      3.0,    inf),
    Transition(_unseen_play,   0,       4.0,      4.0,    6.5,     0.0,      is_wide=True),
    Transition(_long_play,     3,       10.0,     inf,    inf,     is_wide=True),
    Transition(_anything,      1,       11.0,     7.5,    5.0,     5.0,      is_wide=True),
)

# What may be on the mat when a game is resumed. Its moves cost more than in play, as they must outweigh a miscount.
RESUMPTIONS = (
    Transition(_nothing,        0,      0.0,      0.0,    0.0),
    Transition(_saved_position, 1,      inf,      0.0,    inf),
    Transition(_move,           1,      2.5,      2.5,    inf),
    Transition(_two_moves,      2,      4.5,      4.5,    inf,     is_wide=True),
    Transition(_not_set_up,     1,      4.0,      4.0,    4.0),
)
# fmt: on
