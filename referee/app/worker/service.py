"""What web/worker.js calls: one table, which takes the page's frames and requests and has news for it."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import nullcontext
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import msgspec
import numpy as np

from referee.app.worker.camera import SentFrames
from referee.app.worker.searches import Searches, SearchWorker
from referee.common.errors import InputError, RefereeError
from referee.host.host import Host
from referee.host.options import Equipment, Options
from referee.judge import commands
from referee.storage.checked_set import checked_set_file
from referee.storage.store import games_folder, last_unfinished
from referee.views.encoding import for_page, from_page
from referee.views.event import Event

_PICTURES_MEGABYTES = 30  # every stored file is also in memory
_AnyCommand: Any = reduce(or_, commands.PlayersCommand.__subclasses__())


class Answer(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


class Service:
    """It takes up an unfinished game, so that a reload loses nothing."""

    def __init__(self, search_worker: SearchWorker) -> None:
        self.searches = Searches(search_worker)
        equipment = Equipment(live_runner=self.searches, awake=nullcontext, pictures_megabytes=_PICTURES_MEGABYTES)
        games = games_folder()
        options = Options(
            games=games,
            resume=last_unfinished(games),
            checked_set=checked_set_file(),
            live=True,
            reviews=True,
            equipment=equipment,
        )
        self._host = Host(options)
        self._camera = SentFrames("the camera", live=True)
        self._frames = self._host.frames(self._camera)
        self._events: list[Event] = []

    def wants(self, t: float) -> bool:
        return self._camera.wants(t)

    def see(self, t: float, width: int, height: int, fill: Callable[[int], None]) -> None:
        """Referees a frame. `fill` writes its blue, green and red to an address."""
        picture = np.empty((height, width, 3), np.uint8)
        fill(picture.__array_interface__["data"][0])
        self._camera.put(t, picture)
        self._events += self._host.step(next(self._frames))

    def miss(self, t: float, trouble: str) -> None:
        """Takes the reason why there is no picture."""
        self._camera.put(t, None, trouble)
        self._events += self._host.step(next(self._frames))

    async def answer(self, method: str, address: str, body: bytes) -> Answer:
        """Answers a request, as the server would. Frames go on while it awaits a search."""
        try:
            match method, address:
                case "POST", "do":
                    self._events += self._host.step(msgspec.json.decode(body, type=_AnyCommand, dec_hook=from_page))
                    return _in_json(200, {})
                case "GET", "state":
                    return _in_json(200, for_page(self._host.table.display()))
                case _:
                    raise InputError(f"There is no such page as {address}.")
        except (RefereeError, msgspec.MsgspecError) as error:
            return _in_json(400, {"error": str(error)})

    def news(self) -> str | None:
        """JSON for the page, if anything has happened. It is asked for after each frame, request and search."""
        self._events += self._host.step(commands.Collect())
        events, self._events = self._events, []
        return json.dumps([event.to_json() for event in events]) if events else None


def _in_json(status: int, value: object) -> Answer:
    return Answer(status, {"content-type": "application/json"}, json.dumps(value).encode())
