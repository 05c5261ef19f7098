"""Getting hold of one camera's mat, at first and whenever it has been lost."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from referee.common.arrays import Picture
from referee.vision.camera.knowledge import Knowledge
from referee.vision.camera.orientation import FIRST_TURN_COSTS, turn_costs
from referee.vision.config import VisionConfig
from referee.vision.mat import light
from referee.vision.mat.backdrop import Backdrop
from referee.vision.mat.crop import Crop
from referee.vision.mat.finder import Finder
from referee.vision.mat.locator import Locator
from referee.vision.mat.marks import overlap, renamed
from referee.vision.mat.pose import Pose
from referee.vision.mat.scale import size_of
from referee.vision.mat.search import MatSearch
from referee.vision.mat.tapped_corners import tapped_mat
from referee.vision.mat.tracker import MatTracker
from referee.vision.stacks.album import Album
from referee.vision.stacks.reader import Reader
from referee.vision.stacks.square_reading import bare_baselines


class MatKeeper:
    """Gives each mat that is found a tracker, and its squares the names that they had before."""

    def __init__(self, finder: Finder, reader: Reader, config: VisionConfig, knowledge: Knowledge) -> None:
        self._finder = finder
        self._reader = reader
        self._config = config
        self._knowledge = knowledge
        self._locator = Locator(finder, config)
        self.search = MatSearch(finder, config)
        self.tracker: MatTracker | None = None
        self.knows_the_table = False  # the mat was found where the calibration has it
        self.turn_costs: tuple[float, ...] = ()  # until the first scene on a mat found afresh is over
        self._vouched: Backdrop | None = None  # by the players or a calibration, so the finder need not know it
        self._found_in: Crop | None = None
        self.has_other = False  # a second mat has been seen beside the one that the search chose

    def find(self, t: float, picture: Picture) -> bool:
        """Searches for the mat, if a search is due. Returns whether there is a new tracker."""
        if not self.search.is_due(t):
            return False
        knowledge = self._knowledge
        is_first_time = knowledge.look is None and not self.knows_the_table
        calibrated = knowledge.backdrop if is_first_time else None
        if calibrated and (unmoved := self._locator.locate(calibrated, picture, thorough=False)):
            knowledge.album = Album(self._reader, bare_baselines(calibrated))
            self.knows_the_table = True
            self._vouched = calibrated
            self._track(t, picture, unmoved)
            return True
        if self._vouched and (again := self._locator.locate(self._vouched, picture, thorough=True)):
            self._adopt(t, picture, again)
            return True
        pose = self.search.run(t, picture, twice=self.tracker is not None)
        if pose is None:
            return False
        if calibrated:
            if moved := self._locator.locate(calibrated, picture, thorough=True):
                self.knows_the_table = True
                pose = moved
            else:
                knowledge.backdrop = None  # it was of somewhere else, and says nothing of the light here
        self._vouched = None
        self.has_other |= any(not overlap(marks, pose.marks) for marks in self.search.others)
        self._adopt(t, picture, pose)
        return True

    def place(self, t: float, picture: Picture, corners: Sequence[tuple[float, float]]) -> None:
        """Takes the mat with these corner X's. Raises InputError unless the picture has one there."""
        pose = tapped_mat(picture, corners, self._finder, self._config)
        self.search.choose(picture, pose.marks)
        self._vouched = Backdrop(Crop.of(picture, pose), pose.marks, size_of(picture))
        if self.tracker and not overlap(self.tracker.pose.marks, pose.marks):
            self._knowledge.forget_mat()
        self._adopt(t, picture, pose)

    def lose(self) -> None:
        self.tracker = None
        self.search = MatSearch(self._finder, self._config)

    def recognises(self, crop: Crop) -> bool:
        """Whether the mat's lines and grain can stand in for the finder, which has missed it."""
        if self._vouched and self._found_in and light.shared_detail(crop, self._found_in) > self._config.same_mat:
            return True
        is_trusted = self._vouched is not None or self._knowledge.learner.known.is_known
        return is_trusted and self._knowledge.has_seen(crop)

    def _adopt(self, t: float, picture: Picture, pose: Pose) -> None:
        """Takes a mat named from the near edge, and names its squares as they most likely were before."""
        knowledge = self._knowledge
        self.turn_costs = FIRST_TURN_COSTS
        if knowledge.look:
            tiles = knowledge.learner.known
            look = Album(self._reader).look(knowledge.crop_of(picture, pose), tiles)
            costs = turn_costs(look, knowledge.look, tiles)
            turn = int(costs.argmin())
            pose = Pose.from_marks(renamed(pose.marks, turn), size_of(picture))
            self.turn_costs = tuple(np.roll(costs, -turn).tolist())
            if min(self.turn_costs[1:]) < self._config.most_odds:  # its squares might be compared with others
                knowledge.album = Album(self._reader)
        self._track(t, picture, pose)

    def _track(self, t: float, picture: Picture, pose: Pose) -> None:
        self._found_in = Crop.of(picture, pose) if self._vouched else None
        self.tracker = MatTracker(picture, pose, self._finder, self._config)
        self.tracker.follow(t, picture)
