"""A game's review, and its turning point once it is over."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

from referee.errors import RefereeError
from referee.events import Event, RepairStep
from referee.judge.game import Game
from referee.judge.state import GameState
from referee.match.job import Job
from referee.messages import advice
from referee.messages.words import Words
from referee.rules.position import Move, Player, Position
from referee.rules.steps import steps_of
from referee.search import review


@dataclass(frozen=True)
class Finding:
    """A review's judgement of one move, in the players' notation."""

    ply: int  # from 1
    player: Player
    move: Move
    before: Position
    position: Position
    mistake: str | None
    better: Move | None
    message: str  # empty for a move with nothing wrong
    steps: list[RepairStep] = field(hash=False)  # of the better move, from `before`


@dataclass(frozen=True)
class GameReview:
    moves: tuple[Finding, ...]
    turning_point: Finding | None
    message: str  # the turning point's, or that there was none


def review_game(game: Game) -> GameReview:
    """It can take a few seconds. `in_background(review_game, game)` works."""
    words, played = Words.under(game.setup), game.moves
    found = review([(before, player, move) for before, player, move, _ in played], game.setup.rules)

    def finding(ply: int, kind: str | None, better: Move | None, plies: int | None) -> Finding:
        before, player, move, after = played[ply - 1]
        if not (kind and better):
            return Finding(ply, player, move, before, after, None, None, "", [])
        message = advice.mistake(ply, player, kind, better, plies or 0, words)
        steps = words.repair(steps_of(before, player, better), player)
        return Finding(ply, player, move, before, after, kind, better, message, steps)

    moves = tuple(finding(each.ply, each.mistake, each.better, each.plies) for each in found.moves)
    point = finding(at.ply, at.kind, at.better, at.plies) if (at := found.turning_point) else None
    return GameReview(moves, point, point.message if point else advice.NO_TURNING_POINT)


class Reviewer:
    """Says nothing while a game may go on, so that it gives nothing away."""

    def __init__(self) -> None:
        self._job: Job[GameReview] = Job()
        self._found: GameReview | None = None

    def follow(self, state: GameState, t: float, *, live: bool) -> list[Event]:
        """The turning point, once for each ending."""
        if not (game := _ended(state)):
            return []
        if self._job.question != (question := (state.game_number - game.closed, game.played)):
            self._found = None
            self._job.start(question, partial(review_game, game), live=live)
        try:
            found = self._job.take()
        except RefereeError as error:
            return [Event(event="warning", t=t, message=f"I couldn't review the game. {error}")]
        if not found:
            return []
        self._found, point = found, found.turning_point
        if not point:
            return [Event(event="review", t=t, message=found.message)]
        return [
            Event(
                event="review",
                t=t,
                message=found.message,
                player=point.player,
                move=point.better,
                position=point.before,
                repair=point.steps,
                ply=point.ply,
            )
        ]

    def found(self, state: GameState) -> GameReview | None:
        """Of the game that has just ended, until the next one's first move."""
        return self._found if _ended(state) else None

    def close(self) -> None:
        self._job.cancel()


def _ended(state: GameState) -> Game | None:
    game = state.game if state.can_undo or not state.previous else state.previous
    return game if game.has_moves and (game.outcome or (game.closed and game.result)) else None
