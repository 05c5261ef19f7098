"""The public stream of a source's events."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import ExitStack, closing

from referee.api.arguments import AnyPath, as_folder, as_rules
from referee.api.calibration import AnyCalibration, as_calibration
from referee.api.streams import opened_source, started
from referee.host.host import Host
from referee.host.options import Options
from referee.rules.arguments import argument, optional
from referee.rules.rules import Rules
from referee.rules.seats import parse_seat
from referee.sources.factory import SourceName
from referee.views.event import Event


def watch(
    source: SourceName = 0,
    *,
    seat: str | None = None,
    side_view: SourceName | None = None,
    side_seat: str | None = None,
    calibration: AnyCalibration | None = None,
    rules: Rules | None = None,
    debug: AnyPath | None = None,
) -> Generator[Event, None, None]:
    """Yields each call as it is made, until a recording ends or the generator is closed."""
    options = Options(
        rules=argument("rules", as_rules, rules),
        seat=optional("seat", parse_seat, seat),
        side_seat=optional("side_seat", parse_seat, side_seat),
        calibration=optional("calibration", as_calibration, calibration),
        debug=optional("debug", as_folder, debug),
    )
    return started(_events(source, side_view, options))


def _events(source: SourceName, side_view: SourceName | None, options: Options) -> Generator[Event | None, None, None]:
    with ExitStack() as opened:
        main = opened.enter_context(opened_source("source", source))
        side = None if side_view is None else opened.enter_context(opened_source("side_view", side_view))
        host = opened.enter_context(closing(Host(options, two_cameras=side is not None)))
        yield None
        for frames in host.frames(main, side):
            yield from host.step(frames)
        yield from host.ending(main)
