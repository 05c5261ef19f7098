"""The stages of a run: the finder, and then the reader. Each is trained, measured and written."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from types import ModuleType

import torch
from torch import nn

from training import batches, calibration, finder_scenes, reader_scenes, released, validation
from training.export import FINDER_INPUTS, READER_INPUTS, export
from training.finder import MatFinder
from training.fitting import Problem, fit
from training.losses import finder_losses, reader_losses
from training.reader import StackReader
from training.recipe import Course, Recipe
from training.shooting import Scenes
from training.supply import Pool, SceneSource

_WORTH_COMPILING = 100  # steps


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    output: Path
    workers: int  # that render
    work: Path | None = None  # a folder for scenes and progress, from which a stopped run goes on

    @property
    def _device(self) -> torch.device:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")

    def finder(self) -> validation.Figures:
        torch.manual_seed(self.recipe.seed)
        finder = MatFinder()
        problem = Problem(self._source("finder", finder_scenes), batches.pictures, finder_losses)
        held_out = self._train("finder", finder, problem, self.recipe.finder)
        export(finder, FINDER_INPUTS, self.output / "finder.onnx")
        return self._report(validation.mats_found(finder, held_out))

    def reader(self) -> validation.Figures:
        torch.manual_seed(self.recipe.seed)
        reader = StackReader(self.recipe.width)
        # On a GPU compiling gains little, and the loss of the face's attention has been seen to diverge with it.
        is_compiled = self.recipe.reader.steps > _WORTH_COMPILING and self._device.type == "cpu"
        losses = torch.compile(reader_losses) if is_compiled else reader_losses
        problem = Problem(self._source("reader", reader_scenes), batches.portraits, losses)
        held_out = self._train("reader", reader, problem, self.recipe.reader)
        figures = calibration.calibrate(reader, held_out)
        export(reader, READER_INPUTS, self.output / "reader.onnx")
        return self._report(figures | validation.mats_read(reader, held_out))

    def _source(self, name: str, scenes: ModuleType) -> SceneSource:
        folder = self.work and self.work / name
        return SceneSource(scenes.scene, scenes.rendered, self.recipe.seed, self.recipe.rays, self._device, folder)

    def _train(self, name: str, network: nn.Module, problem: Problem, course: Course) -> Scenes:
        """Trains the network, and returns the scenes that it has not seen."""
        self.output.mkdir(parents=True, exist_ok=True)
        torch.set_flush_denormal(True)
        torch.backends.cudnn.benchmark = True
        torch.set_float32_matmul_precision("high")
        if self.recipe.start:
            released.restore(network.eval(), self.recipe.start, name)
        network.to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        fit(network, problem, course, self.workers, self.work and self.work / f"{name}.pt")
        network.eval()
        held_out = Pool(course.renderings_held_out)
        for scenes in problem.source.renderings(range(course.renderings_held_out), self.workers):
            held_out.add(scenes)
        torch.manual_seed(self.recipe.seed)
        return held_out.scenes

    def _report(self, figures: validation.Figures) -> validation.Figures:
        """Puts the figures in networks.json, beside the other network's."""
        path = self.output / "networks.json"
        earlier = json.loads(path.read_text())["validation"] if path.exists() else {}
        figures = {name: round(each, 4) for name, each in figures.items()}
        path.write_text(json.dumps({"recipe": asdict(self.recipe), "validation": earlier | figures}, indent=2) + "\n")
        return figures
