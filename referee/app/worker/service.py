"""What web/worker.js calls: the server's room, which takes the page's frames and requests and has news for it."""

from __future__ import annotations

import json
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TypeVar
from urllib.parse import parse_qsl

import numpy as np

from referee.app.worker import routes as own_routes
from referee.app.worker.camera import SentFrames
from referee.app.worker.searches import Searches, SearchWorker
from referee.app.worker.shots import LatestShots
from referee.common.errors import InputError, RefereeError
from referee.common.frame import Frame
from referee.game.state import GameState
from referee.host.options import Equipment, Options
from referee.judge.commands import Collect
from referee.server import routes
from referee.server.calls import with_events
from referee.server.replies import Utterance, page_state
from referee.server.requests import OWN_FAULT, Answer, Request, reply
from referee.server.room import Room
from referee.sources.cameras import Cameras
from referee.storage.checked_set import checked_set_file
from referee.storage.library import Library
from referee.storage.record import Record
from referee.storage.settings import Settings
from referee.storage.store import games_folder, last_unfinished
from referee.views.encoding import for_page
from referee.views.event import Event

_PICTURES_MEGABYTES = 30  # every stored file is also in memory
_PUBLISH_S = 0.2  # between states, while frames bring no call
_PUBLISHING_SHARE = 0.03  # of the time, at most, so that a slow phone's goes to its frames
_ROUTES = {**routes.ROUTES, **own_routes.ROUTES}

_T = TypeVar("_T")


class Service:
    """A frame names its `screen`, so that one that was taken for another table is never refereed at this one."""

    def __init__(self, search_worker: SearchWorker) -> None:
        self.searches = Searches(search_worker)
        self._run = secrets.token_hex(4)
        self._calls: list[Utterance] = []
        self._events: list[Event] = []  # the players' own, since the last news
        self._state = ""
        self._publish_at = 0.0
        self._is_after_frame = False
        settings, warning = Settings.load()
        self._room = Room(_options(settings, self.searches), settings, self._show, self._note, None, None, Cameras())
        self._room.players.warn(warning)

    def wants(self, screen: str, t: float) -> bool:
        shown = self._room.shown
        source = shown.source
        return shown.key == screen and shown.playing and isinstance(source, SentFrames) and source.wants(t)

    def see(self, t: float, width: int, height: int, fill: Callable[[int], None]) -> None:
        """Referees a frame that it `wants`. `fill` writes its blue, green and red to an address."""
        picture = np.empty((height, width, 3), np.uint8)
        fill(picture.__array_interface__["data"][0])
        self._referee(Frame(t, picture))

    def miss(self, t: float, trouble: str) -> None:
        """Takes the reason why there is no picture."""
        self._referee(Frame(t, None, trouble))

    async def answer(self, method: str, address: str, body: bytes) -> Answer:
        """Answers a request, as the server would. Frames go on while it awaits a search."""
        path, _, query = address.partition("?")
        given = dict(parse_qsl(query, keep_blank_values=True))
        if (method, path) not in _ROUTES:
            folder, _, given["name"] = path.rpartition("/")
            path = folder + "/{name}"
        try:
            if (handler := _ROUTES.get((method, path))) is None:
                raise InputError(f"There is no such page as {address}.")
            return await handler(Request(self._room, given, body, _at_once, _at_once))
        except RefereeError as error:
            return reply({"error": str(error)}, 400)
        except Exception as error:
            self._room.shown.survive(error)
            return reply({"error": OWN_FAULT}, 400)

    def news(self) -> str | None:
        """The state and the new events in JSON, if there is a change. Ask after each frame, request and search."""
        is_after_frame, self._is_after_frame = self._is_after_frame, False
        if is_after_frame and time.monotonic() < self._publish_at:
            return None
        with self._surviving():
            self._room.shown.obey(Collect())
        began = time.monotonic()
        state = json.dumps(for_page(page_state(self._room, None, self._run, self._calls)))
        self._publish_at = began + max(_PUBLISH_S, (time.monotonic() - began) / _PUBLISHING_SHARE)
        if state == self._state:
            return None
        self._state = state
        events, self._events = self._events, []
        return f'{{"state": {state}, "events": {json.dumps([event.to_json() for event in events])}}}'

    def _referee(self, frame: Frame) -> None:
        shown = self._room.shown
        assert isinstance(shown.source, SentFrames)
        self._is_after_frame = True
        shown.source.put(frame)
        with self._surviving():
            shown.advance()

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._room.shown.survive(error)

    def _show(self, events: list[Event], _: GameState) -> None:
        self._calls = with_events(self._calls, events)
        self._publish_at = 0.0
        if any(event.event == "players" for event in events):
            self._room.remember_colours()

    def _note(self, events: list[Event], _: GameState) -> None:
        self._events += events


async def _at_once(work: Callable[[], _T]) -> _T:
    return work()


def _options(settings: Settings, searches: Searches) -> Options:
    games = games_folder()
    resume = _interrupted(games)
    return Options(
        rules=settings.rules,
        names=settings.tied_names,
        seat=None if resume else settings.recent_seat,
        checked_set=checked_set_file(),
        resume=resume,
        games=games,
        reviews=True,
        live=True,
        equipment=Equipment(
            live_runner=searches,
            recording_runner=searches,
            awake=nullcontext,
            shots=LatestShots,
            pictures_megabytes=_PICTURES_MEGABYTES,
        ),
    )


def _interrupted(games: Path) -> Path | None:
    """This evening's unfinished game, as a phone may close a tab at any time. An older one is only offered."""
    game = last_unfinished(games)
    evening = {record.started for record in Library(games).this_evening()}
    return game if game and Record.load(game).started in evening else None
