"""Keeping passwords out of all that repeats an argument: click's errors, our own, JSON and the names of files."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from referee.sources.addresses import host_of, is_address, may_hold_password


class Address(str):
    """An argument that may hold a password. Its text is safe to show, and only a `SourceType` takes the `whole`."""

    whole: str

    def __new__(cls, whole: str) -> Address:
        address = super().__new__(cls, host_of(whole) if is_address(whole) else "(an address)")
        address.whole = whole
        return address


class SourceType(click.ParamType[str]):
    """A camera, stream or video file."""

    name = "source"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value.whole if isinstance(value, Address) else value


class PathType(click.ParamType[str | Path]):
    """A file or folder. With `as_text`, it stays as it was typed."""

    name = "path"

    def __init__(self, *, as_text: bool = False) -> None:
        self._as_text = as_text

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str | Path:
        if isinstance(value, Address):
            self.fail("it needs a file or folder. Only `watch` and `serve` take a stream, as their SOURCE.", param, ctx)
        return str(value) if self._as_text else Path(value)


def with_addresses_hidden(arguments: list[str]) -> Iterator[str]:
    """The arguments, with each address as an `Address`, and apart from any option that it was joined to."""
    for argument in arguments:
        option, value = _option_and_value(argument)
        if may_hold_password(value) and not os.path.lexists(value):
            yield from [option] if option else []
            yield Address(value)
        else:
            yield argument


def _option_and_value(argument: str) -> tuple[str, str]:
    if argument.startswith("--") and "=" in argument:
        option, _, value = argument.partition("=")
        if option.replace("-", "").isalpha():
            return option, value
    if argument.startswith("--") or not argument.startswith("-"):
        return "", argument
    return argument[:2], argument[2:]
