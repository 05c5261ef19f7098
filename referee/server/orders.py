"""What the page's buttons ask for, each declared with its fields. `carry_out` runs on the frame loop's thread."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Any

from msgspec import Meta, Struct

from referee.common.errors import InputError
from referee.common.files import checked
from referee.demo import RECORDING
from referee.engine import Level
from referee.game.setup import Name
from referee.judge import commands as do
from referee.judge.obedience import Refusal
from referee.rules.position import Player, Position
from referee.rules.rules import Rules
from referee.rules.seats import Seat
from referee.server import game_views
from referee.server.game_views import View
from referee.server.phone_camera import PhoneCamera
from referee.server.sessions import Sessions
from referee.sources import cameras
from referee.sources.recording import Recording
from referee.storage.settings import Rgb
from referee.views.sentences import REFUSALS

_Stacks = Annotated[tuple[Annotated[str, Meta(pattern=r"^[AB?]{0,10}\Z|^\*\Z")], ...], Meta(min_length=9, max_length=9)]
_Share = Annotated[float, Meta(ge=0, le=1)]


class Order(Struct, frozen=True, kw_only=True):
    def carry_out(self, sessions: Sessions) -> View | None:
        raise NotImplementedError


class _AtMoment(Order, frozen=True, kw_only=True):
    """It is refused unless the game is as it was on the screen when the button was pressed or the dialog opened."""

    session: str
    moment: int

    def command(self) -> do.Command:
        raise NotImplementedError

    def carry_out(self, sessions: Sessions) -> None:
        if self.session != sessions.shown.key:
            raise InputError(REFUSALS[Refusal.STALE])
        sessions.shown.obey(replace(self.command(), moment=self.moment))


class Allow(_AtMoment, frozen=True):
    def command(self) -> do.Command:
        return do.Allow()


class Undo(_AtMoment, frozen=True):
    def command(self) -> do.Command:
        return do.Undo()


class NewGame(_AtMoment, frozen=True):
    opponent: Level | None = None
    starts: bool = False

    def command(self) -> do.Command:
        return do.StartAgain()

    def carry_out(self, sessions: Sessions) -> None:
        super().carry_out(sessions)
        sessions.shown.obey(do.ChooseOpponent(self.opponent, self.starts))


class Hint(Order, frozen=True):
    def carry_out(self, sessions: Sessions) -> None:
        sessions.shown.say(sessions.shown.session.ask_hint())


class Correct(_AtMoment, frozen=True):
    stacks: _Stacks
    player: Player

    def command(self) -> do.Command:
        return do.Correct(Position(self.stacks), self.player)


class Answer(_AtMoment, frozen=True):
    stacks: _Stacks

    def command(self) -> do.Command:
        return do.Answer(Position(self.stacks))


class Pause(Order, frozen=True):
    """Holds a recording, or else has the referee look away."""

    paused: bool

    def carry_out(self, sessions: Sessions) -> None:
        source = sessions.shown.source
        if source and source.can_pause:
            source.pause() if self.paused else source.resume()
        else:
            sessions.shown.obey(do.Pause(self.paused))


class HoldClip(Order, frozen=True):
    def carry_out(self, sessions: Sessions) -> View:
        key, clip = sessions.shown.hold_clip()
        return {"clip": key, "board": game_views.board(clip.state)}


class SaveClip(Order, frozen=True):
    clip: str
    stacks: _Stacks

    def carry_out(self, sessions: Sessions) -> View:
        return {"folder": sessions.shown.save_clip(self.clip, Position(self.stacks))}


class Corners(Order, frozen=True):
    corners: Annotated[list[tuple[_Share, _Share]], Meta(min_length=4, max_length=4)]

    def carry_out(self, sessions: Sessions) -> None:
        session = sessions.shown.session
        if (picture := session.picture) is None:
            raise InputError("There is no picture to mark yet.")
        height, width = picture.shape[:2]
        session.observer.place_mat(picture, [(x * width, y * height) for x, y in self.corners])


class ChooseSeat(Order, frozen=True):
    seat: Seat | None

    def carry_out(self, sessions: Sessions) -> None:
        sessions.shown.obey(do.ChooseSeat(self.seat))
        if not sessions.recording:
            sessions.remember(seat=self.seat, seat_chosen=datetime.now(UTC))


class _Name(Struct, frozen=True):
    text: str
    colour: Rgb | None


class ChangeSettings(Order, frozen=True):
    """Only what the players changed is sent, so a flag, or a resumed game's or a recording's own, is never saved."""

    names: tuple[_Name, _Name] | None = None
    rules: dict[str, str] | None = None
    move_sound: bool | None = None
    hints: bool | None = None  # for this evening only

    def carry_out(self, sessions: Sessions) -> None:
        shown = sessions.shown
        changes: dict[str, Any] = {} if self.move_sound is None else {"move_sound": self.move_sound}
        rules = self._changed(shown.session.state.setup.rules)
        if self.names:
            one, other = (Name(name.text, name.colour) for name in self.names)
            shown.obey(do.Rename((one, other)))
        shown.obey(do.ChooseRules(rules))
        if self.hints is not None:
            shown.session.match.hints.allowed = self.hints
        if not sessions.recording:
            named = sessions.settings.with_names(shown.session.state.names) if self.names else sessions.settings
            changes |= {"names": named.names, "colours": named.colours, "rules": self._changed(named.rules)}
        sessions.remember(**changes)

    def _changed(self, rules: Rules) -> Rules:
        return checked(vars(rules) | (self.rules or {}), Rules, "The request")


class Dismiss(Order, frozen=True):
    notice: str

    def carry_out(self, sessions: Sessions) -> None:
        sessions.shown.dismiss(self.notice)


class ListCameras(Order, frozen=True):
    """An order, as macOS notices a new camera only on the main thread."""

    def carry_out(self, sessions: Sessions) -> View:
        return {"cameras": [{"identity": each.identity, "name": each.name} for each in cameras.cameras()]}


class WatchCamera(Order, frozen=True):
    identity: str

    def carry_out(self, sessions: Sessions) -> None:
        if (camera := cameras.find(self.identity)) is None:
            raise InputError("That camera is no longer plugged in.")
        sessions.watch_camera(camera)
        sessions.remember(camera=camera.identity)


class WatchPhone(Order, frozen=True):
    """With no sender, the first phone to send a frame is taken."""

    sender: str | None = None

    def carry_out(self, sessions: Sessions) -> None:
        if sessions.phone and self.sender in (None, sessions.phone.sender):
            sessions.back_to_table()
        else:
            sessions.watch(PhoneCamera(self.sender))


class ForgetStream(Order, frozen=True):
    address: str

    def carry_out(self, sessions: Sessions) -> None:
        sessions.remember(streams=tuple(each for each in sessions.settings.streams if each != self.address))


class PlayDemo(Order, frozen=True):
    def carry_out(self, sessions: Sessions) -> None:
        sessions.play(Recording(RECORDING, paced=True))


class BackToTable(Order, frozen=True):
    def carry_out(self, sessions: Sessions) -> None:
        sessions.back_to_table()


class Resume(Order, frozen=True):
    yes: bool

    def carry_out(self, sessions: Sessions) -> None:
        if (game := sessions.unfinished) is None:
            raise InputError("There is no unfinished game to take up.")
        sessions.resume(game) if self.yes else sessions.decline_to_resume(game.name)


class ResumeSaved(Order, frozen=True):
    game: str

    def carry_out(self, sessions: Sessions) -> None:
        sessions.resume(sessions.library.path(self.game))


ORDERS: dict[str, type[Order]] = {
    "allow": Allow,
    "undo": Undo,
    "new-game": NewGame,
    "hint": Hint,
    "correct": Correct,
    "answer": Answer,
    "pause": Pause,
    "hold-clip": HoldClip,
    "save-clip": SaveClip,
    "corners": Corners,
    "seat": ChooseSeat,
    "settings": ChangeSettings,
    "dismiss": Dismiss,
    "cameras": ListCameras,
    "camera": WatchCamera,
    "phone": WatchPhone,
    "forget-stream": ForgetStream,
    "demo": PlayDemo,
    "back": BackToTable,
    "resume": Resume,
    "resume-saved": ResumeSaved,
}
