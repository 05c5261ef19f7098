"""Trains one network on scenes as they are rendered."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import nn

from training.batches import Batch
from training.losses import Losses
from training.optimiser import Optimiser
from training.recipe import Course
from training.shooting import Scenes
from training.supply import Pool, SceneSource, save

_WARMING_STEPS = 100
_COOLING, _RENDERING = 0.65, 0.7  # shares of the run: its last, and its first
_REPORT_STEPS = 100
_SAVE_S = 120


@dataclass(frozen=True)
class Problem:
    """What a network learns from."""

    source: SceneSource
    draw: Callable[[Scenes, int], Batch]
    losses: Callable[..., Losses]


def fit(network: nn.Module, problem: Problem, course: Course, workers: int, checkpoint: Path | None) -> None:
    """With a `checkpoint`, a run that was stopped goes on from there."""
    optimiser, first_step = Optimiser(network), 0
    if checkpoint and checkpoint.exists():
        first_step, weights, momenta = torch.load(checkpoint, problem.source.device)
        network.load_state_dict(weights)
        optimiser.load_state_dict(momenta)
    numbers = range(course.renderings_held_out, course.renderings_held_out + course.renderings)
    renderings, pool = problem.source.renderings(numbers, workers), Pool(course.renderings)
    start = saved_at = time.monotonic()
    totals: dict[str, float] = {}
    for step in range(first_step + 1, course.steps + 1):
        while pool.renderings < _renderings_by(step, course):
            pool.add(next(renderings))
        torch.manual_seed(hash((problem.source.seed, step, 0)))
        with torch.autocast("cuda", torch.bfloat16, enabled=problem.source.device.type == "cuda"):
            losses = problem.losses(network, problem.draw(pool.scenes, course.batch))
        torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
        optimiser.step(course.pace * min(step / _WARMING_STEPS, 1, (1 - (step - 1) / course.steps) / _COOLING))
        totals = {name: totals.get(name, 0) + loss.item() for name, loss in losses.items()}
        if step % _REPORT_STEPS == 0:
            said = " ".join(f"{name} {total / _REPORT_STEPS:.3f}" for name, total in totals.items())
            print(f"step {step} at {time.monotonic() - start:.0f} s: {said}", flush=True)
            totals = {}
        if checkpoint and (step == course.steps or time.monotonic() - saved_at > _SAVE_S):
            save((step, network.state_dict(), optimiser.state_dict()), checkpoint)
            saved_at = time.monotonic()


def _renderings_by(step: int, course: Course) -> int:
    share = min(1.0, step / (_RENDERING * course.steps))
    return course.renderings_first + int(share * (course.renderings - course.renderings_first))
