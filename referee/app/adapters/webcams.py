"""`cv2_enumerate_cameras`. A worker has no camera of its own: the page sends it frames."""

from __future__ import annotations

CameraInfo = object


def enumerate_cameras(backend: int = 0) -> list[CameraInfo]:
    return []
