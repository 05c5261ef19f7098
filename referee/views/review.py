"""A game's review, in words."""

from __future__ import annotations

from msgspec import Struct

from referee import engine
from referee.rules.position import Move, Player, Position
from referee.rules.steps import steps_of
from referee.views import advice, endings
from referee.views.seating import SeatedGame
from referee.views.words import Instruction, Words, joined


class ReviewedMove(Struct, frozen=True):
    ply: int  # from 1
    player: Player
    move: Move
    before: Position
    position: Position
    mistake: str | None = None
    better: Move | None = None
    message: str = ""  # empty for a move with nothing wrong
    steps: tuple[Instruction, ...] = ()  # of the better move, from `before`
    plies: int | None = None  # as in `engine.MoveReview`


class ShortReview(Struct, frozen=True):
    message: str
    turning_point: ReviewedMove | None


class GameReview(ShortReview, frozen=True):
    moves: tuple[ReviewedMove, ...]


def game_review(game: SeatedGame, budget: engine.Budget) -> GameReview:
    """The review of every move. It can take a few seconds."""
    found = engine.review(_played(game), game.setup.rules, budget=budget)
    short = _short(game, found.turning_point)
    moves = tuple(_described(game, each.ply, each.mistake, each.better, each.plies) for each in found.moves)
    return GameReview(short.message, short.turning_point, moves)


def short_review(game: SeatedGame, budget: engine.Budget) -> ShortReview:
    return _short(game, engine.turning_point(_played(game), game.setup.rules, budget=budget))


def reworded(review: ShortReview, game: SeatedGame) -> ShortReview:
    """The same finding, in the names that the game has now."""
    if not (point := review.turning_point):
        return review
    move = _described(game, point.ply, point.mistake, point.better, point.plies)
    return ShortReview(move.message, move)


def _played(game: SeatedGame) -> list[tuple[Position, Player, Move]]:
    return [(before, player, move) for before, player, move, _ in game.moves]


def _short(game: SeatedGame, point: engine.TurningPoint | None) -> ShortReview:
    if not point:
        return ShortReview(advice.NO_TURNING_POINT, None)
    move = _described(game, point.ply, point.kind, point.better, point.plies)
    return ShortReview(move.message, move)


def _described(game: SeatedGame, ply: int, kind: str | None, better: Move | None, plies: int | None) -> ReviewedMove:
    before, player, move, after = game.moves[ply - 1]
    if not (kind and better):
        return ReviewedMove(ply, player, move, before, after)
    words = Words.under(game.setup).at(before)
    rules = game.setup.rules
    if kind == "missed-win":
        why = endings.promised(dict(rules.moves(before, player))[better], player, rules, words)
    else:
        why = endings.given_away(after, player, rules, words)
    message = joined(advice.mistake(ply, player, kind, better, plies or 0, words), why)
    steps = words.instructions(steps_of(before, player, better), player)
    return ReviewedMove(ply, player, move, before, after, kind, better, message, steps, plies)
