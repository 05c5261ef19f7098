"""The cameras on this computer."""

from __future__ import annotations

import os
import sys
import time
from dataclasses import dataclass

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from referee.common.errors import InputError
from referee.sources.decoding import grab, retrieve
from referee.sources.live import Reconnecting

_ASKED_WH = (1280, 720)
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_FIRST_FRAME_WAIT_S = 5
_PERMISSION_WAIT_S = 15  # macOS fails every open while its question is on the screen
_OPEN_AGAIN_S, _GRAB_AGAIN_S = 0.5, 0.1
_SETTINGS = {
    "darwin": "Allow your terminal under System Settings > Privacy & Security > Camera, then start it again.",
    "win32": "Let desktop apps use it under Settings > Privacy & security > Camera.",
}


@dataclass(frozen=True)
class Camera:
    number: int
    name: str
    path: str

    @property
    def identity(self) -> str:
        """What to give `find` later: numbers shift as cameras come and go, and two cameras may share a name."""
        return self.path or self.name


def _backend() -> int:
    # DirectShow opens faster than Media Foundation, and also sees virtual cameras.
    return {"darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_V4L2)


def cameras() -> list[Camera]:
    """Those plugged in now. macOS hears of changes only when the main thread calls this, and so turns its loop."""
    return sorted(
        (Camera(found.index, found.name, found.path or "") for found in enumerate_cameras(_backend())),
        key=lambda camera: camera.number,
    )


def find(wish: str) -> Camera | None:
    """The camera with this number, path or name, or else the first with these words in its name."""
    known = cameras() if wish.strip() else []  # a virtual camera has no path, which "" would match
    exact = [
        camera
        for camera in known
        if wish.casefold() in (str(camera.number), camera.name.casefold(), camera.path.casefold())
    ]
    partial = [camera for camera in known if not wish.isdigit() and wish.casefold() in camera.name.casefold()]
    return next(iter(exact + partial), None)


def absent(wish: str) -> InputError:
    others = ", ".join(f"{camera.number} ({camera.name})" for camera in cameras())
    return InputError(
        f"There is no camera {wish}; "
        + (f"choose from {others}." if others else "plug one in, or use a phone with `referee --phone`.")
    )


def open_camera(camera: Camera) -> Reconnecting:
    patience = time.monotonic() + (_PERMISSION_WAIT_S if sys.platform == "darwin" else 0)
    twins = {found.path for found in cameras() if found.name == camera.name} - {camera.path}

    def connect() -> cv2.VideoCapture:
        # Plugged in again, a camera may have another number and path. One of the same model has another view.
        namesakes = [found for found in cameras() if found.name == camera.name and found.path not in twins]
        if not namesakes:
            raise absent(camera.name)
        return _started(camera if camera in namesakes else namesakes[0], patience)

    return Reconnecting(camera.name, connect, cameras if sys.platform == "darwin" else lambda: None)


def _started(camera: Camera, patience: float) -> cv2.VideoCapture:
    while not (capture := cv2.VideoCapture(camera.number, _backend())).isOpened() and time.monotonic() < patience:
        time.sleep(_OPEN_AGAIN_S)
    if not capture.isOpened():
        raise _refusal(camera, opened=False)
    try:
        _choose_format(capture)
        deadline = time.monotonic() + _FIRST_FRAME_WAIT_S
        while not (grab(capture) and retrieve(capture) is not None):
            if time.monotonic() > deadline:
                raise _refusal(camera, opened=True)
            time.sleep(_GRAB_AGAIN_S)
    except BaseException:
        capture.release()
        raise
    return capture


def _choose_format(capture: cv2.VideoCapture) -> None:
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, _ASKED_WH[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _ASKED_WH[1])
    capture.set(cv2.CAP_PROP_FOURCC, _MJPG)  # uncompressed 720p is more than USB 2 can carry at full rate
    if _backend() == cv2.CAP_V4L2 and capture.get(cv2.CAP_PROP_FOURCC) == _MJPG:
        # OpenCV's libjpeg prints a warning for each padded frame from some Logitech cameras, and Pillow's doesn't.
        # Taking the JPEG as it is also means that only wanted frames are decoded.
        capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)


def _refusal(camera: Camera, *, opened: bool) -> InputError:
    if sys.platform not in _SETTINGS and not os.access(camera.path, os.R_OK | os.W_OK):
        return InputError(
            f"I'm not allowed to use {camera.name}. Add yourself to the 'video' group, then log in again."
        )
    if sys.platform in _SETTINGS and not opened:
        return InputError(f"I'm not allowed to use {camera.name}. {_SETTINGS[sys.platform]}")
    return InputError(f"{camera.name} is busy. Close any video call or camera app that is using it.")
