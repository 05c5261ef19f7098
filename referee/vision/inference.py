"""Runs the two trained networks. outputs.py says what they answer."""

from __future__ import annotations

import json
import threading
from functools import cache
from importlib.resources import files

import cv2
import numpy as np

from referee.common.arrays import Array, Picture

_FOLDER = files(__package__) / "networks"
_FINDER_STEP_PX = 32  # its pictures' sides must be multiples of this
_ONE_AT_A_TIME = threading.Lock()


@cache
def _network(name: str) -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(np.frombuffer((_FOLDER / f"{name}.onnx").read_bytes(), np.uint8))


@cache
def sure_bar() -> float:
    """The least chance at which a reading is sure, as training found it on its validation set."""
    return float(json.loads((_FOLDER / "networks.json").read_bytes())["validation"]["sure_bar"])


def _run(name: str, **inputs: Array) -> Array:
    with _ONE_AT_A_TIME:
        for label, values in inputs.items():
            _network(name).setInput(np.ascontiguousarray(values, np.float32), label)
        return np.array(_network(name).forward()[0])


def finder_maps(picture: Picture) -> Array:
    below, beside = (-side % _FINDER_STEP_PX for side in picture.shape[:2])
    padded = cv2.copyMakeBorder(picture, 0, below, 0, beside, cv2.BORDER_REPLICATE)
    return _run("finder", pictures=padded.transpose(2, 0, 1)[None])


def reader_answers(now: Picture, earlier: Picture | None, was_bare: bool, hints: Array, palette: Array | None) -> Array:
    return _run(
        "reader",
        now=now.transpose(2, 0, 1)[None],
        earlier=(now if earlier is None else earlier).transpose(2, 0, 1)[None],
        hints=np.r_[hints, earlier is not None, palette is not None, was_bare][None],
        palette=np.zeros((1, 6)) if palette is None else palette.reshape(1, 6),
    )


def chances(logits: Array) -> Array:
    """Softmax along the last axis."""
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))
