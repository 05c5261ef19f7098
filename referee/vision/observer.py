"""Vision as a table sees it: frames in, observations out, and positions to learn the set from."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from referee.common.arrays import Array, Picture
from referee.rules.position import EMPTY, Position, turned
from referee.vision.appearance import Appearance
from referee.vision.camera import aim
from referee.vision.camera.watcher import Watcher
from referee.vision.config import VisionConfig
from referee.vision.debug import DebugPainter, DebugWriter
from referee.vision.mat.finder import Finder
from referee.vision.mat.marks import as_seen_from_near, nearest_turn, renamed, rightness
from referee.vision.mat.outline import outline_of
from referee.vision.mat.scale import size_of
from referee.vision.networks import Networks
from referee.vision.observation import Blind, Busy, Colour, Observation, Obstacle, Overlay, Point, Sighting, View
from referee.vision.photo_reader import PhotoReader
from referee.vision.scene_divider import SceneDivider
from referee.vision.set_trial import SetTrial
from referee.vision.stacks.look import Look
from referee.vision.stacks.reader import Reader
from referee.vision.tiles.tile_set import TileSet

_TURNED_DEG = 55  # past the half-way mark, so that a camera at a corner keeps one side
_EDGES = np.array([(0, -1.9, 0), (1.9, 0, 0), (0, 1.9, 0), (-1.9, 0, 0)])


class Observer:
    """What one camera sees of one mat, or what two do."""

    def __init__(
        self,
        networks: Networks,
        known: Appearance | None = None,
        *,
        two_cameras: bool = False,
        debug: DebugWriter | None = None,
        config: VisionConfig = VisionConfig(),  # noqa: B008 - it is frozen
    ) -> None:
        self.side_turns = 0  # the side camera stands this many sides anticlockwise from the main one
        self.mat_turns = 0  # from its own names for the squares to those of the positions that it draws and learns from
        self.keeps_set = False  # tiles of other colours are only strange, and are not learned as a new set
        finder = Finder(networks, config)
        reader = Reader(networks, config)
        self._main = Watcher(finder, reader, config, known)
        self._watchers = [self._main]
        if two_cameras:
            self._watchers.append(Watcher(finder, reader, config))
        self._photo_reader = PhotoReader(networks, config)
        self._scenes = SceneDivider(config)
        self._debug = DebugPainter(debug, networks, config)
        self._painted_turn = -1
        self._seen_at = 0.0
        self._due_at = 0.0
        self._size_wh = (0, 0)
        self._camera_turns = 0
        self._views: list[View] = []  # each camera's
        self._view: View = Blind(Obstacle.NO_MAT)  # all of them together

    def wants(self, t: float) -> bool:
        """Whether a frame at this time is worth decoding in full."""
        return t >= self._due_at

    def see(self, t: float, pictures: Sequence[Picture | str]) -> Observation:
        """What a picture from each camera shows, the main one first. Text in place of one says why there is none."""
        main = self._main
        tracker = main.mat.tracker
        views = [
            Blind(Obstacle.NO_PICTURE, detail=picture)
            if isinstance(picture, str)
            else watcher.see(t, picture, keeps_set=self.keeps_set)
            for watcher, picture in zip(self._watchers, pictures, strict=True)
        ]
        self._seen_at = t
        self._due_at = t + main.frame_s
        if not isinstance(pictures[0], str):
            self._size_wh = size_of(pictures[0])
            if main.mat.tracker and main.mat.tracker is not tracker:
                self._debug.marks(pictures[0], main.mat.tracker.pose.marks)
        if views != self._views:
            merged = self._merged(views)
            self._views = views
            self._view = replace(merged, scene=self._scenes.number) if isinstance(merged, Sighting) else merged
            self._notice_camera_turn()
        self._scenes.see(t, self._view, views, main.reaches.count)
        if self._scenes.is_over:
            self.settle()
        colours = main.knowledge.learner.guess.first_colours()
        return Observation(t, self._view, main.reaches.recent, colours, self._camera_turns, main.mat.has_other)

    def settle(self) -> None:
        """Ends the scene, so that whatever is seen from now on is compared with it."""
        sighting = self._scenes.sighting
        if sighting is None:
            return
        for (watcher, turns), view in zip(self._watchers_and_turns(), self._scenes.views, strict=True):
            shown = [not each.hidden for each in sighting.turned(turns).squares]
            watcher.settle(shown, took_part=isinstance(view, Sighting))
        pairs = zip(self._watchers, self._views, strict=True)
        self._views = [watcher.view if isinstance(view, Sighting) else view for watcher, view in pairs]
        self._scenes.begin_next()

    def keep_scene(self) -> None:
        """Compares later scenes with this one however short it is, as a call has been made on it."""
        self._scenes.keep()

    def learn(self, position: Position, turn: int, *, counted: bool) -> None:
        """Learns the set's colours and thickness from the last sighting, which showed this position.

        It stands after so many turns of this game, and its heights were `counted` if moves led to it.
        """
        for watcher, turns in self._watchers_and_turns():
            if isinstance(watcher.view, Sighting):
                watcher.knowledge.learn(turned(position, turns - self.mat_turns), turn, counted=counted)
        look = self._main.knowledge.look
        if look and turn != self._painted_turn:
            self._painted_turn = turn
            self._debug.look(look, f"turn-{turn:02}")

    def expect(self, colours: tuple[Colour | None, Colour | None]) -> None:
        """Takes these for A's and B's colours, unless the known set has them. With none, it learns a set afresh."""
        for watcher in self._watchers:
            watcher.expect(colours)

    def retract(self, turn: int) -> None:
        """Unlearns what this turn and later ones taught, as it may have been wrong."""
        for watcher in self._watchers:
            watcher.knowledge.learner.unlearn_from(turn)

    def end_game(self) -> None:
        """Counts turns afresh from now on. What was learned of the set is kept."""
        for watcher in self._watchers:
            watcher.knowledge.learner.end_game()

    def try_set(self) -> SetTrial | None:
        """A trial of the two stacks in the last sighting. None unless the bare mat has been seen from here."""
        knowledge = self._main.knowledge
        bare = knowledge.backdrop
        if knowledge.look is None or bare is None or bare.position != EMPTY:
            return None
        return SetTrial(self._photo_reader, bare, knowledge.look, knowledge.learner.known)

    def know_set(self, tiles: TileSet) -> None:
        """Takes this set in place of whatever has been learned."""
        self._main.knowledge.know_set(tiles)

    @property
    def look(self) -> Look | None:
        """The main camera's, behind its last sighting."""
        return self._main.knowledge.look

    def change_camera(self) -> None:
        """Searches for the mat afresh, as the main camera is now another."""
        self._main.mat.lose()

    def place_mat(self, picture: Picture, corners: Sequence[Point]) -> None:
        """Takes the four corner X's, in order round the mat. Raises InputError unless the picture has a mat there."""
        self._main.place_mat(picture, corners)

    @property
    def marks(self) -> tuple[Point, ...]:
        """The pixel of each X in the main camera's picture; none while the mat is not found."""
        tracker = self._main.mat.tracker
        return _points(renamed(tracker.pose.marks, self.mat_turns)) if tracker else ()

    @property
    def outline(self) -> Array | None:
        """Round the part of the main camera's last picture that may be saved; None unless the mat is surely there."""
        main = self._main
        tracker = main.mat.tracker
        is_lost = isinstance(main.view, Blind) and main.view.obstacle is not Obstacle.COVERED
        if tracker is None or is_lost or not (tracker.is_locked or tracker.proved_at == self._seen_at):
            return None
        return outline_of(tracker.pose, main.knowledge.learner.guess.thickness)

    @property
    def knows_the_table(self) -> bool:
        """Whether the mat was found where the given appearance has it, so that the seats saved with that still hold."""
        return self._main.mat.knows_the_table

    @property
    def appearance(self) -> Appearance | None:
        """What the main camera has learned so far."""
        return self._main.knowledge.appearance

    def overlay(self, position: Position) -> Overlay:
        """Where the mat, and the stacks of this position, are in the main camera's picture."""
        mat = self._main.mat
        if mat.tracker is None or self._views[:1] == [Blind(Obstacle.NO_MAT)]:
            return Overlay(self._size_wh, _points(mat.search.glimpsed))
        pose = mat.tracker.pose
        look = self._main.knowledge.look
        tiles = self._main.knowledge.learner.guess
        heights = np.outer([len(stack) for stack in position.stacks], [0, 0, tiles.thickness.spacings])
        return Overlay(
            self._size_wh,
            marks=self.marks,
            tops=_points(pose.project(renamed(pose.spots, self.mat_turns) + heights)),
            edges=_points(pose.project(np.roll(_EDGES, -self.mat_turns, 0))),
            spacing_px=pose.spacing_px,
            squash=math.sin(math.radians(pose.elevation)),
            round_tiles=tiles.is_round,
            advice=aim.advice(look, tiles) if look else (),
        )

    def _watchers_and_turns(self) -> Iterator[tuple[Watcher, int]]:
        """Each watcher, with the quarter turns from the main one's names for the squares to its own."""
        return zip(self._watchers, (0, self.side_turns), strict=False)

    def _notice_camera_turn(self) -> None:
        tracker = self._main.mat.tracker
        if tracker and isinstance(self._views[0], Sighting):
            marks = tracker.pose.marks
            if rightness(renamed(marks, self._camera_turns)) < math.cos(math.radians(_TURNED_DEG)):
                self._camera_turns = nearest_turn(marks, as_seen_from_near(marks))

    def _merged(self, views: list[View]) -> View:
        """One view from each camera's. A hand in either hides the mat, and otherwise either may show it."""
        if Busy() in views:
            return Busy()
        pairs = zip(views, (0, self.side_turns), strict=False)
        sightings = [view.turned(-turns) for view, turns in pairs if isinstance(view, Sighting)]
        match sightings:
            case [main, side]:
                return main.joined(side)
            case [only]:
                return only
        return views[0]


def _points(pixels: Array) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in pixels.round(1).tolist())
