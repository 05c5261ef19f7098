"""Delay and memory through the page's server, on loopback."""

from __future__ import annotations

import json
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psutil

from referee.benchmark.marking import Marks, Printed, check_run, mark_game, videos_of
from referee.common.frame import Frame
from referee.game.state import GameState
from referee.host.options import Options
from referee.server.loop import FrameLoop
from referee.server.server import serving
from referee.sources.recording import Recording
from referee.sources.source import FrameFilter, Source
from referee.storage.settings import Settings
from referee.views.event import Event


class _Repeated(Source):
    """One recording again and again, noting the memory and time at the end of each showing."""

    def __init__(self, path: Path, seconds: float) -> None:
        Recording(path).close()  # an error while it plays would only be logged
        self.name = str(path)
        self._path = path
        self._seconds = seconds
        self.showings: list[tuple[float, float, float]] = []  # its start, CPU seconds, and megabytes after it

    def frames(self, wanted: FrameFilter = lambda _: True) -> Iterator[Frame]:
        start = t = 0.0
        while t < self._seconds:
            began = time.process_time()
            with Recording(self._path) as recording:
                for frame in recording.frames(lambda at, start=start: wanted(start + at)):  # type: ignore[misc]
                    t = start + frame.t
                    yield Frame(t, frame.picture)
            self.showings.append((start, time.process_time() - began, psutil.Process().memory_info().rss / 1e6))
            if recording.warning:
                self.warning = recording.warning
                return
            start = t + 0.1

    def close(self) -> None:
        pass


def _through_page(
    source: Source, side: Source | None, options: Options
) -> tuple[list[Printed], list[float], list[float]]:
    """The calls, when each was made, and when each reached a listener that asks for states as the page does."""
    calls: list[Printed] = []
    made: list[float] = []
    heard: list[float] = []

    def note(events: list[Event], _: GameState) -> None:
        calls.extend(event.to_json() for event in events)
        made.extend([loop.room.shown.called_at] * len(events))

    def listen(url: str) -> None:
        with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
            version = ""
            while True:
                connection.request("GET", f"/state?after={version}")
                response = connection.getresponse()
                state = json.loads(response.read() or "{}")
                version = response.getheader("state-version", version)
                newest = max((call["id"] for call in state.get("calls", ())), default=0)
                heard.extend([time.monotonic()] * (newest - len(heard)))
                if state and state["source"]["ended"]:
                    break
        loop.stop()

    with closing(FrameLoop(Options(), Settings(), note, side=side)) as loop, serving(loop, 0) as url:
        loop.room.play(source, options)
        threading.Thread(target=listen, args=(url,), daemon=True).start()
        loop.run()
    return calls, made, heard


def real_time(folder: Path, truth: dict[str, Any], *, untold: bool) -> Marks:
    """Plays a recording at its real speed. Delays are on the clock, up to the call's arrival at the page."""
    first, *others = videos_of(folder, truth)
    main = Recording(first, paced=True)
    side = Recording(others[0]) if others else None
    with tempfile.TemporaryDirectory() as games:
        calls, made, heard = _through_page(
            main, side, Options(seat=None if untold else truth["seat"], games=Path(games))
        )
    check_run(calls, truth)
    marks = mark_game(
        [call | {"t": round(at - main.began, 3)} for call, at in zip(calls, heard, strict=True)], truth, untold=untold
    )
    marks.measures["call_to_page_s"] = [after - before for before, after in zip(made, heard, strict=True)]
    return marks


def evening(folder: Path, truth: dict[str, Any], minutes: float) -> Marks:
    """Plays a game back to back, as fast as it can be read. The first showing warms up, so the second is compared."""
    source = _Repeated(videos_of(folder, truth)[0], 60 * minutes)
    marks = Marks()
    with tempfile.TemporaryDirectory() as games:
        calls, made, heard = _through_page(source, None, Options(seat=truth["seat"], games=Path(games)))
    check_run(calls, truth)
    starts = [start for start, _, _ in source.showings]
    for start, end in zip(starts, [*starts[1:], float("inf")], strict=True):
        own = [call | {"t": round(call["t"] - start, 3)} for call in calls if start <= call["t"] < end]
        # Each showing after the first begins with the mat cleared, which its answers know nothing of.
        game = mark_game(own[1:] if start and own and own[0]["event"] == "new-game" else own, truth)
        marks.add(game)
        marks.mistakes += game.mistakes
    waits = [after - before for before, after in zip(made, heard, strict=True)]
    for name, (_, cpu_s, megabytes) in (("second", source.showings[:2][-1]), ("last", source.showings[-1])):
        marks.measures[f"{name}_game_cpu_s"], marks.measures[f"{name}_game_mb"] = [cpu_s], [megabytes]
    marks.measures["early_call_to_page_s"], marks.measures["late_call_to_page_s"] = waits[:50], waits[-50:]
    return marks
