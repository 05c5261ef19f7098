"""All that the server sends the page, declared once. The page's types are made from `REPLIES`."""

from __future__ import annotations

from msgspec import Struct, structs

from referee.demo import RECORDING
from referee.server.desk import Opened
from referee.server.film import FilmScreen
from referee.server.pairing import Pairing
from referee.server.room import OpenedFile, Room
from referee.storage.library import GameRow
from referee.views.display import Board, Display
from referee.views.event import Event
from referee.views.position_hint import PositionHint
from referee.views.replay import ReplayRow
from referee.views.review import GameReview


class Utterance(Struct, frozen=True):
    """An event, for the ear."""

    id: int
    event: str
    words: str  # for a screen reader
    spoken: str  # empty if a tone is enough


class SourceState(Struct, frozen=True):
    name: str
    live: bool
    ended: bool
    paused: bool
    played: float | None  # the share of a recording
    camera: str | None  # its identity, if it was chosen from the list


class PhoneState(Struct, frozen=True):
    url: str
    chosen: bool
    sender: str | None
    overdue: bool


class PageState(Display, frozen=True, kw_only=True, rename="camel"):
    run: str  # changes when the referee is restarted
    screen: str  # changes with the table that is shown
    calls: list[Utterance]  # the latest
    source: SourceState | None
    phone: PhoneState | None
    notices: list[str]
    unfinished: str | None  # a game to offer for resuming
    filmed: Opened | None  # the games of the film on the screen, once it has been read
    move_sound: bool
    streams: tuple[str, ...]


class HeldClip(Struct, frozen=True):
    clip: str
    board: Board | None  # none if no mat was found; `pictures/CLIP` is then the whole picture that would be saved


class SavedClip(Struct, frozen=True):
    folder: str


class CameraRow(Struct, frozen=True):
    identity: str
    name: str


class CameraList(Struct, frozen=True):
    cameras: list[CameraRow]


class GameList(Struct, frozen=True):
    games: list[GameRow]
    playing: str | None  # the path of the one on the table


class ReplayPage(Struct, frozen=True, rename="camel"):
    started: str
    board: Board
    calls: tuple[ReplayRow, ...]
    can_keep: bool  # it is on the desk, and not yet in the library


class ReviewPage(Struct, frozen=True):
    review: GameReview | None  # none of a game that may go on, so that nothing is given away
    marks: dict[int, str]  # each mistake in a few words, by its move's number


class NewAddress(Struct, frozen=True):
    page: str


REPLIES = (
    PageState,
    HeldClip,
    SavedClip,
    CameraList,
    GameList,
    ReplayPage,
    ReviewPage,
    NewAddress,
    OpenedFile,
    PositionHint,
)


def page_state(room: Room, pairing: Pairing | None, run: str, calls: list[Utterance]) -> PageState:
    shown = room.shown
    return PageState(
        **structs.asdict(shown.display()),
        run=run,
        screen=shown.key,
        calls=calls,
        source=_source(room),
        phone=_phone(room, pairing) if pairing else None,
        notices=shown.notices,
        unfinished=room.unfinished.name if room.unfinished else None,
        filmed=shown.opened if isinstance(shown, FilmScreen) else None,
        move_sound=room.settings.move_sound,
        streams=room.settings.streams,
    )


def utterance(event: Event, id: int) -> Utterance:
    return Utterance(id, event.event, event.spoken or event.lead, event.spoken)


def _source(room: Room) -> SourceState | None:
    shown = room.shown
    if (source := shown.source) is None:
        return None
    return SourceState(
        name="the demo" if source.name == str(RECORDING) else source.name,
        live=source.live,
        ended=not shown.playing,
        paused=source.paused,
        played=shown.played,
        camera=room.camera.identity if room.camera and not room.recording else None,
    )


def _phone(room: Room, pairing: Pairing) -> PhoneState:
    if (phone := room.phone) is None:
        return PhoneState(pairing.url, chosen=False, sender=None, overdue=False)
    return PhoneState(pairing.url, not room.recording, phone.sender, phone.overdue)
