"""A session with its source, and what the page keeps of it that isn't the game: pictures, clips and notices."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from referee.common.errors import InputError, RefereeError
from referee.common.frame import Frame
from referee.host.host import Options, Session
from referee.judge import commands as do
from referee.rules.position import Position
from referee.sources.photos import jpeg
from referee.sources.source import Source
from referee.storage.clips import Clip, RecentShots
from referee.storage.video import VideoFile
from referee.views.event import Event

NOTICE_S = 20.0  # for a warning about something that is over and done
_CLIPS_HELD = 3  # each is up to 45 s of pictures, for one open dialog
_FOUL_PICTURE_SIDE = 1280

Announce = Callable[[list[Event], Session], None]


@dataclass(frozen=True)
class _Notice:
    text: str
    is_true: Callable[[], bool]


class PageSession:
    def __init__(
        self, options: Options, announce: Announce, side: Source | None = None, video: VideoFile | None = None
    ) -> None:
        self.session = Session(options, two_cameras=side is not None, video=video)
        self.key = secrets.token_hex(4)  # so that a button pressed for one session never reaches another
        self.source: Source | None = None
        self.shots = RecentShots()
        self.foul_pictures: dict[str, bytes] = {}
        self._announce, self._side = announce, side
        self._steps: Iterator[tuple[Frame, list[Event]]] | None = None
        self._clips: dict[str, Clip] = {}
        self._notices: list[_Notice] = []

    @property
    def playing(self) -> bool:
        """Whether more frames will come."""
        return self._steps is not None

    @property
    def notices(self) -> list[str]:
        self._notices = [notice for notice in self._notices if notice.is_true()]
        return [notice.text for notice in self._notices]

    def watch(self, source: Source) -> None:
        """The game carries on, though anything may have happened to the mat since the last frame."""
        earlier, self.source = self.source, source
        if earlier and earlier is not source:
            earlier.close()
        if self.session.t:
            self.session.change_camera()
        self._steps = self.session.steps(source, self._side)

    def step(self) -> None:
        """Referees the next frame."""
        if not (self._steps and self.source):
            return
        try:
            step = next(self._steps, None)
        except Exception:
            self._steps = self.session.steps(self.source, self._side) if self.source.live else None
            raise
        if step is None:
            self._finish(self.source)
        else:
            self.say(step[1])
            self.shots.add(step[0], self.session.state)

    def obey(self, command: do.Command) -> None:
        self.say(self.session.obey(command))

    def say(self, events: list[Event]) -> None:
        for event in events:
            if event.event == "illegal":
                self._keep_foul_pictures()
            if event.event == "warning":
                self._notice_warning(event.message)
        if events:
            self._announce(events, self.session)

    def notice_about_source(self, text: str) -> None:
        """It stands until another source is chosen."""
        source = self.source
        self._notices.append(_Notice(text, lambda: self.source is source))

    def dismiss(self, text: str) -> None:
        self._notices = [notice for notice in self._notices if notice.text != text]

    def hold_clip(self) -> tuple[str, Clip]:
        """This instant, and a key to save it by while play goes on."""
        key, clip = secrets.token_hex(4), self.shots.clip(self.session.state, self.session.calibration())
        self._clips = dict([*self._clips.items(), (key, clip)][-_CLIPS_HELD:])
        return key, clip

    def save_clip(self, key: str, right: Position) -> str:
        if key not in self._clips:
            raise InputError("I no longer have the pictures of that call.")
        folder = self._clips[key].save(right)
        del self._clips[key]
        return str(folder)

    def close(self) -> None:
        if self.source:
            self.source.close()
        self.session.close()

    def _finish(self, source: Source) -> None:
        self._steps = None
        source.close()
        try:
            for event in self.session.last_words(source):
                self.say([event])
        except RefereeError as error:
            self.notice_about_source(str(error))

    def _keep_foul_pictures(self) -> None:
        before, after = self.shots.last_in_order, self.session.picture
        self.foul_pictures = {"before": before.jpeg} if before else {}
        if after is not None:
            self.foul_pictures["after"] = jpeg(after, longest_side=_FOUL_PICTURE_SIDE)

    def _notice_warning(self, text: str) -> None:
        store, until = self.session.store, time.monotonic() + NOTICE_S
        self.dismiss(text)
        self._notices.append(
            _Notice(text, (lambda: store.unsaved) if store.unsaved else lambda: time.monotonic() < until)
        )
