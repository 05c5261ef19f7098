"""Reading positions from photos, and learning a set from two."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike

import numpy as np

from referee.common.errors import InputError, NotSeenError
from referee.game.setup import Setup
from referee.rules.position import SQUARES, UNKNOWN, UNSEEN, Player, Position, Square, differences, swapped
from referee.rules.rules import Rules
from referee.rules.seats import SEATS, Seat
from referee.sources.photos import Photo, Still
from referee.storage.calibration import Calibration, names_from, words_for
from referee.views.verdict import Verdict, judge_move
from referee.views.words import Words
from referee.vision import outputs
from referee.vision.backdrop import Backdrop
from referee.vision.config import CONFIG
from referee.vision.debug import Debug
from referee.vision.finding import find_mat
from referee.vision.marks import as_seen_from_near, marks_between, nearest_turn, renamed
from referee.vision.photo import PhotoReading, guess_set, learn_set, read_view, with_spares
from referee.vision.pose import Pose, carry
from referee.vision.stacks import StackReader
from referee.vision.tile_set import TileSet
from referee.vision.view import View, scaling, size_of

HOME = Position.parse(".,BBBBB,./.,.,./.,AAAAA,.")
_PLAINLY = 5.0  # nats by which a calibration photo must contradict its position to be refused

Corners = Sequence[tuple[float, float]]  # a1, c1, c3 and a3, in pixels
_Names = tuple[Square, ...]  # the players' name for each square, in the camera's order


@dataclass(frozen=True)
class Reading:
    """What a photo shows. `sure` vouches for every height and top, and for buried colours if the set shows them."""

    position: Position
    sure: bool
    colours: dict[str, str] = field(default_factory=dict, compare=False, repr=False)  # the names of A's and B's


def calibrate(
    empty: Photo,
    known: Photo,
    *,
    seat: Seat | None = None,
    position: Position = HOME,
    corners: Corners | None = None,
    debug: str | PathLike[str] | None = None,
) -> Calibration:
    """Learns a set from a photo of the empty mat and one of `position`. `corners` are a1, c1, c3 and a3 in pixels."""
    tops = {stack[-1:] for stack in position.stacks}
    if UNSEEN in tops or UNKNOWN in tops or not tops >= {"A", "B"}:
        raise InputError(
            "The known position needs every square given, with A on top of one stack and B on top of another."
        )
    bare, laid = Still.of(empty), Still.of(known)
    pose, names = _mat(bare, seat, corners, Debug(debug))
    backdrop = Backdrop(View.of(bare.picture, pose), carry(scaling(1 / bare.scale), pose.marks), bare.whole_wh)
    if corners is None and StackReader().look(backdrop.view, TileSet()).occupied.any():
        raise NotSeenError(f"The mat in {bare} has tiles on it; the first photo must show it empty.")
    view = _view(backdrop, laid)
    if seat is None and corners is None:
        occupied = StackReader(backdrop.bare_squares).look(view, TileSet()).occupied
        namings = map(names_from, dict.fromkeys((Setup().seat, *SEATS)))
        names = max(namings, key=lambda names: sum(occupied == [bool(position[name]) for name in names]))
    expected = Position(tuple(position[name] for name in names))
    look, tiles = learn_set(view, backdrop.bare_squares, expected)
    Debug(debug).look(look)
    for name, stack, fits in zip(names, expected.stacks, look.answers[:, outputs.HEIGHT], strict=True):
        if (fits[0] - fits[1:].max()) * (1 if stack else -1) > _PLAINLY:
            what = "is empty" if stack else "has tiles on it"
            raise NotSeenError(f"{laid} doesn't show {position}: {name.name} {what}. Check --seat and --position.")
    if tiles.palette is None:
        raise NotSeenError(f"Something hides the tiles in {laid}.")
    if tiles.colours_apart < CONFIG.other_colour / 2:
        raise NotSeenError(f"The two players' tiles look the same colour in {laid}.")
    return Calibration(backdrop, names, tiles)


def read(
    photo: Photo,
    calibration: Calibration | None = None,
    *,
    seat: Seat | None = None,
    corners: Corners | None = None,
    debug: str | PathLike[str] | None = None,
) -> Reading:
    """Reads one photo, whatever the rules would say of it. With no calibration, A is the darker colour."""
    return _read_all([photo], calibration, seat, corners, Debug(debug))[0]


def check(
    before: Position | Photo,
    after: Position | Photo,
    *,
    player: Player | None = None,
    rules: Rules | None = None,
    calibration: Calibration | None = None,
    seat: Seat | None = None,
    corners: Corners | None = None,
) -> Verdict:
    """Judges one move between two positions or photos. With no calibration, A is as `read` has it in the first."""
    photos = [each for each in (before, after) if not isinstance(each, Position)]
    found = _read_all(photos, calibration, seat, corners, Debug(None))
    if len(found) == 1 and not calibration:  # the position says which colour is A
        given = next(each for each in (before, after) if isinstance(each, Position))
        found = [min(found[0], _swapped(found[0]), key=lambda each: len(differences(each.position, given)))]
    colours = found[-1].colours if found else calibration and calibration.colours
    readings = [Reading(each, True) if isinstance(each, Position) else found.pop(0) for each in (before, after)]
    words = Words(colours["A"], colours["B"]) if colours else Words()
    unsure = Verdict(False, "I can't read the photos surely enough to judge this move.", reason="unclear")
    try:
        verdict = judge_move(
            rules or Rules(), readings[0].position, readings[1].position, player and Player(player), words
        )
    except InputError:
        if readings[0].sure:
            raise
        return unsure
    return verdict if verdict.legal or all(each.sure for each in readings) else unsure


def _read_all(
    photos: Sequence[Photo], known: Calibration | None, seat: Seat | None, corners: Corners | None, debug: Debug
) -> list[Reading]:
    """Photos of one set, with A the same colour in all."""
    tiles, found = known._tiles if known else TileSet(), list[tuple[Still, View, _Names]]()
    for still in map(Still.of, photos):
        if known and corners is None:
            view, names = _view(known._backdrop, still), names_from(seat) if seat else known._names
        else:
            pose, names = _mat(still, seat, corners, debug)
            if found and corners is None:  # a mat seen from a corner may be named either way
                turn = nearest_turn(pose.marks, found[0][1].pose.marks)
                pose = Pose.from_marks(renamed(pose.marks, turn), size_of(still.picture))
            view, tiles = View.of(still.picture, pose), tiles if known else with_spares(still.picture, pose, tiles)
        tiles = guess_set(view, tiles)
        found.append((still, view, names))
    readings = []
    for still, view, names in found:
        earlier = known._backdrop.bare_squares if known and corners is None else (None,) * 9
        seen = read_view(view, tiles, earlier, calibrated=known is not None)
        debug.look(seen.look, still.label)
        if known and seen.has_other_tiles:
            raise NotSeenError(f"The tiles in {still} are not the ones that I was calibrated on.")
        readings.append(_named(seen, names, words_for(tiles)))
    return readings


def _named(seen: PhotoReading, names: _Names, words: Words) -> Reading:
    position = Position(tuple(seen.position.stacks[names.index(square)] for square in SQUARES))
    return Reading(position, seen.sure, {"A": words.a, "B": words.b})


def _swapped(reading: Reading) -> Reading:
    a, b = (reading.colours[player].replace("Player B", "Player A") for player in "BA")
    return Reading(swapped(reading.position), reading.sure, {"A": a, "B": b})


def _view(backdrop: Backdrop, still: Still) -> View:
    if (pose := backdrop.locate(still.picture, thorough=True)) is None:
        raise NotSeenError(f"I can't find the mat in {still}; it must show the same mat and table as the empty photo.")
    return backdrop.view_of(still.picture, pose)


def _mat(still: Still, seat: Seat | None, corners: Corners | None, debug: Debug) -> tuple[Pose, _Names]:
    """Its pose, named from the near edge."""
    names, size = names_from(seat or Setup().seat), size_of(still.picture)
    if corners is not None:
        named = carry(scaling(still.scale), marks_between(corners, still.whole_wh))
        marks = as_seen_from_near(named)
        return Pose.from_marks(marks, size), tuple(Square(int(abs(named - mark).sum(1).argmin())) for mark in marks)
    grid = find_mat(still.picture)
    debug.marks(still.picture, grid.marks if grid else np.zeros((0, 2)), still.label)
    if grid is None or not grid.is_mat:
        raise NotSeenError(f"I can't find the mat's nine X's in {still}; show the whole mat, or give --corners.")
    if not (pose := Pose.from_marks(grid.marks, size)).is_inside(size):
        raise NotSeenError(f"Part of the mat is outside {still}; show all nine X's.")
    return pose, names
