"""The public stream of a source's events."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import ExitStack
from os import PathLike
from pathlib import Path

from referee.host.host import Host
from referee.host.options import Options
from referee.rules.rules import Rules
from referee.rules.seats import Seat
from referee.sources.factory import SourceName, open_source
from referee.storage.calibration import Calibration
from referee.views.event import Event


def watch(
    source: SourceName = 0,
    *,
    seat: Seat | None = None,
    side_view: SourceName | None = None,
    side_seat: Seat | None = None,
    calibration: Calibration | None = None,
    rules: Rules | None = None,
    debug: str | PathLike[str] | None = None,
) -> Generator[Event, None, None]:
    """Yields each call as it is made, until a recording ends or the generator is closed."""
    folder = Path(debug) if debug else None
    options = Options(rules=rules or Rules(), seat=seat, side_seat=side_seat, calibration=calibration, debug=folder)
    host = Host(options, two_cameras=side_view is not None)
    with ExitStack() as opened:
        main = opened.enter_context(open_source(source))
        side = None if side_view is None else opened.enter_context(open_source(side_view))
        for frames in host.frames(main, side):
            yield from host.step(frames)
        yield from host.ending(main)
