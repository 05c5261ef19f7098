"""The referee as the page knows it. One thread runs it; the server's threads only ask and listen."""

from __future__ import annotations

import json
import queue
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from referee.demo import RECORDING
from referee.errors import InputError, RefereeError
from referee.events import Event
from referee.rules.position import Player, Position
from referee.sitting import Options, Sitting
from referee.sources import cameras
from referee.sources.frames import Frame, Source
from referee.sources.live import Pushed
from referee.sources.photos import jpeg
from referee.sources.recording import Recording
from referee.storage.archive import last_unfinished
from referee.storage.replay import Replay
from referee.storage.settings import Settings
from referee.storage.video import VideoFile
from referee.vision.marks import as_seen_from_near, marks_between
from referee.vision.view import size_of
from referee.watching import last_words
from referee.web.state import describe

_CALLS_SHOWN = 40
_PHONE_WAIT_S = 25
_PHONE_SILENT = "No pictures are coming from the phone. Keep its page open and its screen on."

Announce = Callable[[Iterable[Event], Sitting], None]


class Room:
    def __init__(
        self, options: Options, settings: Settings, side: Source | None, video: VideoFile | None, announce: Announce
    ) -> None:
        self._options, self._settings, self._side, self._video, self._announce = (
            options,
            settings,
            side,
            video,
            announce,
        )
        self.state = "{}"  # JSON, replaced whole
        self.listeners: set[Callable[[], None]] = set()
        self.phone_url: str | None = None
        self.phone: Pushed | None = None
        self.phone_heard = False
        self.foul_pictures: dict[str, bytes] = {}
        self.uploads = tempfile.TemporaryDirectory(prefix="walkabout-", ignore_cleanup_errors=True)
        self._wishes: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._source: Source | None = None
        self._steps: Iterator[tuple[Frame, list[Event]]] | None = None
        self._calls: deque[dict[str, Any]] = deque(maxlen=_CALLS_SHOWN)
        self._call_count = 0
        self._began, self._running, self._notice = time.monotonic(), True, ""
        self._sit(options)
        self._resumable = None if options.resume or not options.games else last_unfinished(options.games)

    def run(self) -> None:
        """Referees until `stop`."""
        if self._source is None:
            self._choose_first_source()
        while self._running:
            self._publish()
            with suppress(queue.Empty):
                self._grant(*self._wishes.get(block=self._steps is None, timeout=0.25))
            if self._steps is not None:
                self._step(self._steps)

    def stop(self) -> None:
        self._running = False

    def close(self) -> None:
        if self._source:
            self._source.close()
        self.uploads.cleanup()

    def ask(self, wish: Callable[[], Any]) -> Future[Any]:
        """Has the referee's own thread do something, between two frames."""
        answer: Future[Any] = Future()
        self._wishes.put((wish, answer))
        return answer

    def use(self, source: Source) -> None:
        """Another camera carries on with the same game; a recording is a game of its own."""
        earlier, self._source, self._notice = self._source, source, ""
        if earlier:
            earlier.close()
            if earlier.live and source.live:
                self.sitting.table.change_camera()
            else:
                self._sit(replace(self._options, resume=None, seat=None, calibration=None))
        self.phone = self.phone if source is self.phone else None
        self._steps = self.sitting.steps(source, self._side)

    def obey(self, order: str, details: dict[str, Any]) -> dict[str, Any]:
        """Does what a button on the page says."""
        sitting = self.sitting
        orders: dict[str, Callable[[], Any]] = {
            "allow": lambda: self._said(sitting.allow()),
            "undo": lambda: self._said(sitting.undo()),
            "new-game": lambda: self._said(sitting.new_game()),
            "correct": lambda: self._said(
                sitting.correct(Position.parse(details["position"]), Player(details["player"]))
            ),
            "pause": lambda: sitting.pause(paused=bool(details["paused"])),
            "seat": lambda: self._said(sitting.kept(sitting.table.seat(details["seat"]))),
            "corners": lambda: self._corners(details["corners"]),
            "settings": lambda: self._change_settings(details),
            "camera": lambda: self._use_camera(str(details["number"])),
            "demo": lambda: self.use(Recording(RECORDING, paced=True)),
            "phone": self._use_phone,
            "resume": self._resume,
            "wrong-call": lambda: {"folder": str(self.replay.save(sitting.table, Position.parse(details["position"])))},
        }
        try:
            return orders[order]() or {}
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
            raise InputError(f"I didn't understand the request {order!r}.") from None

    def play_upload(self, path: Path, name: str) -> None:
        try:
            recording = Recording(path, paced=True)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
        recording.name = name
        self.use(recording)
        for earlier in set(path.parent.iterdir()) - {path}:
            earlier.unlink()

    def _sit(self, options: Options) -> None:
        self.sitting, self.replay = Sitting(options, two_cameras=self._side is not None, video=self._video), Replay()
        self._calls.clear()

    def _choose_first_source(self) -> None:
        try:
            if self.phone_url:
                self._use_phone()
            elif camera := cameras.find(self._settings.camera) or next(iter(cameras.cameras()), None):
                self.use(cameras.open_camera(camera))
        except InputError as error:
            self._notice = str(error)

    def _step(self, steps: Iterator[tuple[Frame, list[Event]]]) -> None:
        if step := next(steps, None):
            self._said(step[1])
            self.replay.add(step[0], self.sitting.table)
            return
        assert self._source
        self._steps = None
        try:
            self._said(list(last_words(self.sitting.table, self._source)))
        except RefereeError as error:
            self._notice = str(error)

    def _grant(self, wish: Callable[[], Any], answer: Future[Any]) -> None:
        if answer.set_running_or_notify_cancel():
            try:
                answer.set_result(wish())
            except RefereeError as error:
                answer.set_exception(error)

    def _said(self, events: list[Event]) -> None:
        for event in events:
            self._call_count += 1
            self._calls.append(event.to_json() | {"id": self._call_count})
            if event.event == "illegal" and self.sitting.picture is not None:
                before = self.replay.last_calm
                self.foul_pictures = {"after": jpeg(self.sitting.picture, 85, 1280)} | (
                    {"before": before.jpeg} if before else {}
                )
            if event.event == "warning":
                self._notice = event.message
        if events:
            self._publish()
            self._announce(events, self.sitting)

    def _publish(self) -> None:
        source = self._source
        phone = self.phone_url and {
            "url": self.phone_url,
            "heard": self.phone_heard,
            "chosen": self.phone is not None,
            "slow": time.monotonic() - self._began > _PHONE_WAIT_S,
        }
        fresh = len(self.sitting.table.judge.sheet.turns) < 3
        state = describe(self.sitting, self._calls) | {
            "source": source
            and {
                "name": "the demo" if source.name == str(RECORDING) else source.name,
                "live": source.live,
                "ended": self._steps is None,
            },
            "phone": phone,
            "notice": self._notice,
            "resumable": self._resumable.name if self._resumable and fresh else None,
            "settings": asdict(
                replace(self._settings, names=self.sitting.table.names, rules=self.sitting.table.judge.sheet.rules)
            ),
        }
        if (text := json.dumps(state)) != self.state:
            self.state = text
            for listener in tuple(self.listeners):
                listener()

    def _use_camera(self, number: str) -> None:
        if (camera := cameras.find(number)) is None:
            raise cameras.absent(number)
        if (
            not self._source
            or self._source.name != camera.name
            or sum(other.name == camera.name for other in cameras.cameras()) > 1
        ):
            self.use(cameras.open_camera(camera))
        self._change_settings({"camera": camera.name})

    def _use_phone(self) -> None:
        if not self.phone_url:
            raise InputError("To use a phone, start the referee with `referee --phone`.")
        if self.phone is None:
            self.phone = Pushed("the phone", _PHONE_SILENT)
            self.use(self.phone)

    def _corners(self, corners: list[tuple[float, float]]) -> None:
        if (picture := self.sitting.picture) is None:
            raise InputError("There is no picture to mark yet.")
        self.sitting.table.eye.begin(picture, as_seen_from_near(marks_between(corners, size_of(picture))))

    def _change_settings(self, changes: dict[str, Any]) -> None:
        self._settings = settings = self._settings.changed(changes)
        table = self.sitting.table
        if "rules" in changes:
            self._options = replace(self._options, rules=settings.rules)
            table.judge.sheet.rules = settings.rules
            self._said(self.sitting.kept(table.judge.sheet.conclude(table.t)))
        if "names" in changes:
            self._options = replace(self._options, names=settings.names)
            table.name_players(settings.names)
        settings.save()

    def _resume(self) -> None:
        if not self._resumable:
            raise InputError("There is no unfinished game to take up.")
        self._sit(replace(self._options, resume=self._resumable))
        self._resumable = None
        if self._source and self._steps:
            self._steps = self.sitting.steps(self._source, self._side)
