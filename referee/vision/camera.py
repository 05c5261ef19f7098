"""One camera's frames in, and what it can see of the mat out. Most frames cost only a thumbnail."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from referee.common.arrays import Picture
from referee.rules.position import SQUARES, Square
from referee.vision import aim, observation, outputs
from referee.vision.config import CONFIG
from referee.vision.evidence import live_sighting
from referee.vision.light import crispness
from referee.vision.locating import TURNED, Search, turn_costs
from referee.vision.marks import renamed
from referee.vision.memory import Appearance, Memory
from referee.vision.motion import Arm
from referee.vision.observation import Blind, Busy, Obstacle, Sighting
from referee.vision.pose import Pose
from referee.vision.reaches import Reaches
from referee.vision.stacks import Look, StackReader
from referee.vision.tracking import MatTracker, Proof
from referee.vision.view import View, size_of


class Camera:
    """Squares are named as if A sat at the edge nearest this camera when the mat was first found."""

    def __init__(self, known: Appearance | None = None) -> None:
        self.memory, self.reaches, self.search = Memory(known), Reaches(), Search()
        self.tracker: MatTracker | None = None
        self.knows_the_table = False
        self._view: observation.View = Blind(Obstacle.NO_MAT)
        self._is_vouched_for = False  # by the players or a calibration, so the finder need not know it
        self._t = self._moved_at = self._looked_at = self._arm_at = -math.inf
        self._restless: Look | None = None  # the last look past something moving
        self._reaches_seen = 0
        self._glare_since = math.inf
        self._is_arm_far_in = False
        self._turn_costs: tuple[float, ...] = ()  # until the first scene on a mat found afresh is over

    def see(self, t: float, picture: Picture) -> observation.View:
        self._t = t
        if picture[::16, ::16].max() < CONFIG.black:
            self._moved_at, self._view = t, Blind(Obstacle.DARK)
            return self._view
        if self.tracker and size_of(picture) != self.tracker.size_wh:
            self.lose_mat()
        if self.tracker is None and not self._find(picture):
            self._view = Blind(Obstacle.CUT_OFF if self.search.is_cut_off else Obstacle.NO_MAT)
            return self._view
        assert self.tracker
        arm = None
        if self.tracker.follow(t, picture):
            self._moved_at = t
            if self.tracker.is_locked and (arm := self.tracker.motion.arm()):
                self.reaches.see(t, arm)
                self._arm_at = t
                if isinstance(self._view, Sighting) and self._restless is None:
                    self._looked_at, self._view = t, Busy()
        self._is_arm_far_in = arm is not None and len(arm.squares) >= CONFIG.far_in_squares
        if self._is_time_to_look():
            self._looked_at = t
            self._view = self._observe(picture, self.tracker, arm)
        return self._view

    @property
    def view(self) -> observation.View:
        return self._view

    @property
    def frame_s(self) -> float:
        """How long the next frame can wait."""
        if self.tracker and self._t - self._moved_at > CONFIG.idle_s:
            return CONFIG.idle_frame_s
        return CONFIG.reach_frame_s if self._is_arm_far_in else CONFIG.frame_s

    def place_mat(self, picture: Picture, pose: Pose) -> None:
        self._adopt(picture, pose)
        self._is_vouched_for = True

    def lose_mat(self) -> None:
        self.tracker = None
        self.search.restart()

    def settle(self, shown: Sequence[bool], *, took_part: bool) -> None:
        """Ends a scene in which the judge was `shown` these squares. Later looks are compared with its last."""
        memory = self.memory
        memory.reader.settle(memory.look if took_part else None, shown)
        if memory.look and took_part:
            memory.look = memory.reader.renewed(memory.look)
            self._turn_costs = ()
            if isinstance(self._view, Sighting):
                self._view = replace(
                    self._view, squares=live_sighting(memory.look, memory.learner.known).squares, turn_costs=()
                )

    def _is_time_to_look(self) -> bool:
        since, still_s = self._t - self._looked_at, self._t - self._moved_at
        if still_s >= CONFIG.settle_s:
            if self._looked_at < self._moved_at + CONFIG.settle_s:
                return True
            return since >= (CONFIG.idle_look_s if isinstance(self._view, Sighting) else CONFIG.look_again_s)
        if self._t - self._arm_at >= CONFIG.settle_s:  # shade, or people behind the mat
            return since >= CONFIG.look_again_s or self._looked_at < self._arm_at + CONFIG.settle_s
        return since >= (CONFIG.look_again_s if self._restless else CONFIG.look_past_arm_s)

    def _find(self, picture: Picture) -> bool:
        if not self.search.is_due(self._t):
            return False
        memory = self.memory
        first_time = memory.look is None and not self.knows_the_table
        if first_time and memory.backdrop and (pose := memory.backdrop.locate(picture, thorough=False)):
            memory.reader = StackReader(memory.backdrop.bare_squares)
            self.knows_the_table = self._is_vouched_for = True
            self._follow(picture, pose)
            return True
        if (pose := self.search.run(self._t, picture, twice=self.tracker is not None)) is None:
            return False
        if first_time and memory.backdrop:
            if (near := memory.backdrop.locate(picture, thorough=True)) is None:
                memory.backdrop = None  # it was of somewhere else, and says nothing of the light here
            self.knows_the_table, pose = bool(near), near or pose
        self._is_vouched_for = False
        self._adopt(picture, pose)
        return True

    def _adopt(self, picture: Picture, pose: Pose) -> None:
        """Takes a mat named from the near edge, and names its squares as they most likely were before."""
        memory = self.memory
        self._turn_costs = (0.0, TURNED, TURNED, TURNED)
        if memory.look:
            tiles = memory.learner.known
            costs = turn_costs(StackReader().look(memory.view_of(picture, pose), tiles), memory.look, tiles)
            turn = int(costs.argmin())
            pose = Pose.from_marks(renamed(pose.marks, turn), size_of(picture))
            self._turn_costs = tuple(np.roll(costs, -turn).tolist())
            if min(self._turn_costs[1:]) < CONFIG.most_odds:  # its squares might be compared with others
                memory.reader = StackReader()
        self._follow(picture, pose)

    def _follow(self, picture: Picture, pose: Pose) -> None:
        self.tracker, self._looked_at, self._restless = MatTracker(picture, pose), -math.inf, None
        self.tracker.follow(self._t, picture)

    def _observe(self, picture: Picture, tracker: MatTracker, moving_arm: Arm | None) -> observation.View:
        memory, restless, self._restless = self.memory, self._restless, None
        view = memory.view_of(picture, tracker.pose)
        arm = moving_arm or (tracker.motion.arm() if tracker.is_locked else None)
        if arm and self.reaches.under_way and self._is_plainly_hand(view, arm):
            return Busy()
        enough = CONFIG.unchanged_squares if memory.learner.known.is_known else 9
        is_due = self._t - tracker.proved_at > CONFIG.prove_s or not isinstance(self._view, Sighting | Busy)
        pose = tracker.pose
        if is_due or not tracker.is_locked or memory.reader.unchanged_squares(view) < enough:
            if trouble := self._trouble(picture, tracker):
                return trouble
            if self.tracker is not tracker:
                return Blind(Obstacle.MOVING)
            view = view if tracker.pose is pose else memory.view_of(picture, tracker.pose)
        memory.learner.measure_spares(picture, tracker.pose)
        reached = () if moving_arm else self.reaches.squares_since(self._reaches_seen)
        look = memory.learner.look(memory.reader, view, reached)
        if tracker.pose is not pose and not moving_arm:
            arm = tracker.motion.arm() if tracker.is_locked else None
        if self._shows_hand(look, arm):
            tracker.pose = pose  # with the X's hidden, the finder was only guessing
            if not self.reaches.under_way:
                self.reaches.see(self._t, arm or Arm.over(np.flatnonzero(look.under_hand)))
            return Busy()
        if self._may_be_pale_hand(look):
            return Busy()
        if moving_arm or (not tracker.is_locked and self._t - self._moved_at < CONFIG.settle_s):
            # A restless picture is believed only once two looks agree.
            self._restless = look
            if restless is None or _changed(restless, look):
                return Busy() if moving_arm else Blind(Obstacle.MOVING)
        return self._sighted(look, tracker, hand_near=moving_arm is not None)

    def _trouble(self, picture: Picture, tracker: MatTracker) -> Blind | Busy | None:
        """Why the mat can't be read, if it can't. It may be found afresh instead."""
        proof = tracker.prove(self._t, picture)
        if not tracker.pose.is_inside(tracker.size_wh) and (proof is Proof.THERE or tracker.is_locked):
            return Blind(Obstacle.CUT_OFF)
        blurred = crispness(picture) < CONFIG.blurred * tracker.crispness
        if proof is Proof.THERE:
            self.search.restart()
            return Blind(Obstacle.BLURRED) if blurred else None
        view = self.memory.view_of(picture, tracker.pose)
        is_known = self._is_vouched_for or self.memory.learner.known.is_known
        if proof is Proof.MISSING and is_known and self.memory.has_seen(view):
            return None
        look = self.memory.reader.look(view, self.memory.learner.guess) if tracker.is_locked else None
        if look and look.under_hand.any() and self._shows_hand(look, tracker.motion.arm()):
            return Busy()
        if self._find(picture):
            return None
        if self.search.is_cut_off or blurred:
            return Blind(Obstacle.CUT_OFF if self.search.is_cut_off else Obstacle.BLURRED)
        if look and look.hidden.sum() > 1:
            return Blind(Obstacle.COVERED)
        return Blind(
            Obstacle.NO_MAT if tracker.is_locked or self._t - self._moved_at > CONFIG.settle_s else Obstacle.MOVING
        )

    def _is_plainly_hand(self, view: View, arm: Arm) -> bool:
        """By the one portrait that the arm covers most, which saves reading nine."""
        memory = self.memory
        if memory.look and memory.look.glared[arm.most]:
            return False
        answers = memory.reader.read(view, arm.most, memory.learner.guess).answers
        return bool(answers[outputs.UNDER_HAND] > CONFIG.plainly_under_hand)

    def _shows_hand(self, look: Look, arm: Arm | None) -> bool:
        """A hand is attached to something. What is not, and lies quite still, merely covers its squares."""
        resting = self._t - self._moved_at > CONFIG.resting_s
        if look.under_hand.any():
            return arm is not None or not resting
        # The network may take a dark fingertip for a tile, but a tile is not joined to an arm.
        changed = [each for each in arm.squares if look.untouched[each] < 0 and look.occupied[each]] if arm else []
        return bool((look.answers[changed, outputs.UNDER_HAND] > CONFIG.hand_with_arm).any())

    def _may_be_pale_hand(self, look: Look) -> bool:
        """Whether there is glare that has yet to last."""
        before = self.memory.look
        is_new = (look.glared & ~before.glared if before else look.glared).any()
        self._glare_since = min(self._glare_since, self._t) if is_new else math.inf
        return bool(is_new and self._t - self._glare_since < CONFIG.new_glare_s)

    def _sighted(self, look: Look, tracker: MatTracker, *, hand_near: bool) -> Sighting | Busy:
        memory, before = self.memory, self.memory.look
        if memory.notice_new_set(self._t, look):
            look = memory.learner.look(memory.reader, look.view)
        changed = _changed(before, look) if before and isinstance(self._view, Sighting | Busy) else []
        self.reaches.end(self._t, tracker.calm(self._t))
        count = self.reaches.count
        self.reaches.explain(changed, self._reaches_seen)
        if self.reaches.count > count and isinstance(self._view, Sighting):  # that hand ended a scene, as any does
            self._looked_at = -math.inf
            return Busy()
        memory.remember(self._t, look, tracker.size_wh)
        self._reaches_seen, tiles = self.reaches.count, memory.learner.guess
        tracker.motion.expect([(reading.height + 1) * tiles.thickness.spacings for reading in look.readings])
        same = before and before.readings == look.readings and isinstance(self._view, Sighting)
        if same and isinstance(self._view, Sighting) and self._view.hand_near == (hand_near or look.hand_in_sight):
            return self._view
        seen, advice = live_sighting(look, memory.learner.known), aim.advice(look, tiles)
        hand_near |= look.hand_in_sight
        return replace(seen, hand_near=hand_near, advice=next(iter(advice), None), turn_costs=self._turn_costs)


def _changed(before: Look, now: Look) -> list[Square]:
    """The squares that have plainly been touched between two looks."""
    heights = [one.height != other.height for one, other in zip(before.readings, now.readings, strict=True)]
    was_touched, is_touched = before.untouched < CONFIG.disturbed, now.untouched < CONFIG.disturbed
    changed = (is_touched & (before.untouched > CONFIG.untouched)) | ((was_touched | is_touched) & heights)
    changed |= before.occupied != now.occupied
    return [square for square in SQUARES if changed[square] and not (before.hidden | now.hidden)[square]]
