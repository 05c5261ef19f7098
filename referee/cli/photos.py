"""The commands that work on photos and positions: `calibrate`, `read` and `check`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import click

from referee.api import photos
from referee.cli import options, terminal
from referee.cli.arguments import file_name
from referee.cli.outputs import output_file
from referee.common.errors import InputError, NotSeenError, RefereeError
from referee.rules.position import Player, Position
from referee.rules.seats import Seat
from referee.storage.calibration import Calibration
from referee.storage.calibration_format import is_calibration
from referee.views.words import Words

_corners_option = click.option(
    "--corners", metavar='"x,y x,y x,y x,y"', help="The pixels of a1, c1, c3 and a3, in place of finding the X's."
)
_calibration_option = click.option(
    "--calibration", type=options.PATH, metavar="FILE", help="From `referee calibrate`; it makes readings surer."
)


def _corners(text: str | None) -> list[tuple[float, float]] | None:
    if text is None:
        return None
    try:
        numbers = [float(number) for number in text.replace(",", " ").split()]
        return list(zip(numbers[::2], numbers[1::2], strict=True))
    except ValueError:
        raise InputError(
            f'--corners needs four pairs of numbers, as in "210,400 430,400 400,240 240,240", not {text!r}.'
        ) from None


@click.command()
@click.argument("empty", type=options.PATH)
@click.argument("known", type=options.PATH)
@click.option(
    "-o", "--output", type=options.PATH, required=True, metavar="FILE", help="Where to write the calibration."
)
@options.force
@options.seat
@click.option("--position", default=str(photos.HOME), show_default=True, metavar="P", help="The position in KNOWN.")
@_corners_option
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
    made = photos.calibrate(
        empty,
        known,
        seat=seat,
        position=Position.parse(position),
        corners=_corners(corners),
        debug=debug,
    )
    made.save(file)
    if as_json:
        options.print_json({"marks": made.marks, "seat": made.seat, "colours": made.colours})
    else:
        click.echo(
            f"A is {made.colours['A']}, at the picture's {made.seat} edge, and B is {made.colours['B']}. "
            f"Saved to {click.format_filename(output)}."
        )


@click.command()
@click.argument("images", type=file_name, nargs=-1, required=True)
@_calibration_option
@options.seat
@_corners_option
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
    known = Calibration.load(calibration) if calibration else None
    corner_pixels = _corners(corners)
    status = 0
    for image in images:
        try:
            reading = photos.read(image, known, seat=seat, corners=corner_pixels, debug=debug)
        except RefereeError as error:
            reading = None
            status = max(status, 1 if isinstance(error, NotSeenError) else 2)
            click.echo(str(error), err=True)
        if as_json:
            options.print_json(_reading_json(image, reading, with_colours=known is None))
        elif reading:
            _show_reading(image, reading, with_colours=known is None)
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


def _position_or_photo(text: str) -> Position | Path:
    _, extension = os.path.splitext(text)
    is_file_name = os.path.exists(text) or extension.removeprefix(".").isalnum()
    return Path(text) if is_file_name else Position.parse(text)


@click.command()
@click.argument("before", type=file_name)
@click.argument("after", type=file_name)
@click.option(
    "--player", type=click.Choice(["A", "B"], case_sensitive=False), help="Whose turn it was. [default: either's]"
)
@_calibration_option
@options.seat
@_corners_option
@options.house_rules
@options.as_json
def check(
    before: str,
    after: str,
    player: str | None,
    calibration: Path | None,
    seat: Seat | None,
    corners: str | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Judge one move between two positions, or two photos."""
    known = Calibration.load(calibration) if calibration else None
    mover = Player(player) if player else None
    verdict = photos.check(
        _position_or_photo(before),
        _position_or_photo(after),
        player=mover,
        rules=options.rules_from(given),
        calibration=known,
        seat=seat,
        corners=_corners(corners),
    )
    if as_json:
        options.print_json(vars(verdict) | {"move": verdict.move and str(verdict.move)})
    elif verdict.legal:
        click.echo(f"Legal: {verdict.move}. {verdict.message}")
    else:
        click.echo(f"Not legal ({verdict.reason}). {verdict.message}")
    return 0 if verdict.legal else 1
