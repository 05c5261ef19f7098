"""Vision as the session sees it: frames in, observations out, and positions to learn the set from."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from referee.common.arrays import Array, Picture
from referee.rules.position import SQUARES, Position, turned
from referee.vision import aim
from referee.vision.camera import Camera
from referee.vision.debug import Debug
from referee.vision.marks import as_seen_from_near, nearest_turn, renamed, rightness
from referee.vision.memory import Appearance
from referee.vision.observation import Advice, Blind, Busy, Observation, Obstacle, Sighting, View
from referee.vision.placing import tapped_mat
from referee.vision.scene import Scene
from referee.vision.view import size_of

Point = tuple[float, float]  # pixels

_TURNED_DEG = 55  # past the half-way mark, so that a camera at a corner keeps one side
_EDGES = np.array([(0, -1.9, 0), (1.9, 0, 0), (0, 1.9, 0), (-1.9, 0, 0)])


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
        self.mat_turns = 0  # from its own names for the squares to those of the positions that it draws and learns from
        self._cameras = [Camera(known), *[Camera()] * two_cameras]
        self._main, self._debug = self._cameras[0], debug or Debug(None)
        self._due, self._size, self._camera_turns = 0.0, (0, 0), 0
        self._views: list[View] = []
        self._view: View = Blind(Obstacle.NO_MAT)
        self._turn = -1
        self._scene = Scene()

    def wants(self, t: float) -> bool:
        """Whether a frame at this time is worth decoding in full."""
        return t >= self._due

    def see(self, t: float, pictures: Sequence[Picture | str]) -> Observation:
        """A picture from each camera, the main one first, or in its place why there is none."""
        tracker = self._main.tracker
        views = [
            Blind(Obstacle.NO_PICTURE, detail=each) if isinstance(each, str) else camera.see(t, each)
            for camera, each in zip(self._cameras, pictures, strict=True)
        ]
        self._due = t + self._main.frame_s
        if not isinstance(pictures[0], str):
            self._size = size_of(pictures[0])
            if self._main.tracker and self._main.tracker is not tracker:
                self._debug.marks(pictures[0], self._main.tracker.pose.marks)
        if views != self._views:
            merged = self._merged(views)
            self._views = views
            self._view = replace(merged, scene=self._scene.number) if isinstance(merged, Sighting) else merged
            self._notice_camera_turn()
        self._scene.see(t, self._view, views, self._main.reaches.count)
        if self._scene.is_over:
            self.settle()
        colours = self._main.memory.learner.guess.first_colours()
        return Observation(t, self._view, self._main.reaches.recent, colours, self._camera_turns)

    def settle(self) -> None:
        """Ends the scene, so that whatever is seen from now on is compared with it."""
        if not (sighting := self._scene.sighting):
            return
        shown = [not each.hidden for each in sighting.squares]
        for camera, turns, view in zip(self._cameras, (0, self.side_turns), self._scene.views, strict=False):
            camera.settle([shown[square.turned(-turns)] for square in SQUARES], took_part=isinstance(view, Sighting))
        pairs = zip(self._cameras, self._views, strict=True)
        self._views = [camera.view if isinstance(view, Sighting) else view for camera, view in pairs]
        self._scene = self._scene.following()

    def learn(self, position: Position, turn: int, *, counted: bool) -> None:
        """Learns the set's colours and thickness from the last sighting, which showed this position.

        It stands after so many turns of this game, and its heights were `counted` if moves led to it.
        """
        for camera, turns in zip(self._cameras, (0, self.side_turns), strict=False):
            if isinstance(camera.view, Sighting):
                camera.memory.learn(turned(position, turns - self.mat_turns), turn, counted=counted)
        if turn != self._turn and self._main.memory.look:
            self._turn = turn
            self._debug.look(self._main.memory.look, f"turn-{turn:02}")

    def retract(self, turn: int) -> None:
        """What was learned at this turn and later ones may have been wrong."""
        for camera in self._cameras:
            camera.memory.learner.unlearn_from(turn)

    def end_game(self) -> None:
        """Turns will be counted afresh. What was learned of the set is kept."""
        for camera in self._cameras:
            camera.memory.learner.end_game()

    def change_camera(self) -> None:
        self._main.lose_mat()

    def place_mat(self, picture: Picture, corners: Sequence[Point]) -> None:
        """Takes the four corner X's, in order round the mat. Raises InputError unless the picture has a mat there."""
        self._main.place_mat(picture, tapped_mat(picture, corners))

    @property
    def marks(self) -> tuple[Point, ...]:
        """The pixel of each X in the main camera's picture; none while the mat is not found."""
        return _points(renamed(self._main.tracker.pose.marks, self.mat_turns)) if self._main.tracker else ()

    @property
    def knows_the_table(self) -> bool:
        """Whether the mat was found where the given appearance has it, so that the seats saved with that still hold."""
        return self._main.knows_the_table

    @property
    def appearance(self) -> Appearance | None:
        memory = self._main.memory
        return Appearance(memory.backdrop, memory.learner.known) if memory.backdrop else None

    def overlay(self, position: Position) -> Overlay:
        main, tiles = self._main, self._main.memory.learner.guess
        if main.tracker is None or self._views[:1] == [Blind(Obstacle.NO_MAT)]:
            return Overlay(self._size, _points(main.search.glimpsed))
        pose = main.tracker.pose
        heights = np.outer([len(stack) for stack in position.stacks], [0, 0, tiles.thickness.spacings])
        return Overlay(
            self._size,
            marks=self.marks,
            tops=_points(pose.project(renamed(pose.spots, self.mat_turns) + heights)),
            edges=_points(pose.project(np.roll(_EDGES, -self.mat_turns, 0))),
            spacing_px=pose.spacing_px,
            squash=math.sin(math.radians(pose.elevation)),
            round_tiles=tiles.is_round,
            advice=aim.advice(main.memory.look, tiles) if main.memory.look else (),
        )

    def _notice_camera_turn(self) -> None:
        if self._main.tracker and isinstance(self._views[0], Sighting):
            marks = self._main.tracker.pose.marks
            if rightness(renamed(marks, self._camera_turns)) < math.cos(math.radians(_TURNED_DEG)):
                self._camera_turns = nearest_turn(marks, as_seen_from_near(marks))

    def _merged(self, views: list[View]) -> View:
        turns = (0, -self.side_turns)
        seen = [each.turned(turn) for each, turn in zip(views, turns, strict=False) if isinstance(each, Sighting)]
        if Busy() in views:
            return Busy()
        return seen[0].joined(seen[1]) if len(seen) == 2 else seen[0] if seen else views[0]


def _points(pixels: Array) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in pixels.round(1).tolist())
