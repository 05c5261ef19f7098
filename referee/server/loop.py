"""The one thread that referees for the page. The server's threads only ask it for things, and read its feed."""

from __future__ import annotations

import queue
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from referee.common.errors import RefereeError
from referee.game.state import GameState
from referee.host.options import Options
from referee.judge.commands import Collect
from referee.server.calls import with_events
from referee.server.feed import StateFeed
from referee.server.pairing import Pairing
from referee.server.phone_camera import PhoneCamera
from referee.server.replies import Utterance, page_state
from referee.server.requests import OWN_FAULT
from referee.server.room import Room
from referee.server.screen import Announce
from referee.sources.cameras import Cameras
from referee.sources.source import Source
from referee.storage.settings import Settings
from referee.storage.video import VideoFile
from referee.views.event import Event

_PUBLISH_S = 0.1  # between states, unless there is a call
_AFTER_FAULT_S = 0.1

_T = TypeVar("_T")


class FrameLoop:
    def __init__(
        self,
        options: Options,
        settings: Settings,
        announce: Announce,
        *,
        side: Source | None = None,
        video: VideoFile | None = None,
        pairing: Pairing | None = None,
        cameras: Cameras | None = None,
    ) -> None:
        self.room = Room(options, settings, self._show, announce, side, video, cameras or Cameras())
        self.feed = StateFeed()
        self.pairing = pairing
        self._requests: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._calls: list[Utterance] = []
        self._publish_at = 0.0
        self._running = True

    def run(self) -> None:
        """Referees until `stop`. A fault in one part is logged and told, and the others go on."""
        self._guarded(self._choose_first_source)
        while self._running:
            for part in (self._answer, self._step, self._publish_if_due):
                self._guarded(part)

    def stop(self) -> None:
        self._running = False

    def close(self) -> None:
        self.room.close()

    def ask(self, request: Callable[[], _T]) -> Future[_T]:
        """Has the loop's own thread do something, between two frames."""
        answer: Future[_T] = Future()
        self._requests.put((request, answer))
        return answer

    @property
    def _idle(self) -> bool:
        shown = self.room.shown
        return not (shown.playing and shown.source) or shown.source.paused

    def _guarded(self, part: Callable[[], None]) -> None:
        try:
            part()
        except BrokenPipeError:
            raise
        except Exception as error:
            self.room.shown.survive(error)
            time.sleep(_AFTER_FAULT_S)

    def _choose_first_source(self) -> None:
        if self.room.shown.source:
            return
        if self.pairing:
            self.room.watch(PhoneCamera())
        else:
            self.room.watch_first_camera()

    def _answer(self) -> None:
        with suppress(queue.Empty):
            request, answer = self._requests.get(block=self._idle, timeout=_PUBLISH_S)
            if answer.set_running_or_notify_cancel():
                self._publish_at = 0.0
                try:
                    result = request()
                    self._guarded(self._publish)  # first, so that whoever asked finds the state changed
                    answer.set_result(result)
                except RefereeError as error:
                    answer.set_exception(error)
                except Exception:
                    answer.set_exception(RefereeError(OWN_FAULT))
                    raise

    def _step(self) -> None:
        shown = self.room.shown
        shown.obey(Collect())
        if not self._idle:
            shown.advance()

    def _show(self, events: list[Event], _: GameState) -> None:
        self._guarded(lambda: self._tell_page(events))

    def _tell_page(self, events: list[Event]) -> None:
        self._calls = with_events(self._calls, events)
        self._publish()
        if any(event.event == "players" for event in events):
            self.room.remember_colours()

    def _publish_if_due(self) -> None:
        if time.monotonic() >= self._publish_at:
            self._publish()

    def _publish(self) -> None:
        self._publish_at = time.monotonic() + _PUBLISH_S
        self.feed.publish(page_state(self.room, self.pairing, self.feed.run, self._calls))
