"""Running the two networks, on OpenCV."""

from __future__ import annotations

import cv2
import numpy as np

from referee.common.arrays import Array, Picture
from referee.vision.networks.inputs import PortraitHints
from referee.vision.networks.outputs import FinderOutput, ReaderOutput

_FINDER_STEP_PX = 32  # its pictures' sides must be multiples of this


class Networks:
    """The mat finder and the stack reader, made from the contents of finder.onnx and reader.onnx.

    Only one thread may run them at a time, so each table has its own.
    """

    def __init__(self, finder: bytes, reader: bytes) -> None:
        self._finder = _Network(finder)
        self._reader = _Network(reader)

    def run_finder(self, picture: Picture) -> FinderOutput:
        below, beside = (-side % _FINDER_STEP_PX for side in picture.shape[:2])
        padded = cv2.copyMakeBorder(picture, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        return FinderOutput.of(self._finder.run(pictures=_planes(padded)))

    def run_reader(
        self, now: Picture, hints: PortraitHints, palette: Array | None, earlier: Picture | None, *, was_bare: bool
    ) -> ReaderOutput:
        """The answers about a portrait, given the set's two colours and the square's earlier portrait if known."""
        values = self._reader.run(
            now=_planes(now),
            earlier=_planes(now if earlier is None else earlier),
            hints=np.array([*hints, earlier is not None, palette is not None, was_bare]),
            palette=np.zeros(6) if palette is None else palette.ravel(),
        )
        return ReaderOutput.of(values.astype(float))


class _Network:
    """One ONNX model, which is parsed when it is first run."""

    def __init__(self, onnx: bytes) -> None:
        self._model: bytes | cv2.dnn.Net = onnx

    def run(self, **inputs: Array) -> Array:
        if isinstance(self._model, bytes):
            self._model = cv2.dnn.readNetFromONNX(np.frombuffer(self._model, np.uint8))
        for name, values in inputs.items():
            batch_of_one = np.ascontiguousarray(values[None], np.float32)
            self._model.setInput(batch_of_one, name)
        return np.array(self._model.forward()[0])


def _planes(picture: Picture) -> Array:
    return picture.transpose(2, 0, 1)
