"""A game's review, and its turning point once it is over."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

from referee import engine
from referee.common.errors import RefereeError
from referee.game.game import Game
from referee.game.state import GameState
from referee.rules.position import Move, Player, Position
from referee.rules.steps import steps_of
from referee.table.job import Job
from referee.views import advice
from referee.views.event import Event, RepairStep
from referee.views.words import Words


@dataclass(frozen=True)
class ReviewedMove:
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
class ShortReview:
    turning_point: ReviewedMove | None

    @property
    def message(self) -> str:
        return self.turning_point.message if self.turning_point else advice.NO_TURNING_POINT


@dataclass(frozen=True)
class GameReview(ShortReview):
    moves: tuple[ReviewedMove, ...]


def review_game(game: Game) -> GameReview:
    """It can take a few seconds. `in_background(review_game, game)` works."""
    found = engine.review((move[:3] for move in game.moves), game.setup.rules)
    moves = tuple(_described(game, each.ply, each.mistake, each.better, each.plies) for each in found.moves)
    return GameReview(_described_point(game, found.turning_point), moves)


def short_review(game: Game) -> ShortReview:
    point = engine.turning_point((move[:3] for move in game.moves), game.setup.rules)
    return ShortReview(_described_point(game, point))


def _described_point(game: Game, point: engine.TurningPoint | None) -> ReviewedMove | None:
    return _described(game, point.ply, point.kind, point.better, point.plies) if point else None


def _described(game: Game, ply: int, kind: str | None, better: Move | None, plies: int | None) -> ReviewedMove:
    words, (before, player, move, after) = Words.under(game.setup), game.moves[ply - 1]
    if not (kind and better):
        return ReviewedMove(ply, player, move, before, after, None, None, "", [])
    message = advice.mistake(ply, player, kind, better, plies or 0, words)
    steps = words.repair(steps_of(before, player, better), player)
    return ReviewedMove(ply, player, move, before, after, kind, better, message, steps)


class Reviewer:
    """Says nothing while a game may go on, so that it gives nothing away."""

    def __init__(self) -> None:
        self._job: Job[ShortReview] = Job()
        self._found: ShortReview | None = None

    def follow(self, state: GameState, t: float, *, live: bool) -> list[Event]:
        """The turning point, once for each ending."""
        if not (game := _ended(state)):
            return []
        if self._job.question != (question := (state.game_number - game.closed, game.played)):
            self._found = None
            self._job.start(question, partial(short_review, game), live=live)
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

    def found(self, state: GameState) -> ShortReview | None:
        """Of the game that has just ended, until the next one's first move."""
        return self._found if _ended(state) else None

    def close(self) -> None:
        self._job.cancel()


def _ended(state: GameState) -> Game | None:
    game = state.game if state.can_undo or not state.previous else state.previous
    return game if game.has_moves and (game.outcome or (game.closed and game.result)) else None
