"""Playing moves that were written down and not seen, and saying which rule one breaks."""

from __future__ import annotations

from collections import Counter

from referee.common.errors import InputError
from referee.game import calls
from referee.game.game import Game, settings_calls
from referee.game.setup import Setup
from referee.game.state import GameState
from referee.rules.legality import broken_rule
from referee.rules.move_list import parse_moves
from referee.rules.position import EMPTY, Move, Player, Position, Squares
from referee.rules.rules import Outcome, Rules
from referee.rules.slips import Reason, Slip
from referee.views import fouls
from referee.views.words import Words, number, plural

GAME_OVER = "game-over"
_REPETITIONS_MENTIONED = 3


class IllegalMoveError(InputError):
    """A move can be read, but the rules forbid it. `reason` is a foul's, or `game-over`; `ply` counts in a list."""

    def __init__(self, message: str, reason: str = Reason.OTHER.value, ply: int | None = None) -> None:
        super().__init__(message)
        self.reason = reason
        self.ply = ply


def after_move(rules: Rules, position: Position, player: Player, move: Move) -> Position:
    """The position that a move leads to. Raises IllegalMoveError if it leads to none."""
    return _after(rules, position, player, move, f"{player} can't play {move}")


def written_game(text: str, rules: Rules) -> Game:
    """The game in a list of moves, with A moving first. Raises InputError, naming the move, if there is none."""
    log = [*settings_calls(Setup(rules=rules, seat="near", certainty="told", first_rank=Player.A)), calls.Begun()]
    position = EMPTY
    player = Player.A
    times_seen: Counter[tuple[Position, Player]] = Counter()
    for ply, (move, place) in enumerate(parse_moves(text), 1):
        position = _after(rules, position, player, move, f"Move {ply}{place}, {move} by {player}, is illegal", ply)
        times_seen[position, player] += 1
        log.append(calls.MovePlayed(player, move, position, times_seen[position, player] == _REPETITIONS_MENTIONED))
        if outcome := rules.outcome(position, player):
            log.append(_ending(outcome))
        player = player.opponent
    return GameState.replayed(log).game


def _after(rules: Rules, position: Position, player: Player, move: Move, lead: str, ply: int | None = None) -> Position:
    if outcome := rules.outcome(position, player.opponent):
        raise IllegalMoveError(f"{lead}: the game is already over. {Words().outcome(outcome)}", GAME_OVER, ply)
    if slip := broken_rule(rules, position, player, move):
        message = f"{lead}: {_fault(slip, position)}. {fouls.rule(slip.reason, rules)}"
        raise IllegalMoveError(message, slip.reason.value, ply)
    return dict(rules.moves(position, player))[move]


def _fault(slip: Slip, position: Position) -> str:
    """What is wrong, in the notation that the move was written in."""
    here, there = slip.where[0], slip.where[-1]
    stack = position[here]
    match slip.reason:
        case Reason.NO_TILES_LEFT:
            return f"{slip.player} has no tile in hand"
        case Reason.TOO_TALL:
            return f"the stack on {here} would be too tall"
        case Reason.NOT_YOUR_STACK:
            return f"{stack[-1]} is on top of {here}" if stack else f"{here} is empty"
        case Reason.UNFINISHED_WALK | Reason.NOTHING_LEFT:
            count = len(stack)
            tiles, steps = (f"{number(count)} {plural(noun, count)}" for noun in ("tile", "step"))
            return f"{here} has {tiles}, so its walk takes {steps}, not {number(slip.steps)}"
        case Reason.DIAGONAL:
            return f"{here} to {there} is diagonal"
        case Reason.BACKTRACK:
            return f"the walk goes back to {there}"
    return f"{there} is not next to {here}"


def _ending(outcome: Outcome) -> calls.Call:
    squares = Squares(outcome.squares)
    return calls.Won(outcome.winner, outcome.reason, squares) if outcome.winner else calls.Drawn(squares)
