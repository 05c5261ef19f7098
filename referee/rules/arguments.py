"""Errors that say which of a call's arguments is at fault."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from typing import Any, TypeVar

from referee.common.errors import InputError

_T = TypeVar("_T")


def argument(name: str, parse: Callable[[Any], _T], value: object) -> _T:
    """The value as `parse` reads it. Its InputError is raised again, with the argument's name in front."""
    try:
        return parse(value)
    except InputError as error:
        error.args = (f"{name}: {error}",)  # it keeps its class and its fields
        raise


def optional(name: str, parse: Callable[[Any], _T], value: object) -> _T | None:
    """As `argument`, for one that may be None."""
    return None if value is None else argument(name, parse, value)


def described(value: object) -> str:
    """A wrong value, in a few words for an error."""
    if value is None or isinstance(value, str | int | float):
        return reprlib.repr(value)
    return f"a value of type {type(value).__name__}"


def one_of(choices: tuple[_T, ...], value: object) -> _T | None:
    """The choice that this text names, in either case and with any spaces round it."""
    word = value.strip().casefold() if isinstance(value, str) else None
    return next((choice for choice in choices if str(choice).casefold() == word), None)
