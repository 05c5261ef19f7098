"""Streams of events whose sources are opened at the call, so that a bad one is refused there."""

from __future__ import annotations

from collections.abc import Generator
from typing import cast

from referee.api.arguments import as_source
from referee.rules.arguments import argument
from referee.sources.factory import open_source
from referee.sources.source import Source
from referee.views.event import Event


def opened_source(name: str, value: object) -> Source:
    """The source that the argument of this name gives."""
    return argument(name, lambda given: open_source(as_source(given)), value)


def started(events: Generator[Event | None, None, None]) -> Generator[Event, None, None]:
    """A generator that yields None once its sources are open, run that far. Closing it then releases them."""
    next(events)
    return cast("Generator[Event, None, None]", events)
