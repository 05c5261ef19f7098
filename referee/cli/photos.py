"""The commands that work on photos and positions: `calibrate`, `read` and `check`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from referee.api import photos
from referee.api.arguments import as_corners
from referee.api.calibration import as_calibration
from referee.cli import options, terminal
from referee.cli.arguments import file_name
from referee.cli.outputs import output_file
from referee.common.errors import NotSeenError, RefereeError
from referee.rules.arguments import optional
from referee.rules.position import Player
from referee.rules.seats import Seat
from referee.storage.calibration_format import is_calibration
from referee.views.words import Words


def photo_options_from(
    calibration: Path | None, seat: Seat | None, corners: str | None, debug: Path | None = None
) -> photos.PhotoOptions:
    known = as_calibration(calibration) if calibration else None
    return photos.PhotoOptions(known, seat, optional("--corners", as_corners, corners), debug)


@click.command()
@click.argument("empty", type=options.PATH)
@click.argument("known", type=options.PATH)
@click.option(
    "-o", "--output", type=options.PATH, required=True, metavar="FILE", help="Where to write the calibration."
)
@options.force
@options.seat
@click.option("--position", default=str(photos.HOME), show_default=True, metavar="P", help="The position in KNOWN.")
@options.corners
@options.debug
@options.as_json
def calibrate(
    empty: Path,
    known: Path,
    output: Path,
    force: bool,
    seat: Seat | None,
    position: str,
    corners: str | None,
    debug: Path | None,
    as_json: bool,
) -> None:
    """Learn a set from two photos: the EMPTY mat and a KNOWN position."""
    file = output_file(output, force=force, is_own=is_calibration, inputs=(empty, known))
    photo_options = photo_options_from(None, seat, corners, debug)
    shown = photos.as_known_position(position)
    made = photos.learn_set(photos.as_still(empty), photos.as_still(known), shown, photo_options)
    made.save(file)
    if as_json:
        options.print_json(made.to_json())
    else:
        click.echo(
            f"A is {made.colours['A']}, at the picture's {made.seat} edge, and B is {made.colours['B']}. "
            f"Saved to {click.format_filename(output)}."
        )


@click.command()
@click.argument("images", type=file_name, nargs=-1, required=True)
@options.calibration
@options.seat
@options.corners
@options.debug
@options.as_json
def read(
    images: tuple[str, ...],
    calibration: Path | None,
    seat: Seat | None,
    corners: str | None,
    debug: Path | None,
    as_json: bool,
) -> int:
    """Read the position in each photo."""
    photo_options = photo_options_from(calibration, seat, corners, debug)
    status = 0
    for image in images:
        try:
            reading = photos.read_still(photos.as_still(image), photo_options)
        except RefereeError as error:
            reading = None
            status = max(status, 1 if isinstance(error, NotSeenError) else 2)
            click.echo(str(error), err=True)
        if as_json:
            options.print_json(_reading_json(image, reading, with_colours=calibration is None))
        elif reading:
            _show_reading(image, reading, with_colours=calibration is None)
    return status


def _reading_json(image: str, reading: photos.Reading | None, *, with_colours: bool) -> dict[str, Any]:
    if reading is None:
        return {"image": image, "position": None, "sure": False}
    fields: dict[str, Any] = {"image": image, "position": str(reading.position), "sure": reading.sure}
    if with_colours:
        fields["colours"] = reading.colours
    return fields


def _show_reading(image: str, reading: photos.Reading, *, with_colours: bool) -> None:
    a, b = reading.colours["A"], reading.colours["B"]
    doubt = "" if reading.sure else " (not sure)"
    click.echo(f"{click.format_filename(image)}: {reading.position}{doubt}")
    if with_colours:
        click.echo(f"A is {a}, and B is {b}.")
    terminal.show_position(reading.position, Words(a, b))


@click.command()
@click.argument("before", type=file_name)
@click.argument("after", type=file_name)
@click.option("--player", type=options.PLAYER, metavar="A|B", help="Whose turn it was. [default: either's]")
@options.calibration
@options.seat
@options.corners
@options.house_rules
@options.as_json
def check(
    before: str,
    after: str,
    player: Player | None,
    calibration: Path | None,
    seat: Seat | None,
    corners: str | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Judge one move between two positions, or two photos."""
    photo_options = photo_options_from(calibration, seat, corners)
    first, second = map(photos.as_position_or_still, (before, after))
    verdict = photos.verdict_on(first, second, player, options.rules_from(given), photo_options)
    if as_json:
        options.print_json(verdict.to_json())
    elif verdict.legal:
        click.echo(f"Legal: {verdict.move}. {verdict.message}")
    else:
        click.echo(f"Not legal ({verdict.reason}). {verdict.message}")
    return 0 if verdict.legal else 1
