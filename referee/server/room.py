"""The players' own table, and any recording that is shown in its place."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from referee.common.errors import InputError
from referee.game.setup import Tonight
from referee.game.state import GameState
from referee.host.options import Options
from referee.rules.rules import Rules
from referee.server.desk import Desk, Opened
from referee.server.files import Contents
from referee.server.film import FilmScreen
from referee.server.phone_camera import PhoneCamera
from referee.server.photo import PhotoReading, ReadPhoto
from referee.server.reviews import Reviews
from referee.server.screen import Announce, Screen
from referee.sources.cameras import Cameras, Webcam
from referee.sources.source import Source
from referee.storage.library import Library, PicturedGame
from referee.storage.settings import Settings
from referee.storage.store import games_folder, last_unfinished
from referee.storage.video import VideoFile
from referee.views.event import Event


class OpenedFile(Struct, frozen=True):
    """It has one of these."""

    games: Opened | None = None
    photo: PhotoReading | None = None
    film: str | None = None  # the key of the screen on which it is being read


class Room:
    """The screens that the page can show. A recording has its own, so it can't touch the players' game or files."""

    def __init__(
        self,
        options: Options,
        settings: Settings,
        show: Announce,
        print_events: Announce,
        side: Source | None,
        video: VideoFile | None,
        cameras: Cameras,
    ) -> None:
        self.options = options
        self.settings = settings
        self.cameras = cameras
        self._show = show
        self._print = print_events
        self._side = side
        self._video = video
        self.players = Screen(options, self._show_and_print, side, video)
        self.recording: Screen | None = None
        self.library = Library(options.games or games_folder())
        self.desk = Desk(self.library)
        self.reviews = Reviews(options.equipment)
        self.camera: Webcam | None = None  # if the players' source was chosen from the list
        self._unfinished = None if options.resume or not options.games else last_unfinished(options.games)

    @property
    def shown(self) -> Screen:
        return self.recording or self.players

    @property
    def rules(self) -> Rules:
        """The players' own house rules, and not a resumed game's."""
        state = self.players.state
        return (state.tonight or state.setup).rules

    @property
    def phone(self) -> PhoneCamera | None:
        source = self.players.source
        return source if isinstance(source, PhoneCamera) else None

    @property
    def unfinished(self) -> Path | None:
        """The game to offer for resuming, until the players are plainly into another."""
        state = self.players.state
        if state.game_number or sum(turn.move is not None for turn in state.game.turns) > 1:
            self._unfinished = None
        return None if self.recording else self._unfinished

    def watch(self, source: Source) -> None:
        """Carries the players' game on under this camera."""
        self._drop_recording()
        self.camera = None
        self.players.watch(source)

    def watch_camera(self, camera: Webcam) -> None:
        source = self.players.source
        named_by_flag = not self.camera and source and source.name == camera.name
        if named_by_flag or (self.camera and self.camera.identity == camera.identity):  # opened again, it would be busy
            self.back_to_table()
        else:
            self.watch(self.cameras.open(camera))
        self.camera = camera

    def watch_first_camera(self) -> None:
        try:
            if camera := self.cameras.find(self.settings.camera) or next(iter(self.cameras.all()), None):
                self.watch_camera(camera)
        except InputError as error:
            self.players.notice_about_source(str(error))

    def play(self, recording: Source, options: Options | None = None) -> None:
        """Shows a recording. Only the command line's has `options`, the side view and --record, and is printed."""
        if options:
            fresh = Screen(replace(options, pictures=True), self._show_and_print, self._side, self._video)
        else:  # a script that follows the table would take its calls for the players'
            fresh = Screen(Options(reviews=True, pictures=True, equipment=self.options.equipment), self._show)
        self._put_on(fresh, recording)

    def open(self, contents: Contents) -> OpenedFile:
        if isinstance(contents, PicturedGame):
            return OpenedFile(games=self.desk.add([contents]))
        if isinstance(contents, ReadPhoto):
            self.desk.photo = contents.jpeg
            return OpenedFile(photo=contents.reading)
        options = Options(rules=self.rules, pictures=True, hints=False, equipment=self.options.equipment)
        self._put_on(FilmScreen(options, self.desk), contents)
        return OpenedFile(film=self.shown.key)

    def back_to_table(self) -> None:
        if self.recording:
            self._drop_recording()
            if self.players.source:
                self.players.watch(self.players.source)

    def resume(self, game: Path) -> None:
        hints = self.players.table.hints.allowed
        state = self.players.state
        tonight = state.tonight or Tonight(
            state.setup.rules, state.names, state.setup.opponent, state.setup.referee_starts
        )
        options = replace(self.options, resume=game, tonight=tonight, seat=None, opponent=None, hints=hints)
        resumed = Screen(options, self._show_and_print, self._side, self._video)
        earlier = self.players
        self._drop_recording()
        self.players = resumed
        self._unfinished = None
        earlier.close()
        if earlier.source:
            resumed.watch(earlier.source)

    def decline_to_resume(self, name: str) -> None:
        if self._unfinished and self._unfinished.name == name:
            self._unfinished = None

    def remember(self, **changes: Any) -> None:
        """Saves these settings. A choice holds for this evening even if it can't be saved."""
        settings = structs.replace(self.settings, **changes)
        if settings != self.settings:
            self.settings = settings
            try:
                settings.save()
            except InputError as error:
                self.shown.warn(f"{error} I won't remember that next time.")

    def remember_colours(self) -> None:
        """Saves with its colour a name that was given before that was seen."""
        names = self.players.state.names
        saved = self.settings.names
        if any(saved) and {name.text for name in names} == set(saved):
            tied = self.settings.with_names(names)
            self.remember(names=tied.names, colours=tied.colours)

    def close(self) -> None:
        self._drop_recording()
        self.players.close_source()
        self.players.close()

    def _show_and_print(self, events: list[Event], state: GameState) -> None:
        self._show(events, state)
        self._print(events, state)

    def _put_on(self, screen: Screen, recording: Source) -> None:
        self._drop_recording()
        self.recording = screen
        screen.watch(recording)

    def _drop_recording(self) -> None:
        recording, self.recording = self.recording, None
        if recording:
            recording.close_source()
            recording.close()
