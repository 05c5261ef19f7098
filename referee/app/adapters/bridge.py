"""Calling the worker's JavaScript libraries (web/bridge.js). Arrays go by address, and are copied once each way."""

from __future__ import annotations

import json
from importlib import import_module
from typing import Any

import numpy as np

from referee.common.arrays import Array

_libraries = import_module("referee_bridge")
_call = _libraries.call
_collect = _libraries.collect
_TYPES = {np.dtype(name): name for name in ("uint8", "int8", "uint16", "int16", "int32", "float32", "float64")}


class LibraryError(Exception):
    """A library refused its input."""


def call(name: str, *arguments: Any) -> Any:
    """The result of a function, as `library.function`. Arguments and results are arrays, and whatever JSON holds."""
    lent: list[Array] = []  # alive until the call is over

    def described(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        array = _in_rows(value)
        lent.append(array)
        return {"address": address(array), "shape": array.shape, "type": _TYPES[array.dtype], "step": array.strides[0]}

    reply = _decode(_call(name, json.dumps(arguments, default=described)))
    if "error" in reply:
        raise LibraryError(f"{name}: {reply['error']}")
    return reply["result"]


def address(array: Array) -> int:
    return int(array.__array_interface__["data"][0])


def _in_rows(array: Array) -> Array:
    """The array with each row in one piece. A part cut from a picture already is so."""
    is_in_rows = array.size and array.strides[0] > 0 and array[:1].flags.c_contiguous
    return array if is_in_rows else np.ascontiguousarray(array)


def _received(fields: dict[str, Any]) -> Any:
    if "held" not in fields:
        return fields
    array = np.empty(fields["shape"], fields["type"])
    _collect(fields["held"], address(array))
    return array


_decode = json.JSONDecoder(object_hook=_received).decode
