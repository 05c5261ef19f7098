"""Muon for the hidden weight matrices, which needs far fewer steps than Adam, and Adam for the rest."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor, nn

_MUON_RATE, _ADAM_RATE = 0.012, 0.002
_MOMENTUM, _DECAY = 0.94, 0.1


class Optimiser:
    def __init__(self, network: nn.Module) -> None:
        # Matrices of one shape are orthogonalised together.
        self._groups: dict[tuple[int, ...], list[Tensor]] = defaultdict(list)
        rest: list[Tensor] = []
        for name, weight in network.named_parameters():
            hidden = weight.ndim > 1 and min(len(weight), weight[0].numel()) >= 32 and "answer" not in name
            (self._groups[tuple(weight.shape)] if hidden else rest).append(weight)
        self._momenta = [
            torch.zeros(len(group), *shape, device=group[0].device) for shape, group in self._groups.items()
        ]
        self._adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
        self._weights = list(network.parameters())

    def state_dict(self) -> dict[str, Any]:
        return {"momenta": [each.bfloat16() for each in self._momenta], "adam": self._adam.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._momenta = [each.float() for each in state["momenta"]]
        self._adam.load_state_dict(state["adam"])

    @torch.no_grad()
    def step(self, share: float) -> None:
        """Takes a step at this share of the full rates."""
        nn.utils.clip_grad_norm_(self._weights, 5)
        self._adam.param_groups[0]["lr"] = _ADAM_RATE * share
        self._adam.step()
        for group, momentum in zip(self._groups.values(), self._momenta, strict=True):
            gradient = torch.stack([weight.grad for weight in group if weight.grad is not None])
            ahead = gradient.lerp(momentum.lerp_(gradient, 1 - _MOMENTUM), _MOMENTUM)
            for weight, step in zip(group, _orthogonal(ahead.flatten(2)).reshape(momentum.shape), strict=True):
                weight.add_(step.add_(weight, alpha=_DECAY), alpha=-_MUON_RATE * share)
        for weight in self._weights:
            weight.grad = None


def _orthogonal(matrices: Tensor) -> Tensor:
    """Newton-Schulz steps, which bring every singular value near to 1."""
    if matrices.shape[1] > matrices.shape[2]:  # the same result from far smaller products
        return _orthogonal(matrices.mT).mT
    x = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-9)
    for _ in range(5):
        square = x @ x.mT
        x = x.baddbmm(square.baddbmm(square, square, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x
