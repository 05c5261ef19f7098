"""Trains the stack network: `python -m training.train LESSONS WORK_FOLDER STEADY_MINUTES COOLING_MINUTES`.

It carries on from WORK_FOLDER's checkpoint if there is one, and leaves `stacks.onnx` there every few minutes.
"""

import copy
import os
import sys
import time
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from referee.arrays import Array
from referee.vision import outputs
from referee.vision.portraits import COLUMNS, DARK_OFFSET, ROWS
from training.lessons import FACE, PARTS, PER_FILE
from training.network import StackNetwork, in_cell_order

BATCH = 80
STEPS_BETWEEN_SAVES = 200


def worth(lessons: Array) -> Array:
    """How often to show each lesson: tall stacks in plain view teach the most."""
    sine, doubt = (lessons["hints"][:, 0] + 1) / 2, (lessons["hints"][:, 3] + 0.7) / 3
    low = (lessons["height"] < 2) & (lessons["flags"].max(1) == 0)
    lesser = [(low, 0.45), (sine > 0.86, 0.4), (doubt > 0.3, 0.45), (lessons["flags"][:, 0] > 0.9, 0.5)]
    return np.asarray(np.prod([np.where(which, share, 1) for which, share in lesser], axis=0))


def batch(rng: Generator, files: list[Array], odds: Array) -> dict[str, Tensor]:
    """Lessons, mirrored, nudged and recoloured so that none is met twice."""
    rows = np.stack([files[n // PER_FILE][n % PER_FILE] for n in odds.searchsorted(rng.random(BATCH) * odds[-1])])
    pictures, parts, colours, palette = rows["pictures"], rows["parts"], rows["colours"], rows["palette"]
    for n in range(BATCH):
        if rng.random() < 0.5:
            order = rng.permutation(3)
            pictures[n], colours[n] = pictures[n][..., np.r_[order, order + 3]], colours[n][:, order]
            palette[n] = palette[n][:, order]
        palette[n] = rng.permutation(palette[n])
        down = np.clip(np.arange(ROWS) + rng.integers(-1, 2), 0, ROWS - 1)
        across = slice(None, None, int(rng.choice([-1, 1])))
        pictures[n], parts[n] = pictures[n][down][:, across], parts[n][down][:, across]
    lesson = {name: torch.from_numpy(rows[name].copy()) for name in rows.dtype.names or ()}
    gain = torch.exp(torch.randn(BATCH, 1, 3) * 0.06 + torch.randn(BATCH, 1, 1) * 0.12)
    mismatch = torch.exp(torch.randn(BATCH, 1, 3) * 0.015 + torch.randn(BATCH, 1, 1) * 0.04)
    both = torch.cat([gain, gain * mismatch], 2).reshape(BATCH, 6, 1, 1)
    lesson["pictures"] = lesson["pictures"].permute(0, 3, 1, 2) * both
    # Colours are learned over the first moves, while the thickness is still in doubt.
    known = (lesson["palette"][:, 0, 0] > 0) & (torch.rand(BATCH) > 0.07 + 0.6 * (lesson["hints"][:, 3] > 0.5))
    for name in ("colours", "palette"):
        lesson[name] = torch.log((lesson[name].exp() - DARK_OFFSET).clamp(min=0) * gain + DARK_OFFSET)
    learned = lesson["palette"] + torch.randn(BATCH, 2, 3) * 0.04 + torch.randn(BATCH, 2, 1) * 0.08
    lesson["palette"] = learned.flatten(1) * known[:, None]
    return lesson


def losses(network: StackNetwork, lesson: dict[str, Tensor]) -> dict[str, Tensor]:
    said, face, pixels = network.study(lesson["pictures"], lesson["hints"], lesson["palette"])
    height, parts = lesson["height"], lesson["parts"].long()
    stands = (height > 0).float()
    buried = torch.arange(outputs.BURIED) < height[:, None] - 1
    differs = said[:, outputs.DIFFERS].reshape(BATCH, -1, outputs.BURIED)[torch.arange(BATCH), height]
    thickness, width, round_ = lesson["shape"].T
    sizes = torch.stack([thickness, thickness + height.clamp(min=1).log(), width], 1)
    colour_miss = (said[:, outputs.COLOURS].reshape(-1, 2, 3) - lesson["colours"]).abs().mean(2)
    miss = torch.cat([colour_miss, (said[:, outputs.SIZES] - sizes).abs()], 1)
    doubts = said[:, outputs.DOUBTS].clamp(-4, 1)
    pixel_weights = torch.tensor([0.4, 0.6, 1.0, 1.0] + [2.5] * 6)
    on_face = functional.avg_pool2d((parts == FACE).float(), (4, 2)).flatten(1) ** 4
    parts = in_cell_order(parts)
    pixel_differs = lesson["differs"].gather(1, (parts - FACE - 2).clamp(min=0))
    return {
        "height": functional.cross_entropy(said[:, outputs.HEIGHT], height),
        "differs": 0.7
        * (functional.binary_cross_entropy_with_logits(differs, lesson["differs"], reduction="none") * buried)
        .sum(1)
        .mean(),
        "flags": 2 * functional.binary_cross_entropy_with_logits(said[:, outputs.FLAGS], lesson["flags"]),
        "measures": (
            ((miss / doubts.exp() + doubts) * torch.tensor([0.15, 0.15, 0.08, 0.08, 0.03])).sum(1) * stands
        ).mean(),
        "round": 0.05
        * (
            functional.binary_cross_entropy_with_logits(said[:, outputs.ROUND], round_, reduction="none") * stands
        ).mean(),
        "pixels": 2.5 * functional.cross_entropy(pixels[:, :PARTS], parts, pixel_weights),
        "face": -0.15 * (face[:, 0].log_softmax(1) * on_face / (on_face.sum(1, keepdim=True) + 0.1)).sum(1).mean(),
        "edges": 12
        * functional.binary_cross_entropy_with_logits(pixels[:, PARTS], pixel_differs, (parts > FACE + 1).float()),
    }


class Muon(torch.optim.Optimizer):
    """Momentum with orthogonalised steps, for weight matrices: it needs far fewer lessons than Adam."""

    def __init__(self, weights: list[Tensor]) -> None:
        super().__init__(weights, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:
        rate = self.param_groups[0]["lr"]
        for weight in self.param_groups[0]["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight)).lerp_(weight.grad, 0.07)
            x = weight.grad.lerp(momentum, 0.93).reshape(len(weight), -1)
            x = x / (x.norm() + 1e-9)
            for _ in range(5):
                square = x @ x.T
                x = 3.4445 * x + (2.0315 * square @ square - 4.775 * square) @ x
            weight.mul_(1 - 0.04 * rate).sub_(x.reshape(weight.shape), alpha=rate)


def export(network: StackNetwork, heights: Array, path: Path) -> None:
    """Writes the network with the lessons' odds of each height taken out, so that it gives likelihoods."""
    plain = copy.deepcopy(network).eval()
    plain.answer.bias.data[outputs.HEIGHT] -= torch.from_numpy(np.log(heights / heights.max()).clip(-2.5, 0)).float()
    example = (torch.ones(2, 6, ROWS, COLUMNS), torch.ones(2, 8), torch.ones(2, 6))
    names = ["pictures", "hints", "palette", "answers"]
    torch.onnx.export(
        plain,
        example,
        path,
        input_names=names[:3],
        output_names=names[3:],
        dynamic_axes={name: {0: "n"} for name in names},
        dynamo=False,
    )


def practise(number: int, network: StackNetwork, lessons: Path, work: Path, end: float, cooling_s: float) -> None:
    """One core's loop. The cores share the weights without locks, which is faster than sharing each batch."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.seed()
    rng = np.random.default_rng()
    files = [np.load(path, mmap_mode="r") for path in sorted(lessons.glob("*.npy"))]
    weights = np.concatenate([worth(file) for file in files])
    odds, heights = weights.cumsum(), np.bincount(np.concatenate([file["height"] for file in files]), weights)
    small = ("view", "answer", "pixels", "place", "face", "tally", "knowing")
    matrices = {name: w for name, w in network.named_parameters() if w.ndim > 1 and not name.startswith(small)}
    rest = [w for name, w in network.named_parameters() if name not in matrices]
    optimisers = [(Muon(list(matrices.values())), 0.008), (torch.optim.AdamW(rest, betas=(0.9, 0.98)), 0.0015)]
    average = torch.optim.swa_utils.AveragedModel(
        network, multi_avg_fn=torch.optim.swa_utils.get_ema_multi_avg_fn(0.98), use_buffers=True
    )
    steps = 0
    while time.time() < end:
        seen = []
        for _ in range(STEPS_BETWEEN_SAVES):
            steps += 1
            pace = min(steps / 30, 1, max((end - time.time()) / cooling_s, 0.01))
            found = losses(network, batch(rng, files, odds))
            network.zero_grad()
            torch.stack(list(found.values())).sum().backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 3)
            for optimiser, rate in optimisers:
                optimiser.param_groups[0]["lr"] = rate * pace
                optimiser.step()
            average.update_parameters(network)
            seen.append([loss.item() for loss in found.values()])
        if number == 0:
            print(
                time.strftime("%X"),
                steps * BATCH,
                dict(zip(found, np.mean(seen, 0).round(3).tolist(), strict=True)),
                flush=True,
            )
            torch.save(network.state_dict(), work / "checkpoint.pt")
            export(average.module, heights, work / "stacks.onnx")


def main(lessons: Path, work: Path, steady_s: float, cooling_s: float) -> None:
    network = StackNetwork().to(memory_format=torch.channels_last)
    work.mkdir(parents=True, exist_ok=True)
    if (work / "checkpoint.pt").exists():
        network.load_state_dict(torch.load(work / "checkpoint.pt"))
    arguments = (network.share_memory(), lessons, work, time.time() + steady_s + cooling_s, cooling_s)
    torch.multiprocessing.spawn(practise, arguments, min(os.cpu_count() or 1, 4))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), 60 * float(sys.argv[3]), 60 * float(sys.argv[4]))
