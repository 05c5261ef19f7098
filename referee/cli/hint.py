"""The `hint` command."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from referee.api import photos
from referee.api.hints import HINT_SECONDS, Hint, best_move, search_seconds
from referee.cli import options
from referee.cli.arguments import file_name
from referee.cli.diagram import Diagrams, say
from referee.cli.photos import photo_options_from
from referee.game.setup import Setup
from referee.rules.position import Player, Position
from referee.rules.rules import Rules
from referee.rules.seats import Seat
from referee.views.words import Words


@click.command()
@click.argument("position", type=file_name)
@click.option("--player", type=options.PLAYER, metavar="A|B", required=True, help="Who is to move.")
@click.option("--seconds", type=float, default=HINT_SECONDS, show_default=True, help="How long to search, at most.")
@options.calibration
@options.seat
@options.corners
@options.debug
@options.house_rules
@options.as_json
def hint(
    position: str,
    player: Player,
    seconds: float,
    calibration: Path | None,
    seat: Seat | None,
    corners: str | None,
    debug: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Find the best move in a photo, or in a position such as .,AB,./.,.,B/A,.,."""
    rules = options.rules_from(given)
    seconds = search_seconds(seconds)
    photo_options = photo_options_from(calibration, seat, corners, debug)
    before = photos.as_position_or_still(position)
    reading = None
    if not isinstance(before, Position):
        reading = photos.read_playable(before, photo_options)
        before = reading.position
        _mention_doubts(reading, photo_options)
    found = best_move(before, player, rules, seconds, reading)
    if as_json:
        options.print_json(found.to_json())
    else:
        _show(found, before, player, rules, is_seated=reading is None or _is_seated(photo_options))


def _is_seated(photo_options: photos.PhotoOptions) -> bool:
    return any((photo_options.seat, photo_options.calibration, photo_options.corners))


def _mention_doubts(reading: photos.Reading, photo_options: photos.PhotoOptions) -> None:
    """A hint is only as good as the position, and the way that lines run in it."""
    if not reading.sure:
        click.echo(
            f"I'm not sure of the photo. If the mat isn't {reading.position}, give the position as text.", err=True
        )
    if not _is_seated(photo_options):
        who = f"A ({reading.colours['A']})"
        click.echo(f"I assume that {who} sits at the picture's {Setup().seat} edge. If not, give --seat.", err=True)


def _show(found: Hint, before: Position, player: Player, rules: Rules, *, is_seated: bool) -> None:
    diagrams = Diagrams(Words())
    if reading := found.reading:
        words = Words(reading.colours["A"], reading.colours["B"], first_rank=Player.A if is_seated else None)
        diagrams = Diagrams(words, reading._rgb)
        say(f"The photo shows {before}, with {words.a} as A and {words.b} as B.")
    say(f"{found.move}, giving {found.position}", "bold")
    diagrams.show_move(before, player, found.move)
    say(
        _prospect(found, player, rules, diagrams.words),
        {"win": "bold green", "loss": "bold red"}.get(found.outcome, ""),
    )


def _prospect(found: Hint, player: Player, rules: Rules, words: Words) -> str:
    """A sentence on who wins, and when."""
    if outcome := rules.outcome(found.position, player):
        return words.outcome(outcome)
    if found.plies is None:
        return "No win or loss is proved."
    winner = player if found.outcome == "win" else player.opponent
    return f"{words.name(winner)} wins in {found.plies} plies, counting this move, with best play."
