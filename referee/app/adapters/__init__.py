"""Stand-ins for the libraries that have no wheel for a browser. Each has only what the referee uses."""

from __future__ import annotations

import sys
from importlib import import_module

_ADAPTERS = {
    "cv2": "opencv",
    "cv2_enumerate_cameras": "webcams",
    "cv2_enumerate_cameras.camera_info": "webcams",
    "filelock": "locks",
    "PIL": "pillow",
    "sklearn": "clusters",
    "sklearn.cluster": "clusters",
}


def install() -> None:
    """Has each library's name import its adapter. It works only in the app's worker."""
    for library, adapter in _ADAPTERS.items():
        sys.modules[library] = import_module(f"{__name__}.{adapter}")
