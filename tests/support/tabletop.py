"""The page's real server, table and judge in this process, with made-up observations in place of vision."""

import json
import queue
import threading
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import cache, partial
from urllib.error import HTTPError
from urllib.request import Request

import cv2
import numpy as np

from referee import InputError, Position
from referee.common.frame import Frame
from referee.game.setup import Name
from referee.host.options import Equipment, Options
from referee.server.loop import FrameLoop
from referee.server.pairing import Pairing
from referee.server.server import serving
from referee.sources.cameras import Cameras
from referee.sources.source import Source
from referee.storage.settings import Settings
from referee.storage.store import games_folder
from referee.vision.observation import Blind, Observation, Obstacle, Overlay, Sighting
from tests.support.players import BLUE, EMPTY, RED, SMALL_BUDGET, Players, Scenes, sighting
from tests.support.servers import fetch, state_of

SIZE_WH, SPACING, THICKNESS, SQUASH = (640, 360), 90, 9, 0.62
NO_MAT_HERE = "There are no X's at those corners."


def pixel(right, away, height=0):
    return 320 + right * SPACING * (1 - 0.08 * away), 205 - away * SPACING * SQUASH - height * THICKNESS


MARKS = tuple(pixel(n % 3 - 1, n // 3 - 1) for n in range(9))


@cache
def drawn(position):
    picture = np.full((*SIZE_WH[::-1], 3), (70, 100, 135), np.uint8)
    outline = [pixel(1.55 * x, 1.55 * y) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    cv2.fillPoly(picture, [np.int32(outline)], (215, 228, 235), cv2.LINE_AA)
    for (x, y), stack in reversed(list(zip(np.int32(MARKS).tolist(), Position.parse(position).stacks, strict=True))):
        cv2.drawMarker(picture, (x, y), (40, 40, 40), cv2.MARKER_TILTED_CROSS, 16, 2)
        for rise in range(THICKNESS * len(stack.strip("*"))):
            colour = np.array((BLUE if stack[rise // THICKNESS] == "B" else RED)[::-1])
            shade = 1 if rise % THICKNESS == THICKNESS - 1 else 0.7
            cv2.ellipse(picture, (x, y - rise), (26, 16), 0, 0, 360, (colour * shade).tolist(), -1, cv2.LINE_AA)
    return picture


class MadeUpObserver:
    """Sees whatever the test last put before the camera, and a bare mat in any other picture."""

    appearance, knows_the_table, marks = None, False, MARKS

    def __init__(self, *_, **__):
        self.seen, self.size_wh, self.corners = Observation(0, sighting(EMPTY)), SIZE_WH, None
        self.skipped = 0.0  # seconds by which the test has hurried a real source

    @property
    def outline(self):
        corners = [pixel(2.5 * x, 2.5 * y) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        return None if isinstance(self.seen.view, Blind) else np.int32(corners)

    def wants(self, t):
        return True

    def see(self, t, pictures):
        t += self.skipped
        if isinstance(pictures[0], str):
            return replace(self.seen, t=t, view=Blind(Obstacle.NO_PICTURE, detail=pictures[0]))
        self.size_wh = pictures[0].shape[1::-1]
        return replace(self.seen, t=t)

    def overlay(self, position):
        if self.seen.view == Blind(Obstacle.NO_MAT) and not self.corners:
            return Overlay(self.size_wh, glimpsed=MARKS[:7])
        tops = tuple((x, y - THICKNESS * len(stack)) for (x, y), stack in zip(MARKS, position.stacks, strict=True))
        edges = pixel(0, -1.9), pixel(1.9, 0), pixel(0, 1.9), pixel(-1.9, 0)
        return Overlay(self.size_wh, marks=MARKS, tops=tops, edges=edges, spacing_px=SPACING, squash=SQUASH)

    def place_mat(self, picture, corners):
        if any(np.linalg.norm(np.subtract(MARKS, corner), axis=1).min() > 12 for corner in corners):
            raise InputError(NO_MAT_HERE)
        self.corners = corners

    def ignore(self, *_, **__):
        pass

    learn = keep_scene = expect = retract = end_game = settle = change_camera = ignore


class Camera(Source):
    """Its clock moves only when the test hands it a frame."""

    name, live = "Test camera", True

    def __init__(self, room):
        self.waiting, self.picture, self.closed, self._room = queue.Queue(), drawn(EMPTY), False, room

    def frames(self, wanted=None):
        t = 0.0
        while True:
            try:
                seconds, observation, self.picture = self.waiting.get(timeout=0.02)
            except queue.Empty:
                yield Frame(t, self.picture)
                continue
            try:
                self.hand_over(observation)
                yield Frame(t := t + seconds, self.picture)
            finally:
                self.waiting.task_done()

    def hand_over(self, observation):
        self._room.players.table.observer.seen = observation

    def close(self):
        self.closed = True


class PluggedCameras(Cameras):
    """Lists `plugged`, and opens any of them by calling `opener`."""

    def __init__(self, plugged=(), opener=None):
        super().__init__()
        self.plugged = list(plugged)
        self.opener = opener

    def all(self):
        return list(self.plugged)

    def open(self, camera):
        return self.opener()


def finished(search):
    """A search that has been run, as a future."""
    future = Future()
    future.set_result(search())
    return future


class Tabletop(Players):
    """Two people in front of the page's referee. What it said is in `said`."""

    def __init__(self, loop, url, said):
        self.loop, self.url, self.said = loop, url, said
        self.rate, self.hands, self.t, self.reaches, self.colours = 5, True, 0.0, (), (RED, BLUE)
        self.events, self.introductions, self.camera = [], [], None
        self.scenes = Scenes()
        self._view, self._picture = None, drawn(EMPTY)

    @property
    def host(self):
        return self.loop.room.players

    @property
    def state(self):
        return self.host.state

    def plug_in(self, view=EMPTY):
        self.camera = Camera(self.loop.room)
        self.loop.ask(lambda: self.loop.room.watch(self.camera)).result()
        self.wait(view if isinstance(view, Blind) else sighting(view), 1)

    def wait(self, view, seconds):
        waiting = partial(super().wait, view, seconds)
        return waiting() if self.camera else self.loop.ask(waiting).result()

    def step(self, given):
        count = len(self.said)
        if isinstance(given.view, Sighting) and given.view is not self._view:
            self._view, self._picture = given.view, drawn(str(given.view.reading(guess=True)[0]))
        if self.camera:
            self.camera.waiting.put((1 / self.rate, given, self._picture))
            self.camera.waiting.join()
        else:
            self._between_a_phones_frames(given)
        return self.said[count:]

    def _between_a_phones_frames(self, given):
        observer = self.host.table.observer
        observer.seen, observer.skipped = given, observer.skipped + 1 / self.rate
        self.host.say(self.host.step((Frame(self.host.table.t, self.host.table.picture),)))

    def order(self, name, screen=None, **details):
        """The status and the answer, as if a button had been pressed on a page that is up to date."""
        now = state_of(self.url)
        body = json.dumps({"command": name, "moment": now["moment"]} | details).encode()
        try:
            with fetch(Request(f"{self.url}do?screen={screen or now['screen']}", body)) as response:
                return response.status, json.load(response)
        except HTTPError as refusal:
            with refusal:
                return refusal.status, json.load(refusal)


@contextmanager
def tabletop(
    *positions, seat="near", names=("", ""), phone=False, port=0, plugged=True, cameras=None, equipment=None, **more
):
    """Like `referee serve`, it starts from the saved settings."""
    settings, said = Settings.load()[0], []
    tied = (Name(names[0], RED), Name(names[1], BLUE)) if any(names) else settings.tied_names
    options = Options(**{"rules": settings.rules, "seat": settings.recent_seat or seat, "games": games_folder()} | more)
    parts = {"observer": MadeUpObserver, "budget": SMALL_BUDGET, "live_runner": finished}
    loop = FrameLoop(
        replace(options, names=tied, equipment=Equipment(**parts | (equipment or {}))),
        settings,
        lambda events, _: said.extend(events),
        pairing=Pairing() if phone else None,
        cameras=cameras or PluggedCameras(),
    )
    with ExitStack() as running:
        running.enter_context(closing(loop))
        url = running.enter_context(serving(loop, port, "127.0.0.1" if phone else None))
        thread = threading.Thread(target=loop.run, daemon=True)
        thread.start()
        running.callback(thread.join, 10)
        running.callback(loop.stop)
        table = Tabletop(loop, url, said)
        if plugged and not phone:
            table.plug_in()
            table.play(*positions)
        yield table
