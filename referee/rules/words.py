"""The game in the players' words: colours for players, and places that they can find on a bare mat."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from referee.rules.position import (
    TALLEST,
    Move,
    Player,
    Position,
    Square,
    differences,
    tiles_in_common,
)
from referee.rules.rules import Outcome
from referee.rules.slips import Reason, Slip


def listed(items: Sequence[str]) -> str:
    return " and ".join([", ".join(items[:-1]), items[-1]] if len(items) > 1 else items)


@dataclass(frozen=True)
class Words:
    """Sentences about a game between two named colours."""

    a: str = "A"
    b: str = "B"

    def name(self, player: str) -> str:
        return {"A": self.a, "B": self.b}.get(player, "unseen")

    def place(self, square: Square) -> str:
        """Each square as seen by the player nearer to it; the middle rank as seen by A."""
        if square is Square.b2:
            return "the centre"
        sitter = self.b if square.rank == 2 else self.a
        if square.file == 1:
            return f"the middle of {sitter}'s row"
        hand = "left" if (square.file == 0) != (square.rank == 2) else "right"
        return f"the {'side square' if square.rank == 1 else 'corner'} on {sitter}'s {hand}"

    def places(self, squares: Sequence[Square]) -> str:
        return listed([self.place(square) for square in dict.fromkeys(squares)])

    def move(self, player: Player, move: Move) -> str:
        if not move.is_walk:
            return f"{self.name(player)} placed a tile on {self.place(move.path[0])}."
        steps = f" in {len(move.path) - 1} steps" if len(move.path) > 2 else ""
        end = "and back" if move.path[0] is move.path[-1] else f"to {self.place(move.path[-1])}"
        return f"{self.name(player)} walked from {self.place(move.path[0])} {end}{steps}."

    def outcome(self, outcome: Outcome) -> str:
        if outcome.winner is None:
            return "Both players have a line: it's a draw."
        if outcome.reason == "no-move":
            return f"{self.name(outcome.winner)} wins: {self.name(outcome.winner.opponent)} has no move left."
        return f"{self.name(outcome.winner)} wins with a line from side to side!"

    def slip(self, slip: Slip) -> str:
        who, other = self.name(slip.player), self.name(slip.player.opponent)
        first, last = self.place(slip.where[0]), self.place(slip.where[-1])
        return {
            Reason.OUT_OF_TURN: f"{who} moved again, but it is {other}'s turn.",
            Reason.NOT_YOUR_STACK: f"It is {who}'s turn, but the stack that walked from {first} had {other} on top.",
            Reason.DIAGONAL: f"{who} walked diagonally into {last}.",
            Reason.JUMP: f"{who} jumped over a square to reach {last}.",
            Reason.PARTIAL_WALK: f"{who} walked only part of the stack on {first}; the whole stack must go.",
            Reason.UNFINISHED_WALK: f"{who}'s walk stopped on {last} with tiles still together; each step leaves one.",
            Reason.WRONG_ORDER: f"{who} left tiles from the top of the stack; each step leaves the bottom one.",
            Reason.TOO_TALL: f"That makes more than {TALLEST} tiles on {first}.",
            Reason.NO_TILES_LEFT: f"{who} has already played all five tiles.",
            Reason.TILE_REMOVED: f"A tile is missing from {first}.",
            Reason.BACKTRACK: f"{who}'s walk went back on itself, which your house rules forbid.",
            Reason.OTHER: f"No legal move explains the change on {self.places(slip.where)}.",
        }[slip.reason]

    def repair(self, seen: Position, legal: Position) -> str:
        """The steps that turn what is on the mat back into the legal position."""
        take: dict[Square, str] = {}
        put: dict[Square, str] = {}
        for square in differences(seen, legal):
            there, wanted = seen[square], legal[square]
            kept = tiles_in_common(there, wanted)
            take[square], put[square] = there[kept:], wanted[kept:]
        take, put = ({square: tiles for square, tiles in pile.items() if tiles} for pile in (take, put))
        if len(take) == len(put) == 1 and [*take.values()] == [*put.values()]:
            ((source, tiles),), (target,) = take.items(), put
            return f"Move {_top(tiles)} from {self.place(source)} back to {self.place(target)}."
        steps = (
            [f"Take {listed([f'{_top(tiles)} off {self.place(square)}' for square, tiles in take.items()])}."]
            if take
            else []
        )
        for square, tiles in put.items():
            order = ", from the bottom up" if len(set(tiles)) > 1 else ""
            steps.append(f"Put {', '.join(map(self.name, tiles))} back on {self.place(square)}{order}.")
        return " ".join(steps)


def _top(tiles: str) -> str:
    return "the top tile" if len(tiles) == 1 else f"the top {len(tiles)} tiles"
