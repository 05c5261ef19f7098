"""Wires cameras to the judge, and carries the one thing that flows back: positions to learn from."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import takewhile
from operator import eq

from referee.calibration import Calibration, words_for
from referee.events import Event
from referee.judge.judge import Judge
from referee.rules.game import Turn
from referee.rules.position import EMPTY, SQUARES, Player, Position, differences, turned
from referee.rules.rules import Rules
from referee.rules.words import Words
from referee.seats import SEATS, SIDES, Seat, Seating, quarters
from referee.sighting import Blind, Busy, Observation, Sighting
from referee.sources.frames import Frame
from referee.vision.debug import Debug
from referee.vision.eye import Eye
from referee.vision.lessons import Lessons
from referee.vision.tile_set import samples, warm_up

_MOST_LOOKS_PER_S = 16
_NEW_SET_S = 1.5


@dataclass
class _Camera:
    eye: Eye
    observation: Observation = field(default_factory=Busy)


class Table:
    """One game after another on one mat."""

    def __init__(
        self,
        rules: Rules,
        seat: Seat | None = None,
        calibration: Calibration | None = None,
        *,
        two_cameras: bool = False,
        side_seat: Seat | None = None,
        debug: Debug | None = None,
    ) -> None:
        self.judge = Judge(rules, under_way=calibration is not None)
        self.seating = Seating(seat or (calibration.seat if calibration else None))
        self.names = ("", "")
        self._seat_told = seat is not None
        self._calibration = calibration
        main = _Camera(Eye(calibration._scene, calibration._tiles.samples) if calibration else Eye())
        self._cameras = [main, _Camera(Eye())] if two_cameras else [main]
        self._side_seat = side_seat and SEATS[quarters(side_seat)]
        self._debug = debug or Debug(None)
        self.t = self._due = 0.0
        self.ready = False
        self._strange_since: float | None = None
        self._merged: tuple[list[Observation], Seat, Observation] | None = None
        self._learned_from = self.judge.sheet.turns
        self._put_words()

    @property
    def eye(self) -> Eye:
        return self._cameras[0].eye

    @property
    def observation(self) -> Observation:
        return self._merged[2] if self._merged else Blind("")

    def wants(self, t: float) -> bool:
        """Whether a frame at this time is worth decoding in full."""
        return t >= self._due

    def see(self, *frames: Frame) -> list[Event]:
        """One frame from each camera, the main one first."""
        t = self.t = frames[0].t
        self._due = t + 1 / _MOST_LOOKS_PER_S
        for number, (camera, frame) in enumerate(zip(self._cameras, frames, strict=True)):
            look = camera.eye.look
            camera.observation = Blind(frame.trouble) if frame.picture is None else camera.eye.see(t, frame.picture)
            if camera.eye.look and camera.eye.look is not look:
                self._debug.look(camera.eye.look, f"{t:08.2f}{'-side' * number}")
        events = self._announce_mat(frames[0])
        reaches = self.eye.reaches
        observation = self._merge()
        self._notice_new_set(observation)
        calls = self.judge.see(t, observation, reaches.count)
        if not self.seating.told and (moves := [call for call in calls if call.event == "move"]):
            calls = self._infer_seats(calls, moves[-1], reaches.bearing)
        return events + self._learn(calls, self.judge.vouched)

    def overrule(self, events: list[Event], *, as_on_mat: bool) -> list[Event]:
        """Takes in what the players told the judge. If they said what is on the mat, that is learned too."""
        seen = isinstance(self.observation, Sighting)
        return self._learn(events, self.judge.sheet.now.position if as_on_mat and seen else None)

    def seat(self, seat: Seat) -> list[Event]:
        """The players say where A sits."""
        was, self.seating, self._seat_told = self.seating.seat, Seating(seat), True
        self._turn_from(was)
        return [self._seats_event(), *self.judge.sheet.conclude(self.t)]

    def name_players(self, names: tuple[str, str]) -> None:
        """An empty name stands for the player's colour."""
        self.names = names
        self._put_words()

    def change_camera(self) -> None:
        self.eye.lose_mat()
        self.judge.look_away()

    def resume(self, turns: tuple[Turn, ...]) -> None:
        self.judge.sheet.turns = self._learned_from = turns
        self.judge.sheet.conclude(0)
        self.judge.look_away()

    def marks(self) -> dict[str, tuple[float, float]]:
        if self.eye.pose is None:
            return {}
        pixels = self.eye.pose.marks.round(1).tolist()
        return {square.name: tuple(pixels[square.turned(-quarters(self.seating.seat))]) for square in SQUARES}

    def calibration(self) -> Calibration | None:
        """Everything learned so far by the main camera."""
        names = tuple(square.turned(quarters(self.seating.seat)) for square in SQUARES)
        return Calibration(self.eye.scene, names, self.eye.tiles) if self.eye.scene else None

    def _announce_mat(self, frame: Frame) -> list[Event]:
        if self.ready or self.eye.pose is None or frame.picture is None:
            return []
        self.ready = True
        warm_up()
        if self._calibration and self.eye.scene is not self._calibration._scene and not self._seat_told:
            self.seating = Seating(None)  # the calibration's seats were those of another table
        self._debug.marks(frame.picture, self.eye.pose.marks, f"{self.t:08.2f}")
        return [Event(event="ready", t=self.t, message="I can see the mat.", marks=self.marks())]

    def _turns(self, camera: _Camera) -> int:
        return quarters(self.seating.seat if camera is self._cameras[0] else self._side_seat or self.seating.seat)

    def _merge(self) -> Observation:
        """All cameras as one, with squares named from A's seat. It stays one object while nothing changes."""
        seen = [camera.observation for camera in self._cameras]
        if not self._merged or self._merged[:2] != (seen, self.seating.seat):
            sightings = [
                each.turned(self._turns(camera))
                for camera, each in zip(self._cameras, seen, strict=True)
                if isinstance(each, Sighting)
            ]
            if Busy() in seen:
                merged: Observation = Busy()
            elif len(sightings) == 2:
                merged = sightings[0].joined(sightings[1])
            else:
                merged = sightings[0] if sightings else seen[0]
            self._merged = (seen, self.seating.seat, merged)
            self._put_words(merged)
        return self._merged[2]

    def _notice_new_set(self, observation: Observation) -> None:
        """A first tile in neither known colour means that the players have brought out other tiles."""
        strange = (
            isinstance(observation, Sighting)
            and not observation.hand_near
            and any(square.strange for square in observation.squares)
        )
        if not strange or self.judge.sheet.now.position != EMPTY:
            self._strange_since = None
        elif self._strange_since is None:
            self._strange_since = self.t
        elif self.t - self._strange_since > _NEW_SET_S:
            for camera in self._cameras:
                camera.eye.lessons = Lessons()

    def _put_words(self, observation: Observation | None = None) -> None:
        sheet, tiles = self.judge.sheet, self.eye.tiles
        if isinstance(observation, Sighting) and self.eye.look and not tiles.knows_both:
            # A colour's first move is announced before it has been learned.
            reading = turned(observation.reading()[0], -quarters(self.seating.seat))
            colours = words_for([*tiles.samples, *samples(self.eye.look, reading)])
        else:
            colours = words_for(tiles.samples)
        sheet.words = Words(self.names[0] or colours.a, self.names[1] or colours.b)
        turns = quarters(self.seating.seat)
        sheet.doubted_sides = None if self.seating.sure else (SIDES[SEATS[turns]], SIDES[SEATS[turns - 1]])

    def _infer_seats(self, calls: list[Event], move: Event, bearing: complex) -> list[Event]:
        assert move.player
        was, knew = self.seating.seat, (self.seating.sure, self.seating.has_guessed)
        self.seating.reached(move.player, bearing)
        turns = self._turn_from(was)
        # The calls were worded before this reach was counted.
        moves = [
            self.judge.sheet.reworded(call, turns) for call in calls if call.event not in ("unclear", "win", "draw")
        ]
        self.judge.sheet.outcome = None
        said = [self._seats_event()] if turns or knew != (self.seating.sure, self.seating.has_guessed) else []
        return [*said, *moves, *self.judge.sheet.conclude(self.t)]

    def _turn_from(self, was: Seat) -> int:
        turns = (quarters(self.seating.seat) - quarters(was)) % 4
        self.judge.turn_round(turns)
        self._learned_from = tuple(turn.turned(turns) for turn in self._learned_from)
        self._put_words(self.observation)
        return turns

    def _seats_event(self) -> Event:
        seat, name = self.seating.seat, self.judge.sheet.words.name(Player.A)
        lead = "" if self.seating.told else "Going by your hands, " if self.seating.sure else "For now I assume that "
        return Event(
            event="seats",
            t=self.t,
            message=f"{lead}{name} sits at the picture's {seat} edge of the mat, so lines run between {SIDES[seat]}.",
            seat=seat,
        )

    def _learn(self, events: list[Event], vouched: Position | None) -> list[Event]:
        turns, before = self.judge.sheet.turns, self._learned_from
        self._learned_from, kinds = turns, {event.event for event in events}
        sound = sum(1 for _ in takewhile(bool, map(eq, turns, before))) if events else len(turns)
        if "resync" in kinds and sound > 2:
            sound -= 1  # the position before a correction may have been misread
        for camera in self._cameras:
            eye, back = camera.eye, -self._turns(camera)
            if "new-game" in kinds:
                eye.lessons.end_game()
            eye.lessons.unlearn_from(sound)
            if vouched is None or eye.look is None or not isinstance(camera.observation, Sighting):
                continue
            position = turned(vouched, back)
            eye.vouch(position)
            if turns != before:
                changed = differences(turned(before[-1].position, back), position)
                eye.lessons.learn(len(turns) - 1, eye.look, position, changed)
        return events
