"""Renders numbered scenes in other processes, and keeps them to train on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch.utils.data import DataLoader, Dataset, default_collate

from referee.common.arrays import Array
from training.shooting import Scenes

AT_ONCE = 8  # scenes in a rendering


@dataclass(frozen=True)
class SceneSource(Dataset[Scenes]):
    """The same seed and number give the same scenes. On a processor it renders them, and keeps them in `folder`."""

    invent: Callable[[Generator], dict[str, Array]]
    render: Callable[[Scenes, int], Scenes]
    seed: int
    rays: int
    device: torch.device
    folder: Path | None

    def __getitem__(self, number: int) -> Scenes:
        kept = self.folder and self.folder / f"{number}.pt"
        if kept and kept.exists():
            return dict(torch.load(kept))
        cv2.setNumThreads(1)
        invented = [self.invent(np.random.default_rng((self.seed, number, each))) for each in range(AT_ONCE)]
        if self.device.type != "cpu":
            return dict(default_collate(invented))
        torch.manual_seed(hash((self.seed, number)))
        # One at a time, as each picture is then no larger than it need be.
        each = [self.render(default_collate([scene]), self.rays) for scene in invented]
        scenes = {name: torch.cat([scene[name] for scene in each]) for name in each[0]}
        if kept:
            save(scenes, kept)
        return scenes

    def renderings(self, numbers: range, workers: int) -> Iterator[Scenes]:
        for scenes in DataLoader(self, None, sampler=numbers, num_workers=workers):
            if self.device.type == "cpu":
                yield scenes
            else:
                yield self.render({name: each.to(self.device) for name, each in scenes.items()}, self.rays)


class Pool:
    """The scenes that have been rendered so far."""

    def __init__(self, renderings: int) -> None:
        self._capacity = renderings * AT_ONCE
        self._store: Scenes = {}
        self.renderings = 0

    def add(self, scenes: Scenes) -> None:
        first = self.renderings * AT_ONCE
        for name, rows in scenes.items():
            if name not in self._store:
                self._store[name] = rows.new_empty(self._capacity, *rows.shape[1:])
            self._store[name][first : first + AT_ONCE] = rows
        self.renderings += 1

    @property
    def scenes(self) -> Scenes:
        return {name: rows[: self.renderings * AT_ONCE] for name, rows in self._store.items()}


def save(value: object, path: Path) -> None:
    """Whole or not at all, so that a run can be stopped at any moment."""
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(value, draft := path.with_suffix(".part"))
    draft.replace(path)
