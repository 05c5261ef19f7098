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

from msgspec import structs

from referee.demo import RECORDING
from referee.errors import InputError, RefereeError
from referee.events import Event
from referee.files import checked
from referee.judge import commands as do
from referee.judge.setup import Name
from referee.rules.position import Player, Position
from referee.rules.rules import Rules
from referee.seats import SEATS, quarters
from referee.session import Options, Session
from referee.sources import cameras
from referee.sources.frames import Frame, Source
from referee.sources.live import Pushed
from referee.sources.photos import jpeg
from referee.sources.recording import Recording
from referee.storage.clips import Clip, RecentShots
from referee.storage.games import last_unfinished
from referee.storage.settings import Settings
from referee.storage.video import VideoFile
from referee.web.state import describe

_CALLS_SHOWN = 40
_PHONE_WAIT_S = 25
_PHONE_SILENT = "No pictures are coming from the phone. Keep its page open and its screen on."
_AFTER_FAULT_S = 0.25

Announce = Callable[[Iterable[Event], Session], None]


class Room:
    """It holds the players' own session, and shows either that or a recording's, which touches nothing of theirs."""

    def __init__(
        self, options: Options, settings: Settings, side: Source | None, video: VideoFile | None, announce: Announce
    ) -> None:
        self._options, self._settings, self._announce = options, settings, announce
        self._side, self._video = side, video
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
        self.session = self._own = self._session(options)
        self.shots = RecentShots()
        self._clip: Clip | None = None
        self._resumable = None if options.resume or not options.games else last_unfinished(options.games)

    def run(self) -> None:
        """Referees until `stop`."""
        if self._source is None:
            self._choose_first_source()
        while self._running:
            try:
                self._said(self.session.unsaid())
                self._publish()
                with suppress(queue.Empty):
                    self._grant(*self._wishes.get(block=self._steps is None, timeout=0.25))
                if self._steps is not None:
                    self._step(self._steps)
            except BrokenPipeError:
                raise
            except Exception as error:
                self.session.survive(error)
                time.sleep(_AFTER_FAULT_S)
                if self._source and self._source.live:
                    self._steps = self.session.steps(self._source, self._side)

    def stop(self) -> None:
        self._running = False

    def close(self) -> None:
        if self._source:
            self._source.close()
        self._show(self._own)
        self._own.close()
        self.uploads.cleanup()

    def ask(self, wish: Callable[[], Any]) -> Future[Any]:
        """Has the referee's own thread do something, between two frames."""
        answer: Future[Any] = Future()
        self._wishes.put((wish, answer))
        return answer

    def use(self, source: Source, replay: Options | None = None) -> None:
        """A camera carries on with the players' game. A recording is a game of its own, under `replay`."""
        self._show(self._own if source.live else self._session(replay or Options()))
        earlier, self._source, self._notice = self._source, source, ""
        if earlier:
            earlier.close()
        if source.live and self._own.picture is not None:
            self._own.change_camera()
        self.phone = self.phone if source is self.phone else None
        self._steps = self.session.steps(source, self._side)

    def obey(self, order: str, details: dict[str, Any]) -> dict[str, Any]:
        """Does what a button on the page says. `moment` in the details is that of the state on show at the time."""
        state = self.session.state

        def position() -> Position:
            return state.from_seats(Position.parse(details["position"]))

        def tell(command: do.Command) -> None:
            self._said(self.session.obey(replace(command, moment=details.get("moment"))))

        orders: dict[str, Callable[[], Any]] = {
            "allow": lambda: tell(do.Allow()),
            "undo": lambda: tell(do.Undo()),
            "new-game": lambda: tell(do.StartAgain()),
            "correct": lambda: tell(do.Correct(position(), Player(details["player"]))),
            "pause": lambda: tell(do.Pause(bool(details["paused"]))),
            "seat": lambda: self._choose_seat(details["seat"]),
            "corners": lambda: self._corners(details["corners"]),
            "settings": lambda: self._change_settings(details),
            "camera": lambda: self._use_camera(str(details["number"])),
            "demo": lambda: self.use(Recording(RECORDING, paced=True)),
            "phone": self._use_phone,
            "resume": self._resume,
            "hold-clip": self._hold_clip,
            "wrong-call": lambda: self._save_clip(Position.parse(details["position"])),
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

    def _session(self, options: Options) -> Session:
        return Session(options, two_cameras=self._side is not None, video=self._video)

    def _show(self, session: Session) -> None:
        if session is not self.session:
            if self.session is not self._own:
                self.session.close()
            self.session, self.shots, self._clip = session, RecentShots(), None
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
            self.shots.add(step[0], self.session.state)
            return
        assert self._source
        self._steps = None
        try:
            self._said(list(self.session.last_words(self._source)))
        except RefereeError as error:
            self._notice = str(error)

    def _grant(self, wish: Callable[[], Any], answer: Future[Any]) -> None:
        if answer.set_running_or_notify_cancel():
            try:
                answer.set_result(wish())
            except RefereeError as error:
                answer.set_exception(error)
            except Exception:
                answer.set_exception(RefereeError("I hit a fault of my own, and couldn't do that."))
                raise

    def _said(self, events: list[Event]) -> None:
        for event in events:
            self._call_count += 1
            self._calls.append(event.to_json() | {"id": self._call_count})
            if event.event == "illegal" and self.session.picture is not None:
                before = self.shots.last_in_order
                self.foul_pictures = {"after": jpeg(self.session.picture, 85, 1280)} | (
                    {"before": before.jpeg} if before else {}
                )
            if event.event == "warning":
                self._notice = event.message
            if event.event == "players":
                self._tie_names()
        if events:
            self._publish()
            self._announce(events, self.session)

    def _publish(self) -> None:
        source = self._source
        phone = self.phone_url and {
            "url": self.phone_url,
            "heard": self.phone_heard,
            "chosen": self.phone is not None,
            "slow": time.monotonic() - self._began > _PHONE_WAIT_S,
        }
        setup, fresh = self.session.state.setup, self.session is self._own and len(self._own.state.game.turns) < 3
        state = describe(self.session, self._calls) | {
            "source": source
            and {
                "name": "the demo" if source.name == str(RECORDING) else source.name,
                "live": source.live,
                "ended": self._steps is None,
            },
            "phone": phone,
            "notice": self._notice,
            "resumable": self._resumable.name if self._resumable and fresh else None,
            "settings": {"names": setup.names, "rules": asdict(setup.rules), "move_sound": self._settings.move_sound},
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
        self._remember(structs.replace(self._settings, camera=camera.name))

    def _use_phone(self) -> None:
        if not self.phone_url:
            raise InputError("To use a phone, start the referee with `referee --phone`.")
        if self.phone is None:
            self.phone = Pushed("the phone", _PHONE_SILENT)
            self.use(self.phone)

    def _corners(self, corners: list[tuple[float, float]]) -> None:
        if (picture := self.session.picture) is None:
            raise InputError("There is no picture to mark yet.")
        self.session.observer.place_mat(picture, corners)

    def _hold_clip(self) -> None:
        self._clip = self.shots.clip(self.session.state, self.session.calibration())

    def _save_clip(self, position: Position) -> dict[str, str]:
        clip = self._clip or self.shots.clip(self.session.state, self.session.calibration())
        folder, self._clip = clip.save(clip.state.from_seats(position)), None
        return {"folder": str(folder)}

    def _choose_seat(self, seat: str) -> None:
        self._said(self.session.obey(do.ChooseSeat(chosen := SEATS[quarters(seat)])))
        if self.session is self._own:
            self._remember(structs.replace(self._settings, seat=chosen))

    def _change_settings(self, changes: dict[str, Any]) -> None:
        """Only what the players changed is remembered, and never a flag, or a resumed game's or a recording's own."""
        state, settings = self.session.state, self._settings
        rules = checked(asdict(state.setup.rules) | changes.get("rules", {}), Rules, "The request")
        texts = checked(changes.get("names", state.setup.names), tuple[str, str], "The request")
        if texts != state.setup.names:
            a, b = (Name(*tied) for tied in zip(texts, (name.colour for name in state.names), strict=True))
            self._said(self.session.obey(do.Rename((a, b))))
            settings = settings.with_names(self.session.state.names)
        self._said(self.session.obey(do.ChooseRules(rules)))
        altered = dict(asdict(rules).items() - asdict(state.setup.rules).items())
        settings = structs.replace(settings, rules=replace(settings.rules, **altered))
        settings = settings if self.session is self._own else self._settings
        self._remember(structs.replace(settings, move_sound=bool(changes.get("move_sound", settings.move_sound))))

    def _tie_names(self) -> None:
        """A name that was given before its colour was seen is remembered with that colour."""
        names = self._own.state.names
        if any(self._settings.names) and {name.text for name in names} == set(self._settings.names):
            with suppress(InputError):  # saving the game will say that the disk is full
                self._remember(self._settings.with_names(names))

    def _remember(self, settings: Settings) -> None:
        changed, self._settings = settings != self._settings, settings
        if changed:
            settings.save()

    def _resume(self) -> None:
        if not self._resumable or self.session is not self._own:
            raise InputError("There is no unfinished game to take up.")
        resumed = self._session(replace(self._options, resume=self._resumable, seat=None))
        self._own.close()
        self._show(resumed)
        self._own, self._resumable = resumed, None
        if self._source and self._steps:
            self._steps = resumed.steps(self._source, self._side)
