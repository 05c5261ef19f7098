"""The choices made on the page, remembered for next time."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

import msgspec
import platformdirs
from msgspec import Meta, Struct

from referee.common.errors import InputError
from referee.common.files import check_version, checked, read_json, set_aside, write_whole
from referee.game.setup import Colours, Name, NameText
from referee.rules.rules import Rules
from referee.rules.seats import Seat
from referee.sources.addresses import without_password

VERSION = 2
_SEAT_LASTS = timedelta(hours=12)


def home() -> Path:
    folder = Path(os.environ.get("WALKABOUT_HOME") or platformdirs.user_data_dir("walkabout-referee", appauthor=False))
    if sys.platform == "win32":
        # The Microsoft Store's Python is given another folder under that name, which can be found once it exists.
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            return Path(os.path.realpath(folder))
    return folder


class Settings(Struct, frozen=True):
    camera: str = ""
    names: tuple[NameText, NameText] = ("", "")
    rules: Rules = Rules()
    move_sound: bool = False
    # New in version 2.
    colours: Colours = (None, None)  # to which the names are tied
    seat: Seat | None = None
    seat_chosen: Annotated[datetime, Meta(tz=True)] | None = None
    streams: tuple[str, ...] = ()  # addresses typed on the page, latest first, without their passwords

    @property
    def tied_names(self) -> tuple[Name, Name]:
        return Name(self.names[0], self.colours[0]), Name(self.names[1], self.colours[1])

    @property
    def recent_seat(self) -> Seat | None:
        """The seat, if it was chosen lately. On another day a wrong one would turn sideways lines into wins."""
        return self.seat if self.seat_chosen and datetime.now(UTC) - self.seat_chosen < _SEAT_LASTS else None

    def with_names(self, names: tuple[Name, Name]) -> Settings:
        one, other = names
        return msgspec.structs.replace(self, names=(one.text, other.text), colours=(one.colour, other.colour))

    @classmethod
    def load(cls) -> tuple[Settings, str]:
        """The settings, and a warning if the file was damaged and has been set aside."""
        path = home() / "settings.json"
        if not os.path.lexists(path):
            return cls(), ""
        try:
            document = read_json(path, 1)
            check_version(document, "settings", VERSION, path)
            settings = checked(document, cls, str(path))
        except InputError as error:
            kept = ""
            with suppress(InputError):
                kept = f", and have kept the file as {set_aside(path).name}"
            return cls(), f"{error} I'm using the usual settings{kept}."
        streams = tuple(dict.fromkeys(map(without_password, settings.streams)))
        if streams != settings.streams:  # 580fd14 kept a password that was a step of the path
            settings = msgspec.structs.replace(settings, streams=streams)
            with suppress(InputError):
                settings.save()
        return settings, ""

    def save(self) -> None:
        document = {"format": "walkabout-settings", "version": VERSION} | msgspec.to_builtins(self)
        write_whole(home() / "settings.json", msgspec.json.format(msgspec.json.encode(document), indent=1))
