"""The public review and export."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict, Unpack

from referee.api.arguments import AnyPath, as_flag, as_folder, as_path, as_rules
from referee.api.calibration import AnyCalibration, as_calibration
from referee.api.films import FilmOptions
from referee.api.games import AnyGame, GameOptions, open_game
from referee.api.results import Result
from referee.common.errors import InputError
from referee.common.files import blaming, write_whole
from referee.engine import DEFAULT_BUDGET
from referee.rules.arguments import argument, described, optional
from referee.rules.position import Move, Player, Position
from referee.rules.rules import Outcome, Rules
from referee.rules.seats import parse_seat
from referee.storage.export import check_page_name, export_html, is_export
from referee.storage.library import PicturedGame
from referee.views import review as reviews
from referee.views.seating import seated_game

_HEAD_BYTES = 4096  # enough to tell an export by


@dataclass(frozen=True)
class ReviewedMove(Result):
    """A move and its mistake, if any. `to_json` gives its line of `referee review --json`."""

    ply: int  # from 1
    player: Player
    move: Move
    position: Position  # after it
    mistake: str | None
    better: Move | None


@dataclass(frozen=True, kw_only=True)
class Review(Result):
    """A game's moves, each with its mistake, and the one that mattered most."""

    moves: tuple[ReviewedMove, ...]
    turning_point: ReviewedMove | None
    message: str  # on the turning point
    names: dict[str, str] = field(hash=False)
    outcome: Outcome | None
    warnings: tuple[str, ...]  # such as that a video was cut short


class GameArguments(TypedDict, total=False):
    """How a game is to be read. All but the first two are only for a video."""

    rules: Rules | None
    games: AnyPath | None
    seat: str | None
    side_view: AnyPath | None
    side_seat: str | None
    calibration: AnyCalibration | None
    debug: AnyPath | None
    number: int | None
    progress: Callable[[float], object] | None


def review(game: AnyGame, **options: Unpack[GameArguments]) -> Review:
    """The mistakes in a saved game, a video or a list of moves. It can take a few seconds."""
    opened = _opened(game, options)
    return public_review(opened, reviews.game_review(seated_game(opened.record.game), DEFAULT_BUDGET))


def export(game: AnyGame, path: AnyPath, *, force: bool = False, **options: Unpack[GameArguments]) -> Review:
    """Writes a game, its pictures and its review as one page that needs no server, and returns the review."""
    may_replace = argument("force", as_flag, force)
    file = argument("path", lambda given: _page_file(as_path(given), may_replace), path)
    opened = _opened(game, options)
    found = reviews.game_review(seated_game(opened.record.game), DEFAULT_BUDGET)
    write_whole(file, export_html(opened.record, opened.picture, found))
    return public_review(opened, found)


def public_review(game: PicturedGame, found: reviews.GameReview) -> Review:
    def public(move: reviews.ReviewedMove) -> ReviewedMove:
        return ReviewedMove(move.ply, move.player, move.move, move.position, move.mistake, move.better)

    return Review(
        moves=tuple(map(public, found.moves)),
        turning_point=public(found.turning_point) if found.turning_point else None,
        message=found.message,
        names={player.value: name for player, name in game.record.summary.players.items()},
        outcome=seated_game(game.record.game).result,
        warnings=game.warnings,
    )


def _opened(game: object, given: GameArguments) -> PicturedGame:
    if unknown := [name for name in given if name not in GameArguments.__annotations__]:
        raise InputError(
            f"{unknown[0]}: There is no such option; there are {', '.join(GameArguments.__annotations__)}."
        )
    parsers: dict[str, Callable[[Any], Any]] = {
        "seat": parse_seat,
        "side_view": as_path,
        "side_seat": parse_seat,
        "calibration": as_calibration,
        "debug": as_folder,
        "number": _as_number,
        "progress": _as_function,
    }
    rules = optional("rules", as_rules, given.get("rules"))
    options = GameOptions(
        house_rules=rules.to_json() if rules else {},
        library=optional("games", as_folder, given.get("games")),
        film=FilmOptions(**{name: optional(name, parse, given.get(name)) for name, parse in parsers.items()}),
    )
    return argument("game", lambda value: open_game(value, options), game)


def _as_number(value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < 1:
        raise InputError(f"A video's games are numbered from 1, so there is no {described(value)}.")
    return value


def _as_function(value: object) -> object:
    if not callable(value):
        raise InputError(f"It must be a function that takes a share from 0 to 1, not {described(value)}.")
    return value


def _page_file(path: Path, may_replace: bool) -> Path:
    """The file to write, past any link. Raises InputError if that would destroy something else."""
    check_page_name(path)
    target = Path(os.path.realpath(path))
    if os.path.exists(target):
        with blaming("write", path), target.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        if head and not (may_replace or is_export(head)):
            raise InputError(f"{path} already exists, and is no export. Give another name, or force=True.")
    return target
