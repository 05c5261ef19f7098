"""Views as JSON. Programs get squares by name, and the page gets them by number, from a1 at 0."""

from __future__ import annotations

from typing import Annotated, Any

import msgspec
from msgspec import Meta

from referee.rules import notation
from referee.rules.position import Move, Position, Squares
from referee.views.words import Instruction

_Stack = Annotated[str, Meta(pattern=r"^[AB?]{0,10}\Z|^\*\Z")]
_Stacks = Annotated[tuple[_Stack, ...], Meta(min_length=9, max_length=9)]


class PageStep(msgspec.Struct):
    """An instruction, as the page has it. The hand is None."""

    source: int | None = msgspec.field(name="from")
    target: int | None = msgspec.field(name="to")
    tiles: str
    message: str
    number: int  # in a walk; otherwise 0


PAGE_FORMS: dict[type, Any] = {Position: list[str], Move: list[int], Squares: list[int], Instruction: PageStep}


def for_programs(view: object) -> Any:
    return msgspec.to_builtins(view, enc_hook=_written)


def for_page(view: object) -> Any:
    return msgspec.to_builtins(view, enc_hook=_numbered)


def from_page(kind: type, value: object) -> Position:
    """msgspec's hook for the page's requests, in which the only value with a notation is a position."""
    if kind is not Position:
        raise NotImplementedError(kind.__name__)
    return Position(msgspec.convert(value, _Stacks))


def _written(value: object) -> Any:
    return value.public if isinstance(value, Instruction) else notation.written(value)


def _numbered(value: object) -> Any:
    match value:
        case Position(stacks):
            return stacks
        case Move(path):
            return path
        case Squares():
            return value.members
        case Instruction(step=step):
            return PageStep(step.source, step.target, step.tiles, value.message, step.number)
    raise NotImplementedError(type(value).__name__)
