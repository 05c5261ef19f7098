"""The last seconds of play, so that a wrong call can be saved as a case for the benchmark."""

from __future__ import annotations

import json
from collections import deque
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import Any

from referee.common.arrays import Array, Picture
from referee.common.errors import InputError
from referee.common.files import new_folder, write_whole
from referee.common.frame import Frame
from referee.game.phases import Astray
from referee.game.rotation import rotated
from referee.game.state import GameState
from referee.rules.position import Player, Position
from referee.rules.rules import results
from referee.rules.seats import Seat
from referee.rules.turn import Turn
from referee.sources.photos import decode, jpeg
from referee.storage.calibration import Calibration
from referee.storage.pictures import MatPicture
from referee.storage.record import FILE, SET_FILE, Record
from referee.storage.settings import home
from referee.storage.video import VideoFile
from referee.views.seating import seated
from referee.views.verdict import judge_move
from referee.views.words import Words

VERSION = 1
SECONDS = 45
_FOLDER, _VIDEO = "wrong-calls", "game.mp4"
_EVERY_S = 0.09
_LONGEST_SIDE = 1280
_HOLD_S = 3.0  # the last frame stays this long, so that there is time for a call
_LOST_S = 3.0  # with no mat in the picture, after which that is the wrong call
_STILL_S = 8.0  # time for several searches for the mat


@dataclass(frozen=True)
class Shot:
    """A whole picture, as the page shows it."""

    t: float
    jpeg: bytes
    state: GameState
    outline: Array | None  # of the part that may be saved, as shares of the picture's width; None with no mat in it

    def picture(self) -> Picture:
        return decode(self.jpeg, "the clip")


class RecentShots:
    def __init__(self) -> None:
        self._shots: deque[Shot] = deque()
        self.last_in_order: Shot | None = None

    @property
    def latest(self) -> Shot | None:
        return self._shots[-1] if self._shots else None

    def add(self, frame: Frame, state: GameState, outline: Array | None) -> None:
        if frame.picture is None or (self._shots and frame.t - self._shots[-1].t < _EVERY_S):
            return
        shares = None if outline is None else outline / frame.picture.shape[1]
        shot = Shot(frame.t, jpeg(frame.picture, longest_side=_LONGEST_SIDE), state, shares)
        self._shots.append(shot)
        self.last_in_order = shot if state.sight.in_order else self.last_in_order
        while frame.t - self._shots[0].t > SECONDS:
            self._shots.popleft()

    def clip(self, state: GameState, learned: Calibration | None) -> Clip | WholeClip:
        """This instant, held so that it can be labelled while play goes on."""
        if (latest := self.latest) is None:
            raise InputError("I have had no picture yet, so there is no call to save.")
        if all(shot.outline is None for shot in self._shots if latest.t - shot.t < _LOST_S):
            return WholeClip(latest)
        return Clip(tuple(self._shots), state, learned)


@dataclass(frozen=True)
class WholeClip:
    """A picture in which no mat was found, so that none of it can be left out. One picture can be seen at a glance."""

    shot: Shot

    def save(self) -> Path:
        """Saves it as a short video. The user must have seen it, and agreed."""
        folder = new_folder(home() / _FOLDER, datetime.now().astimezone())
        picture = self.shot.picture()
        with closing(VideoFile(folder / _VIDEO)) as video:
            video.add(0, picture)
            video.add(_STILL_S, picture)
        _write_truth(folder, self.shot.state.setup.seat, None, [])
        return folder


@dataclass(frozen=True)
class Clip:
    shots: tuple[Shot, ...]
    state: GameState
    learned: Calibration | None

    def save(self, right: Position) -> Path:
        """Saves what led up to the last call, labelled with what was really on the mat, in the players' notation."""
        state = self.state
        turns = state.game.turns
        right = rotated(right, -state.setup.quarters)
        if right == state.on_mat:
            raise InputError("That is what I saw. Change the stacks that I got wrong, and then save the clip.")
        missed = any(right in results(state.setup.rules, state.position, mover) for mover in turns[-1].movers)
        shots = self._since(turns if missed or isinstance(state.phase, Astray) or len(turns) < 2 else turns[:-1])
        shots = list(dropwhile(lambda shot: shot.outline is None, shots))
        if not shots or self.learned is None:
            raise InputError(f"In the last {SECONDS} seconds I have no clear picture of the mat before that move.")
        now = datetime.now().astimezone()
        folder = new_folder(home() / _FOLDER, now)
        with closing(VideoFile(folder / _VIDEO)) as video:
            for shot in shots:
                if shot.outline is not None:  # or else the last picture of the mat stays
                    whole = shot.picture()
                    picture = MatPicture(whole, (shot.outline * whole.shape[1]).astype("int32")).blanked()
                video.add(shot.t, picture)
            video.add(shots[-1].t + _HOLD_S, picture)
        self.learned.save(folder / SET_FILE)
        write_whole(folder / FILE, Record(shots[0].state.game, now).to_bytes())
        _write_answer(folder, shots, right)
        return folder

    def _since(self, turns: tuple[Turn, ...]) -> list[Shot]:
        """The shots from the start of the last spell in which the mat was in order at these turns."""

        def at_turns(shot: Shot) -> bool:
            return shot.state.game.turns == turns and not isinstance(shot.state.phase, Astray)

        back = dropwhile(lambda shot: not (shot.state.sight.in_order and at_turns(shot)), reversed(self.shots))
        calm = [shot.t for shot in takewhile(at_turns, back) if shot.state.sight.in_order]
        return [shot for shot in self.shots if calm and shot.t >= calm[-1]]


def _write_answer(folder: Path, shots: list[Shot], right: Position) -> None:
    state = seated(shots[0].state)
    after = rotated(right, state.setup.quarters)
    hands = [round(shot.t - shots[0].t, 2) for shot in shots if shot.state.sight.hand] or [0.0]
    verdict = judge_move(state.setup.rules, state.position, after, state.game.now.to_move, Words())
    fact: dict[str, Any] = {"position": str(after), "start": hands[0], "released": hands[0], "clear": hands[-1]}
    fact |= (
        {"event": "move", "player": verdict.player}
        if verdict.legal
        else {"event": "illegal", "reasons": [verdict.reason]}
    )
    _write_truth(folder, state.seat, verdict.winner, [] if verdict.reason == "unchanged" else [fact])


def _write_truth(folder: Path, seat: Seat, winner: Player | None, events: list[dict[str, Any]]) -> None:
    truth = {"format": "walkabout-clip", "version": VERSION, "seat": seat, "winner": winner, "events": events}
    write_whole(folder / "truth.json", json.dumps(truth, indent=1).encode())
