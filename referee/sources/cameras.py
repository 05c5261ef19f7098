"""The cameras on this computer."""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import cv2
from cv2_enumerate_cameras import enumerate_cameras
from cv2_enumerate_cameras.camera_info import CameraInfo

from referee.common.errors import InputError
from referee.sources.config import DEFAULT_CONFIG, SourceConfig
from referee.sources.live_sources import ReconnectingSource
from referee.sources.source import Source

_ASKED_WIDTH, _ASKED_HEIGHT = 1280, 720
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
# DirectShow opens faster than Media Foundation, and also sees virtual cameras.
_BACKENDS = {"darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}
_BUSY_ADVICE = "Close any video call or camera app that is using it."
_LINUX_PATH = r"\S*/video\d+"  # it is given in the order in which cameras come up


@dataclass(frozen=True)
class Webcam:
    """A camera as the system lists it. A virtual one has an empty path."""

    number: int
    name: str
    path: str

    @property
    def identity(self) -> str:
        """What to give `find` later: numbers shift as cameras come and go, and two cameras may share a name."""
        return f"{self.name} at {self.path}" if re.fullmatch(_LINUX_PATH, self.path) else self.path or self.name


def _system_devices(backend: int) -> Iterable[CameraInfo]:
    devices: list[CameraInfo] = enumerate_cameras(backend)
    if backend != cv2.CAP_AVFOUNDATION:
        return devices
    # Both libraries sort by ID, but each lists its own kinds of device. It is OpenCV's number that opens one.
    import AVFoundation as av  # noqa: PLC0415

    kinds = (av.AVMediaTypeVideo, av.AVMediaTypeMuxed)
    ids = sorted(device.uniqueID() for kind in kinds for device in av.AVCaptureDevice.devicesWithMediaType_(kind))
    for device in devices:
        device.index = ids.index(device.path) if device.path in ids else -1
    return [device for device in devices if device.index >= 0]


class Cameras:
    """This computer's webcams. To offer others, override `all` and `open`."""

    def __init__(
        self,
        config: SourceConfig = DEFAULT_CONFIG,
        *,
        platform: str = sys.platform,
        list_devices: Callable[[int], Iterable[CameraInfo]] = _system_devices,
    ) -> None:
        self._config = config
        self._platform = platform
        self._backend = _BACKENDS.get(platform, cv2.CAP_V4L2)
        self._list_devices = list_devices

    def all(self) -> list[Webcam]:
        """Those plugged in now. macOS hears of changes only when the main thread calls this, and so turns its loop."""
        webcams = (Webcam(device.index, device.name, device.path or "") for device in self._list_devices(self._backend))
        return sorted(webcams, key=lambda webcam: webcam.number)

    def find(self, text: str) -> Webcam | None:
        """The camera with this identity, number, path or name, or else the first with these words in its name."""
        if not text.strip():  # it would match a virtual camera's path
            return None
        webcams = self.all()
        if same := next((webcam for webcam in webcams if webcam.identity == text), None):
            return same
        folded = re.sub(rf" at {_LINUX_PATH}$", "", text).casefold()
        for webcam in webcams:
            if folded in (str(webcam.number), webcam.name.casefold(), webcam.path.casefold()):
                return webcam
        if text.isdigit():
            return None
        return next((webcam for webcam in webcams if folded in webcam.name.casefold()), None)

    def open(self, webcam: Webcam) -> Source:
        """The camera as a source, which finds it again if it is unplugged and comes back."""
        on_macos = self._platform == "darwin"
        permission_deadline = time.monotonic() + (self._config.permission_wait_s if on_macos else 0)
        twin_paths = {other.path for other in self.all() if other.name == webcam.name} - {webcam.path}

        def connect() -> cv2.VideoCapture:
            # Plugged in again, a camera may have another number and path. One of the same model has another view.
            namesakes = [other for other in self.all() if other.name == webcam.name and other.path not in twin_paths]
            if not namesakes:
                raise self.not_found(webcam.name)
            return self._started(webcam if webcam in namesakes else namesakes[0], permission_deadline)

        while_stalled = self.all if on_macos else None
        return ReconnectingSource(
            webcam.name, connect, advice=_BUSY_ADVICE, while_stalled=while_stalled, config=self._config
        )

    def not_found(self, name: str) -> InputError:
        """The error for a camera that isn't there, with those that are."""
        others = ", ".join(f"{webcam.number} ({webcam.name})" for webcam in self.all())
        advice = f"choose from {others}" if others else "plug one in, or use a phone with `referee --phone`"
        return InputError(f"There is no camera {name}; {advice}.")

    def _started(self, webcam: Webcam, permission_deadline: float) -> cv2.VideoCapture:
        """An open capture. Its first frame is left to the reading thread, as that may never come."""
        capture = cv2.VideoCapture(webcam.number, self._backend)
        while not capture.isOpened():
            if time.monotonic() >= permission_deadline:
                raise self._refusal(webcam)
            time.sleep(self._config.open_again_s)
            capture = cv2.VideoCapture(webcam.number, self._backend)
        try:
            self._choose_format(capture)
        except BaseException:
            capture.release()
            raise
        return capture

    def _choose_format(self, capture: cv2.VideoCapture) -> None:
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, _ASKED_WIDTH)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _ASKED_HEIGHT)
        capture.set(cv2.CAP_PROP_FOURCC, _MJPG)  # uncompressed 720p is more than USB 2 can carry at full rate
        if self._backend == cv2.CAP_V4L2 and capture.get(cv2.CAP_PROP_FOURCC) == _MJPG:
            # OpenCV's libjpeg prints a warning for each padded frame from some Logitech cameras, and Pillow's doesn't.
            # Taking the JPEG as it is also means that only wanted frames are decoded.
            capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)

    def _refusal(self, webcam: Webcam) -> InputError:
        """The error for a camera that is there but won't open."""
        forbidden = f"I'm not allowed to use {webcam.name}."
        if self._platform == "darwin":
            advice = "Allow your terminal under System Settings > Privacy & Security > Camera, then start it again."
            return InputError(f"{forbidden} {advice}")
        if self._platform == "win32":  # DirectShow fails alike for both
            advice = "If there is none, let desktop apps use it under Settings > Privacy & security > Camera."
            return InputError(f"{webcam.name} is busy, or I'm not allowed to use it. {_BUSY_ADVICE} {advice}")
        if not os.access(webcam.path, os.R_OK | os.W_OK):
            return InputError(f"{forbidden} Add yourself to the 'video' group, then log in again.")
        return InputError(f"{webcam.name} is busy. {_BUSY_ADVICE}")
