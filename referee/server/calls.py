"""The latest calls, for a page that may have missed a state."""

from __future__ import annotations

from referee.server.replies import Utterance, utterance
from referee.views.event import Event

_KEPT = 20


def with_events(calls: list[Utterance], events: list[Event]) -> list[Utterance]:
    first = calls[-1].id + 1 if calls else 1
    return [*calls, *(utterance(event, id) for id, event in enumerate(events, first))][-_KEPT:]
