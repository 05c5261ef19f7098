"""A host with what the page keeps of its table besides the game: its source, pictures, clips and notices."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from referee.common.errors import InputError, RefereeError
from referee.common.frame import Frame
from referee.game.state import GameState
from referee.host.host import Host
from referee.host.options import Options
from referee.judge.commands import Command
from referee.rules.position import Position
from referee.sources.photos import jpeg
from referee.sources.source import Source
from referee.storage.clips import Clip, WholeClip
from referee.storage.video import VideoFile
from referee.table.table import Frames
from referee.views.display import Display
from referee.views.event import Event

NOTICE_S = 20.0  # for a warning about something that is over and done
_CLIPS_HELD = 3  # each is up to 45 s of pictures, for one open dialog
_FOUL_PICTURE_SIDE = 1280

Announce = Callable[[list[Event], GameState], None]
_Clip = TypeVar("_Clip", Clip, WholeClip)


@dataclass(frozen=True)
class _Notice:
    text: str
    is_true: Callable[[], bool]


class Screen(Host):
    def __init__(
        self, options: Options, announce: Announce, side: Source | None = None, video: VideoFile | None = None
    ) -> None:
        super().__init__(options, two_cameras=side is not None, video=video)
        self.key = secrets.token_hex(4)  # so that a button pressed for one table never reaches another
        self.source: Source | None = None
        self.shots = options.equipment.shots()
        self.foul_pictures: dict[str, bytes] = {}
        self._announce = announce
        self._side = side
        self._frames: Iterator[Frames] | None = None
        self._clips: dict[str, Clip | WholeClip] = {}
        self._notices: list[_Notice] = []

    @property
    def playing(self) -> bool:
        """Whether more frames will come."""
        return self._frames is not None

    @property
    def played(self) -> float | None:
        """The share of a recording."""
        return self.source.seconds and round(min(1, self.table.t / self.source.seconds), 2) if self.source else None

    @property
    def notices(self) -> list[str]:
        self._notices = [notice for notice in self._notices if notice.is_true()]
        return [notice.text for notice in self._notices]

    def display(self) -> Display:
        return self.table.display()

    def watch(self, source: Source) -> None:
        """Takes frames from this source. The game carries on."""
        if self.source and self.source is not source:
            self.source.close()
        self.source = source
        self._frames = self.frames(source, self._side)

    def advance(self) -> None:
        """Referees the next frame."""
        if not (self._frames and self.source):
            return
        try:
            frames = next(self._frames, None)
        except Exception:
            self._frames = self.frames(self.source, self._side) if self.source.live else None
            raise
        if frames is None:
            self._finish(self.source)
        else:
            self.say(self.step(frames))
            self._keep_shot(frames[0])

    def obey(self, command: Command) -> None:
        self.say(self.step(command))

    def say(self, events: list[Event]) -> None:
        for event in events:
            if event.event == "illegal":
                self._keep_foul_pictures()
            if event.event == "warning":
                self._notice_warning(event.message)
        if events:
            self._announce(events, self.state)

    def notice_about_source(self, text: str) -> None:
        """Shows a notice until another source is chosen."""
        source = self.source
        self._notices.append(_Notice(text, lambda: self.source is source))

    def dismiss(self, text: str) -> None:
        self._notices = [notice for notice in self._notices if notice.text != text]

    def hold_clip(self) -> tuple[str, Clip | WholeClip]:
        """This instant, and a key to save it by while play goes on."""
        key = secrets.token_hex(4)
        clip = self.shots.clip(self.state, self.calibration())
        self._clips = dict([*self._clips.items(), (key, clip)][-_CLIPS_HELD:])
        return key, clip

    def save_clip(self, key: str, right: Position) -> str:
        """Saves a clip that was held, and returns its folder."""
        folder = self._held(key, Clip).save(right)
        del self._clips[key]
        return str(folder)

    def save_whole_clip(self, key: str) -> str:
        """Saves a picture with no mat that was held, and returns its folder."""
        folder = self._held(key, WholeClip).save()
        del self._clips[key]
        return str(folder)

    def picture_named(self, name: str) -> bytes | None:
        """The `live` picture, one from `before` or `after` a foul, or a whole clip's by its key."""
        if isinstance(clip := self._clips.get(name), WholeClip):
            return clip.shot.jpeg
        latest = self.shots.latest
        return latest.jpeg if latest and name == "live" else self.foul_pictures.get(name)

    def close_source(self) -> None:
        if self.source:
            self.source.close()

    def _held(self, key: str, kind: type[_Clip]) -> _Clip:
        if not isinstance(clip := self._clips.get(key), kind):
            raise InputError("I no longer have the pictures of that call.")
        return clip

    def _finish(self, source: Source) -> None:
        self._frames = None
        source.close()
        try:
            for event in self.ending(source):
                self.say([event])
        except RefereeError as error:
            self.notice_about_source(str(error))

    def _keep_shot(self, frame: Frame) -> None:
        self.shots.add(frame, self.state, self.table.observer.outline)

    def _keep_foul_pictures(self) -> None:
        before, after = self.shots.last_in_order, self.table.picture
        self.foul_pictures = {"before": before.jpeg} if before else {}
        if after is not None:
            self.foul_pictures["after"] = jpeg(after, longest_side=_FOUL_PICTURE_SIDE)

    def _notice_warning(self, text: str) -> None:
        until = time.monotonic() + NOTICE_S
        is_true = (lambda: self.store.unsaved) if self.store.unsaved else lambda: time.monotonic() < until
        self.dismiss(text)
        self._notices.append(_Notice(text, is_true))
