"""A film that is read for its games, one frame at each turn of the frame loop."""

from __future__ import annotations

import time

from msgspec import structs

from referee.api.films import FilmGames
from referee.common.errors import InputError
from referee.common.frame import Frame
from referee.host.options import Options
from referee.judge.commands import Command, PlayersCommand
from referee.server.desk import Desk, Opened
from referee.server.screen import Screen
from referee.sources.source import Source
from referee.table.table import Frames
from referee.views import display, films
from referee.views.event import Event

_SHOT_S = 0.2  # between pictures for the page, as encoding each frame would slow the reading


class FilmScreen(Screen):
    """It says nothing, as the calls come faster than speech. At the end, its games are on the desk."""

    def __init__(self, options: Options, desk: Desk) -> None:
        super().__init__(options, lambda *_: None)
        self.opened: Opened | None = None
        self._desk = desk
        self._games = FilmGames(self)
        self._warnings: list[str] = []
        self._shot_at = 0.0

    def step(self, given: Frames | Command) -> list[Event]:
        if isinstance(given, PlayersCommand):
            raise InputError(films.NOT_THE_TABLE)
        events = super().step(given)
        self._games.update()
        self._warnings += [event.message for event in events if event.event == "warning"]
        return events

    def display(self) -> display.Display:
        shown = super().display()
        status = films.reading(self.played) if self.playing else films.read(len(self._games.played()))
        return structs.replace(shown, status=display.plain_banner(status, shown.status))

    def _keep_shot(self, frame: Frame) -> None:
        if time.monotonic() >= self._shot_at:
            self._shot_at = time.monotonic() + _SHOT_S
            super()._keep_shot(frame)

    def _finish(self, source: Source) -> None:
        super()._finish(source)
        if games := self._games.played():
            self.opened = self._desk.add(games, self._warnings)
