"""The moves open to a player, ready for the prover. Positions from outside are checked here."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

from referee.common.errors import InputError
from referee.engine.evaluation import promise
from referee.engine.generator import GOES_ON, LOST, WON
from referee.engine.packed_position import SIDES, TOPS, PackedPosition, pack
from referee.engine.prover import Prover
from referee.rules.position import SQUARES, UNKNOWN, UNSEEN, Move, Player, Position
from referee.rules.relations import why_impossible
from referee.rules.rules import Rules


@dataclass(frozen=True)
class Candidate:
    """A move and where it leads, with every path that does the same. Plies are counted from before it."""

    paths: tuple[Move, ...]
    position: Position
    side: int
    children: tuple[PackedPosition, ...]  # one for each way that the buried `?` tiles could be coloured

    @property
    def move(self) -> Move:
        return self.paths[0]

    @property
    def has_unseen_tiles(self) -> bool:
        return len(self.children) > 1

    @property
    def promise(self) -> int:
        return sum(promise(summary, self.side) for _, summary in self.children)

    def wins(self, prover: Prover, plies: int) -> bool:
        """Whether it forces a win within that many plies, whatever the buried tiles are."""
        return all(
            ending == WON or (ending == GOES_ON and prover.loses(*child, 1 - self.side, plies - 1))
            for child, ending in self._endings(prover)
        )

    def loses(self, prover: Prover, plies: int) -> bool:
        """Whether the opponent can force a win within that many plies, for any colouring of the buried tiles."""
        return any(
            ending == LOST or (ending == GOES_ON and prover.wins(*child, 1 - self.side, plies - 1))
            for child, ending in self._endings(prover)
        )

    def _endings(self, prover: Prover) -> list[tuple[PackedPosition, int]]:
        """Each child, with what the lines in it mean for the mover."""
        endings = prover.generator.endings[self.side]
        return [((stacks, summary), endings[summary & TOPS]) for stacks, summary in self.children]


def candidates(rules: Rules, position: Position, player: Player) -> list[Candidate]:
    """Each move that is legal whatever the buried tiles are, likeliest first. There is always at least one."""
    _check(position)
    moves_by_colouring = [dict(rules.moves(each, player)) for each in _colourings_in_play(rules, position, player)]
    shown = dict(rules.moves(position, player))
    paths_by_results: dict[tuple[Position, ...], list[Move]] = {}
    for move in shown:
        if all(move in moves for moves in moves_by_colouring):
            results = tuple(moves[move] for moves in moves_by_colouring)
            paths_by_results.setdefault(results, []).append(move)
    return likeliest_first(
        Candidate(tuple(paths), shown[paths[0]], SIDES.index(player), tuple(map(pack, results)))
        for results, paths in paths_by_results.items()
    )


def likeliest_first(options: Iterable[Candidate]) -> list[Candidate]:
    return sorted(options, key=lambda option: -option.promise)


def _check(position: Position) -> None:
    for square in SQUARES:
        if position[square].endswith((UNKNOWN, UNSEEN)):
            raise InputError(f"A search needs the top of every stack, but {square.name} of {position} is unseen.")
    if why := why_impossible(position):
        raise InputError(f"The position {position} can't arise in a game: {why}.")


def _colourings_in_play(rules: Rules, position: Position, player: Player) -> list[Position]:
    """The colourings in which the game goes on. Raises InputError if there are none."""
    colourings = _colourings(position)
    in_play = [each for each in colourings if not rules.outcome(each, player.opponent)]
    if not in_play:
        outcome = rules.outcome(colourings[0], player.opponent)
        why = f"{player} has no move" if outcome and outcome.reason == "no-move" else "there is a line on the mat"
        raise InputError(f"The game is already over in {position}: {why}.")
    return in_play


def _colourings(position: Position) -> list[Position]:
    """The position with its buried `?` tiles coloured, in each way that could arise in a game."""
    template = str(position).replace(UNKNOWN, "{}")
    every = (Position.parse(template.format(*tiles)) for tiles in product("AB", repeat=template.count("{}")))
    return [each for each in every if not why_impossible(each)]
