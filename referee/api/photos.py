"""Reading positions from photos, and learning a set from two."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import numpy as np

from referee.api.arguments import AnyPath, as_corners, as_folder, as_path, as_position_or_none, as_rules
from referee.api.calibration import AnyCalibration, Calibration, as_calibration
from referee.api.results import Result, Verdict
from referee.common.arrays import Array
from referee.common.errors import InputError, NotSeenError
from referee.game.setup import Colours, Setup
from referee.rules.arguments import argument, described, optional
from referee.rules.position import SQUARES, UNKNOWN, UNSEEN, Player, Position, Square, differences, swapped
from referee.rules.relations import why_impossible
from referee.rules.rules import Rules
from referee.rules.seats import SEATS, Seat, parse_seat
from referee.sources.photos import Photo, Still
from referee.storage.calibration import names_from
from referee.storage.debug import debug_writer
from referee.storage.networks import load_networks
from referee.views.colour_names import colour_names
from referee.views.verdict import judge_move
from referee.views.words import Words
from referee.vision.appearance import Appearance
from referee.vision.config import VisionConfig
from referee.vision.mat.backdrop import Backdrop
from referee.vision.mat.crop import Crop
from referee.vision.mat.marks import as_seen_from_near, nearest_turn, renamed
from referee.vision.mat.pose import Pose, carry
from referee.vision.mat.scale import scaling, size_of
from referee.vision.mat.tapped_corners import marks_between
from referee.vision.observation import Colour
from referee.vision.photo_reader import PhotoReader

HOME = Position.parse(".,BBBBB,./.,.,./.,AAAAA,.")
_PLAINLY = 5.0  # nats by which a calibration photo must contradict its position to be refused
_UNSURE = Verdict(False, "I can't read the photos surely enough to judge this move.", reason="unclear")

Corners = Sequence[tuple[float, float]]  # a1, c1, c3 and a3, in pixels
_Names = tuple[Square, ...]  # the players' name for each square, in the camera's order

_this_thread = threading.local()


@dataclass(frozen=True)
class Reading(Result):
    """What a photo shows. `sure` vouches for every height and top, and for buried colours if the set shows them."""

    position: Position
    sure: bool
    colours: dict[str, str] = field(default_factory=dict, compare=False, repr=False)  # the names of A's and B's
    _rgb: Colours = field(default=(None, None), compare=False, repr=False)


@dataclass(frozen=True)
class PhotoOptions:
    calibration: Calibration | None = None
    seat: Seat | None = None
    corners: Corners | None = None
    debug: Path | None = None

    @classmethod
    def of(cls, calibration: object, seat: object, corners: object, debug: object = None) -> PhotoOptions:
        """From a call's arguments of those names."""
        return cls(
            optional("calibration", as_calibration, calibration),
            optional("seat", parse_seat, seat),
            optional("corners", as_corners, corners),
            optional("debug", as_folder, debug),
        )


@dataclass(frozen=True)
class _Seen:
    """A reading whose colours have yet to be named."""

    position: Position
    sure: bool
    a: Colour | None
    b: Colour | None

    def swapped(self) -> _Seen:
        return _Seen(swapped(self.position), self.sure, a=self.b, b=self.a)

    def named(self) -> Reading:
        a, b = colour_names(self.a, self.b)
        return Reading(self.position, self.sure, {"A": a, "B": b}, (self.a, self.b))


def calibrate(
    empty: Photo,
    known: Photo,
    *,
    seat: str | None = None,
    position: Position | str = HOME,
    corners: Corners | str | None = None,
    debug: AnyPath | None = None,
) -> Calibration:
    """Learns a set from a photo of the empty mat and one of `position`. `corners` are a1, c1, c3 and a3 in pixels."""
    options = PhotoOptions.of(None, seat, corners, debug)
    shown = argument("position", as_known_position, position)
    return learn_set(argument("empty", as_still, empty), argument("known", as_still, known), shown, options)


def read(
    photo: Photo,
    calibration: AnyCalibration | None = None,
    *,
    seat: str | None = None,
    corners: Corners | str | None = None,
    debug: AnyPath | None = None,
) -> Reading:
    """Reads one photo, whatever the rules would say of it. With no calibration, A is the darker colour."""
    options = PhotoOptions.of(calibration, seat, corners, debug)
    return read_still(argument("photo", as_still, photo), options)


def check(
    before: Position | Photo,
    after: Position | Photo,
    *,
    player: Player | str | None = None,
    rules: Rules | None = None,
    calibration: AnyCalibration | None = None,
    seat: str | None = None,
    corners: Corners | str | None = None,
) -> Verdict:
    """Judges one move between two positions or photos. With no calibration, A is as `read` has it in the first."""
    return verdict_on(
        argument("before", as_position_or_still, before),
        argument("after", as_position_or_still, after),
        optional("player", Player.parse, player),
        argument("rules", as_rules, rules),
        PhotoOptions.of(calibration, seat, corners),
    )


def as_still(photo: object) -> Still:
    if not isinstance(photo, str | PathLike | np.ndarray):
        raise InputError(f"A photo is a path or an OpenCV picture, not {described(photo)}.")
    return Still.of(photo if isinstance(photo, np.ndarray) else as_path(photo))


def as_position_or_still(value: object) -> Position | Still:
    return as_position_or_none(value) or as_still(value)


def as_known_position(text: Position | str) -> Position:
    """A position that a set can be learned from."""
    position = Position.parse(text)
    tops = {stack[-1:] for stack in position.stacks}
    if UNSEEN in tops or UNKNOWN in tops or not tops >= {"A", "B"}:
        raise InputError(
            "The known position needs every square given, with A on top of one stack and B on top of another."
        )
    return position


def learn_set(bare: Still, laid: Still, position: Position, options: PhotoOptions) -> Calibration:
    seat, corners = options.seat, options.corners
    config = VisionConfig()
    reader = _photo_reader(config, options.debug)
    pose, names = _mat(reader, bare, seat, corners)
    backdrop = Backdrop(Crop.of(bare.picture, pose), carry(scaling(1 / bare.scale), pose.marks), bare.whole_wh)
    if corners is None and reader.occupied(backdrop.crop).any():
        raise NotSeenError(f"The mat in {bare} has tiles on it; the first photo must show it empty.")
    crop = _same_mat(reader, backdrop, laid)
    if seat is None and corners is None:
        names = _likeliest_names(position, reader.occupied(crop, backdrop))
    expected = Position(tuple(position[name] for name in names))
    tiles, bare_odds = reader.learn_set(crop, backdrop, expected)
    for name, odds in zip(names, bare_odds, strict=True):
        odds_against = odds if position[name] else -odds
        if odds_against > _PLAINLY:
            what = "is empty" if position[name] else "has tiles on it"
            raise NotSeenError(f"{laid} doesn't show {position}: {name.name} {what}. Check --seat and --position.")
    if tiles.palette is None:
        raise NotSeenError(f"Something hides the tiles in {laid}.")
    if tiles.colours_apart < config.alike_colour:
        raise NotSeenError(f"The two players' tiles look the same colour in {laid}.")
    return Calibration(Appearance(backdrop, tiles), names)


def read_still(still: Still, options: PhotoOptions) -> Reading:
    [seen] = _read_all([still], options)
    return seen.named()


def read_playable(still: Still, options: PhotoOptions) -> Reading:
    """As `read_still`, but raises NotSeenError unless a game could go on from what was read."""
    reading = read_still(still, options)
    unseen = [square for square in SQUARES if reading.position[square].endswith((UNKNOWN, UNSEEN))]
    if why := f"I can't see the top of {unseen[0]}" if unseen else why_impossible(reading.position):
        raise NotSeenError(f"I read {still} as {reading.position}, but {why}. Correct that, and give it as text.")
    return reading


def verdict_on(
    before: Position | Still, after: Position | Still, player: Player | None, rules: Rules, options: PhotoOptions
) -> Verdict:
    calibration = options.calibration
    photos = [each for each in (before, after) if isinstance(each, Still)]
    positions = [each for each in (before, after) if isinstance(each, Position)]
    seen = _read_all(photos, options) if photos else []
    if photos and positions and not calibration:  # the position says which colour is A
        either_way = (seen[0], seen[0].swapped())
        seen = [min(either_way, key=lambda each: len(differences(each.position, positions[0])))]
    readings = [each.named() for each in seen]
    first = Reading(before, True) if isinstance(before, Position) else readings[0]
    second = Reading(after, True) if isinstance(after, Position) else readings[-1]
    colours = readings[-1].colours if readings else calibration and calibration.colours
    words = Words(colours["A"], colours["B"]) if colours else Words()
    try:
        verdict = Verdict(**vars(judge_move(rules, first.position, second.position, player, words)))
    except InputError:
        if first.sure:
            raise
        return _UNSURE
    return verdict if verdict.legal or (first.sure and second.sure) else _UNSURE


def _photo_reader(config: VisionConfig, debug: Path | None) -> PhotoReader:
    """A reader on this thread's own networks. They are kept, as parsing them is slow."""
    if not hasattr(_this_thread, "networks"):
        _this_thread.networks = load_networks()
    return PhotoReader(_this_thread.networks, config, debug_writer(debug))


def _read_all(photos: Sequence[Still], options: PhotoOptions) -> list[_Seen]:
    """What some photos of one set show, with A the same colour in all. The set is guessed from them all first."""
    known, seat, corners = options.calibration, options.seat, options.corners
    reader = _photo_reader(VisionConfig(), options.debug)
    tiles = known._appearance.tiles if known else reader.unknown_set
    backdrop = known._appearance.backdrop if known and corners is None else None
    mats: list[tuple[Still, Crop, _Names]] = []
    for still in photos:
        if known and backdrop:
            crop = _same_mat(reader, backdrop, still)
            names = names_from(seat) if seat else known._names
        else:
            pose, names = _mat(reader, still, seat, corners)
            if mats and corners is None:  # a mat seen from a corner may be named either way
                _, first_crop, _ = mats[0]
                turn = nearest_turn(pose.marks, first_crop.pose.marks)
                pose = Pose.from_marks(renamed(pose.marks, turn), size_of(still.picture))
            crop = Crop.of(still.picture, pose)
            if not known:
                tiles = reader.with_spares(tiles, still.picture, pose)
        tiles = reader.with_guesses(tiles, crop)
        mats.append((still, crop, names))
    seen = []
    for still, crop, names in mats:
        reading = reader.read(crop, tiles, backdrop, calibrated=known is not None, label=still.label)
        if known and reading.has_other_tiles:
            raise NotSeenError(f"The tiles in {still} are not the ones that I was calibrated on.")
        position = Position(tuple(reading.position.stacks[names.index(square)] for square in SQUARES))
        seen.append(_Seen(position, reading.sure, *tiles.first_colours()))
    return seen


def _likeliest_names(position: Position, occupied: Array) -> _Names:
    """The squares' names from the seat that puts most of the position's stacks where tiles were seen."""
    namings = [names_from(seat) for seat in (Setup().seat, *SEATS)]  # the usual seat wins a tie
    return max(namings, key=lambda names: sum(occupied == [bool(position[name]) for name in names]))


def _same_mat(reader: PhotoReader, backdrop: Backdrop, still: Still) -> Crop:
    crop = reader.find_again(backdrop, still.picture)
    if crop is None:
        raise NotSeenError(f"I can't find the mat in {still}; it must show the same mat and table as the empty photo.")
    return crop


def _mat(reader: PhotoReader, still: Still, seat: Seat | None, corners: Corners | None) -> tuple[Pose, _Names]:
    """The mat's pose, named from the near edge, and the players' names for its squares."""
    names = names_from(seat or Setup().seat)
    size_wh = size_of(still.picture)
    if corners is not None:
        as_given = carry(scaling(still.scale), marks_between(corners, still.whole_wh))
        marks = as_seen_from_near(as_given)
        names = tuple(Square(int(abs(as_given - mark).sum(1).argmin())) for mark in marks)
        return Pose.from_marks(marks, size_wh), names
    pose = reader.find_mat(still.picture, still.label)
    if pose is None:
        raise NotSeenError(f"I can't find the mat's nine X's in {still}; show the whole mat, or give --corners.")
    if not pose.is_inside(size_wh):
        raise NotSeenError(f"Part of the mat is outside {still}; show all nine X's.")
    return pose, names
