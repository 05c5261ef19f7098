"""Writes a network in the form that OpenCV runs."""

import copy
import io
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import nn

from referee.vision.networks.inputs import COLUMNS, HINTS, ROWS

READER_INPUTS = {"now": (3, ROWS, COLUMNS), "earlier": (3, ROWS, COLUMNS), "hints": (HINTS + 3,), "palette": (6,)}
FINDER_INPUTS = {"pictures": (3, 64, 96)}


def export(network: nn.Module, inputs: Mapping[str, tuple[int, ...]], path: Path) -> None:
    plain = copy.deepcopy(network).cpu().to(memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    free = {0: "count"} | ({2: "rows", 3: "columns"} if inputs == FINDER_INPUTS else {})
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            plain,
            tuple(torch.ones(2, *shape) for shape in inputs.values()),
            written := io.BytesIO(),  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes=dict.fromkeys(inputs, free),
            dynamo=False,
        )
    model = onnx.load_from_string(written.getvalue())
    # Half precision loses nothing that matters, and halves the file.
    for weights in model.graph.initializer:
        values = onnx.numpy_helper.to_array(weights)
        if values.dtype == np.float32 and values.size > 4096:
            name = weights.name
            weights.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, path)
