"""A game's calls as they now stand. The log keeps a call that was amended; here the amendment takes its place."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

from msgspec import structs

from referee.game import calls
from referee.game.game import Game
from referee.game.phases import FoulStanding
from referee.game.state import GameState
from referee.rules.turn import Turn


@dataclass(frozen=True, eq=False)
class Entry:
    """A call in the log, or one turn of an amendment as it should have been called."""

    call: calls.Call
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
        return self.call.prominence is calls.Prominence.LISTED or (
            isinstance(self.call, calls.Restored) and self.foul is not None
        )


@dataclass(frozen=True)
class Timeline:
    logged: tuple[Entry, ...]  # as they were called
    standing: tuple[Entry, ...]  # with every amendment made
    moves: tuple[Entry, ...]  # those that count


def timeline(game: Game) -> Timeline:
    return _timeline(game.standing_log)


@lru_cache(maxsize=2)  # the page asks on every frame
def _timeline(log: tuple[calls.Call, ...]) -> Timeline:
    builder = _Builder()
    for index, call in enumerate(log):
        builder.add(index, call)
    return builder.finished()


class _Builder:
    def __init__(self) -> None:
        self._state = GameState(game=Game())
        self._logged: list[Entry] = []
        self._standing: list[Entry] = []
        self._turns: list[Entry | None] = [None]  # what led to each of the game's turns, if it is shown
        self._final: list[Entry | None] = []  # likewise for those of the last result
        self._results: dict[Entry, int] = {}  # with the place of each in the turns, until that is taken back
        self._foul: int | None = None

    def add(self, index: int, call: calls.Call) -> None:
        before = self._state
        self._state = before.logged(call)
        if not call.is_pictured:
            return
        entry = Entry(call, self._state, index, place=index, pictured=index)
        match call:
            case calls.MovePlayed() | calls.Resynced():
                self._turns[len(self._state.game.turns) - 1 :] = [entry]
            case calls.TakenBack():
                del self._turns[len(self._state.game.turns) :]
                self._results = {result: turn for result, turn in self._results.items() if turn < len(self._turns)}
            case calls.FoulCalled():
                self._foul = index
                entry = replace(entry, foul=index)
            case calls.RepairChanged() | calls.Restored() if isinstance(before.phase, FoulStanding):
                entry = replace(entry, foul=self._foul)
            case calls.Won() | calls.Drawn():
                self._final = list(self._turns)
                self._results[entry] = len(self._turns) - 1
            case calls.Amended():
                entry = replace(entry, replaced=before.game.turns[call.kept :])
                self._amend(call, entry)
        self._logged.append(entry)
        self._standing.append(entry)

    def finished(self) -> Timeline:
        played = self._final if self._state.game.result else self._turns
        moves = (entry for entry in played if entry and isinstance(entry.call, calls.MovePlayed))
        return Timeline(tuple(self._logged), tuple(sorted(self._standing, key=lambda entry: entry.place)), tuple(moves))

    def _amend(self, call: calls.Amended, amendment: Entry) -> None:
        superseded = [entry for entry in self._turns[call.kept :] if entry]
        withdrawn = [entry for entry in self._standing if entry.foul in call.withdrawn]
        # A move that was taken for a foul has that foul's picture.
        positions = {turn.position for turn in call.turns}
        moves_after_all = [
            entry for entry in withdrawn if entry.foul == entry.index and entry.state.on_mat in positions
        ]
        amended = _amended_turns(call, amendment, sorted(superseded + moves_after_all, key=lambda entry: entry.place))
        self._turns[call.kept :] = amended
        # If the amended game is over, its result is called afresh.
        results = [result for result, turn in self._results.items() if turn >= min(call.kept, len(self._turns) - 1)]
        gone = {*superseded, *withdrawn, *results}
        self._standing = [entry for entry in (*self._standing, *amended) if entry and entry not in gone]


def _amended_turns(call: calls.Amended, amendment: Entry, superseded: list[Entry]) -> list[Entry | None]:
    """An entry for each new turn, in the place of the next superseded call, whose picture it takes."""
    state = amendment.state
    waiting = list(superseded)
    entries: list[Entry | None] = []
    for part, turn in enumerate(call.turns, 1):
        slot = waiting[0] if waiting else amendment
        shows_a_later_turn = any(later.position == slot.state.on_mat for later in call.turns[part:])
        old = waiting.pop(0) if waiting and not shows_a_later_turn else None
        new = _called(turn, old, slot.call.t)
        then = replace(state, game=replace(state.game, turns=state.game.turns[: call.kept + part]))
        pictured = old.pictured if old else None
        entries.append(Entry(new, then, amendment.index, slot.place, pictured, part) if new else None)
    return entries


def _called(turn: Turn, old: Entry | None, t: float) -> calls.Call | None:
    """The call that leads to this turn. A new reading of the mat has none but the amendment itself."""
    if turn.move and turn.mover:
        return calls.MovePlayed(turn.mover, turn.move, turn.position, t=t)
    if old and isinstance(old.call, calls.Resynced):
        player = turn.to_move or old.call.player
        return structs.replace(old.call, position=turn.position, player=player, guessed=turn.to_move is None)
    return None
