"""A game's calls as they now stand. The log keeps a call that was amended; here the amendment takes its place."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

from referee.game import calls as ev
from referee.game.game import Game
from referee.game.phases import FoulStanding
from referee.game.state import GameState
from referee.rules.turn import Turn

_LISTED = (ev.MovePlayed, ev.FoulCalled, ev.TakenBack, ev.Resynced, ev.Amended, ev.Won, ev.Drawn)
_SHOWN = (*_LISTED, ev.Prompted, ev.RepairChanged, ev.Restored)


@dataclass(frozen=True, eq=False)
class Item:
    """A call in the log, or one turn of an amendment as it should have been called. It is in the judge's frame."""

    call: ev.Call
    state: GameState  # that it led to
    index: int  # in the log
    place: int  # the index at which it is shown
    pictured: int | None  # the index of the call whose picture shows it
    part: int = 0  # which of an amendment's turns it is, from 1
    foul: int | None = None  # the index of the foul that it is, or helps to put right
    replaced: tuple[Turn, ...] = ()  # the turns that an amendment did away with

    @property
    def listed(self) -> bool:
        """Whether it is a move, a foul, its putting right, a take-back, a correction or a result."""
        return isinstance(self.call, _LISTED) or (isinstance(self.call, ev.Restored) and self.foul is not None)


@dataclass(frozen=True)
class Timeline:
    logged: tuple[Item, ...]  # as they were called
    standing: tuple[Item, ...]  # with every amendment made
    moves: tuple[Item, ...]  # those that count


def timeline(game: Game) -> Timeline:
    return _timeline(game.log[:-1] if game.closed else game.log)


@lru_cache(maxsize=2)  # the page asks on every frame
def _timeline(log: tuple[ev.Call, ...]) -> Timeline:
    builder = _Builder()
    for index, call in enumerate(log):
        builder.add(index, call)
    return builder.finished()


class _Builder:
    def __init__(self) -> None:
        self._state = GameState(game=Game())
        self._logged: list[Item] = []
        self._standing: list[Item] = []
        self._turns: list[Item | None] = [None]  # what led to each of the game's turns, if it is shown
        self._final: list[Item | None] = []  # likewise for those of the last result
        self._results: dict[Item, int] = {}  # with the place of each in the turns, until that is taken back
        self._foul: int | None = None

    def add(self, index: int, call: ev.Call) -> None:
        before = self._state
        self._state = before.logged(call)
        if not isinstance(call, _SHOWN):
            return
        item = Item(call, self._state, index, place=index, pictured=index)
        match call:
            case ev.MovePlayed() | ev.Resynced():
                self._turns[len(self._state.game.turns) - 1 :] = [item]
            case ev.TakenBack():
                del self._turns[len(self._state.game.turns) :]
                self._results = {result: turn for result, turn in self._results.items() if turn < len(self._turns)}
            case ev.FoulCalled():
                self._foul = index
                item = replace(item, foul=index)
            case ev.RepairChanged() | ev.Restored() if isinstance(before.phase, FoulStanding):
                item = replace(item, foul=self._foul)
            case ev.Won() | ev.Drawn():
                self._final = list(self._turns)
                self._results[item] = len(self._turns) - 1
            case ev.Amended():
                item = replace(item, replaced=before.game.turns[call.kept :])
                self._amend(call, item)
        self._logged.append(item)
        self._standing.append(item)

    def finished(self) -> Timeline:
        played = self._final if self._state.game.result else self._turns
        moves = (item for item in played if item and isinstance(item.call, ev.MovePlayed))
        return Timeline(tuple(self._logged), tuple(sorted(self._standing, key=lambda item: item.place)), tuple(moves))

    def _amend(self, call: ev.Amended, amendment: Item) -> None:
        superseded = [item for item in self._turns[call.kept :] if item]
        withdrawn = [item for item in self._standing if item.foul in call.withdrawn]
        # A move that was taken for a foul has that foul's picture.
        positions = {turn.position for turn in call.turns}
        moves_after_all = [item for item in withdrawn if item.foul == item.index and item.state.on_mat in positions]
        amended = _amended_turns(call, amendment, sorted(superseded + moves_after_all, key=lambda item: item.place))
        self._turns[call.kept :] = amended
        # If the amended game is over, its result is called afresh.
        results = [result for result, turn in self._results.items() if turn >= min(call.kept, len(self._turns) - 1)]
        gone = {*superseded, *withdrawn, *results}
        self._standing = [item for item in (*self._standing, *amended) if item and item not in gone]


def _amended_turns(call: ev.Amended, amendment: Item, superseded: list[Item]) -> list[Item | None]:
    """An item for each new turn, in the place of the next superseded call, whose picture it takes."""
    state, waiting = amendment.state, list(superseded)
    items: list[Item | None] = []
    for part, turn in enumerate(call.turns, 1):
        slot = waiting[0] if waiting else amendment
        shows_a_later_turn = any(later.position == slot.state.on_mat for later in call.turns[part:])
        old = waiting.pop(0) if waiting and not shows_a_later_turn else None
        new = _called(turn, old, slot.call.t)
        then = replace(state, game=replace(state.game, turns=state.game.turns[: call.kept + part]))
        pictured = old.pictured if old else None
        items.append(Item(new, then, amendment.index, slot.place, pictured, part) if new else None)
    return items


def _called(turn: Turn, old: Item | None, t: float) -> ev.Call | None:
    """The call that leads to this turn. A new reading of the mat has none but the amendment itself."""
    if turn.move and turn.mover:
        return ev.MovePlayed(turn.mover, turn.move, turn.position, t=t)
    if old and isinstance(old.call, ev.Resynced):
        player = turn.to_move or old.call.player
        return replace(old.call, position=turn.position, player=player, guessed=turn.to_move is None)
    return None
