"""`cv2.dnn`, on ONNX Runtime (web/networks.js), which is quicker than OpenCV.js's own."""

from __future__ import annotations

import weakref

from referee.app.adapters.bridge import call
from referee.common.arrays import Array


class Net:
    def __init__(self, onnx: Array) -> None:
        self._session = call("networks.open", onnx)
        self._inputs: dict[str, Array] = {}
        weakref.finalize(self, call, "networks.close", self._session)

    def setInput(self, values: Array, name: str) -> None:
        self._inputs[name] = values

    def forward(self) -> Array:
        output: Array = call("networks.run", self._session, self._inputs)
        return output


readNetFromONNX = Net
