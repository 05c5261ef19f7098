"""What happens while the mat is not at the last legal position: prompts, calls, repairs and playing on."""

from __future__ import annotations

from dataclasses import dataclass, replace

from referee.events import Event
from referee.judge.scoresheet import Scoresheet
from referee.rules.game import Turn
from referee.rules.position import Player, Position, Square, differences, tile_count, tiles_in_common
from referee.rules.slips import PATIENT, Reason, Slip
from referee.rules.verdict import why_impossible

UNTIDY = "untidy"
_CLEARING = "clearing"  # after the end of a game, when nothing can be a foul
_PATIENCE_S = 10.0
_DRIFTS = 3  # changes to a foul that take it further from being put right
_PROMPTS = {
    Reason.UNFINISHED_WALK: "That walk isn't finished. Carry on, leaving one tile at each step, or put the stack back.",
    Reason.TILE_REMOVED: "A tile is off the mat. Finish your move or put it back, or clear the mat for a new game.",
}


@dataclass(frozen=True)
class Trouble:
    seen: Turn  # what is on the mat
    reason: str
    squares: tuple[Square, ...] = ()
    fault: str = ""  # in words
    prompt: str = ""
    called: bool = False  # as a foul, rather than prompted
    waited_s: float = 0.0
    shrugs: int = 0
    drifts: int = 0


class Steward:
    def __init__(self, sheet: Scoresheet) -> None:
        self._sheet = sheet
        self.trouble: Trouble | None = None

    @property
    def on_mat(self) -> Position:
        return (self.trouble.seen if self.trouble else self._sheet.now).position

    def foul_message(self) -> str:
        """What went wrong, and the steps that put the mat right from how it stands now."""
        assert self.trouble
        return f"{self.trouble.fault} {self._sheet.words.repair(self.on_mat, self._sheet.now.position)}"

    def slipped(self, t: float, slip: Slip, seen: Position) -> list[Event]:
        """A foul is called once, however its repair goes."""
        earlier = self.trouble
        if earlier and (earlier.called or earlier.reason == _CLEARING):
            return self._drifted(t, earlier, seen)
        squares = tuple(dict.fromkeys((*slip.where, *differences(self._sheet.now.position, seen))))
        prompt = _PROMPTS.get(slip.reason, "")
        self.trouble = Trouble(Turn(seen), slip.reason.value, squares, self._sheet.words.slip(slip), prompt)
        if slip.reason not in PATIENT:
            return self._call(t)
        return [] if earlier and earlier.reason == slip.reason else self._prompt(t)

    def untidy(self, t: float, seen: Position, near: tuple[Square, ...]) -> list[Event]:
        prompt = f"A tile near {self._sheet.words.place(near[0])} is off its X. Please tidy it."
        self.trouble = Trouble(Turn(seen), UNTIDY, near, prompt=prompt)
        return self._prompt(t)

    def await_clearing(self, seen: Position) -> None:
        self.trouble = Trouble(Turn(seen), _CLEARING, prompt="Clear the mat to start.")

    def restored(self, t: float) -> list[Event]:
        trouble, self.trouble = self.trouble, None
        if not trouble or trouble.reason == _CLEARING:
            return []
        return [
            Event(
                event="restored", t=t, message=f"That's right again. {self._sheet.whose_turn()}", position=self.on_mat
            )
        ]

    def waited(self, t: float, seconds: float) -> list[Event]:
        """Nothing has changed. In time a prompt becomes a call, unless the players seem to be packing up."""
        assert self.trouble
        self.trouble = trouble = replace(self.trouble, waited_s=self.trouble.waited_s + seconds)
        due = trouble.waited_s >= _PATIENCE_S and trouble.reason in PATIENT and not trouble.called
        return self._call(t) if due and not self.looks_like_clearing(self.on_mat) else []

    def played_on(self, t: float, moves: tuple[Turn, ...]) -> list[Event]:
        """Legal moves have been made from the position that is on the mat."""
        assert self.trouble
        trouble, last = self.trouble, moves[-1]
        thinking = moves[0].mover is self._sheet.now.to_move and trouble.reason == Reason.UNFINISHED_WALK
        if not trouble.called and (trouble.reason not in PATIENT or thinking or self.looks_like_clearing(self.on_mat)):
            return self._drifted(t, trouble, last.position)
        self.trouble = replace(trouble, seen=replace(last, move=None), shrugs=trouble.shrugs + len(moves))
        events = [] if trouble.called else self._call(t)
        if self.trouble.shrugs >= 2 and last.to_move:
            self.trouble = None
            events += self._sheet.resync(
                t, last.position, last.to_move, "You've played on, so I'll take the mat as it stands."
            )
        return events

    def catch_up(self, t: float, position: Position) -> list[Event]:
        why = (
            "I'll take the mat as it stands."
            if self._sheet.turns[1:]
            else "The game is under way; I'll start from here."
        )
        self.trouble = None
        return self._sheet.resync(t, position, self.next_after(position), why, guessed=True)

    def next_after(self, position: Position) -> Player:
        """Whose turn it probably is: not the player who has added more tiles, and otherwise the next in order."""
        now = self._sheet.now
        added = {player: position.on_mat(player) - now.position.on_mat(player) for player in Player}
        if added[Player.A] != added[Player.B]:
            return min(Player, key=added.__getitem__)
        return (now.to_move or Player.A) if added[Player.A] else (now.to_move or Player.B).opponent

    def looks_like_clearing(self, seen: Position) -> bool:
        legal = self._sheet.now.position
        changed = differences(seen, legal)
        return len(changed) > 1 and all(len(seen[square]) < len(legal[square]) for square in changed)

    def turn_round(self, quarters: int) -> None:
        if self.trouble:
            squares = tuple(square.turned(quarters) for square in self.trouble.squares)
            self.trouble = replace(self.trouble, seen=self.trouble.seen.turned(quarters), squares=squares)

    def _drifted(self, t: float, trouble: Trouble, seen: Position) -> list[Event]:
        """The mat has changed again, and still isn't legal: a repair under way, or play that can't be followed."""
        legal, was = self._sheet.now.position, trouble.seen.position
        further = tile_count(seen) >= tile_count(was) and _tiles_to_move(seen, legal) > _tiles_to_move(was, legal)
        self.trouble = replace(trouble, seen=Turn(seen), waited_s=0, shrugs=0, drifts=trouble.drifts + further)
        return self.catch_up(t, seen) if self.trouble.drifts >= _DRIFTS and not why_impossible(seen) else []

    def _prompt(self, t: float) -> list[Event]:
        assert self.trouble
        return [
            Event(
                event="pending",
                t=t,
                message=self.trouble.prompt,
                reason=self.trouble.reason,
                squares=self.trouble.squares,
            )
        ]

    def _call(self, t: float) -> list[Event]:
        assert self.trouble
        self.trouble = trouble = replace(self.trouble, called=True)
        return [
            Event(
                event="illegal",
                t=t,
                message=self.foul_message(),
                reason=trouble.reason,
                squares=trouble.squares,
                position=self.on_mat,
            )
        ]


def _tiles_to_move(one: Position, other: Position) -> int:
    return sum(len(a) + len(b) - 2 * tiles_in_common(a, b) for a, b in zip(one.stacks, other.stacks, strict=True))
