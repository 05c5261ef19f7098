"""One camera's frames in, and what it can see of the mat out. Most frames cost only a thumbnail."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from referee.common.arrays import Picture
from referee.vision.appearance import Appearance
from referee.vision.camera import aim
from referee.vision.camera.knowledge import Knowledge
from referee.vision.camera.mat_keeper import MatKeeper
from referee.vision.camera.schedule import Schedule
from referee.vision.config import VisionConfig
from referee.vision.hands.detector import HandDetector
from referee.vision.hands.motion import Arm
from referee.vision.hands.reaches import Reaches
from referee.vision.mat.crop import Crop
from referee.vision.mat.finder import Finder
from referee.vision.mat.scale import size_of
from referee.vision.mat.tracker import MatTracker, Proof
from referee.vision.observation import Advice, Blind, Busy, Colour, Obstacle, Sighting, View
from referee.vision.stacks.evidence import live_sighting
from referee.vision.stacks.look import Look
from referee.vision.stacks.reader import Reader
from referee.vision.tiles.colours import are_alike


class Watcher:
    """What one camera sees. Squares are named as if A sat at the edge nearest it when the mat was first found."""

    def __init__(self, finder: Finder, reader: Reader, config: VisionConfig, known: Appearance | None = None) -> None:
        self._config = config
        self._schedule = Schedule(config)
        self._hands = HandDetector(config)
        self.knowledge = Knowledge(finder, reader, config, known)
        self.mat = MatKeeper(finder, reader, config, self.knowledge)
        self.reaches = Reaches(config)
        self.view: View = Blind(Obstacle.NO_MAT)
        self._restless: Look | None = None  # the last look past something moving
        self._keeps_set = False
        self._reaches_seen = 0  # by the last sighting
        self._was_idle_reach = False  # which found nothing changed, so a pale hand may yet have been in the way

    @property
    def frame_s(self) -> float:
        """How long the next frame can wait."""
        return self._schedule.frame_s(has_mat=self.mat.tracker is not None)

    def see(self, t: float, picture: Picture, *, keeps_set: bool = False) -> View:
        """Takes the next frame. Returns the same view as before, for as long as nothing new has been seen."""
        self._schedule.note_frame(t)
        self._keeps_set = keeps_set
        self.view = self._view_of(picture)
        return self.view

    def place_mat(self, picture: Picture, corners: Sequence[tuple[float, float]]) -> None:
        self.mat.place(self._t, picture, corners)
        self._look_afresh()

    def expect(self, colours: tuple[Colour | None, Colour | None]) -> None:
        self.knowledge.expect(colours)
        self._look_afresh()

    def settle(self, shown: Sequence[bool], *, took_part: bool) -> None:
        """Ends a scene in which the judge was `shown` these squares. Later looks are compared with its last."""
        knowledge = self.knowledge
        look = knowledge.look if took_part else None
        knowledge.album.settle(look, shown)
        if look:
            knowledge.look = knowledge.album.renewed(look)
            self.mat.turn_costs = ()
            if isinstance(self.view, Sighting):
                squares = live_sighting(knowledge.look, knowledge.learner.known).squares
                self.view = replace(self.view, squares=squares, turn_costs=())

    @property
    def _t(self) -> float:
        return self._schedule.t

    def _view_of(self, picture: Picture) -> View:
        if picture[::16, ::16].max() < self._config.black:
            self._schedule.note_movement()
            return Blind(Obstacle.DARK)
        if self.mat.tracker and size_of(picture) != self.mat.tracker.size_wh:
            self.mat.lose()
        if self.mat.tracker is None:
            self._find_mat(picture)
        tracker = self.mat.tracker
        if tracker is None:
            if self.mat.search.is_cut_off:
                return Blind(Obstacle.CUT_OFF)
            return Blind(Obstacle.NO_MAT, Advice.DIM if aim.is_dim(picture, self._config) else None)
        moving_arm = self._follow(picture, tracker)
        in_sight = isinstance(self.view, Sighting)
        is_restless = self._restless is not None
        if moving_arm and in_sight and not is_restless:  # a hand has come, and that takes no look to tell
            self._schedule.note_look()
            return Busy()
        if not self._schedule.is_look_due(settled=in_sight and not self._was_idle_reach, restless=is_restless):
            return self.view
        self._schedule.note_look()
        return self._look(picture, tracker, moving_arm)

    def _find_mat(self, picture: Picture) -> bool:
        is_found = self.mat.find(self._t, picture)
        if is_found:
            self._look_afresh()
        return is_found

    def _look_afresh(self) -> None:
        self._schedule.look_at_once()
        self._restless = None

    def _follow(self, picture: Picture, tracker: MatTracker) -> Arm | None:
        """Follows the mat into this frame. Returns the arm that is moving over it, if there is one."""
        arm = None
        if tracker.follow(self._t, picture):
            self._schedule.note_movement()
            arm = self._arm(tracker)
        self._schedule.note_arm(arm)
        if arm:
            self.reaches.see(self._t, arm)
        return arm

    def _arm(self, tracker: MatTracker) -> Arm | None:
        return self._hands.resting.reaching(tracker.arm(), self.knowledge.look)

    def _look(self, picture: Picture, tracker: MatTracker, moving_arm: Arm | None) -> View:
        """What a full look shows: the mat is proved if need be, its squares are read, and hands are ruled out."""
        knowledge = self.knowledge
        restless = self._restless
        self._restless = None
        unproved_pose = tracker.pose
        crop = knowledge.crop_of(picture, tracker.pose)
        arm = moving_arm or self._arm(tracker)
        if arm and self.reaches.under_way and self._is_plainly_hand(crop, arm):
            self._hands.resting.see(self._t, self._hands.resting.covered_by(arm))
            return Busy()

        if self._needs_proof(crop, tracker):
            if trouble := self._prove_mat(picture, tracker):
                return trouble
            if self.mat.tracker is not tracker:
                return Blind(Obstacle.MOVING)
            if tracker.pose is not unproved_pose:
                crop = knowledge.crop_of(picture, tracker.pose)
                arm = moving_arm or self._arm(tracker)

        knowledge.learner.measure_spares(picture, tracker.pose)
        reached = () if moving_arm else self.reaches.squares_since(self._reaches_seen)
        look = knowledge.learner.look(knowledge.album, crop, reached)

        self._hands.resting.see(self._t, look.under_hand)
        if self._hands.shows_hand(look, arm, self._schedule.still_s):
            tracker.pose = unproved_pose  # with the X's hidden, the finder was only guessing
            if not self.reaches.under_way:
                self.reaches.see(self._t, arm or Arm.over(int(look.under_hand.argmax())))
            return Busy()
        if self._hands.may_be_pale_hand(self._t, look, knowledge.look):
            return Busy()
        is_shaking = not tracker.is_locked and self._schedule.still_s < self._config.settle_s
        if moving_arm or is_shaking:  # such a picture is believed only once two looks agree
            self._restless = look
            if restless is None or look.touched_since(restless):
                return Busy() if moving_arm else Blind(Obstacle.MOVING)
        return self._accept(look, tracker, hand_near=moving_arm is not None)

    def _is_plainly_hand(self, crop: Crop, arm: Arm) -> bool:
        """Whether a portrait that the arm covers most shows a hand, which saves reading nine."""
        knowledge = self.knowledge
        look = knowledge.look
        squares = [square for square in self._hands.resting.furthest_in(arm) if not (look and look.glared[square])]
        readings = (knowledge.album.read(crop, square, knowledge.learner.guess) for square in squares)
        return any(map(self._hands.is_plainly_hand, readings))

    def _needs_proof(self, crop: Crop, tracker: MatTracker) -> bool:
        if isinstance(self.view, Blind) or not tracker.is_locked or self._t - tracker.proved_at > self._config.prove_s:
            return True
        enough = self._config.unchanged_squares if self.knowledge.learner.known.is_known else 9
        return self.knowledge.album.unchanged_squares(crop) < enough

    def _prove_mat(self, picture: Picture, tracker: MatTracker) -> Blind | Busy | None:
        """Checks that the mat is there, or finds it afresh. Returns why it can't be read, if it can't."""
        proof = tracker.prove(self._t, picture)
        if not tracker.pose.is_inside(tracker.size_wh) and (proof is Proof.THERE or tracker.is_locked):
            return Blind(Obstacle.CUT_OFF)
        if proof is Proof.THERE:
            self.mat.search.restart()
            return Blind(Obstacle.BLURRED) if tracker.is_blurred(picture) else None
        crop = self.knowledge.crop_of(picture, tracker.pose)
        if (proof is Proof.MISSING or not tracker.was_proved) and self.mat.recognises(crop):
            return None
        look = self.knowledge.album.look(crop, self.knowledge.learner.guess) if tracker.is_locked else None
        if look and look.under_hand.any() and self._hands.shows_hand(look, self._arm(tracker), self._schedule.still_s):
            return Busy()
        # With a row of X's behind a hand, the finder would make up the grid from the spares.
        if self._hands.resting.hides(look).any() or self._find_mat(picture):
            return None
        return Blind(self._why_no_mat(picture, tracker, look))

    def _why_no_mat(self, picture: Picture, tracker: MatTracker, look: Look | None) -> Obstacle:
        if self.mat.search.is_cut_off:
            return Obstacle.CUT_OFF
        if tracker.is_blurred(picture):
            return Obstacle.BLURRED
        if look and look.hidden.sum() > 1:
            return Obstacle.COVERED
        is_steady = tracker.is_locked or self._schedule.still_s > self._config.settle_s
        return Obstacle.NO_MAT if is_steady else Obstacle.MOVING

    def _accept(self, look: Look, tracker: MatTracker, *, hand_near: bool) -> Sighting | Busy:
        """Takes a look with no hand in it. Returns its sighting, unless a hand has come and gone unseen."""
        knowledge = self.knowledge
        before = knowledge.look
        if not self._keeps_set and knowledge.notice_new_set(self._t, look):
            look = knowledge.learner.look(knowledge.album, look.crop)
        self.reaches.end(self._t, tracker.calm(self._t))
        count = self.reaches.count
        if before and not isinstance(self.view, Blind):
            touched = look.touched_since(before)
            self._was_idle_reach = count > self._reaches_seen and not touched
            self.reaches.explain(touched, self._reaches_seen)
        if self.reaches.count > count and isinstance(self.view, Sighting):  # that hand ended a scene, as any does
            self._schedule.look_at_once()
            return Busy()

        knowledge.remember(self._t, look, tracker.size_wh)
        self._reaches_seen = self.reaches.count
        tiles = knowledge.learner.guess
        tracker.motion.expect([(reading.height + 1) * tiles.thickness.spacings for reading in look.readings])

        hand_near = hand_near or look.hand_in_sight
        is_unchanged = before is not None and before.readings == look.readings
        if is_unchanged and isinstance(self.view, Sighting) and self.view.hand_near == hand_near:
            return self.view
        seen = live_sighting(look, knowledge.learner.known)
        advice = next(iter(aim.advice(look, tiles)), None)
        alike = are_alike(look, knowledge.learner.known)
        return replace(seen, hand_near=hand_near, advice=advice, alike=alike, turn_costs=self.mat.turn_costs)
