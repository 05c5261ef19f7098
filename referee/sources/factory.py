"""The source that a user names."""

from __future__ import annotations

import os
import re
from pathlib import Path

from referee.sources.addresses import is_address, lacks_scheme
from referee.sources.cameras import Cameras
from referee.sources.config import DEFAULT_CONFIG, SourceConfig
from referee.sources.recording import Recording
from referee.sources.source import Source
from referee.sources.streams import not_a_stream, open_any_stream

SourceName = str | int | os.PathLike[str]  # a camera's number or name, a stream's address or a video file

_LIKE_A_PATH = re.compile(r"[/\\]|\.\w{2,4}$")


def open_source(
    name: SourceName, *, paced: bool = False, cameras: Cameras | None = None, config: SourceConfig = DEFAULT_CONFIG
) -> Source:
    """The file, stream or camera of that name, opened. `paced` plays a file in real time."""
    text = str(name) if isinstance(name, int) else os.fspath(name)
    if isinstance(name, os.PathLike) or (isinstance(name, str) and os.path.isfile(text)):
        return Recording(Path(text), paced=paced, config=config)
    if is_address(text):
        return open_any_stream(text, config)
    if lacks_scheme(text):
        raise not_a_stream()
    cameras = cameras or Cameras(config)
    if webcam := cameras.find(text):
        return cameras.open(webcam)
    if os.path.exists(text) or _LIKE_A_PATH.search(text):
        return Recording(Path(text), paced=paced, config=config)
    raise cameras.not_found(text if text.isdigit() else f"or file called {text!r}")
