"""Takes a network's weights back out of the ONNX file that `export` wrote, to train on from there."""

import subprocess
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

_CALIBRATED = ("temper", "shift")  # these are found afresh


def restore(network: nn.Module, revision: str, name: str) -> None:
    """Gives the network the weights of `name`.onnx at a git revision. Its batch norms must then stay in eval mode."""
    command = ["git", "show", f"{revision}:referee/vision/networks/{name}.onnx"]
    model = onnx.load_from_string(subprocess.check_output(command, cwd=Path(__file__).parent))
    stored = {
        each.name.removesuffix(".half"): torch.tensor(onnx.numpy_helper.to_array(each)).float()
        for each in model.graph.initializer
    }
    state = network.state_dict()
    state |= {name: stored[name] for name in state if name in stored and name not in _CALIBRATED}
    # The exporter renames what it has folded or transposed, but a node is still named for its module.
    for node in model.graph.node:
        module = _module_name(node.name)
        folded = [stored[each] for each in node.input if each.startswith("onnx::") and each in stored]
        if folded and node.op_type == "Conv":
            state |= _unfolded(module.removesuffix(".0"), *folded)
        elif folded and node.op_type == "MatMul" and module:
            state[f"{module}.weight"] = folded[0].T
        elif folded and node.op_type == "Add" and "place" in state:
            state["place"] = folded[0]
    network.load_state_dict(state)


def _module_name(node_name: str) -> str:
    """From /fine/fine.2/layers.0/layers.0.0/Conv, fine.2.layers.0.0."""
    scopes = node_name.split("/")[1:-1]
    following = [*scopes[1:], ""]
    return ".".join(scope for scope, inner in zip(scopes, following, strict=False) if not inner.startswith(f"{scope}."))


def _unfolded(layer: str, weight: Tensor, bias: Tensor) -> dict[str, Tensor]:
    """A convolution with filters of unit length, as the optimiser's rates expect, and a norm that scales them back."""
    lengths = weight.flatten(1).norm(dim=1).clamp(min=1e-4)
    return {
        f"{layer}.0.weight": weight / lengths[:, None, None, None],
        f"{layer}.1.weight": lengths,
        f"{layer}.1.bias": bias,
    }
