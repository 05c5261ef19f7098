"""Keeping passwords out of all that repeats an argument: click's errors, our own, JSON and the names of files."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

import click

from referee.sources.addresses import host_of, is_address, may_hold_password


class Address(str):
    """An argument that may hold a password. Its text is safe to show, and only `source_name` takes the `whole`."""

    whole: str

    def __new__(cls, whole: str) -> Address:
        address = super().__new__(cls, host_of(whole) if is_address(whole) else "(an address)")
        address.whole = whole
        return address


def source_name(argument: str) -> str:
    """A camera, video file or stream, as it was typed."""
    return argument.whole if isinstance(argument, Address) else argument


def file_name(argument: str) -> str:
    if isinstance(argument, Address):
        raise click.BadParameter("it needs a file or folder. Only `watch` and `serve` take a stream, as their SOURCE.")
    return argument


def file_path(argument: str) -> Path:
    return Path(file_name(argument))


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
