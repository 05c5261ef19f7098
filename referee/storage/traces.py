"""The `walkabout-trace` format: all that vision told the judge of one recording, so that it can be judged again."""

from __future__ import annotations

import lzma
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from referee.common.errors import InputError
from referee.common.files import check_version, checked, read_bytes, write_whole
from referee.rules import notation
from referee.vision.observation import Blind, Busy, Colour, Observation, Reach, Sighting

VERSION = 1
FILE = "trace.json.xz"
_MOST_MEGABYTES, _MOST_UNPACKED_MEGABYTES = 20, 200


class _Spell(Struct, omit_defaults=True):
    """Frames in a row that differ only in their times. With no view of its own, it has that of the spell before."""

    times: list[float]
    reaches: tuple[Reach, ...]
    colours: tuple[Colour | None, Colour | None]
    camera_turns: int = 0
    sighting: Sighting | None = None
    blind: Blind | None = None
    busy: bool = False


class _File(Struct):
    format: str
    version: int
    spells: list[_Spell]


def write(path: Path, observations: Iterable[Observation]) -> None:
    spells: list[_Spell] = []
    last = None
    for each in observations:
        is_new_view = last is None or each.view is not last.view
        spell = _Spell([], each.reaches, each.colours, each.camera_turns)
        if is_new_view:
            spell.sighting = each.view if isinstance(each.view, Sighting) else None
            spell.blind = each.view if isinstance(each.view, Blind) else None
            spell.busy = isinstance(each.view, Busy)
        if last is None or is_new_view or spell != _Spell([], last.reaches, last.colours, last.camera_turns):
            spells.append(spell)
        spells[-1].times.append(round(each.t, 3))
        last = each
    document = msgspec.json.encode(_File("walkabout-trace", VERSION, spells), enc_hook=notation.written)
    write_whole(path, lzma.compress(document))


def is_trace(head: bytes) -> bool:
    """Whether a file that starts so is in this format, of any version."""
    start = b'{"format":"walkabout-trace"'
    try:
        return lzma.LZMADecompressor().decompress(head, len(start)) == start
    except lzma.LZMAError:
        return False


def read(path: Path) -> list[Observation]:
    try:
        unpacked = lzma.LZMADecompressor().decompress(
            read_bytes(path, _MOST_MEGABYTES), _MOST_UNPACKED_MEGABYTES * 10**6
        )
        document = msgspec.json.decode(unpacked)
    except (lzma.LZMAError, msgspec.DecodeError):
        raise InputError(f"{path} is not a Walkabout trace, or was cut short.") from None
    check_version(document, "trace", VERSION, path)
    observations: list[Observation] = []
    view: Sighting | Blind | Busy = Busy()
    for spell in checked(document, _File, f"The trace {path}", notation.parsed).spells:
        view = spell.sighting or spell.blind or (Busy() if spell.busy else view)
        observations += [Observation(t, view, spell.reaches, spell.colours, spell.camera_turns) for t in spell.times]
    return observations
