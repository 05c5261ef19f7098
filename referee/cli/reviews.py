"""What `review` and `export` share: the game that they are given, and its review in the terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn
from rich.text import Text

from referee.api.calibration import as_calibration
from referee.api.films import FilmOptions
from referee.api.games import LIST_MEGABYTES, GameOptions, open_game, text_of, written
from referee.cli import options
from referee.cli.arguments import file_name
from referee.cli.diagram import Diagrams, say
from referee.common.errors import InputError
from referee.rules.rules import CHOICES
from referee.storage.library import PicturedGame
from referee.storage.record import Record
from referee.views.review import GameReview
from referee.views.seating import seated_game
from referee.views.words import Words

_STANDARD_INPUT = "-"
_OPTIONS = (
    click.argument("game", type=file_name, nargs=-1, required=True, metavar="GAME"),
    click.option(
        "--games", type=options.PATH, metavar="DIR", help="Look for an id here; or save a video's games here."
    ),
    options.seat,
    click.option("--side-view", type=options.PATH, metavar="FILE", help="A second, lower camera's video, for heights."),
    click.option("--side-seat", type=options.SEAT, help="As --seat, for the side view. [default: --seat]"),
    options.calibration,
    click.option("--number", type=click.IntRange(1), help="Which of a video's games. [default: the longest]"),
    options.debug,
    options.house_rules,
)


def any_game(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds GAME, and the options that `given_game` reads it by."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def given_game(given: dict[str, Any]) -> PicturedGame:
    """The game that the command line names. Several words are moves that were typed without quotes."""
    with _progress() as progress:
        film = FilmOptions(
            **{name: given[name] for name in ("seat", "side_view", "side_seat", "debug", "number")},
            calibration=as_calibration(given["calibration"]) if given["calibration"] else None,
            progress=progress,
        )
        chosen = {name: given[name] for name in CHOICES if given[name]}
        game_options = GameOptions(house_rules=chosen, library=given["games"], film=film)
        name = " ".join(given["game"])
        game = written(_piped_text(), game_options) if name == _STANDARD_INPUT else open_game(name, game_options)
    for warning in game.warnings:
        click.echo(warning, err=True)
    return game


def _piped_text() -> str:
    limit = LIST_MEGABYTES * 1_000_000
    data = sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
    if len(data) > limit:
        raise InputError(f"The list of moves is larger than the limit of {LIST_MEGABYTES} MB.")
    return text_of(data)


@contextmanager
def _progress() -> Iterator[Callable[[float], None]]:
    """A bar that appears once it is told a share. It is on standard error, so it shows beside JSON too."""
    console = Console(stderr=True)
    columns = ("Reading the video", BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task("", total=1)

    def reached(share: float) -> None:
        if console.is_terminal:
            bar.start()
            bar.update(task, completed=share)

    try:
        yield reached
    finally:
        if bar.live.is_started:
            bar.stop()


def show_review(record: Record, review: GameReview) -> None:
    """Prints the moves with their mistakes, the last position with the result, and then the turning point."""
    if not review.moves:
        say("This game has no moves to review.")
        return
    game = seated_game(record.game)
    diagrams = Diagrams(Words.under(game.setup), game.setup.colours)
    _show_moves(review, diagrams)
    say(f"\nAfter move {len(review.moves)}:", "bold")
    diagrams.show(review.moves[-1].position, game.result.squares if game.result else (), "line")
    say(diagrams.words.outcome(game.result) if game.result else "The game wasn't finished.", "bold green")
    say()
    if (point := review.turning_point) and point.better:
        say(f"The turning point. Before move {point.ply}, with the better move, {point.better}:", "bold")
        diagrams.show_move(point.before, point.player, point.better)
    say(review.message, "bold")


def _show_moves(review: GameReview, diagrams: Diagrams) -> None:
    name_width = max(diagrams.player(move.player).cell_len for move in review.moves)
    move_width = max(len(str(move.move)) for move in review.moves)
    point = review.turning_point
    for move in review.moves:
        name = diagrams.player(move.player)
        name.align("left", name_width)
        line = Text.assemble(f"{move.ply:>3}  ", name, f"  {move.move!s:{move_width}}")
        finding = point if point and point.ply == move.ply else move
        if finding.mistake:
            line.append(f"  {finding.mistake.replace('-', ' ')}; better was {finding.better}", "red")
        line.rstrip()
        say(line)
