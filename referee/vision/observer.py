"""Vision as the session sees it: frames in, observations out, and confirmed positions to learn from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from referee import sighting as old
from referee.arrays import Picture
from referee.observation import Advice, Blind, Busy, Colour, Evidence, Observation, Obstacle, Reach, Sighting, View
from referee.rules.position import EMPTY, Position, differences, turned
from referee.vision import aim, eye
from referee.vision.debug import Debug
from referee.vision.lessons import Lessons
from referee.vision.marks import as_seen_from_near, marks_between
from referee.vision.scene import Scene
from referee.vision.tile_set import TileSet, first_colour, samples
from referee.vision.view import size_of

Point = tuple[float, float]  # pixels

_OBSTACLES = {eye.CUT_OFF: Obstacle.CUT_OFF, eye.DARK: Obstacle.DARK, eye.BLURRED: Obstacle.BLURRED}
_ADVICE = {"Lower": Advice.TOO_STEEP, "Raise": Advice.TOO_LOW, "Bring": Advice.TOO_FAR, "Add": Advice.DIM}


@dataclass(frozen=True)
class Appearance:
    """What one camera has learned of a set."""

    scene: Scene
    tiles: TileSet


@dataclass(frozen=True)
class Overlay:
    """Where things are in the main camera's picture, for drawing on it. Nines go by square."""

    size_wh: tuple[int, int]
    glimpsed: tuple[Point, ...] = ()  # X's, while the mat is not found; then all else is empty
    marks: tuple[Point, ...] = ()
    tops: tuple[Point, ...] = ()  # of the stacks asked about
    edges: tuple[Point, ...] = ()  # just off the mat, past b1, c2, b3 and a2
    spacing_px: float = 0.0
    squash: float = 1.0  # of a circle on the mat
    round_tiles: bool = True
    advice: tuple[Advice, ...] = ()


class Observer:
    """One camera on one mat, or two."""

    def __init__(
        self, known: Appearance | None = None, *, two_cameras: bool = False, debug: Debug | None = None
    ) -> None:
        self.side_turns = 0  # the side camera stands this many sides anticlockwise from the main one
        self._known = known
        self._eyes = [eye.Eye(known.scene, known.tiles.samples) if known else eye.Eye()]
        self._eyes += [eye.Eye()] * two_cameras
        self._debug = debug or Debug(None)
        self._due, self._size = 0.0, (0, 0)
        self._seen: list[old.Observation] = []
        self._view: View = Blind(Obstacle.NO_MAT)
        self._colours: tuple[Colour | None, Colour | None] = (None, None)
        self._reaches: dict[int, Reach] = {}
        self._confirmed = (0, EMPTY)
        self._strange_since: float | None = None

    def wants(self, t: float) -> bool:
        """Whether a frame at this time is worth decoding in full."""
        return t >= self._due

    def see(self, t: float, pictures: Sequence[Picture | str]) -> Observation:
        """A picture from each camera, the main one first, or in its place why there is none."""
        self._due, main = t + 1 / 16, self._eyes[0]
        seen = [
            old.Blind("!" + each) if isinstance(each, str) else camera.see(t, each)
            for camera, each in zip(self._eyes, pictures, strict=True)
        ]
        if not isinstance(pictures[0], str):
            self._size = size_of(pictures[0])
        if seen != self._seen:
            self._seen, self._view = seen, self._merged([_converted(each) for each in seen])
            if isinstance(seen[0], old.Sighting) and main.look:
                self._debug.marks(main.look.view.picture, main.look.view.pose.marks, f"{t:08.2f}")
                self._debug.look(main.look, f"{t:08.2f}")
            known = list(main.tiles.samples)
            if isinstance(seen[0], old.Sighting) and main.look and not main.tiles.knows_both:
                known += samples(main.look, seen[0].reading()[0])
            a, b = (first_colour(known, player) for player in "AB")
            one, other = (None if c is None else (int(c[2]), int(c[1]), int(c[0])) for c in (a, b))
            self._colours = one, other
        view = self._view
        strange = isinstance(view, Sighting) and not view.hand_near and any(each.strange for each in view.squares)
        if not strange or self._confirmed[1] != EMPTY:
            self._strange_since = None
        elif self._strange_since is None:
            self._strange_since = t
        elif t - self._strange_since > 1.5:
            for camera in self._eyes:
                camera.lessons = Lessons()
        if count := main.reaches.count:
            self._reaches[count] = Reach(count, main.reaches.bearing)
            self._reaches.pop(count - 8, None)
        return Observation(t, view, tuple(self._reaches.values()), self._colours)

    def confirm(self, position: Position, turn: int) -> None:
        """The last sighting showed this position, which stands after so many turns of this game. Repeats are cheap."""
        before, self._confirmed = self._confirmed, (turn, position)
        for camera, seen, turns in zip(self._eyes, self._seen, (0, self.side_turns), strict=False):
            if camera.look and isinstance(seen, old.Sighting):
                here = turned(position, turns)
                camera.vouch(here)
                if before != self._confirmed:
                    camera.lessons.learn(turn, camera.look, here, differences(turned(before[1], turns), here))

    def retract(self, turn: int) -> None:
        """What was confirmed for this turn and later ones may have been wrong."""
        for camera in self._eyes:
            camera.lessons.unlearn_from(turn)

    def end_game(self) -> None:
        """Turns will be counted afresh. What was learned of the set is kept."""
        for camera in self._eyes:
            camera.lessons.end_game()

    def expect(self, position: Position) -> None:
        """The game is at this position, which has not been seen: it was resumed, or typed in."""

    def change_camera(self) -> None:
        self._eyes[0].lose_mat()

    def place_mat(self, picture: Picture, corners: Sequence[Point]) -> None:
        """Takes the four corner X's, in order round the mat. Raises InputError unless the picture has a mat there."""
        self._eyes[0].begin(picture, as_seen_from_near(marks_between(corners, size_of(picture))))

    @property
    def marks(self) -> tuple[Point, ...]:
        """The pixel of each X in the main camera's picture; none while the mat is not found."""
        pose = self._eyes[0].pose
        return _points(pose.marks) if pose else ()

    @property
    def knows_the_table(self) -> bool:
        """Whether the mat was found where the given appearance has it, so that the seats saved with that still hold."""
        return bool(self._known and self._eyes[0].scene is self._known.scene)

    @property
    def appearance(self) -> Appearance | None:
        main = self._eyes[0]
        return Appearance(main.scene, main.tiles) if main.scene else None

    def overlay(self, position: Position) -> Overlay:
        main = self._eyes[0]
        if (pose := main.pose) is None:
            return Overlay(self._size, _points(main.glimpsed))
        heights = np.outer([len(stack) for stack in position.stacks], [0, 0, main.tiles.thickness.spacings])
        edges = np.array([(0, -1.9, 0), (1.9, 0, 0), (0, 1.9, 0), (-1.9, 0, 0)])
        checks = aim.checks(main.look.view, main.tiles).values() if main.look else ()
        return Overlay(
            self._size,
            marks=_points(pose.marks),
            tops=_points(pose.project(pose.spots + heights)),
            edges=_points(pose.project(edges)),
            spacing_px=pose.spacing_px,
            squash=float(np.sin(np.radians(pose.elevation))),
            round_tiles=main.tiles.is_round or not main.tiles.samples,
            advice=tuple(_ADVICE[each.split()[0]] for each in checks if each),
        )

    def _merged(self, views: list[View]) -> View:
        turns = (0, -self.side_turns)
        seen = [each.turned(turn) for each, turn in zip(views, turns, strict=False) if isinstance(each, Sighting)]
        if Busy() in views:
            return Busy()
        return seen[0].joined(seen[1]) if len(seen) == 2 else seen[0] if seen else views[0]


def _points(pixels: np.ndarray) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in pixels.round(1).tolist())


def _converted(seen: old.Observation) -> View:
    if isinstance(seen, old.Busy):
        return Busy()
    if isinstance(seen, old.Blind):
        if seen.advice.startswith("!"):
            return Blind(Obstacle.NO_PICTURE, detail=seen.advice[1:])
        return Blind(_OBSTACLES.get(seen.advice, Obstacle.NO_MAT))
    squares = (Evidence(**{f.name: getattr(each, f.name) for f in fields(each) if f.init}) for each in seen.squares)
    return Sighting(tuple(squares), seen.hand_near, seen.strays, _ADVICE.get(seen.advice.split(" ")[0]))
