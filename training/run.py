"""Renders scenes and trains both networks on them, turn and turn about."""

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from itertools import chain, count, islice
from pathlib import Path

import torch
from torch import nn

from training import batches, validation
from training.examples import Examples, Pool, rendered
from training.export import FINDER_INPUTS, READER_INPUTS, export
from training.finder import MatFinder
from training.losses import Losses, finder_losses, reader_losses
from training.optimiser import Optimiser
from training.reader import StackReader

_WARMING_STEPS, _COOLING = 150, 0.55  # the second is a share of the run
_REPORT_STEPS = 100
_SAVE_S = 120


@dataclass(frozen=True)
class Recipe:
    """The defaults take about eight minutes on a GPU. For the shipped weights, see docs/contributors/training.md."""

    seed: int = 0
    width: int = 48  # of the reader's first layers
    steps: int = 4600
    portraits: int = 1536  # in a step
    pictures: int = 96
    scenes: int = 16  # rendered at once
    steps_between: int = 5  # from one rendering to the next
    renderings_first: int = 40
    renderings_kept: int = 1200
    renderings_held_out: int = 64
    rays: int = 2  # to a pixel, and three times as many on the edges of stacks


def train(recipe: Recipe, folder: Path, workers: int, checkpoint: Path | None = None) -> validation.Figures:
    """Leaves the two networks in the folder, and networks.json with the recipe and what validation found.

    With a `checkpoint`, a run that was stopped goes on from there.
    """
    folder.mkdir(parents=True, exist_ok=True)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(recipe.seed)
    torch.set_flush_denormal(True)
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high")
    progress = _Progress(recipe.width, device, checkpoint)
    # The first scenes are held out: each is a table of its own, and none comes twice.
    held = recipe.renderings_held_out * recipe.scenes
    numbers = chain(range(held), count(held + progress.step // recipe.steps_between * recipe.scenes))
    scenes = rendered(recipe.seed, numbers, recipe.scenes, recipe.rays, workers, device)
    held_out = _pool(scenes, recipe.renderings_held_out, held).examples
    _fit(progress, scenes, recipe)
    reader, finder = progress.reader.eval(), progress.finder.eval()
    export(finder, FINDER_INPUTS, folder / "finder.onnx")
    figures = validation.temper(reader, held_out)
    export(reader, READER_INPUTS, folder / "reader.onnx")
    figures |= validation.sure_bar(reader, held_out) | validation.mats_found(finder, held_out)
    figures = {name: round(each, 4) for name, each in figures.items()}
    (folder / "networks.json").write_text(
        json.dumps({"recipe": asdict(recipe), "validation": figures}, indent=2) + "\n"
    )
    return figures


class _Progress:
    """Both networks and their optimisers, so many steps in."""

    def __init__(self, width: int, device: torch.device, checkpoint: Path | None) -> None:
        self.step, self.reader, self.finder, self._checkpoint = 0, StackReader(width), MatFinder(), checkpoint
        nn.ModuleList([self.reader, self.finder]).to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.optimisers = [Optimiser(self.reader), Optimiser(self.finder)]
        self._parts: list[nn.Module | Optimiser] = [self.reader, self.finder, *self.optimisers]
        if checkpoint and checkpoint.exists():
            self.step, states = torch.load(checkpoint, device)
            for part, state in zip(self._parts, states, strict=True):
                part.load_state_dict(state)

    def save(self) -> None:
        if self._checkpoint:
            torch.save((self.step, [part.state_dict() for part in self._parts]), draft := f"{self._checkpoint}.part")
            Path(draft).replace(self._checkpoint)


def _pool(scenes: Iterator[Examples], renderings: int, capacity: int) -> Pool:
    pool = Pool(capacity)
    for examples in islice(scenes, renderings):
        pool.add(examples)
    return pool


def _fit(progress: _Progress, scenes: Iterator[Examples], recipe: Recipe) -> None:
    pool = _pool(scenes, recipe.renderings_first, recipe.renderings_kept * recipe.scenes)
    on_gpu, start = pool.examples["set"].is_cuda, time.monotonic()
    # On a GPU compiling gains little, and the loss of the face's attention has been seen to diverge with it.
    compiled = torch.compile(reader_losses) if recipe.steps > _REPORT_STEPS and not on_gpu else reader_losses
    tasks: list[tuple[nn.Module, Callable[..., Losses], Callable[[Examples, int], batches.Batch], int]] = [
        (progress.reader, compiled, batches.portraits, recipe.portraits),
        (progress.finder, finder_losses, batches.pictures, recipe.pictures),
    ]
    saved_at, pace = start, (recipe.portraits / Recipe.portraits) ** 0.25  # small batches are noisier
    while progress.step < recipe.steps:
        step, report = progress.step + 1, Losses()
        if step % recipe.steps_between == 0:
            pool.add(next(scenes))
        for (network, losses_of, draw, size), optimiser in zip(tasks, progress.optimisers, strict=True):
            batch = draw(pool.examples, size)
            with torch.autocast("cuda", torch.bfloat16, enabled=on_gpu):
                losses = losses_of(network, batch)
            torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
            optimiser.step(pace * min(step / _WARMING_STEPS, 1, (1 - progress.step / recipe.steps) / _COOLING))
            report |= losses
        progress.step = step
        if step % _REPORT_STEPS == 0:
            said = " ".join(f"{name} {loss.item():.3f}" for name, loss in report.items())
            print(f"step {step} at {time.monotonic() - start:.0f} s: {said}", flush=True)
        if step == recipe.steps or time.monotonic() - saved_at > _SAVE_S:
            progress.save()
            saved_at = time.monotonic()
