"""Learning a set from two photos, and reading positions from others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from referee.arrays import Array, Picture
from referee.calibration import Calibration, words_for
from referee.errors import InputError, NotSeenError
from referee.messages.words import Words
from referee.rules.position import SQUARES, UNKNOWN, UNSEEN, Player, Position, Square
from referee.rules.rules import Rules
from referee.seats import Seat, quarters
from referee.sighting import Evidence
from referee.sources.photos import read_photo
from referee.verdict import Verdict, judge_move
from referee.vision.debug import Debug
from referee.vision.evidence import sighting
from referee.vision.marks import as_seen_from_near, find_marks, marks_between
from referee.vision.pose import Pose
from referee.vision.scene import Scene
from referee.vision.stacks import look, second_thoughts
from referee.vision.tile_set import TileSet, samples
from referee.vision.view import View, size_of

HOME = Position.parse(".,BBBBB,./.,.,./.,AAAAA,.")
_SURE = 0.9
_BOLDNESS = 1.6  # the network's lessons were harder than most photos, and its average is surer than one answer
_FITTING_ROUNDS = 3

Photo = str | PathLike[str] | Picture


@dataclass(frozen=True)
class Reading:
    """What a photo shows. `sure` vouches for every height and top, and for buried colours if the set shows them."""

    position: Position
    sure: bool


def calibrate(
    empty: Photo,
    known: Photo,
    *,
    seat: Seat | None = None,
    position: Position = HOME,
    corners: Sequence[tuple[float, float]] | None = None,
    debug: str | PathLike[str] | None = None,
) -> Calibration:
    """Learns a set from a photo of the empty mat and one of `position`. `corners` are a1, c1, c3 and a3 in pixels."""
    pictures = Debug(debug)
    tops = {stack[-1:] for stack in position.stacks}
    if UNSEEN in tops or UNKNOWN in tops or not tops >= {"A", "B"}:
        raise InputError(
            "The known position needs every square given, with A on top of one stack and B on top of another."
        )
    turns = (3, 0, 1, 2) if seat is None else (quarters(seat),)
    bare, laid = _picture(empty), _picture(known)
    if corners is not None:
        marks, namings = _marks_from(corners, size_of(bare))
    else:
        found = find_marks(bare)
        pictures.marks(bare, found.glimpsed)
        if found.marks is None:
            raise NotSeenError(
                f"I can't find the mat's nine X's in {_called(empty)}; show the whole empty mat, or give --corners."
            )
        marks, namings = found.marks, [tuple(square.turned(turn) for square in SQUARES) for turn in turns]
    scene = Scene.of(bare, Pose.from_marks(marks, size_of(bare)))
    view = _view(scene, laid, known)
    tiles = TileSet()
    seen = look(view, scene.empty, tiles.thickness, tiles.palette)
    occupied = seen.heights.argmax(1) > 0
    names = max(namings, key=lambda names: sum(bool(position[name]) == occupied[n] for n, name in enumerate(names)))
    expected = Position(tuple(position[name] for name in names))
    for _ in range(_FITTING_ROUNDS):  # knowing the colours helps with the thickness, and the other way round
        tiles = TileSet(samples(seen, expected, SQUARES))
        seen = look(view, scene.empty, tiles.thickness, tiles.palette)
    pictures.look(seen)
    for name, stack, heights in zip(names, expected.stacks, seen.heights, strict=True):
        if (heights[1:].max() if stack else heights[0]) < -5:
            what = "is empty" if stack else "has tiles on it"
            raise NotSeenError(
                f"{_called(known)} doesn't show {position}: {name.name} {what}. Check --seat and --position."
            )
    if not tiles.tells_players_apart:
        raise NotSeenError(f"The two players' tiles look the same colour in {_called(known)}.")
    return Calibration(scene, names, tiles)


def read(photo: Photo, calibration: Calibration, *, debug: str | PathLike[str] | None = None) -> Reading:
    """Reads one photo of the calibrated scene, whatever the rules would say of it."""
    tiles, scene = calibration._tiles, calibration._scene
    seen = second_thoughts(look(_view(scene, _picture(photo), photo), scene.empty, tiles.thickness, tiles.palette))
    Debug(debug).look(seen, "" if isinstance(photo, np.ndarray) else Path(photo).stem)
    evidence = sighting(seen, tiles, boldness=_BOLDNESS)
    position, chance = evidence.reading(guess=tiles.sides_show_colour)
    if sum(square.strange for square in evidence.squares) > sum(map(bool, position.stacks)) / 2:
        raise NotSeenError(f"The tiles in {_called(photo)} are not the ones that I was calibrated on.")
    hidden = seen.covered | [square.strange for square in evidence.squares]
    stacks = [
        UNSEEN if hidden[n] or _is_hidden(evidence.squares[n]) else stack for n, stack in enumerate(position.stacks)
    ]
    for square, stack in zip(evidence.squares, position.stacks, strict=True) if tiles.sides_show_colour else ():
        chance *= square.chance_of_colours(len(stack))
    sure = chance > _SURE and UNSEEN not in stacks and not evidence.strays
    return Reading(Position(tuple(stacks[calibration._names.index(square)] for square in SQUARES)), sure)


def check(
    before: Position | Photo,
    after: Position | Photo,
    *,
    player: Player | None = None,
    rules: Rules | None = None,
    calibration: Calibration | None = None,
) -> Verdict:
    """Judges one move between two positions or photos. Photos need a calibration."""
    readings = []
    for given in (before, after):
        if isinstance(given, Position):
            readings.append(Reading(given, True))
        elif calibration is None:
            raise InputError(f"To read the photo {_called(given)} I need a calibration: see `referee calibrate`.")
        else:
            readings.append(read(given, calibration))
    words = words_for(calibration._tiles.samples) if calibration else Words()
    verdict = judge_move(rules or Rules(), readings[0].position, readings[1].position, player and Player(player), words)
    if not verdict.legal and not all(reading.sure for reading in readings):
        return Verdict(False, "I can't read the photos surely enough to judge this move.", reason="unclear")
    return verdict


def _is_hidden(evidence: Evidence) -> bool:
    """Behind a nearer stack, an empty X looks the same as a tile."""
    return max(evidence.heights[:2]) < 0.4


def _picture(photo: Photo) -> Picture:
    if not isinstance(photo, np.ndarray):
        return read_photo(Path(photo))
    if photo.dtype != np.uint8 or photo.shape[2:] != (3,) or not photo.size:
        raise InputError("A picture must be an array of rows x columns x (blue, green, red), 8 bits each.")
    return photo


def _called(photo: Photo) -> str:
    return "the picture" if isinstance(photo, np.ndarray) else str(photo)


def _view(scene: Scene, picture: Picture, photo: Photo) -> View:
    if (pose := scene.locate(picture)) is None:
        raise NotSeenError(
            f"I can't find the mat in {_called(photo)}; it must show the same mat and table as the empty photo."
        )
    return View.of(picture, pose)


def _marks_from(
    corners: Sequence[tuple[float, float]], size_wh: tuple[int, int]
) -> tuple[Array, list[tuple[Square, ...]]]:
    named = marks_between(corners, size_wh)
    marks = as_seen_from_near(named)
    return marks, [tuple(Square(int(abs(named - mark).sum(1).argmin())) for mark in marks)]
