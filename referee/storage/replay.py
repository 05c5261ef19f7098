"""The last seconds of play, so that a wrong call can be saved as a case for the benchmark."""

from __future__ import annotations

import json
from collections import deque
from contextlib import closing
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import Any

from referee.errors import InputError
from referee.files import write_whole
from referee.rules.game import Turn
from referee.rules.position import Position
from referee.rules.rules import results
from referee.rules.verdict import judge_move
from referee.sighting import Sighting
from referee.sources.frames import Frame
from referee.sources.photos import decode, jpeg
from referee.storage.archive import new_folder
from referee.storage.record import FILE, SET_FILE, Record
from referee.storage.settings import home
from referee.storage.video import VideoFile
from referee.table import Table

SECONDS = 45
_EVERY_S = 0.09
_LONGEST_SIDE = 1280
_HOLD_S = 3.0  # the last frame stays this long, so that there is time for a call


@dataclass(frozen=True)
class Moment:
    t: float
    jpeg: bytes
    turns: tuple[Turn, ...]
    calm: bool  # no hand, and the mat is in order
    hand: bool
    troubled: bool


class Replay:
    def __init__(self) -> None:
        self._moments: deque[Moment] = deque()
        self.last_calm: Moment | None = None

    @property
    def latest(self) -> Moment | None:
        return self._moments[-1] if self._moments else None

    def add(self, frame: Frame, table: Table) -> None:
        if frame.picture is None or (self._moments and frame.t - self._moments[-1].t < _EVERY_S):
            return
        seen = isinstance(table.observation, Sighting)
        self._moments.append(
            Moment(
                frame.t,
                jpeg(frame.picture, 85, _LONGEST_SIDE),
                table.judge.sheet.turns,
                seen and table.judge.in_order,
                not seen,
                table.judge.steward.trouble is not None,
            )
        )
        self.last_calm = self._moments[-1] if self._moments[-1].calm else self.last_calm
        while frame.t - self._moments[0].t > SECONDS:
            self._moments.popleft()

    def save(self, table: Table, right: Position) -> Path:
        """Saves what led up to the last call, labelled with the position that is really on the mat."""
        sheet, learned = table.judge.sheet, table.calibration()
        missed = any(right in results(sheet.rules, sheet.now.position, mover) for mover in sheet.now.movers)
        turns = sheet.turns if missed or table.judge.steward.trouble or len(sheet.turns) < 2 else sheet.turns[:-1]
        back = dropwhile(lambda moment: not (moment.calm and moment.turns == turns), reversed(self._moments))
        spell = takewhile(lambda moment: moment.turns == turns and not moment.troubled, back)
        start = min((moment.t for moment in spell if moment.calm), default=None)
        if start is None or learned is None:
            raise InputError(f"That move began more than {SECONDS} seconds ago, so I no longer have its pictures.")
        moments = [moment for moment in self._moments if moment.t >= start]
        hands = [moment.t - start for moment in moments if moment.hand] or [0.0]
        verdict = judge_move(sheet.rules, turns[-1].position, right, turns[-1].to_move, sheet.words)
        fact: dict[str, Any] = {
            "position": str(right),
            "start": round(hands[0], 2),
            "released": round(hands[0], 2),
            "clear": round(hands[-1], 2),
        }
        fact |= (
            {"event": "move", "player": verdict.player}
            if verdict.legal
            else {"event": "illegal", "reasons": [verdict.reason]}
        )
        truth = {
            "seat": table.seating.seat,
            "winner": verdict.winner,
            "events": [] if verdict.reason == "unchanged" else [fact],
        }
        folder = new_folder(home() / "wrong-calls")
        with closing(VideoFile(folder / "game.mp4")) as video:
            for moment in moments:
                video.add(moment.t, picture := decode(moment.jpeg, "the replay"))
            video.add(moments[-1].t + _HOLD_S, picture)
        learned.save(folder / SET_FILE)
        write_whole(folder / FILE, Record(sheet.rules, seat=table.seating.seat, turns=turns).to_bytes())
        write_whole(folder / "truth.json", json.dumps(truth, indent=1).encode())
        return folder
