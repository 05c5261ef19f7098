"""Refereeing a source from a program."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import ExitStack
from os import PathLike

from referee.calibration import Calibration
from referee.errors import NotSeenError
from referee.events import Event
from referee.rules.rules import Rules
from referee.seats import Seat
from referee.sources.frames import Source
from referee.sources.opening import Wish, in_step, open_source
from referee.table import Table
from referee.vision.debug import Debug


def watch(
    source: Wish = 0,
    *,
    seat: Seat | None = None,
    side_view: Wish | None = None,
    side_seat: Seat | None = None,
    calibration: Calibration | None = None,
    rules: Rules | None = None,
    debug: str | PathLike[str] | None = None,
) -> Generator[Event, None, None]:
    """Yields each call as it is made, until a recording ends or the generator is closed."""
    table = Table(
        rules or Rules(), seat, calibration, two_cameras=side_view is not None, side_seat=side_seat, debug=Debug(debug)
    )
    with ExitStack() as opened:
        main = opened.enter_context(open_source(source))
        side = None if side_view is None else opened.enter_context(open_source(side_view))
        for frames in in_step(main, side, table.wants):
            yield from table.see(*frames)
        yield from last_words(table, main)


def last_words(table: Table, source: Source) -> Generator[Event, None, None]:
    """What there is to say once a recording has ended."""
    if source.warning:
        yield Event(event="warning", t=table.t, message=source.warning)
    if not table.ready:
        raise NotSeenError(
            f"I never found the mat in {source.name}; it must show all nine X's, empty, before play begins."
        )
