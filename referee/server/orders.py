"""What the page asks for beyond a table's own commands. `carry_out` runs on the frame loop's thread."""

from __future__ import annotations

from datetime import UTC, datetime
from functools import reduce
from operator import or_
from typing import Any

from msgspec import Struct

from referee.api.games import listed_game
from referee.common.errors import InputError
from referee.common.files import checked
from referee.demo import RECORDING
from referee.engine.levels import Level
from referee.game.setup import Name
from referee.judge import commands
from referee.rules.position import Position
from referee.rules.rules import Rules
from referee.rules.seats import Seat
from referee.server.desk import Opened
from referee.server.phone_camera import PhoneCamera
from referee.server.replies import CameraList, CameraRow, HeldClip, SavedClip
from referee.server.room import Room
from referee.sources.recording import Recording
from referee.storage.clips import Clip
from referee.views.display import board
from referee.views.seating import seated


class Order(Struct, frozen=True, tag_field="command"):
    def carry_out(self, room: Room) -> Struct | None:
        raise NotImplementedError


class NewGame(Order, frozen=True, tag="new-game"):
    moment: int
    opponent: Level | None = None
    starts: bool = False

    def carry_out(self, room: Room) -> None:
        room.shown.obey(commands.StartGame(self.opponent, self.starts, moment=self.moment))


class Teach(Order, frozen=True, tag="teach"):
    """Starts a coached game at the players' own table, even from a recording."""

    def carry_out(self, room: Room) -> None:
        room.back_to_table()
        room.players.obey(commands.StartGame(coached=True))


class Hold(Order, frozen=True, tag="pause"):
    """Holds a recording, or else has the referee look away."""

    paused: bool

    def carry_out(self, room: Room) -> None:
        source = room.shown.source
        if not (source and source.can_pause):
            room.shown.obey(commands.Pause(self.paused))
        elif self.paused:
            source.pause()
        else:
            source.resume()


class HoldClip(Order, frozen=True, tag="hold-clip"):
    def carry_out(self, room: Room) -> HeldClip:
        key, clip = room.shown.hold_clip()
        return HeldClip(key, board(seated(clip.state)) if isinstance(clip, Clip) else None)


class SaveClip(Order, frozen=True, tag="save-clip"):
    clip: str
    position: Position

    def carry_out(self, room: Room) -> SavedClip:
        return SavedClip(room.shown.save_clip(self.clip, self.position))


class SaveWholeClip(Order, frozen=True, tag="save-whole-clip"):
    """The user has seen the whole picture, and agrees to its being saved."""

    clip: str

    def carry_out(self, room: Room) -> SavedClip:
        return SavedClip(room.shown.save_whole_clip(self.clip))


class RememberSeat(Order, frozen=True, tag="seat"):
    seat: Seat | None

    def carry_out(self, room: Room) -> None:
        room.shown.obey(commands.ChooseSeat(self.seat))
        if not room.recording:
            room.remember(seat=self.seat, seat_chosen=datetime.now(UTC))


class ChangeSettings(Order, frozen=True, tag="settings"):
    """Only what the players changed is sent, so a flag, or a resumed game's or a recording's own, is never saved."""

    names: tuple[Name, Name] | None = None
    rules: dict[str, str] | None = None
    move_sound: bool | None = None
    hints: bool | None = None  # for this evening only

    def carry_out(self, room: Room) -> None:
        shown = room.shown
        changes: dict[str, Any] = {} if self.move_sound is None else {"move_sound": self.move_sound}
        rules = self._changed(shown.state.setup.rules)
        if self.names:
            shown.obey(commands.Rename(self.names))
        shown.obey(commands.ChooseRules(rules))
        if self.hints is not None:
            shown.obey(commands.AllowHints(self.hints))
        if not room.recording:
            named = room.settings.with_names(shown.state.names) if self.names else room.settings
            changes |= {"names": named.names, "colours": named.colours, "rules": self._changed(named.rules)}
        room.remember(**changes)

    def _changed(self, rules: Rules) -> Rules:
        return checked(vars(rules) | (self.rules or {}), Rules, "The request")


class Dismiss(Order, frozen=True, tag="dismiss"):
    notice: str

    def carry_out(self, room: Room) -> None:
        room.shown.dismiss(self.notice)


class ListCameras(Order, frozen=True, tag="cameras"):
    """An order, as macOS notices a new camera only on the main thread."""

    def carry_out(self, room: Room) -> CameraList:
        return CameraList([CameraRow(camera.identity, camera.name) for camera in room.cameras.all()])


class WatchCamera(Order, frozen=True, tag="camera"):
    identity: str

    def carry_out(self, room: Room) -> None:
        if (camera := room.cameras.find(self.identity)) is None:
            raise InputError("That camera is no longer plugged in.")
        room.watch_camera(camera)
        room.remember(camera=camera.identity)


class WatchPhone(Order, frozen=True, tag="phone"):
    """With no sender, the first phone to send a frame is taken."""

    sender: str | None = None

    def carry_out(self, room: Room) -> None:
        if room.phone and self.sender in (None, room.phone.sender):
            room.back_to_table()
        else:
            room.watch(PhoneCamera(self.sender))


class ForgetStream(Order, frozen=True, tag="forget-stream"):
    address: str

    def carry_out(self, room: Room) -> None:
        room.remember(streams=tuple(each for each in room.settings.streams if each != self.address))


class PlayDemo(Order, frozen=True, tag="demo"):
    def carry_out(self, room: Room) -> None:
        room.play(Recording(RECORDING, paced=True))


class OpenMoves(Order, frozen=True, tag="open-moves"):
    text: str

    def carry_out(self, room: Room) -> Opened:
        return room.desk.add([listed_game(self.text, room.rules)])


class Keep(Order, frozen=True, tag="keep"):
    opened: str

    def carry_out(self, room: Room) -> None:
        room.desk.keep(self.opened)


class BackToTable(Order, frozen=True, tag="back"):
    def carry_out(self, room: Room) -> None:
        room.back_to_table()


class AnswerOffer(Order, frozen=True, tag="resume"):
    yes: bool

    def carry_out(self, room: Room) -> None:
        if (game := room.unfinished) is None:
            raise InputError("There is no unfinished game to take up.")
        if self.yes:
            room.resume(game)
        else:
            room.decline_to_resume(game.name)


class ResumeSaved(Order, frozen=True, tag="resume-saved"):
    game: str

    def carry_out(self, room: Room) -> None:
        room.resume(room.library.path(self.game))


AnyRequest: Any = reduce(or_, (*commands.PlayersCommand.__subclasses__(), *Order.__subclasses__()))
