"""Reading a `truth.json`, which people type. Each value is put in the form that the referee prints, or refused."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from referee.common.errors import InputError
from referee.common.files import check_version, read_json
from referee.rules.position import SQUARES, Position
from referee.rules.seats import SEATS
from referee.rules.slips import Reason
from referee.storage.clips import VERSION

_Reader = Callable[[Any], Any]

_MOST_MEGABYTES = 10
_NEEDED = {  # of each kind of event, besides `start` and `clear`
    "move": ("player", "position"),
    "illegal": ("reasons", "position", "released"),
    "restored": ("position",),
    "takeback": ("position",),
    "resync": ("position",),
    "played-on": ("position",),
    "new-game": (),
    "win": ("player",),
}
_CALLS = (*_NEEDED, "draw", "pending", "unclear", "warning")
_REASONS = (*Reason, "unclear")  # a clip gives the last if a stack's top couldn't be seen
_MISSPELT = 0.8  # the likeness to a known field, from which another is taken for a slip and not a note
_TIME = re.compile(r"(?:(\d+):)?(\d+(?:\.\d+)?)\s*s?")


def read(path: Path) -> dict[str, Any]:
    """The answers for a recording or a set of photos. Raises InputError, naming the event and the field."""
    document = read_json(path, _MOST_MEGABYTES)
    if isinstance(document, dict) and "format" in document:
        check_version(document, "clip", VERSION, path)
    with _within(str(path)):
        names = _named(document)
        if "positions" in names:
            return _photos(document)
        if "events" in names:
            return _game(document)
        raise InputError('it needs "events" for a recording, or "positions" for photos.')


def _game(document: Any) -> dict[str, Any]:
    with _within('"colours"'):
        colours = _named(document).get("colours", {})
        letters = {_word(colour): _player({}, letter) for letter, colour in _object(colours).items()}
    player = partial(_player, letters)
    times: dict[str, _Reader] = dict.fromkeys(("start", "end", "clear"), _seconds)
    distraction = partial(_fields, readers=times | {"kind": _word}, needed=("kind", "start", "clear"))
    excuse = partial(_fields, readers=times | {"events": partial(_words, _CALLS)}, needed=("events", "start", "end"))
    readers: dict[str, _Reader] = {
        "seat": partial(_choice, SEATS),
        "winner": lambda value: None if value is None or _word(value) in ("", "none", "draw") else player(value),
        "colours": _object,
        "events": _list,
        "video": _text,
        "either_colour": _flag,
        "distractions": partial(_items, "item", distraction),
        "excused": partial(_items, "item", excuse),
    }
    truth = _fields(document, readers, ("seat", "winner"))
    events = _items("event", partial(_event, player), truth["events"])
    _check_order(events)
    return truth | {"events": events}


def _event(player: _Reader, given: Any) -> dict[str, Any]:
    readers: dict[str, _Reader] = {
        "event": partial(_choice, _NEEDED),
        "player": player,
        "position": _position,
        "reasons": partial(_words, _REASONS),
        "acted": _word,
        "start": _seconds,
        "released": _seconds,
        "clear": _seconds,
    }
    event = _fields(given, readers, ("event", "start", "clear"))
    _check_given(event, _NEEDED[event["event"]])
    for earlier, later in (("start", "clear"), ("start", "released"), ("released", "clear")):
        if event.get(later, math.inf) < event.get(earlier, -math.inf):
            raise InputError(f'"{later}" is {event[later]:g} s, before its "{earlier}" at {event[earlier]:g} s.')
    return event


def _check_order(events: list[dict[str, Any]]) -> None:
    """Sorting them would hide a mistyped time. Only a win shares the start of its move."""
    for number, (before, event) in enumerate(pairwise(events), 2):
        is_win = event["event"] == "win" and event["start"] == before["start"]
        if event["start"] <= before["start"] and not is_win:
            raise InputError(
                f'event {number}: "start" is {event["start"]:g} s, but event {number - 1} starts at '
                f"{before['start']:g} s. List the events in the order in which they happened."
            )


def _photos(document: Any) -> dict[str, Any]:
    squares = [square.name for square in SQUARES]
    readers: dict[str, _Reader] = {
        "positions": _positions,
        "seat": partial(_choice, SEATS),
        "marks": partial(_fields, readers=dict.fromkeys(squares, _pixel), needed=squares),
        "tile_width_px": _number,
        "sides_show_colour": _flag,
        "give_corners": _flag,
        "empty": _text,
        "known": _text,
        "known_position": _position,
    }
    truth = _fields(document, readers, ())
    if "marks" in truth or truth.get("give_corners"):
        _check_given(truth, ("marks", "tile_width_px"))
    return truth


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _fields(given: Any, readers: Mapping[str, _Reader], needed: Collection[str]) -> dict[str, Any]:
    """An object with its known fields read. The others are notes, and stay as they are."""
    fields = _named(given)
    for name, value in fields.items():
        if name in readers:
            with _within(f'"{name}"'):
                fields[name] = readers[name](value)
        elif meant := get_close_matches(name, readers.keys() - fields.keys(), 1, _MISSPELT):
            raise InputError(f'I know no field "{name}"; did you mean "{meant[0]}"?')
    _check_given(fields, needed)
    return fields


def _check_given(fields: dict[str, Any], needed: Collection[str]) -> None:
    if missing := [name for name in needed if name not in fields]:
        raise InputError(f'"{missing[0]}" is missing.')


def _named(given: Any) -> dict[str, Any]:
    return {_word(name).replace("-", "_").replace("color", "colour"): value for name, value in _object(given).items()}


def _items(noun: str, reader: _Reader, given: Any) -> list[Any]:
    items = []
    for number, item in enumerate(_list(given), 1):
        with _within(f"{noun} {number}"):
            items.append(reader(item))
    return items


def _positions(given: Any) -> dict[str, str]:
    positions = {}
    for photo, position in _object(given).items():
        with _within(f'"{photo}"'):
            positions[photo] = _position(position)
    return positions


def _player(letters: dict[str, str], given: Any) -> str:
    """A letter. `letters` has those of the colours."""
    known = {"a": "A", "b": "B"} | letters
    if _word(given) not in known:
        advice = f", {', '.join(letters)}" if letters else ', or a colour in "colours": {"A": "red", "B": "blue"}'
        raise _wrong(given, f"A, B{advice}")
    return known[_word(given)]


def _choice(choices: Collection[str], given: Any) -> str:
    if _word(given) not in choices:
        raise _wrong(given, f"one of {', '.join(choices)}")
    return _word(given)


def _words(choices: Collection[str], given: Any) -> list[str]:
    words = given.split(",") if isinstance(given, str) else _list(given)
    if not words:
        raise _wrong(given, f"at least one of {', '.join(choices)}")
    return [_choice(choices, word) for word in words]


def _position(given: Any) -> str:
    return str(Position.parse(_text(given)))


def _seconds(given: Any) -> float:
    if not isinstance(given, str):
        return _number(given)
    if not (time := _TIME.fullmatch(given.strip())):
        raise _wrong(given, 'seconds, as in 62.5 or "1:02.5"')
    return 60 * int(time[1] or 0) + float(time[2])


def _pixel(given: Any) -> list[float]:
    if len(_list(given)) != 2:
        raise _wrong(given, "a pixel, as in [210, 400]")
    return [_number(each) for each in given]


def _number(given: Any) -> float:
    if isinstance(given, bool) or not isinstance(given, int | float) or not abs(given) < 1e9:
        raise _wrong(given, "a number")
    return given


def _flag(given: Any) -> bool:
    if not isinstance(given, bool):
        raise _wrong(given, "true or false, without quotes")
    return given


def _word(given: Any) -> str:
    """Text in lower case, with a hyphen between its words."""
    return "-".join(_text(given).lower().replace("_", " ").split())


def _text(given: Any) -> str:
    if not isinstance(given, str):
        raise _wrong(given, "text in quotes")
    return given.strip()


def _list(given: Any) -> list[Any]:
    if not isinstance(given, list):
        raise _wrong(given, "a list in [ ]")
    return given


def _object(given: Any) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise _wrong(given, "fields in { }")
    return given


def _wrong(given: Any, wanted: str) -> InputError:
    return InputError(f"I need {wanted}, not {json.dumps(given, ensure_ascii=False):.60}.")
