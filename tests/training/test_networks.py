from dataclasses import replace

import numpy as np
import pytest

from referee.storage.networks import load_networks
from referee.vision.networks import Networks, outputs
from referee.vision.networks.inputs import COLUMNS, HINTS, ROWS, PortraitHints

pytestmark = pytest.mark.slow


def tiny_run(folder, **changes):
    pytest.importorskip("torch").set_num_threads(1)
    recipe = pytest.importorskip("training.recipe")
    course = recipe.Course(2, batch=4, pace=0.1, renderings=1, renderings_first=1, renderings_held_out=1)
    tiny = replace(recipe.Recipe(course, course, start=None, rays=1, width=16), **changes)
    return pytest.importorskip("training.run").Run(tiny, folder / "first", 0, folder / "work")


def test_a_tiny_run_goes_on_from_its_work_and_gives_networks_that_the_referee_runs(tmp_path):
    run = tiny_run(tmp_path)
    run.finder()
    run.reader()
    replace(run, output=tmp_path / "again").finder()  # it has no steps left to take
    assert (run.output / "finder.onnx").read_bytes() == (tmp_path / "again/finder.onnx").read_bytes()
    networks = Networks(*((run.output / name).read_bytes() for name in ("finder.onnx", "reader.onnx")))
    assert "mats_exact" in (run.output / "networks.json").read_text()
    picture = np.full((ROWS, COLUMNS, 3), 100, np.uint8)
    answers = networks.run_reader(picture, PortraitHints(*[0.0] * HINTS), None, None, was_bare=False)
    assert np.isfinite(answers.values).all()
    assert answers.face_area >= 0
    assert networks.run_finder(picture).nodes.shape == (24, 16)


def test_released_weights_are_taken_back_exactly():
    torch = pytest.importorskip("torch")
    finder = pytest.importorskip("training.finder").MatFinder().eval()
    pytest.importorskip("training.released").restore(finder, "HEAD", "finder")
    picture = np.random.default_rng(0).integers(0, 255, (64, 96, 3), np.uint8)
    maps = finder(torch.tensor(picture).permute(2, 0, 1)[None].float())[0].detach().numpy()
    assert maps[outputs.NODE] == pytest.approx(load_networks().run_finder(picture).nodes, abs=0.01)


def test_a_seed_always_gives_the_same_table():
    pytest.importorskip("torch")
    scenes = pytest.importorskip("training.reader_scenes")
    one, again, other = (scenes.scene(np.random.default_rng(seed)) for seed in (1, 1, 2))
    assert all(np.array_equal(one[name], again[name]) for name in one)
    assert not np.array_equal(one["textures"], other["textures"])
